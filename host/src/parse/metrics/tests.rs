use super::*;
use crate::fuzz;

fn read(line: impl AsRef<[u8]>, dialect: Dialect) -> Option<Event> {
    let mut event = Event::default();
    sample(line.as_ref(), dialect, &mut event).then_some(event)
}

fn labels(event: &Event) -> Vec<(&str, &str)> {
    event
        .fields
        .iter()
        .map(|&(name, value)| (event.get(name), event.get(value)))
        .collect()
}

#[test]
fn reads_names_labels_and_values() {
    type Case = (
        &'static str,
        &'static str,
        &'static [(&'static str, &'static str)],
        f64,
    );
    let cases: &[Case] = &[
        ("up 1", "up", &[], 1.0),
        ("job:load:max{} -2.5e+03", "job:load:max", &[], -2500.0),
        (
            r#"wal_bucket{le="+Inf"} 3.7e+06"#,
            "wal_bucket",
            &[("le", "+Inf")],
            3.7e6,
        ),
        (
            "temp\t{ room = \"a\" , side=\"\", }\t +Inf",
            "temp",
            &[("room", "a"), ("side", "")],
            f64::INFINITY,
        ),
        (
            r#"odd{v="} , # \" \\n \n \q"} 4"#,
            "odd",
            &[("v", "} , # \" \\n \n \\q")],
            4.0,
        ),
        (
            r#"{"disk.io", "dev.name"="µ0"} 5"#,
            "disk.io",
            &[("dev.name", "µ0")],
            5.0,
        ),
        (
            r#"{__name__="up", job="etcd"} 0 1700000000000"#,
            "up",
            &[("job", "etcd")],
            0.0,
        ),
        (
            r#"hits_total{p="a"} 7 # {trace="x y"} 1 12.5"#,
            "hits_total",
            &[("p", "a")],
            7.0,
        ),
        (
            ">   > quoted_total{a=\"b\"} 8 \r",
            "quoted_total",
            &[("a", "b")],
            8.0,
        ),
    ];
    for &(line, name, expected, value) in cases {
        let event = read(line, Dialect::Unknown).expect(line);
        assert_eq!(
            (event.get(event.message), &labels(&event)[..], event.value),
            (name, expected, value),
            "{line}"
        );
        assert_eq!(
            (event.kind, event.get(event.raw)),
            (Kind::Sample, line.trim_end_matches('\r'))
        );
    }
    assert!(
        read("ratio NaN", Dialect::Prometheus)
            .unwrap()
            .value
            .is_nan()
    );
    assert_eq!(
        labels(&read(b"up{room=\"caf\xe9\"} 1", Dialect::None).unwrap()),
        [("room", "caf\u{fffd}")]
    );
}

#[test]
fn refuses_what_is_not_a_sample() {
    let lines = [
        "",
        "up",
        "up one",
        "up 1 2 3",
        "up 1 # note",
        "9lives 1",
        "up{a=b} 1",
        r#"up{a="b" c="d"} 1"#,
        r#"up{a="b} 1"#,
        r#"up{"second.name"} 1"#,
        r#"{job="etcd"} 1"#,
        r#"{"level":"info"} 1"#,
        r#"{__name__="native"} {count:4, sum:2.5, [1,2):4} 1700000000000"#,
        "# TYPE up gauge",
    ];
    for line in lines {
        assert_eq!(read(line, Dialect::Unknown), None, "{line}");
    }
}

#[test]
fn among_logs_only_unmistakable_samples_count() {
    for line in [
        "etcd_server_has_leader 0",
        "  up{job=\"a\"} 1",
        "node_load_average 0.5 1700000000000",
    ] {
        assert!(read(line, Dialect::None).is_some(), "{line}");
    }
    for line in [
        "Version 4",
        "exit_code 1",
        "max_open_files: 10",
        "MAX_OPEN_FILES 10",
        "nf_nat_ftp  20480",
        "a_b_c 4 0",
    ] {
        assert!(
            read(line, Dialect::None).is_none() && read(line, Dialect::Unknown).is_some(),
            "{line}"
        );
    }
}

