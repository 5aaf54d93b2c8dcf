use std::f64::consts::{PI, TAU};

use glam::{DVec3, Vec2};
use pluck_model::asset::{CornerIndices, Mesh, MeshData, Smoothing};
use pluck_model::camera::UpAxis;
use pluck_model::lists::push_indexed;

const SEGMENTS: u32 = 32;
const RINGS: u32 = 16;

/// The shapes that can be added to a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Solid {
    /// Six quads.
    Cube,
    /// Rings of quads, with triangles at the poles.
    Sphere,
    /// A ring of quads between two round caps.
    Cylinder,
    /// One quad that faces up.
    Plane,
}

impl Solid {
    /// All of them, in the order of a menu.
    pub const ALL: [Self; 4] = [Self::Cube, Self::Sphere, Self::Cylinder, Self::Plane];

    /// The name of a new object.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cube => "Cube",
            Self::Sphere => "Sphere",
            Self::Cylinder => "Cylinder",
            Self::Plane => "Plane",
        }
    }

    /// One unit across, centred on the origin and upright, with texture coordinates.
    pub fn mesh(self, up: UpAxis) -> Mesh {
        let mut data = MeshData { corner_uvs: CornerIndices::Own(Vec::new()), ..MeshData::default() };
        match self {
            Self::Cube => cube(&mut data),
            Self::Sphere => sphere(&mut data),
            Self::Cylinder => cylinder(&mut data),
            Self::Plane => plane(&mut data),
        }
        if up == UpAxis::Z {
            data.positions.iter_mut().for_each(|p| *p = DVec3::new(p.x, 0.0 - p.z, p.y));
        }
        Mesh::new(data).expect("the solids are valid meshes")
    }
}

fn cube(data: &mut MeshData) {
    let corner = |bits: u32| DVec3::from([0, 1, 2].map(|axis| f64::from(bits >> axis & 1))) - 0.5;
    data.positions.extend((0..8).map(corner));
    for side in [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]] {
        push_square(data, side);
    }
}

fn plane(data: &mut MeshData) {
    let corners = [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)];
    data.positions.extend(corners.map(|(x, z)| DVec3::new(x, 0.0, z)));
    push_square(data, [0, 1, 2, 3]);
}

fn sphere(data: &mut MeshData) {
    for ring in 1..RINGS {
        let (radius, depth) = (PI * f64::from(ring) / f64::from(RINGS)).sin_cos();
        push_ring(data, radius / 2.0, -depth / 2.0);
    }
    let (south, north) = (data.positions.len() as u32, data.positions.len() as u32 + 1);
    data.positions.extend([DVec3::new(0.0, -0.5, 0.0), DVec3::new(0.0, 0.5, 0.0)]);
    for segment in 0..SEGMENTS {
        let at = |segment, ring: u32| ring_corner(segment, ring - 1, ring as f32 / RINGS as f32);
        let pole = |position, v| (position, Vec2::new((segment as f32 + 0.5) / SEGMENTS as f32, v));
        let (next, smooth) = (segment + 1, Smoothing::Group(1));
        push(data, [pole(south, 0.0), at(next, 1), at(segment, 1)], smooth);
        for ring in 1..RINGS - 1 {
            let quad = [at(segment, ring), at(next, ring), at(next, ring + 1), at(segment, ring + 1)];
            push(data, quad, smooth);
        }
        push(data, [at(segment, RINGS - 1), at(next, RINGS - 1), pole(north, 1.0)], smooth);
    }
}

fn cylinder(data: &mut MeshData) {
    push_ring(data, 0.5, -0.5);
    push_ring(data, 0.5, 0.5);
    for segment in 0..SEGMENTS {
        let corners = [(segment, 0), (segment + 1, 0), (segment + 1, 1), (segment, 1)];
        push(data, corners.map(|(at, ring)| ring_corner(at, ring, ring as f32)), Smoothing::Group(1));
    }
    for cap in [Vec::from_iter((0..SEGMENTS).rev()), Vec::from_iter(SEGMENTS..2 * SEGMENTS)] {
        let corners = cap.into_iter().map(|position| {
            let at = data.positions[position as usize].as_vec3();
            (position, Vec2::new(at.x, -at.z * at.y.signum()) + 0.5)
        });
        let corners: Vec<_> = corners.collect();
        push(data, corners, Smoothing::Off);
    }
}

/// Runs anticlockwise as seen from above.
fn push_ring(data: &mut MeshData, radius: f64, height: f64) {
    data.positions.extend((0..SEGMENTS).map(|segment| {
        let (sine, cosine) = (TAU * f64::from(segment) / f64::from(SEGMENTS)).sin_cos();
        // Rounded, so that an export says 0 and not 6e-17.
        (DVec3::new(sine * radius, height, cosine * radius) * 1e9).round() / 1e9 + 0.0
    }));
}

fn ring_corner(segment: u32, ring: u32, v: f32) -> (u32, Vec2) {
    (ring * SEGMENTS + segment % SEGMENTS, Vec2::new(segment as f32 / SEGMENTS as f32, v))
}

fn push_square(data: &mut MeshData, positions: [u32; 4]) {
    push(data, positions.into_iter().zip([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]), Smoothing::Off);
}

fn push(data: &mut MeshData, corners: impl IntoIterator<Item = (u32, Vec2)>, smoothing: Smoothing) {
    let (positions, uvs): (Vec<_>, Vec<_>) = corners.into_iter().unzip();
    data.push_face(&positions, 0, smoothing);
    for uv in uvs {
        let known = data.uvs.iter().position(|&known| known == uv);
        let index = known.map_or_else(|| push_indexed(&mut data.uvs, uv), |index| index as u32);
        if let CornerIndices::Own(indices) = &mut data.corner_uvs {
            indices.push(index);
        }
    }
}
