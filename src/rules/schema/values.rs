//! The values in a body: their types, and the provider's limits on them.

use super::conversion::{layer_of, never_converts};
use super::error::{self, Doubt, SchemaError, Trail};
use super::{combinations, limits, structure};
use crate::plurals::series;
use crate::schema::{Item, Layer, Release, Traits};
use crate::span::Span;
use crate::spelling::is_near_miss;
use crate::value::{Flags, Kind, Type, Value};
use crate::workspace::Module;

/// Which values of a body prove something.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    All,
    /// The instance may not exist, or a caller may replace the defaults behind it. Only what is written out counts.
    Literals,
}

/// The `variable` blocks of the root module.
pub(super) struct Inputs(Vec<Span>);

impl Inputs {
    pub fn of(module: &Module) -> Inputs {
        let mut spans: Vec<Span> = module.variables.values().map(|variable| variable.block.span).collect();
        spans.sort_by_key(|span| (span.file.0, span.start));
        Inputs(spans)
    }

    pub fn is_default(&self, value: &Value) -> bool {
        let origin = value.origin;
        let after = self.0.partition_point(|span| (span.file.0, span.start) <= (origin.file.0, origin.start));
        self.0[..after].last().is_some_and(|span| span.contains(origin))
    }
}

pub(super) fn faults(
    release: Release<'_>,
    kind: &str,
    body: &Value,
    inputs: &Inputs,
    trust: Trust,
) -> Vec<SchemaError> {
    let mut walk = Walk { inputs, trust, faults: Vec::new() };
    if let Some(item) = release.get(kind) {
        walk.object(item, body, body.origin, &Trail::start(kind));
    }
    walk.faults
}

struct Walk<'a> {
    inputs: &'a Inputs,
    trust: Trust,
    faults: Vec<SchemaError>,
}

/// The part of `span` that writes `inner`; all of it if that is written elsewhere.
fn narrowed(span: Span, inner: Span) -> Span {
    if span.contains(inner) { inner } else { span }
}

