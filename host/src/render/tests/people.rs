//! What a reader sees.

use super::*;
use crate::report::{Evidence, NotChecked, Unread};

#[test]
fn the_terminal_report_of_a_known_cause() {
    assert_eq!(
        render(&slow_disk(), Format::Text),
        include_str!("../../../tests/reports/slow-disk.txt")
    );
}

#[test]
fn the_terminal_report_of_an_undetermined_cause() {
    assert_eq!(
        render(&undetermined(), Format::Text),
        include_str!("../../../tests/reports/undetermined.txt")
    );
}

#[test]
fn the_markdown_report_of_a_known_cause() {
    assert_eq!(
        render(&slow_disk(), Format::Markdown),
        include_str!("../../../tests/reports/slow-disk.md")
    );
}

#[test]
fn only_commands_overflow_the_width_and_they_stay_whole() {
    let command = "fio --rw=write --ioengine=sync --fdatasync=1 --directory=/var/lib/etcd --size=22m --bs=2300";
    for width in 60..=130 {
        let options = RenderOptions {
            width: Some(width),
            ..RenderOptions::default()
        };
        let text = slow_disk().render(Format::Text, &options);
        let (commands, others): (Vec<_>, Vec<_>) = text
            .lines()
            .partition(|line| line.trim().starts_with(command));
        assert_eq!(commands.len(), 1);
        assert!(
            others.iter().all(|line| line.chars().count() <= width),
            "at {width}:\n{text}"
        );
    }
}

#[test]
fn colour_changes_nothing_else() {
    let colored = slow_disk().render(
        Format::Text,
        &RenderOptions {
            color: true,
            ..RenderOptions::default()
        },
    );
    let escapes = regex::Regex::new("\x1b\\[[0-9;]*m").unwrap();
    assert!(escapes.is_match(&colored));
    assert_eq!(
        escapes.replace_all(&colored, ""),
        render(&slow_disk(), Format::Text)
    );
}

#[test]
fn notes_show_only_when_verbose() {
    for format in FOR_PEOPLE {
        assert!(
            !render(&slow_disk(), format).contains("restarted as planned"),
            "{format}"
        );
        assert!(
            render_verbose(&slow_disk(), format).contains("restarted as planned"),
            "{format}"
        );
    }
}

#[test]
fn verbose_text_abridges_nothing() {
    for report in [slow_disk(), undetermined()] {
        let text = render_verbose(&report, Format::Text);
        assert!(!text.contains("Abridged") && !text.contains('…'), "{text}");
        let of_rivals = report
            .findings
            .iter()
            .flat_map(|finding| &finding.rivals)
            .flat_map(|rival| &rival.evidence);
        for quote in report
            .findings
            .iter()
            .flat_map(|finding| &finding.evidence)
            .chain(of_rivals)
        {
            assert!(
                text.contains(&format!(
                    "{}:{}",
                    quote.source.rsplit('/').next().unwrap(),
                    quote.line
                )),
                "{text}"
            );
        }
    }
}

#[test]
fn an_incomplete_run_never_reads_as_healthy() {
    let with_problems = Report {
        problems: undetermined().problems,
        ..healthy()
    };
    let with_failed_plugin = Report {
        plugins: undetermined().plugins,
        ..healthy()
    };
    for format in [Format::Text, Format::Markdown, Format::Html] {
        assert!(render(&healthy(), format).contains("No ongoing fault found"));
        for report in [
            &with_problems,
            &with_failed_plugin,
            &Report {
                complete: false,
                ..healthy()
            },
        ] {
            let text = render(report, format);
            assert!(
                text.contains("Analysis incomplete") && !text.contains("No ongoing fault"),
                "{text}"
            );
        }
    }
}

#[test]
fn a_large_healthy_bundle_fits_one_screen() {
    let mut report = healthy();
    for index in 0..40 {
        let long = Finding {
            title: "a long story ".repeat(12),
            ..copy_of("clock", &format!("r{index}"), &[])
        };
        report
            .findings
            .extend([long, copy_of("acl", &format!("l{index}"), &[])]);
        report.unread.push(Unread {
            path: format!("{index}.bin"),
            reason: format!("binary of kind {index}"),
        });
        report
            .assumptions
            .push(format!("The year of file {index} is 2024."));
        let reason = format!("no evidence of kind {index}");
        report.not_checked.push(NotChecked {
            rule: "certs/expired".into(),
            reason,
            collect: String::new(),
        });
    }
    let text = render(&report, Format::Text);
    assert!(text.lines().count() < 24, "{text}");
    assert!(
        text.contains("and 37 more") && text.contains("--verbose"),
        "{text}"
    );
}

#[test]
fn one_fault_on_many_nodes_does_not_crowd_out_another() {
    let mut report = healthy();
    report
        .findings
        .extend((0..50).map(|index| copy_of("disk", &index.to_string(), &[])));
    report.findings.push(copy_of("pull", "other", &[]));
    report.root_causes = report
        .findings
        .iter()
        .map(|finding| finding.id.clone())
        .collect();
    let text = render(&report, Format::Text);
    assert!(
        text.contains("Root cause 2 (confirmed): fault other.") && text.contains("and 41 more"),
        "{text}"
    );
    assert!(text.lines().count() < 50, "{text}");
}

#[test]
fn an_effect_of_two_root_causes_is_drawn_once() {
    let findings = vec![
        copy_of("disk", "a", &[]),
        copy_of("pull", "b", &[]),
        copy_of("churn", "c", &["a", "b"]),
    ];
    let text = render(
        &Report {
            findings,
            root_causes: vec!["a".into(), "b".into()],
            ..healthy()
        },
        Format::Text,
    );
    assert_eq!(text.matches("└─ fault c.").count(), 1, "{text}");
    assert!(
        text.lines()
            .any(|line| line.contains("fault c.") && line.ends_with("shown above")),
        "{text}"
    );
}

#[test]
fn a_line_that_differs_only_in_numbers_is_cited_but_not_quoted() {
    let mut report = slow_disk();
    let like = |line, text: &str| Evidence {
        source: "b.log".into(),
        line,
        text: text.into(),
        ..Evidence::default()
    };
    report.findings[0].evidence.extend([
        like(5, "sync duration of 1.4s, expected less than 1s"),
        like(6, "write duration of 1.7s, expected less than 1s"),
    ]);
    let text = render(&report, Format::Text);
    assert!(
        text.contains("Similar: b.log:5\n") && !text.contains("1.4s") && text.contains("1.7s"),
        "{text}"
    );
    assert!(render_verbose(&report, Format::Text).contains("1.4s"));
}

#[test]
fn a_suspect_points_to_the_step_that_has_its_command() {
    let mut report = undetermined();
    report.findings[0].next_steps = vec![
        "Run `etcdctl version`.".into(),
        "Run `etcdctl endpoint status`.".into(),
    ];
    let text = render(&report, Format::Text);
    assert_eq!(text.matches("To decide: step").count(), 1, "{text}");
    assert!(text.contains("To decide: step 2 below."), "{text}");
}
