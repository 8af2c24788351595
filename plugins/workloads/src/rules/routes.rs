//! Ingresses and Gateway routes whose backend is not there.

use whydown_sdk::prelude::*;
use whydown_text::{kubectl, qualified};

use super::rule;
use crate::model::Cluster;
use crate::read::field::Field;
use crate::read::object::Object;
use crate::report::{Quoting, Report};
use crate::words::{is_near, summary};

pub(super) const RULES: &[Rule] = &[ROUTE_BACKEND];

macro_rules! ingress {
    ($backend:literal) => {
        concat!(
            object!(
                "Ingress",
                "shop",
                "spec: {rules: [{http: {paths: [{path: /, backend: {service: {",
                $backend,
                "}}}]}}]}"
            ),
            service!("web", "web", "port: 80, name: http"),
        )
    };
}

const ROUTE_BACKEND: Rule = rule("route-backend", "A route sends traffic to a Service or port that does not exist")
    .explains(&["general/object-failing", "general/recurring-error"])
    .meaning("An Ingress, HTTPRoute or GRPCRoute names a Service that is not there, or a port that the Service does not have. Its requests get 503 or 500.")
    .look_alikes("A backend whose pods are down is the fault of those pods. A route names the Service's port, not the container's.")
    .next_steps(&["Correct the backend, or create the Service."])
    .collect("`kubectl get ingresses,httproutes,grpcroutes,services -A -o yaml`.")
    .sources(&["k8sgpt-ai/k8sgpt 05247a8, pkg/analyzer/{ingress,httproute}.go"])
    .examples(&[
        alarm!(ingress!("name: web, port: {number: 8080}")),
        quiet!(ingress!("name: web, port: {name: http}")),
        // One Service is no list of them.
        quiet!(ingress!("name: cart, port: {number: 80}")),
    ]);

pub(super) struct Backend<'a> {
    route: &'a Object,
    pub(super) namespace: &'a str,
    pub(super) name: Field<'a>,
    port: Field<'a>,
}

pub(super) fn backends<'a>(cluster: &Cluster<'a>) -> Vec<Backend<'a>> {
    let mut found = Vec::new();
    for route in cluster.store.all("Ingress") {
        let paths = route
            .setting("spec/rules")
            .items()
            .flat_map(|rule| rule.at("http/paths").items());
        for backend in paths
            .map(|path| path.get("backend"))
            .chain([route.setting("spec/defaultBackend")])
        {
            let port = backend
                .at("service/port")
                .first()
                .or(backend.get("servicePort"));
            found.push(Backend {
                route,
                namespace: &route.namespace,
                name: backend.at("service/name").or(backend.get("serviceName")),
                port,
            });
        }
    }
    for route in cluster
        .store
        .all("HTTPRoute")
        .chain(cluster.store.all("GRPCRoute"))
    {
        let references = route
            .setting("spec/rules")
            .items()
            .flat_map(|rule| rule.get("backendRefs").items());
        for backend in references.filter(|it| {
            it.get("kind").text_or("Service") == "Service" && it.text_at("weight") != "0"
        }) {
            found.push(Backend {
                route,
                namespace: backend.get("namespace").text_or(&route.namespace),
                name: backend.get("name"),
                port: backend.get("port"),
            });
        }
    }
    // The AWS controller takes this port name for an action that an annotation defines.
    found.retain(|it| it.name.is_set() && it.port.text() != "use-annotation");
    found
}

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    for Backend {
        route,
        namespace,
        name,
        port,
    } in backends(cluster)
    {
        let parents = route.state("status/parents").items();
        let unresolved = parents
            .map(|it| it.get("conditions").item_with("type", "ResolvedRefs"))
            .find(|it| it.text_at("status") == "False")
            .unwrap_or_default();
        let message = unresolved.get("message");
        let finding = |lack: String| {
            let edit = kubectl(
                &route.namespace,
                "edit",
                &[&route.kind.to_ascii_lowercase(), &route.name],
            );
            Finding::new(&ROUTE_BACKEND)
                .title(format!(
                    "{} {} sends traffic to {lack}",
                    route.kind,
                    qualified(&route.namespace, &route.name)
                ))
                .subject("namespace", namespace)
                .subject("service", name.text())
                .subject("route", &*route.name)
                .next_step(format!("Correct the backend: {edit}."))
        };
        let finding = match cluster.service_named(namespace, name.text()) {
            Some(service)
                if port.is_set()
                    && service.ports().is_set()
                    && service.object.setting("spec/type").text() != "ExternalName" =>
            {
                let key = if port.number().is_some() {
                    "port"
                } else {
                    "name"
                };
                let are_names_unknown = key == "name"
                    && service.object.shape() == Some(crate::read::object::Shape::Row);
                if are_names_unknown || service.ports().item_with(key, port.text()).is_set() {
                    continue;
                }
                finding(format!(
                    "port {} of Service {}, which has {}",
                    port.text(),
                    name.text(),
                    service.show_ports()
                ))
                .quote(port.cite(), "the route")
                .quote(service.ports().first().get("port").cite(), "the Service")
            }
            None if cluster.store.lists("Service", namespace)
                || unresolved.text_at("reason") == "BackendNotFound"
                    && message.text().contains(name.text()) =>
            {
                let meant = cluster
                    .services_around(namespace, name.text())
                    .into_iter()
                    .find(|it| is_near(&it.object.name, name.text()));
                finding(format!("Service {}, which does not exist", name.text()))
                    .detail(
                        meant
                            .map(|it| format!("The namespace has one named {}.", it.object.name))
                            .unwrap_or_default(),
                    )
                    .quote(name.cite(), "the route")
                    .quote(
                        meant.and_then(|it| it.object.cite_name()),
                        "a Service that exists",
                    )
            }
            _ if unresolved.text_at("reason") == "RefNotPermitted"
                && namespace != &*route.namespace =>
            {
                finding(format!(
                    "Service {}, which no ReferenceGrant lets it use",
                    qualified(namespace, name.text())
                ))
                .detail(summary(&message.string()) + ".")
            }
            _ => continue,
        };
        report.add(finding.quote(message.cite(), "the gateway's controller"));
    }
}
