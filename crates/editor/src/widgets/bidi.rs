//! Puts Hebrew, Arabic and other right-to-left text in reading order, wherever the window shows it.
//!
//! egui turns each such word round, but sets the words from left to right. So once a frame is laid out,
//! the glyphs of each row that has any are moved to where Unicode's bidirectional algorithm puts them.

use std::sync::Arc;

use egui::epaint::text::Row;
use egui::{Context, FullOutput, Shape};
use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};

pub struct ReadingOrder;

impl egui::Plugin for ReadingOrder {
    fn debug_name(&self) -> &'static str {
        "reading order"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        for clipped in &mut output.shapes {
            reorder_shape(&mut clipped.shape);
        }
    }
}

fn reorder_shape(shape: &mut Shape) {
    match shape {
        Shape::Vec(shapes) => shapes.iter_mut().for_each(reorder_shape),
        Shape::Text(text) if !text.galley.is_ascii() && text.galley.contains(is_right_to_left) => {
            for placed in &mut Arc::make_mut(&mut text.galley).rows {
                reorder_row(Arc::make_mut(&mut placed.row));
            }
        }
        _ => {}
    }
}

fn reorder_row(row: &mut Row) {
    let letters: Vec<_> = row.glyphs.iter().map(|glyph| glyph.chr).collect();
    let mut old_starts = Vec::with_capacity(letters.len());
    let mut start = 0.0;
    for glyph in &row.glyphs {
        old_starts.push(start);
        start += glyph.advance_width;
    }

    let mut start = 0.0;
    for Placed { index, is_mirrored } in reading_order(&letters) {
        let glyph = &row.glyphs[index];
        if !glyph.uv_rect.is_nothing() {
            let corners = &mut row.visuals.mesh.vertices[glyph.first_vertex as usize..][..4];
            corners.iter_mut().for_each(|corner| corner.pos.x += start - old_starts[index]);
            if is_mirrored {
                let sum = corners[0].uv.x + corners[1].uv.x;
                corners.iter_mut().for_each(|corner| corner.uv.x = sum - corner.uv.x);
            }
        }
        start += glyph.advance_width;
    }
    row.visuals.mesh_bounds = row.visuals.mesh.calc_bounds();
}

struct Placed {
    index: usize,
    is_mirrored: bool,
}

/// From left to right. `letters` are as egui has set them.
fn reading_order(letters: &[char]) -> Vec<Placed> {
    let mut as_written: Vec<_> = (0..letters.len()).collect();
    for word in as_written.chunk_by_mut(|&a, &b| is_turned(letters[a]) && is_turned(letters[b])) {
        word.reverse();
    }
    let text: String = as_written.iter().map(|&index| letters[index]).collect();
    let levels = ParagraphBidiInfo::new(&text, None).reordered_levels_per_char(0..text.len());
    let place = |written: usize| {
        let index = as_written[written];
        Placed { index, is_mirrored: levels[written].is_rtl() && "()[]{}<>«»".contains(letters[index]) }
    };
    ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(place).collect()
}

fn is_right_to_left(letter: char) -> bool {
    matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

/// Whether it comes from the font of a right-to-left script, as that script's marks and digits do too.
fn is_turned(letter: char) -> bool {
    is_right_to_left(letter) || ('\u{590}'..='\u{8ff}').contains(&letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What shows, from left to right, with Latin capitals in place of Hebrew letters.
    fn shown(written: &str) -> String {
        let hebrew = |letter: char| char::from_u32(0x5d0 + letter as u32 - 'A' as u32).unwrap();
        let mut set: Vec<_> = written.chars().collect();
        set.chunk_by_mut(|a, b| a.is_ascii_uppercase() && b.is_ascii_uppercase()).for_each(<[_]>::reverse);
        let letters: Vec<_> =
            set.iter().map(|&one| if one.is_ascii_uppercase() { hebrew(one) } else { one }).collect();
        let show = |Placed { index, is_mirrored }| match (set[index], is_mirrored) {
            ('(', true) => ')',
            (')', true) => '(',
            (letter, _) => letter,
        };
        reading_order(&letters).into_iter().map(show).collect()
    }

    #[test]
    fn words_run_from_the_right_and_numbers_from_the_left() {
        assert_eq!(shown("ABC DE"), "ED CBA");
        assert_eq!(shown("ABC 12 (DE)"), "(ED) 12 CBA");
        assert_eq!(shown("select ABC DE now"), "select ED CBA now");
    }
}
