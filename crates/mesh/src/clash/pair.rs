//! Whether two objects clash.
//!
//! Most clashes have two triangles that pass through each other. Those of tidy models may have none,
//! since edges and faces lie exactly on each other. Then two solids clash if faces lie on each other
//! and look the same way, or if a point of one is deep in the other. Open surfaces clash if their
//! faces alternate round a line that they share.

use glam::DVec3;
use pluck_model::geometry::{Aabb, closest};
use smallvec::SmallVec;

use super::body::{Body, SMALL, Triangle};
use super::contact::{self, Contact};
use super::{Clash, ClashKind};

pub(super) struct Pair<'a> {
    pub bodies: [&'a Body<'a>; 2],
    pub tolerance: f64,
}

struct Overlap {
    kind: ClashKind,
    point: DVec3,
}

impl<'a> Pair<'a> {
    pub fn new(bodies @ [one, other]: [&'a Body<'a>; 2]) -> Self {
        let size = one.bounds.diagonal().min(other.bounds.diagonal());
        let tolerance = (1.5 * (one.rounding + other.rounding)).max(size * 1e-5).min(size * 1e-3);
        // A shaft that fills its hole overlaps the hole's facets.
        Self { bodies, tolerance: tolerance + 1.5 * one.placed.chord().max(other.placed.chord()) }
    }

    pub fn clash(&self, meshes: [usize; 2], clearance: f64) -> Option<Clash> {
        if let Some(Overlap { kind, point }) = self.overlap() {
            return Some(Clash { meshes, kind, point, gap: 0.0, depth: self.depth(point) });
        }
        let [from, to] = self.nearest_points(clearance)?;
        let gap = Some(from.distance(to)).filter(|&gap| gap > self.tolerance).unwrap_or(0.0);
        Some(Clash { meshes, kind: ClashKind::Near, point: from.midpoint(to), gap, depth: 0.0 })
    }

    /// If they are nearer than `clearance`. A gap of just that, but for rounding, is enough.
    pub fn nearest_points(&self, clearance: f64) -> Option<[DVec3; 2]> {
        if clearance <= 0.0 {
            return None;
        }
        let (mut nearest, mut reach) = (None, clearance - self.tolerance.min(clearance / 100.0));
        self.for_triangle_pairs(reach, |one, other| {
            if one.bounds.gap_to(&other.bounds) < reach {
                let points @ [from, to] = closest(one.corners, other.corners);
                if from.distance(to) < reach {
                    nearest = Some(points);
                    reach = from.distance(to) * (1.0 - 1e-9);
                }
            }
            (reach > self.tolerance || nearest.is_none()).then_some(reach)
        });
        nearest
    }

    pub fn meeting_lines(&self) -> Vec<[DVec3; 2]> {
        const MOST: usize = 20_000;
        let mut lines = Vec::new();
        self.for_triangle_pairs(self.tolerance, |one, other| {
            let contact = contact::between(one, other, self.tolerance);
            if let Some(Contact::Crossing(line) | Contact::Edge(line)) = contact {
                lines.push(line);
            }
            (lines.len() < MOST).then_some(self.tolerance)
        });
        lines
    }

    fn overlap(&self) -> Option<Overlap> {
        let [ours, theirs] = self.bodies.map(|body| body.bounds);
        if (ours.max - theirs.min).min(theirs.max - ours.min).min_element() <= self.tolerance {
            return None;
        }
        let (mut crossing, mut edges, mut touch) = (None, Vec::new(), false);
        self.for_triangle_pairs(self.tolerance, |one, other| {
            let contact = contact::between(one, other, self.tolerance);
            touch |= contact.is_some();
            match contact {
                Some(Contact::Crossing([from, to])) => crossing = Some(from.midpoint(to)),
                Some(Contact::Flat(point)) if self.look_the_same_way(one, other) => crossing = Some(point),
                Some(Contact::Edge(line)) => edges.push(line),
                _ => {}
            }
            crossing.is_none().then_some(self.tolerance)
        });
        if crossing.is_none() && touch && (0..2).any(|side| self.has_separating_plane(side)) {
            return None;
        }
        if crossing.is_none() && !edges.is_empty() && !self.bodies.iter().all(|body| body.is_closed()) {
            crossing = edges.into_iter().find_map(|line| self.crossing_along(line));
        }
        if let Some(point) = crossing {
            return Some(Overlap { kind: ClashKind::Overlap, point });
        }
        [ClashKind::Inside, ClashKind::Contains].into_iter().enumerate().find_map(|(side, kind)| {
            let point = self.buried_point(side, touch)?;
            Some(Overlap { kind: if touch { ClashKind::Overlap } else { kind }, point })
        })
    }

