//! Reports that hold anything at all.

use serde_json::Value;

use super::*;
use crate::CaseIndex;
use crate::report::{Period, Time};

const HOSTILE: &str = "\x1b]0;x\x07\u{9b}2J\0\u{202e}\u{ffff}\r\n# <img src=x onerror=\"a('b')\"> </pre></script>]]> \
                       {{ 7*7 }} [a](http://evil.example) www.evil.example @admin ``` ` &amp; \\";

/// A report in which every string that may hold anything, and every subject's kind, ends in `text`.
fn planted(text: &str) -> String {
    fn plant(value: &mut Value, text: &str) {
        match value {
            Value::String(string) if string.parse::<jiff::Timestamp>().is_err() => *string += text,
            Value::Array(items) => items.iter_mut().for_each(|item| plant(item, text)),
            Value::Object(fields) => {
                let closed = [
                    "severity",
                    "confidence",
                    "state",
                    "standing",
                    "status",
                    "reach",
                ];
                let open = fields
                    .iter_mut()
                    .filter(|(key, _)| !closed.contains(&key.as_str()));
                open.for_each(|(_, value)| plant(value, text));
                if let Some(subjects) = fields.get_mut("subjects") {
                    subjects[text] = text.into();
                }
            }
            _ => {}
        }
    }
    let (mut report, other) = (slow_disk(), undetermined());
    report.findings[0].rivals = other.findings[0].rivals.clone();
    report.problems = other.problems;
    let mut json = serde_json::to_value(report).unwrap();
    plant(&mut json, text);
    json.to_string()
}

fn hostile() -> Report {
    serde_json::from_str(&planted(HOSTILE)).unwrap()
}

fn both_ways(report: &Report, format: Format) -> [String; 2] {
    [render(report, format), render_verbose(report, format)]
}

#[test]
fn no_format_lets_a_control_character_through() {
    let mut index = CaseIndex::default();
    index.insert(HOSTILE, &hostile());
    index.insert(
        "other",
        &Report::of_failure(&crate::Error::System(HOSTILE.into())),
    );
    let reports = Format::ALL
        .into_iter()
        .flat_map(|format| both_ways(&hostile(), format));
    for text in reports.chain([index.to_html(), index.to_json()]) {
        let is_active =
            |letter: char| (letter.is_control() && letter != '\n') || letter == '\u{202e}';
        assert_eq!(text.lines().find(|line| line.contains(is_active)), None);
    }
}

#[test]
fn json_keeps_hostile_text_exactly() {
    assert_eq!(
        serde_json::from_str::<Report>(&render(&hostile(), Format::Json)).unwrap(),
        hostile()
    );
}

