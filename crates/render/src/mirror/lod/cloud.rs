//! A sample of a cloud's points, in chunks of neighbours. Each chunk is shuffled, so that its first
//! points, however many are taken, cover it evenly.

use glam::Vec3;
use pluck_model::asset::{Mesh, Primitive};

use super::spatial::{bounds_of, halves};

const CHUNK_POINTS: usize = 2048;

#[derive(Clone, Copy)]
pub(super) struct Point {
    /// From the centre of the mesh's bounds.
    pub position: Vec3,
    /// sRGB.
    pub color: Option<[u8; 3]>,
}

pub(super) struct Chunk {
    pub center: Vec3,
    pub radius: f32,
    /// Of the surface that its points are taken to lie on.
    pub area: f32,
    pub points: std::ops::Range<usize>,
}

pub(super) struct Cloud {
    pub points: Vec<Point>,
    pub chunks: Vec<Chunk>,
    /// How many of the mesh's points each of these stands for.
    pub stride: usize,
}

impl Cloud {
    pub fn sample(mesh: &Mesh, most_points: usize) -> Self {
        let (data, center) = (mesh.data(), mesh.bounds().center());
        let stride = mesh.count(Primitive::Point).div_ceil(most_points).max(1);
        let mut random = fastrand::Rng::with_seed(0);
        let mut points = Vec::with_capacity(mesh.count(Primitive::Point).div_ceil(stride));
        // A scanner's points come in rows, so a fixed step would leave stripes.
        for candidates in data.points.iter().flat_map(|element| element.positions.chunks(stride)) {
            let index = candidates[random.usize(..candidates.len())] as usize;
            let position = (data.positions[index] - center).as_vec3();
            points.push(Point { position, color: super::colors::of_vertex(mesh, index) });
        }

        let mut start = 0;
        let mut chunk_of = |members: &mut [Point]| {
            random.shuffle(members);
            start += members.len();
            Chunk::around(members, start - members.len())
        };
        let chunks = split_in_space(&mut points).into_iter().map(&mut chunk_of).collect();
        Self { points, chunks, stride }
    }
}

impl Chunk {
    fn around(members: &[Point], start: usize) -> Self {
        let [low, high] = bounds_of(members.iter().map(|point| point.position));
        let size = high - low;
        Self {
            center: low.midpoint(high),
            radius: size.length() / 2.0,
            area: (size * Vec3::new(size.y, size.z, size.x)).max_element().max(size.length_squared() * 1e-3),
            points: start..start + members.len(),
        }
    }
}

fn split_in_space(points: &mut [Point]) -> Vec<&mut [Point]> {
    if points.len() <= CHUNK_POINTS {
        return vec![points];
    }
    let [lower, upper] = halves(points, |point| point.position);
    let (mut chunks, more) = rayon::join(|| split_in_space(lower), || split_in_space(upper));
    chunks.extend(more);
    chunks
}
