//! Checks what can be checked of a WebAssembly file without compiling it.

use wasmparser::{Parser, Payload};

use super::cost::Cost;
use super::error::LoadError;
use crate::plugin::abi::PACKAGE;

/// How every version of the ABI that this host runs begins.
const MAJOR: &str = "1.";

pub(super) fn inspect(wasm: &[u8]) -> Result<(), LoadError> {
    if !Parser::is_component(wasm) && !Parser::is_core_wasm(wasm) {
        return Err(LoadError::NotWebAssembly);
    }
    let (mut depth, mut cost, mut exports) = (0, Cost::default(), Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        cost.add(&payload)?;
        cost.check()?;
        match payload {
            Payload::Version { .. } => depth += 1,
            Payload::End(_) => depth -= 1,
            // What inner modules and components import and export stays inside.
            _ if depth > 1 => {}
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    let import = import?;
                    check_import(import.module, import.name)?;
                }
            }
            Payload::ComponentImportSection(section) => {
                for import in section {
                    check_import(import?.name.name, "")?;
                }
            }
            Payload::ExportSection(section) => {
                for export in section {
                    exports.push(export?.name);
                }
            }
            Payload::ComponentExportSection(section) => {
                for export in section {
                    exports.push(export?.name.name);
                }
            }
            _ => {}
        }
    }
    let versions = exports.into_iter().filter_map(analyzer_version);
    let best = versions.min_by_key(|version| !version.starts_with(MAJOR));
    check_version(best.ok_or(LoadError::NoExport)?)
}

/// A plain module exports each function on its own, after a `#`.
fn analyzer_version(export: &str) -> Option<&str> {
    export
        .strip_prefix(PACKAGE)?
        .strip_prefix("analyzer@")?
        .split('#')
        .next()
}

fn check_version(version: &str) -> Result<(), LoadError> {
    if version.starts_with(MAJOR) {
        return Ok(());
    }
    Err(LoadError::OtherAbi(version.into()))
}

fn check_import(interface: &str, function: &str) -> Result<(), LoadError> {
    match interface
        .strip_prefix(PACKAGE)
        .and_then(|rest| rest.split_once('@'))
    {
        Some((_, version)) => check_version(version),
        None if function.is_empty() => Err(LoadError::Import(interface.into())),
        None => Err(LoadError::Import(format!("{interface}.{function}"))),
    }
}
