//! Volumes, shortest distances, snapping, and measurements that follow their objects.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DVec3, IVec2};
use pluck_core::asset::{Mesh, MeshData, Shape, Smoothing};
use pluck_core::camera::{Camera, UpAxis};
use pluck_core::component::{Measurement, MeasurementKind, SavedView};
use pluck_core::document::{Combine, Document, Planned};
use pluck_core::format::{self, Progress};
use pluck_core::measure::{PlacedMesh, closest_points};
use pluck_core::ops::Solid;
use pluck_core::pick::{Picker, SnapKind};

use crate::scenes::*;

pub type Faces = Vec<Vec<DVec3>>;

/// Those of a box, looking outward.
pub fn box_faces(center: DVec3, size: DVec3) -> Faces {
    let mesh = Solid::Cube.mesh(UpAxis::Y);
    let corners = |face| {
        mesh.data().face(face).map(|corner| center + mesh.data().corner_position(corner) * size).collect()
    };
    (0..6).map(corners).collect()
}

pub fn inside_out(faces: Faces) -> Faces {
    faces.into_iter().map(|face| face.into_iter().rev().collect()).collect()
}

/// No two faces share a position.
pub fn mesh_of(faces: &[Vec<DVec3>]) -> Mesh {
    let mut data = MeshData::default();
    for face in faces {
        let start = data.positions.len() as u32;
        data.positions.extend(face);
        data.push_face(&Vec::from_iter(start..data.positions.len() as u32), 0, Smoothing::Off);
    }
    Mesh::new(data).unwrap()
}

pub fn shape_of(faces: &[Vec<DVec3>]) -> Shape {
    unpainted(mesh_of(faces))
}

pub fn placed(faces: &[Vec<DVec3>]) -> PlacedMesh {
    PlacedMesh { mesh: Arc::new(mesh_of(faces)), world: DAffine3::IDENTITY }
}

#[test]
fn a_volume_is_judged_by_position_and_is_none_for_an_open_mesh() {
    let size = DVec3::new(1.0, 2.0, 3.0);
    for center in [DVec3::ZERO, DVec3::new(85_000.0, 447_000.0, 12.0)] {
        let (cube, mut rng) = (box_faces(center, size), Rng::with_seed(1));
        let small = |center| box_faces(center, DVec3::splat(0.5));
        let rounded =
            cube.iter().map(|face| face.iter().map(|&at| at + vector(&mut rng, 1e-6)).collect()).collect();
        let [a, b, c, d] = cube[0][..] else { panic!("a side has four corners") };
        let halves = vec![vec![a, a.midpoint(b), c.midpoint(d), d], vec![a.midpoint(b), b, c, c.midpoint(d)]];
        let cases = [
            ("seams", cube.clone(), Some(6.0)),
            ("rounding", rounded, Some(6.0)),
            ("T-junctions", [halves, cube[1..].to_vec()].concat(), Some(6.0)),
            ("inside out", inside_out(cube.clone()), Some(6.0)),
            ("two flipped faces", [inside_out(cube[..2].to_vec()), cube[2..].to_vec()].concat(), Some(6.0)),
            ("faces with backs", [cube.clone(), inside_out(cube.clone())].concat(), Some(6.0)),
            ("a cavity", [cube.clone(), inside_out(small(center))].concat(), Some(5.875)),
            (
                "a second piece inside out",
                [cube.clone(), inside_out(small(center + 9.0))].concat(),
                Some(6.125),
            ),
            ("two face to face", [cube.clone(), box_faces(center + DVec3::X, size)].concat(), Some(12.0)),
            ("no lid", cube[1..].to_vec(), None),
            ("a tube", cube[2..].to_vec(), None),
            ("a sheet with a back", [cube[..1].to_vec(), inside_out(cube[..1].to_vec())].concat(), None),
            ("a loose sheet beside it", [cube.clone(), small(center + 9.0)[..1].to_vec()].concat(), None),
        ];
        for (name, faces, expected) in cases {
            let volume = mesh_of(&faces).volume(&DAffine3::from_scale(DVec3::new(-2.0, 1.0, 1.0)));
            assert_eq!(volume.map(|volume| (volume * 500.0).round() / 1000.0), expected, "{name}");
        }
    }
}

#[test]
fn no_points_of_two_meshes_are_nearer_than_the_closest() {
    let samples = |placed: &PlacedMesh, rng: &mut Rng| -> Vec<DVec3> {
        let sample = |_| {
            let [a, b, c] = placed.mesh.primitive_positions(rng.u32(..placed.mesh.triangle_count()));
            let mut share = || (rng.f64() * 1.6 - 0.3).clamp(0.0, 1.0);
            placed.world.transform_point3(a.lerp(b, share()).lerp(c, share()))
        };
        (0..400).map(sample).collect()
    };
    let mut touching = 0;
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut place =
            || PlacedMesh { mesh: solid(Solid::ALL[rng.usize(..4)]).mesh, world: transform(&mut rng, 1.3) };
        let sides = [place(), place()];
        let found = closest_points(&sides[..1], &sides[1..]).unwrap();
        let [one, other] = [0, 1].map(|side| samples(&sides[side], &mut rng));
        let sampled =
            one.iter().flat_map(|a| other.iter().map(|b| a.distance(*b))).fold(f64::INFINITY, f64::min);
        assert!(found[0].distance(found[1]) <= sampled + 1e-9, "seed {seed}");
        for (point, side) in found.into_iter().zip(&sides) {
            let dot = PlacedMesh {
                mesh: strokes("", &[point], false).shape.unwrap().mesh,
                world: DAffine3::IDENTITY,
            };
            let [_, on_surface] = closest_points(&[dot], std::slice::from_ref(side)).unwrap();
            assert!(point.distance(on_surface) < 1e-7, "seed {seed}: the point is not on its mesh");
        }
        touching += usize::from(found[0] == found[1]);
    }
    assert!((3..37).contains(&touching), "{touching} pairs touched");
}

