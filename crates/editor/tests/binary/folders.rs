//! Many files into a folder.

use crate::SQUARES;
use crate::blocks::{block, obj};
use crate::folder::Folder;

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
    let folder = Folder::with(&["kit/a.obj", "kit/walls/a.obj", "kit/z.obj"].map(|name| (name, SQUARES)));
    folder.output("convert kit/a.obj -o kit/a.ply");
    folder.write("kit/broken.glb", "glTF");
    // The second time, what the first wrote is no input.
    for _ in 0..2 {
        folder.run("convert kit -o kit/out/").assert_says(1, "broken.glb").assert_says(1, "4 of 5 files");
    }
    for name in ["a-obj", "a-ply", "walls/a", "z"] {
        assert_eq!(folder.json(&format!("info kit/out/{name}.glb"))["triangles"], 4);
    }
}

#[test]
fn steps_are_carried_out_on_each_file_and_a_failure_names_its_file() {
    let folder = Folder::with_squares();
    folder.write("b.obj", SQUARES.replace("Front", "Other"));
    let steps = ["select front", "delete"];
    folder.run_steps("edit a.obj b.obj -o out/ --to obj", &steps).assert_says(1, "b.obj");
    assert!(!folder.path("out/b.obj").exists());
    assert_eq!(folder.json("info out/a.obj")["objects"], 1);
    assert_eq!(folder.run("convert a.obj -o a.glb --to obj").status, 2);
}

#[test]
fn a_thumbnail_fills_its_frame_and_holds_its_whole_shadow() {
    let folder = Folder::with_squares();
    folder.write("pole.obj", obj(&[block("Pole", [0.0; 3], [0.4, 5.0, 0.4])], 0));
    for look in ["", "--shadows --sun-height 25"] {
        let line =
            format!("render a.obj pole.obj -o thumbnails/ --size 128x128 --background transparent {look}");
        folder.output(&line);
        for name in ["a", "pole"] {
            let picture = folder.picture(&format!("thumbnails/{name}.png")).into_rgba8();
            let (share, touches_the_edge) = coverage(&picture);
            assert!(share > 0.85 && !touches_the_edge, "{name} {look}: {share}");
        }
    }
}
