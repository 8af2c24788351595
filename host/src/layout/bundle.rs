//! Recognises bundles by their marker paths, and finds the one that a file belongs to.

use rustc_hash::FxHashMap;

use super::split;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layout {
    Installer,
    MustGather,
    Sosreport,
    Kind,
    Troubleshoot,
    Insights,
    ClusterInfo,
}

impl Layout {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Installer => "installer-log-bundle",
            Self::MustGather => "must-gather",
            Self::Sosreport => "sosreport",
            Self::Kind => "kind-export",
            Self::Troubleshoot => "support-bundle",
            Self::Insights => "insights-archive",
            Self::ClusterInfo => "cluster-info-dump",
        }
    }

    /// The layout that has such a path directly below its root.
    fn marked_by(parts: &[&str]) -> Option<Self> {
        Some(match parts {
            [
                "bootstrap",
                "journals" | "containers" | "pods" | "services",
                _,
            ]
            | [
                "control-plane",
                _,
                "journals" | "containers" | "unit-status" | "network",
                _,
            ]
            | ["control-plane", _, "failed-units.txt"]
            | ["rendered-assets", "openshift", _, ..] => Self::Installer,
            ["cluster-scoped-resources", _, _, ..]
            | ["host_service_logs", _, _]
            | ["namespaces", _, "core", _] => Self::MustGather,
            ["namespaces", _, "pods", _, container, again, "logs", _, ..] if container == again => {
                Self::MustGather
            }
            ["namespaces", name, file] | ["namespaces", _, "pods", name, file]
                if file.strip_suffix(".yaml") == Some(name) =>
            {
                Self::MustGather
            }
            ["sos_commands" | "sos_logs" | "sos_strings", _, ..] => Self::Sosreport,
            ["kind-version.txt"] | [_, "kubernetes-version.txt"] => Self::Kind,
            ["cluster-resources", "nodes.json" | "namespaces.json"]
            | ["cluster-resources", "pods" | "events", _, ..]
            | ["cluster-info", "cluster_version.json"] => Self::Troubleshoot,
            ["insights-operator", "gathers.json"]
            | ["config", "id"]
            | ["config", "clusteroperator", _] => Self::Insights,
            [
                _,
                "replication-controllers.json" | "replication-controllers.yaml",
            ]
            | ["kube-system", _, "logs.txt"] => Self::ClusterInfo,
            _ => return None,
        })
    }
}

/// The bundles of a run, by their root: a path that is empty or ends in `/`.
pub(super) struct Roots<'a> {
    layouts: FxHashMap<&'a str, Layout>,
    /// The lengths of the roots, longest first. Only these prefixes of a path need a look-up.
    lengths: Vec<usize>,
}

impl<'a> Roots<'a> {
    pub(super) fn find(paths: &[&'a str]) -> Self {
        let mut layouts = FxHashMap::default();
        let mut parts = Vec::new();
        for path in paths {
            split(path, &mut parts);
            let mut length = 0;
            for (index, part) in parts.iter().enumerate() {
                if let Some(layout) = Layout::marked_by(&parts[index..]) {
                    // Of two bundles unpacked into one folder, the same one wins in any order.
                    let known = layouts.entry(&path[..length]).or_insert(layout);
                    *known = layout.min(*known);
                }
                length += part.len() + 1;
            }
        }
        let mut lengths: Vec<usize> = layouts.keys().map(|root: &&str| root.len()).collect();
        lengths.sort_unstable_by(|a, b| b.cmp(a));
        lengths.dedup();
        Self { layouts, lengths }
    }

    /// The innermost bundle around `path`.
    pub(super) fn around(&self, path: &str) -> Option<(&'a str, Layout)> {
        let prefixes = self.lengths.iter().filter_map(|length| path.get(..*length));
        let mut folders = prefixes.filter(|prefix| prefix.is_empty() || prefix.ends_with('/'));
        folders
            .find_map(|folder| self.layouts.get_key_value(folder))
            .map(|(root, layout)| (*root, *layout))
    }
}
