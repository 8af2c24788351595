//! The bindings for `whydown:analyzer@1`.

wasmtime::component::bindgen!({
    path: "embedded/analyzer.wit",
    world: "plugin",
    imports: { default: trappable },
    // For the cache of plans.
    additional_derives: [serde::Serialize, serde::Deserialize],
});

pub(super) use self::exports::whydown::analyzer::analyzer::*;
pub(super) use self::whydown::analyzer::debug;

/// The start of the names of the interfaces that plugins import and export.
pub(super) const PACKAGE: &str = "whydown:analyzer/";
