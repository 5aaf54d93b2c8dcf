use pluck_core::camera::UpAxis;
use pluck_core::clash::{self, ClashKind, Search};
use pluck_core::geometry::Ray;
use pluck_core::measure::closest_points;
use pluck_core::ops::Solid;

use super::*;

fn pairs(meshes: &[PlacedMesh], clearance: f64) -> Vec<[usize; 2]> {
    let search = Search { clearance, ..Search::default() };
    clash::find(meshes, &search, &Progress::default()).list.iter().map(|clash| clash.meshes).collect()
}

fn all_pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(move |first| (first + 1..count).map(move |second| [first, second]))
}

fn triangles(placed: &PlacedMesh) -> Vec<[DVec3; 3]> {
    placed.triangles().collect()
}

/// Whether an edge of one pierces the other, or a corner of it is inside, for meshes in no special position.
fn reaches_into(one: &PlacedMesh, other: &PlacedMesh) -> bool {
    let (ours, theirs) = (triangles(one), triangles(other));
    let hits = |ray: Ray, reach: f64| {
        theirs
            .iter()
            .filter_map(|&corners| ray.meets_triangle(corners))
            .filter(|hit| (0.0..reach).contains(&hit.0))
            .count()
    };
    let is_inside = other.mesh.triangle_count() > 2
        && hits(Ray { origin: ours[0][0], direction: DVec3::new(0.3, 0.7, 0.2) }, 1e9) % 2 == 1;
    let pierces = |[a, b, c]: [DVec3; 3]| {
        [[a, b], [b, c], [c, a]]
            .iter()
            .any(|&[origin, to]| hits(Ray { origin, direction: to - origin }, 1.0) > 0)
    };
    is_inside || ours.into_iter().any(pierces)
}

#[test]
fn clashes_of_solids_in_any_position_are_those_that_brute_force_finds() {
    let ring = mesh_of(&mapped(&torus(12, 6, 0.1), |at| at * 0.3));
    let shapes = [Solid::Cube.mesh(UpAxis::Y), Solid::Plane.mesh(UpAxis::Y), ring].map(Arc::new);
    let (mut clashing, mut near) = (0, 0);
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let mut place = |index: usize| {
            let scale = DAffine3::from_scale(DVec3::splat([0.1, 1.0, 1.0, 2.5][index % 4]));
            let world =
                DAffine3::from_translation(MAP * (seed % 2) as f64) * transform(&mut rng, 1.6) * scale;
            PlacedMesh { mesh: shapes[rng.usize(..3)].clone(), world }
        };
        let meshes: Vec<_> = (0..16).map(&mut place).collect();
        let clash = |&[a, b]: &[usize; 2]| {
            reaches_into(&meshes[a], &meshes[b]) || reaches_into(&meshes[b], &meshes[a])
        };
        let expected: Vec<_> = all_pairs(16).filter(clash).collect();
        assert_eq!(pairs(&meshes, 0.0), expected, "seed {seed}");

        let is_near = |pair @ &[a, b]: &[usize; 2]| {
            expected.contains(pair)
                || closest_points(&meshes[a..=a], &meshes[b..=b])
                    .is_some_and(|[from, to]| from.distance(to) < 0.25)
        };
        let within: Vec<_> = all_pairs(16).filter(is_near).collect();
        assert_eq!(pairs(&meshes, 0.25), within, "seed {seed}");
        clashing += expected.len();
        near += within.len();
    }
    assert!(clashing > 100 && near > clashing + 40, "{clashing} {near}");
}

#[test]
fn shapes_on_one_grid_clash_only_if_they_share_a_cube() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut walk = |_| {
            let mut cells = vec![IVec3::from([0; 3].map(|_| rng.i32(0..3)))];
            for _ in 0..rng.usize(..14) {
                let next = cells[rng.usize(..cells.len())]
                    + IVec3::AXES[rng.usize(..3)] * if rng.bool() { 1 } else { -1 };
                if !cells.contains(&next) {
                    cells.push(next);
                }
            }
            cells
        };
        let shapes: Vec<_> = (0..8).map(&mut walk).collect();
        let motion = [DAffine3::IDENTITY, random_motion(&mut rng, DVec3::ZERO), random_motion(&mut rng, MAP)]
            [seed as usize % 3];
        let mut bake = |cells: &Vec<IVec3>| {
            let faces = baked(&voxel_faces(cells), &motion, &mut rng);
            placed(&if rng.u8(..4) == 0 { inside_out(faces) } else { faces })
        };
        let meshes: Vec<_> = shapes.iter().map(&mut bake).collect();
        let within = |reach: i32| {
            let are_near = |&[a, b]: &[usize; 2]| {
                shapes[a]
                    .iter()
                    .any(|one| shapes[b].iter().any(|other| (one - other).abs().max_element() <= reach))
            };
            all_pairs(8).filter(are_near).collect::<Vec<_>>()
        };
        assert_eq!(pairs(&meshes, 0.0), within(0), "seed {seed}");
        assert_eq!(pairs(&meshes, 1.0), within(1), "seed {seed}");
    }
}

