//! Attributes, indexes and splats, also into resources of which only the configured part is known.

use smol_str::{SmolStr, format_smolstr};

use super::Scope;
use crate::secrets;
use crate::span::Span;
use crate::spelling::did_you_mean;
use crate::syntax::{Name, Step, StepKind};
use crate::value::{Cause, EvalError, Flags, Inside, Kind, Number, Outcome, Reference, SeqShape, Type, Value};

/// The path of a reference to a resource whose `count` is unknown. Its first instance is the one in the model.
pub(super) const ALL_INSTANCES: &str = "[*]";

/// Every provider takes these as maps, which have the keys that are written and no others.
const PLAIN_MAPS: [&str; 2] = ["labels", "tags"];

/// No provider knows these before it has created the resource, and none leaves them empty.
pub(super) const IDENTIFIERS: [&str; 3] = ["arn", "id", "self_link"];

impl Scope<'_> {
    pub(super) fn reference(self, name: &Name, steps: &[Step], span: Span) -> Outcome {
        let (value, taken) = match self.bound(name) {
            Some(value) => (value.clone(), 0),
            None => self.environment.resolve(self, name, steps, span)?,
        };
        self.traverse(value, &steps[taken..], span)
    }

    pub(super) fn traverse(self, mut value: Value, steps: &[Step], span: Span) -> Outcome {
        for step in steps {
            value = match &step.kind {
                StepKind::Splat { each, .. } => self.splat(&value, each, span)?,
                StepKind::Attribute(_) if value.as_seq().is_some() && !value.flags.contains(Flags::BLOCK) => {
                    self.member(&value, &self.key(step)?, span).map_err(|_| no_attributes().about([&value]))?
                }
                StepKind::Attribute(_)
                    if self.environment.has_exact_types()
                        && value.as_unknown().is_some_and(|it| it.ty != Type::Any && it.ty.may_be_sequence()) =>
                {
                    return Err(no_attributes());
                }
                _ => self.member(&value, &self.key(step)?, span)?,
            };
        }
        Ok(value)
    }

    /// The name or index that a step selects; null for a splat.
    pub(super) fn key(self, step: &Step) -> Outcome {
        Ok(match &step.kind {
            StepKind::Attribute(name) => Value::new(Kind::String(name.clone()), step.span),
            StepKind::Index(key) => self.eval(key)?,
            StepKind::LegacyIndex(index) => Value::number(i64::from(*index), step.span),
            StepKind::Splat { .. } => Value::null(step.span),
        })
    }

    pub(super) fn member(self, value: &Value, key: &Value, span: Span) -> Outcome {
        if let Some(member) = self.environment.member(value, key) {
            return Ok(member);
        }
        if key.is_null() {
            return Err(EvalError::new("the index is null"));
        }
        match self.select(value, key, span) {
            Err(EvalError::Terraform(_)) if value.flags.contains(Flags::SCHEMALESS) && self.doubts([value]) => {
                Ok(Value::unknown_from([value], Type::Any, span).without_flow())
            }
            member => Ok(member.map_err(|fault| fault.about([value, key]))?.sensitive_if(key.is_sensitive())),
        }
    }

    /// Whether an error about one of `values` may come from our lack of provider schemas, and so proves nothing.
    pub(super) fn doubts<'v>(self, values: impl IntoIterator<Item = &'v Value>) -> bool {
        !self.environment.is_lenient() && values.into_iter().any(Value::may_be_reshaped)
    }

    /// The error for a `key` that is none of the `names` in `holder`.
    fn no_member<'n>(self, holder: &Value, key: &Value, names: impl Iterator<Item = &'n str>) -> EvalError {
        let is_shown = !self.is_tried && !self.is_untaken && !key.is_sensitive() && key.flow().is_none();
        match key.as_str().filter(|_| is_shown) {
            Some(name) => {
                let hint = did_you_mean(name, names.filter(|_| !holder.is_sensitive()));
                let member = if holder.type_name() == "map" { "key" } else { "attribute" };
                EvalError::new(format!("the {} has no {member} `{name}`{hint}", holder.type_name()))
            }
            None => EvalError::new("the object or map has no member of this name"),
        }
    }

    fn select(self, value: &Value, key: &Value, span: Span) -> Outcome {
        Ok(match &value.kind {
            Kind::Map(map) => {
                // Most keys are strings already, and need no copy.
                let converted = key.as_str().is_none().then(|| key.convert(&Type::String)).transpose()?;
                let Some(name) = converted.as_ref().unwrap_or(key).as_str() else {
                    return Ok(unknown_member(value, key, span));
                };
                let missing = || self.no_member(value, key, map.entries.iter().map(|entry| entry.key.as_str()));
                secrets::picked(value, map.get(name).ok_or_else(missing)?.clone(), name, span)
            }
            Kind::Seq(seq) if seq.is_set_type() => return Err(EvalError::new("a set cannot be indexed")),
            Kind::Seq(seq) => match key.convert(&Type::Number)?.as_number().filter(|index| index.is_exact()) {
                Some(index) => position(index).and_then(|index| seq.items.get(index)).cloned().ok_or_else(|| {
                    EvalError::new(if seq.items.is_empty() { "the list is empty" } else { "the index is out of range" })
                })?,
                None => unknown_member(value, key, span),
            },
            Kind::Unknown(_)
                if key.as_number().is_some()
                    && !self.environment.is_lenient()
                    && value.inside().is_some()
                    && value.reference().is_some_and(|reference| reference.path.is_empty()) =>
            {
                return Err(EvalError::new("one instance of a resource takes no index"));
            }
            Kind::Unknown(unknown)
                if matches!(unknown.ty, Type::Object(_))
                    && key.as_number().is_some()
                    && self.environment.has_exact_types() =>
            {
                return Err(EvalError::new("an object takes no index"));
            }
            Kind::Unknown(unknown)
                if matches!(unknown.ty, Type::List(_))
                    && self.environment.has_exact_types()
                    && key.as_str().is_some()
                    && key.convert(&Type::Number).is_err() =>
            {
                return Err(EvalError::new("the index of a list must be a number"));
            }
            Kind::Unknown(unknown) if matches!(unknown.ty, Type::Set(_)) && self.environment.has_exact_types() => {
                return Err(EvalError::new("a set cannot be indexed"));
            }
            Kind::Unknown(unknown)
                if let (Type::Object(fields), Some(name)) = (&unknown.ty, key.as_str())
                    && self.environment.has_exact_types()
                    && fields.iter().all(|field| field.name != name) =>
            {
                return Err(self.no_member(value, key, fields.iter().map(|field| field.name.as_str())));
            }
            Kind::Unknown(_)
                if let Some(name) = key.as_str()
                    && let Some(member) = value.part().and_then(|part| part.get(name)) =>
            {
                secrets::picked(value, member.clone(), name, span)
            }
            Kind::Unknown(unknown) if !unknown.ty.is_primitive() => {
                let member = within_unknown(value, key, span);
                self.budget.spend(member.weight() / 32)?;
                match value.later() {
                    _ if member.reference().is_some() => member,
                    Some(later) => self.select(later, key, span).iter().fold(member, Value::settling_to),
                    None => member.with_candidates(candidates_within(value, key)),
                }
            }
            _ => return Err(EvalError::new(format!("a value that is {} has no members", value.type_name()))),
        })
    }

    fn splat(self, value: &Value, each: &[Step], span: Span) -> Outcome {
        let apply = |item: &Value| self.traverse(item.clone(), each, span);
        if let Some(Type::List(element) | Type::Set(element)) = value.as_unknown().map(|unknown| &unknown.ty)
            && self.environment.has_exact_types()
        {
            apply(&Value::unknown_from([], Type::clone(element), span))?;
        }
        let result = match &value.kind {
            Kind::Null(Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
                return Err(EvalError::new("the list is null"));
            }
            Kind::Null(_) => Value::tuple(Vec::new(), span),
            Kind::Seq(seq) if seq.has_known_layout() => {
                self.budget.spend(seq.items.len())?;
                let items: Vec<Value> = seq.items.iter().map(apply).collect::<Outcome<_>>()?;
                match &seq.shape {
                    SeqShape::Tuple => Value::tuple(items, span),
                    SeqShape::List(element) | SeqShape::Set(element) => {
                        // With no element to go by, the steps are tried on an unknown one.
                        let of_none = || apply(&Value::unknown_from([], element.clone(), span)).map(|item| item.ty());
                        Value::list(items.first().map_or_else(of_none, |item| Ok(item.ty()))?, items, span)
                    }
                }
            }
            Kind::Seq(_) => Value::unknown_from([value], Type::Any, span),
            Kind::Unknown(_) if value.reference().is_none_or(|reference| !reference.path.is_empty()) => {
                let unknown = Value::unknown_from([value], Type::Any, span);
                let any = unknown.clone().with_candidates(candidates_within(value, &unknown));
                match value.later() {
                    Some(later) => self.splat(later, each, span).iter().fold(unknown, Value::settling_to),
                    None if let Some(Ok(item)) = value.only_block().map(|block| apply(&block)) => {
                        unknown.settling_to(&Value::tuple(vec![item], span))
                    }
                    None if value.candidates().is_empty() => unknown,
                    None => apply(&any).iter().fold(unknown, |unknown, item| unknown.among([item])),
                }
            }
            _ => Value::tuple(vec![apply(value)?], span),
        };
        Ok(result.sensitive_if(value.is_sensitive()))
    }
}

