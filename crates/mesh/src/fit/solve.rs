//! Least squares for a small turn and move.

use glam::DVec3;
use pluck_model::lists::greatest_by;

/// A way of moving that holds less than this share of the whole is left alone.
const LEAST_HOLD: f64 = 2e-5;

#[derive(Default)]
pub(super) struct Equations {
    /// The normal equations, each with its right side last.
    rows: [[f64; 7]; 6],
}

impl Equations {
    /// Wishes that `factors`, times the turn and the move, come to `value`.
    pub fn add(&mut self, [turn, step]: [DVec3; 2], value: f64, weight: f64) {
        let terms = [turn.x, turn.y, turn.z, step.x, step.y, step.z, value];
        for (row, factor) in self.rows.iter_mut().zip(terms) {
            row.iter_mut().zip(terms).for_each(|(sum, term)| *sum += weight * factor * term);
        }
    }

    /// The turn and the move, and how many ways are free. It eliminates by the firmest way first, so
    /// that the free ones come last and are left at zero.
    pub fn solve(self) -> ([DVec3; 2], usize) {
        let (mut rows, mut free) = (self.rows, Vec::from_iter(0..6));
        let least = LEAST_HOLD * (0..6).map(|way| rows[way][way]).sum::<f64>();
        while let Some(way) = greatest_by(free.iter().copied(), |way| rows[way][way])
            && rows[way][way] > least
        {
            free.retain(|&other| other != way);
            let pivot = rows[way].map(|term| term / rows[way][way]);
            for row in &mut rows {
                let factor = row[way];
                row.iter_mut().zip(pivot).for_each(|(term, pivot)| *term -= factor * pivot);
            }
            rows[way] = pivot;
        }
        let value = |way: usize| if free.contains(&way) { 0.0 } else { rows[way][6] };
        ([[0, 1, 2], [3, 4, 5]].map(|ways| ways.map(value).into()), free.len())
    }
}
