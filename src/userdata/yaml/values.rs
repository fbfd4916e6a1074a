//! From Terraform's values to YAML trees, and back.

use std::sync::Arc;

use super::{Kind, Node, Scalar, ScalarType, Stream, Style};
use crate::span::Span;
use crate::userdata::Text;
use crate::value::{self, Entry, Inside, Number, Type, Value};

impl Stream {
    /// What `yamlencode(value)` loads as. An unknown member is of any type.
    pub fn of_value(value: &Value) -> Stream {
        Stream { documents: vec![Node::of_value(value)], ..Stream::default() }
    }
}

impl Node {
    fn of_value(value: &Value) -> Node {
        let scalar = |text: &str, ty| Kind::Scalar(Scalar { text: text.into(), ty, style: Style::Quoted });
        let node = |kind, origin| Node { kind, range: 0..0, tag: None, origin };
        let kind = match &value.kind {
            value::Kind::Null(_) => scalar("null", ScalarType::Null),
            value::Kind::Bool(flag) => scalar(&flag.to_string(), ScalarType::Bool(*flag)),
            value::Kind::Number(number) => {
                let ty = if number.as_int().is_some() { ScalarType::Int } else { ScalarType::Float };
                scalar(&number.to_text().unwrap_or_default(), ty)
            }
            value::Kind::String(text) => scalar(text, ScalarType::String),
            value::Kind::Seq(seq) => Kind::Seq(seq.items.iter().map(Node::of_value).collect()),
            value::Kind::Map(map) => {
                let key = |entry: &value::Entry| node(scalar(&entry.key, ScalarType::String), entry.span);
                Kind::Map(map.entries.iter().map(|entry| (key(entry), Node::of_value(&entry.value))).collect())
            }
            value::Kind::Unknown(_) => {
                let is_joined = matches!(value.inside(), Some(value::Inside::Pieces(_)));
                let ty = if is_joined { ScalarType::String } else { ScalarType::Any };
                scalar(Text::new(value.pieces(), value.origin).as_str(), ty)
            }
        };
        node(kind, value.origin)
    }

    /// The value of a tree that was parsed from `text`, placed where that is written.
    ///
    /// A scalar with a hole is unknown. So is a mapping with one in a key, with its other entries as
    /// [`Inside::Configured`].
    pub fn to_value(&self, text: &Text) -> Value {
        let start = || text.flat().place(self.range.start..self.range.start).0;
        match &self.kind {
            Kind::Scalar(scalar) => self.scalar_value(scalar, scalar.ty, text),
            Kind::Seq(items) => Value::tuple(items.iter().map(|item| item.to_value(text)).collect(), start()),
            Kind::Map(pairs) => {
                let (mut entries, mut unknown_key) = (Vec::with_capacity(pairs.len()), None);
                for (key, member) in pairs.iter() {
                    let Some(name) = key.as_scalar() else { continue };
                    match key.scalar_value(name, ScalarType::String, text) {
                        Value { kind: value::Kind::String(key), origin, .. } => {
                            entries.push(Entry { key, span: origin, value: member.to_value(text) });
                        }
                        unknown => unknown_key = Some(unknown),
                    }
                }
                let object = Value::object(entries, start());
                let Some(key) = unknown_key else { return object };
                Value::unknown_from([&key], Type::Any, start()).with_inside(Inside::Configured(Arc::new(object)))
            }
        }
    }

    fn scalar_value(&self, scalar: &Scalar, ty: ScalarType, text: &Text) -> Value {
        let (flat, mut range) = (text.flat(), self.range.clone());
        if flat.holes(range.clone()).next().is_some() {
            let ty = if scalar.style == Style::Plain { Type::Any } else { Type::String };
            return Value::unknown_from(flat.holes(range.clone()), ty, flat.place(range).0);
        }
        if scalar.style == Style::Quoted && !scalar.text.is_empty() && range.len() == scalar.text.len() + 2 {
            range = range.start + 1..range.end - 1;
        }
        let mut value = match ty {
            ScalarType::Null => Value::null(Span::NONE),
            ScalarType::Bool(flag) => Value::bool(flag, Span::NONE),
            ScalarType::Int if let Some(int) = scalar.as_int() => Value::number(int, Span::NONE),
            ScalarType::Float if let Some(number) = Number::parse(&scalar.text) => Value::number(number, Span::NONE),
            _ => Value::string(scalar.text.clone(), Span::NONE),
        };
        (value.origin, value.flags) = flat.place(range);
        value
    }
}
