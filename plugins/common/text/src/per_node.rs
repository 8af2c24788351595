//! A fault in a boot image or a config shows on every node, and a report cannot list thousands.

use whydown_sdk::prelude::*;

/// How many of one rule's findings are reported one by one.
pub const LISTED_NODES: usize = 100;

/// Reports one rule's findings, with those past [`LISTED_NODES`] as one. Alarms are the last to be folded.
pub fn report_per_node(
    rule: &Rule,
    findings: impl IntoIterator<Item = Finding>,
    out: &mut Conclusion,
) {
    let mut listed: Vec<_> = findings.into_iter().collect();
    let more = listed.len().saturating_sub(LISTED_NODES);
    if more > 1 {
        let others: Vec<_> = listed
            .extract_if(.., |it| !it.is_claimed() || it.state == State::Recovered)
            .collect();
        listed.extend(others);
    }
    listed.truncate(LISTED_NODES + 1);
    if let Some(rest) = listed.get_mut(LISTED_NODES).filter(|_| more > 1) {
        rest.title = format!("{}: {more} more nodes", Finding::new(rule).title);
        rest.detail =
            format!("Only the first {LISTED_NODES} are listed one by one. This is the next.");
        (rest.key, rest.subjects, rest.count) =
            (Some("more nodes".into()), Vec::new(), more as u64);
    }
    listed.into_iter().for_each(|finding| out.report(finding));
}
