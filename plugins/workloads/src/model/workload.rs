//! A top owner with its pods, and how to name and change it.

use whydown_sdk::{Finding, Proof, Rule, Time};
use whydown_text::{
    is_platform, kubectl, qualified, shell, without_hash, without_ordinal, without_random_end,
    workload_of_owner, workload_of_pod,
};

use super::pod::{Container, Pod, template};
use crate::read::address::Address;
use crate::read::field::Field;
use crate::read::object::Object;
use crate::read::signs::{Sign, Trouble};
use crate::read::store::Store;
use crate::words::json_string;

/// How the platform's pods begin, for printouts that do not tell the namespace.
const PLATFORM_NAMES: [&str; 9] = [
    "kube-",
    "etcd",
    "coredns",
    "calico-",
    "cilium",
    "canal",
    "weave-net",
    "aws-node",
    "ovnkube-",
];

/// An address that a workload is set to call.
pub(crate) struct Call<'a> {
    pub(crate) address: Address,
    /// The variable. Empty for an argument.
    pub(crate) variable: &'a str,
    /// The variable with the port, if that is another.
    pub(crate) port_variable: &'a str,
    pub(crate) container: &'a str,
    /// The ConfigMap or Secret that has the value. What a Secret holds is never shown.
    pub(crate) holder: Option<&'a Object>,
    pub(crate) field: Field<'a>,
}

/// An error that one of a workload's logs shows to the end.
#[derive(Clone, Copy)]
pub(crate) struct Logged<'a> {
    pub(crate) sign: &'a Sign,
    /// Empty if the log does not tell.
    pub(crate) container: &'a str,
}

pub(crate) struct Workload<'a> {
    /// Empty if only a pod's name tells of it.
    pub(crate) kind: &'a str,
    pub(crate) namespace: &'a str,
    /// Empty for an excerpt that names nothing.
    pub(crate) name: &'a str,
    pub(crate) object: Option<&'a Object>,
    /// Those that run or should.
    pub(crate) pods: Vec<&'a Object>,
    /// One for each way in which its pods are not well.
    pub(crate) unwell: Vec<Pod<'a>>,
    pub(crate) logged: Vec<Logged<'a>>,
    pub(crate) calls: Vec<Call<'a>>,
    /// The Services that select it, by their places in the cluster's list.
    pub(crate) services: Vec<usize>,
    /// Its latest Job that has ended or has failed pods.
    pub(crate) latest_job: Option<&'a Object>,
    now: Option<Time>,
}

/// The kind and name of what is at the top of an object's owners. Where those were not collected, names tell.
pub(super) fn top_owner<'a>(store: &'a Store, object: &'a Object) -> (&'a str, &'a str) {
    let (mut kind, mut name) = (object.kind, &*object.name);
    let find = |kind: &str, name: &str| store.find(kind, &object.namespace, name);
    if kind == "Pod" {
        (kind, name) = match &object.owner {
            Some((kind, _)) if &**kind == "Node" => {
                let program = name
                    .strip_suffix(&*object.node)
                    .and_then(|it| it.strip_suffix('-'));
                return ("Pod", program.unwrap_or(name));
            }
            Some((kind, name)) => (&**kind, &**name),
            None if object.is_whole() => return (kind, name),
            None => guess_owner(store, object),
        };
    }
    if !matches!(kind, "ReplicaSet" | "ReplicationController" | "Job") {
        return (kind, name);
    }
    let middle = find(kind, name);
    let stem = without_hash(name);
    match (middle.and_then(|it| it.owner.as_ref()), stem) {
        (Some((kind, name)), _) if kind_has_template(kind) => (kind, name),
        (None, Some(stem)) if !middle.is_some_and(Object::is_whole) && kind == "ReplicaSet" => {
            ("Deployment", stem)
        }
        (None, Some(stem)) if kind == "Job" && find("CronJob", stem).is_some() => ("CronJob", stem),
        _ => (kind, name),
    }
}

