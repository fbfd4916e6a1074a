//! State and saved plans in git. Both hold every sensitive value in clear, so their content is never shown.

use std::collections::BTreeMap;
use std::path::Path;

use memchr::memmem;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::rules::{Check, Context, On};
use crate::span::FileId;
use crate::unchecked::UncheckedKind;
use crate::workspace::{ReadError, Workspace, file_name, relative};

const RULE: &str = "secret-state-file-tracked";

pub(super) const CHECK: Check = Check::new(&[RULE], On::Workspace(check));

const TEST_FOLDERS: [&str; 3] = ["testdata", "fixtures", "tests"];
/// How much is read of a file that is too large to parse. The telling keys come early.
const HEAD_BYTES: u64 = 1 << 20;
const ZIP_ENTRY: &[u8] = b"PK\x03\x04";

#[derive(Deserialize)]
struct Keys {
    lineage: Option<IgnoredAny>,
    resources: Option<Vec<IgnoredAny>>,
    outputs: Option<BTreeMap<String, IgnoredAny>>,
    /// Where state of before Terraform 0.12 has its resources and outputs.
    modules: Option<Vec<OldModule>>,
    format_version: Option<IgnoredAny>,
    planned_values: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct OldModule {
    #[serde(default)]
    resources: BTreeMap<String, IgnoredAny>,
}

fn is_state_name(name: &str) -> bool {
    name.ends_with(".tfstate") || (name.contains(".tfstate.") && name.ends_with(".backup"))
}

fn check(cx: &mut Context<'_>, _: &FxHashSet<FileId>) {
    let workspace = cx.workspace;
    let is_plan_name = |name: &str| name.as_bytes().windows(4).any(|part| part.eq_ignore_ascii_case(b"plan"));
    for path in workspace.files_named(|name| is_state_name(name) || is_plan_name(name)) {
        let is_test = || relative(path, workspace.base()).split('/').any(|folder| TEST_FOLDERS.contains(&folder));
        let is_given_plan = workspace.targets.plans.iter().any(|plan| plan == path);
        if !workspace.is_target(path) || is_given_plan || is_test() || workspace.is_tracked(path) == Some(false) {
            continue;
        }
        match kind(workspace, path) {
            Ok(Some(kind)) => {
                let message = format!("{kind} is part of the repository, with every sensitive value in clear");
                cx.report(RULE, workspace.files.name(path), message);
            }
            Err(error) if is_state_name(&path.to_string_lossy()) => {
                cx.unchecked(
                    UncheckedKind::Unreadable,
                    workspace.files.name(path),
                    format!("cannot read the state file: {error}"),
                );
            }
            Ok(None) | Err(_) => {}
        }
    }
}

fn kind(workspace: &Workspace, path: &Path) -> Result<Option<&'static str>, ReadError> {
    let name = file_name(path);
    let is_state = is_state_name(&name);
    let is_zip = !is_state && workspace.files.peek(path, ZIP_ENTRY.len() as u64)? == ZIP_ENTRY;
    if !is_state && !is_zip && !name.ends_with(".json") {
        return Ok(None);
    }
    let (bytes, is_whole) = match workspace.files.read_bytes(path) {
        Err(ReadError::TooLarge) => (workspace.files.peek(path, HEAD_BYTES)?, false),
        other => (other?, true),
    };
    if is_zip {
        return Ok(has_zip_entry(&bytes, b"tfplan").then_some("a saved plan"));
    }
    // PowerShell's `>` writes UTF-16.
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let is_confirmed = match (is_whole, is_state) {
        (true, _) => {
            serde_json::from_str(&text).is_ok_and(|keys: Keys| if is_state { keys.is_state() } else { keys.is_plan() })
        }
        (false, true) => text.contains("\"lineage\"") && !text.contains("\"encrypted_data\""),
        (false, false) => text.contains("\"format_version\"") && text.contains("\"planned_values\""),
    };
    Ok(is_confirmed.then_some(if is_state { "a state file" } else { "a plan in JSON" }))
}

impl Keys {
    /// OpenTofu's encrypted state shows neither resources nor outputs.
    fn is_state(&self) -> bool {
        self.lineage.is_some()
            && (self.resources.iter().flatten().next().is_some()
                || self.outputs.iter().flatten().next().is_some()
                || self.modules.iter().flatten().any(|module| !module.resources.is_empty()))
    }

    fn is_plan(&self) -> bool {
        self.format_version.is_some() && self.planned_values.is_some()
    }
}

/// An entry's header gives the length of its name at byte 26, and the name at byte 30.
fn has_zip_entry(zip: &[u8], name: &[u8]) -> bool {
    memmem::find_iter(zip, ZIP_ENTRY).any(|start| {
        let header = zip.get(start + 26..start + 30 + name.len());
        header.is_some_and(|header| header[..2] == (name.len() as u16).to_le_bytes() && header.ends_with(name))
    })
}
