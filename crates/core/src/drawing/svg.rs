//! A sheet as SVG. One unit is a millimetre of paper, so it prints at scale. Each layer is a group.

use std::fmt::{Error, Write};

use glam::DVec2;

use super::Sheet;
use super::sheet::{Layer, Mark, Shape};
use crate::format::printable;
use crate::syntax::hexadecimal;

/// Capitals are about this share of a font's size.
pub(super) const CAP_HEIGHT: f64 = 0.72;

pub(super) fn write(sheet: &Sheet) -> Result<String, Error> {
    let DVec2 { x: width, y: height } = sheet.size;
    let mut svg = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}" font-family="sans-serif" stroke-linejoin="round" stroke-linecap="round">"#
    )?;
    writeln!(svg, "<title>{}</title>", escaped(&sheet.title))?;
    writeln!(svg, r##"<rect width="{width}" height="{height}" fill="#fff"/>"##)?;
    for (layer, marks) in sheet.layers() {
        let name = Layer::name(layer);
        let id = if layer.class.is_some() { name.clone() } else { name.to_lowercase() };
        writeln!(svg, r#"<g id="{id}" inkscape:groupmode="layer" inkscape:label="{name}">"#)?;
        marks.into_iter().try_for_each(|mark| write_mark(&mut svg, mark, height))?;
        writeln!(svg, "</g>")?;
    }
    writeln!(svg, "</svg>")?;
    Ok(svg)
}

fn write_mark(svg: &mut String, mark: &Mark, sheet_height: f64) -> Result<(), Error> {
    let colour = hexadecimal(mark.colour);
    let (paths, are_closed, style) = match &mark.shape {
        Shape::Fill { rings, .. } => (rings, true, format!(r#"fill="{colour}" fill-rule="evenodd""#)),
        Shape::Lines { paths, are_closed, weight } => {
            (paths, *are_closed, format!(r#"fill="none" stroke="{colour}" stroke-width="{weight}""#))
        }
        Shape::Text(text) => {
            let (x, y, degrees) =
                (text.at.x, sheet_height - text.at.y, 0.0 - text.along.to_angle().to_degrees());
            let (size, anchor) = (text.height / CAP_HEIGHT, if text.is_centred { "middle" } else { "start" });
            return writeln!(
                svg,
                r#"<text transform="translate({x:.3} {y:.3}) rotate({degrees:.2})" font-size="{size:.2}" text-anchor="{anchor}">{}</text>"#,
                escaped(&text.words)
            );
        }
    };
    if let Some(name) = &mark.name {
        write!(svg, "<g><title>{}</title>", escaped(name))?;
    }
    write!(svg, r#"<path d=""#)?;
    for path in paths {
        for (index, at) in path.iter().enumerate() {
            write!(svg, "{}{:.4},{:.4}", if index == 0 { "M" } else { " L" }, at.x, sheet_height - at.y)?;
        }
        svg.push_str(if are_closed { " Z" } else { "" });
    }
    writeln!(svg, r#"" {style}/>{}"#, if mark.name.is_some() { "</g>" } else { "" })
}

fn escaped(text: &str) -> String {
    // XML has no way to write the last two.
    let text = printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
