//! Finds every occurrence of several hundred literals at once.
//!
//! Aho-Corasick loses its SIMD prefilter at that many patterns and scans at about 0.5 GB/s. Instead, one
//! 8-byte window in every four bytes is hashed into a table, and only the few that pass are compared. A literal
//! of 11 bytes holds such a window wherever it starts; shorter ones, which are few, go to Aho-Corasick.

use super::short_literals::Short;

const WINDOW: usize = 8;
const STRIDE: usize = 4;
const LONG: usize = WINDOW + STRIDE - 1;
const TABLE_BITS: u32 = 14;
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
const BUCKET_BITS: u32 = 13;
/// Windows tested before their candidates are compared. Keeping the two apart keeps the test free of branches.
const RUN: usize = u32::BITS as usize;
const RUN_BYTES: usize = RUN * STRIDE + WINDOW - STRIDE;

/// Words that fill the logs of any cluster. A window inside one of them would pass on nearly every line.
const COMMON: &str = "openshift-kube-apiserver kubernetes.io/ controller-manager namespace=\"openshift- container \
    operator connection certificate failed to create failed to get error: cluster-version resource request \
    status message reflector.go k8s.io/client-go/ Successfully waiting for the service machine-config Starting \
    unable to \"level\":\"info\",\"ts\":\" \"caller\":\"etcdserver/ level=info msg=\" ClusterOperator Degraded \
    Progressing Available deployment configmap authentication kubelet hyperkube NodeInstaller changed from \
    response registry authorization endpoint not found dial tcp connect: refused Running error while kube-apiserver-client \
    podName= :2379 :2380: index: ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hit {
    pub(crate) start: usize,
    pub(crate) literal: u32,
}

struct Candidate {
    window: u64,
    literal: u32,
    /// Where the window lies in the literal.
    offset: u32,
}

pub(crate) struct Literals {
    literals: Vec<Vec<u8>>,
    /// Each slot has the bits that no window in it has in its [`mark`]. It is small enough for the nearest caches.
    table: Box<[u32; 1 << TABLE_BITS]>,
    /// Sorted by bucket; `buckets[n]..buckets[n + 1]` are those of bucket `n`.
    candidates: Vec<Candidate>,
    buckets: Vec<u32>,
    short: Short,
    /// One byte would leave Aho-Corasick's prefilter nothing to work with.
    single: Vec<u32>,
}

#[inline]
fn window_at(bytes: &[u8], at: usize) -> u64 {
    bytes[at..]
        .first_chunk()
        .map_or(0, |window| u64::from_le_bytes(*window))
}

#[inline]
fn hash(window: u64, bits: u32) -> usize {
    (window.wrapping_mul(MULTIPLIER) >> (u64::BITS - bits)) as usize
}

/// Tells the windows in one slot apart. It comes from the same multiplication as the slot.
#[inline]
fn mark(window: u64) -> u32 {
    window.wrapping_mul(MULTIPLIER) as u32
}

impl Literals {
    /// A hit's `literal` is an index into `literals`. An empty one never matches.
    pub(crate) fn new(literals: Vec<Vec<u8>>) -> Result<Self, aho_corasick::BuildError> {
        let mut table = Box::new([u32::MAX; 1 << TABLE_BITS]);
        let (mut candidates, mut short, mut single) = (Vec::new(), Vec::new(), Vec::new());
        let common = Commonness::new();
        for (literal, bytes) in (0..).zip(&literals) {
            match bytes.len() {
                0 => {}
                1 => single.push(literal),
                2..LONG => short.push((literal, bytes.as_slice())),
                _ => {
                    for offset in common.rarest_windows(bytes) {
                        let window = window_at(bytes, offset);
                        table[hash(window, TABLE_BITS)] &= !mark(window);
                        candidates.push(Candidate {
                            window,
                            literal,
                            offset: offset as u32,
                        });
                    }
                }
            }
        }
        // Hits are sorted afterwards, so the order inside a bucket does not matter.
        candidates.sort_unstable_by_key(|candidate| hash(candidate.window, BUCKET_BITS));
        let mut buckets = vec![0; (1 << BUCKET_BITS) + 1];
        candidates
            .iter()
            .for_each(|candidate| buckets[hash(candidate.window, BUCKET_BITS) + 1] += 1);
        (1..buckets.len()).for_each(|at| buckets[at] += buckets[at - 1]);
        let short = Short::new(&short, &common)?;
        Ok(Self {
            literals,
            table,
            candidates,
            buckets,
            short,
            single,
        })
    }

    pub(crate) fn len_of(&self, literal: u32) -> usize {
        self.literals[literal as usize].len()
    }

    /// Replaces `hits` with all occurrences in `text`, overlapping ones too, in order. A single byte is only
    /// reported once a line.
    pub(crate) fn find(&self, text: &[u8], hits: &mut Vec<Hit>) {
        hits.clear();
        self.find_long(text, hits);
        self.short.find(text, hits);
        self.single
            .chunks(3)
            .for_each(|three| self.find_single(three, text, hits));
        hits.sort();
    }

