//! Finds literals of which every match of a regex holds at least one, so that the host can select lines by them,
//! and literals with one of which every match starts.
//!
//! It walks the syntax tree and not the `Hir`, which needs Unicode tables to read `\w` beside a letter such as `é`.
//! Whatever is not understood counts as "could be anything", which can only make the answer less specific.

use regex_syntax::ast::{self, Ast, ClassSet, ClassSetItem, RepetitionKind, RepetitionRange};

/// The most spellings that `(a|b)[cd]e?` and the like are multiplied out to.
const MAX_SPELLINGS: usize = 16;
/// A class with more members than this counts as any character.
const MAX_CLASS_MEMBERS: usize = 4;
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
#[derive(Default)]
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

/// Describes each of the regex's outermost alternatives. It must have compiled, which also bounds its nesting.
pub(crate) fn of(regex: &str) -> Vec<Literals> {
    // regex-lite accepts a few oddities that this parser does not, such as a repetition after flags.
    let Ok(tree) = ast::parse::Parser::new().parse(regex) else {
        return vec![Literals::default()];
    };
    let usable = |literals: Vec<String>| {
        if shortest(&literals) < MIN_LENGTH {
            Vec::new()
        } else {
            literals
        }
    };
    let described = |(shape, others): Branch| {
        let Literals {
            starts, required, ..
        } = shape.literals();
        Literals {
            starts: usable(starts),
            required: usable(required),
            others,
        }
    };
    let branches = Walk::default().branches(&tree);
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

/// Goes through a regex from left to right, since a flag holds for what follows it.
#[derive(Default)]
struct Walk {
    ignores_case: bool,
}

impl Walk {
    fn branches(&mut self, tree: &Ast) -> Vec<Branch> {
        let branches = match tree {
            Ast::Alternation(alternation) => alternation.asts.as_slice(),
            only => std::slice::from_ref(only),
        };
        branches
            .iter()
            .map(|branch| self.sequence(branch))
            .collect()
    }

    fn alternation(&mut self, tree: &Ast) -> Shape {
        let mut shape = Shape::Exactly(Vec::new());
        for (branch, _) in self.branches(tree) {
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

    fn sequence(&mut self, tree: &Ast) -> Branch {
        let parts = match tree {
            Ast::Concat(concat) => concat.asts.as_slice(),
            only => std::slice::from_ref(only),
        };
        let (mut run, mut best, mut others) = (nothing(), nothing(), Vec::new());
        // Settled by the first part that is not exact.
        let mut starts = None;
        for part in parts {
            match self.shape(part) {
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

    fn shape(&mut self, tree: &Ast) -> Shape {
        match tree {
            Ast::Empty(_) => Shape::Exactly(nothing()),
            Ast::Flags(set) => {
                self.set(&set.flags);
                Shape::Exactly(nothing())
            }
            Ast::Literal(literal) => self.one_of(&[literal.c]),
            Ast::ClassBracketed(class) => {
                members(class).map_or_else(Shape::anything, |members| self.one_of(&members))
            }
            Ast::Repetition(repetition) => {
                repeated(self.shape(&repetition.ast), &repetition.op.kind)
            }
            Ast::Group(group) => {
                let outer_case = self.ignores_case;
                if let Some(flags) = group.flags() {
                    self.set(flags);
                }
                let shape = self.alternation(&group.ast);
                self.ignores_case = outer_case;
                shape
            }
            Ast::Alternation(_) | Ast::Concat(_) => self.alternation(tree),
            Ast::Dot(_) | Ast::Assertion(_) | Ast::ClassUnicode(_) | Ast::ClassPerl(_) => {
                Shape::anything()
            }
        }
    }

    fn set(&mut self, flags: &ast::Flags) {
        let stated = flags.flag_state(ast::Flag::CaseInsensitive);
        self.ignores_case = stated.unwrap_or(self.ignores_case);
    }

    fn one_of(&self, chars: &[char]) -> Shape {
        if self.ignores_case && chars.iter().any(|c| c.is_alphabetic()) {
            return Shape::anything();
        }
        Shape::Exactly(chars.iter().map(|c| String::from(*c)).collect())
    }
}

fn repeated(shape: Shape, kind: &RepetitionKind) -> Shape {
    use RepetitionRange::{AtLeast, Bounded, Exactly};
    match (kind, shape) {
        (RepetitionKind::ZeroOrOne, Shape::Exactly(spellings)) => {
            Shape::Exactly([spellings, nothing()].concat())
        }
        (
            RepetitionKind::OneOrMore
            | RepetitionKind::Range(Exactly(1..) | AtLeast(1..) | Bounded(1.., _)),
            shape,
        ) => shape.at_least_once(),
        _ => Shape::anything(),
    }
}

/// The characters of a class that lists a few of them one by one.
fn members(class: &ast::ClassBracketed) -> Option<Vec<char>> {
    let items = match &class.kind {
        ClassSet::Item(ClassSetItem::Union(union)) => union.items.as_slice(),
        ClassSet::Item(only) => std::slice::from_ref(only),
        ClassSet::BinaryOp(_) => return None,
    };
    if class.negated || !(1..=MAX_CLASS_MEMBERS).contains(&items.len()) {
        return None;
    }
    let member = |item: &ClassSetItem| match item {
        ClassSetItem::Literal(literal) => Some(literal.c),
        _ => None,
    };
    items.iter().map(member).collect()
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
            (r"(?i:error) code\x20seventeen", &[" code seventeen"]),
            (r"(optional words)?\d+", &[]),
            (r"long enough|\d+", &[]),
            (r"(?i)any case", &[]),
            (r"odd(?i)?", &[]),
            (r"(?x) spaces mean nothing # (((", &["spacesmeannothing"]),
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
