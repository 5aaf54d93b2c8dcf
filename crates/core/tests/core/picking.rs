use fastrand::Rng;
use glam::{DAffine3, DMat3, DVec2, DVec3, IVec2, UVec2};
use pluck_core::asset::{Material, Mesh, MeshData, Smoothing};
use pluck_core::camera::{Camera, PixelRect, Section, View};
use pluck_core::document::{Combine, Document};
use pluck_core::geometry::Axis;
use pluck_core::ops::{self, Solid};
use pluck_core::pick::{Method, Picker, Region};
use pluck_core::scene::{NodeId, Scene};

use crate::scenes::*;

const CPU_METHODS: [Method; 3] = [Method::Ray, Method::Obb, Method::Aabb];

/// Every triangle of every visible object, in the world.
fn triangles(scene: &Scene) -> Vec<(NodeId, [DVec3; 3])> {
    let mut all = Vec::new();
    scene.for_objects(scene.nodes(), |id, shape, placement| {
        let corners = |triangle| {
            shape.mesh.primitive_positions(triangle).map(|corner| placement.world.transform_point3(corner))
        };
        all.extend(
            (0..shape.mesh.triangle_count())
                .filter(|_| placement.visible)
                .map(|triangle| (id, corners(triangle))),
        );
    });
    all
}

fn assert_rays_equal_brute_force(scene: &Scene, rng: &mut Rng) -> usize {
    let (view, triangles) = (random_view(rng, scene), triangles(scene));
    let hits = (0..12).filter(|_| {
        let pixel = random_pixel(rng);
        let ray = view.pixel_ray(pixel);
        let mut expected: Vec<_> = triangles
            .iter()
            .filter_map(|&(id, corners)| Some((ray.meets_triangle(corners)?.0, id)))
            .collect();
        expected
            .retain(|&(distance, _)| view.cutting_planes().all(|plane| plane.side(ray.at(distance)) >= 0.0));
        expected.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut seen = std::collections::HashSet::new();
        expected.retain(|&(_, id)| seen.insert(id));
        let picker = Picker::new(scene, &view);
        let all = picker.all(pixel, Method::Ray);
        assert_eq!(picker.ray(pixel), all.first().copied());
        assert_eq!(
            all.iter().map(|hit| hit.object).collect::<Vec<_>>(),
            expected.iter().map(|hit| hit.1).collect::<Vec<_>>()
        );
        assert!(all.iter().zip(&expected).all(|(hit, expected)| (hit.distance - expected.0).abs() < 1e-5));
        !all.is_empty()
    });
    hits.count()
}

#[test]
fn the_octree_equals_brute_force_also_after_moves() {
    let mut hits = 0;
    for seed in 0..6 {
        let (mut rng, mut document) = (Rng::with_seed(seed), Document::new(random_model(seed, 80)));
        for round in 0..5 {
            hits += assert_rays_equal_brute_force(document.scene(), &mut rng);
            let nodes = document.scene().nodes();
            document.select((0..1 + round).map(|_| nodes[rng.usize(1..nodes.len())]), Combine::Replace);
            let moved = document.plan_transform("Move", DAffine3::from_translation(vector(&mut rng, 6.0)));
            document.execute(if round == 3 { document.plan_delete() } else { moved }).unwrap();
        }
    }
    assert!(hits > 100, "only {hits} rays hit anything");
}

#[test]
fn a_ray_tests_few_of_many_objects() {
    let cube = solid(Solid::Cube);
    let at = |i: i32| DVec3::new(f64::from(i % 20), f64::from(i / 20 % 20), -f64::from(i / 400)) * 2.0;
    let cubes = (0..8000).map(|i| object("cube", cube.clone(), DAffine3::from_translation(at(i))));
    let document = document(Vec::from_iter(cubes));
    let trace = Picker::new(document.scene(), &straight_view(document.scene())).trace(MIDDLE, Method::Ray);
    assert_eq!((trace.hit.unwrap().distance, trace.candidates), (9.5, 1));
    assert!(trace.cells.len() < 12);
}

#[test]
fn a_large_mesh_gives_the_same_hits_before_and_after_its_tree_is_built() {
    let (mut rng, ball) = (Rng::with_seed(3), solid(Solid::Sphere));
    let lump =
        ops::join(&(0..50).map(|_| (ball.clone(), transform(&mut rng, 3.0))).collect::<Vec<_>>()).unwrap();
    assert!(lump.mesh.triangle_count() > 20_000);
    let document = document([object("lump", lump.clone(), transform(&mut rng, 1.0))]);
    let before = assert_rays_equal_brute_force(document.scene(), &mut rng.clone());
    lump.mesh.prepare();
    assert!(before > 0 && before == assert_rays_equal_brute_force(document.scene(), &mut rng));
}

