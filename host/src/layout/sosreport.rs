//! The sosreport: one machine's files, and the output of commands under their mangled command lines.

use super::Identity;
use super::clock::{self, SECOND};
use super::clues::{Bundle, Clues, Fact};
use super::names::{uncompressed, unit};

/// The name at the top is a symlink to one of the next two, which differ by version.
const HOSTNAME_FILES: [&str; 4] = [
    "hostname",
    "sos_commands/host/hostname",
    "sos_commands/general/hostname",
    "etc/hostname",
];

const CLOCK_FILES: [&str; 6] = [
    "sos_commands/date/date_--utc",
    "sos_commands/date/date",
    "sos_commands/general/date",
    "sos_commands/date/timedatectl",
    "sos_commands/systemd/timedatectl",
    "date",
];

/// Every zone is a multiple of this from UTC, and the commands run within far less of each other.
const ZONE_STEP: i64 = 15 * 60;
const MAX_OFFSET: i64 = 14 * 3600;

/// Reads the output of `date` or `timedatectl`.
pub(super) fn clock(text: &str) -> Option<Fact> {
    let labelled = |label| {
        text.lines()
            .find_map(|line| clock::shown_by_date(line.trim_start().strip_prefix(label)?))
    };
    if let Some(local) = labelled("Local time:") {
        return Some(Fact::Clock {
            local: Some(local),
            utc: labelled("Universal time:"),
        });
    }
    let line = text.lines().next()?;
    let shown = clock::shown_by_date(line)?;
    Some(Fact::Clock {
        local: Some(shown),
        utc: line.split(' ').any(|word| word == "UTC").then_some(shown),
    })
}

pub(super) fn bundle(clues: &Clues, root: &str) -> Bundle {
    let (mut local_time, mut utc_time) = (None, None);
    for file in CLOCK_FILES {
        if let Some(Fact::Clock { local, utc }) = clues.fact(root, file) {
            local_time = local_time.or(local.filter(|_| !file.ends_with("--utc")));
            utc_time = utc_time.or(*utc);
        }
    }
    let offset = local_time.zip(utc_time).map(|(local, utc)| {
        ((local - utc) / SECOND + ZONE_STEP / 2).div_euclid(ZONE_STEP) * ZONE_STEP
    });
    let hostname = HOSTNAME_FILES
        .iter()
        .find_map(|file| match clues.fact(root, file) {
            Some(Fact::Hostname(name)) => Some((String::new(), name.clone())),
            _ => None,
        });
    Bundle {
        collected: utc_time.or(local_time),
        offset: offset
            .filter(|offset| offset.abs() <= MAX_OFFSET)
            .map(|offset| offset as i32),
        hostnames: hostname.into_iter().collect(),
    }
}

pub(super) fn identify(bundle: &Bundle, parts: &[&str], identity: &mut Identity) {
    let Some(file) = parts.last().map(|file| command(file)) else {
        return;
    };
    if matches!(parts, ["sos_commands" | "sos_strings", ..]) && is_api_client(file) {
        // The answer is about the cluster, and its pods may run on any node.
        identity.namespace = argument(file, "_--namespace_")
            .or(argument(file, "_-n_"))
            .map(str::to_owned);
        if let Some(pod) = argument(file, "_logs_").filter(|pod| !pod.starts_with('-')) {
            identity.pod = Some(pod.to_owned());
            identity.container = argument(file, "_-c_").map(str::to_owned);
        }
        return;
    }
    identity.node = bundle.hostnames.get("").cloned();
    if identity.container.is_none() && !is_container_output(file) {
        identity.offset = bundle.offset;
    }
}

/// The unit in `journalctl_--no-pager_--unit_<unit>`, unless it names several.
pub(super) fn journal_unit(file: &str) -> Option<String> {
    let file = command(file.strip_prefix("journalctl_")?);
    let (_, rest) = file
        .split_once("--unit_")
        .filter(|(_, rest)| !rest.contains("--unit_"))?;
    // A unit's name may hold `_`, so it reaches to the next option. A final `_` or `.` is what is left of a pattern.
    let name = rest.split("_-").next()?;
    name.ends_with(|last: char| last.is_ascii_alphanumeric())
        .then(|| unit(name))
}

pub(super) fn is_container_output(file: &str) -> bool {
    ["crictl_logs_", "podman_logs_", "docker_logs_"]
        .iter()
        .any(|command| file.starts_with(command))
        || (file.contains("_logs_") && is_api_client(file))
}

/// A file over the size limit is kept under another name.
fn command(file: &str) -> &str {
    let file = uncompressed(file);
    file.strip_suffix(".tailed").unwrap_or(file)
}

fn is_api_client(file: &str) -> bool {
    file.starts_with("oc_") || file.contains("kubectl_")
}

fn argument<'a>(command: &'a str, option: &str) -> Option<&'a str> {
    command
        .split_once(option)?
        .1
        .split('_')
        .next()
        .filter(|value| !value.is_empty())
}
