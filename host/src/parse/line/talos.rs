//! The kernel's log as Talos's API gives it, which Talos itself also writes to.

use super::header::{self, Header, Role, letters, skip_spaces, take};
use super::time;
use crate::parse::{Format, Level};

/// `kern:    info: [2024-07-15T04:55:07.801308742Z]: text`: a facility, a padded level and a time.
pub(super) fn dmesg(text: &str) -> Option<Header<'_>> {
    let (facility, rest) = letters(text);
    if !matches!(facility, "kern" | "user" | "daemon") {
        return None;
    }
    let (level, rest) = letters(skip_spaces(rest.strip_prefix(':')?));
    let rest = rest.strip_prefix(": [")?;
    let (stamp, len) = time::parse_time(rest)?;
    let rest = skip_spaces(rest[len..].strip_prefix("]:")?);
    let header = Header {
        stamp,
        level: header::level(level).or((level == "alert").then_some(Level::Fatal))?,
        ..Header::new(Format::Dmesg, Role::Wrapper, rest)
    };
    Some(match (facility, rest.strip_prefix("[talos] ")) {
        ("kern", _) => Header {
            implied_program: "kernel",
            ..header
        },
        // Talos writes all its lines as warnings, whatever they say.
        (_, Some(message)) => Header {
            program: &rest[1..="talos".len()],
            level: Level::Unknown,
            rest: message,
            ..header
        },
        _ => header,
    })
}

/// The same after the node's address, as `talosctl dmesg` prints it.
pub(super) fn dmesg_of_node(text: &str) -> Option<Header<'_>> {
    let (host, rest) = take(text, |byte| byte.is_ascii_digit() || byte == b'.');
    Some(Header {
        host,
        ..dmesg(rest.strip_prefix(": ")?)?
    })
}

#[cfg(test)]
mod tests {
    use crate::fuzz;
    use crate::parse::{Event, Stamp, line};

    const LINE: &str = "kern:    info: [2024-07-15T04:55:07.801308742Z]: pci 0000:00:01.0: enabled";

    #[test]
    fn the_lines_that_name_a_device_belong_to_the_record() {
        let record = format!("{LINE}\n SUBSYSTEM=pci\n DEVICE=+pci:0000:00:01.0\n");
        let parsed = line::record(
            format!("{record}{LINE}\n").as_bytes(),
            &mut Event::default(),
        );
        assert_eq!(parsed.len, record.len());
    }

    #[test]
    fn fuzz_a_header_always_has_an_exact_or_zoneless_time_and_leaves_the_end_of_its_line() {
        fuzz::run(|rng| {
            let damaged = fuzz::mutate(rng, LINE, &["user: ", "[talos] ", "é", "]:", " ", "1.2: "]);
            let text = String::from_utf8_lossy(&damaged);
            if let Some(header) = super::dmesg(&text).or_else(|| super::dmesg_of_node(&text)) {
                assert!(
                    matches!(header.stamp, Stamp::Exact(_) | Stamp::NoZone(_)),
                    "{text}"
                );
                assert!(text.ends_with(header.rest), "{text}");
            }
        });
    }
}
