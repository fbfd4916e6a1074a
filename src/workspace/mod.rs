//! What is on disk: the scanned folders, their modules and roots, and confined access to files.

mod absence;
mod assembly;
mod backend_files;
mod broken;
mod cache;
mod callers;
mod composition;
mod computed_source;
mod disk;
mod examples;
mod files;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzzing;
mod generators;
mod git;
mod git_index;
mod git_program;
mod indexing;
mod inputs;
mod installed;
mod loader;
mod module;
mod overlay;
mod overrides;
mod paths;
mod providers;
mod reads;
mod remote;
mod revision;
mod roots;
mod source;
mod store;
mod unit;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub(crate) use crate::versions::{Constraint, Dialect, Version};
pub(crate) use assembly::{Assembly, AssemblyError};
pub(crate) use backend_files::{is_backend_file, unreadable_backend_file};
pub(crate) use cache::{CacheDir, Record, Wanted, short_hash};
pub(crate) use callers::reads_code;
pub(crate) use composition::{Composition, Content};
pub(crate) use examples::is_environment_word;
pub(crate) use files::{Files, ReadError};
pub(crate) use git_program::{Git, os_string};
pub(crate) use indexing::Indexing;
pub(crate) use inputs::{Assignment, Environment, Inputs, automatic_var_files, variable_file_stem};
pub(crate) use installed::InstalledCall;
pub(crate) use loader::{configuration_stem, is_local_source, local_folder};
pub(crate) use module::{Mode, Module, Signature, Variable, alias, provider_address, provider_of};
pub(crate) use overlay::{FileKind, Overlay, Replacement};
pub(crate) use paths::{file_name, normalize, relative};
pub(crate) use providers::{LockEntry, ProviderEntry, ProviderSource, WrittenConstraint};
pub(crate) use reads::{Reader, Reads};
pub(crate) use remote::{DEFAULT_REGISTRY, Package, RemoteSource, Unsupported, host_name, public_part};
pub(crate) use revision::Revision;
pub(crate) use roots::{LOCK_FILE, NoCallee, Origin, RootDir, call_source};
pub(crate) use source::{CACHE_FOLDER, SourceFile, TextEncoding, decode};
pub(crate) use store::Store;
pub(crate) use unit::Unit;
pub(crate) use walk::{Exclude, is_skipped};

use crate::memo::Memo;
use crate::span::Span;
use crate::unchecked::Unchecked;

/// What the user asked to check. All paths are absolute, and their folders have symlinks resolved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Targets {
    pub working_dir: PathBuf,
    /// Everything under these is checked.
    pub folders: Vec<PathBuf>,
    /// Each of these is checked, with the roots that use it.
    pub files: Vec<PathBuf>,
    /// Folders that are walked only to find what uses the named ones.
    pub surroundings: Vec<PathBuf>,
    /// Folders that may be read though they are not walked, such as the sources of a plan.
    pub readable: Vec<PathBuf>,
    /// The files given as plans. They are checked as nothing else.
    pub plans: Vec<PathBuf>,
    /// The files given with `--var-file`.
    pub var_files: Vec<PathBuf>,
    pub overlay: Overlay,
    pub store: Store,
    pub cache: Option<CacheDir>,
}

pub(crate) struct Workspace {
    pub files: Files,
    pub targets: Targets,
    /// The top of the git work tree that holds the first target.
    pub repository: Option<PathBuf>,
    /// The folders that were walked: those named, and the repositories around them.
    pub folders: Vec<PathBuf>,
    /// The only folders under those that may bear on the targets; `None` if any may.
    pub focus: Option<FxHashSet<PathBuf>>,
    /// Every root and library under `folders` that is in focus, by path.
    pub roots: Vec<RootDir>,
    /// The roots that were set aside, since they bear on nothing that was named.
    pub other_roots: Vec<RootDir>,
    /// Every file under `folders` that is no configuration file, sorted. Only some are targets: see `is_target`.
    pub other_files: Vec<PathBuf>,
    pub unchecked: Vec<Unchecked>,
    pub memo: Memo,
    pub cache: cache::ModuleCache,
    listing: walk::Listing,
    loader: loader::Loader,
    git: git::Git,
}

/// The top of the git work tree that holds `path`.
pub(crate) fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|dir| dir.join(".git").exists())
}

impl Workspace {
    /// Walks the targets and parses every module under them, in parallel.
    pub fn discover(targets: Targets, exclude: Exclude<'_>) -> Workspace {
        let mut workspace = Workspace::walk(targets, exclude);
        workspace.parse(None);
        workspace
    }

