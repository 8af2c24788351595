//! What the user said about plugins.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use super::builtin;
use crate::plugin::sandbox::OnTrace;

/// Which plugins to run, and how.
#[derive(Clone, Default)]
pub(crate) struct Choice {
    pub(crate) without_builtin: bool,
    /// Files, and folders of them.
    pub(crate) paths: Vec<PathBuf>,
    /// Plugin names and rule ids.
    pub(crate) only: Vec<String>,
    pub(crate) skip: Vec<String>,
    /// Keys and values, by plugin.
    pub(crate) settings: BTreeMap<String, Vec<(String, String)>>,
    pub(crate) cache: Option<PathBuf>,
    /// A program and its arguments. Empty for the running executable.
    pub(crate) compiler_command: Vec<OsString>,
    pub(crate) traced: Vec<(String, OnTrace)>,
    pub(crate) parse_every_line: bool,
}

impl Choice {
    /// Whether the user has turned a whole plugin off. Skipping a built-in plugin's name makes room for the user's
    /// own of that name.
    pub(super) fn leaves_out(&self, plugin: &str, is_built_in: bool) -> bool {
        let is_admitted =
            self.only.is_empty() || self.only.iter().any(|id| plugin_of(id) == plugin);
        !is_admitted || self.skips(plugin, is_built_in)
    }

    pub(super) fn skips(&self, plugin: &str, is_built_in: bool) -> bool {
        let is_replacement =
            !is_built_in && !self.without_builtin && builtin::names().any(|name| name == plugin);
        !is_replacement && self.skip.iter().any(|id| id == plugin)
    }
}

pub(crate) fn plugin_of(id: &str) -> &str {
    id.split('/').next().unwrap_or(id)
}
