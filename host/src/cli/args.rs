//! The command line. Help, completions and the man page all come from here.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use whydown::report::Severity;
use whydown::{CaseStore, Format, Limits, Replace};

pub(crate) const EXAMPLES: &str = "\
Examples:
  whydown analyze must-gather.tar.gz
  whydown analyze --cluster
  whydown analyze etcd.log install-config.yaml -o report.html
  journalctl -b | whydown analyze -
  whydown watch inbox --out reports
  whydown explain etcd-election/quorum-lost

Exit status:
  0  the evidence was read and there is no alarm
  1  at least one alarm
  2  could not run: bad usage, a missing path, nothing readable
  3  inconclusive: no alarm, but evidence was not read or not recognised, or a lead is open";

const ANALYZE_EXAMPLES: &str = "\
Examples:
  whydown analyze log-bundle-20240308141410.tar.gz .openshift_install.log
  whydown analyze must-gather/ -o report.html -o report.json
  whydown analyze sosreport.tar.xz --since '2024-03-08 14:00' --format markdown
  whydown analyze must-gather.tar.gz --brief --anonymize
  whydown analyze logs/ --plugins my-rules.yaml --skip certs
  journalctl -f | whydown analyze --follow -";

/// Finds out why a Kubernetes or OpenShift cluster is down, from the evidence that was collected
#[derive(Parser)]
#[command(name = "whydown", version, after_help = EXAMPLES, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Write whydown's own diagnostics to standard error: warn, info, debug or trace
    #[arg(
        long,
        global = true,
        env = "WHYDOWN_LOG",
        value_name = "LEVEL",
        hide_short_help = true
    )]
    pub(crate) log_level: Option<tracing::Level>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Name the root cause in files, folders, archives or standard input
    #[command(after_help = ANALYZE_EXAMPLES)]
    Analyze(Box<Analyze>),
    /// Save what `analyze --cluster` would read, as a bundle
    #[cfg(feature = "cluster")]
    Collect(Box<crate::cluster::Collect>),
    #[command(flatten)]
    Browse(crate::browse::Command),
    /// Analyze each file, archive or folder that is dropped into a folder
    #[command(
        after_help = "Examples:\n  whydown watch inbox --out reports\n  whydown watch /mnt/ci --out reports --poll --exec ./notify.sh\n  whydown watch inbox --out reports --once"
    )]
    Watch(Box<Watch>),
    /// Write every normalized event as JSON Lines, which `analyze` reads back
    #[command(after_help = "Example:\n  whydown events must-gather.tar.gz > events.jsonl")]
    Events(Box<Events>),
    /// Render a saved JSON report in another format
    #[command(after_help = "Example:\n  whydown report report.json -o report.html")]
    Report(SavedReport),
    /// Say what is new, gone and still there between two collections or saved reports
    #[command(after_help = crate::diff::EXAMPLES)]
    Diff(Box<crate::diff::Arguments>),
    /// Build one index, with search, sorting and filters, over saved JSON reports
    Index(crate::index::Index),
    /// List the faults that can be diagnosed
    Rules(Rules),
    /// Say what a rule means and what to do, find the rule for a message, or list a plugin's settings
    #[command(
        after_help = "Examples:\n  whydown explain etcd-health/slow-disk\n  whydown explain 'mvcc: database space exceeded'\n  whydown explain etcd-health"
    )]
    Explain(Explain),
    /// Serve an assistant over the Model Context Protocol, on standard input and output
    #[cfg(feature = "mcp")]
    #[command(after_help = "Example:\n  whydown mcp --root ~/cases")]
    Mcp(Box<crate::mcp::Mcp>),
    /// Write, check, test and list plugins
    #[command(subcommand)]
    Plugin(crate::plugin::Command),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  whydown completions bash > ~/.local/share/bash-completion/completions/whydown"
    )]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(after_help = "Example:\n  whydown man > ~/.local/share/man/man1/whydown.1")]
    Man,
}

