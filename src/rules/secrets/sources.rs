//! Literal secrets that no evaluation met: defaults, outputs, module arguments, unused blocks, and shapes in any string.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::ledger::{Covered, Ledger};
use super::literal::{Literal, Use, block_at};
use super::sinks::{self, Leaf, Role};
use super::unevaluated::Reader;
use super::{IN_ATTRIBUTE, IN_DEFAULT, IN_PROVIDER, credentials};
use crate::eval;
use crate::lines::shifted;
use crate::model::{Node, Undecided};
use crate::rules::{Check, Context, On, Results};
use crate::secrets::{self, Strength};
use crate::span::{FileId, Span};
use crate::syntax::{Attribute, Block, Body, Document, Expr, ExprKind, Part};
use crate::value::Value;
use crate::workspace::{Module, SourceFile, Variable, Workspace};

pub(super) const CHECK: Check =
    Check::new(&[IN_ATTRIBUTE, IN_DEFAULT, IN_PROVIDER], On::Workspace(check)).finding_secrets();

fn check(cx: &mut Context<'_>, _: &FxHashSet<FileId>) {
    let workspace = cx.workspace;
    let modules: Vec<Arc<Module>> =
        Ledger::with(workspace, |ledger| ledger.modules.values().map(|(module, _)| module.clone()).collect());
    let check_one = |module: &Arc<Module>| {
        let mut results = Results::default();
        let cx = &mut Context { workspace, results: &mut results };
        let mut check = Reading::new(cx);
        module.documents().for_each(|document| check_blocks(&mut check, module, document));
        for file in &module.files {
            if let Some(document) = file.readable() {
                check.cx.results.secrets.add_names(&document.body);
                if file.text.contains("sensitive(") {
                    check.cx.results.secrets.add_declared(&document.body);
                }
            }
            if let Some(document) = file.readable() {
                check.shapes(file, document, |span| holder_of(document, span));
            }
            if file.parsed().is_none() {
                hide_sensitive_names(check.cx, file, &modules);
            }
        }
        results
    };
    let own = modules.par_iter().filter(|module| !module.is_installed);
    let watched = |module| {
        let mut undecided = Undecided::default();
        let results = undecided.watch(|| check_one(module));
        Results { undecided, ..results }
    };
    let mut found = own.map(watched).reduce(Results::default, Results::merged);
    std::mem::take(&mut found.undecided).relay();
    *cx.results = std::mem::take(cx.results).merged(found);
}

/// Reports the literals of one module or variable file, each once.
pub(super) struct Reading<'a, 'c> {
    pub cx: &'a mut Context<'c>,
    found: Covered,
}

impl<'a, 'c> Reading<'a, 'c> {
    pub fn new(cx: &'a mut Context<'c>) -> Self {
        Reading { cx, found: Covered::default() }
    }

    pub fn leaf(&mut self, leaf: &Leaf<'_>, rule: &'static str, holder: impl FnOnce() -> String) {
        leaf.hide_if_confidential(&mut self.cx.results.secrets);
        let Some(literal) = Literal::at(self.cx.workspace, leaf) else { return };
        self.found.add(literal.origin);
        let span = if leaf.node.span == literal.origin { leaf.node.entry_span() } else { None };
        literal
            .report_if_new(self.cx, Use { rule, holder: holder(), span: span.unwrap_or(leaf.node.span), owner: None });
    }

    /// Judges what `attribute` gives to a variable, which `declared` says more about if it is in sight.
    pub fn assignment(&mut self, name: &str, attribute: &Attribute, value: &Value, declared: Declared, holder: &str) {
        if declared.is_sensitive {
            self.cx.results.secrets.add_written(&attribute.value);
        }
        let by_name =
            if declared.is_sensitive { secrets::strength_if_sensitive(name) } else { secrets::strength(name) };
        let by_name = by_name.filter(|_| !declared.is_only_public());
        let mut node = Node::of(value);
        node.span = attribute.span;
        sinks::named_leaves(node, name, by_name.max(declared.reaches), &mut |leaf| {
            if !(declared.is_set_once && leaf.secret().is_some_and(secrets::is_seed)) {
                self.leaf(&leaf, IN_ATTRIBUTE, || holder.to_owned());
            }
        });
    }

