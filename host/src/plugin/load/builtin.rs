//! The plugins that ship inside the binary. `cargo xtask plugins` builds them.

macro_rules! embedded {
    ($($file:literal),+ $(,)?) => {
        &[$(($file, include_bytes!(concat!("../../../builtin/", $file)))),+]
    };
}

/// Each file is named after its plugin, so that one can be skipped without being loaded.
pub(crate) const FILES: &[(&str, &[u8])] = embedded![
    "bootstrap-teardown.wasm",
    "certs.yaml",
    "cluster-state.wasm",
    "etcd-election.wasm",
    "etcd-health.wasm",
    "image-pull.yaml",
    "install.yaml",
    "node-health.yaml",
    "nodeip.wasm",
    "ovn-acl.wasm",
    "sysusers-ovs.wasm",
];

/// Runs every rule pack.
pub(crate) const INTERPRETER: &[u8] = include_bytes!("../../../builtin/rule-pack.wasm");

pub(crate) fn stem(file_name: &str) -> &str {
    file_name
        .rsplit_once('.')
        .map_or(file_name, |(stem, _)| stem)
}

pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
    FILES.iter().map(|(file_name, _)| stem(file_name))
}
