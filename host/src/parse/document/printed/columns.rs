//! Puts the cells of a row where the API has them. Every cell is also kept as it was printed, under `printed`.

use super::draft::{Draft, Object};
use super::shapes;
use super::table::{Cells, cell};
use super::values::{
    self, Read, access_modes, balancer, claim, is_count, is_truth, is_unset, items, labels, number,
    number_or_text, reference, selector, text, truth,
};

/// The columns that are one field each: the heading, the field, and how to read it.
fn fields(kind: &str) -> &'static [(&'static str, &'static str, Read)] {
    match kind {
        "Pod" => &[
            ("IP", "status/podIP", text),
            ("NODE", "spec/nodeName", text),
            ("NOMINATED NODE", "status/nominatedNodeName", text),
        ],
        "Node" => &[
            ("VERSION", "status/nodeInfo/kubeletVersion", text),
            ("OS-IMAGE", "status/nodeInfo/osImage", text),
            ("KERNEL-VERSION", "status/nodeInfo/kernelVersion", text),
            (
                "CONTAINER-RUNTIME",
                "status/nodeInfo/containerRuntimeVersion",
                text,
            ),
        ],
        "Deployment" | "StatefulSet" | "ReplicaSet" | "ReplicationController" => &[
            ("DESIRED", "spec/replicas", number),
            ("CURRENT", "status/replicas", number),
            ("READY", "status/readyReplicas", number),
            ("UP-TO-DATE", "status/updatedReplicas", number),
            ("AVAILABLE", "status/availableReplicas", number),
        ],
        "DaemonSet" => &[
            ("DESIRED", "status/desiredNumberScheduled", number),
            ("CURRENT", "status/currentNumberScheduled", number),
            ("READY", "status/numberReady", number),
            ("UP-TO-DATE", "status/updatedNumberScheduled", number),
            ("AVAILABLE", "status/numberAvailable", number),
            ("NODE SELECTOR", "spec/template/spec/nodeSelector", labels),
        ],
        "CronJob" => &[
            ("SCHEDULE", "spec/schedule", text),
            ("TIMEZONE", "spec/timeZone", text),
            ("SUSPEND", "spec/suspend", truth),
        ],
        "Service" => &[
            ("TYPE", "spec/type", text),
            ("CLUSTER-IP", "spec/clusterIP", text),
        ],
        "EndpointSlice" => &[("ADDRESSTYPE", "addressType", text)],
        "Ingress" => &[
            ("CLASS", "spec/ingressClassName", text),
            ("ADDRESS", "status/loadBalancer/ingress", balancer),
        ],
        "PersistentVolumeClaim" => &[
            ("VOLUME", "spec/volumeName", text),
            ("STORAGECLASS", "spec/storageClassName", text),
            ("VOLUMEMODE", "spec/volumeMode", text),
        ],
        "PersistentVolume" => &[
            ("CAPACITY", "spec/capacity/storage", text),
            ("ACCESS MODES", "spec/accessModes", access_modes),
            ("RECLAIM POLICY", "spec/persistentVolumeReclaimPolicy", text),
            ("CLAIM", "spec/claimRef", claim),
            ("STORAGECLASS", "spec/storageClassName", text),
            ("REASON", "status/reason", text),
            ("VOLUMEMODE", "spec/volumeMode", text),
        ],
        "StorageClass" => &[
            ("PROVISIONER", "provisioner", text),
            ("RECLAIMPOLICY", "reclaimPolicy", text),
            ("VOLUMEBINDINGMODE", "volumeBindingMode", text),
            ("ALLOWVOLUMEEXPANSION", "allowVolumeExpansion", truth),
        ],
        "HorizontalPodAutoscaler" => &[
            ("REFERENCE", "spec/scaleTargetRef", reference),
            ("MINPODS", "spec/minReplicas", number),
            ("MAXPODS", "spec/maxReplicas", number),
            ("REPLICAS", "status/currentReplicas", number),
        ],
        "PodDisruptionBudget" => &[
            ("MIN AVAILABLE", "spec/minAvailable", number_or_text),
            ("MAX UNAVAILABLE", "spec/maxUnavailable", number_or_text),
            ("ALLOWED DISRUPTIONS", "status/disruptionsAllowed", number),
        ],
        "NetworkPolicy" => &[("POD-SELECTOR", "spec/podSelector", selector)],
        "Secret" => &[("TYPE", "type", text)],
        "CertificateSigningRequest" => &[
            ("SIGNERNAME", "spec/signerName", text),
            ("REQUESTOR", "spec/username", text),
        ],
        "MachineConfigPool" => &[
            ("CONFIG", "status/configuration/name", text),
            ("MACHINECOUNT", "status/machineCount", number),
            ("READYMACHINECOUNT", "status/readyMachineCount", number),
            ("UPDATEDMACHINECOUNT", "status/updatedMachineCount", number),
            (
                "DEGRADEDMACHINECOUNT",
                "status/degradedMachineCount",
                number,
            ),
        ],
        _ => &[],
    }
}

