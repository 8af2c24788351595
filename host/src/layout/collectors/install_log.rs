//! The log that `openshift-install` keeps in the folder of a cluster.

use super::Layout;
use crate::layout::Identity;
use crate::layout::file_names::log_stem;

pub(super) const LAYOUT: Layout = Layout {
    name: "openshift-install-log",
    identify_anywhere,
    ..Layout::NOTHING
};

/// People drop the leading dot, so that the file shows.
fn identify_anywhere(parts: &[&str], identity: &mut Identity) {
    let stem = parts.last().and_then(|file| log_stem(file));
    if stem.is_some_and(|stem| stem.ends_with("openshift_install")) {
        identity.layout = Some(LAYOUT.name.to_owned());
        identity.command = Some("openshift-install".to_owned());
    }
}
