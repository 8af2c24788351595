//! Containers that the kubelet cannot start or keep running. `limits` words what their own limits do to them.

use whydown_sdk::prelude::*;
use whydown_text::{after, kubectl, word_after};

use super::admission::POD_SECURITY;
use super::limits::{MEMORY_LIMIT, STORAGE_LIMIT, evicted, out_of_memory};
use super::{effects, quota, rule};
use crate::model::pod::{Container, Pod};
use crate::model::quantity::{MEBIBYTE, amount};
use crate::model::workload::Workload;
use crate::model::{Cluster, MINUTE};
use crate::read::field::Field;
use crate::read::notices::Notice;
use crate::report::{Quoting, Report};
use crate::words::{between, json_string, summary};

pub(super) const RULES: &[Rule] = &[
    CONFIG_MISSING,
    INVALID_IMAGE_NAME,
    BAD_COMMAND,
    MEMORY_LIMIT,
    STORAGE_LIMIT,
];

/// Less than a runtime needs to set a container up.
const TINY_MEMORY: u128 = 16 * MEBIBYTE;

const CONFIG_MISSING: Rule = rule("config-missing", "A Secret, ConfigMap or key that a pod needs does not exist")
    .meaning("A variable or a volume of the pod comes from a Secret or a ConfigMap that its namespace lacks, or that lacks the key. The kubelet keeps trying, and starts the container once it is there.")
    .look_alikes("Operators create some Secrets a moment after the pod. \"failed to sync secret cache\" is the kubelet's trouble with the API server.")
    .next_steps(&["Create what is missing, or correct the reference."])
    .common()
    .sources(&["kubernetes/kubernetes v1.36, pkg/kubelet/kubelet_pods.go and pkg/volume/{secret,configmap}"])
    .examples(&[
        alarm!(pod!("web", "envFrom: [{secretRef: {name: db-login}}]", status!(waiting "CreateContainerConfigError", r#"secret "db-login" not found"#))),
        alarm!(pod!("web", "image: web", status!(waiting "CreateContainerConfigError", "couldn''t find key url in ConfigMap shop/web"))),
        quiet!(pod!("web", "image: web", status!(ready)), event!("Pod", "web", "FailedMount", 4, r#"MountVolume.SetUp failed for volume "tls" : secret "web-tls" not found"#)),
    ]);

const INVALID_IMAGE_NAME: Rule = rule("invalid-image-name", "A container's image name is not valid")
    .explains(effects!["job-failed", "image-pull/back-off"])
    .meaning("The kubelet cannot parse the image reference, so no registry is asked. It has capitals, a space, an empty tag, or a variable that was never expanded.")
    .look_alikes("A valid name that the registry does not know is `image-pull/not-found`.")
    .next_steps(&["Correct the image name."])
    .sources(&["kubernetes/kubernetes v1.36, pkg/kubelet/images/image_manager.go"])
    .examples(&[
        alarm!(pod!("web", "image: '${REGISTRY}/web'", status!(waiting "InvalidImageName", r#"Failed to apply default image tag "${REGISTRY}/web": invalid reference format"#))),
        quiet!(pod!("web", "image: shop/web:9", status!(waiting "ErrImagePull", "manifest unknown"))),
    ]);

const BAD_COMMAND: Rule = rule("bad-command", "A container's command cannot be run")
    .explains(effects!["job-failed", "init-container-failing", "general/program-exits"])
    .meaning("The image has no such program, or it may not be executed. The runtime says so, or a shell exits with 127 or 126.")
    .look_alikes("A program that starts and then exits has a reason in its log. A probe's missing command is `workloads/probe-failing`.")
    .next_steps(&["Correct `command`, or use an image that has the program."])
    .sources(&["containerd/containerd, internal/cri/server/helpers.go", "k8sgpt-ai/k8sgpt 05247a8, pkg/analyzer/pod.go"])
    .examples(&[
        alarm!(pod!("web", "command: [servr]", status!(ended r#"exitCode: 128, reason: StartError, message: 'unable to start container process: exec: "servr": executable file not found in $PATH'"#))),
        quiet!(pod!("web", "command: [server]", status!(crashing))),
    ]);

/// What the kubelet says about a container that is not ready.
struct Complaint<'a> {
    /// Unknown for an Event that names none in a pod of several.
    container: Option<Container<'a>>,
    notice: Notice,
}

fn complaints<'a>(pod: &Pod<'a>) -> Vec<Complaint<'a>> {
    let containers = Vec::from_iter(pod.containers().into_iter().filter(|it| !it.is_ready()));
    let mut found = Vec::new();
    for container in &containers {
        let messages = [
            container.status.at("state/waiting/message"),
            container.ending().get("message"),
        ];
        found.extend(
            messages
                .into_iter()
                .filter_map(Notice::of_field)
                .map(|notice| Complaint {
                    container: Some(*container),
                    notice,
                }),
        );
    }
    let waits_for = |reasons: &[&str]| {
        let is_among = |reason: &str| reasons.iter().any(|it| reason.contains(it));
        let states = containers
            .iter()
            .map(|it| it.status.text_at("state/waiting/reason"));
        pod.is_hearsay() || states.chain([pod.shown_status().text()]).any(is_among)
    };
    for notice in &pod.notices {
        let holds = match notice.reason {
            // A later step of starting shows that an earlier one has passed.
            "FailedMount" | "FailedCreatePodSandBox" => {
                let is_later_step = |other: &&Notice| {
                    matches!(other.reason, "FailedCreatePodSandBox" | "Failed")
                        && other.reason != notice.reason
                        && notice.is_before(other)
                };
                waits_for(&["ContainerCreating", "PodInitializing", "Init:0/"])
                    && !pod.notices.iter().any(is_later_step)
            }
            "Failed" | "InspectFailed" => {
                waits_for(&["Error", "InvalidImageName"])
                    || (waits_for(&["CrashLoop"]) && notice.says(&["OCI runtime"]))
            }
            _ => false,
        };
        let named = containers.iter().find(|it| it.name == &*notice.container);
        let container = named
            .or(containers.first().filter(|_| containers.len() == 1))
            .copied();
        found.extend(holds.then(|| Complaint {
            container,
            notice: (*notice).clone(),
        }));
    }
    found
}

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    for workload in &cluster.workloads {
        for pod in workload.unwell.iter().filter(|pod| !pod.is_unscheduled()) {
            let mut findings = Vec::new();
            for complaint in complaints(pod) {
                findings.extend(config_missing(cluster, workload, pod, &complaint, report));
                findings.extend(cannot_start(workload, pod, &complaint));
            }
            findings.extend(
                pod.containers()
                    .iter()
                    .filter_map(|it| by_state(cluster, workload, pod, it)),
            );
            findings.extend(evicted(workload, pod));
            for finding in findings {
                report.add_for(
                    pod,
                    finding.quote(pod.object.state("printed/status").cite(), ""),
                );
            }
        }
    }
}

/// `container app of shop/web`, or the workload alone if the container is not known.
pub(super) fn container_of(workload: &Workload<'_>, name: &str) -> String {
    if name.is_empty() {
        format!("A container of {}", workload.title())
    } else {
        format!("Container {name} of {}", workload.title())
    }
}

impl Complaint<'_> {
    fn whose(&self, workload: &Workload<'_>) -> String {
        container_of(
            workload,
            self.container.map_or(&self.notice.container, |it| it.name),
        )
    }
}

/// The first field below one that has this text.
fn find_text<'a>(field: Field<'a>, text: &str) -> Option<Field<'a>> {
    field.members().find_map(|(key, inner)| {
        let refers = matches!(key, "secretName" | "key")
            || (key == "name"
                && field.members().all(|(key, _)| {
                    matches!(key, "name" | "key" | "optional" | "items" | "defaultMode")
                }));
        if refers && inner.text() == text {
            Some(inner)
        } else {
            find_text(inner, text)
        }
    })
}

fn config_missing(
    cluster: &Cluster<'_>,
    workload: &Workload<'_>,
    pod: &Pod<'_>,
    complaint: &Complaint<'_>,
    report: &mut Report<'_>,
) -> Option<Finding> {
    let (message, namespace) = (&*complaint.notice.message, workload.namespace);
    let kind = if complaint
        .notice
        .says(&["secret \"", " in Secret ", "secret key", "secrets \""])
    {
        "Secret"
    } else {
        "ConfigMap"
    };
    let lower = kind.to_ascii_lowercase();
    let key = [
        "ouldn't find key ",
        "non-existent secret key: ",
        "non-existent config key: ",
    ]
    .iter()
    .find_map(|it| word_after(message, it));
    let name = match key {
        Some(_) => after(message, &format!(" in {kind} "))
            .and_then(|rest| word_after(rest, "/"))
            .unwrap_or_else(|| {
                let volume = pod.spec("volumes").item_with(
                    "name",
                    word_after(message, "for volume ").unwrap_or_default(),
                );
                volume
                    .at("secret/secretName")
                    .or(volume.at("configMap/name"))
                    .text()
            }),
        None if message.contains("\" not found") => word_after(message, &format!("{lower} \""))
            .or(word_after(message, &format!("{lower}s \"")))?,
        None => return None,
    };
    // The controller manager gives one to each namespace, and operators make the platform's.
    if key.is_none()
        && (name == "kube-root-ca.crt" || cluster.store.find(kind, namespace, name).is_some())
    {
        return None;
    }
    let lack = key.map_or_else(
        || format!("{kind} {name} does not exist"),
        |key| format!("{kind} {name} has no key {key}"),
    );
    let reference = ["containers", "initContainers", "volumes"]
        .iter()
        .find_map(|list| find_text(pod.spec(list), key.unwrap_or(name)));
    let mut finding = workload
        .finding(
            &CONFIG_MISSING,
            format!("The pods of {} cannot start: {lack}", workload.title()),
        )
        .subject(&lower, name)
        .notice(Some(&complaint.notice))
        .quote(reference.and_then(Field::cite), "the reference");
    if workload.is_platform()
        || (complaint.notice.reason == "FailedMount" && complaint.notice.count < 3)
    {
        finding = finding.symptom_only();
    }
    if let Some(key) = key {
        let patch = format!(
            r#"{{"{}":{{{}:"VALUE"}}}}"#,
            if kind == "Secret" {
                "stringData"
            } else {
                "data"
            },
            json_string(key)
        );
        return Some(
            finding
                .next_step(format!(
                    "See which keys it has, with {}, and correct the reference: {}.",
                    kubectl(namespace, "describe", &[&lower, name]),
                    workload.edit()
                ))
                .next_step(format!(
                    "Or add the key: {}.",
                    kubectl(namespace, "patch {} {} -p", &[&lower, name, &patch])
                )),
        );
    }
    if let Some(shortage) = quota::shortage(cluster, kind, namespace, name) {
        shortage.report(
            &format!("{kind} {name}"),
            complaint.notice.proof.clone(),
            Some(workload),
            report,
        );
    }
    if let Some(meant) = cluster.near(kind, namespace, name) {
        finding = finding
            .detail(format!("The namespace has one named {}.", meant.name))
            .next_step(format!(
                "If {} is meant, correct the reference: {}.",
                meant.name,
                workload.edit()
            ));
    }
    let create = kubectl(
        namespace,
        if kind == "Secret" {
            "create secret generic {} --from-literal=KEY=VALUE"
        } else {
            "create configmap {} --from-literal=KEY=VALUE"
        },
        &[name],
    );
    Some(finding.next_step(format!(
        "To create it: {create}. The pods then start by themselves."
    )))
}

fn cannot_start(
    workload: &Workload<'_>,
    pod: &Pod<'_>,
    complaint: &Complaint<'_>,
) -> Option<Finding> {
    let (notice, container) = (&complaint.notice, complaint.container);
    let (message, whose) = (&*notice.message, complaint.whose(workload));
    let change = |members: &str| {
        container.map_or_else(
            || workload.edit(),
            |it| workload.patch_container(&it, members),
        )
    };
    let spec = container.map(|it| it.spec).unwrap_or_default();
    let tiniest = pod
        .containers()
        .into_iter()
        .filter(|it| it.limit("memory").is_set())
        .min_by_key(|it| amount(it.limit("memory").text()));
    let is_tiny = tiniest.is_some_and(|it| amount(it.limit("memory").text()) <= Some(TINY_MEMORY));
    let finding = if notice.says(&["default image tag", "InvalidImageName"]) {
        let image = between(message, "default image tag \"", "\"").unwrap_or(spec.text_at("image"));
        invalid_image(workload, &whose, image, &change(r#""image":"IMAGE""#))
    } else if notice.says(&["runAsNonRoot", "runAsUser breaks non-root"]) {
        workload
            .finding(
                &POD_SECURITY,
                format!("{whose} must not run as root, and its image has no other numeric user"),
            )
            .next_step(format!(
                "Give it a user that the image can run as: {}.",
                change(r#""securityContext":{"runAsUser":1000}"#)
            ))
    } else if notice.says(&[
        "OOM-killed",
        "memory limit too low",
        "too low; should be at least",
        "inimum memory limit",
    ]) || (is_tiny
        && notice.says(&["OCI runtime", "shim task", "cannot allocate memory"]))
    {
        out_of_memory(workload, container.or(tiniest), "cannot even start within")
    } else if let Some(program) = word_of_exec(message) {
        let lack = if notice.says(&["permission denied", "is a directory"]) {
            "it may not be executed"
        } else {
            "the image has no such file"
        };
        workload
            .finding(
                &BAD_COMMAND,
                format!("{whose} cannot run {program}: {lack}"),
            )
            .next_step(format!(
                "Name a program that the image has: {}.",
                change(r#""command":["PROGRAM"]"#)
            ))
    } else {
        return None;
    };
    let finding = match finding.rule {
        "invalid-image-name" => finding
            .notice(Some(notice))
            .quote(spec.get("image").cite(), ""),
        "bad-command" => finding
            .notice(Some(notice))
            .quote(spec.get("command").first().cite(), "the command"),
        _ => finding.notice(Some(notice)),
    };
    Some(finding.detail(format!(
            "The kubelet says: {}.",
            summary(
                message
                    .rsplit("container process: ")
                    .next()
                    .unwrap_or(message)
            )
        )))
}

/// runc's `exec: "name": ...`, or crun's ``executable file `name` not found``.
fn word_of_exec(message: &str) -> Option<&str> {
    let is_about_a_file = crate::words::has_any(
        message,
        &[
            "not found",
            "no such file",
            "permission denied",
            "is a directory",
        ],
    );
    let program = between(message, "exec: \"", "\"")
        .or(between(message, "exec: \\\"", "\\"))
        .or(between(message, "executable file `", "`"));
    program.filter(|_| is_about_a_file)
}

fn invalid_image(workload: &Workload<'_>, whose: &str, image: &str, change: &str) -> Finding {
    let hint = if image.contains(['$', '{', '<']) {
        "A placeholder was never filled in: Kubernetes expands none in an image name. "
    } else {
        ""
    };
    workload
        .finding(
            &INVALID_IMAGE_NAME,
            format!(
                "{whose} has an invalid image name{}{image}",
                if image.is_empty() { "" } else { ": " }
            ),
        )
        .next_step(format!(
            "{hint}Set the name as `registry/repository:tag`, in lower case: {change}."
        ))
}

/// Faults that a container's state shows with no message.
fn by_state(
    cluster: &Cluster<'_>,
    workload: &Workload<'_>,
    pod: &Pod<'_>,
    container: &Container<'_>,
) -> Option<Finding> {
    let (ending, shown) = (container.ending(), pod.shown_status().text());
    let (whose, code) = (
        container_of(workload, container.name),
        ending.get("exitCode"),
    );
    let may_have_a_limit = container.limit("memory").is_set()
        || !container.spec.get("resources").is_known() && !pod.object.is_whole();
    if (ending.text_at("reason") == "OOMKilled" || shown.ends_with("OOMKilled")) && may_have_a_limit
    {
        let is_recent = cluster
            .since(ending.get("finishedAt").time())
            .is_some_and(|ago| ago < 10 * MINUTE);
        let goes_on = !container.is_ready() || (container.restarts() >= 2 && is_recent);
        let mut finding = out_of_memory(workload, Some(*container), "keeps being killed at")
            .quote(ending.get("reason").cite(), "");
        finding.evidence.reverse();
        return goes_on.then_some(finding.detail(format!(
            "It has been restarted {}.",
            whydown_text::times(container.restarts())
        )));
    }
    // Under cgroup v1 the kernel may kill only a child, and the runtime then reports a plain error.
    let has_a_killing_probe = ["livenessProbe", "startupProbe"]
        .iter()
        .any(|probe| container.spec.get(probe).is_set());
    if code.text() == "137"
        && container.is_crashing()
        && container.restarts() >= 2
        && container.limit("memory").is_set()
        && !has_a_killing_probe
        && !workload.is_platform()
    {
        let finding = out_of_memory(workload, Some(*container), "keeps being killed, likely at")
            .quote(code.cite(), "SIGKILL");
        return Some(
            finding
                .likely("That the kernel killed it for memory. `dmesg` on its node would show it."),
        );
    }
    if container.status.text_at("state/waiting/reason") == "InvalidImageName" {
        let (image, patch) = (
            container.spec.get("image"),
            workload.patch_container(container, r#""image":"IMAGE""#),
        );
        return Some(
            invalid_image(workload, &whose, image.text(), &patch)
                .quote(container.status.at("state/waiting/reason").cite(), "")
                .quote(image.cite(), ""),
        );
    }
    let lack = match code.text() {
        "127" => "was not found",
        "126" => "may not be executed",
        _ => return None,
    };
    let command = container
        .spec
        .get("command")
        .items()
        .chain(container.spec.get("args").items())
        .last();
    let finding = workload
        .finding(
            &BAD_COMMAND,
            format!("{whose} exits with {}: a command {lack}", code.text()),
        )
        .likely("Which command it is. The last line of the container's log names it.")
        .quote(code.cite(), "as a shell ends then")
        .quote(command.and_then(Field::cite), "the command")
        .next_step(format!(
            "Read which it is, with {}, and correct it: {}.",
            logs_of(workload, pod, container),
            workload.edit()
        ));
    (container.is_crashing() && !workload.is_platform()).then_some(finding)
}

/// The command that shows why a container last ended.
pub(super) fn logs_of(workload: &Workload<'_>, pod: &Pod<'_>, container: &Container<'_>) -> String {
    let verb = if container.restarts() > 0 {
        "logs --previous"
    } else {
        "logs"
    };
    match container.name {
        "" => kubectl(workload.namespace, verb, &[&pod.object.name]),
        name => kubectl(
            workload.namespace,
            &[verb, " {} -c"].concat(),
            &[&pod.object.name, name],
        ),
    }
}
