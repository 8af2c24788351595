//! Rules out, in a few steps each, nearly all of the literals that a line does not hold.

const BITS: usize = 4096;

/// The hashes of every three bytes in a row of some texts.
pub(crate) struct Sieve([u64; BITS / 64]);

fn hashes(text: &str) -> impl Iterator<Item = usize> {
    let windows = text.bytes().scan(0, |window: &mut u32, byte| {
        *window = *window << 8 | u32::from(byte) << 8;
        Some(*window)
    });
    windows.skip(2).map(|window| {
        ((window >> 8).wrapping_mul(0x9e37_79b1) >> (u32::BITS - BITS.ilog2())) as usize
    })
}

impl Sieve {
    pub(crate) fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut words = [0; BITS / 64];
        for text in texts {
            hashes(text).for_each(|hash| words[hash / 64] |= 1 << (hash % 64));
        }
        Self(words)
    }

    pub(crate) fn may_hold(&self, literal: &str) -> bool {
        hashes(literal).all(|hash| self.0[hash / 64] & 1 << (hash % 64) != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::Sieve;

    #[test]
    fn passes_every_part_of_its_texts_and_stops_others() {
        let texts = ["failed to pull image", "x", "délai dépassé"];
        let sieve = Sieve::of(texts.into_iter());
        for text in texts {
            let ranges = (0..=text.len()).flat_map(|end| (0..=end).map(move |start| start..end));
            assert!(
                ranges
                    .filter_map(|range| text.get(range))
                    .all(|part| sieve.may_hold(part)),
                "{text}"
            );
        }
        assert!(!sieve.may_hold("failed to push"));
    }
}
