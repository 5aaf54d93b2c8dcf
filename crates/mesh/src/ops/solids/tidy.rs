//! Rids the fresh faces of what is finer than a tolerance. The surface stays closed, but may come to cross.

use glam::DVec3;
use pluck_model::asset::open_edges::undirected;
use pluck_model::asset::union_find::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::soup::{Face, Side, Soup};
use crate::near_map::NearMap;

const MOST_PASSES: usize = 8;

pub(super) fn tidy(soup: &mut Soup, tolerance: f64) {
    if !soup.faces.iter().any(|face| face.is_fresh) {
        return;
    }
    join_near_points(soup, tolerance);
    for _ in 0..MOST_PASSES {
        drop_opposed_faces(soup);
        if !split_under_slivers(soup, tolerance / 2.0) {
            return;
        }
    }
    drop_opposed_faces(soup);
}

/// Closes the gaps that are within a file's rounding, and so don't count as holes, with a fan each.
/// Through one of those, the outside would get in.
pub(super) fn close_cracks(soup: &mut Soup) {
    let (mut unpaired, mut open) = (Vec::new(), Vec::new());
    soup.for_each_edge(|sides| {
        let runs_upwards = |side: &&Side| soup.corners_from(**side)[0] < soup.corners_from(**side)[1];
        let upwards = sides.iter().filter(runs_upwards).count();
        let surplus = sides.iter().filter(|side| runs_upwards(side) == (upwards * 2 > sides.len()));
        unpaired.extend(surplus.take((upwards * 2).abs_diff(sides.len())).copied());
        if sides.len() == 1 {
            open.push(sides[0]);
        }
    });
    let mut rims = UnionFind::new(soup.points.len());
    unpaired.iter().map(|&side| soup.corners_from(side)).for_each(|[from, to, _]| rims.union(from, to));
    let cracks: FxHashSet<_> = open.into_iter().map(|side| rims.find(soup.corners_from(side)[0])).collect();
    for side in unpaired {
        let [from, to, _] = soup.corners_from(side);
        let face = Face { corners: [to, from, rims.find(from)], is_fresh: true, ..soup.faces[side.face()] };
        if cracks.contains(&face.corners[2]) && face.has_three_corners() {
            soup.faces.push(face);
        }
    }
}

/// An arrangement leaves out a face without area, which would open a crack.
pub(super) fn close_over_flat_faces(soup: &mut Soup) {
    let height = soup.bounds.diagonal() * 1e-13;
    _ = (0..MOST_PASSES).all(|_| split_under_slivers(soup, height));
}

/// A triangle's height over its longest edge.
pub(super) fn height_of([a, b, c]: [DVec3; 3]) -> f64 {
    let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    ((b - a).cross(c - a).length_squared() / longest.max(f64::MIN_POSITIVE)).sqrt()
}

/// The older point stays, so the mesh's own don't give way to new ones.
pub(super) fn join_near_points(soup: &mut Soup, tolerance: f64) {
    let is_fresh = soup.fresh_points();
    let mut kept = NearMap::new(tolerance.max(soup.bounds.diagonal() * 1e-14));
    let mut joined = Vec::from_iter(0..soup.points.len() as u32);
    for point in (0..soup.points.len()).filter(|&point| is_fresh[point]) {
        joined[point] = *kept.get_or_insert_with(soup.points[point], || point as u32);
    }
    soup.renumber(|_, point| joined[point as usize]);
}

/// A face whose apex is this near its longest edge goes, once the faces on that edge have the apex too.
/// Returns whether there was any.
fn split_under_slivers(soup: &mut Soup, height: f64) -> bool {
    let (mut stops, mut has_stop) = (FxHashMap::default(), vec![false; soup.points.len()]);
    for face in soup.faces.iter().filter(|face| face.is_fresh) {
        let corners @ [a, b, c] = soup.positions(face);
        if height_of(corners) < height {
            let apex = DVec3::new(b.distance(c), c.distance(a), a.distance(b)).max_position();
            let edge = undirected([1, 2].map(|step| face.corners[(apex + step) % 3]));
            stops.entry(edge).or_insert(face.corners[apex]);
            has_stop[edge[0] as usize] = true;
        }
    }
    if !stops.is_empty() {
        let stop = |edge: [u32; 2]| has_stop[edge[0] as usize].then(|| stops.get(&edge).copied())?;
        soup.split_sides(|_, ends| stop(undirected(ends)));
    }
    !stops.is_empty()
}

/// Two faces on the same points that look opposite ways enclose nothing.
fn drop_opposed_faces(soup: &mut Soup) {
    let (is_fresh, mut is_dropped) = (soup.fresh_points(), vec![false; soup.faces.len()]);
    let mut waiting = FxHashMap::<_, Vec<usize>>::default();
    for (number, face) in soup.faces.iter().enumerate() {
        if face.corners.iter().all(|&corner| is_fresh[corner as usize]) {
            let (key, ascends) = face.key();
            match waiting.get_mut(&(key, !ascends)).and_then(Vec::pop) {
                Some(other) => (is_dropped[number], is_dropped[other]) = (true, true),
                None => waiting.entry((key, ascends)).or_default().push(number),
            }
        }
    }
    let mut is_dropped = is_dropped.into_iter();
    soup.faces.retain(|_| is_dropped.next() == Some(false));
}
