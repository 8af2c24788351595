//! Described Services, Endpoints, EndpointSlices, Ingresses and NetworkPolicies.

use super::super::draft::Draft;
use super::super::values::{
    self, balancer, is_count, is_unset, items, labels, list, number, number_or_text, reference,
    selector, text, truth,
};
use super::outline::Entry;
use super::{Field, find, read_fields};

pub(super) fn service(entries: &[Entry<'_>], body: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("Selector", "spec/selector", labels),
        ("Type", "spec/type", text),
        ("IP Family Policy", "spec/ipFamilyPolicy", text),
        ("IP Families", "spec/ipFamilies", list),
        ("IP", "spec/clusterIP", text),
        ("IPs", "spec/clusterIPs", list),
        ("External IPs", "spec/externalIPs", list),
        ("External Name", "spec/externalName", text),
        (
            "LoadBalancer Ingress",
            "status/loadBalancer/ingress",
            balancer,
        ),
        ("Session Affinity", "spec/sessionAffinity", text),
        (
            "External Traffic Policy",
            "spec/externalTrafficPolicy",
            text,
        ),
        (
            "Internal Traffic Policy",
            "spec/internalTrafficPolicy",
            text,
        ),
        ("HealthCheck NodePort", "spec/healthCheckNodePort", number),
    ];
    read_fields(entries, FIELDS, body);
    let groups = entries.chunk_by(|_, next| next.key != "Port");
    for group in groups.filter(|group| group[0].key == "Port") {
        body.append("spec/ports", service_port(group));
        if let Some(ready) = find(group, "Endpoints") {
            let listed = ready.value.split(" + ").next().unwrap_or_default();
            let addresses =
                list(listed, ready.line).map(|addresses| Draft::new(addresses, ready.line));
            body.list("printed/endpoints", ready.line).extend(addresses);
        }
    }
}

