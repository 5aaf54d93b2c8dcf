//! Cuts each node's mesh out of the pool, keeping only the entries that it uses, in their order.

use std::mem;
use std::sync::Arc;

use pluck_model::asset::{CornerIndices, Element, Material, MeshData, Primitive, Shape};
use pluck_model::model::Node;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::pool::{Pool, Span};
use crate::Error;
use crate::read::SourceFile;
use crate::read::renumber::Renumbering;

/// Gives a shape to each node that has spans. `materials` follows the palette's numbers.
pub(super) fn distribute(
    mut pool: Pool,
    node_of_part: &[Option<u32>],
    materials: &[Arc<Material>],
    nodes: &mut [Node],
    source: &SourceFile,
) -> Result<(), Error> {
    let node_of = |span: &Span| node_of_part[span.part as usize].unwrap_or_default() as usize;
    let mut spans = mem::take(&mut pool.spans);
    spans.sort_by_key(node_of);
    let shape = |data, slots: Slots| {
        let materials = slots.materials.iter().map(|&number| materials[number as usize].clone()).collect();
        Ok::<_, Error>(Some(Shape { mesh: source.mesh(data)?, materials }))
    };

    let first = node_of(&spans[0]);
    if spans.iter().all(|span| node_of(span) == first && span.primitive == Primitive::Triangle) {
        let (data, slots) = take_all(pool.data, &spans);
        nodes[first].shape = shape(data, slots)?;
        return Ok(());
    }
    let mut spans_of_node = vec![&spans[..0]; nodes.len()];
    spans.chunk_by(|a, b| node_of(a) == node_of(b)).for_each(|run| spans_of_node[node_of(&run[0])] = run);
    let work = nodes.par_iter_mut().zip(spans_of_node).filter(|(_, spans)| !spans.is_empty());
    work.try_for_each_init(Renumbering::default, |renumbering, (node, spans)| {
        source.check_cancelled()?;
        let (data, slots) = cut_out(&pool, spans, renumbering);
        node.shape = shape(data, slots)?;
        Ok(())
    })
}

/// For a file that is one mesh of faces: the pool's lists are moved, not copied.
fn take_all(mut data: MeshData, spans: &[Span]) -> (MeshData, Slots) {
    let mut slots = Slots::default();
    spans.iter().for_each(|span| push_run(&mut data, span, &mut slots));
    let mut renumbering = Renumbering::default();
    let mut renumber_own = |indices: &mut CornerIndices| match indices {
        CornerIndices::None => Some(Renumbering::default()),
        CornerIndices::SameAsPosition => None,
        CornerIndices::Own(list) => {
            renumbering.apply(list);
            Some(mem::take(&mut renumbering))
        }
    };
    let (uvs, normals) = (renumber_own(&mut data.corner_uvs), renumber_own(&mut data.corner_normals));
    renumbering.apply(&mut data.corners);
    renumbering.retain(&mut data.positions);
    renumbering.retain(&mut data.colors);
    uvs.as_ref().unwrap_or(&renumbering).retain(&mut data.uvs);
    normals.as_ref().unwrap_or(&renumbering).retain(&mut data.normals);
    simplify(&mut data);
    (data, slots)
}

