use pluck_core::document::TriangleBudget;
use pluck_core::faults::{FaultKind, Faults, LeastWall, why_no_solid};
use pluck_core::geometry::{Plane, distance_to_triangle};
use pluck_core::ops::{self, Boolean, NoSolid, Solid};

use super::*;

fn block(min: [f64; 3], max: [f64; 3]) -> Faces {
    let [min, max] = [min, max].map(DVec3::from);
    box_faces(min.midpoint(max), max - min)
}

fn moved(faces: &Faces, motion: &DAffine3) -> Faces {
    mapped(faces, |point| motion.transform_point3(point))
}

/// The volume of what is a solid as it stands, and also as an STL file would hold it.
fn printable_volume(mesh: &Mesh) -> f64 {
    let middle = if mesh.bounds().center().length() > 1e4 { mesh.bounds().center() } else { DVec3::ZERO };
    let rounded =
        |triangle| mesh.primitive_positions(triangle).map(|at| (at - middle).as_vec3().as_dvec3()).to_vec();
    let in_a_file = mesh_of(&(0..mesh.triangle_count()).map(rounded).collect::<Faces>());
    assert!(solid_volume(&in_a_file).is_some(), "it is closed in single precision");
    assert_eq!(why_no_solid(mesh, &|| true), None);
    solid_volume(mesh).expect("it is closed")
}

fn combined(parts: impl IntoIterator<Item = Shape>, boolean: Boolean) -> Result<Shape, NoSolid> {
    let parts: Vec<_> = parts.into_iter().map(|shape| (shape, DAffine3::IDENTITY)).collect();
    ops::combine(&parts, boolean, &|_| true, &mut Tally::default())
}

fn boolean(parts: &[&Faces], boolean: Boolean) -> f64 {
    match combined(parts.iter().map(|faces| shape_of(faces)), boolean) {
        Ok(shape) => printable_volume(&shape.mesh),
        Err(cause) => {
            assert_eq!(cause, NoSolid::Empty);
            0.0
        }
    }
}

fn made_solid(faces: &Faces) -> (Arc<Mesh>, Tally) {
    let mut tally = Tally::default();
    (ops::make_solid(&Arc::new(mesh_of(faces)), None, &|_| true, &mut tally).unwrap(), tally)
}

fn distance_to(mesh: &Mesh, point: DVec3) -> f64 {
    let each = (0..mesh.triangle_count())
        .map(|triangle| distance_to_triangle(point, mesh.primitive_positions(triangle)));
    each.fold(f64::INFINITY, f64::min)
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, share: f64) {
    assert!((found - wanted).abs() <= share * wanted.abs().max(1.0), "{found} is not {wanted}");
}

#[test]
fn booleans_of_curved_solids_keep_their_volume_identities() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let offset = MAP * (seed % 2) as f64;
        let [one, other] = [0; 2].map(|_| {
            let turn = DQuat::from_scaled_axis(vector(&mut rng, 3.0));
            let motion = DAffine3::from_rotation_translation(turn, offset + vector(&mut rng, 1.5));
            moved(&triangulated(&torus(16, 8, 0.1)), &motion)
        });
        let [first, second] = [&one, &other].map(|faces| solid_volume(&mesh_of(faces)).unwrap());
        let [union, rest, common] = [Boolean::Union, Boolean::Subtract, Boolean::Intersect]
            .map(|kind| boolean(&[&one, &other], kind));
        assert!(common > 0.0 && rest > 0.0);
        assert_near(union + common, first + second, 1e-6);
        assert_near(rest + common, first, 1e-6);
    }
}

#[test]
fn boxes_that_share_planes_edges_and_corners_give_the_cells_that_are_counted() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let spans: [[IVec3; 2]; 3] = [0; 3].map(|_| {
            let min = IVec3::from([0; 3].map(|_| rng.i32(0..3)));
            [min, min + IVec3::from([0; 3].map(|_| rng.i32(1..4)))]
        });
        // Upright; turned, so that no plane is exact; and turned at map coordinates.
        let motion = match seed % 3 {
            0 => DAffine3::IDENTITY,
            1 => DAffine3::from_quat(DQuat::from_scaled_axis(vector(&mut rng, 3.0))),
            _ => random_motion(&mut rng, MAP),
        };
        let blocks =
            spans.map(|[min, max]| moved(&block(min.as_dvec3().into(), max.as_dvec3().into()), &motion));
        let count = |is_in: fn([bool; 3]) -> bool| {
            let cells = (0..216).map(|cell| IVec3::new(cell % 6, cell / 6 % 6, cell / 36));
            cells
                .filter(|cell| is_in(spans.map(|[min, max]| cell.cmpge(min).all() && cell.cmplt(max).all())))
                .count() as f64
        };
        for (kind, wanted) in [
            (Boolean::Union, count(|[a, b, c]| a || b || c)),
            (Boolean::Subtract, count(|[a, b, c]| a && !b && !c)),
            (Boolean::Intersect, count(|[a, b, c]| a && b && c)),
        ] {
            let found = boolean(&blocks.each_ref(), kind);
            assert!(
                (found - wanted).abs() < 1e-4 * wanted.max(1.0),
                "seed {seed}: {kind:?} is {found}, not {wanted}"
            );
        }
    }
}

