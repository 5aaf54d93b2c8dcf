//! From a file's bytes to its JSON, through the GLB container and the mistakes that exporters make.

use serde_json::Value;
use serde_json::error::Category;

use super::schema::GltfJson;
use crate::read::SourceFile;
use crate::read::charset::narrowed_bytes;
use crate::read::limits::MAX_JSON_DEPTH;
use crate::{Error, ErrorKind};

/// The document, and the binary chunk if the file is a GLB that has one.
pub(super) fn parse<'a>(bytes: &'a [u8], source: &SourceFile) -> Result<(GltfJson, Option<&'a [u8]>), Error> {
    let is_glb = bytes.starts_with(b"glTF");
    let (text, binary_chunk) = if is_glb { split_glb(bytes, source)? } else { (bytes, None) };
    let text = narrowed_bytes(text);
    let text = String::from_utf8_lossy(&text);
    let text = text.trim_end_matches('\0');
    let damaged = |error: serde_json::Error| {
        let message = match error.classify() {
            _ if !text.trim_start().starts_with('{') => {
                "it seems not to be glTF: it is neither JSON nor GLB".into()
            }
            Category::Eof => "its JSON ends early; the file seems to be cut off".into(),
            _ => format!("its JSON is damaged: {error}"),
        };
        Error { line: (!is_glb).then_some(error.line() as u64), ..source.invalid(message) }
    };
    if nesting_depth(text) > MAX_JSON_DEPTH {
        return Err(source.past_limit(MAX_JSON_DEPTH, "levels of JSON"));
    }
    let document = match serde_json::from_str::<GltfJson>(text) {
        Ok(document) => document,
        Err(first_error) => {
            // The slower way takes the last of two equal keys, as JavaScript does.
            let mut json: Value = serde_json::from_str(&without_non_numbers(text)).map_err(damaged)?;
            check_version(&json["asset"], source)?;
            for list in ["accessors", "buffers", "bufferViews", "meshes", "nodes"] {
                if let Some(found) = json.get_mut(list) {
                    tidy(found);
                }
            }
            if let Some(members) = json.as_object_mut() {
                members.retain(|_, member| !member.is_null());
            }
            serde_json::from_value(json).map_err(|_| damaged(first_error))?
        }
    };
    check_version(&document.asset, source)?;
    Ok((document, binary_chunk))
}

fn nesting_depth(text: &str) -> usize {
    let (mut depth, mut deepest, mut in_string) = (0_usize, 0, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b'[' | b'{' if !in_string => {
                depth += 1;
                deepest = deepest.max(depth);
            }
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    deepest
}

fn check_version(asset: &Value, source: &SourceFile) -> Result<(), Error> {
    if asset.is_null() {
        return Err(source.invalid("it seems to be JSON of another kind: it has no \"asset\", as glTF does"));
    }
    let version = asset["version"].to_string().replace('"', "");
    if version.starts_with('2') || version == "null" {
        return Ok(());
    }
    Err(source.error(ErrorKind::Unsupported, format!("it is glTF {version}, and Pluck reads only version 2")))
}

/// Puts `null` for the `NaN` and `Infinity` that Python and C write, and that JSON doesn't have.
fn without_non_numbers(text: &str) -> String {
    const WORDS: [&str; 5] = ["nan(ind)", "nan", "infinity", "inf", "1.#inf"];
    let mut result = String::with_capacity(text.len());
    let (mut rest, mut in_string) = (text, false);
    while let Some(letter) = rest.chars().next() {
        let unsigned = rest.strip_prefix('-').unwrap_or(rest);
        let starts =
            |word: &&str| unsigned.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        if !in_string && let Some(word) = WORDS.into_iter().find(starts) {
            result += "null";
            rest = &unsigned[word.len()..];
            continue;
        }
        let escaped = rest[letter.len_utf8()..].chars().next().filter(|_| in_string && letter == '\\');
        let (taken, after) = rest.split_at(letter.len_utf8() + escaped.map_or(0, char::len_utf8));
        in_string ^= letter == '"';
        result += taken;
        rest = after;
    }
    result
}

/// Makes `4.0` an integer, and drops members that are null, hold a null, or are the index -1.
fn tidy(value: &mut Value) {
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(tidy),
        Value::Object(members) => members.retain(|key, member| {
            if key == "extras" || key == "extensions" {
                return true;
            }
            tidy(member);
            !(member.is_null()
                || *member == -1
                || pluck_model::json::elements(member).iter().any(Value::is_null))
        }),
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 1e15);
            if let Some(whole) = whole {
                *value = (whole as i64).into();
            }
        }
        _ => {}
    }
}

/// The JSON and binary chunks. It keeps what there is of a cut-off file.
fn split_glb<'a>(bytes: &'a [u8], source: &SourceFile) -> Result<(&'a [u8], Option<&'a [u8]>), Error> {
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    if let Some(version) = word(bytes, 4).filter(|&version| version != 2) {
        let message = format!("it is GLB version {version}, and Pluck reads only version 2");
        return Err(source.error(ErrorKind::Unsupported, message));
    }
    let mut rest = bytes.get(12..).unwrap_or_default();
    let mut chunks = std::iter::from_fn(|| {
        let (length, kind, body) = (word(rest, 0)?, rest.get(4..8)?, rest.get(8..)?);
        let (chunk, after) = body.split_at(length.min(body.len()));
        rest = after;
        Some((kind, chunk))
    });
    match chunks.next() {
        Some((b"JSON", text)) => {
            Ok((text, chunks.find(|(kind, _)| *kind == b"BIN\0").map(|(_, chunk)| chunk)))
        }
        _ => Err(source.invalid("it has no JSON chunk; the file is damaged or cut off")),
    }
}
