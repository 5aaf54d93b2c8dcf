//! `EXT_meshopt_compression`.

use std::io;

use serde_json::{Value, json};

use super::buffers::{Filter, Usage, View};

/// The extension allows only the first version of the vertex codec.
const VERTEX_VERSION: i32 = 0;

/// The compressed bytes, and the extension's JSON but for their place. `None` if no mode fits.
pub(super) fn compress(View { kind, bytes }: &View) -> io::Result<Option<(Vec<u8>, Value)>> {
    let (mode, encoded) = match (kind.usage, kind.stride) {
        (Usage::Triangles | Usage::Strokes, stride) => {
            let widen =
                |bytes: &[u8]| bytes.iter().rev().fold(0, |index, &byte| index << 8 | u32::from(byte));
            let indices: Vec<_> = bytes.chunks_exact(stride).map(widen).collect();
            let vertex_count = indices.iter().max().map_or(0, |&most| most as usize + 1);
            match kind.usage {
                Usage::Triangles => ("TRIANGLES", meshopt::encode_index_buffer(&indices, vertex_count)),
                _ => ("INDICES", meshopt::encode_index_sequence(&indices, vertex_count)),
            }
        }
        (_, 4) => ("ATTRIBUTES", encode::<4>(bytes)),
        (_, 8) => ("ATTRIBUTES", encode::<8>(bytes)),
        (_, 12) => ("ATTRIBUTES", encode::<12>(bytes)),
        (_, 16) => ("ATTRIBUTES", encode::<16>(bytes)),
        (_, 64) => ("ATTRIBUTES", encode::<64>(bytes)),
        _ => return Ok(None),
    };
    let mut json =
        json!({ "buffer": 0, "byteStride": kind.stride, "count": bytes.len() / kind.stride, "mode": mode });
    match kind.filter {
        Filter::None => {}
        Filter::Octahedral => json["filter"] = "OCTAHEDRAL".into(),
        Filter::Exponential => json["filter"] = "EXPONENTIAL".into(),
    }
    Ok(Some((encoded.map_err(io::Error::other)?, json)))
}

fn encode<const STRIDE: usize>(bytes: &[u8]) -> meshopt::Result<Vec<u8>> {
    meshopt::encode_vertex_buffer_level(bytes.as_chunks::<STRIDE>().0, 0, Some(VERTEX_VERSION))
}

/// Triangles in the order that compresses best.
pub(super) fn reorder_triangles(indices: &mut [u32], vertex_count: usize) {
    meshopt::optimize_vertex_cache_strip_in_place(indices, vertex_count);
}
