//! `rules` and `explain`.

pub(crate) mod markdown;
mod search;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::{self, Read};

use textwrap::core::Word;
use whydown::report::Reach;
use whydown::{Analyzer, Builder, PluginInfo, RuleInfo};

use crate::args::{Explain, Reading, Rules, RulesFormat};
use crate::{Exit, Failure, Outcome, config, output};

const WIDTH: usize = 80;
const MAX_MESSAGE_BYTES: u64 = 1 << 20;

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
    let asked = match arguments.words.join(" ") {
        dash if dash == "-" => pasted()?,
        words => words,
    };
    let text = about(&asked, &analyzer, builder)?;
    output::print(text.as_bytes()).map(|()| Exit::Clear)
}

/// The page of a rule or a plugin, or the rules for a message. `builder` is the one that built `analyzer`.
pub(crate) fn about(asked: &str, analyzer: &Analyzer, builder: Builder) -> Outcome<String> {
    let id = asked.trim();
    let rules = analyzer.plugins().flat_map(|plugin| &plugin.rules);
    let named: Vec<&RuleInfo> = rules
        .filter(|rule| rule.id == id || rule.id.split_once('/').is_some_and(|(_, name)| name == id))
        .collect();
    if let Some(plugin) = analyzer.plugins().find(|plugin| plugin.name == id) {
        Ok(plugin_page(plugin))
    } else if !named.is_empty() {
        Ok(rule_pages(&named, analyzer))
    } else if let Some(text) = about_message(id, analyzer) {
        Ok(text)
    } else if id.split('/').all(PluginInfo::is_name) {
        // The library words the refusal of an unknown id, with its suggestion.
        builder.skip(id).build()?;
        Err(Failure(format!(
            "`{id}` is not among the plugins and rules that are loaded"
        )))
    } else {
        Err(Failure("no rule knows this message; `whydown analyze` on the whole log may still find its cause".into()))
    }
}

fn pasted() -> Outcome<String> {
    let mut bytes = Vec::new();
    io::stdin()
        .take(MAX_MESSAGE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_MESSAGE_BYTES {
        return Err(Failure(
            "this is more than a message of 1 MiB; give a log to `whydown analyze -`".into(),
        ));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn about_message(text: &str, analyzer: &Analyzer) -> Option<String> {
    let is_mistyped_id = text.contains(['/', '-']) && text.split('/').all(PluginInfo::is_name);
    if is_mistyped_id {
        return None;
    }
    let firing = search::firing(analyzer, text);
    let (shown, heading, listed) = match firing.split_first() {
        Some((first, others)) if !first.fallback => (
            rule_page(first, analyzer),
            "\nThese fire on it too:",
            others.to_vec(),
        ),
        _ => {
            let heading = "No specific rule fires on this text alone. These come closest:";
            (
                String::new(),
                heading,
                [search::related(analyzer, text), firing].concat(),
            )
        }
    };
    match (shown.is_empty(), listed.is_empty()) {
        (true, true) => None,
        (false, true) => Some(shown),
        (_, false) => Some(format!("{shown}{heading}\n{}", titles(&listed))),
    }
}

fn rule_pages(rules: &[&RuleInfo], analyzer: &Analyzer) -> String {
    Vec::from_iter(rules.iter().map(|rule| rule_page(rule, analyzer))).join("\n")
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
    titles(&Vec::from_iter(&plugin.rules))
}

fn titles(rules: &[&RuleInfo]) -> String {
    let width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
    let row = |rule: &&RuleInfo| wrapped(&format!("{:width$}  ", rule.id), &rule.title);
    rules.iter().map(row).collect()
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
fn sections(rule: &RuleInfo) -> impl Iterator<Item = (&'static str, Vec<String>)> {
    let ending = match rule.ended_by.join(" or ") {
        facts if facts.is_empty() => facts,
        facts => format!(
            "A later fact ends it, and one that holds while it goes on makes it a lead: {facts}."
        ),
    };
    let sections = [
        ("Look-alikes", vec![rule.look_alikes.clone()]),
        ("What to do", rule.next_steps.clone()),
        ("What to collect", vec![rule.collect.clone()]),
        ("Reach", vec![reach(rule)]),
        ("What ends it", vec![ending]),
        ("Sources", rule.sources.clone()),
    ];
    sections
        .into_iter()
        .filter(|(_, texts)| texts.iter().any(|text| !text.is_empty()))
}

fn reach(rule: &RuleInfo) -> String {
    let harm = rule.reach.map(|reach| match reach {
        Reach::Workload => "It harms one workload.",
        Reach::Node => "It harms one node.",
        _ => "It can harm the whole cluster.",
    });
    let component = rule
        .component
        .as_ref()
        .map(|name| format!("It is a fault of `{name}`."));
    let distributions = rule.distributions.join(" and ");
    let only =
        (!distributions.is_empty()).then(|| format!("It occurs only on {distributions} clusters."));
    Vec::from_iter(
        [harm.map(String::from), component, only]
            .into_iter()
            .flatten(),
    )
    .join(" ")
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
