//! Conversion between types, as Terraform does it for variables, arguments and conditionals.
//!
//! A converted value keeps its origin and marks.

use std::sync::Arc;

use super::{Cause, Entry, EvalError, Field, Kind, Map, MapShape, Number, Outcome, SeqShape, Type, Unknown, Value};

impl Value {
    pub fn convert(&self, ty: &Type) -> Outcome {
        Conversion { fills_defaults: false }.value(self, ty)
    }

    /// Converts to a variable's type constraint, filling in its `optional()` attributes.
    pub fn conform(&self, ty: &Type) -> Outcome {
        Conversion { fills_defaults: true }.value(self, ty)
    }

    /// Converts `values` to the one type they can share, and returns it.
    pub fn unify(values: &mut [Value]) -> Outcome<Type> {
        let types: Vec<Type> = values.iter().map(Value::ty).collect();
        // Terraform would know the type of an unknown that we have none for, so it has no say.
        let voices = values.iter().zip(&types).filter(|&(value, ty)| !(value.is_unknown() && *ty == Type::Any));
        let Some(shared) = Type::unify(&voices.map(|(_, ty)| ty).collect::<Vec<_>>()) else {
            let is_open = values.iter().zip(&types).any(|(value, ty)| ty.has_any() && value.has_rough_type());
            return if is_open { Ok(Type::Any) } else { Err(no_common_type()) };
        };
        for (value, ty) in values.iter_mut().zip(&types) {
            if *ty != shared {
                *value = value.convert(&shared)?;
            }
        }
        Ok(shared)
    }
}

fn no_common_type() -> EvalError {
    EvalError::new("the values have no type in common")
}

#[derive(Clone, Copy)]
struct Conversion {
    fills_defaults: bool,
}

impl Conversion {
    fn value(self, value: &Value, ty: &Type) -> Outcome {
        let mismatch = || EvalError::new(format!("{} is required, but the value is {}", ty.name(), value.type_name()));
        let kind = match (&value.kind, ty) {
            (_, Type::Any)
            | (Kind::Bool(_), Type::Bool)
            | (Kind::Number(_), Type::Number)
            | (Kind::String(_), Type::String) => {
                return Ok(value.clone());
            }
            (Kind::Null(before), _) if before.converts_to(ty) => Kind::Null(ty.decided_by(before)),
            (Kind::Unknown(unknown), _) => return self.unknown(value, unknown, ty).ok_or_else(mismatch),
            (Kind::Bool(flag), Type::String) => Kind::String(if *flag { "true" } else { "false" }.into()),
            (Kind::Number(number), Type::String) => match number.to_text() {
                Some(text) => Kind::String(text.into()),
                None => inexact(ty),
            },
            (Kind::String(text), Type::Number) => Kind::Number(Number::parse(text).ok_or_else(mismatch)?),
            (Kind::String(text), Type::Bool) => match text.as_str() {
                "true" | "1" => Kind::Bool(true),
                "false" | "0" => Kind::Bool(false),
                _ => return Err(mismatch()),
            },
            (Kind::Seq(seq), Type::List(_)) if !seq.has_known_layout() => {
                let list = Value::unknown_from([value], ty.clone(), value.origin).not_null().among([value]);
                return Ok(list.with_part(Value::tuple(seq.items.clone(), value.origin)));
            }
            (Kind::Seq(seq), Type::List(_)) => {
                let (element, items) = self.elements(value, seq.shape.element(), ty)?;
                Kind::seq(SeqShape::List(element), items)
            }
            (Kind::Seq(seq), Type::Set(_)) => {
                let (element, items) = self.elements(value, seq.shape.element(), ty)?;
                if items.len() > 1 && items.iter().filter_map(Value::as_number).any(|number| !number.is_exact()) {
                    return Ok(value.with_kind(inexact(ty)).sensitive_if(value.has_sensitive()));
                }
                return Ok(value.with_kind(Kind::seq(SeqShape::Set(element), items)).with_set_marks());
            }
            (Kind::Seq(seq), Type::Tuple(types)) if seq.shape == SeqShape::Tuple && seq.items.len() == types.len() => {
                let items = seq.items.iter().zip(types.iter()).map(|(item, ty)| self.value(item, ty));
                Kind::seq(SeqShape::Tuple, items.collect::<Outcome<_>>()?)
            }
            (Kind::Map(map), Type::Map(_)) => {
                let (element, values) = self.elements(value, map.shape.element(), ty)?;
                let entries = map.entries.iter().zip(values).map(|(entry, value)| entry.with_value(value));
                Kind::map(MapShape::Map(element), entries.collect())
            }
            (Kind::Map(map), Type::Object(fields)) => {
                let mut entries = Vec::with_capacity(fields.len());
                for field in fields.iter() {
                    entries.push(self.field(value, map, field)?);
                }
                Kind::map(MapShape::Object, entries)
            }
            _ => return Err(mismatch()),
        };
        Ok(value.with_kind(kind))
    }

