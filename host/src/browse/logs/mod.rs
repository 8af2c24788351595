//! All logs of the evidence as one, in the order of time.
//!
//! | Module | Job |
//! |---|---|
//! | `grep`, `sieve` | what is worth parsing and spooling |
//! | `writer`, `filter`, `runs` | whose a record is, and whether that was asked for |
//! | `timeline`, `undated` | the records that were asked for, in order |
//! | `line` | a record as it is handed out: masked, and in each format |
//! | `hints` | what there is, when nothing matches |

mod filter;
mod grep;
mod hints;
mod line;
mod runs;
mod sieve;
mod timeline;
mod undated;
mod writer;

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

pub use line::{LogFormat, LogLine};

use self::filter::Filter;
use self::grep::Grep;
use self::line::Namer;
use self::sieve::LogSieve;
use self::timeline::{Held, Timeline};
use super::{Select, Selected};
use crate::report::Problem;
use crate::scan::Selection;
use crate::time::Micros;
use crate::words::count;
use crate::{Error, Level};

/// So many records are masked at a time, side by side.
const BATCH: usize = 1024;

/// Which log records are wanted. Within a list any name may match, and a name may hold `*` and `?`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LogQuery {
    /// Nodes, with or without their domain.
    pub nodes: Vec<String>,
    /// Namespaces.
    pub namespaces: Vec<String>,
    /// Pods, by their name, their workload's, or the start of either. `deploy/web` and `shop/web` work too.
    pub pods: Vec<String>,
    /// Containers.
    pub containers: Vec<String>,
    /// Systemd units and programs, such as `kubelet`, `crio.service` or `kernel`.
    pub units: Vec<String>,
    /// A label selector for pods.
    pub selector: Option<String>,
    /// Only what containers wrote before their latest start.
    pub previous: bool,
    /// This level or worse. A line without one counts as an error if it looks like one, and otherwise as `Info`.
    pub level: Option<Level>,
    /// A regular expression. One without capitals ignores case.
    pub grep: Option<String>,
    /// Only this much time before the evidence ends.
    pub last: Option<Duration>,
    /// Also the undated text of a bundle's files that are no logs. `grep` and `level` always look there.
    pub all: bool,
    /// Only the last so many records.
    pub tail: Option<usize>,
    /// Leaves out the first so many, to get a later page.
    pub skip: usize,
    /// At most so many.
    pub limit: Option<usize>,
}

/// How a [`LogQuery`] went.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LogSummary {
    /// How many records were handed out.
    pub shown: usize,
    /// Whether more follow the query's `limit`.
    pub has_more: bool,
    /// Sentences for the user: what was left out, and what there is if nothing matched.
    pub notes: Vec<String>,
    /// What kept parts of the input from being read.
    pub problems: Vec<Problem>,
}

type OnLine<'a> = &'a mut dyn FnMut(LogLine) -> ControlFlow<()>;

pub(crate) fn logs(
    query: &LogQuery,
    select: Select<'_>,
    on_line: OnLine<'_>,
) -> Result<LogSummary, Error> {
    let grep = query.grep.as_deref().map(Grep::new).transpose()?;
    let mut filter = Filter::new(query)?;
    let sieve = Arc::new(LogSieve::new(query, filter.clone(), grep.as_ref())?);
    let selection = Selection::of_logs(sieve.clone(), sieve.marks(), sieve.wants_pods())?;
    let mut selected = select(&selection)?;
    filter.settle(&selected.sources.list, sieve.labelled_pods());
    if let Some((last, (_, end))) = query.last.zip(selected.sources.span()) {
        let last = Micros::try_from(last.as_micros()).unwrap_or(Micros::MAX);
        selected.time.since = selected.time.since.max(Some(end.saturating_sub(last)));
    }

    let blocks = std::mem::take(&mut selected.blocks);
    let wants_all_text = query.all || query.grep.is_some() || query.level.is_some();
    let mut timeline = Timeline::new(blocks, &selected, &filter, wants_all_text)?;
    let mut page = Page {
        query,
        selected: &selected,
        namer: Namer::new(&selected.sources.list, &filter),
        grep,
        on_line,
        matched: 0,
        summary: LogSummary::default(),
    };
    let flow = match query.tail {
        Some(length) => page.hand_out_tail(&mut timeline, length)?,
        None => page.hand_out_all(&mut timeline)?,
    };

    let mut summary = page.summary;
    if page.matched == 0 && query.tail != Some(0) {
        summary.notes = hints::none_found(query, &filter, &selected, &timeline.seen);
    }
    // Undated lines come first, so a full tail lacks none of them.
    if timeline.left_out > 0 && flow.is_continue() && query.tail != Some(summary.shown) {
        summary.notes.push(format!(
            "Left out: {} without a time, in files that are no logs. --all and --grep include them.",
            count(timeline.left_out, "line")
        ));
    }
    summary.problems = selected.problems.clone();
    Ok(summary)
}

/// Masks and searches records, and hands out those on the page that was asked for.
struct Page<'a> {
    query: &'a LogQuery,
    selected: &'a Selected,
    namer: Namer<'a>,
    grep: Option<Grep>,
    on_line: OnLine<'a>,
    matched: usize,
    summary: LogSummary,
}

impl Page<'_> {
    fn hand_out_all(&mut self, timeline: &mut Timeline<'_>) -> Result<ControlFlow<()>, Error> {
        while let Some(records) = timeline.next_records()? {
            if self.hand_out(&records).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn hand_out_tail(
        &mut self,
        timeline: &mut Timeline<'_>,
        length: usize,
    ) -> Result<ControlFlow<()>, Error> {
        let mut last = VecDeque::new();
        while let Some(mut records) = timeline.next_records()? {
            if self.grep.is_some() {
                let mut lines = self.lines(&records).into_iter();
                records.retain(|_| lines.next().flatten().is_some());
            }
            last.extend(records);
            last.drain(..last.len().saturating_sub(length));
        }
        Ok(self.hand_out(last.make_contiguous()))
    }

    fn hand_out(&mut self, records: &[Held]) -> ControlFlow<()> {
        for batch in records.chunks(BATCH) {
            for line in self.lines(batch).into_iter().flatten() {
                self.matched += 1;
                if self.matched <= self.query.skip {
                    continue;
                }
                if Some(self.summary.shown) == self.query.limit {
                    self.summary.has_more = true;
                    return ControlFlow::Break(());
                }
                self.summary.shown += 1;
                (self.on_line)(line)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// For each record its line, unless the search rejects that.
    fn lines(&self, records: &[Held]) -> Vec<Option<LogLine>> {
        let (namer, grep) = (&self.namer, self.grep.as_ref());
        let line_of = |held: &Held| {
            let text = line::masked_text(held.record());
            grep.is_none_or(|grep| grep.is_match(&text))
                .then(|| namer.line(held, text))
        };
        let lines = || records.par_iter().with_min_len(64).map(line_of).collect();
        self.selected.pool.install(lines)
    }
}
