//! What git tracks and ignores, read from its files on first use.
//!
//! Git itself is never run: a repository's configuration can make it start other programs. The user's
//! global ignore file is left out, so that every machine gives the same answer.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use super::git_index::{Index, read_git_file};
use super::paths::file_name;
use super::{SourceFile, Workspace, configuration_stem, relative, repository_of};
use crate::span::Span;

#[derive(Default)]
pub(super) struct Git {
    /// Each folder that was asked about, if it is the top of a work tree.
    tops: Cache<Arc<Path>>,
    /// By the top of the work tree; `None` if the index cannot be read.
    indexes: Cache<Arc<Index>>,
    /// By folder.
    ignore_files: Cache<Arc<IgnoreFile>>,
    /// By folder, the pattern that covers it.
    ignored_folders: Cache<Span>,
}

struct IgnoreFile {
    patterns: Gitignore,
    /// The last line with each text.
    lines: FxHashMap<String, Span>,
}

type Cache<T> = Mutex<FxHashMap<OsString, Option<T>>>;

fn cached<T: Clone>(cache: &Cache<T>, key: &Path, load: impl FnOnce() -> Option<T>) -> Option<T> {
    let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
    match cache.get(key.as_os_str()) {
        Some(known) => known.clone(),
        None => cache.entry(key.into()).or_insert(load()).clone(),
    }
}

impl Workspace {
    /// Whether git tracks the file. `None` outside a work tree, or if its index cannot be read.
    pub fn is_tracked(&self, path: &Path) -> Option<bool> {
        let top = self.repository_around(path.parent()?)?;
        Some(self.index(&top)?.contains(&relative(path, &top)))
    }

    /// The top of the git work tree that holds `folder`.
    pub fn repository_around(&self, folder: &Path) -> Option<Arc<Path>> {
        let own = |dir| cached(&self.git.tops, dir, || dir.join(".git").exists().then(|| dir.into()));
        folder.ancestors().find_map(own)
    }

    fn index(&self, top: &Path) -> Option<Arc<Index>> {
        cached(&self.git.indexes, top, || Index::read(&git_dir(top)?).map(Arc::new))
    }

    /// The tracked file that best stands for `folder`: a configuration file, as near to it as there is one.
    pub fn tracked_file_near(&self, folder: &Path) -> Option<PathBuf> {
        let top = self.repository.as_deref()?;
        let index = self.index(top)?;
        let remoteness = |path: &PathBuf| {
            let name = file_name(path);
            let steps = relative(path, folder).split('/').count();
            (configuration_stem(&name).is_none(), steps, name != "main.tf", path.clone())
        };
        index.paths().map(|path| top.join(path)).min_by_key(remoteness)
    }

    /// The line of the `.gitignore` pattern that covers `path` or a folder above it. The path need not exist.
    /// Outside a work tree, the files from the scanned folder down count.
    pub fn ignoring_pattern(&self, path: &Path, is_dir: bool) -> Option<Span> {
        let scanned = || self.folders.iter().map(PathBuf::as_path).find(|folder| path.starts_with(folder));
        let repository = self.repository_around(if is_dir { path } else { path.parent()? });
        let top = repository.as_deref().or_else(scanned)?;
        let levels: Vec<&Path> = path.ancestors().take_while(|level| *level != top).collect();
        // Git does not look into an ignored folder, so nothing in one can be included again.
        levels.into_iter().enumerate().rev().find_map(|(steps_up, level)| match is_dir || steps_up > 0 {
            true => cached(&self.git.ignored_folders, level, || self.own_pattern(top, level, true)),
            false => self.own_pattern(top, level, false),
        })
    }

    /// Whether the file stays out of the repository: git ignores it and does not track it.
    pub fn is_kept_out_of_git(&self, path: &Path) -> bool {
        self.is_tracked(path) == Some(false) && (self.ignoring_pattern(path, false).is_some() || is_excluded(path))
    }

    /// The nearest file that names `path` decides, and in it the last pattern.
    fn own_pattern(&self, top: &Path, path: &Path, is_dir: bool) -> Option<Span> {
        for dir in path.ancestors().skip(1).take_while(|dir| dir.starts_with(top)) {
            let load = || IgnoreFile::read(dir, &*self.files.read(&dir.join(".gitignore")).ok()?).map(Arc::new);
            let Some(file) = cached(&self.git.ignore_files, dir, load) else { continue };
            let matched = file.patterns.matched(path, is_dir);
            if let Some(glob) = matched.inner() {
                return file.lines.get(glob.original().trim_end()).copied().filter(|_| matched.is_ignore());
            }
        }
        None
    }
}

impl IgnoreFile {
    fn read(dir: &Path, file: &SourceFile) -> Option<IgnoreFile> {
        let line = |number: usize| {
            let range = file.line_range(number);
            (
                file.line(number).trim_start_matches('\u{feff}').trim_end().to_owned(),
                Span::new(file.id, range.start, range.end),
            )
        };
        Some(IgnoreFile { patterns: patterns(dir, &file.text)?, lines: (1..=file.line_count()).map(line).collect() })
    }
}

fn patterns(dir: &Path, text: &str) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(dir);
    for line in text.trim_start_matches('\u{feff}').lines() {
        // Git, too, passes over a pattern that it cannot read.
        builder.add_line(None, line).ok();
    }
    builder.build().ok()
}

/// Whether this clone's own `info/exclude` covers the file.
fn is_excluded(path: &Path) -> bool {
    let excludes = repository_of(path).and_then(|top| {
        let own = git_dir(top)?;
        let shared = read_text(&own.join("commondir")).map(|common| own.join(common.trim())).unwrap_or(own);
        patterns(top, &read_text(&shared.join("info/exclude"))?)
    });
    excludes.is_some_and(|excludes| excludes.matched_path_or_any_parents(path, false).is_ignore())
}

/// In a linked work tree or a submodule, `.git` is a file that names the real folder.
fn git_dir(top: &Path) -> Option<PathBuf> {
    let entry = top.join(".git");
    if entry.is_dir() { Some(entry) } else { Some(top.join(read_text(&entry)?.strip_prefix("gitdir:")?.trim())) }
}

fn read_text(path: &Path) -> Option<String> {
    String::from_utf8(read_git_file(path)?).ok()
}
