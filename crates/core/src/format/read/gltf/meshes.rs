//! Each glTF mesh becomes one mesh, with a material slot for each material of its primitives.

use glam::{DVec3, Vec2, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::accessor::Accessor;
use super::materials::{Materials, Surface};
use super::nodes::Placed;
use super::{Gltf, to_srgb};
use crate::asset::{CornerIndices, Element, FaceRun, MeshData, Shape, Smoothing};
use crate::format::Error;
use crate::format::read::limits::MAX_CORNERS;
use crate::format::read::number;
use crate::format::read::problems::Problems;
use crate::format::read::renumber::Renumbering;
use crate::format::read::textures::Textures;
use crate::model::ProblemKind;

/// The shape of each mesh that a node shows, and that has anything sound in it.
pub(super) fn build(
    file: Gltf,
    placed: &[Placed],
    textures: &mut Textures,
    problems: &mut Problems,
) -> Result<Vec<Option<Shape>>, Error> {
    let Gltf { document, source, .. } = file;
    let mut first_nodes = vec![None; document.meshes.len()];
    for (node, mesh) in placed.iter().enumerate().filter_map(|(node, placed)| Some((node, placed.mesh?))) {
        first_nodes[mesh].get_or_insert(node);
    }
    let mut materials = Materials::new(file);
    let most_corners = file.buffers.allowance().min(MAX_CORNERS / 3);
    let mut corners = 0_usize;
    let mut jobs = Vec::with_capacity(first_nodes.len());
    for (mesh, &node) in document.meshes.iter().zip(&first_nodes) {
        let primitives = mesh.primitives.iter().filter(|_| node.is_some());
        let job = primitives.map(|primitive| {
            corners = corners.saturating_add(order_of(file, primitive).map_or(0, |order| order.count));
            (
                primitive,
                materials.surface(primitive.material.map(|index| index.value()), node, textures, problems),
            )
        });
        jobs.push(job.collect::<Vec<_>>());
        source.check_cancelled()?;
    }
    if corners > most_corners {
        return Err(source.past_limit(most_corners, "corners for its size"));
    }

    let built = jobs.into_par_iter().map(|job| {
        source.check_cancelled()?;
        let mut builder = Builder::default();
        for (primitive, surface) in &job {
            if let Err(cause) = builder.add(file, primitive, surface) {
                builder.faults.push(format!("part of a mesh is left out: {cause}"));
            }
        }
        builder.finish(file)
    });
    let built = built.collect::<Result<Vec<_>, Error>>()?;
    let shapes = built.into_iter().zip(first_nodes).map(|((shape, faults), node)| {
        faults.into_iter().for_each(|fault| problems.note(ProblemKind::Malformed, source.path, node, fault));
        shape
    });
    Ok(shapes.collect())
}

fn attribute<'a>(
    file: Gltf<'a>,
    primitive: &Primitive,
    semantic: Semantic,
    width: usize,
) -> Option<Result<Accessor<'a>, &'static str>> {
    primitive.attributes.get(&Checked::Valid(semantic)).map(|index| Accessor::new(file, index.value(), width))
}

fn positions_of<'a>(file: Gltf<'a>, primitive: &Primitive) -> Result<Accessor<'a>, &'static str> {
    attribute(file, primitive, Semantic::Positions, 3).ok_or("it has no positions")?
}

/// The accessor that has an element for each corner: the indices, or else the positions.
fn order_of<'a>(file: Gltf<'a>, primitive: &Primitive) -> Result<Accessor<'a>, &'static str> {
    primitive
        .indices
        .map_or_else(|| positions_of(file, primitive), |index| Accessor::new(file, index.value(), 1))
}

/// Lists the corners of separate triangles, segments or points, and says how many each has.
fn unroll(mode: Mode, mut order: Vec<u32>) -> (Vec<u32>, usize) {
    match mode {
        Mode::Points => (order, 1),
        Mode::Lines => (order, 2),
        Mode::Triangles => (order, 3),
        Mode::LineStrip | Mode::LineLoop => {
            order.extend(order.first().copied().filter(|_| mode == Mode::LineLoop && order.len() > 2));
            (order.windows(2).flatten().copied().collect(), 2)
        }
        Mode::TriangleStrip => {
            let wound =
                |(step, &[a, b, c]): (usize, &[u32; 3])| if step % 2 == 0 { [a, b, c] } else { [a, c, b] };
            (order.array_windows().enumerate().flat_map(wound).collect(), 3)
        }
        Mode::TriangleFan => {
            (order.array_windows().skip(1).flat_map(|&[b, c]| [order[0], b, c]).collect(), 3)
        }
    }
}

