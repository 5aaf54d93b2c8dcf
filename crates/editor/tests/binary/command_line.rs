use serde_json::json;

use crate::folder::{Ended, Folder};
use crate::{SQUARES, names, pluck};

/// Ten pixels to a unit, with the origin in the middle of pixel 50,50.
const STRAIGHT: &str = "--size 101x101 --eye 0,0,10 --target 0,0,0 --ortho 10.1";

#[test]
fn info_states_the_facts_and_strict_guards_a_pipeline() {
    let folder = Folder::with_squares();
    let item = |name| json!({"name": name, "path": ["a.obj", name], "triangles": 2});
    let expected = json!({"file": "a.obj", "objects": 2, "triangles": 4, "min": [-3.0, -3.0, 0.0], "max": [3.0, 3.0, 1.0],
        "area": 40.0, "metres_per_unit": null, "textures_found": 0, "problems": [], "issues": [], "animations": [], "points": 0, "items": [item("Front"), item("Back")]});
    assert_eq!(folder.json("info a.obj --list"), expected);

    folder.write("b.obj", format!("{SQUARES}f 1 2 99\n"));
    assert_eq!(folder.json("info b.obj")["problems"][0]["line"], 13);
    let status = |line| folder.run(line).status;
    assert_eq!(["info a.obj --strict", "info b.obj", "info b.obj a.obj --strict"].map(status), [0, 0, 1]);
    assert_eq!(folder.run("info none.obj a.obj --json").assert_says(1, "none.obj").output.lines().count(), 1);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let folder = Folder::with_squares();
    let name = "a\u{1b}[2J\u{9b}\u{202e}b";
    folder.write("a.obj", format!("mtllib {name}.mtl\n{}", SQUARES.replace("Front", name)));
    for line in [
        "info a.obj --list",
        "info a.obj --list --json",
        &format!("pick a.obj --method ray --at 50,50 {STRAIGHT}"),
    ] {
        let Ended { output, messages, .. } = folder.run(line);
        assert!(
            output.contains("[2J") && !(output + &messages).contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{line}"
        );
    }
    assert_eq!(folder.json("info a.obj --list")["items"][0]["name"], name);
}

#[test]
fn every_method_gives_the_same_hits() {
    let folder = Folder::with_squares();
    folder.write("points.txt", "50,50\r\n\r\n70, 50\r\n83,50\r\n");
    for method in ["stencil", "ray", "obb", "aabb"] {
        let pick = |rest: &str| folder.json(&format!("pick a.obj {STRAIGHT} --method {method} {rest}"));
        let hits = &pick("--at 50,50 --at 0,0 --all")["hits"];
        let hit = |name: &str, z: f64| {
            json!({
                "name": name, "path": ["a.obj", name], "point": [0.0, 0.0, z], "distance": 10.0 - z,
                "face": 0, "normal": [0.0, 0.0, 1.0],
            })
        };
        let mut front = hit("Front", 1.0);
        front["behind"] = json!([hit("Back", 0.0)]);
        assert_eq!(*hits, json!([front, null]));
        assert_eq!(names(&pick("--points points.txt")["hits"]), ["Front", "Back", ""]);
        assert_eq!(names(&pick("--at 83,50 --radius 4")["hits"]), ["Back"]);
        assert_eq!(names(&pick("--at 50,50 --section z<0.5")["hits"]), ["Back"]);
        assert_eq!(names(&pick("--rect 45,45,55,55")["objects"]), ["Front"]);
        assert_eq!(names(&pick("--lasso 45,45,55,45,50,55 --through")["objects"]), ["Front", "Back"]);
        assert_eq!(names(&pick("--rect -5,-5,500,500 --hide a.obj/Front")["objects"]), ["Back"]);
    }
}

#[test]
fn render_takes_a_look_and_leaves_out_the_grid_unless_asked() {
    let folder = Folder::with_squares();
    let picture = |rest: &str| {
        folder.output(&format!("render a.obj -o a.png --size 160x100 {rest}"));
        folder.picture("a.png").into_rgba8()
    };
    let plain = picture("");
    assert!(plain == picture("--no-grid") && picture("--shadows") != picture("--shadows --turn-light 90"));
    for flags in ["--grid", "--mode clay", "--shadows", "--occlusion", "--exposure -1", "--supersample 2"] {
        assert!(picture(flags) != plain, "{flags}");
    }
    assert_eq!(
        ["transparent", "#102030"].map(|colour| picture(&format!("--background {colour}"))[(0, 0)].0),
        [[0; 4], [16, 32, 48, 255]]
    );
    for (flags, status) in [
        ("--background mauve", 2),
        ("--supersample 5", 2),
        ("--environment a.obj", 1),
        ("--variant Night", 1),
    ] {
        assert_eq!(folder.run(&format!("render a.obj -o b.png {flags}")).status, status, "{flags}");
    }
}

#[test]
fn render_draws_the_selection_and_the_statistics() {
    let folder = Folder::with_squares();
    let picture = |rest: &str| {
        folder.output(&format!("render a.obj -o a.png --size 640x400 --eye -3,2,9 {rest}"));
        folder.picture("a.png").into_rgb8()
    };
    let orange =
        |picture: &image::RgbImage| picture.pixels().filter(|pixel| pixel[0] > 230 && pixel[2] < 80).count();
    let (plain, selected) = (picture(""), picture("--select Front --overlay stats"));
    assert!(
        plain.dimensions() == (640, 400)
            && orange(&plain) == 0
            && orange(&selected) > 20
            && plain[(16, 60)] != selected[(16, 60)]
    );
}

