//! Material libraries.

use pluck_core::asset::{Factor, MapSlot, Material, Remainder};
use pluck_core::glam::Vec2;

use super::*;

fn model_with(library: &str) -> Model {
    let text = format!("mtllib scene.mtl\n{QUAD}usemtl m\nf 1 2 3\nusemtl\nf 1 2 3\n");
    let folder = Folder::new().with("scene.obj", text).with("scene.mtl", format!("newmtl m\n{library}"));
    folder.with("a tile.png", tile()).read("scene.obj").unwrap()
}

fn material(library: &str) -> Arc<Material> {
    first_shape(&model_with(library)).materials[0].clone()
}

fn colors(model: &Model) -> Vec<[f32; 3]> {
    model.materials().map(|material| material.color.srgb()).collect()
}

#[test]
fn colours_and_numbers_are_read_and_the_rest_is_kept() {
    let read = material("\tkd 0.5\rKs 0,25 0,5 1 # shiny\r\nKe 17 12 4\nNs 96\nillum 2\nPr  0.5");
    assert_eq!(
        (read.color.srgb(), read.glow(), read.factor(Factor::Roughness)),
        ([0.5; 3], [17.0, 12.0, 4.0], 0.5)
    );
    let Remainder::Phong(stated) = &read.remainder else { panic!("{read:?}") };
    assert_eq!((stated.specular, stated.shininess), ([0.25, 0.5, 1.0], 96.0));
    assert_eq!(stated.statements, ["illum 2", "Pr 0.5"]);
    assert_eq!(material("Kd 255 51 0").color.srgb(), [1.0, 0.2, 0.0]);
    assert_eq!(material("map_Kd a tile.png").color.srgb(), [1.0; 3]);
}

#[test]
fn d_wins_over_tr() {
    for (lines, opacity) in [
        ("d 0.5\nTr 0.25", 0.5),
        ("Tr 0.25\nd 1", 1.0),
        ("Tr 0.25", 0.75),
        ("Tr 1", 1.0),
        ("d -halo 0.5", 0.5),
        ("d 0", 0.0),
    ] {
        assert_eq!(material(lines).opacity, opacity, "{lines}");
    }
}

#[test]
fn a_model_that_would_be_invisible_is_shown() {
    let folder = Folder::new().with("a.obj", format!("mtllib a.mtl\n{QUAD}usemtl m\nf 1 2 3\n"));
    let model = folder.with("a.mtl", "newmtl m\nd 0\n").read("a.obj").unwrap();
    assert_eq!(first_shape(&model).materials[0].opacity, 1.0);
    assert_problems(&model, &[(None, "fully transparent")]);
}

#[test]
fn a_bad_line_costs_only_itself() {
    let model = model_with("Ks red\nKe spectral sun.rfl\nNs 1.#QNAN\nKd 0 1 0\n");
    assert_eq!(colors(&model)[0], [0.0, 1.0, 0.0]);
    assert_problems(&model, &[(Some(2), "no readable value"), (Some(3), "not an RGB colour")]);
    assert!(model.problems[0].file.ends_with("scene.mtl") && model.problems[0].count == 2);
}

#[test]
fn map_options_stand_before_or_after_the_name() {
    let read = material(
        "map_Kd -s 2 3 -o -0.5 0 0 -mm 0 1 -clamp on a tile.png\nbump \"a tile.png\" -bm 0.25\nmap_Ks a tile.png # gloss",
    );
    let (color, bump) = (read.color_map().unwrap(), read.own_map(MapSlot::Normal).unwrap());
    assert_eq!(
        (color.layout.scale, color.layout.offset, color.layout.is_clamped()),
        (Vec2::new(2.0, 3.0), Vec2::new(-0.5, 0.0), true)
    );
    assert_eq!(
        (&*color.remainder.options, bump.strength, &*read.maps[2].remainder.keyword),
        ("-mm 0 1", 0.25, "map_Ks")
    );
    assert!(read.maps.iter().all(|map| map.path == "a tile.png" && map.image.is_some()));
}

#[test]
fn a_solid_colour_image_named_as_the_opacity_cuts_no_holes() {
    assert_eq!(material("map_Kd a tile.png\nmap_d a tile.png").cutoff(), None);
}

#[test]
fn one_line_may_name_several_libraries() {
    let faces = format!("{QUAD}usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n");
    for (line, first, second) in [
        ("a.mtl b.mtl", "a.mtl", "b.mtl"),
        ("my a.mtl lib/my b.MTL", "my a.mtl", "lib/my b.mtl"),
        ("a.mat b.mat", "a.mat", "b.mat"),
        ("\"a 1.mtl\" \"b.mtl\" # both", "a 1.mtl", "b.mtl"),
    ] {
        let folder = Folder::new()
            .with(first, "newmtl a\nKd 1 0 0")
            .with(second, "newmtl b\nKd 0 0 1\nnewmtl a\nKd 0 0 0");
        let model = folder.with("scene.obj", format!("mtllib {line}\n{faces}")).read("scene.obj").unwrap();
        assert_eq!(colors(&model), [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]], "{line}");
        assert_problems(&model, &[]);
    }
}

#[test]
fn names_match_exactly_first_and_loosely_second() {
    let library =
        b"newmtl Material #1\nKd .1\nnewmtl Material #2\nKd .2\nnewmtl Old_Oak\nKd .3\nnewmtl gr\xfcn\nKd .4";
    let uses = ["Material #2", "old oak # comment", "grün", "Material #3", "(null)"]
        .map(|name| format!("usemtl {name}\nf 1 2 3\n"));
    let folder =
        Folder::new().with("a.mtl", library).with("a.obj", format!("mtllib a.mtl\n{QUAD}{}", uses.concat()));
    let model = folder.open("a.obj");
    assert_eq!(colors(&model), [0.2, 0.3, 0.4, 0.8, 0.8].map(|grey| [grey; 3]));
    assert_problems(&model, &[(Some(12), "\"Material #3\" is not defined")]);
}

#[test]
fn a_library_renamed_with_its_model_is_found() {
    let folder = Folder::new().with("new.obj", format!("mtllib old.mtl\n{QUAD}usemtl m\nf 1 2 3\n"));
    let model = folder.with("new.mtl", "newmtl m\nKd 1 0 0").read("new.obj").unwrap();
    assert_eq!(colors(&model), [[1.0, 0.0, 0.0]]);
    assert_problems(&model, &[(Some(1), "new.mtl is used instead")]);
}

#[test]
fn objects_share_a_material_and_keep_the_name_of_a_missing_one() {
    let model = obj(format!("mtllib gone.mtl\n{QUAD}usemtl oak\no A\nf 1 2 3\no B\nf 1 2 3\n"));
    let used: Vec<_> = shapes(&model).map(|shape| &shape.materials[0]).collect();
    assert!(Arc::ptr_eq(used[0], used[1]) && used[0].name == "oak");
    assert_problems(&model, &[(Some(1), "gone.mtl not found; looked in")]);
}
