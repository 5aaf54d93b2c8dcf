//! Fitting a collider round meshes.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use manifold_rust::manifold::Manifold;
use pluck_model::asset::{Mesh, MeshData, Smoothing};
use pluck_model::component::{Collider, ColliderMesh};
use pluck_model::geometry::{Aabb, Obb};
use pluck_model::lists::{greatest_by, push_indexed};
use rustc_hash::FxHashMap;

use crate::crossing::exact_input;
use crate::measure::PlacedMesh;

/// Physics engines slow down on larger hulls, and some refuse them.
const MOST_HULL_CORNERS: usize = 250;
/// A flat thing's collider is this thick, as a share of its diagonal.
const THINNEST: f64 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColliderKind {
    Box,
    Sphere,
    Capsule,
    Hull,
    /// With at most this many triangles, or as many as a box has.
    Mesh(u32),
}

pub struct Fitted {
    pub collider: Collider,
    /// Where the collider's own axes are. It only moves and turns.
    pub place: DAffine3,
}

/// Each mesh comes with its transform into the space of the result. `None` if there is nothing of that
/// kind to fit: all is one point, or a mesh is wanted and there are no faces. For a character, `up` is the way
/// to the sky in that space.
pub fn fit(kind: ColliderKind, meshes: &[PlacedMesh], up: Option<DVec3>) -> Option<Fitted> {
    let mut points: Vec<_> = meshes.iter().flat_map(PlacedMesh::positions).collect();
    let bounds = Aabb::of_points(points.iter().copied());
    if bounds.is_empty() || bounds.diagonal() == 0.0 {
        return None;
    }
    // Single precision then holds the corners, wherever the object is.
    let centred = DAffine3::from_translation(bounds.center());
    points.iter_mut().for_each(|point| *point -= bounds.center());
    let thinnest = bounds.diagonal() * THINNEST;
    let in_place = |collider| Fitted { collider, place: DAffine3::IDENTITY };
    let Fitted { collider, place } = match kind {
        ColliderKind::Box => fit_box(&points, thinnest),
        ColliderKind::Sphere => fit_sphere(&points),
        ColliderKind::Capsule => {
            up.and_then(|up| standing_capsule(&points, up)).unwrap_or_else(|| fit_capsule(&points, thinnest))
        }
        ColliderKind::Hull => in_place(Collider::Hull(small_hull(&points, thinnest)?)),
        ColliderKind::Mesh(most) => in_place(Collider::Mesh(simplified(meshes, &points, most)?)),
    };
    Some(Fitted { collider, place: centred * place })
}

/// Along the axes, unless a turned box is clearly smaller.
fn tight_box(points: &[DVec3]) -> Obb {
    Obb::fit(points, Aabb::of_points(points.iter().copied()), std::iter::empty())
}

fn fit_box(points: &[DVec3], thinnest: f64) -> Fitted {
    let Obb { frame, bounds } = tight_box(points);
    let collider = Collider::Box { size: bounds.size().max(DVec3::splat(thinnest)) };
    Fitted { collider, place: frame * DAffine3::from_translation(bounds.center()) }
}

fn fit_sphere(points: &[DVec3]) -> Fitted {
    let (centre, radius) = ball_round(points);
    Fitted { collider: Collider::Sphere { radius }, place: DAffine3::from_translation(centre) }
}

/// Steps ever less far towards the furthest point, which closes in on the smallest ball.
fn ball_round(points: &[DVec3]) -> (DVec3, f64) {
    let mut centre = Aabb::of_points(points.iter().copied()).center();
    let mut best = (centre, f64::INFINITY);
    for step in 2..100 {
        let furthest = *greatest_by(points, |point| point.distance_squared(centre)).unwrap_or(&centre);
        if furthest.distance(centre) < best.1 {
            best = (centre, furthest.distance(centre));
        }
        centre = centre.lerp(furthest, 1.0 / f64::from(step));
    }
    best
}

/// Round the body of a figure, whose arms may be stretched out. `None` for one that is long and low, like a dog.
fn standing_capsule(points: &[DVec3], up: DVec3) -> Option<Fitted> {
    let turn = DQuat::from_rotation_arc(DVec3::Y, up);
    let bounds = Aabb::of_points(points.iter().map(|&point| turn.inverse() * point));
    let DVec3 { x: width, y: height, z: depth } = bounds.size();
    let radius = (width.min(depth) / 2.0).clamp(height / 6.0, height / 2.0);
    (height >= 0.6 * width.max(depth)).then(|| Fitted {
        collider: Collider::Capsule { radius, height },
        place: DAffine3::from_rotation_translation(turn, turn * bounds.center()),
    })
}

/// Along the longest side of the box.
fn fit_capsule(points: &[DVec3], thinnest: f64) -> Fitted {
    let Obb { frame, bounds } = tight_box(points);
    let longest = bounds.size().max_position();
    let [x, y, z] = [2, 0, 1].map(|offset| frame.matrix3.col((longest + offset) % 3));
    let turn = DMat3::from_cols(x, y, z);
    let along: Vec<_> = points.iter().map(|&point| turn.transpose() * point).collect();
    let (axis, radius) = ball_round(&along.iter().map(|point| point.with_y(0.0)).collect::<Vec<_>>());
    let radius = radius.max(thinnest);
    // The centres of the caps go as far in as still covers every point.
    let (mut bottom, mut top) = (f64::INFINITY, f64::NEG_INFINITY);
    for point in along {
        let cap = (radius * radius - point.with_y(0.0).distance_squared(axis)).max(0.0).sqrt();
        bottom = bottom.min(point.y + cap);
        top = top.max(point.y - cap);
    }
    Fitted {
        collider: Collider::Capsule { radius, height: (top - bottom).max(0.0) + 2.0 * radius },
        place: DAffine3::from_mat3_translation(turn, turn * axis.with_y(bottom.midpoint(top))),
    }
}

