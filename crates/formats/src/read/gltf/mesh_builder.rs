//! Puts the primitives of a glTF mesh together into one mesh.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};
use pluck_model::asset::{
    Attribute, CornerIndices, Element, FaceRun, Mesh, MeshData, Smoothing, srgb_from_linear,
};

use super::Gltf;
use super::accessor::Accessor;
use super::draco::{self, Decoded};
use super::schema::Primitive;
use crate::Error;
use crate::lists::KeyedList;
use crate::read::number::{self, finite};
use crate::read::polygons::fan_triangles;
use crate::read::renumber::Renumbering;

/// The attributes that [`MeshData`] has fields for.
pub(super) const OWN_FIELDS: [&str; 4] = ["POSITION", "NORMAL", "TEXCOORD_0", "COLOR_0"];

pub(super) struct Geometry {
    /// `None` if nothing in it is sound.
    pub mesh: Option<Arc<Mesh>>,
    /// For each material slot, the first primitive in it.
    pub slot_primitives: Vec<usize>,
    pub faults: Vec<String>,
}

/// Primitives with the same number in `classes` share a material slot.
pub(super) fn build(file: Gltf, primitives: &[Primitive], classes: &[usize]) -> Result<Geometry, Error> {
    let mut builder = Builder::default();
    for (primitive, &class) in primitives.iter().zip(classes) {
        if let Err(cause) = builder.add(file, primitive, class) {
            builder.faults.push(format!("part of a mesh is left out: {cause}"));
        }
    }
    builder.finish(file)
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

impl Mode {
    fn of(primitive: &Primitive) -> Option<Self> {
        use Mode::*;
        let in_order = [Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan];
        primitive.mode.map_or(Some(Triangles), |code| in_order.get(code as usize).copied())
    }

    /// Lists the corners of separate triangles, segments or points, and says how many each has.
    fn unroll(self, mut order: Vec<u32>) -> (Vec<u32>, usize) {
        match self {
            Self::Points => (order, 1),
            Self::Lines => (order, 2),
            Self::Triangles => (order, 3),
            Self::LineStrip | Self::LineLoop => {
                if self == Self::LineLoop && order.len() > 2 {
                    order.push(order[0]);
                }
                (order.windows(2).flatten().copied().collect(), 2)
            }
            Self::TriangleStrip => {
                let wound = |(step, &[a, b, c]): (usize, &[u32; 3])| {
                    if step % 2 == 0 { [a, b, c] } else { [a, c, b] }
                };
                (order.array_windows().enumerate().flat_map(wound).collect(), 3)
            }
            Self::TriangleFan => (fan_triangles(&order).flatten().collect(), 3),
        }
    }
}

/// Where the attributes of one primitive are.
struct Vertices<'a> {
    file: Gltf<'a>,
    primitive: &'a Primitive,
    decoded: Option<&'a Decoded>,
}

impl<'a> Vertices<'a> {
    fn attribute(&self, name: &str, least_width: usize) -> Option<Result<Accessor<'a>, &'static str>> {
        let decoded = self.decoded.and_then(|decoded| Attribute::find(&decoded.attributes, name));
        if let Some(array) = decoded.filter(|array| array.width >= least_width) {
            return Some(Ok(Accessor::of_array(array)));
        }
        self.primitive.attributes.get(name).map(|&index| Accessor::new(self.file, index, least_width))
    }

    /// The vertex of each corner, as the primitive's mode lists them.
    fn order(&self, vertex_count: usize) -> Result<Vec<u32>, &'static str> {
        if let Some(decoded) = self.decoded.filter(|decoded| !decoded.corners.is_empty()) {
            return Ok(decoded.corners.clone());
        }
        let Some(index) = self.primitive.indices.filter(|_| self.decoded.is_none()) else {
            return Ok((0..vertex_count as u32).collect());
        };
        let indices = Accessor::new(self.file, index, 1)?;
        Ok((0..indices.count).map(|at| indices.get(at)[0] as u32).collect())
    }
}

#[derive(Default)]
struct Builder {
    data: MeshData,
    /// The class of the primitives in each material slot.
    slots: KeyedList<usize>,
    renumbering: Renumbering,
    faults: Vec<String>,
}

impl Builder {
    fn add(&mut self, file: Gltf, primitive: &Primitive, class: usize) -> Result<(), &'static str> {
        let mut mode = Mode::of(primitive).ok_or("its mode is unknown")?;
        let decoded = draco::extension_of(primitive)
            .map(|extension| draco::decode(file, primitive, extension))
            .transpose()?;
        if decoded.as_ref().is_some_and(|decoded| !decoded.corners.is_empty()) {
            mode = Mode::Triangles;
        }
        let vertices = Vertices { file, primitive, decoded: decoded.as_ref() };
        let positions = vertices.attribute("POSITION", 3).ok_or("it has no positions")??;
        let (mut corners, width) = mode.unroll(vertices.order(positions.count)?);
        let position = |index: usize| DVec3::from_slice(&positions.get(index));
        let exists = |index: u32| (index as usize) < positions.count && index != CornerIndices::ABSENT;
        self.keep(&mut corners, width, exists, "an index names a vertex that the mesh doesn't have");
        let is_usable = |index: u32| number::is_usable(position(index as usize));
        self.keep(&mut corners, width, is_usable, "a position is not a usable number");
        if corners.is_empty() {
            return Ok(());
        }

