//! Why a plugin is not loaded. Each reads on from "plugin NAME was not loaded:".

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::cost::{Excess, MAX_FILE_BYTES};
use super::files::MAX_PACK_BYTES;
use crate::limits::size;
use crate::plugin::abi::PACKAGE;
use crate::plugin::sandbox::CallError;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum LoadError {
    #[error("cannot read {path}: {cause}")]
    Unreadable { path: String, cause: String },
    #[error("{0} is not a file")]
    NotAFile(String),
    #[error("{0} is not UTF-8 text")]
    NotText(String),
    #[error("it is too costly to compile, at over {}", size(MAX_FILE_BYTES))]
    FileTooLarge,
    #[error("it holds more than {} of YAML; split the pack", size(MAX_PACK_BYTES))]
    PackTooLarge,

    #[error("it is not WebAssembly, and only a file named .yaml or .yml is read as a rule pack")]
    NotWebAssembly,
    #[error("it does not export {PACKAGE}analyzer; in Rust, add `export_plugin!`")]
    NoExport,
    #[error(
        "it was built for ABI version {0}, and this whydown runs 1.x; rebuild it, or use a matching whydown"
    )]
    OtherAbi(String),
    #[error(
        "it imports `{0}`, but plugins get no files, sockets, clocks or other host functions; build Rust for \
         wasm32-unknown-unknown, or Python with `componentize-py --stub-wasi`"
    )]
    Import(String),
    #[error("it is too costly to compile: it has {0}; build it with optimizations, or split it")]
    TooCostly(#[from] Excess),
    #[error(transparent)]
    Compile(#[from] CompileError),
    #[error("it does not fit {PACKAGE}analyzer@1 ({0}); rebuild it against this version's WIT")]
    Mismatch(String),

    #[error(transparent)]
    Call(#[from] CallError),

    #[error("its name {0:?} must be lowercase letters, digits and dashes")]
    BadName(String),
    #[error(
        "its rule {id:?} must be named `{plugin}/` and then lowercase letters, digits and dashes"
    )]
    BadRuleId { plugin: String, id: String },
    #[error("it declares the rule {0} twice")]
    RepeatedRule(String),
    #[error("it declares {count} {what}, and the limit is {limit}")]
    TooMany {
        what: &'static str,
        count: usize,
        limit: usize,
    },
}

/// What can go wrong in the compiler, which may run in another process.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
pub(crate) enum CompileError {
    #[error("it is corrupt: {0}")]
    Corrupt(String),
    #[error("it cannot be made a component: {0}")]
    NoComponent(String),
    #[error(
        "it is too costly to compile: that took over {0:?}; if you trust it, raise --max-compile-time"
    )]
    Time(Duration),
    #[error(
        "it is too costly to compile: the compiler ran out of memory, of which it may use {} at most; if you trust \
         it, raise --max-plugin-memory",
        size(*.0)
    )]
    Memory(usize),
    #[error("cannot start the compiler: {0}")]
    NoCompiler(String),
    #[error("the compiler failed on it")]
    Crash,
}

impl From<wasmparser::BinaryReaderError> for LoadError {
    fn from(error: wasmparser::BinaryReaderError) -> Self {
        CompileError::Corrupt(error.to_string()).into()
    }
}
