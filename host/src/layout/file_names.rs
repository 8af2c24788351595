//! Takes apart the names that collectors give to files.

use crate::names::UNIT_TYPES;

const COMPRESSIONS: [&str; 5] = [".gz", ".xz", ".zst", ".bz2", ".lz4"];
const DATA_EXTENSIONS: [&str; 3] = [".json", ".yaml", ".yml"];

/// Fills `parts` with the components of `path`.
pub(super) fn split<'a>(path: &'a str, parts: &mut Vec<&'a str>) {
    parts.clear();
    let mut start = 0;
    for slash in memchr::memchr_iter(b'/', path.as_bytes()) {
        parts.push(&path[start..slash]);
        start = slash + 1;
    }
    parts.push(&path[start..]);
}

pub(super) fn components(path: &str) -> Vec<&str> {
    let mut parts = Vec::with_capacity(16);
    split(path, &mut parts);
    parts
}

pub(super) fn uncompressed(name: &str) -> &str {
    COMPRESSIONS
        .iter()
        .find_map(|suffix| name.strip_suffix(suffix))
        .unwrap_or(name)
}

/// The path of a JSON or YAML file, less its extension.
pub(super) fn data_file_stem(path: &str) -> Option<&str> {
    let path = uncompressed(path);
    DATA_EXTENSIONS
        .iter()
        .find_map(|extension| path.strip_suffix(extension))
}

/// Whether the file is named as JSON or YAML.
pub(crate) fn is_data_file(path: &str) -> bool {
    data_file_stem(path).is_some()
}

/// `x` of `x.log`, also compressed or rotated, as in `x.log.20240102-030405.gz`.
pub(crate) fn log_stem(name: &str) -> Option<&str> {
    let name =
        uncompressed(name).trim_end_matches(|character| matches!(character, '0'..='9' | '-' | '.'));
    name.strip_suffix(".log").filter(|stem| !stem.is_empty())
}

pub(super) fn has_unit_type(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, suffix)| UNIT_TYPES.contains(&suffix))
}

/// A name without a type is a service, as it is to systemd.
pub(super) fn unit(name: &str) -> String {
    if has_unit_type(name) {
        name.to_owned()
    } else {
        format!("{name}.service")
    }
}

/// Whether this can be the id of a container or a pod.
pub(super) fn is_id(text: &str) -> bool {
    text.len() >= 12
        && text
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// `name` of `<name>-<container id>`.
pub(super) fn without_id(stem: &str) -> Option<&str> {
    stem.rsplit_once('-')
        .filter(|(name, id)| !name.is_empty() && is_id(id))
        .map(|(name, _)| name)
}

/// The three names in `a_b_c`. Kubernetes allows no `_` in a name.
pub(super) fn three_names(joined: &str) -> Option<[&str; 3]> {
    let (first, rest) = joined.split_once('_')?;
    let (second, third) = rest.split_once('_')?;
    let is_name = |name: &&str| {
        !name.is_empty()
            && name
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'))
    };
    Some([first, second, third]).filter(|names| names.iter().all(is_name))
}

/// The namespace, pod and container in the name that the kubelet gives a container of Docker's:
/// `k8s_<container>_<pod>_<namespace>_<uid>_<attempt>`.
pub(super) fn docker_names(name: &str) -> Option<[&str; 3]> {
    let mut names = name.strip_prefix("k8s_")?.split('_');
    let (container, pod, namespace) = (names.next()?, names.next()?, names.next()?);
    is_id(names.next()?).then_some([namespace, pod, container])
}
