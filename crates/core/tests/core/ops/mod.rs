//! Mesh operations.

use std::sync::Arc;

use pluck_core::asset::{Element, Material, Mesh, MeshData, ShadedMesh, Shape, Smoothing};
use pluck_core::camera::UpAxis;
use pluck_core::glam::{DAffine3, DVec3, Vec3};
use pluck_core::ops::{self, Solid};

use crate::scenes::solid;
use crate::write::{random, volume};

const STILL: DAffine3 = DAffine3::IDENTITY;

fn shape(data: MeshData) -> Shape {
    Shape::new(Arc::new(Mesh::new(data).unwrap()), [])
}

fn random_shape(seed: u64) -> Shape {
    let materials = ["a", "b", "c"].map(Material::named).map(Arc::new);
    Shape::new(Arc::new(random::mesh(&mut fastrand::Rng::with_seed(seed))), materials)
}

fn along_x(x: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::X * x)
}

/// Everything about each face, line and point, whatever their order and numbering.
fn contents(shapes: &[Shape]) -> Vec<String> {
    let mut contents = Vec::new();
    for shape in shapes {
        let data = shape.mesh.data();
        let name = |slot| &shape.material(slot).name;
        let vertex = |&index: &u32| {
            let color = data.colors.get(index as usize).filter(|&&color| color != MeshData::NO_COLOR);
            (data.positions[index as usize], color)
        };
        for (run, faces) in data.runs() {
            let corner =
                |corner| (vertex(&data.corners[corner]), data.corner_uv(corner), data.corner_normal(corner));
            let corners = faces.map(|face| Vec::from_iter(data.face(face).map(corner)));
            contents.extend(
                corners.map(|corners| format!("{corners:?} {:?} {}", run.smoothing, name(run.material))),
            );
        }
        for line in &data.lines {
            contents.push(format!(
                "{:?} {}",
                Vec::from_iter(line.positions.iter().map(vertex)),
                name(line.material)
            ));
        }
        for set in &data.points {
            contents.extend(
                set.positions.iter().map(|point| format!("{:?} {}", vertex(point), name(set.material))),
            );
        }
    }
    contents.sort();
    contents
}

/// `shape` with its own positions for every face, as STL has.
fn unwelded(whole: &Shape) -> Shape {
    let (source, mut data) = (whole.mesh.data(), MeshData::default());
    for corners in (0..source.face_count()).map(|face| source.face(face)) {
        data.positions.extend(corners.clone().map(|corner| source.corner_position(corner)));
        data.push_face(&Vec::from_iter(corners.map(|corner| corner as u32)), 0, Smoothing::Unstated);
    }
    shape(data)
}

fn loose_shapes(shape: &Shape) -> Vec<Shape> {
    ops::loose_pieces(shape).into_iter().map(|piece| piece.shape).collect()
}

#[test]
fn splitting_joining_and_flipping_twice_lose_nothing() {
    for seed in 0..200 {
        let shapes = [random_shape(seed), random_shape(seed + 1000)];
        let (joined, all) =
            (ops::join(&shapes.clone().map(|shape| (shape, STILL))).unwrap(), contents(&shapes));
        assert_eq!(contents(&loose_shapes(&joined)), all, "seed {seed}");
        let by_material = Vec::from_iter(ops::material_pieces(&joined).into_iter().map(|piece| piece.shape));
        assert_eq!(contents(&by_material), all, "seed {seed}");
        assert!(by_material.iter().all(|piece| piece.materials.len() == 1));
        assert_eq!(ops::flip_faces(&ops::flip_faces(&joined)), joined);
        assert_eq!(contents(&[joined]), all, "seed {seed}");
    }
}

#[test]
fn loose_parts_are_joined_by_equal_coordinates() {
    let cube = unwelded(&solid(Solid::Cube));
    let lump = ops::join(&[0.0, 5.0, 1.0].map(|x| (cube.clone(), along_x(x)))).unwrap();
    let triangles: Vec<_> = loose_shapes(&lump).iter().map(|piece| piece.mesh.triangle_count()).collect();
    assert_eq!(triangles, [24, 12]);
}

