//! Reads the output of `terraform providers schema -json`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use smol_str::{SmolStr, format_smolstr};

use super::member::{Limits, Member, Members, Traits};
use super::shape::{Layer, Shape};
use super::table::Table;

#[derive(Deserialize)]
struct Document {
    provider_schemas: BTreeMap<String, Provider>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Provider {
    provider: Nested,
    resource_schemas: BTreeMap<SmolStr, Nested>,
    data_source_schemas: BTreeMap<SmolStr, Nested>,
    ephemeral_resource_schemas: BTreeMap<SmolStr, Nested>,
}

/// A type or a nested block.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Nested {
    block: Block,
    nesting_mode: SmolStr,
    min_items: usize,
    max_items: usize,
}

/// The body of a block, or the `nested_type` of an attribute.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    attributes: BTreeMap<SmolStr, Attribute>,
    block_types: BTreeMap<SmolStr, Nested>,
    nesting_mode: SmolStr,
    deprecated: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attribute {
    r#type: Value,
    nested_type: Option<Block>,
    required: bool,
    optional: bool,
    computed: bool,
    sensitive: bool,
    deprecated: bool,
    write_only: bool,
}

/// Each provider by `namespace/type`.
pub(super) fn read(text: &str) -> Result<Vec<(String, Table)>, serde_json::Error> {
    let document: Document = serde_json::from_str(text)?;
    let table = |(address, provider): (String, Provider)| {
        let address = address.to_lowercase();
        let mut parts = address.rsplit('/');
        let (name, namespace) = (parts.next().unwrap_or_default(), parts.next().unwrap_or("hashicorp"));
        let sections = [
            ("", provider.resource_schemas),
            ("data.", provider.data_source_schemas),
            ("ephemeral.", provider.ephemeral_resource_schemas),
            ("provider.", BTreeMap::from([(name.into(), provider.provider)])),
        ];
        let types = sections.into_iter().flat_map(|(prefix, types)| {
            types.into_iter().map(move |(kind, nested)| block(format_smolstr!("{prefix}{kind}"), nested))
        });
        (format!("{namespace}/{name}"), Table::given(Members::given(types)))
    };
    Ok(document.provider_schemas.into_iter().map(table).collect())
}

fn block(name: SmolStr, nested: Nested) -> Member {
    let mut traits = Traits::BLOCK;
    traits.set(Traits::REQUIRED, nested.min_items > 0);
    traits.set(Traits::DEPRECATED, nested.block.deprecated);
    let max_items = Some(nested.max_items).filter(|&most| most > 0);
    let limits = Some(Box::new(Limits { min_items: nested.min_items, max_items, ..Limits::default() }));
    Member { traits, limits, ..object(name, &nested.nesting_mode, nested.block) }
}

fn object(name: SmolStr, nesting: &str, body: Block) -> Member {
    let object = Shape::of(Layer::Object);
    let shape = if matches!(nesting, "list" | "set" | "map") { object.within(Layer::named(nesting)) } else { object };
    let attributes = body.attributes.into_iter().map(|(name, given)| attribute(name, given));
    let blocks = body.block_types.into_iter().map(|(name, nested)| block(name, nested));
    Member { members: sorted(attributes.chain(blocks)), ..plain(name, shape) }
}

fn attribute(name: SmolStr, given: Attribute) -> Member {
    let mut member = match given.nested_type {
        Some(nested) => object(name, &nested.nesting_mode.clone(), nested),
        None => typed(name, &given.r#type),
    };
    member.traits.set(Traits::REQUIRED, given.required);
    member.traits.set(Traits::READ_ONLY, given.computed && !given.optional);
    member.traits.set(Traits::COMPUTED, given.computed);
    member.traits.set(Traits::SENSITIVE, given.sensitive);
    member.traits.set(Traits::DEPRECATED, given.deprecated);
    member.traits.set(Traits::WRITE_ONLY, given.write_only);
    member
}

fn typed(name: SmolStr, ty: &Value) -> Member {
    match (ty.as_str().or(ty[0].as_str()), ty[1].as_object()) {
        (Some(primitive @ ("string" | "number" | "bool")), _) => plain(name, Shape::parse(primitive)),
        (Some(collection @ ("list" | "set" | "map")), _) => {
            let element = typed(name, &ty[1]);
            Member { shape: element.shape.within(Layer::named(collection)), ..element }
        }
        (Some("object"), Some(fields)) => Member {
            // A third element lists the optional fields.
            traits: if ty[2].is_null() { Traits::FIXED_FIELDS } else { Traits::empty() },
            members: sorted(fields.iter().map(|(name, ty)| typed(name.into(), ty))),
            ..plain(name, Shape::of(Layer::Object))
        },
        _ => plain(name, Shape::of(Layer::Any)),
    }
}

fn plain(name: SmolStr, shape: Shape) -> Member {
    Member { name, releases: 1, traits: Traits::empty(), shape, members: None, limits: None }
}

fn sorted(members: impl Iterator<Item = Member>) -> Option<Box<Members>> {
    Some(Box::new(Members::given(members)))
}
