//! `whydown collect`, and so `analyze --cluster`. Its containers' logs stand where those of Insights do.

use super::Layout;
use crate::layout::bundle::{Bundle, Contents};
use crate::layout::facts::{Fact, Reader};
use crate::layout::file_names::{log_stem, unit};
use crate::layout::manifest::{FILE_NAME, Manifest};
use crate::layout::{Collected, Identity, Zone};

pub(super) const LAYOUT: Layout = Layout {
    name: "whydown-bundle",
    is_marker: |parts| parts == [FILE_NAME],
    survey,
    identify,
    clue,
    ..Layout::NOTHING
};

fn clue(parts: &[&str]) -> Option<Reader> {
    matches!(parts, [.., FILE_NAME]).then_some(collected)
}

fn collected(text: &str) -> Option<Fact> {
    let manifest = Manifest::read(FILE_NAME, text.as_bytes())?.ok()?;
    Some(Fact::Collected(manifest.collected.as_microsecond()))
}

fn survey(contents: &Contents<'_>) -> Bundle {
    let collected = match contents.fact(FILE_NAME) {
        Some(Fact::Collected(time)) => Some(Collected::At(*time)),
        _ => None,
    };
    Bundle {
        collected,
        ..Bundle::default()
    }
}

fn identify(_: &Bundle, parts: &[&str], identity: &mut Identity) {
    if let ["nodes", node, file] = *parts {
        identity.node = Some(node.to_owned());
        identity.unit = log_stem(file).filter(|stem| *stem != "journal").map(unit);
        // The kubelet runs `journalctl --utc`.
        identity.zone = Zone::NodeAt(0);
    }
}
