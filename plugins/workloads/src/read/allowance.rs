//! Shares out the memory of the plugin, and that in which the host keeps events for it to quote.

use whydown_text::{Allowance, Share};

/// Of the 256 MiB that a plugin has. The rest is for names, indexes and findings.
const TEXT_BYTES: usize = 130 << 20;

/// Who has a share of their own in what can be quoted, so that none crowds another out.
#[derive(Clone, Copy)]
pub(super) enum Quoted {
    /// It is only ever the other side of a mismatch.
    Well,
    /// Nothing in a Service or a policy itself tells whether it is wrong.
    Wiring,
    Unwell,
}

/// In compact JSON. The host keeps an object as it was written too, which makes up to eight times as much.
const QUOTED_BYTES: [usize; 3] = [6 << 20, 10 << 20, 12 << 20];

#[derive(Default)]
pub(super) struct Allowances {
    text: Allowance,
    quoted: [Allowance; 3],
}

impl Allowances {
    pub(super) fn text(&self, bytes: usize) -> Option<Share> {
        self.text.take(bytes, TEXT_BYTES)
    }

    pub(super) fn quote(&self, bytes: usize, class: Quoted) -> Option<Share> {
        self.quoted[class as usize].take(bytes, QUOTED_BYTES[class as usize])
    }
}
