//! An object's vertices, in their own order. A position is repeated where materials of different
//! colours meet.

use rustc_hash::FxHashMap;

use crate::write::plain_meshes::{Object, color_bytes, material_color};

pub(super) struct Vertices {
    pub list: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Vertex {
    pub position: u32,
    pub color: [u8; 4],
}

impl Vertices {
    pub(super) fn of(object: Object) -> Self {
        let (mesh, data) = (object.mesh(), object.mesh().data());
        let plain_colors: Vec<_> =
            object.shape.materials.iter().map(|material| color_bytes(material_color(material))).collect();
        let vertex = |position: u32, slot: u32| {
            let own = object.vertex_color(position, object.shape.material(slot));
            Vertex { position, color: own.map_or_else(|| plain_colors[slot as usize], color_bytes) }
        };
        let corners_of = |triangle| {
            let slot = mesh.part_of(triangle).material;
            object.corners(triangle).map(|corner| vertex(data.corners[corner], slot))
        };
        let points = data
            .points
            .iter()
            .flat_map(|set| set.positions.iter().map(|&position| vertex(position, set.material)));

        let mut first_uses = vec![None; data.positions.len()];
        for used in (0..mesh.triangle_count()).flat_map(corners_of).chain(points) {
            first_uses[used.position as usize].get_or_insert(used);
        }
        let (mut list, mut places) = (Vec::new(), Vec::with_capacity(first_uses.len()));
        for first in first_uses {
            places.push(list.len() as u32);
            list.extend(first);
        }

        let mut copies = FxHashMap::default();
        let mut index_of = |vertex: Vertex| match places[vertex.position as usize] {
            first if list[first as usize] == vertex => first,
            _ => *copies.entry(vertex).or_insert_with(|| {
                list.push(vertex);
                list.len() as u32 - 1
            }),
        };
        let triangles =
            (0..mesh.triangle_count()).map(|triangle| corners_of(triangle).map(&mut index_of)).collect();
        Self { list, triangles }
    }
}
