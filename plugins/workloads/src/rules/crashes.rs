//! Containers that start and then exit, for a reason that their log and their pod show together.

use whydown_sdk::prelude::*;

use super::containers::{container_of, logs_of};
use super::{PROGRAM_FAILS, effects, rule};
use crate::model::pod::{Container, Pod};
use crate::model::workload::{Logged, Workload};
use crate::model::{Cluster, MINUTE};
use crate::read::field::Field;
use crate::read::signs::Trouble;
use crate::report::{Quoting, Report};
use crate::words::{has_any, has_number, numbers, summary};

pub(super) const RULES: &[Rule] = &[VOLUME_PERMISSION, PORT_IN_USE, INIT_CONTAINER_FAILING];

const COLLECT: &str =
    "`kubectl get pod POD -o yaml`, and `kubectl logs POD --all-containers --previous`.";

const VOLUME_PERMISSION: Rule = rule("volume-permission", "A container exits because it may not use its volume")
    .explains(PROGRAM_FAILS)
    .meaning("The container's user may not read or write a path on a volume that it mounts, or the volume is mounted read-only.")
    .look_alikes("A denied path outside every volume is the image's own. Binding a port below 1024 is denied too.")
    .next_steps(&["Set `fsGroup`, or give the volume's files to the container's user."])
    .collect(COLLECT)
    .sources(&["kubernetes/api v0.36, core/v1/types.go: PodSecurityContext.FSGroup"])
    .examples(&[
        alarm!(
            pod!("web", "volumeMounts: [{name: data, mountPath: /data}]", status!(crashing), "volumes: [{name: data, hostPath: {path: /srv}}]"),
            log!("web", "mkdir: can't create directory '/data/db': Permission denied"),
        ),
        quiet!(
            pod!("web", "volumeMounts: [{name: data, mountPath: /data}]", status!(crashing), "volumes: [{name: data, hostPath: {path: /srv}}]"),
            log!("web", "mkdir: can't create directory '/database': Permission denied"),
        ),
    ]);

const PORT_IN_USE: Rule = rule("port-in-use", "Two containers of a pod want one port")
    .explains(PROGRAM_FAILS)
    .meaning("The containers of a pod share one network, so the second to bind a port fails. With `hostNetwork`, the other may be any program on the node.")
    .look_alikes("A host port that keeps a pod Pending is `workloads/insufficient-resources`. The control plane's ports have rules of their own.")
    .next_steps(&["Give one of the two another port."])
    .collect(COLLECT)
    .sources(&["kubernetes/api v0.36, core/v1/types.go: Container.Ports"])
    .examples(&[
        alarm!(
            pod!("web", "ports: [{containerPort: 8080}]}, {name: proxy, args: ['--port=8080']", status!(crashing)),
            log!("web", "listen tcp :8080: bind: address already in use"),
        ),
        quiet!(pod!("web", "ports: [{containerPort: 8080}]", status!(ready)), log!("web", "listen tcp :8080: bind: address already in use")),
    ]);

const INIT_CONTAINER_FAILING: Rule = rule("init-container-failing", "An init container does not complete")
    .explains(effects!["job-failed"])
    .explained_by(&["general/program-exits"])
    .meaning("An init container keeps exiting with an error, or has run for over five minutes, so the pod's own containers never start. Its log has the reason.")
    .look_alikes("An init container that waits for a Service is an effect of that Service's fault. A sidecar is an init container that is meant to go on.")
    .next_steps(&["Read the init container's log."])
    .collect(COLLECT)
    .sources(&["k8sgpt-ai/k8sgpt 05247a8, pkg/analyzer/pod.go"])
    .examples(&[
        alarm!(object!("Pod", "web", "spec: {nodeName: worker-1, initContainers: [{name: migrate}]}\nstatus:\n  phase: Pending\n  initContainerStatuses: [{name: migrate, ", status!(crashing), "}]")),
        quiet!(object!("Pod", "web", "spec: {nodeName: worker-1, initContainers: [{name: migrate}]}\nstatus:\n  phase: Pending\n  initContainerStatuses: [{name: migrate, ", status!(unready), "}]")),
    ]);

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    for workload in cluster.workloads.iter().filter(|it| !it.is_platform()) {
        for pod in &workload.unwell {
            for container in pod.containers() {
                let own = |trouble| {
                    workload
                        .signs(trouble)
                        .filter(move |it| it.container.is_empty() || it.container == container.name)
                };
                if container.is_crashing() {
                    let denied = own(Trouble::Denied)
                        .find_map(|logged| volume_permission(workload, pod, &container, logged));
                    let in_use =
                        port_in_use(workload, pod, &container, own(Trouble::PortInUse).next());
                    denied
                        .into_iter()
                        .chain(in_use)
                        .for_each(|finding| report.add_for(pod, finding));
                }
                if container.runs_once()
                    && let Some(finding) = init_failing(workload, pod, &container)
                {
                    report.add_for(pod, finding);
                }
            }
        }
    }
}

