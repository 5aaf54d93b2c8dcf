//! Counts of work, which pin what makes large scenes quick.

use glam::DVec2;
use pluck_core::asset::{FaceRun, Mesh, MeshData, Shape, Smoothing};
use pluck_core::camera::UpAxis;
use pluck_core::document::Combine;
use pluck_core::ops::Solid;
use pluck_render::{DrawingProblem, Work};

use crate::*;

/// 4,096 cubes, each with a mesh of its own, in four materials.
fn crowd() -> (Document, Camera) {
    let materials = ["a", "b", "c", "d"].map(|name| Arc::new(Material::named(name)));
    let cube = |i: usize| {
        let shape = Shape::new(solid(Solid::Cube).mesh, [materials[i * 7 % 4].clone()]);
        let place = DVec3::new((i % 64) as f64, 0.0, (i / 64) as f64) * 2.0;
        object(&i.to_string(), shape, DAffine3::from_translation(place))
    };
    let document = document((0..4096).map(cube).collect::<Vec<_>>());
    let camera = Camera::framing(document.scene().bounds(), UpAxis::Y, 1.0);
    (document, camera)
}

fn draw(renderer: &mut Renderer, document: &Document, camera: Camera, frame: &Frame) -> Work {
    renderer.draw(document.scene(), &View::new(camera, SIZE, document.scene().bounds()), frame);
    renderer.gpu().finish().unwrap();
    renderer.work()
}

#[test]
fn draws_follow_materials_and_culling_leaves_little() {
    let (mut renderer, (mut document, camera), frame) = (renderer(), crowd(), Frame::default());
    let work = draw(&mut renderer, &document, camera, &frame);
    assert_eq!((work.draws, work.triangles), (4, 4096 * 12));
    let near = Camera::looking_at(DVec3::new(20.0, 12.0, 20.1), DVec3::new(20.0, 0.0, 20.0));
    let close = draw(&mut renderer, &document, near, &frame);
    assert!(close.draws <= 16 && close.triangles < 4096, "{close:?}");
    let every_third = document.scene().nodes().into_iter().step_by(3).collect();
    document.execute(document.plan_hidden(every_third, true)).unwrap();
    assert_eq!(draw(&mut renderer, &document, camera, &frame).draws, 4);
}

#[test]
fn nothing_is_drawn_twice_and_highlights_reuse_the_shaded_scene() {
    let (mut renderer, (document, mut camera), mut frame) = (renderer(), crowd(), Frame::default());
    let first = draw(&mut renderer, &document, camera, &frame);
    assert_eq!(draw(&mut renderer, &document, camera, &frame), first);
    frame.hovered = Arc::new(vec![find(document.scene(), "5")]);
    draw(&mut renderer, &document, camera, &frame);
    frame.selected = Arc::new(document.scene().nodes());
    draw(&mut renderer, &document, camera, &frame);
    frame.hovered = Arc::default();
    let highlighted = draw(&mut renderer, &document, camera, &frame);
    assert_eq!((highlighted.scene_passes, highlighted.selection_passes, highlighted.pictures), (1, 1, 4));
    camera.orbit(DVec2::new(2.0, 0.3), UpAxis::Y);
    let orbited = draw(&mut renderer, &document, camera, &frame);
    assert_eq!((orbited.scene_passes, orbited.uploaded_bytes), (2, first.uploaded_bytes));
}

#[test]
fn one_edit_uploads_one_transform() {
    let (mut renderer, (mut document, camera), frame) = (renderer(), crowd(), Frame::default());
    let mut uploaded = draw(&mut renderer, &document, camera, &frame).uploaded_bytes;
    let mut upload = |document: &Document| {
        let total = draw(&mut renderer, document, camera, &frame).uploaded_bytes;
        total - std::mem::replace(&mut uploaded, total)
    };
    document.select([find(document.scene(), "100")], Combine::Replace);
    for moves in [true, false] {
        if moves {
            move_selection(&mut document, DVec3::Y);
        } else {
            document.execute(document.plan_delete()).unwrap();
        }
        assert_eq!(upload(&document), 48);
        document.undo();
        assert_eq!(upload(&document), 48);
    }
    document.execute(plan_color(&document, [1.0, 0.0, 0.0])).unwrap();
    assert_eq!(upload(&document), 0);
}

