//! Where sections cut, against areas that are known and against what holds for any solid.

use fastrand::Rng;
use glam::{DAffine3, DVec3, IVec2};
use pluck_core::camera::{Cut, CutShape, Viewpoint};
use pluck_core::document::Document;
use pluck_core::model::{Model, Node};
use pluck_core::ops::Solid;
use pluck_core::pick::{Picker, SnapKind};
use pluck_core::scene::Scene;

use crate::files::round_trip;
use crate::history::random_plan;
use crate::measuring::{Faces, box_faces, inside_out, shape_of};
use crate::scenes::*;

fn of_faces(name: &str, faces: Faces) -> Node {
    object(name, shape_of(&faces), DAffine3::IDENTITY)
}

fn below_z(z: f64) -> Cut {
    Cut::filled(CutShape::plane(DVec3::Z * z, DVec3::NEG_Z))
}

/// The area of all fills, and the length of all lines on open surfaces.
fn totals(scene: &Scene, cut: &Cut) -> [f64; 2] {
    let (slices, mut totals) = (scene.slices(cut), [0.0; 2]);
    for slice in slices.objects().into_iter().flat_map(|id| slices.of(id)) {
        totals[0] +=
            slice.triangles.iter().map(|[a, b, c]| (b - a).cross(c - a).dot(slice.normal) / 2.0).sum::<f64>();
        let segments = slice.lines.iter().flat_map(|line| line.array_windows());
        totals[1] += segments.map(|[a, b]| a.distance(*b)).sum::<f64>();
    }
    totals
}

#[test]
fn closed_pieces_are_filled_and_open_ones_get_lines() {
    let cube = |x: f64, side: f64| box_faces(DVec3::X * x, DVec3::splat(side));
    let cases = [
        ("a box", cube(0.0, 2.0), 0.0, [4.0, 0.0]),
        ("at its very top", cube(0.0, 2.0), 1.0, [4.0, 0.0]),
        ("at its very foot", cube(0.0, 2.0), -1.0, [0.0, 0.0]),
        ("inside out", inside_out(cube(0.0, 2.0)), 0.0, [4.0, 0.0]),
        ("with a cavity", [cube(0.0, 2.0), inside_out(cube(0.0, 1.0))].concat(), 0.0, [3.0, 0.0]),
        ("two that overlap", [cube(0.0, 2.0), cube(1.0, 1.0)].concat(), 0.0, [4.5, 0.0]),
        ("with backs", [cube(0.0, 2.0), inside_out(cube(0.0, 2.0))].concat(), 0.0, [4.0, 0.0]),
        ("four walls", cube(0.0, 2.0)[2..].to_vec(), 0.0, [0.0, 8.0]),
        ("a box beside four walls", [cube(5.0, 1.0), cube(0.0, 2.0)[2..].to_vec()].concat(), 0.0, [1.0, 8.0]),
    ];
    for (name, faces, height, expected) in cases {
        let found = totals(document([of_faces(name, faces)]).scene(), &below_z(height));
        assert_eq!(found.map(|total| (total * 1e5).round() / 1e5), expected, "{name}");
    }
    let corner = Cut::filled(CutShape::Box { min: DVec3::splat(0.5), max: DVec3::splat(5.0) });
    assert!((totals(document([of_faces("", cube(0.0, 2.0))]).scene(), &corner)[0] - 0.75).abs() < 1e-6);
}

