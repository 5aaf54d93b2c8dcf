//! Solids come out closed, and of their true size.

use std::f64::consts::{PI, TAU};

use pluck_core::format::{Fineness, ReadOptions};
use pluck_core::glam::{DAffine3, DQuat, DVec2};

use super::writer::Corner;
use super::*;

/// By Pappus's rule, over a fine polygon.
fn volume_of(profile: &[Corner]) -> f64 {
    let mut points = Vec::new();
    for (index, &(from, angle)) in profile.iter().enumerate() {
        let to = profile[(index + 1) % profile.len()].0;
        let centre = from.midpoint(to) + (to - from).perp() / 2.0 / (angle / 2.0).tan();
        points.push(from);
        points.extend(
            (1..500).filter(|_| angle != 0.0).map(|step| {
                centre + DVec2::from_angle(angle * f64::from(step) / 500.0).rotate(from - centre)
            }),
        );
    }
    points
        .iter()
        .zip(points.iter().cycle().skip(1))
        .map(|(from, to)| from.perp_dot(*to) * (from.x + to.x) * PI / 3.0)
        .sum()
}

fn random_frame(random: &mut fastrand::Rng) -> DAffine3 {
    let mut vector = || DVec3::new(random.f64(), random.f64(), random.f64()) * 6.0 - 3.0;
    DAffine3::from_rotation_translation(DQuat::from_scaled_axis(vector()), vector() * 100.0)
}

#[test]
fn turned_solids_are_closed_and_true_however_they_are_written() {
    let mut random = fastrand::Rng::with_seed(30);
    for case in 0..36 {
        let count = random.usize(4..8);
        let corner = |index: usize| {
            let way = DVec2::from_angle(TAU * (index as f64 + random.f64() * 0.3) / count as f64);
            (DVec2::X * 30.0 + way * (4.0 + random.f64()), [0.0, 0.0, 0.9, -0.5][random.usize(..4)])
        };
        let profile: Vec<Corner> = (0..count).map(corner).collect();
        let (mut file, style) = (Writer::new(), [Style::TwoRims, Style::Seam, Style::Free][case % 3]);
        file.frame = random_frame(&mut random);
        let faces = file.turned(&profile, style);
        assert_near(
            volume(&solid(file, &faces)),
            volume_of(&profile),
            0.01,
            &format!("{style:?} {profile:?}"),
        );
    }
}

#[test]
fn faces_close_at_tips_and_poles() {
    let corner = |radius: f64, height: f64, angle: f64| (DVec2::new(radius, height), angle);
    let profiles = [
        ("cone", vec![corner(0.0, 0.0, 0.0), corner(5.0, 0.0, 0.0), corner(0.0, 9.0, 0.0)]),
        ("spindle", vec![corner(0.0, -4.0, 0.0), corner(5.0, 0.0, 0.0), corner(0.0, 9.0, 0.0)]),
        ("ball", vec![corner(0.0, -5.0, PI), corner(0.0, 5.0, 0.0)]),
        (
            "most of a ball",
            vec![corner(0.0, -4.0, 0.0), corner(3.0, -4.0, PI - 0.75_f64.atan()), corner(0.0, 5.0, 0.0)],
        ),
        ("apple", vec![corner(0.0, -4.0, 4.0), corner(0.0, 4.0, 0.0)]),
        ("lemon", vec![corner(0.0, -4.0, 2.0), corner(0.0, 4.0, 0.0)]),
    ];
    let mut random = fastrand::Rng::with_seed(31);
    for (name, profile) in profiles {
        for style in [Style::TwoRims, Style::Seam, Style::Free] {
            let mut file = Writer::new();
            file.frame = random_frame(&mut random);
            let faces = file.turned(&profile, style);
            assert_near(
                volume(&solid(file, &faces)),
                volume_of(&profile),
                0.012,
                &format!("{name} {style:?}"),
            );
        }
    }
}

#[test]
fn a_ball_with_only_holes_for_rims_is_what_lies_between_them() {
    let (radius, depth) = (10.0_f64, 9.5_f64);
    let mut file = Writer::new();
    let (level, mut faces, mut rims) = (file.level(0.0), Vec::new(), Vec::new());
    for axis in [DVec3::X, DVec3::Y, DVec3::Z].into_iter().flat_map(|axis| [axis, -axis]) {
        let rim = file.circle(axis * depth, axis, (radius * radius - depth * depth).sqrt());
        let axes = file.axes(axis * depth, axis, axis.any_orthonormal_vector());
        let plane = file.add(format!("PLANE('',{axes})"));
        faces.push(file.face(&plane, true, &[vec![(&rim, true)]]));
        rims.push(rim);
    }
    let sphere = file.add(format!("SPHERICAL_SURFACE('',{level},10.)"));
    faces.push(file.face(&sphere, true, &Vec::from_iter(rims.iter().map(|rim| vec![(rim, false)]))));
    let cap = PI * (radius - depth).powi(2) * (2.0 * radius + depth) / 3.0;
    assert_near(volume(&solid(file, &faces)), 4.0 / 3.0 * PI * 1000.0 - 6.0 * cap, 0.005, "die");
}

