//! Which crates build a component, and what each is built from.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::root;

/// A crate of the workspace that compiles to a plugin.
pub(crate) struct Component {
    pub(crate) package: String,
    /// Over its own sources, its libraries' in the workspace, and the WIT. It ends in a newline.
    pub(crate) digest: String,
}

impl Component {
    pub(crate) fn name(&self) -> &str {
        self.package
            .strip_prefix("whydown-")
            .unwrap_or(&self.package)
    }
}

pub(crate) fn components() -> Result<Vec<Component>> {
    let metadata = workspace_metadata()?;
    let packages = list(&metadata["packages"]);
    let mut components = Vec::new();
    for package in packages.iter().filter(|package| is_component(package)) {
        components.push(Component {
            package: text(&package["name"]).into(),
            digest: digest(&sources(package, packages)?)?,
        });
    }
    Ok(components)
}

fn workspace_metadata() -> Result<Value> {
    let output = Command::new(env!("CARGO"))
        .current_dir(root())
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .output()
        .context("cannot run cargo")?;
    ensure!(
        output.status.success(),
        "cargo metadata failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn is_component(package: &Value) -> bool {
    list(&package["targets"])
        .iter()
        .flat_map(|target| list(&target["crate_types"]))
        .any(|kind| kind == "cdylib")
}

/// The files that a package is compiled from, relative to the workspace.
fn sources(package: &Value, workspace: &[Value]) -> Result<BTreeSet<PathBuf>> {
    let manifest = Path::new(text(&package["manifest_path"])).strip_prefix(root())?;
    let mut files = BTreeSet::from([manifest.to_owned()]);
    add_files(Path::new("wit"), &mut files)?;
    add_files(&manifest.with_file_name("src"), &mut files)?;
    for dependency in list(&package["dependencies"]) {
        let library = workspace
            .iter()
            .find(|other| other["name"] == dependency["name"]);
        if let Some(library) = library.filter(|_| dependency["kind"] != "dev") {
            files.extend(sources(library, workspace)?);
        }
    }
    Ok(files)
}

/// Tests and editors' hidden files are not compiled into a plugin.
fn add_files(folder: &Path, files: &mut BTreeSet<PathBuf>) -> Result<()> {
    let entries = fs::read_dir(root().join(folder));
    for entry in entries.with_context(|| format!("cannot list {}", folder.display()))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || name == "tests" || name == "tests.rs" {
            continue;
        }
        if entry.file_type()?.is_dir() {
            add_files(&folder.join(name), files)?;
        } else {
            files.insert(folder.join(name));
        }
    }
    Ok(())
}

fn digest(files: &BTreeSet<PathBuf>) -> Result<String> {
    let mut digest = Sha256::new();
    for path in files {
        let content = fs::read(root().join(path))
            .with_context(|| format!("cannot read {}", path.display()))?;
        digest.update(path.to_string_lossy().replace('\\', "/"));
        digest.update(Sha256::digest(content));
    }
    Ok(format!("{:x}\n", digest.finalize()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_covers_a_plugin_and_its_libraries_but_no_test_pack_or_other_plugin() {
        let metadata = workspace_metadata().unwrap();
        let packages = list(&metadata["packages"]);
        let interpreter = packages
            .iter()
            .find(|package| package["name"] == "whydown-rule-pack");
        let files = sources(interpreter.unwrap(), packages).unwrap();
        let covers = |path: &str| files.iter().any(|file| file.starts_with(path));
        for path in [
            "plugins/rule-pack/src/lib.rs",
            "sdk/src/lib.rs",
            "wit/analyzer.wit",
        ] {
            assert!(covers(path), "{path}");
        }
        for path in [
            "plugins/rule-pack/src/tests",
            "plugins/packs",
            "plugins/nodeip",
            "plugins/common/etcd",
        ] {
            assert!(!covers(path), "{path}");
        }
    }
}
