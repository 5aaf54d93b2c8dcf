//! E57, PTX, PTS and XYZ.

use e57::{E57Writer, Quaternion, Record, RecordValue, Transform, Translation};

use super::*;

fn points(model: &Model) -> Vec<[f64; 3]> {
    let mut points = Vec::new();
    for (shape, world) in placed_shapes(model) {
        let rounded = |&point| ((world.transform_point3(point) * 1e6).round() / 1e6).to_array();
        points.extend(shape.mesh.data().positions.iter().map(rounded));
    }
    points
}

#[test]
fn xyz_reads_alike_however_it_was_saved() {
    let files = [
        "1.5 2.5 3.5\n4.5 5.5 6.5\n",
        "\u{feff}1.5,2.5,3.5\r\n4.5,5.5,6.5",
        "X;Y;Z\n1,5;2,5;3,5\n\n4,5;5,5;6,5\n",
        "//X Y Z\n1.5\t2.5\t3.5\n4.5\t5.5\t6.5\n",
        "\"z\",\"y\",\"x\"\n3.5,2.5,1.5\n6.5,5.5,4.5\n",
    ];
    for text in files {
        let model = read_as("a.xyz", text).unwrap();
        assert_eq!(points(&model), [[1.5, 2.5, 3.5], [4.5, 5.5, 6.5]], "{text}");
        assert_problems(&model, &[]);
    }
}

#[test]
fn a_bad_line_and_a_short_scan_are_told_with_their_lines() {
    let model = read_as("a.pts", "4\n1 2 3 -900 255 0 0\n4 5 oops\n7 8 9 900 0 0 255\n").unwrap();
    assert_eq!(points(&model), [[1.0, 2.0, 3.0], [7.0, 8.0, 9.0]]);
    assert_eq!(first_mesh(&model).colors, [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]]);
    assert_problems(&model, &[(Some(3), "no point"), (Some(4), "2 of its 4 points")]);
    assert_refused(read_as("a.xyz", "hello\n"), "no points");
}

#[test]
fn each_scan_of_a_ptx_has_its_pose_and_no_point_where_nothing_came_back() {
    let scan = |matrix: &str| format!("1\n2\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n{matrix}\n1 0 0 0.5\n0 0 0 0.5\n");
    let text = scan("1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1") + &scan("0 1 0 0\n-1 0 0 0\n0 0 1 0\n10 20 30 1");
    let model = read_as("a.ptx", text).unwrap();
    assert_eq!(
        (points(&model), model.metres_per_unit),
        (vec![[1.0, 0.0, 0.0], [10.0, 21.0, 30.0]], Some(1.0))
    );
    assert_problems(&model, &[]);
}

#[test]
fn an_e57_scan_has_its_name_pose_and_colours_and_a_cut_off_one_is_refused() {
    let folder = Folder::new();
    let path = folder.path("a.e57");
    let mut file = E57Writer::from_file(&path, "file").unwrap();
    let place = [Record::CARTESIAN_X_F64, Record::CARTESIAN_Y_F64, Record::CARTESIAN_Z_F64];
    let colour = [Record::COLOR_RED_U8, Record::COLOR_GREEN_U8, Record::COLOR_BLUE_U8];
    let mut scan = file.add_pointcloud("scan", [place, colour].concat()).unwrap();
    let half = 0.5f64.sqrt();
    scan.set_name(Some("Hall".into()));
    scan.set_transform(Some(Transform {
        rotation: Quaternion { w: half, x: 0.0, y: 0.0, z: half },
        translation: Translation { x: 10.0, y: 20.0, z: 30.0 },
    }));
    scan.add_point(
        [[1.0, 0.0, 0.0].map(RecordValue::Double), [255, 0, 0].map(RecordValue::Integer)].concat(),
    )
    .unwrap();
    scan.finalize().unwrap();
    file.finalize().unwrap();

    let bytes = std::fs::read(path).unwrap();
    let model = read_as("a.e57", &bytes).unwrap();
    assert_eq!(points(&model), [[10.0, 21.0, 30.0]]);
    assert_eq!(shape(&model, "Hall").mesh.data().colors, [[1.0, 0.0, 0.0, 1.0]]);
    assert!(read_as("a.e57", &bytes[..bytes.len() / 2]).is_err());
}
