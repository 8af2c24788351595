//! Puts the questions of [`crate::browse`] to an analysis's input.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Analysis;
use super::assemble::tidy_problems;
use crate::Error;
use crate::browse::{
    self, Excerpt, GetQuery, LogLine, LogQuery, LogSummary, Objects, Selected, ShowQuery,
};
use crate::scan::Selection;

impl Analysis {
    /// Instead of analyzing the input, gives `on_line` its log records, merged by time and with secrets masked.
    /// Memory does not grow with their number. The analyzer's `since` and `until` apply.
    ///
    /// # Errors
    /// As for [`run`](Self::run), and [`Error::Configuration`] if the query is malformed.
    pub fn logs(
        mut self,
        query: &LogQuery,
        mut on_line: impl FnMut(LogLine) -> ControlFlow<()>,
    ) -> Result<LogSummary, Error> {
        browse::logs(query, &mut |it| self.select(it), &mut on_line)
    }

    /// Instead of analyzing the input, finds its objects as `kubectl get` would, with secrets masked.
    ///
    /// # Errors
    /// As for [`run`](Self::run), and [`Error::Configuration`] if the query is malformed.
    pub fn get(mut self, query: &GetQuery) -> Result<Objects, Error> {
        browse::get(query, &mut |it| self.select(it))
    }

    /// Instead of analyzing the input, reads the lines around one that a report cites, with secrets masked.
    ///
    /// # Errors
    /// If a path is missing or it is cancelled, and [`Error::Citation`] unless exactly one file has that line.
    pub fn show(self, query: &ShowQuery) -> Result<Excerpt, Error> {
        let mut excerpt = browse::show(query, self.inputs, &self.analyzer.0.limits, &self.control)?;
        excerpt.problems = tidy_problems(excerpt.problems);
        Ok(excerpt)
    }

    fn select(&mut self, selection: &Selection) -> Result<Selected, Error> {
        let (spool, harvest, sources) = self.scan_at_any_time(selection)?;
        let problems = harvest.missing_pages().chain(harvest.problems.clone());
        Ok(Selected {
            problems: tidy_problems(problems.collect()),
            blocks: harvest.blocks,
            spool,
            sources,
            time: self.analyzer.0.time.clone(),
            control: self.control.clone(),
            pool: Arc::clone(&self.analyzer.0.pool),
        })
    }
}
