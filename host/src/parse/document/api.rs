//! The kinds that Kubernetes and OpenShift serve, by the names that commands and URLs give them.

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ApiKind {
    pub(crate) kind: &'static str,
    pub(crate) api_version: &'static str,
    pub(crate) is_namespaced: bool,
    /// The plural, and then the short names.
    names: &'static [&'static str],
}

const fn namespaced(
    kind: &'static str,
    api_version: &'static str,
    names: &'static [&'static str],
) -> ApiKind {
    ApiKind {
        kind,
        api_version,
        is_namespaced: true,
        names,
    }
}

const fn global(
    kind: &'static str,
    api_version: &'static str,
    names: &'static [&'static str],
) -> ApiKind {
    ApiKind {
        is_namespaced: false,
        ..namespaced(kind, api_version, names)
    }
}

const APPS: &str = "apps/v1";
const NETWORKING: &str = "networking.k8s.io/v1";
const RBAC: &str = "rbac.authorization.k8s.io/v1";
const CONFIG: &str = "config.openshift.io/v1";
const MACHINE_CONFIG: &str = "machineconfiguration.openshift.io/v1";

#[rustfmt::skip]
const KINDS: &[ApiKind] = &[
    namespaced("ConfigMap", "v1", &["configmaps", "cm"]),
    namespaced("Endpoints", "v1", &["endpoints", "ep"]),
    namespaced("Event", "v1", &["events", "ev"]),
    namespaced("LimitRange", "v1", &["limitranges", "limits"]),
    global("Namespace", "v1", &["namespaces", "ns"]),
    global("Node", "v1", &["nodes", "no"]),
    global("PersistentVolume", "v1", &["persistentvolumes", "pv"]),
    namespaced("PersistentVolumeClaim", "v1", &["persistentvolumeclaims", "pvc"]),
    namespaced("Pod", "v1", &["pods", "po"]),
    namespaced("ReplicationController", "v1", &["replicationcontrollers", "rc"]),
    namespaced("ResourceQuota", "v1", &["resourcequotas", "quota"]),
    namespaced("Secret", "v1", &["secrets"]),
    namespaced("Service", "v1", &["services", "svc"]),
    namespaced("ServiceAccount", "v1", &["serviceaccounts", "sa"]),
    namespaced("DaemonSet", APPS, &["daemonsets", "ds"]),
    namespaced("Deployment", APPS, &["deployments", "deploy"]),
    namespaced("ReplicaSet", APPS, &["replicasets", "rs"]),
    namespaced("StatefulSet", APPS, &["statefulsets", "sts"]),
    namespaced("CronJob", "batch/v1", &["cronjobs", "cj"]),
    namespaced("Job", "batch/v1", &["jobs"]),
    namespaced("HorizontalPodAutoscaler", "autoscaling/v2", &["horizontalpodautoscalers", "hpa"]),
    namespaced("PodDisruptionBudget", "policy/v1", &["poddisruptionbudgets", "pdb"]),
    namespaced("EndpointSlice", "discovery.k8s.io/v1", &["endpointslices"]),
    namespaced("Ingress", NETWORKING, &["ingresses", "ing"]),
    global("IngressClass", NETWORKING, &["ingressclasses"]),
    namespaced("NetworkPolicy", NETWORKING, &["networkpolicies", "netpol"]),
    global("StorageClass", "storage.k8s.io/v1", &["storageclasses", "sc"]),
    global("PriorityClass", "scheduling.k8s.io/v1", &["priorityclasses", "pc"]),
    namespaced("Role", RBAC, &["roles"]),
    namespaced("RoleBinding", RBAC, &["rolebindings"]),
    global("ClusterRole", RBAC, &["clusterroles"]),
    global("ClusterRoleBinding", RBAC, &["clusterrolebindings"]),
    global("APIService", "apiregistration.k8s.io/v1", &["apiservices"]),
    global("CertificateSigningRequest", "certificates.k8s.io/v1", &["certificatesigningrequests", "csr"]),
    global("ClusterOperator", CONFIG, &["clusteroperators", "co"]),
    global("ClusterVersion", CONFIG, &["clusterversions"]),
    global("MachineConfig", MACHINE_CONFIG, &["machineconfigs", "mc"]),
    global("MachineConfigPool", MACHINE_CONFIG, &["machineconfigpools", "mcp"]),
];

/// The kind that a word such as `Pod`, `pods`, `po` or `deployment.apps` names. Another group's `service` is none.
pub(crate) fn named(word: &str) -> Option<&'static ApiKind> {
    let (name, group) = word.split_once('.').unwrap_or((word, ""));
    KINDS.iter().find(|known| {
        let is_its_group = group.is_empty()
            || group == "extensions"
            || known.api_version.split('/').next() == Some(group.trim_start_matches("v1."));
        is_its_group && (known.kind.eq_ignore_ascii_case(name) || known.names.contains(&name))
    })
}

/// A heading or a Go field's name as the API spells it: `Pod IP` and `PodIP` give `podIP`.
pub(super) fn field_name(words: &str) -> String {
    let mut words = words.split(' ');
    let first = words.next().unwrap_or_default();
    let capitals = first.bytes().take_while(u8::is_ascii_uppercase).count();
    // In `HTTPGet` the last capital begins the next word, and in `IPs` it does not.
    let rest = &first[capitals..];
    let begins_word = capitals > 1 && rest.starts_with(char::is_lowercase) && rest != "s";
    let (head, tail) = first.split_at(capitals - usize::from(begins_word));
    let mut name = head.to_ascii_lowercase() + tail;
    name.extend(words);
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_has_many_names_but_one_group() {
        for word in [
            "Deployment",
            "deploy",
            "deployments.apps",
            "deployment.v1.apps",
        ] {
            assert_eq!(named(word).map(|known| known.kind), Some("Deployment"));
        }
        assert_eq!(named("service.serving.knative.dev"), None);
    }

    #[test]
    fn field_names_keep_their_inner_acronyms() {
        let names = [
            "Pod IP",
            "HTTPGet",
            "UID",
            "API Version",
            "IPs",
            "QOSClass",
            "x",
            "",
        ];
        let spelled = [
            "podIP",
            "httpGet",
            "uid",
            "apiVersion",
            "ips",
            "qosClass",
            "x",
            "",
        ];
        assert_eq!(names.map(field_name), spelled);
    }
}
