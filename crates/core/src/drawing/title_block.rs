//! What stands round a drawing: the border, the title, the scale with its bar, north, and the legend.

use glam::{DVec2, dvec2};

use super::paper::round_number;
use super::sheet::{BLACK, LETTER_WIDTH, LayerKind, MEDIUM, Shape, TEXT_HEIGHT, THIN, Text, WHITE};
use super::{Drawing, Legend, Sheet, scale_text};
use crate::text::decimal;

// In millimetres.
pub(super) const BORDER: f64 = 10.0;
pub(super) const STRIP_HEIGHT: f64 = 18.0;
pub(super) const LEGEND_WIDTH: f64 = 62.0;

pub(super) fn add(sheet: &mut Sheet, drawing: &Drawing, project: &str) {
    let (low, high) = (DVec2::splat(BORDER), sheet.size - BORDER);
    let rule = low.y + STRIP_HEIGHT;
    outline(sheet, rectangle(low, high), MEDIUM);
    ink(sheet, Shape::open_lines(vec![vec![low.with_y(rule), high.with_y(rule)]], MEDIUM));

    let bar_start = high.x - 112.0;
    write(sheet, low + dvec2(5.0, 9.5), 4.0, &drawing.title, bar_start - low.x - 10.0);
    write(sheet, low + dvec2(5.0, 3.8), TEXT_HEIGHT, project, bar_start - low.x - 10.0);
    scale_bar(sheet, dvec2(bar_start, low.y + 6.0), drawing.is_imperial);
    write(sheet, dvec2(high.x - 46.0, low.y + 9.5), 3.5, &scale_text(sheet.scale), 30.0);
    let paper = if sheet.paper.is_empty() {
        format!("{:.0} × {:.0} mm", sheet.size.x, sheet.size.y)
    } else {
        format!("on {}", sheet.paper)
    };
    write(sheet, dvec2(high.x - 46.0, low.y + 3.8), TEXT_HEIGHT, &paper, 44.0);
    if let Some(north) = drawing.north {
        north_arrow(sheet, dvec2(high.x - 10.0, low.y + STRIP_HEIGHT / 2.0), north);
    }
    if let Some(legend) = &drawing.legend {
        add_legend(sheet, legend, dvec2(high.x - LEGEND_WIDTH, high.y - 9.0), rule + 4.0);
    }
}

/// Five steps of a round length.
fn scale_bar(sheet: &mut Sheet, start: DVec2, is_imperial: bool) {
    let metres = sheet.scale / 1000.0 * 4.2;
    let (unit, symbol) = match (is_imperial, metres) {
        (true, ..0.2) => (0.0254, "in"),
        (true, _) => (0.3048, "ft"),
        (false, ..0.05) => (0.001, "mm"),
        (false, _) => (1.0, "m"),
    };
    let step = round_number(metres / unit);
    let width = step * unit * 1000.0 / sheet.scale;
    for index in 0..5 {
        let corner = start + DVec2::X * width * f64::from(index);
        let colour = if index % 2 == 0 { BLACK } else { WHITE };
        swatch(sheet, rectangle(corner, corner + dvec2(width, 1.8)), colour);
    }
    for (steps, words) in [(0.0, "0".into()), (5.0, format!("{} {symbol}", decimal(5.0 * step)))] {
        ink(sheet, Shape::centred(start + dvec2(width * steps, 3.2), 2.0, words));
    }
}

fn north_arrow(sheet: &mut Sheet, middle: DVec2, north: DVec2) {
    let at = |across: f64, along: f64| middle + north * along + north.perp() * across;
    swatch(sheet, vec![at(0.0, 3.6), at(2.4, -5.0), at(0.0, -3.0)], BLACK);
    swatch(sheet, vec![at(0.0, 3.6), at(0.0, -3.0), at(-2.4, -5.0)], WHITE);
    ink(sheet, Shape::centred(at(0.0, 6.0) - DVec2::Y * 1.1, 2.2, "N".into()));
}

fn add_legend(sheet: &mut Sheet, legend: &Legend, top: DVec2, bottom: f64) {
    const ROW: f64 = 5.0;
    write(sheet, top, 3.0, &legend.title, LEGEND_WIDTH - 4.0);
    let rows = ((top.y - bottom) / ROW) as usize - 2;
    let shown = if legend.entries.len() > rows { rows - 1 } else { rows };
    let corner = |row: usize| top - DVec2::Y * (8.0 + ROW * row as f64);
    for (row, (label, colour)) in legend.entries.iter().take(shown).enumerate() {
        swatch(sheet, rectangle(corner(row) - DVec2::Y * 0.5, corner(row) + dvec2(6.0, 3.0)), *colour);
        write(sheet, corner(row) + DVec2::X * 8.0, 2.2, label, LEGEND_WIDTH - 11.0);
    }
    if legend.entries.len() > shown {
        write(sheet, corner(shown), 2.2, &format!("and {} more", legend.entries.len() - shown), LEGEND_WIDTH);
    }
}

fn rectangle(low: DVec2, high: DVec2) -> Vec<DVec2> {
    vec![low, low.with_x(high.x), high, low.with_y(high.y)]
}

fn outline(sheet: &mut Sheet, ring: Vec<DVec2>, weight: f64) {
    ink(sheet, Shape::Lines { paths: vec![ring], are_closed: true, weight });
}

/// A convex ring, filled and outlined.
fn swatch(sheet: &mut Sheet, ring: Vec<DVec2>, colour: [u8; 3]) {
    let triangles = ring[1..].array_windows().map(|&[one, next]| [ring[0], one, next]).collect();
    sheet.annotate(LayerKind::Sheet, colour, Shape::Fill { rings: vec![ring.clone()], triangles });
    outline(sheet, ring, THIN);
}

/// Words that are too long for `room` are written smaller, and then lose their middle.
fn write(sheet: &mut Sheet, at: DVec2, height: f64, words: &str, room: f64) {
    let mut letters: Vec<_> = words.chars().collect();
    let height = (room / (letters.len() as f64 * LETTER_WIDTH)).clamp(height * 0.7, height);
    let most = (room / (height * LETTER_WIDTH)).round() as usize;
    if letters.len() > most {
        letters.splice(most / 2..letters.len() - most / 2, ['…']);
    }
    let words = letters.into_iter().collect();
    ink(sheet, Shape::Text(Text { at, is_centred: false, along: DVec2::X, height, words }));
}

fn ink(sheet: &mut Sheet, shape: Shape) {
    sheet.annotate(LayerKind::Sheet, BLACK, shape);
}
