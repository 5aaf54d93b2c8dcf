//! A drag that edits: of a handle, of a point of the selection, or of a measurement's label.
//!
//! Each gives one step, relative to where it began. A number that is typed meanwhile sets its amount.

use egui::{Align2, Event, Key, Painter, Pos2, vec2};
use glam::DVec3;
use pluck_core::camera::View;
use pluck_core::measurement::Reading;
use pluck_core::quantity;
use pluck_core::step::Step;
use pluck_core::steps::{Move, Offset};
use pluck_core::units::Lengths;

use super::Screen;
use super::amount::{Amount, in_words, with_amount};
use super::gizmo::Gizmo;
use super::snapping::{Snapper, Target};
use crate::theme;

pub struct Drag {
    held: Held,
    /// Where the origin that the grid holds was at the start.
    origin: Option<DVec3>,
    pointer: Pos2,
    /// What the pointer alone says.
    step: Option<Step>,
    target: Option<Target>,
    typed: String,
    previewed: Option<Step>,
}

pub enum Held {
    Handle,
    Point(Target),
    /// With where it was pressed.
    Label(Reading, Pos2),
}

impl Drag {
    pub fn new(held: Held, pointer: Pos2, origin: Option<DVec3>) -> Self {
        Self { held, origin, pointer, step: None, target: None, typed: String::new(), previewed: None }
    }

    pub fn is_of_a_handle(&self) -> bool {
        matches!(self.held, Held::Handle)
    }

    pub fn move_to(&mut self, at: Pos2, gizmo: &mut Gizmo, snapper: &Snapper) {
        self.pointer = at;
        let moved = match &self.held {
            Held::Handle => gizmo.drag(at, self.origin, snapper),
            Held::Point(from) if let Some(origin) = self.origin.filter(|_| snapper.is_on) => snapper
                .along_grid(origin, from.point, at)
                .map(|(way, target)| (Move(way).into(), Some(target))),
            Held::Point(from) => {
                let or_surface = snapper.is_on && snapper.state.settings.snapping.surfaces;
                let on_object = snapper.on_object(at, or_surface, |id| !snapper.is_selected(id));
                let target = on_object.or_else(|| snapper.on_plane(at, from.point));
                target.map(|to| (Move(to.point - from.point).into(), Some(to)))
            }
            Held::Label(reading, from) => {
                Some((Offset(offset_after(reading, [*from, at], snapper)).into(), None))
            }
        };
        if let Some((step, target)) = moved {
            self.step = Some(step);
            self.target = target;
        }
    }

    /// Works out the drag's state again, as after Ctrl has been pressed or let go.
    pub fn repeat(&mut self, gizmo: &mut Gizmo, snapper: &Snapper) {
        if self.step.is_some() {
            self.move_to(self.pointer, gizmo, snapper);
        }
    }

    /// Takes in typing. Returns whether Enter has ended the drag.
    pub fn read_key(&mut self, event: &Event) -> bool {
        match event {
            Event::Text(text) => self.typed += text,
            Event::Key { key: Key::Backspace, pressed: true, .. } => _ = self.typed.pop(),
            Event::Key { key: Key::Enter, pressed: true, .. } => return true,
            _ => {}
        }
        false
    }

    /// The whole drag so far, if it has changed since this was last called.
    pub fn take_change(&mut self, lengths: Lengths) -> Option<Step> {
        let dragged = self.step.as_ref()?;
        let step = match self.typed_amount(lengths) {
            Some(Ok(amount)) => with_amount(dragged, amount, lengths),
            _ => dragged.clone(),
        };
        (self.previewed.replace(step.clone()).as_ref() != Some(&step)).then_some(step)
    }

    /// Why what has been typed can't be used, if it can't.
    pub fn fault(&self, lengths: Lengths) -> Option<String> {
        self.typed_amount(lengths)?.err()
    }

    fn typed_amount(&self, lengths: Lengths) -> Option<Result<f64, String>> {
        let amount = Amount::of(self.step.as_ref()?, lengths).filter(|_| !self.typed.trim().is_empty())?;
        Some(quantity::number(&self.typed, &amount.suffix))
    }

    pub fn paint(&self, painter: &Painter, screen: &Screen, view: &View, lengths: Lengths) {
        let target = self.target.filter(|_| self.typed.is_empty());
        if let (Held::Point(from), Some(to)) = (&self.held, target)
            && let [Some(from), Some(to)] = [from.point, to.point].map(|point| screen.place(view, point))
        {
            painter.extend(egui::Shape::dashed_line(&[from, to], (1.0, theme::TEXT), 5.0, 4.0));
        }
        target.inspect(|target| target.paint(painter, screen, view, true));
        let Some(words) = self.previewed.as_ref().and_then(|step| in_words(step, lengths)) else { return };
        let words = match self.typed_amount(lengths) {
            None => words,
            Some(Ok(_)) => format!("{}|\n{words}", self.typed),
            Some(Err(cause)) => format!("{}|\n{cause}", self.typed),
        };
        theme::paint_tag(painter, self.pointer + vec2(18.0, 22.0), Align2::LEFT_TOP, words);
    }
}

/// A dimension's line stays parallel to what it measures. One along an axis stands off along another.
fn offset_after(reading: &Reading, path: [Pos2; 2], Snapper { screen, view, .. }: &Snapper) -> DVec3 {
    let (first, last) = (reading.points[0], reading.points[reading.points.len() - 1]);
    let depth = view.depth_of(first.midpoint(last) + reading.offset);
    let [from, to] = path.map(|at| view.unproject(screen.position(at), depth));
    let offset = reading.offset + (to - from);
    let Some(along) = (last - first).try_normalize().filter(|_| reading.is_a_length()) else { return offset };
    let offset = offset.reject_from_normalized(along);
    if offset.length() < 8.0 * view.pixel_size_at(depth) * view.scale_factor() {
        return DVec3::ZERO;
    }
    if let Some(plane) = reading.plane {
        return offset.reject_from(plane.normal);
    }
    let axis = DVec3::AXES[offset.abs().max_position()];
    if along.dot(axis).abs() < 1e-6 { offset * axis } else { offset }
}