/// `Port:  http  80/TCP`, and the lines up to the next port.
fn service_port(entries: &[Entry<'_>]) -> Draft {
    let mut port = Draft::empty(entries[0].line);
    for entry in entries {
        let (name, last) = entry
            .value
            .rsplit_once([' ', '\t'])
            .unwrap_or(("", entry.value));
        let (target, protocol) = last.split_once('/').unwrap_or((last, "TCP"));
        match entry.key {
            "Port" => {
                port.read("name", text, name.trim_end(), entry.line);
                port.read("port", number, target, entry.line);
                port.put("protocol", protocol, entry.line);
            }
            "TargetPort" => port.read("targetPort", number_or_text, target, entry.line),
            "NodePort" => port.read("nodePort", number, target, entry.line),
            "AppProtocol" => port.put("appProtocol", entry.value, entry.line),
            _ => {}
        }
    }
    port
}

/// The rows `NAME PORT PROTOCOL` below an entry.
fn port_table(entry: &Entry<'_>, owner: &mut Draft) {
    let ports = owner.list("ports", entry.line);
    for (line, row) in entry.lines() {
        if let [name, digits, protocol] = row.split_whitespace().collect::<Vec<_>>()[..]
            && is_count(digits)
        {
            let mut port = Draft::of([("protocol", protocol)], line);
            port.read("name", text, name, line);
            port.read("port", number, digits, line);
            ports.push(port);
        }
    }
}

pub(super) fn endpoints(entries: &[Entry<'_>], body: &mut Draft) {
    let Some(subsets) = find(entries, "Subsets") else {
        return;
    };
    let subset = |entries: &[Entry<'_>]| {
        let mut subset = Draft::empty(entries[0].line);
        for entry in entries {
            let addresses = items(entry.value).map(|ip| Draft::of([("ip", ip)], entry.line));
            match entry.key {
                "Addresses" => subset.list("addresses", entry.line).extend(addresses),
                "NotReadyAddresses" => subset
                    .list("notReadyAddresses", entry.line)
                    .extend(addresses),
                "Ports" => port_table(entry, &mut subset),
                _ => {}
            }
        }
        subset
    };
    let groups = subsets.children.chunk_by(|_, next| next.key != "Addresses");
    body.list("subsets", subsets.line)
        .extend(groups.map(subset));
}

pub(super) fn endpoint_slice(entries: &[Entry<'_>], body: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("Hostname", "hostname", text),
        ("TargetRef", "targetRef", reference),
        ("NodeName", "nodeName", text),
        ("Zone", "zone", text),
    ];
    read_fields(entries, &[("AddressType", "addressType", text)], body);
    if let Some(ports) = find(entries, "Ports") {
        port_table(ports, body);
    }
    let endpoint = |entry: &Entry<'_>| {
        let mut endpoint = Draft::empty(entry.line);
        endpoint.read("addresses", list, entry.value, entry.line);
        read_fields(&entry.children, FIELDS, &mut endpoint);
        if let Some(conditions) = find(&entry.children, "Conditions") {
            read_fields(
                &conditions.children,
                &[("Ready", "conditions/ready", truth)],
                &mut endpoint,
            );
        }
        endpoint
    };
    if let Some(all) = find(entries, "Endpoints") {
        body.list("endpoints", all.line)
            .extend(all.children.iter().map(endpoint));
    }
}

/// `service:port`, which its endpoints or an error follow in brackets.
fn backend(written: &str, line: usize) -> Option<Draft> {
    let (name, port) = written.split(' ').next()?.split_once(':')?;
    let mut backend = Draft::of([("service/name", name)], line);
    let field = if is_count(port) {
        "service/port/number"
    } else {
        "service/port/name"
    };
    backend.read(field, number_or_text, port, line);
    values::is_name(name).then_some(backend)
}

pub(super) fn ingress(entries: &[Entry<'_>], body: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("Ingress Class", "spec/ingressClassName", text),
        ("Address", "status/loadBalancer/ingress", balancer),
    ];
    read_fields(entries, FIELDS, body);
    for entry in entries {
        match entry.key {
            // Before 1.24 a default backend was printed even where there was none.
            "Default backend" if !entry.value.starts_with("default-http-backend:80") => {
                if let Some(backend) = backend(entry.value, entry.line) {
                    *body.at("spec/defaultBackend", entry.line) = backend;
                }
            }
            "TLS" => body
                .list("spec/tls", entry.line)
                .extend(entry.lines().into_iter().filter_map(tls)),
            "Rules" => ingress_rules(entry, body.list("spec/rules", entry.line)),
            _ => {}
        }
    }
}

/// `SECRET terminates HOST,HOST`.
fn tls((line, written): (usize, &str)) -> Option<Draft> {
    let (secret, hosts) = written.split_once(" terminates")?;
    let mut tls = Draft::of([("secretName", secret)], line);
    tls.read("hosts", list, hosts, line);
    Some(tls)
}

/// Each host stands alone on a line, with `[PATH] BACKEND (ENDPOINTS)` below it.
fn ingress_rules(entry: &Entry<'_>, rules: &mut Vec<Draft>) {
    for (line, row) in entry.lines() {
        if !row.contains(char::is_whitespace) {
            rules.push(Draft::of(
                [("host", if row == "*" { "" } else { row })],
                line,
            ));
            continue;
        }
        let with_path = row
            .split_once(char::is_whitespace)
            .filter(|_| row.starts_with('/'));
        let (path, rest) = with_path.unwrap_or(("", row));
        if let Some((rule, backend)) = rules.last_mut().zip(backend(rest.trim_start(), line)) {
            let mut route = Draft::of([("path", path)], line);
            *route.at("backend", line) = backend;
            rule.append("http/paths", route);
        }
    }
}

pub(super) fn policy(entries: &[Entry<'_>], body: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("PodSelector", "podSelector", selector),
        ("Policy Types", "policyTypes", list),
    ];
    let Some(described) = find(entries, "Spec") else {
        return;
    };
    let spec = body.at("spec", described.line);
    read_fields(&described.children, FIELDS, spec);
    for entry in &described.children {
        let (field, peers) = match entry.key {
            "Allowing ingress traffic" => ("ingress", "from"),
            "Allowing egress traffic" => ("egress", "to"),
            _ => continue,
        };
        let groups = entry.children.split(|child| child.text.starts_with("----"));
        let rules = groups.filter(|rule| rule.first().is_some_and(|first| !first.key.is_empty()));
        spec.list(field, entry.line)
            .extend(rules.map(|rule| policy_rule(rule, peers)));
    }
}

/// No ports or no peers means any.
fn policy_rule(entries: &[Entry<'_>], peers: &str) -> Draft {
    let mut rule = Draft::empty(entries[0].line);
    for entry in entries {
        let (line, is_any) = (entry.line, entry.value.starts_with("<any>"));
        if entry.key.starts_with("To Port") {
            rule.list("ports", line)
                .extend((!is_any).then(|| policy_port(entry)));
        } else {
            rule.list(peers, line)
                .extend((!is_any).then(|| policy_peer(entry)));
        }
    }
    rule
}

fn policy_port(entry: &Entry<'_>) -> Draft {
    let (ports, protocol) = entry.value.rsplit_once('/').unwrap_or((entry.value, "TCP"));
    let mut port = Draft::of([("protocol", protocol)], entry.line);
    let range = ports
        .split_once('-')
        .filter(|_| entry.key.ends_with("Range"));
    port.read(
        "port",
        number_or_text,
        range.map_or(ports, |(first, _)| first),
        entry.line,
    );
    if let Some((_, last)) = range {
        port.read("endPort", number, last, entry.line);
    }
    port
}

fn policy_peer(entry: &Entry<'_>) -> Draft {
    const SELECTORS: &[Field] = &[
        ("NamespaceSelector", "namespaceSelector", selector),
        ("PodSelector", "podSelector", selector),
    ];
    let mut peer = Draft::empty(entry.line);
    read_fields(&entry.children, SELECTORS, &mut peer);
    for part in find(&entry.children, "IPBlock")
        .into_iter()
        .flat_map(|block| &block.children)
    {
        match part.key {
            "CIDR" => peer.put("ipBlock/cidr", part.value, part.line),
            "Except" if !is_unset(part.value) => {
                peer.read("ipBlock/except", list, part.value, part.line)
            }
            _ => {}
        }
    }
    peer
}
