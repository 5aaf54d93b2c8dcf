//! Finds the nearest of some points, within a fixed reach.

use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Up to this many points, looking at each is quicker than hashing.
const FEW: usize = 32;

pub struct PointGrid {
    reach: f64,
    points: Vec<DVec3>,
    /// Empty while there are few points.
    cells: FxHashMap<[i64; 3], SmallVec<[u32; 2]>>,
}

impl PointGrid {
    pub fn new(reach: f64) -> Self {
        Self { reach: reach.max(1e-100), points: Vec::with_capacity(8), cells: FxHashMap::default() }
    }

    pub fn of(points: &[DVec3], reach: f64) -> Self {
        let mut grid = Self::new(reach);
        points.iter().for_each(|&point| grid.push(point));
        grid
    }

    /// Points are numbered in the order in which they come.
    pub fn push(&mut self, point: DVec3) {
        self.points.push(point);
        let unlisted = match self.points.len() {
            count if count <= FEW => return,
            count if count == FEW + 1 => 0..count,
            count => count - 1..count,
        };
        for number in unlisted {
            let cell = self.cell_of(self.points[number]);
            self.cells.entry(cell).or_default().push(number as u32);
        }
    }

    pub fn nearest(&self, point: DVec3) -> Option<usize> {
        let (mut nearest, mut limit) = (None, self.reach * self.reach);
        let mut consider = |number: usize| {
            let distance = self.points[number].distance_squared(point);
            if distance <= limit {
                nearest = Some(number);
                limit = distance;
            }
        };
        if self.cells.is_empty() {
            (0..self.points.len()).for_each(consider);
            return nearest;
        }
        let (low, high) = (self.cell_of(point - self.reach), self.cell_of(point + self.reach));
        for x in low[0]..=high[0] {
            for y in low[1]..=high[1] {
                for members in (low[2]..=high[2]).filter_map(|z| self.cells.get(&[x, y, z])) {
                    members.iter().for_each(|&number| consider(number as usize));
                }
            }
        }
        nearest
    }

    /// The number of the nearest point within reach. If there is none, `point` is added.
    pub fn find_or_push(&mut self, point: DVec3) -> usize {
        self.nearest(point).unwrap_or_else(|| {
            self.push(point);
            self.points.len() - 1
        })
    }

    pub fn into_points(self) -> Vec<DVec3> {
        self.points
    }

    fn cell_of(&self, point: DVec3) -> [i64; 3] {
        ((point - self.points[0]) / (8.0 * self.reach) + 0.5).to_array().map(|place| place.floor() as i64)
    }
}