fn small_hull(points: &[DVec3], thinnest: f64) -> Option<ColliderMesh> {
    let size = tight_box(points).size();
    let whole = hull(points).filter(|_| size.min_element() > thinnest / 2.0).or_else(|| {
        let corners = Aabb::around(DVec3::ZERO, DVec3::splat(thinnest / 2.0)).corners();
        hull(&points.iter().flat_map(|&point| corners.map(|corner| point + corner)).collect::<Vec<_>>())
    })?;
    if whole.points().len() <= MOST_HULL_CORNERS {
        return Some(whole);
    }
    // The corners that lie furthest out in evenly spread directions, measured in the shape's own proportions.
    let proportions = Aabb::of_points(points.iter().copied()).size().max(DVec3::splat(thinnest));
    let outermost = |index: usize| {
        let height = 1.0 - (2 * index + 1) as f64 / MOST_HULL_CORNERS as f64;
        let across = glam::DVec2::from_angle(index as f64 * 2.399_963) * (1.0 - height * height).sqrt();
        let way = across.extend(height) / proportions;
        greatest_by(whole.points().iter().map(|point| point.as_dvec3()), |point| point.dot(way))
    };
    hull(&(0..MOST_HULL_CORNERS).filter_map(outermost).collect::<Vec<_>>())
}

/// The convex hull. `None` if the points span no surface.
pub fn hull(points: &[DVec3]) -> Option<ColliderMesh> {
    let points: Vec<_> = points.iter().copied().map(exact_input).collect();
    let mesh = Manifold::hull(&points).get_mesh_gl(-1);
    let corners =
        mesh.vert_properties.chunks_exact(mesh.num_prop.max(3) as usize).map(glam::Vec3::from_slice);
    ColliderMesh::new(corners.collect(), mesh.tri_verts.as_chunks().0.to_vec())
}

/// `points` are the positions of all the meshes, in place. Seams of texture and shading are closed, since they
/// would hold the simplifier back.
fn simplified(meshes: &[PlacedMesh], points: &[DVec3], most: u32) -> Option<ColliderMesh> {
    let (mut data, mut numbers, mut first) = (MeshData::default(), FxHashMap::default(), 0);
    for PlacedMesh { mesh, world } in meshes {
        for triangle in 0..mesh.triangle_count() {
            let mut corners = mesh.primitive_indices(triangle).map(|index| {
                let point = points[first + index as usize];
                let bits = (point.as_vec3() + 0.0).to_array().map(f32::to_bits);
                *numbers.entry(bits).or_insert_with(|| push_indexed(&mut data.positions, point))
            });
            if world.matrix3.determinant() < 0.0 {
                corners.reverse();
            }
            if (0..3).all(|corner| corners[corner] != corners[(corner + 1) % 3]) {
                data.push_face(&corners, 0, Smoothing::default());
            }
        }
        first += mesh.data().positions.len();
    }
    let whole = Arc::new(Mesh::new(data).ok()?);
    let (mesh, corners) = fewer_triangles(&whole, most)?;
    let (mut points, mut numbers) = (Vec::new(), FxHashMap::default());
    let mut number = |index: u32| {
        let point = mesh.data().positions[index as usize].as_vec3();
        *numbers.entry(index).or_insert_with(|| push_indexed(&mut points, point))
    };
    let triangles = corners.into_iter().map(|triangle| triangle.map(&mut number)).collect();
    ColliderMesh::new(points, triangles)
}

fn triangles_of(mesh: &Mesh) -> Vec<[u32; 3]> {
    (0..mesh.triangle_count()).map(|triangle| mesh.primitive_indices(triangle)).collect()
}

/// A mesh, and triangles of its vertices. Where a faithful copy needs too many, the count comes first.
#[cfg(feature = "meshopt")]
fn fewer_triangles(whole: &Arc<Mesh>, most: u32) -> Option<(Arc<Mesh>, Vec<[u32; 3]>)> {
    let share = f64::from(most) / f64::from(whole.triangle_count().max(1));
    let mesh = crate::ops::simplify(whole, share, &|_| true)?;
    let positions: Vec<_> = mesh.data().positions.iter().map(|point| point.as_vec3().to_array()).collect();
    let (mut corners, most) = (triangles_of(&mesh).into_flattened(), most.max(12) as usize * 3);
    if corners.len() > most {
        let options = meshopt::SimplifyOptions::None;
        corners = meshopt::simplify_decoder(&corners, &positions, most, 1.0, options, None);
    }
    if corners.len() > most {
        corners = meshopt::simplify_sloppy_decoder(&corners, &positions, most, 1.0, None);
    }
    Some((mesh, corners.as_chunks().0.to_vec()))
}

#[cfg(not(feature = "meshopt"))]
fn fewer_triangles(whole: &Arc<Mesh>, _: u32) -> Option<(Arc<Mesh>, Vec<[u32; 3]>)> {
    Some((whole.clone(), triangles_of(whole)))
}
