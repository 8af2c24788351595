//! The terminal report: the root causes, what else was seen, and how far the analysis reached.

mod cause;
mod diff;
mod page;

use self::page::{BOLD, BULLET, DIM, FLUSH, GREEN, INSET, Indent, PLAIN, Page, RED, YELLOW};
use super::outline::{self, Outline};
use super::paths::Paths;
use super::{RenderOptions, words};
use crate::report::{Finding, Report, Verdict, marks};

/// Root causes that get a block. Later ones get a line.
const BLOCKS: usize = 3;
const LESSER_CAUSES: usize = 8;
const PROBLEMS: usize = 8;
// With these, a report with no alarm and no problem fits 24 lines.
const LEADS: usize = 3;
const RECOVERED: usize = 3;
const ASSUMPTIONS: usize = 2;
const REASONS: usize = 4;

pub(super) fn render(report: &Report, options: &RenderOptions) -> String {
    let outline = Outline::new(report);
    let paths = Paths::new(report);
    let mut page = Page::new(options);

    for (label, line) in outline::opening(report) {
        let label = format!("{label:9}");
        page.prose(Indent(&label, &" ".repeat(label.len())), &line, PLAIN);
    }
    page.gap();
    if outline.chains.is_empty() {
        let tone = if report.verdict() == Verdict::Clear {
            GREEN
        } else {
            YELLOW
        };
        page.prose(
            FLUSH,
            &format!("{}.", outline::verdict_without_alarm(report)),
            tone,
        );
    }
    causes(&mut page, &paths, &outline);
    page.gap();
    other_findings(&mut page, report, &outline);
    if options.verbose {
        let below_roots = outline.findings(true).skip(outline.chains.len());
        below_roots.for_each(|finding| cause::details(&mut page, &paths, finding));
    }
    page.gap();
    page.section("INCOMPLETE", RED);
    page.list(&report.problems, PROBLEMS, |page, problem| {
        page.prose(FLUSH, &problem.to_string(), PLAIN)
    });
    page.gap();
    read(&mut page, report, &paths);
    skipped(&mut page, report);
    not_checked(&mut page, report);
    page.finish()
}

/// One finding with nothing left out, for formats that hold plain text.
pub(super) fn finding(finding: &Finding, paths: &Paths<'_>) -> String {
    let mut page = Page::new(&RenderOptions {
        verbose: true,
        width: Some(120),
        ..RenderOptions::default()
    });
    cause::details(&mut page, paths, finding);
    page.finish()
}

fn causes(page: &mut Page, paths: &Paths<'_>, outline: &Outline<'_>) {
    // One fault on thirty nodes must not crowd out a different one, so each rule gets one block.
    let mut blocks: Vec<&str> = Vec::new();
    let mut lesser = Vec::new();
    for chain in &outline.chains {
        if page.is_verbose()
            || (blocks.len() < BLOCKS && !blocks.contains(&chain.root.rule.as_str()))
        {
            cause::block(
                page,
                paths,
                chain,
                blocks.len(),
                if blocks.is_empty() {
                    &cause::FULL
                } else {
                    &cause::BRIEF
                },
            );
            blocks.push(&chain.root.rule);
        } else {
            page.abridge();
            lesser.push(chain);
        }
    }
    page.gap();
    page.section("More faults", YELLOW);
    page.list(&lesser, LESSER_CAUSES, |page, chain| {
        let mut remark = outline::tags(chain.root);
        if !chain.effects.is_empty() {
            remark += &format!(", {}", words::count(chain.effects.len(), "effect"));
        }
        page.titled(BULLET, &chain.root.title, PLAIN, &remark);
    });
}

