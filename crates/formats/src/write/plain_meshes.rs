//! What STL, PLY and 3MF have in common: they hold triangles, and little else.
//!
//! For STL and 3MF, a scene is moved to the origin if its distance is over 100 times its size and at least
//! 1,000 units, or over both 100,000 units and its size, or 10,000 times its size. An STL file that is
//! written back with every digit stays where it is.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Vec3, Vec4};
use pluck_model::asset::{
    CornerIndices, Material, Mesh, Primitive, Remainder, Shape, linear_from_srgb, srgb_from_linear,
};
use pluck_model::component::{Animation, Light, Properties, SceneCamera, Skin};
use pluck_model::geometry::Aabb;
use pluck_model::model::{Model, Source};

use super::export::{Entry, Export};
use crate::ErrorKind;
use crate::output::{Job, Staged};

/// An object that is to be written.
#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    pub entry: &'a Entry<'a>,
    pub shape: &'a Shape,
}

impl<'a> Object<'a> {
    pub(super) fn all_of(export: &'a Export) -> Vec<Self> {
        export.entries.iter().filter_map(|entry| Some(Self { entry, shape: entry.shape? })).collect()
    }

    /// The objects that have triangles. Without any, the export is refused.
    pub(super) fn surfaces_of(export: &'a Export, format: &str, job: &mut Job) -> io::Result<Vec<Self>> {
        let mut objects = Self::all_of(export);
        objects.retain(|object| object.mesh().triangle_count() > 0);
        if objects.is_empty() {
            let message = format!("{format} holds only surfaces, and the scene has none");
            return Err(job.refusal(ErrorKind::Invalid, message));
        }
        super::printing::remark_on_faults(&objects, job);
        Ok(objects)
    }

    pub(super) fn mesh(self) -> &'a Mesh {
        &self.shape.mesh
    }

    /// The corners of a triangle, wound so that it faces outward in the world.
    pub(super) fn corners(self, triangle: u32) -> [usize; 3] {
        let [a, b, c] = self.mesh().triangle_corners(triangle).map(|corner| corner as usize);
        if self.entry.world.matrix3.determinant() < 0.0 { [a, c, b] } else { [a, b, c] }
    }

    pub(super) fn world_position(self, position: u32) -> DVec3 {
        self.entry.world.transform_point3(self.mesh().data().positions[position as usize])
    }

    pub(super) fn material_of(self, primitive: u32) -> &'a Arc<Material> {
        self.shape.material(self.mesh().part_of(primitive).material)
    }

    /// The colour that a position with one of its own shows, in sRGB with alpha.
    pub(super) fn vertex_color(self, position: u32, material: &Material) -> Option<[f32; 4]> {
        let own =
            self.mesh().data().colors.get(position as usize).copied().filter(|color| color[0] >= 0.0)?;
        // The plain material's grey stands in for a colour, and must not dim a real one.
        Some(if material.name.is_empty() {
            own
        } else {
            tinted(own.into(), material_color(material).into()).into()
        })
    }
}

pub(super) fn material_color(material: &Material) -> [f32; 4] {
    let [red, green, blue] = material.color.srgb();
    [red, green, blue, material.opacity]
}

/// Multiplies two sRGB colours as light does.
pub(super) fn tinted(color: Vec4, tint: Vec4) -> Vec4 {
    if tint.truncate() == Vec3::ONE {
        return color * tint;
    }
    let light = color.truncate().map(linear_from_srgb) * tint.truncate().map(linear_from_srgb);
    light.map(srgb_from_linear).extend(color.w * tint.w)
}

pub(super) fn color_bytes(color: [f32; 4]) -> [u8; 4] {
    color.map(|part| (part * 255.0).round() as u8)
}

pub(super) fn bounds(objects: &[Object]) -> Aabb {
    objects.iter().map(|object| object.mesh().bounds_after(&object.entry.world)).collect()
}

/// Whether single precision would move vertices by a share of the scene that can be seen.
pub(super) fn needs_double_precision(objects: &[Object]) -> bool {
    let bounds = bounds(objects);
    bounds.center().length() > (100.0 * bounds.diagonal()).min(1e5)
}

/// STL and slicers have single precision, in which a wall at its map coordinates is flat. A scene
/// that is only a little off stays, so that parts which are exported one by one still fit together.
pub(super) fn bring_near_origin(export: &mut Export, job: &mut Job) {
    let bounds = bounds(&Object::all_of(export));
    let size = bounds.diagonal();
    let allowed = (100.0 * size).clamp(1e3, 1e5).min(1e4 * size).max(size);
    if !size.is_normal() || bounds.distance_to(DVec3::ZERO) <= allowed {
        return;
    }
    // A round offset is easy to put back.
    let decimals = -size.log10().floor();
    let step = 10_f64.powf(-decimals);
    let offset = -(bounds.min / step).floor() * step + 0.0;
    export.entries.iter_mut().for_each(|entry| entry.world.translation += offset);
    let [x, y, z] = offset.to_array().map(|part| format!("{part:.*}", decimals.max(0.0) as usize));
    job.note(format!("the scene lay far from the origin, and is moved by {x}, {y}, {z} to keep its shape"));
}

