//! The part of a JSON report that labels speak of. It does not use the library, so that any release can be scored.

use std::collections::BTreeMap;

use serde::Deserialize;

/// A report, as `whydown analyze --format json` writes it.
#[derive(Deserialize)]
pub struct Report {
    root_causes: Vec<String>,
    pub(crate) findings: Vec<Finding>,
    /// All of it, for the search for secrets.
    #[serde(skip)]
    pub(crate) json: String,
}

#[derive(Deserialize)]
pub(crate) struct Finding {
    pub(crate) id: String,
    pub(crate) rule: String,
    pub(crate) title: String,
    severity: String,
    confidence: String,
    state: String,
    accepted: Option<serde::de::IgnoredAny>,
    #[serde(default)]
    pub(crate) symptom_only: bool,
    pub(crate) subjects: BTreeMap<String, String>,
    pub(crate) count: u64,
    pub(crate) caused_by: Vec<String>,
    pub(crate) evidence: Vec<Quote>,
}

/// A quoted line.
#[derive(Deserialize)]
pub struct Quote {
    pub source: String,
    pub line: u64,
    /// It may be cut short.
    pub text: String,
}

impl Report {
    pub fn parse(json: &str) -> serde_json::Result<Self> {
        Ok(Self {
            json: json.into(),
            ..serde_json::from_str(json)?
        })
    }

    pub(crate) fn finding(&self, id: &str) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.id == id)
    }

    pub(crate) fn first_root(&self) -> Option<&Finding> {
        self.finding(self.root_causes.first()?)
    }

    pub(crate) fn of_rule(&self, rule: &str) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |it| it.rule == rule)
    }
}

impl Finding {
    pub(crate) fn is_claimed(&self) -> bool {
        self.confidence != "possible" && self.severity != "info"
    }

    pub(crate) fn is_alarm(&self) -> bool {
        self.is_claimed() && self.is_open()
    }

    /// An alarm or a lead.
    pub(crate) fn is_open(&self) -> bool {
        self.severity != "info" && self.state == "ongoing" && self.accepted.is_none()
    }
}