fn picked(document: &Document, view: &View, pixel: IVec2, method: Method, radius: f64) -> Option<String> {
    let picker = Picker::new(document.scene(), view);
    picker
        .settle(picker.first(pixel, method), pixel, radius)
        .map(|hit| document.scene().name(hit.object).to_string())
}

#[test]
fn boxes_are_rough_in_their_own_ways_and_skip_the_room_that_holds_the_camera() {
    // A diagonal beam with its turn baked in, as OBJ files have it, and a ball in front of a room's wall.
    let diagonal = DAffine3::from_rotation_z(0.25 * std::f64::consts::PI)
        * DAffine3::from_scale(DVec3::new(8.0, 0.5, 0.5));
    let beam = ops::join(&[(solid(Solid::Cube), diagonal)]).unwrap();
    let ball = DAffine3::from_translation(DVec3::new(-4.0, 4.0, 0.0));
    let room = DAffine3::from_scale(DVec3::splat(30.0));
    let document = document([
        object("beam", beam, DAffine3::IDENTITY),
        object("ball", solid(Solid::Sphere), ball),
        object("room", solid(Solid::Cube), room),
    ]);
    let view = straight_view(document.scene());
    let by_each = |x, y| {
        CPU_METHODS.map(|method| picked(&document, &view, IVec2::new(x, y), method, 0.0).unwrap_or_default())
    };
    assert_eq!(by_each(60, 40), ["beam", "beam", "beam"]);
    assert_eq!(by_each(70, 70), ["room", "", "beam"]);
    assert_eq!(by_each(14, 14), ["room", "ball", "ball"]);
    assert!(
        document.scene().oriented_box(find(document.scene(), "beam")).unwrap().size().element_sum()
            < 9.0 + 1e-9
    );
}

#[test]
fn hiding_locking_and_the_section_hold_for_every_method() {
    let mut document = document([plain_panel("front", 4.0, 2.0), plain_panel("back", 4.0, 0.0)]);
    let (front, view) = (find(document.scene(), "front"), straight_view(document.scene()));
    let cut = view.with_cut(Some(open_cut(Section { axis: Axis::Z, position: 1.0, keep_above: false })));
    let check = |document: &Document, view: &View, top: Option<&str>, through: &[&str]| {
        for method in CPU_METHODS {
            assert_eq!(picked(document, view, MIDDLE, method, 4.0).as_deref(), top, "{method:?}");
        }
        assert_eq!(
            picked(document, view, MIDDLE + IVec2::X * 23, Method::Ray, 4.0).as_deref(),
            top,
            "a near miss"
        );
        let region = Region::rect(view, PixelRect::around(MIDDLE, 3)).unwrap();
        assert_eq!(names(document.scene(), Picker::new(document.scene(), view).through(&region)), through);
    };
    check(&document, &view, Some("front"), &["front", "back"]);
    check(&document, &cut, Some("back"), &["back"]);
    document.execute(document.plan_hidden(vec![front], true)).unwrap();
    check(&document, &view, Some("back"), &["back"]);
    document.undo();
    document.select([find(document.scene(), "back")], Combine::Replace);
    document.isolate(true);
    check(&document, &view, Some("back"), &["back"]);
    document.isolate(false);
    document.execute(document.plan_locked(vec![front], true)).unwrap();
    assert!(CPU_METHODS.iter().all(|&method| picked(&document, &view, MIDDLE, method, 4.0).is_none()));
    let region = Region::rect(&view, view.rect()).unwrap();
    assert_eq!(names(document.scene(), Picker::new(document.scene(), &view).through(&region)), ["back"]);
}

