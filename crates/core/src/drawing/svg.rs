//! A drawing as SVG. One unit is a millimetre of paper, so it prints at scale.

use std::fmt::{Error, Write};

use glam::DVec2;

use super::{Drawing, TEXT_HEIGHT, scale_text};
use crate::format::printable;

const MARGIN: f64 = 15.0;
/// Capitals are about this share of a font's size.
const CAP_HEIGHT: f64 = 0.72;

pub(super) fn write(drawing: &Drawing) -> Result<String, Error> {
    let corner = DVec2::new(drawing.min.x, drawing.max.y);
    let place = |at: DVec2| (at - corner) * DVec2::new(1.0, -1.0) / drawing.units_per_millimetre() + MARGIN;
    let path = |points: &[DVec2]| {
        let points: Vec<_> =
            points.iter().map(|&at| place(at)).map(|at| format!("{:.4},{:.4}", at.x, at.y)).collect();
        format!("M{}", points.join(" L"))
    };
    let DVec2 { x: width, y: height } = drawing.size_on_paper() + 2.0 * MARGIN;

    let mut svg = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.4}mm" height="{height:.4}mm" viewBox="0 0 {width:.4} {height:.4}">"#
    )?;
    writeln!(
        svg,
        r##"<g id="cut" fill="none" stroke="#000" stroke-width="0.25" stroke-linejoin="round" stroke-linecap="round">"##
    )?;
    // Smaller objects come later, so that a pipe shows within its wall.
    let mut objects: Vec<_> =
        drawing.objects.iter().map(|object| (area_of(&object.triangles), object)).collect();
    objects.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, object) in objects {
        write!(svg, "<g><title>{}</title>", escaped(&object.name))?;
        if !object.outlines.is_empty() {
            let rings: String = object.outlines.iter().map(|ring| path(ring) + " Z").collect();
            let fill =
                if object.triangles.is_empty() { "" } else { r##" fill="#55575e" fill-rule="evenodd""## };
            write!(svg, r#"<path d="{rings}"{fill}/>"#)?;
        }
        if !object.lines.is_empty() {
            write!(svg, r#"<path d="{}"/>"#, object.lines.iter().map(|line| path(line)).collect::<String>())?;
        }
        writeln!(svg, "</g>")?;
    }
    writeln!(svg, "</g>")?;

    let font_size = TEXT_HEIGHT / CAP_HEIGHT;
    writeln!(
        svg,
        r#"<g id="dimensions" font-family="sans-serif" font-size="{font_size:.2}" text-anchor="middle">"#
    )?;
    let lines: String = drawing.annotation_lines().iter().map(|ends| path(ends)).collect();
    if !lines.is_empty() {
        writeln!(svg, r##"<path d="{lines}" fill="none" stroke="#000" stroke-width="0.13"/>"##)?;
    }
    for label in &drawing.labels {
        let (DVec2 { x, y }, degrees) =
            (place(drawing.baseline_of(label)), -label.along.to_angle().to_degrees());
        writeln!(
            svg,
            r#"<text transform="translate({x:.3} {y:.3}) rotate({degrees:.2})">{}</text>"#,
            escaped(&label.text)
        )?;
    }
    let (baseline, scale) = (height - MARGIN / 4.0, scale_text(drawing.scale));
    writeln!(svg, r#"<text x="{MARGIN}" y="{baseline:.3}" text-anchor="start">{scale}</text>"#)?;
    writeln!(svg, "</g>\n</svg>")?;
    Ok(svg)
}

fn area_of(triangles: &[[DVec2; 3]]) -> f64 {
    triangles.iter().map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum()
}

fn escaped(text: &str) -> String {
    // XML has no way to write the last two.
    let text = printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
