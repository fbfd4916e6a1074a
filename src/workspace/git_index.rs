//! The paths in git's index, versions 2 to 4, as gitformat-index(5) describes it.

use std::fs;
use std::ops::Range;
use std::path::Path;

/// The most bytes read from one of git's files, and the most that the paths of an index may unfold to.
const LARGEST: usize = 512 << 20;
/// SHA-1, then SHA-256. The index does not say which it uses, but only one reading fits.
const HASH_LENGTHS: [usize; 2] = [20, 32];
/// The times, mode, owner and size that come before an entry's hash.
const STAT_BYTES: usize = 40;
const EXTENDED_FLAG: usize = 0x4000;
const LENGTH_MASK: usize = 0xfff;

#[derive(Default)]
pub(super) struct Index {
    bytes: Vec<u8>,
    /// Where each path lies in `bytes`.
    paths: Vec<Range<usize>>,
}

/// Opening a named pipe would wait for ever, so the kind is checked first.
pub(super) fn read_git_file(path: &Path) -> Option<Vec<u8>> {
    fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= LARGEST as u64)?;
    fs::read(path).ok()
}

impl Index {
    /// `None` if the index is damaged. A repository to which nothing was ever added has none, and tracks nothing.
    pub fn read(git_dir: &Path) -> Option<Index> {
        let file = git_dir.join("index");
        if !file.exists() {
            return git_dir.is_dir().then(Index::default);
        }
        let Content { mut index, shared } = Content::read(&file)?;
        // A path deleted since the index was split still counts as tracked.
        if let Some(hash) = shared {
            let rest = Content::read(&git_dir.join(format!("sharedindex.{hash}")))?.index;
            rest.paths.iter().for_each(|path| index.add(&rest.bytes[path.clone()]));
        }
        let Index { bytes, paths } = &mut index;
        paths.sort_unstable_by_key(|path| &bytes[path.clone()]);
        Some(index)
    }

    fn add(&mut self, path: &[u8]) {
        self.paths.push(self.bytes.len()..self.bytes.len() + path.len());
        self.bytes.extend(path);
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().filter_map(|path| std::str::from_utf8(&self.bytes[path.clone()]).ok())
    }

    /// `path` is relative to the top of the work tree, with `/` between its parts.
    pub fn contains(&self, path: &str) -> bool {
        self.paths.binary_search_by_key(&path.as_bytes(), |other| &self.bytes[other.clone()]).is_ok()
    }
}

#[derive(Default)]
struct Content {
    index: Index,
    /// The hash of the file that holds the rest of a split index.
    shared: Option<String>,
}

impl Content {
    fn read(file: &Path) -> Option<Content> {
        let bytes = read_git_file(file)?;
        HASH_LENGTHS.into_iter().find_map(|hash_length| Content::parse(Reader(&bytes), hash_length))
    }

    fn parse(mut reader: Reader<'_>, hash_length: usize) -> Option<Content> {
        reader.take(4).filter(|signature| signature == b"DIRC")?;
        let version = reader.number(4).filter(|version| (2..=4).contains(version))?;
        let mut content = Content::default();
        let mut path = Vec::new();
        let mut room = LARGEST;
        for _ in 0..reader.number(4)? {
            let before = reader.0.len();
            reader.take(STAT_BYTES + hash_length)?;
            let flags = reader.number(2)?;
            reader.take(if flags & EXTENDED_FLAG == 0 { 0 } else { 2 })?;
            // Version 4 gives each path as a change to the end of the one before.
            let kept = if version == 4 { path.len().checked_sub(reader.varint()?)? } else { 0 };
            path.truncate(kept);
            path.extend(reader.take(memchr::memchr(0, reader.0)?)?);
            reader.take(if version == 4 { 1 } else { 8 - (before - reader.0.len()) % 8 })?;
            room = room.checked_sub(path.len()).filter(|_| path.len().min(LENGTH_MASK) == flags & LENGTH_MASK)?;
            content.index.add(&path);
        }
        while reader.0.len() > hash_length {
            let (signature, length) = (reader.take(4)?, reader.number(4)?);
            let data = reader.take(length)?;
            if signature == b"link" {
                let hash = data.get(..hash_length).filter(|hash| hash.iter().any(|&byte| byte != 0));
                content.shared = hash.map(|hash| hash.iter().map(|byte| format!("{byte:02x}")).collect());
            }
        }
        (reader.0.len() == hash_length).then_some(content)
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, length: usize) -> Option<usize> {
        Some(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// Git's offset encoding: seven bits a byte, and one more for each byte that follows.
    fn varint(&mut self) -> Option<usize> {
        let mut number = 0usize;
        loop {
            let byte = self.number(1)?;
            number = number.checked_add(byte & 0x7f)?;
            if byte < 0x80 {
                return Some(number);
            }
            number = number.checked_add(1)?.checked_mul(0x80)?;
        }
    }
}
