//! Reading packs: the errors, the schema and arbitrary damage.

use whydown_sdk::Json;
use whydown_sdk::testing::Input;

use super::{pack, start};
use crate::pack::Pack;
use crate::{pattern, rule};

const TEMPLATE: &str = include_str!("../../../../host/src/cli/templates/pack.yaml");
const BUILT_IN: [&str; 4] = [
    include_str!("../../../packs/certs.yaml"),
    include_str!("../../../packs/image-pull.yaml"),
    include_str!("../../../packs/install.yaml"),
    include_str!("../../../packs/node-health.yaml"),
];

#[track_caller]
fn assert_refused(pack: &str, start_of_error: &str) {
    let error = start(pack, &[]).err().expect("the pack should be refused");
    assert!(error.starts_with(start_of_error), "{error}");
}

#[test]
fn errors_give_the_line_and_a_suggestion() {
    for (rule, error) in [
        (
            "title: T\nmach: x",
            "p.yaml:6: unknown key `mach` in a rule; did you mean `match`?",
        ),
        ("title: T", "p.yaml:4: a rule needs `match`; add `match: "),
        ("title: T\nmatch:", "p.yaml:6: `match` has no value; "),
        ("title: T\nmatch: []", "p.yaml:6: `match` is empty; "),
        ("title: T\ntitle: U", "p.yaml:6: `title` is given twice; "),
        (
            "title: [T]\nmatch: x",
            "p.yaml:5: expected text, found a list; ",
        ),
        (
            "title: T\nmatch:\n- x509: expired",
            "p.yaml:7: unknown key `x509` in a pattern; put text that holds `: ` in",
        ),
        (
            "title: T\nmatch: {level: error}",
            "p.yaml:6: this pattern has nothing to find; ",
        ),
        (
            "title: T\nmatch: x\nunless: {}",
            "p.yaml:7: this would exclude every line; ",
        ),
        ("title: T\nmatch: {regex: '(x'}", "p.yaml:6: bad regex: "),
        (
            "title: T\nmatch: {regex: '(a{999}){999}'}",
            "p.yaml:6: bad regex: ",
        ),
        (
            "title: a {pol}\nmatch: {regex: '(?<pool>x)'}",
            "p.yaml:5: no regex of this rule captures `pol`",
        ),
        (
            "title: T\nmatch: x\nsubjects: [nod]",
            "p.yaml:7: no regex of this rule captures `nod`",
        ),
        (
            "title: T\nmatch: x\nseverity: eror",
            "p.yaml:7: `eror` is not allowed here; did you mean `error`?",
        ),
        (
            "title: T\nmatch: x\ncount: 0",
            "p.yaml:7: `0` is not a count; ",
        ),
        (
            "title: T\nmatch: x\nwindow: 5",
            "p.yaml:7: `5` is not a duration; ",
        ),
        (
            "title: T\nmatch: x\nexplains: q",
            "p.yaml:7: this pack has no rule `q`",
        ),
        ("title: T\nmatch: a: b", "p.yaml:6: not valid YAML: "),
    ] {
        assert_refused(&pack(rule), error);
    }
    let valid = pack("title: T\nmatch: x");
    assert_refused(
        &format!("{valid}  - name: r"),
        "p.yaml:7: there is already a rule named `r`; ",
    );
    assert_refused(
        &format!("{valid}---\nname: q"),
        "p.yaml:7: a second YAML document",
    );
    assert_refused(
        &valid.replace("name: p", "name: My Pack"),
        "p.yaml:2: `My Pack` is not a valid name; ",
    );
    assert_refused("novelty: x\nformat: 2", "p.yaml:2: format `2` is unknown; ");
    assert_refused("# nothing", "p.yaml:1: the pack is empty; ");
}