fn volume_permission(
    workload: &Workload<'_>,
    pod: &Pod<'_>,
    container: &Container<'_>,
    logged: Logged<'_>,
) -> Option<Finding> {
    let line = &logged.sign.line;
    let words = line.split([' ', '"', '\'', '\\', ':', ',', '(', ')', '=', '‘', '’']);
    let paths = Vec::from_iter(words.filter(|word| word.starts_with('/') && word.len() > 1));
    let volume_of = |mount: Field<'_>| pod.spec("volumes").item_with("name", mount.text_at("name"));
    let holds = |mount: &Field<'_>| {
        let base = mount.text_at("mountPath").trim_end_matches('/');
        paths.iter().any(|path| {
            path.strip_prefix(base)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    };
    let mounts = container.spec.get("volumeMounts").items();
    let named = mounts
        .clone()
        .filter(holds)
        .max_by_key(|mount| mount.text_at("mountPath").len());
    // A program that works in its data folder names its files without a path.
    let holds_data = |mount: &Field<'_>| {
        ["persistentVolumeClaim", "hostPath", "nfs"]
            .iter()
            .any(|kind| volume_of(*mount).get(kind).is_set())
    };
    let is_relative =
        paths.is_empty() && !has_any(line, &["bind", "listen", "exec", "socket", "rpc error"]);
    let mount = named.or_else(|| mounts.clone().find(holds_data).filter(|_| is_relative))?;
    let (path, user) = (
        mount.get("mountPath"),
        container
            .spec
            .at("securityContext/runAsUser")
            .or(pod.spec("securityContext").get("runAsUser")),
    );
    let step = if mount.get("readOnly").is_true() {
        let patch = workload.patch_container(
            container,
            &format!(
                r#""volumeMounts":[{{"mountPath":{},"readOnly":false}}]"#,
                path.json()
            ),
        );
        format!("It is mounted read-only. If the program has to write there: {patch}.")
    } else if line.contains("ead-only file system") {
        "Secrets and ConfigMaps are always mounted read-only. For another volume, see whether its disk was remounted after an error.".into()
    } else {
        let patch = workload.patch(&format!(
            r#""securityContext":{{"fsGroup":{}}}"#,
            user.number().unwrap_or(1000)
        ));
        format!(
            "Let the kubelet hand the volume to the pod's group: {patch}. That does nothing for `hostPath` and most NFS volumes: there, `chown` the files."
        )
    };
    let finding = workload
        .finding(
            &VOLUME_PERMISSION,
            format!(
                "{} exits because it may not use its volume at {}",
                container_of(workload, container.name),
                path.text()
            ),
        )
        .subject("path", path.text())
        .detail(if user.is_set() {
            format!("It runs as user {}.", user.text())
        } else {
            String::new()
        })
        .sign(Some(logged.sign))
        .quote(path.cite(), "the mount")
        .quote(user.cite(), "its user")
        .next_step(step);
    Some(if named.is_some() {
        finding
    } else {
        finding.likely("That the file is on that volume: the message gives no path.")
    })
}

