//! Inputs on which hcl-edit 0.10 and Terraform 1.15 disagree. The expectations are Terraform's.

use super::*;
use crate::syntax::ExprKind;

#[test]
fn empty_heredoc_ends_at_its_own_marker() {
    assert_file("a = <<E\nE\nb = <<E\nx\nE\n", "a=<> b=<'x\n'>");
}

#[test]
fn operators_may_start_a_line_inside_for_expressions_directives_and_parentheses() {
    assert_values(&[
        ("{for k in l : k => c\n? 1\n: 2}", "(For k l k=>(If c 1 2))"),
        ("[for k in a\n|| b : k]", "(For k (Or a b) k)"),
        ("\"%{ if a\n&& b }x%{ endif }\"", "<(If (And a b) <'x'> <>)>"),
        ("(!\na)", "((Not a))"),
    ]);
}

#[test]
fn dedent_counts_lines_that_follow_an_interpolation() {
    assert_values(&[("<<-E\n    x ${1}\nabcdefg\nE", "<'    x ' 1 '\nabcdefg\n'>")]);
}

#[test]
fn object_may_repeat_a_key() {
    assert_values(&[("{x=1, x=2}", "{'x':1,'x':2}")]);
}

#[test]
fn line_that_only_starts_with_the_marker_is_text() {
    assert_values(&[("<<E\nx\nE is here\nE", "<'x\nE is here\n'>")]);
}

#[test]
fn byte_order_mark_is_skipped_but_counted_in_spans() {
    assert_eq!(document("\u{feff}a = 1").body.attributes[0].span.range(), 3..8);
}

#[test]
fn blank_lines_neither_count_nor_change_in_dedent() {
    assert_values(&[("<<-E\n    x\n  \n    y\nE", "<'x\n  \n' 'y\n'>")]);
}

#[test]
fn text_inside_directives_is_dedented() {
    assert_values(&[
        ("<<-E\n  %{ if a }\n  x\n  %{ endif }\nE", "<(If a <'\n' 'x\n'> <>) '\n'>"),
        ("<<-E\n  %{ for v in l }\n  x\n  %{ endfor }\nE", "<(For v l <'\n' 'x\n'>) '\n'>"),
    ]);
}

#[test]
fn dedent_keeps_carriage_returns() {
    assert_file("a = <<-E\r\n  x\r\n\r\n  y\r\n  E\r\n", "a=<'x\r\n\r\n' 'y\r\n'>");
}

#[test]
fn escapes_work_inside_directives() {
    assert_values(&[(r#""%{ if true }x\ny%{ endif }""#, "<(If true <'x\ny'> <>)>")]);
}

#[test]
fn for_may_stand_right_before_crlf() {
    assert_values(&[("[for\r\nv in l : v]", "(For v l v)")]);
}

#[test]
fn lone_carriage_return_does_not_end_a_comment() {
    assert_file("# x\rb = 2\na = 1\n", "a=1");
}

#[test]
fn dotted_index_may_have_leading_zeros() {
    assert_values(&[("a.01", "a.1")]);
}

#[test]
fn comment_may_hold_a_replaced_invalid_byte() {
    assert_file(&String::from_utf8_lossy(b"# caf\xe9\na = 1\n"), "a=1");
}

#[test]
fn long_chains_and_deep_tuples_are_valid() {
    on_large_stack(|| {
        expression(&format!("{}0", "c ? 1 : ".repeat(100)));
        expression(&format!("{}0", "1 + ".repeat(300)));
        let tuples = "[".repeat(1000) + &"]".repeat(1000);
        assert_values(&[(&tuples, &tuples)]);
    });
}

#[test]
fn numbers_keep_their_digits() {
    for number in ["18446744073709551617", "1e400", "1e-400", "1.e3", "0644", "1.50", "2E+3"] {
        assert!(matches!(expression(number).kind, ExprKind::Number(digits) if digits == number));
    }
}

#[test]
fn raw_line_break_in_a_quoted_string_is_an_error() {
    assert_rejected(&["a = \"x\ny\"\n", "a = \"${1}\ny\"\n", "a = \"x\ry\"\n"]);
}

#[test]
fn numbers_and_indexes_with_two_dots_are_errors() {
    assert_rejected(&["a = a.0.1\n", "a = a.*.0.1\n", "a = 10.1.2.3/32\n"]);
}

#[test]
fn for_cannot_be_the_first_key() {
    assert_rejected(&["a = {for=1}\n", "a = {\nfor = 1\n}\n"]);
    assert_values(&[("{x=1, for=1}", "{'x':1,'for':1}")]);
}

#[test]
fn heredoc_marker_needs_a_whole_line() {
    assert_rejected(&["a = [<<E\nx\nE,\n]\n", "a = <<E\nx\nE"]);
}

#[test]
fn operator_cannot_start_a_line_outside_brackets() {
    assert_rejected(&["a = [1]\n== [1]\n"]);
}
