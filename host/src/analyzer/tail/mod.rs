//! Finds the files to follow, as they come and go. It polls, which also works on network mounts.
//!
//! Names and inodes only say where to look. What has been read is told by content, so however files are rotated,
//! copied or rewritten between two looks, what is new in them is read, and once.

mod followed;
mod ledger;
mod packed;
mod progress;
mod rotation;

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use self::followed::{Followed, Pass, Shared};
use self::ledger::Sink;
use super::Session;
use crate::control::Control;
use crate::input::{self, Origin, Visitor};
use crate::report::Problem;
use crate::{Error, Input, layout, output};

/// A bundle has more files than a process may keep open.
const OPEN_FILES: usize = 200;
const COPY: &str = "a rotated or renamed copy of a followed file";

pub(super) struct Tail {
    roots: Vec<PathBuf>,
    files: BTreeMap<String, Followed>,
    shared: Shared,
    /// What the last listing left out.
    unread: HashSet<String>,
    is_first_pass: bool,
}

/// Hears what a listing leaves out.
struct Listener<'a> {
    session: &'a mut Session,
    unread: HashSet<String>,
}

impl Visitor for Listener<'_> {
    fn text(&mut self, _: String, _: &mut dyn Read, _: bool) {}

    fn unread(&mut self, path: String, reason: String) {
        self.unread.insert(path.clone());
        self.session.unread(path, reason);
    }

    fn problem(&mut self, problem: Problem) {
        let path = Path::new(problem.source.as_deref().unwrap_or_default());
        // Folders come and go while they are listed, as those of pods do.
        let found = path.symlink_metadata();
        if !found.is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
            self.session.problem(problem);
        }
    }
}

impl Tail {
    pub(super) fn new(roots: Vec<PathBuf>) -> Self {
        Self {
            roots,
            files: BTreeMap::new(),
            shared: Shared::default(),
            unread: HashSet::new(),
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
        let pass = match (std::mem::take(&mut self.is_first_pass), is_last) {
            (true, _) => Pass::First,
            (false, false) => Pass::Middle,
            (false, true) => Pass::Last,
        };
        let unasked = self.discover(session);
        let shared = &mut self.shared;
        shared.open = self
            .files
            .values()
            .filter_map(Followed::open_file)
            .collect();
        let mut open = 0;
        self.files.retain(|name, followed| {
            if control.check().is_err() {
                return true;
            }
            let mut sink = Sink {
                session,
                control,
                is_muted: pass == Pass::First && unasked.contains(name),
            };
            let remains = followed.poll(name, pass, shared, &mut sink);
            if open >= OPEN_FILES {
                followed.close_file();
            }
            open += usize::from(followed.open_file().is_some());
            remains
        });
        shared.ledger.trim();
        control.check()
    }

    /// Takes on new names. Returns those that are only followed as rotations of a file that the user named.
    fn discover(&mut self, session: &mut Session) -> HashSet<String> {
        let mut listener = Listener {
            session,
            unread: HashSet::new(),
        };
        // A file that was named, and has since been replaced by a pipe, must not be opened.
        let present = self.roots.iter().filter(|it| it.is_file() || it.is_dir());
        let asked = list(present.cloned(), &mut listener);
        // Lines that came and were rotated away between two looks are only there.
        let named_files = self.roots.iter().filter(|root| !root.is_dir());
        let copies = named_files.flat_map(|root| rotation::copies(root));
        let mut unasked = list(copies, &mut listener);
        if !unasked.is_empty() {
            let roots: Vec<PathBuf> = self.roots.iter().flat_map(|it| it.canonicalize()).collect();
            let is_asked = |path: PathBuf| roots.iter().any(|root| path.starts_with(root));
            unasked.retain(|_, path| !path.canonicalize().is_ok_and(is_asked));
        }

        let unasked_names = unasked.keys().cloned().collect();
        for (name, path) in asked.into_iter().chain(unasked) {
            if self.files.contains_key(&name) || output::is_temporary(&path) {
                continue;
            }
            if let Some(reason) = layout::skip_reason(&name) {
                listener.unread(name, reason.into());
            } else {
                let is_named = self.roots.contains(&path);
                self.files.insert(name, Followed::new(path, is_named));
            }
        }
        for gone in self.unread.difference(&listener.unread) {
            listener.session.forget_unread(gone);
        }
        self.unread = listener.unread;
        unasked_names
    }
}

/// The files at and below `roots`, by the names that reports give them.
fn list(
    roots: impl Iterator<Item = PathBuf>,
    listener: &mut Listener<'_>,
) -> BTreeMap<String, PathBuf> {
    // It only fails if a root has gone this very moment.
    let listed = input::list(roots.map(Input::path).collect(), listener).unwrap_or_default();
    let files = listed.into_iter().filter_map(|entry| match entry.origin {
        Origin::File(path) => Some((entry.name, path)),
        Origin::Stream(_) => None,
    });
    files.collect()
}
