//! The report to paste into a ticket: the verdict and what to do, with the rest folded.
//!
//! Backslashes do not stop a tracker from linking addresses and mentioning people, but code spans do. So any word that
//! could mean something to Markdown or to a tracker is set as code.

use super::outline::{self, Chain, Outline};
use super::paths::Paths;
use super::prose::{self, Span};
use super::{RenderOptions, words};
use crate::report::{Evidence, Finding, Report, Rival, Standing};

/// Root causes that get a section. Later ones get a line.
const SECTIONS: usize = 3;
/// Items in a list, unless verbose.
const ITEMS: usize = 10;
const QUOTES: usize = 5;
const DEEPEST_BRANCH: usize = 8;

struct Document<'a> {
    blocks: Vec<String>,
    paths: Paths<'a>,
    verbose: bool,
}

pub(super) fn render(report: &Report, options: &RenderOptions) -> String {
    let outline = Outline::new(report);
    let mut document = Document {
        blocks: Vec::new(),
        paths: Paths::new(report),
        verbose: options.verbose,
    };
    for (label, line) in outline::opening(report) {
        document
            .blocks
            .push(format!("**{label}** {}", inline(&line)));
    }
    if outline.chains.is_empty() {
        document
            .blocks
            .push(format!("## {}", outline::verdict_without_alarm(report)));
    }
    let (chains, lesser) = outline
        .chains
        .split_at(document.limit(SECTIONS).min(outline.chains.len()));
    chains
        .iter()
        .enumerate()
        .for_each(|(rank, chain)| document.cause(chain, rank));
    document.titled_list("More faults", lesser.iter().map(|chain| item(chain.root)));
    let problems = report
        .problems
        .iter()
        .map(|problem| format!("- {}", inline(&problem.to_string())));
    document.titled_list("The analysis is incomplete", problems);

    let with_acceptance =
        |finding: &Finding| format!("{}. {}", item(finding), inline(&words::acceptance(finding)));
    document.titled_list("Expired", outline::expired(report).map(with_acceptance));
    document.titled_list("Accepted", outline::accepted(report).map(with_acceptance));

    let skipped = outline::skipped(report).into_iter();
    document.titled_list("Skipped", skipped.map(|it| format!("- {}", inline(&it))));

    let lead = |lead: &&Finding| match lead.unproven.as_str() {
        "" => item(lead),
        unproven => format!("{}. Unproven: {}", item(lead), inline(unproven)),
    };
    document.folded_list("Leads", outline.leads.iter().map(lead));
    document.folded_list(
        "Recovered",
        outline.recovered.iter().map(|finding| item(finding)),
    );
    document.folded_list(
        "Notes",
        outline
            .notes
            .iter()
            .filter(|_| options.verbose)
            .map(|finding| item(finding)),
    );
    document.coverage(report);
    document.blocks.retain(|block| !block.is_empty());
    document.blocks.join("\n\n") + "\n"
}

