//! The one compiler that gives the committed plugins byte for byte.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

/// conda-forge's build, because it installs where rustup cannot add a target. It has no wasm library for 1.95.
const VERSION: &str = "1.96.0";

pub(crate) fn home() -> Result<PathBuf> {
    env::home_dir().context("there is no home folder")
}

/// Installs the toolchain unless it is there, and returns its folder.
pub(crate) fn install() -> Result<PathBuf> {
    let cache = env::var_os("XDG_CACHE_HOME").map_or_else(
        || home().map(|home| home.join(".cache")),
        |dir| Ok(dir.into()),
    )?;
    let folder = cache.join("whydown-build").join(format!("rust-{VERSION}"));
    if !folder.join("lib/rustlib/wasm32-unknown-unknown").exists() {
        let packages = [
            format!("rust={VERSION}"),
            format!("rust-std-wasm32-unknown-unknown={VERSION}"),
        ];
        let mut install = Command::new("micromamba");
        install
            .args([
                "create",
                "--yes",
                "--quiet",
                "--channel",
                "conda-forge",
                "--prefix",
            ])
            .arg(&folder)
            .args(packages);
        crate::run(install.stdout(std::io::stderr()))
            .context("the wasm toolchain is installed with micromamba")?;
    }
    Ok(folder)
}
