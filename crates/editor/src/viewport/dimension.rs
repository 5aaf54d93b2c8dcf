//! How a measurement is held while a section is looked at squarely: in its plane, and along an axis.

use glam::DVec3;
use pluck_core::camera::{Cut, CutShape};
use pluck_core::component::MeasurementKind;
use pluck_core::pick::SnapKind;
use pluck_core::workspace::Session;

use super::snapping::{Target, TargetKind};

/// The cosine of the angle within which a view faces a plane, or a dimension follows an axis.
const NEARLY: f64 = 0.97;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Direction {
    /// Square to the line that was clicked, or along the nearest axis if that is near.
    #[default]
    Auto,
    Across,
    Up,
    Aligned,
}

impl Direction {
    /// Each with its name and its hint.
    pub const ALL: [(Self, &str, &str); 4] = [
        (Self::Auto, "Auto", "Square to the clicked line, or along an axis of the view that is near"),
        (Self::Across, "Across", "From left to right"),
        (Self::Up, "Up", "From bottom to top"),
        (Self::Aligned, "Aligned", "From point to point"),
    ];

    /// The way along which a length between these points is measured, if not from each to the next.
    pub fn way(self, kind: MeasurementKind, targets: &[Target], session: &Session) -> Option<DVec3> {
        let plane = faced_section(session)?.planes()[0];
        let ([first, .., last], MeasurementKind::Distance | MeasurementKind::Chain) = (targets, kind) else {
            return None;
        };
        let across = session.viewpoint.camera.axes()[0].reject_from_normalized(plane.normal).normalize();
        let up = across.cross(plane.normal);
        let way = (last.point - first.point).reject_from_normalized(plane.normal).try_normalize()?;
        let on_lines =
            [first, last].into_iter().filter(|target| target.kind != TargetKind::On(SnapKind::Surface));
        let mut ways = on_lines.filter_map(|target| target.normal).chain([across, up]);
        match self {
            Self::Auto => ways.find(|axis| axis.dot(way).abs() > NEARLY),
            Self::Across => Some(across),
            Self::Up => Some(up),
            Self::Aligned => None,
        }
    }
}

/// The plane of the section, if the camera looks squarely at it.
pub fn faced_section(session: &Session) -> Option<Cut> {
    let (cut, forward) = (session.viewpoint.cut?, session.viewpoint.camera.axes()[2]);
    let plane = Some(cut.plane_facing(forward)).filter(|plane| plane.normal.dot(forward) > NEARLY)?;
    Some(Cut::filled(if cut.planes().len() == 1 {
        cut.shape
    } else {
        CutShape::plane(plane.project(DVec3::ZERO), plane.normal)
    }))
}
