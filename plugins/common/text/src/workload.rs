//! The workload that a pod belongs to, as far as names tell.

/// Kubernetes leaves vowels and look-alike digits out of the names that it generates.
const RANDOM_LETTERS: &str = "bcdfghjklmnpqrstvwxz2456789";

/// A pod's name without what its controller added: the node of a static pod, an ordinal, or hashes.
#[must_use]
pub fn workload_of_pod<'a>(pod: &'a str, node: Option<&str>) -> &'a str {
    let of_static_pod = node.and_then(|node| pod.strip_suffix(node)?.strip_suffix('-'));
    of_static_pod
        .or_else(|| without_random_end(pod).map(|owner| without_hash(owner).unwrap_or(owner)))
        .or_else(|| without_ordinal(pod))
        .unwrap_or(pod)
}

/// The workload that an object of this kind and name is, or is a part of. `None` for kinds that make no pods.
#[must_use]
pub fn workload_of_owner<'a>(kind: &str, name: &'a str) -> Option<&'a str> {
    match kind {
        "ReplicaSet" | "Job" => Some(without_hash(name).unwrap_or(name)),
        "Deployment" | "StatefulSet" | "DaemonSet" | "CronJob" | "ReplicationController" => {
            Some(name)
        }
        _ => None,
    }
}

/// Without the five letters that a controller gives a pod, if the name ends in such.
#[must_use]
pub fn without_random_end(name: &str) -> Option<&str> {
    without_end(name, |end| {
        end.len() == 5 && end.chars().all(|c| RANDOM_LETTERS.contains(c))
    })
}

/// The same for a ReplicaSet's hash, or the minute of a CronJob's run.
#[must_use]
pub fn without_hash(name: &str) -> Option<&str> {
    let is_generated = |c: char| RANDOM_LETTERS.contains(c) || c.is_ascii_digit();
    without_end(name, |end| {
        (6..=10).contains(&end.len()) && end.chars().all(is_generated)
    })
}

/// The same for a number, such as a StatefulSet's ordinal.
#[must_use]
pub fn without_ordinal(name: &str) -> Option<&str> {
    without_end(name, |end| end.bytes().all(|byte| byte.is_ascii_digit()))
}

fn without_end(name: &str, is_end: impl Fn(&str) -> bool) -> Option<&str> {
    let (start, end) = name.rsplit_once('-')?;
    is_end(end).then_some(start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_generated_parts_are_taken_off() {
        for (pod, workload) in [
            ("web-7d4b9c6f5d-x2x7k", "web"),
            ("kube-proxy-9zq4b", "kube-proxy"),
            ("backup-28391040-b7wkq", "backup"),
            ("db-2", "db"),
            ("etcd-cp-1", "etcd"),
            ("my-proxy", "my-proxy"),
        ] {
            assert_eq!(workload_of_pod(pod, Some("cp-1")), workload);
        }
        assert_eq!(
            workload_of_owner("ReplicaSet", "web-7d4b9c6f5d"),
            Some("web")
        );
        assert_eq!(workload_of_owner("Node", "cp-1"), None);
    }
}
