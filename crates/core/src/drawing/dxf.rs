//! A drawing as DXF of release 12, which every CAD program reads and which needs no handles.
//!
//! As is usual there, it is at full size and in the scene's own coordinates. The scale sets only the
//! size of text and ticks.

use std::fmt::{Display, Error, Write};

use glam::DVec2;

use super::{Drawing, TEXT_HEIGHT};
use crate::units::Unit;

const CUT: &str = "CUT";
const FILL: &str = "FILL";
const DIMENSIONS: &str = "DIMENSIONS";
/// Each with its colour number.
const LAYERS: [(&str, u8); 3] = [(CUT, 7), (FILL, 8), (DIMENSIONS, 5)];
/// The values of `$INSUNITS`.
const UNITS: [(&str, u8); 6] = [("in", 1), ("ft", 2), ("mm", 4), ("cm", 5), ("m", 6), ("km", 7)];

struct Dxf {
    text: String,
    /// From scene units to those of the file.
    factor: f64,
}

pub(super) fn write(drawing: &Drawing) -> Result<String, Error> {
    let unit = Unit::of_length(drawing.metres_per_unit);
    let mut dxf = Dxf { text: String::new(), factor: unit.map_or(drawing.metres_per_unit, |_| 1.0) };
    let symbol = unit.unwrap_or(Unit::METRES).symbol;
    let unit_number = UNITS.iter().find(|(known, _)| *known == symbol).map_or(0, |&(_, number)| number);

    dxf.pairs(&[(0, &"SECTION"), (2, &"HEADER"), (9, &"$ACADVER"), (1, &"AC1009")])?;
    dxf.pairs(&[(9, &"$INSUNITS"), (70, &unit_number)])?;
    for (name, corner) in [("$EXTMIN", drawing.min), ("$EXTMAX", drawing.max)] {
        dxf.pairs(&[(9, &name)])?;
        dxf.point(0, corner)?;
    }
    dxf.pairs(&[
        (0, &"ENDSEC"),
        (0, &"SECTION"),
        (2, &"TABLES"),
        (0, &"TABLE"),
        (2, &"LAYER"),
        (70, &LAYERS.len()),
    ])?;
    for (name, colour) in LAYERS {
        dxf.pairs(&[(0, &"LAYER"), (2, &name), (70, &0), (62, &colour), (6, &"CONTINUOUS")])?;
    }
    dxf.pairs(&[(0, &"ENDTAB"), (0, &"ENDSEC"), (0, &"SECTION"), (2, &"ENTITIES")])?;

    for &[a, b, c] in drawing.objects.iter().flat_map(|object| &object.triangles) {
        dxf.pairs(&[(0, &"SOLID"), (8, &FILL)])?;
        [a, b, c, c].into_iter().zip(0..).try_for_each(|(corner, index)| dxf.point(index, corner))?;
    }
    for object in &drawing.objects {
        object.outlines.iter().try_for_each(|ring| dxf.polyline(ring, true))?;
        object.lines.iter().try_for_each(|line| dxf.polyline(line, false))?;
    }
    for [from, to] in drawing.annotation_lines() {
        dxf.pairs(&[(0, &"LINE"), (8, &DIMENSIONS)])?;
        dxf.point(0, from)?;
        dxf.point(1, to)?;
    }
    let height = TEXT_HEIGHT * drawing.units_per_millimetre() * dxf.factor;
    for label in &drawing.labels {
        dxf.pairs(&[(0, &"TEXT"), (8, &DIMENSIONS)])?;
        dxf.point(0, drawing.baseline_of(label))?;
        // 72 centres the text on the second point.
        dxf.pairs(&[
            (40, &height),
            (1, &in_ascii(&label.text)),
            (50, &label.along.to_angle().to_degrees()),
            (72, &1),
        ])?;
        dxf.point(1, drawing.baseline_of(label))?;
    }
    dxf.pairs(&[(0, &"ENDSEC"), (0, &"EOF")])?;
    Ok(dxf.text)
}

impl Dxf {
    fn pairs(&mut self, pairs: &[(u16, &dyn Display)]) -> Result<(), Error> {
        pairs.iter().try_for_each(|(code, value)| write!(self.text, "{code:>3}\r\n{value}\r\n"))
    }

    fn point(&mut self, index: u16, point: DVec2) -> Result<(), Error> {
        let [x, y] = (point * self.factor).to_array().map(|value| format!("{value:.9}"));
        self.pairs(&[(10 + index, &x), (20 + index, &y), (30 + index, &"0.0")])
    }

    fn polyline(&mut self, points: &[DVec2], is_closed: bool) -> Result<(), Error> {
        self.pairs(&[(0, &"POLYLINE"), (8, &CUT), (66, &1)])?;
        self.point(0, DVec2::ZERO)?;
        self.pairs(&[(70, &u8::from(is_closed))])?;
        for &point in points {
            self.pairs(&[(0, &"VERTEX"), (8, &CUT)])?;
            self.point(0, point)?;
        }
        self.pairs(&[(0, &"SEQEND"), (8, &CUT)])
    }
}

fn in_ascii(text: &str) -> String {
    let written = |letter: char| match letter {
        '°' => "%%d".into(),
        _ if letter.is_ascii() => letter.to_string(),
        _ => format!("\\U+{:04X}", u32::from(letter)),
    };
    text.chars().map(written).collect()
}
