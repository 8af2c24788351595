//! Finds saved reports among other files, and gives each a name of its own.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use walkdir::{DirEntry, WalkDir};

use super::{OWN_FOLDER, Unlisted};
use crate::mask::sanitize;
use crate::{Error, output};

/// Evidence may lie beside the reports, so no more of a file is read to tell what it is. A report whose keys were
/// sorted has its `findings` within this.
const HEAD_BYTES: u64 = 256 << 10;
/// How a report begins, without white space.
const OPENING: &str = r#"{"schema":1,"version":"#;
/// A report's head has one of these pairs of keys.
const TELLING_KEYS: [[&str; 2]; 2] = [
    [r#""schema""#, r#""root_causes""#],
    [r#""complete""#, r#""findings""#],
];

/// A file that looks like a report.
pub(super) struct Found {
    /// Below the folder as that was given.
    pub(super) path: PathBuf,
    /// With its links resolved.
    pub(super) real: PathBuf,
}

enum Content {
    Report,
    Index,
    Other,
}

/// The folders with their links resolved.
pub(super) fn roots(folders: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let resolve = |path: &PathBuf| {
        path.canonicalize().map_err(|source| Error::Path {
            path: path.clone(),
            source,
        })
    };
    folders.iter().map(resolve).collect()
}

/// Each report once, however many paths lead to it, and the other JSON files.
pub(super) fn reports(folders: &[PathBuf]) -> (Vec<Found>, Vec<Unlisted>) {
    let (mut found, mut unlisted, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for folder in folders {
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        let is_given = |entry: &DirEntry| entry.depth() == 0 || entry.file_name() != OWN_FOLDER;
        for entry in walk.into_iter().filter_entry(is_given) {
            let path = match entry {
                Ok(entry) if is_json(&entry) => entry.into_path(),
                Ok(_) => continue,
                Err(error) => {
                    let path = error.path().unwrap_or(folder);
                    unlisted.extend(gap(path, &error));
                    continue;
                }
            };
            let real = path.canonicalize().unwrap_or_else(|_| path.clone());
            if !seen.insert(real.clone()) {
                continue;
            }
            match content(&path) {
                Ok(Content::Report) => found.push(Found { path, real }),
                Ok(Content::Index) => {}
                Ok(Content::Other) => unlisted.push(Unlisted::OtherJson(path)),
                Err(error) => unlisted.push(Unlisted::damaged(&path, error)),
            }
        }
    }
    (found, unlisted)
}

/// Evidence is full of links that lead nowhere, or round in a loop. Those hide no report, unless one is named like it.
fn gap(path: &Path, error: &walkdir::Error) -> Option<Unlisted> {
    let cause = error.io_error()?;
    let is_dead_link = path.is_symlink() && !path.exists();
    (!is_dead_link || has_json_name(path)).then(|| Unlisted::damaged(path, cause))
}

fn has_json_name(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("json"))
}

/// A file that was named itself may have any name.
fn is_json(entry: &DirEntry) -> bool {
    entry.file_type().is_file() && (entry.depth() == 0 || has_json_name(entry.path()))
}

fn content(path: &Path) -> io::Result<Content> {
    let mut head = Vec::new();
    DecodeReaderBytes::new(File::open(path)?)
        .take(HEAD_BYTES)
        .read_to_end(&mut head)?;
    if output::is_index(&head) {
        return Ok(Content::Index);
    }
    let head = String::from_utf8_lossy(&head);
    let has_keys = |keys: &[&str; 2]| keys.iter().all(|key| head.contains(key));
    // As far as it goes: a report may have been cut off anywhere, or never been written.
    let letters = head.chars().filter(|letter| !letter.is_whitespace());
    let opens_like_one = letters.zip(OPENING.chars()).all(|(its, ours)| its == ours);
    Ok(if opens_like_one || TELLING_KEYS.iter().any(has_keys) {
        Content::Report
    } else {
        Content::Other
    })
}

/// A file's name without `.json`, below as many of its folders as tell it from the others: `acme/report`.
pub(super) fn names(found: &[Found]) -> Vec<String> {
    let shown = |part: &OsStr| sanitize(&part.to_string_lossy());
    let stem = |file: &Found| shown(file.real.file_stem().unwrap_or_default());
    let mut names = Vec::from_iter(found.iter().map(stem));
    let mut folders = Vec::from_iter(found.iter().map(|file| output::folder_of(&file.real)));
    let mut is_settled = false;
    while !is_settled {
        // Two names can be told apart by their folders only if those differ.
        let mut homes = HashMap::<String, HashSet<&Path>>::new();
        for (name, folder) in names.iter().zip(&folders) {
            homes.entry(name.clone()).or_default().insert(folder);
        }
        is_settled = true;
        for (name, folder) in names.iter_mut().zip(&mut folders) {
            if let Some(part) = folder.file_name()
                && homes[name.as_str()].len() > 1
            {
                *name = format!("{}/{name}", shown(part));
                (*folder, is_settled) = (output::folder_of(folder), false);
            }
        }
    }
    numbered(names)
}

/// Names that are still alike differed only in a secret, or in letter case, which some file systems ignore.
fn numbered(mut names: Vec<String>) -> Vec<String> {
    let mut taken = HashSet::new();
    for name in &mut names {
        let (plain, mut number) = (name.clone(), 1);
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            *name = format!("{plain} ({number})");
        }
    }
    names
}
