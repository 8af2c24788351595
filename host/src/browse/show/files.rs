//! One pass over the input's text files, on the calling thread, that opens only what is wanted and ends early.

use std::cell::Cell;
use std::io::{self, Read};

use crate::control::{Control, Stage};
use crate::input::{self, Origin, Unpacker, Visitor};
use crate::report::{Problem, Unread};
use crate::{Error, Input, Limits};

pub(super) trait Seeker {
    /// Whether a file may be one that is sought, or hold one.
    fn wants(&self, path: &str) -> bool;

    /// Whether it surely is or does, so that it is best read before the others.
    fn expects(&self, path: &str) -> bool;

    /// Reads as much of a text file as it needs. `given` is how much of the path names the input.
    fn read(&mut self, path: &str, given: usize, reader: &mut dyn Read) -> io::Result<()>;

    fn is_done(&self) -> bool;
}

/// What was not read on the way.
#[derive(Default)]
pub(super) struct Omissions {
    pub(super) unread: Vec<Unread>,
    pub(super) problems: Vec<Problem>,
}

struct Pass<'a> {
    seeker: &'a mut dyn Seeker,
    given: usize,
    is_done: &'a Cell<bool>,
    omissions: Omissions,
}

impl Visitor for Pass<'_> {
    fn wants(&self, path: &str) -> bool {
        !self.is_done.get() && self.seeker.wants(path)
    }

    fn text(&mut self, path: String, reader: &mut dyn Read, _: bool) {
        if let Err(error) = self.seeker.read(&path, self.given, reader) {
            self.problem(input::failure(&path, &error));
        }
        self.is_done.set(self.seeker.is_done());
    }

    fn unread(&mut self, path: String, reason: String) {
        self.omissions.unread.push(Unread { path, reason });
    }

    fn problem(&mut self, problem: Problem) {
        // To end early, an archive is made to seem cut short.
        if !self.is_done.get() {
            self.omissions.problems.push(problem);
        }
    }
}

pub(super) fn seek(
    seeker: &mut dyn Seeker,
    inputs: Vec<Input>,
    limits: &Limits,
    control: &Control,
) -> Result<Omissions, Error> {
    let (is_done, bytes_read) = (Cell::new(false), Cell::new(0));
    let mut pass = Pass {
        seeker,
        given: 0,
        is_done: &is_done,
        omissions: Omissions::default(),
    };
    let mut entries = Vec::new();
    input::each(inputs, limits, &mut pass, &mut |entry| entries.push(entry))?;
    entries.retain(|entry| pass.seeker.wants(&entry.name));
    entries.sort_by_cached_key(|entry| !pass.seeker.expects(&entry.name));
    let size = |origin: &Origin| match origin {
        Origin::File(path) => Some(path.metadata().map_or(0, |it| it.len())),
        Origin::Stream(_) => None,
    };
    let is_watched = control.on_progress.is_some();
    let sizes = entries.iter().map(|entry| size(&entry.origin));
    let total: Option<u64> = is_watched.then(|| sizes.sum()).flatten();
    let on_read = |bytes: u64| {
        bytes_read.set(bytes_read.get() + bytes);
        control.progress(Stage::Reading, bytes_read.get(), total);
        if is_done.get() || control.check().is_err() {
            return Err(io::Error::other("no more is wanted"));
        }
        Ok(())
    };
    for entry in entries {
        pass.given = entry.given;
        Unpacker::run(entry, limits, &mut pass, &on_read);
        control.check()?;
    }
    Ok(pass.omissions)
}
