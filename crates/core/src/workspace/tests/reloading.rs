//! Materials and textures through a reload.

use std::fs;

use super::*;
use crate::asset::{Factor, MapSlot};
use crate::workspace::watch;

fn paint(bench: &Bench, file: &str, grey: u8) {
    // Another size gives it another stamp, however coarse the clock is.
    image::GrayImage::from_pixel(1, grey.into(), [grey].into())
        .save_with_format(bench.path(file), image::ImageFormat::Bmp)
        .unwrap();
}

fn grey_of(bench: &Bench, object: &str) -> u8 {
    bench.material(object).map(MapSlot::Color).unwrap().map.decoded().unwrap().rgba()[0]
}

fn offered(bench: &mut Bench) -> Vec<String> {
    for _ in 0..4 {
        bench.workspace.suspect_sources();
        bench.settle();
        bench.now += watch::QUIET;
        bench.settle();
    }
    bench.workspace.changed_files().into_iter().map(|file| crate::text::file_name(file).to_string()).collect()
}

#[test]
fn each_value_follows_the_file_unless_it_was_edited() {
    let mut bench = Bench::row();
    bench.run("select wall; material oak");
    bench.run("select left; set-material roughness 0.3; select right; rename-material Walnut; select middle; colour #0000ff");
    bench.rewrite("scene.mtl", "Kd 0.6 0.4 0.2", "Kd 1 0 0\nPr 0.9");
    bench.rewrite("scene.mtl", "Kd 0.5 0.5 0.5", "Kd 0 1 0\nd 0.5");
    bench.run("reload");
    let look = |object| {
        let material = bench.material(object);
        (material.name.clone(), material.color.srgb(), material.factor(Factor::Roughness), material.opacity)
    };
    assert_eq!(look("Left"), ("oak".into(), [1.0, 0.0, 0.0], 0.3, 1.0));
    assert_eq!(look("Right"), ("Walnut".into(), [1.0, 0.0, 0.0], 0.9, 1.0));
    assert_eq!(look("Middle"), ("steel".into(), [0.0, 0.0, 1.0], 1.0, 0.5));
    assert_eq!(look("Wall"), ("oak".into(), [1.0, 0.0, 0.0], 0.9, 1.0));
}

#[test]
fn an_assigned_or_located_texture_is_followed_even_in_a_project() {
    let mut bench = Bench::row();
    bench.rewrite("scene.mtl", "Kd 0.5 0.5 0.5", "Kd 0 0 0\nmap_Kd lost.bmp");
    fs::create_dir(bench.path("far away")).unwrap();
    bench.run("reload");
    let files = ["chosen.bmp", "far away/lost.bmp"];
    files.iter().for_each(|file| paint(&bench, file, 10));
    let [chosen, folder] = ["chosen.bmp", "far away"].map(|name| bench.quoted(name));
    bench.attempt(&format!("select left; texture colour {chosen}; locate-textures {folder}"));
    assert_eq!(bench.material("Middle").color.srgb(), [1.0; 3]);
    bench.save_as("scene.pluck");

    let mut bench = bench.another(&["scene.pluck"]);
    assert!(offered(&mut bench).is_empty());
    files.iter().for_each(|file| paint(&bench, file, 20));
    assert_eq!(offered(&mut bench).len(), 2);
    bench.run("reload");
    assert_eq!([grey_of(&bench, "Left"), grey_of(&bench, "Middle")], [20, 20]);
    assert!(offered(&mut bench).is_empty());
}

#[test]
fn an_atlas_that_several_files_use_is_one_offer_by_its_name_and_one_undo_step() {
    let bench = Bench::row();
    paint(&bench, "atlas.bmp", 10);
    bench.rewrite("scene.mtl", "Kd 0.6 0.4 0.2", "map_Kd atlas.bmp");
    let copies = ["a.obj", "b.obj", "c.obj"];
    copies.iter().for_each(|copy| _ = fs::copy(bench.path("scene.obj"), bench.path(copy)).unwrap());
    let mut bench = bench.another(&copies);
    let sizes = |bench: &Bench| -> Vec<_> {
        let materials = bench.scene().materials_of(&bench.scene().nodes());
        materials.iter().filter_map(|material| Some(material.color_map()?.summary()?.size().1)).collect()
    };
    paint(&bench, "atlas.bmp", 20);
    assert_eq!(offered(&mut bench), ["atlas.bmp"]);
    bench.workspace.run(bench.workspace.reload_step());
    assert!(offered(&mut bench).is_empty());
    let outcomes = bench.workspace.take_outcomes();
    let titles = outcomes.iter().filter_map(|outcome| {
        if let Outcome::Found(_, summary) = outcome { summary.split(':').next() } else { None }
    });
    assert_eq!((titles.collect::<Vec<_>>(), sizes(&bench)), (vec!["Reloaded atlas.bmp"], vec![20]));
    bench.workspace.undo();
    assert!(sizes(&bench).iter().all(|&size| size == 10));
}

fn hinge() -> Bench {
    Bench::of_file("hinge.step", include_str!("../../../tests/samples/hinge.step"))
}

#[test]
fn edits_keep_their_sizes_when_a_file_changes_its_unit() {
    let mut bench = hinge();
    let pin = bench.bounds("pin");
    bench.run("select name:knuckle; flip; select name:pin; move 0,0,30");
    let knuckle = bench.bounds("knuckle");
    // The same numbers are now ten times as long.
    bench.rewrite("hinge.step", ".MILLI.", ".CENTI.");
    for _ in 0..2 {
        bench.run("reload");
        let moved = bench.bounds("pin");
        assert!(moved.min.abs_diff_eq(pin.min * 10.0 + glam::DVec3::Z * 30.0, 1e-6), "{moved:?}");
        assert!(bench.bounds("knuckle").size().abs_diff_eq(knuckle.size(), 1e-6));
        bench.rewrite("hinge.step", "ENDSEC;", "ENDSEC; ");
    }
}

#[test]
fn a_project_reloads_at_its_own_fineness() {
    let mut bench = hinge();
    bench.request(FileRequest::Fineness(crate::format::Fineness::Fine));
    assert!(bench.workspace.session.findings().is_empty());
    bench.save_as("hinge.pluck");
    let mut opened = bench.another(&["hinge.pluck"]);
    opened.rewrite("hinge.step", "ENDSEC;", "ENDSEC; ");
    opened.run("reload");
    assert_eq!(opened.scene().totals().triangles, bench.scene().totals().triangles);
    assert!(opened.scene().totals().triangles > hinge().scene().totals().triangles);
}

#[test]
fn a_measurement_on_a_reshaped_object_and_a_deleted_copy_that_moved_are_worth_a_look() {
    let mut bench = hinge();
    bench.run("measure distance 0,0,0 on hinge.step/hinge/pin to 1,0,0; select name:knuckle; delete");
    bench.rewrite("hinge.step", ".MILLI.", ".CENTI.");
    let doubts = bench.doubts_of_reload();
    assert!(
        doubts.contains("Distance: it is on an object") && doubts.contains("knuckle: it has changed"),
        "{doubts}"
    );
}