#[test]
fn hostile_text_adds_no_html() {
    let harmless = serde_json::from_str(&planted("x `y` z")).unwrap();
    let tag = regex::Regex::new(r#"</?\w+| \w+=""#).unwrap();
    let markup = |page: &str| {
        std::collections::BTreeSet::from_iter(
            tag.find_iter(page).map(|tag| tag.as_str().to_owned()),
        )
    };
    let page = render_verbose(&hostile(), Format::Html);
    assert_eq!(
        markup(&page),
        markup(&render_verbose(&harmless, Format::Html))
    );
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(page.contains("&lt;img src=x") && page.contains("{{ 7*7 }}"));
}

#[test]
fn junit_is_well_formed_and_keeps_the_text() {
    for xml in both_ways(&hostile(), Format::Junit) {
        let document = roxmltree::Document::parse(&xml).unwrap();
        let failure = document
            .descendants()
            .find(|node| node.has_tag_name("failure"))
            .unwrap();
        assert!(
            failure
                .attribute("message")
                .unwrap()
                .contains("<img src=x onerror=\"a('b')\"> </pre></script>]]>")
        );
    }
}

/// What is left of Markdown without its code spans and fences, each of which ends at a run as long as its first.
fn outside_code(mut markdown: &str) -> String {
    let runs = regex::Regex::new("`+").unwrap();
    let mut outside = String::new();
    while let Some(opening) = runs.find(markdown) {
        outside += &markdown[..opening.start()];
        markdown = &markdown[opening.end()..];
        let closing = runs
            .find_iter(markdown)
            .find(|run| run.len() == opening.len())
            .expect("unclosed code");
        assert!(
            markdown.starts_with("text\n") || !markdown[..closing.start()].contains('\n'),
            "{markdown}"
        );
        markdown = &markdown[closing.end()..];
    }
    outside + markdown
}

#[test]
fn in_markdown_hostile_text_stands_only_in_code() {
    let mut random = fastrand::Rng::with_seed(6);
    let pieces = [
        "`", "``", " ", " ", "<b>", "@a", "[a](b)", "(", ")", ".", "www.a.b", "\\", "&lt;", "_a_",
        "\n", "a",
    ];
    let jumbles =
        (0..30).map(|_| String::from_iter((0..12).map(|_| pieces[random.usize(..pieces.len())])));
    let own_tags = regex::Regex::new("</?(details|summary)>").unwrap();
    for text in jumbles.chain([HOSTILE.to_owned()]) {
        let markdown = render_verbose(
            &serde_json::from_str(&planted(&text)).unwrap(),
            Format::Markdown,
        );
        let outside = outside_code(&own_tags.replace_all(&markdown, ""));
        assert!(
            !outside.contains(['<', '[', '@', '\\', '&', '_']),
            "{text:?}: {outside}"
        );
        assert!(
            !outside.contains("www.") && !outside.contains("://"),
            "{text:?}: {outside}"
        );
    }
}

#[test]
fn a_secret_edited_into_a_saved_report_is_in_no_format() {
    let saved = planted(" https://admin:tr0ub4dor-horse@registry.example/v2");
    let report = Report::from_json(&saved).unwrap();
    for text in Format::ALL
        .into_iter()
        .flat_map(|format| both_ways(&report, format))
    {
        assert!(
            text.contains("registry.example") && !text.contains("tr0ub4dor"),
            "{text}"
        );
    }
}

#[test]
fn dangling_ids_and_cycles_hide_no_alarm() {
    let mut random = fastrand::Rng::with_seed(4);
    let ids = ["0", "1", "2", "3", "4", "5", "gone"];
    let templates = ["churn", "churn", "clock", "acl"].map(|original| copy_of(original, "", &[]));
    for _ in 0..40 {
        let mut some_ids = || {
            Vec::from_iter(
                ids.iter()
                    .filter(|_| random.u8(..3) == 0)
                    .map(ToString::to_string),
            )
        };
        let mut report = Report {
            root_causes: some_ids(),
            ..healthy()
        };
        for id in &ids[..6] {
            let caused_by = some_ids();
            let template = templates[caused_by.len() % templates.len()].clone();
            report.findings.push(Finding {
                id: id.to_string(),
                title: format!("fault {id}."),
                caused_by,
                ..template
            });
        }
        let outline = crate::render::outline::Outline::new(&report);
        let mut shown = Vec::from_iter(outline.findings(true).map(|finding| finding.id.as_str()));
        shown.sort_unstable();
        assert_eq!(shown, ids[..6]);
        for format in FOR_PEOPLE {
            let text = render_verbose(&report, format);
            assert!(
                report.alarms().all(|alarm| text.contains(&alarm.title)),
                "{format}: {text}"
            );
        }
    }
}

#[test]
fn a_very_long_chain_does_not_overflow_the_stack() {
    let template = copy_of("churn", "", &[]);
    let link = |at: i32| Finding {
        id: at.to_string(),
        caused_by: vec![(at - 1).to_string()],
        ..template.clone()
    };
    let report = Report {
        findings: (0..30_000).map(link).collect(),
        ..healthy()
    };
    assert!(render(&report, Format::Text).contains("and 29,991 more"));
}

#[test]
fn extreme_numbers_and_times_are_drawn_inside_the_picture() {
    let [early, late] = [jiff::Timestamp::MIN, jiff::Timestamp::MAX].map(Time);
    let coordinate = regex::Regex::new(r#" (?:x|y|y1|cx|cy|width)="([^"]*)%""#).unwrap();
    for value in [
        f64::NAN,
        f64::INFINITY,
        f64::MAX,
        f64::MIN,
        f64::MIN_POSITIVE,
        0.0,
    ] {
        let mut report = Report {
            period: Some(Period {
                first: late,
                last: early,
            }),
            ..slow_disk()
        };
        report
            .sources
            .iter_mut()
            .for_each(|source| source.lines = u64::MAX);
        let disk = &mut report.findings[0];
        disk.periods = vec![
            Period {
                first: late,
                last: early,
            },
            Period {
                first: early,
                last: late,
            },
        ];
        disk.measurements[0].value = value;
        disk.series[0].threshold = Some(value);
        disk.series[0].points = vec![(early, value), (late, -value), (late, 1.0)];
        assert!(
            Format::ALL
                .into_iter()
                .all(|format| render(&report, format).contains("too slow for etcd"))
        );
        for found in coordinate.captures_iter(&render(&report, Format::Html)) {
            assert!(
                (0.0..=100.0).contains(&found[1].parse::<f64>().unwrap()),
                "{value}: {}",
                &found[0]
            );
        }
    }
}
