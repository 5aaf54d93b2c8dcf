//! The cells into which a face is divided. Measured in cells, well-shaped triangles are those that
//! follow the surface well.

use glam::DVec2;
use pluck_model::geometry::sides_of;

use crate::cad::{Precision, Surface};

/// No face gets more cells.
const MAX_CELLS: usize = 1 << 20;

pub(super) struct Grid {
    /// The values of u and of v at which the lines lie. A plane has none.
    lines: [Vec<f64>; 2],
}

impl Grid {
    /// `None` if the box has no area.
    pub fn over(surface: &Surface, bounds @ [low, high]: [DVec2; 2], precision: Precision) -> Option<Self> {
        if surface.is_plane() {
            return Some(Self { lines: Default::default() });
        }
        if !(low.cmplt(high).all() && (high - low).is_finite()) {
            return None;
        }
        let mut lines = [0, 1].map(|axis| surface.lines(axis, bounds, precision));
        while lines[0].len() * lines[1].len() > MAX_CELLS {
            let finer = &mut lines[usize::from(lines[1].len() > lines[0].len())];
            *finer = finer[..finer.len() - 1].iter().step_by(2).chain(finer.last()).copied().collect();
        }
        Some(Self { lines })
    }

    pub fn to_cells(&self, place: DVec2) -> DVec2 {
        let along = |axis: usize| {
            let lines = &self.lines[axis];
            if lines.is_empty() {
                return place[axis];
            }
            let next = lines.partition_point(|&line| line < place[axis]).clamp(1, lines.len() - 1);
            (next - 1) as f64 + (place[axis] - lines[next - 1]) / (lines[next] - lines[next - 1])
        };
        DVec2::new(along(0), along(1))
    }

    pub fn to_place(&self, cells: DVec2) -> DVec2 {
        let along = |axis: usize| {
            let lines = &self.lines[axis];
            if lines.is_empty() {
                return cells[axis];
            }
            let before = (cells[axis] as usize).min(lines.len() - 2);
            lines[before] + (lines[before + 1] - lines[before]) * (cells[axis] - before as f64)
        };
        DVec2::new(along(0), along(1))
    }

    /// The crossings of the lines that lie within the rings, and about half a cell clear of them. All is in cells.
    pub fn nodes_within(&self, rings: &[Vec<DVec2>]) -> Vec<DVec2> {
        let [columns, rows] = self.lines.each_ref().map(Vec::len);
        if columns < 3 || rows < 3 {
            return Vec::new();
        }
        let (mut is_crowded, mut is_crossed) = (vec![false; columns * rows], vec![false; columns * rows]);
        let index = |column: f64, row: f64| {
            (row as usize).min(rows - 1) * columns + (column as usize).min(columns - 1)
        };
        for [from, to] in rings.iter().flat_map(|ring| sides_of(ring)) {
            let steps = (from.distance(to) * 4.0) as u32 + 1;
            for step in 0..steps {
                let node = from.lerp(to, f64::from(step) / f64::from(steps)) + 0.5;
                is_crowded[index(node.x, node.y)] = true;
            }
            for row in from.y.min(to.y).ceil() as usize..from.y.max(to.y).ceil() as usize {
                let column = from.lerp(to, (row as f64 - from.y) / (to.y - from.y)).x;
                is_crossed[index(column.ceil(), row as f64)] ^= true;
            }
        }
        let mut nodes = Vec::new();
        for row in 1..rows - 1 {
            let mut is_within = is_crossed[row * columns];
            for column in 1..columns - 1 {
                is_within ^= is_crossed[row * columns + column];
                if is_within && !is_crowded[row * columns + column] {
                    nodes.push(DVec2::new(column as f64, row as f64));
                }
            }
        }
        nodes
    }
}
