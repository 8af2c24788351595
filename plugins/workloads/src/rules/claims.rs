//! Claims that a pod needs, and that do not exist or cannot bind.

use whydown_sdk::prelude::*;
use whydown_text::{kubectl, qualified, word_after};

use super::{quota, rule};
use crate::model::labels::{selects, show_pairs, show_selector};
use crate::model::quantity::amount;
use crate::model::workload::Workload;
use crate::model::{Cluster, MINUTE};
use crate::read::field::Field;
use crate::read::notices::Notice;
use crate::read::object::Object;
use crate::report::{Quoting, Report};
use crate::words::{list, summary};

pub(super) const RULES: &[Rule] = &[CLAIM_UNBOUND, CLAIM_MISSING];

const COLLECT: &str = "`kubectl get pods,pvc,pv,storageclasses,events -A -o yaml`. `describe` does not show what a claim asks for.";
const COMPLAINTS: [&str; 4] = [
    "ProvisioningFailed",
    "ExternalProvisioning",
    "FailedBinding",
    "VolumeMismatch",
];

macro_rules! claim {
    ($spec:literal, $phase:literal) => {
        concat!(
            pending!("volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]", "0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims."),
            object!("PersistentVolumeClaim", "data", "spec: {accessModes: [ReadWriteOnce], ", $spec, "}\nstatus: {phase: ", $phase, "}"),
            global!("PersistentVolume", "disk-1", "", "spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}\nstatus: {phase: Available}"),
        )
    };
}