#[derive(Default)]
struct Builder<'a> {
    data: MeshData,
    surfaces: Vec<&'a Surface>,
    /// By the index of the material.
    slots: FxHashMap<Option<usize>, u32>,
    renumbering: Renumbering,
    faults: Vec<String>,
}

impl<'a> Builder<'a> {
    fn add(&mut self, file: Gltf, primitive: &Primitive, surface: &'a Surface) -> Result<(), &'static str> {
        let Checked::Valid(mode) = primitive.mode else { return Err("its mode is unknown") };
        let (positions, order) = (positions_of(file, primitive)?, order_of(file, primitive)?);
        let index_at = |at| if primitive.indices.is_some() { order.get(at)[0] as u32 } else { at as u32 };
        let (mut corners, width) = unroll(mode, (0..order.count).map(index_at).collect());
        let position = |index: usize| DVec3::from_slice(&positions.get(index));
        let exists = |index: u32| (index as usize) < positions.count && index != CornerIndices::ABSENT;
        self.keep(&mut corners, width, exists, "an index names a vertex that the mesh doesn't have");
        if !corners.iter().all(|&index| number::is_usable(position(index as usize))) {
            self.keep(
                &mut corners,
                width,
                |index| number::is_usable(position(index as usize)),
                "a position is not a usable number",
            );
        }
        if corners.is_empty() {
            return Ok(());
        }

        // Primitives often share one long list of vertices, of which each uses a few.
        self.renumbering.apply(&mut corners);
        let first = self.data.positions.len();
        self.data.positions.extend(self.renumbering.in_use().map(position));
        corners.iter_mut().for_each(|index| *index += first as u32);
        self.add_attributes(file, primitive, surface, first, positions.count);

        let material =
            *self.slots.entry(primitive.material.map(|index| index.value())).or_insert_with(|| {
                self.surfaces.push(surface);
                self.surfaces.len() as u32 - 1
            });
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
            *corners = corners
                .chunks(width)
                .filter(|chunk| chunk.iter().all(|&index| sound(index)))
                .flatten()
                .copied()
                .collect();
            self.faults.push(format!("{fault}; what uses it is left out"));
        }
    }

    /// Adds those of the vertices from `first` on. Earlier vertices that lack one get a blank.
    fn add_attributes(
        &mut self,
        file: Gltf,
        primitive: &Primitive,
        surface: &Surface,
        first: usize,
        count: usize,
    ) {
        let mut values = |semantic, width| {
            let long_enough = |accessor: &Accessor| accessor.count >= count;
            let accessor = attribute(file, primitive, semantic, width)?
                .and_then(|accessor| {
                    Some(accessor).filter(long_enough).ok_or("it is shorter than the positions")
                })
                .map_err(|cause| self.faults.push(format!("an attribute of a mesh is ignored: {cause}")))
                .ok()?;
            let finite = |part: f64| if (part as f32).is_finite() { part as f32 } else { 0.0 };
            Some(self.renumbering.in_use().map(move |index| accessor.get(index).map(finite)))
        };
        if let Some(normals) = values(Semantic::Normals, 3) {
            self.data.normals.resize(first, Vec3::ZERO);
            self.data.normals.extend(normals.map(|normal| Vec3::from_slice(&normal)));
        }
        if let Some(uvs) = values(Semantic::TexCoords(surface.uv_set), 2) {
            self.data.uvs.resize(first, Vec2::ZERO);
            self.data.uvs.extend(uvs.map(|uv| surface.uv(Vec2::from_slice(&uv))));
        }
        if let Some(colors) = values(Semantic::Colors(0), 3) {
            self.data.colors.resize(first, MeshData::NO_COLOR);
            let srgb = |[red, green, blue, alpha]: [f32; 4]| {
                [to_srgb(red), to_srgb(green), to_srgb(blue), alpha.clamp(0.0, 1.0)]
            };
            self.data.colors.extend(colors.map(srgb));
        }
    }

    fn finish(self, file: Gltf) -> Result<(Option<Shape>, Vec<String>), Error> {
        let Self { mut data, surfaces, faults, .. } = self;
        let count = data.positions.len();
        if count == 0 {
            return Ok((None, faults));
        }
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
        let materials = surfaces.iter().map(|surface| surface.material.clone());
        Ok((Some(Shape::new(file.source.mesh(data)?, materials)), faults))
    }
}
