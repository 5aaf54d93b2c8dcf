//! Seeded models that use everything that a model can hold.

use std::io::Cursor;
use std::sync::Arc;

use fastrand::Rng;
use image::{ImageFormat, RgbaImage};
use pluck_core::asset::{
    AlphaMode, Color, CornerIndices, Element, Factor, Image, MapSlot, Material, Mesh, MeshData, Phong,
    Remainder, Shape, Smoothing, TextureMap, Wrap,
};
use pluck_core::camera::{Camera, Section, UpAxis, Viewpoint};
use pluck_core::geometry::Axis;
use pluck_core::glam::{DAffine3, DQuat, DVec3, Vec2};
use pluck_core::model::{Model, Node};

pub const AWKWARD_NAMES: [&str; 14] = [
    "Chair",
    "Door #2",
    "",
    "  padded  ",
    "a\nv 9 9 9\nf 1 1 1",
    "b\rmtllib evil.mtl",
    "ends in \\",
    "say \"hi\" # not a comment",
    "../../outside",
    "C:\\Windows\\nul",
    "line\u{2028}break\u{85}\u{b}\0",
    "椅子 🪑",
    "-bm 2",
    "SketchUp",
];

pub fn model(seed: u64) -> Model {
    let rng = &mut Rng::with_seed(seed);
    let images: Vec<_> = (0..3).map(|_| random_image(rng)).collect();
    let materials: Vec<_> = (0..4).map(|_| material(rng, &images)).chain([Material::plain()]).collect();
    let meshes: Vec<_> = (0..4).map(|_| Arc::new(mesh(rng))).collect();
    let (mut nodes, mut lineage) = (Vec::new(), Vec::new());
    for index in 0..rng.usize(1..12) {
        lineage.truncate(rng.usize(..=lineage.len()));
        let shape = (index == 0 || rng.u8(..4) > 0).then(|| {
            let used: Vec<_> = (0..3).map(|_| pick(rng, &materials)).collect();
            Shape::new(pick(rng, &meshes), used)
        });
        let mut node = Node::new(pick(rng, &AWKWARD_NAMES), lineage.last().copied(), shape);
        node.local = transform(rng);
        node.hidden = index > 0 && rng.u8(..6) == 0;
        node.locked = rng.bool();
        nodes.push(node);
        lineage.push(index);
    }
    let mut model = Model::of(nodes);
    model.up = pick(rng, &[None, Some(UpAxis::Y), Some(UpAxis::Z)]);
    model.viewpoint = rng.bool().then(|| Viewpoint {
        camera: Camera::looking_at(vector(rng), vector(rng)),
        cut: Some(pluck_core::camera::Cut::filled(pluck_core::camera::CutShape::Axis(Section {
            axis: Axis::Z,
            position: rng.f64(),
            keep_above: rng.bool(),
        }))),
        ..Viewpoint::default()
    });
    model
}

pub fn transform(rng: &mut Rng) -> DAffine3 {
    let turn = DQuat::from_scaled_axis(vector(rng));
    let stretch = vector(rng).map(|part| part + 0.5 * part.signum());
    match rng.u8(..6) {
        0 | 1 => DAffine3::IDENTITY,
        2 => DAffine3::from_translation(vector(rng) * 50.0),
        3 => DAffine3::from_rotation_translation(turn, vector(rng)),
        4 => DAffine3::from_scale_rotation_translation(stretch, turn, vector(rng)),
        _ => DAffine3::from_scale(stretch) * DAffine3::from_quat(turn),
    }
}

pub fn mesh(rng: &mut Rng) -> Mesh {
    let mut data = MeshData::default();
    for _ in 0..rng.usize(1..6) {
        // A flat convex polygon, so that it is cut alike wherever it is moved.
        let (sides, first, frame) = (rng.u32(3..7), data.positions.len() as u32, transform(rng));
        let center = vector(rng);
        data.positions.extend((0..sides).map(|side| {
            let (y, x) = (std::f64::consts::TAU * f64::from(side) / f64::from(sides)).sin_cos();
            center + frame.transform_vector3(DVec3::new(x, y, 0.0))
        }));
        let smoothing =
            pick(rng, &[Smoothing::Unstated, Smoothing::Off, Smoothing::Group(1), Smoothing::Group(7)]);
        data.push_face(&Vec::from_iter(first..first + sides), rng.u32(..3), smoothing);
    }
    let count = data.positions.len() as u32;
    if rng.bool() {
        data.lines
            .push(Element { material: rng.u32(..3), positions: (0..3).map(|_| rng.u32(..count)).collect() });
    }
    if rng.bool() {
        data.positions.extend([vector(rng), vector(rng)]);
        data.points.push(Element { material: rng.u32(..3), positions: (count..count + 2).collect() });
    }
    if rng.bool() {
        let color = |_| {
            let color = [rng.f32(), rng.f32(), rng.f32(), pick(rng, &[1.0, 0.5])];
            if rng.u8(..5) == 0 { MeshData::NO_COLOR } else { color }
        };
        data.colors = (0..data.positions.len()).map(color).collect();
    }
    let (uvs, corner_uvs) = corner_indices(rng, &data);
    let (normals, corner_normals) = corner_indices(rng, &data);
    data.uvs = (0..uvs).map(|_| Vec2::new(rng.f32(), rng.f32())).collect();
    data.normals = (0..normals).map(|_| vector(rng).normalize().as_vec3()).collect();
    Mesh::new(MeshData { corner_uvs, corner_normals, ..data }).unwrap()
}

