//! The outlines of letters for a PDF: from the window's own fonts, or else from the system's.

use std::cell::LazyCell;

use egui::epaint::text::{FallbackRequest, FontProvider};
use egui::{FontData, FontDefinitions, FontFamily};
use egui_system_font_provider::SystemFontProvider;
use glam::{Vec2, vec2};
use pluck_core::drawing::{Glyph, PathStep};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};

/// A letter that no font has is shown as a question mark.
pub fn lettering() -> impl Fn(char) -> Glyph {
    let (own, system, family) =
        (FontDefinitions::default(), LazyCell::new(SystemFontProvider::new), FontFamily::Proportional);
    move |letter| {
        let of_own = |letter: char| {
            own.families[&family].iter().find_map(|name| glyph_in(&own.font_data[name], letter))
        };
        let of_system = || {
            let font = system.font_for(&FallbackRequest { cluster: &letter.to_string(), family: &family })?;
            glyph_in(&font.data, letter)
        };
        of_own(letter).or_else(of_system).or_else(|| of_own('?')).unwrap_or_default()
    }
}

fn glyph_in(data: &FontData, letter: char) -> Option<Glyph> {
    let font = FontRef::from_index((*data.font).as_ref(), data.index).ok()?;
    let (id, at) = (font.charmap().map(letter)?, LocationRef::default());
    let mut pen = Pen {
        steps: Vec::new(),
        last: Vec2::ZERO,
        scale: 1.0 / f32::from(font.metrics(Size::unscaled(), at).units_per_em),
    };
    font.outline_glyphs().get(id)?.draw((Size::unscaled(), at), &mut pen).ok()?;
    Some(Glyph {
        advance: font.glyph_metrics(Size::unscaled(), at).advance_width(id)? * pen.scale,
        outline: pen.steps,
    })
}

struct Pen {
    steps: Vec<PathStep>,
    last: Vec2,
    scale: f32,
}

impl Pen {
    /// Notes where the pen now is.
    fn end_at(&mut self, x: f32, y: f32) -> Vec2 {
        self.last = vec2(x, y) * self.scale;
        self.last
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.end_at(x, y);
        self.steps.push(PathStep::Move(to));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.end_at(x, y);
        self.steps.push(PathStep::Line(to));
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let (from, control, to) = (self.last, vec2(control_x, control_y) * self.scale, self.end_at(x, y));
        self.steps.push(PathStep::Curve([from.lerp(control, 2.0 / 3.0), to.lerp(control, 2.0 / 3.0), to]));
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        let to = self.end_at(x, y);
        self.steps.push(PathStep::Curve([
            vec2(first_x, first_y) * self.scale,
            vec2(second_x, second_y) * self.scale,
            to,
        ]));
    }

    /// Filling closes an outline.
    fn close(&mut self) {}
}
