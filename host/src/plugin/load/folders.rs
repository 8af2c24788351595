//! Says which plugins the user's paths hold, and which files in them are none.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use saphyr_parser::{Event, Parser};

use super::files::MAX_PACK_BYTES;
use crate::Error;

/// The file, without its extension, that makes a folder one pack.
pub(super) const MANIFEST: &str = "pack";

/// Where one plugin is.
pub(super) enum Found {
    Component(PathBuf),
    PackFile(PathBuf),
    PackFolder {
        folder: PathBuf,
        manifest: PathBuf,
        rules: Vec<PathBuf>,
    },
}

impl Found {
    pub(super) fn path(&self) -> &Path {
        match self {
            Self::Component(path)
            | Self::PackFile(path)
            | Self::PackFolder { folder: path, .. } => path,
        }
    }
}

#[derive(Default)]
pub(super) struct Search {
    pub(super) found: Vec<Found>,
    /// What lies in the folders, and is neither a plugin nor a note about one.
    pub(super) passed_over: Vec<PathBuf>,
}

impl Search {
    pub(super) fn of(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut search = Self::default();
        for path in paths {
            search.add_named(path).map_err(|source| Error::Path {
                path: path.clone(),
                source,
            })?;
        }
        let identity = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let mut seen = HashSet::new();
        search
            .found
            .retain(|found| seen.insert(identity(found.path())));
        search
            .passed_over
            .retain(|path| seen.insert(identity(path)));
        Ok(search)
    }

    fn add_named(&mut self, path: &Path) -> io::Result<()> {
        if fs::metadata(path)?.is_dir() {
            return self.add_folder(path);
        }
        // One of a pack's files stands for the whole pack.
        let folder = path.parent().filter(|folder| *folder != Path::new(""));
        let folder = folder.unwrap_or(Path::new("."));
        let is_part =
            is_part_of_pack(path) && self.add_pack(folder, &entries(folder).unwrap_or_default());
        if !is_part {
            self.add_file(path.into());
        }
        Ok(())
    }

    fn add_file(&mut self, path: PathBuf) {
        self.found.push(if is_yaml(&path) {
            Found::PackFile(path)
        } else {
            Found::Component(path)
        });
    }

    /// A folder is one pack, or holds any number of plugins.
    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        let entries = entries(folder)?;
        if self.add_pack(folder, &entries) {
            return Ok(());
        }
        for entry in entries {
            if entry.is_dir() {
                self.add_inner_folder(entry);
            } else if is_yaml(&entry) || has_extension(&entry, "wasm") {
                self.add_file(entry);
            } else {
                self.passed_over.push(entry);
            }
        }
        Ok(())
    }

    /// Only one that is a pack counts, so that plugins can be set aside in a folder such as `disabled/`.
    fn add_inner_folder(&mut self, folder: PathBuf) {
        let entries = entries(&folder).unwrap_or_default();
        match &entries[..] {
            _ if self.add_pack(&folder, &entries) => {}
            // Stored packs may lie as `NAME/NAME.yaml`.
            [only] if is_yaml(only) && only.file_stem() == folder.file_name() => {
                self.add_file(only.clone())
            }
            _ => self.passed_over.push(folder),
        }
    }

    /// Returns whether the folder is a pack.
    fn add_pack(&mut self, folder: &Path, entries: &[PathBuf]) -> bool {
        let Some(manifest) = entries.iter().find(|entry| is_manifest(entry)) else {
            return false;
        };
        let beside = entries.iter().filter(|entry| *entry != manifest).cloned();
        let (rules, others): (Vec<_>, Vec<_>) = beside.partition(|entry| is_yaml(entry));
        self.passed_over.extend(others);
        self.found.push(Found::PackFolder {
            folder: folder.into(),
            manifest: manifest.clone(),
            rules,
        });
        true
    }
}

/// Sorted, and without hidden files, documentation, licences and the editor's schemas.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_ascii_lowercase();
        let is_note = name.ends_with(".md")
            || name.ends_with(".schema.json")
            || matches!(name.trim_end_matches(".txt"), "readme" | "license");
        if !is_note && !name.starts_with('.') {
            entries.push(entry.path());
        }
    }
    entries.sort();
    Ok(entries)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn is_yaml(path: &Path) -> bool {
    has_extension(path, "yaml") || has_extension(path, "yml")
}

fn is_manifest(path: &Path) -> bool {
    path.file_stem()
        .is_some_and(|stem| stem.eq_ignore_ascii_case(MANIFEST))
        && is_part_of_pack(path)
}

/// A file that lists its `rules` is a whole pack, and says nothing about its neighbours, even as `pack.yaml`.
fn is_part_of_pack(path: &Path) -> bool {
    if !is_yaml(path) || !path.is_file() {
        return false;
    }
    let mut bytes = Vec::new();
    // If it cannot be read, loading it says so.
    let _ = fs::File::open(path)
        .and_then(|file| file.take(MAX_PACK_BYTES as u64).read_to_end(&mut bytes));
    !lists_rules(&encoding_rs::UTF_8.decode(&bytes).0)
}

fn lists_rules(yaml: &str) -> bool {
    // The root's children are keys and values in turn.
    let (mut depth, mut children) = (0, 0);
    for (event, _) in Parser::new_from_str(yaml).map_while(Result::ok) {
        match event {
            Event::Scalar(key, ..) if depth == 1 && children % 2 == 0 && key == "rules" => {
                return true;
            }
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                depth += 1;
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            _ => {}
        }
        children += usize::from(depth == 1);
    }
    false
}

#[cfg(test)]
mod tests {
    use super::lists_rules;

    #[test]
    fn only_a_key_of_the_root_lists_rules() {
        for yaml in [
            "name: p\nrules: []",
            "{\"patterns\": {a: [b]}, \"rules\": [",
            "a: &a x\nb: *a\nrules:",
        ] {
            assert!(lists_rules(yaml), "{yaml}");
        }
        for yaml in [
            "",
            "name: rules",
            "patterns:\n  rules: x\nsummary: rules",
            "# rules: []",
        ] {
            assert!(!lists_rules(yaml), "{yaml}");
        }
    }
}
