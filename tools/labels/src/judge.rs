//! Holds one report against one case's labels.

use crate::Labels;
use crate::report::{Finding, Quote, Report};

/// A reader looks at this many quotes of a finding, and at this many findings after the first root cause.
const QUOTES_READ: usize = 5;
const OTHERS_READ: usize = 3;

pub struct Judge<'a> {
    pub labels: &'a Labels,
    pub report: &'a Report,
    /// The whole of a quoted line.
    pub cited_line: &'a dyn Fn(&Quote) -> String,
}

impl Judge<'_> {
    /// Each way in which the report is wrong, in words. A right one has none.
    pub fn mistakes(&self) -> Vec<String> {
        let mut mistakes = self.wrong_claims();
        mistakes.extend(self.wrong_root());
        mistakes.extend(self.wrong_cause());
        mistakes.extend(self.wrong_links());
        mistakes.extend(self.wrong_counts());
        let mut secrets = self.labels.secrets.iter();
        let in_json = |secret: &String| secret.replace('\\', "\\\\").replace('"', "\\\"");
        if secrets.any(|secret| self.report.json.contains(&in_json(secret))) {
            mistakes.push("printed a secret".into());
        }
        mistakes
    }

    /// Whether a reader soon comes to a line that shows the cause. `None` if the labels name no such line.
    pub fn shows_the_decisive_line(&self) -> Option<bool> {
        self.labels.decisive.first()?;
        let root = self.alarming_root();
        let is_other = |it: &&Finding| it.is_open() && root.is_none_or(|root| root.id != it.id);
        let others = self.report.findings.iter().filter(is_other);
        let mut read = root.into_iter().chain(others.take(OTHERS_READ));
        Some(self.has_an_accepted_root() || read.any(|finding| self.is_decisive(finding)))
    }

    fn alarming_root(&self) -> Option<&Finding> {
        self.report.first_root().filter(|root| root.is_alarm())
    }

    fn has_an_accepted_root(&self) -> bool {
        let root = self.alarming_root();
        root.is_some_and(|root| self.labels.also_right.contains(&root.rule))
    }

    fn is_decisive(&self, finding: &Finding) -> bool {
        let holds_it = |text: &str| self.labels.decisive.iter().any(|it| text.contains(it));
        let mut quotes = finding.evidence.iter().take(QUOTES_READ);
        holds_it(&finding.title)
            || quotes.any(|quote| holds_it(&quote.text) || holds_it(&(self.cited_line)(quote)))
    }

    fn wrong_claims(&self) -> Vec<String> {
        let (labels, report) = (self.labels, self.report);
        let is_claimed = |rule: &&String| report.of_rule(rule).any(Finding::is_claimed);
        let lacks_an_alarm = |rule: &&String| !report.of_rule(rule).any(Finding::is_alarm);
        let is_absent = |rule: &&String| report.of_rule(rule).next().is_none();
        let mut mistakes = Vec::new();
        for rule in labels.must.iter().filter(|rule| !is_claimed(rule)) {
            mistakes.push(format!("missed {rule}"));
        }
        for rule in labels.must_not.iter().filter(is_claimed) {
            mistakes.push(format!("wrongly claimed {rule}"));
        }
        for rule in labels.ongoing.iter().filter(lacks_an_alarm) {
            mistakes.push(format!("no alarm for {rule}"));
        }
        for rule in labels.leads.iter().filter(is_absent) {
            mistakes.push(format!("no lead {rule}"));
        }
        if labels.healthy {
            let alarms = report.findings.iter().filter(|it| it.is_alarm());
            mistakes.extend(alarms.map(|alarm| format!("false alarm {}", alarm.rule)));
        }
        mistakes
    }

    fn wrong_root(&self) -> Option<String> {
        self.labels.root.first()?;
        match self.report.first_root() {
            Some(root) if self.labels.root.contains(&root.rule) => None,
            Some(root) => Some(format!("the root cause is {}", root.rule)),
            None => Some("there is no root cause".into()),
        }
    }

    /// Whether the report has the labelled cause, under whatever rule.
    fn wrong_cause(&self) -> Option<String> {
        let needs_the_line = !self.labels.decisive.is_empty() && !self.has_an_accepted_root();
        if !needs_the_line && self.labels.names.is_empty() {
            return None;
        }
        let Some(root) = self.alarming_root() else {
            return Some("no alarm".into());
        };
        let subjects = Vec::from_iter(root.subjects.values().map(String::as_str));
        let named = format!("{} {}", root.title, subjects.join(" "));
        let fault = if needs_the_line && root.symptom_only {
            "is only a symptom".into()
        } else if needs_the_line && !self.is_decisive(root) {
            "does not quote a decisive line".into()
        } else {
            let lacking = self.labels.names.iter().find(|it| !it.is_match(&named))?;
            format!("does not name {lacking}")
        };
        Some(format!("the root cause {} {fault}", root.rule))
    }

    fn wrong_links(&self) -> impl Iterator<Item = String> {
        let is_linked = |[cause, effect]: &&[String; 2]| {
            let ids = self.report.of_rule(effect).flat_map(|it| &it.caused_by);
            let mut causes = ids.filter_map(|id| self.report.finding(id));
            causes.any(|finding| finding.rule == *cause)
        };
        let linked = self.labels.unrelated.iter().filter(is_linked);
        linked.map(|[cause, effect]| format!("wrongly links {cause} to {effect}"))
    }

    fn wrong_counts(&self) -> impl Iterator<Item = String> {
        self.labels.counts.iter().filter_map(|(rule, wanted)| {
            let count: u64 = self.report.of_rule(rule).map(|it| it.count).sum();
            (count != *wanted).then(|| format!("counted {rule} {count} times, not {wanted}"))
        })
    }
}
