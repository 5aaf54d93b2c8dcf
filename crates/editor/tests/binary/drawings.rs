//! Named views and sections from the command line.

use crate::folder::Folder;

/// A block of 2 m in map coordinates, with a dimension and two views.
fn project() -> Folder {
    let folder = Folder::with_squares();
    let steps = "select *\ndelete\nunit m\nadd cube at 85000,447000,0 size 2\nrename A<&>B\n\
                 measure distance 84999,446998,0 to 85001,446998,0\n\
                 save-view Plan/1 eye 85000,447000,9 target 85000,447000,0 ortho 6 section z<0.5\n\
                 hide\nsave-view plan:1 eye 85000,446990,0 target 85000,447000,0 up 0,0,1 mode clay\nshow all";
    let edit = folder.run_steps("edit a.obj -o a.pluck", &[steps]).assert_success();
    assert_eq!([edit.output, edit.messages], ["", ""]);
    folder
}

#[test]
fn a_section_is_written_at_scale_with_its_dimensions() {
    let folder = project();
    for output in ["a.svg --scale 1:50", "a.dxf"] {
        folder.output(&format!("section a.pluck --view plan/1 -o {output}"));
    }
    let svg = folder.text("a.svg");
    // At 1:50 it is 40 mm wide, in the middle of the sheet.
    for part in
        ["width=\"420mm\"", "190.0000,109.5000", "230.0000,149.5000", "A&lt;&amp;&gt;B", "evenodd", ">2 m<"]
    {
        assert!(svg.contains(part), "{part} is not in {svg}");
    }
    let dxf = folder.text("a.dxf").replace("\r\n", "|").replace(' ', "");
    assert!(
        dxf.contains("$INSUNITS|70|6|")
            && dxf.contains("VERTEX|8|CUT|10|84999.000000000|20|447001.000000000")
    );
    let entities = ["|VERTEX|8|CUT|", "|SOLID|8|FILL|", "|TEXT|8|DIMENSIONS|"];
    assert_eq!(entities.map(|entity| dxf.matches(entity).count()), [4, 2, 1]);

    for (flags, status, cause) in [
        ("", 2, "say what to draw"),
        ("--section z<5 --no-beyond", 1, "no visible surface"),
        ("--view roof", 1, "Plan/1"),
    ] {
        folder.run(&format!("section a.pluck -o b.svg {flags}")).assert_says(status, cause);
        assert!(!folder.path("b.svg").exists());
    }
}

#[test]
fn one_command_renders_every_view_as_each_is_rendered_alone() {
    let folder = project();
    let render =
        |flags: &str| folder.run(&format!("render a.pluck --size 120x120 --background white {flags}"));
    assert_eq!(
        render("-o all.png --all-views").output.lines().collect::<Vec<_>>(),
        ["all-Plan-1.png", "all-plan-1-2.png"]
    );
    render("-o one.png --view Plan/1");
    render("-o bare.png --view Plan/1 --no-measurements");
    let [all, one, bare, other] = ["all-Plan-1", "one", "bare", "all-plan-1-2"]
        .map(|name| folder.picture(&format!("{name}.png")).into_rgb8());
    assert!(all == one && one != bare);
    assert!(one[(60, 50)][1] < 110 && other[(60, 50)].0 == [255; 3]);

    let facts = folder.json("info a.pluck");
    assert_eq!(
        (facts["views"][0].as_str(), facts["measurements"][0]["reading"].as_str()),
        (Some("Plan/1"), Some("2 m"))
    );
}
