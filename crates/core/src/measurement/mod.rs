//! What measurements read as the scene is now, and the lines and labels that show them.

mod figure;
mod readings;

pub use figure::Figure;
pub use readings::{Readings, placed_meshes};

use glam::DVec3;

use crate::camera::Cut;
use crate::component::MeasurementKind;
use crate::geometry::Plane;
use crate::text::decimal;
use crate::units::Lengths;

/// A measurement in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub kind: MeasurementKind,
    /// Fewer than its kind needs while it is being made.
    pub points: Vec<DVec3>,
    pub offset: DVec3,
    /// The points that were measured, where [`Self::points`] are those brought onto one line.
    pub feet: Vec<DVec3>,
    /// The plane of the section that it belongs to.
    pub plane: Option<Plane>,
    /// Whether it is a gap whose points are still being looked for.
    pub is_pending: bool,
}

impl Reading {
    pub fn new(kind: MeasurementKind, points: Vec<DVec3>) -> Self {
        Self { kind, feet: points.clone(), points, offset: DVec3::ZERO, plane: None, is_pending: false }
    }

    /// With its points brought into a plane, and a length's then onto a line through the first.
    pub fn constrained(mut self, plane: Option<Plane>, along: Option<DVec3>) -> Self {
        if let Some(plane) = plane {
            self.points.iter_mut().for_each(|point| *point = plane.project(*point));
            self.offset = self.offset.reject_from(plane.normal);
        }
        self.feet.clone_from(&self.points);
        let along = along
            .map(|way| plane.map_or(way, |plane| way.reject_from(plane.normal)))
            .and_then(DVec3::try_normalize);
        if let (Some(way), Some(&first), true) = (along, self.points.first(), self.is_a_length()) {
            self.points
                .iter_mut()
                .for_each(|point| *point = first + (*point - first).project_onto_normalized(way));
        }
        Self { plane: plane.or(self.plane), ..self }
    }

    pub fn is_a_length(&self) -> bool {
        !matches!(self.kind, MeasurementKind::Angle | MeasurementKind::Area)
    }

    /// Along its points.
    pub fn length(&self) -> f64 {
        self.points.array_windows().map(|[from, to]| from.distance(*to)).sum()
    }

    /// Points that tell whether any of it is in sight: its ends, and the middles of its lines.
    pub fn probes(&self) -> Vec<DVec3> {
        let middles = self.points.array_windows().map(|[from, to]| from.midpoint(*to) + self.offset);
        self.feet.iter().copied().chain(middles).collect()
    }

    /// What it measures, with its unit.
    pub fn text(&self, lengths: Lengths) -> String {
        match (self.kind, &self.points[..]) {
            _ if self.is_pending => "…".into(),
            (MeasurementKind::Angle, &[one, corner, other]) if one != corner && other != corner => {
                let (one, other) = (one - corner, other - corner);
                let degrees = one.cross(other).length().atan2(one.dot(other)).to_degrees();
                format!("{}°", decimal((degrees * 100.0).round() / 100.0))
            }
            (MeasurementKind::Area, [first, rest @ ..]) if rest.len() >= 2 => {
                let doubled: DVec3 = rest.array_windows().map(|[a, b]| (a - first).cross(b - first)).sum();
                lengths.area(doubled.length() / 2.0)
            }
            _ => lengths.length(self.length()),
        }
    }

    /// What else there is to say of it, each with a name.
    pub fn details(&self, lengths: Lengths) -> Vec<(&'static str, String)> {
        let (Some(first), Some(last), false) = (self.points.first(), self.points.last(), self.is_pending)
        else {
            return Vec::new();
        };
        match self.kind {
            MeasurementKind::Angle => Vec::new(),
            MeasurementKind::Area => {
                vec![("Perimeter", lengths.length(self.length() + first.distance(*last)))]
            }
            MeasurementKind::Chain => vec![("End to end", lengths.length(first.distance(*last)))],
            _ => {
                let span = (last - first).abs();
                let parts = span.map(|part| if part < span.max_element() * 1e-6 { 0.0 } else { part });
                ["X", "Y", "Z"].into_iter().zip(parts.to_array().map(|part| lengths.length(part))).collect()
            }
        }
    }

    /// Whether it belongs to another section, or the section leaves none of its points. Those on the cut
    /// itself stay.
    pub fn is_cut_away(&self, cut: Option<Cut>) -> bool {
        let (planes, slack) = (cut.map(|cut| cut.planes()).unwrap_or_default(), self.length() * 1e-3);
        if let (Some(own), Some(&point)) = (self.plane, self.points.first()) {
            return !planes
                .iter()
                .any(|plane| plane.normal.dot(own.normal) > 1.0 - 1e-6 && plane.side(point).abs() <= slack);
        }
        self.points.iter().all(|&point| planes.iter().any(|plane| plane.side(point) < -slack))
    }
}