    /// Offers a triangle of each, with boxes within `reach`, to `visit`. That returns the reach from
    /// then on, or `None` to stop.
    pub fn for_triangle_pairs(&self, reach: f64, mut visit: impl FnMut(&Triangle, &Triangle) -> Option<f64>) {
        let is_swapped = self.bodies[0].triangle_count() > self.bodies[1].triangle_count();
        let (coarse, fine) = (self.bodies[usize::from(is_swapped)], self.bodies[usize::from(!is_swapped)]);
        let mut listed = SmallVec::<[Triangle; 12]>::new();
        if fine.triangle_count() <= SMALL {
            fine.for_triangles_in(&coarse.bounds.grown(reach), |triangle| {
                listed.push(triangle);
                true
            });
        }
        let mut now = Some(reach);
        coarse.for_triangles_in(&fine.bounds.grown(reach), |one| {
            let region = one.bounds.grown(now.unwrap_or(0.0));
            let mut offer = |other: &Triangle| {
                now = if is_swapped { visit(other, &one) } else { visit(&one, other) };
                now.is_some()
            };
            if fine.triangle_count() <= SMALL {
                listed.iter().filter(|other| other.bounds.overlaps(&region)).all(offer);
            } else {
                fine.for_triangles_in(&region, |other| offer(&other));
            }
            now.is_some()
        });
    }

    fn look_the_same_way(&self, one: &Triangle, other: &Triangle) -> bool {
        let outward = self.bodies[0].outward(one).zip(self.bodies[1].outward(other));
        outward.is_some_and(|(ours, theirs)| ours.dot(theirs) > 0.9)
    }

    /// Whether the plane of one of a small object's faces has it on one side and the other object on
    /// the other. That settles most that merely touch.
    fn has_separating_plane(&self, side: usize) -> bool {
        if self.bodies.iter().any(|body| body.triangle_count() > SMALL) {
            return false;
        }
        let region = self.bodies[1 - side].bounds.grown(self.tolerance);
        let parting = self.bodies[side].find_in(&region, |triangle| {
            let separates = |sign: f64| {
                self.bodies[0].is_on_side(&triangle, sign, self.tolerance)
                    && self.bodies[1].is_on_side(&triangle, -sign, self.tolerance)
            };
            (triangle.normal != DVec3::ZERO && (separates(1.0) || separates(-1.0))).then_some(())
        });
        parting.is_some()
    }

    /// A point of a line that both have, if each has faces on both sides of the other there.
    fn crossing_along(&self, [from, to]: [DVec3; 2]) -> Option<DVec3> {
        /// Radians within which faces lie on each other.
        const SAME_ANGLE: f64 = 0.01;
        struct Wing {
            angle: f64,
            side: usize,
        }
        let (point, way) = (from + (to - from) * 0.37, (to - from).normalize());
        let ((right, up), mut wings) = (way.any_orthonormal_pair(), Vec::new());
        for side in 0..2 {
            self.bodies[side].for_triangles_in(&Aabb::of_points([point]).grown(self.tolerance), |triangle| {
                if triangle.normal.dot(way).abs() < SAME_ANGLE && triangle.is_within(self.tolerance, point) {
                    for across in [1.0, -1.0].map(|sign| triangle.normal.cross(way) * sign) {
                        let reaches = |&corner: &DVec3| (corner - point).dot(across) > 2.0 * self.tolerance;
                        if triangle.corners.iter().any(reaches) {
                            wings.push(Wing { angle: across.dot(up).atan2(across.dot(right)), side });
                        }
                    }
                }
                true
            });
        }
        let lies_on_the_other = |wing: &&Wing| {
            let mut others = wings.iter().filter(|other| other.side != wing.side);
            others.any(|other| (other.angle - wing.angle).cos() > SAME_ANGLE.cos())
        };
        let mut clear: Vec<_> = wings.iter().filter(|wing| !lies_on_the_other(wing)).collect();
        clear.sort_by(|a, b| a.angle.total_cmp(&b.angle));
        let changes = clear.array_windows().filter(|[one, next]| one.side != next.side).count();
        (changes >= 3).then_some(point)
    }

    /// A point of one object that is deep in the other. Unless they touch, one for each part will do.
    fn buried_point(&self, side: usize, touch: bool) -> Option<DVec3> {
        let (inner, outer) = (self.bodies[side], self.bodies[1 - side]);
        let is_buried = |point: &DVec3| outer.holds(*point, 2.0 * self.tolerance);
        if !touch && inner.triangle_count() > SMALL {
            return inner.samples().iter().copied().find(is_buried);
        }
        inner.find_in(&outer.bounds, |triangle| {
            // A loose part has all of its triangles in the other's box, or is not inside it.
            let may_be_inside = touch || outer.bounds.encloses(&triangle.bounds);
            may_be_inside.then(|| triangle.inner_point()).filter(is_buried)
        })
    }
}
