//! `plugin new`.

use std::path::Path;
use std::{fs, io};

use whydown::{Analyzer, PluginInfo};

use super::locate::BUILD;
use crate::{Exit, Failure, Outcome, output};

const PLACEHOLDER: &str = "__NAME__";

/// Each file's path in the new folder, and its text.
type Template = &'static [(&'static str, &'static str)];

const PACK: Template = &[
    ("pack.yaml", include_str!("../templates/pack/pack.yaml")),
    (
        "pool-exhausted.yaml",
        include_str!("../templates/pack/pool-exhausted.yaml"),
    ),
    (
        "rule.schema.json",
        include_str!("../../../embedded/rule.schema.json"),
    ),
    (
        "rule-pack.schema.json",
        include_str!("../../../embedded/rule-pack.schema.json"),
    ),
];

// `cargo package` would leave out a folder that held a real Cargo.toml.
const CRATE: Template = &[
    (
        "Cargo.toml",
        include_str!("../templates/rust/manifest.toml"),
    ),
    ("README.md", include_str!("../templates/rust/README.md")),
    (".gitignore", "/target\n"),
    ("src/lib.rs", include_str!("../templates/rust/lib.rs")),
    // The SDK and the WIT are not published, so each crate gets its own copy.
    (
        "vendor/sdk/Cargo.toml",
        include_str!("../../../embedded/sdk/manifest.toml"),
    ),
    (
        "vendor/wit/analyzer.wit",
        include_str!("../../../embedded/analyzer.wit"),
    ),
];

const SDK_SOURCES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));

pub(super) fn run(name: &str, is_pack: bool) -> Outcome {
    check_name(name)?;
    let folder = Path::new(name);
    let unwritable = |error: io::Error| Failure(format!("cannot write {name}: {error}"));
    fs::create_dir(folder).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => Failure(format!(
            "{name} exists already; choose another name, or move it away"
        )),
        _ => unwritable(error),
    })?;
    if let Err(error) = fill(folder, name, is_pack) {
        // All of it was made just now, and half a plugin would only block the next attempt.
        let _ = fs::remove_dir_all(folder);
        return Err(unwritable(error));
    }
    let next = if is_pack {
        format!(
            "Wrote a rule pack. Edit and rename its rule, {name}/pool-exhausted.yaml, and then:\n\n  whydown plugin test {name}\n  \
             whydown analyze LOGS --plugins {name}\n"
        )
    } else {
        format!(
            "Wrote a Rust plugin. Edit {name}/src/lib.rs, and then:\n\n  cd {name}\n  {BUILD}\n  \
             whydown plugin test .\n\n{name}/README.md says how to use and install it.\n"
        )
    };
    output::print(next.as_bytes()).map(|()| Exit::Clear)
}

fn check_name(name: &str) -> Outcome<()> {
    // Cargo wants a letter first, and YAML would take some other names for numbers.
    if !PluginInfo::is_name(name) || !name.starts_with(|first: char| first.is_ascii_lowercase()) {
        return Err(Failure(format!(
            "`{name}` cannot name a plugin; use up to 64 lowercase letters, digits and dashes, with a letter first"
        )));
    }
    // Asking for an unknown plugin is refused before anything is compiled.
    if Analyzer::builder().only(name).build().is_ok() {
        return Err(Failure(format!(
            "`{name}` is the name of a built-in plugin; choose another"
        )));
    }
    Ok(())
}

fn fill(folder: &Path, name: &str, is_pack: bool) -> io::Result<()> {
    for (path, text) in if is_pack { PACK } else { CRATE } {
        let text = text
            .replace(PLACEHOLDER, name)
            .replace("__CRATE__", &name.replace('-', "_"));
        write(&folder.join(path), text.as_bytes())?;
    }
    if !is_pack {
        for (path, content) in SDK_SOURCES {
            write(&folder.join("vendor/sdk/src").join(path), content)?;
        }
    }
    Ok(())
}

fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(path, content)
}
