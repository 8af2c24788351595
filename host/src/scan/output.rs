//! Where one thread's scanning ends up.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::forms::Form;
use super::source::{Bounds, Scanned, full_date};
use crate::layout::{Clues, Manifest};
use crate::parse::document::{self, Page};
use crate::parse::{Event, Kind, Stamp};
use crate::report::{Problem, ProblemKind, Unread};
use crate::spool::packed;
use crate::spool::{BLOCK_BYTES, MEMORY_BYTES, Spool, Stored};

/// Consecutive records of one source.
pub(crate) struct Block {
    pub(crate) source: u32,
    pub(crate) times: Bounds,
    /// Whether it holds undated samples, which their file's name may date.
    pub(crate) has_undated_samples: bool,
    pub(crate) has_other_undated_events: bool,
    /// The least and the greatest sequence number in it. A thread may scan a stretch after a later one.
    pub(crate) least_sequence: u64,
    pub(crate) greatest_sequence: u64,
    /// Of the objects in it.
    pub(crate) forms: Vec<Form>,
    pub(crate) stored: Stored,
}

/// All that scanning found.
#[derive(Default)]
pub(crate) struct Harvest {
    pub(crate) sources: Vec<Scanned>,
    /// What was found in stretches of sources that other threads read.
    pub(super) shares: Vec<Scanned>,
    pub(crate) blocks: Vec<Block>,
    pub(crate) clues: Clues,
    /// Those of whydown's own bundles, by their path.
    pub(crate) manifests: BTreeMap<String, Manifest>,
    pub(crate) unread: Vec<Unread>,
    pub(crate) problems: Vec<Problem>,
    /// The lists that the API served. Only all of them together tell whether a page is missing.
    pub(super) pages: Vec<Page>,
    /// What documents were read in spite of. Sorted, since threads find them in any order.
    pub(super) cautions: BTreeSet<String>,
    /// What an events file says was assumed when it was written.
    pub(crate) assumptions: Vec<String>,
    pub(crate) spool_error: Option<io::Error>,
}

impl Harvest {
    /// Once all threads' harvests are merged, adds each share to its source.
    pub(super) fn settle_shares(&mut self) {
        self.sources.sort_unstable_by_key(|source| source.id);
        for share in self.shares.drain(..) {
            if let Ok(at) = self
                .sources
                .binary_search_by_key(&share.id, |source| source.id)
            {
                self.sources[at].absorb(share);
            }
        }
    }

    pub(crate) fn assumed(&self) -> impl Iterator<Item = &String> {
        self.assumptions.iter().chain(&self.cautions)
    }

    /// A problem for each page of a list whose successor has not been seen.
    pub(crate) fn missing_pages(&self) -> impl Iterator<Item = Problem> {
        let pages = document::unfinished(&self.pages).into_iter();
        pages.map(|page| Problem::new(ProblemKind::Damaged, &page.path, page.complaint()))
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.sources.extend(other.sources);
        self.shares.extend(other.shares);
        self.blocks.extend(other.blocks);
        self.clues.merge(other.clues);
        self.manifests.extend(other.manifests);
        self.unread.extend(other.unread);
        self.problems.extend(other.problems);
        self.pages.extend(other.pages);
        self.cautions.extend(other.cautions);
        self.assumptions.extend(other.assumptions);
        self.spool_error = self.spool_error.take().or(other.spool_error);
    }
}

pub(crate) struct Output {
    pub(crate) harvest: Harvest,
    spool: Arc<Spool>,
    next_source: Arc<AtomicU32>,
    /// The ids of forgotten sources, which new ones take first.
    pub(crate) spare_ids: Vec<u32>,
    /// The block being filled, whose records are still in `bytes`.
    block: Option<Block>,
    bytes: Vec<u8>,
    scratch: Vec<u8>,
}

