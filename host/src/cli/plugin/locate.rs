//! Finds the plugin that a path stands for. It never runs cargo: a stranger's build script is not sandboxed.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use crate::{Failure, Outcome};

const TARGET: &str = "wasm32-unknown-unknown";
pub(super) const BUILD: &str = "cargo build --release --target wasm32-unknown-unknown";

/// The built module if `path` is a crate's folder, and otherwise `path`.
pub(super) fn plugin(path: &Path) -> Outcome<PathBuf> {
    let manifest = path.join("Cargo.toml");
    if !manifest.is_file() {
        return Ok(path.into());
    }
    let file = format!("{}.wasm", library_name(&manifest)?);
    let candidates = target_folders(path)
        .into_iter()
        .map(|folder| folder.join(TARGET).join("release").join(&file));
    let how = format!("in {}, run `{BUILD}`", path.display());
    let Some((built, module)) = candidates
        .filter_map(|module| Some((modified(&module)?, module)))
        .max()
    else {
        return Err(Failure(format!(
            "{file} is not built yet; {how} (once before that: `rustup target add {TARGET}`)"
        )));
    };
    match sources(path, &module)
        .into_iter()
        .find(|source| modified(source).is_none_or(|changed| changed > built))
    {
        Some(source) => Err(Failure(format!(
            "{} is older than {}; {how}",
            module.display(),
            source.display()
        ))),
        None => Ok(module),
    }
}

pub(super) fn empty_folder(path: &Path) -> Failure {
    Failure(format!(
        "{} holds no .wasm plugin, .yaml rule pack or Cargo.toml",
        path.display()
    ))
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata()
        .and_then(|metadata| metadata.modified())
        .ok()
}

fn library_name(manifest: &Path) -> Outcome<String> {
    let unreadable = |cause: &str| {
        Failure(format!(
            "cannot read {}: {}",
            manifest.display(),
            cause.trim()
        ))
    };
    let text = fs::read_to_string(manifest).map_err(|error| unreadable(&error.to_string()))?;
    let tables: toml::Table = toml::from_str(&text).map_err(|error| unreadable(error.message()))?;
    let name = ["lib", "package"]
        .into_iter()
        .find_map(|table| tables.get(table)?.get("name")?.as_str());
    name.map(|name| name.replace('-', "_"))
        .ok_or_else(|| unreadable("it names no package"))
}

/// Where cargo may have built it: where the environment says, in the crate, or in a workspace above it.
fn target_folders(package: &Path) -> Vec<PathBuf> {
    let chosen = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"]
        .into_iter()
        .filter_map(env::var_os);
    let absolute = fs::canonicalize(package).unwrap_or_else(|_| package.into());
    let workspaces = absolute
        .ancestors()
        .skip(1)
        .filter(|folder| folder.join("Cargo.toml").is_file());
    let own = chosen
        .chain(["target".into()])
        .map(|folder| package.join(folder));
    own.chain(workspaces.map(|folder| folder.join("target")))
        .collect()
}

/// Cargo lists a module's sources beside it. Only those count, since a change to any other file, such as a test,
/// does not make cargo build it again.
fn sources(package: &Path, module: &Path) -> Vec<PathBuf> {
    if let Some(listed) = fs::read_to_string(module.with_extension("d"))
        .ok()
        .as_deref()
        .and_then(prerequisites)
    {
        return listed
            .into_iter()
            .map(|source| package.join(source))
            .collect();
    }
    let entries = walkdir::WalkDir::new(package.join("src"))
        .into_iter()
        .flatten();
    entries
        .map(|entry| entry.path().to_owned())
        .filter(|path| path.is_file())
        .collect()
}

/// What follows the colon of a Makefile rule.
fn prerequisites(rule: &str) -> Option<Vec<String>> {
    let (_, listed) = rule.lines().next()?.split_once(": ")?;
    Some(
        listed
            .replace("\\ ", "\0")
            .split_whitespace()
            .map(|path| path.replace('\0', " "))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_cargos_list_of_sources() {
        let listed = prerequisites("/my\\ work/target/a.wasm: /my\\ work/src/lib.rs /sdk/lib.rs\n");
        assert_eq!(listed.unwrap(), ["/my work/src/lib.rs", "/sdk/lib.rs"]);
        assert_eq!(prerequisites(""), None);
    }
}
