//! One rule of a pack, as its file states it.

use std::time::Duration;

use whydown_sdk::{Confidence, Example, Rule, Setting, Settings, Severity};

use crate::expression::Expression;
use crate::fields::{self, COUNT, DURATION, Fields, Keys};
use crate::line::{self, Line};
use crate::named::{self, Named};
use crate::pattern::{self, Pattern, Scope};
use crate::template::Template;
use crate::yaml::{Node, Result};

/// What a rule may say for all its `match` patterns, and each of them for itself.
const CLAIM_KEYS: &[&str] = &[
    "title",
    "detail",
    "severity",
    "confidence",
    "unproven",
    "fatal",
    "count",
    "window",
];
pub(crate) const KEYS: Keys = &[
    &[
        "name",
        "patterns",
        "match",
        "unless",
        "objects",
        "capture",
        "subjects",
        "recovery",
        "silence",
        "transient",
    ],
    &[
        "meaning",
        "look_alikes",
        "collect",
        "next_steps",
        "explains",
        "explained_by",
        "symptom_only",
        "examples",
    ],
    CLAIM_KEYS,
    pattern::SCOPE_KEYS,
];
pub(crate) const MATCH_KEYS: Keys = &[
    pattern::TEXT_KEYS,
    pattern::OWN_KEYS,
    named::USE_KEYS,
    pattern::SCOPE_KEYS,
    CLAIM_KEYS,
];
pub(crate) const EXAMPLE_KEYS: Keys = &[&["alarm", "recovered", "lead", "quiet"]];

/// What a rule says of a matching line.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub(crate) title: Template,
    pub(crate) detail: Template,
    pub(crate) severity: Severity,
    pub(crate) confidence: Confidence,
    pub(crate) unproven: &'static str,
    pub(crate) fatal: bool,
}

impl Claim {
    const DEFAULT: Self = Self {
        title: Template::EMPTY,
        detail: Template::EMPTY,
        severity: Severity::Error,
        confidence: Confidence::Confirmed,
        unproven: "",
        fatal: false,
    };

    fn parse(map: &Fields<'_>, inherited: &Self, names: &[&str]) -> Result<Self> {
        let template = |key| map.read(key, |node| Template::parse(node, names));
        let choice = |key, words: &[&str]| map.read(key, |node| fields::choice(node, words));
        let severities = [
            Severity::Info,
            Severity::Warning,
            Severity::Error,
            Severity::Critical,
        ];
        let confidences = [
            Confidence::Possible,
            Confidence::Likely,
            Confidence::Confirmed,
        ];
        Ok(Self {
            title: template("title")?.unwrap_or(inherited.title),
            detail: template("detail")?.unwrap_or(inherited.detail),
            severity: choice("severity", &["info", "warning", "error", "critical"])?
                .map_or(inherited.severity, |at| severities[at]),
            confidence: choice("confidence", &["possible", "likely", "confirmed"])?
                .map_or(inherited.confidence, |at| confidences[at]),
            unproven: map
                .read("unproven", fields::text)?
                .map_or(inherited.unproven, str::trim),
            fatal: map.read("fatal", fields::flag)?.unwrap_or(inherited.fatal),
        })
    }

    pub(crate) fn is_more_than_a_lead(&self) -> bool {
        self.confidence >= Confidence::Likely && self.severity >= Severity::Warning
    }
}

/// One entry of `match`.
pub(crate) struct MatchEntry {
    pub(crate) pattern: Pattern,
    pub(crate) claim: Claim,
    count: Option<u64>,
    window: Option<Duration>,
}

/// How many lines it takes, in how long.
#[derive(Clone, Copy)]
pub(crate) struct Threshold {
    pub(crate) count: u64,
    pub(crate) window: Duration,
    /// The entry of `match` that counts on its own. The others count together.
    pub(crate) owner: Option<usize>,
}

pub(crate) struct PackRule {
    pub(crate) declared: Rule,
    pub(crate) claim: Claim,
    pub(crate) entries: Vec<MatchEntry>,
    pub(crate) unless: Vec<Pattern>,
    pub(crate) recovery: Vec<Pattern>,
    pub(crate) objects: Vec<&'static str>,
    capture: Vec<Expression>,
    /// Without `node`, which every rule follows separately whether or not it is a subject.
    pub(crate) subjects: Vec<&'static str>,
    pub(crate) is_about_nodes: bool,
    count: u64,
    window: Duration,
    pub(crate) silence: Duration,
    pub(crate) transient: Option<Duration>,
    /// The count, window and silence, which `configure` reads.
    pub(crate) settings: [Setting; 3],
}