    fn unknown(self, value: &Value, unknown: &Unknown, ty: &Type) -> Option<Value> {
        let class = |ty: &Type| match ty {
            Type::Any => None,
            Type::Bool | Type::Number | Type::String => Some(0),
            Type::List(_) | Type::Set(_) | Type::Tuple(_) => Some(1),
            Type::Map(_) | Type::Object(_) => Some(2),
        };
        if unknown.ty == *ty {
            return Some(value.clone());
        }
        if class(&unknown.ty).is_some_and(|from| Some(from) != class(ty)) {
            return None;
        }
        let mut converted = value.with_kind(Kind::Unknown(Arc::new(Unknown { ty: ty.clone(), ..unknown.clone() })));
        if let Some(later) = value.later() {
            converted.history_mut().outlook = None;
            if let Ok(later) = self.value(later, ty) {
                converted = converted.settling_to(&later);
            }
        }
        Some(match value.part().and_then(|part| self.part(part, ty)) {
            Some(part) => converted.with_part(part),
            None => converted.without_part(),
        })
    }

    /// The certain part of an unknown collection that is converted to `ty`; `None` if nothing stays certain.
    fn part(self, part: &Value, ty: &Type) -> Option<Value> {
        match (&part.kind, ty) {
            (Kind::Seq(seq), Type::List(element) | Type::Set(element)) => {
                let items = seq.items.iter().map(|item| self.value(item, element).ok()).collect::<Option<_>>()?;
                let items = Value::tuple(items, part.origin);
                Some(if matches!(ty, Type::Set(_)) { items.without_repeats() } else { items })
            }
            (Kind::Map(map), Type::Map(element)) => {
                let converted = |entry: &Entry| Some(entry.with_value(self.value(&entry.value, element).ok()?));
                Some(Value::object(map.entries.iter().map(converted).collect::<Option<_>>()?, part.origin))
            }
            (Kind::Map(map), Type::Object(fields)) => {
                let given = fields.iter().filter(|field| map.get(&field.name).is_some());
                let entries = given.map(|field| self.field(part, map, field).ok()).collect::<Option<_>>()?;
                Some(Value::object(entries, part.origin))
            }
            _ => None,
        }
    }

    /// The converted children of `collection`, whose element type was `before`, and their type with `any` decided.
    fn elements(self, collection: &Value, before: Option<&Type>, target: &Type) -> Outcome<(Type, Vec<Value>)> {
        let element = target.parts().next().unwrap_or(&Type::Any);
        let mut items: Vec<Value> =
            collection.children().map(|item| self.value(item, element)).collect::<Outcome<_>>()?;
        match before {
            Some(before) if *element == Type::Any => return Ok((before.clone(), items)),
            Some(before) if items.is_empty() && !before.converts_to(element) => return Err(no_common_type()),
            _ if items.is_empty() || !element.has_any() => return Ok((element.clone(), items)),
            _ => {}
        }
        let mut shared = Value::unify(&mut items)?;
        if shared != Type::Any && shared.has_any() && !matches!(target, Type::Set(_)) {
            // Each element may have decided the open part for itself. Terraform leaves it at that only in a set.
            shared = Value::unify(&mut items)?;
        }
        if !shared.has_any() || collection.has_rough_type() {
            return Ok((shared, items));
        }
        // A bare null leaves a type open. Terraform closes it only beside the values of a map.
        let mut types = items.iter().map(Value::ty).filter(|ty| *ty != Type::Any);
        if let Some(first) = types.next() {
            if types.any(|ty| ty != first) || (shared == Type::Any && collection.as_seq().is_some()) {
                return Err(no_common_type());
            }
            shared = first;
        }
        let typed = |item: Value| if item.is_null() { item.with_kind(Kind::Null(shared.clone())) } else { item };
        let items = items.into_iter().map(typed).collect();
        Ok((shared, items))
    }

    fn field(self, object: &Value, map: &Map, field: &Field) -> Outcome<Entry> {
        let default = field.default.as_ref();
        match (map.entry(&field.name), default) {
            (Some(entry), Some(default)) if self.fills_defaults && entry.value.is_null() && !default.is_null() => {
                Ok(entry.with_value(default.clone().sensitive_if(object.is_sensitive())))
            }
            (Some(entry), _) => Ok(entry.with_value(self.value(&entry.value, &field.ty)?)),
            (None, Some(default)) if self.fills_defaults => {
                Ok(Entry::new(field.name.clone(), default.clone().sensitive_if(object.is_sensitive())))
            }
            (None, _) => Err(EvalError::new(format!("attribute `{}` is required", field.name))),
        }
    }
}

fn inexact(ty: &Type) -> Kind {
    let cause = Cause::because(Number::INEXACT);
    Kind::Unknown(Arc::new(Unknown { cause, ty: ty.clone(), not_null: true }))
}
