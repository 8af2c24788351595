//! `--anonymize`.

use whydown::report::Report;

use super::{assert_says, journal, recording, workspace};
use crate::common::Workspace;

const NODE: &str = "east-x7k2p-master-0.east.globex.com";

/// The lines, as they read beside a quote in the anonymized report on [`NODE`].
fn anonymized(lines: &[&str]) -> Vec<String> {
    let saved = serde_json::json!({
        "schema": 1, "complete": true, "root_causes": [], "sources": [], "plugins": [], "problems": [],
        "cluster": {"name": "tango", "nodes": [NODE, "zeus7", "ip-10-0-1-5.us-east-2.compute.internal"]},
        "findings": [{
            "id": "1", "rule": "a/b", "title": "", "severity": "error", "confidence": "likely", "state": "ongoing",
            "subjects": {}, "first_seen": null, "last_seen": null, "count": 1, "caused_by": [], "next_steps": [],
            "evidence": [{"source": "a.log", "line": 1, "text": "", "before": lines}],
        }],
    });
    let report: Report = serde_json::from_value(saved).unwrap();
    report
        .anonymized()
        .findings
        .remove(0)
        .evidence
        .remove(0)
        .before
}

#[track_caller]
fn assert_lacks(text: &str, names: &[&str]) {
    let lower = text.to_lowercase();
    for name in names {
        let line = lower.lines().find(|line| line.contains(name));
        assert_eq!(line, None, "{name} is left");
    }
}

#[test]
fn no_spelling_of_a_name_is_left() {
    let cases: &[(&str, &[&str])] = &[
        (
            "etcd-zeus7 installer-5-zeus7 ZEUS7 NODE_zeus7_IP nodeName%3Dzeus7 a\\nzeus7",
            &["zeus"],
        ),
        (
            r#"node=thor "host":"freya" Hostname:baldr Node:  tyr/10.7.8.9 user=pkaur"#,
            &["thor", "freya", "baldr", "tyr", "pkaur"],
        ),
        ("on aks-pool1-12345678-vmss00000a", &["12345678"]),
        ("node=vidar.cluster.local, etcd-vidar", &["vidar"]),
        (
            "https://portal.umbrella.sa/login http://soylent.id",
            &["umbrella", "soylent"],
        ),
        ("zeus8 is its peer", &["zeus"]),
        (
            r"east\x2dx7k2p\x2dmaster\x2d0.scope east_x7k2p_master_0_east_globex_com",
            &["x7k2p", "globex"],
        ),
        (
            "machineset east-x7k2p-worker-a, namespace globex-billing",
            &["x7k2p", "globex"],
        ),
        ("tango-b4n9q-int and TANGO", &["tango", "b4n9q"]),
        (
            "https://api-int.ocp9.initech.co.uk:22623 initech ocp9",
            &["initech", "ocp9"],
        ),
        (
            "m9.hooli.net.yaml m9.hooli.net-debug PORTAL.VANDELAY.ORG",
            &["hooli", "m9", "vandelay"],
        ),
        (
            "pull registry.wonka.lan:5000/a, https://vc3.oscorp.madeup/sdk",
            &["wonka", "oscorp", "vc3"],
        ),
        (
            "123456789012.dkr.ecr.us-east-1.amazonaws.com tyrell.azurecr.io",
            &["123456789012", "tyrell"],
        ),
        ("Mar 04 08:15:02 hermes kubelet[1]: up", &["hermes"]),
        (
            r#"node \"apollo\" not found; lookup athena on 10.96.0.10:53; system:node:ares"#,
            &["apollo", "athena", "ares"],
        ),
        (
            "certificate is valid for hera, juno.stark.io, not vesta",
            &["hera", "juno", "stark", "vesta"],
        ),
        (
            "kube-apiserver-odin and rack4-worker-12",
            &["odin", "rack4", "worker-12"],
        ),
        (
            "[jdoe@loki ~]$ ls /home/msmith /home/mark/a; chown msmith",
            &["jdoe", "loki", "msmith", "mark"],
        ),
        (
            r"C:\Users\nina\.kube C:\\Users\\Tom Jones\\x /Users/zoë/a",
            &["nina", "tom", "jones", "zoë"],
        ),
        (
            r#"ann.lee@cyberdyne.de User "rkim" cannot get"#,
            &["ann.", "lee", "cyberdyne", "rkim"],
        ),
        (
            "| start | | minikube | DESK\\pwong | v1.33.1 | now |",
            &["pwong"],
        ),
        (
            "clusterID: 0b7f6c1e-52aa-4f0e-9d3c-7a1b2c3d4e5f, i-0a1b2c3d4e5f67890",
            &["0b7f6c1e", "0a1b2c3d"],
        ),
        (
            "10.7.8.9:443 ip-10-7-8-9 10_7_8_9 9.8.7.10.in-addr.arpa %2210.7.8.9",
            &["10.7", "10-7", "10_7", "8.7.10"],
        ),
        (
            r"34.120.5.6-\u003e52.9.8.7 ec2-54-3-2-1 10.7.8.1-10.7.8.9",
            &["34.120", "52.9", "54-3", "10.7"],
        ),
        (
            "[2600:1f18:abcd::5]:2379 fd00-10-244--5 fe80::5054:ff:feab:cdef%eth0",
            &["1f18", "10-244", "feab"],
        ),
        ("52:54:00:AB:CD:EF enx525400abcdef", &["52:54", "abcdef"]),
        ("…bex.com said no to api.secretco…", &["bex", "secretco"]),
        ("…7.8.9 and 172.20.3…", &["7.8", "172"]),
        ("east-x7k2p-mas... Ready", &["x7k2p"]),
    ];
    for (line, names) in cases {
        assert_lacks(&anonymized(&[line])[0], names);
    }
}

