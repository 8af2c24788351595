//! Spreads scanning over threads.
//!
//! Each thread takes whole top-level files. One that finds none left becomes a helper, to which the others hand
//! what they unpack, so that a single archive is decompressed on one core and scanned on another, and
//! stretches of large files.

use std::io::{self, Read};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::stretch::{Helpers, Stretch};
use super::{Context, Harvest, Output, Scanner, Scratch, Selection};
use crate::control::{Control, Stage};
use crate::input::{self, Entry, Input, Origin, Unpacker, Visitor};
use crate::report::{Problem, Unread};
use crate::spool;
use crate::{Error, Limits};

const CHUNK_BYTES: usize = 256 << 10;
/// How many files may wait for a helper, and how many chunks of each.
const WAITING_FILES: usize = 48;
const WAITING_CHUNKS: usize = 16;
/// For each helper. With more, the reader would leave them all the work.
const WAITING_STRETCHES: usize = 2;
const PROGRESS_BYTES: u64 = 1 << 20;

/// Work for a helper.
enum Handed {
    /// An unpacked file, which arrives a chunk at a time.
    File {
        path: String,
        chunks: Receiver<io::Result<Vec<u8>>>,
    },
    Stretch(Stretch),
}

/// The way to the helpers, for as long as a worker is not one itself.
#[derive(Clone)]
struct HandOver<'a> {
    sender: Sender<Handed>,
    helpers: &'a AtomicUsize,
}

impl Helpers for HandOver<'_> {
    fn have_room(&self) -> bool {
        self.sender.len() < WAITING_STRETCHES * self.helpers.load(Ordering::Relaxed)
    }

    fn take(&self, stretch: Stretch) -> bool {
        self.sender.try_send(Handed::Stretch(stretch)).is_ok()
    }
}

struct ChunkReader {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: io::Cursor<Vec<u8>>,
}

impl Read for ChunkReader {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.current.read(out)?;
            if length > 0 || out.is_empty() {
                return Ok(length);
            }
            let Ok(chunk) = self.chunks.recv() else {
                return Ok(0);
            };
            self.current = io::Cursor::new(chunk?);
        }
    }
}

pub(crate) struct Scan<'a> {
    pub(crate) selection: &'a Selection,
    pub(crate) limits: &'a Limits,
    pub(crate) control: &'a Control,
    /// Each thread writes to a sibling of this.
    pub(crate) output: &'a Output,
    pub(crate) jobs: usize,
}

struct Worker<'a> {
    scan: &'a Scan<'a>,
    output: Output,
    scratch: Scratch,
    hand_over: Option<HandOver<'a>>,
}

