//! Lets input be read a second time. A path is opened again, and a stream is copied as it is first read.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Given, Input, walk};
use crate::limits::size;

/// How much of a stream is copied, as it is stored.
const LONGEST_COPY: usize = 2 << 30;

/// The input once more.
#[derive(Default)]
pub(crate) struct Replay {
    paths: Vec<PathBuf>,
    confined: Vec<Input>,
    /// By name. One that was given up holds the cause.
    copies: Vec<(String, SharedCopy)>,
}

type SharedCopy = Arc<Mutex<io::Result<File>>>;

struct Copying {
    stream: Box<dyn Read + Send>,
    copy: SharedCopy,
    copied: usize,
}

impl Read for Copying {
    /// A copy that fails does not harm the first reading.
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read(out)?;
        self.copied = self.copied.saturating_add(length);
        let mut copy = self.copy.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = match &mut *copy {
            Ok(_) if self.copied > LONGEST_COPY => Err(io::Error::other(format!(
                "it is longer than {}",
                size(LONGEST_COPY)
            ))),
            Ok(file) => file.write_all(&out[..length]),
            Err(_) => Ok(()),
        };
        if let Err(error) = outcome {
            *copy = Err(error);
        }
        Ok(length)
    }
}

impl Replay {
    /// Has the streams among `inputs` copied while they are read.
    pub(crate) fn of(inputs: &mut Vec<Input>) -> Self {
        let mut replay = Self::default();
        let given = std::mem::take(inputs).into_iter();
        inputs.extend(given.map(|input| replay.note(input)));
        replay
    }

    fn note(&mut self, Input(given): Input) -> Input {
        let (name, stream): (String, Box<dyn Read + Send>) = match given {
            Given::Stream(name, stream) => (name, stream),
            Given::Confined(confinement, real) => {
                let again = Given::Confined(confinement.clone(), real.clone());
                self.confined.push(Input(again));
                return Input(Given::Confined(confinement, real));
            }
            Given::Path(path) if path.is_dir() || path.is_file() => {
                self.paths.push(path.clone());
                return Input::path(path);
            }
            // Opening a pipe again would wait for ever.
            Given::Path(path) => match File::open(&path) {
                Ok(pipe) => (walk::name(&path), Box::new(pipe)),
                Err(_) => return Input::path(path),
            },
        };
        let copy = Arc::new(Mutex::new(tempfile::tempfile()));
        self.copies.push((name.clone(), Arc::clone(&copy)));
        let copying = Copying {
            stream,
            copy,
            copied: 0,
        };
        Input::reader(name, copying)
    }

    /// What can be read again. `on_loss` hears the name of each stream that cannot, and the cause.
    pub(crate) fn inputs(self, mut on_loss: impl FnMut(&str, &io::Error)) -> Vec<Input> {
        let still_there = self.paths.into_iter().filter(|path| path.exists());
        let mut inputs: Vec<Input> = still_there.map(Input::path).chain(self.confined).collect();
        for (name, copy) in self.copies {
            let rewound = |mut file: &File| file.rewind().and_then(|()| file.try_clone());
            let copy = copy.lock().unwrap_or_else(PoisonError::into_inner);
            match copy.as_ref().map(rewound) {
                Ok(Ok(file)) => inputs.push(Input::reader(name, file)),
                Ok(Err(error)) => on_loss(&name, &error),
                Err(error) => on_loss(&name, error),
            }
        }
        inputs
    }
}
