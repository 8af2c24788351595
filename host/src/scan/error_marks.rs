//! Finds, in raw bytes, the lines that may be errors. Only those are parsed to learn their level.

use super::literals::Hit;

/// Levels in small letters, which are sought with all other literals.
pub(super) const LITERALS: &[&str] = &[
    "level=error",
    "level=fatal",
    "level=panic",
    "level\":\"error",
    "level\":\"fatal",
    "level\":\"panic",
    "level\": \"error",
    "level\": \"fatal",
    "severity\":\"error",
    "PRIORITY\":\"2",
    "PRIORITY\":\"3",
    "fatal error: ",
    "panic: ",
    "\terror\t",
    "<error> ",
    "[error] ",
    // klog's JSON has no level.
    "\"err\":\"",
];

/// Levels in capitals, and how programs without levels begin an error.
const CAPITALS: [&[u8]; 7] = [
    b"ERRO",
    b"ERR|",
    b"EMER",
    b"FATA",
    b"FAILED",
    b"Error: ",
    b"Exception",
];

/// Adds a hit of `literal` for each mark that begins with a capital. Those are rare enough to be looked at one by one.
pub(super) fn find(text: &[u8], literal: u32, hits: &mut Vec<Hit>) {
    let marks = memchr::memchr3_iter(b'E', b'F', b'|', text).filter(|at| is_mark(text, *at));
    hits.extend(marks.map(|start| Hit { start, literal }));
}

/// Whether an analysis would take this line for an error, should it have no level.
pub(crate) fn has_error_mark(line: &str) -> bool {
    let mut hits = Vec::new();
    find(line.as_bytes(), 0, &mut hits);
    !hits.is_empty() || LITERALS.iter().any(|mark| line.contains(mark))
}

fn is_mark(text: &[u8], at: usize) -> bool {
    match &text[at..] {
        [b'|', ..] => text[..at].ends_with(b" E ") || text[..at].ends_with(b" C "),
        // klog's `E0304 `.
        [
            _,
            b'0' | b'1',
            b'0'..=b'9',
            b'0'..=b'3',
            b'0'..=b'9',
            b' ',
            ..,
        ] => true,
        rest @ [_, b'R' | b'M' | b'A' | b'r' | b'x', ..] => {
            CAPITALS.iter().any(|mark| rest.starts_with(mark))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_of_each_format_are_marked_and_other_levels_are_not() {
        for (error, other) in [
            (
                "E0304 08:15:02.1 1 a.go:1] x",
                "I0304 08:15:02.1 1 a.go:1] x",
            ),
            ("F1231 08:15:02.1 1 a.go:1] x", "id=F1299 x"),
            ("10:00:00.1 C | etcdmain: x", "10:00:00.1 I | etcdmain: x"),
            ("Z|00042|bridge|ERR|x", "Z|00042|bridge|INFO|x"),
            ("[ERROR][61] a.go 1: x", "[INFO][61] a.go 1: Error x"),
            (r#"{"level":"fatal"}"#, r#"{"level":"info","error":"x"}"#),
            ("ValueError: x", "Errors 0"),
        ] {
            assert!(has_error_mark(error) && !has_error_mark(other), "{error}");
        }
    }
}
