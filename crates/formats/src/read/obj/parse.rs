//! Parses a block of lines, forgiving all that has one likely meaning.
//!
//! It takes any line ending, indentation, comments after data and `\` continuations. A face may mix the four
//! forms of corner, use negative indices, and come before its vertices. Decimal commas and files that count
//! from 0 are read and reported. `call` and `csh` are never carried out.

use std::borrow::Cow;

use glam::{DVec3, Vec2, Vec3};
use pluck_model::asset::{Primitive, Smoothing};
use smallvec::SmallVec;

use super::chunk::{Chunk, Statement};
use super::fault::Fault;
use super::quick;
use crate::read::limits::MAX_POLYGON_CORNERS;
use crate::read::text::{data_words, first_word, is_blank, take_line, trim};
use crate::read::{number, zeros};

/// Replaces the contents of `chunk` with those of `text`.
pub(super) fn parse(mut text: &[u8], chunk: &mut Chunk) {
    chunk.clear();
    chunk.bytes = text.len();
    while !text.is_empty() {
        if let Some(rest) = quick::line(text, chunk) {
            text = rest;
            chunk.lines += 1;
            continue;
        }
        let before = text;
        let line = Line::take(&mut text);
        if zeros::has_run(&before[..before.len() - text.len()]) {
            chunk.fault(Fault::ZeroRun, &[]);
        }
        if let Err(fault) = statement(&line, chunk) {
            let cut_off = !line.is_ended && fault.may_be_a_cut();
            chunk.fault(if cut_off { Fault::Truncated } else { fault }, &line.text);
        }
        chunk.lines += line.height;
    }
}

/// A trimmed line, joined with its continuations.
struct Line<'a> {
    text: Cow<'a, [u8]>,
    /// How many lines of the file it takes.
    height: u32,
    /// Whether a line end follows it.
    is_ended: bool,
}

impl<'a> Line<'a> {
    fn take(text: &mut &'a [u8]) -> Self {
        let mut line = Self::take_one(text);
        while line.text.ends_with(b"\\") && !line.text.starts_with(b"#") && line.is_ended {
            let mut rest = *text;
            let next = Self::take_one(&mut rest);
            // A folder or a Shift-JIS name may also end in a backslash.
            if starts_statement(&next.text) {
                break;
            }
            let joined = line.text.to_mut();
            joined.pop();
            joined.truncate(joined.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1));
            joined.push(b' ');
            joined.extend_from_slice(&next.text);
            line.height += 1;
            line.is_ended = next.is_ended;
            *text = rest;
        }
        line
    }

    fn take_one(text: &mut &'a [u8]) -> Self {
        let (line, is_ended) = take_line(text);
        Self { text: Cow::Borrowed(trim(line)), height: 1, is_ended }
    }
}

fn starts_statement(line: &[u8]) -> bool {
    let (keyword, rest) = first_word(line);
    !rest.is_empty()
        && matches!(
            keyword,
            b"v" | b"vt" | b"vn" | b"f" | b"l" | b"p" | b"o" | b"g" | b"s" | b"usemtl" | b"mtllib"
        )
}

fn statement(line: &Line, chunk: &mut Chunk) -> Result<(), Fault> {
    if let Some(text) = line.text.strip_prefix(b"#") {
        comment(trim(text), chunk);
        return Ok(());
    }
    let (keyword, rest) = first_word(&line.text);
    let keyword: SmallVec<[u8; 16]> = keyword.iter().take(16).map(u8::to_ascii_lowercase).collect();
    match &keyword[..] {
        b"o" => chunk.state(Statement::Object, rest),
        b"g" => chunk.state(Statement::Group, rest),
        b"usemtl" => chunk.state(Statement::UseMaterial, rest),
        b"mtllib" => chunk.state(Statement::Library, rest),
        b"s" => chunk.state(Statement::Smoothing(smoothing(rest)), &[]),
        // An unusable entry keeps its place, so that later indices stay right.
        b"v" => {
            let values = numbers(rest, line, chunk);
            if !chunk.push_position(&values) {
                chunk.positions.push(DVec3::NAN);
                return Err(if values.len() < 3 { Fault::ShortPosition } else { Fault::BadPosition });
            }
        }
        b"vt" => {
            let values = numbers(rest, line, chunk);
            if !chunk.push_uv(&values) {
                chunk.uvs.push(Vec2::NAN);
                return Err(Fault::BadUv);
            }
        }
        b"vn" => {
            let values = numbers(rest, line, chunk);
            if !chunk.push_normal(&values) {
                chunk.normals.push(Vec3::NAN);
                return Err(Fault::BadNormal);
            }
        }
        b"f" | b"fo" => return element(Primitive::Triangle, rest, line, chunk),
        b"l" => return element(Primitive::Line, rest, line, chunk),
        b"p" => return element(Primitive::Point, rest, line, chunk),
        b"curv" | b"curv2" | b"surf" => return Err(Fault::FreeForm),
        b"call" | b"csh" => return Err(Fault::Command),
        // The details of free-form geometry, which is reported once for each curve or surface.
        b"vp" | b"cstype" | b"deg" | b"bmat" | b"step" | b"parm" | b"trim" | b"hole" | b"scrv" | b"sp" => {}
        b"end" | b"con" | b"mg" | b"ctech" | b"stech" => {}
        // Hints for renderers of the past.
        b"bevel" | b"c_interp" | b"d_interp" | b"lod" | b"maplib" | b"usemap" | b"shadow_obj"
        | b"trace_obj" => {}
        b"" => {}
        _ => return Err(Fault::UnknownStatement),
    }
    Ok(())
}

