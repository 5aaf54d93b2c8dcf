//! Queries: one language for the search field, `info --where` and the `select` step.

mod describe;
mod find;
mod parse;
mod paths;
mod pattern;
mod property;
mod shapes;
#[cfg(test)]
mod tests;

pub use describe::describe;
pub use find::Found;
pub use parse::TERMS;
pub use pattern::fold;
pub(crate) use pattern::{position_of_name, position_of_name_or_index, unknown_name};

use std::fmt;
use std::ops::RangeInclusive;

use crate::node_kind::NodeKind;
use pattern::Pattern;
use property::PropertyTest;
pub(crate) use property::without_gaps;

/// Finds what any of its alternatives finds.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    alternatives: Vec<Alternative>,
}

/// Terms that must all hold.
#[derive(Clone, Debug, Default, PartialEq)]
struct Alternative {
    terms: Vec<Term>,
    /// Keeps only these of the matches, counted from 1 in hierarchy order.
    nth: Option<Vec<RangeInclusive<usize>>>,
    /// How it is written.
    text: String,
}

#[derive(Clone, Debug, PartialEq)]
struct Term {
    test: Test,
    is_negated: bool,
}

/// All text is [folded](fold).
#[derive(Clone, Debug, PartialEq)]
enum Test {
    Any,
    NameOrMaterial(Pattern),
    Name(Pattern),
    Material(Pattern),
    Under(String),
    Path(String),
    Triangles(Comparison),
    Size(Comparison),
    Like(String),
    Double,
    Hidden,
    Locked,
    Kind(NodeKind),
    Property(PropertyTest),
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Comparison {
    limit: f64,
    if_less: bool,
    if_equal: bool,
    if_greater: bool,
}

impl Comparison {
    fn holds(self, value: f64) -> bool {
        // A side from 5 to 5.01 is not exactly 0.01 long in binary.
        if (value - self.limit).abs() <= self.limit.abs() * 1e-9 {
            self.if_equal
        } else if value < self.limit {
            self.if_less
        } else {
            self.if_greater
        }
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<_> = self.alternatives.iter().map(|alternative| &*alternative.text).collect();
        f.write_str(&texts.join(" or "))
    }
}