impl PackRule {
    pub(crate) fn parse(
        map: &Fields<'_>,
        name: &'static str,
        siblings: &[&str],
        named: &Named,
    ) -> Result<Self> {
        map.require("title", "What is wrong")?;
        let list = map.require("match", "text to find")?;
        let scope = Scope::parse(map, &Scope::default())?;
        let maps = named.expand(map, "match", MATCH_KEYS)?;
        if maps.is_empty() {
            return Err(list.error("`match` is empty", "list the text or the regexes to find"));
        }
        let mut patterns = Vec::new();
        for entry in &maps {
            patterns.push(Pattern::selecting(entry, &scope, named)?);
        }
        let capture = named.captures(map)?;
        let captured = capture_names(&patterns, &capture);
        let names = [&captured, line::NAMES].concat();

        let claim = Claim::parse(map, &Claim::DEFAULT, &names)?;
        let mut entries = Vec::new();
        for (entry, pattern) in maps.iter().zip(patterns) {
            entries.push(MatchEntry {
                pattern,
                claim: Claim::parse(entry, &claim, &names)?,
                count: entry.read("count", |node| COUNT.read(node))?,
                window: entry.read("window", |node| DURATION.read(node))?,
            });
        }
        let mut subjects = match map.get("subjects") {
            Some(_) => map.list("subjects", &|node| {
                Template::known_name(node, fields::text(node)?, &names)
            })?,
            None => captured,
        };
        let is_about_nodes = subjects.contains(&line::NODE);
        subjects.retain(|subject| *subject != line::NODE);

        let mut recovery = Vec::new();
        for pattern in named.expand(map, "recovery", pattern::KEYS)? {
            recovery.push(Pattern::selecting(&pattern, &Scope::default(), named)?);
        }

        let setting = |key, default, summary| -> Result<Setting> {
            let default = map.read(key, fields::text)?.unwrap_or(default);
            Ok(Setting::new(
                [name, "-", key].concat().leak(),
                default,
                summary,
            ))
        };
        let duration = |key| map.read(key, |node| DURATION.read(node));
        Ok(Self {
            declared: declare(map, Rule::new(name, claim.title.blank().leak()), siblings)?,
            claim,
            entries,
            unless: Pattern::exceptions(map, named)?,
            recovery,
            objects: map.list("objects", &fields::text)?,
            capture,
            subjects,
            is_about_nodes,
            count: map
                .read("count", |node| COUNT.read(node))?
                .unwrap_or_default(),
            window: duration("window")?.unwrap_or_default(),
            silence: duration("silence")?.unwrap_or_default(),
            transient: duration("transient")?,
            settings: [
                setting("count", "1", "How many matching lines it takes")?,
                setting("window", "forever", "The time in which they must come")?,
                setting(
                    "silence",
                    "5m",
                    "How long without a match means that it has recovered",
                )?,
            ],
        })
    }

    /// Takes the user's values, or else the settings' defaults.
    pub(crate) fn configure(&mut self, settings: &Settings) -> std::result::Result<(), String> {
        let [count, window, silence] = &self.settings;
        let refusal = |setting: &Setting, why: String| format!("setting `{}`: {why}", setting.name);
        let duration = |setting| {
            DURATION
                .parse(settings.text(setting))
                .map_err(|why| refusal(setting, why))
        };
        self.count = COUNT
            .parse(settings.text(count))
            .map_err(|why| refusal(count, why))?;
        self.window = duration(window)?;
        self.silence = duration(silence)?;
        Ok(())
    }

    pub(crate) fn name(&self) -> &'static str {
        self.declared.name()
    }

    /// The patterns that select lines: those of `match`, and then those of `recovery`.
    pub(crate) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.entries
            .iter()
            .map(|entry| &entry.pattern)
            .chain(&self.recovery)
    }

    pub(crate) fn threshold(&self, entry: usize) -> Threshold {
        let MatchEntry { count, window, .. } = self.entries[entry];
        Threshold {
            count: count.unwrap_or(self.count),
            window: window.unwrap_or(self.window),
            owner: (count.is_some() || window.is_some()).then_some(entry),
        }
    }

    /// What `name` stands for in a line that `pattern` matched.
    pub(crate) fn value<'a>(
        &self,
        name: &str,
        pattern: &Pattern,
        line: &Line<'a>,
    ) -> Option<&'a str> {
        let mut regexes = pattern.regex.iter().chain(&self.capture);
        regexes
            .find_map(|regex| regex.capture(name, line))
            .or_else(|| line.value(name))
    }
}

fn capture_names(patterns: &[Pattern], capture: &[Expression]) -> Vec<&'static str> {
    let regexes = patterns
        .iter()
        .filter_map(|pattern| pattern.regex.as_ref())
        .chain(capture);
    let mut names: Vec<&'static str> = Vec::new();
    for name in regexes.flat_map(Expression::names) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// Adds what only the host uses: documentation, links and examples.
fn declare(map: &Fields<'_>, rule: Rule, siblings: &[&str]) -> Result<Rule> {
    let links = |key| map.list(key, &|node| rule_id(node, siblings));
    let rule = rule
        .meaning(map.prose("meaning")?)
        .look_alikes(map.prose("look_alikes")?)
        .collect(map.prose("collect")?)
        .next_steps(
            map.list("next_steps", &|node| fields::text(node).map(str::trim))?
                .leak(),
        )
        .explains(links("explains")?.leak())
        .explained_by(links("explained_by")?.leak())
        .examples(examples(map)?.leak());
    Ok(if map.read("symptom_only", fields::flag)? == Some(true) {
        rule.symptom_only()
    } else {
        rule
    })
}

fn rule_id(node: &Node, siblings: &[&str]) -> Result<&'static str> {
    let id = fields::text(node)?;
    match id.split_once('/') {
        Some((plugin, rule)) if fields::is_name(plugin) && fields::is_name(rule) => Ok(id),
        Some(_) => Err(node.error(
            &format!("`{id}` is not a rule id"),
            "write `plugin/rule`, as `whydown rules` does",
        )),
        None if siblings.contains(&id) => Ok(id),
        None => {
            let wrong =
                format!("this pack has no rule `{id}` (another plugin's is written `plugin/{id}`)");
            Err(node.error(&wrong, &fields::suggest(id, siblings)))
        }
    }
}

fn examples(rule: &Fields<'_>) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    if let Some(map) = rule.read("examples", |node| {
        Fields::of(node, "a map of examples", EXAMPLE_KEYS)
    })? {
        let kinds = [
            Example::alarm,
            Example::recovered,
            Example::lead,
            Example::quiet,
        ];
        for (key, example) in EXAMPLE_KEYS[0].iter().zip(kinds) {
            examples.extend(map.list(key, &fields::text)?.into_iter().map(example));
        }
    }
    Ok(examples)
}
