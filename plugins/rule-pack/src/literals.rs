//! Finds literals of which every match of a regex holds at least one, so that the host can select lines by them,
//! and literals with one of which every match starts.
//!
//! Whatever is not understood counts as "could be anything", which can only make the answer less specific.

use std::str::Chars;

/// The most spellings that `(a|b)[cd]e?` and the like are multiplied out to.
const MAX_SPELLINGS: usize = 16;
/// Anything shorter is in most lines.
const MIN_LENGTH: usize = 3;
/// Beyond this length the host's search gains nothing, so fewer literals are better than longer ones.
const AMPLE_LENGTH: usize = 16;

/// What is known about the text that a part of a regex matches.
enum Shape {
    /// It is one of these.
    Exactly(Vec<String>),
    /// It starts with one of the first, and holds one of the second. The empty string makes either say nothing.
    Open(Vec<String>, Vec<String>),
}

/// One alternative, and its [`Literals::others`].
type Branch = (Shape, Vec<Vec<String>>);

/// What every match starts with, and holds: one of each list. Empty lists say nothing.
pub(crate) struct Literals {
    pub(crate) starts: Vec<String>,
    pub(crate) required: Vec<String>,
    /// Every match also holds one of each of these lists, which are less specific.
    pub(crate) others: Vec<Vec<String>>,
}

fn nothing() -> Vec<String> {
    vec![String::new()]
}

impl Shape {
    fn anything() -> Self {
        Self::Open(nothing(), nothing())
    }

    fn literals(self) -> Literals {
        match self {
            Self::Exactly(spellings) => Literals {
                starts: spellings.clone(),
                required: spellings,
                others: Vec::new(),
            },
            Self::Open(starts, required) => Literals {
                starts,
                required,
                others: Vec::new(),
            },
        }
    }

    fn at_least_once(self) -> Self {
        let Literals {
            starts, required, ..
        } = self.literals();
        Self::Open(starts, required)
    }
}

fn shortest(literals: &[String]) -> usize {
    literals.iter().map(String::len).min().unwrap_or(0)
}

/// Moves the less specific of the two lists to `others`.
fn keep_better(best: &mut Vec<String>, mut other: Vec<String>, others: &mut Vec<Vec<String>>) {
    let rank = |literals: &[String]| {
        (
            shortest(literals).min(AMPLE_LENGTH),
            usize::MAX - literals.len(),
            shortest(literals),
        )
    };
    if rank(&other) > rank(best) {
        std::mem::swap(best, &mut other);
    }
    others.extend(Some(other).filter(|other| shortest(other) >= MIN_LENGTH));
}

/// `regex` must have compiled, which also bounds its nesting.
/// Describes each of its outermost alternatives.
pub(crate) fn of(regex: &str) -> Vec<Literals> {
    let mut reader = Reader {
        rest: regex.chars(),
        ignores_case: false,
        gave_up: false,
    };
    let branches = reader.branches();
    let usable = |literals: Vec<_>| {
        if reader.gave_up || shortest(&literals) < MIN_LENGTH {
            Vec::new()
        } else {
            literals
        }
    };
    let described = |(shape, mut others): Branch| {
        let Literals {
            starts, required, ..
        } = shape.literals();
        others.retain(|_| !reader.gave_up);
        Literals {
            starts: usable(starts),
            required: usable(required),
            others,
        }
    };
    branches.into_iter().map(described).collect()
}

/// Every match of any of the alternatives holds one of these. Empty if there is no usable literal.
pub(crate) fn required(branches: &[Literals]) -> Vec<&str> {
    if branches.iter().any(|branch| branch.required.is_empty()) {
        return Vec::new();
    }
    branches
        .iter()
        .flat_map(|branch| &branch.required)
        .map(String::as_str)
        .collect()
}

struct Reader<'a> {
    rest: Chars<'a>,
    ignores_case: bool,
    /// Nothing that was read can be trusted, as after `(?x)`, with which spaces and comments mean nothing.
    gave_up: bool,
}

