//! Keeps an analyzer in step with its plugin files and its config file.

use std::fs;
use std::hash::Hasher;

use xxhash_rust::xxh3::Xxh3;

use super::{Analyzer, Builder};
use crate::Error;
use crate::stamp::Stamp;

/// An analyzer for a program that runs for long, built again when its files change.
#[derive(Debug)]
pub struct Reloader {
    builder: Builder,
    analyzer: Analyzer,
    /// The files' fingerprint when they were last loaded.
    loaded: u64,
    /// And when they were last looked at.
    seen: u64,
    /// The analyzer's own changes with no file, when an acceptance runs out.
    identity: String,
}

impl Reloader {
    /// Builds the first analyzer.
    ///
    /// # Errors
    /// As for [`Builder::build`].
    pub fn new(mut builder: Builder) -> Result<Self, Error> {
        let loaded = fingerprint(&builder);
        let analyzer = builder.clone().build()?;
        builder.on_progress = None;
        Ok(Self {
            builder,
            identity: analyzer.identity(),
            analyzer,
            loaded,
            seen: loaded,
        })
    }

    /// The last good analyzer.
    #[must_use]
    pub fn analyzer(&self) -> &Analyzer {
        &self.analyzer
    }

    /// Builds the analyzer again if its files have changed and then stayed as they are since the last call, and says
    /// whether reports may now differ: it did, or an acceptance has run out. Call it about once a second.
    ///
    /// # Errors
    /// Once for each change that breaks a plugin or the config file. The last good analyzer stays.
    pub fn refresh(&mut self) -> Result<bool, Error> {
        let now = fingerprint(&self.builder);
        let has_settled = std::mem::replace(&mut self.seen, now) == now;
        let is_due = has_settled && now != self.loaded;
        if is_due {
            self.loaded = now;
            self.analyzer = self.rebuild()?;
        }
        let earlier = std::mem::replace(&mut self.identity, self.analyzer.identity());
        Ok(is_due || earlier != self.identity)
    }

    fn rebuild(&self) -> Result<Analyzer, Error> {
        let mut builder = self.builder.clone();
        // A file that was named and has since been removed is a plugin that was removed.
        builder.choice.paths.retain(|path| path.exists());
        let analyzer = builder.build()?;
        // One that was broken from the start must not keep the others from changing.
        let known = self.analyzer.load_failures();
        let mut failures = analyzer.load_failures().iter();
        match failures.find(|failure| known.iter().all(|known| known.path != failure.path)) {
            Some(failure) => Err(Error::Configuration(failure.to_string())),
            None => Ok(analyzer),
        }
    }
}

/// Changes whenever one of the builder's files does. Links are followed: a mounted ConfigMap changes by them.
fn fingerprint(builder: &Builder) -> u64 {
    let roots = builder.choice.paths.iter().cloned();
    #[cfg(feature = "config")]
    let roots = roots.chain(builder.setup.paths());
    let mut hasher = Xxh3::new();
    for root in roots {
        let files = walkdir::WalkDir::new(root).follow_links(true);
        for found in files.sort_by_file_name().into_iter().flatten() {
            hasher.write(found.path().as_os_str().as_encoded_bytes());
            if let Ok(metadata) = fs::metadata(found.path()) {
                Stamp::of(&metadata).add_to(&mut hasher);
            }
        }
    }
    hasher.finish()
}
