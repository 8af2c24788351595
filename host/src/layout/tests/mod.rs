//! Helpers, and what all layouts share. Each layout's own table is in [`collectors`].

mod collectors;
mod fuzz;

use super::*;

fn found<'a>(path: &'a str, stated: &'a Identity) -> Found<'a> {
    Found {
        path,
        stated,
        section: None,
        hosts: Vec::new(),
        is_only_journal: false,
    }
}

fn resolve_paths(paths: &[&str], clues: &Clues) -> Vec<Identity> {
    let stated = &Identity::default();
    let files: Vec<_> = paths.iter().map(|path| found(path, stated)).collect();
    super::resolve(&files, clues)
}

/// Resolves the files, each `(path, content)`, and gives their identities in order.
fn resolve(files: &[(&str, &str)], mut clues: Clues) -> Vec<Identity> {
    for (path, content) in files {
        clues.note_file(path, content.as_bytes());
    }
    resolve_paths(
        &files.iter().map(|(path, _)| *path).collect::<Vec<_>>(),
        &clues,
    )
}

fn describe(identity: &Identity) -> String {
    let Identity {
        node,
        hostname,
        namespace,
        pod,
        container,
        unit,
        workload,
        command,
        ..
    } = identity;
    let names = [
        ("node", node),
        ("alias", hostname),
        ("ns", namespace),
        ("pod", pod),
        ("c", container),
        ("unit", unit),
        ("of", workload),
        ("cmd", command),
    ];
    names
        .iter()
        .filter_map(|(key, name)| Some(format!("{key}={}", name.as_ref()?)))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Checks rows of `path | identity | content` below several roots, and returns the first file's identity.
fn check(layout: Option<&str>, table: &str) -> Identity {
    let rows: Vec<Vec<&str>> = table
        .trim()
        .lines()
        .map(|row| row.split('|').map(str::trim).collect())
        .collect();
    let mut first = Identity::default();
    for root in [
        "",
        "./",
        "/home/me/namespaces/case 7/",
        "a.zip!/b.tar.gz!/renamed/",
    ] {
        let paths: Vec<String> = rows.iter().map(|row| format!("{root}{}", row[0])).collect();
        let files: Vec<_> = paths
            .iter()
            .zip(&rows)
            .map(|(path, row)| (&**path, *row.get(2).unwrap_or(&"")))
            .collect();
        let identities = resolve(&files, Clues::default());
        for ((path, row), identity) in paths.iter().zip(&rows).zip(&identities) {
            assert_eq!(
                (identity.layout.as_deref(), describe(identity).as_str()),
                (layout, row[1]),
                "{path}"
            );
        }
        first = identities[0].clone();
    }
    first
}

fn time(text: &str) -> Option<i64> {
    Some(text.parse::<jiff::Timestamp>().unwrap().as_microsecond())
}

#[test]
fn pods_place_logs_within_their_own_bundle_in_any_order() {
    let log =
        |root: &str, pod: &str| format!("{root}/namespaces/n/pods/{pod}/c/c/logs/current.log");
    let paths = [
        log("a", "p"),
        log("b", "p"),
        log("c", "p"),
        log("a", "moved"),
    ];
    let mut pods = [
        ("a", "p", "m0"),
        ("b", "p", "m1"),
        ("a", "moved", "m0"),
        ("a", "moved", "m1"),
        ("a", "moved", "m0"),
    ];
    for seed in 0..10 {
        fastrand::Rng::with_seed(seed).shuffle(&mut pods);
        let mut all = Clues::default();
        for (root, pod, node) in pods {
            let mut clues = Clues::default();
            clues.note_pod(
                &format!("{root}/namespaces/n/core/pods.yaml"),
                Some("n"),
                pod,
                Some(node),
            );
            all.merge(clues);
        }
        let identities = resolve_paths(&paths.each_ref().map(String::as_str), &all);
        let nodes: Vec<_> = identities
            .iter()
            .map(|identity| identity.node.as_deref())
            .collect();
        assert_eq!(nodes, [Some("m0"), Some("m1"), None, None]);
    }
}

#[test]
fn a_pod_places_a_log_in_its_own_file() {
    let mut clues = Clues::default();
    clues.note_pod("dump.txt", Some("n"), "p2", Some("m0"));
    clues.note_pod("older-dump.txt", Some("n"), "p2", Some("m1"));
    let node = |path, pod| {
        let mut stated = Identity::default();
        stated.set_pod("n", pod, None);
        super::resolve(&[found(path, &stated)], &clues)
            .remove(0)
            .node
    };
    assert_eq!(node("dump.txt", "p2").as_deref(), Some("m0"));
    assert_eq!(node("dump.txt", "p1"), None);
    assert_eq!(node("other.txt", "p2"), None);
}

#[test]
fn a_bundle_is_dated_by_its_own_name_or_the_timestamp_beside_it() {
    let files = [
        (
            "log-bundle-20240308140000.tar.gz!/x/bootstrap/journals/kubelet.log",
            "",
        ),
        (
            "support-bundle-2024-03-08T14_00_00/cluster-resources/nodes.json",
            "",
        ),
        ("mg/image/namespaces/n/n.yaml", ""),
        (
            "sosreport-w1-01234567-2024-03-08-abcdefg/sos_logs/sos.log",
            "",
        ),
        ("ticket-20240308140000/bootstrap/journals/kubelet.log", ""),
        (
            "mg/timestamp",
            "2024-03-08 08:59:00 -0500 EST m=+1\n2024-03-08 09:00:00 -0500 EST m=+61\n2024-03-09 09:00:00",
        ),
    ];
    let collected: Vec<_> = resolve(&files, Clues::default())
        .iter()
        .map(|identity| identity.collected)
        .collect();
    let at_two = time("2024-03-08T14:00:00Z");
    assert_eq!(
        collected,
        [
            at_two.map(Collected::WithinADayOf),
            at_two.map(Collected::WithinADayOf),
            at_two.map(Collected::At),
            time("2024-03-08T23:59:59Z").map(Collected::WithinADayOf),
            None,
            None
        ]
    );
}

#[test]
fn a_scrape_is_dated_by_its_own_name() {
    let scraped = |path| resolve_paths(&[path], &Clues::default())[0].scraped;
    for path in [
        "m/master-1-1709906400.prom.gz",
        "1709906400000.txt",
        "10.0.0.1_2024-03-08T14:00:00Z.prom",
        "etcd-2024-03-08T09:00:00-05:00.prom",
        "etcd_2024-03-08_14-00-00.txt",
        "etcd-20240308T140000Z",
        "etcd-20240308140000.prom",
        "etcd-20240308-140000-1000.prom",
    ] {
        assert_eq!(scraped(path), time("2024-03-08T14:00:00Z"), "{path}");
    }
    for path in [
        "1709906400/m.prom",
        "etcd-1709906400ab.log",
        "a1709906400",
        "1000000000.prom",
        "20241308140000",
        "2024-03-08",
    ] {
        assert_eq!(scraped(path), None, "{path}");
    }
}

#[test]
fn skips_only_what_repeats_or_misleads() {
    for path in [
        "mg/event-filter.html",
        "case/.git/config",
        "sosreport-w1/proc/812/status",
        "renamed/sys/class/net/eth0/mtu",
        "renamed/sos_reports/sos.html",
        "mg/audit_logs/kube-apiserver/m0-audit.log.gz",
        "support-bundle-1/analysis.json",
        "a.zip!/__MACOSX/._etcd.log",
    ] {
        assert!(skip_reason(path).is_some(), "{path}");
    }
    for path in [
        "/proc/self/fd/11",
        "sosreport-w1/proc/meminfo",
        "sosreport-w1/proc/sys/fs/inotify/max_user_watches",
        "sosreport-w1/var/log/audit/audit.log",
        "home/sys/logs/etcd.log",
        "mg/audit_logs/kube-apiserver/m0-termination.log.gz",
        "analysis.json",
        ".github/ci.log",
        "./.openshift_install.log",
    ] {
        assert_eq!(skip_reason(path), None, "{path}");
    }
}

#[test]
fn knows_a_container_log_by_its_path() {
    for path in [
        "namespaces/n/pods/p/c/c/logs/current.log",
        "bootstrap/containers/etcd-0123456789ab.log",
        "config/pod/n/logs/p/c_current.log",
        "sos_commands/kubernetes/kubectl_--namespace_n_logs_p",
    ] {
        assert!(is_container_log(path), "{path}");
    }
    for path in [
        "namespaces/n/pods/p/p.yaml",
        "bootstrap/containers/etcd-0123456789ab.inspect",
        "pods/notes.log",
        "",
    ] {
        assert!(!is_container_log(path), "{path}");
    }
}

#[test]
fn reads_the_markers_of_a_dump() {
    let start = "==== START logs for container c of pod n/p ====\r";
    let end = "no line end==== END logs for container c of pod n/p ====";
    let Some(Marker::Start(section)) = marker(start, None) else {
        panic!("no start");
    };
    assert_eq!(describe(&section.stated), "ns=n pod=p c=c");
    assert_eq!(marker(end, None), Some(Marker::End));
    assert!(
        [start, end]
            .iter()
            .all(|line| { marker_literals().any(|trigger| line.contains(trigger)) })
    );
    assert_eq!(
        marker("see ==== START logs for container c of pod n/p ====", None),
        None
    );
    assert_eq!(marker("==== END logs for container c ====", None), None);
}

#[test]
fn the_manual_lists_every_layout() {
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/bundles.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    for name in LAYOUTS
        .iter()
        .map(|layout| layout.name)
        .filter(|name| !name.is_empty())
    {
        assert!(manual.contains(&format!("| `{name}` |")), "{name}");
    }
}