#[test]
fn crossed_bars_are_nearest_between_their_vertices() {
    let bar = |center, size| [placed(&box_faces(center, size))];
    let (low, high) =
        (bar(DVec3::ZERO, DVec3::new(9.0, 1.0, 1.0)), bar(DVec3::Y * 3.0, DVec3::new(1.0, 1.0, 9.0)));
    let [from, to] = closest_points(&low, &high).unwrap();
    assert!((to - from).abs_diff_eq(DVec3::Y * 2.0, 1e-12));
}

#[test]
fn snapping_finds_vertices_then_the_middles_of_edges_then_the_surface() {
    let document = document([plain_panel("Front", 4.0, 1.0), plain_panel("Behind", 3.0, 0.0)]);
    let (scene, all) = (document.scene(), [SnapKind::Vertex, SnapKind::Midpoint, SnapKind::Surface]);
    let (view, front) = (straight_view(scene), find(scene, "Front"));
    let snap = |x: i32, y: i32, with_front: bool| {
        let found = Picker::new(scene, &view)
            .snap(MIDDLE + IVec2::new(x, -y), 3.0, &all, |id| with_front || id != front);
        found.map(|snap| (snap.kind, (snap.point * 10.0).round().to_array(), snap.normal))
    };
    assert_eq!(snap(22, 19, true), Some((SnapKind::Vertex, [20.0, 20.0, 10.0], None)));
    assert_eq!(snap(1, 21, true), Some((SnapKind::Midpoint, [0.0, 20.0, 10.0], None)));
    // Neither a quad's diagonal, nor a vertex that is covered.
    assert_eq!(snap(1, 0, true), Some((SnapKind::Surface, [1.0, 0.0, 10.0], Some(DVec3::Z))));
    assert_eq!(snap(14, 14, true).unwrap().0, SnapKind::Surface);
    assert_eq!(snap(14, 14, false), Some((SnapKind::Vertex, [15.0, 15.0, 0.0], None)));
    assert_eq!(snap(40, 0, true), None);
}

fn measured() -> Document {
    let mut document = document([plain_panel("Near", 2.0, 1.0), plain_panel("Far", 4.0, -1.0)]);
    let scene = document.scene();
    let anchors = [(DVec3::ONE, "Near"), (DVec3::NEG_ONE, "Far")]
        .map(|(at, name)| scene.anchor(at, Some(find(scene, name))));
    let measurement = Measurement::new(MeasurementKind::Distance, anchors.into());
    document.execute(document.plan_measurement("Span", measurement)).unwrap();
    document
}

fn points(document: &Document) -> Vec<DVec3> {
    let (scene, id) = (document.scene(), find(document.scene(), "Span"));
    scene.anchor_points(id, &scene.component(id).unwrap())
}

fn act(document: &mut Document, name: &str, plan: fn(&Document) -> Planned) {
    document.select([find(document.scene(), name)], Combine::Replace);
    document.execute(plan(document)).unwrap();
}

#[test]
fn a_measurement_follows_its_objects_and_stays_where_one_was_deleted() {
    let mut document = measured();
    let step = |document: &Document| document.plan_transform("Move", DAffine3::from_translation(DVec3::X));
    act(&mut document, "Near", |document| document.plan_group(None));
    act(&mut document, "Group", step);
    act(&mut document, "Group", Document::plan_ungroup);
    act(&mut document, "Near", step);
    let moved = [DVec3::new(3.0, 1.0, 1.0), DVec3::NEG_ONE];
    assert_eq!(points(&document), moved);

    let copy = document.scene().copy(&[find(document.scene(), "Span")]);
    let mut other = Document::default();
    other.execute(other.plan_paste(copy)).unwrap();
    assert_eq!(points(&other), moved);

    act(&mut document, "Near", Document::plan_delete);
    assert_eq!(points(&document), moved);
    document.undo();
    act(&mut document, "Near", step);
    assert_eq!(points(&document)[0].x, 4.0);
}

#[test]
fn measurements_and_views_are_in_a_project_and_in_no_export() {
    let (mut document, folder) = (measured(), tempfile::tempdir().unwrap());
    let mut view = SavedView::new(Camera::default(), "clay");
    view.hidden.push(find(document.scene(), "Far"));
    document.execute(document.plan_views(vec![("Plan", view.clone())])).unwrap();
    let (model, progress) = (document.scene().to_model(), Progress::default());
    for ending in ["pluck", "glb", "obj", "3mf"] {
        let path = folder.path().join("a").with_extension(ending);
        let notes = format::write(&model, &path, &Default::default(), &progress).unwrap().notes.concat();
        let read = Document::new(format::read(&path, &progress).unwrap());
        let names = names(read.scene(), read.scene().nodes()).concat();
        let is_project = ending == "pluck";
        assert_eq!(
            ["Span", "Measurements", "Plan"].map(|name| names.contains(name)),
            [is_project; 3],
            "{ending}"
        );
        assert_eq!(notes.contains("kept only in a project"), !is_project);
        if is_project {
            assert_eq!(points(&read), points(&document));
            assert_eq!(*read.scene().component::<SavedView>(find(read.scene(), "Plan")).unwrap(), view);
        }
    }
}
