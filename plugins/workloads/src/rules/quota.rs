//! Quotas that refuse objects, or are used up while something that they cover is missing.

use std::collections::{BTreeMap, BTreeSet};

use whydown_sdk::prelude::*;
use whydown_text::{after, kubectl, qualified, word_after};

use super::admission::{Refusal, is_short, refusals};
use super::{effects, rule};
use crate::model::Cluster;
use crate::model::quantity::{Amount, amount, show};
use crate::model::workload::Workload;
use crate::read::object::Object;
use crate::read::store::plural;
use crate::report::{Quoting, Report};
use crate::words::{between, json_string, list, summary};

pub(super) const RULES: &[Rule] = &[QUOTA_EXCEEDED];

const QUOTA_EXCEEDED: Rule = rule("quota-exceeded", "A quota refuses what a workload needs")
    .explains(effects!["job-failed", "claim-missing", "config-missing", "unknown-address", "route-backend"])
    .meaning("A ResourceQuota refuses a pod, or has no room for a Service, claim, Secret or ConfigMap that is declared or needed and does not exist. Only pods leave an Event: the rest is refused to whoever applies it.")
    .look_alikes("A quota that is merely full harms nothing. Nodes that have no room are `workloads/insufficient-resources`.")
    .next_steps(&["Raise the quota, or free some of it."])
    .collect("`kubectl get resourcequotas,replicasets,events -A -o yaml`, and the manifests that were applied.")
    .sources(&["kubernetes/apiserver v0.36, pkg/admission/plugin/resourcequota/controller.go"])
    .examples(&[
        alarm!(refused!(r#"pods "web-6f8c-x2x4z" is forbidden: exceeded quota: team, requested: pods=1, used: pods=3, limited: pods=3"#)),
        alarm!(
            object!("ResourceQuota", "team", "status: {hard: {services: '2'}, used: {services: '2'}}"),
            service!("web", "web", "port: 80"),
            service!("db", "db", "port: 5432"),
            "---\napiVersion: v1\nkind: Service\nmetadata: {name: cart, namespace: shop}\nspec: {ports: [{port: 80}]}\n",
        ),
        quiet!(object!("ResourceQuota", "team", "status: {hard: {services: '1'}, used: {services: '1'}}"), service!("web", "web", "port: 80")),
        quiet!(
            object!("ResourceQuota", "team", "spec: {scopes: [BestEffort]}\nstatus: {hard: {pods: '0'}, used: {pods: '0'}}"),
            object!("Deployment", "web", "spec: {replicas: 2}\nstatus: {updatedReplicas: 1}"),
        ),
    ]);

/// One resource of a quota, of which more is asked than it has left.
pub(super) struct Shortage<'a> {
    quota: &'a Object,
    resource: &'a str,
    needed: Amount,
}

/// What would keep one more object of a kind from being made. Its manifest, if there is one, tells its size.
pub(super) fn shortage<'a>(
    cluster: &Cluster<'a>,
    kind: &str,
    namespace: &str,
    name: &str,
) -> Option<Shortage<'a>> {
    let manifest = cluster.store.declared(kind, namespace, name);
    let declared = |path: &str| manifest.map_or("", |it| it.declared(path).text());
    let plural = plural(kind);
    let asked = |resource: &str| match resource
        .trim_start_matches("count/")
        .trim_end_matches(".apps")
    {
        counted if counted == plural => Some(1000),
        "services.loadbalancers" if declared("spec/type") == "LoadBalancer" => Some(1000),
        "services.nodeports" if matches!(declared("spec/type"), "NodePort" | "LoadBalancer") => {
            Some(1000)
        }
        "requests.storage" if kind == "PersistentVolumeClaim" => {
            amount(declared("spec/resources/requests/storage")).or(Some(1))
        }
        "cpu" | "memory" | "requests.cpu" | "requests.memory" | "limits.cpu" | "limits.memory"
            if kind == "Pod" =>
        {
            Some(1)
        }
        _ => None,
    };
    // One with scopes counts only some pods, and refuses those with an Event.
    let counts_all = |quota: &&Object| {
        !quota
            .setting("spec/scopes")
            .or(quota.setting("spec/scopeSelector"))
            .is_set()
    };
    cluster
        .policies("ResourceQuota", namespace)
        .into_iter()
        .filter(counts_all)
        .find_map(|quota| {
            quota
                .state("status/hard")
                .members()
                .find_map(|(resource, hard)| {
                    let needed = amount(quota.state("status/used").get(resource).text())?
                        .saturating_add(asked(resource)?);
                    (needed > amount(hard.text())?).then_some(Shortage {
                        quota,
                        resource,
                        needed,
                    })
                })
        })
}

fn raise(namespace: &str, quota: &str, resource: &str, needed: Amount) -> String {
    let patch = format!(
        r#"{{"spec":{{"hard":{{{}:"{}"}}}}}}"#,
        json_string(resource),
        show(resource, needed)
    );
    format!(
        "Free some of it, or raise it. The least that makes room: {}.",
        kubectl(namespace, "patch resourcequota {} -p", &[quota, &patch])
    )
}

fn about(namespace: &str, quota: &str, resource: &str) -> Finding {
    Finding::new(&QUOTA_EXCEEDED)
        .key(qualified(namespace, quota))
        .subject("namespace", namespace)
        .subject("quota", quota)
        .subject("resource", resource)
}