fn kind_has_template(kind: &str) -> bool {
    matches!(
        kind,
        "Deployment" | "DeploymentConfig" | "CronJob" | "Rollout"
    )
}

fn guess_owner<'a>(store: &Store, pod: &'a Object) -> (&'a str, &'a str) {
    let name = &*pod.name;
    let Some(owner) = without_random_end(name).or(without_ordinal(name)) else {
        return ("Pod", name);
    };
    let kinds = [
        "ReplicaSet",
        "StatefulSet",
        "DaemonSet",
        "Job",
        "ReplicationController",
    ];
    match kinds
        .into_iter()
        .find(|kind| store.find(kind, &pod.namespace, owner).is_some())
    {
        Some(kind) => (kind, owner),
        None if without_hash(owner).is_some() => ("ReplicaSet", owner),
        None => ("", owner),
    }
}

impl<'a> Workload<'a> {
    pub(super) fn new(
        kind: &'a str,
        namespace: &'a str,
        name: &'a str,
        object: Option<&'a Object>,
        now: Option<Time>,
    ) -> Self {
        Self {
            kind,
            namespace,
            name,
            object,
            pods: Vec::new(),
            unwell: Vec::new(),
            logged: Vec::new(),
            calls: Vec::new(),
            services: Vec::new(),
            latest_job: None,
            now,
        }
    }

    pub(super) fn pod(&self, object: &'a Object) -> Pod<'a> {
        Pod {
            object,
            controller: self.object,
            notices: Vec::new(),
            replicas: 1,
            now: self.now,
        }
    }

    /// A CronJob's are named for their minute.
    pub(super) fn add_job(&mut self, job: &'a Object) {
        let has_a_result = ["status/conditions", "status/failed", "status/succeeded"]
            .iter()
            .any(|path| !matches!(job.state(path).text(), "" | "0"));
        let is_older = |known: &Object| (known.created, &known.name) < (job.created, &job.name);
        if has_a_result && self.latest_job.is_none_or(is_older) {
            self.latest_job = Some(job);
        }
    }

    /// A pod to read settings from: one that is not well, if there is one.
    pub(crate) fn sample(&self) -> Option<Pod<'a>> {
        let not_ready = self.pods.iter().find(|pod| !pod.health.is_ready());
        let failed = self.unwell.first().map(|pod| &pod.object);
        not_ready
            .or(self.pods.first())
            .or(failed)
            .map(|pod| self.pod(pod))
    }

