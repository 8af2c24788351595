//! The files that are left out on purpose, because they only repeat others or could only mislead.

use super::components;
use super::names::uncompressed;

/// Why the file is not read, if it is not.
pub(crate) fn skip_reason(path: &str) -> Option<&'static str> {
    let parts = components(path);
    Some(match parts[..] {
        [.., "event-filter.html"] => "repeats the events",
        [.., file] if file.starts_with(".whydown-") && file.ends_with(".tmp") => {
            "whydown's own unfinished output"
        }
        [.., ".DS_Store"] => "file manager's metadata",
        [.., file] if file.starts_with("._") => "file manager's metadata",
        [
            ..,
            "sos_reports",
            "sos.html" | "sos.json" | "sos.txt" | "manifest.json",
        ] => "the collector's own index",
        [.., folder, "analysis.json"] if folder.starts_with("support-bundle") => {
            "the collector's own analysis"
        }
        [.., "resources", file] if uncompressed(file) == "openapi.json" => "API schema",
        [.., "audit_logs", _, file]
        | [
            ..,
            "log",
            "kube-apiserver" | "openshift-apiserver" | "oauth-apiserver",
            file,
        ] if file.contains("audit") => "API audit log",
        _ if parts.contains(&".git") => "version control data",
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
        ] => return None,
        _ if (1..parts.len()).any(|index| is_kernel_table(parts[index - 1], &parts[index..])) => {
            "kernel state under proc/ or sys/"
        }
        _ => return None,
    })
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
