//! An events file stands for the files that it was made from, and has those of their lines that became events.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};

use super::{Candidate, Search};
use crate::browse::words::printable_text;
use crate::{Event, EventKind, mask, sanitize};

impl Search<'_> {
    pub(super) fn read_events(&mut self, reader: &mut dyn Read) -> io::Result<()> {
        let mut files = BTreeMap::<String, Option<BTreeMap<u64, String>>>::new();
        let mut reader = BufReader::new(reader);
        let mut json = Vec::new();
        while (&mut reader)
            .take(self.longest_line as u64)
            .read_until(b'\n', &mut json)?
            > 0
        {
            let event: Event = serde_json::from_slice(&json).unwrap_or_default();
            json.clear();
            if event.source.is_empty() || event.kind == EventKind::Sample && event.raw.is_empty() {
                continue;
            }
            let fits = || {
                self.citation
                    .fit(&event.source, 0, false)
                    .map(|_| BTreeMap::new())
            };
            if let Some(lines) = files.entry(event.source.clone()).or_insert_with(fits) {
                let raw = if event.raw.is_empty() {
                    &event.message
                } else {
                    &event.raw
                };
                let masked = mask::text(raw);
                let numbered = (event.line..=self.last).zip(masked.split('\n'));
                let wanted = numbered.filter(|(number, _)| *number >= self.first);
                lines.extend(wanted.map(|(number, line)| (number, printable_text(line))));
            }
        }
        for (path, found) in files {
            if self.consider(&sanitize(&path), 0)
                && let Some(mut found) = found
            {
                let last = found.keys().next_back().copied().unwrap_or_default();
                let lines =
                    (self.first..=last).map(|number| found.remove(&number).unwrap_or_default());
                self.candidates.push(Candidate {
                    path: sanitize(&path),
                    lines: lines.collect(),
                    too_few: None,
                    is_from_events: true,
                });
            }
        }
        Ok(())
    }
}
