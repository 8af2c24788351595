//! A comparison of two reports, for a terminal.

use super::page::{BOLD, BULLET, DIM, FLUSH, GREEN, INSET, PLAIN, Page, RED, YELLOW};
use crate::mask::printable;
use crate::render::{RenderOptions, json, outline, words};
use crate::report::{Diff, Finding, Side, Verdict};

impl Diff {
    /// As one JSON document, ending in a newline.
    #[must_use]
    pub fn to_json(&self) -> String {
        json::document(self)
    }

    /// For a terminal. Nothing is left out.
    #[must_use]
    pub fn to_text(&self, options: &RenderOptions) -> String {
        let mut page = Page::new(options);
        headline(&mut page, self);
        page.gap();
        page.section("Warning", YELLOW);
        for warning in &self.warnings {
            page.prose(FLUSH, &printable(warning), PLAIN);
        }
        page.gap();
        page.section("New", RED);
        self.new.iter().for_each(|it| finding(&mut page, it));
        page.section("Persisting", YELLOW);
        self.persisting.iter().for_each(|it| finding(&mut page, it));
        page.section("Gone", GREEN);
        for gone in self.gone.iter().filter(|it| it.unverified.is_none()) {
            finding(&mut page, &gone.finding);
        }
        page.section("Not seen", YELLOW);
        for gone in &self.gone {
            if let Some(why) = &gone.unverified {
                finding(&mut page, &gone.finding);
                page.prose(INSET, &format!("It may go on: {}.", printable(why)), DIM);
            }
        }
        page.gap();
        side(&mut page, "Before", &self.before);
        side(&mut page, "After", &self.after);
        page.finish()
    }
}

fn headline(page: &mut Page, diff: &Diff) {
    let (words, tone) = match diff.new_alarms().count() {
        0 if diff.after.verdict == Verdict::Clear => ("No new alarm.".into(), GREEN),
        0 if !diff.after.complete => ("No new alarm in what could be analyzed.".into(), YELLOW),
        0 => ("No new alarm.".into(), YELLOW),
        count => (format!("{}.", words::count(count, "new alarm")), RED),
    };
    let unseen = diff
        .gone
        .iter()
        .filter(|it| it.unverified.is_some())
        .count();
    let mut counts = format!(
        "{} new, {} persisting, {} gone",
        diff.new.len(),
        diff.persisting.len(),
        diff.gone.len() - unseen
    );
    if unseen > 0 {
        counts += &format!(", {unseen} not seen");
    }
    let mut line = page.words(&words, tone);
    line.extend(page.words(&format!("Findings: {counts}."), PLAIN));
    page.fill(FLUSH, line);
}

fn finding(page: &mut Page, finding: &Finding) {
    let mut tags = format!("{}, {}", outline::tags(finding), finding.severity);
    if !finding.is_claimed() {
        tags += " lead";
    }
    page.titled(BULLET, &printable(&finding.title), PLAIN, &printable(&tags));
    page.prose(INSET, &printable(&words::acceptance(finding)), DIM);
}

fn side(page: &mut Page, label: &str, side: &Side) {
    let period = side.period.map(|it| words::period(it.first, it.last));
    let mut parts = vec![side.verdict.to_string(), words::cluster(&side.cluster)];
    parts.extend(period);
    parts.retain(|part| !part.is_empty());
    page.section(label, BOLD);
    page.prose(FLUSH, &printable(&parts.join("; ")), PLAIN);
}
