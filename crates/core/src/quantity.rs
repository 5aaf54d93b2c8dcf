//! Reading what is typed into a number field: arithmetic, units, decimal commas and points.

use std::iter::Peekable;
use std::vec::IntoIter;

use glam::DVec3;

use crate::units::Unit;

/// Deeper brackets than this are refused, so that no text can use up the stack.
const MAX_DEPTH: u32 = 32;

/// The value of `text` in a field whose numbers have `suffix` after them. The error is a sentence.
pub fn number(text: &str, suffix: &str) -> Result<f64, String> {
    let mut parser = Parser { tokens: tokens(text)?.into_iter().peekable(), suffix: suffix.trim(), depth: 0 };
    let value = parser.sum()?;
    match parser.tokens.next() {
        Some(Token::Number(_)) => Err("Put +, -, * or / between two numbers.".into()),
        Some(Token::Sign(')')) => Err("There is a ) too many.".into()),
        Some(_) => Err("Something at the end is not understood.".into()),
        None if value.is_finite() => Ok(value),
        None => Err("That has no finite value.".into()),
    }
}

/// The value of `text` in the first unit of length that it names, and that unit.
pub fn in_its_own_unit(text: &str) -> Option<(f64, Unit)> {
    let named =
        |token| if let Token::Unit(name) = token { metres_in(&name).and_then(Unit::of_length) } else { None };
    let unit = tokens(text).ok()?.into_iter().find_map(named)?;
    Some((number(text, unit.symbol).ok()?, unit))
}

/// Three values, as Copy point and other programs write them. Those without a unit are taken as they
/// are, and the others are in the unit of `suffix`.
pub fn point(text: &str, suffix: &str) -> Option<DVec3> {
    let text = text.trim().trim_start_matches(['(', '[', '<']).trim_end_matches([')', ']', '>']);
    let parted_by = |separator: &str| {
        let parts = text.split(separator).map(str::trim).filter(|part| !part.is_empty());
        let without_axis = parts.map(|part| {
            part.trim_start_matches(['x', 'y', 'z', 'X', 'Y', 'Z']).trim_start_matches(['=', ':'])
        });
        let values: Vec<_> = without_axis.map(|part| number(part, suffix).ok()).collect::<Option<_>>()?;
        <[f64; 3]>::try_from(values).ok().map(DVec3::from)
    };
    // `1 -2 -3` is a point, but `1 - 2` and `1m 20cm 5mm` are each one number.
    let is_one_number = number(text, suffix).is_ok() && !text.split(' ').all(|part| number(part, "").is_ok());
    [";", "\t", ", ", " ", ","].into_iter().find_map(parted_by).filter(|_| !is_one_number)
}

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Number(f64),
    Unit(String),
    Sign(char),
}

