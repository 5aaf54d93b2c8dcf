//! Binary STL: all triangles, in the world.

use std::io::{self, Write};

use pluck_model::model::Model;

use super::export::Export;
use super::plain_meshes::{self, Feature, Object};
use super::{Sizes, conventions};
use crate::ErrorKind;
use crate::output::Job;

const HEADER_BYTES: u64 = 84;
const TRIANGLE_BYTES: u64 = 50;

pub(crate) fn write(model: &Model, job: &mut Job) -> io::Result<Sizes> {
    let mut export = Export::of_visible(model, job)?;
    if !(model.is_from("stl") && Object::all_of(&export).into_iter().all(fits_single_precision)) {
        plain_meshes::bring_near_origin(&mut export, job);
    }
    let objects = Object::surfaces_of(&export, "STL", job)?;
    let count: u64 = objects.iter().map(|object| u64::from(object.mesh().triangle_count())).sum();
    let Ok(stated_count) = u32::try_from(count) else {
        return Err(job.refusal(ErrorKind::TooLarge, format!("STL holds at most {} triangles", u32::MAX)));
    };
    use Feature::*;
    plain_meshes::note_losses(
        "STL",
        &[Names, Colors, Textures, Lines, Points, Fields, Properties],
        &export,
        job,
    );
    conventions::note_unit("STL", model, job);

    let sizes = Sizes { meshes: count * TRIANGLE_BYTES, other: HEADER_BYTES, images: 0 };
    let title =
        format!("Pluck, {:?} up {}", model.up_axis(), plain_meshes::source_marks(model, job)(sizes.total()));
    plain_meshes::write_file(job, |output| {
        write!(output, "{title:80.80}")?;
        output.write_all(&stated_count.to_le_bytes())?;
        let mut done = 0_u64;
        for &object in &objects {
            for triangle in 0..object.mesh().triangle_count() {
                if done.is_multiple_of(1 << 16) {
                    job.report_progress(done as f32 / count as f32)?;
                }
                write_triangle(object, triangle, output)?;
                done += 1;
            }
        }
        Ok(())
    })?;
    Ok(sizes)
}

fn fits_single_precision(object: Object) -> bool {
    let positions =
        (0..object.mesh().data().positions.len() as u32).map(|index| object.world_position(index));
    positions.into_iter().all(|position| position.as_vec3().as_dvec3() == position)
}

fn write_triangle(object: Object, triangle: u32, output: &mut impl Write) -> io::Result<()> {
    let data = object.mesh().data();
    let [a, b, c] = object.corners(triangle).map(|corner| object.world_position(data.corners[corner]));
    for vector in [(b - a).cross(c - a).normalize_or_zero(), a, b, c] {
        output.write_all(vector.as_vec3().to_array().map(f32::to_le_bytes).as_flattened())?;
    }
    output.write_all(&[0, 0])
}
