//! Lists the files below the given paths.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::budget::FileCount;
use super::confinement::{Confinement, Stray};
use super::links::{Absence, Link};
use super::place::Place;
use super::{Given, Input, Omission, Visitor};
use crate::report::{Problem, ProblemKind};
use crate::{Error, Limits};

pub(super) const SPECIAL_FILE: &str = "a pipe, socket or device";

/// One file to read.
pub(crate) struct Entry {
    /// What the report calls it.
    pub(crate) name: String,
    pub(crate) origin: Origin,
    /// How much of the name the user gave: all of it, or a folder above.
    pub(crate) given: usize,
    /// The members of all the input's archives.
    pub(super) members: FileCount,
    /// What has to open it, if it is a confined file.
    pub(super) confinement: Option<Confinement>,
}

pub(crate) enum Origin {
    File(PathBuf),
    Stream(Box<dyn Read + Send>),
}

/// Lists every input's files, each once, however many they are. What cannot be read goes to `visitor`.
pub(crate) fn list(inputs: Vec<Input>, visitor: &mut dyn Visitor) -> Result<Vec<Entry>, Error> {
    let limits = Limits {
        files: u64::MAX,
        ..Limits::default()
    };
    let mut entries = Vec::new();
    each(inputs, &limits, visitor, &mut |entry| entries.push(entry))?;
    Ok(entries)
}

/// As [`list`], handing each file over as it is found, up to the limit. An error comes before the first.
pub(crate) fn each(
    inputs: Vec<Input>,
    limits: &Limits,
    visitor: &mut dyn Visitor,
    on_entry: &mut dyn FnMut(Entry),
) -> Result<(), Error> {
    let mut streams = Vec::new();
    let mut roots = Vec::new();
    for Input(given) in inputs {
        match given {
            Given::Stream(name, reader) => streams.push((name, reader)),
            Given::Confined(confinement, real) => roots.push(Root {
                path: real.clone(),
                real,
                confinement: Some(confinement),
            }),
            Given::Path(path) => {
                let missing = |source| Error::Path {
                    path: path.clone(),
                    source,
                };
                let kind = fs::metadata(&path).map_err(missing)?.file_type();
                if kind.is_dir() || kind.is_file() {
                    // `/dev/stdin` may be a file that no longer has a name.
                    let real = fs::canonicalize(&path).unwrap_or_else(|_| path.clone());
                    roots.push(Root {
                        real,
                        path,
                        confinement: None,
                    });
                } else {
                    // Named by the user, so it is meant: `<(oc logs ...)` is a pipe.
                    let pipe = fs::File::open(&path).map_err(missing)?;
                    streams.push((name(&path), Box::new(pipe)));
                }
            }
        }
    }
    // A folder sorts before what it holds, so overlapping arguments are read once.
    roots.sort();
    let mut walker = Walker {
        roots: &roots,
        limits,
        files: FileCount::default(),
        members: FileCount::default(),
        visitor,
        on_entry,
    };
    for (name, reader) in streams {
        walker.found(name.len(), name, Origin::Stream(reader), None);
    }
    let mut walked = HashSet::new();
    for root in &roots {
        if !root.real.ancestors().any(|above| walked.contains(above)) {
            walked.insert(root.real.as_path());
            walker.walk(root);
        }
    }
    Ok(())
}

/// A file or folder that the user named.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Root {
    /// Absolute, and without links.
    real: PathBuf,
    path: PathBuf,
    confinement: Option<Confinement>,
}

impl Root {
    /// What the report calls a path at or below this.
    fn name_of(&self, path: &Path) -> String {
        name(self.confinement.as_ref().map_or(path, |it| it.cite(path)))
    }

    /// Where a link leads.
    fn follow(&self, link: &Path) -> Result<PathBuf, Stray> {
        match &self.confinement {
            Some(confinement) => confinement.follow(link),
            None => Ok(fs::canonicalize(link)?),
        }
    }

