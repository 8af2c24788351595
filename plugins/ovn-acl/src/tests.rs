//! What the tests of every module share: a claim needs all three of these, so leaving one out tests its reader.

use whydown_sdk::Confidence;
use whydown_sdk::testing::{Harness, Input};

use crate::OvnAcl;
use crate::port_range_drops::RULE;

pub(crate) const RANGE: &str = "port_range_max='2380', port_range_min='2379'";
pub(crate) const OLD: &str = "ovn2.11-2.11.1-24.el7fdp.x86_64";
pub(crate) const READ: &str = "read tcp 10.0.2.14:51022->10.0.2.31:2380: i/o timeout";

/// `Likely` with all three parts, `Possible` with one missing, and `None` when it is ruled out.
pub(crate) fn verdict(inputs: impl IntoIterator<Item = Input>) -> Option<Confidence> {
    let mut harness = Harness::<OvnAcl>::new();
    for input in inputs {
        harness.send(input);
    }
    harness
        .conclude()
        .finding(&RULE)
        .map(|finding| finding.confidence)
}

#[test]
fn no_cut_of_a_line_panics_or_makes_up_a_claim() {
    let line = "é ovn2.13-host-20.12.0-1 é port_range_min=é tcp.dst >= 99999 --dst-port é:2380 tcp.dst == 2380é";
    let cuts: Vec<usize> = line.char_indices().map(|(at, _)| at).collect();
    for (skipped, start) in cuts.iter().enumerate() {
        for end in &cuts[skipped..] {
            assert_ne!(
                verdict([READ, &line[*start..*end]].map(Input::log)),
                Some(Confidence::Likely)
            );
        }
    }
}
