//! What a rule reports, before it is suppressed, merged, masked and printed.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use smol_str::{SmolStr, format_smolstr};

use crate::catalog::{Check, MAIN_CHECK, Rule, Severity};
use crate::span::Span;
use crate::value::{ResourceId, Value};

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub rule: &'static Rule,
    /// Which of the rule's checks reports it.
    pub check: &'static str,
    /// The ids of other tools' checks that report exactly this. Those of the rule as a whole are not among them.
    pub replaces: Vec<&'static str>,
    pub severity: Severity,
    /// What is wrong here: lower case, no full stop, code in backticks.
    pub message: String,
    /// What to write instead. It starts as the rule's own help.
    pub help: String,
    pub span: Span,
    /// The instances at fault.
    pub addresses: Vec<SmolStr>,
    /// What tells it from another fault that the same check could find here, such as a port. Never a secret.
    pub subjects: Vec<SmolStr>,
    /// The one decision or omission behind it, if many findings of its rule may share that. It is never shown.
    pub cause: Option<SmolStr>,
    /// Where it occurs; empty for a fault in the text of a file.
    pub deployments: Vec<Arc<Deployment>>,
    pub related: Vec<Related>,
    pub fix: Option<Fix>,
    /// The resource at fault, in the root that is being checked.
    pub owner: Option<ResourceId>,
    /// The header of the resource at fault, then those of the module calls above it, innermost first.
    /// An ignore comment on any of them covers the finding.
    pub holders: Vec<Span>,
    /// The header of the resource that the one at fault configures, as an ACL does its bucket.
    pub configured: Option<Span>,
    /// Where the secret that it reports is written.
    pub literal: Option<Span>,
    /// The headers and arguments of the blocks around it, for an ignore comment that has a condition on them.
    pub arguments: Vec<(Span, Value)>,
    /// Identifies the finding across edits that move it. Empty until the run ends.
    pub fingerprint: SmolStr,
    /// Those that it had under the former ids of its rule.
    pub former_fingerprints: Vec<SmolStr>,
}

/// One root, evaluated for one environment.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Deployment {
    pub dir: PathBuf,
    /// `None` if the root has no named environments.
    pub environment: Option<SmolStr>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Related {
    pub span: Span,
    pub label: Label,
}

/// What a second place has to do with a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Label {
    /// The reported value is written there.
    SetHere,
    /// It defines an environment in which the finding occurs.
    Environment(SmolStr),
    Other(String),
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Label::SetHere => f.write_str("set here"),
            Label::Environment(name) => write!(f, "in environment `{name}`"),
            Label::Other(text) => f.write_str(text),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fix {
    /// What it does, as an order: "add `use_lockfile = true`".
    pub title: String,
    /// Behaviour and comments survive it.
    pub is_safe: bool,
    pub edits: Vec<Edit>,
}

/// Text in an edit uses `\n` and no leading indentation; both are adapted to the file when it is applied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    /// Puts text in place of the span, which may be empty. Lines after the first are indented like the span's line.
    Replace(Span, String),
    /// Removes an attribute, object item or block, with its line if nothing else is on it.
    Remove(Span),
    /// Adds lines at the end of the block with this header, or of the object literal with this span.
    Append(Span, String),
}

impl Edit {
    pub fn span(&self) -> Span {
        match self {
            Edit::Replace(span, _) | Edit::Remove(span) | Edit::Append(span, _) => *span,
        }
    }
}

impl Fix {
    pub fn safe(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Fix {
        Fix { title: title.into(), is_safe: true, edits: edits.into_iter().collect() }
    }

    /// A fix that changes what Terraform or the machine does, so that it needs `--unsafe-fixes`.
    pub fn needing_review(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Fix {
        Fix { is_safe: false, ..Fix::safe(title, edits) }
    }
}

impl Finding {
    pub fn new(rule: &'static Rule, span: Span, message: String) -> Finding {
        Finding {
            rule,
            check: MAIN_CHECK,
            replaces: Vec::new(),
            severity: rule.severity,
            message,
            help: rule.help.to_owned(),
            span,
            addresses: Vec::new(),
            subjects: Vec::new(),
            cause: None,
            deployments: Vec::new(),
            related: Vec::new(),
            fix: None,
            owner: None,
            holders: Vec::new(),
            configured: None,
            literal: None,
            arguments: Vec::new(),
            fingerprint: SmolStr::default(),
            former_fingerprints: Vec::new(),
        }
    }

    /// Says which check of its rule this is. The rule's file has a `check` block of that name.
    pub fn check(&mut self, name: &str) -> &mut Finding {
        let found = self.rule.checks.iter().find(|check| check.name == name);
        let Check { name, replaces, .. } = found.expect("the rule's file has a block for each of its checks");
        (self.check, self.replaces) = (name, replaces.to_vec());
        self
    }

    pub fn subject(&mut self, subject: impl fmt::Display) -> &mut Finding {
        self.subjects.push(subject.to_string().into());
        self
    }

    pub fn cause(&mut self, cause: impl fmt::Debug) -> &mut Finding {
        self.cause = Some(format_smolstr!("{cause:?}"));
        self
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Finding {
        self.help = help.into();
        self
    }

    pub fn severity(&mut self, severity: Severity) -> &mut Finding {
        self.severity = severity;
        self
    }

    pub fn related(&mut self, span: Span, message: impl Into<String>) -> &mut Finding {
        self.label(span, Label::Other(message.into()))
    }

    /// Points to where the reported value is written.
    pub fn set_at(&mut self, span: Span) -> &mut Finding {
        self.label(span, Label::SetHere)
    }

    /// Adds a second place, unless it is none or is there already.
    pub fn label(&mut self, span: Span, label: Label) -> &mut Finding {
        if !span.is_none() && span != self.span && self.related.iter().all(|related| related.span != span) {
            self.related.push(Related { span, label });
        }
        self
    }

    pub fn fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Finding {
        self.fix = fix.into();
        self
    }
}
