//! Cuts faces exactly where they meet, so that they are the walls of cells which don't overlap.
//!
//! Exact arithmetic is slow, so only the faces that come near others go through it.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use glam::DVec3;
use manifold_rust::cancel::CancelToken;
use manifold_rust::linalg::Vec3;
use manifold_rust::robust::cells::{CellComplex, build_cells_with_token};
use manifold_rust::robust::exact::rational::R3;
use manifold_rust::robust::intersection_graph::{IntersectionGraph, build_graph_with_token};
use pluck_model::asset::union_find::UnionFind;
use pluck_model::hash::hash_point;
use rustc_hash::FxHashMap;

use super::soup::{Face, Soup};
use super::{GoesOn, NoSolid};
use crate::crossing::exact_input;

pub(super) struct Arrangement {
    /// One for each face of the soup, which no longer has two on the same corners.
    pub walls: Vec<Wall>,
    pub cell_count: usize,
    /// For the walls that have one, a face that looked the other way.
    pub backs: FxHashMap<usize, Face>,
}

#[derive(Clone, Copy)]
pub(super) struct Wall {
    /// The cells before it and behind it.
    pub cells: [u32; 2],
    /// How many more times one is inside each of two solids behind it than before it.
    pub steps: [i16; 2],
}

impl Arrangement {
    /// The fresh faces must be all that touch another, and all that are on an edge of more than two.
    pub fn of(soup: &mut Soup, goes_on: GoesOn) -> Result<Self, NoSolid> {
        let fresh: Vec<_> = soup.faces.extract_if(.., |face| face.is_fresh).collect();
        let (graph, complex) = cut(soup, &fresh, goes_on).ok_or(NoSolid::Cancelled)?;
        let points = add_points(soup, &fresh, &graph);

        let step_of = |face: &Face, sign: i16| if face.is_second { [0, sign] } else { [sign, 0] };
        let mut steps: Vec<_> = soup.faces.iter().map(|face| step_of(face, 1)).collect();
        // Each wall has two sides. Those that look into one cell are joined.
        let mut sides = UnionFind::new(2 * (soup.faces.len() + graph.pieces.len()));
        let (mut walls, mut backs, mut first_sides) =
            (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        for (number, piece) in graph.pieces.iter().enumerate() {
            let face = Face { corners: piece.vi.map(|corner| points[corner as usize]), ..fresh[piece.tri] };
            let (key, ascends) = face.key();
            let wall = *walls.entry(key).or_insert(soup.faces.len());
            if wall == soup.faces.len() {
                soup.faces.push(face);
                steps.push([0, 0]);
            }
            let is_back = soup.faces[wall].key().1 != ascends;
            if is_back {
                backs.entry(wall).or_insert(face);
            }
            let step = step_of(&face, if is_back { -1 } else { 1 });
            steps[wall] = [0, 1].map(|solid| steps[wall][solid].saturating_add(step[solid]));
            for side in 0..2 {
                let own = (2 * wall + (side ^ usize::from(is_back))) as u32;
                sides.union(own, *first_sides.entry(complex.cell(number, side)).or_insert(own));
            }
        }
        join_across_plain_edges(soup, &mut sides);

        let (mut numbers, mut cell_count) = (vec![0; 2 * steps.len()], 0);
        for side in 0..numbers.len() {
            let first = sides.find(side as u32) as usize;
            numbers[side] = if first == side { cell_count } else { numbers[first] };
            cell_count += u32::from(first == side);
        }
        let walls =
            numbers.as_chunks().0.iter().zip(steps).map(|(&cells, steps)| Wall { cells, steps }).collect();
        Ok(Self { walls, cell_count: cell_count as usize, backs })
    }
}

/// `None` if it was cancelled.
fn cut(soup: &Soup, faces: &[Face], goes_on: GoesOn) -> Option<(IntersectionGraph, CellComplex)> {
    let triangles: Vec<_> = faces.iter().map(|face| soup.positions(face).map(exact_input)).collect();
    let (token, (is_running, ended)) = (&CancelToken::new(), channel::<()>());
    std::thread::scope(|scope| {
        // The library can't ask whether to go on, and has to be told.
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
                if !goes_on(0.0) {
                    token.cancel();
                }
            }
        });
        let _is_running = is_running;
        let graph = build_graph_with_token(&triangles, &[], Some(token))?;
        let complex = build_cells_with_token(&graph, Some(token))?;
        Some((graph, complex))
    })
}

/// For each vertex of the graph, its point in the soup. A new one may round to the very place of another.
fn add_points(soup: &mut Soup, faces: &[Face], graph: &IntersectionGraph) -> Vec<u32> {
    let corners = faces.iter().flat_map(|face| face.corners);
    let known: FxHashMap<_, _> =
        corners.map(|corner| (hash_point(soup.points[corner as usize]), corner)).collect();
    let point = |(rounded, exact): (&Vec3, &R3)| {
        let place = DVec3::new(rounded.x, rounded.y, rounded.z);
        let is_exact = |_: &&u32| R3::from_vec3(*rounded) == *exact;
        known.get(&hash_point(place)).filter(is_exact).copied().unwrap_or_else(|| soup.add_point(place))
    };
    graph.verts_f64.iter().zip(&graph.verts).map(point).collect()
}

/// Where one wall ends, or goes over into just one other, no sorting by angle is needed.
fn join_across_plain_edges(soup: &Soup, sides: &mut UnionFind) {
    soup.for_each_edge(|on_edge| match *on_edge {
        [only] => sides.union(2 * only.face() as u32, 2 * only.face() as u32 + 1),
        [one, other] => {
            let disagree = u32::from(soup.corners_from(one)[0] == soup.corners_from(other)[0]);
            for side in 0..2 {
                sides.union(2 * one.face() as u32 + side, 2 * other.face() as u32 + (side ^ disagree));
            }
        }
        _ => {}
    });
}
