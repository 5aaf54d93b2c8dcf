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
    let text = sample_text("text.ply");
    let plain = read_as("a.ply", &text).unwrap();
    for text in [
        text.replace('\n', "\r"),
        text.replace('\n', " \r\n\n"),
        text.replace(' ', "\t "),
        text.to_uppercase(),
        text.replace("comment", "Made by"),
        text.replace("\n2 ", "\n2. "),
    ] {
        let model = read_as("a.ply", &text).unwrap();
        // The root has the comments, as they are spelled.
        assert_eq!((&model.nodes[1..], &model.problems), (&plain.nodes[1..], &plain.problems), "{text}");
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
    assert_eq!(colors_at(&model, [0, 3]), [[1.0, 0.0, 0.0, 1.0], [0.0, 0.2, 0.0, 1.0]]);
}

#[test]
fn meshlab_textures_are_read() {
    let header = format!(
        "comment TextureFile Old oak.png\nelement vertex 4\n{XYZ}element face 1\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n"
    );
    let folder = Folder::new().with("a.ply", text(&header, &format!("{CORNERS}3 0 1 2 6 0 0 1 0 .5 1\n")));
    let model = folder.with("Old oak.png", tile()).read("a.ply").unwrap();
    assert_eq!(first_mesh(&model).corner_uv(2), Some(Vec2::new(0.5, 1.0)));
    assert!(first_shape(&model).materials[0].color_map().unwrap().decoded().is_some());
}

#[test]
fn counts_and_indices_that_lie_cost_only_their_rows() {
    let header =
        format!("element vertex 4\n{XYZ}element face 4000000000\nproperty list uint int vertex_indices\n");
    let model = ply(&header, &format!("{CORNERS}3 0 1 2\n3 0 1 4\n4000000000 0 1 2\n"));
    assert_eq!(triangles(&model), 1);
    assert_problems(
        &model,
        &[
            (None, "no face or edge uses"),
            (Some(15), "doesn't have"),
            (Some(16), "fewer indices"),
            (Some(16), "after 3 of its 4000000000"),
        ],
    );

    let bytes = sample("little-endian.ply");
    let model = read_as("a.ply", &bytes[..bytes.len() - 10]).unwrap();
    assert_eq!(triangles(&model), 2);
    assert_problems(&model, &[(None, "after 1 of its 2 \"face\" rows"), (None, "no face or edge uses")]);
}

#[test]
fn a_broken_header_is_refused_with_its_line() {
    let error =
        assert_refused(read_as("a.ply", text("element vertex 1\nproperty quad x\n", "")), "property quad x");
    assert_eq!(error.line, Some(4));
    assert_refused(read_as("a.ply", "ply\nformat ascii 1.0\nelement ver"), "cut off");
}

#[test]
fn a_header_past_the_limit_is_refused_as_such() {
    let header = format!("{}element vertex 4\n{XYZ}", "comment padding\n".repeat(70_000));
    let error = assert_refused(read_as("a.ply", text(&header, CORNERS)), "within 1 MiB, which is the limit");
    assert_eq!(error.kind, format::ErrorKind::TooLarge);
}

#[test]
fn rows_may_share_and_span_lines() {
    let header = format!("element vertex 4\n{XYZ}element face 2\nproperty list uchar int vertex_indices\n");
    let rows = format!("{CORNERS}3 0 1 2\n3 0 2 3\n");
    let plain = ply(&header, &rows);
    let with_extra_values = rows.replace('\n', " 7 7 7\n");
    for rows in
        [rows.replace('\n', " "), rows.replace(' ', "\n"), rows.replace("\n3 ", " 3\n"), with_extra_values]
    {
        assert_eq!(ply(&header, &rows), plain, "{rows}");
    }
}

#[test]
fn wide_integer_colours_run_to_255_or_65535() {
    for kind in ["ushort", "int", "uint64"] {
        let rgba = ["red", "green", "blue", "alpha"].map(|name| format!("property {kind} {name}\n")).concat();
        for color in ["255 51 0 255", "65535 13107 0 65535", "255 51 0 65535", "65535 13107 0 255"] {
            let cloud = ply(&format!("element vertex 1\n{XYZ}{rgba}"), &format!("0 0 0 {color}\n"));
            let header = format!(
                "element vertex 4\n{XYZ}element face 1\nproperty list uchar int vertex_indices\n{rgba}"
            );
            let face = ply(&header, &format!("{CORNERS}3 0 1 2 {color}\n"));
            for model in [cloud, face] {
                assert_eq!(first_mesh(&model).colors[0], [1.0, 0.2, 0.0, 1.0], "{kind}: {color}");
            }
        }
    }
}

fn binary(order: &str, header: &str, rows: &[u8]) -> Model {
    let header = format!("ply\nformat binary_{order}_endian 1.0\n{header}end_header\n");
    read_as("a.ply", [header.as_bytes(), rows].concat()).unwrap()
}

#[test]
fn numbers_may_have_64_bits_or_be_halves() {
    let header = "element vertex 3\nproperty int64 x\nproperty uint64 y\nproperty float16 z\nproperty bool seen\n\
                  element face 1\nproperty list uchar int64 vertex_indices\n";
    let mut rows = Vec::new();
    for (x, y) in [(-1_i64, 0_u64), (1, 0), (0, 1 << 40)] {
        rows.extend([&x.to_be_bytes()[..], &y.to_be_bytes(), &[0x3e, 0], &[1]].concat());
    }
    rows.push(3);
    rows.extend([0_i64, 1, 2].map(i64::to_be_bytes).as_flattened());
    let model = binary("big", header, &rows);
    let positions = [[-1.0, 0.0, 1.5], [1.0, 0.0, 1.5], [0.0, 2_f64.powi(40), 1.5]].map(DVec3::from);
    assert_eq!((triangles(&model), &first_mesh(&model).positions[..]), (1, &positions[..]));
}

#[test]
fn compressed_splats_are_coloured_points() {
    let bounds = |axes: [&str; 3]| {
        ["min", "max"].map(|end| axes.map(|axis| format!("property float {end}_{axis}\n")).concat()).concat()
    };
    let header = format!(
        "element chunk 2\n{}{}element vertex 257\nproperty uint packed_position\nproperty uint packed_color\n\
         element sh 257\nproperty uchar f_rest_0\n",
        bounds(["x", "y", "z"]),
        bounds(["r", "g", "b"]),
    );
    let chunks: [[f32; 12]; 2] = [
        [0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0],
        [5.0, 5.0, 5.0, 6.0, 7.0, 8.0, 0.0, 0.25, 0.0, 3.0, 1.0, 0.5],
    ];
    let mut rows: Vec<_> = chunks.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
    let splat = [0x3ff << 11, 0xff00_ff80_u32].map(u32::to_le_bytes);
    rows.extend(splat.as_flattened().repeat(257));
    rows.extend([0; 257]);
    let model = binary("little", &header, &rows);
    let mesh = first_mesh(&model);
    assert_eq!(mesh.positions[255..], [DVec3::new(0.0, 2.0, 0.0), DVec3::new(5.0, 7.0, 5.0)]);
    assert_eq!(mesh.colors[255..], [[1.0, 0.0, 1.0, 1.0], [1.0, 0.25, 0.5, 1.0]]);
    assert_problems(&model, &[(None, "not kept of its data: sh")]);
}
