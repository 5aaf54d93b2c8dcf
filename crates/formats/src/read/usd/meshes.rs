//! Meshes, points and curves, with their primvars and their materials.

use openusd::sdf::Path;
use pluck_model::asset::{Smoothing, srgb_from_linear};
use rustc_hash::FxHashSet;

use super::prims::{Inherited, StageReader, bound_material};
use super::skinning::Skinning;
use super::solids;
use super::values::PrimAt;
use crate::read::builder::PendingShape;
use crate::read::polygons::{ABSENT, Corner, Polygons};

const DISPLAY_COLOR: &str = "primvars:displayColor";

/// Prims that are composed of the same specs, as the users of one reference are, share a mesh.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct MeshKey {
    specs: Vec<(String, Path)>,
    /// If it is animated, the bits of the offset and the scale with which each reference shifts time.
    time_shifts: Vec<[u64; 2]>,
    /// Its own path, if a skeleton poses it.
    posed: Option<Path>,
    uv_name: Option<String>,
    has_vertex_colors: bool,
}

pub(super) fn shape_of(
    prim: &PrimAt,
    kind: &str,
    names: &[String],
    inherited: &Inherited,
    node: usize,
    reader: &mut StageReader,
) -> Option<PendingShape> {
    if matches!(kind, "" | "Xform" | "Scope") {
        return None;
    }
    // Slot 0 is for the faces that are in no subset.
    let subsets = if kind == "Mesh" { material_subsets(prim) } else { Vec::new() };
    let of_subsets =
        subsets.iter().map(|(_, own)| if inherited.is_material_strong { &inherited.material } else { own });
    let bound = std::iter::once(&inherited.material).chain(of_subsets);
    let surfaces: Vec<_> =
        bound.map(|path| reader.materials.get(&prim.at(path.clone()?), node, &mut reader.builder)).collect();

    let wanted_uvs = surfaces.iter().flatten().find_map(|surface| surface.uv_name.clone());
    let uv_name = uv_primvar(prim, names, wanted_uvs);
    // A material takes the place of the display colour, unless it reads that.
    let shows_colors =
        surfaces.iter().all(|surface| surface.as_ref().is_none_or(|surface| surface.reads_display_color));
    let has_vertex_colors = shows_colors && prim.numbers(DISPLAY_COLOR).len() > 3;
    let key = MeshKey {
        specs: prim.prim.prim_stack().unwrap_or_default(),
        time_shifts: if names.iter().any(|name| prim.is_animated(name)) {
            time_shifts(prim)
        } else {
            Vec::new()
        },
        posed: inherited.skinned_by.as_ref().map(|_| prim.prim.path().clone()),
        uv_name: uv_name.clone(),
        has_vertex_colors,
    };
    let mesh = *reader.meshes.entry(key).or_insert_with(|| {
        let mut geometry = Geometry::of(prim, uv_name.as_deref(), has_vertex_colors);
        if let Some(bound) = inherited.skinned_by.clone().filter(|_| geometry.point_count > 0) {
            geometry.pose(prim, &prim.at(bound));
        }
        let loss = match kind {
            "Mesh" => geometry.add_faces(prim, &subsets),
            "Points" => geometry.add_points(),
            "BasisCurves" | "NurbsCurves" | "HermiteCurves" => geometry.add_curves(prim),
            _ => return reader.builder.add_polygons(solids::read(prim, kind)?, node, None),
        };
        loss.into_iter().for_each(|loss| reader.builder.unsupported(Some(node), loss));
        reader.builder.add_polygons(geometry.polygons, node, None)
    });

    let colored = inherited.colored_by.clone().filter(|_| !has_vertex_colors).map(|path| prim.at(path));
    let plain = reader.materials.of_display_color(colored.as_ref(), prim);
    let is_own = |surface: &super::materials::Surface| has_vertex_colors || !surface.reads_display_color;
    let materials =
        surfaces.into_iter().map(|surface| surface.filter(is_own).map_or(plain.clone(), |own| own.material));
    Some(PendingShape { mesh: mesh?, materials: materials.collect() })
}