    /// Lists the files of the targets and their surroundings. There are no roots until [`Workspace::parse`].
    pub fn walk(mut targets: Targets, exclude: Exclude<'_>) -> Workspace {
        targets.files.sort();
        // Callers are looked for in the whole repository, or each changed child would pass for a library.
        let surroundings = |file: &PathBuf| {
            let dir = file.parent().unwrap_or(file);
            let nearby = if dir.starts_with(&targets.working_dir) { &targets.working_dir } else { dir };
            // A submodule's callers are in the repository around it.
            let with_submodules = repository_of(&targets.working_dir).filter(|top| top.join(".gitmodules").exists());
            let mut outer = targets.readable.iter().filter_map(|folder| repository_of(folder)).chain(with_submodules);
            outer.find(|top| dir.starts_with(top)).or(repository_of(dir)).unwrap_or(nearby).to_owned()
        };
        let mut folders: Vec<PathBuf> = targets
            .folders
            .iter()
            .chain(&targets.surroundings)
            .cloned()
            .chain(targets.files.iter().map(surroundings))
            .collect();
        folders.dedup();
        let readable = || folders.iter().chain(&targets.readable);
        let repository = repository_of(readable().next().unwrap_or(&targets.working_dir)).map(Path::to_owned);
        let boundaries = readable().map(|dir| repository_of(dir).unwrap_or(dir).to_owned()).collect();
        let files = Files::over(targets.store.clone(), std::mem::take(&mut targets.overlay), boundaries);

        let mut listing = walk::walk(&files, &folders, exclude);
        listing.other_files.retain(|file| !targets.plans.contains(file));
        Workspace {
            files,
            cache: cache::ModuleCache::new(targets.cache.clone()),
            targets,
            repository,
            folders,
            focus: None,
            roots: Vec::new(),
            other_roots: Vec::new(),
            other_files: std::mem::take(&mut listing.other_files),
            unchecked: std::mem::take(&mut listing.unchecked),
            listing,
            memo: Memo::default(),
            loader: loader::Loader::default(),
            git: git::Git::default(),
        }
    }

    /// Finds the roots among the modules in `focus`, which must hold the callers of each.
    pub fn parse(&mut self, focus: Option<FxHashSet<PathBuf>>) {
        self.focus = focus;
        let mut dirs: Vec<&Path> = self.module_dirs().filter(|dir| self.is_in_focus(dir)).collect();
        dirs.sort();
        let modules: Vec<Arc<Module>> = dirs.par_iter().map(|dir| self.module_at(dir)).collect();
        let given_variables = |file: &PathBuf| {
            self.module_around(file).map(Path::to_owned).into_iter().chain(self.targets.folders.iter().cloned())
        };
        let with_variables: Vec<PathBuf> = self.targets.var_files.iter().flat_map(given_variables).collect();
        self.roots = self.find_roots(&modules, &with_variables);
    }

    /// The walked folders that hold a configuration file, sorted as text.
    pub fn module_dirs(&self) -> impl Iterator<Item = &Path> {
        self.listing.modules.keys().map(Path::new)
    }

    /// The nearest of those above `path`.
    pub fn module_around<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        path.ancestors().find(|dir| self.listing.modules.contains_key(dir.as_os_str()))
    }

    pub fn is_in_focus(&self, dir: &Path) -> bool {
        self.focus.as_ref().is_none_or(|focus| focus.contains(dir))
    }

    /// The configuration files that were not parsed for being out of focus. Each is read when it is reached.
    pub fn files_out_of_focus(&self) -> impl Iterator<Item = Arc<SourceFile>> {
        let sources =
            self.listing.modules.iter().filter(|(dir, _)| !self.is_in_focus(dir.as_ref())).flat_map(|(_, it)| it);
        sources.filter_map(|(path, _)| self.files.read(path).ok())
    }

    /// Searches the text of every configuration file.
    pub fn callers(&self) -> callers::Callers {
        callers::Callers::new(&self.files, &self.listing)
    }

    /// The folder that paths in reports are relative to.
    pub fn base(&self) -> &Path {
        self.repository.as_deref().unwrap_or(&self.targets.working_dir)
    }

    /// The first folder that the run is about, whose configuration decides what holds for the whole run.
    pub fn home(&self) -> &Path {
        self.folders.first().or(self.targets.readable.first()).unwrap_or(&self.targets.working_dir)
    }

    /// Whether the user asked for `path`, by name or through a folder above it.
    pub fn is_target(&self, path: &Path) -> bool {
        self.targets.folders.iter().any(|folder| paths::is_under(path, folder))
            || self.targets.files.binary_search_by(|file| file.as_path().cmp(path)).is_ok()
    }

    /// Whether `span` lies in a file that parses, and not as JSON.
    pub fn is_native_syntax(&self, span: Span) -> bool {
        self.files.get(span.file).is_some_and(|file| file.parsed().is_some_and(|document| !document.is_json))
    }

    /// The files of `other_files` whose name passes `test`.
    pub fn files_named(&self, test: impl Fn(&str) -> bool) -> impl Iterator<Item = &Path> {
        let named = move |path: &&Path| path.file_name().and_then(|name| name.to_str()).is_some_and(&test);
        self.other_files.iter().map(PathBuf::as_path).filter(named)
    }

    /// The `.tf` files of `module` that `.tofu` files hide, and that only Terraform reads.
    pub fn files_hidden_by_tofu(&self, module: &Module) -> Vec<Arc<SourceFile>> {
        let hidden = module.listing.iter().filter(|name| loader::is_hidden_by_tofu(module, name));
        hidden.filter_map(|name| self.files.read(&module.dir.join(name)).ok()).collect()
    }

    /// The files of `terraform query`, which share the variables, locals and providers of `module`.
    pub fn query_files(&self, module: &Module) -> Vec<Arc<SourceFile>> {
        let queries =
            module.listing.iter().filter(|name| name.ends_with(".tfquery.hcl") || name.ends_with(".tfquery.json"));
        queries.filter_map(|name| self.files.read(&module.dir.join(name)).ok()).collect()
    }

    /// The module in the folder at the absolute `path`, which the scanned tree gave.
    pub fn local_module(&self, path: &Path) -> Result<Arc<Module>, ReadError> {
        self.loader.load_called(&self.files, &self.files.resolve(path)?)
    }

    /// Reads the resolved folder `dir` as a module, whether or not it was walked.
    pub fn module_at(&self, dir: &Path) -> Arc<Module> {
        self.loader.load(&self.files, dir)
    }
}