#[test]
fn a_wall_that_is_thinner_than_the_chord_does_not_cross_itself() {
    let mut file = Writer::new();
    let (mut faces, mut rims) = (Vec::new(), Vec::new());
    for (centre, radius, is_outer) in [(DVec3::ZERO, 50.0, true), (DVec3::new(9.0, 0.43, 0.0), 40.98, false)]
    {
        let [lower, upper] =
            [0.0, 5.0].map(|height| file.circle(centre + DVec3::Z * height, DVec3::Z, radius));
        let axes = file.axes(centre, DVec3::Z, DVec3::X);
        let cylinder = file.add(format!("CYLINDRICAL_SURFACE('',{axes},{radius:?})"));
        faces.push(file.face(&cylinder, is_outer, &[vec![(&lower, is_outer)], vec![(&upper, !is_outer)]]));
        rims.push([lower, upper]);
    }
    for (end, is_top) in [(0, false), (1, true)] {
        let level = file.level(5.0 * end as f64);
        let plane = file.add(format!("PLANE('',{level})"));
        faces.push(file.face(
            &plane,
            is_top,
            &[vec![(&rims[0][end], is_top)], vec![(&rims[1][end], !is_top)]],
        ));
    }
    assert_near(volume(&solid(file, &faces)), PI * 5.0 * (2500.0 - 40.98 * 40.98), 0.005, "crescent");
}

#[test]
fn a_void_is_taken_away_whichever_way_it_is_written() {
    for flag in [".T.", ".F."] {
        let mut file = Writer::new();
        let outer = file.tube(0.0, 10.0, 10.0);
        file.frame = DAffine3::from_translation(DVec3::Z);
        let inner = file.tube(0.0, 5.0, 8.0);
        let (outer, inner) = (file.shell(&outer), file.shell(&inner));
        let void = file.add(format!("ORIENTED_CLOSED_SHELL('',*,{inner},{flag})"));
        let body = file.add(format!("BREP_WITH_VOIDS('',{outer},({void}))"));
        file.part("part", &[body]);
        assert_near(volume(&sound(&file.text())), PI * 800.0, 0.005, flag);
    }
}

#[test]
fn a_face_that_cannot_be_meshed_is_patched_and_named() {
    let mut file = Writer::new();
    let faces = file.tube(0.0, 5.0, 8.0);
    let body = file.solid(&faces);
    file.part("peg", &[body]);
    for broken in ["STRANGE_SURFACE(''", "CYLINDRICAL_SURFACE('',#9999,1.", "SPHERICAL_SURFACE('',#9,-1."] {
        let text = file.text().replacen("PLANE(''", broken, 1).replacen(
            "ADVANCED_FACE(''",
            "ADVANCED_FACE('foot'",
            1,
        );
        let model = read_as("a.stp", &text).unwrap();
        let [problem] = &model.problems[..] else { panic!("{:?}", model.problems) };
        assert!(
            problem.message.starts_with(&format!("in peg, the advanced face {} (foot) is patched", faces[0])),
            "{problem}"
        );
        assert!(text.lines().nth(problem.line.unwrap() as usize - 1).unwrap().contains("'foot'"));
        assert_near(volume(&model), PI * 200.0, 0.01, broken);
    }
}

#[test]
fn a_face_that_is_written_backwards_is_turned() {
    let mut file = Writer::new();
    let mut faces = file.tube(2.0, 5.0, 8.0);
    faces[1] = file.add(format!("ORIENTED_FACE('',*,{},.F.)", faces[1]));
    assert_near(volume(&solid(file, &faces)), PI * 21.0 * 8.0, 0.005, "tube");
}

