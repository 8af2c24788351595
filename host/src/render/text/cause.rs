//! The block of one root cause in the terminal report.

use std::collections::HashSet;

use super::page::{BOLD, BULLET, DIM, FLUSH, INSET, Indent, PLAIN, Page, RED, YELLOW};
use crate::render::outline::{self, Chain, Effect};
use crate::render::paths::Paths;
use crate::render::prose::{self, Span};
use crate::render::words;
use crate::report::{Evidence, Finding, Rival, Severity, Standing};

/// Deeper effects are drawn at this depth, to leave room for their text.
const DEEPEST_BRANCH: usize = 8;

/// How many of each part a block shows, unless verbose.
pub(super) struct Extent {
    measurements: usize,
    quotes: usize,
    quote_lines: usize,
    effects: usize,
    rivals: usize,
    steps: usize,
}

pub(super) const FULL: Extent = Extent {
    measurements: 4,
    quotes: 4,
    quote_lines: 3,
    effects: 8,
    rivals: 6,
    steps: 5,
};
pub(super) const BRIEF: Extent = Extent {
    measurements: 2,
    quotes: 1,
    quote_lines: 2,
    effects: 3,
    rivals: 0,
    steps: 1,
};

pub(super) fn block(
    page: &mut Page,
    paths: &Paths<'_>,
    chain: &Chain<'_>,
    rank: usize,
    extent: &Extent,
) {
    let root = chain.root;
    let tone = if root.symptom_only || chain.severity() < Severity::Error {
        YELLOW
    } else {
        RED
    };
    page.gap();
    page.margin(0);
    let mut headline = page.words(&format!("{}:", outline::verdict(root, rank)), tone);
    headline.extend(page.phrase(FLUSH, &root.title, BOLD));
    page.fill(FLUSH, headline);
    facts(page, paths, root, &chain.gravity(), extent);

    page.section("  Effects", BOLD);
    let mut trunks = Vec::new();
    page.list(&chain.effects, extent.effects, |page, effect| {
        branch(page, effect, &mut trunks)
    });
    page.list(&chain.shared, 1, |page, effect| {
        page.one_line(FLUSH, &effect.title, "shown above")
    });
    advice(page, paths, root, extent);
}

/// A finding outside a chain, or below its root, with nothing left out.
pub(super) fn details(page: &mut Page, paths: &Paths<'_>, finding: &Finding) {
    page.gap();
    page.margin(0);
    page.prose(FLUSH, &finding.title, BOLD);
    facts(page, paths, finding, &finding.severity.to_string(), &FULL);
    advice(page, paths, finding, &FULL);
}

fn facts(page: &mut Page, paths: &Paths<'_>, finding: &Finding, gravity: &str, extent: &Extent) {
    let mut tags = format!("{}, {gravity}", finding.rule);
    if page.is_verbose() {
        tags += &format!(", {}, {}", finding.confidence, finding.state);
    }
    let occurrence = words::occurrence(finding);
    let together = format!("{tags}, {occurrence}");
    let fits = !occurrence.is_empty() && together.len() <= page.room(INSET);
    for line in if fits {
        [together, String::new()]
    } else {
        [tags, occurrence]
    } {
        page.prose(INSET, &line, DIM);
    }
    page.prose(INSET, &words::acceptance(finding), YELLOW);
    page.gap();
    page.prose(INSET, &finding.detail, PLAIN);
    page.gap();

    if page.is_verbose() {
        page.section("  About", BOLD);
        let subjects = finding
            .subjects
            .iter()
            .map(|(kind, name)| format!("{kind} {name}"));
        page.prose(FLUSH, &Vec::from_iter(subjects).join(", "), PLAIN);
    }
    page.section("  Measured", BOLD);
    page.list(
        &finding.measurements,
        extent.measurements,
        |page, measured| {
            page.prose(FLUSH, &words::measurement(measured), PLAIN);
        },
    );
    page.section("  Evidence", BOLD);
    quotes(page, paths, &finding.evidence, extent);
}

fn advice(page: &mut Page, paths: &Paths<'_>, finding: &Finding, extent: &Extent) {
    page.section("  Unproven", BOLD);
    page.prose(FLUSH, &finding.unproven, PLAIN);
    rivals(page, paths, finding, extent);
    page.section("  Next", BOLD);
    let (steps, _) = page.split(&finding.next_steps, extent.steps);
    for (index, step) in steps.iter().enumerate() {
        let number = if steps.len() > 1 {
            format!("{}. ", index + 1)
        } else {
            String::new()
        };
        page.prose(Indent(&number, &" ".repeat(number.len())), step, PLAIN);
    }
}

