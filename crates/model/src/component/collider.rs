//! Colliders.
//!
//! A collider is a child node with no geometry. So it has a transform of its own and follows its owner
//! through every edit, and no count, pick or picture needs to leave it out.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::geometry::Aabb;

/// What a game's physics takes for solid, in its node's space. It is no part of any picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
pub enum Collider {
    Box {
        size: DVec3,
    },
    Sphere {
        radius: f64,
    },
    /// It lies along Y, and its height includes both caps.
    Capsule {
        radius: f64,
        height: f64,
    },
    Hull(ColliderMesh),
    Mesh(ColliderMesh),
}

/// At least one triangle, whose corners all exist.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct ColliderMesh {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

#[derive(Deserialize)]
struct Unchecked {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl TryFrom<Unchecked> for ColliderMesh {
    type Error = &'static str;

    fn try_from(Unchecked { points, triangles }: Unchecked) -> Result<Self, Self::Error> {
        Self::new(points, triangles).ok_or("its triangles don't fit its points")
    }
}

impl ColliderMesh {
    pub fn new(points: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Option<Self> {
        let has_corners = triangles.as_flattened().iter().all(|&corner| (corner as usize) < points.len());
        (has_corners && !triangles.is_empty() && points.iter().all(|point| point.is_finite()))
            .then_some(Self { points, triangles })
    }

    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    fn edges(&self) -> Vec<[DVec3; 2]> {
        let sides = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut edges: Vec<_> = sides.map(|[from, to]| [from.min(to), from.max(to)]).collect();
        edges.sort_unstable();
        edges.dedup();
        edges.into_iter().map(|ends| ends.map(|end| self.points[end as usize].as_dvec3())).collect()
    }
}

impl Collider {
    /// The same shape, stretched along its axes by factors above 0. A round one grows until it holds that.
    pub fn scaled(&self, factors: DVec3) -> Self {
        let stretched = |mesh: &ColliderMesh| ColliderMesh {
            points: mesh.points.iter().map(|&point| point * factors.as_vec3()).collect(),
            triangles: mesh.triangles.clone(),
        };
        match *self {
            Self::Box { size } => Self::Box { size: size * factors },
            Self::Sphere { radius } => Self::Sphere { radius: radius * factors.max_element() },
            Self::Capsule { radius, height } => {
                let radius = radius * factors.x.max(factors.z);
                Self::Capsule { radius, height: (height * factors.y).max(2.0 * radius) }
            }
            Self::Hull(ref mesh) => Self::Hull(stretched(mesh)),
            Self::Mesh(ref mesh) => Self::Mesh(stretched(mesh)),
        }
    }

    /// The lines of its wireframe.
    pub fn edges(&self) -> Vec<[DVec3; 2]> {
        match *self {
            Self::Box { size } => {
                let corners = Aabb::around(DVec3::ZERO, size / 2.0).corners();
                Aabb::EDGES.map(|ends| ends.map(|end| corners[end])).into()
            }
            Self::Sphere { radius } => capsule_edges(radius, 0.0),
            Self::Capsule { radius, height } => capsule_edges(radius, (height / 2.0 - radius).max(0.0)),
            Self::Hull(ref mesh) | Self::Mesh(ref mesh) => mesh.edges(),
        }
    }
}

/// The centres of its caps are `reach` from the middle.
fn capsule_edges(radius: f64, reach: f64) -> Vec<[DVec3; 2]> {
    const STEPS: u32 = 8;
    let mut edges = Vec::new();
    for quarter in 0..4 {
        let point = |side: f64, round: u32, up: u32| {
            let across = DVec2::from_angle(TAU * f64::from(quarter * STEPS + round) / f64::from(4 * STEPS));
            let (height, width) = (FRAC_PI_2 * f64::from(up) / f64::from(STEPS)).sin_cos();
            DVec3::new(across.x * width, side * height, across.y * width) * radius + DVec3::Y * side * reach
        };
        edges.push([point(-1.0, 0, 0), point(1.0, 0, 0)]);
        for (side, step) in [-1.0, 1.0].into_iter().flat_map(|side| (0..STEPS).map(move |step| (side, step)))
        {
            edges.push([point(side, step, 0), point(side, step + 1, 0)]);
            edges.push([point(side, 0, step), point(side, 0, step + 1)]);
        }
    }
    edges
}

impl super::Component for Collider {
    const KEY: &'static str = "collider";
    const LABEL: &'static str = "Collider";
}
