//! What a file's name and folders promise. They never decide how it is read, only whether missing it matters.

/// Folders that hold a system's programs, settings and state, in which binary files and links are ordinary.
pub(super) const SYSTEM_FOLDERS: [&str; 9] = [
    "bin", "boot", "etc", "lib", "lib64", "proc", "sbin", "sys", "usr",
];
const COMPRESSIONS: [&str; 7] = ["gz", "xz", "zst", "bz2", "lz4", "lzma", "lz"];
const ARCHIVES: [&str; 9] = [
    "tar", "tgz", "txz", "tzst", "tbz", "tbz2", "zip", "7z", "rar",
];
const LOG_EXTENSIONS: [&str; 3] = ["log", "journal", "journal~"];
const LOG_NAMES: [&str; 6] = ["messages", "syslog", "dmesg", "journal", "log", "logs"];

#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    path: &'a str,
    /// How much of the path the user gave. Those folders are the user's own, and say nothing about the evidence.
    given: usize,
}

impl<'a> Place<'a> {
    pub(super) fn new(path: &'a str, given: usize) -> Self {
        Self { path, given }
    }

    /// Whether the user named this very file, or piped it in.
    pub(super) fn is_given(self) -> bool {
        self.given >= self.path.len()
    }

    /// Whether the user named it, or the folder that it lies in.
    pub(super) fn is_loose(self) -> bool {
        let below_given = self.path.get(self.given..).unwrap_or_default();
        !below_given.trim_start_matches('/').contains('/')
    }

    pub(super) fn file(self) -> &'a str {
        self.path.rsplit('/').next().unwrap_or(self.path)
    }

    /// The file's name without what rotation and compression add: `x.log` of `x.log.20240102-030405.gz`.
    pub(super) fn stem(self) -> &'a str {
        let file = match self.file().rsplit_once('.') {
            Some((stem, _)) if self.names_compression() => stem,
            _ => self.file(),
        };
        file.trim_end_matches(|character| matches!(character, '0'..='9' | '-' | '.'))
    }

    /// Whether the extension of [`Self::stem`] is one of these.
    pub(super) fn has_extension(self, extensions: &[&str]) -> bool {
        has_extension(self.stem(), extensions)
    }

    pub(super) fn names_compression(self) -> bool {
        has_extension(self.file(), &COMPRESSIONS)
    }

    pub(super) fn names_archive(self) -> bool {
        has_extension(self.file(), &ARCHIVES) || self.has_extension(&ARCHIVES)
    }

    pub(super) fn names_log(self) -> bool {
        self.has_extension(&LOG_EXTENSIONS) || LOG_NAMES.contains(&self.stem())
    }

    /// `a.z01` as `zip -s` names it, `a.7z.001` as 7-Zip does, or `a.tar.gz.ab` and `a.tgz.part02` after `split`.
    pub(super) fn names_part_of_archive(self) -> bool {
        let Some((whole, suffix)) = self.file().rsplit_once('.') else {
            return false;
        };
        let is_number = |text: &str| text.len() >= 2 && text.bytes().all(|b| b.is_ascii_digit());
        let counter = suffix.trim_start_matches("part").trim_start_matches('-');
        let is_counter = (is_number(counter) && counter.starts_with('0'))
            || matches!(counter.as_bytes(), [b'a'..=b'c', b'a'..=b'z']);
        suffix.strip_prefix('z').is_some_and(is_number)
            || (is_counter && Place::new(whole, 0).names_archive())
    }

    pub(super) fn is_in_sosreport(self) -> bool {
        let folders = self.path.rsplit('/').skip(1);
        folders
            .into_iter()
            .any(|folder| folder.starts_with("sosreport-") || folder == "sos_commands")
    }

    pub(super) fn is_in_system_folder(self) -> bool {
        let below_given = self.path.get(self.given..).unwrap_or_default();
        let mut folders = below_given.rsplit('/').skip(1);
        folders.any(|folder| SYSTEM_FOLDERS.contains(&folder))
    }

    pub(super) fn is_in_folder(self, name: &str) -> bool {
        self.path.rsplit('/').nth(1) == Some(name)
    }
}

fn has_extension(file: &str, extensions: &[&str]) -> bool {
    file.rsplit_once('.').is_some_and(|(_, extension)| {
        extensions
            .iter()
            .any(|known| known.eq_ignore_ascii_case(extension))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(test: fn(Place<'static>) -> bool, hits: &'static str, misses: &'static str) {
        for (names, expected) in [(hits, true), (misses, false)] {
            for name in names.split(' ') {
                assert_eq!(test(Place::new(name, 0)), expected, "{name}");
            }
        }
    }

    #[test]
    fn names_are_told_apart() {
        check(
            Place::names_archive,
            "a.tar.gz a.TGZ d/a.7z a.tar.bz2 a.tbz2 a.zip.1",
            "a.log.gz tar a.tar.gz.sha256 a.tar!/b",
        );
        check(
            Place::names_log,
            "0.log 0.log.20240102-030405.gz messages-20240102 system@1.journal~",
            "lastlog catalog.db var.log.journal.tailed",
        );
        check(
            Place::names_part_of_archive,
            "a.z01 a.z120 a.7z.001 a.tar.gz.ab a.tgz.part-02",
            "a.zip a.log.01 a.tar.gz a.tar.bz2 a.tar.gz.1 a.tar.gz.md5",
        );
    }

    #[test]
    fn the_users_own_folders_do_not_count_as_a_systems() {
        let path = "/var/lib/inbox/case/dump";
        assert!(Place::new(path, 0).is_in_system_folder());
        assert!(!Place::new(path, "/var/lib/inbox".len()).is_in_system_folder());
    }
}
