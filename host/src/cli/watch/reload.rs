//! Keeps the analyzer in step with the plugin files and the config file.

use std::path::PathBuf;

use sha2::{Digest, Sha256};
use whydown::Analyzer;

use super::fingerprint;
use crate::args::{Plugins, Reading};
use crate::{Failure, Outcome, config, output};

pub(super) struct Current {
    pub(super) analyzer: Analyzer,
    /// Stands for all that a report depends on besides its input.
    pub(super) identity: String,
    plugins: Plugins,
    reading: Reading,
    /// The files' fingerprint when they were last loaded, and when they were last looked at.
    loaded: u64,
    seen: u64,
}

fn files(plugins: &Plugins) -> Vec<PathBuf> {
    let listed = config::plugin_paths(plugins).unwrap_or_else(|_| plugins.paths.clone());
    listed
        .into_iter()
        .chain(config::file(plugins.config.as_deref()))
        .collect()
}

fn identity(analyzer: &Analyzer, plugins: &Plugins, reading: &Reading) -> String {
    let mut digest = Sha256::new();
    let (plugins, reading) = (
        Plugins {
            paths: Vec::new(),
            ..plugins.clone()
        },
        Reading {
            jobs: None,
            ..reading.clone()
        },
    );
    digest.update(format!(
        "{} {plugins:?} {reading:?} {:?}",
        env!("CARGO_PKG_VERSION"),
        analyzer.load_failures()
    ));
    digest.update(
        config::file(plugins.config.as_deref())
            .and_then(|file| std::fs::read(file).ok())
            .unwrap_or_default(),
    );
    analyzer
        .plugins()
        .for_each(|plugin| digest.update(&plugin.sha256));
    format!("{:x}", digest.finalize())
}

impl Current {
    pub(super) fn load(plugins: &Plugins, reading: &Reading) -> Outcome<Self> {
        let loaded = fingerprint::of_plugins(&files(plugins));
        let analyzer = config::build(config::builder(plugins, reading)?)?;
        config::warn_of_load_failures(&analyzer);
        let identity = identity(&analyzer, plugins, reading);
        Ok(Self {
            analyzer,
            identity,
            plugins: plugins.clone(),
            reading: reading.clone(),
            loaded,
            seen: loaded,
        })
    }

    /// Loads the plugins again if their files have changed and then stayed as they are since the last call.
    /// True if reports would now differ.
    pub(super) fn refresh(&mut self) -> bool {
        let now = fingerprint::of_plugins(&files(&self.plugins));
        if std::mem::replace(&mut self.seen, now) != now
            || std::mem::replace(&mut self.loaded, now) == now
        {
            return false;
        }
        match self.reload() {
            Ok(analyzer) => {
                let identity = identity(&analyzer, &self.plugins, &self.reading);
                output::diagnostic(&format!("reloaded {} plugins", analyzer.plugins().count()));
                self.analyzer = analyzer;
                std::mem::replace(&mut self.identity, identity) != self.identity
            }
            Err(Failure(cause)) => {
                output::diagnostic(&format!(
                    "warning: {cause}; the last good plugins keep running"
                ));
                false
            }
        }
    }

    fn reload(&self) -> Outcome<Analyzer> {
        // A file that was named and has since been removed is a plugin that was removed.
        let mut plugins = self.plugins.clone();
        plugins.paths.retain(|path| path.exists());
        let analyzer = config::builder(&plugins, &self.reading)?.build()?;
        // One that was broken from the start must not keep the others from changing.
        let was_broken = |path| {
            self.analyzer
                .load_failures()
                .iter()
                .any(|known| known.path == path)
        };
        match analyzer
            .load_failures()
            .iter()
            .find(|failure| !was_broken(failure.path.clone()))
        {
            Some(failure) => Err(Failure(format!(
                "plugin {} was not loaded: {}",
                failure.name, failure.cause
            ))),
            None => Ok(analyzer),
        }
    }
}
