//! How deep a clash is.
//!
//! For two convex shapes it is the least move that parts them, which is along a normal of one or across
//! an edge of each. For others that move can be long however slight the clash, as for a frame that is a
//! hair too wide for its opening. Their depth is how far one reaches into the other, or how thick the
//! volume that they share is, by a sample of the places where they meet.

use glam::DVec3;
use pluck_model::geometry::{Aabb, distance_to_triangle, normal_of};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::body::{Body, Triangle};
use super::contact::{self, Contact};
use super::pair::Pair;

/// A mesh with more triangles is not tested for being convex.
const MOST_CONVEX: u32 = 128;
/// Directions across edges are tried only for this many pairs of them.
const MOST_CROSSINGS: usize = 400;
/// How many triangles of each are looked at.
const SAMPLES: usize = 16;
/// The search for crossing triangles ends after this many pairs.
const MOST_CONTACTS: usize = 2000;

type Directions = SmallVec<[DVec3; 16]>;

/// The vertices of a convex mesh, and the directions of its faces and its edges.
pub(super) struct Hull {
    vertices: SmallVec<[DVec3; 8]>,
    normals: Directions,
    edges: Directions,
}

impl Hull {
    pub(super) fn of(body: &Body) -> Option<Self> {
        if body.triangle_count() > MOST_CONVEX {
            return None;
        }
        let (placed, slack) = (body.placed, 3.0 * body.rounding + 1e-6 * body.bounds.diagonal());
        let vertices: SmallVec<_> = placed.positions().collect();
        let (mut normals, mut edges) = (Directions::new(), Directions::new());
        for corners in placed.triangles() {
            let normal = normal_of(corners);
            let (low, high) = span(&vertices, corners[0], normal);
            // Rounding tilts a small face, which then cuts through far vertices.
            if (-low).min(high) > slack.max(1e-3 * (high - low)) {
                return None;
            }
            add_direction(&mut normals, normal);
        }
        for (index, one) in normals.iter().enumerate().filter(|_| normals.len() <= 12) {
            normals[..index]
                .iter()
                .for_each(|other| add_direction(&mut edges, one.cross(*other).normalize_or_zero()));
        }
        // A tube or a tray has no face across its mouth, and what is in it is not in the way.
        let is_solid =
            normals.len() == 1 || (body.triangle_count() == 12 && vertices.len() == 8) || body.is_closed();
        is_solid.then_some(Self { vertices, normals, edges })
    }

    fn least_move(&self, other: &Self) -> f64 {
        let pairs = self.edges.iter().flat_map(|ours| other.edges.iter().map(move |theirs| (ours, theirs)));
        let across = pairs.filter_map(|(ours, theirs)| ours.cross(*theirs).try_normalize());
        let directions =
            self.normals.iter().chain(&other.normals).copied().chain(across.take(MOST_CROSSINGS));
        least_move([&self.vertices, &other.vertices], directions)
    }
}

fn add_direction(directions: &mut Directions, direction: DVec3) {
    if direction != DVec3::ZERO && directions.iter().all(|known| known.dot(direction).abs() < 1.0 - 1e-6) {
        directions.push(direction);
    }
}

fn span(points: &[DVec3], origin: DVec3, direction: DVec3) -> (f64, f64) {
    let heights = points.iter().map(|&point| (point - origin).dot(direction));
    heights
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), height| (low.min(height), high.max(height)))
}

fn least_move([one, other]: [&[DVec3]; 2], directions: impl Iterator<Item = DVec3>) -> f64 {
    let overlap = |direction: DVec3| {
        let (our_low, our_high) = span(one, one[0], direction);
        let (their_low, their_high) = span(other, one[0], direction);
        (our_high - their_low).min(their_high - our_low)
    };
    directions.map(overlap).fold(f64::INFINITY, f64::min).max(0.0)
}

