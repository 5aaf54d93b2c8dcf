//! The fields of lights, cameras and colliders. They show the active node's values, and edit all that are selected.

use egui::Ui;
use pluck_core::asset::Color;
use pluck_core::camera::Projection;
use pluck_core::component::{Collider, Lens, Light, LightKind, SceneCamera};
use pluck_core::scene::NodeId;
use pluck_core::step::Step;
use pluck_core::steps::{Aim, GoToView, LevelObject, SetCamera, SetLight};
use pluck_core::text::{bytes_of_colour, counted};
use pluck_core::views::root_scale;
use pluck_core::workspace::Session;

use super::{fact, heading};
use crate::action::Action;
use crate::widgets::{NumberField, Output, colour_swatch};

pub(super) fn show(ui: &mut Ui, session: &Session, id: NodeId, out: &mut Output) {
    let scene = session.scene();
    if let Some(camera) = scene.shown_camera(id) {
        heading(ui, "Camera");
        camera_fields(ui, &camera, root_scale(scene, id), out);
        view_buttons(ui, session, true, out);
    }
    if let Some(light) = scene.shown_light(id) {
        heading(ui, "Light");
        light_fields(ui, &light, out);
        if light.kind != LightKind::Point {
            view_buttons(ui, session, false, out);
        }
    }
    let first_children = scene.children(Some(id)).iter().rev().take(8).copied().collect::<Vec<_>>();
    if let Some(collider) =
        std::iter::once(id).chain(first_children).find_map(|id| scene.component::<Collider>(id))
    {
        heading(ui, "Collider");
        let lengths = session.lengths();
        let (shape, size) = match &*collider {
            Collider::Box { size } => ("Box", lengths.extent(*size)),
            Collider::Sphere { radius } => ("Sphere", format!("radius {}", lengths.length(*radius))),
            Collider::Capsule { radius, height } => {
                ("Capsule", format!("radius {}, {} long", lengths.length(*radius), lengths.length(*height)))
            }
            Collider::Hull(mesh) => ("Convex hull", counted(mesh.points().len(), "corner")),
            Collider::Mesh(mesh) => ("Mesh", counted(mesh.triangles().len(), "triangle")),
        };
        let is_alone = session.document().selection().ids().len() == 1;
        fact(ui, shape, &if is_alone { size } else { format!("{size} (last selected)") });
    }
}

fn light_fields(ui: &mut Ui, light: &Light, out: &mut Output) {
    let kind = match light.kind {
        LightKind::Point => LevelObject::PointLight,
        LightKind::Spot { .. } => LevelObject::SpotLight,
        LightKind::Directional => LevelObject::Sun,
    };
    ui.horizontal(|ui| {
        for (other, name) in
            [(LevelObject::PointLight, "Point"), (LevelObject::SpotLight, "Spot"), (LevelObject::Sun, "Sun")]
        {
            if ui.radio(other == kind, name).clicked() {
                out.actions.push(Action::run(SetLight::Kind(other)));
            }
        }
        let colour =
            colour_swatch(ui, "Light colour", Some(bytes_of_colour(Color::Linear(light.color).srgb())));
        out.actions.extend(colour.map(|colour| Action::Preview(SetLight::Colour(colour).into())));
    });
    let unit = if kind == LevelObject::Sun { " lx" } else { " cd" };
    let step = |value: f64| SetLight::Intensity(value.max(0.0)).into();
    number(ui, "Intensity", Some(light.intensity), unit, step, out);
    if kind != LevelObject::Sun {
        number(ui, "Range", light.range, " m", |metres| SetLight::Range(limit(metres)).into(), out);
    }
    if let LightKind::Spot { inner, outer } = light.kind {
        let [inner, outer] = [inner, outer].map(|half| Some(2.0 * half.to_degrees()));
        number(ui, "Cone", outer, "°", |degrees| SetLight::Cone(degrees.clamp(0.1, 180.0)).into(), out);
        let step = |degrees: f64| SetLight::InnerCone(degrees.clamp(0.0, 180.0)).into();
        number(ui, "Inner cone", inner, "°", step, out);
    }
}

fn camera_fields(ui: &mut Ui, camera: &SceneCamera, scale: f64, out: &mut Output) {
    match camera.lens {
        Lens::Perspective { angle, .. } => {
            let step = |degrees: f64| {
                SetCamera::Projection(Projection::Perspective { fov_degrees: degrees.clamp(1.0, 170.0) })
                    .into()
            };
            number(ui, "Vertical field of view", Some(angle.to_degrees()), "°", step, out);
        }
        Lens::Orthographic { half_height, .. } => {
            let step = |height: f64| {
                SetCamera::Projection(Projection::Orthographic { height: height.max(1e-6) }).into()
            };
            number(ui, "Orthographic height", Some(2.0 * half_height * scale), "", step, out);
        }
    }
    number(ui, "Sees from", Some(camera.near), " m", |metres| SetCamera::Near(metres.max(1e-6)).into(), out);
    number(ui, "Sees up to", camera.far, " m", |metres| SetCamera::Far(limit(metres)).into(), out);
}

fn view_buttons(ui: &mut Ui, session: &Session, is_camera: bool, out: &mut Output) {
    ui.horizontal_wrapped(|ui| {
        if is_camera && ui.button("Look through it").clicked() {
            out.actions.push(Action::run(GoToView(None)));
        }
        if ui.button("Move it to this view").clicked() {
            let (camera, up) = (session.viewpoint.camera, Some(session.viewpoint.up));
            out.actions.push(Action::run(Aim { at: camera.target, from: Some(camera.eye), up }));
        }
    });
}

/// A typed 0 is no limit.
fn limit(metres: f64) -> Option<f64> {
    (metres > 0.0).then_some(metres)
}

/// A value of `None` is no limit.
fn number(
    ui: &mut Ui,
    name: &str,
    value: Option<f64>,
    suffix: &str,
    step: fn(f64) -> Step,
    out: &mut Output,
) {
    ui.horizontal(|ui| {
        ui.weak(name);
        ui.add_space((ui.available_width() - 96.0).max(0.0));
        let (shown, (_, rect)) = (value.unwrap_or(0.0), ui.allocate_space(egui::vec2(96.0, 22.0)));
        let field = NumberField {
            placeholder: value.is_none().then_some("No limit"),
            ..NumberField::new(name, shown, (shown / 100.0).max(0.01), suffix)
        };
        field.show_for_step(ui, rect, step, out);
    });
}
