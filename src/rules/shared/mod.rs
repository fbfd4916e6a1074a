//! Ideas that several packs share, each written once.

pub(crate) mod address;
pub(crate) mod document_finding;
pub(crate) mod duplicates;
pub(crate) mod embedded_yaml;
pub(crate) mod go_yaml;
pub(crate) mod idle;
pub(crate) mod multiline;
pub(crate) mod partial;
pub(crate) mod ports;
pub(crate) mod schema;
pub(crate) mod ssh_key;
pub(crate) mod url;
pub(crate) mod versions;
pub(crate) mod written;

pub(crate) use crate::analysis::cidr;
pub(crate) mod protection;
pub(crate) mod stateful;
