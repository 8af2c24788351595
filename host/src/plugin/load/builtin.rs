//! The plugins that ship inside the binary. `build.rs` lists them.

/// A path and its content.
pub(super) type Embedded = (&'static str, &'static [u8]);

/// What `cargo xtask plugins` built, as `NAME.wasm`, each with its SHA-256.
const COMPONENTS: &[(&str, &[u8], &str)] = include!(concat!(env!("OUT_DIR"), "/components.rs"));
/// The packs' files, as `NAME/FILE.yaml`, sorted.
const PACK_FILES: &[Embedded] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

/// Runs every rule pack.
const INTERPRETER: &str = "rule-pack";

pub(super) struct Component {
    pub(super) name: &'static str,
    pub(super) wasm: &'static [u8],
    pub(super) sha256: &'static str,
}

/// Files and folders are named after their plugins.
fn plugin_in_path(path: &str) -> &str {
    path.split(['/', '.']).next().unwrap_or(path)
}

fn all_components() -> impl Iterator<Item = Component> {
    COMPONENTS.iter().map(|(path, wasm, sha256)| Component {
        name: plugin_in_path(path),
        wasm,
        sha256,
    })
}

/// The compiled plugins.
pub(super) fn components() -> impl Iterator<Item = Component> {
    all_components().filter(|component| component.name != INTERPRETER)
}

pub(super) fn interpreter() -> Component {
    let found = all_components().find(|component| component.name == INTERPRETER);
    found.expect("the interpreter is built in")
}

/// Each pack's name and files.
pub(super) fn packs() -> impl Iterator<Item = (&'static str, &'static [Embedded])> {
    let folders = PACK_FILES.chunk_by(|(a, _), (b, _)| plugin_in_path(a) == plugin_in_path(b));
    folders.map(|files| (plugin_in_path(files[0].0), files))
}

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    let of_components = components().map(|component| -> &'a str { component.name });
    of_components.chain(packs().map(|(name, _)| -> &'a str { name }))
}
