//! Moves the camera. Zooming and panning hold on to the surface under the pointer, so their speed
//! suits a screw and a town alike.

use egui::{Event, Key, MouseWheelSource, Pos2};
use glam::{DVec2, DVec3};
use pluck_core::camera::{Camera, View};
use pluck_core::pick::Picker;
use pluck_core::workspace::Session;

use super::Screen;
use super::gesture::Gesture;

const RADIANS_PER_POINT: f64 = 0.007;

pub enum Motion {
    Orbit(egui::Vec2),
    Look(egui::Vec2),
    /// From one pointer position to another.
    Pan(Pos2, Pos2),
}

pub fn radians(drag: egui::Vec2) -> DVec2 {
    DVec2::new(drag.x.into(), drag.y.into()) * RADIANS_PER_POINT
}

pub fn apply(motion: Motion, camera: &mut Camera, session: &Session, screen: &Screen) {
    match motion {
        Motion::Orbit(drag) => camera.orbit(radians(drag), session.viewpoint.up),
        Motion::Look(drag) => camera.look_around(radians(drag) / 2.0, session.viewpoint.up),
        Motion::Pan(from, to) => {
            let view = screen.view(session, *camera);
            let held = anchor(session, screen, &view, from);
            camera.translate(held - view.unproject(screen.position(to), view.depth_of(held)));
        }
    }
}

/// A wheel and a pinch zoom. Two fingers on a trackpad orbit, pan with Shift, and zoom with Ctrl.
#[derive(Default)]
pub struct Scrolling {
    /// egui goes on smoothing a scroll for some frames after its last event.
    is_by_trackpad: bool,
}

impl Scrolling {
    pub fn follow(
        &mut self,
        context: &egui::Context,
        pointer: Option<Pos2>,
        camera: &mut Camera,
        session: &Session,
        screen: &Screen,
    ) {
        let (mut orbit, mut pan) = (egui::Vec2::ZERO, egui::Vec2::ZERO);
        let factor = context.input(|input| {
            for event in &input.events {
                let &Event::MouseWheel { delta, source, modifiers, .. } = event else { continue };
                self.is_by_trackpad =
                    matches!(source, MouseWheelSource::Trackpad | MouseWheelSource::Momentum);
                if self.is_by_trackpad && !modifiers.command && !modifiers.ctrl {
                    *(if modifiers.shift { &mut pan } else { &mut orbit }) += delta;
                }
            }
            let wheel = if self.is_by_trackpad { 0.0 } else { input.smooth_scroll_delta().y };
            (-wheel * 0.003).exp() / input.zoom_delta()
        });
        let Some(at) = pointer else { return };
        if orbit != egui::Vec2::ZERO {
            apply(Motion::Orbit(orbit), camera, session, screen);
        }
        if pan != egui::Vec2::ZERO {
            apply(Motion::Pan(at, at + pan), camera, session, screen);
        }
        if factor != 1.0 {
            zoom(factor, at, camera, session, screen);
        }
    }
}

fn zoom(factor: f32, at: Pos2, camera: &mut Camera, session: &Session, screen: &Screen) {
    let view = screen.view(session, *camera);
    let held = anchor(session, screen, &view, at);
    if !camera.is_orthographic() {
        camera.focus_at(view.depth_of(held));
    }
    camera.zoom(f64::from(factor).clamp(0.2, 5.0), held);
}

pub fn fly(context: &egui::Context, gesture: &mut Gesture, camera: &mut Camera, session: &Session) {
    if gesture.may_fly() {
        let [right, _, forward] = camera.axes();
        let sky = session.viewpoint.up.unit();
        let keys = [
            (Key::W, forward),
            (Key::S, -forward),
            (Key::D, right),
            (Key::A, -right),
            (Key::E, sky),
            (Key::Q, -sky),
        ];
        let (heading, seconds, hurries) = context.input(|input| {
            let held = keys.iter().filter(|(key, _)| input.key_down(*key) || input.key_pressed(*key));
            (held.map(|(_, way)| *way).sum::<DVec3>(), input.stable_dt.min(0.25), input.modifiers.shift)
        });
        if let Some(heading) = heading.try_normalize() {
            gesture.start_flying();
            camera.set_orthographic(false);
            let speed = camera.focus_distance() * if hurries { 2.0 } else { 0.5 };
            camera.translate(heading * speed * f64::from(seconds));
            context.request_repaint();
        }
    }
}

/// The point under the pointer: on a surface if there is one, else as far away as the target.
fn anchor(session: &Session, screen: &Screen, view: &View, at: Pos2) -> DVec3 {
    let hit = Picker::new(session.scene(), view).ray(screen.pixel(at));
    view.unproject(screen.position(at), view.depth_of(hit.map_or(view.camera().target, |hit| hit.point)))
}
