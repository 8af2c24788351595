//! The lines of the message, when a citation does not lead to one file.

use super::{Candidate, MOST_CANDIDATES, Search};
use crate::browse::show::files::Omissions;
use crate::names::suggestion;
use crate::words::{count, cut};

impl Search<'_> {
    pub(super) fn none_fits(&self, omissions: &Omissions) -> Vec<String> {
        let (source, file) = (self.citation.source, self.citation.file());
        let fits = |path: &str| self.citation.fit(path, 0, false).is_some();
        if let Some(unread) = omissions.unread.iter().find(|it| fits(&it.path)) {
            return vec![format!("{} is not read: {}", unread.path, unread.reason)];
        }
        let hint = match self.files.get(file) {
            _ if source.is_empty() => return vec!["name the file too, as SOURCE:LINE".into()],
            Some(path) => format!("; one of that name is {path}"),
            None => suggestion(file, self.files.keys().map(String::as_str)),
        };
        vec![format!("the input has no file `{source}`{hint}")]
    }

    pub(super) fn past_the_end(&self) -> Vec<String> {
        let (line, _) = self.citation.lines.unwrap_or_default();
        let describe = |it: &Candidate| match it.too_few {
            Some(lines) if lines < line => {
                format!(
                    "line {line} is past the end of {}, which has {}",
                    it.path,
                    count(lines, "line")
                )
            }
            _ => format!("line {line} of {} cannot be read", it.path),
        };
        self.candidates.iter().map(describe).collect()
    }

    /// Each with the cited line, by which the user can tell the one that was quoted.
    pub(super) fn several_fit(&self, long_enough: &[usize]) -> Vec<String> {
        let line = self.citation.lines.map(|(line, _)| line);
        let place = line.map(|line| format!(":{line}")).unwrap_or_default();
        let read = long_enough
            .iter()
            .map(|at| &self.candidates[*at])
            .map(|it| {
                let text = line.and_then(|line| it.lines.get((line - self.first) as usize));
                (it.path.as_str(), text)
            });
        let mut all: Vec<_> = read.collect();
        all.sort();
        all.extend(self.others.iter().map(|(_, path)| (path.as_str(), None)));
        let (source, count) = (self.citation.source, all.len());
        let mut message = vec![format!(
            "`{source}` is ambiguous: it fits {count} files. Give more of the path:"
        )];
        for (path, text) in all.into_iter().take(MOST_CANDIDATES) {
            message.push(format!("  {path}{place}"));
            message.extend(text.map(|text| format!("      {}", cut(text.trim(), 120))));
        }
        if count > MOST_CANDIDATES {
            message.push(format!("  and {} more", count - MOST_CANDIDATES));
        }
        message
    }
}
