//! Signs that a module has more files when Terraform runs than it has on disk: Terragrunt and its kin,
//! templates of configuration files, and `.gitignore` patterns for them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use globset::GlobBuilder;
use rustc_hash::FxHashMap;

use super::{Module, RootDir, SourceFile, Workspace, configuration_stem, is_local_source, normalize, overrides};
use crate::span::FileId;
use crate::syntax::{Expr, ExprKind, Part};

/// The files of Terragrunt, Atmos, Terraspace and CDKTF. Terramate's are told by their ending.
const GENERATOR_FILES: [&str; 7] = [
    "terragrunt.hcl",
    "terragrunt.hcl.json",
    "terragrunt.stack.hcl",
    "root.hcl",
    "atmos.yaml",
    "Terrafile",
    "cdktf.json",
];
/// What follows `.tf` in the name of a file from which a configuration file is rendered, copied or decrypted.
const TEMPLATE_ENDINGS: [&str; 14] = [
    "j2", "jinja", "jinja2", "tpl", "tmpl", "tftpl", "template", "erb", "in", "example", "sample", "dist", "enc", "gpg",
];

/// The generator files of each folder that was asked about.
#[derive(Default)]
struct Listings(Mutex<FxHashMap<OsString, Arc<[PathBuf]>>>);

/// For each folder that was asked about, the lines of its `.gitignore` that may be about configuration files.
#[derive(Default)]
struct IgnoredConfiguration(Mutex<FxHashMap<OsString, Vec<String>>>);

/// By the folder of a module, the files from which any unit adds to it.
struct Additions(FxHashMap<PathBuf, Vec<Arc<SourceFile>>>);

/// By what is known of a folder, the Terragrunt files that name it as a `source`, and the generator files above them.
#[derive(Default)]
struct Pointers(FxHashMap<Target, BTreeSet<PathBuf>>);

#[derive(PartialEq, Eq, Hash)]
enum Target {
    Folder(PathBuf),
    /// Any folder of this name: the start of the path is computed or remote.
    Named(String),
    Any,
}

impl Workspace {
    /// Whether files that are not on disk may declare things in `module`.
    pub fn may_lack_files(&self, module: &Module) -> bool {
        !module.is_complete() || self.gets_unseen_files(module) || self.ignores_configuration_in(module)
    }

    /// Like [`Workspace::may_lack_files`], but a syntax error counts only if a declaration may be lost in it.
    pub fn may_lack_declarations(&self, module: &Module) -> bool {
        !module.shows_all_declarations() || self.gets_unseen_files(module) || self.ignores_configuration_in(module)
    }

    /// Whether a caller, a generator or a variable file that is not among those `loaded` is likely to replace defaults.
    pub fn may_get_other_values(&self, dir: &RootDir, loaded: &[FileId]) -> bool {
        let is_loaded = |path: &Path| loaded.iter().any(|id| self.files.get(*id).is_some_and(|file| file.path == path));
        let mut variable_files = self.files_named(|name| name.ends_with(".tfvars") || name.ends_with(".tfvars.json"));
        let mut of_environments = dir.environments.iter().flat_map(|environment| environment.inputs.files());
        if dir.assembly.is_some() {
            return dir.is_library || self.may_lack_files(&dir.module);
        }
        dir.is_library
            || self.is_generated(&dir.module)
            || (self.targets.var_files.is_empty()
                && !of_environments.any(|file| loaded.contains(&file.id))
                && variable_files.any(|path| path.starts_with(dir.dir()) && !is_loaded(path)))
    }

    /// Whether a generator adds files to `module`.
    pub fn is_generated(&self, module: &Module) -> bool {
        // A download is whole, whatever a unit adds to its own copy.
        module.composed_for.is_some() || (!module.is_installed && !self.generator_paths(module, 1).is_empty())
    }

    /// A module that is composed has the files that its tool adds.
    fn gets_unseen_files(&self, module: &Module) -> bool {
        match module.composed_for {
            Some(_) => module.is_open || module.listing.iter().any(|name| is_template(name)),
            None => self.is_generated(module),
        }
    }

    /// The readable files of the generators that add to `module`.
    pub fn generators_of(&self, module: &Module) -> Vec<Arc<SourceFile>> {
        let mut files: Vec<_> =
            self.generator_paths(module, usize::MAX).iter().filter_map(|path| self.files.read(path).ok()).collect();
        files.extend(self.memo.get(|| self.additions()).0.get(&module.dir).into_iter().flatten().cloned());
        files
    }

    fn additions(&self) -> Additions {
        let mut additions: FxHashMap<PathBuf, Vec<Arc<SourceFile>>> = FxHashMap::default();
        for root in self.roots.iter().chain(&self.other_roots) {
            let Some(assembly) = &root.assembly else { continue };
            let added = root
                .module
                .files
                .iter()
                .chain(&assembly.files_read)
                .filter(|file| file.path.parent() != Some(&root.module.dir));
            additions.entry(root.module.dir.clone()).or_default().extend(added.chain(&assembly.tool_files).cloned());
        }
        for files in additions.values_mut() {
            files.sort_by_key(|file| file.id.0);
            files.dedup_by_key(|file| file.id);
        }
        Additions(additions)
    }

