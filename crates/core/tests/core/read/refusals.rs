//! Files with nothing to show, and files past the limits.

use super::*;

#[test]
fn a_refusal_says_what_the_file_seems_to_be() {
    let files: [(&str, &[u8], &str); 16] = [
        ("a.obj", b"", "empty"),
        ("a.obj", b" \r\n\n", "blank"),
        ("a.obj", b"# Blender\nmtllib a.mtl\n", "no vertices"),
        ("a.obj", b"\xef\xbb\xbf\n<!doctype HTML>\nv 0 0 0\n", "a web page"),
        ("a.obj", b"\x64\x86\x05\0\x11\x22\x33\x44\0\0.text\0\0\0", "COFF"),
        ("a.obj", b"newmtl red\nKd 1 0 0\n", "a material library"),
        ("a.obj", b"404: Not Found", "text of another kind"),
        ("a.obj", b"\x01\x02\x03\x04\x05\x06", "binary data"),
        ("a.obj", b"PK\x03\x04", "the archive is damaged"),
        ("a.obj", b"f 1 2 3\n", "vertex 1, but the file has 0"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("a.gltf", b"{\"error\": 404}", "JSON of another kind"),
        ("a.stl", b"solid a\nendsolid a\n", "no facets"),
        ("a.stl", &[1; 500], "binary data of another kind"),
        ("a.stl", &[0; 500], "nothing but zero bytes"),
        ("a.ply", b"hello\n", "doesn't start with \"ply\""),
    ];
    for (name, bytes, words) in files {
        let error = assert_refused(read_as(name, bytes), words);
        assert!(error.kind == ErrorKind::Invalid && error.file.ends_with(name), "{error:?}");
    }
}

#[test]
fn a_format_that_is_not_read_is_named_with_what_to_export_instead() {
    let compound = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
    let files: [(&str, &[u8], &str); 9] = [
        ("a.skp", &zipped(&[("model.dat", b"")]), "SketchUp"),
        ("a.obj", b"\xff\xfe\xff\x0eS\0k\0e\0t\0c\0h\0U\0p\0", "SketchUp"),
        ("a.rvt", compound, "a Revit model"),
        ("a.max", compound, "a 3ds Max scene"),
        ("a.dwg", b"AC1032\0\0\0", "AutoCAD"),
        ("a.sldprt", compound, "SolidWorks"),
        ("a.blend", b"\x28\xb5\x2f\xfd", "Blender"),
        ("a.fbx", b"BLENDER17-01v0500", "Blender"),
        ("a.zip", &zipped(&[("plans/house.rvt", compound)]), "house.rvt, which seems to be a Revit"),
    ];
    for (name, bytes, words) in files {
        assert!(assert_refused(read_as(name, bytes), words).message.contains("; export"), "{name}");
    }
}

#[test]
fn what_is_no_file_is_refused() {
    let folder = Folder::new().with("a.obj/inner", "");
    assert_eq!(assert_refused(folder.read("a.obj"), "a folder").kind, ErrorKind::Io);
    assert_eq!(assert_refused(folder.read("b.obj"), "no such file").kind, ErrorKind::Io);
}

#[test]
fn an_endless_line_is_refused_with_its_number() {
    let text = format!("{QUAD}{}", "1".repeat(65 << 20));
    let error = assert_refused(read_as("a.obj", text), "longer than 64 MiB");
    assert_eq!((error.kind, error.line), (ErrorKind::TooLarge, Some(5)));
}

#[test]
fn a_polygon_past_the_limit_is_left_out() {
    let model = obj(format!("{QUAD}f{}\nf 1 2 3\n", " 1".repeat(1_000_001)));
    assert_eq!(triangles(&model), 1);
    assert_problems(&model, &[(Some(5), "the limit")]);
}

#[test]
fn the_list_of_problems_has_an_end() {
    let libraries: String = (0..1200).map(|number| format!("mtllib {number}.mtl\n")).collect();
    let problems = obj(libraries + QUAD).problems;
    assert_eq!((problems.len(), problems[1000].count), (1001, 200));
    assert_eq!(format::count_problems(&problems), 1200);
    assert_eq!(format::count_problems(&obj(format!("{QUAD}bogus\nbogus\n")).problems), 1);
}

#[test]
fn reading_reports_progress_and_can_be_cancelled() {
    let (path, progress) = (data_file("cases/crlf/scene.obj"), Progress::default());
    format::read(&path, &progress).unwrap();
    assert_eq!(progress.fraction(), 1.0);
    progress.cancel();
    assert_eq!(format::read(&path, &progress).unwrap_err().kind, ErrorKind::Cancelled);
}
