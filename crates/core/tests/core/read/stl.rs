//! STL.

use super::*;

#[test]
fn each_solid_is_a_welded_object_in_double_precision() {
    let model = read_as("a.stl", sample("text.stl")).unwrap();
    assert_eq!(outline(&model), ["Left plate:2", "Right:1"]);
    assert_eq!(first_mesh(&model).corners, [0, 1, 2, 0, 2, 3]);
    assert_eq!(shapes(&model).last().unwrap().mesh.bounds().min, DVec3::new(512_345.1, 5_412_345.1, 30.0));
    assert_problems(&model, &[]);
}

#[test]
fn respelled_text_is_the_same() {
    let text = sample_text("text.stl");
    let plain = read_as("a.stl", &text).unwrap();
    for text in [
        text.replace('\n', "\r"),
        text.replace('\n', " \r\n\n"),
        text.replace('.', ","),
        text.to_uppercase(),
        text.replace(' ', "\u{a0}"),
        text.replace('\n', " "),
        format!("\u{feff}{text}"),
    ] {
        let model = read_as("a.stl", &text).unwrap();
        assert!(shapes(&model).eq(shapes(&plain)), "{text}");
        assert_problems(&model, &[]);
    }
}

#[test]
fn faulty_text_keeps_its_sound_facets() {
    let text = sample_text("text.stl");
    let model = read_as("a.stl", text.replace("vertex 0 1 0", "vertex 0 nan 0")).unwrap();
    assert_eq!(triangles(&model), 2);
    assert_problems(&model, &[(Some(13), "not a usable position")]);
    let model = read_as("a.stl", &text[..text.find("vertex 0 1 0").unwrap()]).unwrap();
    assert_eq!(triangles(&model), 1);
    assert_problems(&model, &[(Some(12), "cut off")]);
}

#[test]
fn a_binary_file_may_start_with_solid_and_have_colours() {
    let model = read_as("plate.stl", sample("binary.stl")).unwrap();
    assert_eq!((outline(&model), area(&model)), (vec!["plate:2".to_owned()], 2.0));
    assert_eq!(colors_at(&model, [0, 3]), [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]]);
}

#[test]
fn a_count_that_lies_is_not_trusted() {
    let with_count = |count: u32| {
        let mut bytes = sample("binary.stl");
        bytes[80..84].copy_from_slice(&count.to_le_bytes());
        read_as("a.stl", bytes).unwrap()
    };
    assert_eq!([0, 1, u32::MAX].map(|count| triangles(&with_count(count))), [2, 1, 2]);
    assert_problems(&with_count(0), &[]);
    assert_problems(&with_count(1), &[(None, "the data after them is ignored")]);
    assert_problems(&with_count(u32::MAX), &[(None, "after 2 of its 4294967295 facets")]);
}

#[test]
fn a_magics_facet_without_bits_is_black_unless_all_are() {
    let colors = |attributes: [u16; 2]| {
        let mut bytes = sample("binary.stl");
        bytes[..10].copy_from_slice(b"COLOR=\0\xff\0\xff");
        for (at, bits) in [132, 182].into_iter().zip(attributes) {
            bytes[at..at + 2].copy_from_slice(&bits.to_le_bytes());
        }
        colors_at(&read_as("a.stl", bytes).unwrap(), [0, 3])
    };
    let [black, red, green] = [[0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]];
    assert_eq!(colors([0, 31]), [black, red]);
    assert_eq!(colors([0x8000, 0]), [green, black]);
    assert_eq!(colors([0, 0]), [green, green]);
}