#[test]
fn convert_merges_scales_and_turns_only_when_asked() {
    let folder = Folder::with_squares();
    for out in ["b.obj", "b.glb", "b.pluck"] {
        for (flags, max) in [("", [3.0, 3.0, 1.0]), ("--scale 2 --z-up-to-y-up", [6.0, 2.0, 6.0])] {
            folder.output(&format!("convert a.obj a.obj -o {out} {flags}"));
            let facts = folder.json(&format!("info {out}"));
            assert_eq!(facts["objects"], 4);
            assert!(
                (0..3).all(|axis| (facts["max"][axis].as_f64().unwrap() - max[axis]).abs() < 1e-5),
                "{out} {flags}"
            );
        }
    }
}

#[test]
fn wrong_usage_gives_two_and_a_failed_job_one() {
    let folder = Folder::with_squares();
    folder.write("points.txt", "1,1\nten,2\n");
    let cases = [
        ("pick a.obj", 2, "--at"),
        ("pick a.obj --at 1280,0", 2, "outside"),
        ("pick a.obj --at 1,1 --through", 2, "--through"),
        ("pick a.obj --at 1,1 --eye 1,1,1 --target 1,1,1", 2, "same point"),
        ("pick a.obj --at 1,1 --eye nan,1,1", 2, "range"),
        ("pick a.obj --points points.txt", 1, "points.txt:2"),
        ("render a.obj -o a.png --size 0x5", 2, "from 1"),
        ("render a.obj -o a.png --overlay fog", 2, "wireframe"),
        ("render a.obj -o a.obj", 2, ".png"),
        ("render a.obj -o a.png --select Side", 1, "Side"),
        ("render a.obj -o nowhere/a.png", 1, "a.png"),
        ("convert a.obj -o a.fbx", 2, ".glb"),
        ("info a.obj --where size>big", 2, "^^^^^^^^"),
        ("pick a.obj --at 1,1 --view saved", 1, "no saved view"),
        ("pick a.obj --at 1,1 --view saved --eye 1,2,3", 2, "--eye"),
        ("edit a.obj -o b.obj", 2, "--do"),
        ("edit a.obj -o b.fbx --do delete", 2, ".glb"),
        ("edit a.obj -o b.obj --script none.txt", 1, "none.txt"),
        ("edit none.obj -o b.obj --do delete", 1, "none.obj"),
    ];
    for (line, expected, word) in cases {
        assert!(folder.run(line).assert_says(expected, word).output.is_empty(), "{line}");
    }
}

#[test]
fn without_an_adapter_the_cpu_methods_work_and_the_rest_say_what_to_do() {
    let folder = Folder::with_squares();
    let without_adapter = |line| Ended::of(pluck(folder.root(), line).env("WGPU_BACKEND", "noop"));
    for line in ["info a.obj", "pick a.obj --at 1,1 --method ray", "pick a.obj --rect 0,0,9,9 --through"] {
        assert_eq!(without_adapter(line).status, 0, "{line}");
    }
    for line in ["pick a.obj --at 1,1", "render a.obj -o a.png"] {
        without_adapter(line).assert_says(1, "driver");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_editor_says_what_to_do() {
    Folder::with_squares().run("a.obj").assert_says(1, "xvfb-run");
}

#[test]
fn the_version_and_completions_are_printed() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.output("--version").trim(), concat!("pluck ", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(folder.output(&format!("completions {shell}")).contains("through"));
    }
}

#[test]
fn where_lists_only_what_a_query_finds() {
    let folder = Folder::with_squares();
    let facts = folder.json("info a.obj --where -front");
    assert_eq!((names(&facts["items"]), &facts["objects"]), (vec!["Back"], &json!(2)));
    assert_eq!(folder.json("info a.obj --where sofa")["items"], json!([]));
    let group = json!([{"name": "a.obj", "path": ["a.obj"], "triangles": 4}]);
    assert_eq!(folder.json("info a.obj --where path:a.obj")["items"], group);
}

#[test]
fn the_saved_view_has_the_projects_camera_and_section() {
    use pluck_core::camera::{Camera, Cut, CutShape, Section, Viewpoint};
    use pluck_core::format;
    let folder = Folder::with_squares();
    let mut model = format::read(&folder.path("a.obj"), &Default::default()).unwrap();
    let camera = Camera::looking_at([0.5, 0.25, 4.0].into(), [0.5, 0.25, 0.0].into());
    let section = Section { axis: pluck_core::geometry::Axis::Z, position: 0.5, keep_above: false };
    let cut = Some(Cut::filled(CutShape::Axis(section)));
    model.viewpoint = Some(Viewpoint { camera, cut, ..Viewpoint::default() });
    format::write(&model, &folder.path("a.pluck"), &Default::default(), &Default::default()).unwrap();
    assert_eq!(folder.run("edit a.pluck -o a.pluck --do #").status, 0, "an edit keeps the view");

    let hit = |flags: &str| {
        folder.json(&format!("pick a.pluck --size 101x101 --at 50,50 {flags}"))["hits"][0].clone()
    };
    assert_eq!(
        (&hit("--view saved")["point"], &hit("--no-fit")["name"]),
        (&json!([0.5, 0.25, 0.0]), &json!("Front"))
    );
    assert_eq!(hit("--view saved --section z>0.5")["name"], "Front");
    let pictures = ["--view saved", "--eye 0.5,0.25,4 --target 0.5,0.25,0 --section z<0.5"].map(|flags| {
        folder.output(&format!("render a.pluck -o a.png --size 64x48 {flags}"));
        folder.bytes("a.png")
    });
    assert!(pictures[0] == pictures[1]);
}