fn tokens(text: &str) -> Result<Vec<Token>, String> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim().trim_start_matches('='));
    while let Some(first) = rest.chars().next() {
        let run = |is_part: fn(char) -> bool| rest.find(|letter| !is_part(letter)).unwrap_or(rest.len());
        let (token, length) = match first {
            '0'..='9' | '.' | ',' => {
                let digits = run(|letter| letter.is_ascii_digit() || letter == '.' || letter == ',');
                let length = digits + exponent_length(&rest[digits..]);
                (Token::Number(decimal(&rest[..length])?), length)
            }
            '+' | '*' | '/' | '(' | ')' => (Token::Sign(first), 1),
            '-' | '−' | '–' => (Token::Sign('-'), first.len_utf8()),
            '×' => (Token::Sign('*'), first.len_utf8()),
            '\'' if rest.starts_with("''") => (Token::Unit("in".into()), 2),
            // Drawings write 6'-2" for six feet and two inches.
            '\'' if rest.starts_with("'-") && rest.trim_end().ends_with('"') => (Token::Unit("ft".into()), 2),
            '\'' | '′' | '’' => (Token::Unit("ft".into()), first.len_utf8()),
            '"' | '″' | '”' => (Token::Unit("in".into()), first.len_utf8()),
            '°' | '%' => (Token::Unit(first.into()), first.len_utf8()),
            _ if first.is_alphabetic() => {
                let length = run(char::is_alphabetic);
                (Token::Unit(rest[..length].to_lowercase()), length)
            }
            _ => return Err(format!("{first:?} has no meaning in a number.")),
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn exponent_length(text: &str) -> usize {
    let Some(rest) = text.strip_prefix(['e', 'E']) else { return 0 };
    let digits = rest.strip_prefix(['+', '-']).unwrap_or(rest);
    match digits.bytes().take_while(u8::is_ascii_digit).count() {
        0 => 0,
        count => text.len() - digits.len() + count,
    }
}

/// A lone comma is a decimal one. With both signs, the first groups thousands.
fn decimal(text: &str) -> Result<f64, String> {
    let wrong = || format!("{text:.24} is not a number.");
    let Some((whole, fraction)) = text.rsplit_once(['.', ',']) else {
        return text.parse().map_err(|_| wrong());
    };
    let grouping = if text[whole.len()..].starts_with('.') { ',' } else { '.' };
    if text.ends_with(',') || whole.split(grouping).skip(1).any(|group| group.len() != 3) {
        return Err(wrong());
    }
    format!("{}.{fraction}", whole.replace(grouping, "")).parse().map_err(|_| wrong())
}

struct Parser<'a> {
    tokens: Peekable<IntoIter<Token>>,
    suffix: &'a str,
    depth: u32,
}

impl Parser<'_> {
    fn takes(&mut self, sign: char) -> bool {
        self.tokens.next_if_eq(&Token::Sign(sign)).is_some()
    }

    fn sum(&mut self) -> Result<f64, String> {
        let mut value = self.product()?;
        loop {
            if self.takes('+') {
                value += self.product()?;
            } else if self.takes('-') {
                value -= self.product()?;
            } else {
                return Ok(value);
            }
        }
    }

    fn product(&mut self) -> Result<f64, String> {
        let mut value = self.factor()?;
        loop {
            if self.takes('*') {
                value *= self.factor()?;
            } else if self.takes('/') {
                value /= self.factor()?;
            } else {
                return Ok(value);
            }
        }
    }

    fn factor(&mut self) -> Result<f64, String> {
        self.depth += 1;
        let value = match self.tokens.next() {
            _ if self.depth > MAX_DEPTH => return Err("There are too many brackets.".into()),
            Some(Token::Sign('-')) => -self.factor()?,
            Some(Token::Sign('+')) => self.factor()?,
            Some(Token::Sign('(')) => {
                let value = self.sum()?;
                self.takes(')').then_some(value).ok_or("A ) is missing.")?
                    * self.unit()?.map_or(1.0, |unit| unit.size)
            }
            Some(Token::Number(first)) => self.amount(first)?,
            Some(Token::Unit(word)) => return Err(format!("{word:.24} is not a number.")),
            Some(Token::Sign(_)) | None => return Err("A number is missing.".into()),
        };
        self.depth -= 1;
        Ok(value)
    }

    /// A number with its unit, and any that follow in smaller units: `1m 20cm`, `6'2"`, `6'-2 1/2"`.
    fn amount(&mut self, first: f64) -> Result<f64, String> {
        let value = self.with_fraction(first);
        let Some(unit) = self.unit()? else { return Ok(value) };
        let (mut total, mut last) = (value * unit.size, unit);
        while let Some(Token::Number(next)) = self.tokens.next_if(|token| matches!(token, Token::Number(_))) {
            let next = self.with_fraction(next);
            let inches = (last.name == "ft").then(|| NamedUnit { name: "in".into(), size: last.size / 12.0 });
            last = self
                .unit()?
                .or(inches)
                .filter(|unit| unit.size < last.size)
                .ok_or("Put +, -, * or / between two numbers.")?;
            total += next * last.size;
        }
        Ok(total)
    }

    /// Inches come in fractions: `1/2"` is half an inch, and `2 1/2"` two and a half.
    fn with_fraction(&mut self, first: f64) -> f64 {
        use Token::{Number, Sign};
        let inch = Token::Unit("in".into());
        let ahead: Vec<_> = self.tokens.clone().take(4).collect();
        let (value, used) = match &ahead[..] {
            [Sign('/'), Number(under), unit, ..] if *unit == inch => (first / under, 2),
            [Number(over), Sign('/'), Number(under), unit] if *unit == inch => (first + over / under, 3),
            _ => (first, 0),
        };
        self.tokens.by_ref().take(used).for_each(drop);
        value
    }

    fn unit(&mut self) -> Result<Option<NamedUnit>, String> {
        let Some(Token::Unit(name)) = self.tokens.next_if(|token| matches!(token, Token::Unit(_))) else {
            return Ok(None);
        };
        let size = match (&*name, self.suffix, metres_in(&name), metres_in(self.suffix)) {
            (name, suffix, ..) if name == suffix => 1.0,
            (.., Some(typed), Some(own)) => typed / own,
            ("deg", "°", ..) => 1.0,
            ("rad", "°", ..) => 1.0_f64.to_degrees(),
            ("%", "", ..) => 0.01,
            (_, "", Some(_), _) => {
                return Err(
                    "This number has no unit. For lengths, first choose one in Object > Scene unit.".into()
                );
            }
            _ => return Err(format!("{name:.24} is not a unit of this number.")),
        };
        Ok(Some(NamedUnit { name, size }))
    }
}

