use whydown_sdk::testing::{Harness, Input};

use super::*;
use crate::BootstrapTeardown;

use Confidence::{Confirmed, Likely, Possible};

const MASTER: &str = "5d1c9b07e4a3f268";
const LOST: &str = "c40e77a2195bd8f3";
const NO_ROUTE: &str = "connect: no route to host";
const ROSTER: &str =
    "initial cluster = etcd-bootstrap=https://10.0.40.5:2380,master-0=https://10.0.40.6:2380";

fn at(clock: &str) -> String {
    format!("2024-05-02T{clock}Z")
}

fn vote_request(voter: &str) -> Input {
    Input::log(format!(
        "{MASTER} [logterm: 2, index: 9] sent MsgVote request to {voter} at term 7"
    ))
    .at(&at("10:15:00"))
}

fn probe(error: &str) -> Input {
    Input::log(format!(
        "health check for peer {LOST} could not connect: dial tcp 10.0.40.5:2380: {error}"
    ))
    .at(&at("10:15:01"))
}

fn destroyed(clock: &str) -> Input {
    Input::log("Destroying the bootstrap resources...")
        .program("openshift-install")
        .at(&at(clock))
}

fn object(kind: &str, name: &str, rest: &str) -> Input {
    Input::resource(&format!(
        r#"{{"kind":"{kind}","metadata":{{"name":"{name}","namespace":"openshift-etcd"}},{rest}}}"#
    ))
}

fn install_config(replicas: u8) -> Input {
    object(
        "InstallConfig",
        "lab",
        &format!(r#""controlPlane":{{"replicas":{replicas}}}"#),
    )
}

fn find(inputs: impl IntoIterator<Item = Input>) -> Option<Finding> {
    let mut harness = Harness::<BootstrapTeardown>::new();
    for input in inputs {
        harness.send(input);
    }
    harness.conclude().finding(&RULE).cloned()
}

/// The verdict on a cluster of two that has lost a host, given what came before and after.
fn judge<const B: usize, const A: usize>(
    before: [Input; B],
    after: [Input; A],
) -> Option<Confidence> {
    find(
        before
            .into_iter()
            .chain([vote_request(LOST), probe(NO_ROUTE)])
            .chain(after),
    )
    .map(|found| found.confidence)
}

#[test]
fn two_voters_alone_are_a_lead_that_advises_nothing_drastic() {
    let found = find([vote_request(LOST), probe(NO_ROUTE)]).expect("a lead");
    assert_eq!(found.confidence, Possible);
    assert!(
        found
            .next_steps
            .iter()
            .all(|step| !step.contains("destroy"))
    );
    assert!(
        find([
            vote_request("9e03b6d1f7a2c485"),
            vote_request(LOST),
            probe(NO_ROUTE)
        ])
        .is_none()
    );
}

#[test]
fn a_single_replica_makes_it_likely_wherever_that_is_written() {
    let config = r#""data":{"install-config":"compute:\n- replicas: 3\ncontrolPlane:\n  name: master\n  replicas: 1\n"}"#;
    assert_eq!(judge([install_config(1)], []), Some(Likely));
    assert_eq!(
        judge([object("ConfigMap", "cluster-config-v1", config)], []),
        Some(Likely)
    );
    let topology = object(
        "Infrastructure",
        "cluster",
        r#""status":{"controlPlaneTopology":"SingleReplica"}"#,
    );
    assert_eq!(judge([topology], []), Some(Likely));
    assert_eq!(
        judge([Input::log("Detected Single Node deployment")], []),
        Some(Likely)
    );
    assert_eq!(
        judge(["controlPlane:", "  replicas: 1"].map(Input::log), []),
        Some(Likely)
    );
}

#[test]
fn other_replicas_do_not() {
    let config = r#""data":{"install-config":"controlPlane:\n  replicas: 3\ncompute:\n- name: w\n  replicas: 1\n"}"#;
    assert_eq!(judge([install_config(3)], []), Some(Possible));
    assert_eq!(
        judge([object("ConfigMap", "cluster-config-v1", config)], []),
        Some(Possible)
    );
    assert_eq!(
        judge(
            ["controlPlane:", "- name: worker", "  replicas: 1"].map(Input::log),
            []
        ),
        Some(Possible)
    );
    let in_place = object(
        "InstallConfig",
        "lab",
        r#""controlPlane":{"replicas":1},"bootstrapInPlace":{}"#,
    );
    assert_eq!(judge([in_place], []), Some(Possible));
}

#[test]
fn its_name_or_address_confirms_it() {
    let annotated = r#"{"kind":"ConfigMap","metadata":{"name":"etcd-endpoints",
        "annotations":{"alpha.installer.openshift.io/etcd-bootstrap":"10.0.40.5"}}}"#;
    let pod = r#""spec":{"containers":[{"env":[
        {"name":"ALL_ETCD_ENDPOINTS","value":"https://10.0.40.5:2379,https://10.0.40.6:2379"},
        {"name":"ETCDCTL_ENDPOINTS","value":"https://10.0.40.6:2379"}]}]}"#;
    for clue in [
        Input::log(ROSTER),
        Input::log(format!(
            "| {LOST} | started | etcd-bootstrap | https://10.0.40.5:2380 | https://10.0.40.5:2379 |"
        )),
        Input::log(
            r#"member={name="etcd-bootstrap", peerURLs=[https://10.0.40.5:2380}, clientURLs=[]"#,
        ),
        Input::log("Annotations:  alpha.installer.openshift.io/etcd-bootstrap: 10.0.40.5"),
        Input::resource(annotated),
        object("Pod", "etcd-master-0", pod),
    ] {
        assert_eq!(judge([clue.clone()], []), Some(Confirmed), "{clue:?}");
    }
}

