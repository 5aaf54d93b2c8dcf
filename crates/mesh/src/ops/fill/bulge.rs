//! Lets a cap go on as the surface round its hole does.
//!
//! Its height over the hole's plane is a thin-plate spline: the surface that bends least while it passes
//! through the rim and through points of the faces just outside.

use glam::{DVec2, DVec3};
use pluck_model::geometry::{Aabb, sides_of};
use pluck_model::lists::greatest_by;

use super::cap::{Frame, is_within_flat};

/// The work grows with the cube of the points that the spline passes through.
const MOST_SUPPORTS: usize = 60;
/// The most steps between points across the cap.
const MOST_STEPS: f64 = 24.0;

/// Points within a rim, about as far apart as its own. There are none if the cap is to be flat.
/// `beside` has, for the rim's edges, a point of the face on each.
pub(super) fn points_within(rim: &[DVec3], beside: &[DVec3], frame: &Frame) -> Vec<DVec3> {
    let [rim, beside] =
        [rim, beside].map(|points| Vec::from_iter(points.iter().map(|&point| frame.local(point))));
    let bounds = Aabb::of_points(rim.iter().copied());
    let outline = Vec::from_iter(rim.iter().map(|point| point.truncate()));
    let size = bounds.size().truncate().max_element();
    let step = (sides_of(&outline).map(|[from, to]| from.distance(to)).sum::<f64>() / rim.len() as f64)
        .max(size / MOST_STEPS);

    let is_clear = |point: DVec2| {
        sides_of(&outline).all(|[from, to]| {
            let share = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            from.lerp(to, share).distance(point) > step * 0.5
        })
    };
    // Rows that are shifted by half a step give even triangles.
    let rows = (0..=(size / step / 0.866) as u32).flat_map(|row| {
        let place = move |column: u32| {
            DVec2::new(f64::from(column) + f64::from(row % 2) / 2.0, f64::from(row) * 0.866)
        };
        (0..=(size / step) as u32).map(move |column| bounds.min.truncate() + place(column) * step)
    });
    let places: Vec<_> = rows.filter(|&place| is_within_flat(&outline, place) && is_clear(place)).collect();
    if places.is_empty() {
        return Vec::new();
    }

    let outside = beside.iter().filter(|point| !is_within_flat(&outline, point.truncate()));
    let supports = rim.iter().step_by(rim.len().div_ceil(MOST_SUPPORTS));
    let supports = supports.chain(outside.step_by(beside.len().div_ceil(MOST_SUPPORTS).max(1)));
    let Some(spline) = Spline::through(supports.map(|&point| point / size).collect()) else {
        return Vec::new();
    };
    let points: Vec<_> =
        places.into_iter().map(|place| place.extend(spline.height(place / size) * size)).collect();
    let is_plausible = |point: &DVec3| bounds.distance_to(*point) < size / 2.0;
    if !points.iter().all(is_plausible) {
        return Vec::new();
    }
    points.into_iter().map(|point| frame.world(point)).collect()
}

struct Spline {
    supports: Vec<DVec3>,
    /// One for each support, and three for a plane.
    weights: Vec<f64>,
}

impl Spline {
    /// It passes a hair beside the points, or a scan's noise would make it swing.
    fn through(supports: Vec<DVec3>) -> Option<Self> {
        const SLACK: f64 = 1e-5;
        let count = supports.len();
        let equation = |point: &DVec3| terms(&supports, point.truncate()).chain([point.z]).collect();
        let mut rows: Vec<Vec<f64>> = supports.iter().map(equation).collect();
        (0..count).for_each(|own| rows[own][own] += SLACK);
        for term in count..count + 3 {
            rows.push(rows[..count].iter().map(|row| row[term]).chain([0.0; 4]).collect());
        }
        Some(Self { weights: solve(rows)?, supports })
    }

    fn height(&self, place: DVec2) -> f64 {
        terms(&self.supports, place).zip(&self.weights).map(|(term, weight)| term * weight).sum()
    }
}

fn terms(supports: &[DVec3], place: DVec2) -> impl Iterator<Item = f64> {
    let squares = supports.iter().map(move |support| support.truncate().distance_squared(place));
    squares.map(|square| square * square.max(1e-300).ln()).chain([1.0, place.x, place.y])
}

/// Gaussian elimination. Each row has its right side last.
fn solve(mut rows: Vec<Vec<f64>>) -> Option<Vec<f64>> {
    let count = rows.len();
    for column in 0..count {
        let best = greatest_by(column..count, |row| rows[row][column].abs())?;
        rows.swap(column, best);
        let pivot: Vec<_> = rows[column][column..].iter().map(|term| term / rows[column][column]).collect();
        for row in &mut rows {
            let factor = row[column];
            row[column..].iter_mut().zip(&pivot).for_each(|(term, pivot)| *term -= factor * pivot);
        }
        rows[column][column..].copy_from_slice(&pivot);
    }
    rows.iter().map(|row| Some(row[count]).filter(|weight| weight.is_finite())).collect()
}