#[test]
fn a_flush_cutter_leaves_no_skin_and_a_flush_union_no_crack_though_the_file_is_rounded() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let turn = DAffine3::from_quat(DQuat::from_scaled_axis(vector(&mut rng, 3.0)));
        let written = |faces: Faces| {
            shape_of(&mapped(&faces, |point| (turn.transform_point3(point) * 1e6).round() / 1e6))
        };
        let wall = written(block([0.0; 3], [4.0, 3.0, 0.5]));
        let area = |other: Faces, kind| {
            let mesh = combined([wall.clone(), written(other)], kind).unwrap().mesh;
            printable_volume(&mesh);
            mesh.area(&DAffine3::IDENTITY)
        };
        assert_near(area(block([1.0, 1.0, 0.0], [2.0, 2.0, 0.5]), Boolean::Subtract), 31.0, 1e-4);
        assert_near(area(block([1.0, 1.0, 0.5], [2.0, 2.0, 1.5]), Boolean::Union), 35.0, 1e-4);
    }
}

#[test]
fn a_boolean_keeps_materials_texture_coordinates_colours_and_whole_polygons() {
    let (body, drill) = (block([0.0; 3], [4.0; 3]), block([1.0, 1.0, -1.0], [2.0, 2.0, 5.0]));
    let shape = combined([&body, &drill].map(with_attributes), Boolean::Subtract).unwrap();
    assert_near(printable_volume(&shape.mesh), 60.0, 1e-12);
    super::fixes::assert_has_attributes(&shape.mesh);
    let data = shape.mesh.data();
    assert_eq!((0..data.face_count()).filter(|&face| data.face(face).len() == 4).count(), 4);
    for face in 0..data.face_count() {
        let is_bore =
            data.face_bounds(face).size().z > 0.0 && data.face_bounds(face).size().truncate().length() < 2.0;
        assert_eq!(data.run_of(face).material >= 2, is_bore);
    }
}

#[test]
fn an_open_operand_is_refused_and_one_that_is_inside_out_is_not() {
    let (body, mut open) = (block([0.0; 3], [2.0; 3]), block([1.0; 3], [3.0; 3]));
    assert_eq!(boolean(&[&body, &inside_out(open.clone())], Boolean::Subtract), 7.0);
    open.pop();
    assert_eq!(combined([shape_of(&body), shape_of(&open)], Boolean::Union).err(), Some(NoSolid::Open));
}

#[test]
fn a_heap_of_damaged_parts_becomes_one_solid_with_the_volume_of_their_union() {
    for seed in 0..10 {
        let mut rng = Rng::with_seed(seed);
        let parts = [0; 3].map(|_| {
            let turn = DQuat::from_scaled_axis(vector(&mut rng, 3.0));
            let motion = DAffine3::from_rotation_translation(turn, vector(&mut rng, 1.0));
            moved(&triangulated(&torus(24, 10, 0.1)), &motion)
        });
        let mut heap = Faces::new();
        for face in parts.iter().flatten() {
            let turned = vec![face[0], face[2], face[1]];
            match rng.u8(..100) {
                0..3 => {}
                3..6 => heap.push(turned),
                6..9 => heap.extend([face.clone(), turned]),
                9 => heap.extend([face.clone(), vec![face[0], face[1], face[2] + vector(&mut rng, 0.3)]]),
                _ => heap.push(face.clone()),
            }
        }
        let (solid, tally) = made_solid(&heap);
        assert_near(printable_volume(&solid), boolean(&parts.each_ref(), Boolean::Union), 0.02);
        assert_eq!(tally.moved, 0.0, "seed {seed}");
    }
}

#[test]
fn inner_walls_and_buried_parts_go_and_a_sound_solid_or_cavity_stays_as_it_is() {
    let body = block([0.0; 3], [4.0; 3]);
    let wall =
        vec![[[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]].map(|[x, y]| DVec3::new(x, y, 3.0)).to_vec()];
    let (solid, _) = made_solid(&[body.clone(), wall, block([1.0; 3], [2.0; 3])].concat());
    assert_near(printable_volume(&solid), 64.0, 1e-12);
    assert_near(solid.area(&DAffine3::IDENTITY), 96.0, 1e-12);

    let hollow = Arc::new(mesh_of(&[body, inside_out(block([1.0; 3], [2.0; 3]))].concat()));
    assert!(Arc::ptr_eq(&ops::make_solid(&hollow, None, &|_| true, &mut Tally::default()).unwrap(), &hollow));
}

