//! Mutation fuzzing for the parsers' tests.

use std::time::{Duration, Instant};

use fastrand::Rng;

const QUICK_ROUNDS: u64 = 3000;

/// Runs `round` a few thousand times, or for as long as `WHYDOWN_FUZZ_SECONDS` says. Each round has its own seed.
pub(crate) fn run(mut round: impl FnMut(&mut Rng)) {
    let seconds = std::env::var("WHYDOWN_FUZZ_SECONDS")
        .ok()
        .map(|text| text.parse().expect("a number of seconds"));
    let deadline = seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds));
    for seed in (0..).take_while(|&seed| {
        deadline.map_or(seed < QUICK_ROUNDS, |deadline| Instant::now() < deadline)
    }) {
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            round(&mut Rng::with_seed(seed))
        }));
        assert!(outcome.is_ok(), "failed with seed {seed}");
    }
}

/// Makes a few random edits, some of which insert one of `tokens`.
pub(crate) fn mutate(rng: &mut Rng, original: &str, tokens: &[&str]) -> Vec<u8> {
    let mut bytes = original.as_bytes().to_vec();
    for _ in 0..rng.usize(1..=4) {
        let start = rng.usize(..=bytes.len());
        let end = bytes.len().min(start + rng.usize(..24));
        match rng.u8(..12) {
            0 => bytes.truncate(start),
            1 => bytes.insert(start, rng.u8(..)),
            2 => drop(bytes.drain(start..end)),
            3 | 4 => drop(bytes.drain(start..end.min(start + 1))),
            5 => {
                let (piece, at) = (bytes[start..end].to_vec(), rng.usize(..=bytes.len()));
                bytes.splice(at..at, piece);
            }
            _ => drop(bytes.splice(start..start, tokens[rng.usize(..tokens.len())].bytes())),
        }
    }
    bytes
}
