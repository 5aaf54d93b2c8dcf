//! Walking: the keys move the feet, and a drag turns the head.

use egui::{Context, Key};
use glam::DVec3;
use pluck_core::camera::Camera;
use pluck_core::walk::{SPEED, Walker};
use pluck_core::workspace::Session;

/// These are no shortcuts while one walks.
pub const KEYS: [Key; 8] =
    [Key::W, Key::S, Key::A, Key::D, Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
/// In radians a second.
const TURNING: f64 = 1.6;

pub fn follow_keys(context: &Context, camera: &mut Camera, session: &Session) {
    let (held, seconds, hurries) = context.input(|input| {
        let is_held = |key: Key| !input.modifiers.command && (input.key_down(key) || input.key_pressed(key));
        (KEYS.map(|key| f64::from(is_held(key))), f64::from(input.stable_dt.min(0.25)), input.modifiers.shift)
    });
    let [ahead, back, left, right, up, down, turn_left, turn_right] = held;
    if held == [0.0; 8] {
        return;
    }
    let sky = session.viewpoint.up;
    camera.look_around(glam::dvec2((turn_right - turn_left) * TURNING * seconds, 0.0), sky);
    let sideways = camera.axes()[0];
    let heading: DVec3 = sky.unit().cross(sideways) * (ahead + up - back - down) + sideways * (right - left);
    let walker = Walker::new(session.document(), sky);
    let distance = SPEED * walker.metre * seconds * if hurries { 2.5 } else { 1.0 };
    camera.translate(walker.walk(camera.eye, heading.normalize_or_zero() * distance) - camera.eye);
    context.request_repaint();
}
