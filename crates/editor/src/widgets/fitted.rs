//! A line of text that loses its middle if it is too long, since exporters put what tells names apart at the end.

use std::sync::Arc;

use egui::{Color32, FontId, Galley, Painter};

const KEPT_AT_END: usize = 7;
/// More letters than the widest panel shows.
const LONGEST: usize = 400;

pub struct Fitted {
    pub galley: Arc<Galley>,
    pub is_shortened: bool,
}

impl Fitted {
    pub fn new(painter: &Painter, text: &str, font: FontId, colour: Color32, width: f32) -> Self {
        let laid_out = |text: String| painter.layout_no_wrap(text, font.clone(), colour);
        let start: Vec<char> = text.chars().take(LONGEST).collect();
        let whole = laid_out(start.iter().collect());
        if whole.size().x <= width {
            return Self { galley: whole, is_shortened: false };
        }
        let fitting = whole.rows[0].glyphs.iter().take_while(|glyph| glyph.max_x() <= width).count();
        let end: Vec<_> = text.chars().rev().take(KEPT_AT_END.min(fitting / 2)).collect();
        let end: String = end.into_iter().rev().collect();
        let end = end.trim_start_matches([' ', ':', '.']);
        let shortened = |count: usize| {
            let start: String = start[..count].iter().collect();
            laid_out(format!("{}…{end}", start.trim_end()))
        };
        let most = fitting.min(start.len()).saturating_sub(end.chars().count() + 1);
        let galley = (1..=most).rev().map(shortened).find(|galley| galley.size().x <= width);
        Self { galley: galley.unwrap_or_else(|| shortened(0)), is_shortened: true }
    }
}
