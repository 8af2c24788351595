//! Runs the library on a thread of its own, while the caller's thread waits without the GIL.
//!
//! The caller's thread handles signals and makes every `read()` of a file object. No other thread ever calls Python,
//! so one that is left behind by Ctrl-C does no harm to an interpreter that then exits.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use whydown::{Cancel, Error};

use crate::error::exception;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// The caller's side of one call.
pub(crate) struct Attendant<'py> {
    python: Python<'py>,
    sources: Vec<Source<'py>>,
    ask: Sender<usize>,
    /// The number of each source whose next chunk is wanted. It is disconnected when the work has ended.
    asked: Receiver<usize>,
}

struct Source<'py> {
    next_chunk: Bound<'py, PyAny>,
    chunks: Sender<Vec<u8>>,
}

impl<'py> Attendant<'py> {
    pub(crate) fn new(python: Python<'py>) -> Self {
        let (ask, asked) = channel();
        Self {
            python,
            sources: Vec::new(),
            ask,
            asked,
        }
    }

    /// A reader for the work. `next_chunk` is a callable that returns bytes, and none at the end.
    pub(crate) fn stream(&mut self, next_chunk: Bound<'py, PyAny>) -> Stream {
        let (sender, chunks) = channel();
        self.sources.push(Source {
            next_chunk,
            chunks: sender,
        });
        Stream {
            source: self.sources.len() - 1,
            ask: self.ask.clone(),
            chunks,
            current: None,
        }
    }

    /// An exception from a signal handler or a source cancels `work`, and is raised without waiting for it.
    pub(crate) fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(&Cancel) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let Self {
            python,
            sources,
            ask,
            mut asked,
        } = self;
        let system = |message: String| exception(python, &Error::System(message));
        let cancel = Cancel::new();
        let flag = cancel.clone();
        let worker = std::thread::Builder::new()
            .spawn(move || {
                let _held_until_the_end = ask;
                work(&flag)
            })
            .map_err(|error| system(format!("cannot start a thread: {error}")))?;
        serve(python, &sources, &mut asked).inspect_err(|_| cancel.cancel())?;
        let outcome = python.detach(|| worker.join());
        outcome
            .map_err(|_| system("whydown failed on this; please report that as a bug".into()))?
            .map_err(|error| exception(python, &error))
    }
}

fn serve(python: Python<'_>, sources: &[Source<'_>], asked: &mut Receiver<usize>) -> PyResult<()> {
    loop {
        // Only a unique reference to a receiver may be sent.
        let asked = &mut *asked;
        match python.detach(move || asked.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(number) => {
                let Source { next_chunk, chunks } = &sources[number];
                let chunk = next_chunk.call0()?;
                // The work may have given the stream up.
                let _ = chunks.send(chunk.cast::<PyBytes>()?.as_bytes().to_vec());
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        python.check_signals()?;
    }
}

/// Asks for one chunk ahead, so that fetching and analyzing overlap.
pub(crate) struct Stream {
    source: usize,
    ask: Sender<usize>,
    chunks: Receiver<Vec<u8>>,
    /// `None` before the first chunk, and empty after the last.
    current: Option<Cursor<Vec<u8>>>,
}

impl Read for Stream {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(current) = &mut self.current {
                let length = current.read(out)?;
                if length > 0 || out.is_empty() || current.get_ref().is_empty() {
                    return Ok(length);
                }
            } else {
                self.ask.send(self.source).map_err(io::Error::other)?;
            }
            let chunk = self.chunks.recv().map_err(io::Error::other)?;
            if !chunk.is_empty() {
                self.ask.send(self.source).map_err(io::Error::other)?;
            }
            self.current = Some(Cursor::new(chunk));
        }
    }
}
