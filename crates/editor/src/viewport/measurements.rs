//! The scene's measurements over the viewport. Their labels take clicks and drags.

use egui::{Pos2, Rect};
use pluck_core::measurement::{Figure, Reading};
use pluck_core::scene::NodeId;
use pluck_core::units::Lengths;
use pluck_core::workspace::Session;

use crate::dimensions::{Canvas, Ink};
use crate::theme;

#[derive(Default)]
pub struct Measurements {
    /// Those that can be selected, where they were last painted.
    labels: Vec<(NodeId, Rect)>,
}

impl Measurements {
    pub fn at(&self, pointer: Pos2, session: &Session) -> Option<NodeId> {
        let under = self.labels.iter().rev().find(|(_, label)| label.contains(pointer));
        under.map(|&(id, _)| id).filter(|&id| session.scene().contains(id))
    }

    pub fn paint(&mut self, canvas: Canvas, session: &Session, hovered: Option<NodeId>) {
        self.labels.clear();
        let seen: Vec<_> = session.readings().seen(session.scene(), canvas.view).map(|(id, _)| id).collect();
        for (id, reading) in session.readings().shown(session.viewpoint.cut) {
            let is_selected = session.document().selection().contains(id);
            if !(is_selected || hovered == Some(id) || seen.binary_search(&id).is_ok()) {
                continue;
            }
            let line = match (is_selected, hovered == Some(id)) {
                (true, _) => theme::ACCENT,
                (_, true) => theme::ACCENT.lerp_to_gamma(Ink::ON_DARK.line, 0.6),
                _ => Ink::ON_DARK.line,
            };
            let labels = canvas.paint(&reading.figure(session.lengths()), Ink { line, ..Ink::ON_DARK });
            if !session.scene().placement(id).flags.locked {
                self.labels.extend(labels.into_iter().map(|label| (id, label)));
            }
        }
    }
}

/// With its details under its value, as it shows while it is being made.
pub fn detailed(reading: &Reading, lengths: Lengths) -> Figure {
    let mut figure = reading.figure(lengths);
    let details: Vec<_> =
        reading.details(lengths).iter().map(|(name, value)| format!("{name} {value}")).collect();
    if let Some(label) = figure.labels.last_mut().filter(|_| !details.is_empty()) {
        label.text += &format!("\n{}", details.join("   "));
    }
    figure
}
