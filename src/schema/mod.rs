//! What providers accept: their types, arguments and blocks, and the limits on values, by release.
//!
//! `scripts/provider-schemas.py` generates one [`Table`] for each provider. A table is read on first use, and only
//! the types that a run meets are decoded. Nothing here writes defaults into a body: rules must still see "absent".
//!
//! A look-up goes from [`Schemas::table`] to a [`Release`], by [`Table::releases`] or [`Table::coverage`], and on to
//! an [`Item`], as in `release.find(&["aws_instance", "root_block_device", "volume_type"])`.

mod built_in;
mod coverage;
mod dump;
mod member;
mod shape;
mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use built_in::{built_in, built_in_sources};
pub(crate) use coverage::{Coverage, Reach};
pub(crate) use member::{Format, Item, Limits, Traits};
pub(crate) use shape::Layer;
pub(crate) use table::{Release, Table};

/// The built-in tables, and those that the user gave in their place.
#[derive(Clone, Default)]
pub(crate) struct Schemas {
    given: FxHashMap<String, Arc<Table>>,
}

/// The schemas of each root, by its folder. A workspace keeps them in its memo.
#[derive(Default)]
pub(crate) struct SchemasByRoot {
    pub roots: FxHashMap<PathBuf, Schemas>,
    built_in: Schemas,
}

impl SchemasByRoot {
    pub fn of(&self, root: &Path) -> &Schemas {
        self.roots.get(root).unwrap_or(&self.built_in)
    }
}

impl Schemas {
    /// Reads the output of `terraform providers schema -json`.
    pub fn parse(text: &str) -> Result<Schemas, serde_json::Error> {
        Ok(Schemas { given: dump::read(text)?.into_iter().map(|(source, table)| (source, Arc::new(table))).collect() })
    }

    /// Where both have a provider, that of `other` stays.
    pub fn add(&mut self, other: &Schemas) {
        self.given.extend(other.given.clone());
    }

    /// `source` is `namespace/type` in lower case.
    pub fn table(&self, source: &str) -> Option<&Table> {
        // OpenTofu serves the same providers under its own namespace too.
        let original = || built_in(&format!("hashicorp/{}", source.strip_prefix("opentofu/")?));
        self.given.get(source).map(Arc::as_ref).or_else(|| built_in(source)).or_else(original)
    }
}
