use whydown::Input;

use super::showcase;
use crate::common;

fn each_line(text: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    text.lines()
        .map(|line| change(line) + "\n")
        .collect::<String>()
        .into_bytes()
}

#[test]
fn files_as_people_save_them_give_the_findings_of_clean_ones() {
    type Save = fn(&str) -> Vec<u8>;
    let ways: [(&str, Save); 11] = [
        ("clean", |text| text.into()),
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("BOM", |text| format!("\u{feff}{text}").into()),
        ("UTF-16", |text| {
            format!("\u{feff}{}", text.replace('\n', "\r\n"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        }),
        ("Latin-1", |text| {
            text.replace("\"caller\"", "\"room\":\"caf\u{e9}\",\"caller\"")
                .chars()
                .map(|c| c as u8)
                .collect()
        }),
        ("NULs", |text| {
            [&[0; 5000], text.as_bytes(), &[0; 100]].concat()
        }),
        ("colour", |text| {
            if text.starts_with('{') {
                each_line(text, |line| format!("\x1b[33m{line}\x1b[0m"))
            } else {
                text.into()
            }
        }),
        ("quoted", |text| each_line(text, |line| format!("> {line}"))),
        ("indented", |text| {
            each_line(text, |line| format!("    {line}"))
        }),
        ("fenced", |text| {
            format!("What we got:\n\n```\n{text}```\nAny idea?").into()
        }),
        ("no final newline", |text| text.trim_end().into()),
    ];
    let analyzer = common::builder().build().unwrap();
    let outline = |save: Save| {
        let input = |(name, content): (&str, Vec<u8>)| {
            Input::reader(
                name,
                std::io::Cursor::new(save(&String::from_utf8(content).unwrap())),
            )
        };
        let report = analyzer.analyze(showcase().into_iter().map(input)).unwrap();
        assert!(report.complete);
        report
            .findings
            .into_iter()
            .map(|finding| {
                (
                    finding.title,
                    finding.confidence,
                    finding.count,
                    finding.first_seen,
                )
            })
            .collect::<Vec<_>>()
    };
    let clean = outline(ways[0].1);
    assert!(clean.len() >= 3);
    for (way, save) in ways {
        assert_eq!(outline(save), clean, "{way}");
    }
}

#[test]
fn an_events_file_is_known_with_sorted_keys_and_under_a_title() {
    let space = crate::common::Workspace::new();
    let events = space
        .write("api.log", super::FAULT)
        .run(&["events", "api.log"])
        .stdout;
    let sort = |line| {
        format!(
            "{}\n",
            serde_json::from_str::<serde_json::Value>(line).unwrap()
        )
    };
    space
        .write("sorted", events.lines().map(sort).collect::<String>())
        .write("titled", format!("Events:\n{events}"));
    for (name, is_complete) in [("sorted", true), ("titled", false)] {
        let report = space.analyze(&[name]);
        assert_eq!(
            (
                report.findings[0].evidence[0].source.as_str(),
                report.complete
            ),
            ("api.log", is_complete)
        );
    }
}

#[test]
fn a_byte_order_mark_in_pushed_text_changes_nothing() {
    let analyzer = common::builder().build().unwrap();
    let findings = |mark: &str| {
        let mut session = analyzer.session();
        for (name, content) in showcase() {
            session.push_text(name, &[mark.as_bytes(), &content].concat());
        }
        Vec::from_iter(
            session
                .finish()
                .unwrap()
                .findings
                .into_iter()
                .map(|finding| (finding.title, finding.confidence)),
        )
    };
    assert!(findings("").len() >= 3);
    assert_eq!(findings("\u{feff}"), findings(""));
}
