use fastrand::Rng;
use glam::IVec2;
use pluck_core::camera::{PixelRect, Section};
use pluck_core::document::{Combine, Planned};
use pluck_core::geometry::Axis;
use pluck_core::ops;
use pluck_core::pick::{Picker, Region};
use pluck_core::scene::Scene;

use crate::*;

/// The id image must equal the ray wherever the ray has the same answer all round, and the stencil
/// must equal the id image everywhere. Returns how many pixels with an object were compared.
pub fn assert_methods_agree(renderer: &mut Renderer, scene: &Scene, view: &View, rng: &mut Rng) -> usize {
    let (ids, picker) =
        (renderer.id_image(scene, view, view.rect()).wait().unwrap(), Picker::new(scene, view));
    let compared = (0..40).filter(|_| {
        let pixel = random_pixel(rng);
        let picked = renderer.pick(scene, view, pixel).wait().unwrap();
        assert_eq!(picked.object, ids.at(pixel), "stencil at {pixel}");
        let by_ray = |pixel| picker.ray(pixel).map(|hit| hit.object);
        let is_inside = PixelRect::around(pixel, 1).pixels().all(|near| by_ray(near) == by_ray(pixel));
        assert!(!is_inside || ids.at(pixel) == by_ray(pixel), "ray at {pixel}");
        assert!(
            !is_inside || ids.at(pixel).map(|object| picker.on_object(pixel, object)) == picker.ray(pixel)
        );
        is_inside && ids.at(pixel).is_some()
    });
    compared.count()
}

#[test]
fn stencil_ids_and_ray_agree_on_turned_mirrored_and_stretched_objects() {
    let (mut renderer, mut compared) = (renderer(), 0);
    for seed in 0..10 {
        let (mut rng, document) = (Rng::with_seed(seed), Document::new(random_model(seed, 40)));
        let scene = document.scene();
        let section = (seed % 3 == 0).then(|| Section {
            axis: Axis::X,
            position: scene.bounds().center().x,
            keep_above: rng.bool(),
        });
        let view = random_view(&mut rng, scene).with_cut(section.map(open_cut));
        compared += assert_methods_agree(&mut renderer, scene, &view, &mut rng);
    }
    assert!(compared > 80, "only {compared} pixels were compared");
}

#[test]
fn the_mirror_follows_edits_and_undo() {
    let (mut rng, mut renderer, mut document) =
        (Rng::with_seed(5), renderer(), Document::new(random_model(4, 30)));
    let view = random_view(&mut rng, document.scene());
    let plans: [&dyn Fn(&Document) -> Planned; _] = [
        &|document| document.plan_transform("Move", DAffine3::from_translation(DVec3::X)),
        &|document| document.plan_duplicate(),
        &|document| document.plan_delete(),
        &|document| document.plan_join(),
        &|document| plan_look(document, MaterialChange::Opacity(0.5)),
        &|document| document.plan_group(None),
        &|document| document.plan_import(random_model(6, 5)),
    ];
    let mut check = |document: &Document| {
        let picture = |renderer: &mut Renderer| {
            let ids = renderer.id_image(document.scene(), &view, view.rect()).wait().unwrap();
            // An unmoved copy ties with its original, so only the presence of something is compared.
            let bounds_at = |pixel| ids.at(pixel).map(|id| document.scene().placement(id).bounds);
            view.rect().pixels().map(bounds_at).collect::<Vec<_>>()
        };
        assert!(picture(&mut renderer) == picture(&mut crate::renderer()));
    };
    check(&document);
    for plan in plans {
        let nodes = document.scene().nodes();
        document.select((0..6).map(|_| nodes[rng.usize(1..nodes.len())]), Combine::Replace);
        document.execute(plan(&document)).unwrap();
        check(&document);
    }
    while document.undo() {
        check(&document);
    }
    while document.redo() {
        check(&document);
    }
}

#[test]
fn boxes_and_lassos_take_what_the_id_image_shows() {
    let (mut renderer, mut taken) = (renderer(), 0);
    for seed in 0..8 {
        let (mut rng, document) = (Rng::with_seed(seed), Document::new(random_model(seed, 60)));
        let (scene, view) = (document.scene(), random_view(&mut rng, document.scene()));
        let whole = renderer.id_image(scene, &view, view.rect()).wait().unwrap();
        let path: Vec<_> = (0..6).map(|_| random_pixel(&mut rng).as_dvec2()).collect();
        let rect = PixelRect::spanning(random_pixel(&mut rng), random_pixel(&mut rng));
        for region in [Region::rect(&view, rect).unwrap(), Region::lasso(&view, &path).unwrap()] {
            let inside = view.rect().pixels().filter(|&pixel| region.contains(pixel));
            let mut expected: Vec<_> = inside.filter_map(|pixel| whole.at(pixel)).collect();
            expected.sort();
            expected.dedup();
            let part = renderer.id_image(scene, &view, region.bounds()).wait().unwrap();
            assert_eq!(part.objects_in(&region), expected, "seed {seed}");
            let through = Picker::new(scene, &view).through(&region);
            assert!(expected.iter().all(|id| through.contains(id)), "seed {seed}");
            taken += expected.len();
        }
    }
    assert!(taken > 60);
}

