//! What the statements of geometry give, and what is kept of faulty ones.

use std::f64::consts::TAU;

use pluck_core::asset::{CornerIndices, Primitive, Smoothing};
use pluck_core::glam::{Vec2, Vec3};

use super::*;

#[test]
fn a_mesh_keeps_only_its_own_vertices_in_their_order() {
    let far_apart = format!("v 9 9 9\n{QUAD}{}v 7 7 7\n", "v 8 8 8\n".repeat(100));
    for other in ["", "o Other\nf 1 2 3\n"] {
        let model = obj(format!("{far_apart}o A\nf 106 4 2\n{other}"));
        assert_eq!(first_mesh(&model).positions, [DVec3::ZERO, DVec3::new(2.0, 1.0, 0.0), DVec3::splat(7.0)]);
        assert_eq!(first_mesh(&model).corners, [2, 1, 0]);
    }
}

#[test]
fn attributes_stay_with_their_corners_in_mixed_faces() {
    let model = obj(format!("{QUAD}vt 0 0\nvt .5 1\nvn 0 0 1\nf 1 2 3\nf 1/2 3/1 4/2\nf 1//1 2//1 4//1\n"));
    let mesh = first_mesh(&model);
    assert_eq!(
        [0, 3, 4, 6].map(|corner| mesh.corner_uv(corner)),
        [None, Some(Vec2::new(0.5, 1.0)), Some(Vec2::ZERO), None]
    );
    assert_eq!([0, 3, 6].map(|corner| mesh.corner_normal(corner)), [None, None, Some(Vec3::Z)]);
}

#[test]
fn indices_that_line_up_are_not_stored() {
    let model = obj(format!("{QUAD}{}f 1/1 2/2 3/3\nf -4/-4 -2/-2 -1/-1\n", "vt 0 0\n".repeat(4)));
    assert_eq!(first_mesh(&model).corner_uvs, CornerIndices::SameAsPosition);
    assert!(first_mesh(&model).face_ends.is_empty());
}

#[test]
fn smoothing_follows_its_statements() {
    let model = obj(format!(
        "{QUAD}f 1 2 3\ns 4\nf 1 2 3\ns 0\nf 1 2 3\ns on\nf 1 2 3\ns off\n# pluck:s unstated\nf 1 2 3\n"
    ));
    let runs: Vec<_> = first_mesh(&model).face_runs.iter().map(|run| run.smoothing).collect();
    assert_eq!(
        runs,
        [Smoothing::Unstated, Smoothing::Group(4), Smoothing::Off, Smoothing::Group(1), Smoothing::Unstated]
    );
}

#[test]
fn vertex_colours_come_in_several_forms() {
    let colors = |vertices: &str| first_mesh(&obj(format!("{vertices}\nf 1 2 3\n"))).colors.clone();
    let red = [1.0, 0.0, 0.0, 1.0];
    assert_eq!(
        colors("v 0 0 0 255 0 0\nv 1 0 0\nv 0 1 0 51 0 0 51"),
        [red, MeshData::NO_COLOR, [0.2, 0.0, 0.0, 0.2]]
    );
    assert_eq!(colors("v 0 0 0 1 0 0\nv 1 0 0 1 0 0 .5\nv 0 1 0 1 0 0"), [red, [1.0, 0.0, 0.0, 0.5], red]);
    assert_eq!(
        colors("v 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ffff000000ff0000\n#MRGB ff000033"),
        [red, red, [0.0, 0.0, 0.2, 1.0]]
    );
    assert!(colors("v 0 0 0 0 0 -1\nv 1 0 0 0 0 1\nv 0 1 0 0 1 0").is_empty(), "those are normals");
}

#[test]
fn lines_and_points_share_the_object_with_faces() {
    let model = obj(format!("{QUAD}v 5 5 5\nl 1/1 2/1 5/1\nf 1 2 3\np 4 5\n"));
    let counts = [Primitive::Triangle, Primitive::Line, Primitive::Point]
        .map(|kind| first_shape(&model).mesh.count(kind));
    assert_eq!(counts, [1, 2, 2]);
    assert_eq!(first_mesh(&model).lines[0].positions[..], [0, 1, 4]);
}

