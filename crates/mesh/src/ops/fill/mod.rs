//! Capping holes and cuts. A cap shares the vertices of its rims, so it leaves no seam.

mod bulge;
mod cap;

use std::sync::Arc;

use glam::DVec3;
use pluck_model::asset::open_edges::{Edge, edges_of, undirected};
use pluck_model::asset::topology::{Border, BorderEdge, Sheets, Topology};
use pluck_model::asset::{FaceRun, Mesh, MeshData, Smoothing};
use pluck_model::geometry::{Aabb, BoxTree, Plane, distance_to_triangle, mean_of, sides_of};
use pluck_model::lists::greatest_by;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tally;
use super::edit::{Corner, MeshEdit};
use super::untangle::Untangler;

/// A loop of open edges, in the direction in which its cap runs.
struct Rim {
    /// Each point is where one of these ends.
    edges: Vec<BorderEdge>,
    points: Vec<DVec3>,
    vertices: Vec<u32>,
    bounds: Aabb,
    /// Twice as long as the cap is large.
    normal: DVec3,
    needs_cap: bool,
}

/// Which loops to fill.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    /// The holes whose boxes have no longer side than this.
    Holes(f64),
    /// Every hole, also those that end at edges with more than two faces.
    All,
    /// The loops that are all within this distance of a plane.
    Cut(Plane, f64),
}

/// Returns `mesh` itself if there is no such loop.
pub(super) fn fill(mesh: &Arc<Mesh>, wanted: Wanted, tally: &mut Tally) -> Option<Arc<Mesh>> {
    let (data, topology) = (mesh.data(), &*mesh.topology());
    let cut_loops = match wanted {
        Wanted::Cut(plane, reach) if topology.has_non_manifold_edges() => {
            Border::of_cut(data, topology, &plane, reach)
        }
        _ => None,
    };
    if cut_loops.as_ref().map_or_else(|| !topology.has_open_edges(), Vec::is_empty) {
        return Some(mesh.clone());
    }
    let (sheets, has_touching_solids) = (Sheets::by_majority(mesh, topology), cut_loops.is_some());
    let borders = cut_loops.unwrap_or_else(|| match wanted {
        Wanted::All => Border::closed(data, topology, &sheets),
        _ => Border::all(data, topology, &sheets),
    });
    let count = borders.len();
    let loops = borders.into_iter().filter(|border| border.is_loop && border.edges.len() >= 3);
    let rims = loops.map(|border| Rim::of(border, data, topology));
    let (mut rims, others): (Vec<_>, Vec<_>) = rims.partition(|rim| {
        if has_touching_solids {
            rim.bounds_a_cut(data, topology)
        } else {
            rim.is_wanted(wanted, topology, &sheets)
        }
    });
    let flaps =
        if has_touching_solids { FxHashSet::default() } else { flaps(&rims, &others, topology, &sheets) };
    tally.filled_holes += rims.len();
    tally.open_holes += count - rims.len() - flaps.len();
    if rims.is_empty() {
        return Some(mesh.clone());
    }

    // A floor that lies in the plane of a cut gets no cap, but it leaves a hole in the one round it.
    if let Wanted::Cut(plane, reach) = wanted {
        let floors = others.into_iter().filter(|rim| rim.is_in(&plane, reach) && rim.has_area());
        rims.extend(floors.map(|rim| Rim { needs_cap: false, ..rim }));
    }
    let taken = edges_between(&rims, data, topology);
    let mut filler = Filler { edit: MeshEdit::new(mesh), topology, sheets: &sheets, taken };
    let is_of_a_flap = |&face: &usize| !flaps.is_empty() && flaps.contains(&sheets.number_of(face));
    for face in (0..data.face_count()).filter(is_of_a_flap) {
        filler.edit.drop_face(face);
        tally.dangling_faces += 1;
    }
    for group in nested(&rims).into_iter().filter(|group| group[0].needs_cap) {
        let may_bulge = group.len() == 1 && !matches!(wanted, Wanted::Cut(..));
        if may_bulge && filler.add_bulging_cap(group[0]) {
            continue;
        }
        if group.len() == 1 || !filler.add_cap(&group) {
            group.into_iter().filter(|rim| rim.needs_cap).for_each(|rim| filler.add_single_cap(rim));
        }
    }
    filler.edit.finish()
}

