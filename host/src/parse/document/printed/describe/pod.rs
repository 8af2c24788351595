//! A described Pod, and the pod template of a workload.

use super::super::super::tree::Value;
use super::super::draft::Draft;
use super::super::values::{self, is_unset, number, number_or_text, text, time, truth};
use super::outline::Entry;
use super::{Field, find, read_conditions, read_fields, read_phase, storage};

/// The heading of each list of containers, with its field in the spec and in the status.
const CONTAINER_LISTS: [(&str, &str, &str); 3] = [
    ("Init Containers", "initContainers", "initContainerStatuses"),
    ("Containers", "containers", "containerStatuses"),
    (
        "Ephemeral Containers",
        "ephemeralContainers",
        "ephemeralContainerStatuses",
    ),
];
const PROBES: [(&str, &str); 3] = [
    ("Liveness", "livenessProbe"),
    ("Readiness", "readinessProbe"),
    ("Startup", "startupProbe"),
];

pub(super) fn pod(entries: &[Entry<'_>], body: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("Start Time", "status/startTime", time),
        ("Reason", "status/reason", text),
        ("Message", "status/message", text),
        ("IP", "status/podIP", text),
        ("NominatedNodeName", "status/nominatedNodeName", text),
        ("QoS Class", "status/qosClass", text),
        (
            "Termination Grace Period",
            "metadata/deletionGracePeriodSeconds",
            number,
        ),
    ];
    read_fields(entries, FIELDS, body);
    read_phase(entries, body);
    read_conditions(entries, &[], body);
    spec(entries, body.at("spec", 0));
    if let Some(node) = find(entries, "Node") {
        for (path, part) in ["spec/nodeName", "status/hostIP"]
            .into_iter()
            .zip(node.value.split('/'))
        {
            body.read(path, text, part, node.line);
        }
    }
    for address in find(entries, "IPs")
        .into_iter()
        .flat_map(|list| &list.children)
    {
        body.append(
            "status/podIPs",
            Draft::of([("ip", address.value)], address.line),
        );
    }
    for (heading, _, field) in CONTAINER_LISTS {
        let containers = find(entries, heading)
            .into_iter()
            .flat_map(|list| &list.children);
        for status in containers.filter_map(container_status) {
            body.at("status", status.place.start).append(field, status);
        }
    }
}

pub(super) fn template(entry: &Entry<'_>, template: &mut Draft) {
    super::metadata(&entry.children, template);
    spec(&entry.children, template.at("spec", entry.line));
}

fn spec(entries: &[Entry<'_>], spec: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("Priority", "priority", number),
        ("Priority Class Name", "priorityClassName", text),
        ("Runtime Class Name", "runtimeClassName", text),
        ("Service Account", "serviceAccountName", text),
    ];
    read_fields(entries, FIELDS, spec);
    for entry in entries {
        let (line, lines) = (entry.line, || entry.lines().into_iter());
        match entry.key {
            "Node-Selectors" => entry.read_pairs(spec.at("nodeSelector", line)),
            "Tolerations" => spec
                .list("tolerations", line)
                .extend(lines().map(toleration)),
            "Topology Spread Constraints" => {
                spec.list("topologySpreadConstraints", line)
                    .extend(lines().filter_map(spread));
            }
            "Volumes" => spec
                .list("volumes", line)
                .extend(entry.children.iter().map(volume)),
            heading => {
                if let Some((_, field, _)) =
                    CONTAINER_LISTS.iter().find(|(known, ..)| *known == heading)
                {
                    spec.list(field, line)
                        .extend(entry.children.iter().map(container));
                }
            }
        }
    }
}

fn named(entry: &Entry<'_>) -> Draft {
    let mut draft = Draft::empty(entry.line);
    if !entry.key.is_empty() {
        draft.put("name", entry.key, entry.line);
    }
    draft
}

fn volume(entry: &Entry<'_>) -> Draft {
    let mut volume = named(entry);
    storage::source(&entry.children, &mut volume);
    volume
}

/// `key=value:Effect`, as a taint is printed too.
pub(super) fn taint((line, written): (usize, &str)) -> Draft {
    let (pair, effect) = written.split_once(':').unwrap_or((written, ""));
    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
    Draft::of([("key", key), ("value", value), ("effect", effect)], line)
}

