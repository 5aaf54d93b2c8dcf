//! Triangles from shapes as CAD programs describe them: curves, profiles, sweeps, faces of curved
//! surfaces, and booleans. Nothing here knows a file format.

mod arc;
mod boolean;
mod curve;
mod face;
mod facets;
mod polygon;
mod profile;
mod sheet;
mod shell;
mod spacing;
mod spline;
mod surface;
mod sweep;
mod tangles;

pub use arc::{arc_through, rounded};
pub use boolean::{intersect, subtract, unite};
pub use curve::{Curve, Form, Polyline};
pub use face::{Face, FaceMesh, Outcome};
pub use facets::{Facets, Paint, Triangle};
pub use profile::{Profile, offset};
pub use shell::{Edge, EdgeUse, MeshedShell, Shell, ShellFace};
pub use spline::{Knots, SplineCurve, SplineSurface, weighted};
pub use surface::Surface;
pub use sweep::{frames_along, loft, revolve};

/// How exactly shapes are made, in the unit of their coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    /// How far a facet may lie from the curve that it stands for.
    pub chord: f64,
    /// Points and planes that are nearer than this were meant to coincide.
    pub gap: f64,
    /// The most that a curve or a surface may turn from one facet to the next, in radians.
    pub turn: f64,
    /// Whether an arc's corners lie a little outside it, so that it encloses its true area.
    pub keeps_areas: bool,
}
