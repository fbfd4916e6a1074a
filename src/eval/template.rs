//! Renders templates to strings that remember their pieces.

use super::{Environment, Scope, is_function, no_such_function};
use crate::span::Span;
use crate::syntax::{Expr, Name, Part, Step};
use crate::unchecked::UncheckedKind;
use crate::value::{
    Cause, EvalError, Flags, Outcome, Piece, TerraformError, TerraformErrorKind, TextBuilder, Type, Value,
};

impl Scope<'_> {
    pub(super) fn template(self, parts: &[Part], span: Span) -> Outcome {
        if let [Part::Interpolation(only, _)] = parts {
            return self.eval(only);
        }
        // Only heredocs and files have line feeds that stand in the source as they are.
        let is_multiline =
            parts.iter().any(|part| matches!(part, Part::Text(t, at) if t.ends_with('\n') && t.len() == at.len()));
        let mut text = TextBuilder::with_capacity(parts.len());
        self.render(parts, is_multiline, &mut text)?;
        Ok(text.finish(span))
    }

    fn render(self, parts: &[Part], is_multiline: bool, text: &mut TextBuilder) -> Outcome<()> {
        for part in parts {
            match part {
                Part::Text(literal, span) => {
                    self.budget.spend(1 + literal.len() / 16)?;
                    let own = Value::string(literal.clone(), *span).with_flags(Flags::LITERAL | Flags::TEMPLATE_TEXT);
                    text.push_piece(Piece::new(own))?;
                }
                Part::Interpolation(expr, span) => {
                    let value = self.contain(
                        self.required(expr, &Type::String, "an interpolated value")
                            .map_err(|fault| fault.at(expr.span)),
                        *span,
                    )?;
                    self.budget.spend(value.text_cost())?;
                    text.push_at(&value, *span, is_multiline)?;
                }
                Part::If(directive) => {
                    let condition = self.required(&directive.condition, &Type::Bool, "the condition");
                    let condition = self.contain(condition, directive.span)?;
                    text.marks.sensitive |= condition.is_sensitive();
                    match condition.as_bool() {
                        Some(holds) => {
                            let branch = if holds { &directive.then } else { &directive.otherwise };
                            self.budget.descend(|| self.render(branch, is_multiline, text))?;
                        }
                        None => text.push_piece(directive_hole(condition, directive.span))?,
                    }
                }
                Part::For(directive) => {
                    let collection = self.part(&directive.collection)?;
                    text.marks.sensitive |= collection.is_sensitive();
                    let names = (directive.key_name.as_ref(), &directive.value_name);
                    let body =
                        |scope: Scope<'_>| scope.budget.descend(|| scope.render(&directive.body, is_multiline, text));
                    if !self.iterate(&collection, names, body)? {
                        text.push_piece(directive_hole(collection, directive.span))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Renders a template file or string, which sees only `variables`.
    pub(super) fn render_with(self, template: &Expr, variables: &Value) -> Outcome {
        let environment = TemplateEnvironment { outer: self.environment, variables };
        let mut scope = Scope::new(&environment, self.budget);
        (scope.is_strict, scope.is_untaken, scope.is_doubtful) = (self.is_strict, self.is_untaken, self.is_doubtful);
        scope.eval(template)
    }
}

fn directive_hole(undecided: Value, span: Span) -> Piece {
    let hole = Value::unknown_from([&undecided.without_flow()], Type::String, span).with_flags(Flags::DIRECTIVE);
    Piece { site: span, ..Piece::new(hole) }
}

/// The names that `template` uses and `variables` certainly lacks. Terraform refuses these even in a branch not taken.
pub(super) fn missing_variables(template: &Expr, variables: &Value) -> Vec<(Name, Span)> {
    let mut missing = Vec::new();
    if let Some(map) = variables.as_map() {
        template.references(&mut |name, _, span| {
            if map.get(name).is_none() {
                missing.push((name.clone(), span));
            }
        });
    }
    missing
}

struct TemplateEnvironment<'a> {
    outer: &'a dyn Environment,
    variables: &'a Value,
}

impl Environment for TemplateEnvironment<'_> {
    fn resolve(&self, _: Scope<'_>, name: &Name, _: &[Step], span: Span) -> Outcome<(Value, usize)> {
        let variables = self.variables;
        let value = match (variables.certain().get(name), variables.as_unknown()) {
            (Some(given), _) => given.clone(),
            (None, Some(unknown)) => {
                Value::unknown(Cause::clone(&unknown.cause), span).sensitive_if(variables.is_sensitive())
            }
            (None, None) => return Err(EvalError::new(format!("the template is not given `{name}`"))),
        };
        Ok((value, 0))
    }

    fn call(&self, scope: Scope<'_>, name: &str, arguments: &[Value], span: Span) -> Option<Outcome> {
        // A module's own calls are checked as they are written, but a template is seen only when it is rendered.
        if !scope.is_strict && !is_function(name) && !name.starts_with("provider::") {
            scope.note_error(TerraformError::new(TerraformErrorKind::UnknownFunction, span, no_such_function(name)));
        }
        self.outer.call(scope, name, arguments, span)
    }

    fn note_error(&self, error: TerraformError) {
        self.outer.note_error(error);
    }

    fn note_unchecked(&self, kind: UncheckedKind, span: Span, reason: String) {
        self.outer.note_unchecked(kind, span, reason);
    }
}
