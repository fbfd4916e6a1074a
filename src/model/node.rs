//! A path into a resource's arguments, which knows where a finding about it belongs.
//!
//! Nested blocks, objects and lists of objects read alike, so one rule serves native syntax, JSON syntax
//! and plans. Reading converts as a provider's schema would: `"22"` is a number and `22` a string.

use smol_str::SmolStr;

use super::{Resource, Undecided};
use crate::span::Span;
use crate::value::{Entry, Flags, Inside, Kind, Number, Presence, Reference, Type, Value};

/// What a rule can learn about a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact<T> {
    Known(T),
    /// Not written, or null.
    Absent,
    /// Unknown, or not of the kind asked for.
    Unknown,
}

impl<T> Fact<T> {
    pub fn known(self) -> Option<T> {
        match self {
            Fact::Known(value) => Some(value),
            Fact::Absent | Fact::Unknown => None,
        }
    }

    /// The value, with `default` for an absent one; `None` if it is unknown.
    pub fn or(self, default: impl Into<T>) -> Option<T> {
        match self {
            Fact::Known(value) => Some(value),
            Fact::Absent => Some(default.into()),
            Fact::Unknown => None,
        }
    }

    /// Whether the value is known to be `expected`.
    pub fn is<U>(&self, expected: U) -> bool
    where
        T: PartialEq<U>,
    {
        matches!(self, Fact::Known(value) if *value == expected)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    state: State<'a>,
    /// The narrowest part of the resource's own text that holds the value: an element, an attribute, a
    /// block's header. For what is absent, that of the nearest thing around it.
    pub span: Span,
    /// The entry that holds the value, wherever it is written.
    entry: Option<&'a Entry>,
    pub owner: Option<&'a Resource>,
}

#[derive(Clone, Copy)]
enum State<'a> {
    Written(&'a Value),
    Absent,
    /// Somewhere inside this unknown.
    Within(&'a Value),
}

impl Resource {
    /// The whole block. A finding on it lands on its header.
    pub fn node(&self) -> Node<'_> {
        Node::of(&self.body).owned_by(self)
    }

    /// The argument or nested block `name`.
    pub fn get(&self, name: &str) -> Node<'_> {
        self.node().get(name)
    }
}

impl<'a> Node<'a> {
    /// A value that belongs to no resource, such as a backend's arguments.
    pub fn of(value: &'a Value) -> Node<'a> {
        Node { state: State::Written(value), span: value.origin, entry: None, owner: None }
    }

    pub fn owned_by(self, owner: &'a Resource) -> Node<'a> {
        Node { owner: Some(owner), ..self }
    }

    /// `value`, which was worked out from this node, such as its decoded form, at this node's place.
    pub fn holding<'b>(self, value: &'b Value) -> Node<'b>
    where
        'a: 'b,
    {
        Node { state: State::Written(value), ..self }
    }

    /// The member `name`. In a list of blocks or objects, that of the first.
    pub fn get(self, name: &str) -> Node<'a> {
        let State::Written(value) = self.state else { return self };
        match &value.kind {
            Kind::Map(map) => map.entry(name).map_or(self.with(State::Absent), |entry| self.member(value, entry)),
            Kind::Seq(seq) => match seq.items.first() {
                Some(first) if first.flags.contains(Flags::UNCERTAIN) && first.get(name).is_none() => {
                    self.with(State::Within(first))
                }
                Some(first) => self.child(first, first.origin).get(name),
                None => self.with(State::Absent),
            },
            Kind::Unknown(_) => match value.inside() {
                Some(Inside::Configured(known) | Inside::Partial(known)) if known.get(name).is_some() => {
                    self.holding(known).get(name)
                }
                _ => self.with(State::Within(value)),
            },
            _ => self.with(State::Absent),
        }
    }

