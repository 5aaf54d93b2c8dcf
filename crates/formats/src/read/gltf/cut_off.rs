//! Tells a buffer whose download stopped, leaving zeros, from one whose last numbers happen to be 0.
//!
//! Morph targets, weights and keyframes often end in zeros. Triangles, normals and times don't.

use pluck_model::json;
use serde_json::Value;

use super::Gltf;
use super::accessor::Accessor;
use super::schema::Primitive;

/// A few vertices at the end may well have the texture coordinate or the colour 0, but not this many.
const MANY_VERTICES: usize = 256;
const POINTS: u32 = 0;
const TRIANGLES: u32 = 4;

pub(super) fn is_cut_off(file: Gltf) -> bool {
    let tails = Tails { file, starts: file.buffers.zero_tails() };
    if tails.starts.iter().all(Option::is_none) {
        return false;
    }
    let document = file.document;
    let mut primitives = document.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut samplers =
        json::elements(&document.animations).iter().flat_map(|clip| json::elements(&clip["samplers"]));
    let mut instancings = document.nodes.iter().map(|node| &node.extensions["EXT_mesh_gpu_instancing"]);
    let mut matrices =
        json::elements(&document.skins).iter().map(|skin| json::index(&skin["inverseBindMatrices"]));
    primitives.any(|primitive| tails.spoil(primitive))
        || instancings.any(|instancing| tails.spoil_instances(instancing))
        || matrices.any(|accessor| tails.zeros_in(accessor) >= 1)
        || samplers.any(|sampler| tails.spoil_sampler(sampler))
}

struct Tails<'a> {
    file: Gltf<'a>,
    /// For each buffer that ends in a long run of zeros, where that starts.
    starts: Vec<Option<usize>>,
}

impl Tails<'_> {
    /// How many of an accessor's last elements lie wholly in the zeros that end its buffer.
    fn zeros_in(&self, accessor: Option<usize>) -> usize {
        let count = || {
            let stated =
                self.file.document.accessors.get(accessor?).filter(|stated| stated.sparse.is_none())?;
            let view = self.file.document.buffer_views.get(stated.buffer_view?)?;
            let size = Accessor::storage_of(stated)?.component_type.size() * stated.kind as usize;
            let stride = view.byte_stride.filter(|&stride| stride > 0).unwrap_or(size).max(1);
            let start = view.byte_offset.saturating_add(stated.byte_offset);
            let bytes_before = (*self.starts.get(view.buffer)?)?.saturating_sub(start);
            Some(stated.count.saturating_sub(bytes_before.div_ceil(stride)))
        };
        count().unwrap_or(0)
    }

    fn spoil_sampler(&self, sampler: &Value) -> bool {
        let output = json::index(&sampler["output"]);
        let values = output.and_then(|index| self.file.document.accessors.get(index));
        let is_turn = values.is_some_and(|values| values.kind as usize == 4);
        // A spline's last value is followed by a tangent, which may be 0.
        self.zeros_in(json::index(&sampler["input"])) >= 2 || (is_turn && self.zeros_in(output) >= 2)
    }

    fn spoil(&self, primitive: &Primitive) -> bool {
        let attribute = |name: &str| primitive.attributes.get(name).copied();
        let stops_midway = |name| {
            let zeros = self.zeros_in(attribute(name));
            zeros >= MANY_VERTICES
                && attribute(name).is_some_and(|index| zeros < self.file.document.accessors[index].count)
        };
        self.zeros_in(primitive.indices) >= 3
            || self.has_collapsed_positions(primitive)
            || ["NORMAL", "TANGENT"].into_iter().any(|name| self.zeros_in(attribute(name)) >= 2)
            || ["TEXCOORD_0", "COLOR_0"].into_iter().any(stops_midway)
    }

    /// One instance may stand at the origin, or be scaled away.
    fn spoil_instances(&self, extension: &Value) -> bool {
        let zeros = |name: &str| self.zeros_in(json::index(&extension["attributes"][name]));
        zeros("ROTATION") >= 1 || zeros("SCALE") >= 2 || zeros("TRANSLATION") >= 2
    }

    /// A cone's tip at the origin is many vertices, but no triangle has two of them.
    fn has_collapsed_positions(&self, primitive: &Primitive) -> bool {
        let positions = primitive.attributes.get("POSITION").copied();
        let zeros = self.zeros_in(positions);
        let Some(positions) = positions.filter(|_| zeros >= 2) else { return false };
        let first_zero = self.file.document.accessors[positions].count - zeros;
        let indices = primitive.indices.and_then(|index| Accessor::new(self.file, index, 1).ok());
        match (primitive.mode.unwrap_or(TRIANGLES), indices) {
            (TRIANGLES, Some(indices)) => {
                (0..indices.count.min(self.file.buffers.allowance()) / 3).any(|triangle| {
                    let corners =
                        (triangle * 3..triangle * 3 + 3).map(|corner| indices.get(corner)[0] as usize);
                    corners.filter(|&position| position >= first_zero).count() >= 2
                })
            }
            (TRIANGLES | POINTS, _) => true,
            _ => zeros >= MANY_VERTICES,
        }
    }
}
