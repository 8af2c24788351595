//! Masks a long file a window at a time, with the lines on either side of each window in view.

use std::borrow::Cow;

use super::logged::OBJECT_REACH;

/// Follows one file. A secret's name may stand at the end of one window, and its value at the start of the next.
#[derive(Default)]
pub(crate) struct Windows {
    /// The last lines of the previous window.
    behind: Vec<u8>,
}

impl Windows {
    /// How much of a file has to be in view after a window.
    pub(crate) const OVERLAP: usize = OBJECT_REACH;

    /// Moves past `lines` without masking them.
    pub(crate) fn pass(&mut self, lines: &[u8], ahead: &[u8]) {
        if !lines.is_empty() {
            let kept = if ahead.is_empty() { 0 } else { Self::OVERLAP };
            self.behind = lines[lines.len().saturating_sub(kept)..].to_vec();
        }
    }

    /// `lines` as `mask` leaves them, if that differs. `ahead` follows them, and begins the next window.
    pub(crate) fn mask(
        &mut self,
        lines: &[u8],
        ahead: &[u8],
        mask: fn(&str) -> Cow<'_, str>,
    ) -> Option<Vec<u8>> {
        if lines.is_empty() {
            return None;
        }
        let behind = std::mem::take(&mut self.behind);
        self.pass(lines, ahead);
        let in_view = [&behind, lines, ahead].concat();
        let in_view = String::from_utf8_lossy(&in_view);
        let Cow::Owned(masked) = mask(&in_view) else {
            return None;
        };
        // Masking keeps the number of lines.
        let count = |text: &[u8]| text.split_inclusive(|byte| *byte == b'\n').count();
        let own = masked
            .split_inclusive('\n')
            .skip(count(&behind))
            .take(count(lines));
        let own = String::from_iter(own).into_bytes();
        (own != lines).then_some(own)
    }
}