fn other_findings(page: &mut Page, report: &Report, outline: &Outline<'_>) {
    page.section("Leads", YELLOW);
    let mut explained = if outline.chains.is_empty() { 1 } else { LEADS };
    page.list(&outline.leads, LEADS, |page, lead| {
        page.titled(BULLET, &lead.title, PLAIN, words::short_rule(&lead.rule));
        if explained > 0 && !lead.unproven.is_empty() && !page.is_verbose() {
            explained -= 1;
            page.prose(INSET, &format!("Unproven: {}", lead.unproven), PLAIN);
        }
    });
    page.section("Expired", YELLOW);
    with_acceptance(page, &Vec::from_iter(outline::expired(report)));
    page.section("Accepted", BOLD);
    with_acceptance(page, &Vec::from_iter(outline::accepted(report)));
    page.section("Recovered", BOLD);
    page.list(&outline.recovered, RECOVERED, |page, finding| {
        let quiet = words::quiet_for(finding, report).map(|time| format!("quiet for {time}"));
        page.one_line(BULLET, &finding.title, &quiet.unwrap_or_default());
    });
    page.section("Notes", BOLD);
    for note in page.split(&outline.notes, 0).0 {
        page.titled(BULLET, &note.title, PLAIN, &note.rule);
    }
    if !page.is_verbose() && outline.findings(false).nth(outline.chains.len()).is_some() {
        page.abridge();
    }
}

/// Never abridged: to stay in sight is the point of accepting a finding rather than skipping its rule.
fn with_acceptance(page: &mut Page, findings: &[&Finding]) {
    for finding in findings {
        page.titled(BULLET, &finding.title, PLAIN, &finding.rule);
        page.prose(INSET, &words::acceptance(finding), DIM);
    }
}

fn read(page: &mut Page, report: &Report, paths: &Paths<'_>) {
    page.section(marks::READ, BOLD);
    let mut amount = page.words(&words::amount_read(report), PLAIN);
    if let Some(folder) = paths.folder() {
        let width = if page.is_verbose() {
            usize::MAX
        } else {
            page.room(INSET) - 1
        };
        amount.push(format!("in {}", paths.shorten(folder, width)));
    }
    page.fill(FLUSH, amount);
    if let Some(period) = report.period {
        page.prose(FLUSH, &words::period(period.first, period.last), PLAIN);
    }

    page.section("Not read", BOLD);
    let unread = outline::grouped(&report.unread, |file| file.reason.as_str());
    if page.is_verbose() || report.unread.len() == 1 {
        for file in &report.unread {
            page.prose(
                FLUSH,
                &format!("{}: {}", paths.relative(&file.path), file.reason),
                PLAIN,
            );
        }
    } else if !unread.is_empty() {
        page.abridge();
        let reasons = words::first_of(unread.iter().map(|(reason, _)| *reason), REASONS);
        page.one_line(
            FLUSH,
            &format!("{}: {reasons}", words::count(report.unread.len(), "file")),
            "",
        );
    }

    page.section("Assumed", BOLD);
    for assumption in page.split(&report.assumptions, ASSUMPTIONS).0 {
        page.prose(FLUSH, assumption, PLAIN);
    }
    if page.is_verbose() {
        page.section("Plugins", BOLD);
        for plugin in &report.plugins {
            page.titled(
                FLUSH,
                &format!("{} {}", plugin.name, plugin.version),
                PLAIN,
                &words::count(plugin.events, "event"),
            );
        }
    }
}

fn skipped(page: &mut Page, report: &Report) {
    page.section("Skipped", YELLOW);
    if page.is_verbose() {
        for rule in &report.skipped {
            page.prose(FLUSH, rule, PLAIN);
        }
    } else if !report.skipped.is_empty() {
        page.prose(FLUSH, &outline::skipped(report).join(", "), PLAIN);
    }
}

fn not_checked(page: &mut Page, report: &Report) {
    page.section("Not checked", BOLD);
    let groups = outline::not_checked(report);
    if page.is_verbose() {
        for (reason, gaps) in &groups {
            page.prose(FLUSH, reason, BOLD);
            for gap in gaps {
                page.prose(INSET, &gap.rule, PLAIN);
                page.prose(Indent("    ", "    "), &gap.collect, DIM);
            }
        }
    } else if !groups.is_empty() {
        page.abridge();
        let (uncollected, groups) =
            groups.split_at(groups.partition_point(|(_, gaps)| gaps[0].is_uncollected()));
        for (reason, _) in uncollected {
            page.prose(FLUSH, reason, PLAIN);
        }
        let reasons = groups.iter().map(|(reason, gaps)| match gaps[..] {
            [only] => format!("{reason} ({})", words::short_rule(&only.rule)),
            _ => format!("{reason} ({} rules)", gaps.len()),
        });
        page.prose(
            FLUSH,
            &words::first_of(Vec::from_iter(reasons).iter().map(String::as_str), REASONS),
            PLAIN,
        );
    }
}
