//! Reads what is new in a file that has to be unpacked or decoded from its start each time.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::Path;

use super::ledger::{Ledger, Sink, Step};
use super::progress::Progress;
use crate::input::{self, Unpacker, Visitor};
use crate::report::Problem;
use crate::{Input, Limits};

/// Finds out what to do about each text in the file. A stream cannot go back, so that takes a pass of its own.
struct Judge<'a, 'b> {
    ledger: &'a Ledger,
    sink: &'a Sink<'b>,
    steps: BTreeMap<String, Step>,
}

impl Visitor for Judge<'_, '_> {
    fn text(&mut self, path: String, reader: &mut dyn Read, _: bool) {
        let judgement = self.ledger.judge(&path, None, reader, self.sink.control);
        self.steps.entry(path).or_insert(judgement.step);
    }

    fn unread(&mut self, _: String, _: String) {}

    fn problem(&mut self, _: Problem) {}
}

struct Reader<'a, 'b> {
    ledger: &'a mut Ledger,
    sink: &'a mut Sink<'b>,
    steps: BTreeMap<String, Step>,
    sources: Vec<String>,
}

impl Visitor for Reader<'_, '_> {
    fn text(&mut self, path: String, reader: &mut dyn Read, is_packed: bool) {
        let step = self.steps.remove(&path);
        let step = step.unwrap_or_else(|| Step::Begin(Progress::default()));
        let outcome = match self.ledger.take(&path, None, step, self.sink) {
            Some(resumption) => io::copy(&mut reader.take(resumption.start), &mut io::sink())
                .and_then(|_| self.ledger.read(&path, resumption, reader, self.sink)),
            None => {
                self.unread(path.clone(), super::COPY.into());
                // What is known may be all that a damaged copy still has.
                io::copy(reader, &mut io::sink()).map(drop)
            }
        };
        match outcome {
            Ok(()) if is_packed => self.sink.session.end_line(&path),
            Ok(()) => {}
            Err(error) => self.problem(input::failure(&path, &error)),
        }
        self.sources.push(path);
    }

    fn unread(&mut self, path: String, reason: String) {
        self.sink.session.unread(path, reason);
    }

    fn problem(&mut self, problem: Problem) {
        self.sink.session.problem(problem);
    }
}

/// Returns the names of the texts in the file. `is_first_look` says that none of them can be known yet.
pub(super) fn read(
    name: &str,
    path: &Path,
    is_first_look: bool,
    ledger: &mut Ledger,
    sink: &mut Sink<'_>,
) -> Vec<String> {
    let (limits, control) = (sink.session.limits().clone(), sink.control);
    let on_read = |_| control.check().map_err(io::Error::other);
    let mut judge = Judge {
        ledger,
        sink,
        steps: BTreeMap::new(),
    };
    if !is_first_look {
        unpack(path, &limits, &mut judge, &on_read);
    }
    let steps = judge.steps;
    // If it was cut short and is only longer now, nothing was lost. If the rest never came, something was.
    let is_replaced = |(source, step): (&String, &Step)| {
        ledger.progress(source).is_some() && !matches!(step, Step::Continue)
    };
    if !steps.iter().any(is_replaced) {
        sink.session.retract_problems(name);
    }
    let mut reader = Reader {
        ledger,
        sink,
        steps,
        sources: Vec::new(),
    };
    unpack(path, &limits, &mut reader, &on_read);
    reader.sources
}

fn unpack(
    path: &Path,
    limits: &Limits,
    visitor: &mut dyn Visitor,
    on_read: &dyn Fn(u64) -> io::Result<()>,
) {
    // It only fails if the file has gone this very moment, and it is then met again under its new name.
    for entry in input::list(vec![Input::path(path)], visitor).unwrap_or_default() {
        Unpacker::run(entry, limits, visitor, on_read);
    }
}
