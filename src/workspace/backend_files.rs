//! The `*.tfbackend` files that may complete a root's backend.

use std::fmt::Display;
use std::path::PathBuf;

use super::{Module, Workspace, configuration_stem};

pub(crate) fn is_backend_file(name: &str) -> bool {
    name.ends_with(".tfbackend")
}

/// The reason under which a faulty backend file is listed as unchecked, once for all the rules that miss it.
pub(crate) fn unreadable_backend_file(why: impl Display) -> String {
    format!("cannot read the backend file: {why}")
}

impl Workspace {
    /// Those in the root's folder, and in a direct subfolder that holds no module, sorted.
    pub fn backend_files(&self, root: &Module) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for name in root.listing.iter().filter(|name| configuration_stem(name).is_none() && *name != ".terraform") {
            let path = root.dir.join(name);
            if is_backend_file(name) {
                found.push(path);
                continue;
            }
            let inside = self.files.list_named(&path, is_backend_file);
            if !inside.is_empty() && self.files.list_named(&path, |name| configuration_stem(name).is_some()).is_empty()
            {
                found.extend(inside);
            }
        }
        found
    }
}
