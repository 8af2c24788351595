//! Loads WebAssembly plugins, runs them in a sandbox, and checks what they return.
//!
//! Invariants:
//! - Built-in plugins get the same ABI, sandbox and limits as any other.
//! - Nothing that a plugin does can fail the analysis, or put words into a quote.
//! - wasmtime's types and the generated bindings stay inside this module.

// What all three steps use.
mod abi;
mod batch;
mod info;
mod instance;
mod prose;
mod routes;
mod runtime;
mod sandbox;

// The steps. Each imports only those above it.
mod load;

mod accept;

mod run;

pub use info::{Example, Expectation, LoadFailure, PluginInfo, RuleInfo, SettingInfo, Trace};
pub(crate) use load::cache::Cache;
pub(crate) use load::catalog::Catalog;
pub(crate) use load::choice::Choice;
pub use load::compile::serve_compiler;
pub(crate) use run::Run;
pub(crate) use runtime::{THREAD_STACK_BYTES, spare_address_space};