        // Primitives often share one long list of vertices, of which each uses a few.
        self.renumbering.apply(&mut corners);
        let first = self.data.positions.len();
        self.data.positions.extend(self.renumbering.in_use().map(position));
        corners.iter_mut().for_each(|index| *index += first as u32);
        self.add_attributes(&vertices, first, positions.count);

        let material = self.slots.index_of(class) as u32;
        let data = &mut self.data;
        match width {
            1 => data.points.push(Element { material, positions: corners.into() }),
            2 => {
                for ends in corners.chunks(2) {
                    match data.lines.last_mut() {
                        Some(line) if mode != Mode::Lines && line.positions.last() == ends.first() => {
                            line.positions.push(ends[1])
                        }
                        _ => data.lines.push(Element { material, positions: ends.into() }),
                    }
                }
            }
            _ => {
                data.corners.append(&mut corners);
                // Without normals, glTF asks for flat shading.
                data.face_runs.push(FaceRun {
                    end: data.face_count() as u32,
                    material,
                    smoothing: Smoothing::Off,
                });
            }
        }
        Ok(())
    }

    /// Leaves only the whole triangles, segments or points all of whose corners are `sound`.
    fn keep(&mut self, corners: &mut Vec<u32>, width: usize, sound: impl Fn(u32) -> bool, fault: &str) {
        corners.truncate(corners.len() / width * width);
        if !corners.iter().all(|&index| sound(index)) {
            let kept = corners.chunks(width).filter(|chunk| chunk.iter().all(|&index| sound(index)));
            *corners = kept.flatten().copied().collect();
            self.faults.push(format!("{fault}; what uses it is left out"));
        }
    }

    /// Adds those of the vertices from `first` on. Earlier vertices that lack one get a blank.
    fn add_attributes<'a>(&mut self, vertices: &Vertices<'a>, first: usize, count: usize) {
        let Self { data, renumbering, faults, .. } = self;
        let mut checked = |accessor: Option<Result<Accessor<'a>, &'static str>>| {
            let cause = match accessor? {
                Ok(accessor) if accessor.count >= count => return Some(accessor),
                Ok(_) => "it is shorter than the positions",
                Err(cause) => cause,
            };
            faults.push(format!("an attribute of a mesh is ignored: {cause}"));
            None
        };
        if let Some(normals) = checked(vertices.attribute("NORMAL", 3)) {
            data.normals.resize(first, Vec3::ZERO);
            data.normals
                .extend(renumbering.in_use().map(|index| Vec3::from_slice(&normals.get(index).map(finite))));
        }
        if let Some(uvs) = checked(vertices.attribute("TEXCOORD_0", 2)) {
            // glTF's coordinates start at the top left of the image.
            let flipped = |[u, v, ..]: [f32; 4]| Vec2::new(u, 1.0 - v);
            data.uvs.resize(first, Vec2::ZERO);
            data.uvs.extend(renumbering.in_use().map(|index| flipped(uvs.get(index).map(finite))));
        }
        if let Some(colors) = checked(vertices.attribute("COLOR_0", 3)) {
            let srgb = |[red, green, blue, alpha]: [f32; 4]| {
                let [red, green, blue] = [red, green, blue].map(srgb_from_linear);
                [red, green, blue, alpha.clamp(0.0, 1.0)]
            };
            data.colors.resize(first, MeshData::NO_COLOR);
            data.colors.extend(renumbering.in_use().map(|index| srgb(colors.get(index).map(finite))));
        }
        for name in vertices.primitive.attributes.keys().filter(|name| !OWN_FIELDS.contains(&&***name)) {
            if let Some(accessor) = checked(vertices.attribute(name, 1)) {
                let array = accessor.to_array(renumbering.in_use());
                Attribute::append(&mut data.attributes, name, first, &array);
            }
        }
        let targets = &vertices.primitive.targets;
        data.morph_targets.resize(targets.len().max(data.morph_targets.len()), Vec::new());
        for (stated, target) in targets.iter().zip(&mut data.morph_targets) {
            for (name, &index) in stated {
                if let Some(accessor) = checked(Some(Accessor::new(vertices.file, index, 1))) {
                    Attribute::append(target, name, first, &accessor.to_array(renumbering.in_use()));
                }
            }
        }
    }

    fn finish(self, file: Gltf) -> Result<Geometry, Error> {
        let Self { mut data, slots, faults, .. } = self;
        let count = data.positions.len();
        if !data.normals.is_empty() {
            data.normals.resize(count, Vec3::ZERO);
            data.corner_normals = CornerIndices::SameAsPosition;
        }
        if !data.uvs.is_empty() {
            data.uvs.resize(count, Vec2::ZERO);
            data.corner_uvs = CornerIndices::SameAsPosition;
        }
        if !data.colors.is_empty() {
            data.colors.resize(count, MeshData::NO_COLOR);
        }
        for attribute in data.attributes.iter_mut().chain(data.morph_targets.iter_mut().flatten()) {
            attribute.array.pad_to(count);
        }
        let mesh = (count > 0).then(|| file.source.mesh(data)).transpose()?;
        Ok(Geometry { mesh, slot_primitives: slots.values, faults })
    }
}