#[test]
fn the_fills_of_many_planes_add_up_to_the_volume() {
    const PLANES: u32 = 150;
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut node = object("", solid(Solid::ALL[rng.usize(..3)]), transform(&mut rng, 1.0));
        node.local.translation.x += 512_345.0 * (seed % 2) as f64;
        let volume = node.shape.as_ref().unwrap().mesh.volume(&node.local).unwrap();
        let (document, normal) = (document([node]), vector(&mut rng, 1.0).normalize());
        let bounds = document.scene().bounds();
        let step = bounds.diagonal() / f64::from(PLANES);
        let area_at = |plane: u32| {
            let point = bounds.center() + normal * (f64::from(plane) - f64::from(PLANES) / 2.0) * step;
            totals(document.scene(), &Cut::filled(CutShape::plane(point, normal)))[0]
        };
        let sum: f64 = (0..=PLANES).map(area_at).sum::<f64>() * step;
        assert!((sum / volume - 1.0).abs() < 0.005, "seed {seed}: {sum} for {volume}");
    }
}

#[test]
fn slices_follow_edits_as_a_new_scene_would_have_them() {
    let (mut document, mut rng) = (Document::new(random_model(2, 20)), Rng::with_seed(3));
    let cut = below_z(0.3);
    for _ in 0..80 {
        let plan = random_plan(&mut rng, &mut document);
        _ = document.execute(plan);
        let fresh = Document::new(document.scene().to_model());
        let [ours, theirs] = [&document, &fresh].map(|document| document.scene().slices(&cut));
        assert_eq!(ours.objects(), theirs.objects());
        assert!(ours.objects().into_iter().all(|id| ours.of(id) == theirs.of(id)));
    }
}

#[test]
fn a_fill_and_a_cut_line_are_picked_and_their_corners_snapped_to() {
    let wall = of_faces("Wall", box_faces(DVec3::ZERO, DVec3::splat(4.0)));
    let hidden = of_faces("Inside", box_faces(DVec3::NEG_Z, DVec3::ONE));
    let pipe = of_faces("Pipe", box_faces(DVec3::X, DVec3::new(0.4, 0.4, 2.0)));
    let fence = of_faces("Fence", box_faces(DVec3::X * 3.0, DVec3::new(1.0, 4.0, 4.0))[2..3].to_vec());
    let document = document([wall, hidden, pipe, fence, plain_panel("Floor", 9.0, -3.0)]);
    let (scene, mut cut) = (document.scene(), below_z(0.5));
    let name = |hit: Option<pluck_core::pick::Hit>| {
        hit.map(|hit| scene.name(hit.object).to_string()).unwrap_or_default()
    };

    let view = straight_view(scene).with_cut(Some(cut));
    let picker = Picker::new(scene, &view);
    assert_eq!([0, 10, 30].map(|x| name(picker.ray(MIDDLE + IVec2::X * x))), ["Wall", "Pipe", "Floor"]);
    assert_eq!(picker.ray(MIDDLE).unwrap().point, DVec3::Z * 0.5);
    assert_eq!([34, 30].map(|x| name(picker.on_cut_line(MIDDLE + IVec2::X * x, 1.5))), ["Fence", ""]);
    let corner = picker.snap(MIDDLE + IVec2::new(-19, 21), 3.0, &[SnapKind::Vertex], |_| true).unwrap();
    assert!(corner.point.abs_diff_eq(DVec3::new(-2.0, -2.0, 0.5), 1e-9));

    cut.is_filled = false;
    assert_eq!(name(Picker::new(scene, &view.with_cut(Some(cut))).ray(MIDDLE)), "Inside");
}

#[test]
fn a_project_keeps_a_section_of_any_shape() {
    let hollow = Cut { is_filled: false, ..below_z(1.0) };
    let others = [
        CutShape::plane(DVec3::ONE, DVec3::new(0.6, 0.8, 0.0)),
        CutShape::Box { min: DVec3::ZERO, max: DVec3::ONE },
    ];
    for cut in [below_z(1.0), hollow].into_iter().chain(others.map(Cut::filled)) {
        let viewpoint = Some(Viewpoint { cut: Some(cut), ..Viewpoint::default() });
        let model = Model { viewpoint, ..random_model(0, 1) };
        assert_eq!(round_trip(&model, "a.pluck").viewpoint.unwrap().cut, Some(cut));
    }
}