/// The number of entries, and the corners' indices.
fn corner_indices(rng: &mut Rng, data: &MeshData) -> (usize, CornerIndices) {
    match rng.u8(..3) {
        0 => (0, CornerIndices::None),
        1 => (data.positions.len(), CornerIndices::SameAsPosition),
        _ => {
            let mut indices = Vec::new();
            for face in 0..data.face_count() {
                let absent = rng.u8(..4) == 0;
                indices.extend(
                    data.face(face).map(|_| if absent { CornerIndices::ABSENT } else { rng.u32(..5) }),
                );
            }
            (5, CornerIndices::Own(indices))
        }
    }
}

fn material(rng: &mut Rng, images: &[Arc<Image>]) -> Arc<Material> {
    let mut material = Material::named(pick(rng, &AWKWARD_NAMES));
    material.color = Color::Srgb([(); 3].map(|()| rng.f32()));
    material.emission = Color::Srgb([0.0, rng.f32(), 0.0]);
    material.set_factor(Factor::Roughness, rng.f32());
    material.opacity = pick(rng, &[1.0, 1.0, 0.25]);
    material.alpha_mode =
        pick(rng, &[AlphaMode::Automatic, AlphaMode::Opaque, AlphaMode::Cutout(0.3), AlphaMode::Blend]);
    let kinds = [
        (Some(MapSlot::Color), ""),
        (Some(MapSlot::Opacity), ""),
        (Some(MapSlot::Normal), "bump"),
        (None, "map_Ks"),
    ];
    material.maps = kinds.into_iter().filter_map(|(slot, keyword)| map(rng, slot, keyword, images)).collect();
    if rng.bool() {
        let stated = Phong {
            specular: [rng.f32(); 3],
            shininess: 20.0,
            statements: vec!["illum 2".into()],
            ..Phong::default()
        };
        material.remainder = Remainder::Phong(stated.into());
    }
    Arc::new(material)
}

fn map(rng: &mut Rng, slot: Option<MapSlot>, keyword: &str, images: &[Arc<Image>]) -> Option<TextureMap> {
    let image = (rng.u8(..5) > 0).then(|| pick(rng, images));
    let mut map = TextureMap::new(slot, pick(rng, &["maps/oak.png", "lost map.jpg"]), image);
    map.remainder.keyword = keyword.into();
    if rng.bool() {
        map.layout.scale = Vec2::new(2.0, 0.5);
        map.layout.offset = Vec2::new(rng.f32(), rng.f32());
        map.layout.wraps = [pick(rng, &[Wrap::Repeat, Wrap::Clamp]); 2];
        map.strength = 0.5;
        map.remainder.options = "-mm 0 1".into();
    }
    rng.bool().then_some(map)
}

fn random_image(rng: &mut Rng) -> Arc<Image> {
    let texels: Vec<_> = (0..rng.usize(1..4)).map(|_| rng.u32(..).to_le_bytes()).collect();
    image(pick(rng, &["oak.png", "OAK.png", "oak.tga", "nul.png", "../up.bmp"]), &texels)
}

/// One row of texels, in the format that the name's ending tells.
pub fn image(name: &str, texels: &[[u8; 4]]) -> Arc<Image> {
    let mut bytes = Cursor::new(Vec::new());
    let row = RgbaImage::from_raw(texels.len() as u32, 1, texels.concat()).unwrap();
    row.write_to(&mut bytes, ImageFormat::from_path(name).unwrap_or(ImageFormat::Png)).unwrap();
    Arc::new(Image::new(name, bytes.into_inner()))
}

fn vector(rng: &mut Rng) -> DVec3 {
    DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}
