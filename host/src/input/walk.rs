//! Lists the files below the given paths.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Given, Input, Visitor};
use crate::Error;
use crate::report::{Problem, ProblemKind};

/// One file to read.
pub(crate) struct Entry {
    /// What the report calls it.
    pub(crate) name: String,
    pub(crate) origin: Origin,
}

pub(crate) enum Origin {
    File(PathBuf),
    Stream(Box<dyn Read + Send>),
}

/// Lists every input's files, each once. What cannot be read goes to `visitor`.
pub(crate) fn list(inputs: Vec<Input>, visitor: &mut dyn Visitor) -> Result<Vec<Entry>, Error> {
    let mut entries = Vec::new();
    each(inputs, visitor, &mut |entry| entries.push(entry))?;
    Ok(entries)
}

/// As [`list`], handing each file over as it is found. An error comes before the first.
pub(crate) fn each(
    inputs: Vec<Input>,
    visitor: &mut dyn Visitor,
    on_entry: &mut dyn FnMut(Entry),
) -> Result<(), Error> {
    let mut streams = Vec::new();
    let mut roots = Vec::new();
    for Input(given) in inputs {
        match given {
            Given::Stream(name, reader) => streams.push(Entry {
                name,
                origin: Origin::Stream(reader),
            }),
            Given::Path(path) => {
                let missing = |source| Error::Path {
                    path: path.clone(),
                    source,
                };
                let kind = fs::metadata(&path).map_err(missing)?.file_type();
                if kind.is_dir() || kind.is_file() {
                    // `/dev/stdin` may be a file that no longer has a name.
                    roots.push((
                        fs::canonicalize(&path).unwrap_or_else(|_| path.clone()),
                        path,
                    ));
                } else {
                    // Named by the user, so it is meant: `<(oc logs ...)` is a pipe.
                    let pipe = fs::File::open(&path).map_err(missing)?;
                    streams.push(Entry {
                        name: name(&path),
                        origin: Origin::Stream(Box::new(pipe)),
                    });
                }
            }
        }
    }
    streams.into_iter().for_each(&mut *on_entry);
    // A folder sorts before what it holds, so overlapping arguments are read once.
    roots.sort();
    let mut walked = HashSet::new();
    for (real, path) in &roots {
        if !real.ancestors().any(|above| walked.contains(above)) {
            walked.insert(real.as_path());
            let is_inside = |target: &Path| roots.iter().any(|(root, _)| target.starts_with(root));
            walk(path, &is_inside, on_entry, visitor);
        }
    }
    Ok(())
}

fn walk(
    root: &Path,
    is_inside: &dyn Fn(&Path) -> bool,
    on_entry: &mut dyn FnMut(Entry),
    visitor: &mut dyn Visitor,
) {
    for found in walkdir::WalkDir::new(root) {
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                let cause = error
                    .io_error()
                    .map_or_else(|| error.to_string(), ToString::to_string);
                let folder = name(error.path().unwrap_or(root));
                visitor.problem(Problem::new(
                    ProblemKind::System,
                    &folder,
                    format!("cannot list it: {cause}"),
                ));
                continue;
            }
        };
        let (kind, path) = (found.file_type(), found.path());
        if kind.is_file() || (found.depth() == 0 && path.is_file()) {
            on_entry(Entry {
                name: name(path),
                origin: Origin::File(path.to_owned()),
            });
        } else if kind.is_symlink() && found.depth() > 0 {
            match fs::canonicalize(path) {
                // The walk reaches the target under its own name.
                Ok(target) if is_inside(&target) => {}
                Ok(_) => visitor.unread(name(path), "a link that leads out of the input".into()),
                Err(_) => visitor.unread(name(path), "a link that leads nowhere".into()),
            }
        } else if !kind.is_dir() && !kind.is_symlink() {
            visitor.unread(name(path), "a pipe, socket or device".into());
        }
    }
}

fn name(path: &Path) -> String {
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