fn cut_out(pool: &Pool, spans: &[Span], renumbering: &mut Renumbering) -> (MeshData, Slots) {
    let all = &pool.data;
    let faces = || spans.iter().filter(|span| span.primitive == Primitive::Triangle);
    let strokes = || spans.iter().filter(|span| span.primitive != Primitive::Triangle);
    let mut data = MeshData::default();
    let mut slots = Slots::default();
    spans.iter().for_each(|span| _ = slots.of(span.material));

    let face_count: usize = faces().map(|span| span.elements.len()).sum();
    let face_corners: usize = faces().map(|span| pool.corners_of(span).len()).sum();
    let listed = face_corners != 3 * face_count;
    data.face_ends.reserve_exact(if listed { face_count } else { 0 });
    data.corners.reserve_exact(spans.iter().map(|span| pool.corners_of(span).len()).sum());
    for span in faces() {
        let corners = pool.corners_of(span);
        if listed {
            let ends = &all.face_ends[span.elements.start as usize..span.elements.end as usize];
            data.face_ends
                .extend(ends.iter().map(|end| end - corners.start as u32 + data.corners.len() as u32));
        }
        data.corners.extend_from_slice(&all.corners[corners]);
        push_run(&mut data, span, &mut slots);
    }
    // Lines and points wait behind the faces, so that all are renumbered together.
    strokes().for_each(|span| data.corners.extend_from_slice(&all.corners[pool.corners_of(span)]));

    renumbering.apply(&mut data.corners);
    data.positions = renumbering.select(&all.positions);
    data.colors = renumbering.select(&all.colors);
    let is_cloud = spans.iter().all(|span| span.primitive == Primitive::Point);
    if is_cloud && all.normals.len() == all.positions.len() {
        data.normals = renumbering.select(&all.normals);
        for normal in data.normals.iter_mut().filter(|normal| normal.is_nan()) {
            *normal = glam::Vec3::ZERO;
        }
        data.corner_normals = CornerIndices::SameAsPosition;
    }
    if face_count > 0 {
        let own = |indices: &CornerIndices, renumbering: &mut Renumbering| {
            let list = match indices {
                CornerIndices::None => return None,
                CornerIndices::SameAsPosition => &all.corners,
                CornerIndices::Own(list) => list,
            };
            let mut own = Vec::with_capacity(face_corners);
            faces().for_each(|span| own.extend_from_slice(&list[pool.corners_of(span)]));
            renumbering.apply(&mut own);
            Some(CornerIndices::Own(own))
        };
        if let Some(indices) = own(&all.corner_uvs, renumbering) {
            data.corner_uvs = indices;
            data.uvs = renumbering.select(&all.uvs);
        }
        if let Some(indices) = own(&all.corner_normals, renumbering) {
            data.corner_normals = indices;
            data.normals = renumbering.select(&all.normals);
        }
    }

    let mut waiting = &data.corners[face_corners..];
    for span in strokes() {
        let list = if span.primitive == Primitive::Line { &mut data.lines } else { &mut data.points };
        for element in span.elements.clone() {
            let (positions, rest) = waiting.split_at(all.face(element as usize).len());
            list.push(Element {
                material: slots.of(span.material),
                positions: SmallVec::from_slice(positions),
            });
            waiting = rest;
        }
    }
    data.corners.truncate(face_corners);
    data.corners.shrink_to_fit();
    simplify(&mut data);
    (data, slots)
}

fn push_run(data: &mut MeshData, span: &Span, slots: &mut Slots) {
    let end = data.face_runs.last().map_or(0, |run| run.end) + span.elements.len() as u32;
    data.extend_runs(end, slots.of(span.material), span.smoothing);
}

/// Drops the lists that say nothing, so that equal geometry is equal data.
fn simplify(data: &mut MeshData) {
    if data.corners.len() == 3 * data.face_ends.len() {
        data.face_ends = Vec::new();
    }
    if data.colors.iter().all(|&color| color == MeshData::NO_COLOR) {
        data.colors = Vec::new();
    }
    let lists = [(&mut data.corner_uvs, data.uvs.len()), (&mut data.corner_normals, data.normals.len())];
    for (indices, entries) in lists {
        match indices {
            _ if entries == 0 => *indices = CornerIndices::None,
            CornerIndices::Own(list) if entries == data.positions.len() && *list == data.corners => {
                *indices = CornerIndices::SameAsPosition;
            }
            _ => {}
        }
    }
}

/// The materials of one mesh, in the order of their first use.
#[derive(Default)]
struct Slots {
    materials: SmallVec<[u32; Self::FEW]>,
    /// The slots beyond the first few, which are found by a search.
    further: rustc_hash::FxHashMap<u32, u32>,
}

impl Slots {
    const FEW: usize = 8;

    fn of(&mut self, material: u32) -> u32 {
        if let Some(slot) = self.materials.iter().take(Self::FEW).position(|&known| known == material) {
            return slot as u32;
        }
        let fresh = self.materials.len() as u32;
        let slot = if self.materials.len() < Self::FEW {
            fresh
        } else {
            *self.further.entry(material).or_insert(fresh)
        };
        if slot == fresh {
            self.materials.push(material);
        }
        slot
    }
}