#[test]
fn aliases_and_nesting_are_bounded() {
    let doubling: Vec<String> = (1..15)
        .map(|n| format!("k{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)))
        .collect();
    assert_refused(
        &format!("k0: &a0 x\n{}", doubling.concat()),
        "p.yaml:7: with its aliases written out",
    );
    assert_refused(
        &"- ".repeat(100_000),
        "p.yaml:1: this is nested more than 16 levels deep",
    );
    assert_refused(
        "a: &a [*a]",
        "p.yaml:1: this alias stands inside its own anchor",
    );
}

#[test]
fn a_bad_setting_is_refused_by_name() {
    let error = start(&pack("title: T\nmatch: x"), &[("r-silence", "soon")])
        .err()
        .unwrap();
    assert!(
        error.starts_with("setting `r-silence`: `soon` is not a duration"),
        "{error}"
    );
}

#[test]
fn the_schema_names_exactly_the_keys_that_are_accepted() {
    let schema: Json = include_str!("../../../../schemas/rule-pack.schema.json")
        .parse()
        .unwrap();
    for (pointer, keys) in [
        ("", crate::pack::KEYS),
        ("/definitions/rule", rule::KEYS),
        ("/definitions/match", rule::MATCH_KEYS),
        ("/definitions/pattern", pattern::KEYS),
        ("/definitions/examples", rule::EXAMPLE_KEYS),
    ] {
        let map = schema.pointer(pointer).unwrap();
        let mut named: Vec<&str> = map["properties"]
            .as_object()
            .unwrap()
            .keys()
            .map(String::as_str)
            .collect();
        let mut accepted = keys.concat();
        named.sort_unstable();
        accepted.sort_unstable();
        assert_eq!(named, accepted, "{pointer}");
        assert_eq!(map["additionalProperties"], false, "{pointer}");
    }
}

#[test]
fn the_reference_names_every_key_and_its_first_example_is_a_pack() {
    let reference = include_str!("../../../../docs/rule-packs.md");
    for key in [
        crate::pack::KEYS,
        rule::KEYS,
        rule::MATCH_KEYS,
        rule::EXAMPLE_KEYS,
    ]
    .concat()
    .concat()
    {
        assert!(reference.contains(&format!("`{key}`")), "{key}");
    }
    let example = reference
        .split("```yaml\n")
        .nth(1)
        .and_then(|rest| rest.split("```").next())
        .unwrap();
    assert_eq!(start(example, &[]).err(), None);
}

#[test]
fn the_built_in_patterns_have_literals_that_are_quick_to_find() {
    // The host searches for the longest part that no log format escapes.
    let is_quick = |literal: &str| literal.split(['"', '\\', '/']).any(|part| part.len() >= 11);
    let mut slow = Vec::new();
    for text in BUILT_IN {
        for rule in Pack::parse(text).unwrap().rules {
            for pattern in rule
                .triggers
                .iter()
                .map(|trigger| &trigger.pattern)
                .chain(&rule.recovery)
            {
                assert!(
                    !pattern.literals.is_empty(),
                    "{} needs every line",
                    rule.name()
                );
                slow.extend(
                    pattern
                        .literals
                        .iter()
                        .copied()
                        .filter(|literal| !is_quick(literal)),
                );
            }
        }
    }
    // These lines offer nothing longer.
    let unavoidable = ["msg=\"API v1.", "443: i/o timeout", "OOMKilled\""];
    slow.retain(|literal| !unavoidable.iter().any(|part| literal.contains(part)));
    assert_eq!(slow, [""; 0]);
}

#[test]
fn a_damaged_pack_runs_or_is_refused_at_one_of_its_lines() {
    let valid = TEMPLATE.replace("__NAME__", "p");
    let splinters = [
        "", "\n", ": ", "- ", "[", "]", "{", "}", "'", "&a ", "*a", "é", "  ", "\t", "(", "? ",
        "---\n",
    ];
    let mut rng = fastrand::Rng::with_seed(11);
    let (mut ran, mut refused) = (0, 0);
    for _ in 0..2_000 {
        let mut text = valid.clone();
        for _ in 0..rng.usize(1..4) {
            let from = text.floor_char_boundary(rng.usize(..text.len()));
            let to = text.floor_char_boundary(from + rng.usize(..6));
            text.replace_range(from..to, splinters[rng.usize(..splinters.len())]);
        }
        match start(&text, &[]) {
            Ok(mut plugin) => {
                let line = Input::log("no IP addresses available in network: podnet");
                let found = plugin.send(line.clone()).send(line).conclude();
                assert!(
                    found
                        .findings()
                        .iter()
                        .all(|finding| !finding.evidence.is_empty()),
                    "{text}"
                );
                ran += 1;
            }
            Err(error) => {
                let line: usize = error
                    .split(':')
                    .nth(1)
                    .and_then(|line| line.parse().ok())
                    .expect(&error);
                assert!(
                    (1..=text.lines().count() + 1).contains(&line) && error.contains("; "),
                    "{error}\n{text}"
                );
                refused += 1;
            }
        }
    }
    assert!(
        ran > 200 && refused > 200,
        "{ran} ran, {refused} were refused"
    );
}
