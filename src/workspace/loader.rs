//! Reads a folder as a module, once however often it is called, and finds the module behind a call.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::files::{Files, ReadError};
use super::module::Module;
use super::overlay::FileKind;
use super::overrides::is_override;
use super::paths::{file_name, normalize};
use super::source::{SourceFile, TextEncoding};
use crate::unchecked::{Unchecked, UncheckedKind};

/// The stem of a configuration file's name; `None` for any other file, and for what editors leave behind.
pub(crate) fn configuration_stem(name: &str) -> Option<&str> {
    let native = name.strip_suffix(".json").unwrap_or(name);
    native.strip_suffix(".tf").or_else(|| native.strip_suffix(".tofu")).filter(|_| !name.starts_with('.'))
}

pub(crate) fn is_local_source(source: &str) -> bool {
    matches!(source, "." | "..") || ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start))
}

/// The folder that a local `source` names from `dir`, before symlinks are followed.
pub(crate) fn local_folder(dir: &Path, source: &str) -> PathBuf {
    normalize(&dir.join(source.replace('\\', "/")))
}

#[derive(Default)]
pub(super) struct Loader {
    modules: Mutex<FxHashMap<OsString, Arc<Module>>>,
    /// What each local `source` led to, by the caller's folder and that source.
    resolved: Mutex<FxHashMap<OsString, Result<Arc<Module>, ReadError>>>,
}

impl Loader {
    /// `dir` is resolved and allowed.
    pub fn load(&self, files: &Files, dir: &Path) -> Arc<Module> {
        let modules = || self.modules.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(module) = modules().get(dir.as_os_str()) {
            return module.clone();
        }
        let module = Arc::new(read_module(files, dir));
        modules().entry(dir.into()).or_insert(module).clone()
    }

    /// The module at a local `source`. It may lie outside the repository, unless a symlink leads there.
    pub fn load_local(&self, files: &Files, caller: &Module, source: &str) -> Result<Arc<Module>, ReadError> {
        let key = caller.dir.join(source).into_os_string();
        let resolved = || self.resolved.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = resolved().get(&key) {
            return found.clone();
        }
        let written = local_folder(&caller.dir, source);
        let dir = match files.resolve(&written) {
            Err(ReadError::Outside)
                if !caller.is_installed && written.canonicalize().is_ok_and(|dir| dir == written) =>
            {
                Ok(written.clone())
            }
            other => other,
        };
        let found = dir.and_then(|dir| self.load_called(files, &dir));
        resolved().insert(key, found.clone());
        found
    }

    pub fn load_called(&self, files: &Files, dir: &Path) -> Result<Arc<Module>, ReadError> {
        let module = self.load(files, dir);
        if module.files.is_empty() && module.unchecked.is_empty() {
            return Err(ReadError::Other("the folder holds no configuration file".into()));
        }
        Ok(module)
    }
}

fn read_module(files: &Files, dir: &Path) -> Module {
    let mut module = Module::default();
    module.dir = dir.to_owned();
    module.is_installed = super::source::is_installed(dir);
    let entries = match files.entries(dir) {
        Ok(entries) => entries,
        Err(error) => {
            let reason = format!("cannot read the folder: {error}");
            module.unchecked.push(Unchecked::new(UncheckedKind::Unreadable, files.name(dir), reason));
            return module;
        }
    };
    let mut entries: Vec<_> =
        entries.iter().map(|(name, kind)| (name.to_string_lossy().into_owned(), name, *kind)).collect();
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    module.listing = entries.iter().map(|(name, ..)| name.clone()).collect();

    let mut sources: Vec<_> = (entries.iter())
        .filter(|(name, _, kind)| *kind != FileKind::Folder && !is_hidden_by_tofu(&module, name))
        .filter_map(|(name, os_name, kind)| Some((is_override(configuration_stem(name)?), dir.join(os_name), kind)))
        .collect();
    sources.sort_by_key(|(is_override, ..)| *is_override);
    module.links =
        sources.iter().filter(|(.., kind)| **kind == FileKind::Link).map(|(_, path, _)| path.clone()).collect();
    let read = |path: &Path, is_link: bool| {
        let file = if is_link { files.read(path) } else { files.load(path) }?;
        let _ = file.document();
        Ok(file)
    };
    let loaded: Vec<Result<_, ReadError>> =
        sources.par_iter().map(|(_, path, kind)| read(path, **kind == FileKind::Link)).collect();
    for ((is_override, path, _), file) in sources.iter().zip(loaded) {
        match file {
            Ok(file) => add_file(&mut module, &file_name(path), file, *is_override),
            Err(error) => module.unchecked.push(Unchecked::new(
                UncheckedKind::Unreadable,
                files.name(path),
                format!("cannot read the file: {error}"),
            )),
        }
    }
    let hidden = module.listing.iter().filter(|name| is_hidden_by_tofu(&module, name));
    let reason = "OpenTofu reads the `.tofu` file of this name instead, and so does terravet; Terraform reads this one";
    module.shadowed =
        hidden.map(|name| Unchecked::new(UncheckedKind::Shadowed, files.name(&dir.join(name)), reason)).collect();
    module
}

