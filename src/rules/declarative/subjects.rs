//! Gives module calls, variables, outputs, provider requirements and backends the shape of a resource,
//! so that a `check` reads them in the same way.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

use crate::eval::{constant, signature};
use crate::model::{ModuleId, ModuleInstance, Provider, Resource, Root};
use crate::rules::Context;
use crate::rules::terraform::backend_arguments;
use crate::secrets::is_secret_variable;
use crate::span::Span;
use crate::syntax::{Block, Name};
use crate::value::{Cause, Entry, Flags, ResourceId, Value};
use crate::workspace::{Mode, ProviderSource};

/// The id of what is not among a root's resources.
pub(super) const NO_RESOURCE: ResourceId = ResourceId(u32::MAX);

pub(in crate::rules) type Gather = fn(&mut Context<'_>, &Root<'_>) -> Vec<Resource>;

/// Each kind of subject, by the prefix of its patterns. A subject's `kind` is what the rest of a pattern must match.
pub(in crate::rules) const DECLARATIONS: [(&str, Gather); 5] = [
    ("module.", |_, root| calls(root)),
    ("variable.", |cx, root| variables(cx, root)),
    ("output.", |_, root| outputs(root)),
    ("required_provider.", |_, root| requirements(root)),
    ("backend.", backends),
];

/// The instances of the modules that are not somebody else's code.
fn own_modules<'r>(root: &'r Root<'_>) -> impl Iterator<Item = (ModuleId, &'r ModuleInstance)> {
    (0..).map(ModuleId).zip(&root.modules).filter(|(_, instance)| !instance.module.is_installed)
}

/// `address` starts at the module instance that holds the subject.
fn declared(root: &Root<'_>, module: ModuleId, [kind, name, address]: [&str; 3], body: Value) -> Resource {
    let holder = &root.modules[module.0 as usize];
    Resource {
        id: NO_RESOURCE,
        rank: 0,
        mode: Mode::Managed,
        kind: kind.into(),
        name: name.into(),
        address: format_smolstr!("{}{}{address}", holder.address, if holder.address.is_empty() { "" } else { "." }),
        module,
        calls: holder.calls.clone(),
        body,
        is_uncertain: holder.is_uncertain,
        provider: Arc::new(Provider::new(ProviderSource::parse("terraform"))),
        provider_block: None,
        syntax: None,
        memo: Default::default(),
    }
}

fn block_of(entries: Vec<Entry>, header: Span) -> Value {
    Value::object(entries, header).with_flags(Flags::BLOCK)
}

/// Those of the arguments `names` that `block` sets. Terraform allows no reference in them.
fn constants(block: &Block, names: &[&str]) -> Vec<Entry> {
    let written = names.iter().filter_map(|name| block.body.attribute(name));
    written.map(|it| Entry { key: it.name.clone(), span: it.span, value: constant(&it.value) }).collect()
}

fn entries(object: &Value) -> impl Iterator<Item = &Entry> {
    object.as_map().into_iter().flat_map(|map| &map.entries)
}

fn calls(root: &Root<'_>) -> Vec<Resource> {
    let computed: FxHashMap<_, _> = root.computed_calls.iter().map(|it| ((it.caller, it.block.header), it)).collect();
    let call = |caller: ModuleId, block: &Block, arguments: &Value| {
        let mut all = constants(block, &["source", "version"]);
        if let Some(computed) = computed.get(&(caller, block.header)) {
            for (entry, value) in all.iter_mut().zip(std::iter::once(&computed.source).chain(&computed.version)) {
                entry.value = value.clone();
            }
        }
        all.extend(entries(arguments).filter(|entry| block.body.attribute(&entry.key).is_some()).cloned());
        let body = block_of(all, block.header);
        let source: Name = body.get("source").and_then(Value::as_str).unwrap_or_default().into();
        declared(root, caller, [&source, block.label(0), &format!("module.{}", block.label(0))], body)
    };
    let read = root.modules.iter().filter_map(|instance| {
        let (caller, block) = instance.caller.as_ref()?;
        Some(Resource { address: instance.address.clone(), ..call(*caller, block, &instance.variables) })
    });
    let blocks: FxHashMap<Span, &Arc<Block>> =
        own_modules(root).flat_map(|(_, it)| it.module.calls.values()).map(|block| (block.header, block)).collect();
    let unread = root
        .unread_calls
        .iter()
        .filter_map(|it| Some(call(it.caller, blocks.get(&it.arguments.origin)?, &it.arguments)));
    read.chain(unread).filter(|it| !root.modules[it.module.0 as usize].module.is_installed).collect()
}

