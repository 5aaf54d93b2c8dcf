//! The pointer's state machine. It reads events one by one, so a slow frame that holds a whole
//! drag means the same as many quick ones. It lasts only while the viewport owns the input.

use egui::{Event, Modifiers, Painter, PointerButton, Pos2, Rect, Stroke};
use pluck_core::camera::{PixelRect, View};
use pluck_core::document::Combine;
use pluck_core::pick::Region;

use super::Screen;
use super::navigate::Motion;
use crate::action::{ActionContext, Tool};
use crate::theme;

/// A press that moves no further than this, in points, is a click.
const CLICK_SLACK: f32 = 4.0;

#[derive(Default)]
pub enum Gesture {
    #[default]
    Idle,
    Held(PointerButton, Hold),
}

pub enum Hold {
    /// Not yet a drag.
    Pressed(Pos2, Modifiers),
    /// With the pointer's last position.
    Orbit(Pos2),
    Pan(Pos2),
    Fly(Pos2),
    /// The path of a lasso or a brush, or the corners of a box.
    Region(Vec<Pos2>, Combine),
    Handle,
    /// A drag that the tool has no use for.
    Ignored,
}

pub enum Intent {
    /// With whether it adds to the selection.
    Click(Pos2, bool),
    Region(Vec<Pos2>, Combine),
    Menu(Pos2),
    Navigate(Motion),
    /// A press on a handle.
    Grab(Pos2),
    /// A drag from one place to another has begun on something that can be moved.
    Pull(Pos2, Pos2),
    Drag(Pos2),
}

pub fn adds(modifiers: Modifiers) -> bool {
    modifiers.command || modifiers.shift
}

impl Gesture {
    pub fn is_dragging(&self) -> bool {
        !matches!(self, Self::Idle | Self::Held(_, Hold::Pressed(..)))
    }

    /// The button is still down, but does nothing more.
    pub fn ignore_until_release(&mut self) {
        if let Self::Held(_, hold) = self {
            *hold = Hold::Ignored;
        }
    }

    pub fn may_fly(&self) -> bool {
        matches!(
            self,
            Self::Held(PointerButton::Secondary, Hold::Pressed(..) | Hold::Orbit(_) | Hold::Fly(_))
        )
    }

    /// From here on the mouse turns the head, and the release opens no menu.
    pub fn start_flying(&mut self) {
        if let Self::Held(_, hold) = self
            && let Hold::Pressed(at, _) | Hold::Orbit(at) = *hold
        {
            *hold = Hold::Fly(at);
        }
    }

