//! A sheet as DXF of release 12, which every CAD program reads and which needs no handles.
//!
//! As is usual there, it is at full size and in the drawing's own coordinates. The scale sets the size of
//! text, of ticks, of the cut's line weights, and of the sheet round it.

use std::fmt::{Display, Error, Write};

use glam::{DVec2, DVec3};

use super::Sheet;
use super::sheet::{BLACK, Layer, LayerKind, Mark, Shape, WHITE};
use crate::format::printable;
use crate::units::Unit;

/// The values of `$INSUNITS`.
const UNITS: [(&str, u8); 6] = [("in", 1), ("ft", 2), ("mm", 4), ("cm", 5), ("m", 6), ("km", 7)];

struct Dxf<'a> {
    text: String,
    sheet: &'a Sheet,
    /// From scene units to those of the file.
    factor: f64,
}

pub(super) fn write(sheet: &Sheet) -> Result<String, Error> {
    let unit = Unit::of_length(sheet.metres_per_unit);
    let mut dxf = Dxf { text: String::new(), sheet, factor: unit.map_or(sheet.metres_per_unit, |_| 1.0) };
    let symbol = unit.unwrap_or(Unit::METRES).symbol;
    let unit_number = UNITS.iter().find(|(known, _)| *known == symbol).map_or(0, |&(_, number)| number);

    dxf.pairs(&[(0, &"SECTION"), (2, &"HEADER"), (9, &"$ACADVER"), (1, &"AC1009")])?;
    dxf.pairs(&[(9, &"$INSUNITS"), (70, &unit_number)])?;
    for (name, corner) in [("$EXTMIN", DVec2::ZERO), ("$EXTMAX", sheet.size)] {
        dxf.pairs(&[(9, &name)])?;
        dxf.point(0, corner)?;
    }
    let layers = sheet.layers();
    let names: std::collections::BTreeMap<_, _> =
        layers.iter().map(|(layer, _)| (name_of(layer), layer.kind)).collect();
    dxf.pairs(&[(0, &"ENDSEC"), (0, &"SECTION"), (2, &"TABLES")])?;
    dxf.pairs(&[(0, &"TABLE"), (2, &"LAYER"), (70, &names.len())])?;
    for (name, kind) in names {
        let colour = match kind {
            LayerKind::Fill => 8,
            LayerKind::Dimensions => 5,
            _ => 7,
        };
        dxf.pairs(&[(0, &"LAYER"), (2, &name), (70, &0), (62, &colour), (6, &"CONTINUOUS")])?;
    }
    dxf.pairs(&[(0, &"ENDTAB"), (0, &"ENDSEC"), (0, &"SECTION"), (2, &"ENTITIES")])?;
    for (layer, marks) in layers {
        marks.into_iter().try_for_each(|mark| dxf.mark(mark, &name_of(layer)))?;
    }
    dxf.pairs(&[(0, &"ENDSEC"), (0, &"EOF")])?;
    Ok(dxf.text)
}

/// Release 12 allows 31 capitals.
fn name_of(layer: &Layer) -> String {
    layer.name().to_uppercase().chars().take(31).collect()
}

impl Dxf<'_> {
    fn mark(&mut self, mark: &Mark, layer: &str) -> Result<(), Error> {
        // 256 takes the layer's colour.
        let colour = if mark.colour == BLACK { 256 } else { nearest_colour(mark.colour) };
        let millimetre = self.sheet.units_per_millimetre() * self.factor;
        match &mark.shape {
            // A CAD program's background is as often black as white.
            Shape::Fill { .. } if mark.colour == WHITE => {}
            Shape::Fill { triangles, .. } => {
                for &[a, b, c] in triangles {
                    self.pairs(&[(0, &"SOLID"), (8, &layer), (62, &colour)])?;
                    for (index, corner) in (0..).zip([a, b, c, c]) {
                        self.point(index, corner)?;
                    }
                }
            }
            Shape::Lines { paths, are_closed, weight } => {
                for path in paths {
                    if mark.layer.kind == LayerKind::Points {
                        self.pairs(&[(0, &"POINT"), (8, &layer), (62, &colour)])?;
                        self.point(0, path[0])?;
                        continue;
                    }
                    if let (&[from, to], false) = (&path[..], mark.layer.kind == LayerKind::Cut) {
                        self.pairs(&[(0, &"LINE"), (8, &layer), (62, &colour)])?;
                        self.point(0, from)?;
                        self.point(1, to)?;
                        continue;
                    }
                    self.pairs(&[(0, &"POLYLINE"), (8, &layer), (62, &colour), (66, &1)])?;
                    self.pairs(&[(10, &"0.0"), (20, &"0.0"), (30, &"0.0")])?;
                    let width = format!("{:.9}", weight * millimetre);
                    self.pairs(&[(70, &u8::from(*are_closed)), (40, &width), (41, &width)])?;
                    for &point in path {
                        self.pairs(&[(0, &"VERTEX"), (8, &layer)])?;
                        self.point(0, point)?;
                    }
                    self.pairs(&[(0, &"SEQEND"), (8, &layer)])?;
                }
            }
            Shape::Text(text) => {
                self.pairs(&[(0, &"TEXT"), (8, &layer)])?;
                self.point(0, text.at)?;
                self.pairs(&[
                    (40, &(text.height * millimetre)),
                    (1, &in_ascii(&text.words)),
                    (50, &text.along.to_angle().to_degrees()),
                ])?;
                // 72 centres the text on the second point.
                self.pairs(&[(72, &u8::from(text.is_centred))])?;
                self.point(1, text.at)?;
            }
        }
        Ok(())
    }

    fn pairs(&mut self, pairs: &[(u16, &dyn Display)]) -> Result<(), Error> {
        pairs.iter().try_for_each(|(code, value)| write!(self.text, "{code:>3}\r\n{value}\r\n"))
    }

    fn point(&mut self, index: u16, on_paper: DVec2) -> Result<(), Error> {
        let [x, y] =
            (self.sheet.in_scene(on_paper) * self.factor).to_array().map(|value| format!("{value:.9}"));
        self.pairs(&[(10 + index, &x), (20 + index, &y), (30 + index, &"0.0")])
    }
}

/// Release 12 has only numbered colours: 24 hues, each at five brightnesses in full and pale, and six greys.
fn nearest_colour(wanted: [u8; 3]) -> u16 {
    let colour_of = |number: u16| {
        if number >= 250 {
            return DVec3::splat([51.0, 91.0, 132.0, 173.0, 214.0, 255.0][usize::from(number - 250)]);
        }
        let (hue, shade) = (f64::from(number / 10 - 1) / 4.0, usize::from(number % 10));
        let full = DVec3::new(5.0, 3.0, 1.0)
            .map(|start| 1.0 - ((start + hue) % 6.0).min(4.0 - (start + hue) % 6.0).clamp(0.0, 1.0));
        (if shade % 2 == 0 { full } else { (full + 1.0) / 2.0 })
            * [255.0, 204.0, 153.0, 127.0, 76.0][shade / 2]
    };
    let distance = |number: u16| colour_of(number).distance_squared(wanted.map(f64::from).into()) as u32;
    (10..=255).min_by_key(|&number| distance(number)).unwrap_or(7)
}

fn in_ascii(text: &str) -> String {
    let written = |letter: char| match letter {
        '°' => "%%d".into(),
        // These would start a code.
        '%' | '\\' | '^' => format!("\\U+{:04X}", u32::from(letter)),
        _ if letter.is_ascii() => letter.to_string(),
        _ => letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\U+{unit:04X}")).collect(),
    };
    printable(text).chars().map(written).collect()
}
