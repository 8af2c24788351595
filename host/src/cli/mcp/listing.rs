//! Says what a folder or an archive holds, so that an assistant can find the evidence.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use whydown::report::Report;
use whydown::{Confinement, Error, sanitize};

/// A line for each entry of the folder at `path`, by name.
pub(super) fn folder(root: &Confinement, path: &Path) -> Result<String, Error> {
    let listed = entries(&root.resolve(path)?)
        .map_err(|error| Error::System(format!("cannot list {}: {error}", path.display())))?;
    let heading = match path.file_name() {
        Some(_) => format!("In {}:", path.display()),
        None => "In the root:".into(),
    };
    let mut lines = Vec::from_iter(listed.iter().map(describe));
    lines.sort();
    if lines.is_empty() {
        lines.push("(nothing)".into());
    }
    lines.insert(0, heading);
    Ok(lines.iter().map(|line| sanitize(line) + "\n").collect())
}

/// A line for each file of the one input that was read.
pub(super) fn archive(report: &Report) -> String {
    let name = report.inputs.concat();
    let member = |path: &str| {
        let inside = path
            .strip_prefix(&name)
            .and_then(|it| it.strip_prefix("!/"));
        inside.unwrap_or(path).to_owned()
    };
    let mut lines = Vec::new();
    for source in &report.sources {
        let (format, count) = (&source.format, source.lines);
        lines.push(format!(
            "{}  ({format}, {count} lines)\n",
            member(&source.path)
        ));
    }
    for unread in &report.unread {
        lines.push(format!(
            "{}  (not read: {})\n",
            member(&unread.path),
            unread.reason
        ));
    }
    lines.sort();
    format!("In {name}:\n{}", lines.concat())
}

fn entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    fs::read_dir(folder)?.collect()
}

/// No link is followed.
fn describe(entry: &DirEntry) -> String {
    let name = PathBuf::from(entry.file_name());
    match entry.metadata() {
        Ok(it) if it.is_dir() => describe_folder(name, &entry.path()),
        Ok(it) if it.is_file() => format!("{}  ({} bytes)", name.display(), it.len()),
        Ok(it) if it.is_symlink() => format!("{}  (a link)", name.display()),
        Ok(_) => format!("{}  (a pipe, socket or device)", name.display()),
        Err(error) => format!("{}  ({error})", name.display()),
    }
}

/// Bundles nest folders that hold only a folder. Each of them would cost a call.
fn describe_folder(name: PathBuf, real: &Path) -> String {
    match entries(real).as_deref() {
        Ok([only]) if only.file_type().is_ok_and(|kind| kind.is_dir()) => {
            describe_folder(name.join(only.file_name()), &only.path())
        }
        Ok([_]) => format!("{}/  (1 entry)", name.display()),
        Ok(all) => format!("{}/  ({} entries)", name.display(), all.len()),
        Err(error) => format!("{}/  ({error})", name.display()),
    }
}
