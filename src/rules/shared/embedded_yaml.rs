//! The YAML in the `values` of a Helm release and in the `yaml_body` of a manifest, parsed once for all rules.

use std::sync::{Arc, OnceLock};

use super::go_yaml;
use crate::functions::decode_partly;
use crate::model::{Node, Resource};
use crate::userdata::Document;
use crate::value::{Marks, Value};

pub(crate) struct EmbeddedYaml {
    pub documents: Vec<Document>,
    text: Option<Value>,
    first: OnceLock<Option<Value>>,
}

/// One for each of a resource's [`texts`].
struct Parsed(Box<[OnceLock<Arc<EmbeddedYaml>>]>);

impl EmbeddedYaml {
    pub fn of(node: Node<'_>) -> Arc<EmbeddedYaml> {
        let parse = || {
            let (documents, text) = (go_yaml::documents(node), node.value().cloned());
            Arc::new(EmbeddedYaml { documents, text, first: OnceLock::new() })
        };
        let kept = |owner: &Resource| {
            let (texts, text) = (texts(owner), node.value()?);
            let position = texts.element_offset(text)?;
            let parsed = owner.memo.get(|| Parsed(texts.iter().map(|_| OnceLock::new()).collect()));
            Some(parsed.0[position].get_or_init(parse).clone())
        };
        node.owner.and_then(kept).unwrap_or_else(parse)
    }

    /// What the `yaml_body` of a `kubectl_manifest` holds; `None` for any other resource.
    pub fn manifest_of(resource: &Resource) -> Option<Value> {
        resource.is("kubectl_manifest").then(|| EmbeddedYaml::of(resource.get("yaml_body")).first())?
    }

    /// The first document, as far as it is known; `None` if it does not parse.
    pub fn first(&self) -> Option<Value> {
        let decode = || {
            // An encoded value needs no tree, and a tree lacks the sections whose lines an unknown value may change.
            let is_whole =
                self.first_document().is_some_and(|it| it.structure.is_none() && it.yaml().skipped.is_empty());
            is_whole.then(|| self.tree()).flatten().or_else(|| decode_partly(self.text.as_ref()?))
        };
        self.first.get_or_init(decode).clone()
    }

    /// [`EmbeddedYaml::first`], or else the sections of it that parse. What these lack proves nothing.
    pub fn readable_part(&self) -> Option<Value> {
        self.first().or_else(|| self.tree())
    }

    fn first_document(&self) -> Option<&Document> {
        let is_empty = |it: &Document| it.yaml().stream.as_ref().is_ok_and(|it| it.documents.is_empty());
        self.documents.iter().find(|it| it.structure.is_some() || !it.yaml().skipped.is_empty() || !is_empty(it))
    }

    fn tree(&self) -> Option<Value> {
        let (document, mut marks) = (self.first_document()?, Marks::default());
        marks.add(self.text.as_ref()?);
        Some(document.root()?.to_value(&document.text).marked(&marks))
    }
}

fn texts(resource: &Resource) -> &[Value] {
    match resource.body.get("values").or_else(|| resource.body.get("yaml_body")) {
        Some(list) if let Some(seq) = list.certain().as_seq() => &seq.items,
        text => text.map_or(&[], std::slice::from_ref),
    }
}