/// `key=value:Effect op=Exists for 300s`, of which any part may be missing.
fn toleration((line, written): (usize, &str)) -> Draft {
    let (written, seconds) = written.split_once(" for ").unwrap_or((written, ""));
    let rest = written.strip_suffix("op=Exists");
    let mut toleration = taint((line, rest.unwrap_or(written).trim_end()));
    // Before 1.19 the operator was not printed.
    if rest.is_some() {
        toleration.put("operator", "Exists", line);
    } else if written.contains('=') {
        toleration.put("operator", "Equal", line);
    }
    toleration.read("tolerationSeconds", number, seconds, line);
    toleration
}

/// `zone:DoNotSchedule when max skew 1 is exceeded for selector app=web`.
fn spread((line, written): (usize, &str)) -> Option<Draft> {
    let (head, rest) = written.split_once(" when max skew ")?;
    let (key, action) = head.split_once(':')?;
    let mut constraint = Draft::of([("topologyKey", key), ("whenUnsatisfiable", action)], line);
    constraint.read("maxSkew", number, rest, line);
    if let Some((_, selector)) = rest.split_once(" for selector ") {
        constraint.read("labelSelector", values::selector, selector, line);
    }
    Some(constraint)
}

fn container(entry: &Entry<'_>) -> Draft {
    let mut container = named(entry);
    // These are left out when unset. A line that comes after them shows that they were not merely cut away.
    if find(&entry.children, "Environment").is_some() {
        for path in ["resources/limits", "resources/requests"] {
            container.at(path, entry.line);
        }
        for (_, field) in PROBES {
            container.put(field, Value::Null, entry.line);
        }
    }
    for child in &entry.children {
        let (line, lines) = (child.line, || child.lines().into_iter());
        match child.key {
            "Image" => container.put("image", child.value, line),
            "Port" | "Ports" => ports(child, "containerPort", container.list("ports", line)),
            "Host Port" | "Host Ports" => ports(child, "hostPort", container.list("ports", line)),
            "Command" | "Args" => {
                let words = lines().map(|(line, word)| Draft::new(word.into(), line));
                container
                    .list(&child.key.to_ascii_lowercase(), line)
                    .extend(words);
            }
            "Limits" | "Requests" => {
                let mut amounts = Draft::empty(line);
                child.read_pairs(&mut amounts);
                *container
                    .at("resources", line)
                    .entry(&child.key.to_ascii_lowercase(), line) = amounts;
            }
            "Environment" => {
                let variables = child.children.iter().filter(|it| !it.key.is_empty());
                container.list("env", line).extend(variables.map(variable));
            }
            "Environment Variables from" => container
                .list("envFrom", line)
                .extend(lines().filter_map(variables_from)),
            "Mounts" => container
                .list("volumeMounts", line)
                .extend(lines().filter_map(mount)),
            heading => {
                if let Some((_, field)) = PROBES.iter().find(|(known, _)| *known == heading) {
                    *container.at(field, line) = probe(child.value, line);
                }
            }
        }
    }
    container
}

/// Sets one field of each port from `8080/TCP (http), 53/UDP`.
fn ports(entry: &Entry<'_>, field: &str, ports: &mut Vec<Draft>) {
    let line = entry.line;
    for (at, written) in entry
        .value
        .split(',')
        .map(str::trim)
        .filter(|it| !is_unset(it))
        .enumerate()
    {
        if at == ports.len() {
            ports.push(Draft::empty(line));
        }
        let (written, name) = written.split_once(" (").unwrap_or((written, ""));
        let (port, protocol) = written.split_once('/').unwrap_or((written, "TCP"));
        ports[at].read(field, number, port, line);
        if field == "containerPort" {
            ports[at].put("protocol", protocol, line);
            if let Some(name) = name.strip_suffix(')') {
                ports[at].put("name", name, line);
            }
        }
    }
}