#[test]
fn normals_are_the_surfaces_own_and_a_circle_has_its_true_extent() {
    let mut file = Writer::new();
    file.frame = DAffine3::from_rotation_z(0.123);
    let faces = file.tube(0.0, 5.0, 8.0);
    let model = solid(file, &faces);
    assert_box(&model, "part", [-5.0, -5.0, 0.0], [5.0, 5.0, 8.0]);
    let data = shape(&model, "part").mesh.data();
    for corner in 0..data.corners.len() {
        let (normal, outward) =
            (data.corner_normal(corner).unwrap().as_dvec3(), data.corner_position(corner).with_z(0.0) / 5.0);
        assert!(normal.abs_diff_eq(outward, 1e-6) || normal.abs().abs_diff_eq(DVec3::Z, 1e-6), "{normal}");
    }
}

#[test]
fn each_fineness_has_twice_the_sides() {
    let mut file = Writer::new();
    let faces = file.tube(0.0, 1.0, 40.0);
    let body = file.solid(&faces);
    file.part("pin", &[body]);
    let folder = Folder::new().with("a.stp", file.text());
    let sides = Fineness::ALL.map(|fineness| {
        let model = format::read_with(
            &folder.path("a.stp"),
            &ReadOptions { fineness, ..Default::default() },
            &Progress::default(),
        );
        shape(&model.unwrap(), "pin").mesh.data().positions.len() / 2
    });
    assert_eq!(sides, [16, 32, 64, 128]);
}

#[test]
fn a_surface_body_stays_open_and_an_offset_moves_it() {
    let mut file = Writer::new();
    let level = file.level(0.0);
    let sphere = file.add(format!("SPHERICAL_SURFACE('',{level},8.)"));
    let (offset, rim) =
        (file.add(format!("OFFSET_SURFACE('',{sphere},2.,.F.)")), file.circle(DVec3::ZERO, DVec3::Z, 10.0));
    let face = file.face(&offset, true, &[vec![(&rim, true)]]);
    let shell = file.add(format!("OPEN_SHELL('',({face}))"));
    let body = file.add(format!("SHELL_BASED_SURFACE_MODEL('',({shell}))"));
    file.part("dome", &[body]);
    let model = sound(&file.text());
    assert_near(area(&model), TAU * 100.0, 0.005, "dome");
    assert_box(&model, "dome", [-10.0, -10.0, 0.0], [10.0; 3]);
}

#[test]
fn facets_and_tessellated_shapes_are_read() {
    let corners = [DVec3::ZERO, DVec3::X * 6.0, DVec3::Y, DVec3::Z];
    let mut file = Writer::new();
    let mut faces = Vec::new();
    for triangle in [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]] {
        let points = triangle.map(|corner| file.point(corners[corner])).join(",");
        let ring = file.add(format!("POLY_LOOP('',({points}))"));
        let bound = file.add(format!("FACE_OUTER_BOUND('',{ring},.T.)"));
        faces.push(file.add(format!("FACE('',({bound}))")));
    }
    assert_near(volume(&solid(file, &faces)), 1.0, 1e-9, "facets");

    let mut file = Writer::new();
    let list = file.add("COORDINATES_LIST('',4,((0.,0.,0.),(6.,0.,0.),(0.,1.,0.),(0.,0.,1.)))");
    let bottom = file.add(format!("TRIANGULATED_FACE('',{list},3,((0.,0.,-1.)),$,(1,3,2),((1,2,3)))"));
    let rest = file.add(format!("COMPLEX_TRIANGULATED_FACE('',{list},4,(),$,(),((1,2,4,3)),((4,3,1)))"));
    let body = file.add(format!("TESSELLATED_SOLID('',({bottom},{rest}),$)"));
    file.part("part", &[body]);
    assert_near(volume(&sound(&file.text())), 1.0, 1e-9, "triangles");
}

#[test]
fn a_hole_has_its_diameter_even_as_a_spline() {
    for style in [Style::Seam, Style::Free] {
        let mut file = Writer::new();
        file.frame = random_frame(&mut fastrand::Rng::with_seed(32));
        let profile = [[3.3, 0.0], [9.0, 0.0], [7.0, 5.0], [3.3, 5.0]].map(|corner| (corner.into(), 0.0));
        let faces = file.turned(&profile, style);
        let mesh = shape(&solid(file, &faces), "part").mesh.clone();
        let faces = mesh.data().runs().map(|(_, polygons)| mesh.exact_face(polygons.start).unwrap());
        let cylinders: Vec<_> = faces
            .filter_map(|face| match face.surface {
                pluck_core::asset::ExactSurface::Cylinder { radius, .. } => {
                    Some(((radius * 1e9).round(), face.is_hollow))
                }
                _ => None,
            })
            .collect();
        assert_eq!(cylinders, [(3.3e9, true)], "{style:?}");
        assert_eq!(mesh.exact_edges().iter().filter(|edge| edge.centre.is_some()).count(), 4);
    }
}
