//! Meshes, points and curves, with their primvars and their materials.

use glam::Vec2;
use openusd::sdf::Path;
use pluck_model::asset::{Smoothing, srgb_from_linear};
use rustc_hash::FxHashSet;

use super::bindings::bound_material;
use super::materials::Surface;
use super::motion::Role;
use super::prim_at::PrimAt;
use super::prims::{Inherited, StageReader};
use super::skinning::{self, Slider};
use super::solids;
use crate::read::builder::{MeshId, PendingShape};
use crate::read::polygons::{ABSENT, Corner, Polygons};

pub(super) const DISPLAY_COLOR: &str = "primvars:displayColor";

/// Prims that are composed of the same specs, as the users of one reference are, share a mesh.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct MeshKey {
    specs: Vec<(String, Path)>,
    /// If it is animated, the bits of the offset and the scale with which each reference shifts time.
    time_shifts: Vec<[u64; 2]>,
    /// Its own path, if a skeleton poses it.
    posed: Option<Path>,
    uv_name: Option<String>,
    color_name: Option<String>,
    /// For each slot, whether its faces are sorted by their UDIM tiles.
    are_tiled: Vec<bool>,
}

#[derive(Clone)]
pub(super) struct AddedMesh {
    id: MeshId,
    /// The slots that follow those of the subsets.
    tiles: Vec<Tile>,
    is_skinned: bool,
}

/// The faces of one slot that lie in one UDIM tile.
#[derive(Clone, Copy, PartialEq)]
struct Tile {
    slot: u32,
    number: u32,
}

