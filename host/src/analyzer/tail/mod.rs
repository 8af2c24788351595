//! Finds the files to follow, as they come and go. It polls, which also works on network mounts.

mod growing;
mod rotation;

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use self::growing::{Growing, Sink};
use super::Session;
use crate::control::Control;
use crate::input::{self, Entry, HEAD_BYTES, Origin, Visitor};
use crate::report::Problem;
use crate::{Error, Input, layout};

/// A bundle has more files than a process may keep open.
const OPEN_FILES: usize = 200;
/// An archive can only be read once, so it must have kept its size for this long.
const ARCHIVE_SETTLE: Duration = Duration::from_secs(2);

enum State {
    /// Not read yet. It has had this size since then.
    Waiting(u64, Instant),
    /// To be read once, as it is now.
    Whole,
    Growing(Box<Growing>),
    /// Its lines were read under the name that it had before.
    Copy,
    Done,
}

pub(super) struct Tail {
    roots: Vec<PathBuf>,
    files: BTreeMap<String, (PathBuf, State)>,
    /// What has been told of already, so that each listing does not tell it again.
    told: HashSet<String>,
    is_first_pass: bool,
}

struct Listener<'a> {
    session: &'a mut Session,
    told: &'a mut HashSet<String>,
}

impl Visitor for Listener<'_> {
    fn text(&mut self, _: String, _: &mut dyn Read, _: bool) {}

    fn unread(&mut self, path: String, reason: String) {
        if self.told.insert(path.clone()) {
            self.session.unread(path, reason);
        }
    }

    fn problem(&mut self, problem: Problem) {
        let path = problem.source.clone().unwrap_or_default();
        // Folders come and go while they are listed, as those of pods do.
        if Path::new(&path)
            .symlink_metadata()
            .is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
        {
            return;
        }
        if self.told.insert(path) {
            self.session.problem(problem);
        }
    }
}

impl Tail {
    pub(super) fn new(roots: Vec<PathBuf>) -> Self {
        Self {
            roots,
            files: BTreeMap::new(),
            told: HashSet::new(),
            is_first_pass: true,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.roots.is_empty()
    }

    /// Pushes all that is new. In the last pass, nothing is left to settle.
    pub(super) fn poll(
        &mut self,
        is_last: bool,
        session: &mut Session,
        control: &Control,
    ) -> Result<(), Error> {
        self.discover(session);
        let settle = if self.is_first_pass || is_last {
            Duration::ZERO
        } else {
            ARCHIVE_SETTLE
        };
        let is_open = |state: &State| matches!(state, State::Growing(growing) if growing.is_open());
        let mut open = self
            .files
            .values()
            .filter(|(_, state)| is_open(state))
            .count();
        for (name, (path, state)) in &mut self.files {
            control.check()?;
            let mut outcome = Ok(());
            if let State::Waiting(size, since) = *state {
                outcome = classify(path, size, since, settle).map(|classified| *state = classified);
            }
            match state {
                State::Whole => {
                    *state = State::Done;
                    match session.push_input(Input::path(&*path), control) {
                        Err(Error::Path { source, .. }) => outcome = Err(source),
                        other => other?,
                    }
                }
                State::Growing(growing) => {
                    open -= usize::from(growing.is_open());
                    outcome = growing.poll(
                        path,
                        &mut Sink {
                            name,
                            session,
                            control,
                        },
                    );
                    if open >= OPEN_FILES {
                        growing.close();
                    }
                    open += usize::from(growing.is_open());
                }
                State::Waiting(..) | State::Copy | State::Done => {}
            }
            // A file is briefly missing while it is rotated.
            if let Some(error) = outcome
                .err()
                .filter(|error| error.kind() != io::ErrorKind::NotFound)
            {
                Listener {
                    session,
                    told: &mut self.told,
                }
                .problem(input::failure(name, &error));
            }
        }
        self.is_first_pass = false;
        Ok(())
    }

    fn discover(&mut self, session: &mut Session) {
        let mut listener = Listener {
            session,
            told: &mut self.told,
        };
        // A file that was named, and has since been replaced by a pipe, must not be opened.
        let present = self
            .roots
            .iter()
            .filter(|root| root.is_file() || root.is_dir())
            .map(Input::path)
            .collect();
        // It only fails if a root has gone this very moment.
        let Ok(listed) = input::list(present, &mut listener) else {
            return;
        };
        let names: HashSet<String> = listed.iter().map(|entry| entry.name.clone()).collect();
        for Entry { name, origin, .. } in listed {
            let Origin::File(path) = origin else { continue };
            if self.files.contains_key(&name) {
                continue;
            }
            let state = if let Some(reason) = layout::skip_reason(&name) {
                listener.unread(name.clone(), reason.into());
                State::Done
            } else if self.is_first_pass
                && rotation::originals(&name).any(|original| names.contains(original))
            {
                // The next rotation puts lines that have been read under this name.
                State::Whole
            } else if !self.is_first_pass && is_copy(&self.files, &name, &path) {
                listener.unread(
                    name.clone(),
                    "a rotated or renamed copy of a followed file".into(),
                );
                State::Copy
            } else {
                State::Waiting(0, Instant::now())
            };
            self.files.insert(name, (path, state));
        }
        self.files
            .retain(|name, (_, state)| matches!(state, State::Growing(_)) || names.contains(name));
    }
}

fn is_copy(files: &BTreeMap<String, (PathBuf, State)>, name: &str, path: &Path) -> bool {
    let is_followed =
        |name: &str| matches!(files.get(name), Some((_, State::Growing(_) | State::Copy)));
    let is_renamed = |metadata: fs::Metadata| {
        files.values().any(|(_, state)| matches!(state, State::Growing(growing) if growing.has_read(path, &metadata)))
    };
    rotation::originals(name).any(is_followed) || fs::metadata(path).is_ok_and(is_renamed)
}

/// Text is followed. Anything else is read once, when it has stopped growing.
fn classify(path: &Path, last_size: u64, since: Instant, settle: Duration) -> io::Result<State> {
    let file = File::open(path)?;
    let (size, mut head) = (file.metadata()?.len(), Vec::new());
    file.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    let since = if size == last_size {
        since
    } else {
        Instant::now()
    };
    Ok(match size {
        1.. if input::is_plain_text(&head) => State::Growing(Box::default()),
        1.. if since.elapsed() >= settle => State::Whole,
        _ => State::Waiting(size, since),
    })
}