#[test]
fn a_shared_mesh_is_uploaded_once_and_instanced() {
    let ball = solid(Solid::Sphere);
    let copy = |i: u8| object("ball", ball.clone(), DAffine3::from_translation(DVec3::X * f64::from(i)));
    let mut document = document((0..200).map(copy).collect::<Vec<_>>());
    let (mut renderer, camera) = (renderer(), Camera::framing(document.scene().bounds(), UpAxis::Y, 1.0));
    let work = draw(&mut renderer, &document, camera, &Frame::default());
    assert_eq!((work.draws, work.triangles), (2, 200 * ball.mesh.triangle_count() as usize));
    assert!(work.uploaded_bytes < 100_000, "{work:?}");
    document.select(document.scene().nodes().into_iter().take(10), Combine::Replace);
    document.execute(document.plan_duplicate()).unwrap();
    let after = draw(&mut renderer, &document, camera, &Frame::default());
    assert_eq!(after.uploaded_bytes - work.uploaded_bytes, 10 * 48);
}

#[test]
fn preparing_a_scene_submits_nothing() {
    // On a device of its own, so that no other test's submissions are counted.
    let (mut renderer, (document, camera)) = (Renderer::new(own_gpu()), crowd());
    let view = View::new(camera, SIZE, document.scene().bounds());
    let submission = |renderer: &Renderer| {
        let index = format!("{:?}", renderer.gpu().queue().submit([]));
        index.trim_matches(|letter: char| !letter.is_ascii_digit()).parse::<u64>().unwrap()
    };
    let before = submission(&renderer);
    renderer.prepare(document.scene(), &view);
    assert_eq!(submission(&renderer), before + 1);
    let prepared = renderer.work().uploaded_bytes;
    assert!(
        prepared > 0 && draw(&mut renderer, &document, camera, &Frame::default()).uploaded_bytes == prepared
    );
}

/// So many copies of one triangle, which is too small to draw.
fn heap(triangles: u32) -> Shape {
    let mut data = MeshData {
        positions: vec![DVec3::ZERO, DVec3::X * 1e-6, DVec3::Y * 1e-6],
        corners: [0, 1, 2].repeat(triangles as usize),
        ..MeshData::default()
    };
    data.face_runs.push(FaceRun { end: triangles, material: 0, smoothing: Smoothing::Off });
    unpainted(Mesh::new(data).unwrap())
}

#[test]
fn recolouring_object_after_object_uploads_no_geometry_and_makes_few_buffers() {
    let (mut renderer, (mut document, camera)) = (renderer(), crowd());
    let view = View::new(camera, SIZE, document.scene().bounds());
    renderer.upload(document.scene(), &view);
    let uploaded = renderer.work().uploaded_bytes;
    for (index, id) in document.scene().nodes().into_iter().step_by(2).enumerate() {
        document.select([id], Combine::Replace);
        document.execute(plan_color(&document, [index as f32 / 2048.0, 0.0, 0.0])).unwrap();
        renderer.prepare(document.scene(), &view);
    }
    let work = draw(&mut renderer, &document, camera, &Frame::default());
    assert!(work.draws > 2000 && work.uploaded_bytes == uploaded && work.material_buffers <= 3, "{work:?}");
}

#[test]
fn deleting_a_huge_object_uploads_nothing_of_the_others_and_undo_brings_it_back() {
    let mut document =
        document([object("heap", heap(1_200_000), DAffine3::IDENTITY), plain_panel("wall", 8.0, -1.0)]);
    let (mut renderer, camera) = (renderer(), *straight_view(document.scene()).camera());
    let before = draw(&mut renderer, &document, camera, &Frame::default());
    document.select([find(document.scene(), "heap")], Combine::Replace);
    document.execute(document.plan_delete()).unwrap();
    let after = draw(&mut renderer, &document, camera, &Frame::default());
    assert_eq!((after.uploaded_bytes - before.uploaded_bytes, after.triangles), (48, 2));
    document.undo();
    assert_eq!(draw(&mut renderer, &document, camera, &Frame::default()).triangles, before.triangles);
}

#[test]
fn the_wireframe_of_a_huge_scene_is_thinned() {
    let (shape, frame) = (heap(50_000), with_overlay(Overlay::Wireframe));
    let document =
        document((0..60).map(|_| object("heap", shape.clone(), DAffine3::IDENTITY)).collect::<Vec<_>>());
    let mut renderer = renderer();
    let work = draw(&mut renderer, &document, Camera::looking_at(DVec3::Z, DVec3::Z * 2.0), &frame);
    assert!(work.wireframe_bytes > 0 && renderer.take_problems() == [DrawingProblem::WireframeThinned(2)]);
}
