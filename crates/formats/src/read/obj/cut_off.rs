//! Signs that a file is cut off, although its last line can be read. OBJ has no counts and no end
//! mark, so each sign needs more than a missing line end.
//!
//! The signs are:
//!
//! - normals or texture coordinates that fit neither faces nor a point cloud;
//! - no final line end, and fewer decimals in the last line than in the padded numbers before it;
//! - no final line end, nothing that uses the last two vertices, and a last line that is a name, a vertex
//!   after faces, or shorter than the eight of its kind before it.

use super::contents::Contents;
use super::fault::Fault;
use crate::read::last_line::LastLine;
use crate::read::problems::excerpt;

/// Adds a fault for the clearest sign, if there is one.
pub(super) fn check(contents: &mut Contents, last_line: Option<&LastLine>, ends_in_zeros: bool) {
    let fault = if ends_in_zeros {
        Fault::ZeroTail
    } else if contents.faults.has(Fault::Truncated) {
        return;
    } else if last_line.is_some_and(|line| is_unfinished(line, contents)) {
        Fault::Truncated
    } else if awaits_faces(contents) {
        Fault::NoFaces
    } else {
        return;
    };
    let subject = || last_line.map(|line| excerpt(&line.text)).unwrap_or_default();
    contents.faults.add(fault, 1, contents.lines.max(1), contents.outline.current(), subject);
}

fn is_unfinished(line: &LastLine, contents: &Contents) -> bool {
    let is_cloud = contents.pool.spans.is_empty();
    match line.keyword() {
        b"v" | b"vt" | b"vn" if line.lacks_decimals() => true,
        b"v" | b"vt" | b"vn" if is_cloud => line.lacks_words() || !contents.pool.data.uvs.is_empty(),
        b"v" | b"vt" | b"vn" | b"o" | b"g" | b"s" | b"usemtl" => last_vertices_are_unused(contents),
        b"f" => (line.lacks_words() || line.lacks_digits()) && last_vertices_are_unused(contents),
        _ => false,
    }
}

/// Two are looked at, which allows for a stray vertex and for files that count from 0.
fn last_vertices_are_unused(contents: &Contents) -> bool {
    let data = &contents.pool.data;
    let count = data.positions.len() as u32;
    count >= 2 && !data.corners.iter().any(|corner| (count - 2..count).contains(corner))
}

/// A point cloud has a normal or texture coordinate for each vertex, or none at all.
fn awaits_faces(contents: &Contents) -> bool {
    let data = &contents.pool.data;
    let is_uneven = |count: usize| count != 0 && count != data.positions.len();
    contents.pool.spans.is_empty() && (is_uneven(data.normals.len()) || is_uneven(data.uvs.len()))
}