    fn holds(&self, within: &str) -> bool {
        let path = self.path.join(within);
        match &self.confinement {
            Some(confinement) => confinement.holds(&path),
            None => path.symlink_metadata().is_ok(),
        }
    }
}

struct Walker<'a> {
    roots: &'a [Root],
    limits: &'a Limits,
    /// Counted apart from `members`, so that which of them are read does not depend on the threads that unpack.
    files: FileCount,
    members: FileCount,
    visitor: &'a mut dyn Visitor,
    on_entry: &'a mut dyn FnMut(Entry),
}

impl Walker<'_> {
    fn found(
        &mut self,
        given: usize,
        name: String,
        origin: Origin,
        confinement: Option<Confinement>,
    ) {
        let members = self.members.clone();
        (self.on_entry)(Entry {
            name,
            origin,
            given,
            members,
            confinement,
        });
    }

    fn walk(&mut self, root: &Root) {
        // A confined path has no links, unless one has just taken its place.
        let walk = walkdir::WalkDir::new(&root.path).follow_root_links(root.confinement.is_none());
        for found in walk {
            let found = match found {
                Ok(found) => found,
                Err(error) => {
                    self.visitor.problem(unlisted(root, &error));
                    continue;
                }
            };
            let (kind, path) = (found.file_type(), found.path());
            if found.depth() == 0 && path.is_file() {
                let name = root.name_of(path);
                self.found(
                    name.len(),
                    name,
                    Origin::File(path.to_owned()),
                    root.confinement.clone(),
                );
            }
            if found.depth() == 0 || kind.is_dir() {
                continue;
            }
            let (full, within) = (
                root.name_of(path),
                name(path.strip_prefix(&root.path).unwrap_or(path)),
            );
            if let Err(refusal) = self.files.add_file(&full, self.limits.files) {
                return self
                    .visitor
                    .problem(refusal.problem(&root.name_of(&root.path)));
            }
            let given = full.len().saturating_sub(within.len());
            if kind.is_file() {
                self.found(
                    given,
                    full,
                    Origin::File(path.to_owned()),
                    root.confinement.clone(),
                );
            } else if !kind.is_symlink() {
                self.visitor.unread(full, SPECIAL_FILE.into());
            } else {
                let target = fs::read_link(path).unwrap_or_default();
                let link = Link {
                    place: Place::new(&full, given),
                    within: &within,
                    target: &target.to_string_lossy(),
                };
                if let Some(omission) = self.judge(&link, path, root) {
                    omission.tell(&full, self.visitor);
                }
            }
        }
    }

    /// `None` if the walk reaches the target under its own name.
    fn judge(&self, link: &Link<'_>, path: &Path, root: &Root) -> Option<Omission> {
        let is_inside =
            |target: &Path| self.roots.iter().any(|root| target.starts_with(&root.real));
        let absence = match root.follow(path) {
            Ok(target) if is_inside(&target) => return None,
            Ok(_) | Err(Stray::Outside) => Absence::Outside,
            Err(Stray::Unreachable(_)) => Absence::Missing,
        };
        let holds = |within: &str| root.holds(within);
        (!link.has_copied_target(&holds)).then(|| link.judge(absence, &holds))
    }
}

fn unlisted(root: &Root, error: &walkdir::Error) -> Problem {
    let cause = error
        .io_error()
        .map_or_else(|| error.to_string(), ToString::to_string);
    let folder = root.name_of(error.path().unwrap_or(&root.path));
    Problem::new(
        ProblemKind::System,
        &folder,
        format!("cannot list it: {cause}"),
    )
}

pub(super) fn name(path: &Path) -> String {
    let name = path
        .strip_prefix(".")
        .ok()
        .filter(|rest| !rest.as_os_str().is_empty())
        .unwrap_or(path)
        .to_string_lossy();
    if cfg!(windows) {
        name.replace('\\', "/")
    } else {
        name.into_owned()
    }
}
