//! Many files into a folder.

use std::fs;

use crate::command_line::{answer, run};
use crate::{SQUARES, folder_with_squares, pluck};

/// The share of a transparent picture's longer side that something covers, and whether that touches the edge.
fn coverage(picture: &image::RgbaImage) -> (f64, bool) {
    let covered: Vec<_> =
        picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 8).map(|(x, y, _)| [x, y]).collect();
    let range = |axis: usize| {
        (covered.iter().map(|at| at[axis]).min().unwrap(), covered.iter().map(|at| at[axis]).max().unwrap())
    };
    let (ranges, side) = ([0, 1].map(range), picture.width());
    let longest = ranges.iter().map(|(min, max)| max - min + 1).max().unwrap();
    (f64::from(longest) / f64::from(side), ranges.iter().any(|&(min, max)| min == 0 || max == side - 1))
}

#[test]
fn a_folder_is_converted_past_a_broken_file_and_no_output_takes_anothers_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir_all(path("kit/walls")).unwrap();
    ["kit/a.obj", "kit/walls/a.obj", "kit/z.obj"]
        .iter()
        .for_each(|name| fs::write(path(name), SQUARES).unwrap());
    assert_eq!(run(pluck(folder.path(), "convert kit/a.obj -o kit/a.ply")).0, 0);
    fs::write(path("kit/broken.glb"), "glTF").unwrap();
    // The second time, what the first wrote is no input.
    for _ in 0..2 {
        let (status, _, messages) = run(pluck(folder.path(), "convert kit -o kit/out/"));
        assert!(
            status == 1 && messages.contains("broken.glb") && messages.contains("4 of 5 files"),
            "{messages}"
        );
    }
    for name in ["a-obj", "a-ply", "walls/a", "z"] {
        assert_eq!(answer(folder.path(), &format!("info kit/out/{name}.glb"))["triangles"], 4);
    }
}

#[test]
fn steps_are_carried_out_on_each_file_and_a_failure_names_its_file() {
    let folder = folder_with_squares();
    fs::write(folder.path().join("b.obj"), SQUARES.replace("Front", "Other")).unwrap();
    let mut command = pluck(folder.path(), "edit a.obj b.obj -o out/ --to obj");
    command.args(["--do", "select front", "--do", "delete"]);
    let (status, _, messages) = run(command);
    assert!(
        status == 1 && messages.contains("b.obj") && !folder.path().join("out/b.obj").exists(),
        "{messages}"
    );
    assert_eq!(answer(folder.path(), "info out/a.obj")["objects"], 1);
    assert_eq!(run(pluck(folder.path(), "convert a.obj -o a.glb --to obj")).0, 2);
}

#[test]
fn a_thumbnail_fills_its_frame_and_holds_its_whole_shadow() {
    let folder = folder_with_squares();
    fs::write(
        folder.path().join("pole.obj"),
        crate::blocks::obj(&[crate::blocks::block("Pole", [0.0; 3], [0.4, 5.0, 0.4])], 0),
    )
    .unwrap();
    for look in ["", "--shadows --sun-height 25"] {
        let line =
            format!("render a.obj pole.obj -o thumbnails/ --size 128x128 --background transparent {look}");
        let (status, _, messages) = run(pluck(folder.path(), &line));
        assert_eq!(status, 0, "{messages}");
        for name in ["a", "pole"] {
            let picture =
                image::open(folder.path().join(format!("thumbnails/{name}.png"))).unwrap().into_rgba8();
            let (share, touches_the_edge) = coverage(&picture);
            assert!(share > 0.85 && !touches_the_edge, "{name} {look}: {share}");
        }
    }
}
