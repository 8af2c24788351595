//! Tells an entry that merely grew from other evidence under the same name.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::entry::{self, Entry};
use crate::Cancel;

const BUFFER_BYTES: usize = 256 << 10;

/// An entry's files, each by a digest of its path inside the entry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Contents(BTreeMap<u64, Content>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Content {
    length: u64,
    digest: u64,
}

pub(super) struct Comparison {
    pub(super) contents: Contents,
    /// Every earlier file is still there, and begins with all that it held.
    pub(super) holds_earlier: bool,
}

/// Reads all of `entry`. A file that cannot be read counts as absent.
pub(super) fn compare(entry: &Entry, earlier: &Contents, cancel: &Cancel) -> Comparison {
    let (mut contents, mut held) = (BTreeMap::new(), 0);
    let mut buffer = vec![0; BUFFER_BYTES];
    for found in entry::walk(&entry.path) {
        // A partial file is about to be renamed, which changes no evidence.
        if !found.file_type().is_file() || entry::is_partial(found.file_name()) {
            continue;
        }
        let inside = found.path().strip_prefix(&entry.path);
        let key = xxh3_64(
            inside
                .unwrap_or(found.path())
                .as_os_str()
                .as_encoded_bytes(),
        );
        let before = earlier.0.get(&key);
        let start_length = before.map_or(0, |before| before.length);
        if let Ok([start, whole]) = digests(found.path(), start_length, &mut buffer, cancel) {
            held += usize::from(before == Some(&start));
            contents.insert(key, whole);
        }
    }
    Comparison {
        contents: Contents(contents),
        holds_earlier: held == earlier.0.len(),
    }
}

/// Those of the file's first `start_length` bytes, and of all of it.
fn digests(
    path: &Path,
    start_length: u64,
    buffer: &mut [u8],
    cancel: &Cancel,
) -> io::Result<[Content; 2]> {
    let (file, mut hasher, mut length) = (File::open(path)?, Xxh3::new(), 0);
    let mut read_up_to = |end: u64| -> io::Result<Content> {
        let mut part = (&file).take(end.saturating_sub(length));
        while !cancel.is_cancelled()
            && let count @ 1.. = part.read(buffer)?
        {
            hasher.update(&buffer[..count]);
            length += count as u64;
        }
        let digest = hasher.digest();
        Ok(Content { length, digest })
    };
    Ok([
        read_up_to(start_length)?,
        read_up_to(file.metadata()?.len())?,
    ])
}