/// What a scene may have beside its triangles.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Feature {
    Names,
    Groups,
    Colors,
    Textures,
    /// All of a material but its colour and its colour map.
    Shading,
    Normals,
    /// Texture coordinates that no texture uses.
    Uvs,
    Polygons,
    /// A point's further fields, such as its intensity.
    Fields,
    Properties,
    Lines,
    Points,
}

/// Notes what the scene has of `lacking`, and all that only glTF holds.
pub(super) fn note_losses(format: &str, lacking: &[Feature], export: &Export, job: &mut Job) {
    let (objects, materials) = (Object::all_of(export), export.materials());
    let any_mesh = |test: &dyn Fn(&Mesh) -> bool| objects.iter().any(|object| test(object.mesh()));
    let any_material = |test: &dyn Fn(&Material) -> bool| materials.iter().any(|material| test(material));
    let has_textures = || any_material(&|own| own.color_map().is_some());
    let has_colors = || {
        any_material(&|own| *own != *Material::plain()) || any_mesh(&|mesh| !mesh.data().colors.is_empty())
    };
    let has_polygons = |mesh: &Mesh| mesh.triangle_count() as usize > mesh.data().face_count();
    let has_fields = |mesh: &Mesh| mesh.data().attributes.iter().any(|own| own.field_name().is_some());
    let describe = |feature: &Feature| match feature {
        Feature::Names => (objects.len() > 1, "separate objects"),
        Feature::Groups => (true, "groups"),
        Feature::Colors => (has_colors(), "colours"),
        Feature::Textures => (has_textures(), "textures"),
        Feature::Shading => (any_material(&has_shading), "more of a material than its colour"),
        Feature::Normals => (any_mesh(&|mesh| mesh.data().corner_normals != CornerIndices::None), "normals"),
        Feature::Uvs => {
            (any_mesh(&|mesh| !mesh.data().uvs.is_empty()) && !has_textures(), "texture coordinates")
        }
        Feature::Polygons => (any_mesh(&has_polygons), "polygons (they are cut into triangles)"),
        Feature::Fields => (any_mesh(&has_fields), "the further fields of points"),
        Feature::Properties => (export.has::<Properties>(), "properties"),
        Feature::Lines => (any_mesh(&|mesh| mesh.count(Primitive::Line) > 0), "lines"),
        Feature::Points => (any_mesh(&|mesh| mesh.count(Primitive::Point) > 0), "points"),
    };
    let of_gltf = [
        (export.has::<Animation>(), "animations"),
        (export.has::<Skin>(), "skins"),
        (export.has::<SceneCamera>(), "cameras"),
        (export.has::<Light>(), "lights"),
        (export.shapes().any(|shape| !shape.mesh.at_rest().data().morph_targets.is_empty()), "morph targets"),
    ];
    let all = lacking.iter().map(describe).chain(of_gltf);
    let lost: Vec<_> = all.filter(|&(is_present, _)| is_present).map(|(_, things)| things).collect();
    if !lost.is_empty() {
        job.note(format!("the {format} file leaves out {}", lost.join(", ")));
    }
}

fn has_shading(material: &Material) -> bool {
    let Material { name, color, opacity, alpha_mode, .. } = material.clone();
    let maps = material.color_map().cloned().into_iter().collect();
    let remainder = material.remainder.clone();
    let has_highlights = matches!(&remainder, Remainder::Phong(stated) if stated.specular != [0.0; 3]);
    has_highlights
        || *material != Material { name, color, opacity, alpha_mode, maps, remainder, ..Material::default() }
}

/// What a file of `length` bytes says at its start if it replaces a source of the scene, so that it
/// is never reloaded on top of the edits that it holds. It is 61 characters long, or empty.
pub(super) fn source_marks(model: &Model, job: &Job) -> impl Fn(u64) -> String + use<> {
    let is_replaced =
        |path: &Path| path.is_file() && same_file::is_same_file(path, job.path).unwrap_or(false);
    let replaced =
        model.sources().into_iter().find(|source| job.path.is_file() && is_replaced(source.path()));
    let mark = replaced.map(|source| source.mark());
    move |length| {
        mark.as_ref().map_or_else(String::new, |mark| format!("{} {mark}", Source::length_mark(length)))
    }
}

/// Puts what `fill` writes into the file, unless this is a preview.
pub(super) fn write_file(
    job: &Job,
    fill: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> io::Result<()>,
) -> io::Result<()> {
    if job.is_preview {
        return Ok(());
    }
    let mut staged = Staged::replacing(job.path)?;
    let mut output = BufWriter::with_capacity(1 << 16, &mut staged as &mut dyn Write);
    fill(&mut output)?;
    output.flush()?;
    drop(output);
    let synced = staged.sync()?;
    job.report_progress(1.0)?;
    synced.commit()
}
