//! Faults, fixes, copies, clashes and faces, on meshes whose answers are known by construction.

mod clashes;
mod copies;
mod faces;
mod faults;
mod fixes;
mod solids;

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, IVec3, Vec2};
use pluck_core::asset::{CornerIndices, Material, Mesh, MeshData, Shape, Smoothing};
use pluck_core::document::{Combine, Document, MeshFix, Select};
use pluck_core::format::Progress;
use pluck_core::measure::PlacedMesh;
use pluck_core::ops::Tally;

use crate::measuring::{Faces, box_faces, inside_out, mesh_of, placed, shape_of};
use crate::scenes::*;

const MAP: DVec3 = DVec3::new(85_000.0, 447_000.0, 12.0);

/// Quads round the Y axis, looking outward, with radii 3 and about 1.
fn torus(around: usize, across: usize, bumps: f64) -> Faces {
    let point = |i: usize, j: usize| {
        let (a, b) = (TAU * (i % around) as f64 / around as f64, TAU * (j % across) as f64 / across as f64);
        let tube = 1.0 + bumps * ((3.0 * a + 1.0).sin() * (2.0 * b).sin() + (a + b).cos());
        DVec3::new((3.0 + tube * b.cos()) * a.cos(), tube * b.sin(), (3.0 + tube * b.cos()) * a.sin())
    };
    let quad = |i, j| vec![point(i, j), point(i, j + 1), point(i + 1, j + 1), point(i + 1, j)];
    (0..around).flat_map(|i| (0..across).map(move |j| quad(i, j))).collect()
}

fn mapped(faces: &Faces, change: impl Fn(DVec3) -> DVec3) -> Faces {
    faces.iter().map(|face| face.iter().map(|&at| change(at)).collect()).collect()
}

fn triangulated(faces: &Faces) -> Faces {
    faces
        .iter()
        .flat_map(|face| (2..face.len()).map(|last| vec![face[0], face[last - 1], face[last]]))
        .collect()
}

/// The outside of some unit cubes.
fn voxel_faces(cells: &[IVec3]) -> Faces {
    let sides = |&cell: &IVec3| {
        let is_outer = move |face: &Vec<DVec3>| {
            let outward = (face[1] - face[0]).cross(face[2] - face[0]).as_ivec3();
            !cells.contains(&(cell + outward))
        };
        box_faces(cell.as_dvec3() + 0.5, DVec3::ONE).into_iter().filter(is_outer)
    };
    cells.iter().flat_map(sides).collect()
}

fn random_motion(rng: &mut Rng, offset: DVec3) -> DAffine3 {
    let turn = DQuat::from_scaled_axis(vector(rng, 3.0));
    DAffine3::from_rotation_translation(turn, offset + vector(rng, 100.0))
}

/// As an exporter writes it: moved, to five decimals, and with its faces in another order.
fn baked(faces: &Faces, motion: &DAffine3, rng: &mut Rng) -> Faces {
    let mut faces = mapped(faces, |point| (motion.transform_point3(point) * 1e5).round() / 1e5);
    rng.shuffle(&mut faces);
    faces
}

fn uv_at(point: DVec3) -> Vec2 {
    Vec2::new(point.x as f32, (point.y + point.z) as f32)
}

/// With texture coordinates and colours that follow from the position, and the later half of its faces in a second material.
fn with_attributes(faces: &Faces) -> Shape {
    let (mut data, mut numbers) = (MeshData::default(), HashMap::new());
    for (index, face) in faces.iter().enumerate() {
        let mut number = |&point: &DVec3| {
            *numbers.entry(point.to_array().map(f64::to_bits)).or_insert_with(|| {
                data.positions.push(point);
                data.positions.len() as u32 - 1
            })
        };
        let corners: Vec<_> = face.iter().map(&mut number).collect();
        data.push_face(&corners, u32::from(index * 2 >= faces.len()), Smoothing::Off);
    }
    data.uvs = data.positions.iter().map(|&at| uv_at(at)).collect();
    data.corner_uvs = CornerIndices::SameAsPosition;
    data.colors = data.positions.iter().map(|at| [at.x as f32 / 10.0 + 0.5, 0.0, 0.0, 1.0]).collect();
    Shape::new(Arc::new(Mesh::new(data).unwrap()), ["a", "b"].map(|name| Arc::new(Material::named(name))))
}

fn holding(shape: Shape) -> Document {
    let mut document = document([object("it", shape, DAffine3::IDENTITY)]);
    document.select(document.found_by(Select::All), Combine::Replace);
    document
}

fn plain(faces: &Faces) -> Document {
    holding(shape_of(faces))
}

fn fix(document: &mut Document, fix: MeshFix) -> Tally {
    let done = document.plan_fix(fix, &Progress::default()).unwrap();
    document.execute(Ok(done.plan)).unwrap();
    done.tally
}

fn shape_in(document: &Document) -> Shape {
    document.scene().shape(find(document.scene(), "it")).unwrap().clone()
}

/// The signed volume, as a slicer would find it: `None` unless each edge of the triangles is used
/// once each way, by its exact coordinates.
fn solid_volume(mesh: &Mesh) -> Option<f64> {
    let (mut edges, mut volume, middle) = (HashMap::<_, u32>::new(), 0.0, mesh.bounds().center());
    for corners @ [a, b, c] in mesh.triangles() {
        volume += (a - middle).dot((b - a).cross(c - a)) / 6.0;
        let [a, b, c] = corners.map(|corner| (corner + 0.0).to_array().map(f64::to_bits));
        [[a, b], [b, c], [c, a]].into_iter().for_each(|edge| *edges.entry(edge).or_default() += 1);
    }
    edges
        .iter()
        .all(|(&[from, to], &count)| count == 1 && from != to && edges.get(&[to, from]) == Some(&1))
        .then_some(volume)
}
