//! B-spline curves and surfaces. A control point is homogeneous: its position times its weight, and its weight.

use glam::{DVec2, DVec3, DVec4};

const MAX_DEGREE: usize = 31;

#[derive(Clone, Debug)]
pub struct Knots {
    degree: usize,
    values: Vec<f64>,
}

/// How much each control point from `first` on counts at one parameter, and how fast that changes.
struct Basis {
    first: usize,
    shares: [f64; MAX_DEGREE + 1],
    slopes: [f64; MAX_DEGREE + 1],
}

impl Knots {
    /// `counts` says how often each of the `distinct` knots counts. `None` unless they suit the degree and the points.
    pub fn new(degree: usize, distinct: &[f64], counts: &[f64], points: usize) -> Option<Self> {
        let repeated =
            distinct.iter().zip(counts).flat_map(|(&knot, &count)| std::iter::repeat_n(knot, count as usize));
        let values: Vec<_> = repeated.take(points + MAX_DEGREE + 2).collect();
        let fits =
            (1..=MAX_DEGREE).contains(&degree) && degree < points && values.len() == points + degree + 1;
        (fits && values.is_sorted() && values[degree] < values[points]).then_some(Self { degree, values })
    }

    /// Knots at whole numbers. Those at the ends count `end_count` times, and the others `inner_count` times.
    pub fn even(degree: usize, [end_count, inner_count]: [usize; 2], points: usize) -> Option<Self> {
        let total = points + degree.min(MAX_DEGREE) + 1;
        let inner = total.checked_sub(end_count.checked_mul(2)?)?.checked_div(inner_count)?;
        let counts =
            [vec![end_count as f64], vec![inner_count as f64; inner], vec![end_count as f64]].concat();
        let distinct: Vec<_> = (0..counts.len()).map(|knot| knot as f64).collect();
        Self::new(degree, &distinct, &counts, points)
    }

    pub(super) fn range(&self) -> [f64; 2] {
        [self.values[self.degree], self.values[self.values.len() - self.degree - 1]]
    }

    /// The distinct knots within the range.
    pub(super) fn breaks(&self) -> Vec<f64> {
        let mut breaks = self.values[self.degree..self.values.len() - self.degree].to_vec();
        breaks.dedup();
        breaks
    }

    /// The knots that count so often that the spline can have a corner there.
    pub(super) fn joints(&self) -> Vec<f64> {
        let runs = self.values.chunk_by(|one, next| one == next);
        runs.filter(|run| run.len() >= self.degree).map(|run| run[0]).collect()
    }

    /// Parameters that are close enough together to start a search from.
    pub(super) fn seeds(&self) -> Vec<f64> {
        super::spacing::subdivided(&self.breaks(), 2 * self.degree + 6)
    }

    /// The recurrence of Cox and de Boor. Its last round gives the slopes too.
    fn basis(&self, at: f64) -> Basis {
        let (degree, [low, high]) = (self.degree, self.range());
        let at = if at.is_nan() { low } else { at.clamp(low, high) };
        let first = self.values.partition_point(|&knot| knot <= at && knot < high) - 1 - degree;
        let knots = &self.values[first..=first + 2 * degree];
        let mut basis = Basis { first, shares: [0.0; _], slopes: [0.0; _] };
        basis.shares[0] = 1.0;
        for round in 1..=degree {
            let (mut share_carried, mut slope_carried) = (0.0, 0.0);
            for index in 0..round {
                let (from, to) = (knots[degree + 1 + index - round], knots[degree + 1 + index]);
                let rate = basis.shares[index] / (to - from);
                basis.shares[index] = share_carried + rate * (to - at);
                basis.slopes[index] = slope_carried - rate * degree as f64;
                share_carried = rate * (at - from);
                slope_carried = rate * degree as f64;
            }
            basis.shares[round] = share_carried;
            basis.slopes[round] = slope_carried;
        }
        basis
    }
}

impl Basis {
    /// The blend of the control points, and its slope.
    fn blend(&self, degree: usize, points: &[DVec4]) -> [DVec4; 2] {
        let (mut value, mut slope) = (DVec4::ZERO, DVec4::ZERO);
        for (index, point) in points[self.first..=self.first + degree].iter().enumerate() {
            value += point * self.shares[index];
            slope += point * self.slopes[index];
        }
        [value, slope]
    }
}

/// Control points with their weights. One without a usable weight has 1.
pub fn weighted(positions: &[DVec3], weights: &[f64]) -> Vec<DVec4> {
    let weight_of = |index: usize| weights.get(index).copied().filter(|&weight| weight > 0.0).unwrap_or(1.0);
    positions.iter().enumerate().map(|(index, point)| point.extend(1.0) * weight_of(index)).collect()
}

/// The slope of a homogeneous point's position.
fn plain_slope(value: DVec4, slope: DVec4) -> DVec3 {
    (slope.truncate() - value.truncate() * (slope.w / value.w)) / value.w
}

#[derive(Clone, Debug)]
pub struct SplineCurve {
    pub knots: Knots,
    pub points: Vec<DVec4>,
}

impl SplineCurve {
    pub(super) fn at(&self, parameter: f64) -> DVec3 {
        self.with_tangent(parameter)[0]
    }

    pub(super) fn with_tangent(&self, parameter: f64) -> [DVec3; 2] {
        let [value, slope] = self.knots.basis(parameter).blend(self.knots.degree, &self.points);
        [value.truncate() / value.w, plain_slope(value, slope)]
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
    /// The point, and the tangents along u and v.
    pub(super) fn with_tangents(&self, place: DVec2) -> [DVec3; 3] {
        let (rows, columns) = (self.knots[0].basis(place.x), self.knots[1].basis(place.y));
        let (mut value, mut along_u, mut along_v) = (DVec4::ZERO, DVec4::ZERO, DVec4::ZERO);
        for (index, row) in self.points[rows.first..=rows.first + self.knots[0].degree].iter().enumerate() {
            let [point, slope] = columns.blend(self.knots[1].degree, row);
            value += point * rows.shares[index];
            along_u += point * rows.slopes[index];
            along_v += slope * rows.shares[index];
        }
        [value.truncate() / value.w, plain_slope(value, along_u), plain_slope(value, along_v)]
    }
}