    pub fn handle(
        &mut self,
        event: &Event,
        tool: Tool,
        is_ours: impl Fn(Pos2) -> bool,
        is_handle: impl Fn(Pos2) -> bool,
        can_pull: impl Fn(Pos2) -> bool,
    ) -> Option<Intent> {
        match (event, &mut *self) {
            (&Event::PointerButton { pos, button, pressed: true, modifiers }, Self::Idle) if is_ours(pos) => {
                let uses_tool = button == PointerButton::Primary && !modifiers.alt;
                let grabs = uses_tool && is_handle(pos);
                let how = if modifiers.command { Combine::Subtract } else { Combine::Add };
                let hold = match tool {
                    _ if grabs => Hold::Handle,
                    Tool::Brush if uses_tool => Hold::Region(vec![pos], how),
                    _ => Hold::Pressed(pos, modifiers),
                };
                *self = Self::Held(button, hold);
                grabs.then_some(Intent::Grab(pos))
            }
            (
                &Event::PointerMoved(to),
                &mut Self::Held(PointerButton::Primary, Hold::Pressed(from, modifiers)),
            ) if from.distance(to) > CLICK_SLACK && !modifiers.alt && !modifiers.shift && can_pull(from) => {
                *self = Self::Held(PointerButton::Primary, Hold::Handle);
                Some(Intent::Pull(from, to))
            }
            (&Event::PointerMoved(to), Self::Held(button, hold)) => hold.move_to(to, *button, tool),
            (Event::PointerButton { button, pressed: false, .. }, Self::Held(held, _)) if button == held => {
                match std::mem::take(self) {
                    Self::Held(PointerButton::Primary, Hold::Pressed(at, modifiers)) if !modifiers.alt => {
                        Some(Intent::Click(at, adds(modifiers)))
                    }
                    Self::Held(PointerButton::Secondary, Hold::Pressed(at, _)) => Some(Intent::Menu(at)),
                    Self::Held(_, Hold::Region(path, how)) => Some(Intent::Region(path, how)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub fn paint(&self, painter: &Painter, tool: Tool, brush_radius: f32) {
        let Self::Held(_, Hold::Region(path, how)) = self else { return };
        let stroke = Stroke::new(1.5, theme::ACCENT);
        match path[..] {
            _ if tool == Tool::Brush => paint_stroke(painter, path, brush_radius, *how),
            [first, .., last] if tool == Tool::Lasso => {
                painter.line(path.clone(), (3.5, egui::Color32::from_black_alpha(130)));
                painter.line(path.clone(), stroke);
                painter.extend(egui::Shape::dashed_line(&[last, first], stroke, 4.0, 4.0));
            }
            [first, .., last] => {
                let fill = theme::ACCENT.gamma_multiply(0.1);
                painter.rect(Rect::from_two_pos(first, last), 0, fill, stroke, egui::StrokeKind::Middle);
            }
            _ => {}
        }
    }
}

impl Hold {
    fn move_to(&mut self, to: Pos2, button: PointerButton, tool: Tool) -> Option<Intent> {
        if let Self::Pressed(from, modifiers) = *self
            && from.distance(to) > CLICK_SLACK
        {
            *self = match button {
                _ if tool == Tool::Walking => Self::Fly(from),
                PointerButton::Primary if !modifiers.alt && tool.takes_points() => Self::Ignored,
                PointerButton::Primary if !modifiers.alt => Self::Region(vec![from], combination(modifiers)),
                PointerButton::Primary | PointerButton::Secondary if !modifiers.shift => Self::Orbit(from),
                _ => Self::Pan(from),
            };
        }
        match self {
            Self::Orbit(last) => Some(Intent::Navigate(Motion::Orbit(to - std::mem::replace(last, to)))),
            Self::Fly(last) => Some(Intent::Navigate(Motion::Look(to - std::mem::replace(last, to)))),
            Self::Pan(last) => Some(Intent::Navigate(Motion::Pan(std::mem::replace(last, to), to))),
            Self::Handle => Some(Intent::Drag(to)),
            Self::Region(path, _) => {
                path.truncate(if matches!(tool, Tool::Lasso | Tool::Brush) { usize::MAX } else { 1 });
                path.push(to);
                None
            }
            Self::Pressed(..) | Self::Ignored => None,
        }
    }
}

fn combination(modifiers: Modifiers) -> Combine {
    match (modifiers.command, modifiers.shift) {
        (true, _) => Combine::Subtract,
        (_, true) => Combine::Add,
        _ => Combine::Replace,
    }
}

/// A disc at even steps, faint enough that their overlaps still let the scene through.
fn paint_stroke(painter: &Painter, path: &[Pos2], radius: f32, how: Combine) {
    let colour = if how == Combine::Subtract { theme::BAR } else { theme::ACCENT }.gamma_multiply(0.1);
    let (spacing, mut last) = (radius / 3.0, path[0]);
    painter.circle_filled(last, radius, colour);
    for &to in &path[1..] {
        while last.distance(to) >= spacing {
            last += (to - last).normalized() * spacing;
            painter.circle_filled(last, radius, colour);
        }
    }
}

pub fn region(path: &[Pos2], state: &ActionContext, screen: &Screen, view: &View) -> Option<Region> {
    let positions = || path.iter().map(|&at| screen.position(at)).collect::<Vec<_>>();
    match state.tool {
        Tool::Lasso => Region::lasso(view, &positions()),
        Tool::Brush => {
            Region::brush(view, &positions(), f64::from(state.settings.brush_radius) * view.scale_factor())
        }
        _ => {
            Region::rect(view, PixelRect::spanning(screen.pixel(*path.first()?), screen.pixel(*path.last()?)))
        }
    }
}