/// `NOMINATED NODE` is `nominatedNode`, and `PORT(S)` is `ports`.
pub(crate) fn printed_key(heading: &str) -> String {
    let mut key = String::new();
    for word in heading.split([' ', '-', '_', '/']) {
        let word = word.to_ascii_lowercase().replace(['(', ')'], "");
        let (first, rest) = word.split_at_checked(1).unwrap_or(("", &word));
        let first = if key.is_empty() {
            first.into()
        } else {
            first.to_ascii_uppercase()
        };
        key.extend([&first, rest]);
    }
    key
}

/// `None` if the row has no name.
pub(super) fn read(kind: &str, cells: &Cells<'_>) -> Option<Object> {
    let mut object = Object::new(kind);
    let body = &mut object.0;
    let written = cell(cells, "NAME")?;
    body.put(
        "metadata/name",
        shapes::name(written.trim_end_matches(" (default)"))?,
        0,
    );
    for &(heading, value) in cells {
        match heading {
            "NAME" => {}
            "NAMESPACE" => body.put("metadata/namespace", value, 0),
            _ => body.at("printed", 0).entry(&printed_key(heading), 0).value = value.into(),
        }
        if let Some((_, path, read)) = fields(kind).iter().find(|(known, ..)| *known == heading) {
            body.read(path, *read, value, 0);
        }
        read_common(body, kind, heading, value);
    }
    let cell = |heading| cell(cells, heading);
    match kind {
        "Pod" => pod(body, cells),
        "Node" => node(body, cells),
        "Service" => service(body, cells),
        "Endpoints" => cell("ENDPOINTS").map_or((), |list| endpoints(body, list)),
        "PersistentVolumeClaim" if cell("VOLUME").is_some_and(|name| !name.is_empty()) => {
            body.read("status/capacity/storage", text, cell("CAPACITY")?, 0);
            body.read(
                "status/accessModes",
                access_modes,
                cell("ACCESS MODES").unwrap_or_default(),
                0,
            );
        }
        "StorageClass" => mark_default_class(body, written.ends_with(" (default)"), 0),
        "ClusterOperator" => operator_message(body, cell("MESSAGE").unwrap_or_default()),
        _ => {}
    }
    containers(body, kind, cells);
    Some(object)
}

