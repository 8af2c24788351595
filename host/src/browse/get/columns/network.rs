//! Services, and what stands before and behind them.

use super::Cell::{Maybe, Pairs, Selector, Text, With};
use super::{AGE, Column, Columns};
use crate::browse::get::view::{NONE, View, joined};

/// A longer list of addresses ends in a count.
const MOST_ADDRESSES: usize = 3;

pub(super) fn of(kind: &str) -> Option<Columns> {
    let (usual, wide): (&[Column], &[Column]) = match kind {
        "Service" => (SERVICE, &[("SELECTOR", Pairs("/spec/selector"))]),
        "Endpoints" => (&[("ENDPOINTS", With(endpoints)), AGE], &[]),
        "EndpointSlice" => (ENDPOINT_SLICE, &[]),
        "Ingress" => (INGRESS, &[]),
        "IngressClass" => (&[("CONTROLLER", Text("/spec/controller")), AGE], &[]),
        "NetworkPolicy" => (&[("POD-SELECTOR", Selector("/spec/podSelector")), AGE], &[]),
        _ => return None,
    };
    Some(Columns { usual, wide })
}

const SERVICE: &[Column] = &[
    ("TYPE", Text("/spec/type")),
    ("CLUSTER-IP", Maybe("/spec/clusterIP")),
    ("EXTERNAL-IP", With(external_addresses)),
    ("PORT(S)", With(service_ports)),
    AGE,
];

const ENDPOINT_SLICE: &[Column] = &[
    ("ADDRESSTYPE", Text("/addressType")),
    (
        "PORTS",
        With(|it| {
            first_few(
                it.each("/ports").map(|port| port.or("/port", "*")),
                "<unset>",
            )
        }),
    ),
    (
        "ENDPOINTS",
        With(|it| {
            first_few(
                it.each("/endpoints").map(|one| one.or("/addresses", "")),
                "<unset>",
            )
        }),
    ),
    AGE,
];

const INGRESS: &[Column] = &[
    ("CLASS", Maybe("/spec/ingressClassName")),
    (
        "HOSTS",
        With(|it| {
            first_few(
                it.each("/spec/rules").map(|rule| rule.text("/host").into()),
                "*",
            )
        }),
    ),
    ("ADDRESS", With(|it| joined(balancers(it), ""))),
    (
        "PORTS",
        With(|it| {
            (if it.has("/spec/tls/0") {
                "80, 443"
            } else {
                "80"
            })
            .into()
        }),
    ),
    AGE,
];

fn first_few(items: impl Iterator<Item = String>, unset: &str) -> String {
    let mut items = items.filter(|item| !item.is_empty());
    let first = joined(items.by_ref().take(MOST_ADDRESSES), unset);
    match items.count() {
        0 => first,
        more => format!("{first} + {more} more..."),
    }
}

fn balancers<'a>(object: &View<'a>) -> Vec<&'a str> {
    let entries = object.each("/status/loadBalancer/ingress");
    entries
        .map(|it| it.at("/ip").as_str().unwrap_or(it.text("/hostname")))
        .collect()
}

fn external_addresses(service: &View<'_>) -> String {
    let own = service.each("/spec/externalIPs").map(|it| it.text(""));
    match service.text("/spec/type") {
        "ExternalName" => service.text("/spec/externalName").into(),
        "LoadBalancer" => joined(balancers(service).into_iter().chain(own), "<pending>"),
        _ => joined(own, NONE),
    }
}

fn service_ports(service: &View<'_>) -> String {
    let ports = service.each("/spec/ports").map(|port| {
        let (number, protocol) = (
            port.number("/port"),
            port.at("/protocol").as_str().unwrap_or("TCP"),
        );
        match port.number("/nodePort") {
            0 => format!("{number}/{protocol}"),
            on_node => format!("{number}:{on_node}/{protocol}"),
        }
    });
    joined(ports, NONE)
}

/// The ready addresses. The cell is blank if there are only others.
fn endpoints(endpoints: &View<'_>) -> String {
    let mut sockets = Vec::new();
    for subset in endpoints.each("/subsets") {
        let addresses = || subset.each("/addresses").map(|it| it.text("/ip"));
        if !subset.has("/ports/0") {
            sockets.extend(addresses().map(str::to_owned));
        }
        for port in subset.each("/ports").map(|it| it.number("/port")) {
            sockets.extend(addresses().map(|ip| match ip.contains(':') {
                true => format!("[{ip}]:{port}"),
                false => format!("{ip}:{port}"),
            }));
        }
    }
    first_few(
        sockets.into_iter(),
        if endpoints.has("/subsets/0") {
            ""
        } else {
            NONE
        },
    )
}
