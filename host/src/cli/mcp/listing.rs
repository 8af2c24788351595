//! Says what a folder or an archive holds, so that an assistant can find the evidence.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use whydown::report::Report;
use whydown::{Confinement, Error, sanitize};

/// What stands between an archive and its member in a citation.
pub(super) const INTO_ARCHIVE: &str = "!/";
/// Up to so many files of an archive are listed one by one. More are folded into their folders.
const FLAT_MEMBERS: usize = 60;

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

/// A file of an archive, by its path from the folder that is listed.
struct Member<'a> {
    path: &'a str,
    about: String,
}

/// What the report's archive holds at `folder`, which is written as the start of a citation. `None` if nothing.
pub(super) fn archive(report: &Report, folder: &str) -> Option<String> {
    let read = report.sources.iter();
    let read = read.map(|it| (&it.path, format!("{}, {} lines", it.format, it.lines)));
    let unread = report.unread.iter();
    let unread = unread.map(|it| (&it.path, format!("not read: {}", it.reason)));
    let mut members = Vec::from_iter(read.chain(unread).filter_map(|(path, about)| {
        let rest = path.strip_prefix(folder)?.trim_start_matches('!');
        rest.starts_with('/').then_some(Member { path, about })
    }));
    members.sort_by_key(|member| member.path);
    let shared = shared_folder(members.first()?.path, members.last()?.path);
    for member in &mut members {
        member.path = &member.path[shared.len()..];
    }

    let is_long = members.len() > FLAT_MEMBERS;
    let are_folded =
        |a: &Member<'_>, b: &Member<'_>| is_long && !shared_folder(a.path, b.path).is_empty();
    let mut text = format!("In {shared}:\n");
    for group in members.chunk_by(are_folded) {
        text += &match group {
            [first, .., last] => {
                let folder = shared_folder(first.path, last.path);
                format!("{folder}  ({} files)\n", group.len())
            }
            _ => format!("{}  ({})\n", group[0].path, group[0].about),
        };
    }
    Some(text)
}

/// With its last slash. Of sorted paths, what the first and the last share is shared by all.
fn shared_folder<'a>(first: &'a str, last: &str) -> &'a str {
    let mut ends = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    ends.find(|folder| last.starts_with(folder)).unwrap_or("")
}