pub(super) fn shape_of(
    prim: &PrimAt,
    kind: &str,
    inherited: &Inherited,
    node: usize,
    reader: &mut StageReader,
) -> Option<PendingShape> {
    if matches!(kind, "" | "Xform" | "Scope") {
        return None;
    }
    // Slot 0 is for the faces that are in no subset.
    let subsets = if kind == "Mesh" { material_subsets(prim) } else { Vec::new() };
    let of_subsets = subsets.iter().map(|(subset, own)| {
        let above = inherited.bindings.material_of(subset.path()).filter(|binding| binding.is_strong);
        above.map(|binding| &binding.material).or(Some(own))
    });
    let own = inherited.bindings.material_of(prim.path()).map(|binding| &binding.material);
    let bound: Vec<_> =
        std::iter::once(own).chain(of_subsets).map(|path| path.map(|path| prim.at(path.clone()))).collect();
    let surfaces: Vec<_> = bound
        .iter()
        .map(|material| reader.materials.get(material.as_ref()?, None, node, &mut reader.builder))
        .collect();

    let wanted_uvs = surfaces.iter().flatten().find_map(|surface| surface.uv_name.clone());
    let uv_name = uv_primvar(prim, wanted_uvs);
    // A material takes the place of the display colour, unless it reads that.
    let shows_colors = surfaces.iter().flatten().all(|surface| surface.color_name.is_some());
    let read_name = surfaces.iter().flatten().find_map(|surface| surface.color_name.as_deref());
    let color_name = read_name.filter(|&name| prim.has(name)).unwrap_or(DISPLAY_COLOR);
    let own_colors = if shows_colors || read_name.is_some() { prim.colors(color_name) } else { Vec::new() };
    let has_vertex_colors = shows_colors && own_colors.len() > 1;
    let are_tiled: Vec<_> =
        surfaces.iter().map(|surface| surface.as_ref().is_some_and(|own| own.is_tiled)).collect();
    let key = MeshKey {
        specs: match prim.composed() {
            Some(composed) => composed.prim_stack().unwrap_or_default(),
            None => vec![(prim.prim.stage().root_layer().identifier().to_owned(), prim.path().clone())],
        },
        time_shifts: time_shifts(prim),
        posed: inherited.skinned_by.as_ref().map(|_| prim.path().clone()),
        uv_name: uv_name.clone(),
        color_name: has_vertex_colors.then(|| color_name.into()),
        are_tiled: are_tiled.clone(),
    };
    let sliders = Slider::all_of(prim);
    let mesh = reader.meshes.entry(key).or_insert_with(|| {
        let mut geometry = Geometry::of(prim, uv_name.as_deref(), has_vertex_colors.then_some(color_name));
        sliders.iter().for_each(|slider| slider.add_targets(&mut geometry.polygons.rigging));
        let (count, mut is_skinned) = (geometry.point_count as usize, false);
        if let Some(bound) = inherited.skinned_by.clone().filter(|_| count > 0) {
            is_skinned =
                skinning::add_skin(prim, &prim.at(bound), count, &mut geometry.polygons.rigging).is_some();
            if !is_skinned {
                geometry.polygons.faults.insert(skinning::FAULTY);
            }
        }
        let loss = match kind {
            "Mesh" => geometry.add_faces(prim, &subsets, &are_tiled),
            "Points" => geometry.add_points(),
            "BasisCurves" | "NurbsCurves" | "HermiteCurves" => geometry.add_curves(prim),
            _ => {
                geometry.polygons = solids::read(prim, kind)?;
                None
            }
        };
        if let Some(loss) = loss {
            reader.builder.unsupported(Some(node), loss);
        }
        Some(AddedMesh {
            id: reader.builder.add_polygons(geometry.polygons, node, None)?,
            tiles: geometry.tiles,
            is_skinned,
        })
    });
    let AddedMesh { id, tiles, is_skinned } = mesh.clone()?;
    if let Some(bound) = inherited.skinned_by.clone().filter(|_| is_skinned) {
        reader.movers.add(node, prim, Role::Skinned(bound));
    }
    if !sliders.is_empty() {
        reader.movers.add(node, prim, Role::Morphed(sliders.into()));
    }

    let inherited_colors =
        || inherited.colored_by.clone().map(|path| prim.at(path).colors(DISPLAY_COLOR)).unwrap_or_default();
    let colors = if own_colors.is_empty() { inherited_colors() } else { own_colors };
    let plain = reader.materials.of_color(colors.first().filter(|_| !has_vertex_colors), prim);
    let of_tiles = tiles.iter().map(|Tile { slot, number }| {
        reader.materials.get(bound[*slot as usize].as_ref()?, Some(*number), node, &mut reader.builder)
    });
    let is_own = |surface: &Surface| has_vertex_colors || surface.color_name.is_none();
    let materials = surfaces
        .into_iter()
        .chain(of_tiles)
        .map(|surface| surface.filter(is_own).map_or(plain.clone(), |own| own.material));
    Some(PendingShape { mesh: id, materials: materials.collect() })
}

fn time_shifts(prim: &PrimAt) -> Vec<[u64; 2]> {
    if !prim.property_names().iter().any(|name| prim.is_animated(name)) {
        return Vec::new();
    }
    let Ok(graph) = prim.prim.prim_index().graph() else { return Vec::new() };
    let shifts = graph.nodes().map(|node| node.map_to_root().time_offset());
    shifts.map(|shift| [shift.offset.to_bits(), shift.scale.to_bits()]).collect()
}

/// The subsets that have a material, each with that.
fn material_subsets(mesh: &PrimAt) -> Vec<(PrimAt, Path)> {
    let subsets = mesh.children().into_iter().filter(|child| child.kind() == "GeomSubset");
    subsets.filter_map(|subset| bound_material(&subset).map(|(_, material)| (subset, material))).collect()
}

/// The one that the material reads, or else the usual one, or else any.
fn uv_primvar(prim: &PrimAt, wanted: Option<String>) -> Option<String> {
    let usual = wanted.into_iter().chain(["st".into()]).map(|name| format!("primvars:{name}"));
    let is_uv = |name: &&String| {
        let kind = || prim.prim.attribute(name.as_str()).type_name().ok().flatten();
        name.starts_with("primvars:") && kind().is_some_and(|kind| kind.as_str().starts_with("texCoord2"))
    };
    usual
        .into_iter()
        .find(|name| prim.has(name))
        .or_else(|| prim.property_names().iter().find(is_uv).cloned())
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
    tiles: Vec<Tile>,
}

