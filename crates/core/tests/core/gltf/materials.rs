//! Edits of materials from either format, and what becomes of them in files.

use std::sync::Arc;

use fastrand::Rng;
use pluck_core::asset::{AlphaMode, ColorFactor, Factor, MapSlot, Material, MaterialChange};
use pluck_core::document::Document;
use pluck_core::glam::DVec3;

use super::{Exported, document, select};
use crate::files::*;
use crate::models::*;
use crate::scenes::{self, find, panel, textured};

fn material_of(document: &Document, name: &str) -> Arc<Material> {
    document.scene().shape(find(document.scene(), name)).unwrap().material(0).clone()
}

fn edit(document: &mut Document, name: &str, change: MaterialChange) {
    let material = material_of(document, name);
    document.execute(document.plan_material_change(document.scene().nodes(), &[material], &change)).unwrap();
}

fn random_change(rng: &mut Rng) -> MaterialChange {
    let image = textured(|x, _| [x as u8, 100, 200, 255]).maps.remove(0).image;
    let slots: Vec<_> = MapSlot::ALL.iter().filter(|&&slot| slot != MapSlot::Opacity).collect();
    match rng.u8(..8) {
        0 | 1 => MaterialChange::Factor(*rng.choice(Factor::ALL).unwrap(), rng.f32() * 1.2),
        2 => MaterialChange::Color(rng.choice(ColorFactor::ALL).unwrap(), [rng.f32(), rng.f32(), rng.f32()]),
        3 => MaterialChange::DoubleSided(rng.bool()),
        4 => MaterialChange::Unlit(rng.bool()),
        5 => MaterialChange::AlphaMode(
            rng.choice([AlphaMode::Opaque, AlphaMode::Blend, AlphaMode::Cutout(0.3)]).unwrap(),
        ),
        _ => MaterialChange::Map(**rng.choice(&slots).unwrap(), image.filter(|_| rng.u8(..4) > 0)),
    }
}

#[test]
fn edited_materials_come_back_whole_from_a_project_and_look_the_same_from_a_glb() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut document = if seed % 2 == 0 {
            document()
        } else {
            scenes::document([panel("Body", 1.0, DVec3::ZERO, Material::named("oak"))])
        };
        (0..12).for_each(|_| edit(&mut document, "Body", random_change(&mut rng)));
        let (model, edited) = (document.scene().to_model(), material_of(&document, "Body"));
        let [project, glb] =
            ["a.pluck", "a.glb"].map(|name| shape(&round_trip(&model, name), "Body").material(0).clone());
        assert_eq!(project, edited, "seed {seed}");

        let is_idle = |factor| match factor {
            Factor::ClearcoatRoughness => edited.factor(Factor::Clearcoat) == 0.0,
            Factor::SheenRoughness => edited.color_of(ColorFactor::Sheen).linear() == [0.0; 3],
            _ => false,
        };
        for &factor in Factor::ALL.iter().filter(|&&factor| !is_idle(factor)) {
            assert!((glb.factor(factor) - edited.factor(factor)).abs() < 1e-5, "seed {seed}: {factor:?}");
        }
        for color in ColorFactor::ALL {
            let [ours, theirs] =
                [&edited, &glb].map(|material| glam::Vec3::from(material.color_of(color).linear()));
            assert!(ours.abs_diff_eq(theirs, 1e-5), "seed {seed}: {color:?}");
        }
        for &slot in MapSlot::ALL.iter().filter(|&&slot| edited.map(slot).is_some()) {
            assert!(glb.map(slot).is_some(), "seed {seed}: {slot:?}");
        }
        assert_eq!((glb.is_unlit, glb.is_double_sided), (edited.is_unlit, edited.is_double_sided));
    }
}

