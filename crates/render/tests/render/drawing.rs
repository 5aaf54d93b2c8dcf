use glam::IVec2;
use pluck_core::asset::{Element, FaceRun, Mesh, MeshData, Shape, Smoothing};
use pluck_core::camera::{Side, UpAxis};
use pluck_core::document::{Combine, Planned};
use pluck_core::ops::Solid;
use pluck_core::pick::{Method, Picker};
use pluck_render::{ACCENT, BACKGROUND, ViewMode};

use crate::*;

#[test]
fn a_grey_model_is_lit_from_every_side_and_its_faces_differ() {
    let (mut renderer, document) =
        (renderer(), document([object("cube", solid(Solid::Cube), DAffine3::IDENTITY)]));
    let mut camera = Camera::framing(document.scene().bounds(), UpAxis::Y, 1.0);
    let mut look = |camera| {
        shot(&mut renderer, &document, &View::new(camera, SIZE, document.scene().bounds()), &Frame::default())
    };
    let corner = look(camera);
    let [top, front, right] = [(60, 22), (48, 55), (78, 50)].map(|(x, y)| at(&corner, x, y)[0]);
    assert!(
        top.abs_diff(front) > 8 && front.abs_diff(right) > 8 && top.abs_diff(right) > 8,
        "{top} {front} {right}"
    );
    for side in [Side::Front, Side::Back, Side::Left, Side::Right, Side::Top, Side::Bottom] {
        camera.look_from(side, UpAxis::Y);
        assert!((105..225).contains(&at(&look(camera), 60, 45)[0]), "{side:?}");
    }
    assert!(at(&look(Camera::looking_at(DVec3::ZERO, DVec3::X)), 60, 45)[0] > 105, "from inside");
}

#[test]
fn textures_are_upright_and_as_bright_as_the_same_plain_colour() {
    let quarters = textured(|x, y| match (x < 32, y < 32) {
        (true, true) => [255, 0, 0, 255],
        (false, true) => [0, 255, 0, 255],
        _ => [128, 128, 128, 255],
    });
    let grey = panel("grey", 2.0, DVec3::new(2.0, -2.0, 1.0), material([128.0 / 255.0; 3], &[]));
    let picture = straight(&document([panel("map", 8.0, DVec3::ZERO, quarters), grey]), &Frame::default());
    assert!(at(&picture, 30, 30)[0] > 200 && at(&picture, 70, 30)[1] > 200 && at(&picture, 70, 30)[0] < 50);
    assert!(is_near(at(&picture, 30, 70), at(&picture, 70, 70), 2));
}

#[test]
fn glass_blends_with_what_is_behind_it() {
    let mut blue = material([0.0, 0.0, 1.0], &[]);
    blue.opacity = 0.5;
    let wall = panel("wall", 8.0, DVec3::ZERO, material([1.0, 0.0, 0.0], &[]));
    let nodes = [panel("glass", 4.0, DVec3::Z, blue), wall];
    let [red, _, blue] = at(&straight(&document(nodes), &Frame::default()), 50, 50);
    assert!(red > 90 && blue > 90 && red.abs_diff(blue) < 10);
}

#[test]
fn edges_are_smoothed_and_outlined_by_either_method() {
    let mut tilted = plain_panel("tilted", 6.0, 0.0);
    tilted.local *= DAffine3::from_rotation_z(0.3);
    let document = document([tilted]);
    for method in [Antialiasing::Filter, Antialiasing::Multisample] {
        let mut renderer = renderer_with(method);
        let picture = straight_with(&mut renderer, &document, &Frame::default());
        let between = picture
            .pixels()
            .filter(|pixel| (BACKGROUND[0] + 15..at(&picture, 50, 50)[0] - 15).contains(&pixel[0]));
        assert!(between.count() > 100, "{method:?}");
        let picture = straight_with(&mut renderer, &document, &selecting(&document, "tilted"));
        assert!(picture.pixels().filter(|pixel| pixel[0] > 220 && pixel[2] < 90).count() > 250, "{method:?}");
    }
}

#[test]
fn the_outline_has_an_even_width_and_follows_holes() {
    let document = document([panel("leaf", 6.1, DVec3::ZERO, leaf())]);
    let mut frame = selecting(&document, "leaf");
    frame.boxes = false;
    let picture = straight(&document, &frame);
    let outlined = |x: i32, y: i32| is_near(at(&picture, (50 + x) as u32, (50 + y) as u32), ACCENT, 30);
    for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
        let steps: Vec<_> = (0..45).filter(|&step| outlined(dx * step, dy * step)).collect();
        assert_eq!(steps, [14, 15, 31, 32]);
    }
    assert_eq!(at(&picture, 50, 50), BACKGROUND);
    frame.outline = false;
    assert!(straight(&document, &frame) == straight(&document, &Frame::default()));
    frame.boxes = true;
    assert!(straight(&document, &frame) != straight(&document, &Frame::default()));
}