    pub(crate) fn template(&self, path: &str) -> Field<'a> {
        self.object
            .map(|object| template(object, path))
            .unwrap_or_default()
    }

    /// The labels that it gives its pods. A table shows only those of its selector.
    pub(crate) fn template_labels(&self) -> Field<'a> {
        let of_selector = self
            .object
            .map(|it| it.setting("spec/selector/matchLabels"));
        self.template("metadata/labels")
            .or(of_selector.unwrap_or_default())
    }

    pub(crate) fn labels_of(&self, pod: &'a Object) -> Field<'a> {
        if pod.labels().is_known() {
            pod.labels()
        } else {
            self.template_labels()
        }
    }

    pub(crate) fn is_failing(&self) -> bool {
        self.unwell.iter().any(Pod::is_failing)
    }

    /// Only then can what it calls be the reason.
    pub(crate) fn has_run_and_fails(&self) -> bool {
        self.unwell.iter().any(Pod::has_run_and_fails)
    }

    /// What plugins that go by names alone call it, if that is not its name: `db` for the bare pod `db-0`.
    pub(crate) fn other_name(&self) -> Option<&'a str> {
        let pod = self.unwell.first()?.object;
        let by_owner = pod
            .owner
            .as_ref()
            .and_then(|(kind, name)| workload_of_owner(kind, name));
        let name = by_owner.unwrap_or_else(|| workload_of_pod(&pod.name, Some(&pod.node)));
        Some(name).filter(|name| *name != self.name)
    }

    /// The platform's programs fail for reasons that other plugins know.
    pub(crate) fn is_platform(&self) -> bool {
        is_platform(self.namespace)
            || (self.namespace.is_empty()
                && PLATFORM_NAMES
                    .iter()
                    .any(|start| self.name.starts_with(start)))
    }

    /// Its logs' errors of one kind, the latest first.
    pub(crate) fn signs(&self, trouble: Trouble) -> impl Iterator<Item = Logged<'a>> {
        self.logged
            .iter()
            .rev()
            .copied()
            .filter(move |it| it.sign.trouble == trouble)
    }

    /// An error of one of these kinds that names no address, as Java's and Python's often do.
    pub(crate) fn vague_error(&self, troubles: &[Trouble]) -> Option<&'a Sign> {
        let mut signs = self.logged.iter().rev().map(|it| it.sign);
        signs.find(|sign| troubles.contains(&sign.trouble) && sign.addresses.is_empty())
    }

    /// `shop/web`, for the middle of a sentence.
    pub(crate) fn title(&self) -> String {
        if self.name.is_empty() {
            "a workload".into()
        } else {
            qualified(self.namespace, self.name)
        }
    }

    pub(crate) fn subjects(&self) -> [(&'a str, &'a str); 2] {
        [("namespace", self.namespace), ("workload", self.name)]
    }

    /// A finding about it.
    pub(crate) fn finding(&self, rule: &Rule, title: String) -> Finding {
        let finding = Finding::new(rule).title(title);
        self.subjects()
            .into_iter()
            .fold(finding, |finding, (kind, name)| finding.subject(kind, name))
    }

    pub(crate) fn cite(&self) -> Option<Proof> {
        self.object
            .and_then(Object::cite_name)
            .or_else(|| self.pods.first()?.cite_name())
    }

    /// `deployment/web`, if its template can be changed.
    pub(crate) fn target(&self) -> Option<String> {
        let can_change = matches!(
            self.kind,
            "Deployment" | "StatefulSet" | "DaemonSet" | "CronJob" | "DeploymentConfig"
        );
        (can_change && !self.name.is_empty())
            .then(|| [&self.kind.to_ascii_lowercase(), "/", self.name].concat())
    }

    /// How to set these members of its pods' spec, as the end of a sentence.
    pub(crate) fn patch(&self, members: &str) -> String {
        let Some(target) = self.target() else {
            return format!(
                "put `{}` into the pod's spec, and create it again",
                shell(&format!("{{{members}}}")).trim_matches('\'')
            );
        };
        let mut patch = format!(r#"{{"spec":{{"template":{{"spec":{{{members}}}}}}}}}"#);
        if self.kind == "CronJob" {
            patch = format!(r#"{{"spec":{{"jobTemplate":{patch}}}}}"#);
        }
        kubectl(self.namespace, "patch {} -p", &[&target, &patch])
    }

    /// The same for members of one container.
    pub(crate) fn patch_container(&self, container: &Container<'_>, members: &str) -> String {
        let list = if container.is_init {
            "initContainers"
        } else {
            "containers"
        };
        let name = json_string(if container.name.is_empty() {
            "CONTAINER"
        } else {
            container.name
        });
        self.patch(&format!(r#""{list}":[{{"name":{name},{members}}}]"#))
    }

    /// How to change it by hand, as the end of a sentence.
    pub(crate) fn edit(&self) -> String {
        match self.target() {
            Some(target) => kubectl(self.namespace, "edit", &[&target]),
            None => "change its manifest, and create it again".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pods_name_tells_its_workload_where_no_owner_does() {
        let store = Store::default();
        for (pod, owner) in [
            ("cart-api-7d9f8c6b5-x2x4z", ("Deployment", "cart-api")),
            ("db-0", ("", "db")),
            ("agent-x2x4z", ("", "agent")),
            ("my-nginx", ("Pod", "my-nginx")),
        ] {
            assert_eq!(top_owner(&store, &Object::named("Pod", "shop", pod)), owner);
        }
    }
}
