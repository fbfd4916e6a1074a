//! Literal secrets in `.tfvars` and `.tfbackend` files, whether or not this run loads them.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ledger::Ledger;
use super::literal::is_variable_file;
use super::sources::{Declared, Reading, hide_sensitive_names};
use super::unevaluated::Reader;
use super::{IN_PROVIDER, IN_TFVARS, credentials, sinks};
use crate::eval;
use crate::model::Node;
use crate::rules::{Check, Context, On};
use crate::span::{FileId, Span};
use crate::syntax::Document;
use crate::unchecked::UncheckedKind;
use crate::workspace::{Module, SourceFile, is_backend_file, unreadable_backend_file};

pub(super) const CHECK: Check = Check::new(&[IN_TFVARS, IN_PROVIDER], On::Workspace(check)).finding_secrets();

fn check(cx: &mut Context<'_>, read: &FxHashSet<FileId>) {
    let workspace = cx.workspace;
    let roots: Vec<Arc<Module>> = Ledger::with(workspace, |ledger| {
        ledger.modules.values().filter(|(_, is_root)| *is_root).map(|(module, _)| module.clone()).collect()
    });
    let mut files: FxHashMap<FileId, Arc<SourceFile>> = FxHashMap::default();
    let named = workspace.files_named(|name| is_variable_file(name) || is_backend_file(name));
    for path in named.filter(|path| workspace.is_target(path)) {
        match workspace.files.read(path) {
            Ok(file) => drop(files.insert(file.id, file)),
            Err(error) if is_backend_file(&path.to_string_lossy()) => {
                cx.unchecked(UncheckedKind::Unreadable, workspace.files.name(path), unreadable_backend_file(error))
            }
            Err(error) => cx.unchecked(
                UncheckedKind::Unreadable,
                workspace.files.name(path),
                format!("cannot read the variable file: {error}"),
            ),
        }
    }
    let given = workspace.targets.var_files.iter().filter_map(|path| workspace.files.read_named(path).ok());
    let given: FxHashSet<FileId> = given.map(|file| files.entry(file.id).or_insert(file).id).collect();
    let mut files: Vec<_> = files.into_values().collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));

    let by_dir: FxHashMap<&Path, &Arc<Module>> = roots.iter().map(|root| (root.dir.as_path(), root)).collect();
    for file in files {
        // A file that is given by name, or lies beside the roots rather than in one, may serve any of them.
        let nearest =
            file.path.ancestors().find_map(|dir| by_dir.get(dir).copied()).filter(|_| !given.contains(&file.id));
        let users = nearest.map_or(&roots[..], std::slice::from_ref);
        cx.results.files.push(file.id);
        match file.document() {
            Ok(document) if is_backend_file(file.name()) => check_backend(cx, &file, document, nearest),
            Ok(document) => check_variables(cx, &file, document, users),
            Err(_) if eval::is_encrypted(&file) => {}
            Err(error) => {
                hide_sensitive_names(cx, &file, users);
                if is_backend_file(file.name()) {
                    cx.unchecked(UncheckedKind::Unreadable, error.span, unreadable_backend_file(&error.message));
                } else if !read.contains(&file.id) {
                    cx.unchecked(
                        UncheckedKind::Syntax,
                        error.span,
                        format!("the file is not searched for secrets: {}", error.message),
                    );
                }
            }
        }
    }
    hide_in_loaded_files(cx, read, &roots);
}

fn check_variables(cx: &mut Context<'_>, file: &SourceFile, document: &Document, users: &[Arc<Module>]) {
    let mut check = Reading::new(cx);
    for attribute in &document.body.attributes {
        let variables = users.iter().filter_map(|root| root.variables.get(&attribute.name));
        let declared = variables
            .map(|variable| Declared::of(check.cx.workspace, variable))
            .fold(Declared::default(), Declared::or);
        check.assignment(&attribute.name, attribute, &eval::constant(&attribute.value), declared, &attribute.name);
    }
    check.shapes(file, document, |_| (IN_TFVARS, "this string".into()));
}

/// A root that is checked for the sake of another file still shows the faults of its own variable files.
fn hide_in_loaded_files(cx: &mut Context<'_>, read: &FxHashSet<FileId>, roots: &[Arc<Module>]) {
    let workspace = cx.workspace;
    let loaded = read.iter().filter_map(|&id| workspace.files.get(id));
    for file in loaded.filter(|file| is_variable_file(file.name()) && !workspace.is_target(&file.path)) {
        hide_sensitive_names(cx, &file, roots);
    }
}

/// The file completes the backend that its name gives, as in `prod.s3.tfbackend`, or else that of its root.
fn check_backend(cx: &mut Context<'_>, file: &SourceFile, document: &Document, root: Option<&Arc<Module>>) {
    let of_root = root.and_then(|root| root.backend.as_ref()).map(|backend| backend.label(0));
    let in_name = file.path.file_stem().and_then(|stem| Path::new(stem).extension()?.to_str());
    let kind = of_root.or(in_name).unwrap_or_default();
    let body = Reader::new(&Module::default()).body(&document.body, Span::start_of(file.id));
    if credentials::is_emulator(&body) {
        return;
    }
    let holder = || "the backend configuration".to_owned();
    let mut check = Reading::new(cx);
    sinks::leaves(Node::of(&body), &|path| credentials::in_provider(kind, path), &mut |leaf| {
        check.leaf(&leaf, IN_PROVIDER, holder);
    });
    check.shapes(file, document, |_| (IN_PROVIDER, holder()));
}
