//! Turns a plugin file into something that can be instantiated, or says why it cannot be one.

use std::borrow::Cow;
use std::sync::mpsc;

use wasmparser::{Parser, Payload};
use wasmtime::component::Component;

use super::cache::Cache;
use super::cost::Cost;
use crate::Limits;
use crate::plugin::abi::{self, PACKAGE};
use crate::plugin::instance::Sandbox;
use crate::plugin::runtime::{Runtime, THREAD_STACK_BYTES, is_address_space_limited};

pub(crate) type Prepared = abi::PluginPre<Sandbox>;

pub(crate) fn prepare(
    wasm: &[u8],
    sha256: &str,
    runtime: &Runtime,
    cache: Option<&Cache>,
    limits: &Limits,
) -> Result<Prepared, String> {
    let cached = cache.and_then(|cache| cache.load(sha256, &runtime.engine));
    let is_cached = cached.is_some();
    let component = match cached {
        Some(component) => component,
        None => compile(inspect(wasm)?.into_owned(), runtime, limits)?,
    };
    let mismatch = |error: wasmtime::Error| {
        format!(
            "it does not fit {PACKAGE}analyzer@1 ({error:#}); rebuild it against this version's WIT"
        )
    };
    let prepared = runtime
        .linker
        .instantiate_pre(&component)
        .and_then(Prepared::new)
        .map_err(mismatch)?;
    if let Some(cache) = cache.filter(|_| !is_cached) {
        cache.store(sha256, &component);
    }
    Ok(prepared)
}

/// Checks what can be checked without compiling, and wraps a plain module as a component.
fn inspect(wasm: &[u8]) -> Result<Cow<'_, [u8]>, String> {
    if !Parser::is_component(wasm) && !Parser::is_core_wasm(wasm) {
        return Err("it is not WebAssembly".into());
    }
    let corrupt = |error: wasmparser::BinaryReaderError| format!("it is corrupt: {error}");
    let (mut depth, mut cost, mut exports) = (0, Cost::default(), Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload.map_err(corrupt)?;
        cost.add(&payload).map_err(corrupt)?;
        cost.check()?;
        match payload {
            Payload::Version { .. } => depth += 1,
            Payload::End(_) => depth -= 1,
            Payload::ImportSection(imports) if depth == 1 => {
                imports.into_imports().try_for_each(|import| {
                    import
                        .map_err(corrupt)
                        .and_then(|import| check_import(import.module, import.name))
                })?;
            }
            Payload::ComponentImportSection(imports) if depth == 1 => {
                imports
                    .into_iter()
                    .try_for_each(|import| check_import(import.map_err(corrupt)?.name.name, ""))?;
            }
            Payload::ExportSection(section) if depth == 1 => {
                section
                    .into_iter()
                    .try_for_each(|export| export.map(|export| exports.push(export.name)))
                    .map_err(corrupt)?;
            }
            Payload::ComponentExportSection(section) if depth == 1 => {
                section
                    .into_iter()
                    .try_for_each(|export| export.map(|export| exports.push(export.name.name)))
                    .map_err(corrupt)?;
            }
            _ => {}
        }
    }
    let versions = exports.iter().filter_map(|export| {
        export
            .strip_prefix(PACKAGE)?
            .strip_prefix("analyzer@")?
            .split('#')
            .next()
    });
    match versions.min_by_key(|version| !version.starts_with("1.")) {
        None => {
            return Err(format!(
                "it does not export {PACKAGE}analyzer; in Rust, add `export_plugin!`"
            ));
        }
        Some(version) => check_version(version)?,
    }
    if Parser::is_component(wasm) {
        return Ok(wasm.into());
    }
    let encoded = wit_component::ComponentEncoder::default()
        .validate(true)
        .module(wasm)
        .and_then(|mut encoder| encoder.encode());
    encoded
        .map(Cow::Owned)
        .map_err(|error| format!("it cannot be made a component: {error:#}"))
}

fn check_version(version: &str) -> Result<(), String> {
    if version.starts_with("1.") {
        return Ok(());
    }
    Err(format!(
        "it was built for ABI version {version}, and this whydown runs 1.x; rebuild it, or use a matching whydown"
    ))
}

fn check_import(interface: &str, function: &str) -> Result<(), String> {
    if let Some((_, version)) = interface
        .strip_prefix(PACKAGE)
        .and_then(|rest| rest.split_once('@'))
    {
        return check_version(version);
    }
    let import = if function.is_empty() {
        interface.into()
    } else {
        format!("{interface}.{function}")
    };
    Err(format!(
        "it imports `{import}`, but plugins get no files, sockets, clocks or other host functions; build Rust for \
         wasm32-unknown-unknown, or Python with `componentize-py --stub-wasi`"
    ))
}

/// The compiler cannot be interrupted, so it works on a thread that can be left behind.
fn compile(component: Vec<u8>, runtime: &Runtime, limits: &Limits) -> Result<Component, String> {
    let engine = runtime.engine.clone();
    let (sender, result) = mpsc::channel();
    // A pool of its own, so that a compilation that is left behind holds up no other.
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(THREAD_STACK_BYTES)
        .panic_handler(drop);
    // Zero is one for each core.
    let pool = pool
        .num_threads(if is_address_space_limited() { 2 } else { 0 })
        .build();
    let pool = pool.map_err(|error| format!("cannot start the compiler: {error}"))?;
    pool.spawn(move || drop(sender.send(Component::new(&engine, component))));
    match result.recv_timeout(limits.plugin_compile_time) {
        Ok(compiled) => compiled.map_err(|error| format!("it is corrupt: {error:#}")),
        Err(mpsc::RecvTimeoutError::Disconnected) => Err("the compiler failed on it".into()),
        Err(mpsc::RecvTimeoutError::Timeout) => Err(format!(
            "it is too costly to compile: that took over {:?}; if you trust it, raise --max-compile-time",
            limits.plugin_compile_time
        )),
    }
}
