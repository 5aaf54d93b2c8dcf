use egui::PointerButton::Primary;
use egui::{Event, Key, vec2};
use glam::DVec3;
use pluck_core::format::{self, Progress};

use super::blocks::*;
use super::driver::*;

#[test]
fn a_new_user_furnishes_a_building_saves_reopens_and_exports() {
    let building: [Block; 3] = [
        ("Floor", [0.0, -0.1, 0.0], [10.0, 0.2, 10.0]),
        ("Table", [0.0, 0.4, 0.0], [1.5, 0.8, 1.5]),
        ("Wall", [0.0, 1.5, -4.9], [10.0, 3.0, 0.2]),
    ];
    let mut driver = Driver::showing(&obj(&building), 1.0);
    driver.look(DVec3::new(0.0, 9.0, 11.0), DVec3::ZERO);
    driver.write("chair.obj", obj(&[("Chair", [0.0, 50.0, 0.0], [50.0, 100.0, 50.0])]));
    driver.menu(&["File", "Import…"]);
    driver.enter_path("chair.obj");
    driver.tap("Keep proportions");
    driver.set("Scale X", "0.01");
    driver.set("Position X", "2");
    driver.press(NONE, Key::End);
    assert!(driver.bounds("Chair").center().abs_diff_eq(DVec3::new(2.0, 0.5, 0.0), 1e-9));

    for (x, z) in [("0", "2"), ("-2", "0"), ("0", "-2")] {
        driver.press(CTRL, Key::D);
        driver.set("Position X", x);
        driver.set("Position Z", z);
    }
    driver.click_row(NONE, "chair.obj");
    driver.click_row(SHIFT, "chair.obj 4");
    driver.press(CTRL, Key::G);
    driver.press(NONE, Key::F2);
    driver.enter("Chairs");
    driver.click_on(NONE, "Wall");
    driver.press(NONE, Key::Delete);
    assert_eq!(driver.editor().title(), "scene.obj* - Pluck");
    driver.press(CTRL, Key::S);
    driver.enter_path("room");
    assert_eq!(driver.editor().title(), "room.pluck - Pluck");

    let (outline, camera) = (driver.outline(), driver.camera());
    ["scene.obj", "chair.obj"].into_iter().for_each(|name| std::fs::remove_file(driver.path(name)).unwrap());
    let mut tomorrow = Driver::launch(driver.folder.clone(), 1.0, vec![driver.path("room.pluck")]);
    assert_eq!((tomorrow.outline(), tomorrow.camera()), (outline, camera));
    tomorrow.tap("Hide Table");
    tomorrow.menu(&["File", "Export…"]);
    assert!(tomorrow.shows("1 hidden object will be left out"));
    tomorrow.tap("Export…");
    tomorrow.enter_path("room.obj");
    let exported = format::read(&tomorrow.path("room.obj"), &Progress::default()).unwrap();
    let objects = exported.nodes.iter().enumerate().filter_map(|(index, node)| {
        Some((*exported.path(index).get(1)?, node.shape.as_ref()?.mesh.bounds().center()))
    });
    let objects: Vec<_> =
        objects.map(|(top, center)| (top, (center * 10.0).round().as_ivec3().to_array())).collect();
    assert_eq!(
        objects,
        [
            ("scene.obj", [0, -1, 0]),
            ("Chairs", [20, 5, 0]),
            ("Chairs", [0, 5, 20]),
            ("Chairs", [-20, 5, 0]),
            ("Chairs", [0, 5, -20])
        ]
    );
}

#[test]
fn the_move_handle_drags_snaps_cancels_and_never_picks() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Middle");
    driver.press(NONE, Key::W);
    let (start, handle) = (driver.bounds("Middle").center(), driver.on("Middle") + vec2(55.0, 0.0));
    driver.click(NONE, handle);
    assert!(driver.selected() == "Middle" && !driver.session().has_unsaved_work());

    driver.hover(handle).button(Primary, true).hover(handle + vec2(40.0, 25.0));
    assert!(
        driver.on("Middle").distance(handle - vec2(15.0, 0.0)) < 3.0,
        "it follows the pointer, along X only"
    );
    driver.press(NONE, Key::Escape);
    driver.button(Primary, false);
    assert!(driver.bounds("Middle").center() == start && driver.selected() == "Middle");

    driver.drag(Primary, CTRL, &[handle, handle + vec2(30.0, 0.0), handle + vec2(100.0, 9.0)]);
    assert_eq!(driver.bounds("Middle").center(), start + DVec3::X * 2.0);
    driver.press(NONE, Key::Escape);
    driver.menu(&["Edit", "Undo move"]);
    assert!(
        driver.bounds("Middle").center() == start
            && driver.selected() == "Middle"
            && !driver.session().has_unsaved_work()
    );
    driver.press(CTRL, Key::Y);
    assert_ne!(driver.bounds("Middle").center(), start);
}

