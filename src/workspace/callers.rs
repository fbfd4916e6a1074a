//! Which folders may use which, told from the text of their files, so that a run about one module need not parse
//! the others. It errs only one way: it may name a caller that is none, such as one in a comment.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::Files;
use super::loader::{is_local_source, local_folder};
use super::overlay::FileKind;
use super::walk::Listing;

#[derive(Default)]
pub(crate) struct Callers {
    /// By folder, those that call it or link to one of its files.
    of: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// The folders with a call that only evaluation can follow, or that read a configuration file as data.
    pub in_doubt: Vec<PathBuf>,
    /// The folders whose text speaks of a variable file, which they may read themselves.
    pub naming_variable_files: Vec<PathBuf>,
}

/// What the files of one folder point at.
#[derive(Default)]
struct Uses {
    folders: Vec<PathBuf>,
    is_in_doubt: bool,
    names_variable_file: bool,
}

impl Callers {
    pub(super) fn new(files: &Files, listing: &Listing) -> Callers {
        let mut callers = Callers::default();
        let walked = listing.modules.par_iter();
        let mut pending: Vec<(PathBuf, Uses)> =
            walked.map(|(dir, sources)| (dir.into(), uses(files, dir.as_ref(), sources, listing.has_links))).collect();
        while let Some((dir, used)) = pending.pop() {
            for callee in used.folders {
                // A folder that the walk left out may still stand between two others.
                if !callers.of.contains_key(&callee) && !listing.modules.contains_key(callee.as_os_str()) {
                    let sources = Listing::sources_in(files, &callee);
                    pending.push((callee.clone(), uses(files, &callee, &sources, true)));
                }
                callers.of.entry(callee).or_default().push(dir.clone());
            }
            callers.in_doubt.extend(used.is_in_doubt.then(|| dir.clone()));
            callers.naming_variable_files.extend(used.names_variable_file.then_some(dir));
        }
        callers
    }

    /// Adds to `dirs` all that use one of them, at any distance.
    pub fn add_to(&self, dirs: &mut FxHashSet<PathBuf>) {
        let mut pending: Vec<&PathBuf> = dirs.iter().filter_map(|dir| self.of.get(dir)).flatten().collect();
        while let Some(dir) = pending.pop() {
            if dirs.insert(dir.clone()) {
                pending.extend(self.of.get(dir).into_iter().flatten());
            }
        }
    }
}

fn uses(files: &Files, dir: &Path, sources: &[(PathBuf, FileKind)], follows_links: bool) -> Uses {
    static VARIABLE_FILE: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("tfvars"));
    let (mut found, mut buffer) = (Uses::default(), Vec::new());
    let folder_of = |source: &str| local_folder(dir, source);
    for (path, kind) in sources {
        let target = if *kind == FileKind::File { None } else { files.resolve(path).ok() };
        found.folders.extend(target.as_deref().and_then(Path::parent).map(Path::to_owned));
        let Some(resolved) = target.as_ref().or((*kind == FileKind::File).then_some(path)) else { continue };
        if files.read_into(resolved, *kind == FileKind::File, &mut buffer).is_err() {
            continue;
        }
        found.names_variable_file |= VARIABLE_FILE.find(&buffer).is_some();
        found.is_in_doubt |= reads_code(&buffer);
        if let Some(written) = plain_sources(&buffer).filter(|_| path.extension().is_some_and(|it| it != "json")) {
            found.folders.extend(written.into_iter().map(folder_of));
        } else if let Ok(file) = files.load(resolved) {
            let document = file.document().ok().or_else(|| Some(&file.recover()?.document));
            for call in document.into_iter().flat_map(|document| document.body.blocks_of("module")) {
                match call.body.expr("source").map(|source| source.as_str()) {
                    Some(Some(source)) => found.folders.extend(is_local_source(source).then(|| folder_of(source))),
                    Some(None) => found.is_in_doubt = true,
                    None => {}
                }
            }
        }
    }
    found.folders.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    found.folders.dedup();
    if follows_links {
        found.folders.extend(found.folders.iter().filter_map(|it| files.resolve(it).ok()).collect::<Vec<_>>());
    }
    found
}

/// Whether `text` gives the name of a configuration file to a function, as `file("../a/versions.tf")` does.
pub(crate) fn reads_code(text: &[u8]) -> bool {
    static ENDING: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(".tf"));
    ENDING.find_iter(text).any(|at| [".tf\")", ".tf.json\")"].iter().any(|end| text[at..].starts_with(end.as_bytes())))
}

/// The local paths that follow `source =` in native syntax; `None` if the file must be parsed to tell its calls.
fn plain_sources(text: &[u8]) -> Option<Vec<&str>> {
    static SOURCE: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("source"));
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
    if encoding_rs::Encoding::for_bom(text).is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8) {
        return None;
    }
    let mut found = Vec::new();
    for at in SOURCE.find_iter(text).filter(|&at| !text[..at].last().is_some_and(is_name)) {
        let source = match text[at + "source".len()..].trim_ascii_start() {
            [b'=', value @ ..] => plain_string(value.trim_ascii_start()),
            [b'/', b'*', ..] => None,
            _ => continue,
        };
        match source {
            Some(source) => found.extend(is_local_source(source).then_some(source)),
            None if follows_a_call(&text[..at]) => return None,
            None => {}
        }
    }
    Some(found)
}

/// The string at the start of `text`, if it holds no escape or interpolation and nothing follows it on its line.
fn plain_string(text: &[u8]) -> Option<&str> {
    let inside = text.strip_prefix(b"\"")?;
    let (string, rest) = inside.split_at(inside.iter().position(|byte| b"\"\\${\n".contains(byte))?);
    let next = rest.strip_prefix(b"\"")?.iter().find(|byte| !b" \t".contains(byte));
    next.is_none_or(|byte| b"\r\n#},".contains(byte)).then(|| str::from_utf8(string).ok())?
}

/// Whether a `module` block may have begun in `before`.
fn follows_a_call(before: &[u8]) -> bool {
    memmem::rfind_iter(before, "module").any(|at| {
        let starts_line =
            before[..at].iter().rfind(|byte| !b" \t".contains(byte)).is_none_or(|it| b"\n/\xbf".contains(it));
        starts_line && before.get(at + "module".len()).is_none_or(|byte| b" \t\"/".contains(byte))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sources(text: &str) -> Option<Vec<&str>> {
        plain_sources(text.as_bytes())
    }

    #[test]
    fn plain_local_sources_are_read_without_parsing() {
        let text = "module \"a\" {\r\n  source  = \"../a\" # x\r\n}\nmodule b { source=\"./b\" }\nmodule \"c\" {\n  source = \"x/y/z\"\n}\n";
        assert_eq!(sources(text), Some(vec!["../a", "./b"]));
        assert_eq!(
            sources("resource \"a\" \"b\" {\n  source = \"${path.module}/x\"\n  data_source = 1\n}"),
            Some(vec![])
        );
    }

    #[test]
    fn any_other_source_of_a_call_needs_the_parser() {
        for source in
            ["= local.a", "= \"./${a}\"", "= \"..\\\\a\"", "/* x */ = \"./a\"", "= (\"./a\")", "= \"a\" == b ? c : d"]
        {
            assert_eq!(sources(&format!("\u{feff}module \"a\" {{\n  source {source}\n}}\n")), None, "{source}");
        }
    }
}
