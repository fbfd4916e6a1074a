//! What one run has seen of folders and paths. It asks the disk about each only once.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use rustc_hash::FxHashMap;

use super::overlay::{FileKind, Overlay};
use super::paths::split_name;
use super::store::{reading, writing};

/// The names in a folder, sorted.
pub(crate) type Entries = Arc<[(OsString, FileKind)]>;

/// Paths are resolved, but for their last part. They are kept as strings, which hash several times as fast.
pub(super) struct Disk {
    pub overlay: Overlay,
    folders: RwLock<FxHashMap<OsString, Entries>>,
    /// Of paths in folders that are not listed; `None` for one that is missing.
    kinds: RwLock<FxHashMap<OsString, Option<FileKind>>>,
    links: RwLock<FxHashMap<OsString, PathBuf>>,
}

impl Disk {
    pub fn new(overlay: Overlay) -> Disk {
        let (folders, kinds, links) = Default::default();
        Disk { overlay, folders, kinds, links }
    }

    pub fn entries(&self, folder: &Path) -> io::Result<Entries> {
        remembered(&self.folders, folder, || Ok(self.overlay.entries(folder)?.into()))
    }

    pub fn kind(&self, path: &Path) -> io::Result<FileKind> {
        let look = || match self.overlay.kind(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            kind => kind.map(Some),
        };
        let kind = match self.as_listed(path) {
            // Elsewhere the disk may spell the name in another case.
            Some(kind) if kind.is_some() || cfg!(target_os = "linux") => kind,
            _ => remembered(&self.kinds, path, look)?,
        };
        kind.ok_or(io::ErrorKind::NotFound.into())
    }

    pub fn link_target(&self, link: &Path) -> io::Result<PathBuf> {
        remembered(&self.links, link, || self.overlay.link_target(link))
    }

    /// `None` unless the folder of `path` is listed.
    fn as_listed(&self, path: &Path) -> Option<Option<FileKind>> {
        let (folder, name) = split_name(path)?;
        let folders = reading(&self.folders);
        let entries = folders.get(folder.as_os_str())?;
        Some(entries.binary_search_by(|(other, _)| other.as_os_str().cmp(name)).ok().map(|at| entries[at].1))
    }
}

fn remembered<T: Clone>(
    known: &RwLock<FxHashMap<OsString, T>>,
    path: &Path,
    look: impl FnOnce() -> io::Result<T>,
) -> io::Result<T> {
    if let Some(found) = reading(known).get(path.as_os_str()) {
        return Ok(found.clone());
    }
    let found = look()?;
    writing(known).insert(path.into(), found.clone());
    Ok(found)
}
