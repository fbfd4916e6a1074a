//! The syntax tree that native and JSON syntax both lower to.

use std::sync::Arc;

use smol_str::SmolStr;

use crate::span::Span;

/// An identifier, label or key. Short ones are stored inline, and all are cheap to clone.
pub(crate) type Name = SmolStr;

/// One parsed file.
#[derive(Debug)]
pub(crate) struct Document {
    pub body: Body,
    /// Every comment, markers included and line end excluded, in source order.
    pub comments: Vec<Span>,
    pub is_json: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Arc<Block>>,
}

impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn expr(&self, name: &str) -> Option<&Expr> {
        self.attribute(name).map(|attribute| &attribute.value)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Arc<Block>> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub name: Name,
    /// From the name to the end of the value.
    pub span: Span,
    pub value: Expr,
}

impl Attribute {
    /// Only the name. In JSON syntax it is a little off, for the quotes.
    pub fn name_span(&self) -> Span {
        Span { end: self.span.end.min(self.span.start + self.name.len() as u32), ..self.span }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub kind: Name,
    pub labels: Vec<Name>,
    /// The type and labels, without the brace. In JSON, the innermost property name.
    pub header: Span,
    /// From the start of the header to the closing brace.
    pub span: Span,
    pub body: Body,
}

impl Block {
    /// The label at `index`, or `""` if there are fewer.
    pub fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", Name::as_str)
    }

    /// The type of block that this is or, if it is dynamic, makes.
    pub fn generated_kind(&self) -> &str {
        if self.kind == "dynamic" { self.label(0) } else { &self.kind }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Null,
    Bool(bool),
    /// The digits as written, without a sign.
    Number(SmolStr),
    /// A quoted string with no interpolation or directive, unescaped; also a bare object key.
    String(SmolStr),
    /// Any other quoted string, a heredoc or a template file.
    Template(Vec<Part>),
    /// A bare name such as `var`, `each` or a `for` variable.
    Variable(Name),
    /// One or more steps applied to an expression that is not itself a traversal.
    Traversal(Box<Expr>, Vec<Step>),
    Tuple(Vec<Expr>),
    /// Keys and values in written order.
    Object(Vec<(Expr, Expr)>),
    Call(Box<Call>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<[Expr; 2]>),
    /// The condition and the two results.
    Conditional(Box<[Expr; 3]>),
    For(Box<For>),
    Parenthesized(Box<Expr>),
    /// In a broken file, the value of an attribute that does not parse.
    Skipped,
}

impl Expr {
    /// The text of a string that holds no interpolation or directive.
    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::String(text) => Some(text),
            _ => None,
        }
    }

    /// Whether it is a plain string or a number, as the keys in an address must be.
    pub fn is_literal(&self) -> bool {
        matches!(self.kind, ExprKind::String(_) | ExprKind::Number(_))
    }

    /// The first name and the steps of `a`, `a.b[0]` and the like.
    pub fn as_traversal(&self) -> Option<(&Name, &[Step])> {
        match &self.kind {
            ExprKind::Variable(name) => Some((name, &[])),
            ExprKind::Traversal(base, steps) => match &base.kind {
                ExprKind::Variable(name) => Some((name, steps)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The value of `key` in an object literal.
    pub fn member(&self, key: &str) -> Option<&Expr> {
        let ExprKind::Object(items) = &self.kind else { return None };
        items.iter().rev().find(|(name, _)| name.as_str() == Some(key)).map(|(_, value)| value)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// From the `.` or `[` to the end of the step; for a splat, the `.*` or `[*]` alone.
    pub span: Span,
    pub kind: StepKind,
}

#[derive(Clone, Debug)]
pub(crate) enum StepKind {
    Attribute(Name),
    Index(Box<Expr>),
    /// `.0`
    LegacyIndex(u32),
    /// `[*]` or, if `legacy`, `.*`, with the steps that apply to each element.
    Splat {
        legacy: bool,
        each: Vec<Step>,
    },
}

impl Step {
    pub fn as_attribute(&self) -> Option<&Name> {
        match &self.kind {
            StepKind::Attribute(name) => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    /// With its namespace, as in `provider::aws::arn_parse`.
    pub name: Name,
    pub arguments: Vec<Expr>,
    /// The last argument ends in `...`.
    pub expands: bool,
}

/// `[for key_name, value_name in collection : value if condition]`, or with `key` the object form.
#[derive(Clone, Debug)]
pub(crate) struct For {
    pub key_name: Option<Name>,
    pub value_name: Name,
    pub collection: Expr,
    pub key: Option<Expr>,
    pub value: Expr,
    /// The value ends in `...`.
    pub groups: bool,
    pub condition: Option<Expr>,
}

/// A piece of a template, after strip markers and dedent were applied.
#[derive(Clone, Debug)]
pub(crate) enum Part {
    /// In heredocs and files a piece is at most one source line, or plain lines that follow one another there. Its
    /// span covers only what is left of it: unless an escape shortened it, it maps to the source byte for byte.
    ///
    /// Empty only beside a lone interpolation whose surrounding text was stripped away, as in
    /// `" ${~x}"`. Terraform converts that value to a string, so the template must not be unwrapped.
    Text(SmolStr, Span),
    /// The span covers `${…}`.
    Interpolation(Expr, Span),
    If(Box<IfDirective>),
    For(Box<ForDirective>),
}

#[derive(Clone, Debug)]
pub(crate) struct IfDirective {
    /// The opening `%{ if … }`.
    pub span: Span,
    pub condition: Expr,
    pub then: Vec<Part>,
    pub otherwise: Vec<Part>,
}

#[derive(Clone, Debug)]
pub(crate) struct ForDirective {
    /// The opening `%{ for … }`.
    pub span: Span,
    pub key_name: Option<Name>,
    pub value_name: Name,
    pub collection: Expr,
    pub body: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

/// The message never quotes a string's content, which may be a secret.
#[derive(Clone, Debug)]
pub(crate) struct SyntaxError {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    /// The file may be valid, but it is past one of our own limits.
    pub is_limit: bool,
}