impl Pair<'_> {
    /// `point` is where they are known to meet.
    pub(super) fn depth(&self, point: DVec3) -> f64 {
        if let [Some(one), Some(other)] = self.bodies.map(Body::hull) {
            return one.least_move(other);
        }
        let [ours, theirs] = self.bodies.map(|body| body.bounds);
        let most = (ours.max - theirs.min).min(theirs.max - ours.min).min_element();
        let meetings = self.meetings();
        let reached = (0..2).flat_map(|side| {
            let within = meetings[side].iter().step_by(meetings[side].len().div_ceil(SAMPLES).max(1));
            within.flat_map(move |(triangle, points)| self.depth_of_triangle(side, triangle, points, most))
        });
        let deepest = reached.fold(0.0, f64::max);
        if deepest > self.tolerance {
            return deepest.min(most);
        }
        // They are open, or one is wholly within the other.
        let within = (0..2).map(|side| self.depth_of_point(side, point, most)).fold(0.0, f64::max);
        if within > self.tolerance {
            return within;
        }
        // Solids that only graze each other may take a long move to part.
        if self.bodies.iter().all(|body| body.is_closed()) {
            return self.tolerance;
        }
        let positions = self.bodies.map(|body| {
            let positions = &body.placed.mesh.data().positions;
            let some = positions.iter().step_by(positions.len().div_ceil(2000));
            some.map(|&at| body.placed.world.transform_point3(at)).collect::<Vec<_>>()
        });
        let normals =
            meetings.iter().flat_map(|side| side.iter().take(SAMPLES)).map(|(triangle, _)| triangle.normal);
        least_move([&positions[0], &positions[1]], normals).min(most).max(self.tolerance)
    }

    /// For each of the two, its triangles that meet the other, with points at which they do.
    fn meetings(&self) -> [Vec<(Triangle, Vec<DVec3>)>; 2] {
        let mut met = [0, 1].map(|_| FxHashMap::<u32, (Triangle, Vec<DVec3>)>::default());
        let mut count = 0;
        self.for_triangle_pairs(self.tolerance, |one, other| {
            let points = match contact::between(one, other, self.tolerance) {
                Some(Contact::Crossing(line) | Contact::Edge(line)) => line,
                Some(Contact::Flat(point)) => [point; 2],
                _ => return Some(self.tolerance),
            };
            for (met, triangle) in met.iter_mut().zip([one, other]) {
                met.entry(triangle.number).or_insert_with(|| (*triangle, Vec::new())).1.extend(points);
            }
            count += 1;
            (count < MOST_CONTACTS).then_some(self.tolerance)
        });
        let mut met = met.map(|met| met.into_values().collect::<Vec<_>>());
        for (side, met) in met.iter_mut().enumerate() {
            met.sort_by_key(|(triangle, _)| triangle.number);
            // A fine mesh reaches deepest with triangles that cross nothing.
            let mut buried = Vec::new();
            self.bodies[side].for_triangles_in(&self.bodies[1 - side].bounds, |triangle| {
                buried.push((triangle, Vec::new()));
                buried.len() < 10 * MOST_CONTACTS
            });
            let step = buried.len().div_ceil(met.len().max(SAMPLES)).max(1);
            met.extend(buried.into_iter().step_by(step));
        }
        met
    }

    /// The depths at the middle of a triangle's part within the other body, and at its corners there.
    fn depth_of_triangle(
        &self,
        side: usize,
        triangle: &Triangle,
        met: &[DVec3],
        most: f64,
    ) -> SmallVec<[f64; 5]> {
        let (own, other) = (self.bodies[side], self.bodies[1 - side]);
        let buried: SmallVec<[DVec3; 3]> =
            triangle.corners.into_iter().filter(|&corner| other.holds(corner, 0.0)).collect();
        let mut depths: SmallVec<_> = buried.iter().map(|&corner| distance_to(other, corner, most)).collect();
        if buried.len() + met.len() == 0 {
            return depths;
        }
        let middle = buried.iter().chain(met).sum::<DVec3>() / (buried.len() + met.len()) as f64;
        depths.push(self.depth_of_point(1 - side, middle, most));
        if let Some(outward) = own.outward(triangle) {
            let start = middle - outward * self.tolerance;
            if let Some((ours, theirs)) = own.exit(start, -outward).zip(other.exit(start, -outward)) {
                let centre = middle - outward * (ours.min(theirs) + self.tolerance) / 2.0;
                let radius = self.depth_of_point(0, centre, most).min(self.depth_of_point(1, centre, most));
                depths.push(2.0 * radius);
            }
        }
        depths
    }

    /// How far a point is within one of the two.
    fn depth_of_point(&self, side: usize, point: DVec3, most: f64) -> f64 {
        if self.bodies[side].holds(point, 0.0) { distance_to(self.bodies[side], point, most) } else { 0.0 }
    }
}

/// At most `most`. It looks near first, since that is where it mostly ends.
fn distance_to(body: &Body, point: DVec3, most: f64) -> f64 {
    let mut least = most;
    for reach in [most / 64.0, most / 8.0, most] {
        body.for_triangles_in(&Aabb::of_points([point]).grown(reach), |triangle| {
            least = least.min(distance_to_triangle(point, triangle.corners));
            true
        });
        if least <= reach {
            break;
        }
    }
    least
}
