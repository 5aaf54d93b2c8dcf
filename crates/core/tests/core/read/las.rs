use ::las::point::{Classification, Format};
use ::las::{Builder, Color, Point, Transform, Vector, Writer};
use pluck_core::asset::Primitive;

use super::*;

const EAST: f64 = 500_000.0;

/// Points a millimetre apart in X and a metre in Z, far out on a map.
pub fn cloud(count: u16, is_compressed: bool, wkt: &str, change: impl Fn(&mut Point, u16)) -> Vec<u8> {
    let mut builder = Builder::from((1, 4));
    builder.point_format = Format { is_compressed, ..Format::new(2).unwrap() };
    let axis = |offset| Transform { scale: 0.001, offset };
    builder.transforms = Vector { x: axis(EAST), y: axis(5_400_000.0), z: axis(0.0) };
    let mut header = builder.into_header().unwrap();
    if !wkt.is_empty() {
        header.set_wkt_crs(wkt.into()).unwrap();
    }
    let mut writer = Writer::new(std::io::Cursor::new(Vec::new()), header).unwrap();
    for index in 0..count {
        let (x, z) = (EAST + f64::from(index) / 1000.0, f64::from(index));
        let mut point = Point { x, y: 5_400_000.002, z, color: Some(Color::default()), ..Point::default() };
        change(&mut point, index);
        writer.write_point(point).unwrap();
    }
    writer.into_inner().unwrap().into_inner()
}

fn colors(change: impl Fn(&mut Point, u16)) -> Vec<[f32; 4]> {
    first_mesh(&read_as("a.las", cloud(3, false, "", change)).unwrap()).colors.clone()
}

#[test]
fn offsets_keep_their_millimetres_compressed_or_not() {
    for (name, is_compressed) in [("a.las", false), ("a.laz", true)] {
        let model = read_as(name, cloud(3, is_compressed, "", |_, _| {})).unwrap();
        assert_box(&model, "a", [EAST, 5_400_000.002, 0.0], [EAST + 0.002, 5_400_000.002, 2.0]);
        assert_eq!((first_shape(&model).mesh.count(Primitive::Point), model.metres_per_unit), (3, Some(1.0)));
        assert_problems(&model, &[]);
    }
}

#[test]
fn colours_of_8_and_16_bits_are_as_bright_and_others_are_shaded() {
    for full in [255, 65535] {
        assert_eq!(
            colors(|point, _| point.color = Some(Color::new(full, full / 5, 0)))[0],
            [1.0, 0.2, 0.0, 1.0]
        );
    }
    let greys = colors(|point, index| point.intensity = 900 - index * 100);
    assert!(greys[0][0] > greys[1][0] && greys[1][0] > greys[2][0] && greys[1][0] == greys[1][2]);
    let by_height = colors(|_, _| {});
    assert!(by_height[0][2] > by_height[0][0] && by_height[2][0] > by_height[2][2]);
}

#[test]
fn classes_are_objects_and_the_units_are_the_systems() {
    let wkt = r#"COMPD_CS["Town grid",PROJCS["p",GEOGCS["g",UNIT["degree",0.0174]],UNIT["foot",0.3048]],VERT_CS["v",UNIT["metre",1]]]"#;
    let class = |point: &mut Point, index| {
        point.classification = if index < 2 { Classification::Ground } else { Classification::Building };
    };
    let model = read_as("a.las", cloud(3, false, wkt, class)).unwrap();
    assert_eq!(outline(&model), ["Ground:0", "Buildings:0"]);
    assert_eq!((model.metres_per_unit, model.nodes[0].local.z_axis.z), (Some(0.3048), 1.0 / 0.3048));
    assert_eq!(property(&model.nodes[0], "CRS"), "Town grid");
}

#[test]
fn a_file_that_is_cut_off_opens_in_part() {
    for is_compressed in [false, true] {
        let bytes =
            cloud(20_000, is_compressed, "", |point, index| point.intensity = index.wrapping_mul(index));
        let model = read_as("a.las", &bytes[..bytes.len() / 2]).unwrap();
        assert!((5000..15_000).contains(&first_mesh(&model).positions.len()));
        assert_problems(&model, &[(None, "of its 20000 points")]);
    }
}

