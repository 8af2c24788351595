//! The sosreport: one machine's files, and the output of commands under their mangled command lines.

use super::{ContainerLog, Layout};
use crate::layout::bundle::{Bundle, Contents};
use crate::layout::dates::{self, Reading};
use crate::layout::facts::{self, Fact, Reader};
use crate::layout::file_names::{uncompressed, unit};
use crate::layout::{Collected, Identity};

pub(super) const LAYOUT: Layout = Layout {
    name: "sosreport",
    is_marker: |parts| matches!(parts, ["sos_commands" | "sos_logs" | "sos_strings", _, ..]),
    survey,
    identify,
    collected_in_name: |name| {
        dates::day_in_name(name.strip_prefix("sosreport-")?).map(Collected::WithinADayOf)
    },
    clue,
    skip,
    container_log,
    identify_anywhere,
    ..Layout::NOTHING
};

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

fn clue(parts: &[&str]) -> Option<Reader> {
    match parts {
        [.., "hostname"] => Some(facts::hostname),
        [.., "date" | "date_--utc" | "timedatectl"] => Some(facts::clock),
        _ => None,
    }
}

fn survey(contents: &Contents<'_>) -> Bundle {
    let (mut local, mut utc) = (None, None);
    for file in CLOCK_FILES {
        if let Some(Fact::Clock(reading)) = contents.fact(file) {
            local = local.or((!file.ends_with("--utc")).then_some(reading.local));
            utc = utc.or(reading.utc);
        }
    }
    Bundle {
        collected: utc.map(Collected::At).or(local.map(Collected::OnNodeClock)),
        node: contents.hostname(&HOSTNAME_FILES),
        offset: local.and_then(|local| Reading { local, utc }.offset()),
        ..Bundle::default()
    }
}

fn identify(bundle: &Bundle, parts: &[&str], identity: &mut Identity) {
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
    bundle.place_on_its_node(identity);
}

fn identify_anywhere(parts: &[&str], identity: &mut Identity) {
    if let Some(unit) = parts.last().and_then(|file| journal_unit(file)) {
        identity.unit = Some(unit);
    }
}

/// The unit in `journalctl_--no-pager_--unit_<unit>`, unless it names several.
fn journal_unit(file: &str) -> Option<String> {
    let file = command(file.strip_prefix("journalctl_")?);
    let (_, rest) = file
        .split_once("--unit_")
        .filter(|(_, rest)| !rest.contains("--unit_"))?;
    // A unit's name may hold `_`, so it reaches to the next option. A final `_` or `.` is what is left of a pattern.
    let name = rest.split("_-").next()?;
    name.ends_with(|last: char| last.is_ascii_alphanumeric())
        .then(|| unit(name))
}

fn container_log<'a>(parts: &[&'a str]) -> Option<ContainerLog<'a>> {
    let file = parts.last()?;
    let is_of_runtime = ["crictl_logs_", "podman_logs_", "docker_logs_"]
        .iter()
        .any(|command| file.starts_with(command));
    (is_of_runtime || (file.contains("_logs_") && is_api_client(file))).then(ContainerLog::default)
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

fn skip(parts: &[&str]) -> Option<&'static str> {
    match parts {
        [
            ..,
            "sos_reports",
            "sos.html" | "sos.json" | "sos.txt" | "manifest.json",
        ] => Some("the collector's own index"),
        // The few kernel tables that show exhaustion or a wrong set-up.
        [
            ..,
            "proc",
            "cgroups" | "cmdline" | "loadavg" | "meminfo" | "mounts" | "swaps" | "uptime"
            | "version",
        ]
        | [.., "proc", "pressure", _]
        | [.., "proc", "sys", "fs", "file-nr" | "file-max"]
        | [.., "proc", "sys", "fs", "inotify", _]
        | [
            ..,
            "proc",
            "sys",
            "net",
            "netfilter",
            "nf_conntrack_count" | "nf_conntrack_max",
        ] => None,
        _ => (1..parts.len())
            .any(|index| is_kernel_table(parts[index - 1], &parts[index..]))
            .then_some("kernel state under proc/ or sys/"),
    }
}

/// Whether `parts`, below the folder `parent`, is one of the thousands of files that a sosreport copies from the kernel.
fn is_kernel_table(parent: &str, parts: &[&str]) -> bool {
    match parts {
        // The live /proc, through which a shell passes a pipe.
        _ if parent.is_empty() => false,
        ["proc" | "sys", _, ..] if parent.starts_with("sosreport-") => true,
        // These are plain even when the report was renamed.
        ["proc", "bus" | "fs" | "irq" | "net" | "sys", _, ..]
        | [
            "sys",
            "block" | "bus" | "class" | "devices" | "firmware" | "fs" | "kernel" | "module",
            _,
            _,
            ..,
        ] => true,
        _ => false,
    }
}
