//! What one root has read or looked for, so that a change to any of it selects the root again.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashSet;

use super::files::{Files, ReadError};
use super::overlay::FileKind;
use super::source::SourceFile;

/// Paths are absolute, and as they were asked for: they may be missing, or lead through links.
#[derive(Default)]
pub(crate) struct Reads(Mutex<FxHashSet<(OsString, Extent)>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Extent {
    Itself,
    WithAllBelow,
}

impl Reads {
    fn locked(&self) -> MutexGuard<'_, FxHashSet<(OsString, Extent)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The root depends on what is at `path`, or on there being nothing.
    pub fn note(&self, path: &Path) {
        self.locked().insert((path.into(), Extent::Itself));
    }

    /// The root depends on all that is under `folder`.
    pub fn note_folder(&self, folder: &Path) {
        self.locked().insert((folder.into(), Extent::WithAllBelow));
    }

    /// The root depends on all that `other` does.
    pub fn note_all(&self, other: &Reads) {
        self.locked().extend(other.locked().iter().cloned());
    }

    /// Whether a change to one of the sorted paths `changed`, which may be folders and links, can change what was read.
    pub fn meet(&self, files: &Files, changed: &[PathBuf]) -> bool {
        let is_changed = |path: &Path| changed.binary_search_by(|other| other.as_path().cmp(path)).is_ok();
        let holds_change = |folder: &Path| {
            let next = changed.get(changed.partition_point(|other| other.as_path() < folder));
            next.is_some_and(|next| next.starts_with(folder))
        };
        self.locked().iter().any(|(path, extent)| {
            let (links, end) = files.trace(path.as_ref());
            links.iter().chain([&end]).any(|step| step.ancestors().any(is_changed))
                || (*extent == Extent::WithAllBelow && holds_change(&end))
        })
    }
}

/// Reads files for one root, and records each attempt.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    files: &'a Files,
    reads: &'a Reads,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a Files, reads: &'a Reads) -> Reader<'a> {
        Reader { files, reads }
    }

    pub fn read(self, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
        self.reads.note(path);
        self.files.read(path)
    }

    pub fn read_bytes(self, path: &Path) -> Result<Vec<u8>, ReadError> {
        self.reads.note(path);
        self.files.read_bytes(path)
    }

    pub fn resolve(self, path: &Path) -> Result<PathBuf, ReadError> {
        self.reads.note(path);
        self.files.resolve(path)
    }

    /// The regular files under `folder`, at most `depth` levels down, as paths from it. `visit` is called for every
    /// entry, and ends the search by giving false.
    pub fn files_under(
        self,
        folder: &Path,
        depth: usize,
        visit: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<PathBuf>, ReadError> {
        self.reads.note_folder(folder);
        let top = self.files.resolve(folder)?;
        let (mut found, mut pending) = (Vec::new(), vec![(PathBuf::new(), depth)]);
        while let Some((below, depth)) = pending.pop() {
            for (name, kind) in self.files.entries(&top.join(&below))?.iter().take_while(|_| visit()) {
                let path = below.join(name);
                match kind {
                    FileKind::Folder if depth > 1 => pending.push((path, depth - 1)),
                    FileKind::File => found.push(path),
                    FileKind::Link if self.resolve(&top.join(&path)).is_ok_and(|it| self.files.is_file(&it)) => {
                        found.push(path);
                    }
                    _ => {}
                }
            }
        }
        Ok(found)
    }
}