impl Reader<'_> {
    fn eat(&mut self, text: &str) -> bool {
        self.rest
            .as_str()
            .strip_prefix(text)
            .map(|rest| self.rest = rest.chars())
            .is_some()
    }

    fn skip_past(&mut self, end: char) {
        self.rest.find(|c| *c == end);
    }

    fn branches(&mut self) -> Vec<Branch> {
        let mut branches = vec![self.sequence()];
        while self.eat("|") {
            branches.push(self.sequence());
        }
        branches
    }

    fn alternation(&mut self) -> Shape {
        let mut shape = Shape::Exactly(Vec::new());
        for (branch, _) in self.branches() {
            let is_exact = matches!((&shape, &branch), (Shape::Exactly(_), Shape::Exactly(_)));
            let (mut all, branch) = (shape.literals(), branch.literals());
            all.starts.extend(branch.starts);
            all.required.extend(branch.required);
            shape = if is_exact {
                Shape::Exactly(all.required)
            } else {
                Shape::Open(all.starts, all.required)
            };
        }
        shape
    }

    fn sequence(&mut self) -> Branch {
        let (mut run, mut best, mut others) = (nothing(), nothing(), Vec::new());
        // Settled by the first part that is not exact.
        let mut starts = None;
        while !self.gave_up && !self.rest.as_str().starts_with(['|', ')']) {
            let Some(first) = self.rest.next() else { break };
            let atom = self.atom(first);
            match self.repeated(atom) {
                Shape::Exactly(ends) if ends.len() == 1 => {
                    run.iter_mut().for_each(|start| start.push_str(&ends[0]))
                }
                Shape::Exactly(ends) if run.len() * ends.len() <= MAX_SPELLINGS => {
                    run = run
                        .iter()
                        .flat_map(|start| ends.iter().map(move |end| start.clone() + end))
                        .collect();
                }
                Shape::Exactly(ends) => {
                    starts.get_or_insert_with(|| run.clone());
                    keep_better(&mut best, std::mem::replace(&mut run, ends), &mut others);
                }
                Shape::Open(own_starts, literals) => {
                    starts.get_or_insert_with(|| {
                        if run == nothing() {
                            own_starts
                        } else {
                            run.clone()
                        }
                    });
                    keep_better(
                        &mut best,
                        std::mem::replace(&mut run, nothing()),
                        &mut others,
                    );
                    keep_better(&mut best, literals, &mut others);
                }
            }
        }
        let Some(starts) = starts else {
            return (Shape::Exactly(run), others);
        };
        keep_better(&mut best, run, &mut others);
        (Shape::Open(starts, best), others)
    }

    fn repeated(&mut self, mut shape: Shape) -> Shape {
        loop {
            shape = if self.eat("?") {
                match shape {
                    Shape::Exactly(spellings) => Shape::Exactly([spellings, nothing()].concat()),
                    Shape::Open(..) => Shape::anything(),
                }
            } else if self.eat("*") {
                Shape::anything()
            } else if self.eat("+") {
                shape.at_least_once()
            } else if self.eat("{") {
                let is_required = self.rest.as_str().starts_with(|c| matches!(c, '1'..='9'));
                self.skip_past('}');
                if is_required {
                    shape.at_least_once()
                } else {
                    Shape::anything()
                }
            } else {
                return shape;
            };
            self.eat("?");
        }
    }

    fn atom(&mut self, first: char) -> Shape {
        match first {
            '(' => self.group(),
            '[' => self.class(),
            '\\' => self
                .escape()
                .map_or_else(Shape::anything, |c| self.one_of(&[c])),
            '.' | '^' | '$' => Shape::anything(),
            c => self.one_of(&[c]),
        }
    }

    fn one_of(&self, chars: &[char]) -> Shape {
        if self.ignores_case && chars.iter().any(|c| c.is_alphabetic()) {
            return Shape::anything();
        }
        Shape::Exactly(chars.iter().map(|c| String::from(*c)).collect())
    }

    /// The character that an escape stands for, if it is plain punctuation.
    fn escape(&mut self) -> Option<char> {
        match self.rest.next()? {
            'x' | 'u' | 'U' | 'b' if self.eat("{") => self.skip_past('}'),
            'x' => _ = self.rest.nth(1),
            'u' => _ = self.rest.nth(3),
            'U' => _ = self.rest.nth(7),
            '<' | '>' => {}
            c if !c.is_ascii_alphanumeric() => return Some(c),
            _ => {}
        }
        None
    }

    fn group(&mut self) -> Shape {
        let outer_case = self.ignores_case;
        if self.eat("?P<") || self.eat("?<") {
            self.skip_past('>');
        } else if self.eat("?") {
            let mut is_on = true;
            loop {
                match self.rest.next() {
                    Some('-') => is_on = false,
                    Some('i') => self.ignores_case = is_on,
                    Some('x') => self.gave_up = true,
                    Some(':') => break,
                    // Bare flags hold until the enclosing group ends.
                    Some(')') | None => {
                        // A repetition after them would apply to what came before.
                        self.gave_up |= self.rest.as_str().starts_with(['?', '*', '+', '{']);
                        return Shape::Exactly(nothing());
                    }
                    Some(_) => {}
                }
            }
        }
        let shape = self.alternation();
        self.eat(")");
        self.ignores_case = outer_case;
        shape
    }

    fn class(&mut self) -> Shape {
        let mut is_plain = !self.eat("^");
        let mut members = Vec::new();
        if self.eat("]") {
            members.push(']');
        }
        loop {
            let member = match self.rest.next() {
                Some(']') | None => break,
                Some('\\') => self.escape(),
                Some('[') => {
                    self.skip_past(']');
                    None
                }
                Some('-') => None,
                member => member,
            };
            is_plain &= member.is_some();
            members.extend(member);
        }
        if is_plain && (1..=4).contains(&members.len()) {
            self.one_of(&members)
        } else {
            Shape::anything()
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use fastrand::Rng;
    use regex_lite::Regex;

    use super::{of, required};

    pub(crate) fn random_regex(rng: &mut Rng) -> Option<Regex> {
        let pieces: Vec<&str> = r"a b ab aba bab abb A é - ] . ( ( ) ) (?: (?i) (?i: (?-i) (?<n> (?x) | ? * + ?? +? {2}
            {0,1} {1,} [ab] [^a] []a] [a-b] [[:alpha:]] [\]b] [-a] \- \w \b \b{end} \x61 \x{62} \u0061 \< ^ $"
            .split_whitespace()
            .collect();
        Regex::new(
            &(0..rng.usize(1..8))
                .map(|_| pieces[rng.usize(..pieces.len())])
                .collect::<String>(),
        )
        .ok()
    }

    pub(crate) fn random_line(rng: &mut Rng, most_words: usize) -> String {
        let words = [
            "a", "b", "ab", "aba", "bab", "abb", "A", "AB", "é", "-", "]", " ",
        ];
        (0..rng.usize(..most_words))
            .map(|_| words[rng.usize(..words.len())])
            .collect()
    }

    #[test]
    fn finds_the_most_specific_literals() {
        let cases: &[(&str, &[&str])] = &[
            (
                r"pool (?<pool>\S+) has no free address",
                &[" has no free address"],
            ),
            (
                r"[Ff]ailed to (pull|fetch)",
                &[
                    "Failed to pull",
                    "Failed to fetch",
                    "failed to pull",
                    "failed to fetch",
                ],
            ),
            (
                r"disk \d+ is full|out of inodes",
                &[" is full", "out of inodes"],
            ),
            (r"\[ERROR\] colou?r", &["[ERROR] colour", "[ERROR] color"]),
            (r"(again ){2,}\w+", &["again "]),
            (r"(?i:error) code\x20seventeen", &["seventeen"]),
            (r"(optional words)?\d+", &[]),
            (r"long enough|\d+", &[]),
            (r"(?i)any case", &[]),
            (r"odd(?i)?", &[]),
            (r"(?x) spaces mean nothing # (((", &[]),
        ];
        for (regex, literals) in cases {
            assert_eq!(required(&of(regex)), *literals, "{regex}");
        }
    }

    #[test]
    fn every_match_holds_a_required_literal() {
        let mut rng = Rng::with_seed(5);
        let mut checked = 0;
        for _ in 0..30_000 {
            let Some(regex) = random_regex(&mut rng) else {
                continue;
            };
            let branches = of(regex.as_str());
            let literals = required(&branches);
            for _ in 0..if literals.is_empty() { 0 } else { 60 } {
                let line = random_line(&mut rng, 8);
                if regex.is_match(&line) {
                    assert!(
                        literals.iter().any(|literal| line.contains(literal)),
                        "{regex} on {line}: {literals:?}"
                    );
                    checked += 1;
                }
            }
        }
        assert!(checked > 5_000, "only {checked} matches were tried");
    }
}
