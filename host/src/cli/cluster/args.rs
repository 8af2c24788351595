//! The flags that say which cluster to read. Those that kubectl has mean what they do there.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args, ValueHint};

use super::kinds::is_name;
use crate::args::{Force, duration};

const SHORTEST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 3600);

#[derive(Args)]
#[command(next_help_heading = "Cluster", group = ArgGroup::new("access-flags").multiple(true).requires("cluster").args([
    "kubeconfig", "context", "namespace", "all_namespaces", "user", "impersonate", "impersonate_groups",
    "insecure_skip_tls_verify", "request_timeout", "max_collect_time",
]))]
pub(crate) struct Live {
    /// Also read the cluster that kubectl would use. Nothing in it is changed
    #[arg(long, conflicts_with = "follow")]
    pub(super) cluster: bool,
    #[command(flatten)]
    pub(super) access: Access,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  whydown collect -o cluster.tar.gz
  whydown collect -o shop.tar.gz --context staging -n shop")]
pub(crate) struct Collect {
    /// Where the bundle goes; `-` is standard output
    #[arg(short, long, value_name = "FILE.tar.gz", value_hint = ValueHint::FilePath)]
    pub(super) output: PathBuf,
    #[command(flatten)]
    pub(super) force: Force,
    #[command(flatten)]
    pub(super) access: Access,
}

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub(super) struct Access {
    /// Read this file instead of $KUBECONFIG or ~/.kube/config
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context to use [default: its current one]
    #[arg(long, value_name = "NAME")]
    pub(super) context: Option<String>,
    /// Read only this namespace, kube-system, and what is in no namespace. May be repeated
    #[arg(short, long, value_name = "NAME", value_parser = namespace)]
    pub(super) namespace: Vec<String>,
    /// Read every namespace that may be read, as is the default
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,
    /// The kubeconfig's user to use [default: the context's]
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub(super) user: Option<String>,
    /// Impersonate this user or service account
    #[arg(long = "as", value_name = "USER", hide_short_help = true)]
    pub(super) impersonate: Option<String>,
    /// Impersonate this group too. May be repeated
    #[arg(
        long = "as-group",
        value_name = "GROUP",
        requires = "impersonate",
        hide_short_help = true
    )]
    pub(super) impersonate_groups: Vec<String>,
    /// Accept any certificate of the API server, such as one that has expired
    #[arg(long, hide_short_help = true)]
    pub(super) insecure_skip_tls_verify: bool,
    /// How long the API may stay silent on one request [default: 20s]
    #[arg(long, value_name = "TIME", value_parser = wait)]
    request_timeout: Option<Duration>,
    /// How long all the collecting may take [default: 5m]
    #[arg(long, value_name = "TIME", value_parser = wait)]
    max_collect_time: Option<Duration>,
}

impl Access {
    pub(super) fn patience(&self) -> Duration {
        self.request_timeout.unwrap_or(Duration::from_secs(20))
    }

    pub(super) fn total_time(&self) -> Duration {
        self.max_collect_time.unwrap_or(Duration::from_secs(300))
    }
}

fn namespace(text: &str) -> Result<String, &'static str> {
    is_name(text)
        .then(|| text.to_owned())
        .ok_or("no namespace can have that name")
}

/// A healthy API could not answer in a very short time, and would be reported as down.
fn wait(text: &str) -> Result<Duration, String> {
    match duration(text)? {
        Duration::ZERO => Ok(LONGEST_WAIT),
        time if time < SHORTEST_WAIT => Err("give at least 1s, or 0 for no limit".into()),
        time => Ok(time.min(LONGEST_WAIT)),
    }
}
