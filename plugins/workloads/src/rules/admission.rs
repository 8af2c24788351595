//! Pods that the API server refuses to create.

use whydown_sdk::prelude::*;
use whydown_text::{after, kubectl, qualified, word_after};

use super::{effects, rule};
use crate::model::Cluster;
use crate::model::workload::Workload;
use crate::read::notices::Notice;
use crate::read::object::Object;
use crate::read::store::CONTROLLERS;
use crate::report::{Quoting, Report};
use crate::words::{between, json_string, summary};

pub(super) const RULES: &[Rule] = &[
    SERVICE_ACCOUNT_MISSING,
    POD_SECURITY,
    LIMIT_RANGE,
    WEBHOOK_NO_BACKEND,
    CREATION_REFUSED,
];

const SERVICE_ACCOUNT_MISSING: Rule = rule("service-account-missing", "A workload's ServiceAccount does not exist")
    .meaning("The pod template names a ServiceAccount that its namespace lacks, so the API server refuses every pod.")
    .look_alikes("The same Event comes for a moment when a Deployment is applied before its ServiceAccount. It counts only while pods are missing.")
    .next_steps(&["Create the ServiceAccount, or correct `serviceAccountName`."])
    .sources(&["kubernetes/kubernetes v1.36, plugin/pkg/admission/serviceaccount/admission.go"])
    .examples(&[
        alarm!(refused!(r#"pods "web-6f8c-" is forbidden: error looking up service account shop/webb: serviceaccount "webb" not found"#)),
        quiet!(
            object!("ReplicaSet", "web", "spec: {replicas: 1}\nstatus: {replicas: 1}"),
            event!("ReplicaSet", "web", "FailedCreate", 3, r#"Error creating: pods "web-" is forbidden: error looking up service account shop/web: serviceaccount "web" not found"#),
        ),
    ]);

pub(super) const POD_SECURITY: Rule = rule("pod-security", "A pod's security settings are not allowed")
    .explains(effects!["job-failed", "openshift/scc-denies-pod"])
    .meaning("Pod Security admission, a SecurityContextConstraint or a PodSecurityPolicy refuses the pod, or the kubelet will not start an image that runs as root under `runAsNonRoot`.")
    .look_alikes("\"would violate PodSecurity\" is a warning, and the pod is made.")
    .next_steps(&["Set the `securityContext` fields that the message lists."])
    .sources(&["kubernetes/pod-security-admission v0.36, admission/admission.go", "kubernetes/kubernetes v1.36, pkg/kubelet/kuberuntime/security_context_others.go"])
    .examples(&[
        alarm!(refused!(r#"pods "web-6f8c-x2x4z" is forbidden: violates PodSecurity "baseline:latest": privileged (container "app" must not set securityContext.privileged=true)"#)),
        alarm!(pod!("web", "image: web", status!(waiting "CreateContainerConfigError", "container has runAsNonRoot and image will run as root"))),
        quiet!(r#"Warning: would violate PodSecurity "restricted:latest": allowPrivilegeEscalation != false"#),
    ]);

const LIMIT_RANGE: Rule = rule("limit-range", "A pod's resources are outside a LimitRange")
    .meaning("A LimitRange sets the least and the most that a container may ask for in its namespace, and the pod template is outside that.")
    .look_alikes("A quota bounds the sum over a namespace: `workloads/quota-exceeded`.")
    .next_steps(&["Bring the container's requests and limits within the range, or widen it."])
    .sources(&["kubernetes/kubernetes v1.36, plugin/pkg/admission/limitranger/admission.go"])
    .examples(&[
        alarm!(refused!(r#"pods "web-6f8c-x2x4z" is forbidden: maximum memory usage per Container is 256Mi, but limit is 1Gi"#)),
        quiet!(refused!(r#"pods "web-6f8c-x2x4z" is forbidden: exceeded quota: team, requested: limits.memory=1Gi, used: limits.memory=0, limited: limits.memory=256Mi"#)),
    ]);

const WEBHOOK_NO_BACKEND: Rule = rule("webhook-no-backend", "An admission webhook has nothing behind it, so pods cannot be made")
    .reach(Reach::Cluster)
    .explains(effects!["job-failed", "control-plane/webhook-no-backend"])
    .meaning("A webhook that fails closed names a Service that is gone or has no ready pod. The API server then refuses all that the webhook covers.")
    .look_alikes("A webhook that answers and says no is `workloads/creation-refused`. A timeout or a TLS error is a fault of the network or of its certificate.")
    .next_steps(&["Bring the webhook's pods back, or delete its configuration if its product was removed."])
    .collect("`kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations -o yaml`, with the Services, pods and Events.")
    .sources(&["kubernetes/apiserver v0.36, pkg/util/webhook/error.go", "k8sgpt-ai/k8sgpt 05247a8, pkg/analyzer/validating_webhook.go"])
    .examples(&[
        alarm!(refused!(r#"Internal error occurred: failed calling webhook "pods.policy.test": failed to call webhook: Post "https://policy.guard.svc:443/validate?timeout=10s": service "policy" not found"#)),
        quiet!(refused!(r#"Internal error occurred: failed calling webhook "pods.policy.test": failed to call webhook: Post "https://policy.guard.svc:443/validate?timeout=10s": context deadline exceeded"#)),
        // Its pods were not collected.
        quiet!(
            refused!(r#"failed calling webhook "pods.policy.test": Post "https://policy.shop.svc:443/validate": x509: certificate has expired"#),
            service!("policy", "policy", "port: 443"),
            object!("Deployment", "policy", "spec: {template: {metadata: {labels: {app: policy}}}}"),
        ),
    ]);

const CREATION_REFUSED: Rule = rule("creation-refused", "The API server refuses a workload's pods")
    .explains(effects!["job-failed", "control-plane/admission-denied"])
    .meaning("An admission policy denies the pod, the pod is invalid, or it names a PriorityClass or a RuntimeClass that does not exist. The pod template has to change as the message says.")
    .look_alikes("Quotas, LimitRanges, ServiceAccounts and pod security have rules of their own. An API server or a webhook that does not answer refuses nothing.")
    .next_steps(&["Change the pod template as the message says."])
    .sources(&["kubernetes/apiserver v0.36, pkg/admission/plugin/webhook/errors/statuserror.go and policy/validating/dispatcher.go", "kubernetes/kubernetes v1.36, plugin/pkg/admission/{priority,runtimeclass}/admission.go"])
    .examples(&[
        alarm!(refused!(r#"admission webhook "labels.policy.test" denied the request: the label team is required"#)),
        alarm!(refused!(r#"pods "web-6f8c-" is forbidden: no PriorityClass with name urgent was found"#)),
        quiet!(refused!("etcdserver: request timed out")),
    ]);

/// Why a controller that is short of pods last failed to make one.
pub(super) struct Refusal<'c, 'a> {
    pub(super) workload: &'c Workload<'a>,
    pub(super) notice: Notice,
}

/// `None` if its counts are not known.
pub(super) fn is_short(controller: &Object) -> Option<bool> {
    let count = |path: &str| controller.state(path).number();
    let (wanted, made) = match controller.kind {
        "DaemonSet" => (
            count("status/desiredNumberScheduled")?,
            count("status/currentNumberScheduled"),
        ),
        "Job" | "CronJob" => {
            let has_run = ["status/active", "status/succeeded", "status/conditions"]
                .iter()
                .any(|path| !matches!(controller.state(path).text(), "" | "0"));
            return controller
                .is_live()
                .then_some(!has_run && controller.kind == "Job");
        }
        "Deployment" => (count("spec/replicas")?, count("status/updatedReplicas")),
        _ => (
            count("spec/replicas")?,
            count("status/replicas").or(count("status/readyReplicas")),
        ),
    };
    Some(made.unwrap_or(0) < wanted)
}

pub(super) fn refusals<'c, 'a>(cluster: &'c Cluster<'a>) -> Vec<Refusal<'c, 'a>> {
    let mut found = Vec::new();
    for kind in CONTROLLERS {
        for controller in cluster.store.all(kind) {
            let failure = controller.condition("ReplicaFailure");
            let is_short = is_short(controller) == Some(true);
            let event = is_short
                .then(|| cluster.notice(controller, &["FailedCreate"]))
                .flatten();
            let notice = event.cloned().or_else(|| {
                Notice::of_field(failure.get("message")).filter(|_| failure.get("status").is_true())
            });
            if let Some(notice) = notice {
                found.extend(
                    cluster
                        .workload_of(controller)
                        .map(|workload| Refusal { workload, notice }),
                );
            }
        }
        for noticed in cluster
            .notices
            .all(kind)
            .filter(|it| cluster.is_unknown(&it.object))
        {
            let notice = cluster
                .notice(&noticed.object, &["FailedCreate"])
                .filter(|it| cluster.stands(it, &noticed.object));
            let Some((workload, notice)) = cluster.workload_of(&noticed.object).zip(notice) else {
                continue;
            };
            let has_its_pods = workload
                .pods
                .iter()
                .any(|pod| pod.name.starts_with(&*noticed.object.name));
            if workload.object.and_then(is_short).unwrap_or(!has_its_pods) {
                found.push(Refusal {
                    workload,
                    notice: notice.clone(),
                });
            }
        }
    }
    found
}

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    for Refusal { workload, notice } in refusals(cluster) {
        let finding = if let Some(name) = word_after(&notice.message, "serviceaccount ")
            .filter(|_| notice.says(&["error looking up service account"]))
        {
            if cluster
                .store
                .find("ServiceAccount", workload.namespace, name)
                .is_some()
            {
                continue;
            }
            service_account_missing(cluster, workload, name, Some(&notice))
        } else if notice.says(&[
            "violates PodSecurity",
            "any security context constraint",
            "pod security policy",
        ]) {
            pod_security(workload, &notice)
        } else if notice.says(&[" usage per ", "limit to request ratio per"]) {
            limit_range(cluster, workload, &notice)
        } else if notice.says(&["failed calling webhook"]) {
            webhook_no_backend(cluster, workload, &notice, report);
            continue;
        } else if notice.says(&[
            "denied the request",
            "denied request",
            "no PriorityClass",
            "pod rejected: ",
            "\" is invalid: ",
        ]) {
            workload
                .finding(
                    &CREATION_REFUSED,
                    format!("The API server refuses the pods of {}", workload.title()),
                )
                .detail(format!("It says: {}.", reason(&notice)))
                .notice(Some(&notice))
                .next_step(format!(
                    "Change the pod template as the message says, or create what it names: {}.",
                    workload.edit()
                ))
        } else {
            continue;
        };
        report.add(finding);
    }
    for workload in cluster
        .workloads
        .iter()
        .filter(|it| it.pods.is_empty() && it.object.and_then(is_short) == Some(true))
    {
        let name = workload.template("spec/serviceAccountName").text();
        if !name.is_empty()
            && !report.has_cause(workload)
            && cluster
                .store
                .lacks("ServiceAccount", workload.namespace, name)
        {
            let finding = service_account_missing(cluster, workload, name, None);
            report.add(finding.likely(
                "That this is why it has no pods. Its `FailedCreate` Events would show it.",
            ));
        }
    }
}

/// The message, without the name of the pod that was not made.
fn reason(notice: &Notice) -> String {
    summary(
        after(&notice.message, "is forbidden: ")
            .or(after(&notice.message, "Error creating: "))
            .unwrap_or(&notice.message),
    )
}

fn service_account_missing(
    cluster: &Cluster<'_>,
    workload: &Workload<'_>,
    name: &str,
    notice: Option<&Notice>,
) -> Finding {
    let mut finding = workload
        .finding(
            &SERVICE_ACCOUNT_MISSING,
            format!(
                "The pods of {} cannot be made: ServiceAccount {name} does not exist",
                workload.title()
            ),
        )
        .subject("service-account", name)
        .notice(notice)
        .quote(
            workload.template("spec/serviceAccountName").cite(),
            "the pod template",
        );
    let (kind, namespace) = ("ServiceAccount", workload.namespace);
    let namesake = || cluster.store.find(kind, namespace, workload.name);
    if let Some(meant) = cluster.near(kind, namespace, name).or_else(namesake) {
        let patch = workload.patch(&format!(
            r#""serviceAccountName":{}"#,
            json_string(&meant.name)
        ));
        finding = finding
            .detail(format!("The namespace has one named {}.", meant.name))
            .next_step(format!("If {} is meant: {patch}.", meant.name));
    }
    let create = kubectl(workload.namespace, "create serviceaccount", &[name]);
    finding.next_step(format!(
        "To create it: {create}. It needs its RoleBindings too."
    ))
}

fn pod_security(workload: &Workload<'_>, notice: &Notice) -> Finding {
    let level = word_after(&notice.message, "violates PodSecurity ");
    let policy = level.map_or("the cluster's security constraints".into(), |level| {
        format!("the {level} level of pod security")
    });
    let finding = workload
        .finding(
            &POD_SECURITY,
            format!(
                "The pods of {} are refused under {policy}",
                workload.title()
            ),
        )
        .detail(format!("The API server says: {}.", reason(notice)))
        .notice(Some(notice))
        .next_step(format!(
            "Set the fields that the message lists: {}.",
            workload.edit()
        ));
    match level {
        Some(_) if !workload.namespace.is_empty() => finding.next_step(format!(
            "If it needs those rights, run it in a namespace whose `pod-security.kubernetes.io/enforce` label allows them: {} shows the present one.",
            kubectl("", "get namespace --show-labels", &[workload.namespace])
        )),
        _ => finding,
    }
}

fn limit_range(cluster: &Cluster<'_>, workload: &Workload<'_>, notice: &Notice) -> Finding {
    let message = &notice.message;
    let resource = ["maximum ", "minimum "]
        .iter()
        .find_map(|bound| word_after(message, bound))
        .unwrap_or("resources");
    let range = cluster
        .policies("LimitRange", workload.namespace)
        .first()
        .copied();
    let asked = workload
        .template("spec/containers")
        .first()
        .get("resources");
    let change = range.map_or_else(
        || kubectl(workload.namespace, "describe limitrange", &[]),
        |it| kubectl(workload.namespace, "edit limitrange", &[&it.name]),
    );
    workload
        .finding(
            &LIMIT_RANGE,
            format!(
                "A LimitRange refuses the {resource} that {} asks for",
                workload.title()
            ),
        )
        .subject("resource", resource)
        .detail(format!("The API server says: {}.", reason(notice)))
        .notice(Some(notice))
        .quote(
            asked
                .get("limits")
                .get(resource)
                .or(asked.get("requests").get(resource))
                .cite(),
            "the pod template",
        )
        .quote(range.and_then(Object::cite_name), "the LimitRange")
        .next_step(format!(
            "Bring the containers' `resources` within the range: {}.",
            workload.edit()
        ))
        .next_step(format!("Or widen the range: {change}."))
}

fn webhook_no_backend(
    cluster: &Cluster<'_>,
    refused: &Workload<'_>,
    notice: &Notice,
    report: &mut Report<'_>,
) {
    let webhook = word_after(&notice.message, "failed calling webhook ").unwrap_or_default();
    let mut host = between(&notice.message, "https://", ".svc")
        .unwrap_or_default()
        .split('.');
    let (name, namespace) = (
        host.next().unwrap_or_default(),
        host.next().unwrap_or_default(),
    );
    let service = cluster.service_named(namespace, name);
    let is_gone = service.is_none() && notice.says(&["\" not found"]);
    if !is_gone
        && !service.map_or(notice.says(&["no endpoints available"]), |it| {
            it.is_down()
                || it.has_endpoints.is_none()
                    && it.ready_pods == 0
                    && notice.says(&["no endpoints available", "connection refused"])
        })
    {
        return;
    }
    let state = if is_gone {
        "does not exist"
    } else {
        "has no ready pod"
    };
    let mut finding = Finding::new(&WEBHOOK_NO_BACKEND)
        .title(format!("No pod can be made past webhook {webhook}: its Service {} {state}", qualified(namespace, name)))
        .detail(format!("The webhook fails closed, so the API server refuses what it covers, such as the pods of {}.", refused.title()))
        .subject("webhook", webhook)
        .notice(Some(notice))
        .next_step(format!("Bring its backend back. See what is left of it: {}.", kubectl(namespace, "get services,deployments,pods", &[])));
    let kinds = [
        "ValidatingWebhookConfiguration",
        "MutatingWebhookConfiguration",
    ];
    for configuration in kinds.into_iter().flat_map(|kind| cluster.store.all(kind)) {
        let entry = configuration.setting("webhooks").item_with("name", webhook);
        if entry.is_set() {
            let delete = kubectl(
                "",
                "delete",
                &[
                    &configuration.kind.to_ascii_lowercase(),
                    &configuration.name,
                ],
            );
            finding = finding
                .quote(entry.at("clientConfig/service/name").cite(), "the webhook's Service")
                .quote(entry.get("failurePolicy").cite(), "")
                .next_step(format!("If its product was removed, delete what it left behind: {delete}. Nothing then enforces its policy."));
        }
    }
    let own = [("webhook", webhook)];
    report.relate(&refused.subjects(), "needs", &own, &finding);
    for backend in service
        .iter()
        .flat_map(|it| &it.backends)
        .map(|at| &cluster.workloads[*at])
    {
        // Its pods may be the very ones that it keeps from being made.
        if !backend.pods.is_empty() {
            finding = finding.symptom_only();
            report.relate(&own, "blames", &backend.subjects(), &finding);
        }
    }
    report.add(finding);
}
