//! What can be shown of a file that is still being read.

use std::sync::Arc;

use pluck_model::asset::{Element, Mesh, MeshData, Shape};
use pluck_model::model::{Model, Node};
use pluck_model::progress::Progress;

use super::{colors, up};

/// A cloud of at most 200,000 of the vertices that have been read since [`Progress::start_sampling`],
/// in their colours. `None` if there are none yet. Only OBJ files add to it.
pub fn sample_so_far(progress: &Progress) -> Option<Model> {
    let sample = progress.with_sample(|sample| sample.clone())?;
    if sample.vertices.is_empty() {
        return None;
    }
    let mut data = MeshData::default();
    for vertex in &sample.vertices {
        let [red, green, blue] = vertex.color;
        data.positions.push(vertex.position);
        data.colors.push([red, green, blue, 1.0]);
    }
    colors::settle(&mut data.colors);
    data.points.push(Element { material: 0, positions: (0..data.positions.len() as u32).collect() });
    let cloud = Shape::new(Arc::new(Mesh::new(data).ok()?), []);
    let mut model = Model::of(vec![Node::new("", None, Some(cloud))]);
    model.up = up::guess(&model.nodes, sample.usual_up);
    Some(model)
}