#[test]
fn what_identifies_nobody_stays() {
    let lines = [
        "quay.io/openshift-release-dev/ocp-release@sha256:ab12 registry.k8s.io/pause:3.9 docker.io/library/nginx",
        "node.kubernetes.io/not-ready leases.coordination.k8s.io machineconfiguration.openshift.io/v1",
        "web.shop.svc.cluster.local kubernetes.default.svc:443 http://web.shop:80 localhost.localdomain",
        "kubelet.go:2412 kubelet.service bootkube.sh ca.crt resolv.conf spec.containers *v1.Node net.ipv4.ip_forward",
        r#"cannot get node: Dial "x": proc.sys.net.ipv4.ip_forward etcd-endpoints://0xc001387a40/ (etcd-metric-signer)"#,
        "comm grafana-server: traversing block, abar m2048@0xdf316000, no such user: misspelled name",
        "io.containerd.grpc.v1.cri getty@tty1.service k8s.io/client-go@v0.29.0/rest",
        "127.0.0.1:2379 0.0.0.0/0 [::1]:53 fd00::/8 169.254.169.254 8.8.8.8 255.255.255.0 ff:ff:ff:ff:ff:ff",
        "v1.29.3 5.15.153.1-microsoft-standard 2024-10-12-15-30-45 08:15:02.123 2024-03-04T08:15:02Z",
        r#"/home/core/.kube User "system:anonymous" etcd-operator-6d4cf56db6-x2x7k node-role.kubernetes.io/master"#,
    ];
    assert_eq!(anonymized(&lines), lines);
}

#[test]
fn chains_still_read_true() {
    let lines = [
        NODE,
        "etcd-east-x7k2p-master-0",
        "https://api.east.globex.com:6443",
        "ip-10-0-1-5.us-east-2.compute.internal is 10.0.1.5, beside 10.0.1.6 and not 10.0.2.5",
        "172.20.3.4 lies in 172.20.0.0/16, and 172.21.3.4 does not",
    ];
    assert_eq!(
        anonymized(&lines),
        [
            "master-host1.east.domain1.example",
            "etcd-master-host1",
            "https://api.east.domain1.example:6443",
            "ip-192-0-2-5.us-east-2.compute.internal is 192.0.2.5, beside 192.0.2.6 and not 198.51.100.5",
            "198.18.1.4 lies in 198.18.0.0/16, and 203.0.113.4 does not",
        ]
    );
}

#[test]
fn a_pseudonym_is_never_something_real() {
    let lines = anonymized(&["192.0.2.5 and 10.0.1.5", "volume host2 on zeus7"]);
    assert_eq!(
        lines,
        ["203.0.113.5 and 198.51.100.5", "volume host2 on host3"]
    );
}