impl Output {
    pub(crate) fn new(spool: Arc<Spool>) -> Self {
        Self {
            harvest: Harvest::default(),
            spool,
            next_source: Arc::default(),
            spare_ids: Vec::new(),
            block: None,
            bytes: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// Another thread's output for the same run.
    pub(crate) fn sibling(&self) -> Self {
        Self {
            next_source: Arc::clone(&self.next_source),
            ..Self::new(Arc::clone(&self.spool))
        }
    }

    pub(crate) fn open_source(&mut self, path: String) -> Scanned {
        let new_id = || self.next_source.fetch_add(1, Ordering::Relaxed);
        Scanned {
            id: self.spare_ids.pop().unwrap_or_else(new_id),
            path,
            ..Scanned::default()
        }
    }

    pub(crate) fn problem(&mut self, problem: Problem) {
        self.harvest.problems.push(problem);
    }

    /// Whether the file is a manifest, and so holds no events.
    pub(super) fn note_manifest(&mut self, path: &str, content: &[u8]) -> bool {
        match Manifest::read(path, content) {
            None => return false,
            Some(Ok(manifest)) => {
                self.harvest.problems.extend(manifest.problems());
                self.harvest.manifests.insert(path.into(), manifest);
            }
            Some(Err(cause)) => {
                self.problem(Problem::new(ProblemKind::Damaged, path, cause.to_string()));
            }
        }
        true
    }

    pub(crate) fn emit(&mut self, source: &mut Scanned, event: &Event, hits: &[u32]) {
        if self
            .block
            .as_ref()
            .is_some_and(|block| block.source != source.id)
            || self.bytes.len() >= BLOCK_BYTES
        {
            self.close_block();
        }
        let block = self.block.get_or_insert_with(|| Block {
            source: source.id,
            times: Bounds::default(),
            has_undated_samples: false,
            has_other_undated_events: false,
            least_sequence: source.sequence,
            greatest_sequence: source.sequence,
            forms: Vec::new(),
            stored: Stored::Memory(Vec::new()),
        });
        packed::pack(event, source.id, source.sequence, hits, &mut self.bytes);
        block.times.add(event.stamp);
        if event.kind == Kind::Resource {
            block.forms.extend(Form::of(event, source));
        }
        block.least_sequence = block.least_sequence.min(source.sequence);
        block.greatest_sequence = block.greatest_sequence.max(source.sequence);
        match (event.kind, event.stamp) {
            (Kind::Sample, Stamp::None) => {
                block.has_undated_samples = true;
                source.has_undated_samples = true;
            }
            (Kind::Sample, stamp) => source.voices.samples.add(stamp),
            (_, Stamp::None) => block.has_other_undated_events = true,
            _ => {}
        }
        source.times.add(event.stamp);
        if source.newest.is_some() {
            source.newest_event = source.newest_event.max(full_date(event.stamp));
        }
        source.events += 1;
        source.sequence += 1;
        if event.kind == Kind::Log {
            let text = xxhash_rust::xxh3::xxh3_64(event.get(event.raw).as_bytes());
            source.digest =
                source.digest.wrapping_add(text.wrapping_mul(
                    rustc_hash::FxBuildHasher.hash_one((event.line, event.stamp)) | 1,
                ));
        }
    }

    fn close_block(&mut self) {
        let Some(block) = self.block.take() else {
            return;
        };
        match self.spool.store(&self.bytes, &mut self.scratch) {
            Ok(stored) => self.harvest.blocks.push(Block { stored, ..block }),
            Err(error) => self.harvest.spool_error = Some(error),
        }
        self.bytes.clear();
    }

    /// Goes on with an empty spool, and returns the one that holds the blocks so far.
    pub(crate) fn renew_spool(&mut self) -> Arc<Spool> {
        std::mem::replace(&mut self.spool, Arc::new(Spool::new(MEMORY_BYTES)))
    }

    /// Everything since the last call.
    pub(crate) fn take(&mut self) -> Harvest {
        self.close_block();
        std::mem::take(&mut self.harvest)
    }
}
