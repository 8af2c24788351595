//! The config file, and the user's own plugin folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::Deserialize;

use super::Builder;
use crate::plugin::Choice;
use crate::{Accept, Error};

/// The files that add to what a builder was told. They are read at each build.
#[derive(Clone, Default)]
pub(super) struct Setup {
    config_file: Option<PathBuf>,
    /// The file was not named, so it need not exist.
    is_optional: bool,
    /// It need not exist.
    plugin_folder: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Config {
    /// Files and folders, relative to the config file.
    plugins: Vec<PathBuf>,
    skip: Vec<String>,
    /// A table for each plugin.
    settings: BTreeMap<String, toml::Table>,
    accept: Vec<toml::Spanned<AcceptTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table that begins with [[accept]]")]
struct AcceptTable {
    rule: String,
    #[serde(default)]
    subjects: BTreeMap<String, String>,
    reason: String,
    /// A date or a string.
    until: Option<toml::Value>,
    cluster: Option<String>,
}

impl AcceptTable {
    fn entry(&self) -> Accept {
        let mut entry = Accept::new(&self.rule, &self.reason);
        for (kind, name) in &self.subjects {
            entry = entry.subject(kind, name);
        }
        let until = self.until.as_ref().map(|until| match until {
            toml::Value::String(day) => day.clone(),
            toml::Value::Datetime(day) => day.to_string(),
            toml::Value::Integer(number) => number.to_string(),
            other => other.type_str().to_owned(),
        });
        entry = until.into_iter().fold(entry, Accept::until);
        self.cluster.iter().fold(entry, Accept::cluster)
    }
}

fn user_folder() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(folders.config_dir().join("whydown"))
}

impl Builder {
    /// Reads this config file. What the builder is told itself wins over it.
    pub fn config(mut self, file: impl Into<PathBuf>) -> Self {
        (self.setup.config_file, self.setup.is_optional) = (Some(file.into()), false);
        self
    }

    /// Does as the command does: runs the plugins in the user's own folder, and reads the user's config file unless
    /// [`config`](Self::config) names another. Neither has to exist.
    pub fn user_config(mut self) -> Self {
        if self.setup.config_file.is_none() {
            self.setup.config_file = user_folder().map(|folder| folder.join("config.toml"));
            self.setup.is_optional = true;
        }
        self.setup.plugin_folder = user_folder().map(|folder| folder.join("plugins"));
        self
    }
}

impl Setup {
    /// Puts what the files say before what `choice` and `accepted` do.
    pub(super) fn apply(
        &self,
        choice: &mut Choice,
        accepted: &mut Vec<Accept>,
    ) -> Result<(), Error> {
        let config = self.load()?;
        accepted.splice(..0, config.accept.iter().map(|it| it.get_ref().entry()));
        let own_folder = self.plugin_folder.clone().filter(|folder| folder.exists());
        let paths = own_folder.into_iter().chain(config.plugins);
        choice.paths.splice(..0, paths);
        choice.skip.splice(..0, config.skip);
        for (plugin, table) in config.settings {
            let mut defaults = flatten(&plugin, "", &table)?;
            let chosen = choice.settings.entry(plugin).or_default();
            defaults.retain(|(key, _)| chosen.iter().all(|(known, _)| known != key));
            chosen.splice(..0, defaults);
        }
        Ok(())
    }

    /// Every file and folder in which a change could change the analyzer.
    pub(super) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let listed = self.load().unwrap_or_default().plugins;
        let own = self.config_file.iter().chain(&self.plugin_folder);
        own.cloned().chain(listed)
    }

    fn load(&self) -> Result<Config, Error> {
        match &self.config_file {
            // A home folder that is missing or closed has no config in it.
            Some(file) if !self.is_optional || file.exists() => Config::read(file),
            _ => Ok(Config::default()),
        }
    }
}

impl Config {
    fn read(file: &Path) -> Result<Self, Error> {
        let text = fs::read_to_string(file).map_err(|source| Error::Path {
            path: file.into(),
            source,
        })?;
        let refusal = |start: usize, cause: &str| {
            let before = text.bytes().take(start);
            let line = before.filter(|byte| *byte == b'\n').count() + 1;
            Error::Configuration(format!("{}:{line}: {cause}", file.display()))
        };
        let mut config: Self = toml::from_str(&text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            refusal(start, error.message().trim())
        })?;
        for table in &config.accept {
            let checked = table.get_ref().entry().check();
            checked.map_err(|flaw| refusal(table.span().start, &flaw.to_string()))?;
        }
        let folder = file.parent().unwrap_or(Path::new(""));
        for plugin in &mut config.plugins {
            *plugin = folder.join(&*plugin);
        }
        Ok(config)
    }
}

/// A table's values as text. `a.b = 1` is a nested table in TOML, and the key `a.b` to a plugin.
fn flatten(
    plugin: &str,
    prefix: &str,
    table: &toml::Table,
) -> Result<Vec<(String, String)>, Error> {
    let mut settings = Vec::new();
    for (key, value) in table {
        let key = format!("{prefix}{key}");
        match value {
            toml::Value::Table(inner) => {
                settings.extend(flatten(plugin, &format!("{key}."), inner)?);
            }
            toml::Value::String(text) => settings.push((key, text.clone())),
            toml::Value::Integer(number) => settings.push((key, number.to_string())),
            toml::Value::Float(number) => settings.push((key, number.to_string())),
            toml::Value::Boolean(flag) => settings.push((key, flag.to_string())),
            _ => {
                return Err(Error::Configuration(format!(
                    "the setting {plugin}.{key} must be a string, number or boolean"
                )));
            }
        }
    }
    Ok(settings)
}
