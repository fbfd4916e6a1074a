//! The stored releases of one provider. `docs/contributing/provider-schemas.md` describes the packed form.

use std::io::Read;
use std::sync::OnceLock;

use flate2::bufread::GzDecoder;
use serde::Deserialize;
use smol_str::SmolStr;

use super::member::{Item, Members, Releases, WELL_FORMED};
use crate::versions::Version;

pub(crate) struct Table {
    /// Oldest first.
    releases: Vec<Stored>,
    content: Content,
}

struct Stored {
    /// `None` in a table that the user gave.
    version: Option<Version>,
    is_last: bool,
}

enum Content {
    Packed { packed_kinds: &'static [u8], kinds: OnceLock<Vec<(SmolStr, Releases)>>, chunks: Vec<Chunk> },
    Given(Members),
}

/// Neighbouring types that were compressed together.
struct Chunk {
    first: SmolStr,
    packed: &'static [u8],
    /// Each type, and the block that holds its forms.
    types: OnceLock<Vec<(&'static str, Members)>>,
}

#[derive(Deserialize)]
struct Header {
    releases: Vec<ReleaseEntry>,
    kinds: usize,
    chunks: Vec<(SmolStr, usize)>,
}

#[derive(Deserialize)]
struct ReleaseEntry {
    version: String,
    is_last: bool,
}

/// One stored release.
#[derive(Clone, Copy)]
pub(crate) struct Release<'t> {
    table: &'t Table,
    index: usize,
}

impl Table {
    pub(super) fn open(mut packed: &'static [u8]) -> Table {
        let header: Header = serde_json::from_str(&inflate(&mut packed)).expect(WELL_FORMED);
        let mut take = |length: usize| packed.split_off(..length).expect(WELL_FORMED);
        let packed_kinds = take(header.kinds);
        let chunk = |(first, length)| Chunk { first, packed: take(length), types: OnceLock::new() };
        let stored = |entry: &ReleaseEntry| Stored { version: Version::parse(&entry.version), is_last: entry.is_last };
        Table {
            releases: header.releases.iter().map(stored).collect(),
            content: Content::Packed {
                packed_kinds,
                kinds: OnceLock::new(),
                chunks: header.chunks.into_iter().map(chunk).collect(),
            },
        }
    }

    /// A table of one release, whose version is not known.
    pub(super) fn given(types: Members) -> Table {
        Table { releases: vec![Stored { version: None, is_last: true }], content: Content::Given(types) }
    }

    /// Oldest first.
    pub fn releases(&self) -> impl DoubleEndedIterator<Item = Release<'_>> + Clone {
        (0..self.releases.len()).map(move |index| Release { table: self, index })
    }

    /// A list that has every form of the type `kind`.
    fn forms(&self, kind: &str) -> Option<&Members> {
        let chunks = match &self.content {
            Content::Given(types) => return Some(types),
            Content::Packed { chunks, .. } => chunks,
        };
        let chunk = &chunks[chunks.partition_point(|chunk| chunk.first.as_str() <= kind).checked_sub(1)?];
        chunk.types.get_or_init(|| types(chunk.packed)).iter().find(|(other, _)| *other == kind).map(|(_, forms)| forms)
    }
}

impl<'t> Release<'t> {
    /// `None` for a schema that the user gave.
    pub fn version(self) -> Option<&'t Version> {
        self.table.releases[self.index].version.as_ref()
    }

    /// Whether no later release of its major version adds anything.
    pub(super) fn is_last(self) -> bool {
        self.table.releases[self.index].is_last
    }

    /// The type `kind`, written as `aws_instance`, `data.aws_ami`, `ephemeral.random_password` or `provider.aws`.
    pub fn get(self, kind: &str) -> Option<Item<'t>> {
        self.table.forms(kind)?.get(kind, self.bit())
    }

    /// `path` is a type, and then the names that lead to a member.
    pub fn find(self, path: &[&str]) -> Option<Item<'t>> {
        let (kind, names) = path.split_first()?;
        names.iter().try_fold(self.get(kind)?, |item, name| item.get(name))
    }

    /// The names of all types, sorted, as [`Release::get`] takes them.
    pub fn kinds(self) -> Box<dyn Iterator<Item = &'t str> + 't> {
        match &self.table.content {
            Content::Given(types) => Box::new(types.all().iter().map(|member| member.name.as_str())),
            Content::Packed { packed_kinds, kinds, .. } => {
                let read = || serde_json::from_str(&inflate(&mut &packed_kinds[..])).expect(WELL_FORMED);
                let present = kinds.get_or_init(read).iter().filter(move |(_, releases)| releases & self.bit() != 0);
                Box::new(present.map(|(kind, _)| kind.as_str()))
            }
        }
    }

    /// The stored releases before this one, newest first.
    pub fn earlier(self) -> impl Iterator<Item = Release<'t>> {
        (0..self.index).rev().map(move |index| Release { index, ..self })
    }

    /// The stored releases after this one, oldest first.
    pub fn later(self) -> impl Iterator<Item = Release<'t>> {
        self.table.releases().skip(self.index + 1)
    }

    /// The same for the same release of the same table, as long as that lives.
    pub fn key(self) -> (usize, usize) {
        (std::ptr::from_ref(self.table).addr(), self.index)
    }

    fn bit(self) -> Releases {
        1 << self.index
    }
}

/// Inflates the gzip member at the start of `packed`, and moves past it.
fn inflate(packed: &mut &[u8]) -> String {
    let mut text = String::new();
    GzDecoder::new(packed).read_to_string(&mut text).expect(WELL_FORMED);
    text
}

/// A chunk is inflated once and lives as long as the process, so its text is leaked for the members to point into.
fn types(mut packed: &[u8]) -> Vec<(&'static str, Members)> {
    let text: &'static str = Box::leak(inflate(&mut packed).into_boxed_str());
    let of_line = |line: &'static str| {
        let (kind, blocks) = line.split_once('\t')?;
        Some((kind, Members::packed(blocks.split('\t').collect::<Vec<_>>().leak())))
    };
    text.lines().filter_map(of_line).collect()
}
