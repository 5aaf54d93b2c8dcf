use fastrand::Rng;
use glam::{DVec2, DVec3, UVec2, Vec4Swizzles};
use pluck_core::camera::{Camera, Side, UpAxis, View};
use pluck_core::document::Document;
use pluck_core::geometry::{Aabb, Trs};

use crate::scenes::{SIZE, random_model, random_view, transform, vector};

#[test]
fn unproject_inverts_project_and_agrees_with_the_ray_and_the_matrix() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let view = random_view(&mut rng, Document::new(random_model(seed, 3)).scene());
        let (position, depth) = (DVec2::new(rng.f64(), rng.f64()) * SIZE.as_dvec2(), 1.0 + rng.f64() * 20.0);
        let point = view.unproject(position, depth);
        assert!(view.project(point).unwrap().distance(position) < 1e-5, "seed {seed}");
        let ray = view.ray(position);
        assert!(ray.at(ray.origin.distance(point)).distance(point) < 1e-7, "seed {seed}");
        let origin = view.camera().target;
        let clip = view.clip_from_world(origin) * (point - origin).extend(1.0);
        let on_screen = (clip.xy() / clip.w * DVec2::new(0.5, -0.5) + 0.5) * SIZE.as_dvec2();
        assert!(on_screen.distance(position) < 1e-5 && (0.0..=clip.w).contains(&clip.z), "seed {seed}");
    }
}

#[test]
fn framing_shows_a_screw_and_a_town_whole_and_large() {
    for (size, up, aspect) in [(1e-3, UpAxis::Y, 2.0), (1e4, UpAxis::Z, 0.5), (1.0, UpAxis::Z, 1.0)] {
        for orthographic in [false, true] {
            let bounds = Aabb::around(DVec3::new(1e7, -3.0, 40.0), DVec3::new(1.0, 0.3, 0.6) * size);
            let mut camera = Camera::framing(bounds, up, aspect);
            camera.set_orthographic(orthographic);
            camera.frame(bounds, aspect);
            let view = View::new(camera, UVec2::new((400.0 * aspect) as u32, 400), bounds);
            let frustum = view.frustum(view.rect());
            assert!(bounds.corners().iter().all(|&corner| !frustum.clip(&[corner]).is_empty()));
            let shares = bounds.corners().map(|corner| {
                (view.project(corner).unwrap() / view.size().as_dvec2() - 0.5).abs().max_element()
            });
            assert!(shares.into_iter().fold(0.0, f64::max) > 0.4);
        }
    }
}

#[test]
fn zooming_keeps_the_point_under_the_cursor() {
    for orthographic in [false, true] {
        let mut camera = Camera::default();
        camera.set_orthographic(orthographic);
        let shown = |camera, point| View::new(camera, SIZE, Aabb::EMPTY).project(point).unwrap();
        let (anchor, other) = (DVec3::new(1.0, 0.5, -0.3), DVec3::ZERO);
        let before = (shown(camera, anchor), shown(camera, other));
        camera.zoom(0.5, anchor);
        assert!(shown(camera, anchor).distance(before.0) < 1e-9);
        assert!(shown(camera, other).distance(before.0) > 1.8 * before.1.distance(before.0));
    }
}

#[test]
fn orbiting_keeps_the_horizon_level_and_stops_at_the_pole() {
    let mut rng = Rng::with_seed(1);
    let mut camera = Camera::default();
    camera.look_from(Side::Top, UpAxis::Z);
    let distance = camera.focus_distance();
    for _ in 0..500 {
        camera.orbit(vector(&mut rng, 1.5).truncate(), UpAxis::Z);
        let [right, up, _] = camera.axes();
        assert!(right.z.abs() < 1e-6 && up.z > -1e-6 && (camera.focus_distance() - distance).abs() < 1e-9);
    }
}

#[test]
fn a_sheared_transform_survives_being_taken_apart() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let (sheared, pivot) = (transform(&mut rng, 5.0) * transform(&mut rng, 5.0), vector(&mut rng, 9.0));
        assert!(Trs::of(&sheared, pivot).to_affine().abs_diff_eq(sheared, 1e-8));
    }
}

#[test]
fn a_turn_about_one_axis_reads_as_one_angle() {
    for (axis, degrees) in
        DVec3::AXES.into_iter().flat_map(|axis| [-170.0, -105.0, 30.0, 120.0].map(|degrees| (axis, degrees)))
    {
        let turn = glam::DAffine3::from_axis_angle(axis, f64::to_radians(degrees));
        assert!(
            Trs::of(&turn, DVec3::ZERO).degrees.abs_diff_eq(axis * degrees, 1e-9),
            "{degrees} about {axis}"
        );
    }
}