#[test]
fn a_ray_passes_through_holes_but_not_through_glass() {
    let mut glass = Material::named("glass");
    glass.opacity = 0.1;
    let leaves = document([panel("leaf", 8.0, DVec3::Z, leaf()), plain_panel("wall", 1.0, 0.0)]);
    let view = straight_view(leaves.scene());
    let at =
        |x, radius| picked(&leaves, &view, MIDDLE + IVec2::X * x, Method::Ray, radius).unwrap_or_default();
    assert_eq!(
        [at(0, 4.0), at(18, 0.0), at(18, 4.0), at(12, 4.0), at(30, 0.0)],
        ["wall", "", "leaf", "", "leaf"]
    );

    let window = document([panel("glass", 8.0, DVec3::Z, glass), plain_panel("wall", 1.0, 0.0)]);
    let hits = Picker::new(window.scene(), &view).all(MIDDLE, Method::Ray);
    assert_eq!(names(window.scene(), hits.iter().map(|hit| hit.object)), ["glass", "wall"]);
}

#[test]
fn a_miss_takes_the_nearest_thing_however_thin_and_a_hit_always_wins() {
    let cable = DAffine3::from_translation(DVec3::new(-2.03, 0.0, 0.0))
        * DAffine3::from_scale(DVec3::new(1e-4, 9.0, 1e-4));
    let document = document([
        object("cable", solid(Solid::Cube), cable),
        strokes("line", &[DVec3::new(-1.5, -4.0, 0.0), DVec3::new(-1.5, 4.0, 0.0)], true),
        strokes("point", &[DVec3::new(3.0, 0.0, 0.0)], false),
        plain_panel("wall", 2.7, -1.0),
    ]);
    let view = straight_view(document.scene());
    let at = |x, radius| picked(&document, &view, IVec2::new(x, 50), Method::Ray, radius).unwrap_or_default();
    assert_eq!(
        [at(30, 0.0), at(27, 2.0), at(27, 4.0), at(32, 4.0), at(33, 4.0)],
        ["", "", "cable", "cable", "line"]
    );
    assert_eq!([at(35, 0.0), at(37, 4.0)], ["line", "wall"]);
    assert_eq!([at(82, 0.0), at(84, 0.0), at(84, 4.5)], ["point", "", "point"]);
}

#[test]
fn a_millimetre_is_picked_ten_thousand_kilometres_out() {
    let far = DVec3::new(1e7, 1e7, 0.0);
    let square = |name: &str, left: f64| {
        let mut data = MeshData {
            positions: [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]
                .map(|(x, y)| far + DVec3::new(left + x, y, 0.0) * 1e-3)
                .into(),
            ..MeshData::default()
        };
        data.push_face(&[0, 1, 2, 3], 0, Smoothing::Off);
        object(name, unpainted(Mesh::new(data).unwrap()), DAffine3::IDENTITY)
    };
    let document = document([square("left", -1.0), square("right", 0.0)]);
    let target = far + DVec3::Y * 5e-4;
    let camera = Camera::looking_at(target + DVec3::Z * 3e-3, target);
    let view = View::new(camera, UVec2::splat(100), document.scene().bounds());
    assert_eq!(
        [49, 50].map(|x| picked(&document, &view, IVec2::new(x, 50), Method::Ray, 0.0).unwrap()),
        ["left", "right"]
    );
}

#[test]
fn through_select_equals_brute_force() {
    let mut taken = 0;
    for seed in 0..24 {
        let (mut rng, document) = (Rng::with_seed(seed), Document::new(random_model(seed, 30)));
        let (scene, view) = (document.scene(), random_view(&mut rng, document.scene()));
        let rect = PixelRect::spanning(random_pixel(&mut rng), random_pixel(&mut rng));
        let frustum = view.frustum(rect);
        let reaching = triangles(scene).into_iter().filter(|(_, corners)| !frustum.clip(corners).is_empty());
        let mut expected: Vec<_> = reaching.map(|(id, _)| id).collect();
        expected.dedup();
        let picker = Picker::new(scene, &view);
        assert_eq!(picker.through(&Region::rect(&view, rect).unwrap()), expected, "seed {seed}");
        taken += expected.len();

        // A lasso takes all that a ray through one of its pixels meets, and only what touches one of them.
        let path: Vec<_> = (0..5).map(|_| (random_pixel(&mut rng) / 4 + 35).as_dvec2()).collect();
        let lasso = Region::lasso(&view, &path).unwrap();
        let (found, pixels) =
            (picker.through(&lasso), lasso.bounds().pixels().filter(|&pixel| lasso.contains(pixel)));
        let mut touching = Vec::new();
        for pixel in pixels {
            assert!(
                picker.all(pixel, Method::Ray).iter().all(|hit| found.contains(&hit.object)),
                "seed {seed}"
            );
            touching.extend(picker.through(&Region::rect(&view, PixelRect::around(pixel, 0)).unwrap()));
        }
        assert!(found.iter().all(|id| touching.contains(id)), "seed {seed}");
    }
    assert!(taken > 100);
}

