//! Lays text out in columns: a gutter of labels, and wrapped lines beside it.

use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;

use crate::render::RenderOptions;
use crate::render::prose::{self, Span};
use crate::render::words::{clip, thousands};
use crate::report::marks;

pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const RED: Style = AnsiColor::Red.on_default().bold();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const GREEN: Style = AnsiColor::Green.on_default().bold();
const CODE: Style = AnsiColor::Cyan.on_default();

/// As wide as the longest label, "Not checked", and two spaces.
const GUTTER: usize = 13;
const DEFAULT_WIDTH: usize = 80;
const LEAST_WIDTH: usize = 40;
/// What is left for text however deep the indent.
const LEAST_ROOM: usize = 12;

/// What stands before the first line of a paragraph, and before the others. Both are equally wide.
#[derive(Clone, Copy)]
pub(super) struct Indent<'a>(pub(super) &'a str, pub(super) &'a str);

pub(super) const FLUSH: Indent<'_> = Indent("", "");
pub(super) const BULLET: Indent<'_> = Indent("- ", "  ");
pub(super) const INSET: Indent<'_> = Indent("  ", "  ");

pub(super) struct Page {
    text: String,
    width: usize,
    color: bool,
    verbose: bool,
    abridged: bool,
    /// The columns before each line.
    margin: usize,
    /// What fills the margin of the next line.
    label: String,
}

impl Page {
    pub(super) fn new(options: &RenderOptions) -> Self {
        Self {
            text: String::new(),
            width: options.width.unwrap_or(DEFAULT_WIDTH).max(LEAST_WIDTH),
            color: options.color,
            verbose: options.verbose,
            abridged: false,
            margin: 0,
            label: String::new(),
        }
    }

    pub(super) fn finish(mut self) -> String {
        if self.abridged {
            self.margin(0);
            self.prose(FLUSH, marks::ABRIDGED, DIM);
        }
        self.text
    }

    pub(super) fn is_verbose(&self) -> bool {
        self.verbose
    }

    /// Notes that something is left out.
    pub(super) fn abridge(&mut self) {
        self.abridged = true;
    }