fn time_shifts(prim: &PrimAt) -> Vec<[u64; 2]> {
    let Ok(graph) = prim.prim.prim_index().graph() else { return Vec::new() };
    let shifts = graph.nodes().map(|node| node.map_to_root().time_offset());
    shifts.map(|shift| [shift.offset.to_bits(), shift.scale.to_bits()]).collect()
}

/// The subsets that have a material, each with that.
fn material_subsets(mesh: &PrimAt) -> Vec<(PrimAt, Option<Path>)> {
    let subsets = mesh.children().into_iter().filter(|child| child.kind() == "GeomSubset");
    let bound = |subset: PrimAt| {
        let (_, material) = bound_material(&subset, &subset.property_names())?;
        Some((subset, Some(material)))
    };
    subsets.filter_map(bound).collect()
}

/// The one that the material reads, or else the usual one, or else any.
fn uv_primvar(prim: &PrimAt, names: &[String], wanted: Option<String>) -> Option<String> {
    let usual = wanted.into_iter().chain(["st".into()]).map(|name| format!("primvars:{name}"));
    let is_uv = |name: &&String| {
        let kind = || prim.prim.attribute(name.as_str()).type_name().ok().flatten();
        name.starts_with("primvars:") && kind().is_some_and(|kind| kind.as_str().starts_with("texCoord2"))
    };
    usual.into_iter().find(|name| names.contains(name)).or_else(|| names.iter().find(is_uv).cloned())
}

/// Which of a primvar's values each corner has.
struct Primvar {
    interpolation: Interpolation,
    /// Empty if the values are in their own order.
    indices: Vec<u32>,
}

enum Interpolation {
    Absent,
    Constant,
    Face,
    Point,
    Corner,
}

impl Primvar {
    /// Many files state no interpolation, and leave it to the number of values.
    fn of(prim: &PrimAt, name: &str, value_count: usize, point_count: usize) -> Self {
        let indices = if value_count == 0 { Vec::new() } else { prim.indices(&format!("{name}:indices")) };
        let count = if indices.is_empty() { value_count } else { indices.len() };
        let interpolation = match (prim.metadata(name, "interpolation").as_deref(), count) {
            (_, 0) => Interpolation::Absent,
            (Some("constant"), _) | (_, 1) => Interpolation::Constant,
            (Some("uniform"), _) => Interpolation::Face,
            (Some("vertex" | "varying"), _) => Interpolation::Point,
            (None, _) if count == point_count => Interpolation::Point,
            _ => Interpolation::Corner,
        };
        Self { interpolation, indices }
    }

    fn entry(&self, face: usize, corner: usize, point: u32) -> u32 {
        let place = match self.interpolation {
            Interpolation::Absent => return ABSENT,
            Interpolation::Constant => 0,
            Interpolation::Face => face,
            Interpolation::Point => point as usize,
            Interpolation::Corner => corner,
        };
        if self.indices.is_empty() {
            place as u32
        } else {
            self.indices.get(place).copied().unwrap_or(ABSENT)
        }
    }
}

/// Each way to fill it returns what it could not keep.
struct Geometry {
    polygons: Polygons,
    point_count: u32,
    uvs: Primvar,
    normals: Primvar,
    colors: Primvar,
}

impl Geometry {
    fn of(prim: &PrimAt, uv_name: Option<&str>, has_vertex_colors: bool) -> Self {
        let mut polygons = Polygons::default();
        polygons.positions = prim.vectors("points");
        polygons.uvs = uv_name.map(|name| prim.uvs(name)).unwrap_or_default();
        let normal_name =
            if prim.value("primvars:normals").is_some() { "primvars:normals" } else { "normals" };
        polygons.normals = prim.vectors(normal_name).iter().map(|normal| normal.as_vec3()).collect();
        if has_vertex_colors {
            let colors = prim.vectors(DISPLAY_COLOR).into_iter();
            polygons.colors =
                colors.map(|color| color.as_vec3().map(srgb_from_linear).extend(1.0).into()).collect();
        }
        let points = polygons.positions.len();
        Self {
            point_count: points as u32,
            uvs: Primvar::of(prim, uv_name.unwrap_or("st"), polygons.uvs.len(), points),
            normals: Primvar::of(prim, normal_name, polygons.normals.len(), points),
            colors: Primvar::of(prim, DISPLAY_COLOR, polygons.colors.len(), points),
            polygons,
        }
    }

