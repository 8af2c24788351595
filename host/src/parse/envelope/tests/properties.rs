//! Seeded tests over generated and damaged exports.

use fastrand::Rng;
use serde_json::json;

use super::{cases, summary, whole};
use crate::fuzz;
use crate::parse::envelope::{Piece, Reader};

const TOKENS: [&str; 18] = [
    "{",
    "}",
    "[",
    "]",
    "\"",
    "\\",
    ",",
    ":",
    "\n",
    "\r\n",
    "\t",
    " ",
    "\x1b[0m",
    "\x1b",
    "µ",
    "\"values\":[",
    "\"hits\":{",
    "    ",
];

#[test]
fn fuzz_damaged_exports_read_the_same_wherever_they_are_cut() {
    let cases = cases();
    fuzz::run(|random| {
        let (_, text, _) = &cases[random.usize(..cases.len())];
        let input = fuzz::mutate(random, text, &TOKENS);
        let largest = random.usize(1..200);
        let in_steps = summary(&input, || random.usize(1..=largest));
        assert_eq!(in_steps, whole(&input), "{}", input.escape_ascii());
    });
}

fn texts(export: &str) -> Vec<String> {
    let mut reader =
        Reader::sniff(export.as_bytes(), true).unwrap_or_else(|| panic!("no export: {export}"));
    let text = |piece| match piece {
        Piece::Record { labelled, .. } => labelled.record.text,
        other => panic!("{other:?} in {export}"),
    };
    reader
        .read(export.as_bytes(), true)
        .0
        .into_iter()
        .map(text)
        .collect()
}

fn random_lines(random: &mut Rng, words: &[&str]) -> Vec<String> {
    let line = |second| {
        let words: String = (0..random.usize(1..60))
            .map(|_| words[random.usize(..words.len())])
            .collect();
        format!("Mar 04 10:02:{second:02} m0 crio[7]: {words}end")
    };
    (0..12).map(line).collect()
}

#[test]
fn fuzz_any_line_comes_out_of_its_envelope_unchanged() {
    let words = [
        "word ",
        "\"",
        "\\",
        ",",
        ";",
        "\t",
        "\n",
        "µ😀",
        "{",
        "]",
        "\"values\":[",
        "\\u0041",
    ];
    fuzz::run(|random| {
        let lines = &random_lines(random, &words)[..3];
        let each =
            |wrap: fn(&String) -> serde_json::Value| lines.iter().map(wrap).collect::<Vec<_>>();
        let reply = match random.u8(..4) {
            0 => json!({"data": {"resultType": "streams", "result": [
                {"stream": {"pod": "a"}, "values": each(|line| json!(["1741082529123456000", line]))}
            ]}}),
            1 => json!({"hits": {"hits": each(|line| json!({"_source": {"message": line}}))}}),
            2 => json!({"events": each(|line| {
                let collected = json!({"log": line, "kubernetes": {"pod_name": "a"}});
                json!({"ingestionTime": 1, "message": collected.to_string()})
            })}),
            _ => {
                let mut table = csv::Writer::from_writer(Vec::new());
                table.write_record(["timestamp", "message"]).unwrap();
                for line in lines {
                    table.write_record(["1741082529123", line]).unwrap();
                }
                return assert_eq!(
                    texts(&String::from_utf8(table.into_inner().unwrap()).unwrap()),
                    lines
                );
            }
        };
        let export = if random.bool() {
            format!("{reply:#}")
        } else {
            reply.to_string()
        };
        assert_eq!(texts(&export), lines);
    });
}

#[test]
fn fuzz_wrapped_lines_are_put_together_again() {
    let words = [
        "failed ",
        "to ",
        "x509: ",
        "level=fatal ",
        "err=\"dial ",
        "10.0.0.1:6443 ",
        "took 5µs ",
    ];
    fuzz::run(|random| {
        let lines = random_lines(random, &words);
        let (width, at_column) = ([72, 76, 80][random.usize(..3)], random.bool());
        let quote = if random.bool() { "> " } else { "" };
        let mut wrapped = String::new();
        for line in &lines {
            let rows: Vec<String> = if at_column {
                let letters: Vec<char> = line.chars().collect();
                letters.chunks(width).map(String::from_iter).collect()
            } else {
                let options = textwrap::Options::new(width)
                    .word_splitter(textwrap::WordSplitter::NoHyphenation);
                textwrap::wrap(line, options)
                    .into_iter()
                    .map(Into::into)
                    .collect()
            };
            wrapped.extend(rows.iter().map(|row| format!("{quote}{row}\n")));
        }
        assert_eq!(texts(&wrapped), lines, "{wrapped}");
    });
}
