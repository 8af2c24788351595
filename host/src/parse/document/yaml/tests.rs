use fastrand::Rng;

use super::*;
use crate::fuzz;

fn json(yaml: &str) -> Result<String, Fault> {
    let mut json = String::new();
    parse(yaml, 0..yaml.len(), &mut 100)?.write_json(&mut json);
    Ok(json)
}

#[test]
fn reads_scalars_as_kubernetes_does() {
    let cases = [
        ("18446744073709551615", "18446744073709551615"),
        ("-1.5e3", "-1.5e3"),
        ("0644", "420"),
        ("0x1f", "31"),
        ("089", r#""089""#),
        ("7e99999", r#""7e99999""#),
        ("3.1.0", r#""3.1.0""#),
        ("\"12\"", r#""12""#),
        ("!!str 12", r#""12""#),
        ("false # off", "false"),
        ("", "null"),
        ("one\n  two", r#""one two""#),
        ("'it''s\n\n  here'", r#""it's\nhere""#),
        ("\"a\\tb\\\n  \\ c\\u00e9\"", r#""a\tb cé""#),
        ("|\n  x\n\n   y\n", r#""x\n\n y\n""#),
        (">-\n  x\n  y", r#""x y""#),
        ("[1, {b: c}]", r#"[1,{"b":"c"}]"#),
        ("***HIDDEN***:2379", r#""***HIDDEN***:2379""#),
    ];
    for (written, expected) in cases {
        assert_eq!(
            json(&format!("a: {written}\n")),
            Ok(format!("{{\"a\":{expected}}}")),
            "{written}"
        );
    }
}

#[test]
fn sorts_keys_and_expands_aliases() {
    assert_eq!(json("b: 1\na: 2\nb: 3\n").unwrap(), r#"{"a":2,"b":3}"#);
    assert_eq!(
        json("a: &x {p: 1, q: 2}\nb:\n  q: 3\n  <<: *x\n").unwrap(),
        r#"{"a":{"p":1,"q":2},"b":{"p":1,"q":3}}"#
    );
    let long_strings = format!("a: &x {}\nb: [*x, *x, *x]\n", "x".repeat(2000));
    assert!(matches!(json(&long_strings), Err(Fault::TooManyAliases(_))));
}

/// The lines and the value of each node.
fn describe(text: &str, node: &Node<'_>, out: &mut Vec<String>) {
    let line = |offset: usize| text[..offset].matches('\n').count();
    out.push(format!(
        "{}-{}",
        line(node.place.start),
        line(node.place.end)
    ));
    node.write_json(out.last_mut().unwrap());
    let children = node
        .entries()
        .iter()
        .map(|(_, child)| child)
        .chain(node.elements());
    children.for_each(|child| describe(text, child, out));
}

/// Whether the fast path took the text. If so, it has to agree with the general parser.
fn check_fast_path(text: &str) -> bool {
    let Some(fast) = block::parse(text, 0..text.len()) else {
        return false;
    };
    let general = general::parse(text, 0..text.len(), &mut 0)
        .unwrap_or_else(|fault| panic!("{fault:?} in {text:?}"));
    let (mut actual, mut expected) = (Vec::new(), Vec::new());
    describe(text, &fast, &mut actual);
    describe(text, &general, &mut expected);
    assert_eq!(actual, expected, "{text:?}");
    true
}

/// Each `\n` is followed by the indentation.
const SCALARS: &[&str] = &[
    "word",
    "-12",
    "null",
    "{}",
    "[]",
    "--flag=a:b#c",
    "é ü",
    "two\nlines\n\nand - more",
    "''",
    "'it''s: # \n folded\n\nagain'",
    r#""a\n\t\"\\\x41\u00e9""#,
    "\"split\\\n\\ here  \nand\"",
    "|\ntext: # kept\n\n  deeper\n\ttab",
    "|-\ntext\n",
    "|+\ntext\n",
    "|2\n  indented\nless",
];
const KEYS: &[&str] = &[
    "name",
    "a.b/c",
    "f:spec",
    ".",
    "k:{\"x\":1}",
    "\"8080\"",
    "'y'",
    "two words",
];

/// Writes a mapping or a sequence whose first line is already indented.
fn generate(rng: &mut Rng, indent: usize, depth: usize, is_sequence: bool, out: &mut String) {
    for index in 0..rng.usize(1..4) {
        out.push_str(&" ".repeat(if index == 0 { 0 } else { indent }));
        out.push_str(&if is_sequence {
            "-".into()
        } else {
            format!("{}:", KEYS[rng.usize(..KEYS.len())])
        });
        let nested_sequence = rng.bool();
        if depth == 0 || rng.bool() {
            let scalar = SCALARS[rng.usize(..SCALARS.len())];
            out.push_str(&format!(
                " {}\n",
                scalar.replace('\n', &format!("\n{}", " ".repeat(indent + 2)))
            ));
        } else if is_sequence {
            out.push(' ');
            generate(rng, indent + 2, depth - 1, nested_sequence, out);
        } else {
            let inner = indent + if nested_sequence && rng.bool() { 0 } else { 2 };
            out.push_str(&format!("\n{}", " ".repeat(inner)));
            generate(rng, inner, depth - 1, nested_sequence, out);
        }
    }
}

#[test]
fn fuzz_fast_path_against_general_parser() {
    let tokens = [
        " ", "  ", "\n", "\t", ":", ": ", "- ", "-", "#", "'", "\"", "\\", "|", ">", "?", "&a",
        "---", "\u{feff}", "\u{85}", "\u{2028}", "\u{9b}", "%", ",", "]", "\n\n", "1",
    ];
    fuzz::run(|rng| {
        let (mut text, is_sequence) = (String::new(), rng.bool());
        generate(rng, 0, 2, is_sequence, &mut text);
        assert!(check_fast_path(&text), "declined {text:?}");
        check_fast_path(&String::from_utf8_lossy(&fuzz::mutate(rng, &text, &tokens)));
    });
}
