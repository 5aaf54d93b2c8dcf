//! Operations that make new shapes from old ones.
//!
//! All keep polygons, texture coordinates, colours, smoothing, lines, points and further attributes.
//! Joining and cropping take meshes as they are posed. The others take them at rest, and keep morph
//! targets and joint weights.

mod crop;
mod edit;
mod extract;
mod faces;
mod fill;
mod join;
mod normals;
mod primitives;
mod repair;
mod seams;
#[cfg(feature = "meshopt")]
mod simplify;
mod solids;
mod split;
mod tally;
mod transform;
mod untangle;

pub use join::join;
pub use normals::recompute_normals;
pub use primitives::Solid;
pub use solids::{Boolean, GoesOn, NoSolid, combine, halves, hollow, make_solid};
pub use split::{loose_pieces, material_pieces};
pub use tally::Tally;
pub use transform::{flip_faces, transformed};

pub use crop::crop;
pub use extract::Derived;
pub use faces::{assign_material, delete_chosen, extract_chosen, flip_chosen};
pub use repair::{drop_specks, fill_holes, orient, repair};
pub use seams::weld;
#[cfg(feature = "meshopt")]
pub use simplify::simplify;

use std::sync::Arc;

use pluck_model::asset::{Mesh, MeshData, Shape};

/// `shape` with other geometry in the same material slots, or as it was if `data` is not valid.
fn reshaped(shape: &Shape, data: MeshData) -> Shape {
    match Mesh::new(data) {
        Ok(mesh) => shape.with_mesh(Arc::new(mesh)),
        Err(_) => shape.clone(),
    }
}
