//! The plugins that ship inside the binary. `build.rs` lists them.

/// A path and its content.
pub(super) type Embedded = (&'static str, &'static [u8]);

/// What `cargo xtask plugins` built, as `NAME.wasm`.
const COMPONENTS: &[Embedded] = include!(concat!(env!("OUT_DIR"), "/components.rs"));
/// The packs' files, as `NAME/FILE.yaml`, sorted.
const PACK_FILES: &[Embedded] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

/// Runs every rule pack.
pub(super) const INTERPRETER: &[u8] = include_bytes!("../../../builtin/rule-pack.wasm");
const INTERPRETER_NAME: &str = "rule-pack";

/// Files and folders are named after their plugins, so that one can be skipped without being loaded.
fn plugin_of(path: &str) -> &str {
    path.split(['/', '.']).next().unwrap_or(path)
}

/// Each compiled plugin's name and WebAssembly.
pub(super) fn components() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let all = COMPONENTS
        .iter()
        .map(|(path, wasm)| (plugin_of(path), *wasm));
    all.filter(|(name, _)| *name != INTERPRETER_NAME)
}

/// Each pack's name and files.
pub(super) fn packs() -> impl Iterator<Item = (&'static str, &'static [Embedded])> {
    let folders = PACK_FILES.chunk_by(|(a, _), (b, _)| plugin_of(a) == plugin_of(b));
    folders.map(|files| (plugin_of(files[0].0), files))
}

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    let of_components = components().map(|(name, _)| -> &'a str { name });
    of_components.chain(packs().map(|(name, _)| -> &'a str { name }))
}
