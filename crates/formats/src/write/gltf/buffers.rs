//! Buffer views. Data of one kind shares one, which keeps the JSON short and compresses well.

use serde_json::{Value, json};

use crate::lists::KeyedList;

const VERTEX_TARGET: u32 = 34962;
const INDEX_TARGET: u32 = 34963;

/// What data is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    Triangles,
    /// The indices of lines and points.
    Strokes,
    Positions,
    Normals,
    OtherAttributes,
    SparseMorph,
    /// Keyframes, joint matrices and instances.
    Other,
}

/// How meshopt's decoder makes numbers of the bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Filter {
    None,
    Octahedral,
    Exponential,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ViewKind {
    pub usage: Usage,
    /// The bytes of one element.
    pub stride: usize,
    pub filter: Filter,
}

impl ViewKind {
    pub fn is_for_vertices(self) -> bool {
        matches!(self.usage, Usage::Positions | Usage::Normals | Usage::OtherAttributes)
    }
}

pub(super) struct View {
    pub kind: ViewKind,
    pub bytes: Vec<u8>,
}

/// Where an accessor's data is.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub view: usize,
    pub offset: usize,
}

#[derive(Default)]
pub(super) struct Views(KeyedList<ViewKind, View>);

/// The views as a file holds them.
#[derive(Default)]
pub(super) struct Packed {
    pub json: Vec<Value>,
    /// Each starts at a multiple of four bytes.
    pub pieces: Vec<Vec<u8>>,
    pub length: usize,
    /// How much of `length` is vertices and faces.
    pub mesh_bytes: usize,
    /// The length of the buffer that compressed views are unpacked into, or 0 if there are none.
    pub unpacked_length: usize,
}

impl Views {
    pub(super) fn append(&mut self, kind: ViewKind, bytes: &[u8]) -> Place {
        let view = self.0.index_with(kind, |_| View { kind, bytes: Vec::new() });
        let stored = &mut self.0.values[view].bytes;
        stored.extend_from_slice(bytes);
        Place { view, offset: stored.len() - bytes.len() }
    }

    pub(super) fn length(&self) -> usize {
        self.0.values.iter().map(|view| view.bytes.len()).sum()
    }

    pub(super) fn pack(self, is_compressed: bool) -> std::io::Result<Packed> {
        let mut packed = Packed::default();
        for view in self.0.values {
            let View { kind, bytes } = &view;
            let mut json = json!({ "buffer": 0, "byteOffset": packed.length, "byteLength": bytes.len() });
            if kind.is_for_vertices() {
                json["target"] = VERTEX_TARGET.into();
                json["byteStride"] = kind.stride.into();
            } else if matches!(kind.usage, Usage::Triangles | Usage::Strokes) {
                json["target"] = INDEX_TARGET.into();
            }
            let is_mesh = kind.usage != Usage::Other;
            let mut piece = match if is_compressed { compress(&view)? } else { None } {
                Some((piece, mut extension)) => {
                    extension["byteOffset"] = packed.length.into();
                    extension["byteLength"] = piece.len().into();
                    json["buffer"] = 1.into();
                    json["byteOffset"] = packed.unpacked_length.into();
                    json["extensions"]["EXT_meshopt_compression"] = extension;
                    packed.unpacked_length += bytes.len().next_multiple_of(4);
                    piece
                }
                None => view.bytes,
            };
            piece.resize(piece.len().next_multiple_of(4), 0);
            packed.length += piece.len();
            packed.mesh_bytes += if is_mesh { piece.len() } else { 0 };
            packed.pieces.push(piece);
            packed.json.push(json);
        }
        Ok(packed)
    }
}

#[cfg(feature = "meshopt")]
use super::meshopt::compress;

#[cfg(not(feature = "meshopt"))]
fn compress(_: &View) -> std::io::Result<Option<(Vec<u8>, Value)>> {
    Ok(None)
}
