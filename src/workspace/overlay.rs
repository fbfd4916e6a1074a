//! The files that a run sees: the disk, with some paths replaced by an [`Overlay`].

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, DirEntry, File, FileType};
use std::io::{self, Read};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What a path is, without following a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    File,
    Folder,
    Link,
    /// A pipe, socket or device.
    Special,
}

impl From<FileType> for FileKind {
    fn from(kind: FileType) -> FileKind {
        match kind {
            _ if kind.is_file() => FileKind::File,
            _ if kind.is_dir() => FileKind::Folder,
            _ if kind.is_symlink() => FileKind::Link,
            _ => FileKind::Special,
        }
    }
}

/// What stands at a path in place of what is on disk.
#[derive(Clone, Debug)]
pub(crate) enum Replacement {
    File(Arc<[u8]>),
    Link(PathBuf),
    Absent,
}

/// Files as fixes would leave them, as an editor holds them, or as a git revision has them. Paths are resolved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overlay(pub BTreeMap<PathBuf, Replacement>);

impl Overlay {
    pub fn covers(&self, path: &Path) -> bool {
        self.0.contains_key(path) || self.below(path).next().is_some()
    }

    /// The replaced paths under `folder` that exist.
    fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let after = self.0.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        let below = after.take_while(move |(path, _)| path.starts_with(folder));
        below.filter(|(_, what)| !matches!(what, Replacement::Absent)).map(|(path, _)| path.as_path())
    }

    pub(super) fn kind(&self, path: &Path) -> io::Result<FileKind> {
        match self.0.get(path) {
            _ if self.below(path).next().is_some() => Ok(FileKind::Folder),
            Some(Replacement::File(_)) => Ok(FileKind::File),
            Some(Replacement::Link(_)) => Ok(FileKind::Link),
            Some(Replacement::Absent) => Err(io::ErrorKind::NotFound.into()),
            None => Ok(fs::symlink_metadata(path)?.file_type().into()),
        }
    }

    pub(super) fn link_target(&self, path: &Path) -> io::Result<PathBuf> {
        match self.0.get(path) {
            Some(Replacement::Link(target)) => Ok(target.clone()),
            _ => fs::read_link(path),
        }
    }

    /// The names in a folder, sorted.
    pub(super) fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let next = self.0.range::<Path, _>((Bound::Included(folder), Bound::Unbounded)).next();
        if !next.is_some_and(|(path, _)| path.starts_with(folder)) {
            let named = |entry: io::Result<DirEntry>| entry.and_then(|it| Ok((it.file_name(), it.file_type()?.into())));
            let mut entries: Vec<(OsString, FileKind)> = fs::read_dir(folder)?.map(named).collect::<Result<_, _>>()?;
            entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            return Ok(entries);
        }
        let mut entries = BTreeMap::new();
        for path in self.below(folder) {
            let name = path.strip_prefix(folder).ok().and_then(|rest| rest.iter().next()).unwrap_or_default();
            entries.insert(name.to_owned(), self.kind(&folder.join(name))?);
        }
        match fs::read_dir(folder) {
            _ if self.0.contains_key(folder) => {}
            Err(_) if !entries.is_empty() => {}
            on_disk => {
                for entry in on_disk? {
                    let entry = entry?;
                    if !self.0.contains_key(&entry.path()) {
                        entries.entry(entry.file_name()).or_insert(entry.file_type()?.into());
                    }
                }
            }
        }
        Ok(entries.into_iter().collect())
    }

    /// The content of a regular file and its size; `None` for anything else, such as a pipe, which would never open.
    /// With `is_regular` the caller has seen that it is one.
    pub(super) fn open(&self, path: &Path, is_regular: bool) -> io::Result<Option<(Box<dyn Read + '_>, u64)>> {
        match self.0.get(path) {
            Some(Replacement::File(bytes)) => Ok(Some((Box::new(&bytes[..]), bytes.len() as u64))),
            Some(Replacement::Absent) => Err(io::ErrorKind::NotFound.into()),
            _ if self.covers(path) => Ok(None),
            _ if !is_regular && !fs::metadata(path)?.is_file() => Ok(None),
            _ => {
                let file = File::open(path)?;
                let size = file.metadata()?.len();
                Ok(Some((Box::new(file), size)))
            }
        }
    }
}