#[test]
fn the_dialect_gives_the_unit_of_time() {
    let cases = [
        ("up 1", Dialect::Prometheus, Stamp::None),
        ("up 1 1500", Dialect::Prometheus, Stamp::Exact(1_500_000)),
        ("up 1 -1500", Dialect::Prometheus, Stamp::Exact(-1_500_000)),
        (
            "up 1 1500",
            Dialect::OpenMetrics,
            Stamp::Exact(1_500_000_000),
        ),
        (
            "up 1 1700000000.123 # {a=\"b\"} 1",
            Dialect::OpenMetrics,
            Stamp::Exact(1_700_000_000_123_000),
        ),
        (
            "up 1 1700000000",
            Dialect::Unknown,
            Stamp::Exact(1_700_000_000_000_000),
        ),
        (
            "up 1 1700000000123",
            Dialect::Unknown,
            Stamp::Exact(1_700_000_000_123_000),
        ),
        (
            "{__name__=\"up\"} 1 60000",
            Dialect::Unknown,
            Stamp::Exact(60_000_000),
        ),
        ("up 1 1e30", Dialect::OpenMetrics, Stamp::None),
    ];
    for (line, dialect, stamp) in cases {
        assert_eq!(read(line, dialect).expect(line).stamp, stamp, "{line}");
    }
}

#[test]
fn sniffs_the_dialect() {
    let cases = [
        (
            "# HELP up Up.\n# TYPE up gauge\nup 1\n",
            true,
            Dialect::Prometheus,
        ),
        (
            "# TYPE up gauge\r\nup 1\r\n# EOF\r\n",
            true,
            Dialect::OpenMetrics,
        ),
        ("up 1 5.5\n# EOF", true, Dialect::OpenMetrics),
        ("# TYPE up gauge\nup 1\nup{jo", false, Dialect::Unknown),
        ("{__name__=\"up\"} 1 5\n", true, Dialect::Unknown),
        ("etcd_server_has_leader 1\n", true, Dialect::Unknown),
        ("cpu 12\nctxt 99\n", true, Dialect::None),
        ("Our scrape:\nup{job=\"a\"} 1\n", true, Dialect::None),
        ("# a shell comment\n", true, Dialect::None),
        ("", true, Dialect::None),
    ];
    for (text, whole_file, dialect) in cases {
        assert_eq!(sniff(text.as_bytes(), whole_file), dialect, "{text}");
    }
}

#[test]
fn knows_comments() {
    for line in [
        "# HELP a likely from slow disk",
        ">  # TYPE a gauge\r",
        "#\tUNIT a seconds",
        "# EOF",
    ] {
        assert!(is_comment(line.as_bytes()), "{line}");
    }
    for line in [
        "# HELPFUL hint",
        "# oc get nodes",
        "#",
        "HELP a",
        "# EOF reached",
    ] {
        assert!(!is_comment(line.as_bytes()), "{line}");
    }
}

#[test]
fn written_samples_read_back() {
    let mut rng = fastrand::Rng::with_seed(7);
    let pieces = ["\\", "\"", "\n", "n", "}", "{", ",", " # ", "=", "é", "x"];
    for _ in 0..2000 {
        let label: String = (0..rng.usize(..8))
            .map(|_| pieces[rng.usize(..pieces.len())])
            .collect();
        let escaped = label
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', "\\n");
        let (value, milliseconds) = (
            rng.f64() * 1e9,
            rng.i64(1_000_000_000_000..4_000_000_000_000),
        );
        let event = read(
            format!("m{{a=\"{escaped}\",b=\"z\"}} {value:e} {milliseconds}"),
            Dialect::None,
        )
        .unwrap();
        assert_eq!(labels(&event), [("a", label.as_str()), ("b", "z")]);
        assert_eq!(
            (event.value, event.stamp),
            (value, Stamp::Exact(milliseconds * 1000))
        );
    }
}

#[test]
fn fuzz_samples() {
    let seeds = [
        r#"a_b_c{d="e\"\\",f="é"} 1.5e3 1700000000000 # {g="h"} 1"#,
        r#"> {__name__="a", "b.c"="d"} NaN 5"#,
    ];
    let tokens = [
        "\\", "\"", "{", "}", ",", "=", " ", "#", "é", "\r", "\n", "1e999", "# EOF",
    ];
    fuzz::run(|rng| {
        let seed = seeds[rng.usize(..seeds.len())];
        let line = fuzz::mutate(rng, seed, &tokens);
        let dialect = sniff(&line, rng.bool());
        if let Some(event) = read(&line, dialect) {
            assert!(!is_comment(&line));
            assert!(String::from_utf8_lossy(&line).starts_with(event.get(event.raw)));
            assert!(event.get(event.message).len() + labels(&event).len() < event.buffer.len());
        }
    });
}