#[test]
fn the_stencil_is_right_on_both_sides_of_a_batch() {
    let mut renderer = renderer();
    for (count, front) in [(255, 254), (256, 0), (256, 255), (600, 254), (600, 255), (600, 510), (600, 599)] {
        // Each has a material of its own, which keeps the drawing order that of the file.
        let depth = |index| if index == front { 5.0 } else { f64::from(index * 37 % 101) / 50.0 };
        let document = document(
            (0..count).map(|index| plain_panel(&index.to_string(), 2.0, depth(index))).collect::<Vec<_>>(),
        );
        let picked =
            renderer.pick(document.scene(), &straight_view(document.scene()), MIDDLE).wait().unwrap();
        assert_eq!(names(document.scene(), picked.object), [front.to_string()]);
        assert_eq!(picked.candidates, count as usize);
    }
}

fn seen(renderer: &mut Renderer, document: &Document, view: &View, pixel: IVec2) -> String {
    let scene = document.scene();
    let object = renderer.pick(scene, view, pixel).wait().unwrap().object;
    let ids = renderer.id_image(scene, view, view.rect()).wait().unwrap();
    assert_eq!(object, ids.at(pixel), "ids at {pixel}");
    assert_eq!(object, Picker::new(scene, view).ray(pixel).map(|hit| hit.object), "ray at {pixel}");
    names(scene, object).concat()
}

#[test]
fn holes_glass_hiding_locking_and_the_section_hold_on_the_gpu() {
    let mut glass = Material::named("glass");
    glass.opacity = 0.2;
    let mut document = document([
        panel("leaf", 8.0, DVec3::Z * 2.0, leaf()),
        panel("glass", 2.0, DVec3::Z, glass),
        plain_panel("wall", 9.0, 0.0),
    ]);
    let (mut renderer, view) = (renderer(), straight_view(document.scene()));
    let mut row = |document: &Document, view: &View| {
        [0, 15, 30].map(|x| seen(&mut renderer, document, view, MIDDLE + IVec2::X * x))
    };
    assert_eq!(row(&document, &view), ["glass", "wall", "leaf"]);
    let cut = view.with_cut(Some(open_cut(Section { axis: Axis::Z, position: 1.5, keep_above: false })));
    assert_eq!(row(&document, &cut), ["glass", "wall", "wall"]);
    hide(&mut document, "glass");
    document.execute(document.plan_locked(vec![find(document.scene(), "leaf")], true)).unwrap();
    assert_eq!(row(&document, &view), ["wall", "wall", "leaf"], "a locked object still blocks the view");
}

#[test]
fn lines_and_points_are_picked_where_they_are_drawn_even_on_a_face() {
    let mut document = document([
        plain_panel("wall", 9.0, 0.0),
        strokes("line", &[DVec3::new(-2.0, -4.0, 0.0), DVec3::new(-2.0, 4.0, 0.0)], true),
        strokes("point", &[DVec3::new(3.0, 0.0, 0.0)], false),
    ]);
    let (mut renderer, view) = (renderer(), straight_view(document.scene()));
    let mut row = |document: &Document| {
        [30, 31, 80, 82, 83].map(|x| seen(&mut renderer, document, &view, IVec2::new(x, 50)))
    };
    assert_eq!(row(&document), ["line", "wall", "point", "point", "wall"]);
    document.execute(document.plan_hidden(document.scene().nodes(), true)).unwrap();
    assert_eq!(row(&document), [""; 5]);
}

#[test]
fn of_two_surfaces_in_one_plane_the_smaller_wins_from_every_angle() {
    let mut rng = Rng::with_seed(9);
    let slant = DAffine3::from_translation(DVec3::new(40.0, -7.0, 3.0)) * DAffine3::from_rotation_y(0.4);
    let baked = |name, side: f64| {
        let square = plain_panel(name, 1.0, 0.0).shape.unwrap();
        let shape = ops::join(&[(square, slant * DAffine3::from_scale(DVec3::splat(side)))]);
        object(name, shape.unwrap(), DAffine3::IDENTITY)
    };
    let (mut renderer, document) =
        (renderer(), document([baked("wall", 9.0), baked("window", 2.0), baked("facade", 20.0)]));
    for round in 0..12 {
        let eye = slant.transform_point3(DVec3::Z * 12.0 + vector(&mut rng, 6.0));
        let mut camera = Camera::looking_at(eye, slant.translation);
        camera.set_orthographic(round % 2 == 0);
        let view = View::new(camera, SIZE, document.scene().bounds());
        assert!(
            (58..62).all(|x| seen(&mut renderer, &document, &view, IVec2::new(x, 45)) == "window"),
            "round {round}"
        );
    }
}
