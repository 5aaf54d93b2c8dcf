use std::fs;

use crate::folder::{Ended, Folder};
use crate::names;

#[test]
fn steps_are_carried_out_in_order_for_every_format() {
    let folder = Folder::with_squares();
    for output in ["b.obj", "b.glb", "b.pluck"] {
        let steps = [
            "select back",
            "duplicate",
            "move 0,0,-4",
            "select back",
            "rename Wall ##",
            "select front",
            "hide",
        ];
        let Ended { status, messages, .. } = folder.run_steps(&format!("edit a.obj -o {output}"), &steps);
        let facts = folder.json(&format!("info {output} --where -is:hidden"));
        assert_eq!(
            (status, names(&facts["items"]), facts["min"][2].as_f64()),
            (0, vec!["Wall 01", "Wall 02"], Some(-4.0))
        );
        assert_eq!(messages.contains("1 hidden object left out"), output != "b.pluck");
    }
}

#[test]
fn a_step_that_fails_is_quoted_and_nothing_is_written() {
    let folder = Folder::with_squares();
    for (step, expected, cause) in
        [("select sofa", 1, "finds nothing"), ("join", 1, "at least two"), ("mvoe 1,2,3", 2, "move?")]
    {
        let ended = folder.run_steps("edit a.obj -o b.obj", &["select front", step]);
        ended.assert_says(expected, "step 2").assert_says(expected, step).assert_says(expected, cause);
    }
    assert!(!folder.run_steps("edit a.obj -o b.obj", &["select \u{1b}[2J"]).messages.contains('\u{1b}'));
    assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 1);
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let folder = Folder::with_squares();
    let text = "# Keep the front\n\n  SELECT  -front \ndelete\nselect *\nrename Tür #1\n";
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    let forms: [Vec<u8>; 5] = [
        text.trim_end().into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        text.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let run_script = |bytes: &[u8]| {
        folder.write("steps.txt", bytes);
        folder.run("edit a.obj -o b.pluck --script steps.txt")
    };
    for form in forms {
        run_script(&form).assert_success();
        assert_eq!(names(&folder.json("info b.pluck --list")["items"]), ["Tür #1"]);
    }
    run_script(b"select *\r\nrename T\xfcr").assert_says(2, "steps.txt:2").assert_says(2, "UTF-8");
}

#[test]
fn the_help_lists_steps_with_examples() {
    let help = Folder::with(&[]).output("edit --help");
    assert!(
        ["reparent PATH", "Example: rotate y 90", "triangles<100"].iter().all(|part| help.contains(part))
    );
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;
    let folder = Folder::with_squares();
    let script = format!("add sphere\n{}", "select *\nduplicate\n".repeat(11));
    folder.write("steps.txt", script);
    let files =
        || Vec::from_iter(fs::read_dir(folder.root()).unwrap().map(|entry| entry.unwrap().file_name()));
    for (signal, number) in [("-INT", 2), ("-TERM", 15)] {
        let mut child =
            crate::pluck(folder.root(), "edit a.obj -o b.obj --script steps.txt").spawn().unwrap();
        while files().len() == 2 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        crate::signal(signal, child.id());
        assert_eq!((child.wait().unwrap().signal(), files().len()), (Some(number), 2), "{:?}", files());
    }
}

#[test]
fn export_options_are_flags_of_convert_and_edit_and_only_for_gltf() {
    let folder = Folder::with_squares();
    for line in [
        "convert a.obj -o b.gltf --meshopt --texture-format webp",
        "edit a.obj -o b.gltf --do reload --meshopt --max-texture-size 64",
    ] {
        folder.output(line);
        assert!(folder.text("b.gltf").contains("EXT_meshopt_compression"));
        assert_eq!(folder.json("info b.gltf")["triangles"], 4);
        fs::remove_file(folder.path("b.gltf")).unwrap();
    }
    folder.run("convert a.obj -o b.obj --meshopt").assert_says(2, ".glb and .gltf only");
}
