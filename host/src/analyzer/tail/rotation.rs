//! The names that rotation gives to a log's earlier parts.

use std::path::{Path, PathBuf};

use crate::output::folder_of;

const PACKED_ENDINGS: [&str; 5] = [".gz", ".xz", ".zst", ".bz2", ".zip"];
const TEMPORARY_ENDINGS: [&str; 2] = [".tmp", ".part"];
const DATE_DIGITS: usize = 8;
/// rsync writes `.name.Xy12Ab`.
const RSYNC_LETTERS: usize = 6;

fn split_folder(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('/').map_or(0, |slash| slash + 1))
}

/// The name that a file is about to be given, if the one it has is temporary.
pub(super) fn final_name(name: &str) -> Option<String> {
    let (folder, file) = split_folder(name);
    let of_rsync = || {
        let (stem, random) = file.strip_prefix('.')?.rsplit_once('.')?;
        (random.len() == RSYNC_LETTERS).then_some(stem)
    };
    let stem = TEMPORARY_ENDINGS
        .iter()
        .find_map(|it| file.strip_suffix(it));
    Some(format!("{folder}{}", stem.or_else(of_rsync)?))
}

/// The names of the files that `name` could be a rotated or a temporary copy of.
pub(super) fn originals(name: &str) -> Vec<String> {
    let unpacked = || {
        let stem = PACKED_ENDINGS.iter().find_map(|it| name.strip_suffix(it));
        stem.map(str::to_owned)
    };
    // The kubelet compresses into a `.tmp`.
    let plain = final_name(name).or_else(unpacked);
    let (folder, file) = split_folder(plain.as_deref().unwrap_or(name));
    let mut originals = Vec::from_iter(plain.clone());
    let (before_extension, extension) = file.split_at(file.rfind('.').unwrap_or(file.len()));
    for (at, _) in file.match_indices(['.', '-']) {
        let stem = &file[..at];
        if is_counter(&file[at..]) || is_date(&file[at..]) {
            originals.push(format!("{folder}{stem}"));
        } else if before_extension.get(at..).is_some_and(is_date) {
            // As etcd and the API server have it: `audit-2024-03-04T08-15-00.000.log`.
            originals.push(format!("{folder}{stem}{extension}"));
        }
    }
    originals
}

/// `etcd-2` is another member, and `etcd.2` is not.
fn is_counter(suffix: &str) -> bool {
    let digits = suffix.strip_prefix('.').unwrap_or_default();
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_date(suffix: &str) -> bool {
    suffix.bytes().filter(u8::is_ascii_digit).count() >= DATE_DIGITS
        && suffix.bytes().all(|byte| b"0123456789-_.T".contains(&byte))
}

/// The files beside `path` that are named as its rotated copies.
pub(super) fn copies(path: &Path) -> impl Iterator<Item = PathBuf> {
    let is_copy = |file: &std::fs::DirEntry| {
        file.file_type().is_ok_and(|kind| kind.is_file())
            && originals(&file.file_name().to_string_lossy())
                .iter()
                .any(|name| path.file_name() == Some(name.as_ref()))
    };
    folder_of(path)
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
        let is_copy = |name: &str, of: &str| originals(name).iter().any(|original| original == of);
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
            "a/etcd-2024-03-04T08-15-00.000.log.gz",
            "a/.etcd.log.Xk3b9Q",
        ] {
            assert!(is_copy(name, "a/etcd.log"), "{name}");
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
