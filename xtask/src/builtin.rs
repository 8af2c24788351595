//! Fills `host/builtin`: everything from outside the `whydown` package that the binary embeds.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use crate::{root, toolchain};

const TARGET: &str = "wasm32-unknown-unknown";
const DIGEST_FILE: &str = "host/builtin/sources.sha256";

/// Rebuilds the named plugins, or everything if none is named.
pub(crate) fn rebuild(names: &[String]) -> Result<()> {
    let known = plugin_names()?;
    for name in names {
        ensure!(
            known.contains(name),
            "there is no plugin `{name}`; there are: {}",
            known.join(", ")
        );
    }
    build_components(if names.is_empty() { &known } else { names })?;
    for pack in files("plugins/packs")?
        .iter()
        .filter(|path| path.extension().is_some_and(|ending| ending == "yaml"))
    {
        write(
            Path::new("host/builtin").join(pack.file_name().unwrap_or_default()),
            &read(pack)?,
        )?;
    }
    write(
        "host/builtin/analyzer.wit",
        &read(Path::new("wit/analyzer.wit"))?,
    )?;
    write(
        "host/builtin/rule-pack.schema.json",
        &read(Path::new("schemas/rule-pack.schema.json"))?,
    )?;
    write("host/builtin/sdk.tar", &sdk_archive()?)?;
    if names.is_empty() {
        write(DIGEST_FILE, source_digest()?.as_bytes())?;
    }
    Ok(())
}

/// The folders in `plugins/` that build a WebAssembly module.
fn plugin_names() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for manifest in files("plugins")?
        .iter()
        .filter(|path| path.ends_with("Cargo.toml"))
    {
        if String::from_utf8(read(manifest)?)?.contains("\"cdylib\"") {
            names.extend(
                manifest
                    .parent()
                    .and_then(Path::file_name)
                    .map(|name| name.display().to_string()),
            );
        }
    }
    Ok(names)
}

fn build_components(names: &[String]) -> Result<()> {
    let tools = toolchain::install()?.join("bin");
    let cargo_home = env::var_os("CARGO_HOME").map_or_else(
        || toolchain::home().map(|home| home.join(".cargo")),
        |dir| Ok(dir.into()),
    )?;
    let target = root().join("target/wasm");
    // Panic messages name source files, which must not depend on where the build ran.
    let mut flags = vec![format!("--remap-path-prefix={}=whydown", root().display())];
    flags.push("-Ctarget-feature=+simd128".into());
    let mut fetch = Command::new(tools.join("cargo"));
    crate::run(
        fetch
            .current_dir(root())
            .env("RUSTC", tools.join("rustc"))
            .args(["fetch", "--quiet", "--target", TARGET]),
    )?;
    for registry in fs::read_dir(cargo_home.join("registry/src"))
        .into_iter()
        .flatten()
    {
        flags.push(format!(
            "--remap-path-prefix={}=registry",
            registry?.path().display()
        ));
    }
    let mut build = Command::new(tools.join("cargo"));
    build
        .current_dir(root())
        .args([
            "build",
            "--profile",
            "plugin",
            "--target",
            TARGET,
            "--target-dir",
        ])
        .arg(&target);
    build.args(names.iter().map(|name| format!("--package=whydown-{name}")));
    build
        .env("RUSTC", tools.join("rustc"))
        .env("CARGO_INCREMENTAL", "0")
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    crate::run(&mut build)?;

    for name in names {
        let module = read(&target.join(format!(
            "{TARGET}/plugin/whydown_{}.wasm",
            name.replace('-', "_")
        )))?;
        let component = wit_component::ComponentEncoder::default()
            .validate(true)
            .module(&module)?
            .encode()?;
        eprintln!("{name}: {} KB", component.len() / 1000);
        write(format!("host/builtin/{name}.wasm"), &component)?;
    }
    Ok(())
}

/// The SDK and the WIT, which `whydown plugin new` unpacks into a new plugin.
fn sdk_archive() -> Result<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    for path in [files("sdk")?, files("wit")?].concat() {
        let content = read(&path)?;
        let mut header = tar::Header::new_ustar();
        header.set_size(content.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, &path, content.as_slice())?;
    }
    Ok(archive.into_inner()?)
}

fn source_digest() -> Result<String> {
    let mut digest = Sha256::new();
    for path in [
        files("wit")?,
        files("sdk")?,
        files("plugins")?,
        vec!["schemas/rule-pack.schema.json".into()],
    ]
    .concat()
    {
        digest.update(path.to_string_lossy().replace('\\', "/"));
        digest.update(Sha256::digest(read(&path)?));
    }
    Ok(format!("{:x}\n", digest.finalize()))
}

/// The files below a folder of the workspace, relative to the workspace and sorted. Editors' hidden files and
/// build output are not sources.
fn files(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let folder = folder.as_ref();
    let mut found = Vec::new();
    for entry in fs::read_dir(root().join(folder))
        .with_context(|| format!("cannot list {}", folder.display()))?
    {
        let entry = entry?;
        let path = folder.join(entry.file_name());
        match entry.file_name().to_string_lossy() {
            name if name.starts_with('.') || name == "target" => {}
            _ if entry.file_type()?.is_dir() => found.extend(files(path)?),
            _ => found.push(path),
        }
    }
    found.sort();
    Ok(found)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(root().join(path)).with_context(|| format!("cannot read {}", path.display()))
}

/// Leaves an unchanged file alone, so that the host is not rebuilt for nothing.
fn write(path: impl AsRef<Path>, content: &[u8]) -> Result<()> {
    let path = root().join(path);
    if fs::read(&path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    fs::write(&path, content).with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_plugins_are_not_older_than_their_sources() {
        let recorded = String::from_utf8(read(Path::new(DIGEST_FILE)).unwrap()).unwrap();
        assert_eq!(
            recorded,
            source_digest().unwrap(),
            "wit/, sdk/ or plugins/ changed: run `cargo xtask plugins`"
        );
    }
}
