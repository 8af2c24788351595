//! One plugin on its own, for `plugin test` and `plugin check` to try.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::mpsc;

use whydown::report::Report;
use whydown::{Analyzer, Builder, Example, Input, PluginInfo};

use super::coverage::Coverage;
use super::{locate, say};
use crate::args::{Plugins, Reading};
use crate::{Outcome, config};

/// What an example is called in quotes and traces.
const SOURCE: &str = "example";

/// The plugins at the author's path. Neither the config file nor another plugin changes what they find.
pub(super) struct Trial {
    pub(super) analyzer: Analyzer,
    /// Has the limits, and no plugin.
    bare: Builder,
    options: Plugins,
}

impl Trial {
    /// Prints the plugins that fail to load.
    pub(super) fn load(path: &Path, options: &Plugins) -> Outcome<Self> {
        let bare =
            config::bare_builder(&options.limits, &Reading::default()).without_builtin_plugins();
        let mut builder = bare.clone().plugins(locate::plugin(path)?);
        for (plugin, key, value) in &options.set {
            builder = builder.set(plugin, key, value);
        }
        let analyzer = config::build(builder)?;
        for failure in analyzer.load_failures() {
            say(&format!(
                "FAILED  {} was not loaded: {}",
                failure.name, failure.cause
            ))?;
        }
        if analyzer.plugins().next().is_none() && analyzer.load_failures().is_empty() {
            return Err(locate::empty_folder(path));
        }
        let options = Plugins {
            set: Vec::new(),
            ..options.clone()
        };
        Ok(Self {
            analyzer,
            bare,
            options,
        })
    }

    /// The plugins that an analysis would run, against which links and names are checked.
    pub(super) fn installed(&self) -> Outcome<Analyzer> {
        let installed = config::build(config::builder(&self.options, &Reading::default())?)?;
        config::warn_of_load_failures(&installed);
        Ok(installed)
    }

    /// One of its plugins, with default settings.
    pub(super) fn single<'a>(&self, info: &'a PluginInfo) -> Outcome<Single<'a>> {
        let builder = info.path.iter().fold(self.bare.clone(), Builder::plugins);
        Ok(Single {
            info,
            analyzer: builder.clone().build()?,
            builder,
            traced: OnceCell::new(),
        })
    }

    /// What the author of one of its plugins should hear.
    pub(super) fn remarks(
        &self,
        plugin: &Single<'_>,
        installed: Option<&Analyzer>,
    ) -> Outcome<Remarks> {
        let info = plugin.info;
        let installed = installed.into_iter().flat_map(Analyzer::plugins);
        let all: Vec<&PluginInfo> = self.analyzer.plugins().chain(installed).collect();
        let others: Vec<&PluginInfo> = all
            .iter()
            .copied()
            .filter(|other| other.name != info.name)
            .collect();
        let mut gaps = info.review(&others);
        gaps.retain(|remark| !info.warnings.contains(remark));
        let mut notes = info.review(&all);
        notes.retain(|remark| !gaps.contains(remark));
        gaps.extend(plugin.untried_patterns()?);
        Ok(Remarks { notes, gaps })
    }
}

pub(super) struct Remarks {
    /// What may be meant, such as reading every line or taking a built-in plugin's name.
    pub(super) notes: Vec<String>,
    /// Missing examples, and links to no rule.
    pub(super) gaps: Vec<String>,
}

pub(super) struct Single<'a> {
    pub(super) info: &'a PluginInfo,
    analyzer: Analyzer,
    builder: Builder,
    traced: OnceCell<Traced>,
}

struct Traced {
    analyzer: Analyzer,
    lines: mpsc::Receiver<String>,
}

impl Single<'_> {
    pub(super) fn analyze(&self, example: &Example) -> Report {
        analyze(&self.analyzer, example)
    }

    /// Runs the example once more. A trace changes how events are batched, so no outcome comes from this run.
    pub(super) fn trace(&self, example: &Example) -> Outcome<Vec<String>> {
        let traced = match self.traced.get() {
            Some(traced) => traced,
            None => {
                let (sender, lines) = mpsc::channel();
                let builder = self.builder.clone().trace(&self.info.name, move |trace| {
                    drop(sender.send(trace.message.to_owned()));
                });
                let analyzer = builder.build()?;
                self.traced.get_or_init(|| Traced { analyzer, lines })
            }
        };
        analyze(&traced.analyzer, example);
        Ok(traced.lines.try_iter().collect())
    }

    /// The folder of a pack that has a file for each rule.
    pub(super) fn folder(&self) -> Option<&Path> {
        self.info.path.as_deref().filter(|path| path.is_dir())
    }

    fn untried_patterns(&self) -> Outcome<Vec<String>> {
        let extension = self.info.path.as_deref().and_then(Path::extension);
        if extension.is_some_and(|extension| extension.eq_ignore_ascii_case("wasm")) {
            return Ok(Vec::new());
        }
        let mut gaps = Vec::new();
        for rule in &self.info.rules {
            let mut coverage = Coverage::default();
            for example in &rule.examples {
                coverage.add(rule, example.expect, &self.trace(example)?);
            }
            gaps.extend(coverage.gaps(rule));
        }
        Ok(gaps)
    }
}

/// A first line of `==> PATH <==`, as `head` writes it, says which file the rest stands for.
pub(super) fn path_and_text(example: &Example) -> (&str, &str) {
    let named = example
        .input
        .strip_prefix("==> ")
        .and_then(|rest| rest.split_once(" <==\n"));
    named.unwrap_or((SOURCE, &example.input))
}

fn analyze(analyzer: &Analyzer, example: &Example) -> Report {
    let (path, text) = path_and_text(example);
    analyzer
        .analyze([Input::text(path, text)])
        .unwrap_or_else(|error| Report::of_failure(&error))
}
