//! Splitting and flipping the selected objects, and replacing their normals.

use std::sync::Arc;

use pluck_mesh::ops::{self, Derived};
use pluck_model::asset::Shape;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Planned;
use crate::document::Document;
use crate::scene::{Edit, NodeId};

/// An operation that replaces the geometry of each selected object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshOperation {
    /// Makes an object of each connected piece.
    SplitLoose,
    /// Makes an object of each material's faces.
    SplitByMaterial,
    /// Turns faces inside out.
    FlipFaces,
    /// Replaces the normals from the file.
    RecomputeNormals,
}

impl Document {
    pub fn plan_remesh(&self, operation: MeshOperation) -> Planned {
        let mut shapes = Vec::new();
        self.scene.for_objects(self.selected_subtrees(), |id, shape, _| shapes.push((id, shape.clone())));
        match operation {
            MeshOperation::SplitLoose => self.plan_pieces(split(shapes, ops::loose_pieces)),
            MeshOperation::SplitByMaterial => self.plan_pieces(split(shapes, ops::material_pieces)),
            MeshOperation::FlipFaces => Ok(self.plan("Flip faces", reshape(&shapes, ops::flip_faces))),
            MeshOperation::RecomputeNormals => {
                Ok(self.plan("Recompute normals", reshape(&shapes, ops::recompute_normals)))
            }
        }
    }
}

fn split(shapes: Vec<(NodeId, Shape)>, operation: fn(&Shape) -> Vec<Derived>) -> Vec<(NodeId, Vec<Derived>)> {
    shapes
        .into_par_iter()
        .map(|(id, shape)| (id, operation(&shape)))
        .filter(|(_, pieces)| pieces.len() > 1)
        .collect()
}

/// Objects that shared a mesh before still do afterwards.
fn reshape(shapes: &[(NodeId, Shape)], operation: fn(&Shape) -> Shape) -> [Edit; 1] {
    let key = |shape: &Shape| Arc::as_ptr(&shape.mesh) as usize;
    let distinct: FxHashMap<_, _> = shapes.iter().map(|(_, shape)| (key(shape), shape)).collect();
    let meshes: FxHashMap<_, _> =
        distinct.into_par_iter().map(|(key, shape)| (key, operation(shape).mesh)).collect();
    let reshaped = |shape: &Shape| shape.with_mesh(meshes[&key(shape)].clone());
    [Edit::Shapes(shapes.iter().map(|(id, shape)| (*id, Some(reshaped(shape)))).collect())]
}