#[test]
fn every_overlay_draws_something_of_its_own() {
    let (mut renderer, document) = (renderer(), Document::new(random_model(0, 40)));
    let scene = document.scene();
    let view = View::new(Camera::framing(scene.bounds(), UpAxis::Y, 1.3), SIZE * 2, scene.bounds());
    let picker = Picker::new(scene, &view);
    let trace = (60..180)
        .map(|x| picker.trace(IVec2::new(x, 90), Method::Ray))
        .find(|trace| trace.hit.is_some())
        .unwrap();
    let cursor_point = trace.hit.map(|hit| hit.point);
    let mut frame = Frame { cursor_point, trace: Some(Arc::new(trace)), ..Frame::default() };
    let mut pictures = vec![shot(&mut renderer, &document, &view, &frame)];
    for &overlay in
        Overlay::ALL.iter().filter(|overlay| ![Overlay::Stats, Overlay::Skeleton].contains(overlay))
    {
        frame.overlays = [overlay].into_iter().collect();
        let picture = shot(&mut renderer, &document, &view, &frame);
        assert!(!pictures.contains(&picture), "{overlay:?}");
        pictures.push(picture);
    }
    frame.overlays = Default::default();
    frame.ground = Some(0.0);
    assert!(!pictures.contains(&shot(&mut renderer, &document, &view, &frame)), "the grid");
}

#[test]
fn back_faces_are_tinted_and_a_mirror_makes_none() {
    let cube = |shape: Shape, x: f64, mirror: f64| {
        let scale = DAffine3::from_scale(DVec3::new(mirror, 2.0, 2.0));
        object("cube", shape, DAffine3::from_translation(DVec3::X * x) * scale)
    };
    let flipped = pluck_core::ops::flip_faces(&solid(Solid::Cube));
    let cubes =
        [cube(solid(Solid::Cube), -3.0, 2.0), cube(solid(Solid::Cube), 0.0, -2.0), cube(flipped, 3.0, 2.0)];
    let picture = straight(&document(cubes), &with_overlay(Overlay::Backfaces));
    let is_tinted = |x| at(&picture, x, 50)[0] > at(&picture, x, 50)[1] + 50;
    assert_eq!([20, 50, 80].map(is_tinted), [false, false, true]);
}

#[test]
fn a_millimetre_looks_the_same_ten_thousand_kilometres_out() {
    let picture = |offset: DVec3| {
        let place = DAffine3::from_translation(offset) * DAffine3::from_scale(DVec3::splat(1e-3));
        let baked = pluck_core::ops::join(&[(solid(Solid::Sphere), place)]);
        let document = document([object("bead", baked.unwrap(), DAffine3::IDENTITY)]);
        let bounds = document.scene().bounds();
        let view = View::new(Camera::framing(bounds, UpAxis::Y, 1.0), SIZE, bounds);
        // Contours follow a number that is hashed from a mesh's coordinates, so they differ a little.
        shot(&mut renderer(), &document, &view, &without_contours())
    };
    let (near, far) = (picture(DVec3::ZERO), picture(DVec3::splat(1e7)));
    assert_ne!(at(&near, 60, 45), BACKGROUND);
    let changed = near.pixels().zip(far.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 3).count();
    assert!(changed < 4, "{changed} pixels differ");
}

#[test]
fn contours_part_what_has_one_tone_and_leave_a_plane_alone() {
    let mut slope = plain_panel("slope", 20.0, -4.0);
    slope.local *= DAffine3::from_rotation_x(0.6);
    let document = document([slope, plain_panel("wall", 6.1, 0.0), plain_panel("window", 2.1, 0.0)]);
    for method in [Antialiasing::Filter, Antialiasing::Multisample] {
        let mut renderer = renderer_with(method);
        let lined = straight_with(&mut renderer, &document, &Frame::default());
        let plain = straight_with(&mut renderer, &document, &without_contours());
        let darkened = |x, y| !is_near(at(&lined, x, y), at(&plain, x, y), 10);
        assert_eq!((30..70).filter(|&x| darkened(x, 50)).collect::<Vec<_>>(), [39, 60], "{method:?}");
        assert!(!(0..101).any(|y| darkened(5, y)), "{method:?}");
    }
}

