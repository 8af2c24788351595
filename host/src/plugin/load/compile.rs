//! Turns a plugin's WebAssembly into something that can be instantiated.

use std::ffi::OsString;
use std::sync::mpsc;
use std::time::Duration;

use wasmparser::Parser;
use wasmtime::Engine;
use wasmtime::component::Component;

use super::cache::Cache;
use super::error::{CompileError, LoadError};
use super::files::Wasm;
use super::inspect::inspect;
use crate::Limits;
use crate::plugin::runtime::{Runtime, THREAD_STACK_BYTES, is_address_space_limited};
use crate::plugin::sandbox::Prepared;

/// Each thread holds one function's worth of the compiler's memory.
const MOST_THREADS: usize = 8;
const THREADS_IN_LITTLE_SPACE: usize = 2;

pub(super) fn prepare(
    wasm: Wasm<'_>,
    runtime: &Runtime,
    cache: Option<&Cache>,
    command: &[OsString],
    limits: &Limits,
) -> Result<Prepared, LoadError> {
    let link = |component: &Component| {
        let linked = runtime
            .linker
            .instantiate_pre(component)
            .and_then(Prepared::new);
        linked.map_err(|error| LoadError::Mismatch(format!("{error:#}")))
    };
    if let Some(component) = cache.and_then(|cache| cache.component(wasm.sha256, &runtime.engine)) {
        return link(&component);
    }
    inspect(wasm.bytes)?;
    let code = compile(wasm, &runtime.engine, command, limits)?;
    #[allow(unsafe_code)]
    // SAFETY: the code has just come from this program's own compiler.
    let component = unsafe { Component::deserialize(&runtime.engine, &code) };
    let component = component.map_err(|error| CompileError::Corrupt(format!("{error:#}")))?;
    let prepared = link(&component)?;
    if let Some(cache) = cache {
        cache.store_component(wasm.sha256, &code);
    }
    Ok(prepared)
}

/// Call this first in the program that [`Builder::compiler_command`](crate::Builder::compiler_command) names. It
/// compiles one plugin and ends the process. In a process that whydown did not start for that, it does nothing.
pub fn serve_compiler() {
    #[cfg(target_os = "linux")]
    super::child::serve_if_asked();
}

#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn compile(
    wasm: Wasm<'_>,
    engine: &Engine,
    command: &[OsString],
    limits: &Limits,
) -> Result<Vec<u8>, CompileError> {
    // What the built-in plugins cost is known.
    #[cfg(target_os = "linux")]
    if !wasm.is_built_in
        && let Some(compiled) = super::child::compile(wasm.bytes, command, limits)
    {
        return compiled;
    }
    compile_here(wasm.bytes.to_vec(), engine, limits.plugin_compile_time)
}

/// The compiler cannot be interrupted, so it works on threads that can be left behind.
pub(super) fn compile_here(
    wasm: Vec<u8>,
    engine: &Engine,
    time: Duration,
) -> Result<Vec<u8>, CompileError> {
    let most = if is_address_space_limited() {
        THREADS_IN_LITTLE_SPACE
    } else {
        MOST_THREADS
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // A pool of its own, so that a compilation that is left behind holds up no other.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(cores.min(most))
        .stack_size(THREAD_STACK_BYTES)
        .panic_handler(drop)
        .build()
        .map_err(|error| CompileError::NoCompiler(error.to_string()))?;
    let (engine, (sender, result)) = (engine.clone(), mpsc::channel());
    pool.spawn(move || drop(sender.send(native_code(wasm, &engine))));
    result.recv_timeout(time).map_err(|error| match error {
        mpsc::RecvTimeoutError::Disconnected => CompileError::Crash,
        mpsc::RecvTimeoutError::Timeout => CompileError::Time(time),
    })?
}

fn native_code(mut wasm: Vec<u8>, engine: &Engine) -> Result<Vec<u8>, CompileError> {
    if !Parser::is_component(&wasm) {
        wasm = wit_component::ComponentEncoder::default()
            .validate(true)
            .module(&wasm)
            .and_then(|mut encoder| encoder.encode())
            .map_err(|error| CompileError::NoComponent(format!("{error:#}")))?;
    }
    let code = engine.precompile_component(&wasm);
    code.map_err(|error| CompileError::Corrupt(format!("{error:#}")))
}