#[test]
fn the_endpoint_lists_count_only_when_one_extends_the_other() {
    let all = Input::log("ALL_ETCD_ENDPOINTS=https://10.0.40.5:2379,https://10.0.40.6:2379");
    let nodes = |host: &str| Input::log(format!("ETCDCTL_ENDPOINTS=https://{host}:2379"));
    assert_eq!(
        judge([nodes("10.0.40.6"), all.clone()], []),
        Some(Confirmed)
    );
    assert_eq!(judge([all.clone(), nodes("127.0.0.1")], []), Some(Possible));
    assert_eq!(judge([all, nodes("10.0.40.5")], []), None);
}

#[test]
fn only_a_teardown_just_before_the_loss_confirms_it() {
    assert_eq!(judge([destroyed("10:13:30")], []), Some(Confirmed));
    assert_eq!(judge([destroyed("07:00:00")], []), Some(Possible));
    assert_eq!(judge([], [destroyed("10:20:00")]), Some(Possible));
    let one_of_three = [destroyed("10:13:30"), vote_request("9e03b6d1f7a2c485")];
    assert_eq!(judge(one_of_three, []), None);
}

#[test]
fn a_later_install_in_the_same_log_does_not_hide_the_teardown() {
    assert_eq!(
        judge([destroyed("10:13:30")], [destroyed("15:00:00")]),
        Some(Confirmed)
    );
}

#[test]
fn an_earlier_teardown_counts_if_the_log_begins_after_the_loss() {
    let with_log_from = |clock| {
        let failure = probe(NO_ROUTE).source(|source| source.first = Time::parse(&at(clock)));
        find([destroyed("09:30:00"), vote_request(LOST), failure]).map(|found| found.confidence)
    };
    assert_eq!(
        ["10:14:55", "09:40:00"].map(with_log_from),
        [Some(Likely), Some(Possible)]
    );
}

#[test]
fn a_member_that_is_known_to_be_a_node_is_not_the_bootstrap() {
    let node = r#"{"kind":"Node","metadata":{"name":"m","labels":{"node-role.kubernetes.io/master":""}},
        "status":{"addresses":[{"type":"InternalIP","address":"10.0.40.5"}]}}"#;
    assert_eq!(judge([install_config(1), Input::resource(node)], []), None);
    assert_eq!(
        judge(
            [
                install_config(1),
                Input::log(ROSTER.replace("etcd-bootstrap", "master-1"))
            ],
            []
        ),
        None
    );
}

#[test]
fn a_removal_or_a_return_clears_it() {
    let decimal = u64::from_str_radix(LOST, 16).expect("hex");
    for line in [
        format!("removed member {LOST} from cluster 70a1c3e5b2d4f698"),
        format!("removed member with ID: {decimal}"),
        format!("Successfully removed bootstrap member [{LOST}]"),
        format!("{MASTER} switched to configuration voters=(6709407999139967592)"),
        format!("peer {LOST} became active"),
        "Bootstrap etcd member has been removed".into(),
    ] {
        assert_eq!(
            judge([Input::log(ROSTER)], [Input::log(&line)]),
            None,
            "{line}"
        );
    }
    let etcd = |status: &str| {
        let condition = format!(r#"{{"type":"EtcdBoostrapMemberRemoved","status":"{status}"}}"#);
        judge(
            [
                Input::log(ROSTER),
                object(
                    "Etcd",
                    "cluster",
                    &format!(r#""status":{{"conditions":[{condition}]}}"#),
                ),
            ],
            [],
        )
    };
    assert_eq!(["True", "False"].map(etcd), [None, Some(Confirmed)]);
}

#[test]
fn it_ends_when_its_own_log_goes_on_without_it_but_not_when_another_does() {
    let goes_on = Input::log("compacted").at(&at("10:30:00"));
    assert_eq!(judge([Input::log(ROSTER)], [goes_on]), None);
    assert_eq!(
        judge(
            [Input::log(ROSTER)],
            [Input::log("elsewhere").program("sshd").at(&at("11:00:00"))]
        ),
        Some(Confirmed)
    );
}

#[test]
fn a_machine_that_refuses_connections_is_not_gone() {
    assert_eq!(
        judge([Input::log(ROSTER)], [probe("connect: connection refused")]),
        Some(Possible)
    );
}

#[test]
fn member_remove_is_advised_only_while_quorum_holds() {
    let advises_removal = |others: &[&str]| {
        let requests = others
            .iter()
            .chain([&LOST])
            .map(|voter| vote_request(voter));
        let found = find(
            [Input::log(ROSTER)]
                .into_iter()
                .chain(requests)
                .chain([probe(NO_ROUTE)]),
        )
        .expect("a finding");
        found
            .next_steps
            .iter()
            .any(|step| step.contains(&format!("member remove {LOST}")))
    };
    assert!(advises_removal(&["9e03b6d1f7a2c485", "31f8c0a6d5e7b942"]));
    assert!(!advises_removal(&[]));
}