/// `http-get http://:8080/ready delay=5s timeout=1s period=10s #success=1 #failure=3`.
fn probe(written: &str, line: usize) -> Draft {
    let (action, timing) = written.split_at(written.rfind("delay=").unwrap_or(written.len()));
    let mut probe = Draft::empty(line);
    for (name, value) in timing.split(' ').filter_map(|pair| pair.split_once('=')) {
        let field = match name {
            "delay" => "initialDelaySeconds",
            "timeout" => "timeoutSeconds",
            "period" => "periodSeconds",
            "#success" | "successThreshold" => "successThreshold",
            "#failure" | "failureThreshold" => "failureThreshold",
            _ => continue,
        };
        probe.read(field, number, value, line);
    }
    let (method, target) = action.trim_end().split_once(' ').unwrap_or_default();
    let mut put_address = |field: &str, address: &str| {
        let (host, port) = address.rsplit_once(':').unwrap_or((address, ""));
        probe
            .at(field, line)
            .read("port", number_or_text, port, line);
        if !matches!(host, "" | "<pod>") {
            probe
                .at(field, line)
                .put("host", host.trim_matches(['[', ']']), line);
        }
    };
    match method {
        "http-get" => {
            let (scheme, rest) = target.split_once("://").unwrap_or_default();
            let (address, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            put_address("httpGet", address);
            probe.put("httpGet/scheme", scheme.to_ascii_uppercase().as_str(), line);
            // The path is printed as that of a URL, which escapes the start of a query.
            probe.put("httpGet/path", path.replace("%3F", "?").as_str(), line);
        }
        "tcp-socket" => put_address("tcpSocket", target),
        "grpc" => {
            let (address, service) = target.split_once(' ').unwrap_or((target, ""));
            put_address("grpc", address);
            probe.put("grpc/service", service, line);
        }
        "exec" => {
            let words = target
                .trim_start_matches('[')
                .trim_end_matches(']')
                .split(' ');
            probe
                .list("exec/command", line)
                .extend(words.map(|word| Draft::new(word.into(), line)));
        }
        _ => {}
    }
    probe
}

/// `NAME: value`, `NAME: <set to the key 'k' in secret 's'>  Optional: false` or `NAME: value (v1:metadata.name)`.
fn variable(entry: &Entry<'_>) -> Draft {
    let (mut variable, line) = (named(entry), entry.line);
    let quoted: Vec<&str> = entry.value.split('\'').collect();
    let from_field = entry
        .value
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once("(v1:"));
    if let ["<set to the key ", key, kind, name, rest] = quoted[..] {
        let field = if kind.contains("secret") {
            "secretKeyRef"
        } else {
            "configMapKeyRef"
        };
        let mut source = Draft::of([("key", key), ("name", name)], line);
        source.put("optional", rest.ends_with("true"), line);
        *variable.at("valueFrom", line).entry(field, line) = source;
    } else if let Some((_, path)) = from_field {
        variable.put("valueFrom/fieldRef/fieldPath", path, line);
    } else if entry.children.is_empty() {
        variable.put("value", entry.value, line);
    } else {
        variable.put("value", entry.joined().as_str(), line);
    }
    variable
}

/// `name  ConfigMap with prefix 'P_'  Optional: false`.
fn variables_from((line, written): (usize, &str)) -> Option<Draft> {
    let mut words = written.split_whitespace();
    let (name, kind) = (words.next()?, words.next()?);
    let mut from = Draft::empty(line);
    let source = from.at(
        if kind == "Secret" {
            "secretRef"
        } else {
            "configMapRef"
        },
        line,
    );
    source.put("name", name, line);
    source.put("optional", written.ends_with("true"), line);
    if let Some(prefix) = written.split('\'').nth(1) {
        from.put("prefix", prefix, line);
    }
    Some(from)
}

/// `/data from store (ro,path="sub")`.
fn mount((line, written): (usize, &str)) -> Option<Draft> {
    let (path, rest) = written.rsplit_once(" from ")?;
    let (name, flags) = rest.split_once(" (")?;
    let mut mount = Draft::of([("mountPath", path), ("name", name)], line);
    mount.put("readOnly", flags.starts_with("ro"), line);
    if let Some(sub_path) = flags.split('"').nth(1) {
        mount.put("subPath", sub_path, line);
    }
    Some(mount)
}

/// `None` for a container that the kubelet has not reported on.
fn container_status(entry: &Entry<'_>) -> Option<Draft> {
    const FIELDS: &[Field] = &[
        ("Container ID", "containerID", text),
        ("Image ID", "imageID", text),
        ("Ready", "ready", truth),
        ("Restart Count", "restartCount", number),
    ];
    const STATE_FIELDS: &[Field] = &[
        ("Reason", "reason", text),
        ("Exit Code", "exitCode", number),
        ("Signal", "signal", number),
        ("Started", "startedAt", time),
        ("Finished", "finishedAt", time),
    ];
    let has = |key| find(&entry.children, key).is_some();
    (has("State") || has("Last State") || has("Restart Count")).then_some(())?;
    let mut status = named(entry);
    read_fields(&entry.children, FIELDS, &mut status);
    for (heading, field) in [("State", "state"), ("Last State", "lastState")] {
        let Some(shown) = find(&entry.children, heading) else {
            continue;
        };
        let state = status
            .at(field, shown.line)
            .entry(&shown.value.to_ascii_lowercase(), shown.line);
        read_fields(&shown.children, STATE_FIELDS, state);
        if let Some(message) = find(&shown.children, "Message") {
            state.put("message", message.joined().as_str(), message.line);
        }
    }
    Some(status)
}
