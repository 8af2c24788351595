//! Finds the few literals that are too short for [`super::literals`] to hash.
//!
//! Aho-Corasick's SIMD prefilter goes by the first four bytes of each pattern, and is slow where those are common. So it is
//! given each literal's rarest four bytes, and the rest is compared here.

use aho_corasick::{AhoCorasick, BuildError, MatchKind};

use super::literals::{Commonness, Hit};

const CORE: usize = 4;
/// The bytes of logs, from the commonest on. Any other is rarer.
const COMMON_BYTES: &[u8] = b" e0ortn12:is-3ac8.94l576pgud\"f/hmbTvky]IZ=,_w";

struct Literal {
    number: u32,
    bytes: Vec<u8>,
    /// Where its core lies in it.
    offset: usize,
}

/// Literals whose cores are sought together.
struct Group {
    finder: AhoCorasick,
    /// For each of the finder's patterns.
    by_core: Vec<Vec<Literal>>,
}

pub(super) struct Short(Vec<Group>);

fn rarity(core: &[u8]) -> usize {
    let rank = |byte| COMMON_BYTES.iter().position(|common| common == byte);
    let ranks = core.iter().map(rank);
    ranks
        .map(|rank| rank.unwrap_or(2 * COMMON_BYTES.len()))
        .sum()
}

impl Short {
    /// Takes each literal with its number.
    pub(super) fn new(literals: &[(u32, &[u8])], common: &Commonness) -> Result<Self, BuildError> {
        // The prefilter looks at no more bytes than the shortest core has, so each length has a finder of its own.
        let groups =
            (1..=CORE).filter_map(|length| Group::new(literals, length, common).transpose());
        groups.collect::<Result<_, _>>().map(Self)
    }

    /// Adds all occurrences in `text`, overlapping ones too.
    pub(super) fn find(&self, text: &[u8], hits: &mut Vec<Hit>) {
        for group in &self.0 {
            group.find(text, hits);
        }
    }
}

impl Group {
    fn new(
        literals: &[(u32, &[u8])],
        length: usize,
        common: &Commonness,
    ) -> Result<Option<Self>, BuildError> {
        let mut cores: Vec<&[u8]> = Vec::new();
        let mut by_core: Vec<Vec<Literal>> = Vec::new();
        for &(number, bytes) in literals.iter().filter(|it| it.1.len().min(CORE) == length) {
            let core_at = |offset: usize| &bytes[offset..offset + length];
            // The prefilter errs less with few patterns, so a core is shared where it can be.
            let merit = |at: &usize| {
                let core = core_at(*at);
                (!common.has(core), cores.contains(&core), rarity(core))
            };
            let rarest = (0..=bytes.len() - length).max_by_key(merit);
            let offset = rarest.unwrap_or_default();
            let known = cores.iter().position(|core| *core == core_at(offset));
            let place = known.unwrap_or_else(|| {
                cores.push(core_at(offset));
                by_core.push(Vec::new());
                cores.len() - 1
            });
            by_core[place].push(Literal {
                number,
                bytes: bytes.into(),
                offset,
            });
        }
        if cores.is_empty() {
            return Ok(None);
        }
        let mut builder = AhoCorasick::builder();
        let finder = builder.match_kind(MatchKind::LeftmostFirst).build(cores)?;
        Ok(Some(Self { finder, by_core }))
    }

    fn find(&self, text: &[u8], hits: &mut Vec<Hit>) {
        let mut from = 0;
        while let Some(found) = self.finder.find(&text[from..]) {
            let at = from + found.start();
            for literal in &self.by_core[found.pattern().as_usize()] {
                if let Some(start) = at.checked_sub(literal.offset)
                    && text[start..].starts_with(&literal.bytes)
                {
                    hits.push(Hit {
                        start,
                        literal: literal.number,
                    });
                }
            }
            from = at + 1;
        }
    }
}
