//! The commands that a page offers to copy.

use std::borrow::Cow;

use crate::names::on_disk;
use crate::report::Evidence;

/// What the command line calls it.
const STANDARD_INPUT: &str = "stdin";
/// Programs that advice names without arguments. Any other single word in backticks is a file, a key or a flag.
const RUN_BARE: &[&str] = &[
    "date",
    "df",
    "dmesg",
    "findmnt",
    "free",
    "getenforce",
    "hostname",
    "hostnamectl",
    "id",
    "iptables-save",
    "lsblk",
    "lscpu",
    "lsmod",
    "mount",
    "nproc",
    "reboot",
    "resolvectl",
    "sestatus",
    "timedatectl",
    "top",
    "uptime",
];

/// Whether code in a finding's prose is something to run, and not `key: value` or a message.
pub(super) fn is_command(code: &str) -> bool {
    let Some((program, _)) = code.split_once(' ') else {
        return RUN_BARE.contains(&code);
    };
    let sets_variable = program.contains('=');
    let is_name = program.starts_with(|it: char| it.is_ascii_lowercase() || "./~(".contains(it));
    (is_name || sets_variable) && !program.ends_with([':', ','])
}

/// Prints the lines around a quote, in the folder that the page's paths are relative to. `None` for standard input,
/// which is gone.
pub(super) fn show(quote: &Evidence) -> Option<String> {
    let path = on_disk(&quote.source);
    let place = format!("{}:{}", quote.source, quote.line);
    let end_of_options = if path.starts_with('-') { "-- " } else { "" };
    (path != STANDARD_INPUT).then(|| {
        format!(
            "whydown show {end_of_options}{} {}",
            shell_word(path),
            shell_word(&place)
        )
    })
}

/// A file's name comes from the evidence, and must not run when it is pasted.
fn shell_word(text: &str) -> Cow<'_, str> {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "-_./:,+@".contains(it);
    if text.chars().all(is_plain) {
        return text.into();
    }
    // Inside quotes fish takes a backslash as an escape, and other shells do not.
    let escaped = text.chars().map(|letter| match letter {
        '\'' | '\\' => format!("'\\{letter}'"),
        _ => letter.to_string(),
    });
    format!("'{}'", String::from_iter(escaped)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_told_from_other_code() {
        for command in [
            "df -h",
            "uptime",
            "lscpu; uname -r",
            "KUBECONFIG=a oc get co",
        ] {
            assert!(is_command(command), "{command}");
        }
        for other in [
            "maxPods",
            "--node-ip",
            "cgroupDriver: systemd",
            "No route to host",
        ] {
            assert!(!is_command(other), "{other}");
        }
    }

    #[test]
    fn a_files_name_stays_one_word() {
        let command = |source: &str| {
            show(&Evidence {
                source: source.into(),
                line: 7,
                ..Evidence::default()
            })
        };
        assert_eq!(
            command("mg.tar!/a.log").unwrap(),
            "whydown show mg.tar 'mg.tar!/a.log:7'"
        );
        assert_eq!(
            command("-it's $x").unwrap(),
            r"whydown show -- '-it'\''s $x' '-it'\''s $x:7'"
        );
        assert_eq!(command(STANDARD_INPUT), None);
    }
}
