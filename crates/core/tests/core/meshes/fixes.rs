use pluck_core::camera::{Cut, CutShape};
use pluck_core::document::{Combine, Refusal, TriangleBudget};
use pluck_core::geometry::{Frustum, Plane};
use pluck_core::ops::Solid;

use super::faults::counts;
use super::*;

/// Every corner has the texture coordinate and the colour of its place.
pub(super) fn assert_has_attributes(mesh: &Mesh) {
    assert_has_attributes_where(mesh, |_| true);
}

fn assert_has_attributes_where(mesh: &Mesh, is_wanted: impl Fn(DVec3) -> bool) {
    let data = mesh.data();
    for corner in (0..data.corners.len()).filter(|&corner| is_wanted(data.corner_position(corner))) {
        let at = data.corner_position(corner);
        assert!(data.corner_uv(corner).unwrap().abs_diff_eq(uv_at(at), 1e-3), "{at}");
        assert!((data.colors[data.corners[corner] as usize][0] - (at.x as f32 / 10.0 + 0.5)).abs() < 1e-3);
    }
}

#[test]
fn repair_makes_a_damaged_solid_watertight_with_its_volume() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let quads = torus(40, 20, 0.15);
        let sound = if seed % 2 == 0 { triangulated(&quads) } else { quads };
        let sound = baked(&sound, &random_motion(&mut rng, MAP * (seed % 3 / 2) as f64), &mut rng);
        let mut damaged = Faces::new();
        for face in &sound {
            let turned = face[..1].iter().chain(face[1..].iter().rev()).copied().collect::<Vec<_>>();
            match rng.u8(..100) {
                0..6 => {}
                6..20 => damaged.push(turned),
                20 => damaged.extend([face.clone(), face.clone()]),
                21 => damaged.extend([turned, face.clone()]),
                _ => damaged.push(face.clone()),
            }
        }
        let mut document = plain(&if seed % 5 == 0 { inside_out(damaged) } else { damaged });
        let tally = fix(&mut document, MeshFix::Repair);
        let (mesh, volume) = (shape_in(&document).mesh, solid_volume(&mesh_of(&sound)).unwrap());
        assert_eq!(counts(&mesh), ([0; 6], true), "seed {seed}");
        assert!((solid_volume(&mesh).unwrap() / volume - 1.0).abs() < 0.005, "seed {seed}");
        assert!(tally.filled_holes > 10 && tally.open_holes == 0);
        assert_eq!(fix(&mut document, MeshFix::Repair).changed_objects, 0);
        assert_eq!(document.undo_count(), 1);
    }
}

#[test]
fn a_ragged_opening_is_closed_and_the_rest_stays_as_it_was() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let (middle, reach) = (torus(1, 1, 0.0)[0][0], 1.2 + rng.f64());
        let mut faces = triangulated(&torus(60, 30, 0.1));
        faces.retain(|face| {
            (face[0] + face[1] + face[2]).distance(middle * 3.0) / 3.0 > reach + rng.f64() * 0.08
        });
        let mut document = holding(with_attributes(&faces));
        let before = shape_in(&document);
        fix(&mut document, MeshFix::DropSpecks(Some(1.0)));
        fix(&mut document, MeshFix::FillHoles(None));
        let after = shape_in(&document);
        assert!(solid_volume(&after.mesh).is_some_and(|volume| volume > 30.0), "seed {seed}");
        assert_eq!(after.materials, before.materials);
        // A cap's own vertices get what is under them in the plane of its rim.
        let is_old = |at: DVec3| before.mesh.data().positions.contains(&at);
        assert_has_attributes_where(&after.mesh, |at| at.distance(middle) > 2.5 || is_old(at));
    }
}