#[test]
fn no_format_of_a_recording_has_its_names_and_the_diagnosis_is_the_same() {
    let (workspace, evidence) = (Workspace::new(), recording("apiserver-bad-flag"));
    let files = ["a.txt", "a.json", "a.jsonl", "a.md", "a.html", "a.xml"];
    let outputs = files.iter().flat_map(|file| ["-o", file]);
    let command = ["analyze", &evidence, "--anonymize", "--verbose"];
    let finished = workspace.run(&Vec::from_iter(command.into_iter().chain(outputs)));
    assert_eq!(finished.status, 1);

    workspace.run(&["analyze", &evidence, "-o", "real.json"]);
    let [real, public] =
        ["real.json", "a.json"].map(|file| Report::from_json(&workspace.read(file)).unwrap());
    let mut names = vec!["192.0.2.", env!("CARGO_MANIFEST_DIR")];
    names.extend(
        real.cluster
            .nodes
            .iter()
            .chain(&real.root_causes)
            .map(String::as_str),
    );
    files
        .iter()
        .for_each(|file| assert_lacks(&workspace.read(file), &names));
    for command in [
        &["report", "real.json"][..],
        &["report", "real.json", "--brief"],
        &["diff", "real.json", "real.json"],
    ] {
        let written = workspace.run(&[command, &["--anonymize"]].concat()).stdout;
        assert_says(&written, "kube-apiserver");
        assert_lacks(&written, &names);
    }
    let tree = |report: &Report| {
        Vec::from_iter(
            report
                .roots()
                .map(|it| (it.rule.clone(), report.effects(it).count())),
        )
    };
    assert_eq!(tree(&public), tree(&real));
}

#[test]
fn the_names_of_the_users_folders_and_archives_go() {
    let mut archive = tar::Builder::new(Vec::new());
    let (lines, mut header) = (
        journal(&["w1 share books is stalled"]),
        tar::Header::new_gnu(),
    );
    header.set_size(lines.len() as u64);
    archive
        .append_data(&mut header, "globex-0412/a.log", lines.as_bytes())
        .unwrap();
    let workspace = workspace();
    workspace.write("initech/globex-0412.tar", archive.into_inner().unwrap());
    for format in ["text", "json", "html"] {
        let written = workspace
            .run(&[
                "analyze",
                "initech/globex-0412.tar",
                "--anonymize",
                "--format",
                format,
            ])
            .stdout;
        assert_says(&written, "archive1.tar");
        assert_lacks(&written, &["globex", "initech"]);
    }
}

#[test]
fn both_sides_of_a_comparison_get_the_same_pseudonyms() {
    let workspace = workspace();
    workspace.write("a.log", journal(&["zeus share 10.1.1.1 is stalled"]));
    workspace.write(
        "b.log",
        journal(&[
            "hera share 10.2.2.2 is stalled",
            "zeus share 10.1.1.1 is stalled",
        ]),
    );
    let compared = workspace
        .run(&["diff", "a.log", "b.log", "--anonymize"])
        .stdout;
    assert_says(&compared, "1 new, 1 persisting, 0 gone");
    assert_lacks(&compared, &["zeus", "hera", "10.1.1", "10.2.2"]);
}

#[cfg(unix)]
#[test]
fn a_name_keeps_its_pseudonym_while_an_input_is_followed() {
    use crate::common::live::{Running, Signal, append};

    let workspace = workspace();
    workspace.write("a.log", journal(&["zeus share 10.9.9.9 is stalled"]));
    let command = [
        "analyze",
        "--follow",
        "a.log",
        "--anonymize",
        "--format",
        "jsonl",
        "-o",
        "a.json",
    ];
    let mut running = Running::start(&mut workspace.command(&command));
    running.wait_for("The share 192.0.2.9 is stalled");
    append(
        &workspace.path("a.log"),
        journal(&["apollo share 10.1.1.1 is stalled"]),
    );
    running.wait_for("The share 198.51.100.1 is stalled");
    assert_eq!(running.stop(Signal::INT), Some(1));
    let saved = workspace.read("a.json");
    assert_says(&saved, "The share 192.0.2.9 is stalled");
    assert_says(&saved, running.json_lines()[0]["id"].as_str().unwrap());
    assert_lacks(
        &(saved + &running.stdout()),
        &["zeus", "apollo", "10.9.9", "10.1.1"],
    );
}

#[test]
fn the_pieces_of_a_context_go_and_an_empty_id_harms_nothing() {
    let saved = serde_json::json!({
        "schema": 1, "complete": true, "root_causes": [], "sources": [], "plugins": [], "findings": [],
        "cluster": {"id": "", "name": "gke_vandelay_us-east1_kramerica"},
        "problems": [{"message": "zoë cannot reach kramerica in vandelay"}],
    });
    let report: Report = serde_json::from_value(saved).unwrap();
    assert_eq!(
        report.anonymized().problems[0].message,
        "zoë cannot reach cluster2 in cluster1"
    );
}