impl Document<'_> {
    fn limit(&self, items: usize) -> usize {
        if self.verbose { usize::MAX } else { items }
    }

    fn cause(&mut self, chain: &Chain<'_>, rank: usize) {
        let root = chain.root;
        let level = if rank == 0 { "##" } else { "###" };
        self.blocks.push(format!(
            "{level} {}: {}",
            outline::verdict(root, rank),
            inline(&root.title)
        ));
        let facts = format!(
            "{}, {}, {}",
            code(&root.rule),
            chain.gravity(),
            words::occurrence(root)
        );
        self.blocks
            .push(facts.trim_end_matches([',', ' ']).to_owned());
        self.blocks.push(inline(&root.detail));
        let measured = root
            .measurements
            .iter()
            .map(|measured| format!("- {}", inline(&words::measurement(measured))));
        self.titled_list("Measured", measured);
        let effects = chain
            .effects
            .iter()
            .map(|to| "  ".repeat(to.depth.min(DEEPEST_BRANCH)) + &item(to.finding));
        self.titled_list(
            "Effects",
            effects.chain(chain.shared.iter().map(|effect| item(effect))),
        );
        if !root.unproven.is_empty() {
            self.blocks
                .push(format!("**Unproven:** {}", inline(&root.unproven)));
        }
        let steps = root
            .next_steps
            .iter()
            .zip(1..)
            .map(|(step, number)| format!("{number}. {}", inline(step)));
        self.titled_list("Next", steps);
        self.fold("Evidence", self.quotes(&root.evidence));
        self.folded_list(
            if root.symptom_only {
                "Suspects"
            } else {
                "What could lie behind it"
            },
            root.rivals.iter().map(rival),
        );
    }

    fn quotes(&self, evidence: &[Evidence]) -> String {
        let quote = |quote: &Evidence| {
            let note = if quote.note.is_empty() {
                String::new()
            } else {
                format!("  ({})", quote.note)
            };
            format!(
                "{}{note}\n    {}",
                self.paths.location(quote, usize::MAX),
                quote.text.trim()
            )
        };
        let text = self.abridged(evidence.iter().map(quote), QUOTES, "");
        let fence = "`".repeat(longest_backtick_run(&text).max(2) + 1);
        format!("{fence}text\n{text}\n{fence}")
    }

    fn coverage(&mut self, report: &Report) {
        let unread = outline::grouped(&report.unread, |file| &file.reason)
            .into_iter()
            .map(|(reason, files)| {
                format!(
                    "- Not read, {}: {}",
                    words::count(files.len(), "file"),
                    inline(reason)
                )
            });
        let assumed = report
            .assumptions
            .iter()
            .map(|assumption| format!("- Assumed: {}", inline(assumption)));
        let gaps = outline::not_checked(report)
            .into_iter()
            .map(|(reason, gaps)| {
                let rules = Vec::from_iter(gaps.iter().map(|gap| code(&gap.rule)));
                let rules = words::first_of(rules.iter().map(String::as_str), self.limit(ITEMS));
                format!("- Not checked, {}: {rules}", inline(reason))
            });
        let items = Vec::from_iter(unread.chain(assumed).chain(gaps));
        self.folded_list("Not read, assumed and not checked", items.into_iter());

        let mut read = format!(
            "whydown {} read {}",
            report.version,
            words::amount_read(report)
        );
        read.extend(self.paths.folder().map(|folder| format!(" in {folder}")));
        let period = report
            .period
            .map(|period| format!(", {}", words::period(period.first, period.last)));
        self.blocks
            .push(format!("{}{}.", inline(&read), period.unwrap_or_default()));
    }

    fn abridged(
        &self,
        mut items: impl Iterator<Item = String>,
        most: usize,
        bullet: &str,
    ) -> String {
        let mut lines = Vec::from_iter(items.by_ref().take(self.limit(most)));
        match items.count() {
            0 => {}
            more => lines.push(format!("{bullet}and {more} more, which --verbose shows")),
        }
        lines.join("\n")
    }

    fn titled_list(&mut self, title: &'static str, items: impl Iterator<Item = String>) {
        let list = self.abridged(items, ITEMS, "- ");
        if !list.is_empty() {
            self.blocks.extend([format!("**{title}**"), list]);
        }
    }

    fn folded_list(&mut self, title: &'static str, items: impl Iterator<Item = String>) {
        self.fold(title, self.abridged(items, ITEMS, "- "));
    }

    fn fold(&mut self, title: &'static str, body: String) {
        if !body.is_empty() {
            self.blocks.extend([
                format!("<details><summary>{title}</summary>"),
                body,
                "</details>".to_owned(),
            ]);
        }
    }
}

fn item(finding: &Finding) -> String {
    format!(
        "- {} ({})",
        inline(&finding.title),
        code(&outline::tags(finding))
    )
}