#[test]
fn holes_are_filled_up_to_a_size_and_a_flat_sheet_keeps_its_rim() {
    let mut faces = torus(40, 20, 0.0);
    [300, 121, 120, 101, 100].into_iter().for_each(|face| _ = faces.remove(face));
    let mut document = plain(&faces);
    let tally = fix(&mut document, MeshFix::FillHoles(Some(0.7)));
    assert_eq!([tally.filled_holes, tally.open_holes], [1, 1]);
    assert_eq!((0..faces.len()).map(|face| shape_in(&document).mesh.data().face(face).len()).min(), Some(4));

    let ring: Vec<_> =
        (0..9).filter(|&cell| cell != 4).map(|cell| IVec3::new(cell % 3, 0, cell / 3)).collect();
    let floor: Faces =
        voxel_faces(&ring).into_iter().filter(|face| face.iter().all(|at| at.y == 1.0)).collect();
    let mut document = plain(&floor);
    let tally = fix(&mut document, MeshFix::Repair);
    assert_eq!([tally.filled_holes, tally.open_holes], [1, 1]);
    assert_eq!(shape_in(&document).mesh.area(&DAffine3::IDENTITY), 9.0);

    let mut tray = plain(&box_faces(DVec3::ZERO, DVec3::new(10.0, 10.0, 0.2))[1..].to_vec());
    fix(&mut tray, MeshFix::Repair);
    assert!((solid_volume(&shape_in(&tray).mesh).unwrap() - 20.0).abs() < 1e-9);
}

#[test]
fn repair_closes_t_junctions_and_makes_touching_solids_one() {
    let mut cube = box_faces(DVec3::ZERO, DVec3::ONE);
    let [a, b, c, d] = cube.remove(0)[..] else { panic!("it is a quad") };
    let halves = vec![vec![a, a.midpoint(b), c.midpoint(d), d], vec![a.midpoint(b), b, c, c.midpoint(d)]];
    let with_sliver = [cube.clone(), halves.clone(), vec![vec![a, b, a.midpoint(b)]]].concat();
    let pair = [box_faces(DVec3::ZERO, DVec3::ONE), box_faces(DVec3::X, DVec3::ONE)].concat();
    let mut turned = pair.clone();
    turned[6..].iter_mut().for_each(|face| face.rotate_left(1));
    let pairs = [triangulated(&pair), triangulated(&turned), pair].map(|faces| (faces, 2.0));
    for (faces, volume) in [([cube, halves].concat(), 1.0), (with_sliver, 1.0)].into_iter().chain(pairs) {
        let mut document = plain(&faces);
        assert_eq!(fix(&mut document, MeshFix::Repair).filled_holes, 0);
        let mesh = shape_in(&document).mesh;
        assert_eq!(counts(&mesh), ([0; 6], true));
        assert!((solid_volume(&mesh).unwrap() - volume).abs() < 1e-12);
    }
}

#[test]
fn welding_shares_positions_and_bridges_a_gap_of_the_given_size() {
    let mut rng = Rng::with_seed(1);
    let shake = |face: &Vec<DVec3>| face.iter().map(|&at| at + vector(&mut rng, 0.003)).collect();
    let mut document = plain(&box_faces(DVec3::ZERO, DVec3::ONE).iter().map(shake).collect());
    assert_eq!(fix(&mut document, MeshFix::Weld(None)).changed_objects, 0);
    fix(&mut document, MeshFix::Weld(Some(0.02)));
    let mesh = shape_in(&document).mesh;
    assert!(
        mesh.data().positions.len() == 8 && mesh.data().face_count() == 6 && solid_volume(&mesh).is_some()
    );
}

#[test]
fn a_face_that_is_turned_keeps_a_normal_that_points_outward() {
    let mut faces = box_faces(DVec3::ZERO, DVec3::ONE);
    faces[..2].iter_mut().for_each(|face| face.reverse());
    let mut data = mesh_of(&faces).data().clone();
    // The first face's normals went with its corners, and the second's stayed right.
    let normal = |(index, at): (usize, &DVec3)| at.normalize().as_vec3() * if index < 4 { -1.0 } else { 1.0 };
    data.normals = data.positions.iter().enumerate().map(normal).collect();
    data.corner_normals = CornerIndices::SameAsPosition;
    let mut document = holding(unpainted(Mesh::new(data).unwrap()));
    assert_eq!(fix(&mut document, MeshFix::Orient).flipped_faces, 2);
    let mesh = shape_in(&document).mesh;
    assert!((0..24).all(|at| {
        mesh.data().corner_normal(at).unwrap().dot(mesh.data().corner_position(at).as_vec3()) > 0.0
    }));
    assert!((solid_volume(&mesh).unwrap() - 1.0).abs() < 1e-12);
}

