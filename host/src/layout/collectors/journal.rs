//! The output of `journalctl`, or a syslog file, by itself. Each line names its own host and program.

use super::Layout;

pub(super) const LAYOUT: Layout = Layout {
    name: "journal",
    is_file: |file| !file.hosts.is_empty() && file.is_only_journal,
    ..Layout::NOTHING
};
