//! Checks what a started plugin says about itself.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use crate::mask::sanitize;
use crate::parse::{Kind, line};
use crate::plugin::abi;
use crate::plugin::accept::bounds::{NAME_BYTES, TEXT_BYTES, clip};
use crate::plugin::info::{Example, Expectation, PluginInfo, RuleInfo, SettingInfo};

const MAX_RULES: usize = 1000;
const MAX_PATTERN_BYTES: usize = 1 << 20;
const MAX_PATTERNS: usize = 10_000;
const MAX_GLOBS: usize = 1000;
const MAX_GLOB_BYTES: usize = 512;
/// Over all its rules. They are followed from every rule.
const MAX_LINKS: usize = 5000;
const MAX_ID_BYTES: usize = 129;
/// A rule's title, next steps and what to collect, which every finding repeats.
const MAX_REPEATED_BYTES: usize = 16 << 10;

fn sanitize_all(texts: &[String]) -> Vec<String> {
    texts.iter().map(|text| sanitize(text)).collect()
}

pub(crate) fn check(
    plan: &abi::Plan,
    path: Option<PathBuf>,
    sha256: &str,
) -> Result<PluginInfo, String> {
    let abi::Description {
        name,
        version,
        summary,
        settings,
        ..
    } = &plan.description;
    if !PluginInfo::is_name(name) {
        return Err(format!(
            "its name {name:?} must be lowercase letters, digits and dashes"
        ));
    }
    check_sizes(plan)?;
    let mut ids = HashSet::new();
    for abi::Rule { id, .. } in &plan.rules {
        if !id
            .split_once('/')
            .is_some_and(|(plugin, rule)| plugin == name && PluginInfo::is_name(rule))
        {
            return Err(format!(
                "its rule {id:?} must be named `{name}/` and then lowercase letters, digits and dashes"
            ));
        }
        if !ids.insert(id) {
            return Err(format!("it declares the rule {id} twice"));
        }
    }
    let setting = |each: &abi::Setting| SettingInfo {
        name: sanitize(&each.name),
        summary: sanitize(&each.summary),
        default: sanitize(&each.default),
    };
    Ok(PluginInfo {
        name: name.clone(),
        version: clip(sanitize(version), NAME_BYTES),
        summary: clip(sanitize(summary), TEXT_BYTES),
        path,
        sha256: sha256.into(),
        settings: settings.iter().map(setting).collect(),
        rules: plan.rules.iter().map(rule).collect(),
        literals: literals(&plan.subscriptions),
        warnings: warnings(&plan.subscriptions),
    })
}

fn check_sizes(
    abi::Plan {
        rules,
        subscriptions,
        ..
    }: &abi::Plan,
) -> Result<(), String> {
    let links = || {
        rules
            .iter()
            .flat_map(|rule| rule.explains.iter().chain(&rule.explained_by))
    };
    let globs = || subscriptions.iter().flat_map(|each| &each.paths);
    let patterns = || {
        subscriptions
            .iter()
            .flat_map(|each| each.patterns.iter().chain(&each.programs))
    };
    let repeated = |rule: &abi::Rule| {
        rule.next_steps
            .iter()
            .chain([&rule.title, &rule.collect])
            .map(|text| text.len() + 32)
            .sum::<usize>()
    };
    let sizes = [
        ("rules", rules.len(), MAX_RULES),
        ("links between rules", links().count(), MAX_LINKS),
        (
            "bytes in a linked rule's id",
            links().map(String::len).max().unwrap_or(0),
            MAX_ID_BYTES,
        ),
        (
            "bytes of title and advice in one rule",
            rules.iter().map(repeated).max().unwrap_or(0),
            MAX_REPEATED_BYTES,
        ),
        ("subscriptions", subscriptions.len(), MAX_PATTERNS),
        ("patterns", patterns().count(), MAX_PATTERNS),
        (
            "bytes of patterns",
            patterns().map(String::len).sum(),
            MAX_PATTERN_BYTES,
        ),
        ("path globs", globs().count(), MAX_GLOBS),
        (
            "bytes in one path glob",
            globs().map(String::len).max().unwrap_or(0),
            MAX_GLOB_BYTES,
        ),
    ];
    match sizes.into_iter().find(|(_, count, limit)| count > limit) {
        Some((what, count, limit)) => Err(format!(
            "it declares {count} {what}, and the limit is {limit}"
        )),
        None => Ok(()),
    }
}

fn literals(subscriptions: &[abi::Subscription]) -> Vec<String> {
    let of_logs = subscriptions
        .iter()
        .filter(|each| each.kind == Kind::Log as u8);
    of_logs
        .flat_map(|each| each.patterns.iter().cloned())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

fn rule(rule: &abi::Rule) -> RuleInfo {
    let example = |example: &abi::Example| Example {
        input: example.input.clone(),
        expect: match example.expect {
            abi::Expectation::Alarm => Expectation::Alarm,
            abi::Expectation::Recovered => Expectation::Recovered,
            abi::Expectation::Lead => Expectation::Lead,
            abi::Expectation::Quiet => Expectation::Quiet,
        },
    };
    RuleInfo {
        id: rule.id.clone(),
        title: sanitize(&rule.title),
        meaning: sanitize(&rule.meaning),
        look_alikes: sanitize(&rule.look_alikes),
        next_steps: sanitize_all(&rule.next_steps),
        collect: sanitize(&rule.collect),
        explains: sanitize_all(&rule.explains),
        explained_by: sanitize_all(&rule.explained_by),
        symptom_only: rule.symptom_only,
        examples: rule.examples.iter().map(example).collect(),
    }
}

fn warnings(subscriptions: &[abi::Subscription]) -> Vec<String> {
    const COST: &str = "so every line of the input must be parsed, which is many times slower";
    let mut warnings = Vec::new();
    for subscription in subscriptions
        .iter()
        .filter(|each| each.kind != Kind::Resource as u8)
    {
        if subscription.patterns.is_empty() {
            warnings.push(format!(
                "a subscription or a regex has no literal to search for, {COST}"
            ));
        } else if subscription.kind == Kind::Log as u8 {
            let unusable = subscription
                .patterns
                .iter()
                .filter(|literal| line::plain_run(literal).is_empty());
            warnings.extend(unusable.map(|literal| {
                format!(
                    "no part of the literal `{}` can be searched for, {COST}",
                    sanitize(literal)
                )
            }));
        }
    }
    warnings.dedup();
    warnings
}
