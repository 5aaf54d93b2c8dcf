//! One record, and its attributes by their places.

use glam::DVec3;
use pluck_model::asset::MeshData;
use smallvec::SmallVec;

use super::file::File;
use super::text;

/// How many references may be followed in a row. A circle of them ends here too.
const MAX_DEPTH: u32 = 64;

/// Why a record can't be used.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub entity: u64,
    /// A whole clause, which names the record.
    pub cause: String,
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// An attribute, or a member of a list, as it is written.
#[derive(Clone, Copy)]
pub(super) struct Value<'a>(pub &'a [u8]);

impl<'a> Value<'a> {
    /// Stands for a quote within a text, so that every true quote begins or ends one.
    pub const QUOTE: u8 = 1;

    pub fn id(self) -> Option<u64> {
        let digits = self.0.strip_prefix(b"#").filter(|digits| (1..20).contains(&digits.len()))?;
        digits
            .iter()
            .try_fold(0, |id, digit| digit.is_ascii_digit().then(|| id * 10 + u64::from(digit - b'0')))
    }

    /// The number, bare or in a measure, if it is small enough to be a coordinate.
    pub fn number(self) -> Option<f64> {
        let number = crate::read::number::parse(self.untyped().0)?.value;
        (number.abs() <= MeshData::MAX_COORDINATE).then_some(number)
    }

    /// What is within `LENGTH_MEASURE(…)` and the like. Any other value stays.
    pub fn untyped(self) -> Self {
        match self.0.first() {
            Some(b'A'..=b'Z') => Self::parts_of(self.0).next().map_or(self, |(_, within)| Self(within)),
            _ => self,
        }
    }

    /// The members of a list. Any other value is its own only member.
    pub fn members(self) -> Members<'a> {
        match self.untyped().0 {
            [b'(', within @ .., b')'] => Members(within),
            b"$" | b"*" => Members(b""),
            other => Members(other),
        }
    }

    /// Two or three numbers.
    pub fn vector(self) -> Option<DVec3> {
        let mut parts = self.members().map(Self::number);
        Some(DVec3::new(parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0.0))?))
    }

    pub fn numbers(self) -> Option<Vec<f64>> {
        self.members().map(Self::number).collect()
    }

    /// Each class of a record, with its attributes. Most have one.
    pub fn parts_of(body: &'a [u8]) -> impl Iterator<Item = (&'a [u8], &'a [u8])> {
        let (mut rest, is_alone) = (body.strip_prefix(b"(").unwrap_or(body), !body.starts_with(b"("));
        std::iter::from_fn(move || {
            let open = rest.iter().position(|&byte| byte == b'(')?;
            let class = rest.split_off(..open)?;
            let length = if is_alone { rest.len().saturating_sub(2) } else { length_until(&rest[1..], b')') };
            let within = &rest[1..=length];
            rest = rest.get(length + 2..).unwrap_or_default();
            Some((class, within))
        })
    }
}

/// The values between commas.
#[derive(Clone)]
pub(super) struct Members<'a>(&'a [u8]);

impl<'a> Iterator for Members<'a> {
    type Item = Value<'a>;

    fn next(&mut self) -> Option<Value<'a>> {
        if self.0.is_empty() {
            return None;
        }
        let (member, rest) = self.0.split_at(length_until(self.0, b','));
        self.0 = rest.get(1..).unwrap_or_default();
        Some(Value(member))
    }
}

/// How many bytes come before the first `mark` that is in no brackets or quotes.
fn length_until(bytes: &[u8], mark: u8) -> usize {
    let (mut depth, mut is_quoted) = (0_isize, false);
    for (index, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\'' => is_quoted = !is_quoted,
            _ if byte > b',' || is_quoted => {}
            _ if byte == mark && depth == 0 => return index,
            b'(' => depth += 1,
            b')' => depth -= 1,
            _ => {}
        }
    }
    bytes.len()
}

#[derive(Clone)]
pub(super) struct Entity<'a> {
    pub id: u64,
    pub file: &'a File,
    body: &'a [u8],
    /// Empty for a record of several classes.
    class: &'a str,
    values: SmallVec<[Value<'a>; 6]>,
    depth: u32,
}

