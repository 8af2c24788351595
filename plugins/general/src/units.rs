//! What systemd says of its units' processes.

use whydown_sdk::prelude::*;
use whydown_text::Search;

use crate::layer::is_a_chore;

const FAILED: &str = "Failed with result 'exit-code'";
/// The program's own last words stand just before these.
pub(crate) const EXITS: &[&str] = &["process exited, code=", "Failed at step ", FAILED];
pub(crate) const LITERALS: &[&str] = &[
    ".service: Succeeded",
    ".service: Deactivated successfully",
    STARTED,
];
const STARTED: &str = "]: Started ";
/// The statuses with which systemd says that it could not run the program, such as `203/EXEC`.
pub(crate) const OWN_STATUSES: std::ops::RangeInclusive<u8> = 200..=245;

/// HUP, INT, KILL and TERM.
const STOP_SIGNALS: [&str; 4] = ["1", "2", "9", "15"];

pub(crate) struct News<'a> {
    /// Without `.service`. Of a start, older versions give only the unit's description.
    pub(crate) unit: &'a str,
    pub(crate) outcome: Outcome,
}

pub(crate) enum Outcome {
    Exited,
    /// systemd could not run the program, and says why.
    NotRun,
    Started,
    Succeeded,
}

pub(crate) fn read<'a>(log: &Log<'a>) -> Option<News<'a>> {
    log.literals()
        .find(|it| EXITS.contains(it) || LITERALS.contains(it))?;
    if let Some(unit) = log.message().strip_prefix("Started ") {
        let outcome = Outcome::Started;
        return (log.program() == Some("systemd")).then_some(News { unit, outcome });
    }
    let (before, news) = log.message().around(".service: ")?;
    let outcome = if let Some((_, status)) = news.around("process exited, code=") {
        let status = status.around("status=")?.1.split(' ').next()?;
        let number = status.split('/').next()?;
        let was_told_to_stop = matches!(number, "0" | "143")
            || (news.has("code=killed") && STOP_SIGNALS.contains(&number));
        match number.parse() {
            _ if was_told_to_stop => return None,
            Ok(status) if OWN_STATUSES.contains(&status) && news.has("code=exited") => {
                Outcome::NotRun
            }
            _ => Outcome::Exited,
        }
    } else if news.starts_with(FAILED) {
        Outcome::Exited
    } else if news.starts_with("Failed at step ") {
        Outcome::NotRun
    } else if news.starts_with("Succeeded") || news.starts_with("Deactivated successfully") {
        Outcome::Succeeded
    } else {
        return None;
    };
    let unit = before.rsplit(' ').next()?;
    Some(News { unit, outcome })
}

/// Whether a journal's tag is that of a unit's program: `dockerd` of `docker`, `rke2` of `rke2-server`.
pub(crate) fn is_program_of(tag: &str, unit: &str) -> bool {
    let is_kubelet = unit == "kubelet" && matches!(tag, "hyperkube" | "kubenswrapper");
    // Many units have one of these in their names.
    let is_anyones = matches!(tag, "" | "sh" | "systemd");
    let is_named_for_it = unit.has(tag) && (!is_a_chore(unit) || is_a_chore(tag));
    !is_anyones && (tag.starts_with(unit) || is_named_for_it || is_kubelet)
}

/// Whether `kubelet.service - ...` or `Kubernetes Kubelet` is about this unit.
pub(crate) fn is_described_by(unit: &str, description: &str) -> bool {
    let letters = |text: &str| text.to_ascii_lowercase().replace(['-', '_'], "");
    letters(description).contains(&letters(unit))
}