#[test]
fn a_download_that_left_zeros_opens_in_part_without_points_at_the_origin() {
    for is_compressed in [false, true] {
        let mut bytes =
            cloud(20_000, is_compressed, "", |point, index| point.intensity = index.wrapping_mul(index));
        let half = bytes.len() / 2;
        bytes[half..].fill(0);
        let model = read_as("a.las", bytes).unwrap();
        let positions = &first_mesh(&model).positions;
        assert!(
            positions.len() > 5000 && positions.iter().zip(0..).all(|(at, index)| at.z == f64::from(index))
        );
        assert_problems(&model, &[(None, "of its 20000 points")]);
    }
}

#[test]
fn withheld_points_are_left_out() {
    let model = read_as("a.las", cloud(3, false, "", |point, index| point.is_withheld = index == 2)).unwrap();
    assert_eq!(first_mesh(&model).positions.len(), 2);
    assert_problems(&model, &[(None, "withheld")]);
}

#[test]
fn feet_are_found_however_they_are_stated() {
    const US_FOOT: f64 = 1200.0 / 3937.0;
    let units = |bytes: Vec<u8>| {
        let model = read_as("a.las", bytes).unwrap();
        let ground = model.metres_per_unit.unwrap();
        [ground, ground * model.nodes[0].local.z_axis.z].map(|unit| (unit * 1e9).round())
    };
    let with_keys = |keys: &[(u16, u16)]| {
        let rows = keys.iter().flat_map(|&(key, value)| [key, 0, 1, value]);
        let data = [1, 1, 0, keys.len() as u16].into_iter().chain(rows).flat_map(u16::to_le_bytes).collect();
        let record = |record_id, data| ::las::Vlr {
            user_id: "LASF_Projection".into(),
            record_id,
            data,
            ..Default::default()
        };
        let mut builder = Builder::from((1, 2));
        // An empty WKT record stands beside the keys.
        builder.vlrs = vec![record(34735, data), record(2112, vec![0])];
        let mut writer =
            Writer::new(std::io::Cursor::new(Vec::new()), builder.into_header().unwrap()).unwrap();
        writer.write_point(Point { x: 1.0, ..Point::default() }).unwrap();
        writer.into_inner().unwrap().into_inner()
    };
    let with_wkt = |wkt| cloud(1, false, wkt, |_, _| {});
    let cases = [
        (with_keys(&[(3076, 9002)]), [0.3048, 0.3048]),
        (with_keys(&[(3072, 2263)]), [US_FOOT, US_FOOT]),
        (with_keys(&[(3072, 26918), (4096, 6360)]), [1.0, US_FOOT]),
        (
            with_wkt(r#"PROJCS["p",UNIT["foot",0.3048]],VERT_CS["v",UNIT["US survey foot",1.0]]"#),
            [0.3048, US_FOOT],
        ),
        (with_wkt(r#"PROJCS["p",VERTCS["v",UNIT["metre",1]],UNIT["foot",0.3048]]"#), [0.3048, 1.0]),
    ];
    for (number, (bytes, expected)) in cases.into_iter().enumerate() {
        assert_eq!(units(bytes), expected.map(|unit: f64| (unit * 1e9).round()), "case {number}");
    }
}

#[test]
fn a_points_fields_reach_a_ply_file() {
    let bytes = cloud(2, false, "", |point, index| {
        point.intensity = 700 + index;
        point.return_number = 2;
        point.point_source_id = 60_000 * index;
    });
    let folder = Folder::new().with("a.las", bytes);
    folder.save(&folder.open("a.las"), "a.ply");
    let ply = fs::read(folder.path("a.ply")).unwrap();
    let columns = "property ushort intensity\nproperty uchar return_number\nproperty ushort point_source_id\nend_header";
    assert!(String::from_utf8_lossy(&ply).contains(columns));
    assert!(ply.ends_with(&[&701_u16.to_le_bytes()[..], &[2], &60_000_u16.to_le_bytes()].concat()));
}
