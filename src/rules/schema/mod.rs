//! What a provider's schema refuses: names, forms, types and values.
//!
//! Each part lists the faults of a block in one stored release. [`Selection`] decides which releases speak for the
//! version in use, and keeps the faults that they agree on.

mod combinations;
mod conversion;
mod error;
mod history;
mod holdings;
mod limits;
mod outputs;
mod references;
mod reported;
mod selection;
mod sound;
mod structure;
mod values;
mod written;

use std::cell::LazyCell;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::error::SchemaError;
use self::reported::Reported;
use self::selection::{Selection, Selections};
use self::sound::{Sound, SoundBlock};
use self::values::{Inputs, Trust};
use super::{Check, Context, On};
use crate::model::{Resource, Root};
use crate::schema::SchemasByRoot;
use crate::span::{FileId, Span};
use crate::syntax::Block;
use crate::unchecked::UncheckedKind;
use crate::workspace::{Module, ProviderSource, Workspace};

pub(super) const CHECKS: &[Check] = &[
    Check::new(error::RULES, On::Root(check_root)).after_the_others(),
    Check::new(error::RULES, On::Workspace(list_missing_schemas)),
];

/// Fewer blocks than this are not worth handing to another thread.
const BLOCKS_PER_TASK: usize = 16;

fn check_root(cx: &mut Context<'_>, root: &Root<'_>) {
    let Some(dir) = root.dir else { return };
    let workspace = cx.workspace;
    if let Some(part) = dir.modules.iter().find_map(|module| module.unread_provider_settings()) {
        if dir.modules.iter().any(|module| !module.resources.is_empty()) {
            let reason = "no block is checked against its provider's schema: this file may choose the providers";
            cx.unchecked(UncheckedKind::ProviderSettings, part, reason);
        }
        return;
    }
    let mut instances: FxHashMap<Span, Vec<&Resource>> = FxHashMap::default();
    for resource in &root.all {
        instances.entry(resource.header()).or_default().push(resource);
    }
    let reported = Reported::among(&cx.results.findings);
    let inputs = Inputs::of(&dir.module);
    let schemas = workspace.memo.get(SchemasByRoot::default);
    let mut selections = Selections::new(workspace, root, dir, schemas.of(dir.dir()));
    let mut seen = FxHashSet::default();
    let modules = dir.modules.iter().chain(root.modules.iter().map(|instance| &instance.module));
    for module in modules.filter(|module| seen.insert(&module.dir)) {
        let used = selections.of_module(cx, module);
        let sound = Sound::of(workspace, module, &used);
        let blocks: Vec<&Block> = module.resources.iter().chain(&module.provider_blocks).map(AsRef::as_ref).collect();
        let find = |(&block, sound)| {
            let selection = used.of(block)?;
            let instances = instances.get(&block.header).map_or(&[][..], Vec::as_slice);
            let subject = Subject { module, block, instances, is_library: dir.is_library, inputs: &inputs, sound };
            Some((block.header, selection, subject.faults(workspace, selection))).filter(|it| !it.2.is_empty())
        };
        let found: Vec<_> =
            blocks.par_iter().zip(&sound.blocks).with_min_len(BLOCKS_PER_TASK).filter_map(find).collect();
        for (header, selection, mut faults) in found {
            faults.retain(|(fault, _)| {
                !reported.covers(header, fault) && (fault.rule != error::MISSING || module.shows_whole_block(header))
            });
            faults.dedup_by(|(later, _), (earlier, _)| earlier.absorb(later));
            for (fault, owner) in faults {
                selection.report(cx, fault, owner, header);
            }
        }
        let instances_of = |block: &Block| instances.get(&block.header).map_or(&[][..], Vec::as_slice);
        if !sound.references.load(Relaxed) {
            let may_exist = |block: &Block| !instances_of(block).is_empty();
            sound.references.store(references::check(cx, module, &used, &may_exist), Relaxed);
        }
        if module.dir == dir.module.dir && !dir.is_library {
            outputs::check(cx, module, &used, &|block| instances_of(block).iter().any(|it| !it.is_uncertain));
        }
    }
}

/// A block, and its instances in one root.
struct Subject<'a> {
    module: &'a Module,
    block: &'a Block,
    instances: &'a [&'a Resource],
    is_library: bool,
    inputs: &'a Inputs,
    sound: &'a SoundBlock,
}

impl<'a> Subject<'a> {
    fn faults(&self, workspace: &Workspace, selection: &Selection<'_>) -> Vec<(SchemaError, Option<&'a Resource>)> {
        let Subject { module, block, instances, inputs, sound, .. } = *self;
        let kind = selection.kind_of(block);
        let first = instances.first().copied();
        let is_json = || !workspace.is_native_syntax(block.header);
        let of_structure = selection
            .fixed_faults(&sound.structure, |release| structure::faults(release, &kind, module, block, is_json()));
        let mut faults: Vec<_> = of_structure.into_iter().map(|fault| (fault, first)).collect();
        let of_values = |body, trust| selection.faults(|release| values::faults(release, &kind, body, inputs, trust));
        let trust =
            |instance: &Resource| if self.is_library || instance.is_uncertain { Trust::Literals } else { Trust::All };
        // Like `terraform validate`, this finds what is wrong whatever the variables and the number of instances.
        if instances.iter().all(|one| trust(one) != Trust::All) {
            let body = LazyCell::new(|| written::body(module, block));
            let find = |release| values::faults(release, &kind, &body, inputs, Trust::All);
            faults.extend(selection.fixed_faults(&sound.literals, find).into_iter().map(|fault| (fault, first)));
        }
        let static_faults = faults.len();
        for &instance in instances {
            for fault in of_values(&instance.body, trust(instance)) {
                if !faults[..static_faults].iter().any(|(known, _)| known.repeats(&fault)) {
                    faults.push((fault, Some(instance)));
                }
            }
        }
        faults
    }
}

/// Lists each provider that has no schema once, at its first use.
fn list_missing_schemas(cx: &mut Context<'_>, _: &FxHashSet<FileId>) {
    let workspace = cx.workspace;
    let schemas = workspace.memo.get(SchemasByRoot::default);
    let (mut seen, mut listed) = (FxHashSet::default(), FxHashSet::<ProviderSource>::default());
    let modules = workspace.roots.iter().flat_map(|root| root.modules.iter().map(move |module| (root, module)));
    for (root, module) in
        modules.filter(|(_, module)| seen.insert(&module.dir) && module.unread_provider_settings().is_none())
    {
        let mut settled = FxHashSet::default();
        for block in &module.resources {
            let name = selection::local_name(block);
            if settled.contains(name) {
                continue;
            }
            let source = module.provider_source(name);
            let is_target =
                || workspace.files.get(block.header.file).is_some_and(|file| workspace.is_target(&file.path));
            if listed.contains(&source) || schemas.of(root.dir()).table(&source.to_string()).is_some() {
                settled.insert(name);
            } else if is_target() {
                let reason =
                    format!("the names and values of provider `{source}` are not checked: it has no schema here");
                cx.unchecked(UncheckedKind::Schema, block.header, reason);
                listed.insert(source);
            }
        }
    }
}
