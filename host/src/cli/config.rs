//! Turns the config file, the user's plugin folder and the flags into a configured builder. Flags win.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use etcetera::BaseStrategy;
use serde::Deserialize;
use whydown::{Analyzer, Builder, Limits};

use crate::args::{PluginLimits, Plugins, Reading};
use crate::progress::Bar;
use crate::{Failure, Outcome, output};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Config {
    /// Files and folders, relative to the config file.
    plugins: Vec<PathBuf>,
    skip: Vec<String>,
    /// A table for each plugin.
    settings: BTreeMap<String, toml::Table>,
}

fn user_folder() -> Option<PathBuf> {
    Some(
        etcetera::choose_base_strategy()
            .ok()?
            .config_dir()
            .join("whydown"),
    )
}

/// Whatever lies here runs in every analysis.
pub(crate) fn user_plugin_folder() -> Option<PathBuf> {
    Some(user_folder()?.join("plugins"))
}

/// The config file that is read, if it exists.
pub(crate) fn file(chosen: Option<&Path>) -> Option<PathBuf> {
    chosen
        .map(Path::to_owned)
        .or_else(|| Some(user_folder()?.join("config.toml")))
}

impl Config {
    fn load(chosen: Option<&Path>) -> Outcome<Self> {
        let Some(path) = file(chosen) else {
            return Ok(Self::default());
        };
        let text = match fs::read_to_string(&path) {
            // A home folder that is missing or closed has no config in it.
            Err(error)
                if chosen.is_none()
                    && (error.kind() == io::ErrorKind::NotFound || !path.exists()) =>
            {
                String::new()
            }
            read => {
                read.map_err(|error| Failure(format!("cannot read {}: {error}", path.display())))?
            }
        };
        let mut config: Self = toml::from_str(&text).map_err(|error| {
            let line = error.span().map_or(1, |span| {
                text.bytes()
                    .take(span.start)
                    .filter(|byte| *byte == b'\n')
                    .count()
                    + 1
            });
            Failure(format!(
                "{}:{line}: {}",
                path.display(),
                error.message().trim()
            ))
        })?;
        config
            .plugins
            .iter_mut()
            .for_each(|plugin| *plugin = path.parent().unwrap_or(Path::new("")).join(&*plugin));
        Ok(config)
    }

    fn plugin_paths(&self, flags: &Plugins) -> Vec<PathBuf> {
        user_plugin_folder()
            .into_iter()
            .chain(self.plugins.iter().chain(&flags.paths).cloned())
            .collect()
    }
}

/// A table's values as text. `a.b = 1` is a nested table in TOML, and the key `a.b` to a plugin.
fn flatten(prefix: &str, table: &toml::Table) -> Result<Vec<(String, String)>, String> {
    let mut settings = Vec::new();
    for (key, value) in table {
        let key = format!("{prefix}{key}");
        match value {
            toml::Value::Table(inner) => settings.extend(flatten(&format!("{key}."), inner)?),
            toml::Value::String(text) => settings.push((key, text.clone())),
            toml::Value::Integer(number) => settings.push((key, number.to_string())),
            toml::Value::Float(number) => settings.push((key, number.to_string())),
            toml::Value::Boolean(flag) => settings.push((key, flag.to_string())),
            _ => return Err(key),
        }
    }
    Ok(settings)
}

/// Every file and folder that plugins are loaded from. The user's folder may not exist.
pub(crate) fn plugin_paths(plugins: &Plugins) -> Outcome<Vec<PathBuf>> {
    Ok(Config::load(plugins.config.as_deref())?.plugin_paths(plugins))
}