/// The columns that several kinds have, or that are more than one field.
fn read_common(body: &mut Draft, kind: &str, heading: &str, value: &str) {
    let mut read_pair = |done: &str, wanted: &str| {
        if let Some((first, second)) = value.split_once('/') {
            body.read(done, number, first, 0);
            // A Job that has no count prints `0/1 of 3`.
            if is_count(second) {
                body.read(wanted, number, second, 0);
            }
        }
    };
    match (kind, heading) {
        ("Deployment" | "StatefulSet", "READY") => {
            read_pair("status/readyReplicas", "spec/replicas")
        }
        ("Job", "COMPLETIONS") => read_pair("status/succeeded", "spec/completions"),
        ("Job", "STATUS") if matches!(value, "Complete" | "Failed" | "Suspended") => {
            add_condition(body, value, "True");
        }
        (_, "LABELS") => body.read("metadata/labels", labels, value, 0),
        ("Service" | "ReplicationController", "SELECTOR") => {
            body.read("spec/selector", labels, value, 0)
        }
        ("Deployment" | "ReplicaSet" | "DaemonSet" | "Job", "SELECTOR") => {
            body.read("spec/selector", selector, value, 0);
        }
        // An object that is being deleted hides its phase.
        ("PersistentVolume" | "PersistentVolumeClaim", "STATUS") if value == "Terminating" => {}
        ("PersistentVolume" | "PersistentVolumeClaim" | "Namespace", "STATUS") => {
            body.put("status/phase", value, 0)
        }
        ("ResourceQuota", "REQUEST" | "LIMIT") => quota(body, value),
        ("Ingress", "HOSTS") if !value.contains("more...") => {
            for host in items(value).filter(|host| *host != "*") {
                body.append("spec/rules", Draft::of([("host", host)], 0));
            }
        }
        ("APIService", "AVAILABLE") => {
            let (status, reason) = value.split_once(' ').unwrap_or((value, ""));
            let reason = reason.trim_matches(['(', ')']);
            let condition = Draft::of(
                [
                    ("type", "Available"),
                    ("status", status),
                    ("reason", reason),
                ],
                0,
            );
            body.append("status/conditions", condition);
        }
        (
            _,
            "READY" | "AVAILABLE" | "PROGRESSING" | "DEGRADED" | "UPDATED" | "UPDATING" | "SYNCED",
        ) if is_truth(value) => {
            add_condition(
                body,
                &[&heading[..1], &heading[1..].to_ascii_lowercase()].concat(),
                value,
            );
        }
        _ => {}
    }
}

fn add_condition(body: &mut Draft, kind: &str, status: &str) {
    body.append(
        "status/conditions",
        Draft::of([("type", kind), ("status", status)], 0),
    );
}

pub(super) fn mark_default_class(body: &mut Draft, is_default: bool, line: usize) {
    let annotations = body.at("metadata/annotations", line);
    let mark = Draft::new(if is_default { "true" } else { "false" }.into(), line);
    *annotations.entry("storageclass.kubernetes.io/is-default-class", line) = mark;
}

/// STATUS is the phase, or the reason of the pod or of one container. Only a pod of one container tells which.
fn pod(body: &mut Draft, cells: &Cells<'_>) {
    const WAITING: [&str; 8] = [
        "ContainerCreating",
        "CrashLoopBackOff",
        "CreateContainerConfigError",
        "CreateContainerError",
        "ErrImagePull",
        "ImagePullBackOff",
        "InvalidImageName",
        "RunContainerError",
    ];
    let status = cell(cells, "STATUS").unwrap_or_default();
    match status {
        "Pending" | "Running" | "Succeeded" | "Failed" => body.put("status/phase", status, 0),
        "Evicted" => {
            body.put("status/phase", "Failed", 0);
            body.put("status/reason", status, 0);
        }
        _ => {}
    }
    let restarts = cell(cells, "RESTARTS").map(|cell| cell.split_once(' ').unwrap_or((cell, "")));
    if let Some((count, since)) = restarts {
        body.put("printed/restarts", count, 0);
        if let Some(age) = since
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(" ago)"))
        {
            body.put("printed/lastRestart", age, 0);
        }
    }
    let Some((ready, containers)) = cell(cells, "READY").and_then(shapes::ready) else {
        return;
    };
    add_condition(
        body,
        "ContainersReady",
        if ready == containers { "True" } else { "False" },
    );
    if containers == 1 && !status.starts_with("Init:") {
        let mut container = Draft::empty(0);
        container.put("ready", ready == 1, 0);
        if let Some((count, _)) = restarts {
            container.read("restartCount", number, count, 0);
        }
        if WAITING.contains(&status) {
            container.put("state/waiting/reason", status, 0);
        }
        body.append("status/containerStatuses", container);
    }
}

fn node(body: &mut Draft, cells: &Cells<'_>) {
    if let Some(status) = cell(cells, "STATUS") {
        // NotReady stands for both False and Unknown.
        match status.split(',').next() {
            Some("Ready") => add_condition(body, "Ready", "True"),
            Some("NotReady") => add_condition(body, "Ready", "False"),
            _ => {}
        }
        body.put(
            "spec/unschedulable",
            status.contains("SchedulingDisabled"),
            0,
        );
    }
    for (heading, kind) in [("INTERNAL-IP", "InternalIP"), ("EXTERNAL-IP", "ExternalIP")] {
        if let Some(address) = cell(cells, heading).filter(|address| !is_unset(address)) {
            body.append(
                "status/addresses",
                Draft::of([("type", kind), ("address", address)], 0),
            );
        }
    }
}