fn comment(text: &[u8], chunk: &mut Chunk) {
    match first_word(text) {
        (b"MRGB", digits) => chunk.state(Statement::Polypaint, digits),
        (b"pluck:alpha", rest) => chunk.state(Statement::Alpha, rest),
        (b"pluck:s", b"unstated") => chunk.state(Statement::Smoothing(Smoothing::Unstated), &[]),
        (b"pluck:node", rest) => {
            let (depth, name) = first_word(rest);
            let depth = integer(depth).and_then(|depth| u32::try_from(depth).ok());
            if let (Some(depth @ 1..), Ok(name)) = (depth, serde_json::from_slice::<String>(name)) {
                chunk.state(Statement::Nested(depth), name.as_bytes());
            }
        }
        _ if chunk.positions.is_empty() && !text.starts_with(b"pluck:") => {
            chunk.state(Statement::Comment, text)
        }
        _ => {}
    }
}

fn smoothing(text: &[u8]) -> Smoothing {
    let word = data_words(text).next().unwrap_or_default();
    match integer(word) {
        Some(0) => Smoothing::Off,
        Some(group) => Smoothing::Group(group as u32),
        None if word.is_empty() || word.eq_ignore_ascii_case(b"off") || word == b"null" => Smoothing::Off,
        None => Smoothing::Group(1),
    }
}

/// Up to seven numbers, with NaN for a word that is none.
fn numbers(text: &[u8], line: &Line, chunk: &mut Chunk) -> SmallVec<[f64; 7]> {
    let mut words: SmallVec<[&[u8]; 7]> = data_words(text).take(7).collect();
    if let [only] = words[..]
        && (only.iter().filter(|&&byte| byte == b',').count() > 1 || number::parse(only).is_none())
    {
        words = only.split(|&byte| byte == b',').take(7).collect();
    }
    let numbers: SmallVec<[_; 7]> = words.into_iter().map(number::parse).collect();
    if numbers.iter().flatten().any(|number| number.has_comma) {
        chunk.fault(Fault::DecimalComma, &line.text);
    }
    numbers.into_iter().map(|number| number.map_or(f64::NAN, |number| number.value)).collect()
}

fn element(primitive: Primitive, text: &[u8], line: &Line, chunk: &mut Chunk) -> Result<(), Fault> {
    let slashes = |word: &[u8]| (word.iter().filter(|&&byte| byte == b'/').count(), word.ends_with(b"/"));
    let read = data_words(text).try_for_each(|word| corner(word, primitive, chunk));
    let fault = match (primitive, chunk.open_corners()) {
        _ if read.is_none() => Fault::BadElement,
        _ if !line.is_ended
            && data_words(text).next().map(slashes) != data_words(text).last().map(slashes) =>
        {
            Fault::Truncated
        }
        (Primitive::Triangle, 0..3) | (Primitive::Line, 0..2) | (Primitive::Point, 0) => Fault::ShortElement,
        (Primitive::Triangle, corners) if corners > MAX_POLYGON_CORNERS => Fault::HugePolygon,
        _ => {
            chunk.close_element(primitive);
            return Ok(());
        }
    };
    chunk.abandon_element();
    Err(fault)
}

fn corner(word: &[u8], primitive: Primitive, chunk: &mut Chunk) -> Option<()> {
    let mut fields = word.strip_suffix(b",").unwrap_or(word).split(|&byte| byte == b'/');
    chunk.push_index(0, integer(fields.next()?)?);
    if primitive == Primitive::Triangle {
        for (list, field) in (1..3).zip(fields).filter(|(_, field)| !field.is_empty()) {
            chunk.push_index(list, integer(field)?);
        }
    }
    Some(())
}

/// Scripts write whole numbers as `3.0`, too.
fn integer(word: &[u8]) -> Option<i64> {
    let value: f64 = fast_float2::parse(word).ok()?;
    (value.fract() == 0.0).then_some(value as i64)
}
