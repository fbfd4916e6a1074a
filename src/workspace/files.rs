//! How the content of the scanned tree is read. Each file is read once, and nothing that the scanned tree names is read
//! from outside the repository.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, RwLock};
use std::{fmt, result};

use rustc_hash::{FxHashMap, FxHashSet};

use super::disk::{Disk, Entries};
use super::overlay::{FileKind, Overlay};
use super::paths::{is_spelled_under, is_under, split_name};
use super::source::{self, SourceFile};
use super::store::{Store, reading, writing};
use crate::limits;
use crate::span::{FileId, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ReadError {
    Missing,
    /// Nothing more is said, not even whether the file exists.
    Outside,
    NotAFile,
    TooLarge,
    Other(String),
}

/// Buffers of one size use the same memory again, where those of many sizes would each take their own.
const BUFFER_BYTES: usize = 1 << 16;

type Result<T> = result::Result<T, ReadError>;

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReadError::Missing => f.write_str("no such file or folder"),
            ReadError::Outside => f.write_str("it lies outside the repository"),
            ReadError::NotAFile => f.write_str("it is not a regular file"),
            ReadError::TooLarge => write!(f, "it is over the file size limit of {} MiB", limits::FILE_BYTES >> 20),
            ReadError::Other(why) => f.write_str(why),
        }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> ReadError {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => ReadError::Missing,
            _ => {
                // The system's messages start with a capital; terravet's own may hold a name that has them.
                let text = error.to_string();
                let text = if error.raw_os_error().is_some() { text.to_lowercase() } else { text };
                ReadError::Other(text.split(" (os error").next().unwrap_or_default().to_owned())
            }
        }
    }
}

pub(crate) struct Files {
    /// The repositories, or scanned folders, that reads are confined to.
    boundaries: Vec<PathBuf>,
    /// The fetched packages that some source names. They may be read too.
    admitted: RwLock<Vec<PathBuf>>,
    disk: Disk,
    store: Store,
    /// The files that are not as they are on disk, or that are only named. They leave the store with this view.
    own: RwLock<Own>,
    /// The folders that a path has been followed to, so that no link lies on the way to them.
    folders: RwLock<FxHashSet<OsString>>,
}

#[derive(Default)]
struct Own {
    replaced: FxHashMap<PathBuf, Arc<SourceFile>>,
    named: FxHashMap<PathBuf, FileId>,
}

impl Drop for Files {
    fn drop(&mut self) {
        let own = reading(&self.own);
        self.store.release(own.replaced.values().map(|file| file.id).chain(own.named.values().copied()));
    }
}

impl Files {
    /// `boundaries` are absolute, with symlinks resolved.
    pub fn new(boundaries: Vec<PathBuf>) -> Files {
        Files::over(Store::default(), Overlay::default(), boundaries)
    }

    pub fn over(store: Store, overlay: Overlay, boundaries: Vec<PathBuf>) -> Files {
        Files {
            boundaries,
            admitted: RwLock::default(),
            disk: Disk::new(overlay),
            store,
            own: RwLock::default(),
            folders: RwLock::default(),
        }
    }

    /// `None` for `Span::NONE`.
    pub fn get(&self, id: FileId) -> Option<Arc<SourceFile>> {
        self.store.get(id)
    }

    /// The source text of `span`.
    pub fn text(&self, span: Span) -> String {
        self.get(span.file).map(|file| file.slice(span).to_owned()).unwrap_or_default()
    }

    pub fn is_inside(&self, resolved: &Path) -> bool {
        let holds = |boundary: &PathBuf| is_under(resolved, boundary);
        self.boundaries.iter().any(holds) || reading(&self.admitted).iter().any(holds)
    }

    pub(super) fn admit(&self, package: &Path) {
        writing(&self.admitted).push(package.to_owned());
    }

