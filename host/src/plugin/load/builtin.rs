//! The plugins that ship inside the binary. `build.rs` lists them.

/// Paths and contents.
type Embedded = &'static [(&'static str, &'static [u8])];

/// What `cargo xtask plugins` built.
const COMPONENTS: Embedded = include!(concat!(env!("OUT_DIR"), "/components.rs"));
const PACKS: Embedded = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

/// Runs every rule pack.
pub(crate) const INTERPRETER: &[u8] = include_bytes!("../../../builtin/rule-pack.wasm");

/// Each file is named after its plugin, so that one can be skipped without being loaded.
pub(crate) fn files() -> impl Iterator<Item = &'static (&'static str, &'static [u8])> {
    COMPONENTS
        .iter()
        .filter(|(file_name, _)| *file_name != "rule-pack.wasm")
        .chain(PACKS)
}

pub(crate) fn stem(file_name: &str) -> &str {
    file_name
        .rsplit_once('.')
        .map_or(file_name, |(stem, _)| stem)
}

pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
    files().map(|(file_name, _)| stem(file_name))
}