const CLAIM_UNBOUND: Rule = rule("claim-unbound", "A claim that a pod needs cannot bind")
    .meaning("No volume fits the claim, and none is provisioned for it. The `reason` is what sets the nearest volume apart: `class`, `capacity`, `access-mode`, `volume-mode`, `selector` or `taken`. It is `provisioner` if a volume should have been made.")
    .look_alikes("A claim whose class waits for its first consumer is Pending until its pod is scheduled, which may fail for other reasons.")
    .next_steps(&["Offer a volume that fits the claim, or create the claim again so that it fits one."])
    .collect(COLLECT)
    .sources(&["kubernetes/component-helpers 1961876, storage/volume/pv_helpers.go", "kubernetes/kubernetes v1.36, pkg/scheduler/framework/plugins/volumebinding"])
    .examples(&[
        alarm!(claim!("storageClassName: local, resources: {requests: {storage: 5Gi}}", "Pending")),
        alarm!(event!("PersistentVolumeClaim", "data", "ProvisioningFailed", 9, r#"storageclass.storage.k8s.io "fats" not found"#)),
        quiet!(claim!("storageClassName: local, resources: {requests: {storage: 1Gi}}", "Bound")),
    ]);

const CLAIM_MISSING: Rule = rule("claim-missing", "A claim that a pod needs does not exist")
    .meaning("The pod mounts a PersistentVolumeClaim that its namespace lacks, so the scheduler does not place it.")
    .look_alikes("A claim that exists and is Pending is `workloads/claim-unbound`. A quota may have refused the claim.")
    .next_steps(&["Create the claim, or correct `claimName`."])
    .collect(COLLECT)
    .sources(&["kubernetes/kubernetes v1.36, pkg/scheduler/framework/plugins/volumebinding"])
    .examples(&[
        alarm!(pending!("containers: []", r#"0/2 nodes are available: persistentvolumeclaim "data" not found."#)),
        quiet!(claim!("storageClassName: local", "Pending")),
    ]);

/// What keeps a volume from a claim, from what tells most.
#[derive(Clone, Copy, PartialEq)]
enum Misfit {
    Taken,
    Class,
    Capacity,
    AccessMode,
    VolumeMode,
    Selector,
}

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    let mut has_waiting_pods = false;
    for workload in &cluster.workloads {
        for pod in workload.unwell.iter().filter(|pod| pod.is_unscheduled()) {
            has_waiting_pods = true;
            let turned_down = pod.scheduler_message();
            let message = turned_down.as_ref().map_or("", |it| &it.message);
            let named = word_after(message, "persistentvolumeclaim ")
                .filter(|_| message.contains("\" not found"));
            if let Some(name) = named.filter(|name| {
                cluster
                    .store
                    .find("PersistentVolumeClaim", workload.namespace, name)
                    .is_none()
            }) {
                let mounted = pod
                    .claims()
                    .into_iter()
                    .find(|it| it.text() == name)
                    .unwrap_or_default();
                let finding = missing(cluster, workload, name, report)
                    .notice(turned_down.as_ref())
                    .quote(mounted.cite(), "the pod's volume");
                report.add_for(pod, finding);
                continue;
            }
            let is_about_claims = crate::words::has_any(
                message,
                &[
                    "PersistentVolumeClaims",
                    "persistent volumes to bind",
                    "VolumeBinding",
                ],
            );
            let mut has_them = false;
            for name in pod.claims() {
                let Some(claim) =
                    cluster
                        .store
                        .find("PersistentVolumeClaim", workload.namespace, name.text())
                else {
                    continue;
                };
                has_them = true;
                if let Some(finding) = unbound(cluster, claim, Some(workload), is_about_claims) {
                    report.add_for(pod, finding.notice(turned_down.as_ref()));
                }
            }
            if !has_them && is_about_claims {
                let names = Vec::from_iter(pod.claims().into_iter().map(Field::text));
                report.add_for(
                    pod,
                    unseen(cluster, workload, &names).notice(turned_down.as_ref()),
                );
            }
        }
    }
    if !has_waiting_pods && cluster.store.all("Pod").next().is_none() {
        let noticed = cluster
            .notices
            .all("PersistentVolumeClaim")
            .map(|it| &it.object)
            .filter(|it| cluster.is_unknown(it));
        let claims = cluster.store.all("PersistentVolumeClaim").chain(noticed);
        claims
            .filter_map(|claim| unbound(cluster, claim, None, false))
            .for_each(|finding| report.add(finding));
    }
}

fn missing(
    cluster: &Cluster<'_>,
    workload: &Workload<'_>,
    name: &str,
    report: &mut Report<'_>,
) -> Finding {
    let (kind, namespace) = ("PersistentVolumeClaim", workload.namespace);
    if let Some(shortage) = quota::shortage(cluster, kind, namespace, name) {
        let declared = cluster.store.declared(kind, namespace, name);
        let proof = declared.and_then(|it| it.declared("spec/resources/requests/storage").cite());
        shortage.report(&format!("claim {name}"), proof, Some(workload), report);
    }
    let meant = cluster.near(kind, namespace, name);
    workload
        .finding(
            &CLAIM_MISSING,
            format!(
                "The pods of {} cannot be scheduled: claim {name} does not exist",
                workload.title()
            ),
        )
        .subject("claim", name)
        .detail(
            meant
                .map(|it| format!("The namespace has one named {}.", it.name))
                .unwrap_or_default(),
        )
        .next_step(format!(
            "Create the claim, or correct `claimName`: {}.",
            workload.edit()
        ))
}

/// The scheduler waits for claims that were not collected. Their Events may have been.
fn unseen(cluster: &Cluster<'_>, workload: &Workload<'_>, names: &[&str]) -> Finding {
    let (kind, namespace) = ("PersistentVolumeClaim", workload.namespace);
    let noticed = match names {
        [] => Vec::from_iter(
            cluster
                .notices
                .all(kind)
                .filter(|it| &*it.object.namespace == namespace),
        ),
        _ => Vec::from_iter(
            names
                .iter()
                .filter_map(|name| cluster.notices.find(kind, namespace, name)),
        ),
    };
    let mut own = noticed.into_iter().map(|it| &it.object);
    own.find_map(|claim| unbound(cluster, claim, Some(workload), true))
        .unwrap_or_else(|| {
            let describe = kubectl(workload.namespace, "describe pvc", names);
            let finding = workload.finding(
                &CLAIM_UNBOUND,
                format!(
                    "The pods of {} wait for a claim that is not bound",
                    workload.title()
                ),
            );
            finding
                .symptom_only()
                .next_step(format!("See why: {describe}."))
        })
}

fn class_of(object: &Object) -> &str {
    object.setting("spec/storageClassName").text()
}

fn misfits(claim: &Object, volume: &Object) -> Vec<Misfit> {
    let holder = volume.setting("spec/claimRef");
    let is_reserved_for_it =
        holder.text_at("name") == &*claim.name && volume.state("status/phase").text() != "Released";
    let sizes = amount(claim.setting("spec/resources/requests/storage").text())
        .zip(amount(volume.setting("spec/capacity/storage").text()));
    let offers = |mode: Field<'_>| {
        volume
            .setting("spec/accessModes")
            .items()
            .any(|it| it.text() == mode.text())
    };
    let [asked_mode, mode] =
        [claim, volume].map(|it| it.setting("spec/volumeMode").text_or("Filesystem"));
    let tests = [
        (Misfit::Taken, holder.is_set() && !is_reserved_for_it),
        (
            Misfit::Class,
            class_of(claim) != class_of(volume) && !is_reserved_for_it,
        ),
        (
            Misfit::Capacity,
            sizes.is_some_and(|(asked, size)| asked > size),
        ),
        (
            Misfit::AccessMode,
            !claim.setting("spec/accessModes").items().all(offers),
        ),
        (Misfit::VolumeMode, asked_mode != mode),
        (
            Misfit::Selector,
            (volume.labels().is_known() || volume.is_whole())
                && !selects(claim.setting("spec/selector"), volume.labels()),
        ),
    ];
    tests
        .into_iter()
        .filter(|(_, holds)| *holds)
        .map(|(misfit, _)| misfit)
        .collect()
}

/// The volume that comes nearest. One that another claim has is seldom the one that was meant.
fn nearest<'a>(cluster: &Cluster<'a>, claim: &Object) -> Option<(&'a Object, Vec<Misfit>)> {
    let named = claim.setting("spec/volumeName").text();
    let volumes = match named {
        "" => cluster.volumes.for_claim(&claim.name),
        _ => Vec::from_iter(cluster.store.find("PersistentVolume", "", named)),
    };
    let weight = |misfit: &Misfit| match misfit {
        Misfit::Taken => 5,
        Misfit::Class => 4,
        _ => 2,
    };
    let candidates = volumes
        .into_iter()
        .map(|volume| (volume, misfits(claim, volume)));
    candidates
        .filter(|(_, it)| !it.starts_with(&[Misfit::Taken, Misfit::Class]))
        .min_by_key(|(_, it)| it.iter().map(weight).sum::<u32>())
}

/// One answer to why a claim is Pending.
struct Why {
    /// Empty if it is not known.
    reason: &'static str,
    clause: String,
    step: String,
    sides: [Option<Proof>; 2],
}

fn unbound<'a>(
    cluster: &Cluster<'a>,
    claim: &'a Object,
    workload: Option<&Workload<'_>>,
    is_awaited: bool,
) -> Option<Finding> {
    let notice = cluster.notice(claim, &COMPLAINTS);
    let is_pending = match claim.is_live() {
        true => claim.state("status/phase").text() == "Pending",
        false => notice.is_some_and(|it| cluster.stands(it, claim)),
    };
    if !is_pending || (notice.is_none() && !is_awaited) {
        return None;
    }
    let why = why(cluster, claim, notice)?;
    let name = workload.map_or_else(
        || qualified(&claim.namespace, &claim.name),
        |it| format!("{} of {}", claim.name, it.title()),
    );
    let title = format!("Claim {name} cannot bind: {}", why.clause);
    let mut finding = match workload {
        Some(workload) => workload.finding(&CLAIM_UNBOUND, title),
        None if claim.namespace.is_empty() => Finding::new(&CLAIM_UNBOUND).title(title),
        None => Finding::new(&CLAIM_UNBOUND)
            .title(title)
            .subject("namespace", &*claim.namespace),
    };
    finding = match why.reason {
        "" => finding.likely("What the claim asks for, and what the volumes offer. `kubectl get pvc,pv -o yaml` shows it."),
        reason => finding.subject("reason", reason),
    };
    let [asked, offered] = why.sides;
    finding = finding
        .quote(asked, "the claim")
        .quote(offered, "the volume")
        .notice(notice);
    let detail = notice.map(|it| format!("The volume controller says: {}.", summary(&it.message)));
    Some(
        finding
            .detail(detail.unwrap_or_default())
            .quote(claim.state("status/phase").cite(), "")
            .next_step(why.step),
    )
}

