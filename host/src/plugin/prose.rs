//! Bounds the length of a plugin's own words.

pub(super) const TEXT_BYTES: usize = 4096;
/// An alias's name is repeated for each placeholder. No host name is longer.
pub(super) const NAME_BYTES: usize = 256;

/// Cuts masked text, visibly. A plugin that copies a huge line into its prose has done nothing wrong.
pub(super) fn clip(mut text: String, limit: usize) -> String {
    if text.len() > limit {
        text.truncate(text.floor_char_boundary(limit));
        text.push('…');
        text.shrink_to_fit();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_visibly_on_a_character_boundary() {
        assert_eq!(
            [clip("ééé".into(), 3), clip("ééé".into(), 6)],
            ["é…", "ééé"]
        );
    }
}
