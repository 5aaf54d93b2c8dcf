//! Meshes, materials and images. They never change once made, and are shared by `Arc`.
//!
//! Objects hold their materials directly, with no table, so copying, importing and undoing need no
//! renumbering.

mod animation;
mod array;
mod backs;
mod color;
mod decode;
mod deformers;
mod exact;
mod exact_edges;
mod factor;
mod fields;
mod image;
mod image_summary;
mod keyframes;
mod map_slot;
mod material;
mod material_change;
mod mesh;
mod mesh_data;
mod mesh_search;
pub mod open_edges;
mod pixel_cache;
pub mod polygon;
mod pose;
mod range_tree;
mod remainder;
mod rounding;
pub mod shading;
mod sharing;
mod shells;
pub mod splats;
mod tangents;
mod texture_map;
pub mod topology;
mod triangle_tree;
mod triangulate;
pub mod union_find;
mod uvs;
mod variants;
pub mod weld;

pub use self::image::{Image, Pixels};
pub use animation::{Channel, Clip, ClipId, Interpolation, Moment, Owner};
pub use array::{Array, Attribute, ComponentType, Storage};
pub use color::{Color, linear_from_srgb, srgb_from_linear};
pub use deformers::{Deformers, DualQuaternion, Offset, Reach};
pub use exact::{ExactShape, ExactSurface};
pub use exact_edges::{ExactEdge, ExactFace, unshared};
pub use factor::{ColorFactor, Factor, Factors};
pub use image_summary::ImageSummary;
pub use keyframes::{KeyValue, interpolate};
pub use map_slot::{MapChannel, MapSlot};
pub use material::{AlphaMode, Material, Workflow};
pub use material_change::MaterialChange;
pub use mesh::{Mesh, Part, Primitive, three_of};
pub use mesh_data::{CornerIndices, Element, FaceRun, MeshData, Smoothing};
pub use pose::{Pose, Poser};
pub use remainder::{GltfMap, MapRemainder, Phong, Remainder};
pub use shading::{ShadedMesh, ShadedVertex};
pub use sharing::{SharedAssets, distinct};
pub use tangents::corner_tangents;
pub use texture_map::{Layout, TextureMap, Wrap};
pub use uvs::{leading_map, with_leading_uvs};
pub use variants::Variant;

use std::sync::Arc;

use smallvec::SmallVec;

/// A mesh with the materials that it uses.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// The geometry.
    pub mesh: Arc<Mesh>,
    /// One for each of the mesh's material slots.
    pub materials: SmallVec<[Arc<Material>; 2]>,
}

impl Shape {
    /// Slots beyond the end of `materials` get the plain material.
    pub fn new(mesh: Arc<Mesh>, materials: impl IntoIterator<Item = Arc<Material>>) -> Self {
        let padded = materials.into_iter().chain(std::iter::repeat_with(Material::plain));
        Self { materials: padded.take(mesh.material_slots()).collect(), mesh }
    }

    /// The material in `slot`.
    pub fn material(&self, slot: u32) -> &Arc<Material> {
        &self.materials[slot as usize]
    }

    /// Whether the faces in `slot` are neither drawn nor picked from behind: their material says so,
    /// or other faces of the mesh are their backs.
    pub fn is_one_sided(&self, slot: u32) -> bool {
        !self.material(slot).is_double_sided || self.mesh.has_backs(slot)
    }

    /// The same materials on another mesh with the same slots.
    pub fn with_mesh(&self, mesh: Arc<Mesh>) -> Self {
        Self::new(mesh, self.materials.iter().cloned())
    }
}
