//! The names that rotation gives to a log's earlier parts.

use std::path::{Path, PathBuf};

/// What compressing a rotated file adds to its name. The kubelet compresses into a `.tmp`.
const PACKED_ENDINGS: [&str; 5] = [".gz", ".xz", ".zst", ".bz2", ".tmp"];
const DATE_DIGITS: usize = 8;

/// The names of the files that `name` could be a rotated copy of.
pub(super) fn originals(name: &str) -> impl Iterator<Item = &str> {
    let unpacked = PACKED_ENDINGS
        .iter()
        .find_map(|ending| name.strip_suffix(ending));
    let name = unpacked.unwrap_or(name);
    let is_rotation = |suffix: &str| {
        let digits = suffix.bytes().filter(u8::is_ascii_digit).count();
        // `etcd-2` is another member, and `etcd.2` and `etcd-20240308` are not.
        let is_counter = suffix.starts_with('.') && digits > 0 && digits + 1 == suffix.len();
        is_counter
            || (digits >= DATE_DIGITS
                && suffix.bytes().all(|byte| b"0123456789-_.".contains(&byte)))
    };
    let stems = name
        .match_indices(['.', '-'])
        .filter(move |(at, _)| is_rotation(&name[*at..]));
    stems.map(move |(at, _)| &name[..at]).chain(unpacked)
}

/// The files beside `path` that are named as its rotated copies.
pub(super) fn copies(path: &Path) -> impl Iterator<Item = PathBuf> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let is_copy = |file: &std::fs::DirEntry| {
        file.file_type().is_ok_and(|kind| kind.is_file())
            && originals(&file.file_name().to_string_lossy())
                .any(|name| path.file_name() == Some(name.as_ref()))
    };
    folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(is_copy)
        .map(|file| file.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_and_dates_mark_a_rotation_but_member_numbers_do_not() {
        let is_copy = |name: &str, of: &str| originals(name).any(|original| original == of);
        for suffix in [
            ".1",
            ".12.gz",
            "-20240308",
            "-2024-03-08.xz",
            ".20240308-141410",
            ".20240308-141410.tmp",
            ".gz",
        ] {
            assert!(
                is_copy(&format!("logs/etcd.log{suffix}"), "logs/etcd.log"),
                "{suffix}"
            );
        }
        for name in [
            "etcd",
            "etcd-2",
            "etcd-2.log",
            "etcd.2a",
            "etcd.",
            "etcd-20240308/kubelet.log",
            "etcd-10.0.0.1",
        ] {
            assert!(!is_copy(name, "etcd"), "{name}");
        }
    }
}