    /// The items to show, and those left out.
    pub(super) fn split<'a, T>(&mut self, items: &'a [T], limit: usize) -> (&'a [T], &'a [T]) {
        let (shown, rest) = items.split_at(if self.verbose {
            items.len()
        } else {
            limit.min(items.len())
        });
        self.abridged |= !rest.is_empty();
        (shown, rest)
    }

    /// Shows the first items, and counts the others.
    pub(super) fn list<T>(
        &mut self,
        items: &[T],
        limit: usize,
        mut show: impl FnMut(&mut Self, &T),
    ) {
        // "and 1 more" would take the room of that one.
        let (shown, rest) = self.split(
            items,
            if items.len() == limit + 1 {
                limit + 1
            } else {
                limit
            },
        );
        shown.iter().for_each(|item| show(self, item));
        if !rest.is_empty() {
            self.prose(
                FLUSH,
                &format!("and {} more", thousands(rest.len() as u64)),
                DIM,
            );
        }
    }

    pub(super) fn margin(&mut self, columns: usize) {
        self.margin = columns;
        self.label.clear();
    }

    /// Starts a section. Its label shows only if a line follows.
    pub(super) fn section(&mut self, label: &str, style: Style) {
        self.margin = GUTTER;
        self.label = self.paint(label, style);
    }

    /// One empty line, however often it is asked for.
    pub(super) fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// The columns left beside the margin and this indent.
    pub(super) fn room(&self, indent: Indent<'_>) -> usize {
        self.width
            .saturating_sub(self.margin + display_width(indent.0))
            .max(LEAST_ROOM)
    }

    pub(super) fn paint(&self, text: &str, style: Style) -> String {
        if self.color && !text.is_empty() {
            format!("{style}{text}{style:#}")
        } else {
            text.to_owned()
        }
    }

    /// Painted words, with each piece of code whole.
    pub(super) fn words(&self, text: &str, style: Style) -> Vec<String> {
        prose::words(prose::spans(text))
            .iter()
            .map(|word| self.word(word, style))
            .collect()
    }

    /// As [`words`](Self::words), but joined into one if a line holds them, so that they wrap together.
    pub(super) fn phrase(&self, indent: Indent<'_>, text: &str, style: Style) -> Vec<String> {
        let words = self.words(text, style);
        if display_width(text) <= self.room(indent) {
            vec![words.join(" ")]
        } else {
            words
        }
    }

    fn word(&self, spans: &[Span<'_>], style: Style) -> String {
        let paint = |span: &Span<'_>| match span {
            Span::Text(text) => self.paint(text, style),
            Span::Code(code) | Span::Command(code) => self.paint(&format!("`{code}`"), CODE),
        };
        spans.iter().map(paint).collect()
    }

    /// A paragraph. A long command gets a line of its own and is never broken, so that it can be copied.
    pub(super) fn prose(&mut self, mut indent: Indent<'_>, text: &str, style: Style) {
        let mut words = Vec::new();
        for word in prose::words(prose::spans_with_commands(text)) {
            let [Span::Command(command)] = word[..] else {
                words.push(self.word(&word, style));
                continue;
            };
            if !words.is_empty() {
                self.fill(indent, std::mem::take(&mut words));
                indent.0 = indent.1;
            }
            self.line(indent.0, &format!("  {}", self.paint(command, CODE)));
            indent.0 = indent.1;
        }
        self.fill(indent, words);
    }

    /// Wraps painted words. One that is too wide overflows.
    pub(super) fn fill(&mut self, indent: Indent<'_>, words: Vec<String>) {
        let lines = self.wrap(indent, words);
        self.lines(indent, &lines);
    }

    /// A title, with a remark at the right edge of its last line, or else below it.
    pub(super) fn titled(&mut self, indent: Indent<'_>, title: &str, style: Style, remark: &str) {
        let mut lines = self.wrap(indent, self.words(title, style));
        match lines
            .last_mut()
            .and_then(|last| Some((self.aligned(indent, last, remark)?, last)))
        {
            Some((joined, last)) => *last = joined,
            None => lines.extend(self.wrap(indent, self.words(remark, DIM))),
        }
        self.lines(indent, &lines);
    }

    /// As [`titled`](Self::titled), but cut to one line unless verbose.
    pub(super) fn one_line(&mut self, indent: Indent<'_>, title: &str, remark: &str) {
        if self.verbose {
            return self.titled(indent, title, PLAIN, remark);
        }
        let taken = if remark.is_empty() {
            0
        } else {
            display_width(remark) + 2
        };
        let short = clip(
            title,
            self.room(indent).saturating_sub(taken).max(LEAST_ROOM),
        );
        self.abridged |= short != title;
        self.titled(indent, &short, PLAIN, remark);
    }

    /// Text from a log behind a bar, cut after `most` lines unless verbose.
    pub(super) fn quote(&mut self, indent: &str, text: &str, most: usize) {
        let bar = format!("{indent}│ ");
        let indent = Indent(&bar, &bar);
        let room = self.room(indent);
        let options =
            textwrap::Options::new(room).word_splitter(textwrap::WordSplitter::NoHyphenation);
        let wrapped = textwrap::wrap(text, options);
        let (shown, rest) = self.split(&wrapped, most);
        let mut lines: Vec<String> = shown.iter().map(ToString::to_string).collect();
        if let (Some(last), Some(next)) = (lines.last_mut(), rest.first()) {
            *last = clip(&format!("{last} {next} …"), room).into_owned();
        }
        self.lines(indent, &lines);
    }

    fn aligned(&self, indent: Indent<'_>, left: &str, remark: &str) -> Option<String> {
        if remark.is_empty() {
            return Some(left.to_owned());
        }
        let gap = self
            .room(indent)
            .checked_sub(display_width(left) + display_width(remark))
            .filter(|&gap| gap >= 2)?;
        // On a very wide terminal, the right edge is too far for the eye.
        Some(format!(
            "{left}{}{}",
            " ".repeat(gap.min(DEFAULT_WIDTH)),
            self.paint(remark, DIM)
        ))
    }

    fn wrap(&self, indent: Indent<'_>, words: Vec<String>) -> Vec<String> {
        prose::fill(words, self.room(indent))
    }

    fn lines(&mut self, indent: Indent<'_>, lines: &[String]) {
        for (index, line) in lines.iter().enumerate() {
            self.line(if index == 0 { indent.0 } else { indent.1 }, line);
        }
    }

    fn line(&mut self, indent: &str, text: &str) {
        let label = std::mem::take(&mut self.label);
        let padding = " ".repeat(self.margin.saturating_sub(display_width(&label)));
        let indent = if indent.trim().is_empty() {
            indent.to_owned()
        } else {
            self.paint(indent, DIM)
        };
        self.text
            .push_str(format!("{label}{padding}{indent}{text}").trim_end());
        self.text.push('\n');
    }
}