/// By cones from a point of the plane, to which the cap adds nothing.
fn volume_inside(mesh: &Mesh, plane: Plane, apex: DVec3) -> f64 {
    let pieces = (0..mesh.triangle_count())
        .map(|triangle| Frustum::new([plane]).clip(&mesh.primitive_positions(triangle)));
    let cone = |piece: &[DVec3], last: usize| {
        (piece[0] - apex).dot((piece[last - 1] - apex).cross(piece[last] - apex)) / 6.0
    };
    pieces.map(|piece| (2..piece.len()).map(|last| cone(&piece, last)).sum::<f64>()).sum()
}

#[test]
fn a_crop_by_any_plane_is_watertight_with_the_volume_that_was_inside() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let hollow = [
            box_faces(DVec3::ZERO, DVec3::splat(4.0)),
            inside_out(box_faces(DVec3::ZERO, DVec3::splat(3.0))),
        ]
        .concat();
        let faces =
            [torus(24, 12, 0.2), triangulated(&torus(24, 12, 0.0)), hollow][seed as usize % 3].clone();
        let mut document = holding(with_attributes(&faces));
        // Every other plane passes through vertices, and some along whole rings of edges.
        let point = if seed % 2 == 0 { vector(&mut rng, 0.9) } else { faces[rng.usize(..faces.len())][0] };
        let normal = if seed % 4 == 1 {
            DVec3::NEG_Y * point.y.signum()
        } else {
            (vector(&mut rng, 0.4) - point * 0.5).normalize()
        };
        let expected =
            volume_inside(&shape_in(&document).mesh, Plane::through(point + normal * 1e-9, normal), point);
        fix(&mut document, MeshFix::Crop(Cut::filled(CutShape::Plane { point, normal })));
        let mesh = shape_in(&document).mesh;
        assert!(
            solid_volume(&mesh).is_some_and(|volume| (volume - expected).abs() < 1e-3),
            "seed {seed}: {:?}, not {expected}",
            solid_volume(&mesh)
        );
        assert!(mesh.data().positions.iter().all(|&at| (at - point).dot(normal) > -1e-4));
        assert_eq!(counts(&mesh), ([0; 6], true), "seed {seed}");
        assert_has_attributes(&mesh);
    }
}

#[test]
fn a_crop_by_a_box_leaves_the_cubes_that_were_in_it() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        // Columns that never rise along X or Z meet in no lone edge.
        let mut heights = [[0; 4]; 4];
        for (x, z) in (0..16).map(|cell| (cell / 4, cell % 4)) {
            let most = [x, z]
                .iter()
                .zip([heights[x.max(1) - 1][z], heights[x][z.max(1) - 1]])
                .map(|(&at, before)| if at == 0 { 4 } else { before })
                .min();
            heights[x][z] = (most.unwrap() - i32::from(rng.u8(..3) == 0)).max(1);
        }
        let cells: Vec<_> = (0..16)
            .flat_map(|cell| {
                (0..heights[cell / 4][cell % 4]).map(move |y| IVec3::new(cell as i32 / 4, y, cell as i32 % 4))
            })
            .collect();
        let mut halves = |from: i32, to: i32| DVec3::from([0; 3].map(|_| f64::from(rng.i32(from..to)) / 2.0));
        let (min, max) = (halves(-1, 2), halves(3, 10));
        let inside = |cell: &IVec3| {
            ((cell.as_dvec3() + 1.0).min(max) - cell.as_dvec3().max(min)).max(DVec3::ZERO).element_product()
        };
        let mut document = plain(&voxel_faces(&cells));
        fix(&mut document, MeshFix::Crop(Cut::filled(CutShape::Box { min, max })));
        let (volume, expected) =
            (solid_volume(&shape_in(&document).mesh), cells.iter().map(inside).sum::<f64>());
        assert!(
            volume.is_some_and(|volume| (volume - expected).abs() < 1e-9),
            "seed {seed}: {volume:?}, not {expected}"
        );
    }
}