impl Scan<'_> {
    pub(crate) fn run(&self, inputs: Vec<Input>) -> Result<Harvest, Error> {
        let helpers = AtomicUsize::new(0);
        let (sender, handed) = bounded(WAITING_FILES);
        let worker = |output| Worker {
            scan: self,
            output,
            scratch: Scratch::default(),
            hand_over: Some(HandOver {
                sender: sender.clone(),
                helpers: &helpers,
            }),
        };
        let mut first = worker(self.output.sibling());
        let others: Vec<Worker<'_>> = (1..self.jobs)
            .map(|_| worker(self.output.sibling()))
            .collect();
        drop(sender);

        let (done, total) = (AtomicU64::new(0), OnceLock::new());
        let on_read = |bytes: u64| {
            let before = done.fetch_add(bytes, Ordering::Relaxed);
            if before == 0 || (before + bytes) / PROGRESS_BYTES > before / PROGRESS_BYTES {
                self.control.progress(
                    Stage::Reading,
                    before + bytes,
                    total.get().copied().flatten(),
                );
            }
            self.control.check().map_err(io::Error::other)
        };
        let (found, entries) = unbounded();
        let next = || entries.recv().ok().filter(|_| self.control.check().is_ok());

        let mut harvest = std::thread::scope(|scope| {
            let (next, on_read, handed) = (&next, &on_read, &handed);
            // Where the machine refuses a thread, the others do its share.
            let threads: Vec<_> = others
                .into_iter()
                .flat_map(|worker| {
                    std::thread::Builder::new()
                        .spawn_scoped(scope, move || worker.work(next, on_read, handed))
                })
                .collect();
            // The others scan while this one still lists: a bundle has more folders than files.
            let listed = self
                .list(inputs, &mut first, found)
                .map(|size| total.set(size));
            let mut harvest = first.work(next, on_read, handed);
            for thread in threads {
                harvest.merge(
                    thread
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                );
            }
            listed.map(|_| harvest)
        })?;
        self.control.check()?;
        harvest.settle_shares();
        match harvest.spool_error.take() {
            Some(error) => Err(spool::failure(&error)),
            None => Ok(harvest),
        }
    }

    /// Sends every file to `found`, and returns their stored size if anyone is watching and it can be known.
    fn list(
        &self,
        inputs: Vec<Input>,
        visitor: &mut dyn Visitor,
        found: Sender<Entry>,
    ) -> Result<Option<u64>, Error> {
        let mut total = self.control.on_progress.is_some().then_some(0);
        input::each(inputs, self.limits, visitor, &mut |entry| {
            total = total.and_then(|total| match &entry.origin {
                Origin::File(path) => {
                    Some(total + path.metadata().map_or(0, |metadata| metadata.len()))
                }
                Origin::Stream(_) => None,
            });
            // The receiver outlives this call.
            drop(found.send(entry));
        })?;
        Ok(total)
    }
}

impl Worker<'_> {
    fn work(
        mut self,
        next: &dyn Fn() -> Option<Entry>,
        on_read: &dyn Fn(u64) -> io::Result<()>,
        handed: &Receiver<Handed>,
    ) -> Harvest {
        while let Some(entry) = next() {
            Unpacker::run(entry, self.scan.limits, &mut self, on_read);
        }
        if let Some(hand_over) = self.hand_over.take() {
            hand_over.helpers.fetch_add(1, Ordering::Relaxed);
        }
        for work in handed {
            match work {
                Handed::File { path, chunks } => Scanner::run(
                    path,
                    &mut ChunkReader {
                        chunks,
                        current: io::Cursor::default(),
                    },
                    &mut self.context(),
                ),
                Handed::Stretch(stretch) => stretch.scan(&mut self.context()),
            }
        }
        self.output.take()
    }

    fn context(&mut self) -> Context<'_> {
        let (selection, limits) = (self.scan.selection, self.scan.limits);
        let helpers = self
            .hand_over
            .as_ref()
            .map(|hand_over| hand_over as &dyn Helpers);
        Context {
            selection,
            limits,
            output: &mut self.output,
            scratch: &mut self.scratch,
            helpers,
        }
    }
}

impl Visitor for Worker<'_> {
    fn text(&mut self, path: String, reader: &mut dyn Read, packed: bool) {
        let (chunks, receiver) = bounded(WAITING_CHUNKS);
        let is_taken = |hand_over: &HandOver<'_>| {
            hand_over.helpers.load(Ordering::Relaxed) > 0
                && hand_over
                    .sender
                    .try_send(Handed::File {
                        path: path.clone(),
                        chunks: receiver,
                    })
                    .is_ok()
        };
        if !(packed && self.hand_over.as_ref().is_some_and(is_taken)) {
            return Scanner::run(path, reader, &mut self.context());
        }
        loop {
            let mut chunk = Vec::new();
            let outcome = reader.take(CHUNK_BYTES as u64).read_to_end(&mut chunk);
            // Sending only fails when the helper has given the file up at a limit.
            let is_wanted = chunks.send(Ok(chunk)).is_ok();
            match outcome {
                Ok(CHUNK_BYTES) if is_wanted => {}
                Ok(_) => return,
                Err(error) => return drop(chunks.send(Err(error))),
            }
        }
    }

    fn unread(&mut self, path: String, reason: String) {
        self.output.harvest.unread.push(Unread { path, reason });
    }

    fn problem(&mut self, problem: Problem) {
        self.output.problem(problem);
    }
}
