//! Where the planes of a section pass through a mesh: lines on every surface, and fills in closed ones.

mod paths;

use glam::{DAffine3, DVec2, DVec3};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use paths::Segment;
use pluck_model::asset::{Mesh, polygon};
use pluck_model::camera::Cut;
use pluck_model::geometry::{Frustum, Plane};

/// What one plane cuts of one object, in the world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slice {
    /// A unit vector from the plane to the side that is cut away, from which the slice is seen.
    pub normal: DVec3,
    /// The rings round what is solid, and round the holes in that. None crosses another.
    pub outlines: Vec<Vec<DVec3>>,
    /// What is within the outlines, if the cut is filled. They run anticlockwise about `normal`.
    pub triangles: Vec<[DVec3; 3]>,
    /// Polylines where open surfaces are cut.
    pub lines: Vec<Vec<DVec3>>,
}

impl Slice {
    /// The pieces of the outlines, and then those of the lines.
    pub fn segments(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let closing = self.outlines.iter().map(|ring| [ring[ring.len() - 1], ring[0]]);
        let paths = self.outlines.iter().chain(&self.lines);
        closing.chain(paths.flat_map(|path| path.array_windows().copied()))
    }

    /// With the lines that close taken for the outlines of something solid.
    pub fn with_loops_filled(mut self) -> Self {
        let loops = self.lines.extract_if(.., |line| line.len() > 3 && line.first() == line.last());
        let rings: Vec<_> = loops.map(|line| line[1..].to_vec()).collect();
        if let Some(ring) = rings.first() {
            self.add_solids(&rings, ring[0], true);
        }
        self
    }

    /// One for each of the cut's planes that passes through the mesh.
    pub fn all_of(mesh: &Mesh, world: &DAffine3, cut: &Cut) -> Vec<Self> {
        let planes = cut.planes();
        let slice = |(index, plane): (usize, &Plane)| {
            let others = planes.iter().enumerate().filter(|&(other, _)| other != index);
            let within = Frustum::new(others.map(|(_, plane)| *plane));
            Self::of(mesh, world, plane, &within, cut.is_filled)
        };
        planes.iter().enumerate().filter_map(slice).collect()
    }

    fn of(mesh: &Mesh, world: &DAffine3, plane: &Plane, within: &Frustum, is_filled: bool) -> Option<Self> {
        let Crossings { solid, open } = Crossings::of(mesh, world, plane);
        let &[origin, _] = solid.first().or(open.first())?;
        let tolerance = mesh.bounds().transformed(world).diagonal() * 1e-7;
        let mut slice = Self { normal: -plane.normal, ..Self::default() };

        let lines = paths::lines(open, tolerance);
        let pieces = lines.iter().flat_map(|line| line.array_windows::<2>());
        let kept = pieces.filter_map(|piece| Segment::try_from(&within.clip(piece)[..]).ok());
        for [from, to] in kept {
            match slice.lines.last_mut().filter(|line| line.last() == Some(&from)) {
                Some(line) => line.push(to),
                None => slice.lines.push(vec![from, to]),
            }
        }

        let mut rings = paths::rings(solid, tolerance);
        rings.iter_mut().for_each(|ring| *ring = within.clip(ring).into_vec());
        rings.retain(|ring| ring.len() >= 3);
        slice.add_solids(&rings, origin, is_filled);
        (!slice.outlines.is_empty() || !slice.lines.is_empty()).then_some(slice)
    }

    /// `rings` may cross each other, and `origin` is near them in their plane.
    fn add_solids(&mut self, rings: &[Vec<DVec3>], origin: DVec3, is_filled: bool) {
        let (right, up) = self.normal.any_orthonormal_pair();
        let up = up * right.cross(up).dot(self.normal).signum();
        let flattened = |point: &DVec3| [(*point - origin).dot(right), (*point - origin).dot(up)];
        let raised = |&[x, y]: &[f64; 2]| origin + right * x + up * y;
        let flat: Vec<Vec<_>> = rings.iter().map(|ring| ring.iter().map(flattened).collect()).collect();
        let is_simple = matches!(&flat[..], [only] if is_convex(only));
        let shapes =
            if is_simple || flat.is_empty() { vec![flat] } else { flat.simplify_shape(FillRule::NonZero) };

        for shape in shapes.iter().filter(|shape| !shape.is_empty()) {
            self.outlines.extend(shape.iter().map(|ring| ring.iter().map(raised).collect()));
            if !is_filled {
                continue;
            }
            let ends = shape.iter().scan(0, |end, ring| {
                *end += ring.len() as u32;
                Some(*end)
            });
            let points: Vec<_> = shape.iter().flatten().copied().map(DVec2::from).collect();
            let triangles = polygon::triangulate(&points, &ends.take(shape.len() - 1).collect::<Vec<_>>());
            let raised_corner = |index: u32| raised(&points[index as usize].to_array());
            self.triangles.extend(triangles.into_iter().map(|corners| corners.map(raised_corner)));
        }
    }
}

fn is_convex(ring: &[[f64; 2]]) -> bool {
    let at = |index: usize| DVec2::from(ring[index % ring.len()]);
    let turn = |index: usize| (at(index + 1) - at(index)).angle_to(at(index + 2) - at(index + 1));
    (0..ring.len()).map(|index| turn(index).abs()).sum::<f64>() < std::f64::consts::TAU + 1e-6
}

/// Where triangles cross a plane.
#[derive(Default)]
struct Crossings {
    /// The segments of closed shells. All have the solid on the same hand.
    solid: Vec<Segment>,
    open: Vec<Segment>,
}

impl Crossings {
    /// A vertex in the plane counts as cut away, so the cut is that of what stays.
    fn of(mesh: &Mesh, world: &DAffine3, plane: &Plane) -> Self {
        let local = plane.in_local(world);
        let near = |sign: f64| Plane {
            normal: local.normal * sign,
            offset: local.offset * sign + (local.offset.abs() + mesh.bounds().diagonal()) * 1e-12,
        };
        let mut crossings = Self::default();
        mesh.for_ranges_in(0..mesh.triangle_count(), &Frustum::new([near(1.0), near(-1.0)]), 1, |range| {
            for triangle in range {
                let Some(segment) = crossing(mesh.primitive_positions(triangle), &local) else { continue };
                let [from, to] = segment.map(|end| world.transform_point3(end));
                match mesh.winding_of(triangle) {
                    None => crossings.open.push([from, to]),
                    Some(0) => {}
                    Some(1) => crossings.solid.push([from, to]),
                    Some(_) => crossings.solid.push([to, from]),
                }
            }
        });
        crossings
    }
}

/// From where the triangle's rim leaves what stays, to where it comes back.
fn crossing(corners: [DVec3; 3], plane: &Plane) -> Option<Segment> {
    let sides = corners.map(|corner| plane.side(corner));
    let leaves = (0..3).find(|&corner| sides[corner] > 0.0 && sides[(corner + 1) % 3] <= 0.0)?;
    let returns = (0..3).find(|&corner| sides[corner] <= 0.0 && sides[(corner + 1) % 3] > 0.0)?;
    // Always from the end that is cut away, so that neighbours get the very same point.
    let between = |gone: usize, kept: usize| {
        corners[gone] + (corners[kept] - corners[gone]) * (sides[gone] / (sides[gone] - sides[kept]))
    };
    let segment = [between((leaves + 1) % 3, leaves), between(returns, (returns + 1) % 3)];
    (segment[0] != segment[1]).then_some(segment)
}