#[test]
fn a_crop_follows_transforms_cuts_lines_and_points_and_removes_what_is_outside() {
    let stretched = DAffine3::from_translation(DVec3::Y) * DAffine3::from_scale(DVec3::new(-2.0, 4.0, 1.0));
    let zigzag = [DVec3::NEG_Y, DVec3::Y * 2.0, DVec3::X - DVec3::Y];
    let mut document = document([
        object("it", solid(Solid::Cube), stretched),
        object("above", solid(Solid::Cube), DAffine3::from_translation(DVec3::Y * 9.0)),
        strokes("line", &zigzag, true),
        strokes("dots", &zigzag, false),
    ]);
    document.select(document.found_by(Select::All), Combine::Replace);
    let below = |height: f64| Cut::filled(CutShape::plane(DVec3::Y * height, DVec3::NEG_Y));
    assert_eq!(
        document.plan_fix(MeshFix::Crop(below(-5.0)), &Progress::default()).err(),
        Some(Refusal::NothingLeft)
    );
    assert_eq!(fix(&mut document, MeshFix::Crop(below(0.5))).removed_objects, 1);
    let scene = document.scene();
    assert_eq!(names(scene, document.selection().ids().iter().copied()), ["it", "line", "dots"]);
    assert!((shape_in(&document).mesh.volume(&stretched).unwrap() - 3.0).abs() < 1e-12);
    let data = |name| scene.shape(find(scene, name)).unwrap().mesh.data().clone();
    assert_eq!(
        [data("line").lines.len(), data("line").positions.len(), data("dots").positions.len()],
        [2, 4, 2]
    );
    assert_eq!(scene.bounds().max.y, 0.5);
}

#[test]
fn simplifying_meets_its_budget_and_keeps_a_solid_closed_and_its_attributes() {
    for (seed, share) in [0.5, 0.2, 0.1, 0.03, 0.01].into_iter().enumerate() {
        let faces =
            baked(&triangulated(&torus(120, 50, 0.3)), &DAffine3::IDENTITY, &mut Rng::with_seed(seed as u64));
        let mut sorted = faces.clone();
        sorted.sort_by(|a, b| a[0].x.total_cmp(&b[0].x));
        for (has_attributes, mut document) in
            [(true, holding(with_attributes(&sorted))), (false, plain(&faces))]
        {
            let volume = solid_volume(&shape_in(&document).mesh).unwrap();
            let tally = fix(&mut document, MeshFix::Simplify(TriangleBudget::Share(share)));
            let shape = shape_in(&document);
            assert!((tally.triangles[1] as f64 / 12_000.0 / share - 1.0).abs() < 0.15, "{share}: {tally:?}");
            let after = solid_volume(&shape.mesh)
                .unwrap_or_else(|| panic!("{share}, {has_attributes}: not watertight"));
            assert!((after / volume - 1.0).abs() < 0.004 / share, "{share}: {after} of {volume}");
            if has_attributes {
                assert_has_attributes(&shape.mesh);
                assert_eq!(shape.materials.len(), 2);
            }
        }
    }
}

#[test]
fn vertices_that_are_put_back_keep_a_fine_mesh_closed_with_its_attributes_and_on_budget() {
    let mut document = holding(with_attributes(&triangulated(&torus(200, 80, 0.3))));
    let [_, after] = fix(&mut document, MeshFix::Simplify(TriangleBudget::Count(4000))).triangles;
    assert!((3990..=4000).contains(&after), "the collapses alone leave 3,960, and here are {after}");
    let mesh = shape_in(&document).mesh;
    assert_eq!(counts(&mesh), ([0; 6], true));
    assert_has_attributes(&mesh);
}

#[test]
fn simplifying_keeps_the_polygons_that_it_does_not_touch() {
    let faces = [box_faces(DVec3::Y * 9.0, DVec3::splat(3.0)), triangulated(&torus(40, 20, 0.0))].concat();
    let mut document = plain(&faces);
    fix(&mut document, MeshFix::Simplify(TriangleBudget::Count(400)));
    let mesh = shape_in(&document).mesh;
    assert!((0..6).all(|face| mesh.data().face(face).len() == 4) && mesh.triangle_count().abs_diff(400) < 10);
}

