//! A point's further fields, through edits, projects and PLY files.

use pluck_core::glam::DVec3;

use super::*;

const COLUMNS: &str = "property float x\nproperty float y\nproperty float z\n\
    property float nx\nproperty float ny\nproperty float nz\n\
    property ushort intensity\nproperty char class\nproperty uint id\nproperty double time\n";

fn scan(shift: f32) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(3);
    let header = format!("comment EPSG:25832\nelement vertex 50\n{COLUMNS}end_header\n");
    let mut bytes = header.into_bytes();
    for _ in 0..50 {
        let [x, y, z] = [(); 3].map(|()| f32::from(random.u8(..)) / 4.0);
        bytes.extend([x + shift, y, z, 0.0, 0.6, 0.8].map(f32::to_le_bytes).as_flattened());
        bytes.extend(random.u16(..).to_le_bytes().into_iter().chain(random.i8(..).to_le_bytes()));
        bytes.extend(random.u32(..).to_le_bytes().into_iter().chain((random.f64() * 1e9).to_le_bytes()));
    }
    bytes
}

#[test]
fn a_moved_scan_keeps_every_field_to_the_bit_even_through_a_project() {
    let folder = Folder::new();
    let path = folder.path("scan.ply");
    std::fs::write(&path, [&b"ply\nformat binary_little_endian 1.0\n"[..], &scan(0.0)].concat()).unwrap();
    let mut model = open(&path);
    assert_eq!(model.problems, []);
    model.transform_roots(DAffine3::from_translation(DVec3::X));
    for model in [round_trip(&model, "a.pluck"), model.clone()] {
        assert_eq!(save(&model, &path).losses, [""; 0]);
        assert!(std::fs::read(&path).unwrap().ends_with(&scan(1.0)));
    }
    assert_eq!(folder.save(&model, "a.glb").losses.len(), 1);
    assert!(folder.save(&model, "a.obj").losses[0].contains("further vertex attributes"));
}

#[test]
fn what_a_ply_file_cannot_take_back_is_a_loss() {
    let folder = Folder::new();
    let path = folder.path("a.ply");
    let text = "ply\nformat ascii 1.0\nelement vertex 4\nproperty double x\nproperty double y\nproperty double z\n\
        element face 1\nproperty list uchar int vertex_indices\nproperty float quality\nend_header\n\
        0.123456789012 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3 0.5\n";
    std::fs::write(&path, text).unwrap();
    let losses = save(&open(&path), &path).losses;
    assert!(
        matches!(&losses[..], [read, written] if read.contains("face.quality") && written.contains("polygons")),
        "{losses:?}"
    );
    assert_eq!(shape_of(&open(&path), 1).mesh.data().positions[0].x, 0.123_456_789_012);
}
