//! Operators that the Operator Lifecycle Manager cannot install.

use whydown_sdk::prelude::*;
use whydown_text::{kubectl, qualified, word_after};

use super::rule;
use crate::model::Cluster;
use crate::read::field::Field;
use crate::read::object::Object;
use crate::report::{Quoting, Report};
use crate::words::summary;

pub(super) const RULES: &[Rule] = &[OPERATOR_INSTALL_FAILED];

const OPERATOR_INSTALL_FAILED: Rule = rule("operator-install-failed", "The Operator Lifecycle Manager cannot install an operator")
    .explains(&["general/object-failing", "general/recurring-error", "openshift/subscription-unresolvable"])
    .meaning("A ClusterServiceVersion has failed, a Subscription cannot be resolved or its plan has failed, or a ClusterExtension is not installed. The message says what OLM lacks.")
    .look_alikes("An install plan that awaits approval is no fault. If the operator's own pods fail, that is the cause.")
    .next_steps(&["Read the object's status, and the log of the catalog operator."])
    .collect("`kubectl get subscriptions.operators.coreos.com,csv,installplans,catalogsources,operatorgroups -A -o yaml`.")
    .sources(&["k8sgpt-ai/k8sgpt 05247a8, pkg/analyzer/{clusterserviceversion,subscription,clusterextension}.go"])
    .examples(&[
        alarm!(object!("Subscription", "backup", "status: {conditions: [{type: ResolutionFailed, status: 'True', message: 'constraints not satisfiable: no operators found in channel stabel'}]}")),
        alarm!(object!("ClusterServiceVersion", "backup.v1.2.0", "status: {phase: Failed, reason: NoOperatorGroup, message: csv in namespace with no operatorgroups}")),
        quiet!(object!("Subscription", "backup", "status: {conditions: [{type: InstallPlanPending, status: 'True', reason: RequiresApproval}]}")),
    ]);

/// The part of its status that says why it has failed.
fn failure(object: &Object) -> Option<Field<'_>> {
    let status = object.state("status");
    match object.kind {
        "ClusterServiceVersion" => Some(status).filter(|it| it.text_at("phase") == "Failed"),
        "Subscription" => [
            "ResolutionFailed",
            "InstallPlanFailed",
            "BundleUnpackFailed",
        ]
        .map(|kind| object.condition(kind))
        .into_iter()
        .find(|it| it.get("status").is_true()),
        _ => {
            let progress = object.condition("Progressing");
            let is_stuck = matches!(progress.text_at("reason"), "Retrying" | "Blocked");
            Some(progress)
                .filter(|_| is_stuck && object.condition("Installed").text_at("status") == "False")
        }
    }
}

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    for object in ["ClusterServiceVersion", "Subscription", "ClusterExtension"]
        .into_iter()
        .flat_map(|kind| cluster.store.all(kind))
    {
        let Some(failure) = failure(object) else {
            continue;
        };
        let (message, namespace) = (failure.get("message").string(), &*object.namespace);
        // One that is installed goes on working, and only gets no updates.
        let is_installed = object.state("status/installedCSV").is_set();
        let kind = if object.kind == "Subscription" {
            "subscription.operators.coreos.com".into()
        } else {
            object.kind.to_ascii_lowercase()
        };
        let finding = Finding::new(&OPERATOR_INSTALL_FAILED)
            .title(format!(
                "Operator {} cannot be {}",
                qualified(namespace, &object.name),
                if is_installed { "updated" } else { "installed" }
            ))
            .detail(format!("Its {} says: {}.", object.kind, summary(&message)))
            .severity(if is_installed {
                Severity::Info
            } else {
                Severity::Error
            })
            .subject("namespace", namespace)
            .subject("operator", &*object.name)
            .quote(failure.get("message").cite(), "")
            .quote(failure.get("reason").cite(), "")
            .next_step(format!(
                "Mend what the message names. The whole status: {}.",
                kubectl(namespace, "describe", &[&kind, &object.name])
            ));
        let deployment = word_after(&message, "deployment ").unwrap_or_default();
        report.relate(
            &[("namespace", namespace), ("operator", &object.name)],
            "blames",
            &[("namespace", namespace), ("workload", deployment)],
            &finding,
        );
        report.add(finding);
    }
}
