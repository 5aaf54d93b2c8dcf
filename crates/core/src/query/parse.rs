use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use super::{Alternative, Comparison, Pattern, PropertyTest, Query, Term, Test, fold};
use crate::format::printable;
use crate::node_kind::NodeKind;
use crate::syntax::{self, SyntaxError, Word, quote};

/// A term, for help texts.
pub struct TermHelp {
    pub example: &'static str,
    /// Completes "finds objects".
    pub finds: &'static str,
}

pub const TERMS: [TermHelp; 17] = [
    TermHelp { example: "chair", finds: "with this in their name or a material's" },
    TermHelp { example: "*", finds: "all of them" },
    TermHelp { example: "name:\"chair *\"", finds: "whose whole name fits; * is any text" },
    TermHelp { example: "material:glass", finds: "with this in a material's name" },
    TermHelp { example: "under:\"Dining set\"", finds: "anywhere inside a group of this name" },
    TermHelp { example: "path:Cafe/Table", finds: "whose path ends so, and groups too" },
    TermHelp { example: "triangles<100", finds: "by count, with <, <=, =, >= or >" },
    TermHelp { example: "size>2", finds: "by the longest side of their box" },
    TermHelp { example: "like:lamp7", finds: "of that object's shape and size, however turned" },
    TermHelp { example: "is:double", finds: "that lie exactly on an earlier one" },
    TermHelp { example: "is:hidden", finds: "that are hidden; also is:locked" },
    TermHelp {
        example: "is:camera",
        finds: "or rather cameras; also is:light, is:collider, is:empty, is:measurement and is:view",
    },
    TermHelp { example: "FireRating=EI60", finds: "by a custom property; numbers also with < and >" },
    TermHelp { example: "class:IfcDoor", finds: "by the property called class" },
    TermHelp { example: "-chair", finds: "for which a term does not hold" },
    TermHelp { example: "chair nth:1,3-5", finds: "only these of the matches" },
    TermHelp { example: "chair or table", finds: "that either side finds" },
];

const KEYS: [&str; 10] =
    ["name", "like", "material", "under", "path", "triangles", "size", "is", "nth", "class"];
const OPERATOR_SIGNS: [char; 4] = [':', '<', '>', '='];

impl FromStr for Query {
    type Err = SyntaxError;

    fn from_str(line: &str) -> Result<Self, SyntaxError> {
        Self::from_words(&syntax::split_words(line)?, line.len())
    }
}

impl Query {
    /// `end` is where an error points if there are no words.
    pub fn from_words(words: &[Word], end: usize) -> Result<Self, SyntaxError> {
        if words.is_empty() {
            return Err(SyntaxError::new(end..end, "expected a query, such as chair or *"));
        }
        let (mut alternatives, mut current, mut rest) = (Vec::new(), Alternative::default(), words);
        while let [first, others @ ..] = rest {
            // Without terms on both sides it is a word, such as the start of "orange".
            if first.is("or") && !current.text.is_empty() && !others.is_empty() {
                alternatives.push(std::mem::take(&mut current));
                rest = others;
            } else {
                current.add(Written::take(&mut rest))?;
            }
        }
        alternatives.push(current);
        Ok(Self { alternatives })
    }
}

/// A term taken apart, as in `-` `size` `>=` `2`.
struct Written {
    is_negated: bool,
    /// Empty for a plain word.
    key: String,
    operator: String,
    value: String,
    is_quoted: bool,
    span: Range<usize>,
}

impl Written {
    /// Takes one word from the front, or up to three for a term with spaces round its operator.
    fn take(words: &mut &[Word]) -> Self {
        let (mut bare, mut quoted, mut span) = (String::new(), None, words[0].span.clone());
        while let Some(word) = words.split_off_first() {
            bare.push_str(word.bare);
            quoted = word.quoted.clone();
            span.end = word.span.end;
            let head = bare.trim_start_matches('-');
            let is_key = KEYS.contains(&&*head.trim_end_matches(OPERATOR_SIGNS).to_lowercase());
            let next_is_operator = words.first().is_some_and(|next| next.bare.starts_with(OPERATOR_SIGNS));
            if quoted.is_some() || !is_key || !(head.ends_with(OPERATOR_SIGNS) || next_is_operator) {
                break;
            }
        }

        let is_negated = bare.starts_with('-') && (bare.len() > 1 || quoted.is_some());
        let bare = &bare[usize::from(is_negated)..];
        let (key, rest) = bare.split_at(bare.find(OPERATOR_SIGNS).unwrap_or(0));
        let operator = match rest.as_bytes() {
            _ if key.is_empty() => "",
            [b'<' | b'>', b'=', ..] => &rest[..2],
            _ => &rest[..1],
        };
        let value = format!("{}{}", &rest[operator.len()..], quoted.as_deref().unwrap_or_default());
        let is_quoted = quoted.is_some();
        Self { is_negated, key: key.to_lowercase(), operator: operator.into(), value, is_quoted, span }
    }

    fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.span.clone(), message)
    }

    fn test(&self) -> Result<Test, SyntaxError> {
        let (key, value) = (self.key.as_str(), self.value.as_str());
        Ok(match (key, self.operator.as_str()) {
            ("", _) if value == "*" => Test::Any,
            ("", _) => Test::NameOrMaterial(Pattern::anywhere(value)),
            ("triangles", _) => Test::Triangles(self.comparison()?),
            ("size", _) => Test::Size(self.comparison()?),
            (_, ":") if KEYS.contains(&key) && value.is_empty() && !self.is_quoted => {
                return Err(self.error(format!("{key}: needs a value")));
            }
            ("name", ":") => Test::Name(Pattern::whole(value)),
            ("material", ":") => Test::Material(Pattern::anywhere(value)),
            ("under", ":") => Test::Under(fold(value)),
            ("path", ":") => Test::Path(fold(value)),
            ("like", ":") => Test::Like(fold(value)),
            ("is", ":") => match &*value.to_lowercase() {
                "double" => Test::Double,
                "hidden" => Test::Hidden,
                "locked" => Test::Locked,
                "camera" => Test::Kind(NodeKind::Camera),
                "light" => Test::Kind(NodeKind::Light),
                "collider" => Test::Kind(NodeKind::Collider),
                "empty" => Test::Kind(NodeKind::Empty),
                "measurement" => Test::Kind(NodeKind::Measurement),
                "view" => Test::Kind(NodeKind::View),
                _ => return Err(self.error(
                    "expected is:hidden, is:locked, is:double, is:camera, is:light, is:collider, is:empty, is:measurement or is:view",
                )),
            },
            ("name" | "like" | "under" | "path" | "is" | "nth", _) => return Err(self.unknown_key()),
            (_, "=") if key.ends_with('!') => {
                return Err(self.error("there is no !=; put - before the term instead"));
            }
            ("class", ":") | (_, "=") => {
                Test::Property(PropertyTest::new(key, Some(Pattern::whole(value)), self.comparison().ok()))
            }
            (_, ":") => return Err(self.unknown_key()),
            _ if matches!(syntax::likeliest(key, KEYS.into_iter()), Some("size" | "triangles")) => {
                return Err(self.unknown_key());
            }
            _ => Test::Property(PropertyTest::new(key, None, Some(self.comparison()?))),
        })
    }

    fn unknown_key(&self) -> SyntaxError {
        let advice = match syntax::likeliest(&self.key, KEYS.into_iter()) {
            Some(key @ ("size" | "triangles")) => format!("did you mean {key}{}?", self.operator),
            Some(key) => format!("did you mean {key}:?"),
            None => "to search for this text, put it in quotes".into(),
        };
        self.error(format!("there is no term {}{} ({advice})", printable(&self.key), self.operator))
    }

    fn comparison(&self) -> Result<Comparison, SyntaxError> {
        let Some(limit) = syntax::number(&self.value) else {
            return Err(self.error(format!("expected a number, as in {}>2", self.key)));
        };
        Ok(Comparison {
            limit,
            if_less: self.operator.starts_with('<'),
            if_equal: self.operator.ends_with(['=', ':']),
            if_greater: self.operator.starts_with('>'),
        })
    }

    fn places(&self) -> Result<Vec<RangeInclusive<usize>>, SyntaxError> {
        syntax::ranges(&self.value)
            .filter(|places| !self.is_negated && places.iter().all(|range| *range.start() > 0))
            .ok_or_else(|| self.error("expected places from 1, as in nth:1,3-5"))
    }
}

impl Alternative {
    fn add(&mut self, term: Written) -> Result<(), SyntaxError> {
        if (term.key.as_str(), term.operator.as_str()) != ("nth", ":") {
            self.terms.push(Term { test: term.test()?, is_negated: term.is_negated });
        } else if self.nth.replace(term.places()?).is_some() {
            return Err(term.error("nth: can stand only once"));
        }
        let needs_quotes = term.is_quoted || printable(&term.value) != term.value;
        let value = if needs_quotes { quote(&term.value) } else { term.value.as_str().into() };
        let (space, sign) =
            (if self.text.is_empty() { "" } else { " " }, if term.is_negated { "-" } else { "" });
        self.text += &format!("{space}{sign}{}{}{value}", term.key, term.operator);
        Ok(())
    }
}
