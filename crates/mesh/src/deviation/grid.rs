//! Putting points in the order of a grid's cells, so that neighbours can share one search.

use glam::{DAffine3, DVec3, UVec3};
use pluck_model::geometry::Aabb;
use rayon::prelude::*;

/// Fewer would repeat a search too often, and more would each have too many faces to try.
const POINTS_IN_A_CELL: f64 = 250.0;
const MOST_CELLS: f64 = 2e6;

pub(super) struct Grid {
    bounds: Aabb,
    cells_per_unit: f64,
    counts: UVec3,
}

impl Grid {
    /// For so many `points`, spread over surfaces of about this `area`.
    pub fn new(bounds: Aabb, area: f64, points: usize) -> Self {
        let size = bounds.size().max(DVec3::ZERO);
        let mut side =
            (area * POINTS_IN_A_CELL / points as f64).sqrt().max(size.max_element() / 1e5).max(1e-12);
        while (size / side + 1.0).element_product() > MOST_CELLS {
            side *= 1.2;
        }
        Self { bounds, cells_per_unit: 1.0 / side, counts: (size / side).as_uvec3() + 2 }
    }

    /// All points beyond the bounds are in cell 0.
    #[inline]
    pub fn cell_of(&self, point: DVec3) -> u32 {
        if !self.bounds.contains(point) {
            return 0;
        }
        let cell = ((point - self.bounds.min) * self.cells_per_unit).as_uvec3();
        1 + cell.x + self.counts.x * (cell.y + self.counts.y * cell.z)
    }

    /// The indices of `positions`, cell by cell.
    pub fn order(&self, positions: &[DVec3], world: DAffine3) -> Vec<u32> {
        let cells: Vec<_> =
            positions.par_iter().map(|&position| self.cell_of(world.transform_point3(position))).collect();
        let mut next = vec![0_u32; self.counts.element_product() as usize + 1];
        cells.iter().for_each(|&cell| next[cell as usize] += 1);
        let mut total = 0;
        for count in &mut next {
            let start = total;
            total += *count;
            *count = start;
        }
        let mut order = vec![0; positions.len()];
        for (&cell, index) in cells.iter().zip(0..) {
            order[next[cell as usize] as usize] = index;
            next[cell as usize] += 1;
        }
        order
    }
}
