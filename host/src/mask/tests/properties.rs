//! What holds for any input. `WHYDOWN_FUZZ_SECONDS` sets how long the fuzz test runs.

use fastrand::Rng;
use serde_json::{Value, json};

use super::samples::{HARMLESS, expected, secrets, unmarked};
use crate::mask::{self, Masker};

const FRAGMENTS: &[&str] = &[
    "\"",
    "'",
    "\\",
    "\\\"",
    "\\n",
    "\\u00",
    "\n",
    "\r\n",
    "\n  ",
    " ",
    ":",
    ": ",
    "=",
    ",",
    "{",
    "}",
    "[",
    "%",
    "%22",
    "@",
    "-",
    "|",
    "é",
    "😀",
    "\0",
    "<redacted>",
    "password",
    "--token ",
    "eyJ",
    "://",
    "-----",
    "kind: Secret\n",
    "data:\n",
    "]",
    "\"\"",
    "&quot;",
    "”",
    "\x1b[0m",
    "mysql ",
    " -p",
    "- ",
    "value",
    "map[",
];

fn mutant(rng: &mut Rng, corpus: &[String]) -> String {
    let mut text = corpus[rng.usize(..corpus.len())].clone();
    for _ in 0..rng.usize(1..6) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.ceil_char_boundary(start + rng.usize(..12));
        match rng.u8(..6) {
            0 => text.truncate(start),
            1 => text.replace_range(start..end, ""),
            2 => text.insert_str(start, &corpus[rng.usize(..corpus.len())]),
            3 => text = json!({ "password": rng.u16(..), "message": text }).to_string(),
            _ => text.insert_str(start, FRAGMENTS[rng.usize(..FRAGMENTS.len())]),
        }
    }
    text
}

#[test]
fn fuzz_keeps_lines_and_json_and_is_idempotent() {
    let corpus: Vec<String> = secrets()
        .iter()
        .map(String::as_str)
        .chain(HARMLESS.iter().copied())
        .map(unmarked)
        .collect();
    crate::fuzz::run(|random| {
        let input = mutant(random, &corpus);
        let masked = mask::text(&input);
        assert_eq!(
            masked.matches('\n').count(),
            input.matches('\n').count(),
            "{input:?}"
        );
        assert_eq!(mask::text(&masked), masked, "{input:?}");

        let body = mask::json(&input);
        if serde_json::from_str::<Value>(&input).is_ok() {
            assert!(
                serde_json::from_str::<Value>(&body).is_ok(),
                "{input:?} gave {body:?}"
            );
        }

        let mut masker = Masker::default();
        masker.learn(&input);
        assert_eq!(
            masker.text(&input).matches('\n').count(),
            input.matches('\n').count(),
            "{input:?}"
        );
    });
}

#[test]
fn a_secret_is_masked_inside_json_inside_json() {
    for sample in secrets().iter().filter(|sample| sample.contains(' ')) {
        let (mut input, mut wanted) = (unmarked(sample), expected(sample));
        // A line of a key, without its header, is only known in a record's own strings.
        let levels = if sample.starts_with("Oct") { 1 } else { 2 };
        for _ in 0..levels {
            (input, wanted) = (
                json!({ "log": input }).to_string(),
                json!({ "log": wanted }).to_string(),
            );
            let masked = mask::json(&input);
            let left = sample
                .split(['«', '»'])
                .skip(1)
                .step_by(2)
                .find(|secret| masked.contains(secret) && !wanted.contains(secret));
            assert_eq!(left, None, "{masked}");
            assert!(
                masked.contains("<redacted>") && serde_json::from_str::<Value>(&masked).is_ok(),
                "{masked}"
            );
        }
    }
}

#[test]
fn harmless_text_stays_whole_inside_json() {
    for line in HARMLESS {
        let body = json!({ "log": line }).to_string();
        assert_eq!(mask::json(&body), body);
    }
}

#[test]
fn masked_yaml_still_parses() {
    let parses = |text: &str| saphyr_parser::Parser::new_from_str(text).all(|event| event.is_ok());
    let documents: Vec<String> = secrets()
        .iter()
        .map(|sample| unmarked(sample))
        .filter(|text| parses(text))
        .collect();
    assert!(documents.len() > 40);
    for document in documents {
        assert!(parses(&mask::text(&document)), "{document}");
    }
}

#[test]
fn any_quoted_password_is_masked_exactly() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let tail: String = (0..rng.usize(..20))
            .map(|_| FRAGMENTS[rng.usize(..FRAGMENTS.len())])
            .collect();
        let body = json!({ "password": format!("x{tail}x"), "user": "bob" }).to_string();
        assert_eq!(
            mask::json(&body),
            r#"{"password":"<redacted>","user":"bob"}"#,
            "{body}"
        );
    }
}
