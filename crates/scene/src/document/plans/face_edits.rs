//! Edits of chosen faces and points.

use std::sync::Arc;

use pluck_mesh::face_set::FaceSet;
use pluck_mesh::ops;
use pluck_model::asset::{Material, Shape};
use rayon::prelude::*;

use super::new_shapes::NewShape;
use super::{Planned, unlocked};
use crate::document::{Document, Refusal};
use crate::pick::ObjectFaces;
use crate::scene::{IdSet, NodeId};

/// What to do with some faces and points. Other objects that share their mesh stay as they are.
#[derive(Clone, Debug, PartialEq)]
pub enum FaceEdit {
    /// An object of which nothing is left goes too.
    Delete,
    /// Makes an object of each object's chosen ones, and selects those.
    Separate,
    /// Turns the faces over. They keep their numbers.
    Flip,
    /// Gives them a material. They keep their numbers.
    AssignMaterial(Arc<Material>),
}

impl Document {
    /// Of an object that `chosen` names twice, the first set counts.
    pub fn plan_faces(&self, chosen: &[ObjectFaces], edit: &FaceEdit) -> Planned {
        let (scene, mut seen, mut inputs) = (&self.scene, IdSet::default(), Vec::new());
        for ObjectFaces { object, set } in
            chosen.iter().filter(|chosen| !chosen.set.is_empty() && seen.insert(chosen.object))
        {
            let shape =
                scene.contains(*object).then(|| scene.shape(*object)).flatten().ok_or(Refusal::Gone)?;
            if !set.fits(&shape.mesh) {
                return Err(Refusal::Outdated);
            }
            unlocked(scene, &[*object])?;
            inputs.push((*object, shape.clone(), set.clone()));
        }
        if inputs.is_empty() {
            return Err(Refusal::NothingSelected);
        }
        let list: Vec<_> =
            inputs.par_iter().filter_map(|(object, shape, set)| edit.apply(*object, shape, set)).collect();
        if list.is_empty() {
            return Err(if *edit == FaceEdit::Separate { Refusal::WholeObjects } else { Refusal::NoFaces });
        }
        Ok(self.plan_shapes(edit.label(), list))
    }
}

impl FaceEdit {
    fn label(&self) -> &'static str {
        match self {
            Self::Delete => "Delete faces",
            Self::Separate => "Separate faces",
            Self::Flip => "Flip faces",
            Self::AssignMaterial(_) => "Assign material",
        }
    }

    /// `None` if the object stays as it is.
    fn apply(&self, object: NodeId, shape: &Shape, set: &FaceSet) -> Option<NewShape> {
        let (kept, separated) = match self {
            Self::Delete => (ops::delete_chosen(shape, set), None),
            Self::Separate => (Some(ops::delete_chosen(shape, set)?), Some(ops::extract_chosen(shape, set)?)),
            Self::Flip if set.faces().is_empty() => return None,
            Self::Flip => (Some(ops::flip_chosen(shape, set)?), None),
            Self::AssignMaterial(material) => (Some(ops::assign_material(shape, set, material)?), None),
        };
        Some(NewShape { object, kept, separated, is_frozen: false })
    }
}