/// `None` while its provisioner may still be at work.
fn why(cluster: &Cluster<'_>, claim: &Object, notice: Option<&Notice>) -> Option<Why> {
    let unknown_class =
        notice.and_then(|it| word_after(&it.message, "storageclass.storage.k8s.io "));
    let class_name = unknown_class.unwrap_or(class_of(claim));
    let class = cluster.store.find("StorageClass", "", class_name);
    let provisioner = class.map_or("", |it| it.setting("provisioner").text());
    let is_static = provisioner.ends_with("/no-provisioner")
        || notice.is_some_and(|it| it.says(&["no-provisioner", "no volume plugin matched"]));
    let is_awaited =
        notice.filter(|it| it.reason.contains("Provisioning") && unknown_class.is_none());
    let class_side = || [claim.setting("spec/storageClassName").cite(), None];
    if !is_static
        && (is_awaited.is_some() || !provisioner.is_empty())
        && !claim.setting("spec/volumeName").is_set()
    {
        let has_failed =
            notice.is_some_and(|it| it.reason == "ProvisioningFailed" || it.count >= 3);
        if !has_failed && cluster.age(claim).is_none_or(|age| age < MINUTE) {
            return None;
        }
        let who = if provisioner.is_empty() {
            "its provisioner".into()
        } else {
            format!("provisioner {provisioner}")
        };
        let step = format!("See that {who} is installed and runs, and read its log.");
        return Some(Why {
            reason: "provisioner",
            clause: format!("{who} makes no volume"),
            step,
            sides: [None, None],
        });
    }
    let is_class_gone = unknown_class.is_some()
        || (!class_name.is_empty() && cluster.store.lacks("StorageClass", "", class_name));
    let nearest = nearest(cluster, claim).filter(|_| claim.is_live());
    if let Some((volume, misfits)) = &nearest
        && let Some(misfit) = misfits.first()
    {
        return Some(misfit_of(claim, volume, *misfit));
    }
    let classes = list(cluster.store.all("StorageClass").map(|it| &*it.name));
    let among = if classes.is_empty() {
        "that `kubectl get storageclasses` lists".into()
    } else {
        format!("that exists ({classes})")
    };
    let recreate = format!(
        "Create the claim again with a class {among}, or offer a volume for it. A claim's class cannot be changed."
    );
    Some(match nearest {
        Some((volume, _)) => {
            let step = format!(
                "Compare their size, access modes, labels and node affinity: {}.",
                kubectl(
                    &claim.namespace,
                    "get -o yaml",
                    &[
                        &["pvc/", &claim.name].concat(),
                        &["pv/", &volume.name].concat()
                    ]
                )
            );
            Why {
                reason: "",
                clause: format!("it does not take the free volume {}", volume.name),
                step,
                sides: [None, volume.cite_name()],
            }
        }
        None if is_class_gone => Why {
            reason: "class",
            clause: format!("StorageClass {class_name} does not exist"),
            step: recreate,
            sides: class_side(),
        },
        None if is_static => {
            let step = format!(
                "Create a PersistentVolume with `storageClassName: {}`.",
                whydown_text::shell(class_name)
            );
            Why {
                reason: "provisioner",
                clause: format!("class {class_name} has no provisioner, and no volume is free"),
                step,
                sides: class_side(),
            }
        }
        None if class_name.is_empty() && cluster.store.lists("PersistentVolume", "") => Why {
            reason: "class",
            clause: "it has no class, and no volume without one is free".into(),
            step: recreate,
            sides: class_side(),
        },
        None => Why {
            reason: "",
            clause: "no volume fits it, and none is made for it".into(),
            step: recreate,
            sides: [None, None],
        },
    })
}

