//! Lets go of sources that have ended, so that a live analysis does not grow with the files that come and go.

use std::collections::HashSet;

use super::Run;
use crate::order::{Silence, Source};

impl Run {
    /// The places of the sources from which a plugin may still cite an event.
    pub(crate) fn cited_sources(&self) -> HashSet<u32> {
        let checkpoints = self.plugins.iter().filter_map(|it| it.checkpoint.as_ref());
        let kept = self.plugins.iter().map(|running| &running.kept);
        let all = kept.chain(checkpoints.map(|(_, kept)| kept));
        all.flat_map(|kept| kept.values().map(|event| event.source()))
            .collect()
    }

    /// Frees these places in `sources` for other sources. None of them may be [cited](Self::cited_sources).
    pub(crate) fn forget_sources(&mut self, places: &[u32], sources: &[Source]) {
        let silence = Silence::new(sources);
        for running in &mut self.plugins {
            // A fault that these sources showed to have ended must not come back when they are gone.
            running.heard_before = running.heard_until(&silence).collect();
            places
                .iter()
                .for_each(|place| running.packer.forget(*place));
        }
    }
}
