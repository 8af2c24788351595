//! Checks what a started plugin says about itself.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use super::error::LoadError;
use crate::chain::Step;
use crate::mask::sanitize;
use crate::parse::{Kind, line};
use crate::plugin::abi;
use crate::plugin::info::{Example, Expectation, PluginInfo, RuleInfo, SettingInfo};
use crate::plugin::prose::{NAME_BYTES, TEXT_BYTES, clip};
use crate::plugin::routes::takes_everything;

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
/// What each text adds to that, for its place in a report.
const TEXT_OVERHEAD: usize = 32;

/// The plan with its prose masked and cut, unless it breaks a rule or a limit.
pub(super) fn checked(mut plan: abi::Plan) -> Result<abi::Plan, LoadError> {
    check_names(&plan)?;
    check_sizes(&plan)?;
    let about = &mut plan.description;
    about.version = clip(sanitize(&about.version), NAME_BYTES);
    about.summary = clip(sanitize(&about.summary), TEXT_BYTES);
    let mask = |text: &mut String| *text = sanitize(text);
    for setting in &mut about.settings {
        [
            &mut setting.name,
            &mut setting.summary,
            &mut setting.default,
        ]
        .into_iter()
        .for_each(mask);
    }
    for rule in &mut plan.rules {
        [
            &mut rule.title,
            &mut rule.meaning,
            &mut rule.look_alikes,
            &mut rule.collect,
        ]
        .into_iter()
        .for_each(mask);
        [
            &mut rule.next_steps,
            &mut rule.explains,
            &mut rule.explained_by,
        ]
        .into_iter()
        .flatten()
        .for_each(mask);
        for (_, value) in &mut rule.attributes {
            *value = clip(sanitize(value), TEXT_BYTES);
        }
    }
    Ok(plan)
}

/// From the parts of a [`checked`] plan.
pub(super) fn info(
    about: abi::Description,
    rules: Vec<abi::Rule>,
    subscriptions: &[abi::Subscription],
    path: Option<PathBuf>,
    sha256: String,
) -> PluginInfo {
    let setting = |each: abi::Setting| SettingInfo {
        name: each.name,
        summary: each.summary,
        default: each.default,
    };
    PluginInfo {
        name: about.name,
        version: about.version,
        summary: about.summary,
        path,
        sha256,
        settings: about.settings.into_iter().map(setting).collect(),
        rules: rules.into_iter().map(rule).collect(),
        literals: literals(subscriptions),
        warnings: warnings(subscriptions),
    }
}

fn check_names(plan: &abi::Plan) -> Result<(), LoadError> {
    let name = &plan.description.name;
    if !PluginInfo::is_name(name) {
        return Err(LoadError::BadName(name.clone()));
    }
    let mut ids = HashSet::new();
    for abi::Rule { id, .. } in &plan.rules {
        if !id
            .split_once('/')
            .is_some_and(|(plugin, rule)| plugin == name && PluginInfo::is_name(rule))
        {
            return Err(LoadError::BadRuleId {
                plugin: name.clone(),
                id: id.clone(),
            });
        }
        if !ids.insert(id) {
            return Err(LoadError::RepeatedRule(id.clone()));
        }
    }
    Ok(())
}

fn check_sizes(
    abi::Plan {
        rules,
        subscriptions,
        ..
    }: &abi::Plan,
) -> Result<(), LoadError> {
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
            .chain(rule.attributes.iter().map(|(_, value)| value))
            .map(|text| text.len() + TEXT_OVERHEAD)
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
        Some((what, count, limit)) => Err(LoadError::TooMany { what, count, limit }),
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

fn rule(rule: abi::Rule) -> RuleInfo {
    let example = |example: abi::Example| Example {
        input: example.input,
        expect: match example.expect {
            abi::Expectation::Alarm => Expectation::Alarm,
            abi::Expectation::Recovered => Expectation::Recovered,
            abi::Expectation::Lead => Expectation::Lead,
            abi::Expectation::Quiet => Expectation::Quiet,
        },
    };
    let attributes = &rule.attributes;
    let all = |key| Vec::from_iter(abi::values(attributes, key).map(String::from));
    let steps = abi::steps(rule.next_steps.into_iter(), attributes);
    RuleInfo {
        reach: abi::reach(attributes),
        ended_by: all("ended-by"),
        fallback: abi::is_set(attributes, "fallback"),
        common: abi::is_set(attributes, "common"),
        component: all("component").pop(),
        distributions: all("distribution"),
        sources: all("source"),
        id: rule.id,
        title: rule.title,
        meaning: rule.meaning,
        look_alikes: rule.look_alikes,
        next_steps: steps.iter().map(Step::labelled).collect(),
        steps,
        collect: rule.collect,
        explains: rule.explains,
        explained_by: rule.explained_by,
        symptom_only: rule.symptom_only,
        examples: rule.examples.into_iter().map(example).collect(),
    }
}

fn warnings(subscriptions: &[abi::Subscription]) -> Vec<String> {
    const COST: &str = "so every line of the input must be parsed, which is many times slower";
    let mut warnings = Vec::new();
    for subscription in subscriptions
        .iter()
        .filter(|each| each.kind != Kind::Resource as u8)
    {
        if takes_everything(subscription) {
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
