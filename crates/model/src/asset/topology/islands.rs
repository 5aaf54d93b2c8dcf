//! Islands: sets of faces that are connected by their vertices. Users know them as loose parts.

use super::Topology;
use crate::asset::union_find::UnionFind;
use crate::asset::{Mesh, MeshData};

impl Mesh {
    /// The first face of each island.
    pub fn first_faces_of_islands(&self) -> Vec<usize> {
        let mut firsts = Vec::new();
        for (face, island) in islands_of_faces(self.data(), &self.topology()).into_iter().enumerate() {
            if island as usize == firsts.len() {
                firsts.push(face);
            }
        }
        firsts
    }
}

/// For each face, the number of its island. Islands are numbered in the order of their first faces.
pub fn islands_of_faces(data: &MeshData, topology: &Topology) -> Vec<u32> {
    let first_vertex = |face: usize| topology.vertex(data, data.face(face).start);
    let mut sets = UnionFind::new(topology.vertex_of.len());
    for corner in 0..data.corners.len() {
        sets.union(first_vertex(topology.face_of(corner)), topology.vertex(data, corner));
    }
    let (mut numbers, mut count) = (vec![u32::MAX; topology.vertex_of.len()], 0);
    let island_of = |face: usize| {
        let number = &mut numbers[sets.find(first_vertex(face)) as usize];
        if *number == u32::MAX {
            *number = count;
            count += 1;
        }
        *number
    };
    (0..data.face_count()).map(island_of).collect()
}
