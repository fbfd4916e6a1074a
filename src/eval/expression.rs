//! Evaluates expressions: literals, collections, conditionals and `for`.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use super::Scope;
use super::access::candidates_within;
use crate::span::Span;
use crate::syntax::{Expr, ExprKind, For, Name};
use crate::value::{Cause, Entry, EvalError, Flags, Kind, Marks, Number, Outcome, Type, Value};

impl Scope<'_> {
    /// The value of an attribute, local or output. A fault is recorded and gives an unknown.
    pub fn value_of(self, expr: &Expr) -> Value {
        self.budget.apart(|| self.eval(expr)).unwrap_or_else(|fault| self.give_up(&fault, expr.span))
    }

    pub fn eval(self, expr: &Expr) -> Outcome {
        let span = expr.span;
        let literal = |value: Value| Ok(value.with_flags(Flags::LITERAL));
        let result = self.budget.descend(|| match &expr.kind {
            ExprKind::Null => Ok(Value::null(span)),
            ExprKind::Bool(value) => literal(Value::bool(*value, span)),
            ExprKind::Number(digits) => literal(Value::number(
                Number::parse(digits).ok_or_else(|| EvalError::new("the number is malformed"))?,
                span,
            )),
            ExprKind::String(text) => literal(Value::string(text.clone(), span)),
            ExprKind::Template(parts) => self.template(parts, span),
            ExprKind::Variable(name) => self.reference(name, &[], span),
            ExprKind::Traversal(base, steps) => match &base.kind {
                ExprKind::Variable(name) => self.reference(name, steps, span),
                _ => self.traverse(self.eval(base)?, steps, span),
            },
            ExprKind::Tuple(items) => self.tuple(items, span),
            ExprKind::Object(items) => self.object(items, span),
            ExprKind::Call(call) => self.call(call, span),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, span),
            ExprKind::Binary(operator, sides) => self.binary(*operator, sides, span),
            ExprKind::Conditional(parts) => self.conditional(parts, span),
            ExprKind::For(parts) => self.comprehension(parts, span),
            ExprKind::Parenthesized(inner) => self.eval(inner),
            ExprKind::Skipped => Ok(Value::unknown(Cause::because("it does not parse"), span)),
        });
        result.map_err(|fault| fault.at(span))
    }

    /// Evaluates one element of something larger.
    pub(super) fn part(self, expr: &Expr) -> Outcome {
        self.contain(self.eval(expr), expr.span)
    }

    /// Evaluates to a value of type `ty` that is not null; `role` names it in errors.
    pub(super) fn required(self, expr: &Expr, ty: &Type, role: &str) -> Outcome {
        let value = self.eval(expr)?.into_written();
        match (value.is_null(), self.environment.is_lenient(), ty) {
            (false, ..) => match value.convert(ty) {
                Err(EvalError::Terraform(_)) if self.doubts([&value]) => {
                    Ok(Value::unknown_from([&value], ty.clone(), expr.span))
                }
                converted => converted.map_err(|fault| match fault {
                    EvalError::Terraform(_) if !self.is_tried => {
                        let message = format!("{role} must be a {}, but the value is {}", ty.name(), value.type_name());
                        EvalError::new(message).about([&value]).at(expr.span)
                    }
                    fault => fault,
                }),
            },
            (true, false, _) => Err(EvalError::new(format!("{role} is null")).about([&value]).at(expr.span)),
            (true, true, Type::Bool) => Ok(Value::bool(false, expr.span)),
            (true, true, Type::String) => Ok(Value::string("", expr.span)),
            (true, true, _) => Ok(Value::unknown_of(ty.clone(), Cause::because("it is not set"), expr.span)),
        }
    }

    fn tuple(self, items: &[Expr], span: Span) -> Outcome {
        Value::tuple(self.parts(items)?, span).within_limits()
    }

    /// [`Scope::part`] for each. Collecting results would lose their number, and so allocate too much.
    pub(super) fn parts(self, exprs: &[Expr]) -> Outcome<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.part(expr)?);
        }
        Ok(values)
    }

    fn object(self, items: &[(Expr, Expr)], span: Span) -> Outcome {
        let mut entries = Vec::with_capacity(items.len());
        let mut unknown_keys = Vec::new();
        let mut is_sensitive = false;
        for (key_expr, value_expr) in items {
            let key = match &key_expr.kind {
                ExprKind::String(name) => self.budget.spend(1).map(|()| Value::string(name.clone(), key_expr.span))?,
                _ => self.required(key_expr, &Type::String, "a key")?,
            };
            let value = self.part(value_expr)?;
            is_sensitive |= key.is_sensitive();
            match key.kind {
                Kind::String(key) => entries.push(Entry { key, span: key_expr.span.to(value_expr.span), value }),
                _ => unknown_keys.extend([key, value]),
            }
        }
        let object = Value::object(entries, span).within_limits()?.sensitive_if(is_sensitive);
        if unknown_keys.is_empty() {
            return Ok(object);
        }
        Ok(Value::unknown_from(unknown_keys.iter().chain([&object]), Type::Any, span))
    }

    fn conditional(self, [condition, then, otherwise]: &[Expr; 3], span: Span) -> Outcome {
        let condition = self.required(condition, &Type::Bool, "the condition")?;
        // An error in a result that is not taken is dropped.
        let aside = |scope: Scope<'_>, expr: &Expr| match scope.strict().eval(expr) {
            Err(EvalError::Terraform(_)) => Ok(None),
            other => other.map(Some),
        };
        let Some(holds) = condition.as_bool() else {
            let results = [aside(self, then)?, aside(self, otherwise)?];
            let is_bare_null = |result: &Value| matches!(result.kind, Kind::Null(Type::Any));
            let types: Vec<Type> =
                results.iter().flatten().filter(|&result| !is_bare_null(result)).map(Value::ty).collect();
            let is_typed = !types.iter().any(Type::has_any);
            let ty = Type::unify(&types.iter().collect::<Vec<_>>()).filter(|_| is_typed);
            if ty.is_none() && is_typed && types.len() == 2 && self.environment.has_exact_types() {
                return Err(no_common_type(&types[0], &types[1]));
            }
            let condition = condition.without_flow();
            let inputs = std::iter::once(&condition).chain(results.iter().flatten());
            let unknown = Value::unknown_from(inputs, ty.unwrap_or(Type::Any), span);
            return Ok(match condition.settled().as_bool().and_then(|holds| results[usize::from(!holds)].as_ref()) {
                Some(taken) => unknown.settling_to(taken),
                None => unknown.among(results.iter().flatten()),
            });
        };
        let (taken, other) = if holds { (then, otherwise) } else { (otherwise, then) };
        if self.environment.is_lenient() {
            return self.eval(taken);
        }
        let taken = self.eval(taken)?.sensitive_if(condition.is_sensitive());
        match aside(self.untaken(), other)? {
            Some(other) => Ok(self.unified(taken, &other)?.sensitive_if(other.is_sensitive())),
            None => Ok(taken),
        }
    }

    /// Converts the result that a conditional takes to the type it shares with the other.
    fn unified(self, taken: Value, other: &Value) -> Outcome {
        let is_untyped = |value: &Value| match &value.kind {
            Kind::Null(ty) => *ty == Type::Any,
            Kind::Unknown(unknown) => unknown.ty == Type::Any,
            _ => false,
        };
        if taken.is_null() && is_untyped(&taken) && is_untyped(other) && other.has_rough_type() {
            return Ok(taken.with_flags(Flags::UNTYPED));
        }
        if is_untyped(other) || (taken.is_unknown() && is_untyped(&taken)) {
            return Ok(taken);
        }
        self.budget.spend((taken.weight() + other.weight()) / 16)?;
        if is_untyped(&taken) {
            return taken.convert(&other.ty());
        }
        let own = taken.ty();
        let converted = match Type::unify(&[&own, &other.ty()]) {
            Some(shared) if shared == own => return Ok(taken),
            // Beside a list or map of undecided type, Terraform does not unify the elements among themselves.
            Some(Type::List(element) | Type::Map(element))
                if self.is_tried && *element == Type::Any && is_untyped_collection(other) && is_mixed(&taken) =>
            {
                Err(EvalError::new("the elements of the result differ in type"))
            }
            Some(shared) => taken.convert(&shared),
            None => Err(no_common_type(&own, &other.ty())),
        };
        converted.or_else(|fault| {
            if taken.has_rough_type() || other.has_rough_type() || self.doubts([&taken, other]) {
                Ok(taken)
            } else {
                Err(fault)
            }
        })
    }

    /// Runs `body` for each element of `collection` with the names bound. False if the elements are unknown.
    pub(super) fn iterate(
        self,
        collection: &Value,
        (key_name, value_name): (Option<&Name>, &Name),
        mut body: impl FnMut(Scope<'_>) -> Outcome<()>,
    ) -> Outcome<bool> {
        match &collection.kind {
            Kind::Null(_) | Kind::Seq(_) if self.environment.is_lenient() => {}
            Kind::Seq(seq) if !seq.has_known_layout() => return Ok(false),
            Kind::Seq(_) | Kind::Map(_) => {}
            Kind::Unknown(unknown) if !unknown.ty.is_primitive() => return Ok(false),
            _ => {
                return Err(EvalError::new(format!(
                    "`for` needs a collection, but the value is {}",
                    collection.type_name()
                )));
            }
        }
        for (index, value) in collection.children().enumerate() {
            self.budget.spend(1)?;
            self.bind(value_name, value, |scope| match key_name {
                Some(name) => scope.bind(name, &key_at(collection, index), &mut body),
                None => body(scope),
            })?;
        }
        Ok(true)
    }

    fn comprehension(self, parts: &For, span: Span) -> Outcome {
        let collection = self.eval(&parts.collection)?;
        if let Some(condition) = parts.condition.as_ref().filter(|_| self.is_tried && collection.weight() == 1) {
            // Terraform tries the condition on an unknown element first, so it can fail even if there is none.
            let any = Value::unknown_from([], Type::Any, span);
            let check = |scope: Scope<'_>| scope.required(condition, &Type::Bool, "the condition");
            let key_name = parts.key_name.as_ref().unwrap_or(&parts.value_name);
            self.bind(&parts.value_name, &any, |scope| scope.bind(key_name, &any, check))?;
        }
        let mut marks = Marks { sensitive: collection.is_sensitive(), flow: None };
        let mut undecided = None;
        let mut is_settled = true;
        let (mut items, mut members) = (Vec::new(), Vec::new());
        // The first value of each key, and any others.
        let mut groups: IndexMap<SmolStr, (Value, Vec<Value>), FxBuildHasher> = IndexMap::default();
        let iterated = self.iterate(&collection, (parts.key_name.as_ref(), &parts.value_name), |scope| {
            let mut decide = |expr: &Expr, ty: &Type, role: &str| {
                let value = scope.required(expr, ty, role)?;
                marks.sensitive |= value.is_sensitive();
                if value.is_unknown() && undecided.is_none() {
                    undecided = Some(value.clone().without_flow());
                }
                is_settled &= !value.settled().is_unknown();
                Ok(value)
            };
            if let Some(condition) = &parts.condition
                && decide(condition, &Type::Bool, "the condition")?.settled().as_bool() != Some(true)
            {
                return Ok(());
            }
            match parts.key.as_ref().map(|key| decide(key, &Type::String, "a key")).transpose()? {
                None => items.push(scope.part(&parts.value)?),
                Some(Value { kind: Kind::String(key), .. }) => match groups.entry(key) {
                    indexmap::map::Entry::Vacant(new) => _ = new.insert((scope.part(&parts.value)?, Vec::new())),
                    indexmap::map::Entry::Occupied(known) if parts.groups => {
                        known.into_mut().1.push(scope.part(&parts.value)?)
                    }
                    _ => return Err(EvalError::new("two elements give the same key").about([&collection])),
                },
                // Terraform does not look at the value, so a fault in it fails nothing.
                Some(key) if !parts.groups => {
                    members.extend(scope.doubtful_if(true).eval(&parts.value).map(|it| (key, it)))
                }
                Some(_) => {}
            }
            Ok(())
        })?;
        if !iterated || undecided.is_some() {
            let unknown = Value::unknown_from(undecided.iter().chain([&collection]), Type::Any, span).marked(&marks);
            return Ok(match (iterated, &parts.key) {
                (true, Some(_)) => unknown.with_members(members),
                (true, None) if is_settled => unknown.settling_to(&Value::tuple(items, span)),
                (false, None) => self.comprehension_ahead(unknown, &collection, parts),
                _ => unknown,
            });
        }
        let entry = |(key, (first, others)): (SmolStr, (Value, Vec<Value>))| match parts.groups {
            true => Entry::new(key, Value::tuple(std::iter::once(first).chain(others).collect(), span)),
            false => Entry::new(key, first),
        };
        let result = match parts.key {
            Some(_) => Value::object(groups.into_iter().map(entry).collect(), span),
            None => Value::tuple(items, span),
        };
        Ok(result.within_limits()?.marked(&marks))
    }

    /// `unknown`, the list that `for` makes of a collection with unknown keys, told which resources it will hold.
    fn comprehension_ahead(self, unknown: Value, collection: &Value, parts: &For) -> Value {
        let (collection, span) = (collection.settled(), unknown.origin);
        let any = || Value::unknown_from([collection], Type::Any, span);
        let is_ordered = collection.as_seq().is_some_and(|seq| seq.has_known_layout());
        let elements = match collection.certain().as_seq() {
            Some(seq) => seq.items.clone(),
            None if !collection.candidates().is_empty() => {
                vec![any().with_candidates(candidates_within(collection, &any())).with_flags(Flags::UNCERTAIN)]
            }
            None => return unknown,
        };
        let mut items = Vec::new();
        for (index, element) in elements.iter().enumerate() {
            let evaluate = |scope: Scope<'_>| -> Outcome<Option<Value>> {
                self.budget.spend(1)?;
                let test = parts.condition.as_ref().map(|test| scope.required(test, &Type::Bool, "the condition"));
                let is_kept = test.transpose()?.map_or(Some(true), |test| test.settled().as_bool());
                if is_kept == Some(false) {
                    return Ok(None);
                }
                let item = scope.eval(&parts.value)?;
                let is_certain = is_kept.is_some() && !element.flags.contains(Flags::UNCERTAIN);
                Ok(Some(if is_certain { item } else { any().among([&item]).with_flags(Flags::UNCERTAIN) }))
            };
            let key = if is_ordered { key_at(collection, index) } else { any() };
            let key_name = parts.key_name.as_ref().unwrap_or(&parts.value_name);
            match self.strict().bind(key_name, &key, |scope| scope.bind(&parts.value_name, element, evaluate)) {
                Ok(item) => items.extend(item),
                Err(_) => return unknown,
            }
        }
        let Ok(items) = Value::tuple(items, span).within_limits() else { return unknown };
        match is_ordered && !items.children().any(|item| item.flags.contains(Flags::UNCERTAIN)) {
            true => unknown.settling_to(&items),
            false => unknown.among([&items]).with_part(items),
        }
    }
}

fn no_common_type(one: &Type, other: &Type) -> EvalError {
    let detail =
        if one.name() == other.name() { String::new() } else { format!(": {} and {}", one.name(), other.name()) };
    EvalError::new(format!("the two results of the conditional have no type in common{detail}"))
}

fn is_untyped_collection(value: &Value) -> bool {
    matches!(value.ty(), Type::List(element) | Type::Map(element) if *element == Type::Any)
}

fn is_mixed(collection: &Value) -> bool {
    let mut types = collection.children().map(Value::ty).filter(|ty| *ty != Type::Any);
    types.next().is_some_and(|first| types.any(|ty| ty != first))
}

/// What iteration calls the key of the element at `index`: its name, its position, or in a set itself.
pub(super) fn key_at(collection: &Value, index: usize) -> Value {
    let key = match &collection.kind {
        Kind::Map(map) => Value::new(Kind::String(map.entries[index].key.clone()), map.entries[index].span),
        Kind::Seq(seq) if seq.is_set_type() => seq.items[index].clone(),
        _ => Value::number(index, Span::NONE),
    };
    key.sensitive_if(collection.is_sensitive())
}
