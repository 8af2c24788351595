//! What the cluster's DNS makes of a host name.

use whydown_text::without_ordinal;

use super::Cluster;

/// What a host name stands for.
pub(crate) enum Resolved<'h> {
    /// By its place in the cluster's list.
    Service(usize),
    /// It has the form of a Service's name, and the evidence has no such Service.
    NoService {
        namespace: &'h str,
        name: &'h str,
    },
    Outside,
}

impl Cluster<'_> {
    /// What a pod in this namespace gets for a host.
    pub(crate) fn resolve<'h>(&self, own_namespace: &'h str, host: &'h str) -> Resolved<'h> {
        if host.starts_with(|first: char| first.is_ascii_digit()) {
            let place = self.services_by_ip.get(host).first();
            return place.map_or(Resolved::Outside, |at| Resolved::Service(*at));
        }
        let parts = Vec::from_iter(host.split('.'));
        let length = parts
            .iter()
            .skip(1)
            .position(|part| *part == "svc")
            .map(|at| at + 1);
        let is_behind = |pod: &str, name: &str| {
            let service = self.service_named(own_namespace, name);
            service.is_some_and(|it| it.is_headless() || without_ordinal(pod).is_some())
        };
        let (namespace, name) = match parts[..length.unwrap_or(parts.len())] {
            [name] => (own_namespace, name),
            [name, namespace] if self.service_place(namespace, name).is_some() => (namespace, name),
            // One pod of a Service, such as `db-0.db`.
            [pod, name] if length.is_none() && is_behind(pod, name) => (own_namespace, name),
            [name, namespace] | [_, name, namespace]
                if length.is_some() || self.store.lists("Service", namespace) =>
            {
                (namespace, name)
            }
            _ => return Resolved::Outside,
        };
        self.service_place(namespace, name)
            .map_or(Resolved::NoService { namespace, name }, Resolved::Service)
    }
}
