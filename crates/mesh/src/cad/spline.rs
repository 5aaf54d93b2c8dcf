//! B-spline curves and surfaces. A control point is homogeneous: its position times its weight, and its weight.

use glam::{DVec2, DVec3, DVec4};
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Debug)]
pub struct Knots {
    degree: usize,
    values: Vec<f64>,
}

impl Knots {
    const MAX_DEGREE: usize = 32;

    /// `values` has each knot as often as it counts. `None` unless they suit the degree and the points.
    pub fn new(degree: usize, values: Vec<f64>, points: usize) -> Option<Self> {
        let fits = (1..=Self::MAX_DEGREE).contains(&degree) && values.len() == points + degree + 1;
        (fits && values.is_sorted() && values[degree] < values[points]).then_some(Self { degree, values })
    }

    pub(super) fn range(&self) -> [f64; 2] {
        [self.values[self.degree], self.values[self.values.len() - self.degree - 1]]
    }

    /// The distinct knots within the range. Only there can the spline have a corner.
    pub(super) fn breaks(&self) -> Vec<f64> {
        let mut breaks = self.values[self.degree..self.values.len() - self.degree].to_vec();
        breaks.dedup();
        breaks
    }

    /// Parameters that are close enough together to start a search from.
    pub(super) fn seeds(&self) -> Vec<f64> {
        let breaks = self.breaks();
        let parts = if breaks.len() > 16 { 2 } else { 2 * self.degree + 2 };
        let within = |&[from, to]: &[f64; 2]| {
            (0..parts).map(move |part| from + (to - from) * part as f64 / parts as f64)
        };
        breaks.array_windows().flat_map(within).chain([self.range()[1]]).collect()
    }

    /// De Boor's algorithm, over the control points that `point` gives by their numbers.
    fn blend(&self, at: f64, point: impl Fn(usize) -> DVec4) -> DVec4 {
        let (degree, [first, last]) = (self.degree, self.range());
        let at = if at.is_nan() { first } else { at.clamp(first, last) };
        let span = self.values.partition_point(|&knot| knot <= at && knot < last) - 1;
        let mut points: SmallVec<[DVec4; 6]> = smallvec![];
        points.extend((span - degree..=span).map(point));
        for round in 1..=degree {
            for index in (round..=degree).rev() {
                let (from, to) = (self.values[span - degree + index], self.values[span + 1 + index - round]);
                points[index] = points[index - 1].lerp(points[index], (at - from) / (to - from));
            }
        }
        points[degree]
    }
}

#[derive(Clone, Debug)]
pub struct SplineCurve {
    pub knots: Knots,
    pub points: Vec<DVec4>,
}

impl SplineCurve {
    pub(super) fn at(&self, parameter: f64) -> DVec3 {
        let point = self.knots.blend(parameter, |index| self.points[index]);
        point.truncate() / point.w
    }
}

#[derive(Clone, Debug)]
pub struct SplineSurface {
    /// Along u, and along v.
    pub knots: [Knots; 2],
    /// A row for each place along u.
    pub points: Vec<Vec<DVec4>>,
}

impl SplineSurface {
    pub(super) fn at(&self, place: DVec2) -> DVec3 {
        let in_row = |row: usize| self.knots[1].blend(place.y, |column| self.points[row][column]);
        let point = self.knots[0].blend(place.x, in_row);
        point.truncate() / point.w
    }
}
