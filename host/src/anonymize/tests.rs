use super::*;
use crate::report::Cluster;

/// The lines as they read in a report on a cluster with these nodes.
fn anonymized(nodes: &[&str], lines: &[&str]) -> Vec<String> {
    let owned = |names: &[&str]| Vec::from_iter(names.iter().map(|it| (*it).to_owned()));
    let report = Report {
        cluster: Cluster {
            nodes: owned(nodes),
            ..Cluster::default()
        },
        assumptions: owned(lines),
        ..Report::default()
    };
    report.anonymized().assumptions
}

#[test]
fn fuzz_no_text_breaks_it_and_no_known_name_is_left() {
    let line = r"Mar 04 08:15:02 zeus7 a[1]: https://api.ocp9.globex.co.uk:6443 10.0.1.5/16 fd00:12::5/48 \
                 52:54:00:ab:cd:ef /home/jdoe jo@globex.com ip-10-0-1-5 etcd-zeus7 C:\Users\nina\x";
    let pieces = [
        "…", "...", ".", "-", ":", "::", "é", "@", "%2F", r"\n", "/0", "/8", "255", "_",
    ];
    crate::fuzz::run(|random| {
        let text = crate::fuzz::mutate(random, line, &pieces);
        let text = String::from_utf8_lossy(&text);
        let lines = anonymized(&["zeus7"], &[&text, "on zeus7 at 10.0.1.5"]);
        assert!(
            !lines[1].contains("zeus7") && !lines[1].contains("10.0.1.5"),
            "{text}: {lines:?}"
        );
    });
}