/// OpenTofu reads `x.tofu` in place of `x.tf`, and `x.tofu.json` in place of `x.tf.json`.
pub(super) fn is_hidden_by_tofu(module: &Module, name: &str) -> bool {
    let is_hidden = |plain, tofu| name.strip_suffix(plain).is_some_and(|stem| module.has_file(&[stem, tofu].concat()));
    is_hidden(".tf", ".tofu") || is_hidden(".tf.json", ".tofu.json")
}

pub(super) fn add_file(module: &mut Module, name: &str, file: Arc<SourceFile>, is_override: bool) {
    match file.document() {
        Ok(document) => module.declare(document, is_override),
        Err(error) if error.is_limit => {
            module.unchecked.push(Unchecked::new(UncheckedKind::Limit, error.span, &error.message))
        }
        Err(error) => match file.recover() {
            Some(recovered) => {
                module.declare(&recovered.document, is_override);
                module.syntax_errors.extend(recovered.errors.iter().cloned());
                let reason = "this part of the file does not parse";
                module
                    .skipped
                    .extend(recovered.skipped.iter().map(|&span| Unchecked::new(UncheckedKind::Syntax, span, reason)));
            }
            None => module.syntax_errors.push(error.clone()),
        },
    }
    if file.encoding == TextEncoding::Utf16 && file.parsed().is_some() {
        let message = "the file is saved as UTF-16, and Terraform reads only UTF-8";
        module.syntax_errors.push(file.encoding_error(0, message, "save the file as UTF-8"));
    }
    module.override_count += usize::from(is_override);
    module.file_names.push(name.to_owned());
    module.files.push(file);
}

/// A module that `init` has installed, as its manifest records it.
pub(super) struct Installed {
    pub dir: PathBuf,
    pub source: String,
    /// Empty unless it is from a registry.
    pub version: String,
}

/// A root's installed modules, by the names of the calls that lead to each, joined by dots.
pub(super) fn read_manifest(files: &Files, root: &Module) -> Result<FxHashMap<String, Installed>, Unchecked> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Manifest {
        modules: Vec<Record>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Record {
        key: String,
        dir: String,
        #[serde(default)]
        source: String,
        #[serde(default)]
        version: String,
    }

    let path = root.dir.join(".terraform/modules/modules.json");
    let unreadable = |why: String| {
        Unchecked::new(UncheckedKind::Unreadable, files.name(&path), format!("cannot read the module manifest: {why}"))
    };
    let bytes = match root.has_file(".terraform").then(|| files.read_bytes(&path)) {
        None | Some(Err(ReadError::Missing)) => return Ok(FxHashMap::default()),
        Some(read) => read.map_err(|error| unreadable(error.to_string()))?,
    };
    let manifest: Manifest = serde_json::from_slice(&bytes).map_err(|_| unreadable("it is malformed".into()))?;
    let entry = |Record { key, dir, source, version }| {
        (key, Installed { dir: root.dir.join(dir.replace('\\', "/")), source, version })
    };
    Ok(manifest.modules.into_iter().map(entry).collect())
}