fn misfit_of(claim: &Object, volume: &Object, misfit: Misfit) -> Why {
    let name = &volume.name;
    let (reason, claim_path, volume_path) = match misfit {
        Misfit::Taken => ("taken", "spec/volumeName", "spec/claimRef/name"),
        Misfit::Class => ("class", "spec/storageClassName", "spec/storageClassName"),
        Misfit::Capacity => (
            "capacity",
            "spec/resources/requests/storage",
            "spec/capacity/storage",
        ),
        Misfit::AccessMode => ("access-mode", "spec/accessModes", "spec/accessModes"),
        Misfit::VolumeMode => ("volume-mode", "spec/volumeMode", "spec/volumeMode"),
        Misfit::Selector => ("selector", "spec/selector", ""),
    };
    let (asked, offered) = (claim.setting(claim_path), volume.setting(volume_path));
    let shown = |field: Field<'_>| {
        if field.first().is_set() {
            list(field.items().map(Field::text))
        } else {
            field.text_or("none").to_owned()
        }
    };
    let innermost = |field: Field<'_>| field.first().first().or(field.first()).or(field).cite();
    let mut why = Why {
        reason,
        clause: format!(
            "it asks for {} {}, and volume {name} has {}",
            reason.replace('-', " "),
            shown(asked),
            shown(offered)
        ),
        step: format!(
            "Create the claim again with `{}` as the volume has it, or offer a volume that fits. Save it first: {}.",
            claim_path.replace('/', "."),
            kubectl(&claim.namespace, "get -o yaml pvc", &[&claim.name])
        ),
        sides: [innermost(asked), innermost(offered)],
    };
    if misfit == Misfit::Selector {
        let labels = Some(show_pairs(volume.labels()))
            .filter(|it| !it.is_empty())
            .unwrap_or("no labels".into());
        let pairs = show_pairs(asked.get("matchLabels"));
        why.clause = format!(
            "its selector asks for {}, and volume {name} has {labels}",
            show_selector(asked)
        );
        why.sides[1] = volume.cite("/metadata/labels");
        if !pairs.is_empty() {
            let arguments = Vec::from_iter([&**name].into_iter().chain(pairs.split(',')));
            why.step = format!(
                "If that volume is meant: {}. If not, offer one with those labels.",
                kubectl("", "label --overwrite pv", &arguments)
            );
        }
    } else if misfit == Misfit::Taken {
        let holder = qualified(
            volume.setting("spec/claimRef/namespace").text(),
            offered.text(),
        );
        why.clause = format!("volume {name} is taken by claim {holder}");
        why.step = "Offer another volume: one volume serves one claim.".into();
        if volume.state("status/phase").text() == "Released" {
            let free = kubectl(
                "",
                "patch pv {} -p",
                &[name, r#"{"spec":{"claimRef":null}}"#],
            );
            why.step = format!(
                "That claim was deleted. To hand the volume, and the data on it, to the next: {free}."
            );
        }
    }
    why
}