#[test]
fn a_material_edit_changes_the_picture_of_the_selection_alone_and_undo_brings_it_back() {
    let shared = Material::named("shared");
    let mut nodes = [-2.0, 2.0].map(|x| panel(&x.to_string(), 3.0, DVec3::X * x, shared.clone()));
    nodes[1].shape = nodes[0].shape.clone();
    let (mut renderer, mut document) = (renderer(), document(nodes));
    let view = straight_view(document.scene());
    let picture =
        |renderer: &mut Renderer, document: &Document| shot(renderer, document, &view, &Frame::default());
    let before = picture(&mut renderer, &document);
    document.select([find(document.scene(), "-2")], Combine::Replace);
    let mut edited = |plan: fn(&Document) -> Planned| {
        document.execute(plan(&document)).unwrap();
        let after = picture(&mut renderer, &document);
        assert!(after == picture(&mut crate::renderer(), &document) && after[(70, 50)] == before[(70, 50)]);
        document.undo();
        assert!(picture(&mut renderer, &document) == before);
        after[(30, 50)].0
    };
    let [red, green, blue, _] = edited(|document| plan_color(document, [1.0, 0.0, 0.0]));
    assert!(red > 150 && green < 60 && blue < 60);
    let faded = edited(|document| plan_look(document, MaterialChange::Opacity(0.3)));
    assert!(faded[0] < before[(30, 50)][0] - 40 && faded[0] > pluck_render::BACKGROUND[0] + 10);
    let [red, green, blue, _] =
        edited(|document| document.plan_material(textured(|_, _| [0, 0, 255, 255]).into()));
    assert!(blue > 150 && red < 60 && green < 60);
}

#[test]
fn each_view_mode_looks_different_and_only_x_ray_sees_through() {
    let red = material([0.9, 0.1, 0.1], &[]);
    let mut document = document([panel("wall", 8.0, DVec3::ZERO, red), plain_panel("behind", 2.0, -1.0)]);
    let in_mode = |document: &Document, mode| straight(document, &Frame { mode, ..Frame::default() });
    let pictures: Vec<_> = ViewMode::ALL.iter().map(|&mode| in_mode(&document, mode)).collect();
    let [_, clay, unlit, wireframe, ..] = &pictures[..] else { panic!() };
    assert!((0..pictures.len()).all(|index| !pictures[..index].contains(&pictures[index])));
    assert!(is_near(at(unlit, 30, 30), [230, 26, 26], 1) && at(wireframe, 30, 30) == BACKGROUND);
    assert!(at(clay, 30, 30)[1] > 180);

    hide(&mut document, "behind");
    for (&mode, before) in ViewMode::ALL.iter().zip(&pictures) {
        let has_changed = in_mode(&document, mode)[(50, 50)] != before[(50, 50)];
        assert_eq!(has_changed, mode == ViewMode::XRay, "{mode:?}");
    }
}

#[test]
fn selection_and_hover_leave_a_surface_its_colour() {
    let document = document([plain_panel("wall", 8.0, 0.0)]);
    let mut frame = selecting(&document, "wall");
    frame.hovered = frame.selected.clone();
    assert_eq!(at(&straight(&document, &frame), 40, 50), at(&straight(&document, &Frame::default()), 40, 50));
}

#[test]
fn contours_leave_coincident_faces_and_points_alone() {
    // The second wall's triangles run the other way, so rounding decides each pixel.
    let slant = DAffine3::from_rotation_x(0.7) * DAffine3::from_rotation_y(0.4);
    let walls = [0.0, 1.0].map(|quarters| {
        let mut wall = plain_panel("wall", 30.0, 0.0);
        wall.local = slant * DAffine3::from_rotation_z(quarters * std::f64::consts::FRAC_PI_2) * wall.local;
        wall
    });
    let (mut rng, mut cloud) = (fastrand::Rng::with_seed(1), MeshData::default());
    cloud.positions = (0..3000).map(|_| vector(&mut rng, 4.0)).collect();
    cloud.points.push(Element { material: 0, positions: (0..3000).collect() });
    let cloud = object("cloud", unpainted(Mesh::new(cloud).unwrap()), DAffine3::IDENTITY);

    for document in [document(walls), document([cloud])] {
        assert!(straight(&document, &Frame::default()) == straight(&document, &without_contours()));
    }
}

#[test]
fn the_colours_of_tiny_triangles_stay_within_those_of_their_vertices() {
    let (mut rng, mut data, side) = (fastrand::Rng::with_seed(2), MeshData::default(), 300);
    for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
        data.positions
            .push(DVec3::new(x.into(), y.into(), 0.0) / f64::from(side) * 12.0 - DVec3::new(6.0, 6.0, 0.0));
        data.colors.push(if rng.bool() { [0.4, 0.4, 0.4, 1.0] } else { [0.6, 0.6, 0.6, 1.0] });
        if x > 0 && y > 0 {
            data.corners.extend([0, 1, side + 1, 0, side + 1, side].map(|back| y * side + x - back));
        }
    }
    data.face_runs.push(FaceRun { end: data.face_count() as u32, material: 0, smoothing: Smoothing::Off });
    let document = document([object("scan", unpainted(Mesh::new(data).unwrap()), DAffine3::IDENTITY)]);
    let frame = Frame { mode: ViewMode::Unlit, ..Frame::default() };
    let picture = straight_with(&mut renderer_with(Antialiasing::Multisample), &document, &frame);
    assert!(picture.pixels().all(|pixel| (101..=154).contains(&pixel[0])));
}
