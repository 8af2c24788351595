//! A table for each layout: `path | identity | content`.

use super::*;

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
        cluster-scoped-resources/rbac.authorization.k8s.io/clusterroles/admin.json |
        namespaces/n/pods/p/c/previous.log                                    | ns=n pod=p c=c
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
fn talos() {
    check(
        Some("talos-support"),
        r#"
        192.0.2.1/dmesg.log               | node=cp-1 alias=192.0.2.1 | user: warning: [T]: [talos] setting hostname {"hostname": "cp-1"}
        192.0.2.1/controller-runtime.log  | node=cp-1 alias=192.0.2.1 unit=machined
        cp-2/service-logs/cri.log         | node=cp-2 unit=containerd
        cp-2/service-logs/etcd.state      | node=cp-2 unit=etcd
        cp-2/kubernetes-logs/kube-system/config-exited.log              | node=cp-2 ns=kube-system c=config
        cp-2/kubernetes-logs/kube-system/kube-scheduler-cp-2-exited.log | node=cp-2 ns=kube-system pod=kube-scheduler-cp-2 c=kube-scheduler
        cp-2/kubernetes-logs/kube-system/cilium-x2v9k.log               | node=cp-2 ns=kube-system pod=cilium-x2v9k unit=cilium
        fd00::3/etcd.log                  | node=fd00::3 unit=etcd
        fd00::3/kube-system/coredns.log   | node=fd00::3 ns=kube-system c=coredns of=coredns
        kubernetesResources/nodes.yaml    |
        cluster/kubernetesResources/nodes.yaml |
        "#,
    );
}

#[test]
fn harvester() {
    let first = check(
        Some("harvester-support-bundle"),
        r#"
        metadata.yaml                          | | bundlecreatedat: "2024-03-08T14:00:00Z"
        yamls/namespaced/n/v1/pods.yaml        | ns=n
        logs/n/p/c.log.1                       | ns=n pod=p c=c
        nodes/h1.zip!/h1/logs/rke2-server.log  | node=h1 unit=rke2-server.service
        nodes/h2/logs/kernel.log               | node=h2
        "#,
    );
    assert_eq!(
        first.collected,
        time("2024-03-08T14:00:00Z").map(Collected::At)
    );
    assert!(skip_reason("nodes/h1.zip!/h1/configs/oem/harvester.config").is_some());
    assert_eq!(skip_reason("nodes/h1.zip!/h1/configs/etc/os-release"), None);
}

#[test]
fn gpu_operator() {
    check(
        Some("gpu-operator-must-gather"),
        "
        gpu_operand_pods.yaml                    |
        gpu_operand_pod_dcgm-x2v9k.previous.log  | pod=dcgm-x2v9k
        gpu_operator_pod.log                     | c=gpu-operator of=gpu-operator
        nvidia-bug-report_w1.example.log.gz      | node=w1.example cmd=nvidia-bug-report
        ",
    );
}

#[test]
fn rancher() {
    let first = check(
        Some("rancher-logs"),
        "
        journald/rke2-server                  | node=w1 unit=rke2-server.service
        systeminfo/hostname                   | node=w1 | w1
        systeminfo/date                       | node=w1 | Fri Mar  8 03:00:00 PM CET 2024
        rke2/agent-logs/kubelet.log           | node=w1 unit=kubelet
        rke2/containerd.log                   | node=w1 unit=containerd
        rke2/kubectl/pods                     |
        rke2/podlogs/kube-system-etcd-w2-previous              | node=w2 ns=kube-system pod=etcd-w2 c=etcd
        rke2/podlogs/kube-system-etcd-backup-x2v9k             | ns=kube-system pod=etcd-backup-x2v9k unit=etcd-backup
        rke2/podlogs/cattle-logging-system-fluentd-0           | ns=cattle-logging-system pod=fluentd-0 unit=fluentd
        rke2/podlogs/cattle-logging-fluentd-0                  | ns=cattle-logging pod=fluentd-0 unit=fluentd
        rke2/podlogs/ingress-nginx-nginx-system-x2v9k          | ns=ingress-nginx pod=nginx-system-x2v9k unit=nginx-system
        rke2/podlogs/n_p_0123456789abcdef/c/0.log              | node=w1 ns=n pod=p c=c
        rke/podlogs/k8s_c_p_n_0123456789abcdef_3               | node=w1 ns=n pod=p c=c
        rke/containerlogs/kube-apiserver      | node=w1 c=kube-apiserver
        rancher/containerlogs/server-0123456789ab | node=w1 c=rancher
        etcd/etcd-metrics-192.0.2.2:2381.txt  | node=192.0.2.2
        etcd/etcd-metrics-127.0.0.1:2381.txt  | node=w1
        etcd/endpointstatus                   |
        ",
    );
    assert_eq!(
        first.collected,
        time("2024-03-08T14:00:00Z").map(Collected::At)
    );
    assert_eq!(first.zone, Zone::NodeAt(3600));
}

#[test]
fn eks() {
    check(
        Some("eks-logs"),
        "
        system/instance-id.txt            | node=ip-10-0-0-1.ec2.internal alias=i-0abc | i-0abc
        kernel/uname.txt                  | node=ip-10-0-0-1.ec2.internal alias=i-0abc | Linux ip-10-0-0-1.ec2.internal 6.1.0 x86_64
        kubelet/kubelet.log               | node=ip-10-0-0-1.ec2.internal alias=i-0abc unit=kubelet.service
        nodeadm/nodeadm-run.log           | node=ip-10-0-0-1.ec2.internal alias=i-0abc unit=nodeadm-run.service
        var_log/aws-routed-eni/ipamd.log  | node=ip-10-0-0-1.ec2.internal alias=i-0abc unit=ipamd
        var_log/p_n_c-0123456789abcdef.log | node=ip-10-0-0-1.ec2.internal alias=i-0abc ns=n pod=p c=c
        ",
    );
    let path = "eks_i-0abc_2024-03-08_1400-UTC_0.7.9.tar.gz!/system/instance-id.txt";
    let identity = resolve(&[(path, "i-0abc")], Clues::default()).remove(0);
    assert_eq!(identity.node.as_deref(), Some("i-0abc"));
    assert_eq!(
        identity.collected,
        time("2024-03-08T14:00:00Z").map(Collected::At)
    );
}

#[test]
fn folders_are_nodes_only_if_a_static_pod_bears_the_name_of_one() {
    check(
        Some("node-folders"),
        "
        cp-1/var/log/pods/kube-system_etcd-cp-1_0123456789abcdef/etcd/0.log | node=cp-1 ns=kube-system pod=etcd-cp-1 c=etcd
        w1/var/log/pods/n_p_0123456789abcdef/c/0.log | node=w1 ns=n pod=p c=c
        w2/kubelet.log                               | node=w2 unit=kubelet.service
        kubectl/nodes.txt                            |
        ",
    );
    check(
        None,
        "
        before/var/log/pods/kube-system_etcd-cp-1_0123456789abcdef/etcd/0.log | node=cp-1 ns=kube-system pod=etcd-cp-1 c=etcd
        after/kubelet.log |
        ",
    );
}

#[test]
fn install_log() {
    check(
        Some("openshift-install-log"),
        ".openshift_install.log | cmd=openshift-install\nopenshift_install.log.gz | cmd=openshift-install",
    );
}
