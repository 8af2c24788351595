//! The tool `logs`.

use std::ops::ControlFlow;
use std::time::Duration;

use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use whydown::Level;
use whydown::browse::{LogFormat, LogQuery};

use super::{Answer, Call, Tool, remarks, window};
use crate::mcp::pages::MAX_REPLY_BYTES;

/// Leaves room for the remarks and for the record that passes it, so that the reply is not cut.
const RECORD_BYTES: usize = MAX_REPLY_BYTES / 2;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Logs {
    /// One case, as for `analyze`
    path: String,
    /// Only what was written on this node
    node: Option<String>,
    /// Only the pods and Events of this namespace
    namespace: Option<String>,
    /// Only this pod, or the pods of this workload, or those whose names begin so
    pod: Option<String>,
    /// Only the pods with these labels, such as "app=web"
    selector: Option<String>,
    /// Only this container
    container: Option<String>,
    /// Only what containers wrote before their latest start
    #[serde(default)]
    previous: bool,
    /// Only this systemd unit or program, such as "kubelet" or "kernel". "events" is Kubernetes' Events
    unit: Option<String>,
    /// Only this level or worse
    level: Option<Least>,
    /// Only the records that match this regular expression. One without capitals ignores case
    grep: Option<String>,
    /// Only from this time: RFC 3339, "2024-03-08 14:10" or "2024-03-08"
    since: Option<String>,
    /// Only up to this time
    until: Option<String>,
    /// The zone of times that have none: "UTC", "+02:00" or "Europe/Berlin"
    timezone: Option<String>,
    /// Only so many minutes before the evidence ends
    last_minutes: Option<u32>,
    /// Only the last so many of the records that match
    #[schemars(range(max = 100_000))]
    tail: Option<usize>,
    /// Leave out the first so many of the records that match
    #[serde(default)]
    skip: usize,
    /// Also the undated text of a bundle's files that are no logs
    #[serde(default)]
    all: bool,
    /// Begin each record with its FILE:LINE, which `show` takes
    #[serde(default)]
    show_source: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Least {
    Debug,
    Info,
    Warning,
    Error,
    Fatal,
}

impl Tool for Logs {
    const NAME: &str = "logs";
    const TITLE: &str = "Search the logs";
    const DESCRIPTION: &str = "Gives the logs of all nodes and pods of a case, merged by time, oldest first, each \
        record with its time in UTC and its writer. A bundle has very many, so filter them, and give `tail` to see \
        how something ended. Names may hold * and ?. If nothing matches, the reply says which names there are.";

    fn answer(self, call: &Call) -> Answer {
        let window = window(&self.since, &self.until, &self.timezone);
        let analysis = call.open(&self.path, window)?;
        let format = if self.show_source {
            LogFormat::Wide
        } else {
            LogFormat::Short
        };
        let query = self.into_query();
        let mut records = String::new();
        let summary = analysis.logs(&query, |line| {
            records += &line.render(format, false);
            records.push('\n');
            if records.len() < RECORD_BYTES {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;

        let mut notes = summary.notes;
        if records.len() >= RECORD_BYTES {
            notes.push(format!(
                "These pages end after {} records. Filter them, give `tail`, or go on with \"skip\": {}.",
                summary.shown,
                query.skip + summary.shown
            ));
        } else if summary.shown > 0 || notes.is_empty() {
            notes.push(format!("Records: {}", summary.shown));
        }
        Ok(remarks(&notes, &summary.problems) + &records)
    }
}

impl Logs {
    fn into_query(self) -> LogQuery {
        let mut query = LogQuery::default();
        query.nodes.extend(self.node);
        query.namespaces.extend(self.namespace);
        query.pods.extend(self.pod);
        query.containers.extend(self.container);
        query.units.extend(self.unit);
        query.selector = self.selector;
        query.previous = self.previous;
        query.level = self.level.map(|least| match least {
            Least::Debug => Level::Debug,
            Least::Info => Level::Info,
            Least::Warning => Level::Warning,
            Least::Error => Level::Error,
            Least::Fatal => Level::Fatal,
        });
        query.grep = self.grep;
        query.last = self.last_minutes.map(|it| Duration::from_mins(it.into()));
        query.tail = self.tail;
        query.skip = self.skip;
        query.all = self.all;
        query
    }
}
