//! What a good run of the user's own also prints, and so is no news.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Analyzer, Shared};
use crate::chain::{Claim, Conclusions};
use crate::fingerprint::{self, Fingerprints};
use crate::order::{Ordered, Round};
use crate::parse::Kind;
use crate::spool::packed::Part;
use crate::{Error, Input, Window, sanitize};

#[derive(Clone, Default)]
pub(super) struct Baseline {
    /// Of the log lines that any plugin selects. Plugins are told which lines have one.
    pub(super) messages: Arc<Fingerprints>,
    /// What fallback rules make of it.
    claims: Vec<Claim>,
    /// What the report says of it.
    pub(super) remarks: Vec<String>,
}

impl Baseline {
    pub(super) fn read(shared: &Shared, paths: &[PathBuf]) -> Result<Self, Error> {
        // The good run was at another time, so no window applies.
        let analyzer = Analyzer(Arc::new(Shared {
            time: Window::default().parse()?,
            ..shared.clone()
        }));
        let shared = &analyzer.0;
        let mut analysis = analyzer.analysis(paths.iter().map(Input::path));
        let scanned = analysis.scan(&shared.catalog.selection);
        let (spool, mut harvest, sources) = scanned.map_err(|error| match error {
            Error::NothingReadable(cause) => {
                Error::Configuration(format!("the baseline holds nothing to read: {cause}"))
            }
            other => other,
        })?;
        let blocks = std::mem::take(&mut harvest.blocks);
        let mut ordered = Ordered::new(blocks, &sources, &spool, &shared.time)?;
        let mut messages = Fingerprints::default();
        let results = shared.pool.install(|| {
            let mut run = shared.start_run();
            let mut round = Round::default();
            while ordered.next_round(&mut round).map(|()| !round.is_empty())? {
                let records = round.events().map(|event| event.record);
                let logs = records.filter(|record| record.kind() == Kind::Log);
                messages.extend(logs.map(|log| fingerprint::of(log.text(Part::Text))));
                run.deliver(&round, &sources.list);
            }
            let end = sources.span().map(|(_, last)| last);
            Ok::<_, Error>(run.conclude(end, &sources.list))
        })?;
        let mut claims = results.conclusions.claims;
        claims.retain(|claim| claim.is_fallback);
        // A report may be published, and its paths are then those of its own evidence alone.
        let mut remarks = vec![
            "Errors that the baseline also shows are harmless, unless a rule knows them."
                .to_owned(),
        ];
        remarks.extend(harvest.problems.iter().map(|problem| {
            let file = problem
                .source
                .as_deref()
                .and_then(|path| path.rsplit('/').next());
            let file = file.map(|file| format!("{file}: ")).unwrap_or_default();
            format!(
                "Part of the baseline was not read: {file}{}",
                problem.message
            )
        }));
        Ok(Self {
            messages: Arc::new(messages),
            claims,
            remarks: remarks.iter().map(|remark| sanitize(remark)).collect(),
        })
    }

    /// Leaves out the fallbacks that the good run has too, in the same namespace and no milder.
    pub(super) fn hide_in(&self, conclusions: &mut Conclusions) {
        let is_known = |claim: &Claim| {
            let mut known = self.claims.iter();
            known.any(|good| {
                (&good.rule, &good.title) == (&claim.rule, &claim.title)
                    && good.subjects.get("namespace") == claim.subjects.get("namespace")
                    && good.severity >= claim.severity
                    && (good.is_claimed() || !claim.is_claimed())
            })
        };
        conclusions.claims.retain(|claim| !is_known(claim));
    }
}