struct NamedUnit {
    name: String,
    /// In the field's own.
    size: f64,
}

fn metres_in(symbol: &str) -> Option<f64> {
    const OTHERS: [(&str, f64); 6] =
        [("nm", 1e-9), ("um", 1e-6), ("µm", 1e-6), ("dm", 0.1), ("yd", 0.9144), ("mi", 1609.344)];
    let known = Unit::ALL.map(|unit| (unit.symbol, unit.metres()));
    known.into_iter().chain(OTHERS).find(|&(name, _)| name == symbol).map(|(_, metres)| metres)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_units_and_commas_are_read() {
        for (text, suffix, value) in [
            ("3.2m + 15cm", " m", 3.35),
            ("3,2 M+15 cm", " mm", 3350.0),
            ("6'2\"", " in", 74.0),
            ("6' 2", " in", 74.0),
            ("-6′ 2 1/2″", " in", -74.5),
            ("6'-2\"", " in", 74.0),
            ("6' - 2\"", " in", 70.0),
            ("3/4\"", " mm", 19.05),
            ("1m 20cm", " cm", 120.0),
            ("2 * (3 + 4) / -7", "", -2.0),
            ("(1 + 2) ft", " in", 36.0),
            ("90 - 22.5°", "°", 67.5),
            ("1,234.5", "", 1234.5),
            ("1.234,5", "", 1234.5),
            ("1.50e-3", " m", 0.0015),
            ("−.5", "", -0.5),
            ("50%", "", 0.5),
            ("50 %", "%", 50.0),
        ] {
            let read = number(text, suffix).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert!((read - value).abs() < 1e-9, "{text} gave {read}");
        }
    }

    #[test]
    fn what_cannot_be_read_is_refused_with_its_cause() {
        for (text, suffix, cause) in [
            ("abc", "", "abc is not a number"),
            ("3 kg", " m", "kg is not a unit"),
            ("3m", "", "Scene unit"),
            ("3m", "°", "m is not a unit"),
            ("1 2", "", "between two numbers"),
            ("1cm 2m", " m", "between two numbers"),
            ("1,2,3", "", "not a number"),
            ("1.2.3", "", "not a number"),
            ("(1", "", ") is missing"),
            ("1/0", "", "no finite value"),
            ("2 +", "", "number is missing"),
            (&"(".repeat(100_000), "", "too many brackets"),
        ] {
            assert!(number(text, suffix).unwrap_err().contains(cause), "{text:.20}");
        }
    }

    #[test]
    fn a_point_is_read_as_programs_write_one() {
        for text in
            ["1.5,-2,30", "(1.5, -2, 30)", "1,5; -2; 30", "1.5\t-2\t30", "1,5 -2 30", "x=150cm, y=-2, z=30"]
        {
            assert_eq!(point(text, " m"), Some(DVec3::new(1.5, -2.0, 30.0)), "{text}");
        }
        assert_eq!(
            ["1,-2,-3", "1 -2 -3"].map(|text| point(text, "")),
            [Some(DVec3::new(1.0, -2.0, -3.0)); 2]
        );
        assert_eq!(["1,5", "1 - 2", "1m 20cm 5mm", "1,2,3,4"].map(|text| point(text, " m")), [None; 4]);
    }
}
