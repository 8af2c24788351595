//! Fills `host/builtin`: each compiled plugin, and the digest of the sources that it was built from.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::sources::{self, Component};
use crate::{root, toolchain};

const TARGET: &str = "wasm32-unknown-unknown";
const FOLDER: &str = "host/builtin";

/// Rebuilds the named plugins, or all if none is named.
pub(crate) fn rebuild(names: &[String]) -> Result<()> {
    let mut components = sources::components()?;
    let known: Vec<&str> = components.iter().map(Component::name).collect();
    for name in names {
        ensure!(
            known.contains(&name.as_str()),
            "there is no compiled plugin `{name}`; there are: {}",
            known.join(", ")
        );
    }
    // Always all of them: cargo joins the features of what it builds together, so one alone gives other bytes.
    let modules = build_modules(&components)?;
    components
        .retain(|component| names.is_empty() || names.iter().any(|name| name == component.name()));
    for component in &components {
        let name = component.name();
        let module = modules.join(component.package.replace('-', "_") + ".wasm");
        let module =
            fs::read(&module).with_context(|| format!("cannot read {}", module.display()))?;
        let encoded = wit_component::ComponentEncoder::default()
            .validate(true)
            .module(&module)?
            .encode()?;
        eprintln!("{name}: {} KB", encoded.len() / 1000);
        write(format!("{FOLDER}/{name}.wasm"), &encoded)?;
        write(
            format!("{FOLDER}/{name}.sha256"),
            component.digest.as_bytes(),
        )?;
    }
    Ok(())
}

/// Compiles the plugins' crates, and returns the folder that holds their modules.
fn build_modules(components: &[Component]) -> Result<PathBuf> {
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
    build.args(
        components
            .iter()
            .map(|component| format!("--package={}", component.package)),
    );
    build
        .env("RUSTC", tools.join("rustc"))
        .env("CARGO_INCREMENTAL", "0")
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    crate::run(&mut build)?;

    Ok(target.join(TARGET).join("plugin"))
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
        let components = sources::components().unwrap();
        let is_stale = |component: &&Component| {
            let recorded = root().join(format!("{FOLDER}/{}.sha256", component.name()));
            fs::read_to_string(recorded).ok().as_ref() != Some(&component.digest)
        };
        let stale: Vec<&str> = components
            .iter()
            .filter(is_stale)
            .map(Component::name)
            .collect();
        assert!(
            stale.is_empty(),
            "run `cargo xtask plugins {}`",
            stale.join(" ")
        );
        // The binary embeds whatever it finds there, a deleted crate's component too.
        let files = fs::read_dir(root().join(FOLDER)).unwrap().count();
        assert_eq!(
            files,
            2 * components.len(),
            "{FOLDER} holds a file that no crate builds"
        );
    }
}
