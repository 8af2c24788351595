//! Reads the plugins that the user chose.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::builtin::{self, Embedded};
use super::choice::Choice;
use super::cost::MAX_FILE_BYTES;
use super::error::LoadError;
use super::folders::{Found, MANIFEST};
use crate::plugin::instance::Settings;

/// Over all of a pack's files. A thousand rules are about a quarter of this.
pub(super) const MAX_PACK_BYTES: usize = 16 << 20;

/// A plugin's file or folder, before it is loaded.
pub(super) struct Unloaded {
    /// The name of that, without an extension.
    pub(super) stem: String,
    /// `None` if it is built in.
    pub(super) path: Option<PathBuf>,
    pub(super) content: Result<Content, LoadError>,
    pub(super) sha256: String,
}

pub(super) enum Content {
    Component(Cow<'static, [u8]>),
    /// Its files, as the settings in which the interpreter takes them.
    Pack(Settings),
}

/// What the compiler is given.
#[derive(Clone, Copy)]
pub(super) struct Wasm<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) sha256: &'a str,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub(super) is_built_in: bool,
}

/// Collects a pack's files: first its `pack.yaml` or its only file, and then a file for each rule.
#[derive(Default)]
struct PackFiles {
    settings: Settings,
    digest: Sha256,
    bytes: usize,
}

impl PackFiles {
    fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<(), LoadError> {
        let shown = path.display().to_string();
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if is_malformed {
            return Err(LoadError::NotText(shown));
        }
        if self.settings.is_empty() {
            self.settings = vec![("pack".into(), text.into()), ("file".into(), shown)];
        } else {
            let name = path.file_name().unwrap_or_default().display();
            self.digest.update(format!("\0{name}\0{}\0", bytes.len()));
            self.settings.push((format!("rule:{shown}"), text.into()));
        }
        self.digest.update(bytes);
        self.bytes += bytes.len();
        Ok(())
    }

    fn read<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self, LoadError> {
        let mut files = Self::default();
        for path in paths {
            let room = MAX_PACK_BYTES.saturating_sub(files.bytes);
            files.add(path, &read(path, room, LoadError::PackTooLarge)?)?;
        }
        Ok(files)
    }

    fn embedded(embedded: &[Embedded]) -> Result<Self, LoadError> {
        let (manifest, rules): (Vec<&Embedded>, Vec<_>) = embedded
            .iter()
            .partition(|(path, _)| stem(Path::new(path)) == MANIFEST);
        let mut files = Self::default();
        for (path, bytes) in manifest.into_iter().chain(rules) {
            files.add(Path::new(path), bytes)?;
        }
        Ok(files)
    }
}

fn stem(path: &Path) -> Cow<'_, str> {
    path.file_stem()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
}

fn read(path: &Path, most_bytes: usize, too_large: LoadError) -> Result<Vec<u8>, LoadError> {
    let unreadable = |error: std::io::Error| LoadError::Unreadable {
        path: path.display().to_string(),
        cause: error.to_string(),
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(LoadError::NotAFile(path.display().to_string()));
    }
    if metadata.len() > most_bytes as u64 {
        return Err(too_large);
    }
    fs::read(path).map_err(unreadable)
}

impl Unloaded {
    fn component(
        stem: &str,
        path: Option<&Path>,
        wasm: Result<Cow<'static, [u8]>, LoadError>,
    ) -> Self {
        Self {
            stem: stem.into(),
            path: path.map(Path::to_owned),
            sha256: format!("{:x}", Sha256::digest(wasm.as_deref().unwrap_or_default())),
            content: wasm.map(Content::Component),
        }
    }

    fn embedded(component: builtin::Component) -> Self {
        Self {
            stem: component.name.into(),
            path: None,
            sha256: component.sha256.into(),
            content: Ok(Content::Component(component.wasm.into())),
        }
    }

    fn pack(stem: &str, path: Option<&Path>, files: Result<PackFiles, LoadError>) -> Self {
        let digest = files.as_ref().map(|files| files.digest.clone());
        Self {
            stem: stem.into(),
            path: path.map(Path::to_owned),
            sha256: format!("{:x}", digest.unwrap_or_default().finalize()),
            content: files.map(|files| Content::Pack(files.settings)),
        }
    }

    pub(super) fn interpreter() -> Self {
        Self::embedded(builtin::interpreter())
    }

    /// The built-in plugins, unless the user wants none.
    pub(super) fn built_in(choice: &Choice) -> Vec<Self> {
        if choice.without_builtin {
            return Vec::new();
        }
        // Those that the user skips are loaded too, since the report lists their rules.
        let mut plugins = Vec::from_iter(builtin::components().map(Self::embedded));
        let packs = Vec::from_iter(builtin::packs()).into_par_iter();
        plugins.par_extend(
            packs.map(|(name, files)| Self::pack(name, None, PackFiles::embedded(files))),
        );
        plugins
    }

    pub(super) fn read(found: &Found) -> Self {
        let (stem, origin) = (stem(found.path()), Some(found.path()));
        match found {
            Found::Component(path) => {
                let wasm = read(path, MAX_FILE_BYTES, LoadError::FileTooLarge);
                Self::component(&stem, origin, wasm.map(Cow::Owned))
            }
            Found::PackFile(path) => Self::pack(&stem, origin, PackFiles::read([path])),
            Found::PackFolder {
                manifest, rules, ..
            } => Self::pack(
                &stem,
                origin,
                PackFiles::read([manifest].into_iter().chain(rules)),
            ),
        }
    }

    /// `None` for a pack, and for a file that could not be read.
    pub(super) fn wasm(&self) -> Option<Wasm<'_>> {
        let Ok(Content::Component(bytes)) = &self.content else {
            return None;
        };
        Some(Wasm {
            bytes,
            sha256: &self.sha256,
            is_built_in: self.path.is_none(),
        })
    }

    pub(super) fn is_pack(&self) -> bool {
        matches!(self.content, Ok(Content::Pack(_)))
    }
}
