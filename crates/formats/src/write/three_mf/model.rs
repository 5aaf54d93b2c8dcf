//! The model part. An object's place is baked into its vertices, since slicers judge a mesh by its
//! own size. Further users of the mesh are components that refer to the first.
//!
//! The parts of a piece share one mesh, since PrusaSlicer would drop each component on its bed.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::io::{self, Write};
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pluck_model::geometry::inverse_of;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::pieces::Piece;
use super::properties::{MATERIALS_ID, Properties, hexadecimal};
use crate::lists::KeyedList;
use crate::output::Job;
use crate::write::plain_meshes::{Object, color_bytes, material_color};
use crate::write::xml::{DECLARATION, escaped};

const CORE: &str = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02";
const MATERIAL: &str = "http://schemas.microsoft.com/3dmanufacturing/material/2015/02";

/// The addresses of a mesh and of its materials. A mirrored user needs a mesh of its own.
#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    mesh: usize,
    materials: SmallVec<[usize; 2]>,
    is_mirrored: bool,
}

struct FirstUser {
    id: usize,
    from_world: DAffine3,
}

/// Returns the id of each piece's object.
pub(super) fn write(
    pieces: &[Piece],
    metadata: &BTreeMap<&str, &str>,
    properties: &Properties,
    output: &mut impl Write,
    job: &Job,
) -> io::Result<Vec<usize>> {
    writeln!(
        output,
        r#"{DECLARATION}<model unit="millimeter" xml:lang="en-US" xmlns="{CORE}" xmlns:m="{MATERIAL}">"#
    )?;
    writeln!(output, r#"<metadata name="Application">{}</metadata>"#, crate::GENERATOR)?;
    for (name, text) in metadata {
        let lines: Vec<_> = text.lines().map(escaped).collect();
        writeln!(output, r#"<metadata name="{name}">{}</metadata>"#, lines.join("\n"))?;
    }
    writeln!(output, "<resources>")?;
    properties.write(output)?;
    let (mut next_id, mut items) = (properties.first_free_id(), Vec::new());
    let mut first_users = FxHashMap::<MeshKey, FirstUser>::default();
    for (done, piece) in pieces.iter().enumerate() {
        job.report_progress(done as f32 / pieces.len() as f32)?;
        let (object, is_alone) = (piece.parts[0], piece.parts.len() == 1);
        let world = object.entry.world;
        let key = MeshKey {
            mesh: Arc::as_ptr(&object.shape.mesh).addr(),
            materials: object.shape.materials.iter().map(|material| Arc::as_ptr(material).addr()).collect(),
            is_mirrored: world.matrix3.determinant() < 0.0,
        };
        if let Some(first) = first_users.get(&key).filter(|_| is_alone) {
            let numbers = (world * first.from_world).to_cols_array().map(|number| (number + 0.0).to_string());
            let component =
                format!(r#"<component objectid="{}" transform="{}"/>"#, first.id, numbers.join(" "));
            writeln!(output, "{}><components>{component}</components></object>", start_tag(piece, next_id))?;
        } else {
            write_mesh_object(piece, &mut next_id, properties, output, job)?;
            if is_alone && let Some(from_world) = inverse_of(&world) {
                first_users.insert(key, FirstUser { id: next_id, from_world });
            }
        }
        items.push(next_id);
        next_id += 1;
    }
    writeln!(output, "</resources>\n<build>")?;
    items.iter().try_for_each(|id| writeln!(output, r#"<item objectid="{id}"/>"#))?;
    writeln!(output, "</build>\n</model>")?;
    output.flush()?;
    Ok(items)
}

/// The start tag of a piece's object, without its closing bracket.
fn start_tag(piece: &Piece, id: usize) -> String {
    let name = if let [only] = &piece.parts[..] { &only.entry.node.name } else { piece.name };
    format!(r#"<object id="{id}" type="model" name="{}""#, escaped(name))
}

/// Where a triangle's corners get their colours.
#[derive(Clone, Copy, PartialEq)]
enum Paint {
    Material(usize),
    Colors([usize; 3]),
    /// The texture's id, and the entry of each corner.
    Uvs(usize, [usize; 3]),
}

/// An object's own groups of properties.
#[derive(Default)]
struct Groups {
    colors: KeyedList<[u8; 4]>,
    /// By a texture's id. The coordinates are bits.
    uvs: BTreeMap<usize, KeyedList<[u32; 2]>>,
}

impl Groups {
    fn paint(&mut self, object: Object, triangle: u32, properties: &Properties) -> Paint {
        let (data, material, corners) =
            (object.mesh().data(), object.material_of(triangle), object.corners(triangle));
        let usage = properties.use_of(material);
        if let (Some(id), Some(map), Some(_)) =
            (usage.texture_id, material.color_map(), data.corner_uv(corners[0]))
        {
            let (group, transform) = (self.uvs.entry(id).or_default(), map.layout.image_from_mesh());
            let further = data.further_uvs(map.uv_set());
            let uv = |corner: usize| {
                let of_set = further.as_ref().map(|uvs| uvs(data.corners[corner]));
                transform.transform_point2(of_set.or(data.corner_uv(corner)).unwrap_or_default())
            };
            let finite = |part: f32| if part.is_finite() { part.to_bits() } else { 0 };
            return Paint::Uvs(id, corners.map(|corner| group.index_of(uv(corner).to_array().map(finite))));
        }
        let colors = corners.map(|corner| object.vertex_color(data.corners[corner], material));
        if colors == [None; 3] {
            return Paint::Material(usage.index);
        }
        Paint::Colors(
            colors.map(|color| self.colors.index_of(color_bytes(color.unwrap_or(material_color(material))))),
        )
    }
}

/// Leaves `next_id` at the object's own id. Its groups take those before.
fn write_mesh_object(
    piece: &Piece,
    next_id: &mut usize,
    properties: &Properties,
    output: &mut impl Write,
    job: &Job,
) -> io::Result<()> {
    let mut groups = Groups::default();
    let (mut paints, mut positions, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
    for &part in &piece.parts {
        job.report_progress(0.0)?;
        paints.extend(
            (0..part.mesh().triangle_count()).map(|triangle| groups.paint(part, triangle, properties)),
        );
        let (own_positions, own_triangles) = welded(part);
        triangles
            .extend(own_triangles.into_iter().map(|corners| corners.map(|corner| positions.len() + corner)));
        positions.extend(own_positions);
    }
    let colors_id = *next_id;
    if !groups.colors.values.is_empty() {
        writeln!(output, r#"<m:colorgroup id="{colors_id}">"#)?;
        for &color in &groups.colors.values {
            writeln!(output, r#"<m:color color="{}"/>"#, hexadecimal(color))?;
        }
        writeln!(output, "</m:colorgroup>")?;
        *next_id += 1;
    }
    let mut uv_ids = FxHashMap::default();
    for (&texture, uvs) in &groups.uvs {
        writeln!(output, r#"<m:texture2dgroup id="{next_id}" texid="{texture}">"#)?;
        for [u, v] in uvs.values.iter().map(|uv| uv.map(f32::from_bits)) {
            writeln!(output, r#"<m:tex2coord u="{u}" v="{v}"/>"#)?;
        }
        writeln!(output, "</m:texture2dgroup>")?;
        uv_ids.insert(texture, *next_id);
        *next_id += 1;
    }

    let usual = properties.use_of(piece.parts[0].material_of(0)).index;
    write!(output, "{}", start_tag(piece, *next_id))?;
    if !properties.is_plain() {
        write!(output, r#" pid="{MATERIALS_ID}" pindex="{usual}""#)?;
    } else if !groups.colors.values.is_empty() {
        // An object whose triangles have properties must have one too.
        write!(output, r#" pid="{colors_id}" pindex="0""#)?;
    }
    writeln!(output, "><mesh>\n<vertices>")?;
    for position in positions {
        // A nanometre is finer than any printer, and spares the digits of rounding.
        let [x, y, z] = position.to_array().map(|part| (part * 1e6).round() / 1e6 + 0.0);
        writeln!(output, r#"<vertex x="{x}" y="{y}" z="{z}"/>"#)?;
    }
    writeln!(output, "</vertices>\n<triangles>")?;
    for ([a, b, c], paint) in triangles.into_iter().zip(paints) {
        write!(output, r#"<triangle v1="{a}" v2="{b}" v3="{c}""#)?;
        let mut corners =
            |id, [a, b, c]: [usize; 3]| write!(output, r#" pid="{id}" p1="{a}" p2="{b}" p3="{c}""#);
        match paint {
            Paint::Material(index) if index == usual || properties.is_plain() => {}
            Paint::Material(index) => corners(MATERIALS_ID, [index; 3])?,
            Paint::Colors(entries) => corners(colors_id, entries)?,
            Paint::Uvs(texture, entries) => corners(uv_ids[&texture], entries)?,
        }
        writeln!(output, "/>")?;
    }
    writeln!(output, "</triangles>\n</mesh></object>")
}

/// Equal positions become one vertex, since 3MF tells by the indices whether a mesh is closed.
fn welded(object: Object) -> (Vec<DVec3>, Vec<[usize; 3]>) {
    let (mesh, mut vertices) = (object.mesh(), KeyedList::<[u64; 3]>::default());
    let mut numbers = vec![None; mesh.data().positions.len()];
    let mut triangles = Vec::with_capacity(mesh.triangle_count() as usize);
    for triangle in 0..mesh.triangle_count() {
        let mut indices = object.corners(triangle).map(|corner| {
            let position = mesh.data().corners[corner];
            let bits = || (object.world_position(position) + 0.0).to_array().map(f64::to_bits);
            *numbers[position as usize].get_or_insert_with(|| vertices.index_of(bits()))
        });
        // A triangle may not name a vertex twice, so a flat one gets a copy.
        for corner in 1..3 {
            if indices[..corner].contains(&indices[corner]) {
                vertices.values.push(vertices.values[indices[corner]]);
                indices[corner] = vertices.values.len() - 1;
            }
        }
        triangles.push(indices);
    }
    (vertices.values.into_iter().map(|bits| bits.map(f64::from_bits).into()).collect(), triangles)
}