#[derive(Args)]
pub(crate) struct Analyze {
    /// Files, folders and archives, analyzed together; `-` is standard input
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    #[cfg_attr(feature = "cluster", arg(required_unless_present = "cluster"))]
    #[cfg_attr(not(feature = "cluster"), arg(required = true))]
    pub(crate) paths: Vec<PathBuf>,
    /// The least severity of an alarm that makes the exit status 1
    #[arg(long, value_name = "SEVERITY", default_value = "warning")]
    pub(crate) fail_on: FailOn,
    /// Keep reading as the input grows, print findings as they change, and report on Ctrl-C
    #[arg(short, long)]
    pub(crate) follow: bool,
    /// Show on standard error where the time went
    #[arg(long, conflicts_with = "follow")]
    pub(crate) stats: bool,
    /// Evidence of a good run. Errors that it also shows are not reported, unless a rule knows them. May be repeated
    #[arg(long, value_name = "PATH")]
    pub(crate) baseline: Vec<PathBuf>,
    /// Show on standard error what this plugin is sent, and why its rules fire or do not
    #[arg(long, value_name = "PLUGIN")]
    pub(crate) trace: Vec<String>,
    #[cfg(feature = "cluster")]
    #[command(flatten)]
    pub(crate) live: crate::cluster::Live,
    #[command(flatten)]
    pub(crate) output: Output,
    #[command(flatten)]
    pub(crate) plugins: Plugins,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

#[derive(Args)]
pub(crate) struct Watch {
    /// The folder to watch. Each entry in it is one case, and is never changed
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) folder: PathBuf,
    /// Where each entry's .json and .html go, with index.html and index.json
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) out: PathBuf,
    /// How long an entry must stay unchanged before it is analyzed
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = duration)]
    pub(crate) settle: Duration,
    #[arg(long, value_name = "TIME", value_parser = duration, help = with_default(
        "How long --exec waits for more of an entry that may have been cut off",
        span(CaseStore::DEFAULT_PATIENCE),
    ))]
    pub(crate) patience: Option<Duration>,
    /// Look for changes every second instead of being notified, as network mounts need
    #[arg(long)]
    pub(crate) poll: bool,
    /// Analyze what is there, and exit
    #[arg(long)]
    pub(crate) once: bool,
    /// Run this program, without a shell, with the path of each new JSON report as its argument
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    pub(crate) exec: Option<PathBuf>,
    /// The line that is printed for each finished entry
    #[arg(long, default_value = "text")]
    pub(crate) format: LineFormat,
    #[command(flatten)]
    pub(crate) force: Force,
    #[command(flatten)]
    pub(crate) plugins: Plugins,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum LineFormat {
    Text,
    Json,
}

#[derive(Args)]
pub(crate) struct Events {
    /// Files, folders and archives; `-` is standard input
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub(crate) paths: Vec<PathBuf>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) force: Force,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

#[derive(Args)]
pub(crate) struct SavedReport {
    /// A report that `analyze` wrote as JSON; `-` is standard input
    #[arg(value_name = "FILE.json")]
    pub(crate) path: PathBuf,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Args)]