pub(crate) fn builder(plugins: &Plugins, reading: &Reading) -> Outcome<Builder> {
    let config = Config::load(plugins.config.as_deref())?;
    let mut builder = bare_builder(&plugins.limits, reading);
    let absent_user_folder = user_plugin_folder().filter(|folder| !folder.exists());
    let paths = config
        .plugin_paths(plugins)
        .into_iter()
        .filter(|path| Some(path) != absent_user_folder.as_ref());
    builder = paths.fold(builder, Builder::plugins);
    builder = plugins.only.iter().fold(builder, Builder::only);
    builder = config
        .skip
        .iter()
        .chain(&plugins.skip)
        .fold(builder, Builder::skip);
    for (plugin, table) in &config.settings {
        let settings = flatten("", table).map_err(|key| {
            Failure(format!(
                "the setting {plugin}.{key} must be a string, number or boolean"
            ))
        })?;
        builder = settings.into_iter().fold(builder, |builder, (key, value)| {
            builder.set(plugin, key, value)
        });
    }
    Ok(plugins
        .set
        .iter()
        .fold(builder, |builder, (plugin, key, value)| {
            builder.set(plugin, key, value)
        }))
}

/// With the limits and times, but nothing from the config file or the plugin folder.
pub(crate) fn bare_builder(plugins: &PluginLimits, reading: &Reading) -> Builder {
    let mut limits = Limits::default();
    limits.nesting_depth = reading.max_depth.unwrap_or(limits.nesting_depth);
    limits.expansion_ratio = reading.max_expansion.unwrap_or(limits.expansion_ratio);
    limits.files = reading.max_files.unwrap_or(limits.files);
    limits.line_bytes = reading.max_line.unwrap_or(limits.line_bytes);
    limits.document_bytes = reading.max_document.unwrap_or(limits.document_bytes);
    limits.yaml_aliases = reading.max_yaml_aliases.unwrap_or(limits.yaml_aliases);
    limits.plugin_memory_bytes = plugins
        .max_plugin_memory
        .unwrap_or(limits.plugin_memory_bytes);
    limits.plugin_call_time = plugins.max_plugin_time.unwrap_or(limits.plugin_call_time);
    limits.plugin_compile_time = plugins
        .max_compile_time
        .unwrap_or(limits.plugin_compile_time);

    let mut builder = Analyzer::builder().limits(limits);
    builder = reading.since.iter().fold(builder, Builder::since);
    builder = reading.until.iter().fold(builder, Builder::until);
    builder = reading.timezone.iter().fold(builder, Builder::timezone);
    builder = reading.year.into_iter().fold(builder, Builder::year);
    builder = reading.jobs.into_iter().fold(builder, Builder::jobs);
    if reading.parse_every_line {
        builder.parse_every_line()
    } else {
        builder
    }
}

/// Builds the analyzer, showing progress if plugins have to be compiled.
pub(crate) fn build(builder: Builder) -> Outcome<Analyzer> {
    let bar = Bar::new();
    Ok(match bar.reporter() {
        Some(reporter) => builder.on_progress(reporter).build()?,
        None => builder.build()?,
    })
}

/// For commands that write no report in which the failures would stand. True if there were any.
pub(crate) fn warn_of_load_failures(analyzer: &Analyzer) -> bool {
    for failure in analyzer.load_failures() {
        let origin = failure
            .path
            .as_ref()
            .map_or_else(|| failure.name.clone(), |path| path.display().to_string());
        output::diagnostic(&format!(
            "warning: plugin {origin} was not loaded: {}",
            failure.cause
        ));
    }
    !analyzer.load_failures().is_empty()
}

/// A crate's folder, or the one above a pack's, is easily named by mistake.
pub(crate) fn warn_of_empty_folders(plugins: &Plugins) {
    let is_plugin = |path: PathBuf| {
        path.extension()
            .is_some_and(|it| ["wasm", "yaml", "yml"].iter().any(|known| it == *known))
    };
    for folder in &plugins.paths {
        if fs::read_dir(folder)
            .is_ok_and(|entries| !entries.flatten().any(|entry| is_plugin(entry.path())))
        {
            output::diagnostic(&format!(
                "warning: there is no .wasm or .yaml file directly in {}",
                folder.display()
            ));
        }
    }
}
