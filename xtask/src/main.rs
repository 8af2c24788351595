//! The project's chores: `cargo xtask help`.

mod bench;
mod builtin;
mod healthy;
mod score;
mod sources;
mod toolchain;
mod workload;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "\
cargo xtask plugins [NAME...]   compile the Rust plugins into host/builtin; rule packs need no build
cargo xtask toolchain           install the pinned wasm compiler, and print its folder
cargo xtask healthy PATH...     list the errors that these healthy clusters print, for the plugin general
cargo xtask score FOLDER...     say how many of the labelled cases in these folders whydown gets right
cargo xtask bench [PATH...]     time whydown beside rg, lnav and xz, on generated input or on these paths";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments
        .split_first()
        .map(|(task, rest)| (task.as_str(), rest))
    {
        Some(("plugins", names)) => builtin::rebuild(names)?,
        Some(("bench", paths)) => bench::run(paths)?,
        Some(("healthy", paths)) => healthy::run(paths)?,
        Some(("score", folders)) => score::run(folders)?,
        Some(("toolchain", [])) => println!("{}", toolchain::install()?.display()),
        Some(("help" | "--help", _)) => println!("{USAGE}"),
        _ => bail!("usage:\n{USAGE}"),
    }
    Ok(())
}

/// The workspace's folder.
fn root() -> PathBuf {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest.parent().unwrap_or(manifest).to_owned()
}

/// The binary that `WHYDOWN` names, or else a fresh build.
fn whydown() -> Result<PathBuf> {
    if let Some(binary) = std::env::var_os("WHYDOWN") {
        return Ok(binary.into());
    }
    run(Command::new(env!("CARGO"))
        .current_dir(root())
        .args(["build", "--release"]))?;
    Ok(root().join("target/release/whydown"))
}

/// A command that reads neither the developer's config file nor their plugins.
fn isolated(program: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .env("XDG_CONFIG_HOME", root().join("target/no-config"))
        .env_remove("WHYDOWN_CONFIG");
    command
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command
        .status()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed: {status}");
    Ok(())
}