#[test]
fn the_rotate_and_scale_handles_work_about_the_centre_in_either_axes() {
    let mut driver = Driver::showing(&obj(&[("Plank", [1.0, 0.5, 0.0], [2.0, 0.4, 0.4])]), 1.0);
    driver.click_on(NONE, "Plank");
    let (center, at) = (driver.bounds("Plank").center(), driver.on("Plank"));
    driver.press(NONE, Key::E);
    driver.drag(Primary, CTRL, &[0.8, 1.5, 2.35].map(|angle: f32| at + egui::Vec2::angled(-angle) * 84.0));
    assert_near(driver.bounds("Plank").size(), [0.4, 2.0, 0.4], 1e-12);

    driver.press(NONE, Key::R);
    let upwards = [at - vec2(0.0, 50.0), at - vec2(0.0, 100.0)];
    driver.drag(Primary, CTRL, &upwards);
    assert_near(driver.bounds("Plank").size(), [0.4, 4.0, 0.4], 1e-9);
    driver.set("Rotation Z", "45");
    driver.press(NONE, Key::X);
    driver.drag(Primary, CTRL, &[at + vec2(40.0, -40.0), at + vec2(20.0, -20.0)]);
    let size = driver.scene().oriented_box(driver.id("Plank")).unwrap().size();
    assert_near(size, [2.0, 0.4, 0.4], 1e-9);
    assert_near(driver.bounds("Plank").center(), center, 1e-9);
}

#[test]
fn the_inspector_edits_many_objects_and_a_drag_is_one_step() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Left");
    driver.click_on(SHIFT, "Right");
    driver.set("Position Y", "2,5");
    let field = driver.widget("Position X");
    driver.drag(Primary, NONE, &[field, field + vec2(15.0, 0.0), field + vec2(30.0, 0.0)]);
    let [left, right] = ["Left", "Right"].map(|name| driver.bounds(name).center());
    assert!(left.y == 2.5 && right.y == 2.5 && left.x > -3.0 && (right.x - left.x - 6.0).abs() < 1e-9);
    driver.press(CTRL, Key::Z);
    assert_eq!(driver.bounds("Left").center(), DVec3::new(-3.0, 2.5, 0.0));

    driver.set("Opacity of No material", "40");
    let material = |driver: &Driver, name| driver.shape(name).materials[0].clone();
    assert_eq!(["Left", "Right", "Wall"].map(|name| material(&driver, name).opacity), [0.4, 0.4, 1.0]);
    driver.tap("Colour of Custom");
    let on_top =
        |memory: &egui::Memory| memory.area_rect(memory.areas().top_layer_id(egui::Order::Foreground)?.id);
    let palette = driver.harness.ctx.memory(on_top).unwrap().center();
    driver.drag(Primary, NONE, &[palette, palette + vec2(20.0, 20.0)]);
    driver.press(NONE, Key::Escape);
    assert!(
        material(&driver, "Left").color != material(&driver, "Wall").color
            && driver.session().document().undo_label() == Some("Colour")
    );
    driver.click_row(NONE, "Wall");
    driver.menu(&["Object", "Assign material…", "Assign Custom"]);
    assert_eq!(material(&driver, "Wall"), material(&driver, "Left"));
}

#[test]
fn visiting_a_field_changes_nothing() {
    let mut driver = Driver::showing(&obj(&[("Odd", [0.123_456_789, 0.0, 0.0], [1.0; 3])]), 1.0);
    driver.click_on(NONE, "Odd");
    driver.menu(&["Position X", "Opacity of No material", "Scale Y"]);
    driver.press(NONE, Key::Enter);
    assert!(!driver.session().has_unsaved_work());
}

