//! A cloud of points that stands for a huge file, while it is read and until it is on the GPU.

mod shading;
mod watch;

pub(in crate::workspace) use watch::PreviewSlot;

use std::sync::Arc;

use glam::DVec3;

use crate::asset::{Element, Mesh, MeshData, Shape};
use crate::camera::{Camera, UpAxis};
use crate::document::Document;
use crate::geometry::Aabb;
use crate::model::{Model, Node};

/// A smaller scene is there before a preview would be.
const FEWEST_PRIMITIVES: usize = 5_000_000;
/// Few enough to be drawn as dots, which leave no gaps.
const POINTS: usize = 180_000;

pub struct FilePreview {
    pub document: Document,
    pub up: UpAxis,
    /// The file's own.
    pub camera: Option<Camera>,
}

impl FilePreview {
    /// `None` unless the model is huge.
    fn of(model: &Model) -> Option<Self> {
        let shapes = model.nodes.iter().flat_map(|node| &node.shape);
        let primitives: usize = shapes.map(|shape| shape.mesh.primitive_count() as usize).sum();
        (primitives >= FEWEST_PRIMITIVES).then(|| Self::sampling(model, primitives / POINTS)).flatten()
    }

    /// Takes one primitive in about `stride`.
    fn sampling(model: &Model, stride: usize) -> Option<Self> {
        let (up, worlds) = (model.up_axis(), model.world_transforms());
        let mut data = MeshData::default();
        let (mut random, mut skipped) = (fastrand::Rng::with_seed(0), 0);
        for ((node, world), is_hidden) in model.nodes.iter().zip(&worlds).zip(model.inherited_hidden()) {
            let Some(shape) = node.shape.as_ref().filter(|_| !is_hidden) else { continue };
            for part in shape.mesh.parts() {
                let [red, green, blue] = shape.material(part.material).color.srgb();
                while skipped < part.range.len() {
                    let primitive = part.range.start + skipped as u32;
                    if let Some((position, paint)) = painted_vertex(&shape.mesh, primitive) {
                        data.positions.push(world.transform_point3(position));
                        data.colors.push(paint);
                    } else {
                        let corners = shape.mesh.primitive_positions(primitive);
                        let [a, b, c] = corners.map(|corner| world.transform_point3(corner));
                        data.positions.push(a.lerp(b.lerp(c, random.f64()), random.f64().sqrt()));
                        data.colors.push([red, green, blue, 1.0]);
                    }
                    // Faces come in rows, so a fixed step would leave stripes.
                    skipped += random.usize(1..2 * stride.max(1));
                }
                skipped -= part.range.len();
            }
        }
        let (bounds, camera) =
            (Aabb::of_points(data.positions.iter().copied()), model.viewpoint.map(|view| view.camera));
        let seen_by = camera.unwrap_or_else(|| Camera::framing(bounds, up, 1.0));
        for (color, light) in
            data.colors.iter_mut().zip(shading::brightness(&data.positions, bounds, &seen_by))
        {
            color[..3].iter_mut().for_each(|channel| *channel = (*channel * light).clamp(0.0, 1.0));
        }
        data.points.push(Element { material: 0, positions: (0..data.positions.len() as u32).collect() });
        let cloud = Shape::new(Arc::new(Mesh::new(data).ok()?), []);
        let document = Document::new(Model::of(vec![Node::new("", None, Some(cloud))]));
        Some(Self { document, up, camera })
    }
}

/// For a mesh with vertex colours: the vertex that is as far along its list as `primitive`, and its colour.
fn painted_vertex(mesh: &Mesh, primitive: u32) -> Option<(DVec3, [f32; 4])> {
    let data = mesh.data();
    let index =
        (u64::from(primitive) * data.colors.len() as u64 / u64::from(mesh.primitive_count())) as usize;
    let [red, green, blue, _] = *data.colors.get(index).filter(|color| color[3] >= 0.0)?;
    Some((data.positions[index], [red, green, blue, 1.0]))
}

#[cfg(test)]
mod tests {
    use crate::asset::Material;
    use crate::ops::Solid;
    use glam::DAffine3;

    use super::*;

    #[test]
    fn a_preview_lies_on_what_is_shown_in_its_colours_and_small_scenes_get_none() {
        let ball = Arc::new(Solid::Sphere.mesh(UpAxis::Y));
        let node = |parent, x: f64, color| {
            let mut material = Material::named("paint");
            material.color = crate::asset::Color::Srgb(color);
            let mut node = Node::new("ball", parent, Some(Shape::new(ball.clone(), [Arc::new(material)])));
            node.local = DAffine3::from_translation(DVec3::X * x);
            node
        };
        let (red, blue) = ([0.8, 0.0, 0.0], [0.0, 0.0, 0.8]);
        let mut nodes = vec![
            node(None, 0.0, red),
            node(Some(0), 10.0, blue),
            node(None, 30.0, red),
            node(Some(2), 5.0, red),
        ];
        nodes[2].hidden = true;
        let model = Model::of(nodes);
        assert!(FilePreview::of(&model).is_none());

        let preview = FilePreview::sampling(&model, 4).unwrap();
        let scene = preview.document.scene();
        let cloud = scene.shape(scene.nodes()[0]).unwrap().mesh.clone();
        let (count, radius) = (cloud.primitive_count() as f64, ball.bounds().max.x);
        assert!((count / f64::from(ball.triangle_count()) - 0.5).abs() < 0.1, "{count}");
        for (&position, color) in cloud.data().positions.iter().zip(&cloud.data().colors) {
            let center = if color[0] > color[2] { DVec3::ZERO } else { DVec3::X * 10.0 };
            assert!((position.distance(center) / radius - 1.0).abs() < 0.05, "{position} in {color:?}");
        }
    }
}
