//! Flips the edges of new triangles until each edge has just two faces.
//!
//! Filling a hole, or collapsing an edge, can join two vertices that are joined already. A slicer
//! then no longer takes the mesh for a solid.

use glam::DVec3;
use pluck_model::asset::open_edges::{Edge, undirected};
use pluck_model::geometry::normal_of;
use pluck_model::lists::greatest_by;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::faults::is_flat;

/// Triangles whose corners are of any type.
pub(super) struct Untangler<'a, T> {
    pub vertex: &'a dyn Fn(T) -> u32,
    pub position: &'a dyn Fn(T) -> DVec3,
    /// Whether the rest of the mesh has an edge.
    pub is_taken: &'a dyn Fn(Edge) -> bool,
}

/// The triangles on each edge.
type Users = FxHashMap<Edge, SmallVec<[u32; 2]>>;

impl<T: Copy> Untangler<'_, T> {
    /// Triangles without area are flipped away too. Returns whether no edge is left in use twice.
    pub fn run(&self, triangles: &mut [[T; 3]]) -> bool {
        const ROUNDS: usize = 12;
        let mut users = Users::with_capacity_and_hasher(triangles.len() * 2, Default::default());
        for (triangle, number) in triangles.iter().zip(0..) {
            self.edges(triangle).into_iter().for_each(|edge| users.entry(edge).or_default().push(number));
        }
        for _ in 0..ROUNDS {
            let mut edges: Vec<_> = self.doubled_edges(&users).collect();
            edges.extend(triangles.iter().filter_map(|triangle| self.long_edge_if_flat(triangle)));
            edges.sort_unstable();
            edges.dedup();
            if edges.into_iter().filter(|&edge| self.flip(edge, triangles, &mut users)).count() == 0 {
                break;
            }
        }
        self.doubled_edges(&users).next().is_none()
    }

    fn edges(&self, triangle: &[T; 3]) -> [Edge; 3] {
        let [a, b, c] = triangle.map(self.vertex);
        [[a, b], [b, c], [c, a]].map(undirected)
    }

    fn doubled_edges(&self, users: &Users) -> impl Iterator<Item = Edge> {
        let is_doubled = |edge: Edge, count: usize| count > 2 || (count == 2 && (self.is_taken)(edge));
        users.iter().filter(move |(edge, users)| is_doubled(**edge, users.len())).map(|(edge, _)| *edge)
    }

    fn long_edge_if_flat(&self, triangle: &[T; 3]) -> Option<Edge> {
        let corners @ [a, b, c] = triangle.map(self.position);
        let lengths = || DVec3::new(a.distance(b), b.distance(c), c.distance(a));
        is_flat(corners).then(|| self.edges(triangle)[lengths().max_position()])
    }

    /// Of the pairs of triangles on an edge, it takes the one that is nearest to flat afterwards.
    fn flip(&self, edge: Edge, triangles: &mut [[T; 3]], users: &mut Users) -> bool {
        let running = |number: u32, [from, to]: [u32; 2]| {
            let turned =
                |steps: usize| [0, 1, 2].map(|corner| triangles[number as usize][(corner + steps) % 3]);
            let runs_that_way = |&[a, b, _]: &[T; 3]| (self.vertex)(a) == from && (self.vertex)(b) == to;
            (0..3).map(turned).find(runs_that_way)
        };
        let normal = |triangle: [T; 3]| normal_of(triangle.map(self.position));
        let on_edge = users.get(&edge).cloned().unwrap_or_default();
        let pairs = on_edge.iter().flat_map(|&one| on_edge.iter().map(move |&other| [one, other]));
        let flips = pairs.filter_map(|numbers| {
            let [a, b, c] = running(numbers[0], edge)?;
            let [_, _, d] = running(numbers[1], [edge[1], edge[0]])?;
            let diagonal = undirected([c, d].map(self.vertex));
            let is_free = users.get(&diagonal).is_none_or(SmallVec::is_empty) && !(self.is_taken)(diagonal);
            (is_free && diagonal[0] != diagonal[1]).then_some((numbers, [[c, a, d], [d, b, c]]))
        });
        let flatness = |[one, other]: [[T; 3]; 2]| normal(one).dot(normal(other));
        let Some((numbers, flipped)) = greatest_by(flips, |(_, flipped)| flatness(flipped)) else {
            return false;
        };
        for (number, triangle) in numbers.into_iter().zip(flipped) {
            for old in self.edges(&std::mem::replace(&mut triangles[number as usize], triangle)) {
                users.entry(old).or_default().retain(|user| *user != number);
            }
            self.edges(&triangle).into_iter().for_each(|new| users.entry(new).or_default().push(number));
        }
        true
    }
}