#[test]
fn a_point_cloud_stays_one_part() {
    let mut data =
        MeshData { positions: (0..50).map(|x| DVec3::X * f64::from(x + 9)).collect(), ..MeshData::default() };
    data.points.push(Element { material: 0, positions: (0..50).collect() });
    let cloud = shape(data);
    assert!(Arc::ptr_eq(&loose_shapes(&cloud)[0].mesh, &cloud.mesh));
    let pieces = loose_shapes(&ops::join(&[(solid(Solid::Cube), STILL), (cloud.clone(), STILL)]).unwrap());
    assert_eq!(contents(&pieces[1..]), contents(&[cloud]));
    assert_eq!(pieces.len(), 2);
}

#[test]
fn parts_are_shaded_as_before_when_their_number_of_faces_changes() {
    let is_smooth =
        |shape: &Shape| ShadedMesh::new(&shape.mesh, false).vertices.iter().any(|v| v.normal != Vec3::ZERO);
    let mut data = solid(Solid::Cylinder).mesh.data().clone();
    data.face_runs.iter_mut().for_each(|run| run.smoothing = Smoothing::Unstated);
    let coarse = shape(data);
    let many =
        ops::join(&Vec::from_iter((0..9).map(|x| (coarse.clone(), along_x(f64::from(x) * 2.0))))).unwrap();
    assert!(!is_smooth(&coarse) && !is_smooth(&many));

    let mut data = many.mesh.data().clone();
    data.face_runs.iter_mut().for_each(|run| run.smoothing = Smoothing::Unstated);
    let fine = shape(data);
    assert!(is_smooth(&fine) && loose_shapes(&fine).iter().all(is_smooth));
}

#[test]
fn a_join_keeps_mirrored_parts_outward_and_shares_slots() {
    let mirror = DAffine3::from_scale(DVec3::new(-2.0, 1.0, 1.0));
    let cube = ops::recompute_normals(&solid(Solid::Cube));
    let joined = ops::join(&[(cube.clone(), mirror), (cube.clone(), STILL)]).unwrap();
    assert!((volume(&joined, &STILL) - 3.0).abs() < 1e-12);
    let data = joined.mesh.data();
    assert!((0..48).all(|c| data.corner_normal(c).unwrap().as_dvec3().dot(data.corner_position(c)) >= 0.5));
    assert_eq!(joined.materials.len(), 1);
    assert!(ops::join(&[]).is_none() && ops::join(&[(cube, along_x(f64::NAN))]).is_none());
}

#[test]
fn flipping_turns_faces_and_normals_inward() {
    let flipped = ops::flip_faces(&ops::recompute_normals(&solid(Solid::Cube)));
    assert!((volume(&flipped, &STILL) + 1.0).abs() < 1e-12);
    assert_eq!(flipped.mesh.data().corner_normal(0), Some(Vec3::NEG_Z));
}

#[test]
fn new_normals_are_smooth_across_seams_and_sharp_at_creases() {
    let cylinder = ops::recompute_normals(&unwelded(&solid(Solid::Cylinder)));
    let data = cylinder.mesh.data();
    for face in (0..data.face_count()).map(|face| data.face(face)) {
        let outward = if face.len() == 4 { DVec3::new(1.0, 0.0, 1.0) } else { DVec3::Y };
        for corner in face {
            let expected = (data.corner_position(corner) * outward).normalize().as_vec3();
            assert!(data.corner_normal(corner).unwrap().abs_diff_eq(expected, 1e-5));
        }
    }
}

#[test]
fn solids_are_closed_upright_and_one_unit_across() {
    for (kind, expected) in Solid::ALL.into_iter().zip([1.0, 0.515, 0.780, 0.0]) {
        for up in [UpAxis::Y, UpAxis::Z] {
            let shape = Shape::new(Arc::new(kind.mesh(up)), []);
            let (data, bounds) = (shape.mesh.data(), shape.mesh.bounds());
            let size = if kind == Solid::Plane { DVec3::ONE - up.unit() } else { DVec3::ONE };
            assert_eq!((bounds.center(), bounds.size()), (DVec3::ZERO, size), "{}", kind.name());
            // Away from the origin, only a closed surface encloses the same volume.
            assert!((volume(&shape, &along_x(7.0)) - expected).abs() < 1e-3, "{}", kind.name());
            assert!((0..data.corners.len()).all(|corner| data.corner_uv(corner).is_some()));
            if matches!(kind, Solid::Plane | Solid::Cylinder) {
                assert!(
                    data.face_normal(data.face(data.face_count() - 1))
                        .normalize()
                        .abs_diff_eq(up.unit(), 1e-9)
                );
            }
        }
    }
}
