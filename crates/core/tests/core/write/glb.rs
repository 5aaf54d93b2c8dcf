use pluck_core::asset::{AlphaMode, Color, Layout, MapSlot, Primitive, TextureMap, Wrap};
use pluck_core::glam::{DQuat, DVec3, Vec2};
use pluck_core::ops;

use super::*;

/// The corners of all primitives, in the world.
fn corners(model: &Model, node: usize) -> Vec<DVec3> {
    corners_of(shape_of(model, node), model.world_transforms()[node]).collect()
}

/// How far any corner of either model is from the nearest one of its counterpart.
fn worst_error(model: &Model, back: &Model) -> f64 {
    let mut worst = 0.0f64;
    for (node, copy) in counterparts(model, back) {
        let (before, after) = (corners(model, node), corners(back, copy));
        assert_eq!(before.len(), after.len());
        for (from, to) in [(&before, &after), (&after, &before)] {
            let nearest =
                |corner: &DVec3| to.iter().map(|other| other.distance(*corner)).fold(f64::MAX, f64::min);
            worst = from.iter().map(nearest).fold(worst, f64::max);
        }
    }
    worst
}

fn placed(name: &str, parent: Option<usize>, shape: Option<&Shape>, local: DAffine3) -> Node {
    Node { local, ..Node::new(name, parent, shape.cloned()) }
}

fn material_after_export(material: Material) -> Arc<Material> {
    shape_of(&round_trip(&cubes_in([material]), "a.glb"), 1).material(0).clone()
}

#[test]
fn any_model_keeps_its_nesting_and_geometry() {
    for seed in 0..100 {
        let model = random::model(seed);
        let back = round_trip(&model, "a.glb");
        assert!(back.problems.is_empty(), "seed {seed}: {:?}", back.problems);
        assert!(worst_error(&model, &back) < 1e-4, "seed {seed}");
        for (node, copy) in counterparts(&model, &back) {
            assert_eq!(back.path(copy).len(), model.path(node).len() + 1);
            let mut names: Vec<_> = model.path(node).into_iter().zip(back.path(copy).split_off(1)).collect();
            names.retain(|(name, _)| !name.is_empty());
            assert!(names.iter().all(|(before, after)| before == after), "seed {seed}: {names:?}");
            let counts = |node: &Node| {
                let mesh = &node.shape.as_ref().unwrap().mesh;
                [Primitive::Triangle, Primitive::Line, Primitive::Point].map(|kind| mesh.count(kind))
            };
            assert_eq!(counts(&back.nodes[copy]), counts(&model.nodes[node]), "seed {seed}");
        }
    }
}

#[test]
fn transforms_and_shared_meshes_survive() {
    let turned = DAffine3::from_scale_rotation_translation(
        DVec3::new(-2.0, 1.0, 3.0),
        DQuat::from_rotation_y(0.4),
        DVec3::X,
    );
    let cube = solid(Solid::Cube);
    let model = Model::of(vec![
        placed("Set", None, None, DAffine3::from_rotation_x(1.0)),
        placed("A", Some(0), Some(&cube), turned),
        placed("B", Some(0), Some(&cube), DAffine3::from_translation(DVec3::splat(100.1))),
    ]);
    let back = round_trip(&model, "a.glb");
    assert!(model.nodes.iter().zip(&back.nodes[1..]).all(|(a, b)| a.local.abs_diff_eq(b.local, 1e-4)));
    assert!(Arc::ptr_eq(&shape_of(&back, 2).mesh, &shape_of(&back, 3).mesh));
}