#[test]
fn bad_indices_are_counted_and_tied_to_their_object() {
    let model = obj(format!(
        "{QUAD}o A\nf 1 2 3\no B\nf 1 2 3 4\nf 1 2 9\nf 1 2 4000000000\nf 0 1 2\nf -9 1 2\nf 1/7 2/7 3/7\nf 1 2\nf 1 2 x\n"
    ));
    assert_eq!(outline(&model), ["A:1", "B:3"]);
    let expected = [
        (Some(9), "vertex 9, but the file has 4"),
        (Some(13), "texture coordinate 7"),
        (Some(14), "too few"),
        (Some(15), "whole number"),
    ];
    assert_problems(&model, &expected);
    assert_eq!((model.problems[0].count, model.problems[0].node), (4, Some(2)));
}

#[test]
fn a_bad_vertex_keeps_its_number_and_blames_its_user() {
    let model = obj(format!("v 1e99 0 0\n{QUAD}o A\nf 2 3 4\no B\nf 1 2 3\nf 2 3 4 5\n"));
    assert_eq!(area(&model), 3.0);
    assert_problems(&model, &[(Some(1), "not a usable position")]);
    assert_eq!(model.problems[0].node, Some(2));
}

#[test]
fn a_file_that_counts_from_zero_is_read_that_way() {
    let model = obj(format!("{QUAD}f 1 2 3\nf 0 1 3\n"));
    assert_eq!(first_mesh(&model).corners, [1, 2, 3, 0, 1, 3]);
    assert_problems(&model, &[(Some(6), "count from 0")]);
}

#[test]
fn free_form_geometry_is_reported_once() {
    let curve = "cstype bspline\ndeg 3\ncurv 0 1 1 2 3 4\nparm u 0 1\nend\n";
    let model = obj(format!("{QUAD}f 1 2 3\n{curve}{curve}"));
    assert_problems(&model, &[(Some(8), "free-form")]);
    assert_eq!(model.problems[0].count, 2);
}

/// One face through `corners`.
fn polygon(corners: &[[f64; 2]]) -> Model {
    let vertices: String = corners.iter().map(|[x, y]| format!("v {x} {y} 0\n")).collect();
    let indices: String = (1..=corners.len()).map(|corner| format!(" {corner}")).collect();
    obj(format!("{vertices}f{indices}\n"))
}

fn ring(count: u32, radius: impl Fn(f64) -> f64) -> impl DoubleEndedIterator<Item = [f64; 2]> {
    let angles = (0..count).map(move |corner| TAU * f64::from(corner) / f64::from(count));
    angles.map(move |angle| [radius(angle) * angle.cos(), radius(angle) * angle.sin()])
}

#[test]
fn a_concave_polygon_of_100_000_corners_opens() {
    let model = polygon(&ring(100_000, |angle| 1.0 + 0.5 * (50.0 * angle).sin()).collect::<Vec<_>>());
    assert_eq!(triangles(&model), 99_998);
    assert!((area(&model) - TAU / 2.0 * 1.125).abs() < 1e-4);
}

#[test]
fn a_polygon_keeps_the_hole_that_its_outline_cuts_in_to() {
    for count in [100, 3000] {
        let outer = ring(count, |_| 2.0).chain([[2.0, 0.0], [1.0, 0.0]]);
        let model = polygon(&outer.chain(ring(count, |_| 1.0).rev()).collect::<Vec<_>>());
        assert!((area(&model) - 1.5 * TAU).abs() < 0.01, "{count} corners");
    }
}

#[test]
fn a_polygon_that_is_tangled_or_flat_keeps_its_count() {
    let mut rng = fastrand::Rng::with_seed(1);
    for [width, height] in [[1, 1], [50, 1], [4, 4], [40, 40], [1 << 20, 1 << 20]] {
        let corners = (0..2500).map(|_| [rng.u32(0..width), rng.u32(0..height)].map(f64::from));
        assert_eq!(triangles(&polygon(&corners.collect::<Vec<_>>())), 2498);
    }
}
