//! Seeded scenes and small fixtures. The render crate's tests use this file too.
#![allow(dead_code)]

use std::io::Cursor;
use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, IVec2, UVec2};
use pluck_core::asset::{
    Color, ColorFactor, Element, Image, MapSlot, Material, MaterialChange, Mesh, MeshData, Shape, TextureMap,
};
use pluck_core::camera::{Camera, Cut, CutShape, Projection, Section, UpAxis, View};
use pluck_core::document::{Document, Planned};
use pluck_core::model::{Model, Node};
use pluck_core::ops::Solid;
use pluck_core::scene::{NodeId, Scene};

pub const SIZE: UVec2 = UVec2::new(120, 90);
pub const MIDDLE: IVec2 = IVec2::new(50, 50);

pub fn vector(rng: &mut Rng, reach: f64) -> DVec3 {
    (DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * reach
}

/// Turned, unevenly scaled and, half of the time, mirrored.
pub fn transform(rng: &mut Rng, reach: f64) -> DAffine3 {
    let scale = (vector(rng, 0.6) + 1.1) * DVec3::new(if rng.bool() { -1.0 } else { 1.0 }, 1.0, 1.0);
    let turn = DQuat::from_scaled_axis(vector(rng, 3.0));
    DAffine3::from_scale_rotation_translation(scale, turn, vector(rng, reach))
}

pub fn unpainted(mesh: Mesh) -> Shape {
    Shape::new(Arc::new(mesh), [])
}

pub fn solid(solid: Solid) -> Shape {
    unpainted(solid.mesh(UpAxis::Y))
}

pub fn object(name: &str, shape: Shape, local: DAffine3) -> Node {
    Node { local, ..Node::new(name, None, Some(shape)) }
}

/// Solids in nested, transformed groups, which gives shear too. Odd seeds lie in map coordinates.
pub fn random_model(seed: u64, objects: usize) -> Model {
    let mut rng = Rng::with_seed(seed);
    let (shapes, materials) =
        (Solid::ALL.map(solid), ["a", "b", "c"].map(|name| Arc::new(Material::named(name))));
    let mut nodes = vec![Node::new("root", None, None)];
    nodes[0].local.translation = DVec3::new(512_345.0, 30.0, 5_412_345.0) * (seed % 2) as f64;
    let mut lineage = vec![0];
    for index in 0..objects {
        if rng.u8(..5) == 0 {
            lineage.truncate(rng.usize(1..=lineage.len().min(2)));
            let mut group = Node::new(format!("group {index}"), lineage.last().copied(), None);
            group.local = transform(&mut rng, 1.0);
            lineage.push(nodes.len());
            nodes.push(group);
        }
        let shape = Shape::new(shapes[rng.usize(..4)].mesh.clone(), [materials[rng.usize(..3)].clone()]);
        let mut node = object(&format!("object {index}"), shape, transform(&mut rng, 3.0));
        node.parent = lineage.last().copied();
        nodes.push(node);
    }
    Model::of(nodes)
}

/// From outside or from among the objects, in either projection.
pub fn random_view(rng: &mut Rng, scene: &Scene) -> View {
    let target = scene.bounds().center() + vector(rng, 1.0);
    let mut camera =
        Camera::looking_at(target + vector(rng, 1.0).normalize() * (2.0 + rng.f64() * 14.0), target);
    if rng.u8(..3) == 0 {
        camera.projection = Projection::Orthographic { height: 6.0 + rng.f64() * 8.0 };
    }
    View::new(camera, SIZE, scene.bounds())
}

pub fn random_pixel(rng: &mut Rng) -> IVec2 {
    UVec2::new(rng.u32(..SIZE.x), rng.u32(..SIZE.y)).as_ivec2()
}

/// Looks down the Z axis from z = 10, with ten pixels to a unit and the origin at [`MIDDLE`].
pub fn straight_view(scene: &Scene) -> View {
    let mut camera = Camera::looking_at(DVec3::Z * 10.0, DVec3::ZERO);
    camera.projection = Projection::Orthographic { height: 10.1 };
    View::new(camera, UVec2::splat(101), scene.bounds())
}

/// A square that faces the straight view.
pub fn panel(name: &str, side: f64, center: DVec3, material: Material) -> Node {
    let shape = Shape::new(Arc::new(Solid::Plane.mesh(UpAxis::Z)), [Arc::new(material)]);
    let local = DAffine3::from_scale_rotation_translation(DVec3::splat(side), DQuat::IDENTITY, center);
    object(name, shape, local)
}

pub fn plain_panel(name: &str, side: f64, z: f64) -> Node {
    panel(name, side, DVec3::Z * z, Material::named(name))
}

pub fn textured(texel: impl Fn(u32, u32) -> [u8; 4]) -> Material {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbaImage::from_fn(64, 64, |x, y| texel(x, y).into())
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    let mut material = Material::named("textured");
    material.color = Color::Srgb([1.0; 3]);
    let image = Arc::new(Image::new("a.png", bytes.into_inner()));
    material.insert_map(TextureMap::new(MapSlot::Color, "a.png", Some(image)));
    material
}

/// Green, with a square hole of half its width in the middle.
pub fn leaf() -> Material {
    textured(|x, y| [0, 200, 0, if (16..48).contains(&x) && (16..48).contains(&y) { 0 } else { 255 }])
}

pub fn strokes(name: &str, points: &[DVec3], as_line: bool) -> Node {
    let mut data = MeshData { positions: points.to_vec(), ..MeshData::default() };
    let element = Element { material: 0, positions: (0..points.len() as u32).collect() };
    if as_line {
        data.lines.push(element)
    } else {
        data.points.push(element)
    }
    object(name, unpainted(Mesh::new(data).unwrap()), DAffine3::IDENTITY)
}

pub fn document(nodes: impl Into<Vec<Node>>) -> Document {
    Document::new(Model::of(nodes.into()))
}

pub fn find(scene: &Scene, name: &str) -> NodeId {
    scene
        .nodes()
        .into_iter()
        .find(|&id| &*scene.name(id) == name)
        .unwrap_or_else(|| panic!("no node is named {name}"))
}

pub fn names(scene: &Scene, ids: impl IntoIterator<Item = NodeId>) -> Vec<String> {
    ids.into_iter().map(|id| scene.name(id).to_string()).collect()
}

/// Changes all materials of the selection.
pub fn plan_look(document: &Document, change: MaterialChange) -> Planned {
    let nodes = document.selected_subtrees();
    let materials = document.scene().materials_of(&nodes);
    document.plan_material_change(nodes, &materials, &change)
}

pub fn plan_color(document: &Document, srgb: [f32; 3]) -> Planned {
    plan_look(document, MaterialChange::Color(ColorFactor::Base, srgb))
}

/// A section plane that fills nothing.
pub fn open_cut(section: Section) -> Cut {
    Cut { shape: CutShape::Axis(section), is_filled: false }
}
