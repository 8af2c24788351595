//! Single lines of every format, clean and as people save them.

use super::{parse, show, summary};

/// Each line of `lines.txt` with its summary.
pub(super) fn table() -> Vec<(String, String)> {
    let rows = include_str!("lines.txt")
        .lines()
        .filter(|row| !row.is_empty() && !row.starts_with("# "));
    let rows: Vec<_> = rows
        .map(|row| row.replace('⇥', "\t").replace('↵', "\n"))
        .collect();
    let (pairs, []) = rows.as_chunks() else {
        panic!("a line has no summary")
    };
    pairs
        .iter()
        .map(|[line, expected]| (line.clone(), expected.clone()))
        .collect()
}

#[test]
fn every_format_and_stack() {
    for (line, expected) in table() {
        let parsed = parse(format!("{line}\nnext line\n"));
        assert_eq!(summary(&parsed), expected, "{line}");
        assert_eq!(
            (parsed.0.get(parsed.0.raw), parsed.1.len),
            (line.as_str(), line.len() + 1)
        );
    }
}

#[test]
fn saved_lines_parse_like_clean_ones() {
    let damage = [
        ("", "\r\n"),
        ("\u{feff}", ""),
        ("\0\0\0", "\0\n"),
        ("\x1b[1;31m", "\x1b[0m\x1b[K\r\n"),
        ("\x1b]0;title\x07\x1b(B", "\n"),
        ("\x1e", "\n"),
        ("[0m", "\n"),
        ("^[[32m", "\n"),
        ("> ", "\n"),
        (" > >\t", "  \n"),
        ("    ", "\n"),
        ("\u{a0}\u{a0}", "\n"),
        ("50% done\r", "\n"),
    ];
    for (line, expected) in table() {
        assert_eq!(summary(&parse(line.replace(' ', "\u{a0}"))), expected);
        for (before, after) in damage {
            let saved = format!("{before}{line}{after}");
            assert_eq!(summary(&parse(&saved)), expected, "{saved:?}");
        }
    }
}

#[test]
fn raw_keeps_all_but_colour_codes_and_line_ends() {
    let (event, _) = parse("> \x1b[31mERROR\x1b[0m \x1b]8;;http://a\x1b\\link\x1b]8;;\x1b\\ \r\n");
    assert_eq!(event.get(event.raw), "> ERROR link ");
}

#[test]
fn bytes_that_are_not_utf8_are_replaced() {
    let (event, _) = parse(b"took 5\xb5s \x93now\x94, 6\xc2\xb5s \xc3\xa0");
    assert_eq!(
        event.get(event.message),
        "took 5\u{fffd}s \u{fffd}now\u{fffd}, 6µs à"
    );
}

#[test]
fn text_is_what_the_innermost_program_wrote() {
    for (wrapper, written) in [
        (
            "> Oct 02 02:14:14 m0 kubelet[812]: ",
            "E1002 02:14:14.000000 812 a.go:1] failed",
        ),
        (
            "2024-05-26T01:55:53.3Z stderr F ",
            r#"{"level":"info","ts":1727835254.5,"msg":"a"}"#,
        ),
        (
            "2024-05-26T01:55:53.123456789Z ",
            "2024/05/26 01:55:53 plain",
        ),
        (
            "2020-03-28T14:29:48.6915791Z 14:29:48 INFO tool - ",
            "ok: [m0]",
        ),
        ("Oct 02 02:14:14 m0 sh[1]: ", "plain"),
    ] {
        let (event, _) = parse(format!("{wrapper}{written}"));
        assert_eq!(event.get(event.text), written);
    }
    let (event, _) = parse(
        r#"{"log":"level=info msg=\"a\"\n","stream":"stdout","time":"2024-05-26T01:55:53Z"}"#,
    );
    assert_eq!(event.get(event.text), r#"level=info msg="a""#);
}

#[test]
fn lines_reveal_the_year_and_zone() {
    for (line, dated, offset) in [
        (
            "-- Logs begin at Mon 2020-12-28 10:00:00 CET, end at Sat 2021-01-02 09:00:00 CET. --",
            "2021-01-02T08:00:00Z",
            Some(3600),
        ),
        (
            "-- Journal begins at Mon 2020-12-28 10:00:00 UTC. --",
            "2020-12-28T10:00:00Z",
            Some(0),
        ),
        (
            "-- Journal begins at Mon 2020-12-28 10:00:00 IST, ends at Mon 2020-12-28 11:00:00 IST. --",
            "2020-12-28T11:00:00",
            None,
        ),
        (
            r#"Jan 01 05:15:01 m0 a[1]: time="2022-12-31T23:45:00Z" level=info msg=a"#,
            "2022-12-31T23:45:00Z",
            Some(19_800),
        ),
        (
            r#"Feb 28 20:00:00 m0 a[1]: time="2023-03-01T04:00:00Z" level=info msg=a"#,
            "2023-03-01T04:00:00Z",
            Some(-28_800),
        ),
        (
            r#"Mar 01 04:07:00 m0 a[1]: time="2023-03-01T04:00:00Z" level=info msg=late"#,
            "2023-03-01T04:00:00Z",
            None,
        ),
        (
            r#"Mar 09 04:00:00 m0 a[1]: time="2023-03-01T04:00:00Z" level=info msg=old"#,
            "2023-03-01T04:00:00Z",
            None,
        ),
        ("Mar 01 04:00:00 m0 a[1]: nothing", "", None),
    ] {
        let (_, parsed) = parse(line);
        assert_eq!(
            (show(parsed.dated).as_str(), parsed.offset),
            (dated, offset),
            "{line}"
        );
    }
}

#[test]
fn peeling_stops_at_a_fixed_depth() {
    let (event, _) = parse("[pod/a/b] ".repeat(1000) + "end");
    assert_eq!(event.get(event.message), "[pod/a/b] ".repeat(992) + "end");
}
