//! Meshes, curves and NURBS surfaces.

use glam::{DAffine3, Vec2};
use pluck_model::asset::Smoothing;
use pluck_model::geometry::normal_matrix;
use ufbx::ElementData;

use super::vector;
use crate::read::builder::ModelBuilder;
use crate::read::polygons::{ABSENT, Corner, Polygons};

/// `None` if the element is no geometry. `transform` is baked in.
pub(super) fn read(
    element: &ufbx::Element,
    transform: &DAffine3,
    uv_set: usize,
    node: usize,
    builder: &mut ModelBuilder,
) -> Option<Polygons> {
    let tessellated = match element.as_data() {
        ElementData::Mesh(mesh) => {
            if mesh.uv_sets.len() > 1 || mesh.color_sets.len() > 1 {
                builder.unsupported(Some(node), "only one set of texture coordinates and of colours is kept");
            }
            if is_subdivided(mesh) {
                builder.unsupported(Some(node), "subdivision surfaces are shown as their control meshes");
            }
            return Some(read_mesh(mesh, transform, uv_set));
        }
        ElementData::LineCurve(curve) => return Some(read_curve(curve, transform)),
        ElementData::NurbsCurve(curve) => {
            ufbx::tessellate_nurbs_curve(curve, Default::default()).map(|curve| read_curve(&curve, transform))
        }
        ElementData::NurbsSurface(surface) => ufbx::tessellate_nurbs_surface(surface, Default::default())
            .map(|mesh| read_mesh(&mesh, transform, 0)),
        _ => return None,
    };
    match tessellated {
        Ok(_) => builder.unsupported(Some(node), "NURBS become polygons and lines"),
        Err(_) => builder.malformed(Some(node), "a NURBS is damaged; it is left out"),
    }
    tessellated.ok()
}

fn is_subdivided(mesh: &ufbx::Mesh) -> bool {
    use ufbx::SubdivisionDisplayMode::{HullAndSmooth, Smooth};
    matches!(mesh.subdivision_display_mode, HullAndSmooth | Smooth)
        && mesh.subdivision_preview_levels.max(mesh.subdivision_render_levels) > 0
}

fn read_mesh(mesh: &ufbx::Mesh, transform: &DAffine3, uv_set: usize) -> Polygons {
    let (positions, normals) = (&mesh.vertex_position, &mesh.vertex_normal);
    let uvs = mesh.uv_sets.get(uv_set).map_or(&mesh.vertex_uv, |set| &set.vertex_uv);
    let (colors, turn) = (&mesh.vertex_color, normal_matrix(&transform.matrix3));

    let mut polygons = Polygons::default();
    polygons.positions = positions.values.iter().map(|&at| transform.transform_point3(vector(at))).collect();
    polygons.normals = normals.values.iter().map(|&normal| (turn * vector(normal)).as_vec3()).collect();
    polygons.uvs = uvs.values.iter().map(|uv| Vec2::new(uv.x as f32, uv.y as f32)).collect();
    polygons.colors = colors.values.iter().map(|c| [c.x, c.y, c.z, c.w].map(|part| part as f32)).collect();
    // Exporters add a layer of white to meshes that have no colours.
    if polygons.colors.iter().all(|&color| color == [1.0; 4]) {
        polygons.colors.clear();
    }

    let entry = |indices: &[u32], corner: usize| indices.get(corner).copied().unwrap_or(ABSENT);
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    let mut corners = Vec::new();
    for (number, face) in mesh.faces.iter().enumerate() {
        let first = face.index_begin as usize;
        corners.clear();
        corners.extend((first..first + face.num_indices as usize).map(|corner| Corner {
            position: entry(&positions.indices, corner),
            uv: entry(&uvs.indices, corner),
            normal: entry(&normals.indices, corner),
            color: entry(&colors.indices, corner),
        }));
        if is_mirrored {
            corners.reverse();
        }
        let slot = mesh.face_material.get(number).map_or(0, |&slot| slot.min(mesh.materials.len() as u32));
        match corners[..] {
            [] => {}
            [point] => polygons.add_point(point, slot),
            [_, _] => polygons.add_line(&corners, slot),
            _ => polygons.add_face(&corners, slot, Smoothing::Unstated),
        }
    }
    if mesh.faces.is_empty() {
        (0..positions.values.len() as u32).for_each(|position| polygons.add_point(Corner::at(position), 0));
    }
    polygons
}

fn read_curve(curve: &ufbx::LineCurve, transform: &DAffine3) -> Polygons {
    let mut polygons = Polygons::default();
    polygons.positions =
        curve.control_points.iter().map(|&at| transform.transform_point3(vector(at))).collect();
    for segment in &curve.segments {
        let indices =
            curve.point_indices.iter().skip(segment.index_begin as usize).take(segment.num_indices as usize);
        polygons.add_line(&indices.map(|&index| Corner::at(index)).collect::<Vec<_>>(), 0);
    }
    polygons
}