impl<'a> Entity<'a> {
    pub fn new(file: &'a File, id: u64, body: &'a [u8]) -> Self {
        let (class, within) =
            if body.starts_with(b"(") { None } else { Value::parts_of(body).next() }.unwrap_or_default();
        Self {
            id,
            file,
            body,
            class: str::from_utf8(class).unwrap_or_default(),
            values: Members(within).collect(),
            depth: 0,
        }
    }

    /// In capitals. It is empty for a record of several classes, which [`Self::part`] looks into.
    pub fn class(&self) -> &'a str {
        self.class
    }

    pub fn is_a(&self, class: &str) -> bool {
        self.has_class(|own| own == class.as_bytes())
    }

    pub fn has_class(&self, fits: impl Fn(&[u8]) -> bool) -> bool {
        Value::parts_of(self.body).any(|(class, _)| fits(class))
    }

    /// The attributes that a class adds. In a record of one class, they come after `inherited` others.
    pub fn part(&self, class: &str, inherited: usize) -> Self {
        let values = match self.class {
            "" => Value::parts_of(self.body)
                .filter(|(own, _)| *own == class.as_bytes())
                .flat_map(|(_, within)| Members(within))
                .collect(),
            _ => self.values.get(inherited..).unwrap_or_default().into(),
        };
        Self { values, ..*self }
    }

    /// Such as "the plane #12".
    pub fn title(&self) -> String {
        let class =
            if self.class.is_empty() { "record".into() } else { self.class.to_lowercase().replace('_', " ") };
        format!("the {class:.80} #{}", self.id)
    }

    /// `cause` follows the record's title, as in "has no area".
    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault { entity: self.id, cause: format!("{} {cause}", self.title()) }
    }

    pub fn unsupported(&self) -> Fault {
        self.fault("is of a kind that Pluck can't build")
    }

    pub fn lacks(&self, place: usize) -> Fault {
        self.fault(format_args!("has no usable attribute {}", place + 1))
    }

    pub fn value(&self, place: usize) -> Value<'a> {
        self.values.get(place).copied().unwrap_or(Value(b"$"))
    }

    /// A record that this one names.
    pub fn follow(&self, id: u64) -> Result<Self> {
        if self.depth >= MAX_DEPTH {
            return Err(self.fault("is part of itself, or nested too deeply"));
        }
        let named = self
            .file
            .entity(id)
            .map_err(|_| self.fault(format_args!("names #{id}, which is not in the file")))?;
        Ok(Self { depth: self.depth + 1, ..named })
    }

    pub fn id_at(&self, place: usize) -> Option<u64> {
        self.value(place).id()
    }

    pub fn get(&self, place: usize) -> Result<Self> {
        self.follow(self.id_at(place).ok_or_else(|| self.lacks(place))?)
    }

    pub fn optional(&self, place: usize) -> Result<Option<Self>> {
        self.id_at(place).map(|id| self.follow(id)).transpose()
    }

    /// The ids in a list, or the single id that stands in its place.
    pub fn ids(&self, place: usize) -> impl Iterator<Item = u64> + use<'a> {
        self.value(place).members().filter_map(Value::id)
    }

    /// The members of a list that are in the file.
    pub fn each(&self, place: usize) -> impl Iterator<Item = Self> + use<'a, '_> {
        self.ids(place).filter_map(|id| self.follow(id).ok())
    }

    pub fn number(&self, place: usize) -> Result<f64> {
        self.value(place).number().ok_or_else(|| self.lacks(place))
    }

    pub fn positive(&self, place: usize) -> Result<f64> {
        self.value(place).number().filter(|&number| number > 0.0).ok_or_else(|| self.lacks(place))
    }

    pub fn numbers(&self, place: usize) -> Result<Vec<f64>> {
        self.value(place).numbers().ok_or_else(|| self.lacks(place))
    }

    /// A flag that is not stated counts as true.
    pub fn flag(&self, place: usize) -> bool {
        self.value(place).0 != b".F."
    }

    /// `None` if it is blank, or one of the words that programs write for no name.
    pub fn text(&self, place: usize) -> Option<String> {
        let raw = self.value(place).untyped().0.strip_prefix(b"'")?.strip_suffix(b"'")?;
        let text = text::unescaped(&self.file.charset.decode(raw)).trim().to_owned();
        (!["", "none", "unknown", "not specified", "unspecified"]
            .iter()
            .any(|word| text.eq_ignore_ascii_case(word)))
        .then_some(text)
    }
}