#[test]
fn through_select_goes_by_geometry_and_takes_nothing_behind_the_camera() {
    let diamond = DAffine3::from_mat3(DMat3::from_rotation_z(0.25 * std::f64::consts::PI) * 5.0);
    let mut turned = plain_panel("diamond", 1.0, 0.0);
    turned.local = diamond;
    let document = document([turned, plain_panel("behind", 20.0, 11.0)]);
    let (scene, view) = (document.scene(), straight_view(document.scene()));
    let through = |region: Option<Region>| names(scene, Picker::new(scene, &view).through(&region.unwrap()));
    assert_eq!(through(Region::rect(&view, PixelRect::around(IVec2::splat(22), 4))), [""; 0]);
    assert_eq!(through(Region::rect(&view, PixelRect::around(IVec2::splat(40), 1))), ["diamond"]);
    let round_the_outside =
        [(2, 2), (98, 2), (98, 98), (92, 98), (92, 8), (2, 8)].map(|(x, y)| DVec2::new(x.into(), y.into()));
    assert_eq!(through(Region::lasso(&view, &round_the_outside)), [""; 0]);
}

#[test]
fn snapping_finds_only_vertices_in_view() {
    let document = document([plain_panel("front", 4.0, 1.0), plain_panel("back", 3.6, 0.0)]);
    let view = straight_view(document.scene());
    let picker = Picker::new(document.scene(), &view);
    let vertex =
        |pixel| Some(picker.snap(pixel, 8.0, &[pluck_core::pick::SnapKind::Vertex], |_| true)?.point);
    assert_eq!(vertex(MIDDLE + IVec2::new(17, -17)), Some(DVec3::new(2.0, 2.0, 1.0)));
    assert_eq!(vertex(MIDDLE), None);
}

#[test]
fn the_smallest_real_gap_beats_a_smaller_mesh() {
    let wall =
        ops::join(&[(plain_panel("", 1.0, 0.0).shape.unwrap(), DAffine3::from_scale(DVec3::splat(100.0)))]);
    let document =
        document([object("wall", wall.unwrap(), DAffine3::IDENTITY), plain_panel("behind", 1.0, -1e-4)]);
    let camera = Camera::looking_at(DVec3::Z * 150.0, DVec3::ZERO);
    let view = View::new(camera, UVec2::splat(101), document.scene().bounds());
    assert_eq!(picked(&document, &view, MIDDLE, Method::Ray, 0.0).unwrap(), "wall");
}

#[test]
fn an_oriented_box_is_hit_wherever_it_is_drawn() {
    let mut outside_the_aabb = 0;
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let baked = ops::join(&[(
            solid(Solid::Cylinder),
            transform(&mut rng, 0.0) * DAffine3::from_scale(DVec3::new(2.0, 5.0, 2.0)),
        )]);
        let document = document([object("rod", baked.unwrap(), DAffine3::IDENTITY)]);
        let (scene, view) = (document.scene(), straight_view(document.scene()));
        let (picker, fitted) = (Picker::new(scene, &view), scene.oriented_box(scene.nodes()[0]).unwrap());
        for pixel in view.rect().pixels().step_by(23) {
            let is_inside = fitted.ray_span(&view.pixel_ray(pixel)).is_some();
            assert_eq!(picker.first(pixel, Method::Obb).is_some(), is_inside, "seed {seed}");
            outside_the_aabb += usize::from(is_inside && picker.first(pixel, Method::Aabb).is_none());
        }
    }
    assert!(outside_the_aabb > 0);
}

#[test]
fn a_line_in_front_of_its_own_face_gives_the_point() {
    let line = strokes("", &[DVec3::new(0.0, -3.0, 4.0), DVec3::new(0.0, 3.0, 4.0)], true).shape.unwrap();
    let both =
        ops::join(&[line, plain_panel("", 1.0, 0.0).shape.unwrap()].map(|shape| (shape, DAffine3::IDENTITY)));
    let document = document([object("both", both.unwrap(), DAffine3::IDENTITY)]);
    let view = straight_view(document.scene());
    assert_eq!(
        Picker::new(document.scene(), &view).on_object(MIDDLE, document.scene().nodes()[0]).distance,
        6.0
    );
}
