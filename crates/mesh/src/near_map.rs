//! A map whose keys are points, of which those that are near each other are the same.

use glam::DVec3;
use pluck_model::geometry::PointGrid;

pub(crate) struct NearMap<T> {
    grid: PointGrid,
    /// In the order in which they came.
    pub values: Vec<T>,
}

impl<T> NearMap<T> {
    pub fn new(reach: f64) -> Self {
        Self { grid: PointGrid::new(reach), values: Vec::new() }
    }

    /// The value of the nearest key within reach. Without one, `point` becomes a key.
    pub fn get_or_insert_with(&mut self, point: DVec3, value: impl FnOnce() -> T) -> &mut T {
        let index = self.grid.find_or_push(point);
        if index == self.values.len() {
            self.values.push(value());
        }
        &mut self.values[index]
    }
}
