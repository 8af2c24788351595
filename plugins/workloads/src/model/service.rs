//! A Service with what is behind it, as the endpoint controller sees that, and with who calls it.

use whydown_text::qualified;

use super::workload::Call;
use crate::read::field::Field;
use crate::read::object::Object;
use crate::read::signs::Sign;
use crate::words::list;

pub(crate) struct Service<'a> {
    pub(crate) object: &'a Object,
    /// The workloads whose pods it selects, or would if they had any, by their places in the cluster's list.
    pub(crate) backends: Vec<usize>,
    pub(crate) pods: usize,
    pub(crate) ready_pods: usize,
    /// Whether its Endpoints list a ready address. `None` if they were not collected.
    pub(crate) has_endpoints: Option<bool>,
    /// Whether the pods of its namespace were collected.
    pub(super) are_pods_listed: bool,
    /// The workloads that are set to call it, each with the place of that call.
    pub(crate) callers: Vec<(usize, usize)>,
    /// The workloads whose logs show that they fail to reach it.
    pub(crate) failures: Vec<(usize, &'a Sign)>,
}

impl<'a> Service<'a> {
    pub(crate) fn title(&self) -> String {
        qualified(&self.object.namespace, &self.object.name)
    }

    pub(crate) fn selector(&self) -> Field<'a> {
        self.object.setting("spec/selector")
    }

    pub(crate) fn ports(&self) -> Field<'a> {
        self.object.setting("spec/ports")
    }

    pub(crate) fn offers(&self, port: u64) -> bool {
        self.ports()
            .items()
            .any(|it| it.get("port").number() == Some(port))
    }

    pub(crate) fn show_ports(&self) -> String {
        list(self.ports().items().map(|port| port.text_at("port")))
    }

    pub(super) fn is_headless(&self) -> bool {
        self.object.setting("spec/clusterIP").text() == "None"
    }

    /// Whether its name stands for the pods themselves, or for another name, so that its ports restrict nothing.
    pub(crate) fn is_only_a_name(&self) -> bool {
        self.is_headless() || self.object.setting("spec/type").text() == "ExternalName"
    }

    /// The pod's port to which one of its ports leads. Absent if a table does not show it.
    pub(crate) fn target(&self, port: Field<'a>) -> Field<'a> {
        let default = if self.object.shape() == Some(crate::read::object::Shape::Whole) {
            port.get("port")
        } else {
            Field::default()
        };
        port.get("targetPort").or(default)
    }

    /// Whether it is known to have no ready pod.
    pub(crate) fn is_down(&self) -> bool {
        match self.has_endpoints {
            Some(has_some) => !has_some && self.ready_pods == 0,
            None => {
                self.ready_pods == 0
                    && (self.pods > 0 || (self.are_pods_listed && !self.backends.is_empty()))
            }
        }
    }
}

impl Call<'_> {
    pub(crate) fn is_secret(&self) -> bool {
        self.holder.is_some_and(|holder| holder.kind == "Secret")
    }
}

pub(super) fn has_endpoints(service: &Object, endpoints: Option<&Object>) -> Option<bool> {
    if let Some(endpoints) = endpoints {
        return Some(
            endpoints
                .state("subsets")
                .items()
                .any(|subset| subset.get("addresses").is_set()),
        );
    }
    let printed = service.state("printed/endpoints");
    printed
        .is_known()
        .then(|| printed.items().any(Field::is_set))
}
