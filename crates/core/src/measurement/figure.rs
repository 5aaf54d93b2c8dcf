//! A measurement as lines and labels in the world. The viewport, pictures and drawings all show this.

use glam::DVec3;

use super::Reading;
use crate::component::MeasurementKind;
use crate::units::Lengths;

#[derive(Default)]
pub struct Figure {
    /// Each has a tick at both ends.
    pub dimensions: Vec<[DVec3; 2]>,
    /// The sides of an area or of an angle.
    pub sides: Vec<[DVec3; 2]>,
    /// Thin lines: from the points to a dimension that stands off, and the arc of an angle.
    pub guides: Vec<[DVec3; 2]>,
    /// The last gives the whole reading.
    pub labels: Vec<Label>,
}

pub struct Label {
    pub at: DVec3,
    /// The way of the line that it is on, or zero.
    pub along: DVec3,
    pub text: String,
}

impl Reading {
    pub fn figure(&self, lengths: Lengths) -> Figure {
        let (mut figure, points) = (Figure::default(), &self.points[..]);
        let segments = points.array_windows().copied();
        let centre = match (self.kind, points) {
            (_, [] | [_]) => return figure,
            (MeasurementKind::Angle, &[one, corner, other]) => {
                figure.sides.extend(segments);
                figure.add_arc(corner, [one - corner, other - corner])
            }
            (MeasurementKind::Area, &[first, _, .., last]) => {
                figure.sides.extend(segments.chain([[last, first]]));
                points.iter().sum::<DVec3>() / points.len() as f64
            }
            _ => return self.dimensions(lengths),
        };
        if self.offset != DVec3::ZERO {
            figure.guides.push([centre, centre + self.offset]);
        }
        figure.labels.push(Label { at: centre + self.offset, along: DVec3::ZERO, text: self.text(lengths) });
        figure
    }

    fn dimensions(&self, lengths: Lengths) -> Figure {
        let mut figure = Figure::default();
        let guides = self.feet.iter().zip(&self.points).map(|(&foot, &point)| [foot, point + self.offset]);
        figure.guides.extend(guides.filter(|[from, to]| from.distance(*to) > self.length() * 1e-9));
        for ends in self.points.array_windows::<2>() {
            let [from, to] = ends.map(|end| end + self.offset);
            let text = if self.is_pending { self.text(lengths) } else { lengths.length(from.distance(to)) };
            figure.dimensions.push([from, to]);
            figure.labels.push(Label { at: from.midpoint(to), along: to - from, text });
        }
        if let [_, .., before, last] = self.points[..] {
            let past_the_end = (last - before).normalize_or_zero() * self.length() * 0.08;
            let text = format!("Total {}", self.text(lengths));
            figure.labels.push(Label { at: last + self.offset + past_the_end, along: DVec3::ZERO, text });
        }
        figure
    }
}

impl Figure {
    /// Returns a place for the label.
    fn add_arc(&mut self, corner: DVec3, legs: [DVec3; 2]) -> DVec3 {
        const PIECES: u32 = 24;
        let radius = legs[0].length().min(legs[1].length()) * 0.35;
        let [start, end] = legs.map(DVec3::normalize_or_zero);
        let (across, angle) =
            ((end - start * start.dot(end)).normalize_or_zero(), start.dot(end).clamp(-1.0, 1.0).acos());
        let way = |piece: u32| {
            let (sine, cosine) = (angle * f64::from(piece) / f64::from(PIECES)).sin_cos();
            (start * cosine + across * sine) * radius
        };
        self.guides.extend((0..PIECES).map(|piece| [corner + way(piece), corner + way(piece + 1)]));
        corner + way(PIECES / 2) * 1.5
    }
}