impl Geometry {
    fn of(prim: &PrimAt, uv_name: Option<&str>, color_name: Option<&str>) -> Self {
        let mut polygons = Polygons::default();
        polygons.positions = prim.vectors("points");
        polygons.uvs = uv_name.map(|name| prim.uvs(name)).unwrap_or_default();
        let normal_name =
            if prim.value("primvars:normals").is_some() { "primvars:normals" } else { "normals" };
        polygons.normals = prim.vectors(normal_name).iter().map(|normal| normal.as_vec3()).collect();
        if let Some(name) = color_name {
            let colors = prim.colors(name).into_iter();
            polygons.colors =
                colors.map(|color| color.as_vec3().map(srgb_from_linear).extend(1.0).into()).collect();
        }
        let points = polygons.positions.len();
        Self {
            point_count: points as u32,
            uvs: Primvar::of(prim, uv_name.unwrap_or("st"), polygons.uvs.len(), points),
            normals: Primvar::of(prim, normal_name, polygons.normals.len(), points),
            colors: Primvar::of(prim, color_name.unwrap_or(DISPLAY_COLOR), polygons.colors.len(), points),
            tiles: Vec::new(),
            polygons,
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

    fn add_faces(
        &mut self,
        prim: &PrimAt,
        subsets: &[(PrimAt, Path)],
        are_tiled: &[bool],
    ) -> Option<&'static str> {
        let (counts, points) = (prim.indices("faceVertexCounts"), prim.indices("faceVertexIndices"));
        let holes: FxHashSet<_> = prim.indices("holeIndices").into_iter().collect();
        let mut slots = vec![0; counts.len()];
        for ((subset, _), slot) in subsets.iter().zip(1..) {
            let faces = subset.indices("indices").into_iter().filter(|&face| (face as usize) < counts.len());
            faces.for_each(|face| slots[face as usize] = slot);
        }
        let is_left_handed = prim.says("orientation", "leftHanded");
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
                let mut slot = slots[face];
                if are_tiled[slot as usize] {
                    slot = (are_tiled.len() + self.tile_of(&corners, slot)) as u32;
                }
                self.polygons.add_face(&corners, slot, smoothing);
            }
        }
        is_subdivided.then_some("subdivision surfaces are shown as their control meshes")
    }

    /// The index of the tile that the middle of a face lies in. Tiles count from 1001, in rows of ten.
    fn tile_of(&mut self, corners: &[Corner], slot: u32) -> usize {
        let uvs = corners.iter().filter_map(|corner| self.polygons.uvs.get(corner.uv as usize));
        let middle = uvs.sum::<Vec2>() / corners.len() as f32;
        let tile = Tile { slot, number: 1001 + (middle.x as u32).min(9) + 10 * (middle.y as u32).min(99) };
        self.tiles.iter().rposition(|&known| known == tile).unwrap_or_else(|| {
            self.tiles.push(tile);
            self.tiles.len() - 1
        })
    }

    fn add_points(&mut self) -> Option<&'static str> {
        for point in 0..self.point_count {
            self.polygons.add_point(self.corner(0, point as usize, point), 0);
        }
        None
    }

    fn add_curves(&mut self, prim: &PrimAt) -> Option<&'static str> {
        let is_closed = prim.says("wrap", "periodic");
        let mut first = 0_u32;
        for (curve, count) in prim.indices("curveVertexCounts").into_iter().enumerate() {
            let points = first..first.saturating_add(count).min(self.point_count);
            first = points.end;
            let mut corners: Vec<_> = points.map(|point| self.corner(curve, point as usize, point)).collect();
            if is_closed && let Some(&start) = corners.first() {
                corners.push(start);
            }
            self.polygons.add_line(&corners, 0);
        }
        Some("curves are shown as thin lines through their control points")
    }
}
