//! Mesh operations in two steps, so that the slow one can run on another thread.

use std::sync::Arc;

use pluck_mesh::ops::{self, Derived};
use pluck_model::asset::Shape;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Command, Document};
use crate::scene::{NodeId, Revision};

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

impl MeshOperation {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::SplitLoose | Self::SplitByMaterial => "Split",
            Self::FlipFaces => "Flip faces",
            Self::RecomputeNormals => "Recompute normals",
        }
    }
}

/// The result of [`Document::remesh`], for [`Command::Remesh`].
#[derive(Clone, Debug)]
pub struct Remeshed {
    pub(super) operation: MeshOperation,
    pub(super) revision: Revision,
    /// What each object becomes.
    pub(super) pieces: Vec<(NodeId, Vec<Derived>)>,
}

impl Document {
    /// Returns the work of applying `operation` to the selection, which borrows nothing and may take
    /// seconds. Its command is refused if the scene has changed in the meantime.
    pub fn remesh(&self, operation: MeshOperation) -> impl FnOnce() -> Command + Send + use<> {
        let (mut shapes, revision) = (Vec::new(), self.scene.revision());
        self.scene.for_objects(self.selected_subtrees(), |id, shape, _| shapes.push((id, shape.clone())));
        move || {
            let pieces = match operation {
                MeshOperation::SplitLoose => split(shapes, ops::loose_pieces),
                MeshOperation::SplitByMaterial => split(shapes, ops::material_pieces),
                MeshOperation::FlipFaces => reshape(&shapes, ops::flip_faces),
                MeshOperation::RecomputeNormals => reshape(&shapes, ops::recompute_normals),
            };
            Command::Remesh(Remeshed { operation, revision, pieces })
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
fn reshape(shapes: &[(NodeId, Shape)], operation: fn(&Shape) -> Shape) -> Vec<(NodeId, Vec<Derived>)> {
    let key = |shape: &Shape| Arc::as_ptr(&shape.mesh) as usize;
    let distinct: FxHashMap<_, _> = shapes.iter().map(|(_, shape)| (key(shape), shape)).collect();
    let meshes: FxHashMap<_, _> =
        distinct.into_par_iter().map(|(key, shape)| (key, operation(shape).mesh)).collect();
    let reshaped = |shape: &Shape| Shape::new(meshes[&key(shape)].clone(), shape.materials.iter().cloned());
    shapes.iter().map(|(id, shape)| (*id, vec![Derived::with_same_slots(reshaped(shape))])).collect()
}