impl Rim {
    fn of(Border { mut edges, .. }: Border, data: &MeshData, topology: &Topology) -> Self {
        edges.reverse();
        let points: Vec<_> = edges.iter().map(|edge| data.corner_position(edge.to)).collect();
        let normal = points.array_windows().map(|&[from, to]| (from - points[0]).cross(to - points[0])).sum();
        let vertices = edges.iter().map(|edge| topology.vertex(data, edge.to)).collect();
        let bounds = Aabb::of_points(points.iter().copied());
        Self { edges, points, vertices, bounds, normal, needs_cap: true }
    }

    fn is_in(&self, plane: &Plane, reach: f64) -> bool {
        self.points.iter().all(|&point| plane.side(point).abs() <= reach)
    }

    fn has_area(&self) -> bool {
        self.normal.length() > 1e-7 * self.bounds.diagonal().powi(2)
    }

    /// Whether a loop in the plane of a cut has faces that leave that plane.
    fn bounds_a_cut(&self, data: &MeshData, topology: &Topology) -> bool {
        let leaves = |edge: &BorderEdge| {
            let normal = data.face_normal(data.face(topology.face_of(edge.to))).normalize_or_zero();
            normal.dot(self.normal.normalize_or_zero()).abs() < 0.999_999
        };
        self.has_area() && self.edges.iter().any(leaves)
    }

    /// Whether all of `points` are in its plane.
    fn is_level_with(&self, points: &[DVec3]) -> bool {
        let Some(normal) = self.normal.try_normalize() else { return false };
        let tolerance = self.bounds.diagonal() * 1e-3;
        points.iter().all(|&point| (point - self.points[0]).dot(normal).abs() <= tolerance)
    }

    fn is_wanted(&self, wanted: Wanted, topology: &Topology, sheets: &Sheets) -> bool {
        let own_sheets = self.edges.iter().map(|edge| sheets.sheet_of(topology.face_of(edge.to)));
        let Some(sheet) = greatest_by(own_sheets, |sheet| sheet.area) else { return false };
        let cap_area = self.normal.length() / 2.0;
        let is_flattish = sheet.area_vector.length() >= 0.8 * sheet.area;
        let spans_it =
            self.bounds.diagonal() >= 0.9 * sheet.bounds.diagonal() && cap_area >= 0.7 * sheet.area;
        // A cap round a floor or a terrain would only lie on it, or cut through it. One on a tray would not.
        let encloses = |depth: f64| {
            !(is_flattish && spans_it)
                || (self.is_level_with(&self.points) && sheet.volume.abs() > depth * cap_area.powf(1.5))
        };
        match wanted {
            Wanted::Holes(largest) => self.bounds.size().max_element() <= largest && encloses(1e-3),
            Wanted::All => encloses(1e-3),
            Wanted::Cut(plane, reach) => self.is_in(&plane, reach) && encloses(1e-8),
        }
    }

    fn surrounds(&self, inner: &Self) -> bool {
        self.is_level_with(&self.points)
            && self.is_level_with(&inner.points)
            && cap::is_within(&self.points, self.normal, inner.points[0].midpoint(inner.points[1]))
    }
}

/// The small sheets that hang from a rim by a vertex alone, as deleting faces leaves them. No cap
/// could close those.
fn flaps(filled: &[Rim], others: &[Rim], topology: &Topology, sheets: &Sheets) -> FxHashSet<usize> {
    let sheet_of = |edge: &BorderEdge| sheets.number_of(topology.face_of(edge.to));
    let with_caps: FxHashSet<_> = filled.iter().flat_map(|rim| &rim.edges).map(sheet_of).collect();
    let cap_at: FxHashMap<_, _> =
        filled.iter().flat_map(|rim| rim.vertices.iter().map(move |&vertex| (vertex, rim))).collect();
    let flap = |rim: &Rim| {
        let sheet = sheet_of(&rim.edges[0]);
        let is_small_beside =
            |hole: &&Rim| sheets.list[sheet].bounds.diagonal() < hole.bounds.diagonal() / 3.0;
        let hangs = rim.vertices.iter().filter_map(|vertex| cap_at.get(vertex)).any(is_small_beside);
        (hangs && !with_caps.contains(&sheet) && rim.edges.iter().all(|edge| sheet_of(edge) == sheet))
            .then_some(sheet)
    };
    others.iter().filter_map(flap).collect()
}