#[test]
fn map_coordinates_keep_a_millimetre_and_their_shared_meshes() {
    let far = DAffine3::from_translation(DVec3::new(654_321.123_4, 9_876_543.210_9, 12.345));
    let house = ops::join(&[(solid(Solid::Cylinder), far)]).unwrap();
    for root in [DAffine3::IDENTITY, DAffine3::from_rotation_x(-std::f64::consts::FRAC_PI_2)] {
        let model = Model::of(vec![
            placed("town.obj", None, None, root),
            placed("House", Some(0), Some(&house), DAffine3::IDENTITY),
            placed("Copy", Some(0), Some(&house), DAffine3::from_translation(DVec3::new(30.3, 0.77, 0.0))),
            placed("Added", Some(0), Some(&solid(Solid::Cube)), far * DAffine3::from_rotation_z(0.3)),
        ]);
        let back = round_trip(&model, "a.glb");
        assert!(worst_error(&model, &back) < 5e-4);
        let meshes: Vec<_> =
            back.nodes.iter().flat_map(|node| &node.shape).map(|shape| &shape.mesh).collect();
        assert!(Arc::ptr_eq(meshes[0], meshes[1]));
    }
}

#[test]
fn shear_and_flattening_are_baked_with_faces_outward() {
    let cube = solid(Solid::Cube);
    let model = Model::of(vec![
        placed("Stretched", None, None, DAffine3::from_scale(DVec3::new(3.0, 1.0, 1.0))),
        placed(
            "Sheared",
            Some(0),
            Some(&cube),
            DAffine3::from_scale(DVec3::new(-2.0, 1.0, 1.0)) * DAffine3::from_rotation_z(0.6),
        ),
        placed("Flat", None, Some(&cube), DAffine3::from_scale(DVec3::new(1.0, 0.0, 1.0))),
        placed("Inside", Some(2), Some(&cube), DAffine3::from_translation(DVec3::ONE)),
    ]);
    let back = round_trip(&model, "a.glb");
    assert!(worst_error(&model, &back) < 1e-6);
    assert!((volume(shape_of(&back, 2), &back.world_transforms()[2]) - 6.0).abs() < 1e-5);
}

#[test]
fn colours_and_texture_layouts_survive() {
    let mut material = Material::named("Oak");
    material.color = Color::Srgb([0.5, 0.25, 1.0]);
    material.opacity = 0.5;
    material.emission = Color::Srgb([0.0, 0.3, 0.0]);
    let mut map = TextureMap::new(MapSlot::Color, "", Some(random::image("oak.png", &[[10, 20, 30, 255]])));
    map.layout = Layout {
        scale: Vec2::new(2.0, 4.0),
        offset: Vec2::new(0.25, 0.5),
        wraps: [Wrap::Clamp, Wrap::Mirror],
        ..map.layout
    };
    material.insert_map(map.clone());
    let back = material_after_export(material.clone());
    let numbers = |material: &Material| {
        [material.color.srgb(), material.emission.srgb(), [material.opacity; 3]].concat()
    };
    assert!(numbers(&back).iter().zip(numbers(&material)).all(|(a, b)| (a - b).abs() < 1e-5));
    let kept = back.color_map().unwrap();
    assert_eq!((&*back.name, kept.layout), ("Oak", map.layout));
    assert_eq!(kept.image.as_ref().unwrap().bytes(), map.image.unwrap().bytes());
}

#[test]
fn other_image_formats_become_png_and_take_the_opacity_map_as_alpha() {
    let mut material = with_color_map("Leaf", "", random::image("leaf.tga", &[[0, 200, 0, 255]]));
    let mask = random::image("mask.bmp", &[[255; 4], [0, 0, 0, 255]]);
    material.insert_map(TextureMap::new(MapSlot::Opacity, "", Some(mask)));
    let back = material_after_export(material);
    let map = back.color_map().unwrap();
    assert!(map.image.as_ref().unwrap().bytes().starts_with(b"\x89PNG"));
    assert_eq!(map.decoded().unwrap().rgba(), [0, 200, 0, 255, 0, 200, 0, 0]);
    assert_eq!(back.alpha_mode, AlphaMode::Cutout(0.5));
}

#[test]
fn alpha_that_meant_nothing_does_not_hide_glass() {
    let mut material = with_color_map("Glass", "", random::image("a.png", &[[9, 9, 9, 0]]));
    material.opacity = 0.5;
    assert_eq!(
        material_after_export(material).color_map().unwrap().decoded().unwrap().rgba(),
        [9, 9, 9, 255]
    );
}
