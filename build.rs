//! Builds the table of rules, and the index from resource type to check, out of `rules/<pack>/<id>.hcl`.

// The parser is shared with the library, and only part of it is needed here.
#![allow(dead_code, unused_imports)]

#[path = "src/catalog/header.rs"]
mod header;
#[path = "src/span.rs"]
mod span;
#[path = "src/syntax/mod.rs"]
mod syntax;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use header::{CheckHeader, Header};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut rules = BTreeMap::new();
    for pack in fs::read_dir("rules")? {
        let pack = pack?.path();
        for file in fs::read_dir(&pack).into_iter().flatten() {
            let path = file?.path();
            if path.extension().is_some_and(|extension| extension == "hcl") {
                let header = read(&path).map_err(|why| format!("{}:{why}", path.display()))?;
                let pack = pack.file_name().unwrap_or_default().to_string_lossy().into_owned();
                if rules.insert(header.id.clone(), (pack, header)).is_some() {
                    return Err(format!("{}: another pack has a rule with this id", path.display()).into());
                }
            }
        }
    }

    let mut by_type: BTreeMap<&str, BTreeSet<(usize, usize)>> = BTreeMap::new();
    for (rule, (_, header)) in rules.values().enumerate() {
        for (check, CheckHeader { types, .. }) in header.checks.iter().enumerate() {
            types.iter().for_each(|kind| _ = by_type.entry(kind).or_default().insert((rule, check)));
        }
    }
    let table: String = rules.values().map(|(pack, header)| entry(pack, header)).collect();
    let index: String =
        by_type.iter().map(|(kind, checks)| format!("({kind:?}, &{:?}),\n", Vec::from_iter(checks))).collect();
    let code = format!(
        "pub(crate) static BUILT_IN: &[Rule] = &[\n{table}];\n\
         pub(crate) static BY_TYPE: &[(&str, &[(u16, u16)])] = &[\n{index}];\n"
    );
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("catalog.rs"), code)?)
}

/// An error starts with its line.
fn read(path: &Path) -> Result<Header, String> {
    let text = fs::read_to_string(path).map_err(|error| format!("1: {error}"))?;
    let place =
        |(span, why): header::ConfigError| format!("{}: {why}", text[..span.start as usize].split('\n').count());
    let document = syntax::parse_raw_heredocs(span::FileId(0), &text).map_err(|e| place((e.span, e.message)))?;
    match &document.body.blocks[..] {
        [block] if path.file_stem().is_some_and(|stem| stem == block.label(0)) => Header::read(block).map_err(place),
        _ => Err("1: the file must hold one rule, and be named for its id".into()),
    }
}

fn entry(pack: &str, header: &Header) -> String {
    let Header {
        id,
        former_ids,
        severity,
        is_default,
        is_security,
        is_fixable,
        summary,
        help,
        inputs,
        replaces,
        checks,
    } = header;
    let severity = severity[..1].to_uppercase() + &severity[1..];
    let check = |CheckHeader { name, replaces, span, .. }: &CheckHeader| {
        format!("Check {{ name: {name:?}, replaces: &{replaces:?}, written: {}..{} }},", span.start, span.end)
    };
    let checks: String = checks.iter().map(check).collect();
    format!(
        "Rule {{ id: {id:?}, former_ids: &{former_ids:?}, constants: None, \
         pack: {pack:?}, severity: Severity::{severity}, is_default: {is_default}, \
         is_security: {is_security}, is_fixable: {is_fixable}, summary: {summary:?}, help: {help:?}, \
         inputs: &{inputs:?}, replaces: &{replaces:?}, checks: &[{checks}], parsed: None, file: \"rules/{pack}/{id}.hcl\", \
         text: include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/rules/{pack}/{id}.hcl\")) }},\n"
    )
}