#[test]
fn mtl_keeps_metal_roughness_and_coat_and_says_what_it_cannot() {
    let mut document = scenes::document([panel("Body", 1.0, DVec3::ZERO, Material::named("oak"))]);
    let folder = Folder::new();
    let kept = [Factor::Metallic, Factor::Roughness, Factor::Clearcoat];
    for factor in kept.into_iter().chain([Factor::Iridescence]) {
        edit(&mut document, "Body", MaterialChange::Factor(factor, 0.9));
        edit(&mut document, "Body", MaterialChange::Factor(factor, 0.25));
    }
    let notes = folder.save(&document.scene().to_model(), "a.obj").notes;
    let back = material_of(&Document::new(folder.open("a.obj")), "Body");
    assert_eq!(kept.map(|factor| back.factor(factor)), [0.25; 3]);
    assert_eq!(notes, ["MTL files can't hold KHR_materials_iridescence"]);
}

#[test]
fn a_variant_keeps_its_edits_through_switches_and_is_exported_as_the_default() {
    let mut document = document();
    let switch = |document: &mut Document, name: Option<&str>| {
        document.execute(document.plan_variant(name)).unwrap();
        material_of(document, "Body")
    };
    assert_eq!(switch(&mut document, Some("Night")).name, "Red");
    edit(&mut document, "Body", MaterialChange::Factor(Factor::Roughness, 0.25));
    let default = switch(&mut document, None);
    assert!(
        default.name == "Skin"
            && default.variant_names().eq(["Night"])
            && !default.shows_variant(Some("Night"))
    );
    assert!(!Exported::of_scene(&document).notes.concat().contains("variant"));
    assert_eq!(switch(&mut document, Some("Night")).factor(Factor::Roughness), 0.25);

    let exported = Exported::of_scene(&document);
    assert_eq!(
        exported.json["extensions"]["KHR_materials_variants"]["variants"].as_array().unwrap().len(),
        1
    );
    assert!(exported.notes.concat().contains("becomes the default"));
    assert!(exported.list("materials").iter().all(|material| material["name"] != "Skin"));
}

#[test]
fn an_edit_reaches_all_users_or_the_selection_and_merging_joins_only_what_is_the_same() {
    let named = |name: &str, red| {
        let mut material = textured(|_, _| [red, 0, 0, 255]);
        material.name = name.into();
        material.maps[0].path = format!("{name}.png");
        panel(name, 1.0, DVec3::ZERO, material)
    };
    let mut document = scenes::document([named("a", 1), named("b", 1), named("c", 2)]);
    let names = |document: &Document| ["a", "b", "c"].map(|name| material_of(document, name).name.clone());
    for _ in 0..2 {
        document.execute(Ok(document.plan_merge_materials())).unwrap();
        assert_eq!((names(&document), document.undo_count()), (["a", "a", "c"].map(Into::into), 1));
    }

    select(&mut document, &["b"]);
    edit(&mut document, "b", MaterialChange::Name("all".into()));
    document
        .execute(document.plan_material_change(
            document.selected_subtrees(),
            &[material_of(&document, "b")],
            &MaterialChange::Name("own".into()),
        ))
        .unwrap();
    assert_eq!(names(&document), ["all", "own", "c"]);
    assert!((0..3).all(|_| document.undo()) && names(&document) == ["a", "b", "c"]);
}

#[test]
fn a_grey_roughness_map_leaves_the_metal_of_a_gltf_material_as_it_was() {
    let mut document = document();
    let mut exported_texel = |slot, texel: Option<[u8; 4]>| {
        let image = texel.and_then(|texel| textured(|_, _| texel).maps.remove(0).image);
        edit(&mut document, "Body", MaterialChange::Map(slot, image));
        let back = material_of(&Document::new(round_trip(&document.scene().to_model(), "a.glb")), "Body");
        back.map(MapSlot::Roughness).unwrap().map.decoded().unwrap().rgba()[1..3].to_vec()
    };
    assert_eq!(exported_texel(MapSlot::Roughness, Some([0, 10, 200, 255])), [10, 200]);
    assert_eq!(exported_texel(MapSlot::Roughness, Some([90; 4])), [90, 200]);
    assert_eq!(exported_texel(MapSlot::Metallic, Some([40; 4])), [90, 40]);
    assert_eq!(exported_texel(MapSlot::Roughness, None), [255, 40]);
}
