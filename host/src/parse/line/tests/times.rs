use super::show;
use crate::parse::Stamp;
use crate::parse::line::parse_time;

#[test]
fn reads_a_time_and_says_where_it_ends() {
    for (time, after, expected) in [
        ("2024-02-29T23:59:59Z", " x", "2024-02-29T23:59:59Z"),
        (
            "2021-08-03 12:11:56.915 +0200",
            " CEST m=+1.65",
            "2021-08-03T10:11:56.915Z",
        ),
        ("2021-08-03 12:11:56 UTC", ".", "2021-08-03T12:11:56Z"),
        (
            "2021-08-03T12:11:56.123456789-03:30",
            "",
            "2021-08-03T15:41:56.123456Z",
        ),
        ("2021/08/03 12:11:56", " ESTABLISHED", "2021-08-03T12:11:56"),
        ("2021-08-03 12:11:56", " -1234 left", "2021-08-03T12:11:56"),
        ("2021-08-03 12:11:56", ", then", "2021-08-03T12:11:56"),
    ] {
        let (stamp, len) = parse_time(&format!("{time}{after}")).unwrap();
        assert_eq!((show(stamp).as_str(), len), (expected, time.len()));
    }
}

#[test]
fn refuses_what_the_calendar_lacks() {
    for text in [
        "2100-02-29T00:00:00Z",
        "2024-13-01T00:00:00Z",
        "2024-01-01T24:00:00Z",
        "0001-01-01T00:00:00Z",
        "2024-01-01",
    ] {
        assert_eq!(parse_time(text), None, "{text}");
    }
}

#[test]
fn agrees_with_jiff() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let micros = random.i64(100_000_000_000..30_000_000_000_000_000);
        let offset = jiff::tz::Offset::from_seconds(random.i32(-48..=56) * 900).unwrap();
        let text = jiff::Timestamp::from_microsecond(micros)
            .unwrap()
            .display_with_offset(offset)
            .to_string();
        assert_eq!(
            parse_time(&text),
            Some((Stamp::Exact(micros), text.len())),
            "{text}"
        );
    }
}
