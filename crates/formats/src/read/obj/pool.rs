//! All the geometry of a file in one set of lists, numbered as the file numbers it.

use std::ops::Range;

use pluck_model::asset::{CornerIndices, MeshData, Primitive, Smoothing};

use super::chunk::{Chunk, index};

#[derive(Default)]
pub(super) struct Pool {
    /// Its "faces" are all the elements, whatever their kind. `colors` may stop short.
    pub(super) data: MeshData,
    /// Together they cover the elements.
    pub(super) spans: Vec<Span>,
}

/// Elements that follow each other and have all their settings in common.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Span {
    pub(super) elements: Range<u32>,
    pub(super) part: u32,
    /// A number from the palette.
    pub(super) material: u32,
    pub(super) smoothing: Smoothing,
    pub(super) primitive: Primitive,
}

impl Pool {
    /// The numbers of positions, texture coordinates and normals.
    pub(super) fn entries(&self) -> [usize; 3] {
        [self.data.positions.len(), self.data.uvs.len(), self.data.normals.len()]
    }

    /// The corners of all the elements of `span`.
    pub(super) fn corners_of(&self, span: &Span) -> Range<usize> {
        self.data.face(span.elements.start as usize).start..self.data.face(span.elements.end as usize - 1).end
    }

    pub(super) fn push_span(&mut self, span: Span) {
        match self.spans.last_mut() {
            _ if span.elements.is_empty() => {}
            Some(last) if *last == Span { elements: last.elements.clone(), ..span } => {
                last.elements.end = span.elements.end;
            }
            _ => self.spans.push(span),
        }
    }

    /// Appends the lists of `chunk`, whose indices it makes absolute. About `chunks_left` follow.
    pub(super) fn append(&mut self, chunk: &mut Chunk, chunks_left: usize) {
        if chunk.has_relative_indices {
            for (list, before) in chunk.corners.iter_mut().zip(self.entries()) {
                list.iter_mut().for_each(|entry| *entry = index::absolute(*entry, before));
            }
        }
        let data = &mut self.data;
        if !chunk.colors.is_empty() {
            data.colors.resize(data.positions.len(), MeshData::NO_COLOR);
            extend(&mut data.colors, &chunk.colors, chunks_left);
        }
        extend(&mut data.positions, &chunk.positions, chunks_left);
        extend(&mut data.uvs, &chunk.uvs, chunks_left);
        extend(&mut data.normals, &chunk.normals, chunks_left);

        let before = data.corners.len() as u32;
        let all_threes = || chunk.element_ends.iter().zip(1..).all(|(&end, count)| end == 3 * count);
        if !data.face_ends.is_empty() || !all_threes() {
            if data.face_ends.is_empty() {
                data.face_ends.extend((1..=before / 3).map(|count| 3 * count));
            }
            make_room(&mut data.face_ends, chunk.element_ends.len(), chunks_left);
            data.face_ends.extend(chunk.element_ends.iter().map(|end| before + end));
        }
        let [positions, uvs, normals] = &chunk.corners;
        extend_indices(&mut data.corner_uvs, uvs, &data.corners, positions, chunks_left);
        extend_indices(&mut data.corner_normals, normals, &data.corners, positions, chunks_left);
        extend(&mut data.corners, positions, chunks_left);
    }
}

/// Keeps no list for as long as the indices are all absent, or all those of the positions.
fn extend_indices(
    all: &mut CornerIndices,
    new: &[u32],
    corners: &[u32],
    new_corners: &[u32],
    chunks_left: usize,
) {
    match all {
        CornerIndices::None if new.is_empty() => return,
        CornerIndices::None if corners.is_empty() && new == new_corners => {
            *all = CornerIndices::SameAsPosition
        }
        CornerIndices::None => *all = CornerIndices::Own(vec![CornerIndices::ABSENT; corners.len()]),
        CornerIndices::SameAsPosition if new != new_corners => *all = CornerIndices::Own(corners.to_vec()),
        _ => {}
    }
    if let CornerIndices::Own(list) = all {
        extend(list, new, chunks_left);
        list.resize(corners.len() + new_corners.len(), CornerIndices::ABSENT);
    }
}

fn extend<T: Copy>(list: &mut Vec<T>, new: &[T], chunks_left: usize) {
    make_room(list, new.len(), chunks_left);
    list.extend_from_slice(new);
}

/// Grows as if the rest of the file were like this chunk. Room that is never written costs only
/// addresses, whereas each doubling would copy the list into fresh pages.
fn make_room<T>(list: &mut Vec<T>, count: usize, chunks_left: usize) {
    const MOST_BYTES: usize = 1 << 30;
    if list.capacity() - list.len() < count {
        _ = list.try_reserve(count.saturating_mul(chunks_left + 1).min(MOST_BYTES / size_of::<T>()));
    }
}