impl Shortage<'_> {
    /// Reports it as the reason why something is missing, and why a workload that needs that fails.
    pub(super) fn report(
        &self,
        missing: &str,
        proof: Option<Proof>,
        dependent: Option<&Workload<'_>>,
        report: &mut Report<'_>,
    ) {
        let Self {
            quota,
            resource,
            needed,
        } = *self;
        let [used, hard] =
            ["status/used", "status/hard"].map(|path| quota.state(path).get(resource));
        let finding = about(&quota.namespace, &quota.name, resource)
            .title(format!("Quota {} has no {resource} left for {missing}", qualified(&quota.namespace, &quota.name)))
            .detail(format!("It allows {}, of which {} are in use, and there is no {missing}.", hard.text(), used.text()))
            .likely("That the quota refused it. Applying it again with `--dry-run=server` would show that.")
            .quote(hard.cite(), "the quota")
            .quote(proof, "what is missing")
            .next_step(raise(&quota.namespace, &quota.name, resource, needed))
            .next_step(format!("Then apply {missing} again."));
        let finding = match dependent {
            Some(dependent) => finding.subject("workload", dependent.name),
            // Only what needs the missing object is its effect, and no other pod of the namespace.
            None => finding.explains(&[
                "claim-missing",
                "config-missing",
                "unknown-address",
                "route-backend",
            ]),
        };
        if let Some(dependent) = dependent {
            report.relate(
                &dependent.subjects(),
                "needs",
                &[("namespace", &quota.namespace), ("quota", &quota.name)],
                &finding,
            );
        }
        report.add(finding);
    }
}

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    let refusals = refusals(cluster);
    let mut by_quota = BTreeMap::<String, Vec<&Refusal<'_, '_>>>::new();
    for refusal in &refusals {
        if let Some(quota) = quota_in(refusal) {
            by_quota
                .entry(qualified(refusal.workload.namespace, quota))
                .or_default()
                .push(refusal);
        }
    }
    for alike in by_quota.values() {
        let first = alike[0];
        let finding = refused(
            cluster,
            first,
            alike
                .iter()
                .all(|it| it.workload.name == first.workload.name),
        );
        let quota = [
            ("namespace", first.workload.namespace),
            ("quota", quota_in(first).unwrap_or_default()),
        ];
        alike
            .iter()
            .for_each(|it| report.relate(&it.workload.subjects(), "needs", &quota, &finding));
        report.add(finding);
    }
    let mut with_a_reason = BTreeSet::new();
    with_a_reason.extend(refusals.iter().map(|it| it.workload.title()));
    for workload in cluster
        .workloads
        .iter()
        .filter(|it| it.object.and_then(is_short) == Some(true))
    {
        if let Some(shortage) = shortage(cluster, "Pod", workload.namespace, "")
            .filter(|_| workload.unwell.is_empty() && !with_a_reason.contains(&workload.title()))
        {
            shortage.report(
                &format!("further pod of {}", workload.name),
                workload.cite(),
                Some(workload),
                report,
            );
        }
    }
    for kind in [
        "Service",
        "Deployment",
        "StatefulSet",
        "ConfigMap",
        "Secret",
        "PersistentVolumeClaim",
    ] {
        for declared in cluster
            .store
            .known(kind)
            .filter(|it| cluster.store.lacks(kind, &it.namespace, &it.name))
        {
            if let Some(shortage) = shortage(cluster, kind, &declared.namespace, &declared.name) {
                shortage.report(
                    &format!("{kind} {}", declared.name),
                    declared.cite_name(),
                    None,
                    report,
                );
            }
        }
    }
}

fn quota_in<'r>(refusal: &'r Refusal<'_, '_>) -> Option<&'r str> {
    ["exceeded quota: ", "failed quota: "]
        .iter()
        .find_map(|marker| word_after(&refusal.notice.message, marker))
}

/// `exceeded quota: team, requested: pods=1, used: pods=3, limited: pods=3`, or `failed quota: team: must specify cpu`.
fn refused(cluster: &Cluster<'_>, refusal: &Refusal<'_, '_>, is_the_only_one: bool) -> Finding {
    let Refusal { workload, notice } = refusal;
    let (name, message) = (quota_in(refusal).unwrap_or_default(), &*notice.message);
    let requested = between(message, "requested: ", ", used: ").unwrap_or_default();
    let pairs = Vec::from_iter(requested.split(',').filter_map(|pair| pair.split_once('=')));
    let unset = word_after(message, "must specify ").unwrap_or("resources");
    let (resource, asked) = pairs.first().copied().unwrap_or((unset, ""));
    let resources = if pairs.is_empty() {
        unset.into()
    } else {
        list(pairs.iter().map(|(resource, _)| *resource))
    };
    let quota = cluster
        .store
        .find("ResourceQuota", workload.namespace, name);
    let whose = if is_the_only_one {
        workload.title()
    } else {
        format!("{} and others", workload.title())
    };
    let finding = about(workload.namespace, name, &resources)
        .subject("workload", workload.name)
        .title(format!(
            "Quota {name} refuses the pods of {whose}, for {resources}"
        ))
        .detail(format!(
            "The API server says: {}.",
            summary(after(message, "is forbidden: ").unwrap_or(message))
        ))
        .notice(Some(notice))
        .quote(
            quota.and_then(|it| it.state("status/hard").get(resource).cite()),
            "the quota",
        );
    let used = after(message, ", used: ")
        .and_then(|rest| word_after(rest, "="))
        .and_then(amount);
    match used.zip(amount(asked)) {
        Some((used, asked)) => finding.next_step(raise(
            workload.namespace,
            name,
            resource,
            used.saturating_add(asked),
        )),
        None => finding.next_step(format!(
            "Give each container the requests and limits that the quota counts: {}.",
            workload.edit()
        )),
    }
}