#[test]
fn sheets_clash_where_they_cross_even_along_their_own_edges() {
    let sheet = |along: DVec3, from: i32| -> Faces {
        let strip = |step: i32| [along * f64::from(step), along * f64::from(step + 1)];
        (from..1).map(strip).map(|[a, b]| vec![a, b, b + DVec3::Z, a + DVec3::Z]).collect()
    };
    let clash = |one: &Faces, other: &Faces| !pairs(&[placed(one), placed(other)], 0.0).is_empty();
    let (floor, slanted) = (sheet(DVec3::X, -1), sheet(DVec3::new(1.0, 1.0, 0.0), -1));
    assert!(clash(&floor, &slanted));
    assert!(!clash(&slanted, &sheet(DVec3::Y, 0)) && !clash(&floor, &floor));
    let cube = |y: f64| box_faces(DVec3::new(0.0, y, 0.5), DVec3::splat(0.5));
    assert!(!clash(&floor, &cube(0.25)) && clash(&floor, &cube(0.249)));
    let open_box = box_faces(DVec3::ZERO, DVec3::splat(9.0))[1..].to_vec();
    assert!(!clash(&open_box, &cube(0.0)));
}

#[test]
fn a_search_tells_how_and_where_and_keeps_to_its_sets_and_its_limit() {
    let cube = |x: f64, side: f64| placed(&box_faces(DVec3::X * x, DVec3::splat(side)));
    let meshes = [cube(0.0, 0.2), cube(0.0, 2.0), cube(1.0, 1.0), cube(2.05, 1.0)];
    let search = Search { clearance: 0.1, between: Some([vec![1, 2], vec![0, 1, 3]]), ..Search::default() };
    let found = clash::find(&meshes, &search, &Progress::default());
    let kinds: Vec<_> = found.list.iter().map(|clash| (clash.meshes, clash.kind)).collect();
    assert_eq!(
        kinds,
        [([1, 0], ClashKind::Contains), ([2, 1], ClashKind::Overlap), ([2, 3], ClashKind::Near)]
    );
    assert!((found.list[2].gap - 0.05).abs() < 1e-9 && found.list[1].point.x == 1.0 && !found.is_capped);
    let lines = clash::meeting_lines(&[meshes[1].clone(), meshes[2].clone()], 0.0);
    assert!(
        lines.len() >= 4
            && lines.iter().flatten().all(|at| at.x == 1.0 && at.y.abs().max(at.z.abs()) > 0.499)
    );

    let (heap, search) = (vec![cube(0.0, 1.0); 3000], Search { limit: 500, ..Search::default() });
    let found = clash::find(&heap, &search, &Progress::default());
    assert!(found.is_capped && found.list.len() == 500);
}

#[test]
fn thin_slats_that_lie_across_each_other_only_touch_however_they_are_rounded() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let motion = random_motion(&mut rng, DVec3::ZERO);
        // An L of slats has no plane that parts it from the other.
        let bent = [
            box_faces(DVec3::ZERO, DVec3::new(2.0, 0.02, 0.02)),
            box_faces(DVec3::X * 1.5, DVec3::new(0.02, 1.0, 0.02)),
        ]
        .concat();
        for (sunk, expected) in [(0.0, 0), (0.002, 1)] {
            let across = box_faces(DVec3::new(0.3, 0.02 - sunk, 0.1), DVec3::new(0.02, 0.02, 2.0));
            let meshes = [&bent, &across].map(|faces| placed(&baked(faces, &motion, &mut rng)));
            assert_eq!(pairs(&meshes, 0.0).len(), expected, "seed {seed}");
        }
    }
}
