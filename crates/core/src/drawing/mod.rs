//! A section as a flat drawing at scale, with the measurements that show in it.

mod dxf;
mod svg;

use std::sync::Arc;

use anyhow::ensure;
use glam::{DVec2, DVec3};

use crate::camera::{Cut, UpAxis};
use crate::measurement::Readings;
use crate::scene::Scene;
use crate::units::Lengths;

pub const ENDINGS: [&str; 2] = ["svg", "dxf"];

/// On paper, in millimetres.
const TEXT_HEIGHT: f64 = 2.5;
const TICK: f64 = 1.0;
/// What an A3 sheet holds within its margins.
const SHEET: DVec2 = DVec2::new(390.0, 267.0);

/// In scene units, with Y up the page.
#[derive(Clone)]
pub struct Drawing {
    pub metres_per_unit: f64,
    /// The 100 of 1:100.
    pub scale: f64,
    objects: Vec<CutObject>,
    /// These three are the measurements' figures.
    dimensions: Vec<[DVec2; 2]>,
    thin_lines: Vec<[DVec2; 2]>,
    labels: Vec<Text>,
    min: DVec2,
    max: DVec2,
}

#[derive(Clone)]
struct CutObject {
    name: Arc<str>,
    outlines: Vec<Vec<DVec2>>,
    /// Empty unless the cut is filled.
    triangles: Vec<[DVec2; 3]>,
    lines: Vec<Vec<DVec2>>,
}

#[derive(Clone)]
struct Text {
    at: DVec2,
    /// A unit vector along the line of text, which never reads upside down.
    along: DVec2,
    text: String,
}

pub struct Subject<'a> {
    pub scene: &'a Scene,
    pub readings: &'a Readings,
    pub cut: Cut,
    pub up: UpAxis,
    /// Of a box, the side is drawn that faces most nearly this way.
    pub facing: DVec3,
    pub lengths: Lengths,
    pub metres_per_unit: f64,
}

impl Drawing {
    /// It is seen from the side that is cut away, at the largest usual scale that fits A3.
    pub fn of(
        Subject { scene, readings, cut, up, facing, lengths, metres_per_unit }: Subject,
    ) -> anyhow::Result<Self> {
        let normals = cut.planes().into_iter().map(|plane| -plane.normal);
        let normal = normals.max_by(|a, b| a.dot(facing).total_cmp(&b.dot(facing))).unwrap_or(facing);
        let right = Some(up.unit().cross(normal)).filter(|right| right.length() > 1e-3);
        let right = right.unwrap_or(DVec3::X.reject_from_normalized(normal)).normalize();
        let flat = |point: DVec3| DVec2::new(point.dot(right), point.dot(normal.cross(right)));
        let flat_paths = |paths: &[Vec<DVec3>]| {
            paths.iter().map(|path| path.iter().copied().map(flat).collect()).collect()
        };

        let (slices, mut objects) = (scene.slices(&cut), Vec::new());
        for id in slices.objects() {
            objects.extend(slices.of(id).iter().filter(|slice| slice.normal == normal).map(|slice| {
                CutObject {
                    name: scene.name(id),
                    outlines: flat_paths(&slice.outlines),
                    triangles: slice.triangles.iter().map(|corners| corners.map(flat)).collect(),
                    lines: flat_paths(&slice.lines),
                }
            }));
        }
        ensure!(!objects.is_empty(), "the section passes through no visible surface");

        let (mut dimensions, mut thin_lines, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        for (_, reading) in readings.shown(Some(cut)) {
            let is_end_on =
                |&point: &DVec3| flat(point).distance(flat(reading.points[0])) <= reading.length() * 1e-3;
            if reading.points.iter().all(is_end_on) {
                continue;
            }
            let figure = reading.figure(lengths);
            dimensions.extend(figure.dimensions.iter().map(|ends| ends.map(flat)));
            thin_lines.extend(figure.sides.iter().chain(&figure.guides).map(|ends| ends.map(flat)));
            for label in figure.labels {
                let along = flat(label.along).normalize_or(DVec2::X);
                let along = if along.x + along.y * 1e-3 < 0.0 { -along } else { along };
                labels.push(Text { at: flat(label.at), along, text: label.text });
            }
        }

        let paths = objects.iter().flat_map(|object| object.outlines.iter().chain(&object.lines));
        let points = paths.flatten().chain(dimensions.iter().chain(&thin_lines).flatten());
        let (min, max) =
            points.fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), &at| (min.min(at), max.max(at)));
        let scale = fitting_scale((max - min) * metres_per_unit * 1000.0);
        Ok(Self { metres_per_unit, scale, objects, dimensions, thin_lines, labels, min, max })
    }

    /// `ending` is one of [`ENDINGS`].
    pub fn to_bytes(&self, ending: &str) -> anyhow::Result<Vec<u8>> {
        Ok(if ending == "dxf" { dxf::write(self) } else { svg::write(self) }?.into_bytes())
    }

    /// In millimetres, without margins.
    pub fn size_on_paper(&self) -> DVec2 {
        (self.max - self.min) / self.units_per_millimetre()
    }

    /// Scene units to a millimetre of paper.
    fn units_per_millimetre(&self) -> f64 {
        self.scale / 1000.0 / self.metres_per_unit
    }

    /// The measurements' lines, with a slanted tick at each end of a dimension.
    fn annotation_lines(&self) -> Vec<[DVec2; 2]> {
        let mut lines = [&self.thin_lines[..], &self.dimensions].concat();
        for &[from, to] in &self.dimensions {
            let along = (to - from).normalize_or_zero();
            let tick = (along + along.perp()) * TICK * self.units_per_millimetre() * 0.7;
            lines.extend([from, to].map(|end| [end - tick, end + tick]));
        }
        lines
    }

    /// The middle of a label's baseline, which stands clear of its line.
    fn baseline_of(&self, label: &Text) -> DVec2 {
        label.at + label.along.perp() * TICK * self.units_per_millimetre()
    }
}

/// Reads `100`, `1:100` and `2:1`.
pub fn parse_scale(text: &str) -> Result<f64, String> {
    let (on_paper, in_truth) = text.split_once([':', '/']).unwrap_or(("1", text));
    let scale = crate::syntax::number(in_truth).zip(crate::syntax::number(on_paper)).map(|(a, b)| a / b);
    scale.filter(|scale| (1e-6..=1e9).contains(scale)).ok_or("expected a scale such as 1:100".into())
}

pub fn scale_text(scale: f64) -> String {
    if scale >= 1.0 {
        format!("1:{}", crate::text::decimal(scale))
    } else {
        format!("{}:1", crate::text::decimal(1.0 / scale))
    }
}

fn fitting_scale(millimetres: DVec2) -> f64 {
    let needed = (millimetres.max_element() / SHEET.x).max(millimetres.min_element() / SHEET.y).max(1e-6);
    let power = 10_f64.powf(needed.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|step| step * power)
        .find(|&scale| scale >= needed)
        .unwrap_or(10.0 * power)
}