    /// Follows the symlinks of an absolute path that the scanned tree gave.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let mut end = PathBuf::with_capacity(path.as_os_str().len());
        self.follow_from_top(&mut end, path, &mut Vec::new())?;
        // Only elsewhere can the disk spell a name in another case than the path does.
        let resolved = if cfg!(target_os = "linux") { end } else { self.as_the_disk_spells(&end)? };
        if !self.is_inside(&resolved) {
            return Err(ReadError::Outside);
        }
        if resolved.to_str().is_none_or(|it| it.contains(".git")) && resolved.iter().any(|part| part == ".git") {
            // A CI runner keeps its token in `.git/config`.
            return Err(ReadError::Other("it is one of git's own files".into()));
        }
        Ok(resolved)
    }

    /// The links on the way along `path`, and where it leads, whether or not anything is there.
    pub fn trace(&self, path: &Path) -> (Vec<PathBuf>, PathBuf) {
        let (mut links, mut end) = (Vec::new(), PathBuf::new());
        // The way is wanted as far as it goes.
        let _ = self.follow_from_top(&mut end, path, &mut links);
        (links, end)
    }

    fn follow_from_top(&self, at: &mut PathBuf, path: &Path, links: &mut Vec<PathBuf>) -> Result<()> {
        match split_name(path).filter(|(folder, _)| reading(&self.folders).contains(folder.as_os_str())) {
            Some((folder, name)) => {
                at.extend([folder, name.as_ref()]);
                self.step(at, links)
            }
            None => self.follow(at, path, links),
        }
    }

    /// Moves `at` along `path`, and stops looking at the first step that fails. Even `../elsewhere/../repository`,
    /// in a path or a link, would tell whether `elsewhere` exists.
    fn follow(&self, at: &mut PathBuf, path: &Path, links: &mut Vec<PathBuf>) -> Result<()> {
        let mut outcome = Ok(());
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => drop(at.pop()),
                _ => at.push(component),
            }
            outcome = outcome.and_then(|()| self.step(at, links));
        }
        outcome
    }

    fn step(&self, at: &mut PathBuf, links: &mut Vec<PathBuf>) -> Result<()> {
        if self.boundaries.iter().any(|boundary| is_spelled_under(boundary, at))
            || reading(&self.folders).contains(at.as_os_str())
        {
            return Ok(());
        }
        if !self.is_inside(at) {
            let leads_to_package = reading(&self.admitted).iter().any(|package| package.starts_with(&at));
            return if leads_to_package { Ok(()) } else { Err(ReadError::Outside) };
        }
        let kind = self.disk.kind(at)?;
        if kind == FileKind::Folder {
            writing(&self.folders).insert(at.as_os_str().to_owned());
        }
        if kind != FileKind::Link {
            return Ok(());
        }
        links.push(at.clone());
        if links.len() > limits::SYMLINKS {
            return Err(ReadError::Other("its symbolic links form a loop".into()));
        }
        let target = self.disk.link_target(at)?;
        at.pop();
        self.follow(at, &target, links)
    }

    fn as_the_disk_spells(&self, path: &Path) -> Result<PathBuf> {
        Ok(if self.disk.overlay.covers(path) { path.to_owned() } else { path.canonicalize()? })
    }

    /// Whether `path` is a regular file, or a link to one in the repository.
    pub fn is_file(&self, path: &Path) -> bool {
        self.kind_of_target(path) == Some(FileKind::File)
    }

    /// Whether `path` is a folder, or a link to one in the repository.
    pub fn is_folder(&self, path: &Path) -> bool {
        self.kind_of_target(path) == Some(FileKind::Folder)
    }

    fn kind_of_target(&self, path: &Path) -> Option<FileKind> {
        self.disk.kind(&self.resolve(path).ok()?).ok()
    }

    /// The names in a folder that is already resolved and allowed, sorted.
    pub fn entries(&self, resolved: &Path) -> Result<Entries> {
        Ok(self.disk.entries(resolved)?)
    }

    /// Reads the file at an absolute path that the scanned tree gave.
    pub fn read(&self, path: &Path) -> Result<Arc<SourceFile>> {
        match self.cached(path) {
            // An overlay may have put a link in the way.
            Some(file) if self.is_inside(path) && self.disk.overlay.0.is_empty() => Ok(file),
            _ => self.load(&self.resolve(path)?),
        }
    }

    /// Like [`Files::read`], for content that need not be text and is not kept.
    pub fn read_bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.content(&self.resolve(path)?)
    }

    /// Whether a file that the walk found holds `text`. It is not kept, and one that cannot be read holds nothing.
    pub fn holds(&self, path: &Path, text: &str) -> bool {
        match self.cached(path) {
            Some(file) => file.text.contains(text),
            None => self.read_bytes(path).is_ok_and(|bytes| source::decode(bytes).0.contains(text)),
        }
    }

    /// The first `length` bytes of a file that the walk found, to tell what it is without keeping it.
    pub fn peek(&self, path: &Path, length: u64) -> Result<Vec<u8>> {
        let file = match self.is_inside(path) && self.disk.kind(path)? == FileKind::File {
            true => self.open(path, true)?,
            false => self.open(&self.resolve(path)?, false)?,
        };
        let mut start = Vec::with_capacity(length as usize);
        file.take(length).read_to_end(&mut start)?;
        Ok(start)
    }

    /// What a folder of the scanned tree holds, sorted; nothing if it cannot be read.
    pub fn list(&self, dir: &Path) -> Vec<PathBuf> {
        self.list_named(dir, |_| true)
    }

    /// Those of [`Files::list`] whose name passes `test`.
    pub fn list_named(&self, dir: &Path, test: fn(&str) -> bool) -> Vec<PathBuf> {
        let folder = self.resolve(dir).ok().filter(|it| self.disk.kind(it).is_ok_and(|kind| kind == FileKind::Folder));
        let entries = folder.and_then(|folder| self.entries(&folder).ok()).unwrap_or_default();
        entries.iter().filter(|(name, _)| test(&name.to_string_lossy())).map(|(name, _)| dir.join(name)).collect()
    }

    /// Reads a file that the user named, wherever it is.
    pub fn read_named(&self, path: &Path) -> Result<Arc<SourceFile>> {
        self.load(&self.as_the_disk_spells(path)?)
    }

    /// A place for findings about a file whose content is not read or must never be shown.
    pub fn name(&self, path: &Path) -> Span {
        let add = || self.store.add(|id| SourceFile::withheld(id, path.to_owned())).id;
        Span::start_of(*writing(&self.own).named.entry(path.to_owned()).or_insert_with(add))
    }

    fn content(&self, resolved: &Path) -> Result<Vec<u8>> {
        let is_regular = self.disk.kind(resolved).is_ok_and(|kind| kind == FileKind::File);
        let (file, size) = self.disk.overlay.open(resolved, is_regular)?.ok_or(ReadError::NotAFile)?;
        if size > limits::FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        let mut bytes = Vec::with_capacity(BUFFER_BYTES.max(size as usize));
        file.take(size).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Puts the content of a resolved and allowed path in `buffer`, and keeps nothing.
    pub(super) fn read_into(&self, resolved: &Path, is_regular: bool, buffer: &mut Vec<u8>) -> Result<()> {
        buffer.clear();
        buffer.reserve(BUFFER_BYTES);
        self.open(resolved, is_regular)?.take(limits::FILE_BYTES).read_to_end(buffer)?;
        Ok(())
    }

    /// With `is_regular` the caller has just seen that it is a regular file, which saves asking.
    fn open(&self, resolved: &Path, is_regular: bool) -> Result<Box<dyn Read + '_>> {
        match is_regular && !self.disk.overlay.covers(resolved) {
            true => Ok(Box::new(std::fs::File::open(resolved)?)),
            false => Ok(self.disk.overlay.open(resolved, false)?.ok_or(ReadError::NotAFile)?.0),
        }
    }

    pub fn has_read(&self, resolved: &Path) -> bool {
        self.cached(resolved).is_some()
    }

    fn cached(&self, resolved: &Path) -> Option<Arc<SourceFile>> {
        match self.disk.overlay.0.contains_key(resolved) {
            true => reading(&self.own).replaced.get(resolved).cloned(),
            false => self.store.at(resolved),
        }
    }

    /// Reads a path that is already resolved and allowed.
    pub(super) fn load(&self, resolved: &Path) -> Result<Arc<SourceFile>> {
        if let Some(file) = self.cached(resolved) {
            return Ok(file);
        }
        // Taken first, so that a write during the read counts as a change.
        let stamp = self.store.stamp(resolved);
        let (text, encoding) = source::decode(self.content(resolved)?);
        let make = |id| SourceFile::new(id, resolved.to_owned(), text, encoding);
        if self.disk.overlay.0.contains_key(resolved) {
            let add = || self.store.add(make);
            return Ok(writing(&self.own).replaced.entry(resolved.to_owned()).or_insert_with(add).clone());
        }
        Ok(self.store.keep(resolved, stamp, make))
    }
}
