//! The shapes that AP242 gives as triangles.

use glam::{DVec3, Vec3};
use pluck_mesh::cad::{FaceMesh, MeshedShell};
use pluck_model::asset::{ExactSurface, weld};
use rustc_hash::FxHashMap;

use super::entity::{Entity, Result, Value};
use super::shaper::Shaper;
use super::shells::{FaceSource, Sheet};
use crate::read::polygons::{fan_triangles, strip_triangles};

impl Shaper<'_> {
    /// A tessellated solid or shell, or a lone set of triangles.
    pub(super) fn tessellation(&self, body: &Entity) -> Result<Sheet> {
        let (mut mesh, mut faces, mut lists) = (MeshedShell::default(), Vec::new(), FxHashMap::default());
        let items: Vec<_> =
            if body.class().contains("TRIANGULATED") { vec![body.clone()] } else { body.each(1).collect() };
        for item in items.iter().filter(|item| item.class().contains("TRIANGULATED")) {
            let list = item.get(1)?;
            if let std::collections::hash_map::Entry::Vacant(entry) = lists.entry(list.id) {
                let points: Option<Vec<DVec3>> = list.value(2).members().map(Value::vector).collect();
                let first = mesh.points.len() as u32;
                mesh.points.extend(points.ok_or_else(|| list.fault("has no usable coordinates"))?);
                entry.insert(first..mesh.points.len() as u32);
            }
            if let Some(face) = self.or_note(triangles(item, lists[&list.id].clone())) {
                self.spend(item, 1 + face.vertices.len() / 4096)?;
                mesh.faces.push(face);
                faces.push(FaceSource { ids: [item.id, body.id], exact: ExactSurface::Freeform });
            }
        }
        let firsts = weld::first_occurrences(&mesh.points);
        for face in &mut mesh.faces {
            face.vertices.iter_mut().for_each(|point| *point = firsts[*point as usize]);
            face.drop_collapsed();
        }
        Ok(Sheet { mesh, faces, chord: 0.0 })
    }
}

/// `points` are the numbers of those in its list.
fn triangles(item: &Entity, points: std::ops::Range<u32>) -> Result<FaceMesh> {
    let indices = |list: Value, count: usize| -> Result<Vec<u32>> {
        let index = |value: Value| {
            value.number().filter(|index| (1.0..=count as f64).contains(index)).map(|index| index as u32 - 1)
        };
        list.members().map(index).collect::<Option<_>>().ok_or_else(|| item.fault("names a missing point"))
    };
    // A face has a link to its surface here, which a mere set lacks.
    let first = if item.class().ends_with("_FACE") { 5 } else { 4 };
    let chosen = indices(item.value(first), points.len())?;
    let vertices: Vec<_> = if chosen.is_empty() {
        points.collect()
    } else {
        chosen.iter().map(|index| points.start + index).collect()
    };
    let mut triangles = Vec::new();
    // A triangle is a strip of one.
    for strip in item.value(first + 1).members() {
        triangles.extend(strip_triangles(&indices(strip, vertices.len())?));
    }
    for fan in item.value(first + 2).members() {
        triangles.extend(fan_triangles(&indices(fan, vertices.len())?));
    }
    let normal = |value: Value| value.vector().and_then(DVec3::try_normalize).map(|normal| normal.as_vec3());
    let normals: Option<Vec<Vec3>> = item.value(3).members().map(normal).collect();
    let normals =
        normals.filter(|normals| normals.len() == 1 || normals.len() == vertices.len()).unwrap_or_default();
    Ok(FaceMesh { vertices, normals, triangles, ..FaceMesh::default() })
}