    /// Follows names joined by dots, as in `scaling_config.min_size`.
    pub fn path(self, path: &str) -> Node<'a> {
        path.split('.').fold(self, Node::get)
    }

    /// Each element of a list or set, or each block of a type. A lone object or scalar counts as one.
    /// What is absent has none, and what is unknown only those that are certain, beside an unknown one for the
    /// others: ask [`Node::count`] to tell these apart.
    pub fn items(self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let list = self.value().and_then(|value| value.certain().as_seq());
        let items: &[Value] = match (self.read(), list) {
            (_, Some(list)) => &list.items,
            (Fact::Known(value), None) => std::slice::from_ref(value),
            (Fact::Absent | Fact::Unknown, None) => &[],
        };
        let is_list = list.is_some();
        items.iter().map(move |item| if is_list { self.child(item, item.origin) } else { self })
    }

    /// The keys and members of a map or object, by key.
    pub fn entries(self) -> impl Iterator<Item = (&'a SmolStr, Node<'a>)> + use<'a> {
        let map = self.read().known();
        let entries = map.and_then(Value::as_map).map_or(&[][..], |map| &map.entries);
        entries.iter().filter_map(move |entry| Some((&entry.key, self.member(map?, entry))))
    }

    /// The number of [`Node::items`]. Unknown if a dynamic block may make any number.
    pub fn count(self) -> Fact<usize> {
        self.read_as(|value| match value.as_seq() {
            Some(seq) => (seq.has_known_layout() && !value.flags.contains(Flags::UNCERTAIN)).then_some(seq.items.len()),
            None => Some(1),
        })
    }

    pub fn as_str(self) -> Fact<SmolStr> {
        self.read_as(|value| match value.convert(&Type::String).ok()?.kind {
            Kind::String(text) => Some(text),
            _ => None,
        })
    }

    /// Like [`Node::as_str`], but `""` is absent, as it is for most providers.
    pub fn as_text(self) -> Fact<SmolStr> {
        match self.as_str() {
            Fact::Known(text) if text.is_empty() => Fact::Absent,
            other => other,
        }
    }

    pub fn as_bool(self) -> Fact<bool> {
        self.read_as(|value| value.convert(&Type::Bool).ok()?.as_bool())
    }

    pub fn as_int(self) -> Fact<i64> {
        self.read_as(|value| value.convert(&Type::Number).ok()?.as_number().and_then(Number::as_int))
    }

    /// The value as it is written, null and unknown included; `None` if it is not written or lies within an unknown.
    pub fn value(self) -> Option<&'a Value> {
        match self.state {
            State::Written(value) => Some(value),
            State::Absent | State::Within(_) => None,
        }
    }

    /// Whether it is certainly not written, or null.
    pub fn is_absent(self) -> bool {
        matches!(self.read(), Fact::Absent)
    }

    pub fn is_unknown(self) -> bool {
        matches!(self.read(), Fact::Unknown)
    }

    pub fn presence(self) -> Presence {
        match self.state {
            State::Written(value) => value.presence(),
            State::Absent => Presence::Unset,
            State::Within(_) => Presence::Unknown,
        }
    }

    /// Whether it is in sight and not known to be unset, so an unknown value counts.
    pub fn is_written(self) -> bool {
        self.value().is_some() && self.presence() != Presence::Unset
    }

    pub fn has_flag(self, flag: Flags) -> bool {
        self.value().is_some_and(|value| value.flags.contains(flag))
    }

    pub fn reference(self) -> Option<&'a Reference> {
        self.value()?.reference()
    }

    /// Where `key = value` is written, be it in the resource or in a local or variable that it reads.
    pub fn entry_span(self) -> Option<Span> {
        self.entry.map(|entry| entry.span).filter(|span| !span.is_none())
    }

    /// Where a known value was written, if that is away from [`Node::span`].
    pub fn set_at(self) -> Option<Span> {
        let value = self.value().filter(|value| !value.is_unknown() && !value.flags.contains(Flags::BLOCK))?;
        Some(value.origin).filter(|origin| !origin.is_none() && !self.span.contains(*origin))
    }

    /// The value in backticks for a message, unless it is sensitive.
    pub fn shown(self) -> String {
        self.showing(self.as_str().known().unwrap_or(SmolStr::new_static("…")))
    }

    /// `part`, which was taken from this value, in backticks for a message, unless the value is sensitive.
    pub fn showing(self, part: impl std::fmt::Display) -> String {
        let is_secret = self.value().is_some_and(|value| value.has_sensitive() || value.first_flow().is_some());
        if is_secret { "(sensitive)".to_owned() } else { format!("`{part}`") }
    }

    fn read(self) -> Fact<&'a Value> {
        match self.state {
            State::Written(value) if value.is_null() => Fact::Absent,
            State::Written(value) if !value.is_unknown() => Fact::Known(value),
            State::Absent => Fact::Absent,
            State::Written(value) | State::Within(value) => {
                value.first_unknown().into_iter().for_each(Undecided::note);
                Fact::Unknown
            }
        }
    }

    fn read_as<T>(self, convert: impl FnOnce(&'a Value) -> Option<T>) -> Fact<T> {
        match self.read() {
            Fact::Known(value) => convert(value).map_or(Fact::Unknown, Fact::Known),
            Fact::Absent => Fact::Absent,
            Fact::Unknown => Fact::Unknown,
        }
    }

    fn with(self, state: State<'a>) -> Node<'a> {
        Node { state, entry: None, ..self }
    }

    fn member(self, parent: &Value, entry: &'a Entry) -> Node<'a> {
        let mut node = Node { entry: Some(entry), ..self.child(&entry.value, entry.span) };
        if parent.flags.contains(Flags::BLOCK) && parent.origin == self.span && !entry.span.is_none() {
            node.span = entry.span;
        }
        node
    }

    fn child(self, value: &'a Value, written: Span) -> Node<'a> {
        let is_own_block = value.flags.contains(Flags::BLOCK) && self.has_flag(Flags::BLOCK) && !written.is_none();
        let span = if is_own_block || self.span.contains(written) { written } else { self.span };
        Node { span, ..self.with(State::Written(value)) }
    }
}
