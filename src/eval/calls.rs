//! Function calls, and the functions that take expressions rather than values.

use super::{Scope, constraint};
use crate::functions;
use crate::secrets;
use crate::span::Span;
use crate::syntax::{Call, Expr};
use crate::value::{Cause, EvalError, Flags, Inside, Kind, Outcome, Type, Value};

/// Their work does not grow with the collection they are given.
const CONSTANT_TIME: [&str; 5] = ["lookup", "element", "length", "coalesce", "one"];
/// They build every level of their result anew, where others share their arguments' members.
const BUILDING: [&str; 7] =
    ["setproduct", "jsondecode", "yamldecode", "csvdecode", "regexall", "chunklist", "transpose"];

impl Scope<'_> {
    pub(super) fn call(self, call: &Call, span: Span) -> Outcome {
        let name = call.name.strip_prefix("core::").unwrap_or(&call.name);
        match (name, &call.arguments[..]) {
            ("try", attempts) if !call.expands => return self.first_success(attempts, span),
            ("can", [attempt]) => return self.succeeds(attempt, span),
            ("can", _) => return Err(EvalError::new("`can` takes one argument")),
            ("convert", [value, ty]) => {
                let ty = constraint::read_type(ty).ok_or_else(|| EvalError::new("`convert` needs a type"))?;
                return self.eval(value)?.conform(&ty);
            }
            _ => {}
        }
        let mut arguments = self.parts(&call.arguments)?;
        if let Some(last) = arguments.pop_if(|_| call.expands) {
            match &last.kind {
                Kind::Seq(seq) if seq.has_known_layout() => arguments.extend(seq.items.iter().cloned()),
                Kind::Seq(_) | Kind::Unknown(_) => {
                    return Ok(Value::unknown_from(arguments.iter().chain([&last]), Type::Any, span));
                }
                _ => return Err(EvalError::new("`...` needs a list")),
            }
        }
        if self.environment.has_exact_types() {
            functions::check_shapes(name, &arguments)?;
        }
        if !CONSTANT_TIME.contains(&name) {
            self.budget.spend(arguments.iter().map(Value::weight).sum::<usize>() / 32)?;
        }
        let pattern = match (name, &arguments[..]) {
            ("regex" | "regexall", [pattern, _]) => pattern.as_str(),
            ("replace", [_, wanted, _]) => {
                wanted.as_str().filter(|it| it.len() > 1 && it.starts_with('/') && it.ends_with('/'))
            }
            _ => None,
        };
        pattern.map_or(Ok(()), |pattern| self.budget.compile(pattern))?;
        if let ("jsonencode" | "yamlencode", [content]) = (name, &mut arguments[..]) {
            *content = secrets::encoded_whole(content, span);
        }
        let called =
            self.environment.call(self, name, &arguments, span).or_else(|| functions::call(name, &arguments, span));
        let Some(result) = called else {
            let lacking = Value::unknown(Cause::Other(format!("terravet cannot call `{name}`").into()), span);
            return Ok(Value::unknown_from([&lacking].into_iter().chain(&arguments), Type::Any, span));
        };
        let result = match result {
            Err(EvalError::Terraform(_)) if self.doubts(&arguments) => {
                return Ok(Value::unknown_from(&arguments, Type::Any, span));
            }
            result => result.map_err(|fault| fault.about(&arguments))?.within_limits()?,
        };
        // A member is the same whether `lookup` or an index reads it: it may be a secret, or a resource's argument.
        if let ("lookup", [holder, key, ..]) = (name, &arguments[..])
            && let Some(name) = key.as_str()
            && (holder.get(name).is_some()
                || holder.inside().is_some()
                || (holder.flags.contains(Flags::SCHEMALESS) && self.doubts([holder]))
                || (holder.is_unknown() && holder.flow().is_some()))
        {
            return self.member(holder, key, span);
        }
        if result.origin == span {
            let members =
                result.as_seq().map_or(0, |seq| seq.items.len()) + result.as_map().map_or(0, |map| map.entries.len());
            let members = if members > 0 && BUILDING.contains(&name) { 4 * result.weight() } else { members };
            self.budget.spend(members + result.text_cost())?;
        }
        Ok(result)
    }

    /// `try` moves on only after a real error. What holds an unknown might still fail at apply.
    fn first_success(self, attempts: &[Expr], span: Span) -> Outcome {
        for (index, attempt) in attempts.iter().enumerate() {
            match self.tried().eval(attempt) {
                Err(EvalError::Terraform(_)) => {}
                Ok(value) if value.is_wholly_known() => return Ok(value),
                Ok(value) => {
                    let unknown = Value::unknown_from([&value], Type::Any, span);
                    let unknown = if value.candidates().is_empty() || value.later().is_some() {
                        unknown.settling_to(&value)
                    } else {
                        // Whatever picks from the candidates may fail.
                        let others = self.first_success(&attempts[index + 1..], span).ok();
                        unknown.among(others.iter().chain([&value]))
                    };
                    // A resource that was found is no longer in doubt.
                    return Ok(if matches!(value.inside(), Some(Inside::Configured(_))) { value } else { unknown });
                }
                limit => return limit,
            }
        }
        Err(EvalError::new("no argument of `try` succeeds"))
    }

    fn succeeds(self, attempt: &Expr, span: Span) -> Outcome {
        match self.tried().eval(attempt) {
            Err(EvalError::Terraform(_)) => Ok(Value::bool(false, span)),
            Ok(value) if value.is_wholly_known() => Ok(Value::bool(true, span)),
            Ok(value) => Ok(Value::unknown_from([&value], Type::Bool, span).unmarked().not_null()),
            limit => limit,
        }
    }
}
