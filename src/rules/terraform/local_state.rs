//! A pipeline that applies while no root keeps its state anywhere but on the runner.

use std::sync::Arc;

use super::{deployed, place_of};
use crate::model::Root;
use crate::pipeline::Pipelines;
use crate::rules::{Check, Context, On};
use crate::span::Span;
use crate::syntax::Block;
use crate::workspace::{SourceFile, Workspace, is_backend_file};

const RULE: &str = "backend-local-state";

pub(super) const CHECK: Check = Check::new(&[RULE], On::Root(check));

/// A command that applies, if nothing in the scan speaks of a remote backend.
struct StatelessApply(Option<Span>);

fn check(cx: &mut Context<'_>, root: &Root<'_>) {
    let Some(dir) = deployed(root).filter(|_| root.backend_config.is_empty()) else { return };
    let Some(apply) = cx.workspace.memo.get(|| StatelessApply(stateless_apply(cx.workspace))).0 else { return };
    if dir.modules.iter().flat_map(|module| &module.resources).any(|block| block.kind == "resource")
        && !cx.workspace.may_lack_files(&dir.module)
        && let Some(place) = place_of(&dir.module)
    {
        cx.report(RULE, place, "a pipeline runs `apply`, and this root keeps its state on the runner's disk")
            .related(apply, "applied here");
    }
}

fn is_remote(block: &Arc<Block>) -> bool {
    block.kind == "cloud" || (block.kind == "backend" && block.label(0) != "local")
}

fn stateless_apply(workspace: &Workspace) -> Option<Span> {
    if workspace.roots.iter().chain(&workspace.other_roots).flat_map(|dir| &dir.module.backend).any(is_remote) {
        return None;
    }
    let pipelines = Pipelines::of(workspace);
    let jobs = pipelines.iter().filter(|pipeline| pipeline.is_walked).flat_map(|pipeline| &pipeline.content().jobs);
    let mut commands = jobs.filter(|job| !job.is_partial && !job.is_throwaway()).flat_map(|job| &job.commands);
    let apply = commands.find(|command| command.applies())?;
    let is_configured_outside = pipelines.mention("-backend-config")
        || workspace.files_named(|name| name == "terragrunt.hcl" || is_backend_file(name)).next().is_some();
    let has_backend = |file: Arc<SourceFile>| {
        let settings = file.document().into_iter().flat_map(|document| document.body.blocks_of("terraform"));
        settings.flat_map(|settings| &settings.body.blocks).any(is_remote)
    };
    (!is_configured_outside && !workspace.files_out_of_focus().any(has_backend)).then_some(apply.span)
}
