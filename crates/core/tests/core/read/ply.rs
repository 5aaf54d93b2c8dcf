//! PLY.

use pluck_core::asset::Primitive;
use pluck_core::glam::{Vec2, Vec3};

use super::*;

const XYZ: &str = "property float x\nproperty float y\nproperty float z\n";
const CORNERS: &str = "0 0 0\n2 0 0\n2 1 0\n0 1 0\n";

fn text(header: &str, rows: &str) -> String {
    format!("ply\nformat ascii 1.0\n{header}end_header\n{rows}")
}

fn ply(header: &str, rows: &str) -> Model {
    read_as("a.ply", text(header, rows)).unwrap()
}

#[test]
fn text_and_both_byte_orders_agree() {
    let model = read_as("a.ply", sample("text.ply")).unwrap();
    assert_eq!((outline(&model), area(&model)), (vec!["a:3".to_owned()], 3.0));
    assert_eq!(first_mesh(&model).colors[3], [0.2, 0.2, 0.2, 1.0]);
    assert_eq!(first_mesh(&model).lines[0].positions[..], [0, 4]);
    for name in ["little-endian.ply", "big-endian.ply"] {
        assert_eq!(read_as("a.ply", sample(name)).unwrap(), model, "{name}");
    }
}

#[test]
fn respelled_text_is_the_same() {
    let text = String::from_utf8(sample("text.ply")).unwrap();
    let plain = read_as("a.ply", &text).unwrap();
    for text in [
        text.replace('\n', "\r"),
        text.replace('\n', " \r\n\n"),
        text.replace(' ', "\t "),
        text.to_uppercase(),
        text.replace("comment", "Made by"),
        text.replace("\n2 ", "\n2. "),
    ] {
        assert_eq!(read_as("a.ply", &text).unwrap(), plain, "{text}");
    }
}

#[test]
fn vertices_alone_are_a_cloud() {
    let header = format!(
        "element vertex 3\n{XYZ}property float scalar_Dip_(deg)\nproperty float nx\nproperty float ny\nproperty float nz\nelement face 0\n"
    );
    let model = ply(&header, "5412345.001 0 0 nan 0 0 1\nnan 0 0 0 0 0 1\n.5 0 0 0 0 1 0\n");
    assert_eq!(first_shape(&model).mesh.count(Primitive::Point), 2);
    assert_eq!(
        (first_mesh(&model).positions[0].x, &first_mesh(&model).normals[..]),
        (5_412_345.001, &[Vec3::Z, Vec3::Y][..])
    );
    assert_problems(&model, &[(Some(14), "not a usable position")]);
}

#[test]
fn strips_are_wound_one_way() {
    let header =
        format!("element vertex 4\n{XYZ}element tristrips 1\nproperty list int int vertex_indices\n");
    assert_eq!(first_mesh(&ply(&header, &format!("{CORNERS}5 0 1 3 2 -1\n"))).corners, [0, 1, 3, 3, 1, 2]);
}

#[test]
fn faces_may_come_first_and_have_colours() {
    let header = format!(
        "element face 2\nproperty list uchar int vertex_index\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nelement vertex 4\n{XYZ}"
    );
    let model = ply(&header, &format!("3 0 1 2 255 0 0\n3 0 2 3 0 51 0\n{CORNERS}"));
    let mesh = first_mesh(&model);
    assert_eq!(
        [0, 3].map(|corner| mesh.colors[mesh.corners[corner] as usize]),
        [[1.0, 0.0, 0.0, 1.0], [0.0, 0.2, 0.0, 1.0]]
    );
}

#[test]
fn meshlab_textures_are_read() {
    let header = format!(
        "comment TextureFile Old oak.png\nelement vertex 4\n{XYZ}element face 1\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n"
    );
    let folder = Folder::new().with("a.ply", text(&header, &format!("{CORNERS}3 0 1 2 6 0 0 1 0 .5 1\n")));
    let model = folder.with("Old oak.png", tile()).read("a.ply").unwrap();
    assert_eq!(first_mesh(&model).corner_uv(2), Some(Vec2::new(0.5, 1.0)));
    assert!(first_shape(&model).materials[0].color_map.as_ref().unwrap().pixels().is_some());
}

#[test]
fn counts_and_indices_that_lie_cost_only_their_rows() {
    let header =
        format!("element vertex 4\n{XYZ}element face 4000000000\nproperty list uint int vertex_indices\n");
    let model = ply(&header, &format!("{CORNERS}3 0 1 2\n3 0 1 4\n4000000000 0 1 2\n"));
    assert_eq!(triangles(&model), 1);
    assert_problems(
        &model,
        &[(Some(15), "doesn't have"), (Some(16), "fewer indices"), (Some(16), "after 3 of its 4000000000")],
    );

    let bytes = sample("little-endian.ply");
    let model = read_as("a.ply", &bytes[..bytes.len() - 10]).unwrap();
    assert_eq!(triangles(&model), 2);
    assert_problems(&model, &[(None, "after 1 of its 2 \"face\" rows")]);
}

#[test]
fn a_broken_header_is_refused_with_its_line() {
    let error =
        assert_refused(read_as("a.ply", text("element vertex 1\nproperty quad x\n", "")), "property quad x");
    assert_eq!(error.line, Some(4));
    assert_refused(read_as("a.ply", "ply\nformat ascii 1.0\nelement ver"), "cut off");
}