    fn find_single(&self, three: &[u32], text: &[u8], hits: &mut Vec<Hit>) {
        let byte = |literal: &u32| self.literals[*literal as usize][0];
        let [a, b, c] = [0, 1, 2].map(|at| byte(&three[at % three.len()]));
        let mut from = 0;
        while let Some(found) = memchr::memchr3(a, b, c, &text[from..]) {
            let first = from + found;
            from = memchr::memchr(b'\n', &text[first..]).map_or(text.len(), |end| first + end + 1);
            let in_line = |literal: &u32| {
                Some(Hit {
                    start: first + memchr::memchr(byte(literal), &text[first..from])?,
                    literal: *literal,
                })
            };
            hits.extend(three.iter().filter_map(in_line));
        }
    }

    fn find_long(&self, text: &[u8], hits: &mut Vec<Hit>) {
        let mut base = 0;
        while base < text.len() {
            // The known length lets the compiler unroll the loop and drop its bounds checks.
            let mut padded;
            let run = if let Some(run) = text[base..].first_chunk::<RUN_BYTES>() {
                run
            } else {
                padded = [0; RUN_BYTES];
                padded[..text.len() - base].copy_from_slice(&text[base..]);
                &padded
            };
            let passes = |window| self.table[hash(window, TABLE_BITS)] & mark(window) == 0;
            let test = |index: usize| u32::from(passes(window_at(run, index * STRIDE)));
            let mut passed = (0..RUN)
                .rev()
                .fold(0, |passed, index| passed * 2 + test(index));
            while passed != 0 {
                self.compare(
                    text,
                    text.len()
                        .min(base + passed.trailing_zeros() as usize * STRIDE),
                    hits,
                );
                passed &= passed - 1;
            }
            base += RUN * STRIDE;
        }
    }

    fn compare(&self, text: &[u8], at: usize, hits: &mut Vec<Hit>) {
        let window = window_at(text, at);
        let bucket = hash(window, BUCKET_BITS);
        for candidate in
            &self.candidates[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize]
        {
            if candidate.window == window
                && let Some(start) = at.checked_sub(candidate.offset as usize)
                && text[start..].starts_with(&self.literals[candidate.literal as usize])
            {
                hits.push(Hit {
                    start,
                    literal: candidate.literal,
                });
            }
        }
    }
}

/// Guesses how often a window occurs in logs, by how many of its 4-byte pieces occur in [`COMMON`].
pub(super) struct Commonness(Vec<bool>);

impl Commonness {
    fn new() -> Self {
        let mut pieces = vec![false; 1 << 14];
        COMMON
            .as_bytes()
            .windows(4)
            .for_each(|piece| pieces[Self::slot(piece)] = true);
        Self(pieces)
    }

    pub(super) fn has(&self, piece: &[u8]) -> bool {
        self.0[Self::slot(piece)]
    }

    fn slot(piece: &[u8]) -> usize {
        let word = piece
            .first_chunk()
            .map_or(0, |four| u32::from_be_bytes(*four));
        hash(word.into(), 14)
    }

    /// One offset for each alignment, so that exactly one is tested wherever the literal starts.
    fn rarest_windows(&self, literal: &[u8]) -> [usize; STRIDE] {
        let common: Vec<bool> = literal.windows(4).map(|piece| self.has(piece)).collect();
        let cost = |offset: &usize| {
            // A window that spans two words is rarer than one inside a word.
            let inside_a_word = literal[offset + 1..offset + WINDOW - 1]
                .iter()
                .all(u8::is_ascii_lowercase);
            2 * common[*offset..offset + WINDOW - 3]
                .iter()
                .filter(|common| **common)
                .count()
                + usize::from(inside_a_word)
        };
        std::array::from_fn(|first| {
            (first..=literal.len() - WINDOW)
                .step_by(STRIDE)
                .min_by_key(cost)
                .unwrap_or(first)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_exactly_what_a_naive_search_finds() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut found_long = 0;
        for _ in 0..60 {
            let length = random.usize(40..10_000);
            let text: Vec<u8> = (0..length).map(|_| b"ab c"[random.usize(..4)]).collect();
            let mut piece =
                |from: usize| text[from..length.min(from + random.usize(2..30))].to_vec();
            let starts = [
                0,
                1,
                2,
                3,
                17,
                length / 2,
                length - 11,
                length - 12,
                4090 % (length - 2),
            ];
            let literals: Vec<Vec<u8>> = starts.into_iter().map(&mut piece).collect();
            let mut expected = Vec::new();
            for start in 0..length {
                let here = (0..)
                    .zip(&literals)
                    .filter(|(_, bytes)| text[start..].starts_with(bytes));
                expected.extend(here.map(|(literal, _)| Hit { start, literal }));
            }
            let mut hits = Vec::new();
            let finder = Literals::new(literals).unwrap();
            finder.find(&text, &mut hits);
            assert_eq!(hits, expected);
            found_long += hits
                .iter()
                .filter(|hit| finder.len_of(hit.literal) >= LONG)
                .count();
        }
        assert!(found_long > 100);
    }

    #[test]
    fn a_single_byte_is_reported_once_a_line() {
        let mut hits = Vec::new();
        Literals::new(vec![b"x".to_vec()])
            .unwrap()
            .find(b"axx\nb\nxx", &mut hits);
        assert_eq!(hits.iter().map(|hit| hit.start).collect::<Vec<_>>(), [1, 6]);
    }
}