#[test]
fn a_crumb_that_hangs_on_by_a_corner_goes_and_a_small_loose_part_stays() {
    let (body, loose) = (block([0.0; 3], [4.0; 3]), block([-0.5; 3], [-0.48; 3]));
    let (solid, tally) = made_solid(&[body, block([4.0; 3], [4.02; 3]), loose].concat());
    assert!(tally.pieces == 2 && solid.bounds().min.x == -0.5 && solid.bounds().max.x < 4.001);
}

#[test]
fn a_sheet_gets_a_thickness_behind_it_and_a_terrain_a_base() {
    let sheet = mesh_of(&[vec![DVec3::ZERO, DVec3::X * 4.0, DVec3::new(4.0, 2.0, 0.0), DVec3::Y * 2.0]]);
    let solid = ops::make_solid(&Arc::new(sheet), Some(0.25), &|_| true, &mut Tally::default()).unwrap();
    assert_eq!((printable_volume(&solid), solid.bounds().min.z, solid.bounds().max.z), (2.0, -0.25, 0.0));

    let point = |x: u32, y: u32| DVec3::new(x.into(), y.into(), f64::from(x * y % 5) * 1.5);
    let cells = (0..100).map(|cell| (cell % 10, cell / 10));
    let terrain = triangulated(
        &cells
            .map(|(x, y)| vec![point(x, y), point(x + 1, y), point(x + 1, y + 1), point(x, y + 1)])
            .collect(),
    );
    let above_zero: f64 =
        terrain.iter().map(|face| face.iter().map(|corner| corner.z).sum::<f64>() / 6.0).sum();
    assert_near(printable_volume(&made_solid(&terrain).0), above_zero + 100.0 * 0.1, 1e-9);
}

#[test]
fn what_has_no_inside_at_all_is_wrapped_and_the_distance_is_told() {
    // Two sides of one flat strip, each divided in its own way, beside a box.
    let [a, b, c, d] = [[0.0, 0.0], [30.0, 0.0], [30.0, 1.0], [0.0, 1.0]].map(|[x, y]| DVec3::new(x, y, 0.0));
    let strip = vec![vec![a, b, c], vec![a, c, d], vec![b, a, d], vec![b, d, c]];
    let faces = [strip, block([-1.0; 3], [1.0; 3])].concat();
    let (solid, tally) = made_solid(&faces);
    assert!(printable_volume(&solid) > 8.0 && solid.bounds().max.x >= 30.0);
    let old = mesh_of(&faces);
    let farthest = solid.data().positions.iter().map(|&point| distance_to(&old, point)).fold(0.0, f64::max);
    assert!(farthest <= tally.moved * 1.05 && tally.moved < 0.31, "{farthest} and {}", tally.moved);
}

#[test]
fn a_hollow_solid_has_walls_of_the_thickness_and_a_thin_one_is_refused() {
    let body = Arc::new(mesh_of(&block([0.0; 3], [10.0, 6.0, 4.0])));
    let hollow = ops::hollow(&body, 0.5, &|_| true, &mut Tally::default()).unwrap();
    assert_near(printable_volume(&hollow), 240.0 - 9.0 * 5.0 * 3.0, 0.01);
    let inner =
        hollow.data().positions.iter().map(|&point| distance_to(&body, point)).filter(|&depth| depth > 0.0);
    assert!(inner.clone().count() >= 8 && inner.into_iter().all(|depth| (0.49..0.56).contains(&depth)));
    assert_eq!(ops::hollow(&body, 2.0, &|_| true, &mut Tally::default()).err(), Some(NoSolid::TooThin));

    let thin = |thickness: f64, scale: f64| {
        let least = LeastWall { thickness, world: DAffine3::from_scale(DVec3::splat(scale)) };
        Faults::of(&hollow, Some(least), &|| true).count(FaultKind::Thin)
    };
    assert!(thin(0.45, 1.0) == 0 && thin(0.6, 1.0) >= 12 && thin(0.6, 2.0) == 0);
}

#[test]
fn halves_are_closed_and_add_up() {
    for seed in 0..10 {
        let (mut rng, whole) = (Rng::with_seed(seed), Arc::new(mesh_of(&triangulated(&torus(24, 12, 0.0)))));
        // The first passes through vertices, and touches the bore.
        let plane = if seed == 0 {
            Plane::through(DVec3::X * 2.0, DVec3::X)
        } else {
            Plane::through(vector(&mut rng, 0.5), vector(&mut rng, 1.0).normalize())
        };
        let sum: f64 = ops::halves(&whole, plane, &|_| true)
            .iter()
            .map(|half| printable_volume(half.as_ref().unwrap()))
            .sum();
        assert_near(sum, solid_volume(&whole).unwrap(), 1e-5);
    }
}