    /// Reports each shape outside comments and the literals found so far. `place` gives its rule and holder.
    pub fn shapes(&mut self, file: &SourceFile, document: &Document, place: impl Fn(Span) -> (&'static str, String)) {
        for hit in secrets::find_shapes(&file.text) {
            let origin = Span::new(file.id, hit.range.start, hit.range.end);
            let comment =
                document.comments.get(document.comments.partition_point(|comment| comment.end <= origin.start));
            let literal = Literal { text: file.slice(origin).into(), origin, what: hit.what.into() };
            literal.hide(self.cx);
            if comment.is_none_or(|comment| comment.start > origin.start) && !self.found.overlaps(origin) {
                let (rule, holder) = place(origin);
                literal.report_if_new(self.cx, Use { rule, holder, span: origin, owner: None });
            }
        }
    }
}

/// What a variable's declaration and uses say about its values.
#[derive(Clone, Copy, Default)]
pub(super) struct Declared {
    pub is_sensitive: bool,
    /// The strength of the secret argument that it reaches.
    pub reaches: Option<Strength>,
    /// It reaches an argument for ciphertext, or for the name of a secret.
    pub reaches_public: bool,
    /// The call tells its module to ignore later changes.
    pub is_set_once: bool,
}

impl Declared {
    pub fn of(workspace: &Workspace, variable: &Variable) -> Declared {
        let header = variable.block.header;
        let (reaches, reaches_public) = Ledger::with(workspace, |ledger| {
            (ledger.secret_variables.get(&header).copied(), ledger.public_variables.contains(&header))
        });
        Declared { is_sensitive: eval::signature(variable).is_sensitive, reaches, reaches_public, is_set_once: false }
    }

    /// What holds of a value that goes to both variables.
    pub fn or(self, other: Declared) -> Declared {
        Declared {
            is_sensitive: self.is_sensitive || other.is_sensitive,
            reaches: self.reaches.max(other.reaches),
            reaches_public: self.reaches_public || other.reaches_public,
            is_set_once: false,
        }
    }