#[test]
fn the_clipboard_solids_and_mesh_commands_are_wired_up() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Left");
    driver.send(Event::Cut).send(Event::Paste("Left".into())).send(Event::Paste("Left".into()));
    driver.menu(&["Object", "Add", "Sphere"]);
    assert_eq!(
        driver.outline(),
        "scene.obj, .Stack, ..Middle, ..Behind, .Right, .Wall, Left, Left 2, Sphere"
    );
    driver.click_row(NONE, "Stack");
    for (item, step) in [
        ("Join", "Join"),
        ("Flip faces", "Flip faces"),
        ("Recompute normals", "Recompute normals"),
        ("Split by loose parts", "Split"),
    ] {
        driver.menu(&["Mesh", item]);
        assert_eq!(driver.session().document().undo_label(), Some(step));
    }
    assert_eq!(driver.selected(), "Middle Middle 2");
}

#[test]
fn an_import_is_converted_by_one_undoable_step() {
    let mut driver = Driver::row();
    driver.drop_file(driver.write("post.obj", obj(&[("Post", [0.0, 0.0, 1000.0], [100.0, 100.0, 2000.0])])));
    driver.menu(&["Convert…", "It was made in", "Millimetres", "Z up", "Convert"]);
    assert!(driver.bounds("Post").max.abs_diff_eq(DVec3::new(0.05, 2.0, 0.05), 1e-12));
    driver.menu(&["Edit", "Undo convert"]);
    driver.menu(&["Edit", "Undo import"]);
    assert!(!driver.session().has_unsaved_work());
}

#[test]
fn entering_the_shown_value_lines_the_others_up_with_it() {
    let mut driver = Driver::row();
    driver.click_on(NONE, "Middle");
    driver.click_on(SHIFT, "Left");
    driver.set("Position Z", "0");
    assert_eq!(driver.bounds("Middle").center(), DVec3::ZERO);
}

#[test]
fn the_hub_slides_across_the_view_and_scales_evenly() {
    let mut driver = Driver::row();
    driver.press(NONE, Key::Num7);
    driver.click_on(NONE, "Right");
    driver.press(NONE, Key::W);
    let (from, to) = (driver.on("Right"), driver.on("Right") + vec2(20.0, 80.0));
    driver.drag(Primary, NONE, &[from, to]);
    assert!(driver.on("Right").distance(to) < 1.0 && driver.bounds("Right").center().y.abs() < 1e-9);
    driver.press(NONE, Key::R);
    driver.drag(Primary, CTRL, &[to, to + vec2(100.0, 0.0)]);
    assert!(driver.bounds("Right").size().abs_diff_eq(DVec3::splat(2.0), 1e-9));
}

#[test]
fn fields_say_mixed_where_the_selected_nodes_differ() {
    use egui_kittest::kittest::Queryable;
    let mut driver = Driver::row();
    driver.click_on(NONE, "Left");
    driver.set("Rotation Z", "30");
    driver.set("Opacity of No material", "40");
    driver.click_on(SHIFT, "Right");
    let values = |driver: &Driver| {
        let fields =
            ["Position X", "Position Y", "Rotation X", "Rotation Z", "Scale X", "Opacity of All of them"];
        fields.map(|field| driver.harness.get_by_label(field).value().unwrap())
    };
    assert_eq!(values(&driver), ["mixed", "0", "0°", "mixed", "1", "mixed"]);
    driver.set("Rotation Z", "0");
    driver.set("Opacity of All of them", "100%");
    assert_eq!(values(&driver), ["mixed", "0", "0°", "0°", "1", "100%"]);
}

#[test]
fn a_huge_edit_is_made_by_a_job_and_its_picture_comes_a_frame_later() {
    let specks = "o speck\nv 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nf -3 -2 -1\n".repeat(20_000);
    let mut driver = Driver::showing(&specks, 1.0);
    driver.press(CTRL, Key::A);
    driver.rest();
    let before = driver.work();
    driver.harness.input_mut().events.push(key_event(NONE, Key::Delete, true));
    driver.step();
    assert!(driver.scene().totals().objects > 0, "a job makes the edit");
    let job = driver.workspace().jobs.first(pluck_core::workspace::Lane::Foreground);
    assert!(job.is_some_and(|job| job.is_large_edit), "keys wait for it");
    assert!(driver.workspace().finish_job(pluck_core::workspace::Lane::Foreground, std::time::Duration::MAX));
    driver.step();
    assert!(driver.scene().totals().objects == 0 && driver.work() == before);
    driver.step();
    assert!(driver.work() != before);
}
