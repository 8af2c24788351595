//! Finds, compiles and starts the plugins that the user chose, before any input is read.

mod builtin;
pub(super) mod cache;
pub(super) mod catalog;
pub(super) mod choice;
pub(super) mod compile;
mod cost;
mod description;
mod files;
mod lint;
mod start;
