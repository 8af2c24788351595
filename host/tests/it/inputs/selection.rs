//! Searching raw bytes first must find exactly what parsing every line finds.

use std::time::{Duration, Instant};

use whydown::Input;

use crate::common::{self, Workspace};

const PACK: &str = r#"
format: 1
name: probe
version: 1.0.0
summary: Counts lines
rules:
  - name: plain
    title: A plain literal
    match: [the needle is here, registry.example/app]
  - name: escaped
    title: A literal that encoders change
    match: ['said "a->b" in /tmp']
  - name: short
    title: A short literal
    match: [zq9]
"#;

/// One or more lines that hide a literal, or nearly do.
fn record(random: &mut fastrand::Rng, second: usize) -> String {
    let texts = [
        "the needle is here",
        "said \"a->b\" in /tmp",
        "zq9",
        "registry.example/app",
        "the needle is elsewhere",
        "nothing at all",
    ];
    let text = texts[random.usize(..texts.len())];
    let json = serde_json::to_string(text)
        .unwrap()
        .replace('>', "\\u003e")
        .replace('/', ["/", "\\/"][random.usize(..2)]);
    let time = format!(
        "2024-03-08T{:02}:{:02}:{:02}.123456789Z",
        second / 3600 % 24,
        second / 60 % 60,
        second % 60
    );
    let (front, back) = text.split_at(random.usize(1..text.len()));
    match random.usize(..14) {
        0 => format!("{{\"level\":\"warn\",\"ts\":\"{time}\",\"msg\":{json}}}"),
        1 => format!("{time} stderr P {front}\n{time} stdout F between\n{time} stderr F {back}"),
        2 => [front.to_owned(), format!("{back}\n")]
            .map(|log| {
                serde_json::json!({"log": log, "stream": "stdout", "time": time}).to_string()
            })
            .join("\n"),
        3 => format!("{front}\x1b[1;31m{back}\x1b[0m"),
        4 => format!(
            "Mar 08 10:00:{:02} m0 kubelet[7]: it began\n                      {text}",
            second % 60
        ),
        5 => format!("time=\"{time}\" level=error msg={json}"),
        6 => format!(
            "{{\"__REALTIME_TIMESTAMP\":\"1709892000000000\",\"MESSAGE\":{:?}}}",
            text.as_bytes()
        ),
        7 => format!("    {text}"),
        8 => format!("{time} stderr P {front}"),
        9 => format!("E0308 10:00:00.000001       1 a.go:1] \"failed\" err=<\n\t{text}\n >"),
        10 => format!(
            "apiVersion: v1\nkind: Event\nmetadata:\n  name: e{second}\nlastTimestamp: \"2024-03-08T10:00:00Z\"\nmessage: {json}\n"
        ),
        11 => "padding ".repeat(random.usize(..400)),
        _ => text.into(),
    }
}

/// `WHYDOWN_FUZZ_SECONDS` makes it go on for that long.
#[test]
fn selection_never_changes_a_result() {
    let space = Workspace::new();
    let builder = common::builder()
        .without_builtin_plugins()
        .plugins(space.write("probe.yaml", PACK).path("probe.yaml"));
    let (selecting, parsing) = (
        builder.clone().build().unwrap(),
        builder.parse_every_line().build().unwrap(),
    );
    assert_eq!(selecting.load_failures(), []);
    let seconds =
        std::env::var("WHYDOWN_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    for seed in (0..).take_while(|seed| *seed < 6 || Instant::now() < end) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text: Vec<u8> = (0..2500)
            .flat_map(|second| (record(&mut random, second) + "\n").into_bytes())
            .collect();
        for _ in 0..seed % 3 * 200 {
            let at = random.usize(..text.len());
            text[at] = b"\0\n\r\t \"\\{:\x1b\xe9"[random.usize(..11)];
        }
        let [selected, parsed] = [&selecting, &parsing].map(|analyzer| {
            analyzer
                .analyze([Input::reader("a.log", std::io::Cursor::new(text.clone()))])
                .unwrap()
        });
        assert!(selected.plugins[0].events > 800, "seed {seed}");
        assert_eq!(selected, parsed, "seed {seed}");
    }
}

#[test]
fn threads_that_share_one_file_find_what_one_thread_finds() {
    let space = Workspace::new();
    let mut random = fastrand::Rng::with_seed(1);
    space.write("probe.yaml", PACK).write(
        "a.log",
        (0..12_000)
            .map(|second| record(&mut random, second) + "\n")
            .collect::<String>(),
    );
    let [alone, shared] = ["1", "8"].map(|jobs| {
        space.analyze(&[
            "a.log",
            "--plugins",
            "probe.yaml",
            "--only",
            "probe",
            "--jobs",
            jobs,
        ])
    });
    assert!(alone.plugins[0].events > 4000);
    assert_eq!(alone, shared);
}
