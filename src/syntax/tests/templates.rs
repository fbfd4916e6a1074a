//! Strings, heredocs and template files.

use super::*;
use crate::syntax::{ExprKind, Part, parse_raw_heredocs, parse_template};

#[test]
fn quoted_strings_have_a_fixed_set_of_escapes() {
    assert_values(&[(r#""\n\r\t\"\\\u00e9\U0001F600""#, "'\n\r\t\"\\é😀'"), (r#""\\${x}""#, "<'\\' x>")]);
    for escape in [r"\d", r"\'", r"\/", r"\x41", r"\u12", r"\u+123", r"\ud800", r"\U00110000", r"\${x}", r"\é"] {
        assert_rejected(&[&format!("a = \"{escape}\"")]);
    }
}

#[test]
fn only_doubling_before_a_brace_is_an_escape() {
    assert_values(&[
        (r#""$${a} %%{b}""#, "'${a} %{b}'"),
        (r#""$$ %% $ {} 5%""#, "'$$ %% $ {} 5%'"),
        (r#""$$${1}""#, "'$${1}'"),
        (r#""%${1}$%{if a}%{endif}""#, "<'%' 1 '$' (If a <> <>)>"),
        ("<<E\n$${a} \\n $$\nE", "<'${a} \\n $$\n'>"),
    ]);
}

#[test]
fn directives_nest_and_must_pair_up() {
    assert_values(&[(
        r#""%{for k, v in m}%{if v}${"${k}"}%{else}-%{endif}%{endfor}!""#,
        "<(For k,v m <(If v <<k>> <'-'>)>) '!'>",
    )]);
    for template in ["%{if a}", "%{else}", "%{if a}%{endfor}", "%{if a}%{else}%{else}%{endif}", "%{}", "${}", "${a ~ }"]
    {
        assert_rejected(&[&format!("a = \"{template}\"")]);
    }
}

#[test]
fn heredoc_ends_at_a_line_with_only_its_marker() {
    assert_values(&[
        ("<<E\n  x\n \tE \t", "<'  x\n'>"),
        ("<<E\n${x}E\nEE\nE", "<x 'E\nEE\n'>"),
        ("<<E\n${<<E\nx\nE\n}\nE", "<<'x\n'> '\n'>"),
        ("f(<<a-b\nx\na-b\n, 1)", "f(<'x\n'>,1)"),
        ("{x = <<E\nE\ny = 1}", "{'x':<>,'y':1}"),
    ]);
    assert_rejected(&[
        "a = <<E \nE\n",
        "a = << E\nE\n",
        "a = <<\"E\"\nE\n",
        "a = <<E\n%{if a}\nE\n",
        "b { a = <<E\nE\n}",
    ]);
}

#[test]
fn lone_carriage_return_in_a_heredoc_is_an_error() {
    assert_rejected(&["a = <<E\nx\r${y}\nE\n", "a = <<E\n${y}\rx\nE\n", "a = <<E\n\r E\n"]);
}

#[test]
fn strip_markers_reach_one_piece() {
    assert_values(&[
        (r#""a \n\t${~ x ~}\n b""#, "<'a' x 'b'>"),
        (r#""\\n ${~x}""#, "<'\\n' x>"),
        (r#""${x~}${y} z""#, "<x y ' z'>"),
        (r#""a ${x}${~y}""#, "<'a ' x y>"),
        ("<<E\n${x~}  \n  b\nE", "<x '  b\n'>"),
        ("<<E\na \n  ${~x}\nE", "<'a \n' x '\n'>"),
        ("<<E\na \n${~x}\nE", "<'a' x '\n'>"),
    ]);
}

#[test]
fn stripped_text_still_keeps_a_lone_interpolation_from_being_unwrapped() {
    assert_values(&[
        (r#""${~x~}""#, "<x>"),
        (r#"" ${~x}""#, "<'' x>"),
        (r#"" ${~x~} ""#, "<'' x>"),
        ("<<E\n${x~}\nE", "<x ''>"),
    ]);
}

#[test]
fn dedent_removes_the_smallest_indentation() {
    assert_values(&[
        ("<<-E\n    a\n  b\n      E", "<'  a\n' 'b\n'>"),
        ("<<-E\n\ta\n  b\nE", "<'a\n' ' b\n'>"),
        ("<<-E\n\u{2003}a\n  b\nE", "<'a\n' ' b\n'>"),
        ("<<-E\n  ${x}\n    b\nE", "<x '\n' '  b\n'>"),
        ("<<-E\n${x}\n  b\nE", "<x '\n  b\n'>"),
    ]);
}

#[test]
fn line_after_a_strip_marker_keeps_its_indentation() {
    assert_values(&[(
        "<<-E\n    k:\n    %{ for v in l ~}\n    - ${v}\n    %{ endfor ~}\n    z: 1\nE",
        "<'k:\n' (For v l <'    - ' v '\n'>) '    z: 1\n'>",
    )]);
}

#[test]
fn indented_strip_marker_turns_dedent_off() {
    assert_values(&[("<<-E\n  a\n  %{~ if c }b%{ endif }\nE", "<'  a\n' (If c <'b'> <>) '\n'>")]);
}

#[test]
fn text_spans_cover_what_is_left_of_each_line() {
    let source = "<<-E\n  é: ${x ~}  b\n    c\n  E\n";
    let ExprKind::Template(parts) = expression(source).kind else { panic!("not a template") };
    let covered = parts.iter().map(|part| match part {
        Part::Text(_, span) | Part::Interpolation(_, span) => &source[span.range()],
        _ => panic!("not text or an interpolation"),
    });
    assert_eq!(covered.collect::<Vec<_>>(), ["é: ", "${x ~}", "b\n", "  c\n"]);
}

#[test]
fn template_files_are_always_templates() {
    for (text, expected) in [("", "<>"), ("\u{feff}a\\n\"\r\nb", "<'a\\n\"\r\n' 'b'>"), ("${x}", "<x>"), ("$", "<'$'>")]
    {
        assert_eq!(print::expr(&accepted(text, parse_template(FILE, text))), expected);
    }
}

#[test]
fn raw_heredocs_are_dedented_and_nothing_else() {
    let text = "a = <<-E\n  ${x:-} $${y}\n\n    %{ if\n  E\nb = <<E\nE\nc = \"${x}\"\n";
    let document = accepted(text, parse_raw_heredocs(FILE, text));
    assert_eq!(print::body(&document.body), "a='${x:-} $${y}\n\n  %{ if\n' b='' c=<x>");
}

#[test]
fn lines_are_one_part_only_where_they_map_to_the_source_byte_for_byte() {
    assert_values(&[
        ("<<E\na\nb\nc ${x}\nE", "<'a\nb\n' 'c ' x '\n'>"),
        ("<<E\na\n$${b}\nc\nd\nE", "<'a\n' '${b}\n' 'c\nd\n'>"),
        ("<<E\na\ne\u{301}\nc\nE", "<'a\n' 'e\u{301}\n' 'c\n'>"),
    ]);
}
