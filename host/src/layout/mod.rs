//! Knows how the common bundles are laid out, and so which node, pod, container or unit a file speaks for.
//!
//! Each layout is one file in [`collectors`]. The rest of this module asks them in turn, and knows none by name.
//!
//! Paths use `/`, and an archive's member reads `a.tar.gz!/dir/file`. Identity is resolved after the scan, because
//! the file that names a log's node may come later in an archive than the log. `docs/bundles.md` lists the layouts.

mod bundle;
mod clues;
mod collectors;
mod dates;
mod facts;
mod file_names;
mod identity;
mod manifest;
mod pods;
mod resolve;
mod roots;
mod sections;
#[cfg(test)]
mod tests;

pub(crate) use clues::Clues;
pub(crate) use file_names::{is_data_file, log_stem};
pub(crate) use identity::{Collected, Identity, Zone};
pub(crate) use manifest::Manifest;
pub(crate) use pods::workload_of;
pub(crate) use resolve::{Found, resolve};
pub(crate) use sections::{Marker, Section, marker, marker_literals};

use self::collectors::{ContainerLog, LAYOUTS};
use self::file_names::{components, data_file_stem};
use crate::parse::document::Implied;

/// Why the file is not read, if it is not.
pub(crate) fn skip_reason(path: &str) -> Option<&'static str> {
    let parts = components(path);
    LAYOUTS.iter().find_map(|layout| (layout.skip)(&parts))
}

/// Whether the path alone shows that the file is what a container printed.
pub(crate) fn is_container_log(path: &str) -> bool {
    container_log(&components(path)).is_some()
}

/// What the path alone says of the container that printed the file, if one did.
pub(crate) fn container_named_by(path: &str) -> Option<Identity> {
    let log = container_log(&components(path))?;
    Some(Identity {
        namespace: log.namespace.map(str::to_owned),
        pod: log.pod.map(str::to_owned),
        container: log.container.map(str::to_owned),
        ..Identity::default()
    })
}

fn container_log<'a>(parts: &[&'a str]) -> Option<ContainerLog<'a>> {
    LAYOUTS
        .iter()
        .find_map(|layout| (layout.container_log)(parts))
}

/// The kind of the objects in this file, should they not state it. The longest pattern that fits wins.
pub(crate) fn implied_kind(path: &str) -> Option<Implied<'static>> {
    let stem = data_file_stem(path)?;
    let fits = |pattern: &str| {
        let mut parts = stem.rsplit(['/', '\\']);
        pattern.rsplit('/').all(|wanted| {
            parts
                .next()
                .is_some_and(|part| wanted == "*" || wanted == part)
        })
    };
    LAYOUTS
        .iter()
        .flat_map(|layout| layout.kinds)
        .filter(|at| fits(at.path))
        .max_by_key(|at| at.path.split('/').count())
        .map(|at| Implied {
            kind: at.kind,
            api_version: Some(at.api_version),
        })
}
