//! The controls of the section, while it is on.

use egui::{Align2, RichText, Ui, vec2};
use glam::DVec3;
use pluck_core::building;
use pluck_core::camera::{Cut, CutShape, Section};
use pluck_core::format::printable;
use pluck_core::geometry::{Aabb, Axis};
use pluck_core::workspace::Session;

use crate::action::{Action, ActionContext, Tool, Verb};
use crate::theme::{self, Icon};
use crate::widgets::{NumberField, Output, float};

/// What the bar needs beside its slider.
const WIDTH: f32 = 575.0;
/// And further, for a slice's thickness.
const WIDTH_OF_A_SLICE: f32 = 48.0;
/// In a narrow viewport, the last buttons get a row of their own.
const WIDTH_OF_SECOND_ROW: f32 = 155.0;

pub fn show(ui: &Ui, state: &ActionContext, out: &mut Output) {
    let Some(cut) = state.session.viewpoint.cut else { return };
    let (width, slice) = (ui.max_rect().width() - 40.0, Slice::of(cut, state.session));
    let taken = WIDTH + slice.map_or(0.0, |_| WIDTH_OF_A_SLICE);
    let aspect = f64::from(ui.max_rect().aspect_ratio());
    let has_two_rows = width < taken + 70.0;
    float(ui, "section", Align2::CENTER_BOTTOM, vec2(0.0, -12.0), |ui| {
        ui.set_max_width(width);
        theme::card().inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(3.0, 2.0);
                ui.spacing_mut().interact_size.y = 26.0;
                ui.spacing_mut().slider_width =
                    (width - taken + if has_two_rows { WIDTH_OF_SECOND_ROW } else { 0.0 }).clamp(40.0, 220.0);
                axes(ui, state.session, cut, out);
                storeys(ui, state.session, aspect, out);
                state.tool_button(ui, Verb::Tool(Tool::SectionAtFace), Icon::SquareMousePointer, out.actions);
                state.tool_button(ui, Verb::SectionBox, Icon::Box, out.actions);
                ui.add_space(6.0);
                match slice {
                    Some(slice) => position(ui, state.session, slice.plane(cut), Some(slice.thickness), out),
                    None if matches!(cut.shape, CutShape::Box { .. }) => {}
                    None => position(ui, state.session, cut, None, out),
                }
                if slice.is_some() || (state.session.shows_a_cloud() && cut.section().is_some()) {
                    thickness(ui, state.session, cut, slice, out);
                }
                if has_two_rows {
                    ui.end_row();
                }
                state.tool_button(ui, Verb::FillSection, Icon::PaintBucket, out.actions);
                state.tool_button(ui, Verb::LookAtSection, Icon::Scan, out.actions);
                state.tool_button(ui, Verb::Crop, Icon::Crop, out.actions);
                state.tool_button(ui, Verb::ExportSection, Icon::FileOutput, out.actions);
                let end = theme::icon_button(ui, Icon::X, "End the section", false);
                if end.on_hover_text("End the section").clicked() {
                    out.actions.push(Verb::Section.into());
                }
            })
        });
    });
}

fn axes(ui: &mut Ui, session: &Session, cut: Cut, out: &mut Output) {
    for axis in Axis::ALL {
        let is_chosen = cut.section().is_some_and(|section| section.axis == axis);
        let colour = if is_chosen { theme::TEXT } else { theme::AXES[axis.index()] };
        let label = RichText::new(format!("{axis:?}")).color(colour);
        let (words, choice) = (format!("Cut across {axis:?}"), ui.selectable_label(is_chosen, label));
        choice.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_chosen, &words));
        if choice.on_hover_text(words).clicked() {
            // The half that faces the camera goes, so that the cut can be seen.
            let middle = session.scene().bounds().center();
            let way = building::turn(session.scene(), session.viewpoint.up) * axis.unit();
            let kept = if (session.viewpoint.camera.eye - middle).dot(way) < 0.0 { way } else { -way };
            out.actions.push(Action::SetCut(cut.with_shape(CutShape::plane(middle, kept))));
        }
    }
}

/// A menu that goes to the plan of a storey.
fn storeys(ui: &mut Ui, session: &Session, aspect: f64, out: &mut Output) {
    if !session.has_storeys() {
        return;
    }
    ui.menu_button("Storey", |ui| {
        let (scene, up) = (session.scene(), session.viewpoint.up);
        for storey in building::storeys(session.document(), up).iter().rev() {
            let is_shown = session.viewpoint.cut == Some(storey.cut);
            if ui.selectable_label(is_shown, printable(&storey.name)).clicked() {
                let camera = building::camera_facing(scene, &storey.cut, -up.unit(), up, aspect);
                out.actions.extend([Action::SetCut(storey.cut), Action::SetCamera(camera)]);
            }
        }
    });
}