/// Each rim, followed by those in its plane that are holes in its cap, as at the end of a pipe.
fn nested(rims: &[Rim]) -> Vec<Vec<&Rim>> {
    let size = |rim: usize| rims[rim].normal.length();
    let mut order: Vec<_> = (0..rims.len()).collect();
    order.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
    let boxes: Vec<_> = rims.iter().map(|rim| rim.bounds.grown(rim.bounds.diagonal() * 1e-3)).collect();
    let tree = BoxTree::of(&boxes);
    let mut groups = vec![Vec::new(); rims.len()];
    for inner in order {
        let mut tightest: Option<usize> = None;
        tree.for_each_near(&Aabb::of_points([rims[inner].points[0]]), |outer| {
            let outer = outer as usize;
            let is_tighter =
                size(outer) > size(inner) && tightest.is_none_or(|known| size(outer) < size(known));
            if is_tighter && rims[outer].surrounds(&rims[inner]) {
                tightest = Some(outer);
            }
            true
        });
        let is_its_cap =
            |&outer: &usize| !groups[outer].is_empty() && rims[outer].normal.dot(rims[inner].normal) < 0.0;
        let group = tightest.filter(is_its_cap).unwrap_or(inner);
        groups[group].push(&rims[inner]);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// The edges that the mesh has between vertices of rims.
fn edges_between(rims: &[Rim], data: &MeshData, topology: &Topology) -> FxHashSet<Edge> {
    let mut is_on_rim = vec![false; topology.vertex_of.len()];
    rims.iter().flat_map(|rim| &rim.vertices).for_each(|&vertex| is_on_rim[vertex as usize] = true);
    let edges = (0..data.face_count()).flat_map(|face| edges_of(data, &topology.vertex_of, face));
    edges.filter(|edge| edge.iter().all(|&end| is_on_rim[end as usize])).map(undirected).collect()
}

struct Filler<'a> {
    edit: MeshEdit,
    topology: &'a Topology,
    sheets: &'a Sheets,
    taken: FxHashSet<Edge>,
}

impl Filler<'_> {
    /// The first rim is the outer one. Returns whether a sound cap was found.
    fn add_cap(&mut self, rims: &[&Rim]) -> bool {
        let points: Vec<_> = rims.iter().flat_map(|rim| rim.points.iter().copied()).collect();
        let vertices: Vec<_> = rims.iter().flat_map(|rim| rim.vertices.iter().copied()).collect();
        let untangler = Untangler::<u32> {
            vertex: &|index| vertices[index as usize],
            position: &|index| points[index as usize],
            is_taken: &|edge| self.taken.contains(&edge),
        };
        let lengths: Vec<_> = rims.iter().map(|rim| rim.points.len()).collect();
        let mut attempts = cap::attempts(&points, &vertices, &lengths, rims[0].normal);
        let Some(triangles) = attempts.find_map(|mut cap| untangler.run(&mut cap).then_some(cap)) else {
            return false;
        };
        let (corners, run) = self.corners_for(rims);
        for triangle in triangles {
            let [a, b, c] = triangle.map(|index| vertices[index as usize]);
            self.taken.extend([[a, b], [b, c], [c, a]].map(undirected));
            self.edit.add_face(&triangle.map(|index| corners[index as usize]), run);
        }
        true
    }

    /// In a smooth surface, a cap gets vertices of its own and goes on as that does. Returns whether it has.
    fn add_bulging_cap(&mut self, rim: &Rim) -> bool {
        const MOST_POINTS: usize = 5000;
        let (data, normal) = (&self.edit.data, rim.normal.normalize_or_zero());
        // A level rim may be a cut, or a missing flat face with a bevel round it.
        let least_lean = if rim.is_level_with(&rim.points) { 0.87 } else { 0.4 };
        let beside = |edge: &BorderEdge| {
            let (face, corners) = (self.topology.face_of(edge.to), data.face(self.topology.face_of(edge.to)));
            let lean = data.face_normal(corners.clone()).normalize_or_zero().dot(normal);
            let middle = corners.clone().map(|corner| data.corner_position(corner)).sum::<DVec3>()
                / corners.len() as f64;
            (if self.sheets.is_flipped[face] { -lean } else { lean } > least_lean).then_some(middle)
        };
        let beside: Vec<_> = rim.edges.iter().filter_map(beside).collect();
        let count = rim.points.len();
        if !(6..MOST_POINTS).contains(&count) || beside.len() * 10 < count * 7 || rim.is_level_with(&beside) {
            return false;
        }
        let inner = bulge::points_within(&rim.points, &beside, &cap::Frame::new(rim.points[0], normal));
        let Some([coarse, fine]) = cap::with_inner_points(&rim.points, &inner, normal) else { return false };
        let vertex = |index: u32| rim.vertices.get(index as usize).copied();
        let edges = fine.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let chords =
            edges.filter(|&[from, to]| from != (to + 1) % count as u32 && to != (from + 1) % count as u32);
        let chords: Vec<_> =
            chords.filter_map(|[from, to]| Some(undirected([vertex(from)?, vertex(to)?]))).collect();
        if chords.iter().any(|chord| self.taken.contains(chord)) {
            return false;
        }
        self.taken.extend(chords);

        let (mut corners, run) = self.corners_for(&[rim]);
        for &point in &inner {
            let gap = |triangle: &&[u32; 3]| {
                distance_to_triangle(point, triangle.map(|at| rim.points[at as usize]))
            };
            let under = coarse.iter().min_by_key(|triangle| gap(triangle).to_bits()).unwrap_or(&[0, 1, 2]);
            corners.push(self.edit.corner_within(under.map(|at| corners[at as usize]), point));
        }
        fine.into_iter()
            .for_each(|triangle| self.edit.add_face(&triangle.map(|at| corners[at as usize]), run));
        true
    }

    /// If all else fails, a fan round a new vertex in the middle closes any loop.
    fn add_single_cap(&mut self, rim: &Rim) {
        if self.add_cap(&[rim]) {
            return;
        }
        let (corners, run) = self.corners_for(&[rim]);
        let ends = [corners[0], corners[corners.len() / 2]];
        let position = self.edit.position_between(ends.map(|end| end.position), 0.5);
        self.edit.data.positions[position as usize] = mean_of(&rim.points);
        let middle = self.edit.corner_between(ends, 0.5, position);
        for [from, to] in sides_of(&corners) {
            self.edit.add_face(&[from, to, middle], run);
        }
    }

    /// A cap in a smooth surface blends in. Any other is flat. Where a seam of the texture crosses
    /// the rim, it takes one spot of the image, and not a smear of all that lies between.
    fn corners_for(&mut self, rims: &[&Rim]) -> (Vec<Corner>, FaceRun) {
        let (edit, normal) = (&mut self.edit, rims[0].normal.normalize_or(DVec3::Y));
        let edges = || rims.iter().flat_map(|rim| &rim.edges);
        let is_smooth = edges().map(|edge| self.topology.face_of(edge.to)).all(|face| {
            let lean = edit.data.face_normal(edit.data.face(face)).normalize_or(normal).dot(normal);
            !self.sheets.is_flipped[face] && lean > 0.5
        });
        let mut pairs = rims.iter().flat_map(|rim| sides_of(&rim.edges));
        let has_seam =
            pairs.any(|[edge, next]| edit.data.corner_uv(edge.from) != edit.data.corner_uv(next.to));

        let mut corners: Vec<_> = edges().map(|edge| edit.corner(edge.to)).collect();
        let spot = edit.uv(corners[0]).filter(|_| has_seam);
        for corner in &mut corners {
            *corner = spot.map_or(*corner, |spot| edit.with_uv(*corner, spot));
            if !is_smooth {
                *corner = edit.with_normal(*corner, normal.as_vec3());
            }
        }
        let mut run = *edit.data.run_of(self.topology.face_of(rims[0].edges[0].to));
        if !is_smooth && run.smoothing != Smoothing::Unstated {
            run.smoothing = Smoothing::Off;
        }
        (corners, run)
    }
}
