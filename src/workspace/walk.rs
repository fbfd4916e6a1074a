//! Lists what lies under the scanned folders.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::files::{Files, ReadError};
use super::loader::configuration_stem;
use super::overlay::FileKind;
use super::paths::joined;
use crate::unchecked::{Unchecked, UncheckedKind};

/// Folders that tools fill with copies of other people's code, or with their own data.
const SKIPPED_FOLDERS: [&str; 7] = [
    ".terraspace-cache",
    ".git",
    super::source::CACHE_FOLDER,
    ".terraform",
    ".terragrunt-cache",
    ".external_modules",
    "node_modules",
];

pub(crate) fn is_skipped(path: &Path) -> bool {
    path.file_name().is_some_and(is_skipped_name)
}

fn is_skipped_name(name: &OsStr) -> bool {
    SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped)
}

/// Tells the files and folders that the user wants left out.
pub(crate) type Exclude<'a> = &'a (dyn Fn(&Path) -> bool + Sync);

#[derive(Default)]
pub(super) struct Listing {
    /// The configuration files, by folder. One that is excluded is listed if its folder has others: Terraform reads it.
    pub modules: BTreeMap<OsString, Vec<(PathBuf, FileKind)>>,
    pub other_files: Vec<PathBuf>,
    pub unchecked: Vec<Unchecked>,
    /// Some link leads to a folder.
    pub has_links: bool,
}

/// What one folder holds.
#[derive(Default)]
struct Folder {
    dir: PathBuf,
    sources: Vec<(PathBuf, FileKind)>,
    is_module: bool,
    other_files: Vec<PathBuf>,
    linked_folders: Vec<PathBuf>,
    unchecked: Vec<Unchecked>,
}

/// `folders` are resolved. A linked folder is walked at its target, once, if that is in the repository.
pub(super) fn walk(files: &Files, folders: &[PathBuf], exclude: Exclude<'_>) -> Listing {
    let mut listing = Listing::default();
    let mut pending: BTreeSet<PathBuf> = folders.iter().cloned().collect();
    let mut walked: Vec<PathBuf> = Vec::new();
    while let Some(top) = pending.pop_first() {
        if walked.iter().any(|done| top.starts_with(done)) {
            continue;
        }
        for mut folder in list_below(files, top.clone(), exclude) {
            listing.has_links |= !folder.linked_folders.is_empty();
            pending.extend(folder.linked_folders.into_iter().filter(|target| !top.starts_with(target)));
            listing.other_files.append(&mut folder.other_files);
            listing.unchecked.append(&mut folder.unchecked);
            listing.modules.extend(folder.is_module.then_some((folder.dir.into(), folder.sources)));
        }
        walked.push(top);
    }
    listing.other_files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    listing.other_files.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
    listing
}

/// `dir` and each folder under it.
fn list_below(files: &Files, dir: PathBuf, exclude: Exclude<'_>) -> Vec<Folder> {
    let (mut folder, mut below) = (Folder::default(), Vec::new());
    let entries = files.entries(&dir).inspect_err(|error| folder.skip(files, &dir, error));
    for &(ref name, kind) in entries.unwrap_or_default().iter().filter(|(name, _)| !is_skipped_name(name)) {
        let path = joined(&dir, name);
        let is_source = configuration_stem(&name.to_string_lossy()).is_some();
        let is_excluded = exclude(&path);
        match (kind, (kind == FileKind::Link && !is_excluded).then(|| files.resolve(&path))) {
            (FileKind::Folder, _) => below.extend((!is_excluded).then_some(path)),
            (_, Some(Ok(target))) if files.is_folder(&target) => folder.linked_folders.push(target),
            (_, Some(Err(error))) if path.is_dir() => folder.skip(files, &path, &error),
            _ if is_source => {
                folder.is_module |= !is_excluded;
                folder.sources.push((path, kind));
            }
            _ => folder.other_files.extend((!is_excluded).then_some(path)),
        }
    }
    let below: Vec<Vec<Folder>> = below.into_par_iter().map(|dir| list_below(files, dir, exclude)).collect();
    std::iter::once(Folder { dir, ..folder }).chain(below.into_iter().flatten()).collect()
}

impl Listing {
    /// The configuration files of a folder that was not walked.
    pub fn sources_in(files: &Files, dir: &Path) -> Vec<(PathBuf, FileKind)> {
        let Ok(dir) = files.resolve(dir) else { return Vec::new() };
        let entries = files.entries(&dir).unwrap_or_default();
        let sources = entries.iter().filter(|(name, _)| configuration_stem(&name.to_string_lossy()).is_some());
        sources.map(|(name, kind)| (dir.join(name), *kind)).collect()
    }
}

impl Folder {
    fn skip(&mut self, files: &Files, folder: &Path, error: &ReadError) {
        let reason = format!("cannot read the folder: {error}");
        self.unchecked.push(Unchecked::new(UncheckedKind::Unreadable, files.name(folder), reason));
    }
}
