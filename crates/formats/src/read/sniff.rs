//! Tells from a file's name and first bytes what it is, or what it seems to be instead.

use memchr::memmem;

use super::{SourceFile, charset, files, foreign};
use crate::Error;
use crate::table::{FILE_TYPES, FileType};

/// How many bytes are looked at.
pub(super) const HEAD_SIZE: usize = 4096;

pub(super) const USD_ENDINGS: &[&str] = &["usd", "usda", "usdc"];

/// The ending whose reader suits the file, or a refusal that says what the file seems to be.
pub(super) fn true_ending(source: &SourceFile) -> Result<&'static str, Error> {
    let by_ending = FileType::with_ending(&files::ending(source.path))
        .filter(|kind| kind.read.is_some())
        .map(|kind| kind.endings[0]);
    let text = charset::narrowed_bytes(source.head);
    let text = text.trim_ascii_start();
    if source.size == 0 {
        return Err(source.invalid("the file is empty"));
    }
    if source.head.iter().all(|&byte| byte == 0) {
        return Err(
            source.invalid("it starts with nothing but zero bytes; it seems to be an unfinished download")
        );
    }
    // The header of a binary STL may hold anything.
    if fits_binary_stl(source) {
        return Ok("stl");
    }
    if let Some(kind) = FILE_TYPES.iter().find(|kind| (kind.has_signature)(text)) {
        return Ok(kind.endings[0]);
    }
    let seems = |what: &str| Err(source.invalid(format!("it seems to be {what}")));
    let is_pointer = text.starts_with(b"version https://git-lfs") || text.starts_with(b"/annex/");
    let by_name = foreign::by_ending(source.path).filter(|_| !is_pointer);
    match (by_ending, by_name.or_else(|| foreign::by_content(source.head))) {
        (Some("pluck"), _) if source.storage.is_confined() => {
            Err(source.invalid("a project can't be opened inside an archive; unpack it first"))
        }
        (Some("pluck"), _) if source.head.starts_with(b"PK") => Ok("pluck"),
        _ if is_zip(source.head) => Ok("zip"),
        // A long comment may come before what tells these.
        (Some("ifc"), _) if text.starts_with(b"ISO-10303-21") && !contains(text, "file_schema") => Ok("ifc"),
        (Some("step"), _)
            if is_gzip(source.head) || text.starts_with(b"ISO-10303-21") || text.starts_with(b"/*") =>
        {
            Ok("step")
        }
        (None, _)
            if is_gzip(source.head)
                && super::step::ENDINGS.contains(&&*files::ending(source.stem().as_ref())) =>
        {
            Ok("step")
        }
        (Some("dae"), _) if text.starts_with(b"<") && !contains(text, "<html") => Ok("dae"),
        (_, Some(what)) => seems(what),
        (Some("obj") | None, _) if is_compiled(source.head) => {
            seems("a compiler's object file (COFF), not a 3D model")
        }
        (Some("obj") | None, _) if is_binary(text) => {
            seems("binary data in a format that Pluck doesn't read; export it as glTF, FBX or OBJ")
        }
        (None, _) if text.starts_with(b"{") && contains(text, "\"asset\"") => Ok("gltf"),
        (format, _) => Ok(format.unwrap_or("obj")),
    }
}

/// What a text without geometry seems to be.
pub(super) fn describe_text(head: &[u8]) -> &'static str {
    let text = charset::narrowed_bytes(head);
    match text.trim_ascii_start() {
        [] => "it holds only blank space",
        text if contains(text, "newmtl") => {
            "it seems to be a material library; open the OBJ file that uses it"
        }
        [b'{' | b'[', ..] => "it seems to be JSON, not a 3D model",
        [b'#', ..] => "it has no vertices, so there is nothing to show",
        text if contains(text, "mtllib") => "it has no vertices, so there is nothing to show",
        _ => "it seems to be text of another kind: it has no vertices",
    }
}

/// Whether the length is just what the count in a binary STL header calls for.
pub(super) fn fits_binary_stl(source: &SourceFile) -> bool {
    let count = source.head.get(80..).and_then(<[u8]>::first_chunk).map(|&bytes| u32::from_le_bytes(bytes));
    count.is_some_and(|count| count > 0 && source.size == 84 + 50 * u64::from(count))
}

/// Whether there are more control characters than any text has.
pub(super) fn is_binary(head: &[u8]) -> bool {
    // A download that stopped may be padded with zeros.
    let end = head.iter().rposition(|&byte| byte != 0).map_or(head.len(), |last| last + 1);
    let controls = head[..end].iter().filter(|&&byte| byte < 32 && !(9..=13).contains(&byte)).count();
    controls * 16 > end
}

pub(crate) fn starts_with_word(text: &[u8], word: &str) -> bool {
    text.split(u8::is_ascii_whitespace)
        .next()
        .is_some_and(|first| first.eq_ignore_ascii_case(word.as_bytes()))
}

pub(super) fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

pub(crate) fn is_usd(head: &[u8]) -> bool {
    head.starts_with(b"PXR-USDC") || head.strip_prefix(charset::BOM).unwrap_or(head).starts_with(b"#usda")
}

/// IFC and STEP differ only in their schemas.
pub(crate) fn is_ifc(text: &[u8]) -> bool {
    let mut statements = text.split(|&byte| byte == b';');
    text.starts_with(b"ISO-10303-21")
        && statements.any(|statement| contains(statement, "file_schema") && contains(statement, "'ifc"))
}

/// Whatever has that syntax and states a schema other than IFC's. A long comment may hide the schema.
pub(crate) fn is_step(text: &[u8]) -> bool {
    text.starts_with(b"ISO-10303-21") && contains(text, "file_schema") && !is_ifc(text)
}

pub(super) fn is_gzip(head: &[u8]) -> bool {
    head.starts_with(b"\x1f\x8b")
}

fn is_compiled(head: &[u8]) -> bool {
    let machine = matches!(head, [0x4c | 0xc4, 0x01, ..] | [0x64, 0x86 | 0xaa, ..] | [0, 0, 0xff, 0xff, ..]);
    machine && head.contains(&0)
}

pub(crate) fn contains(text: &[u8], lower_case_word: &str) -> bool {
    memmem::find(&text.to_ascii_lowercase(), lower_case_word.as_bytes()).is_some()
}
