//! The formats that are recognised, and their names in reports and events files.

/// Declares [`Format`] from one list, so that a name is written once.
macro_rules! formats {
    ($($(#[$attribute:meta])* $variant:ident = $name:literal,)*) => {
        /// What a line, a document or a whole source is written in.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(crate) enum Format {
            $($(#[$attribute])* $variant,)*
        }

        impl Format {
            pub(crate) fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The format that [`as_str`](Self::as_str) gives this name.
            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

formats! {
    // Nothing was recognised
    #[default]
    Text = "text",
    /// A file of blanks alone.
    Empty = "empty",

    // The journal, syslog and the kernel
    Journal = "journal",
    JournalJson = "journal-json",
    JournalExport = "journal-export",
    JournalVerbose = "journal-verbose",
    Syslog = "syslog",
    Dmesg = "dmesg",

    // Wrappers
    Cri = "cri",
    Docker = "docker",
    Kubelet = "kubelet",
    Pebble = "pebble",
    Ci = "ci",
    /// What a log viewer or grep put before a line.
    Prefix = "prefix",

    // Programs
    Ansible = "ansible",
    Calico = "calico",
    Capnslog = "capnslog",
    Console = "console",
    GoLog = "go-log",
    GoPanic = "go-panic",
    /// A JSON log line, or Kubernetes objects in JSON.
    Json = "json",
    Klog = "klog",
    KlogJson = "klog-json",
    Logfmt = "logfmt",
    Logrus = "logrus",
    NetworkManager = "networkmanager",
    Podman = "podman",
    Raft = "raft",
    /// Any other line that begins with a time.
    Timestamp = "timestamp",
    Vlog = "vlog",
    Zap = "zap",
    ZapConsole = "zap-console",

    // Exports of log stores and log viewers
    ExportCsv = "export-csv",
    ExportJson = "export-json",
    ExportText = "export-text",
    ExportYaml = "export-yaml",
    /// Log lines that were broken at a fixed width.
    Wrapped = "wrapped",
    /// The records of one stream of an export. Their lines are not those of the file.
    Stream = "stream",

    // Documents and metrics
    Yaml = "yaml",
    Metrics = "metrics",
    PrometheusQuery = "prometheus-query",

    // Events that are normalized already
    /// The file that `whydown events` writes.
    EventsFile = "whydown-events",
    /// A source that events name, and whose own format is not known.
    Events = "events",
}

impl Format {
    /// Whether a line of this format may hold anything at all, since no program's own header was found in it.
    pub(crate) fn only_wraps(self) -> bool {
        use Format::{Ci, Cri, Docker, Kubelet, Prefix, Text, Timestamp};
        matches!(
            self,
            Ci | Cri | Docker | Kubelet | Prefix | Text | Timestamp
        )
    }
}