/// Across an axis it is the coordinate. Any other plane counts from the middle of the scene.
fn position(ui: &mut Ui, session: &Session, cut: Cut, thickness: Option<f64>, out: &mut Output) {
    let (bounds, plane) = (session.scene().bounds(), cut.planes()[0]);
    let (origin, way) =
        cut.section().map_or((bounds.center(), plane.normal), |section| (DVec3::ZERO, section.axis.unit()));
    let place = move |position: f64, normal: DVec3| {
        let moved = cut.with_shape(CutShape::plane(origin + way * position, normal));
        let slice = moved.section().zip(thickness).map(|(section, thickness)| Slice {
            axis: section.axis,
            top: position,
            thickness,
        });
        Action::SetCut(slice.map_or(moved, |slice| slice.cut(cut, bounds)))
    };
    let mut position = -plane.side(origin) / plane.normal.dot(way);
    let (middle, reach) = ((bounds.center() - origin).dot(way), way.abs().dot(bounds.size()) * 0.505);

    let slider = egui::Slider::new(&mut position, middle - reach..=middle + reach).smart_aim(false);
    let slider = ui.add(slider.clamping(egui::SliderClamping::Never).show_value(false));
    ui.ctx().accesskit_node_builder(slider.id, |node| node.set_label("Section slider"));
    if slider.changed() && position.is_finite() {
        out.actions.push(place(position, plane.normal));
    }

    let (lengths, suffix) = (session.lengths(), session.lengths().suffix());
    let speed = reach * lengths.factor / 200.0;
    let field = NumberField::new("Section position", position * lengths.factor, speed, &suffix);
    let width = if middle.abs() + reach < 1e4 { 76.0 } else { 112.0 };
    out.number(ui, field, width, move |shown| place(shown / lengths.factor, plane.normal));
    if thickness.is_some() {
        return;
    }
    let flip = theme::icon_button(ui, Icon::ArrowLeftRight, "Keep the other side", false)
        .on_hover_text("Keep the other side");
    if flip.clicked() {
        out.actions.push(place(position, -plane.normal));
    }
}

/// A box that is thin across one axis, and holds the whole scene along the others.
#[derive(Clone, Copy)]
struct Slice {
    axis: Axis,
    top: f64,
    thickness: f64,
}

impl Slice {
    fn of(cut: Cut, session: &Session) -> Option<Self> {
        let (CutShape::Box { min, max }, bounds) = (cut.shape, session.scene().bounds()) else { return None };
        let axis = (max - min).min_position();
        let is_far_outside = |other: usize| {
            min[other] < bounds.min[other] - bounds.diagonal() * 0.04 && max[other] > bounds.max[other]
        };
        (0..3).all(|other| other == axis || is_far_outside(other)).then(|| Self {
            axis: Axis::ALL[axis],
            top: max[axis],
            thickness: (max - min)[axis],
        })
    }

    fn plane(self, like: Cut) -> Cut {
        like.with_shape(CutShape::Axis(Section { axis: self.axis, position: self.top, keep_above: false }))
    }

    fn cut(self, like: Cut, scene: Aabb) -> Cut {
        let Aabb { mut min, mut max } = scene.grown(scene.diagonal() * 0.05);
        min[self.axis.index()] = self.top - self.thickness;
        max[self.axis.index()] = self.top;
        like.with_shape(CutShape::Box { min, max })
    }
}

/// Turns a plane into a thin slice and back. Behind a plane, a cloud's far points would blur its near ones.
fn thickness(ui: &mut Ui, session: &Session, cut: Cut, slice: Option<Slice>, out: &mut Output) {
    let (bounds, lengths) = (session.scene().bounds(), session.lengths());
    if ui.selectable_label(slice.is_some(), "Slice").on_hover_text("Keep only a thin slice").clicked() {
        let thickness = 10_f64.powf((bounds.diagonal() / 150.0).log10().round());
        let thin = cut
            .section()
            .map(|section| Slice { axis: section.axis, top: section.position, thickness }.cut(cut, bounds));
        out.actions.extend(slice.map(|slice| slice.plane(cut)).or(thin).map(Action::SetCut));
    }
    if let Some(slice) = slice {
        let (shown, suffix) = (slice.thickness * lengths.factor, lengths.suffix());
        let thicker = move |shown: f64| Slice {
            thickness: (shown / lengths.factor).clamp(bounds.diagonal() * 1e-6, bounds.diagonal() / 11.0),
            ..slice
        };
        let field = NumberField::new("Thickness of the slice", shown, shown / 50.0, &suffix);
        out.number(ui, field, 70.0, move |shown| Action::SetCut(thicker(shown).cut(cut, bounds)));
    }
}
