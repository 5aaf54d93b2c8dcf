//! The fast path: well-formed `v`, `vt`, `vn` and `f` lines, read in one pass over their bytes.
//!
//! At any surprise it leaves the chunk as it was, and the line goes to the forgiving parser.

use pluck_model::asset::Primitive;

use super::chunk::Chunk;
use crate::read::limits::MAX_POLYGON_CORNERS;

/// Reads the line at the start of `text`, and returns what follows it.
#[inline]
pub(super) fn line<'a>(text: &'a [u8], chunk: &mut Chunk) -> Option<&'a [u8]> {
    let mut values = [0.0; 7];
    match text {
        [b'v', b' ' | b'\t', rest @ ..] => {
            let (count, rest) = numbers(rest, &mut values)?;
            chunk.push_position(&values[..count]).then_some(rest)
        }
        [b'v', b't', b' ' | b'\t', rest @ ..] => {
            let (count, rest) = numbers(rest, &mut values)?;
            chunk.push_uv(&values[..count]).then_some(rest)
        }
        [b'v', b'n', b' ' | b'\t', rest @ ..] => {
            let (count, rest) = numbers(rest, &mut values)?;
            chunk.push_normal(&values[..count]).then_some(rest)
        }
        [b'f', b' ' | b'\t', rest @ ..] => {
            let rest =
                corners(rest, chunk).filter(|_| (3..=MAX_POLYGON_CORNERS).contains(&chunk.open_corners()));
            match rest {
                Some(_) => chunk.close_element(Primitive::Triangle),
                None => chunk.abandon_element(),
            }
            rest
        }
        _ => None,
    }
}

#[inline(always)]
fn numbers<'a>(text: &'a [u8], values: &mut [f64; 7]) -> Option<(usize, &'a [u8])> {
    let mut text = skip_blanks(text);
    for (count, slot) in (1..).zip(values) {
        let (value, length) = fast_float2::parse_partial(text).ok()?;
        *slot = value;
        match after_word(&text[length..])? {
            Next::Word(rest) => text = rest,
            Next::Line(rest) => return Some((count, rest)),
        }
    }
    None
}

#[inline(always)]
fn corners<'a>(text: &'a [u8], chunk: &mut Chunk) -> Option<&'a [u8]> {
    let mut text = skip_blanks(text);
    loop {
        chunk.push_index(0, integer(&mut text)?);
        if let [b'/', rest @ ..] = text {
            text = rest;
            if text.first() != Some(&b'/') {
                chunk.push_index(1, integer(&mut text)?);
            }
            if let [b'/', rest @ ..] = text {
                text = rest;
                chunk.push_index(2, integer(&mut text)?);
            }
        }
        match after_word(text)? {
            Next::Word(rest) => text = rest,
            Next::Line(rest) => return Some(rest),
        }
    }
}

#[inline(always)]
fn integer(text: &mut &[u8]) -> Option<i64> {
    let negative = text.first() == Some(&b'-');
    let digits = &text[usize::from(negative)..];
    let (mut value, mut length) = (0_i64, 0);
    while let Some(digit @ 0..=9) = digits.get(length).map(|byte| byte.wrapping_sub(b'0')) {
        value = value.wrapping_mul(10).wrapping_add(i64::from(digit));
        length += 1;
    }
    *text = &digits[length..];
    (1..=18).contains(&length).then(|| if negative { -value } else { value })
}

enum Next<'a> {
    Word(&'a [u8]),
    Line(&'a [u8]),
}

/// `None` if the word goes on, or the text ends without a line end.
#[inline(always)]
fn after_word(text: &[u8]) -> Option<Next<'_>> {
    if let [b' ', b'-'..=b'9', ..] = text {
        return Some(Next::Word(&text[1..]));
    }
    match skip_blanks(text) {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] | [b'\r', rest @ ..] => Some(Next::Line(rest)),
        rest => (rest.len() < text.len()).then_some(Next::Word(rest)),
    }
}

#[inline(always)]
fn skip_blanks(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] = text {
        text = rest;
    }
    text
}
