//! Finds and reads the files of the plugins that the user chose.

use std::borrow::Cow;
use std::path::PathBuf;
use std::{fs, io};

use sha2::{Digest, Sha256};

use super::builtin::{self, stem};
use super::choice::Choice;
use super::cost;
use crate::Error;

/// A plugin's file, before it is loaded.
pub(crate) struct File {
    pub(crate) stem: String,
    pub(crate) path: Option<PathBuf>,
    pub(crate) is_pack: bool,
    pub(crate) content: Result<Cow<'static, [u8]>, String>,
    pub(crate) sha256: String,
}

fn is_pack(file_name: &str) -> bool {
    file_name.ends_with(".yaml") || file_name.ends_with(".yml")
}

impl File {
    fn new(
        file_name: &str,
        path: Option<PathBuf>,
        content: Result<Cow<'static, [u8]>, String>,
    ) -> Self {
        let sha256 = format!(
            "{:x}",
            Sha256::digest(content.as_deref().unwrap_or_default())
        );
        Self {
            stem: stem(file_name).into(),
            path,
            is_pack: is_pack(file_name),
            content,
            sha256,
        }
    }

    pub(crate) fn builtin(file_name: &str, content: &'static [u8]) -> Self {
        Self::new(file_name, None, Ok(content.into()))
    }

    fn read(path: PathBuf) -> Self {
        let content = fs::metadata(&path).and_then(|metadata| match metadata.len() {
            _ if !metadata.is_file() => Err(io::Error::other("it is not a file")),
            length if length > cost::MAX_FILE_BYTES => Err(io::Error::other(format!(
                "it is too costly to compile, at over {} MiB",
                cost::MAX_FILE_BYTES >> 20
            ))),
            _ => fs::read(&path),
        });
        let file_name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Self::new(
            &file_name,
            Some(path),
            content.map(Cow::Owned).map_err(|error| error.to_string()),
        )
    }
}

/// The built-in plugins that are wanted, and then the user's.
pub(crate) fn wanted(choice: &Choice) -> Result<Vec<File>, Error> {
    let is_wanted = |name: &str| {
        !choice.without_builtin && choice.admits(name) && !choice.skip.iter().any(|id| id == name)
    };
    let builtin = builtin::files().filter(|(file_name, _)| is_wanted(stem(file_name)));
    let mut paths = Vec::new();
    for path in &choice.paths {
        let unreadable = |source| Error::Path {
            path: path.clone(),
            source,
        };
        if !fs::metadata(path).map_err(unreadable)?.is_dir() {
            paths.push(path.clone());
            continue;
        }
        let listed: io::Result<Vec<PathBuf>> =
            fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut listed = listed.map_err(unreadable)?;
        listed.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            !name.starts_with('.') && (is_pack(&name) || name.ends_with(".wasm"))
        });
        listed.sort();
        paths.extend(listed);
    }
    let mut seen = std::collections::HashSet::new();
    paths.retain(|path| seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone())));
    Ok(builtin
        .map(|(file_name, content)| File::builtin(file_name, content))
        .chain(paths.into_iter().map(File::read))
        .collect())
}