/// A line that differs from an earlier one only in its numbers and ids is cited, but not quoted again.
fn quotes(page: &mut Page, paths: &Paths<'_>, evidence: &[Evidence], extent: &Extent) {
    let mut shapes = HashSet::new();
    let (fresh, similar): (Vec<_>, Vec<_>) = evidence.iter().partition(|quote| {
        let wording = words::gist(quote)
            .split(' ')
            .filter(|word| !word.contains(|it: char| it.is_ascii_digit()));
        let shape = Vec::from_iter(wording);
        shape.is_empty() || shapes.insert(shape) || !quote.note.is_empty() || page.is_verbose()
    });
    let (fresh, _) = page.split(&fresh, extent.quotes);
    fresh
        .iter()
        .for_each(|evidence| quote(page, paths, FLUSH, evidence, extent.quote_lines));
    let (similar, _) = page.split(&similar, extent.quotes - 1);
    if !similar.is_empty() {
        let places = similar
            .iter()
            .map(|quote| paths.location(quote, page.room(INSET)));
        let line = std::iter::once("Similar:".to_owned())
            .chain(places)
            .map(|word| page.paint(&word, DIM));
        page.fill(FLUSH, line.collect());
        page.abridge();
    }
}

fn quote(
    page: &mut Page,
    paths: &Paths<'_>,
    indent: Indent<'_>,
    evidence: &Evidence,
    most_lines: usize,
) {
    let width = if page.is_verbose() {
        usize::MAX
    } else {
        page.room(indent)
    };
    let mut heading = vec![page.paint(&paths.location(evidence, width), DIM)];
    if !evidence.note.is_empty() {
        heading.extend(page.phrase(indent, &format!("({})", evidence.note), PLAIN));
    }
    page.fill(indent, heading);
    let text = if page.is_verbose() {
        evidence.text.trim()
    } else {
        words::gist(evidence)
    };
    page.quote(indent.1, text, most_lines);
}

/// `trunks` says, for each level above, whether its line runs on to a later sibling.
fn branch(page: &mut Page, effect: &Effect<'_>, trunks: &mut Vec<bool>) {
    trunks.truncate(effect.depth.min(DEEPEST_BRANCH));
    let above: String = trunks
        .iter()
        .map(|&runs_on| if runs_on { "│  " } else { "   " })
        .collect();
    let (first, rest) = if effect.last {
        ("└─ ", "   ")
    } else {
        ("├─ ", "│  ")
    };
    let indent = Indent(&format!("{above}{first}"), &format!("{above}{rest}"));
    let tags = outline::tags(effect.finding);
    page.titled(
        indent,
        &effect.finding.title,
        PLAIN,
        if page.is_verbose() {
            &tags
        } else {
            words::short_rule(&tags)
        },
    );
    trunks.push(!effect.last);
}

/// The most promising rivals in full, and the others by name.
fn rivals(page: &mut Page, paths: &Paths<'_>, finding: &Finding, extent: &Extent) {
    let leads = finding
        .rivals
        .iter()
        .take_while(|rival| rival.standing == Standing::Lead)
        .count();
    // A few rivals are the answer to "what now?". Of many, only those that the evidence points to deserve room.
    let promising = if finding.symptom_only && finding.rivals.len() <= FULL.rivals {
        finding.rivals.len()
    } else {
        leads
    };
    let (shown, rest) = page.split(&finding.rivals, promising.min(extent.rivals));

    page.section(
        if finding.symptom_only {
            "  Suspects"
        } else {
            "  Behind it"
        },
        BOLD,
    );
    shown
        .iter()
        .for_each(|rival| rival_in_full(page, paths, rival, &finding.next_steps));
    let mut others = outline::grouped(rest, |rival| rival.standing);
    others.sort_by_key(|(standing, _)| *standing);
    for (standing, rivals) in others {
        let names = rivals.iter().map(|rival| words::short_rule(&rival.rule));
        page.titled(
            BULLET,
            &words::first_of(names, 6),
            PLAIN,
            words::standing(standing),
        );
    }
}

fn rival_in_full(page: &mut Page, paths: &Paths<'_>, rival: &Rival, steps: &[String]) {
    let standing = words::standing(rival.standing);
    let remark = if page.is_verbose() {
        format!("{}, {standing}", rival.rule)
    } else {
        standing.to_owned()
    };
    page.titled(BULLET, &rival.title, BOLD, &remark);
    for (side, reasons) in [("For", &rival.supported_by), ("Against", &rival.opposed_by)] {
        page.split(reasons, 2)
            .0
            .iter()
            .for_each(|reason| page.prose(INSET, &format!("{side}: {reason}"), PLAIN));
    }
    page.split(&rival.evidence, 0)
        .0
        .iter()
        .for_each(|evidence| quote(page, paths, INSET, evidence, 0));
    if rival.standing != Standing::RuledOut && !rival.collect.is_empty() {
        let step = step_with_commands_of(&rival.collect, steps).filter(|_| !page.is_verbose());
        let how = step.map_or_else(
            || rival.collect.clone(),
            |number| format!("step {number} below."),
        );
        page.prose(INSET, &format!("To decide: {how}"), PLAIN);
    }
}

/// The number of the step, among those shown, that already gives every command of `collect`.
fn step_with_commands_of(collect: &str, steps: &[String]) -> Option<usize> {
    let commands = Vec::from_iter(
        prose::spans(collect)
            .into_iter()
            .filter(|span| matches!(span, Span::Code(_))),
    );
    let gives_all = |step: &String| {
        commands
            .iter()
            .all(|command| prose::spans(step).contains(command))
    };
    let position = steps.iter().take(FULL.steps).position(gives_all);
    position
        .filter(|_| !commands.is_empty() && steps.len() > 1)
        .map(|index| index + 1)
}
