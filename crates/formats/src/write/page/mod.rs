//! One HTML file with its own viewer, which loads nothing else.
//!
//! All that comes from the scene is in one block of deflated bytes, so no name can become markup. The
//! block starts with the length of some JSON, which `viewer/data.js` describes. The arrays that it
//! points to follow.
//!
//! The viewer is our own, in plain JavaScript. A library would be twice the size of a house's page, and a
//! compiler would make the build need Node.js.

mod geometry;
mod notes;
mod tree;

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytemuck::Pod;
use glam::{DAffine3, DVec3};
use pluck_model::geometry::Aabb;
use pluck_model::model::Model;
use serde_json::{Value, json};

use super::export::Export;
use super::plain_meshes::{Feature, note_losses};
use super::{Sizes, plain_meshes};
use crate::ErrorKind;
use crate::output::Job;

/// Browsers hold no longer text than about twice this.
const MOST_BYTES: usize = 250 << 20;

const PAGE: &str = include_str!("viewer/page.html");
const STYLE: &str = include_str!("viewer/page.css");
/// They share one scope, in this order.
const SCRIPTS: [&str; 7] = [
    include_str!("viewer/data.js"),
    include_str!("viewer/camera.js"),
    include_str!("viewer/shaders.js"),
    include_str!("viewer/painter.js"),
    include_str!("viewer/pointer.js"),
    include_str!("viewer/panels.js"),
    include_str!("viewer/main.js"),
];

/// The arrays of a page.
#[derive(Default)]
struct Arrays(Vec<u8>);

impl Arrays {
    /// Returns where its bytes start and end.
    fn add<T: Pod>(&mut self, values: &[T]) -> Value {
        let start = self.0.len();
        self.0.extend_from_slice(bytemuck::cast_slice(values));
        let span = json!([start, self.0.len()]);
        self.0.resize(self.0.len().next_multiple_of(4), 0);
        span
    }
}

pub(crate) fn write(model: &Model, job: &mut Job) -> io::Result<Sizes> {
    let export = Export::of_visible(model, job)?;
    let boxes =
        export.entries.iter().filter_map(|entry| Some(entry.shape?.mesh.bounds().transformed(&entry.world)));
    // Single precision is enough from the middle of the scene.
    let origin = boxes.collect::<Aabb>().center();
    let page_from_world = DAffine3::from_translation(-origin);
    let mut arrays = Arrays::default();
    let (batches, images) = geometry::add(&export, &page_from_world, &mut arrays, job)?;
    let tree = tree::Tree::of(&export, &page_from_world);
    let notes = notes::Notes { model, tree: &tree, page_from_world };
    let description = json!({
        "title": export.entries[0].node.name,
        "up": model.up_axis().unit(),
        "origin": origin,
        "metresPerUnit": model.metres_per_unit,
        "nodes": tree.nodes,
        "texts": tree.texts.values,
        "batches": batches,
        "images": images,
        "views": notes.views(),
        "lists": notes.lists(&mut arrays),
    });
    note_losses("HTML", &[Feature::Shading, Feature::Fields], &export, job);

    let mut description = serde_json::to_vec(&description)?;
    description.resize(description.len().next_multiple_of(4), b' ');
    let mut packer = flate2::write::ZlibEncoder::new(
        Vec::new(),
        flate2::Compression::new(if arrays.0.len() < 20 << 20 { 9 } else { 2 }),
    );
    packer.write_all(&(description.len() as u32).to_le_bytes())?;
    packer.write_all(&description)?;
    for (number, part) in arrays.0.chunks(1 << 22).enumerate() {
        job.report_progress(0.5 + 0.5 * (number << 22) as f32 / arrays.0.len() as f32)?;
        packer.write_all(part)?;
    }
    let block = STANDARD.encode(packer.finish()?);
    if block.len() > MOST_BYTES {
        let message =
            format!("a page holds at most {} MiB; hide or simplify some of the scene", MOST_BYTES >> 20);
        return Err(job.refusal(ErrorKind::TooLarge, message));
    }
    let page = PAGE.replace("/* style */", STYLE).replace("/* scripts */", &SCRIPTS.concat());
    let (before, after) = page.split_once("/* scene */").expect("the page has a place for the scene");
    plain_meshes::write_file(job, |output| write!(output, "{before}{block}{after}"))?;
    Ok(Sizes { meshes: block.len() as u64, other: (before.len() + after.len()) as u64, images: 0 })
}

/// With the digits that single precision has.
fn rounded(vector: DVec3) -> Value {
    vector.as_vec3().to_array().map(|part| part.to_string().parse::<f64>().unwrap_or(0.0)).into()
}
