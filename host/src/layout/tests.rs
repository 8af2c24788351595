use super::*;

fn resolve_paths(paths: &[&str], clues: &Clues) -> Vec<Identity> {
    let stated = &Identity::default();
    let files: Vec<_> = paths.iter().map(|path| Found { path, stated }).collect();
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
        ..
    } = identity;
    let names = [
        ("node", node),
        ("alias", hostname),
        ("ns", namespace),
        ("pod", pod),
        ("c", container),
        ("unit", unit),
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
fn installer_log_bundle() {
    check(
        Some("installer-log-bundle"),
        r#"
        bootstrap/journals/bootkube.log                  | node=bootstrap unit=bootkube.service
        bootstrap/journals/journal.log.gz                | node=bootstrap
        bootstrap/services/release-image.json            | node=bootstrap unit=release-image.service
        bootstrap/pods/etcd-signer-0123456789ab.log      | node=bootstrap c=etcd-signer
        bootstrap/pods/0123456789ab.log                  | node=bootstrap
        bootstrap/containers/etcd-0123456789abcd.log     | node=bootstrap ns=n pod=p c=etcd
        bootstrap/containers/etcd-0123456789abcd.inspect | node=bootstrap ns=n pod=p c=etcd | {"io.kubernetes.container.name": "etcd", "io.kubernetes.pod.name": "p", "io.kubernetes.pod.namespace": "n", "io
        unit-status/var.mount.txt                        | node=bootstrap unit=var.mount
        control-plane/10.0.0.5/network/hostname.txt      | node=m0 alias=10.0.0.5 | m0
        control-plane/10.0.0.5/journals/crio.log         | node=m0 alias=10.0.0.5 unit=crio.service
        control-plane/fd00::6/network/hostname.txt       | node=fd00::6 | localhost.localdomain
        control-plane/10.0.0.7/network/hostname.txt      | node=10.0.0.7 | twin
        control-plane/10.0.0.8/network/hostname.txt      | node=10.0.0.8 | twin
        control-plane/10.0.0.9/network/hostname.txt      | node=10.0.0.9 | sh: hostname: not found
        resources/nodes.json                             |
        "#,
    );
}

#[test]
fn must_gather() {
    let first = check(
        Some("must-gather"),
        "
        timestamp                                                   | | 2024-03-08 14:00:01.5 +0200 CEST m=+1.6
        cluster-scoped-resources/core/nodes/m0.yaml                 |
        namespaces/n/core/events.yaml                               | ns=n
        namespaces/n/pods/p/p.yaml                                  | ns=n pod=p
        namespaces/n/pods/p/c/c/logs/previous.insecure.log          | ns=n pod=p c=c
        namespaces/n/pods/p/c/c/logs/rotated/0.log.20240308-1100.gz | ns=n pod=p c=c
        host_service_logs/masters/kubelet_service.log               | unit=kubelet.service
        host_service_logs/m1/crio_service.log                       | node=m1 unit=crio.service
        nodes/m1/m1_logs_kubelet.gz                                 | node=m1 unit=kubelet.service
        namespaces/openshift-etcd/pods/etcd-m2/etcd/etcd/logs/current.log | node=m2 ns=openshift-etcd pod=etcd-m2 c=etcd
        namespaces/openshift-etcd/pods/etcd-guard-m2/guard/guard/logs/current.log | ns=openshift-etcd pod=etcd-guard-m2 c=guard
        namespaces/shop/pods/etcd-main/etcd/etcd/logs/current.log   | ns=shop pod=etcd-main c=etcd
        ",
    );
    assert_eq!(
        first.collected,
        time("2024-03-08T12:00:01.5Z").map(Collected::At)
    );
}

#[test]
fn sosreport() {
    let first = check(
        Some("sosreport"),
        "
        var/log/messages                        | node=w1
        sos_commands/host/hostname              | node=w1 | w1
        sos_commands/date/date                  | node=w1 | Fri 08 Mar 2024 07:29:59 PM IST
        sos_commands/date/date_--utc            | node=w1 | Fri Mar  8 14:00:00 UTC 2024
        sos_commands/crio/journalctl_--no-pager_--unit_crio_--boot           | node=w1 unit=crio.service
        sos_commands/ovs/journalctl_--no-pager_--unit_a_--unit_b             | node=w1
        sos_commands/kubernetes/pods/kubectl_--namespace_n_logs_p_-c_c       | ns=n pod=p c=c
        sos_commands/openshift/oc_get_-o_json_--namespace_n_events           | ns=n
        var/log/pods/n_p_0123456789abcdef0123456789abcdef/c/0.log            | node=w1 ns=n pod=p c=c
        ",
    );
    assert_eq!(
        (first.collected, first.zone),
        (
            time("2024-03-08T14:00:00Z").map(Collected::At),
            Zone::NodeAt(19800)
        )
    );
}

#[test]
fn timedatectl_gives_the_offset_of_the_node_but_not_of_its_containers() {
    let date = "  Local time: Fri 2024-03-08 09:00:00 EST\n  Universal time: Fri 2024-03-08 14:00:00 UTC\n";
    let files = [
        ("date", date),
        ("sos_commands/crio/crictl_logs_-t_0123", ""),
    ];
    let offsets: Vec<_> = resolve(&files, Clues::default())
        .iter()
        .map(|identity| identity.zone)
        .collect();
    assert_eq!(offsets, [Zone::NodeAt(-18000), Zone::OfContainer]);
}

#[test]
fn kind_export() {
    check(
        Some("kind-export"),
        "
        kind-version.txt                                 |
        kind-worker/kubelet.log                          | node=kind-worker unit=kubelet.service
        kind-worker/journal.log                          | node=kind-worker
        kind-worker/pods/n_p_0123-4567-89ab/c/1.log      | node=kind-worker ns=n pod=p c=c
        kind-worker/containers/p_n_c-d-0123456789abc.log | node=kind-worker ns=n pod=p c=c-d
        ",
    );
}

#[test]
fn support_bundle_dump_and_insights() {
    check(
        Some("support-bundle"),
        "cluster-resources/pods/logs/n/p/c-previous.log | ns=n pod=p c=c\nversion.yaml |",
    );
    check(
        Some("cluster-info-dump"),
        "n/replication-controllers.json |\nn/p/logs.txt | ns=n pod=p\nnodes.json |",
    );
    check(
        Some("insights-archive"),
        "
        config/id                                                             |
        config/node/logs/m0.example.log                                       | node=m0.example
        config/pod/n/logs/p/c_current.log                                     | ns=n pod=p c=c
        conditional/namespaces/n/pods/p/containers/c/logs/last-100-lines.log  | ns=n pod=p c=c
        ",
    );
}

#[test]
fn any_other_tree_gets_only_what_its_paths_plainly_say() {
    check(
        None,
        "
        var/log/containers/p_n_c-0123456789abcdef.log | ns=n pod=p c=c
        logs/kubelet.service.log                      | unit=kubelet.service
        artifacts/nodes/m0/journal.gz                 | node=m0
        artifacts/pods/n_p_c_previous.log.gz          | ns=n pod=p c=c
        my_old_logs/etcd/0.log                        |
        control-plane/m0/etcd.log                     |
        bootstrap/etcd.log                            |
        namespaces/n/notes.yaml                       |
        n/p/logs.txt                                  |
        hostname                                      | | m0
        ",
    );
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
                "n",
                pod,
                node,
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
    clues.note_pod("dump.txt", "n", "p2", "m0");
    clues.note_pod("older-dump.txt", "n", "p2", "m1");
    let node = |path, pod| {
        let mut stated = Identity::default();
        stated.set_pod("n", pod, None);
        super::resolve(
            &[Found {
                path,
                stated: &stated,
            }],
            &clues,
        )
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
    let Some(Marker::Start(section)) = marker(start) else {
        panic!("no start");
    };
    assert_eq!(describe(&section.stated), "ns=n pod=p c=c");
    assert_eq!(marker(end), Some(Marker::End));
    assert!(
        [start, end]
            .iter()
            .all(|line| { marker_literals().any(|trigger| line.contains(trigger)) })
    );
    assert_eq!(
        marker("see ==== START logs for container c of pod n/p ===="),
        None
    );
    assert_eq!(marker("==== END logs for container c ===="), None);
}

#[test]
fn random_paths_resolve_the_same_in_any_order() {
    let pieces: Vec<&str> = "/ / / / é _ - . ! 2024 1709906400 0123456789ab 14:00:00 .log .inspect date hostname timestamp \
        bootstrap/journals/ control-plane/ sos_commands/ namespaces/n/core/ kind-version.txt oc_ _logs_ journalctl_--unit_"
        .split(' ')
        .collect();
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..500 {
        let mut word = || {
            (0..rng.usize(..8))
                .map(|_| pieces[rng.usize(..pieces.len())])
                .collect::<String>()
        };
        let owned: Vec<(String, String)> = (0..12).map(|_| (word(), word())).collect();
        let mut files: Vec<(&str, &str)> = owned
            .iter()
            .map(|(path, content)| (&**path, &**content))
            .collect();
        let mut forward = resolve(&files, Clues::default());
        files.reverse();
        forward.reverse();
        assert_eq!(resolve(&files, Clues::default()), forward, "{files:?}");
    }
}
