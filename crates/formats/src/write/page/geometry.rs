//! A page's meshes, in batches that the viewer draws with one call each.
//!
//! Most objects are put at their places in a batch of all that look alike, and each vertex names its node.
//! A mesh that is used often gets batches of its own, which are drawn as instances.

use std::io;
use std::sync::Arc;

use glam::{DAffine3, Vec2, Vec3, Vec4};
use pluck_model::asset::{Factor, Image, Mesh, Part, Primitive, ShadedMesh, Shape};
use pluck_model::geometry::normal_matrix;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::Arrays;
use crate::lists::KeyedList;
use crate::output::Job;
use crate::write::export::Export;
use crate::write::plain_meshes::{color_bytes, material_color, tinted};
use crate::{ExportOptions, TextureFormat, images};

/// A phone draws about this many points with ease.
const MOST_POINTS: usize = 2_000_000;
const LARGEST_TEXTURE: u32 = 1024;
/// A mesh is drawn as instances once its further users have this many vertices together.
const WORTH_INSTANCING: usize = 4000;

/// What the parts of a batch have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Style {
    primitive: Primitive,
    /// The address of the colour's image.
    image: Option<usize>,
    is_blended: bool,
    is_cut_out: bool,
    is_one_sided: bool,
}

#[derive(Default)]
struct Batch {
    image: Option<Arc<Image>>,
    positions: Vec<Vec3>,
    /// Zero for a flat face. The last part is the mesh's precedence.
    normals: Vec<[i8; 4]>,
    colors: Vec<[u8; 4]>,
    uvs: Vec<Vec2>,
    /// Each is added to the number of the instance.
    nodes: Vec<u32>,
    indices: Vec<u32>,
}

/// Returns the descriptions of the batches and of the images.
pub(super) fn add(
    export: &Export,
    page_from_world: &DAffine3,
    arrays: &mut Arrays,
    job: &mut Job,
) -> io::Result<(Vec<Value>, Vec<Value>)> {
    let mut users = KeyedList::<_, (&Shape, Vec<u32>)>::default();
    let shapes =
        export.entries.iter().enumerate().filter_map(|(index, entry)| Some((index as u32, entry.shape?)));
    for (index, shape) in shapes {
        let key = (Arc::as_ptr(&shape.mesh), shape.materials.iter().map(Arc::as_ptr).collect::<Vec<_>>());
        let place = users.index_with(key, |_| (shape, Vec::new()));
        users.values[place].1.push(index);
    }
    let users = users.values;
    let points: usize =
        users.iter().map(|(shape, nodes)| shape.mesh.count(Primitive::Point) * nodes.len()).sum();
    let point_step = points.div_ceil(MOST_POINTS).max(1);
    if point_step > 1 {
        job.remark(format!("the page has one in {point_step} of the {points} points"));
    }
    let world_of = |node: u32| *page_from_world * export.entries[node as usize].world;
    let (mut pooled, mut all) = (KeyedList::default(), Vec::new());
    for (number, some) in users.chunks(1024).enumerate() {
        job.report_progress(0.5 * (number * 1024) as f32 / users.len() as f32)?;
        let shade = |(shape, _): &(&Shape, _)| {
            let is_textured = shape.materials.iter().any(|material| material.color_map().is_some());
            ShadedMesh::new(&shape.mesh, is_textured)
        };
        for ((shape, nodes), shaded) in some.iter().zip(some.par_iter().map(shade).collect::<Vec<_>>()) {
            let drawn = ShadedShape { shape, shaded: &shaded, point_step };
            if (nodes.len() - 1) * shaded.vertices.len() < WORTH_INSTANCING {
                nodes.iter().for_each(|&node| drawn.add_to(&mut pooled, &world_of(node), node));
                continue;
            }
            let (mut own, from_centre) =
                (KeyedList::default(), DAffine3::from_translation(shape.mesh.bounds().center()));
            drawn.add_to(&mut own, &from_centre.inverse(), 0);
            let instances: Vec<_> =
                nodes.iter().map(|&node| instance(world_of(node) * from_centre, node)).collect();
            let instances = arrays.add(&instances);
            all.extend(own.values.into_iter().map(|batch| (batch, instances.clone())));
        }
    }
    let once = arrays.add(&[instance(DAffine3::IDENTITY, 0)]);
    all.extend(pooled.values.into_iter().map(|batch| (batch, once.clone())));

    let (mut numbers, mut images, mut batches) = (FxHashMap::default(), Vec::new(), Vec::new());
    for ((style, batch), instances) in all {
        if let Some(image) = batch.image.as_ref().filter(|_| !numbers.contains_key(&style.image)) {
            let options = ExportOptions {
                max_texture_size: Some(LARGEST_TEXTURE),
                texture_format: TextureFormat::Jpeg,
                ..ExportOptions::default()
            };
            numbers.insert(style.image, images.len());
            images.push(arrays.add(images::shrunk(&for_browsers(image)?, &options)?.bytes()));
        }
        batches.push(json!({
            "corners": match style.primitive { Primitive::Triangle => 3, Primitive::Line => 2, Primitive::Point => 1 },
            "image": numbers.get(&style.image),
            "isBlended": style.is_blended,
            "isCutOut": style.is_cut_out,
            "isOneSided": style.is_one_sided,
            "positions": arrays.add(&batch.positions),
            "normals": arrays.add(&batch.normals),
            "colours": arrays.add(&batch.colors),
            "uvs": arrays.add(&batch.uvs),
            "nodes": arrays.add(&batch.nodes),
            "indices": arrays.add(&batch.indices),
            "instances": instances,
        }));
    }
    Ok((batches, images))
}