fn variables(cx: &Context<'_>, root: &Root<'_>) -> Vec<Resource> {
    let mut found = Vec::new();
    for (id, instance) in own_modules(root) {
        for (name, variable) in &instance.module.variables {
            let (block, is_sensitive) = (&variable.block, signature(variable).is_sensitive);
            let is_secret = is_sensitive || is_secret_variable(name, is_sensitive);
            let mut all = constants(block, &["description", "sensitive", "ephemeral", "nullable"]);
            let default = constants(block, &["default"]);
            all.extend(default.iter().map(|it| it.with_value(it.value.clone().sensitive_if(is_secret))));
            all.extend(block.body.attribute("type").map(|it| {
                let written = Value::string(cx.source(it.value.span).trim_matches('"'), it.value.span);
                Entry { key: it.name.clone(), span: it.span, value: written.sensitive_if(is_secret) }
            }));
            let validation = |it: &Arc<Block>| block_of(constants(it, &["error_message"]), it.header);
            let validations: Vec<Value> = block.body.blocks_of("validation").map(validation).collect();
            if let Some(span) = validations.first().map(|first| first.origin) {
                let value = Value::tuple(validations, span).with_flags(Flags::BLOCK);
                all.push(Entry { key: "validation".into(), span, value });
            }
            let value = instance.variables.get(name).cloned();
            all.extend(value.map(|value| Entry { key: "value".into(), span: block.header, value }));
            found.push(declared(root, id, [name, name, &format!("var.{name}")], block_of(all, block.header)));
        }
    }
    found
}

fn outputs(root: &Root<'_>) -> Vec<Resource> {
    let mut found = Vec::new();
    for (id, instance) in own_modules(root) {
        for (name, block) in &instance.module.outputs {
            let mut all = constants(block, &["description", "sensitive", "ephemeral"]);
            all.extend(block.body.attribute("value").map(|it| {
                let known = root.outputs.get(name).filter(|_| instance.caller.is_none()).cloned();
                let unknown = || Value::unknown(Cause::because("it is the output of a called module"), it.span);
                Entry { key: it.name.clone(), span: it.span, value: known.unwrap_or_else(unknown) }
            }));
            found.push(declared(root, id, [name, name, &format!("output.{name}")], block_of(all, block.header)));
        }
    }
    found
}

fn requirements(root: &Root<'_>) -> Vec<Resource> {
    let mut found = Vec::new();
    for (id, instance) in own_modules(root) {
        for (name, entry) in &instance.module.required_providers {
            let source = format!("{}/{}", entry.source.namespace, entry.source.name);
            let provider = root.providers.iter().find(|provider| provider.source == entry.source);
            let members = [
                ("source", Some(source.clone())),
                ("version", entry.version.as_ref().map(|it| it.text.to_string())),
                ("locked", provider.and_then(|it| it.locked.as_ref()).map(ToString::to_string)),
            ];
            let member = |(key, text): (&str, Option<String>)| Some(Entry::new(key, Value::string(text?, entry.span)));
            let body = block_of(members.into_iter().filter_map(member).collect(), entry.span);
            let subject = declared(root, id, [&source, name, &format!("required_provider.{name}")], body);
            found.push(Resource { provider: provider.unwrap_or(&subject.provider).clone(), ..subject });
        }
    }
    found
}

/// A root that names no backend has the local one. A library has none.
fn backends(cx: &mut Context<'_>, root: &Root<'_>) -> Vec<Resource> {
    let Some(dir) = root.dir.filter(|dir| !dir.is_library && !root.modules.is_empty()) else { return Vec::new() };
    let (kind, bodies) = match &root.backend {
        Some(backend) => (backend.kind.as_str(), backend_arguments(cx, root, dir, backend)),
        None if dir.module.is_complete() => {
            let first_file = || dir.module.files.first().map(|file| Span::start_of(file.id));
            let place = dir.module.settings.first().map(|block| block.header).or_else(first_file);
            ("local", place.map(|place| block_of(Vec::new(), place)).into_iter().collect())
        }
        None => return Vec::new(),
    };
    bodies.into_iter().map(|body| declared(root, ModuleId(0), [kind, kind, &format!("backend.{kind}")], body)).collect()
}
