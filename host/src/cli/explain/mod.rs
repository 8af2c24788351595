//! `rules` and `explain`.

pub(crate) mod markdown;

use std::collections::BTreeMap;
use std::fmt::Write;

use textwrap::core::Word;
use whydown::{Analyzer, PluginInfo, RuleInfo};

use crate::args::{Explain, Reading, Rules, RulesFormat};
use crate::{Exit, Failure, Outcome, config, output};

const WIDTH: usize = 80;

pub(crate) fn rules(arguments: &Rules) -> Outcome {
    let analyzer = config::build(config::builder(&arguments.plugins, &Reading::default())?)?;
    let text = match arguments.format {
        RulesFormat::Text => analyzer.plugins().map(list).collect::<Vec<_>>().join("\n"),
        RulesFormat::Json => {
            let rules: Vec<&RuleInfo> = analyzer
                .plugins()
                .flat_map(|plugin| &plugin.rules)
                .collect();
            serde_json::to_string_pretty(&BTreeMap::from([("rules", rules)]))? + "\n"
        }
        RulesFormat::Markdown => analyzer
            .plugins()
            .map(|plugin| markdown::page(plugin, &[]))
            .collect::<Vec<_>>()
            .join("\n"),
    };
    output::print(text.as_bytes())?;
    Ok(if config::warn_of_load_failures(&analyzer) {
        Exit::Incomplete
    } else {
        Exit::Clear
    })
}

pub(crate) fn explain(arguments: &Explain) -> Outcome {
    let builder = config::builder(&arguments.plugins, &Reading::default())?;
    let analyzer = config::build(builder.clone())?;
    config::warn_of_load_failures(&analyzer);
    let id = arguments.id.as_str();
    let rules = || analyzer.plugins().flat_map(|plugin| &plugin.rules);
    let named: Vec<&RuleInfo> = rules()
        .filter(|rule| rule.id == id || rule.id.split_once('/').is_some_and(|(_, name)| name == id))
        .collect();
    let text = if let Some(plugin) = analyzer.plugins().find(|plugin| plugin.name == id) {
        plugin_page(plugin)
    } else if named.is_empty() {
        // The library words the refusal of an unknown id, with its suggestion.
        builder.skip(id).build()?;
        return Err(Failure(format!(
            "`{id}` is not among the plugins and rules that are loaded"
        )));
    } else {
        named
            .into_iter()
            .map(|rule| rule_page(rule, &analyzer))
            .collect::<Vec<_>>()
            .join("\n")
    };
    output::print(text.as_bytes()).map(|()| Exit::Clear)
}

/// Wraps prose after `lead`.
fn wrapped(lead: &str, text: &str) -> String {
    let indent = " ".repeat(lead.chars().count());
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(lead)
        .subsequent_indent(&indent)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::Custom(words))
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options) + "\n"
}

/// A command between backticks is one word, so that it stays on one line and can be copied.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut is_in_command = false;
    let ends_word = move |c: char| {
        is_in_command ^= c == '`';
        c == ' ' && !is_in_command
    };
    Box::new(line.split_inclusive(ends_word).map(Word::from))
}

fn list(plugin: &PluginInfo) -> String {
    let width = plugin
        .rules
        .iter()
        .map(|rule| rule.id.len())
        .max()
        .unwrap_or(0);
    plugin
        .rules
        .iter()
        .map(|rule| wrapped(&format!("{:width$}  ", rule.id), &rule.title))
        .collect()
}

fn plugin_page(plugin: &PluginInfo) -> String {
    let mut page = format!(
        "{} {}\n{}\n{}",
        plugin.name,
        plugin.version,
        wrapped("", &plugin.summary),
        list(plugin)
    );
    if !plugin.settings.is_empty() {
        page.push_str("\nSettings, with their defaults\n");
    }
    for setting in &plugin.settings {
        let _ = write!(
            page,
            "  --set {}.{}={}\n{}",
            plugin.name,
            setting.name,
            setting.default,
            wrapped("      ", &setting.summary)
        );
    }
    page
}

/// A rule's prose, by heading.
fn sections(rule: &RuleInfo) -> impl Iterator<Item = (&'static str, &[String])> {
    let one = std::slice::from_ref;
    let sections = [
        ("Look-alikes", one(&rule.look_alikes)),
        ("What to do", &rule.next_steps[..]),
        ("What to collect", one(&rule.collect)),
    ];
    sections
        .into_iter()
        .filter(|(_, texts)| texts.iter().any(|text| !text.is_empty()))
}

const SYMPTOM_ONLY: &str = "This is only a symptom: when nothing explains it, the report says that the cause is not determined.";

fn rule_page(rule: &RuleInfo, analyzer: &Analyzer) -> String {
    let mut page = format!(
        "{}\n{}\n{}",
        rule.id,
        wrapped("", &rule.title),
        wrapped("", &rule.meaning)
    );
    if rule.symptom_only {
        page += &wrapped("", SYMPTOM_ONLY);
    }
    for (heading, texts) in sections(rule) {
        let lead = if texts.len() > 1 { "  - " } else { "  " };
        page += &format!(
            "\n{heading}\n{}",
            texts
                .iter()
                .map(|text| wrapped(lead, text))
                .collect::<String>()
        );
    }
    let links = |cause: &RuleInfo, effect: &RuleInfo| {
        cause.explains.contains(&effect.id) || effect.explained_by.contains(&cause.id)
    };
    let others = || analyzer.plugins().flat_map(|plugin| &plugin.rules);
    let effects: Vec<&str> = others()
        .filter(|other| links(rule, other))
        .map(|other| other.id.as_str())
        .collect();
    let causes: Vec<&str> = others()
        .filter(|other| links(other, rule))
        .map(|other| other.id.as_str())
        .collect();
    for (heading, ids) in [("Can cause", effects), ("Can be caused by", causes)]
        .into_iter()
        .filter(|(_, ids)| !ids.is_empty())
    {
        page += &format!("\n{heading}\n{}", wrapped("  ", &ids.join(", ")));
    }
    page
}