    pub fn is_only_public(self) -> bool {
        self.reaches_public && self.reaches.is_none()
    }
}

/// A file that does not parse is still shown around its fault, with whatever it gives to sensitive variables.
pub(super) fn hide_sensitive_names(cx: &mut Context<'_>, file: &SourceFile, modules: &[Arc<Module>]) {
    let is_secret = |variable: &Variable| {
        let declared = Declared::of(cx.workspace, variable);
        declared.is_sensitive || declared.reaches.is_some()
    };
    let variables = modules.iter().flat_map(|module| &module.variables);
    let names: FxHashSet<&str> =
        variables.filter(|(_, variable)| is_secret(variable)).map(|(name, _)| name.as_str()).collect();
    cx.results.secrets.add_assigned(file.id, &file.text, |name| names.contains(name));
}

fn check_blocks(check: &mut Reading<'_, '_>, module: &Module, document: &Document) {
    for block in &document.body.blocks {
        block.body.blocks_of("provisioner").for_each(|provisioner| check_commands(check, provisioner));
        match block.kind.as_str() {
            "variable" => check_default(check, module, block),
            "module" => check_call(check, module, block),
            "provider" => check_settings(check, module, block, &module.provider_source(block.label(0)).name),
            "terraform" => {
                for inner in block.body.blocks.iter().filter(|inner| inner.kind != "required_providers") {
                    check_settings(check, module, inner, inner.labels.first().unwrap_or(&inner.kind));
                }
            }
            "resource" | "data" | "ephemeral" if may_hold_secret(block) => check_resource(check, module, block),
            // Nothing evaluates these.
            "action" => check_resource(check, module, block),
            "check" => block.body.blocks_of("data").for_each(|data| check_resource(check, module, data)),
            "removed" | "import" if may_hold_secret(block) => check_resource(check, module, block),
            "output" => check_output(check, module, block),
            _ => {}
        }
    }
}

fn check_resource(check: &mut Reading<'_, '_>, module: &Module, block: &Block) {
    let body = Reader::new(module).body(&block.body, block.header);
    let roles = |path: &[&str]| match path {
        ["lifecycle"] => Role::Skipped,
        _ => credentials::in_resource(block.label(0), block.label(1), &body, path),
    };
    sinks::leaves(Node::of(&body), &roles, &mut |leaf| {
        if !leaf.is_seed_in(block) {
            check.leaf(&leaf, IN_ATTRIBUTE, || format!("`{}`", leaf.name));
        }
    });
}

fn holder_of(document: &Document, span: Span) -> (&'static str, String) {
    match block_at(&document.body, span) {
        Some(block) if block.kind == "provider" => (IN_PROVIDER, format!("provider `{}`", block.label(0))),
        Some(block) if block.kind == "terraform" => (IN_PROVIDER, "the `terraform` block".into()),
        _ => (IN_ATTRIBUTE, "this string".into()),
    }
}

fn check_default(check: &mut Reading<'_, '_>, module: &Module, block: &Block) {
    let name = block.label(0);
    if let Some(defaults) = block.body.expr("type").and_then(|kind| Reader::new(module).optional_defaults(kind)) {
        let holder = || format!("the default of variable `{name}`");
        sinks::named_leaves(Node::of(&defaults), name, None, &mut |leaf| check.leaf(&leaf, IN_DEFAULT, holder));
    }
    let Some(default) = block.body.attribute("default") else { return };
    let declared = module.variables.get(name).map(|variable| Declared::of(check.cx.workspace, variable));
    check.assignment(name, default, &Reader::new(module).expr(&default.value), declared.unwrap_or_default(), name);
}

fn check_output(check: &mut Reading<'_, '_>, module: &Module, block: &Block) {
    let (name, Some(attribute)) = (block.label(0), block.body.attribute("value")) else { return };
    let value = Reader::new(module).expr(&attribute.value);
    check.assignment(name, attribute, &value, Declared::default(), &format!("output `{name}`"));
    if block.body.expr("sensitive").is_some_and(|flag| eval::constant(flag).as_bool() == Some(true)) {
        check.cx.results.secrets.add_marked(&value.sensitive());
    }
}

/// Searches the commands as they are written, since only an apply evaluates them.
fn check_commands(check: &mut Reading<'_, '_>, provisioner: &Block) {
    let Some(file) = check.cx.workspace.files.get(provisioner.span.file) else { return };
    let mut search = |command: &Expr| {
        let (ExprKind::String(_) | ExprKind::Template(_)) = command.kind else { return };
        let is_text = |span: Span| match &command.kind {
            ExprKind::Template(parts) => {
                parts.iter().any(|part| matches!(part, Part::Text(_, all) if all.contains(span)))
            }
            _ => true,
        };
        for hit in secrets::find_in_script(file.slice(command.span)).into_iter().filter(|hit| !hit.is_shape) {
            let written = shifted(hit.range, command.span.start as usize);
            let origin = Span::new(file.id, written.start, written.end);
            let literal = Literal { text: file.slice(origin).into(), origin, what: hit.what.into() };
            if is_text(origin) && !check.found.overlaps(origin) {
                check.found.add(origin);
                let used = Use { rule: IN_ATTRIBUTE, holder: "this command".into(), span: origin, owner: None };
                literal.report_if_new(check.cx, used);
            }
        }
    };
    ["command", "inline"].iter().filter_map(|name| provisioner.body.expr(name)).for_each(|all| all.walk(&mut search));
}

fn check_call(check: &mut Reading<'_, '_>, module: &Module, call: &Block) {
    let callee = check.cx.workspace.module_called(module, call);
    let is_set_once = call.body.attributes.iter().any(|switch| {
        switch.name.starts_with("ignore_")
            && switch.name.ends_with("changes")
            && matches!(switch.value.kind, ExprKind::Bool(true))
    });
    for argument in call.body.attributes.iter().filter(|argument| argument.name != "for_each") {
        let value = Reader::new(module).expr(&argument.value);
        let variable = callee.as_ref().and_then(|callee| callee.variables.get(&argument.name));
        let declared = variable.map(|variable| Declared::of(check.cx.workspace, variable)).unwrap_or_default();
        let is_selector = sinks::is_selector(&argument.name, |name| call.body.attribute(name).is_some());
        let declared = Declared { is_set_once, reaches_public: declared.reaches_public || is_selector, ..declared };
        let holder = format!("`{}` of module `{}`", argument.name, call.label(0));
        check.assignment(&argument.name, argument, &value, declared, &holder);
    }
}

/// A provider, a backend, or another block that configures Terraform itself.
fn check_settings(check: &mut Reading<'_, '_>, module: &Module, block: &Block, kind: &str) {
    let body = Reader::new(module).body(&block.body, block.header);
    // Only evaluation can tell that an endpoint from a variable is an emulator's.
    if credentials::is_emulator(&body)
        || Ledger::with(check.cx.workspace, |ledger| ledger.settled.overlaps(block.header))
    {
        return check.found.add(block.span);
    }
    let holder =
        || if block.labels.is_empty() { format!("the `{kind}` block") } else { format!("{} `{kind}`", block.kind) };
    sinks::leaves(Node::of(&body), &|path| credentials::in_provider(kind, path), &mut |leaf| {
        check.leaf(&leaf, IN_PROVIDER, holder);
    });
}

/// A quick test that spares most blocks from being read as values.
fn may_hold_secret(block: &Block) -> bool {
    fn names_secret(body: &Body) -> bool {
        let is_secret = |name: &str| secrets::strength(name).is_some() || name.contains("sensitive");
        let in_attribute = |attribute: &Attribute| {
            let mut found = is_secret(&attribute.name);
            attribute.value.walk(&mut |expr| found |= matches!(&expr.kind, ExprKind::String(text) if is_secret(text)));
            found
        };
        body.attributes.iter().any(in_attribute)
            || body.blocks.iter().any(|block| is_secret(&block.kind) || names_secret(&block.body))
    }
    block.label(0).contains("_secret") || block.label(0) == "aws_ssm_parameter" || names_secret(&block.body)
}
