//! STL, binary and text. Each solid is an object, and equal positions are welded.
//!
//! The normals in the file are ignored: they only repeat the winding, and are often wrong.

mod binary;
mod text;

use std::io::Read;

use glam::DVec3;
use pluck_model::asset::{MeshData, Shape, Smoothing};
use pluck_model::camera::UpAxis;
use pluck_model::model::{Model, Node};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::charset::{self, Charset};
use super::files::Input;
use super::problems::Problems;
use super::{SourceFile, colors, number, sniff, up, zeros};
use crate::Error;

const UNUSABLE_FACET: &str = "a facet has a vertex that is not a usable position; it is left out";

pub(crate) fn read(mut file: Input, source: &SourceFile) -> Result<Model, Error> {
    let mut problems = Problems::default();
    let length = zeros::length_without_tail(&mut file, source)?;
    // Many binary files start with "solid" too, so that word tells nothing.
    let solids = if sniff::fits_binary_stl(source) || sniff::is_binary(&charset::narrowed_bytes(source.head))
    {
        vec![binary::read(file.take(source.size), length, source, &mut problems)?]
    } else {
        let input = charset::narrowed(file.take(length), source.head);
        text::read(input, length < source.size, source, &mut problems)?
    };
    let charset = Charset::guess(solids.iter().map(|solid| &solid.name[..]));
    let mut nodes = vec![Node::new(source.name(), None, None)];
    let is_alone = solids.len() == 1;
    for mut solid in solids.into_iter().filter(|solid| !solid.data.corners.is_empty()) {
        let name = match charset.decode(&solid.name) {
            name if !name.is_empty() => name.into_owned(),
            _ if is_alone => source.stem(),
            _ => format!("Object {}", nodes.len()),
        };
        colors::paint_faces(&mut solid.data, &solid.colors);
        nodes.push(Node::new(name, Some(0), Some(Shape::new(source.mesh(solid.data)?, []))));
    }
    if nodes.len() == 1 {
        return Err(source.nothing_to_show(problems, "it has no facets"));
    }
    let mut model = Model::of(nodes);
    model.problems = problems.into_list(source.path);
    // Pluck's own files say which way is up.
    let says = |up: &UpAxis| source.head.starts_with(format!("Pluck, {up:?} up").as_bytes());
    model.up =
        [UpAxis::Y, UpAxis::Z].into_iter().find(says).or_else(|| up::guess(&model.nodes, Some(UpAxis::Z)));
    Ok(model)
}

#[derive(Default)]
struct Solid {
    name: Vec<u8>,
    data: MeshData,
    /// For each facet of a binary file.
    colors: Vec<Option<[u8; 4]>>,
    /// The index of each position, by its bits.
    welds: FxHashMap<[u64; 3], u32>,
}

impl Solid {
    /// Adds a facet of three or more vertices. Returns whether they are usable.
    fn push(&mut self, vertices: &[DVec3], source: &SourceFile) -> Result<bool, Error> {
        source.check_mesh_size(self.data.positions.len(), self.data.corners.len())?;
        if !vertices.iter().all(|&vertex| number::is_usable(vertex)) {
            return Ok(false);
        }
        let weld = |&vertex: &DVec3| {
            // Adding zero makes -0 and 0 the same bits.
            *self.welds.entry((vertex + 0.0).to_array().map(f64::to_bits)).or_insert_with(|| {
                self.data.positions.push(vertex);
                self.data.positions.len() as u32 - 1
            })
        };
        let corners: SmallVec<[u32; 4]> = vertices.iter().map(weld).collect();
        self.data.push_face(&corners, 0, Smoothing::Unstated);
        Ok(true)
    }
}