/// Ports read `80:30080/TCP,53/UDP`.
fn service(body: &mut Draft, cells: &Cells<'_>) {
    for written in items(cell(cells, "PORT(S)").unwrap_or_default()) {
        let (numbers, protocol) = written.split_once('/').unwrap_or((written, "TCP"));
        let mut port = Draft::of([("protocol", protocol)], 0);
        for (field, digits) in ["port", "nodePort"].into_iter().zip(numbers.split(':')) {
            port.read(field, number, digits, 0);
        }
        body.append("spec/ports", port);
    }
    let Some(external) = cell(cells, "EXTERNAL-IP") else {
        return;
    };
    match cell(cells, "TYPE") {
        Some("LoadBalancer") => body.read("status/loadBalancer/ingress", balancer, external, 0),
        Some("ExternalName") => body.put("spec/externalName", external, 0),
        _ => body.read("spec/externalIPs", values::list, external, 0),
    }
}

/// The ready addresses: `10.0.0.4:80,10.0.0.5:80`. A longer list ends in `+ 2 more...`, and so tells only that
/// there are some. A blank cell means that there are addresses, but none that is ready.
fn endpoints(body: &mut Draft, written: &str) {
    if written == "<none>" {
        body.list("subsets", 0);
        return;
    }
    let mut subset = Draft::empty(0);
    subset.list("addresses", 0);
    let listed = written.split(" + ").next().unwrap_or_default();
    for endpoint in listed.split(',').filter(|endpoint| !endpoint.is_empty()) {
        let socket = endpoint.parse::<std::net::SocketAddr>().ok();
        let ip = socket.map_or(endpoint.to_owned(), |socket| socket.ip().to_string());
        let mut add = |path, element: Draft| {
            if !subset.list(path, 0).contains(&element) {
                subset.append(path, element);
            }
        };
        add("addresses", Draft::of([("ip", &ip)], 0));
        if let Some(socket) = socket {
            let mut port = Draft::empty(0);
            port.read("port", number, &socket.port().to_string(), 0);
            add("ports", port);
        }
    }
    body.append("subsets", subset);
}

/// `pods: 3/10, requests.cpu: 1/2`.
fn quota(body: &mut Draft, written: &str) {
    for item in written.split(", ") {
        let Some((resource, amounts)) = item.split_once(": ") else {
            continue;
        };
        if let Some((used, hard)) = amounts.split_once('/') {
            put_quota(body, resource, used, hard, 0);
        }
    }
}

pub(super) fn put_quota(body: &mut Draft, resource: &str, used: &str, hard: &str, line: usize) {
    for (path, amount) in [
        ("status/used", used),
        ("status/hard", hard),
        ("spec/hard", hard),
    ] {
        *body.at(path, line).entry(resource, line) = Draft::new(amount.into(), line);
    }
}

/// MESSAGE is that of the worst condition.
fn operator_message(body: &mut Draft, message: &str) {
    let conditions = body.list("status/conditions", 0);
    let position = |(kind, bad): (&str, &str)| {
        let is_it =
            |it: &Draft| it.text(&["type"]) == Some(kind) && it.text(&["status"]) == Some(bad);
        conditions.iter().position(is_it)
    };
    let worst = [
        ("Available", "False"),
        ("Degraded", "True"),
        ("Progressing", "True"),
    ];
    if let Some(at) = worst
        .into_iter()
        .find_map(position)
        .filter(|_| !message.is_empty())
    {
        conditions[at].put("message", message, 0);
    }
}

fn containers(body: &mut Draft, kind: &str, cells: &Cells<'_>) {
    let path = match kind {
        "CronJob" => "spec/jobTemplate/spec/template/spec/containers",
        _ => "spec/template/spec/containers",
    };
    if let Some((names, images)) = cell(cells, "CONTAINERS").zip(cell(cells, "IMAGES")) {
        for (name, image) in items(names).zip(items(images)) {
            body.append(path, Draft::of([("name", name), ("image", image)], 0));
        }
    }
}