pub(crate) struct Rules {
    /// A list, every rule's documentation as JSON, or the same as Markdown pages
    #[arg(long, default_value = "text")]
    pub(crate) format: RulesFormat,
    #[command(flatten)]
    pub(crate) plugins: Plugins,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum RulesFormat {
    Text,
    Json,
    Markdown,
}

#[derive(Args)]
pub(crate) struct Explain {
    /// A rule's id, a plugin's name, or an error message; `-` reads the message from standard input
    #[arg(value_name = "RULE", required = true)]
    pub(crate) words: Vec<String>,
    #[command(flatten)]
    pub(crate) plugins: Plugins,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum FailOn {
    Warning,
    Error,
    Critical,
    Never,
}

impl FailOn {
    pub(crate) fn is_reached_by(self, severity: Severity) -> bool {
        match self {
            Self::Warning => severity >= Severity::Warning,
            Self::Error => severity >= Severity::Error,
            Self::Critical => severity >= Severity::Critical,
            Self::Never => false,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Output {
    /// The format of standard output, and of any -o file whose extension names none [default: text]
    #[arg(long, value_parser = PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| name.parse::<Format>()))]
    pub(crate) format: Option<Format>,
    /// Write the report here, in the format of its extension: .txt .json .jsonl .md .html .xml. May be repeated
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// Show all evidence, every recovered fault and every file that was left out
    #[arg(short, long)]
    pub(crate) verbose: bool,
    /// Write text and Markdown as a reply to a customer, in at most 20 lines. Files of other formats stay whole
    #[arg(long, conflicts_with = "verbose")]
    pub(crate) brief: bool,
    /// Replace hosts, domains, addresses, users and the cluster's names with pseudonyms, in every format
    #[arg(long)]
    pub(crate) anonymize: bool,
    /// Colour the text report: `auto` does on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub(crate) color: clap::ColorChoice,
    #[command(flatten)]
    pub(crate) force: Force,
}

#[derive(Args, Clone, Copy)]
pub(crate) struct Force {
    /// Also overwrite files that whydown did not write. Input is never overwritten
    #[arg(long)]
    force: bool,
}

impl From<Force> for Replace {
    fn from(flag: Force) -> Self {
        if flag.force { Self::Any } else { Self::Own }
    }
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Plugins")]
pub(crate) struct Plugins {
    /// Also run this .wasm plugin or .yaml rule pack, or all in this folder. May be repeated
    #[arg(id = "plugins", long, value_name = "FILE_OR_DIR", value_hint = ValueHint::AnyPath)]
    pub(crate) paths: Vec<PathBuf>,
    /// Report only this plugin or rule. May be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub(crate) only: Vec<String>,
    /// Leave out this plugin or rule. May be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub(crate) skip: Vec<String>,
    /// Change a plugin's setting; `whydown explain PLUGIN` lists them. May be repeated
    #[arg(long, value_name = "PLUGIN.KEY=VALUE", value_parser = setting)]
    pub(crate) set: Vec<(String, String, String)>,
    /// Read this TOML file instead of ~/.config/whydown/config.toml
    #[arg(long, value_name = "FILE", env = "WHYDOWN_CONFIG")]
    pub(crate) config: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) limits: PluginLimits,
}

#[derive(Args, Clone, Debug, Default)]
pub(crate) struct PluginLimits {
    #[arg(long, value_name = "SIZE", value_parser = size, hide_short_help = true, help = with_default(
        "One plugin's memory",
        bytes(Limits::default().plugin_memory_bytes),
    ))]
    pub(crate) max_plugin_memory: Option<usize>,
    #[arg(long, value_name = "TIME", value_parser = duration, hide_short_help = true, help = with_default(
        "The time for one call into a plugin",
        span(Limits::default().plugin_call_time),
    ))]
    pub(crate) max_plugin_time: Option<Duration>,
    #[arg(long, value_name = "TIME", value_parser = duration, hide_short_help = true, help = with_default(
        "The time for compiling one plugin",
        span(Limits::default().plugin_compile_time),
    ))]
    pub(crate) max_compile_time: Option<Duration>,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reading")]
