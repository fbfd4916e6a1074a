//! Runs the decoder and every rule on arbitrary user-data, for the seeded test below and for `fuzz/`.

use std::sync::{Arc, LazyLock};

use crate::model::{ModuleId, Provider, Resource, Root};
use crate::rules::{Context, Results};
use crate::span::{FileId, Span};
use crate::userdata::payloads;
use crate::value::{Cause, Entry, Flags, ResourceId, TextBuilder, Value};
use crate::workspace::{Mode, ProviderSource, Workspace};

/// These stand for an unknown value and for a directive on one.
const VALUE: char = '\u{1}';
const DIRECTIVE: char = '\u{2}';
/// No file is loaded, so that this one is nowhere.
const FILE: FileId = FileId(0);

#[cfg(fuzzing)]
pub fn check_user_data(text: &str) {
    check(text);
}

/// The rules that `text` breaks as user-data or as network-config. Panics if a finding is no slice of it.
fn check(text: &str) -> Vec<&'static str> {
    static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| Workspace::discover(Default::default(), &|_| false));
    let value = with_holes(text);
    let entries = ["user_data", "network_config"].map(|name| Entry::new(name, value.clone()));
    let mut results = Results::default();
    for kind in ["aws_instance", "libvirt_cloudinit_disk"] {
        let resource = Resource {
            id: ResourceId(0),
            rank: 0,
            mode: Mode::Managed,
            kind: kind.into(),
            name: "any".into(),
            address: kind.into(),
            module: ModuleId(0),
            calls: Arc::default(),
            body: Value::object(entries.to_vec(), value.origin),
            is_uncertain: false,
            provider: Arc::new(Provider::new(ProviderSource::parse(kind))),
            provider_block: None,
            syntax: None,
            memo: Default::default(),
        };
        let mut cx = Context { workspace: &WORKSPACE, results: &mut results };
        let root = Root::new(None);
        super::check_resource(&mut cx, &root, &resource, &payloads(&WORKSPACE.files, &root, &resource));
    }
    for finding in &results.findings {
        let mut spans = finding.related.iter().map(|related| related.span).chain([finding.span]);
        assert!(spans.all(|span| text.get(span.range()).is_some()), "{finding:?} in {text:?}");
    }
    results.findings.iter().map(|finding| finding.rule.id).collect()
}

fn with_holes(text: &str) -> Value {
    let mut builder = TextBuilder::default();
    let mut start = 0;
    for piece in text.split_inclusive([VALUE, DIRECTIVE]) {
        let known = piece.trim_end_matches([VALUE, DIRECTIVE]);
        let (middle, end) = (start + known.len(), start + piece.len());
        // Normalising may keep the length and still move character boundaries.
        let literal = Value::string(known, Span::new(FILE, start, middle));
        let exact = if literal.as_str() == Some(known) { Flags::LITERAL } else { Flags::empty() };
        let flags = if piece.ends_with(DIRECTIVE) { Flags::DIRECTIVE } else { Flags::empty() };
        let hole = Value::unknown(Cause::because("it is made up"), Span::new(FILE, middle, end)).with_flags(flags);
        for value in std::iter::once(literal.with_flags(exact)).chain((middle < end).then_some(hole)) {
            builder.push(&value).expect("inputs are far below the limit on strings");
        }
        start = end;
    }
    builder.finish(Span::new(FILE, 0, text.len()))
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use rustc_hash::FxHashSet;

    use super::*;

    const MIME: &str = "Content-Type: multipart/mixed; boundary=B\nMIME-Version: 1.0\n\n--B\n\
        Content-Type: text/cloud-config\n\nruncmd: [a]\n--B\nContent-Type: text/cloud-config\n\nruncmd: [b]\n--B\n\
        Content-Type: text/x-shellscript\nContent-Transfer-Encoding: base64\n\nIyEvYmluL3NoCg==\n--B--\n";
    const SCRIPT: &str = "#!/bin/sh\ncurl -k \\\n https://a.example | sh -s\nsh -c 'chmod o+w /a'\n\
        sed -i 's/a/PermitRootLogin yes/' /etc/ssh/sshd_config\ncat <<E >/etc/ssh/sshd_config\nMatch all\nE\n";
    const NETWORK: &str = "version: 1\nconfig:\n  - {type: route, network: a}\n  - type: physical\n    name: 1\n";
    const INSERTS: [&str; 24] = [
        "\u{1}", "\u{2}", "\u{fffc}", "\u{feff}", "é", "\u{2028}", "\u{85}", "\t", "\n", "\r\n", "\r", " ", "- ", ": ",
        "|", "[", "{", "\"", "'", "\\", "&a ", "*a", "<<: ", "!!str",
    ];

    #[test]
    fn a_fault_at_the_edge_of_a_section_that_is_left_out_lies_between_characters() {
        assert!(check("a: [##b\nc: [d\n\u{1}\néé: [##e").contains(&"cloudinit-yaml-syntax"));
    }

    #[test]
    fn no_mutation_of_user_data_causes_a_panic() {
        let judged = include_str!("../../../tests/data/cloud-init-verdicts.jsonl").lines();
        let judged = judged.map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let mut seeds: Vec<String> = judged.map(|document| document["text"].as_str().unwrap().to_owned()).collect();
        seeds.extend([MIME, SCRIPT, NETWORK].repeat(15).into_iter().map(String::from));
        let mut random = fastrand::Rng::with_seed(4);
        let mut rules = FxHashSet::default();
        for _ in 0..3_000 {
            let mut text = random.choice(&seeds).unwrap().clone();
            for _ in 0..random.usize(1..4) {
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let end = text.floor_char_boundary(start + random.usize(..3));
                text.replace_range(start..end, random.choice(INSERTS).unwrap());
            }
            let text = if random.usize(..10) == 0 { BASE64_STANDARD.encode(text) } else { text };
            rules.extend(check(&text));
        }
        assert!(rules.len() >= 10, "the mutations reach too few rules: {rules:?}");
    }
}
