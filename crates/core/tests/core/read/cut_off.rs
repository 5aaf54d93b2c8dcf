//! Files that are cut off or end in zeros, and sound files that only look so.

use super::*;

#[track_caller]
fn assert_cut_off(name: &str, contents: impl AsRef<[u8]>) -> Model {
    let model = read_as(name, contents).unwrap();
    assert_a_problem(&model, "cut off");
    model
}

fn with_zeros(start: impl AsRef<[u8]>, zeros: usize) -> Vec<u8> {
    [start.as_ref(), &vec![0; zeros]].concat()
}

/// Lines of three numbers with six decimals each.
fn padded(keyword: &str, count: usize) -> String {
    (0..count).map(|step| format!("{keyword}{step}.000000 {}.500000 0.250000\n", step % 2)).collect()
}

#[test]
fn an_obj_file_that_ends_in_zeros_keeps_its_start() {
    let text = format!("{QUAD}f 1 2 3\n");
    let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [with_zeros(&text, 100), with_zeros(&text, 65 << 20), with_zeros(wide, 100)] {
        let model = obj(bytes);
        assert_eq!(triangles(&model), 1);
        assert_problems(&model, &[(Some(5), "the rest of the file is zero bytes")]);
    }
}

#[test]
fn zeros_within_a_text_are_reported() {
    let hole = "\0".repeat(16);
    assert_problems(
        &obj(format!("{QUAD}{hole}\n{}f 1 2 3\n", padded("v ", 20))),
        &[(Some(5), "zero bytes stand in place")],
    );
    let stl = sample_text("text.stl").replacen('\n', &format!("\n{hole}"), 1);
    assert_problems(&read_as("a.stl", stl).unwrap(), &[(Some(2), "zero bytes stand in place")]);
}

#[test]
fn zeros_are_no_facets() {
    let mut bytes = sample("binary.stl");
    bytes[80] = 4;
    for (kept, count) in [(184, 2), (134, 1), (160, 1)] {
        let model = assert_cut_off("a.stl", with_zeros(&bytes[..kept], 284 - kept));
        assert_eq!(triangles(&model), count);
    }
}

#[test]
fn zeros_are_no_rows() {
    let cloud = |encoding: &str, count: usize, rows: &[u8], zeros: usize| {
        let properties = "property float x\nproperty float y\nproperty float z";
        let header =
            format!("ply\nformat {encoding} 1.0\nelement vertex {count}\n{properties}\nend_header\n");
        read_as("a.ply", with_zeros([header.as_bytes(), rows].concat(), zeros)).unwrap()
    };
    let row = [1.0_f32, 0.0, 0.0].map(f32::to_le_bytes);
    let model = cloud("binary_little_endian", 9, row.as_flattened(), 8 * 12);
    assert_eq!(first_mesh(&model).positions.len(), 1);
    assert_problems(&model, &[(None, "only zero bytes after 1 of its 9")]);
    assert_problems(&cloud("ascii", 9, b"1 0 0\n", 48), &[(Some(8), "only zero bytes after 1 of its 9")]);
    assert_problems(&cloud("binary_little_endian", 2, row.as_flattened(), 12), &[]);
    assert_problems(&cloud("ascii", 1, b"1 0 0\n", 48), &[]);
}

#[test]
fn a_text_stl_file_needs_its_endsolid() {
    let text = sample_text("text.stl");
    let second = text.find("solid Right").unwrap();
    for end in second + "solid".len()..text.rfind("endsolid").unwrap() + "endsolid".len() {
        assert_cut_off("a.stl", &text[..end]);
        assert_cut_off("a.stl", with_zeros(&text[..end], 100));
    }
    for sound in
        [text.trim_end().into(), text.replace("endsolid", "end solid").into(), with_zeros(&text, 100)]
    {
        assert_problems(&read_as("a.stl", sound).unwrap(), &[]);
    }
}

#[test]
fn an_obj_file_that_is_cut_off_is_told_by_its_last_lines() {
    let (few, many) = (padded("v ", 12), padded("v ", 200));
    let faces = |corners: &str| format!("f {corners}\n").repeat(9);
    for text in [
        format!("{few}v 1.000000 1.000000 1.00"),
        format!("{}v 0 0 0 1", "v 0 0 0 1 1 1\n".repeat(10)),
        format!("{QUAD}vn 0 0 1\nvn 0 1 0"),
        format!("{QUAD}vt 0 0\n"),
        format!("{QUAD}usemtl"),
        format!("{QUAD}f 1 2 3 4\no second\nv 0 0 1\nv 1 0 1"),
        format!("{many}{}f 101 102 10", faces("101 102 103")),
        format!("{many}{}f 101 102 103", faces("101 102 104 103")),
    ] {
        assert_cut_off("a.obj", text);
    }
}

#[test]
fn a_sound_obj_file_may_lack_its_last_line_end() {
    let many = padded("v ", 200);
    let faces = |corners: &str| format!("f {corners}\n").repeat(9);
    for text in [
        many.clone(),
        format!("{many}{}", padded("vn ", 200)),
        format!("{}v 0.125 0.375 0.5", "v 0.125 0.375 0.625\n".repeat(10)),
        format!("{many}v 1 2 3"),
        format!("{many}{}", faces("101 102 103")),
        format!("{many}{}f 199 200 1", faces("101 102 104 103")),
        format!("f 1 2 3 4\n{QUAD}"),
        format!("{QUAD}f 1 2 3 4\ng"),
    ] {
        assert_problems(&obj(text.trim_end()), &[]);
    }
}

#[test]
fn a_text_ply_file_may_be_cut_off_in_its_last_row() {
    let properties = "property float x\nproperty float y\nproperty float z\n";
    let text =
        format!("ply\nformat ascii 1.0\nelement vertex 12\n{properties}end_header\n{}", padded("", 12));
    assert_problems(&read_as("a.ply", text.trim_end()).unwrap(), &[]);
    for lost in 2..text.lines().last().unwrap().len() {
        assert_cut_off("a.ply", &text[..text.len() - lost]);
    }
}

#[test]
fn a_gltf_buffer_whose_download_left_zeros_is_a_problem() {
    let ball = crate::scenes::solid(pluck_core::ops::Solid::Sphere);
    let (folder, model) = (Folder::new(), Model::of(vec![Node::new("Ball", None, Some(ball))]));
    for (name, holder) in [("a.glb", "a.glb"), ("a.gltf", "a.bin")] {
        folder.save(&model, name);
        assert_problems(&folder.open(name), &[]);
        let mut bytes = fs::read(folder.path(holder)).unwrap();
        for tenths in (3..10).rev() {
            let start = bytes.len() * tenths / 10;
            bytes[start..].fill(0);
            fs::write(folder.path(holder), &bytes).unwrap();
            let said =
                folder.read(name).map_or_else(|error| error.message, |model| format!("{:?}", model.problems));
            assert!(said.contains("cut off"), "{name} from {tenths} tenths: {said}");
        }
    }
}
