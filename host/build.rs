//! Lists the files that the library and the binary embed, so that a new plugin, pack or rule is only a new file.
//!
//! `embedded/` holds links to what is written elsewhere in the repository. `cargo package` follows them, so each
//! of those files is in git once, and is still part of the packaged crate.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use sha2::{Digest, Sha256};

/// A list of `(path, bytes)`, written as a Rust expression to a file in `OUT_DIR`.
struct List {
    output: &'static str,
    folder: &'static str,
    ending: &'static str,
    /// Each entry also has the file's SHA-256, which would otherwise be computed at every start.
    has_digests: bool,
}

const LISTS: [List; 3] = [
    List {
        output: "components.rs",
        folder: "builtin",
        ending: ".wasm",
        has_digests: true,
    },
    List {
        output: "packs.rs",
        folder: "embedded/packs",
        ending: ".yaml",
        has_digests: false,
    },
    List {
        output: "sdk.rs",
        folder: "embedded/sdk/src",
        ending: ".rs",
        has_digests: false,
    },
];

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for list in LISTS {
        let folder = list.folder;
        println!("cargo::rerun-if-changed={folder}");
        let mut paths = files_below(Path::new(folder), "").unwrap_or_else(|error| {
            panic!("cannot list {folder}: {error}; the checkout needs symbolic links (`git clone -c core.symlinks=true`)")
        });
        paths.retain(|path| path.ends_with(list.ending));
        paths.sort();
        let mut code = String::from("&[\n");
        for path in paths {
            let whole = format!("/{folder}/{path}");
            let digest = if list.has_digests {
                let content = fs::read(Path::new(folder).join(&path)).expect("it was just listed");
                format!("\"{:x}\"", Sha256::digest(content))
            } else {
                String::new()
            };
            let _ = writeln!(
                code,
                "({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {whole:?})), {digest}),"
            );
        }
        fs::write(out.join(list.output), code + "]\n").expect("OUT_DIR is writable");
    }
}

/// Paths from `folder`, each after `prefix`. Editors' hidden files are left out.
fn files_below(folder: &Path, prefix: &str) -> io::Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        }
        if entry.path().is_dir() {
            paths.extend(files_below(&entry.path(), &format!("{prefix}{name}/"))?);
        } else {
            paths.push(format!("{prefix}{name}"));
        }
    }
    Ok(paths)
}