    /// It takes at most `most` of the Terragrunt files that point at the module.
    fn generator_paths(&self, module: &Module, most: usize) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> =
            module.listing.iter().filter(|name| is_template(name)).map(|name| module.dir.join(name)).collect();
        paths.extend(self.generators_above(&module.dir));
        let (pointers, name) = (self.memo.get(|| self.pointers()), module.dir.file_name().unwrap_or_default());
        let targets =
            [Target::Folder(module.dir.clone()), Target::Named(name.to_string_lossy().into_owned()), Target::Any];
        paths.extend(targets.iter().filter_map(|target| pointers.0.get(target)).flatten().take(most).cloned());
        paths.sort();
        paths.dedup();
        paths
    }

    fn generators_above(&self, dir: &Path) -> Vec<PathBuf> {
        let list = |dir: &Path| self.files.list_named(dir, is_generator).into();
        let listings = self.memo.get(Listings::default);
        let mut listings = listings.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut found = Vec::new();
        for dir in dir.ancestors().take_while(|dir| self.files.is_inside(dir)) {
            found.extend_from_slice(listings.entry(dir.into()).or_insert_with(|| list(dir)));
        }
        found
    }

    /// Terragrunt units often take their `source` from an included file, which may have any name.
    fn pointers(&self) -> Pointers {
        if self.files_named(|name| name.starts_with("terragrunt.")).next().is_none() {
            return Pointers::default();
        }
        let is_candidate = |name: &str| name.ends_with(".hcl") && !name.starts_with('.');
        let pointer = |path: &Path| {
            let file = self.files.read(path).ok().filter(|file| file.text.contains("source"))?;
            let Ok(document) = file.document() else { return Some((path.to_owned(), Target::Any)) };
            let source = document.body.blocks_of("terraform").find_map(|b| b.body.expr("source"))?;
            Some((path.to_owned(), target_of(source, path.parent()?)))
        };
        let mut pointers = Pointers::default();
        for (file, target) in self.files_named(is_candidate).filter_map(pointer) {
            let above = self.generators_above(file.parent().unwrap_or(&file));
            pointers.0.entry(target).or_default().extend(above.into_iter().chain([file]));
        }
        pointers
    }

    /// Whether a `.gitignore` keeps a configuration file of `module` out of the repository.
    fn ignores_configuration_in(&self, module: &Module) -> bool {
        let read = |dir: &Path| {
            let file = self.files.read(&dir.join(".gitignore"));
            let lines = file.iter().flat_map(|file| file.text.lines()).map(str::trim);
            lines.filter(|line| is_about_configuration(line)).map(str::to_owned).collect()
        };
        let known = self.memo.get(IgnoredConfiguration::default);
        let mut known = known.0.lock().unwrap_or_else(PoisonError::into_inner);
        module.dir.ancestors().any(|dir| {
            let below = || module.dir.strip_prefix(dir).unwrap_or(dir);
            let patterns = known.entry(dir.into()).or_insert_with(|| read(dir));
            patterns.iter().any(|pattern| hides_configuration(pattern, below(), module))
        })
    }
}

fn is_generator(name: &str) -> bool {
    GENERATOR_FILES.contains(&name) || name.ends_with(".tm.hcl") || name.ends_with(".tm")
}

fn is_template(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(rest, ending)| TEMPLATE_ENDINGS.contains(&ending) && configuration_stem(rest).is_some())
}

fn target_of(source: &Expr, dir: &Path) -> Target {
    let text: String = match &source.kind {
        ExprKind::String(text) if is_local_source(text) => return Target::Folder(normalize(&dir.join(text.as_str()))),
        ExprKind::String(text) => text.to_string(),
        ExprKind::Template(parts) => {
            parts.iter().map(|part| if let Part::Text(text, _) = part { text.as_str() } else { "*" }).collect()
        }
        _ => return Target::Any,
    };
    let path = text.split('?').next().unwrap_or_default();
    match path.rsplit('/').find(|part| !matches!(*part, "" | ".")) {
        Some(name) if name != ".." && !name.contains('*') => Target::Named(name.trim_end_matches(".git").to_owned()),
        _ => Target::Any,
    }
}

/// Override files do not count: nearly every repository ignores them, and they declare nothing new.
fn is_about_configuration(pattern: &str) -> bool {
    let stem = pattern.rsplit('/').next().and_then(configuration_stem);
    stem.is_some_and(|stem| !overrides::is_override(stem)) && !pattern.starts_with(['#', '!'])
}

/// Whether such a `pattern` covers a file that is missing from `module`, which lies at `below`.
fn hides_configuration(pattern: &str, below: &Path, module: &Module) -> bool {
    let (folder, name) = pattern.rsplit_once('/').map_or((None, pattern), |(folder, name)| (Some(folder), name));
    if module.has_file(name) {
        return false;
    }
    folder.is_none_or(|folder| {
        let glob = GlobBuilder::new(format!("{folder}/_").trim_start_matches('/')).literal_separator(true).build();
        glob.is_ok_and(|glob| glob.compile_matcher().is_match(below.join("_")))
    })
}
