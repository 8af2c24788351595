//! Turns the flags into a builder.

use whydown::{Analyzer, Builder, Limits, LoadFailure};

use crate::args::{PluginLimits, Plugins, Reading};
use crate::progress::Bar;
use crate::{Outcome, output};

/// With the user's config file and plugin folder. Flags win.
pub(crate) fn builder(plugins: &Plugins, reading: &Reading) -> Outcome<Builder> {
    let mut builder = bare_builder(&plugins.limits, reading).user_config();
    builder = plugins.config.iter().fold(builder, Builder::config);
    builder = plugins.paths.iter().fold(builder, Builder::plugins);
    builder = plugins.only.iter().fold(builder, Builder::only);
    builder = plugins.skip.iter().fold(builder, Builder::skip);
    for (plugin, key, value) in &plugins.set {
        builder = builder.set(plugin, key, value);
    }
    Ok(builder)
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
    let analyzer = Bar::new().attach(builder).build()?;
    crate::plugin::warn_of_passed_over(&analyzer);
    Ok(analyzer)
}

/// For commands that write no report in which the failures would stand. True if there were any.
pub(crate) fn warn_of_load_failures(analyzer: &Analyzer) -> bool {
    for failure in analyzer.load_failures() {
        output::diagnostic(&load_warning(failure));
    }
    !analyzer.load_failures().is_empty()
}

pub(crate) fn load_warning(failure: &LoadFailure) -> String {
    let origin = failure
        .path
        .as_ref()
        .map_or_else(|| failure.name.clone(), |path| path.display().to_string());
    format!("warning: plugin {origin} was not loaded: {}", failure.cause)
}