#[test]
fn faces_that_cross_are_counted_and_those_that_touch_are_not() {
    let crossing = |other: Faces| {
        Faults::of(&mesh_of(&[block([0.0; 3], [2.0; 3]), other].concat()), None, &|| true)
            .count(FaultKind::Crossing)
    };
    assert_eq!(crossing(block([0.3, 0.5, 1.0], [1.5, 1.4, 3.0])), 5);
    assert_eq!(crossing(block([0.3, 0.5, 2.0], [1.5, 1.4, 3.0])), 0);
}

#[test]
fn a_filled_hole_follows_the_surface_round_it() {
    let ball = Solid::Sphere.mesh(Default::default());
    let middle = DVec3::new(0.3, 0.2, 0.35).normalize() / 2.0;
    let faces = (0..ball.triangle_count()).map(|triangle| ball.primitive_positions(triangle).to_vec());
    let mut document = plain(&faces.filter(|face| face[0].distance(middle) > 0.3).collect());
    assert_eq!(fix(&mut document, MeshFix::Repair).filled_holes, 1);
    let mended = shape_in(&document).mesh;
    assert_near(printable_volume(&mended), solid_volume(&ball).unwrap(), 0.003);
    assert!(distance_to(&mended, middle) < 0.02, "a flat cap would be 0.09 off");
}

#[test]
fn repair_mends_fins_shared_walls_and_pinches_and_tells_what_it_leaves() {
    let ring = triangulated(&torus(40, 20, 0.0));
    let fins = ring.iter().step_by(97).map(|face| vec![face[0], face[1], face[0] * 1.02]).collect();
    let mut rooms = [block([0.0; 3], [1.0; 3]), block([1.0, 0.0, 0.0], [2.0, 1.0, 1.0])].concat();
    rooms.remove(rooms.iter().position(|face| face.iter().all(|corner| corner.x == 1.0)).unwrap());
    let pinched =
        [block([0.0; 3], [1.0; 3]), block([1.0, 1.0, 0.0], [2.0, 2.0, 1.0]), block([-1.0; 3], [0.0; 3])]
            .concat();
    for (faces, volume) in [
        ([ring.clone(), fins].concat(), solid_volume(&mesh_of(&ring)).unwrap()),
        (rooms, 2.0),
        (pinched, 3.0),
    ] {
        let mut document = plain(&faces);
        assert_eq!(fix(&mut document, MeshFix::Repair).non_manifold_edges, 0);
        assert_near(printable_volume(&shape_in(&document).mesh), volume, 1e-4);
    }
    let mut overlapping =
        plain(&[block([0.0; 3], [2.0; 3]), block([0.3, 0.5, 1.0], [1.5, 1.4, 3.0])].concat());
    assert_eq!(fix(&mut overlapping, MeshFix::Repair).crossing_faces, 5);
}

#[test]
fn a_simplified_thin_shell_stays_within_its_limit_and_does_not_cross_itself() {
    let outer = triangulated(&torus(60, 30, 0.1));
    let inner = inside_out(mapped(&outer, |point| point.lerp(point.with_y(0.0).normalize() * 3.0, 0.01)));
    let mut document = plain(&[outer, inner].concat());
    let old = shape_in(&document).mesh;
    fix(&mut document, MeshFix::Simplify(TriangleBudget::Share(0.5)));
    let new = shape_in(&document).mesh;
    assert!(new.triangle_count() < old.triangle_count());
    assert_near(printable_volume(&new), solid_volume(&old).unwrap(), 0.06);
    let limit = 0.016 * old.bounds().size().max_element();
    assert!(old.data().positions.iter().step_by(7).all(|&point| distance_to(&new, point) <= limit));
}

#[test]
fn a_cancelled_solid_stops() {
    let heap = Arc::new(mesh_of(&[block([0.0; 3], [2.0; 3]), block([1.0; 3], [3.0; 3])].concat()));
    assert_eq!(
        ops::make_solid(&heap, None, &|_| false, &mut Tally::default()).err(),
        Some(NoSolid::Cancelled)
    );
}

#[test]
fn a_fine_textured_ring_is_simplified_to_its_share_and_stays_a_solid() {
    let mut document = holding(with_attributes(&triangulated(&torus(240, 120, 0.3))));
    fix(&mut document, MeshFix::Simplify(TriangleBudget::Share(0.1)));
    let simpler = shape_in(&document).mesh;
    assert!(simpler.triangle_count() < 6400 && printable_volume(&simpler) > 0.0);
}
