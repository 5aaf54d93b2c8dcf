//! Binary PLY: one mesh of all triangles and points, in the world, with all that each vertex has.

mod columns;
mod vertices;

use std::io::{self, Write};

use pluck_model::component::Comments;
use pluck_model::model::Model;

use self::columns::Columns;
use self::vertices::Vertices;
use super::export::Export;
use super::plain_meshes::{self, Feature, Object};
use super::{Sizes, conventions};
use crate::ErrorKind;
use crate::output::Job;

/// A count, and three indices.
const TRIANGLE_BYTES: u64 = 13;

pub(crate) fn write(model: &Model, job: &mut Job) -> io::Result<Sizes> {
    let export = Export::of_visible(model, job)?;
    let objects = Object::all_of(&export);
    let columns = Columns::of(model, &export, job);
    use Feature::*;
    let mut lacking = vec![Names, Textures, Shading, Lines, Polygons, Properties];
    if !columns.has_normals {
        lacking.push(Normals);
    }
    if !columns.has_uvs {
        lacking.push(Uvs);
    }
    plain_meshes::note_losses("PLY", &lacking, &export, job);
    conventions::note_unit("PLY", model, job);

    // Made once to be counted and once for each list, so that only one object's are held at a time.
    let (mut vertex_count, mut triangle_count) = (0, 0);
    for_each_object(&objects, 0, job, |_, vertices| {
        vertex_count += vertices.list.len() as u64;
        triangle_count += vertices.triangles.len() as u64;
        Ok(())
    })?;
    if vertex_count == 0 {
        return Err(job.refusal(ErrorKind::Invalid, "the scene has only lines, which are not written to PLY"));
    } else if vertex_count > i32::MAX as u64 {
        return Err(job.refusal(ErrorKind::TooLarge, format!("PLY holds at most {} vertices", i32::MAX)));
    }
    let marks = plain_meshes::source_marks(model, job);
    let header = |length| header(&export, &columns, &marks(length), vertex_count, triangle_count);
    let meshes = vertex_count * columns.vertex_bytes() + triangle_count * TRIANGLE_BYTES;
    let sizes = Sizes { meshes, other: header(0).len() as u64, images: 0 };

    plain_meshes::write_file(job, |output| {
        output.write_all(header(sizes.total()).as_bytes())?;
        for_each_object(&objects, 1, job, |object, vertices| columns.write(object, &vertices.list, output))?;
        let mut first = 0;
        for_each_object(&objects, 2, job, |_, vertices| {
            for triangle in &vertices.triangles {
                output.write_all(&[3])?;
                output.write_all(triangle.map(|index| (first + index).to_le_bytes()).as_flattened())?;
            }
            first += vertices.list.len() as u32;
            Ok(())
        })
    })?;
    Ok(sizes)
}

/// `pass` is which third of the progress this is.
fn for_each_object(
    objects: &[Object],
    pass: u8,
    job: &Job,
    mut visit: impl FnMut(Object, Vertices) -> io::Result<()>,
) -> io::Result<()> {
    for (done, &object) in objects.iter().enumerate() {
        job.report_progress((f32::from(pass) + done as f32 / objects.len() as f32) / 3.0)?;
        visit(object, Vertices::of(object))?;
    }
    Ok(())
}

fn header(export: &Export, columns: &Columns, marks: &str, vertex_count: u64, triangle_count: u64) -> String {
    let mut header = String::from("ply\nformat binary_little_endian 1.0\n");
    header += format!("comment Exported by {} {marks}", crate::GENERATOR).trim_end();
    let mut known = rustc_hash::FxHashSet::default();
    let comments = export.components::<Comments>();
    for line in comments.filter(|comments| known.insert(&comments.0)).flat_map(|comments| &comments.0) {
        let is_comment = line.starts_with("comment ") || line.starts_with("obj_info ");
        header += if is_comment { "\n" } else { "\ncomment " };
        header += &line.replace(char::is_control, " ");
    }
    header += &format!("\nelement vertex {vertex_count}\n");
    for (name, kind) in columns.all() {
        header += &format!("property {} {name}\n", columns::type_name(kind));
    }
    if triangle_count > 0 {
        header += &format!("element face {triangle_count}\nproperty list uchar int vertex_indices\n");
    }
    header + "end_header\n"
}
