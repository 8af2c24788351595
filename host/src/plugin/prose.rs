//! Bounds the length of a plugin's own words.

pub(super) const TEXT_BYTES: usize = 4096;
/// An alias's name is repeated for each placeholder. No host name is longer.
pub(super) const NAME_BYTES: usize = 256;

/// Cuts masked text, visibly. A plugin that copies a huge line into its prose has done nothing wrong.
pub(super) fn clip(text: String, limit: usize) -> String {
    crate::words::cut(&text, limit).into_owned()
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