pub(crate) struct Reading {
    /// Leave out events before this time: RFC 3339, '2024-03-08 14:10' or 2024-03-08
    #[arg(long, value_name = "TIME")]
    pub(crate) since: Option<String>,
    /// Leave out events after this time, which becomes the end of the evidence
    #[arg(long, value_name = "TIME")]
    pub(crate) until: Option<String>,
    /// The year of times that have none [default: inferred from the evidence]
    #[arg(long)]
    pub(crate) year: Option<i16>,
    /// The zone of times that have none: UTC, +02:00 or Europe/Berlin [default: inferred, else UTC]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    pub(crate) timezone: Option<String>,
    /// How many threads work at once [default: one for each core, up to 8]
    #[arg(short, long, value_name = "N")]
    pub(crate) jobs: Option<NonZeroUsize>,
    /// Parse every line instead of searching first; slower, and must give the same findings
    #[arg(long, hide_short_help = true)]
    pub(crate) parse_every_line: bool,
    #[arg(long, value_name = "N", hide_short_help = true, help = with_default(
        "How many archives and compressions may lie inside one another",
        Limits::default().nesting_depth,
    ))]
    pub(crate) max_depth: Option<u32>,
    #[arg(long, value_name = "RATIO", hide_short_help = true, help = with_default(
        "How many times its packed size a file may unpack to, past 256 MiB",
        Limits::default().expansion_ratio,
    ))]
    pub(crate) max_expansion: Option<u64>,
    #[arg(long, value_name = "N", hide_short_help = true, help = with_default(
        "How many files the folders may hold, and how many may be read from archives",
        Limits::default().files,
    ))]
    pub(crate) max_files: Option<u64>,
    #[arg(long, value_name = "SIZE", value_parser = size, hide_short_help = true, help = with_default(
        "The longest line",
        bytes(Limits::default().line_bytes),
    ))]
    pub(crate) max_line: Option<usize>,
    #[arg(long, value_name = "SIZE", value_parser = size, hide_short_help = true, help = with_default(
        "The largest YAML or JSON document",
        bytes(Limits::default().document_bytes),
    ))]
    pub(crate) max_document: Option<usize>,
    #[arg(long, value_name = "N", hide_short_help = true, help = with_default(
        "How many nodes the aliases of one YAML document may expand to",
        Limits::default().yaml_aliases,
    ))]
    pub(crate) max_yaml_aliases: Option<usize>,
}

/// A flag's help, with the default that the library has.
fn with_default(help: &str, default: impl std::fmt::Display) -> String {
    format!("{help} [default: {default}]")
}

/// As [`size`] reads it.
fn bytes(count: usize) -> String {
    format!("{}MiB", count >> 20)
}

/// As [`duration`] reads it.
fn span(time: Duration) -> String {
    format!(
        "{:#}",
        jiff::SignedDuration::try_from(time).unwrap_or_default()
    )
}

fn setting(text: &str) -> Result<(String, String, String), String> {
    let parts = text
        .split_once('=')
        .and_then(|(name, value)| Some((name.split_once('.')?, value)));
    let ((plugin, key), value) = parts.ok_or("write it as PLUGIN.KEY=VALUE")?;
    Ok((plugin.into(), key.into(), value.into()))
}

fn size(text: &str) -> Result<usize, String> {
    let (digits, unit) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(text.len()),
    );
    let shift = match unit.trim().to_lowercase().as_str() {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let bytes = digits
        .parse::<usize>()
        .ok()
        .zip(shift)
        .and_then(|(number, shift)| number.checked_mul(1 << shift));
    bytes
        .filter(|bytes| *bytes > 0)
        .ok_or_else(|| "write it like 4096, 64MiB or 1GiB".into())
}

/// Seconds, or a number with a unit.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let with_unit = || Duration::try_from(text.parse::<jiff::SignedDuration>().ok()?).ok();
    seconds
        .or_else(with_unit)
        .ok_or_else(|| "write it like 500ms, 2s or 5m".into())
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Cli::command().debug_assert();
        assert!(
            String::from_utf8(crate::man::page().unwrap())
                .unwrap()
                .contains(".SH \"WHYDOWN PLUGIN TEST\"")
        );
    }

    #[test]
    fn sizes_and_durations_take_units() {
        assert_eq!(
            ["4096", "64MiB", "1g"].map(|text| size(text).unwrap()),
            [4096, 64 << 20, 1 << 30]
        );
        assert!(
            ["", "0", "MiB", "1.5G", "99999999999999999999"]
                .iter()
                .all(|text| size(text).is_err())
        );
        assert_eq!(
            ["0.5", "500ms", "2m"].map(|text| duration(text).unwrap().as_millis()),
            [500, 500, 120_000]
        );
        assert!(
            ["", "-1", "soon", "NaN"]
                .iter()
                .all(|text| duration(text).is_err())
        );
    }
}
