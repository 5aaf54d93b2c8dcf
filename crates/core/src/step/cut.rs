//! Sections as text.

use glam::DVec3;

use super::arguments::AXES;
use super::print::{name_in, vector};
use crate::camera::{Cut, CutShape, Section};
use crate::syntax;

pub(crate) const CUT_FORMS: &str =
    "a plane such as 'y<2.5', or plane:X,Y,Z,NX,NY,NZ, or box:X0,Y0,Z0,X1,Y1,Z1";

pub fn parse_cut(text: &str) -> Result<Cut, String> {
    let text = text.trim().to_lowercase();
    let two_points = |prefix: &str| {
        let numbers: Vec<_> =
            text.strip_prefix(prefix)?.split(',').map(syntax::number).collect::<Option<_>>()?;
        (numbers.len() == 6).then(|| [DVec3::from_slice(&numbers), DVec3::from_slice(&numbers[3..])])
    };
    let across_an_axis = || {
        let (name, position) = text.split_once(['<', '>'])?;
        let &(_, axis) = AXES.iter().find(|(known, _)| *known == name.trim())?;
        Some(CutShape::Axis(Section {
            axis,
            position: syntax::number(position)?,
            keep_above: text.contains('>'),
        }))
    };
    let plane = two_points("plane:").filter(|[_, normal]| normal.try_normalize().is_some());
    let plane = plane.map(|[point, normal]| CutShape::Plane { point, normal });
    let within = two_points("box:").map(|[a, b]| CutShape::Box { min: a.min(b), max: a.max(b) });
    plane.or(within).or_else(across_an_axis).map(Cut::filled).ok_or_else(|| format!("expected {CUT_FORMS}"))
}

pub(crate) fn cut_text(cut: Cut) -> String {
    let shape = match cut.shape {
        CutShape::Axis(Section { axis, position, keep_above }) => {
            format!("{}{}{position}", name_in(&AXES, axis), if keep_above { '>' } else { '<' })
        }
        CutShape::Plane { point, normal } => format!("plane:{},{}", vector(point), vector(normal)),
        CutShape::Box { min, max } => format!("box:{},{}", vector(min), vector(max)),
    };
    if cut.is_filled { shape } else { shape + " unfilled" }
}