    fn pose(&mut self, mesh: &PrimAt, bound: &PrimAt) {
        let Some(skinning) = Skinning::of(mesh, bound).filter(|skin| skin.fits(self.point_count as usize))
        else {
            self.polygons.faults.insert("a mesh's binding to its skeleton is faulty; the mesh is not posed");
            return;
        };
        for (point, position) in self.polygons.positions.iter_mut().enumerate() {
            *position = skinning.moved_point(point, *position);
        }
        // Corners that shared a normal may turn apart, so each gets its own.
        let (points, mut normals) = (mesh.indices("faceVertexIndices"), Vec::new());
        let counts = mesh.indices("faceVertexCounts").into_iter().enumerate();
        let faces = counts.flat_map(|(face, count)| std::iter::repeat_n(face, count as usize));
        for (corner, (face, &point)) in faces.zip(&points).enumerate() {
            let stated = self.polygons.normals.get(self.normals.entry(face, corner, point) as usize);
            let normal = stated.copied().unwrap_or_default().as_dvec3();
            normals.push(skinning.moved_normal(point as usize, normal).as_vec3());
        }
        if !self.polygons.normals.is_empty() {
            self.polygons.normals = normals;
            self.normals = Primvar { interpolation: Interpolation::Corner, indices: Vec::new() };
        }
    }

    fn corner(&self, face: usize, corner: usize, point: u32) -> Corner {
        Corner {
            // Colours add positions, which a faulty index must not reach.
            position: if point < self.point_count { point } else { ABSENT },
            uv: self.uvs.entry(face, corner, point),
            normal: self.normals.entry(face, corner, point),
            color: self.colors.entry(face, corner, point),
        }
    }

    fn add_faces(&mut self, prim: &PrimAt, subsets: &[(PrimAt, Option<Path>)]) -> Option<&'static str> {
        let (counts, points) = (prim.indices("faceVertexCounts"), prim.indices("faceVertexIndices"));
        let holes: FxHashSet<_> = prim.indices("holeIndices").into_iter().collect();
        let mut slots = vec![0; counts.len()];
        for ((subset, _), slot) in subsets.iter().zip(1..) {
            let faces = subset.indices("indices").into_iter().filter(|&face| (face as usize) < counts.len());
            faces.for_each(|face| slots[face as usize] = slot);
        }
        let is_left_handed = prim.text("orientation").is_some_and(|hand| hand == "leftHanded");
        let is_subdivided =
            prim.text("subdivisionScheme").is_some_and(|scheme| scheme == "catmullClark" || scheme == "loop");
        let smoothing = if is_subdivided { Smoothing::Group(1) } else { Smoothing::Unstated };

        let (mut first, mut corners) = (0_usize, Vec::new());
        for (face, &count) in counts.iter().enumerate() {
            let Some(own) = points.get(first..first + count as usize) else {
                self.polygons
                    .faults
                    .insert("a mesh has too few indices for its faces; the rest are left out");
                break;
            };
            corners.clear();
            corners.extend(own.iter().zip(first..).map(|(&point, corner)| self.corner(face, corner, point)));
            first += own.len();
            if is_left_handed {
                corners.reverse();
            }
            if !holes.contains(&(face as u32)) {
                self.polygons.add_face(&corners, slots[face], smoothing);
            }
        }
        is_subdivided.then_some("subdivision surfaces are shown as their control meshes")
    }

    fn add_points(&mut self) -> Option<&'static str> {
        for point in 0..self.point_count {
            self.polygons.add_point(self.corner(0, point as usize, point), 0);
        }
        None
    }

    fn add_curves(&mut self, prim: &PrimAt) -> Option<&'static str> {
        let is_closed = prim.text("wrap").is_some_and(|wrap| wrap == "periodic");
        let mut first = 0_u32;
        for (curve, count) in prim.indices("curveVertexCounts").into_iter().enumerate() {
            let points = first..first.saturating_add(count).min(self.point_count);
            first = points.end;
            let mut corners: Vec<_> = points.map(|point| self.corner(curve, point as usize, point)).collect();
            corners.extend(corners.first().copied().filter(|_| is_closed));
            self.polygons.add_line(&corners, 0);
        }
        Some("curves are shown as thin lines through their control points")
    }
}