fn rival(rival: &Rival) -> String {
    let mut item = format!(
        "- {} ({}): {}",
        inline(&rival.title),
        code(&rival.rule),
        words::standing(rival.standing)
    );
    let sides = [("For", &rival.supported_by), ("Against", &rival.opposed_by)];
    for (side, reasons) in sides {
        item.extend(
            reasons
                .iter()
                .map(|reason| format!("\n  - {side}: {}", inline(reason))),
        );
    }
    if rival.standing != Standing::RuledOut && !rival.collect.is_empty() {
        item += &format!("\n  - To decide: {}", inline(&rival.collect));
    }
    item
}

/// Prose in which only the code spans are markup.
pub(super) fn inline(text: &str) -> String {
    let words = prose::words(prose::spans(text));
    let render = |(index, word): (usize, &Vec<Span<'_>>)| match word[..] {
        [Span::Text(text)] if is_inert(text) && !(index == 0 && starts_block(text)) => {
            text.to_owned()
        }
        _ => as_code(word),
    };
    Vec::from_iter(words.iter().enumerate().map(render)).join(" ")
}

/// One code span for a word, with the sentence's punctuation outside it.
fn as_code(word: &[Span<'_>]) -> String {
    let whole: String = word.iter().map(|span| span.text()).collect();
    let edge = |span: Option<&Span<'_>>, trim: fn(&str) -> &str| match span {
        Some(Span::Text(text)) => text.len() - trim(text).len(),
        _ => 0,
    };
    let start = edge(word.first(), |text| text.trim_start_matches('('));
    let end = whole.len()
        - edge(word.last(), |text| {
            text.trim_end_matches(['.', ',', ';', ':', ')'])
        });
    if start < end {
        format!(
            "{}{}{}",
            &whole[..start],
            code(&whole[start..end]),
            &whole[end..]
        )
    } else {
        code(&whole)
    }
}

fn is_inert(word: &str) -> bool {
    let core = word.trim_end_matches(['.', ',', ';', ':', ')', '?', '!', '"']);
    let is_number = core
        .chars()
        .all(|character| character.is_ascii_digit() || "(.,%".contains(character));
    // GitHub links `GH-12` to an issue.
    let is_reference = core
        .to_ascii_lowercase()
        .split("gh-")
        .skip(1)
        .any(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
    is_number
        || !is_reference
            && core
                .chars()
                .all(|character| character.is_alphanumeric() || "(),'\"-/%=+…’".contains(character))
}

/// Whether a line that starts with this word could be a list, a rule, or a tracker's quick action.
fn starts_block(word: &str) -> bool {
    let after_digits = word.trim_start_matches(|character: char| character.is_ascii_digit());
    word.starts_with(['-', '+', '=', '/']) || matches!(after_digits, "." | ")")
}

pub(super) fn code(text: &str) -> String {
    if text.trim().is_empty() {
        return String::new();
    }
    let run = longest_backtick_run(text);
    let (ticks, padding) = ("`".repeat(run + 1), if run > 0 { " " } else { "" });
    format!("{ticks}{padding}{text}{padding}{ticks}")
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::inline;

    #[test]
    fn plain_prose_is_left_alone() {
        let prose = "2 of 3 members (66.7%) can't reach peer-1: run `ip a`, then wait.";
        assert_eq!(inline(prose), prose);
    }

    #[test]
    fn whatever_could_be_markup_becomes_code() {
        for (text, expected) in [
            ("ask @admin about #12", "ask `@admin` about `#12`"),
            (
                "see (https://a.example/x), www.a.example.",
                "see (`https://a.example/x`), `www.a.example`.",
            ),
            ("![x](y) <b> *z* &lt;", "`![x](y`) `<b>` `*z*` `&lt`;"),
            ("a :smile: $x$ \\", "a `:smile`: `$x$` `\\`"),
            ("node GH-12 is gh-ost", "node `GH-12` is gh-ost"),
            ("1. first", "`1`. first"),
            ("/close it", "`/close` it"),
            ("--- x", "`---` x"),
            ("`a``<b>` c`", "`a<b>` `` c` ``"),
        ] {
            assert_eq!(inline(text), expected);
        }
    }
}
