//! Finds, compiles and starts the plugins that the user chose, before any input is read.
//!
//! `folders` and `files` find and read them; `inspect` and `cost` refuse WebAssembly on sight; `compile` and `child`
//! make native code; `start` asks each plugin for its plan, which `description` checks. `attempts` runs these steps,
//! `admission` judges their outcome, and `catalog` holds it.

mod admission;
mod attempts;
mod builtin;
pub(super) mod cache;
pub(super) mod catalog;
#[cfg(target_os = "linux")]
mod child;
pub(super) mod choice;
pub(super) mod compile;
mod cost;
mod description;
mod error;
mod files;
mod folders;
mod inspect;
mod lint;
mod start;