/// Three rows of its matrix, and the number of its node.
fn instance(world: DAffine3, node: u32) -> [f32; 13] {
    let rows = glam::DMat4::from(world).transpose().as_mat4().to_cols_array();
    std::array::from_fn(|place| if place < 12 { rows[place] } else { node as f32 })
}

fn for_browsers(image: &Arc<Image>) -> io::Result<Arc<Image>> {
    let is_known = [&b"\x89PNG"[..], b"\xff\xd8"].iter().any(|start| image.bytes().starts_with(start));
    if is_known { Ok(image.clone()) } else { images::as_png(image) }
}

struct ShadedShape<'a> {
    shape: &'a Shape,
    shaded: &'a ShadedMesh,
    point_step: usize,
}

impl ShadedShape<'_> {
    fn add_to(&self, batches: &mut KeyedList<Style, (Style, Batch)>, world: &DAffine3, node: u32) {
        for part in self.shape.mesh.parts() {
            let material = self.shape.material(part.material);
            let image = material
                .color_map()
                .and_then(|map| map.image.as_ref())
                .filter(|image| image.summary().is_ok());
            let style = Style {
                primitive: part.primitive,
                image: image.map(|image| Arc::as_ptr(image).addr()),
                is_blended: material.blends() || material.factor(Factor::Transmission) > 0.5,
                is_cut_out: material.cutoff().is_some(),
                is_one_sided: self.shape.is_one_sided(part.material),
            };
            let place =
                batches.index_with(style, |_| (style, Batch { image: image.cloned(), ..Batch::default() }));
            self.add_part(&mut batches.values[place].1, part, world, node);
        }
    }

    fn add_part(&self, batch: &mut Batch, part: &Part, world: &DAffine3, node: u32) {
        let (mesh, material) = (&*self.shape.mesh, self.shape.material(part.material));
        let mut color = material_color(material);
        color[3] *= 1.0 - 0.7 * material.factor(Factor::Transmission);
        let turn = normal_matrix(&world.matrix3);
        let precedence = (mesh.precedence() / Mesh::MAX_PRECEDENCE * 127.0) as i8;
        let uv_transform =
            material.color_map().filter(|_| batch.image.is_some()).map(|map| map.layout.image_from_mesh());
        let add_vertex = |batch: &mut Batch, index: u32| {
            let vertex = self.shaded.vertices[index as usize];
            let position = mesh.data().positions[vertex.position as usize];
            batch.positions.push(world.transform_point3(position).as_vec3());
            let normal = (turn * vertex.normal.as_dvec3()).normalize_or_zero();
            let [x, y, z] = (normal * 127.0).to_array().map(|part| part.round() as i8);
            batch.normals.push([x, y, z, precedence]);
            let own = mesh.data().colors.get(vertex.position as usize).filter(|own| own[3] >= 0.0);
            let tint = if material.name.is_empty() { Vec4::ONE } else { color.into() };
            let shown = own.map_or(color, |&own| tinted(own.into(), tint).with_w(color[3]).into());
            batch.colors.push(color_bytes(shown));
            batch.uvs.extend(uv_transform.map(|transform| transform.transform_point2(vertex.uv)));
            batch.nodes.push(node);
            batch.nodes.len() as u32 - 1
        };
        if part.primitive == Primitive::Point {
            let is_kept = |&point: &u32| {
                (pluck_model::hash::hash_number(point) as usize).is_multiple_of(self.point_step)
            };
            for point in part.range.clone().filter(is_kept) {
                add_vertex(batch, self.shaded.primitive_vertices(mesh, point)[0]);
            }
            return;
        }
        let mut numbers = FxHashMap::default();
        for primitive in part.range.clone() {
            let [a, b, c] = self.shaded.primitive_vertices(mesh, primitive);
            let corners = match part.primitive {
                Primitive::Triangle if world.matrix3.determinant() < 0.0 => &[a, c, b][..],
                Primitive::Triangle => &[a, b, c],
                _ => &[a, b],
            };
            for &corner in corners {
                let number = *numbers.entry(corner).or_insert_with(|| add_vertex(batch, corner));
                batch.indices.push(number);
            }
        }
    }
}