fn port_in_use(
    workload: &Workload<'_>,
    pod: &Pod<'_>,
    container: &Container<'_>,
    logged: Option<Logged<'_>>,
) -> Option<Finding> {
    let others = Vec::from_iter(
        pod.containers()
            .into_iter()
            .filter(|it| it.name != container.name && !it.runs_once()),
    );
    let declared = Vec::from_iter(
        container
            .spec
            .get("ports")
            .items()
            .filter_map(|it| it.get("containerPort").number()),
    );
    let rival_for = |port: u64| {
        others.iter().find_map(|other| {
            let own = other
                .spec
                .get("ports")
                .items()
                .map(|it| it.get("containerPort"))
                .find(|it| it.number() == Some(port));
            Some((
                other,
                own.or_else(|| other.mention_of(port).filter(|_| logged.is_some()))?,
            ))
        })
    };
    let line = logged.map_or("", |it| &it.sign.line);
    let after_a_colon = || {
        line.split(':')
            .skip(1)
            .filter_map(|rest| numbers(rest.split([' ', '.']).next()?).next())
            .filter(|port| *port > 59)
            .last()
    };
    // The message may name no port, and a sidecar often declares none.
    let shared = || {
        let of_the_pod = pod
            .ports()
            .into_iter()
            .filter_map(|it| it.get("containerPort").number());
        let is_its_own =
            |port: &u64| declared.contains(port) || container.mention_of(*port).is_some();
        of_the_pod
            .filter(is_its_own)
            .find(|port| rival_for(*port).is_some())
    };
    let port = match logged {
        Some(_) => declared
            .iter()
            .copied()
            .find(|port| has_number(line, *port))
            .or_else(after_a_colon)
            .or_else(shared)
            .or(declared.first().copied()),
        None => Some(
            declared
                .iter()
                .copied()
                .find(|port| rival_for(*port).is_some_and(|(other, _)| other.is_running()))?,
        ),
    };
    let is_on_the_host = pod.spec("hostNetwork").is_true();
    if others.is_empty() && !is_on_the_host {
        return None;
    }
    let rival = port.and_then(rival_for);
    let holder = match (rival, others.as_slice()) {
        (Some((other, _)), _) | (None, [other]) => {
            format!("container {} of the same pod", other.name)
        }
        _ if is_on_the_host => "a program on its node".into(),
        _ => "another container of the pod".into(),
    };
    let shown = port.map_or("its port".into(), |port| format!("port {port}"));
    let own = container
        .spec
        .get("ports")
        .items()
        .map(|it| it.get("containerPort"))
        .find(|it| it.number() == port);
    let finding = workload
        .finding(&PORT_IN_USE, format!("{} cannot bind {shown}: {holder} has it", container_of(workload, container.name)))
        .sign(logged.map(|it| it.sign))
        .quote(rival.and_then(|(_, field)| field.cite()), "the other container")
        .quote(own.or_else(|| container.mention_of(port?)).and_then(Field::cite), "its own port")
        .next_step(format!("Have one of the two listen on another port: {}. Changing `containerPort` alone does not do that.", workload.edit()));
    let finding = port.into_iter().fold(finding, |finding, port| {
        finding.subject("port", port.to_string())
    });
    Some(match (logged, rival) {
        (Some(_), Some(_)) => finding,
        (Some(_), None) => {
            finding.likely("Which program has the port. `ss -ltnp` in the pod would show it.")
        }
        (None, _) => finding.likely("That this is why it exits. Its log would show it."),
    })
}

fn init_failing(
    workload: &Workload<'_>,
    pod: &Pod<'_>,
    container: &Container<'_>,
) -> Option<Finding> {
    let (ending, started) = (
        container.ending(),
        container.status.at("state/running/startedAt"),
    );
    let running_for = container
        .running_for()
        .filter(|time| *time > 5 * MINUTE && pod.is_starting() && !container.is_ready());
    let (clause, proof) = match running_for {
        _ if container.is_crashing() && container.restarts() > 0 => (
            format!(
                "keeps failing, with exit code {}",
                ending.get("exitCode").text_or("unknown")
            ),
            ending.get("exitCode"),
        ),
        Some(time) => (
            format!(
                "has not completed in {}",
                whydown_sdk::format_duration(time)
            ),
            started,
        ),
        None => return None,
    };
    let message = ending.get("message");
    let finding = workload
        .finding(
            &INIT_CONTAINER_FAILING,
            format!(
                "Init container {} of {} {clause}",
                container.name,
                workload.title()
            ),
        )
        .detail(if message.is_set() {
            format!("It last said: {}.", summary(&message.string()))
        } else {
            "The pod's own containers cannot start until it has.".into()
        })
        .quote(message.cite(), "")
        .quote(proof.cite(), "")
        .quote(container.status.at("state/waiting/message").cite(), "")
        .quote(
            container
                .spec
                .get("command")
                .items()
                .chain(container.spec.get("args").items())
                .last()
                .and_then(Field::cite),
            "its command",
        )
        .next_step(format!("Read why: {}.", logs_of(workload, pod, container)));
    Some(if container.is_crashing() {
        finding
    } else {
        finding.symptom_only()
    })
}
