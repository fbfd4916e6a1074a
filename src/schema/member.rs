//! A type, block or attribute, as one release has it.

use std::ops::Deref;
use std::sync::OnceLock;

use serde::Deserialize;
use smol_str::SmolStr;

use super::shape::{Layer, Shape};

pub(super) const WELL_FORMED: &str = "the built-in tables are well formed";

/// One bit for each release of a table, the oldest lowest.
pub(super) type Releases = u64;

bitflags::bitflags! {
    /// `scripts/provider_schemas/model.py` has the same bits.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Traits: u16 {
        const REQUIRED = 1;
        /// Only the provider sets it.
        const READ_ONLY = 1 << 1;
        /// The provider sets it if the configuration does not.
        const COMPUTED = 1 << 2;
        const SENSITIVE = 1 << 3;
        const DEPRECATED = 1 << 4;
        const WRITE_ONLY = 1 << 5;
        /// A change replaces the resource. It is known only of some providers, so its absence proves nothing.
        const FORCES_REPLACEMENT = 1 << 6;
        /// It is written without `=`.
        const BLOCK = 1 << 7;
        /// An attribute of an object type: a value must have every field. A list or set of them may be written as blocks.
        const FIXED_FIELDS = 1 << 8;
        /// It may have members that are not listed.
        const INCOMPLETE = 1 << 9;
        /// Only its name is known.
        const UNSURE = 1 << 10;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    Arn,
    Cidr,
    /// A CIDR block without host bits.
    Network,
    IpAddress,
    Json,
    Uuid,
}

/// What a provider asks beyond names and types. Limits on a value hold for each element of a collection.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Limits {
    pub min_items: usize,
    pub max_items: Option<usize>,
    /// The only values that it takes, if there are any.
    pub one_of: Vec<SmolStr>,
    pub ignores_case: bool,
    /// `one_of` is that of another release, and this one may have more.
    pub may_have_grown: bool,
    /// The least and the greatest number.
    pub range: (Option<f64>, Option<f64>),
    /// The least and the greatest length of a string.
    pub length: (Option<usize>, Option<usize>),
    pub format: Option<Format>,
    /// The siblings that cannot be set beside it.
    pub conflicts: Vec<SmolStr>,
    /// Of a block: groups of its members of which at least one must be set.
    pub needs_one_of: Vec<Vec<SmolStr>>,
    /// The sibling or resource type to use once it is deprecated or removed.
    pub successor: Option<SmolStr>,
}

pub(crate) struct Member {
    pub name: SmolStr,
    pub(super) releases: Releases,
    pub traits: Traits,
    pub(super) shape: Shape,
    pub(super) members: Option<Box<Members>>,
    pub(super) limits: Option<Box<Limits>>,
}

/// The members of one block, which a built-in table decodes when they are first asked for.
pub(super) struct Members {
    /// The text of each block of the type, up to this one.
    blocks: &'static [&'static str],
    decoded: OnceLock<Sorted>,
}

struct Sorted {
    /// By name. One name has an entry for each form that it had.
    members: Box<[Member]>,
    /// The first bytes of each name, which a search compares as one number.
    starts: Box<[u64]>,
}

#[derive(Deserialize)]
struct Row<'a> {
    name: SmolStr,
    releases: Releases,
    traits: u16,
    shape: &'a str,
    /// The number of the block with its members, from 1.
    #[serde(default)]
    block: usize,
    #[serde(default)]
    limits: Option<Box<Limits>>,
}

impl Members {
    /// Each block follows those that it holds, and the last one is meant.
    pub fn packed(blocks: &'static [&'static str]) -> Members {
        Members { blocks, decoded: OnceLock::new() }
    }

    pub fn given(members: impl Iterator<Item = Member>) -> Members {
        let mut members: Box<[Member]> = members.collect();
        members.sort_by(|a, b| a.name.cmp(&b.name));
        Members { blocks: &[], decoded: Sorted::new(members).into() }
    }

    pub fn all(&self) -> &[Member] {
        &self.sorted().members
    }

    pub fn get(&self, name: &str, release: Releases) -> Option<Item<'_>> {
        let (Sorted { members, starts }, start) = (self.sorted(), start_of(name));
        let alike =
            (starts.partition_point(|&other| other < start)..starts.len()).take_while(|&at| starts[at] == start);
        let member = alike.map(|at| &members[at]).find(|it| it.releases & release != 0 && it.name == name)?;
        Some(Item { member, release })
    }

    fn sorted(&self) -> &Sorted {
        self.decoded.get_or_init(|| {
            let rows: Vec<Row<'_>> = serde_json::from_str(self.blocks.last().expect(WELL_FORMED)).expect(WELL_FORMED);
            let member = |Row { name, releases, traits, shape, block, limits }: Row<'_>| {
                let members = (block > 0).then(|| Box::new(Members::packed(&self.blocks[..block])));
                let (traits, shape) = (Traits::from_bits_retain(traits), Shape::parse(shape));
                Member { name, releases, traits, shape, members, limits }
            };
            Sorted::new(rows.into_iter().map(member).collect())
        })
    }
}

impl Sorted {
    fn new(members: Box<[Member]>) -> Sorted {
        Sorted { starts: members.iter().map(|member| start_of(&member.name)).collect(), members }
    }
}

fn start_of(name: &str) -> u64 {
    match name.as_bytes().first_chunk() {
        Some(&start) => u64::from_be_bytes(start),
        None => name.bytes().rfold(0, |later, byte| later >> 8 | u64::from(byte) << 56),
    }
}

/// A [`Member`] in one release.
#[derive(Clone, Copy)]
pub(crate) struct Item<'t> {
    member: &'t Member,
    release: Releases,
}

impl Deref for Item<'_> {
    type Target = Member;

    fn deref(&self) -> &Member {
        self.member
    }
}

impl<'t> Item<'t> {
    pub fn get(self, name: &str) -> Option<Item<'t>> {
        self.member.members.as_ref()?.get(name, self.release)
    }

    /// By name.
    pub fn members(self) -> impl Iterator<Item = Item<'t>> + use<'t> {
        let all = self.member.members.as_deref().map_or(&[][..], Members::all);
        all.iter().filter(move |member| member.releases & self.release != 0).map(move |member| Item { member, ..self })
    }

    pub fn name(self) -> &'t str {
        &self.member.name
    }

    pub fn is(self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// From the outside in. Only the last is no collection.
    pub fn layers(self) -> impl Iterator<Item = Layer> + Clone + use<'t> {
        self.member.shape.layers()
    }

    pub fn outer_layer(self) -> Layer {
        self.layers().next().unwrap_or(Layer::Any)
    }

    /// The type as Terraform writes it, without the fields of objects: `list(string)`.
    pub fn type_name(self) -> String {
        self.shape.to_string()
    }

    /// Whether it may be written without `=`.
    pub fn takes_blocks(self) -> bool {
        let holds_objects = |outer| self.shape == Shape::of(Layer::Object).within(outer);
        self.is(Traits::BLOCK)
            || (self.is(Traits::FIXED_FIELDS) && [Layer::List, Layer::Set].map(holds_objects).contains(&true))
    }

    pub fn limits(self) -> &'t Limits {
        static NONE: std::sync::LazyLock<Limits> = std::sync::LazyLock::new(Limits::default);
        self.member.limits.as_deref().unwrap_or(&NONE)
    }
}
