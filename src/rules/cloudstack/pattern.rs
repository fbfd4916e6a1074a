//! The shape of a filter's regular expression: what it is anchored at, and whether it spells out one text.

use std::ops::Range;

use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{AssertionKind, Ast, RepetitionKind};

use crate::functions::go_regex::{RegexError, Translation, translate};
use crate::limits;
use crate::value::HOLE;

pub(super) struct Pattern {
    tree: Ast,
    translation: Translation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Start,
    End,
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Pattern, RegexError> {
        if text.len() > limits::FILTER_PATTERN_BYTES {
            return Err(RegexError::Unsure);
        }
        let translation = translate(text)?;
        let tree = Parser::new().parse(&translation.text).map_err(|_| RegexError::Unsure)?;
        Ok(Pattern { tree, translation })
    }

    /// Whether every alternative is anchored at `side`, open there on purpose (`.*`), or unknown there.
    pub fn is_closed_at(&self, side: Side) -> bool {
        is_closed(&self.tree, side)
    }

    /// Whether it spells out one text: it has no quantifier, class or alternation.
    pub fn is_fixed(&self) -> bool {
        is_fixed(&self.tree)
    }

    /// The bytes of each unquantified group that follows a space, at any depth.
    pub fn groups_after_spaces(&self) -> Vec<Range<usize>> {
        let (mut found, mut pending) = (Vec::new(), vec![&self.tree]);
        while let Some(tree) = pending.pop() {
            for pair in if let Ast::Concat(terms) = tree { &terms.asts[..] } else { &[] }.windows(2) {
                if let [Ast::Literal(before), Ast::Group(group)] = pair
                    && before.c == ' '
                {
                    found.extend(self.translation.groups.get(&group.span.start.offset).cloned());
                }
            }
            pending.extend(parts(tree));
        }
        found.sort_by_key(|bytes| bytes.start);
        found
    }
}

fn parts(tree: &Ast) -> &[Ast] {
    match tree {
        Ast::Alternation(alternatives) => &alternatives.asts,
        Ast::Concat(terms) => &terms.asts,
        Ast::Group(group) => std::slice::from_ref(&group.ast),
        Ast::Repetition(repeated) => std::slice::from_ref(&repeated.ast),
        _ => &[],
    }
}

fn is_closed(tree: &Ast, side: Side) -> bool {
    match tree {
        Ast::Alternation(_) | Ast::Group(_) => parts(tree).iter().all(|part| is_closed(part, side)),
        Ast::Concat(terms) => {
            let mut terms = terms.asts.iter().filter(|term| !matches!(term, Ast::Flags(_)));
            let outermost = if side == Side::Start { terms.next() } else { terms.next_back() };
            outermost.is_some_and(|term| is_closed(term, side))
        }
        Ast::Repetition(repeated) => {
            let is_unbounded = matches!(repeated.op.kind, RepetitionKind::ZeroOrMore | RepetitionKind::OneOrMore);
            is_hole(&repeated.ast) || (is_unbounded && matches!(*repeated.ast, Ast::Dot(_)))
        }
        Ast::Assertion(assertion) => match assertion.kind {
            AssertionKind::StartLine | AssertionKind::StartText => side == Side::Start,
            AssertionKind::EndLine | AssertionKind::EndText => side == Side::End,
            _ => false,
        },
        _ => is_hole(tree),
    }
}

fn is_hole(tree: &Ast) -> bool {
    matches!(tree, Ast::Literal(literal) if literal.c == HOLE)
}

fn is_fixed(tree: &Ast) -> bool {
    !matches!(tree, Ast::Alternation(_) | Ast::Repetition(_) | Ast::ClassBracketed(_))
        && parts(tree).iter().all(is_fixed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_go_refuses_is_invalid() {
        let patterns = r"*debian* (+a) a|?b (?i)* (a a) [a [] a\ (?=a) (?!a) (?<=a) (?<!a) (?>a) (a)\1 a\Z \h \e \C [z-a]
            a{2,1} a** c++ a*+ a{2}{2} a{1001} {2} (?x)a (?u)a \u0041";
        for pattern in patterns.split_whitespace() {
            assert!(matches!(Pattern::parse(pattern), Err(RegexError::Invalid(_))), "{pattern}");
        }
    }

    #[test]
    fn what_go_accepts_is_valid() {
        let patterns = r"\Qc++(\E \Q* a{ {a} a{,2} a{01} a{2,} a+? \101 [[a] [\w-.] []a] [^]a] [a-] [[:alpha:]] [a&&b]
            (?i)a (?P<n>a) (?<n>a) (?i:a) () a| \pL \p{Greek} [\x41-\x5a] \_ é+ ^*";
        for pattern in patterns.split_whitespace() {
            assert!(Pattern::parse(pattern).is_ok(), "{pattern}");
        }
    }

    #[test]
    fn every_alternative_must_be_closed_at_both_ends() {
        let is_closed = |text: &str| {
            let pattern = Pattern::parse(text).unwrap();
            pattern.is_closed_at(Side::Start) && pattern.is_closed_at(Side::End)
        };
        for text in ["^(a|b)$", "^a$|^b$", "(^a$|^b$)", "^a.*", r"(?i)\Aa\z", ".+a.*?", "^a(.*)", "\u{fffc}a$"] {
            assert!(is_closed(text), "{text}");
        }
        for text in ["^a|b$", "^a", "a-*", r"^a\$", r"^a\.*", "(^a)?b$", "^a[$]", "", "\u{fffc}-db"] {
            assert!(!is_closed(text), "{text}");
        }
    }

    #[test]
    fn any_text_is_read_without_a_panic() {
        let alphabet: Vec<char> = r"()[]{}\|?*+^$-,:<>QEPpx019é.".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = || (0..random.usize(..12)).map(|_| alphabet[random.usize(..alphabet.len())]).collect::<String>();
        let valid = (0..5000).filter(|_| Pattern::parse(&text()).is_ok()).count();
        assert!((1..5000).contains(&valid));
        assert_eq!(Pattern::parse(&("(".repeat(256) + &")".repeat(256))).err(), Some(RegexError::Unsure));
    }
}