fn no_attributes() -> EvalError {
    EvalError::new("a list has no attributes; pick an element first, or use `[*]`")
}

fn position(index: Number) -> Option<usize> {
    usize::try_from(index.as_int()?).ok()
}

/// Some member of a known collection, picked by an unknown key.
fn unknown_member(collection: &Value, key: &Value, span: Span) -> Value {
    let mut member = Value::unknown_from([&key.clone().without_flow()], Type::Any, span);
    if let Some(flow) = collection.flow() {
        member = member.with_flow(flow);
    }
    member.among([collection]).sensitive_if(collection.is_sensitive())
}

/// The attributes that the member `key` of an unknown may be.
pub(super) fn candidates_within(value: &Value, key: &Value) -> Vec<Reference> {
    let within = |candidate: &Reference| match (candidate.path.as_str(), key.as_str()) {
        ("", Some(name)) => Reference { path: name.into(), ..candidate.clone() },
        (ALL_INSTANCES, _) => Reference { path: SmolStr::default(), ..candidate.clone() },
        _ => candidate.clone(),
    };
    value.candidates().iter().map(within).collect()
}

fn within_unknown(value: &Value, key: &Value, span: Span) -> Value {
    let name = key.as_str();
    let index = key.as_number().and_then(position);
    let configured = match value.inside() {
        Some(Inside::Configured(configured)) => Some(&**configured),
        _ => None,
    };
    let written = configured.and_then(|configured| match (configured.as_seq(), name, index) {
        (Some(_), ..) if configured.flags.contains(Flags::UNCERTAIN) => None,
        (Some(seq), _, Some(index)) => seq.items.get(index),
        // Only the schema tells a single nested block from a list of one.
        (Some(seq), Some(name), _) if seq.items.len() == 1 => seq.items[0].get(name),
        (None, Some(name), _) => configured.get(name),
        _ => None,
    });
    let unknown = || Value::unknown_from([value], value.ty().member(name), span);
    let member = match written {
        Some(block) if block.flags.contains(Flags::BLOCK) => {
            unknown().with_inside(Inside::Configured(block.clone().into()))
        }
        // The provider may fill in what is null.
        Some(written) if !written.is_null() => {
            let is_exact = name.is_some_and(|name| PLAIN_MAPS.contains(&name));
            (if is_exact { written.clone() } else { written.schemaless() }).sensitive_if(value.is_sensitive())
        }
        _ if value.reference().is_some_and(|reference| reference.path.is_empty())
            && configured.is_some()
            && name.is_some_and(|name| IDENTIFIERS.contains(&name)) =>
        {
            // Only the built-in provider can promise Terraform that its id will not be null.
            let is_promised = value.reference().is_some_and(|reference| reference.kind == "terraform_data");
            (if is_promised { unknown().not_null() } else { unknown() }).with_flags(Flags::IDENTIFIER)
        }
        _ => unknown(),
    };
    let Some(reference) = value.reference() else {
        return match name {
            Some(name) => secrets::picked(value, member, name, span),
            None => member,
        };
    };
    let path: SmolStr = match (reference.path.as_str(), name, index) {
        (ALL_INSTANCES, _, Some(0)) => SmolStr::default(),
        (ALL_INSTANCES, ..) | (_, None, None) => return member,
        ("", Some(name), _) => name.into(),
        (path, Some(name), _) => format_smolstr!("{path}.{name}"),
        (path, None, Some(index)) => format_smolstr!("{path}[{index}]"),
    };
    let is_secret =
        reference.path.is_empty() && secrets::is_secret_attribute(&reference.kind, &path, configured.unwrap_or(value));
    let member = match value.as_unknown().map(|unknown| &unknown.cause) {
        Some(Cause::Resource(address)) if is_secret => {
            member.sensitive().flowing_from(format_smolstr!("{address}.{path}"), span)
        }
        // One key of a secret that is a map, such as Vault's `data`.
        _ if let Some(name) = name.filter(|_| value.flow().is_some()) => secrets::picked(value, member, name, span),
        _ => member,
    };
    // `subnet.vpc_id` stands for the VPC that it was set to, whereas `bucket.name` stands for the bucket.
    if member.reference().is_some() && path.ends_with("_id") {
        return member;
    }
    member.with_reference(Reference { path, ..reference.clone() })
}
