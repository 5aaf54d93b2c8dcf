//! Boxes, lassos and brush strokes, and the objects whose geometry reaches into them.
//!
//! Each triangle, line and point near the region is clipped to it. So neither an object's box nor its
//! origin counts, and nothing behind the camera does.

use glam::{DVec2, DVec3, IVec2};
use pluck_model::camera::{PixelRect, View};
use pluck_model::geometry::{Frustum, sides_of};
use smallvec::SmallVec;

use super::Picker;
use crate::scene::NodeId;

/// The first and last pixel of each run of pixels in one row.
type Runs = SmallVec<[(i32, i32); 2]>;

/// A set of pixels in a view.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    rect: PixelRect,
    /// One for each row of `rect`; `None` when the region is the whole rectangle.
    rows: Option<Vec<Runs>>,
}

impl Region {
    /// The part of `rect` that is in the view, if any is.
    pub fn rect(view: &View, rect: PixelRect) -> Option<Self> {
        Some(Self { rect: rect.intersection(&view.rect())?, rows: None })
    }

    /// The pixels of the view whose centres a closed path winds round.
    pub fn lasso(view: &View, path: &[DVec2]) -> Option<Self> {
        let rect = rect_round(view, path, 0.0)?;
        let rows = (rect.min.y..=rect.max.y).map(|row| wound_runs(path, f64::from(row) + 0.5));
        Some(Self { rect, rows: Some(rows.collect()) })
    }

    /// The pixels of the view whose centres are within `radius` of a path, or of a single point.
    pub fn brush(view: &View, path: &[DVec2], radius: f64) -> Option<Self> {
        let radius = radius.max(0.75);
        let rect = rect_round(view, path, radius)?;
        let mut rows = vec![Runs::new(); rect.size().y as usize];
        let mut stamp = |centre: DVec2| {
            let [top, bottom] = [centre.y - radius, centre.y + radius].map(|y| y.floor() as i32);
            for row in top.max(rect.min.y)..=bottom.min(rect.max.y) {
                let half = (radius.powi(2) - (f64::from(row) + 0.5 - centre.y).powi(2)).sqrt();
                if half > 0.0 {
                    let run = ((centre.x - half - 0.5).ceil() as i32, (centre.x + half - 0.5).floor() as i32);
                    add_run(&mut rows[(row - rect.min.y) as usize], run);
                }
            }
        };
        stamp(*path.first()?);
        for &[from, to] in path.array_windows() {
            let steps = from.distance(to).ceil().min(1e5);
            (1..=steps as u32).for_each(|step| stamp(from.lerp(to, f64::from(step) / steps)));
        }
        Some(Self { rect, rows: Some(rows) })
    }

    /// The rectangle round the region.
    pub fn bounds(&self) -> PixelRect {
        self.rect
    }

    /// Whether `pixel` belongs to the region.
    #[inline]
    pub fn contains(&self, pixel: IVec2) -> bool {
        self.rect.contains(pixel) && self.meets(pixel.y, pixel.x, pixel.x)
    }

    #[inline]
    fn meets(&self, row: i32, first: i32, last: i32) -> bool {
        self.rows.as_ref().is_none_or(|rows| {
            rows[(row - self.rect.min.y) as usize].iter().any(|&(start, end)| start <= last && first <= end)
        })
    }

    /// Whether what `frustum` leaves of a primitive shows in the region. `corners` are in the world.
    pub(super) fn is_reached_by(&self, corners: &[DVec3], frustum: &Frustum, view: &View) -> bool {
        let on_screen: SmallVec<[DVec2; 10]> =
            frustum.clip(corners).into_iter().flat_map(|corner| view.project(corner)).collect();
        self.touches(&on_screen)
    }

    /// Whether a convex polygon within the rectangle touches any of the region's pixels.
    fn touches(&self, corners: &[DVec2]) -> bool {
        let row_of = |corner: &DVec2| (corner.y.floor() as i32).clamp(self.rect.min.y, self.rect.max.y);
        let (Some(top), Some(bottom)) = (corners.iter().map(row_of).min(), corners.iter().map(row_of).max())
        else {
            return false;
        };
        (top..=bottom).any(|row| {
            let borders = [f64::from(row), f64::from(row) + 1.0];
            let crossings = borders.into_iter().flat_map(|y| crossings(corners, y)).map(|(x, _)| x);
            let columns =
                corners.iter().filter(|corner| row_of(corner) == row).map(|corner| corner.x).chain(crossings);
            let (first, last) =
                columns.fold((f64::INFINITY, f64::NEG_INFINITY), |(a, b), x| (a.min(x), b.max(x)));
            self.meets(row, first.floor() as i32, last.floor() as i32)
        })
    }
}

fn rect_round(view: &View, path: &[DVec2], margin: f64) -> Option<PixelRect> {
    let [low, high] = path
        .iter()
        .fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], &at| [low.min(at), high.max(at)]);
    PixelRect { min: (low - margin).floor().as_ivec2(), max: (high + margin).floor().as_ivec2() }
        .intersection(&view.rect())
}

fn add_run(runs: &mut Runs, (first, last): (i32, i32)) {
    match runs.iter_mut().find(|run| run.0 <= last + 1 && first <= run.1 + 1) {
        _ if first > last => {}
        Some(run) => *run = (run.0.min(first), run.1.max(last)),
        None => runs.push((first, last)),
    }
}

/// Where a closed path crosses the height `y`, and whether downwards (1) or upwards (-1).
fn crossings(path: &[DVec2], y: f64) -> impl Iterator<Item = (f64, i32)> {
    let edges = sides_of(path).filter(move |[a, b]| (a.y <= y) != (b.y <= y));
    edges.map(move |[a, b]| (a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y), if a.y < b.y { 1 } else { -1 }))
}

fn wound_runs(path: &[DVec2], y: f64) -> Runs {
    let mut crossings: Vec<_> = crossings(path, y).collect();
    crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut winding = 0;
    let inside = crossings.windows(2).filter(|pair| {
        winding += pair[0].1;
        winding != 0
    });
    let runs = inside.map(|pair| ((pair[0].0 - 0.5).ceil() as i32, (pair[1].0 - 0.5).floor() as i32));
    runs.filter(|(first, last)| first <= last).collect()
}

impl Picker<'_> {
    fn has_fill_in(&self, object: NodeId, region: &Region) -> bool {
        let Some(slices) = self.slices() else { return false };
        let frustum = self.view.with_cut(None).frustum(region.rect);
        let mut triangles = slices.of(object).iter().flat_map(|slice| &slice.triangles);
        triangles.any(|corners| region.is_reached_by(corners, &frustum, self.view))
    }

    /// The selectable objects whose faces, lines or points reach into `region`, covered or not, in id order.
    pub fn through(&self, region: &Region) -> Vec<NodeId> {
        let frustum = self.view.frustum(region.rect);
        let mut found = Vec::new();
        self.scene.octree().for_each_in(&frustum, |object, wholly_inside| {
            let mut reaches = wholly_inside && region.rows.is_none();
            if !reaches {
                self.for_primitives_in(object, &frustum, |_, _, corners| {
                    reaches = region.is_reached_by(corners, &frustum, self.view);
                    !reaches
                });
            }
            if (reaches || self.has_fill_in(object, region)) && self.is_selectable(object) {
                found.push(object);
            }
        });
        found.sort_unstable();
        found
    }
}
