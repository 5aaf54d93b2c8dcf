//! What matters on a graphics card: samples, the size of submissions, memory, and pipelines.

use pluck_core::asset::Shape;
use pluck_core::model::Node;
use pluck_core::ops::Solid;
use pluck_render::Detail;

use crate::*;

fn sign(name: &str, side: f64, z: f64) -> Node {
    let mut red = material([1.0, 0.0, 0.0], &[]);
    red.opacity = 0.9;
    panel(name, side, DVec3::Z * z, red)
}

#[test]
fn a_sign_a_millimetre_off_a_wall_shows_on_its_own_side_from_any_angle() {
    for (gap, shows) in [(0.001, true), (-0.001, false)] {
        let document = document([plain_panel("wall", 4.0, 0.0), sign("sign", 2.0, gap)]);
        for eye in [[4.0, 0.0, 1.5], [-4.0, 0.0, 1.5], [0.0, 4.0, 1.5], [0.0, -4.0, 1.5]] {
            let (mut renderer, view) =
                (renderer_with(Antialiasing::Multisample), view_from(&document, eye.into(), 101));
            let [red, green, _] = at(&shot(&mut renderer, &document, &view, &Frame::default()), 50, 50);
            assert_eq!(red / 2 > green, shows, "from {eye:?}");
        }
    }
}

#[test]
fn the_edge_of_a_cut_out_is_smoothed() {
    let mut leaf = leaf();
    leaf.change(&MaterialChange::AlphaMode(pluck_core::asset::AlphaMode::Cutout(0.5)));
    let mut tilted = panel("leaf", 14.0, DVec3::ZERO, leaf);
    tilted.local *= DAffine3::from_rotation_z(0.3);
    let mut renderer = renderer_with(Antialiasing::Multisample);
    let picture = straight_with(&mut renderer, &document([tilted]), &without_contours());
    let (hole, green) = (at(&picture, 50, 50)[1], at(&picture, 2, 50)[1]);
    let between = picture.pixels().filter(|pixel| (hole + 15..green - 15).contains(&pixel[1])).count();
    assert!(between > 120, "{between}");
}

#[test]
fn many_objects_behind_each_other_are_drawn_in_several_submissions() {
    let cube = solid(Solid::Cube);
    let place = |number: u32| DAffine3::from_translation(DVec3::Z * f64::from(number) * -1e-5);
    let cubes = (0..4000).map(|number| object("cube", Shape::new(Arc::clone(&cube.mesh), []), place(number)));
    let document = document(cubes.collect::<Vec<_>>());
    let mut camera = Camera::looking_at(DVec3::Z * 0.2, DVec3::ZERO);
    camera.projection = pluck_core::camera::Projection::Perspective { fov_degrees: 20.0 };
    let view = View::new(camera, UVec2::splat(512), document.scene().bounds());
    let mut renderer = Renderer::new(own_gpu());
    renderer.draw(document.scene(), &view, &Frame::default());
    let work = renderer.work();
    assert!(work.triangles == 48_000 && work.largest_submission < 24_000, "{work:?}");
}

#[test]
fn a_picture_of_4k_stays_within_its_memory_and_has_all_of_its_glass() {
    let document =
        document([plain_panel("wall", 9.0, -1.0), sign("glass", 8.0, 0.0), plain_panel("bar", 1.0, 1.0)]);
    let (scene, small) = (document.scene(), straight_view(document.scene()));
    let view = View::new(*small.camera(), UVec2::new(3300, 2070), scene.bounds());
    let hovered = Arc::new(vec![find(scene, "wall")]);
    let frame = Frame { occlusion: true, hovered, ..selecting(&document, "bar") };
    let mut renderer = renderer_with(Antialiasing::Multisample);
    renderer.draw_draft(scene, &view, &frame, Detail::FOR_HARDWARE);
    let picture = renderer.capture(scene, &view, &frame).wait().unwrap();
    assert!(renderer.work().target_bytes < 550_000_000, "{}", renderer.work().target_bytes);

    let through_glass = at(&picture, 1000, 1035);
    assert!(through_glass[0] / 2 > through_glass[1]);
    assert!((250..1820).all(|y| is_near(at(&picture, 1000, y), through_glass, 3)));
    let [above_the_glass, bar] = [at(&picture, 1000, 160), at(&picture, 1650, 1035)];
    assert!(above_the_glass[0] / 2 < above_the_glass[1] && bar[0] / 2 < bar[1]);
}

#[test]
fn a_window_comes_to_the_same_picture_and_the_next_file_builds_no_pipeline() {
    let document = document([plain_panel("wall", 4.0, 0.0), sign("sign", 2.0, 1.0)]);
    let (gpu, scene, view) = (own_gpu(), document.scene(), straight_view(document.scene()));
    let frame = Frame { shadows: true, ..selecting(&document, "sign") };
    let mut window = Renderer::new(gpu.clone());
    window.serve_a_window();
    window.draw(scene, &view, &frame);
    assert_eq!(window.wants_another_frame(), !gpu.is_software() && gpu.allows_threads());
    while window.wants_another_frame() {
        gpu.wait_for_pipelines();
        window.draw(scene, &view, &frame);
    }
    let (built, mut next) = (window.work().pipelines, Renderer::new(gpu));
    assert!(next.capture(scene, &view, &frame).wait().unwrap() == window.read_back().wait().unwrap());
    assert_eq!(next.work().pipelines, built);
}