impl Walk<'_> {
    /// Whether `value` is what the provider will get. An empty default stands for a value that is given later.
    fn is_evidence(&self, value: &Value) -> bool {
        match self.trust {
            Trust::All => {
                let is_collection = value.as_seq().is_some() || value.as_map().is_some();
                let is_empty = is_collection && value.children().next().is_none();
                !((value.is_null() || value.as_str() == Some("") || is_empty) && self.inputs.is_default(value))
            }
            Trust::Literals => {
                value.flags.contains(Flags::LITERAL) && !value.is_null() && !self.inputs.is_default(value)
            }
        }
    }

    fn report(&mut self, fault: SchemaError, value: &Value) {
        if self.is_evidence(value) {
            let set_at = Some(value.origin).filter(|origin| !origin.is_none() && !fault.span.contains(*origin));
            self.faults.push(SchemaError { set_at: set_at.filter(|_| !value.is_unknown()), ..fault });
        }
    }

    /// A block, or the object that an attribute holds.
    fn object(&mut self, item: Item<'_>, object: &Value, span: Span, trail: &Trail<'_>) {
        let Some(map) = object.as_map().filter(|_| !item.is(Traits::UNSURE)) else { return };
        let is_block = object.flags.contains(Flags::BLOCK);
        let mut has_combinations = !item.limits().needs_one_of.is_empty();
        for entry in &map.entries {
            let member = item.get(&entry.key);
            has_combinations |= member.is_some_and(|member| !member.limits().conflicts.is_empty());
            let Some(member) = member.filter(|member| !member.is(Traits::UNSURE)) else { continue };
            let (value, trail) = (&entry.value, &trail.then(&entry.key));
            let span = if is_block && !entry.span.is_none() { entry.span } else { narrowed(span, entry.span) };
            if value.flags.contains(Flags::BLOCK) && !value.flags.contains(Flags::SCHEMALESS) {
                if member.takes_blocks() && !member.is(Traits::READ_ONLY) {
                    self.blocks(member, value, trail);
                }
            } else if member.is(Traits::READ_ONLY) {
                if !value.is_null() && !value.is_unknown() {
                    self.report(structure::read_only(span, trail), value);
                }
            } else if member.is(Traits::BLOCK) {
                // This is JSON syntax, or a fault of form.
            } else if !value.is_null() {
                self.value(member, member.layers(), value, span, trail);
            } else if member.is(Traits::REQUIRED) && !trail.outer.is_some_and(|o| o.name.starts_with("provider.")) {
                let what = format!("{trail} is null, but is required");
                self.report(SchemaError::new(error::MISSING, span, entry.key.as_str(), what), value);
            }
        }
        if has_combinations && self.trust == Trust::All {
            combinations::check(item, object, span, trail, &|value| self.inputs.is_default(value), &mut self.faults);
        }
    }

    fn blocks(&mut self, item: Item<'_>, blocks: &Value, trail: &Trail<'_>) {
        let certain = || blocks.children().filter(|block| !block.flags.contains(Flags::UNCERTAIN));
        for block in certain() {
            self.object(item, block, block.origin, trail);
        }
        if self.trust != Trust::All {
            return;
        }
        let (name, limits, count) = (trail.name, item.limits(), certain().count());
        let most = if item.outer_layer() == Layer::Object { Some(1) } else { limits.max_items };
        if let Some((most, extra)) = most.and_then(|most| Some((most, certain().nth(most)?))) {
            let what = format!("{trail} has {count} blocks, but may have at most {most}");
            self.faults
                .push(SchemaError::new(error::BLOCK_MISUSED, extra.origin, name, what).help("merge or remove blocks"));
        }
        let least = limits.min_items.max(usize::from(item.is(Traits::REQUIRED)));
        // A dynamic block that makes none often waits for a variable that is given later.
        if count < least && !blocks.flags.contains(Flags::DYNAMIC) {
            let what = format!("{trail} needs at least {least} blocks");
            self.faults.push(SchemaError::new(error::MISSING, blocks.origin, name, what));
        }
    }

    fn value(
        &mut self,
        item: Item<'_>,
        mut layers: impl Iterator<Item = Layer> + Clone,
        value: &Value,
        span: Span,
        trail: &Trail<'_>,
    ) {
        let Some(layer) = layers.next() else { return };
        // What is read from another resource has the shape that its schema gives it, not the one it is written in.
        if value.flags.contains(Flags::SCHEMALESS) && value.as_str().is_none() {
            return;
        }
        let is_unreadable = |ty| value.as_str().is_some() && value.convert(&ty).is_err();
        let is_wrong = match layer {
            Layer::Number if is_unreadable(Type::Number) => true,
            Layer::Bool if is_unreadable(Type::Bool) => true,
            _ => never_converts(layer_of(value), layer),
        };
        if is_wrong {
            let given = if value.as_str().is_some() {
                format!("the string {}", limits::shown(value))
            } else {
                a(value.type_name())
            };
            let verb = if 1 + layers.clone().count() < item.layers().count() { "holds" } else { "is" };
            let what = format!("{trail} {verb} {given}, but its type is `{}`", item.type_name());
            let mut fault = SchemaError::new(error::WRONG_TYPE, span, trail.name, what);
            if matches!(layer, Layer::List | Layer::Set)
                && layers.next().is_some_and(|inner| !never_converts(layer_of(value), inner))
            {
                fault = fault.help("put it in `[ ]`");
            }
            return self.report(fault, value);
        }
        match (layer, &value.kind) {
            (Layer::List | Layer::Set, Kind::Seq(seq)) => {
                for element in &seq.items {
                    self.value(item, layers.clone(), element, narrowed(span, element.origin), trail);
                }
            }
            (Layer::Map, Kind::Map(map)) => {
                for entry in &map.entries {
                    self.value(item, layers.clone(), &entry.value, narrowed(span, entry.span), trail);
                }
            }
            (Layer::Object, Kind::Map(_)) => {
                self.fields(item, value, span, trail);
                self.object(item, value, span, trail);
            }
            (Layer::String | Layer::Number, Kind::String(_) | Kind::Number(_) | Kind::Bool(_)) => {
                match limits::fault(item, value, span, trail) {
                    // No caller makes a slip in a default right.
                    Some(fault) if fault.doubt == Doubt::None && self.inputs.is_default(value) => {
                        self.faults.push(SchemaError { set_at: Some(value.origin), ..fault });
                    }
                    Some(fault) => self.report(fault, value),
                    None => {}
                }
            }
            _ => {}
        }
    }

    /// The keys of an attribute's object. Terraform drops those that the type lacks, and says nothing.
    fn fields(&mut self, item: Item<'_>, object: &Value, span: Span, trail: &Trail<'_>) {
        let unset = || item.members().filter(|member| object.get(member.name()).is_none());
        let mut meant = Vec::new();
        let entries = object.as_map().into_iter().flat_map(|map| &map.entries);
        for entry in entries.filter(|entry| item.get(&entry.key).is_none() && !item.is(Traits::INCOMPLETE)) {
            let what = format!("`{}` is ignored, since {trail} has no such attribute", entry.key);
            let fault = SchemaError::new(error::IGNORED, narrowed(span, entry.span), entry.key.as_str(), what);
            let fault = fault.misspelling(unset().map(Item::name), None);
            if fault.doubt <= Doubt::Slight && span.contains(entry.span) {
                meant.push(entry.key.as_str());
                self.faults.push(fault);
            }
        }
        let is_needed = |member: &Item<'_>| item.is(Traits::FIXED_FIELDS) || member.is(Traits::REQUIRED);
        let is_meant = |name| meant.iter().any(|wrong| is_near_miss(wrong, name));
        let missing: Vec<String> = unset()
            .filter(is_needed)
            .map(Item::name)
            .filter(|name| !is_meant(name))
            .map(|name| format!("`{name}`"))
            .collect();
        if !missing.is_empty() {
            let what = format!("{trail} needs {}", series(&missing, "and"));
            let fault = SchemaError::new(error::MISSING, span, trail.name, what);
            let help =
                "with `=` an object needs every attribute, if only as `null`; a block needs only the required ones";
            self.report(if item.takes_blocks() { fault.help(help) } else { fault }, object);
        }
    }
}

/// "a tuple", "an object".
fn a(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with('o') { "an" } else { "a" })
}