#[test]
fn objects_that_shared_a_mesh_still_do_and_cancelled_work_gives_nothing() {
    let open = Arc::new(mesh_of(&box_faces(DVec3::ZERO, DVec3::ONE)[1..]));
    let with_material =
        |name| object(name, Shape::new(open.clone(), [Arc::new(Material::named(name))]), DAffine3::IDENTITY);
    let mut document = document(["it", "other"].map(with_material));
    document.select(document.found_by(Select::All), Combine::Replace);
    let cancelled = Progress::default();
    cancelled.cancel();
    assert_eq!(document.plan_fix(MeshFix::Repair, &cancelled).err(), Some(Refusal::Cancelled));
    fix(&mut document, MeshFix::Repair);
    let other = document.scene().shape(find(document.scene(), "other")).unwrap().clone();
    assert!(Arc::ptr_eq(&other.mesh, &shape_in(&document).mesh) && other.materials[0].name == "other");
}

#[test]
fn a_crop_caps_each_of_the_solids_that_touch_in_one_mesh() {
    for seed in 0..80 {
        let mut rng = Rng::with_seed(seed);
        let mut faces = box_faces(DVec3::ONE, DVec3::ONE);
        for cell in (0..27).filter(|&cell| cell != 13 && rng.bool()) {
            faces.extend(box_faces(IVec3::new(cell / 9, cell / 3 % 3, cell % 3).as_dvec3(), DVec3::ONE));
        }
        if seed % 2 == 1 {
            faces.iter_mut().for_each(|face| face.rotate_left(rng.usize(..2)));
            faces = triangulated(&faces);
        }
        let (point, normal) = (DVec3::ONE + vector(&mut rng, 0.3), vector(&mut rng, 1.0).normalize());
        let expected = volume_inside(&mesh_of(&faces), Plane::through(point, normal), point);
        let mut document = plain(&faces);
        fix(&mut document, MeshFix::Crop(Cut::filled(CutShape::plane(point, normal))));
        let mesh = shape_in(&document).mesh;
        let volume = mesh.volume(&DAffine3::IDENTITY);
        assert!(
            volume.is_some_and(|volume| (volume - expected).abs() < 1e-6),
            "seed {seed}: {volume:?}, not {expected}"
        );
        assert_eq!(counts(&mesh).0[..2], [0, 0], "seed {seed}: holes and flipped faces");
    }
}

#[test]
fn a_crop_at_the_height_of_a_floor_leaves_that_floor_as_part_of_the_cap() {
    let all = (0..18).map(|cell| IVec3::new(cell % 3, cell / 9, cell / 3 % 3));
    let cup: Vec<_> = all.filter(|&cell| cell != IVec3::ONE).collect();
    let mut document = plain(&voxel_faces(&cup));
    fix(&mut document, MeshFix::Crop(Cut::filled(CutShape::plane(DVec3::Y, DVec3::NEG_Y))));
    let mesh = shape_in(&document).mesh;
    assert!((solid_volume(&mesh).unwrap() - 9.0).abs() < 1e-12);
    assert!((mesh.area(&DAffine3::IDENTITY) - 30.0).abs() < 1e-12);
}

#[test]
fn simplifying_stops_before_a_thin_wall_folds() {
    let all = (0..15).map(|cell| IVec3::new(cell % 5, cell / 5, 0));
    let with_windows: Vec<_> = all.filter(|cell| cell.y != 1 || cell.x % 2 == 0).collect();
    let mut faces = voxel_faces(&with_windows);
    faces.iter_mut().flatten().for_each(|point| point.z *= 0.1);
    for share in [0.5, 0.2] {
        let mut document = plain(&faces);
        let [before, after] = fix(&mut document, MeshFix::Simplify(TriangleBudget::Share(share))).triangles;
        assert!(after <= before * 3 / 5, "{share}: {after} of {before}");
        let volume = solid_volume(&shape_in(&document).mesh).unwrap();
        assert!((volume / 1.3 - 1.0).abs() <= 0.03 / share, "{share}: {volume}");
    }
}
