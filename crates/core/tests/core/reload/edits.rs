use Solid::*;
use pluck_core::asset::{Color, Factor};

use super::*;

fn room() -> Model {
    file(&[("Table", at(Cube, 0.0)), ("Lamp", at(Sphere, 5.0)), ("Rug", at(Plane, 10.0))])
}

fn rebuilt_room() -> Model {
    file(&[("Table", at(Cylinder, 0.0)), ("Lamp", at(Cube, 5.0)), ("Rug", at(Plane, 10.0))])
}

fn paint(color: [f32; 3], roughness: f32) -> Material {
    let mut material = Material::named("Paint");
    material.color = Color::Srgb(color);
    material.factors[Factor::Roughness] = roughness / 100.0;
    material
}

#[test]
fn moves_names_flags_groups_and_order_are_kept() {
    let [root, mut table, mut lamp, rug] = room().nodes.try_into().unwrap();
    table.name = "Desk".into();
    table.parent = Some(3);
    table.local = shift(0.0, 2.0);
    lamp.parent = Some(3);
    lamp.locked = true;
    let added = Node::new("Added", Some(0), Some(at(Cube, 30.0)));
    let scene = Model::of(vec![root, rug, added, Node::new("Office", None, None), lamp, table]);
    let reloaded = reload(&scene, rebuilt_room());
    assert_eq!((summary(&reloaded), paths(&reloaded.model)), ("+ - ~Lamp,Desk ?".into(), paths(&scene)));
    assert_eq!(centers(&reloaded.model), centers(&scene));
    assert!(reloaded.model.nodes[4].locked && reloaded.model.nodes[2] == scene.nodes[2]);
    assert_eq!(shape_of(&reloaded.model, 5), &at(Cylinder, 0.0));
}

#[test]
fn a_deletion_lasts_through_several_reloads_and_a_save() {
    let mut scene = room();
    scene.nodes.remove(2);
    let reloaded = reload(&scene, rebuilt_room());
    assert_eq!(summary(&reloaded), "+ - ~Table ?Lamp");
    let reopened = round_trip(&reloaded.model, "a.pluck");
    assert_eq!(paths(&reload(&reopened, room()).model), ["room.obj", "Table", "Rug"]);
}

#[test]
fn duplicates_follow_their_original_and_share_its_mesh() {
    let mut scene = room();
    let mut copy = scene.nodes[1].clone();
    copy.name = "Table copy".into();
    copy.local = shift(0.0, 3.0);
    scene.nodes.push(copy);
    let model = reload(&scene, rebuilt_room()).model;
    assert!(Arc::ptr_eq(&shape_of(&model, 1).mesh, &shape_of(&model, 4).mesh));
    assert_eq!((shape_of(&model, 4), centers(&model)), (&at(Cylinder, 0.0), centers(&scene)));
}

#[test]
fn an_edited_mesh_is_never_overwritten_or_removed() {
    let mut scene = room();
    for node in &mut scene.nodes[1..] {
        node.shape = node.shape.as_ref().map(ops::flip_faces);
    }
    let reloaded = reload(&scene, file(&[("Table", at(Cylinder, 0.0)), ("Rug", at(Plane, 10.0))]));
    assert_eq!(summary(&reloaded), "+ - ~ ?Table,Lamp");
    assert!((1..4).all(|node| shape_of(&reloaded.model, node) == shape_of(&scene, node)));
}

#[test]
fn a_removed_object_leaves_a_group_for_what_the_user_put_in_it() {
    let mut scene = file(&[("Shelf/Box", at(Cube, 0.0)), ("Table", at(Cube, 5.0)), ("Rug", at(Plane, 10.0))]);
    scene.nodes[3].local = shift(0.0, 2.0);
    scene.nodes.insert(4, Node::new("Vase", Some(3), Some(at(Sphere, 5.0))));
    let reloaded = reload(&scene, file(&[("Rug", at(Plane, 10.0))]));
    assert_eq!(summary(&reloaded), "+ -Box,Table ~ ?");
    assert_eq!(paths(&reloaded.model), ["room.obj", "Table", "Table/Vase", "Rug"]);
    assert_eq!(centers(&reloaded.model), [[5.0, 2.0], [10.0, 0.0]]);
}

#[test]
fn additions_go_into_every_copy_of_their_group_and_move_with_it() {
    let mut scene = file(&[("Set/Chair", at(Cube, 0.0))]);
    let (mut group, mut chair) = (scene.nodes[1].clone(), scene.nodes[2].clone());
    group.local = shift(0.0, 4.0);
    chair.parent = Some(3);
    scene.nodes.extend([group, chair]);
    let reloaded = reload(&scene, file(&[("Set/Chair", at(Cube, 0.0)), ("Set/Stool", at(Sphere, 2.0))]));
    assert_eq!(summary(&reloaded), "+Stool,Stool - ~ ?");
    assert_eq!(centers(&reloaded.model), [[0.0, 0.0], [2.0, 0.0], [0.0, 4.0], [2.0, 4.0]]);
}

#[test]
fn the_files_moves_and_regrouping_add_to_the_users() {
    let objects = [
        ("A/Box", at(Cube, 0.0)),
        ("A/Ball", at(Sphere, 3.0)),
        ("B/Can", at(Cylinder, 6.0)),
        ("B/Mat", at(Plane, 9.0)),
    ];
    let mut scene = file(&objects);
    scene.nodes[3].local = shift(0.0, 1.0);
    let mut regrouped = objects.clone();
    regrouped[1].0 = "B/Ball";
    let mut fresh = file(&regrouped);
    fresh.nodes[3].local = shift(100.0, 0.0);
    fresh.nodes[4].local = shift(0.0, 10.0);
    let model = reload(&scene, imported(fresh)).model;
    assert_eq!(paths(&model), ["room.obj", "A", "A/Box", "B", "B/Ball", "B/Can", "B/Mat"]);
    assert_eq!(centers(&model), [[0.0, 0.0], [103.0, 11.0], [106.0, 0.0], [109.0, 0.0]]);
}

#[test]
fn materials_follow_the_file_except_where_the_user_changed_them() {
    let (white, red, blue) = ([1.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]);
    let painted = |kind, material: Material| {
        file(
            &[("Plain", 0.0), ("Recoloured", 5.0), ("Assigned", 10.0)]
                .map(|(name, x)| (name, with_material(at(kind, x), material.clone()))),
        )
    };
    let mut scene = painted(Cube, paint(white, 1.0));
    scene.nodes[2].shape = Some(with_material(shape_of(&scene, 2).clone(), paint(red, 1.0)));
    scene.nodes[3].shape = Some(with_material(shape_of(&scene, 3).clone(), Material::named("Steel")));
    for kind in [Cube, Sphere] {
        let model = reload(&scene, painted(kind, paint(blue, 9.0))).model;
        let used = [1, 2, 3].map(|node| Material::clone(shape_of(&model, node).material(0)));
        assert_eq!(used, [paint(blue, 9.0), paint(red, 9.0), Material::named("Steel")]);
    }
}

#[test]
fn another_import_of_the_same_file_is_left_alone() {
    let mut scene = room();
    scene.nodes.extend(room().nodes.into_iter().map(|mut node| {
        node.parent = node.parent.map(|parent| parent + 4);
        node
    }));
    assert_eq!(reload(&scene, rebuilt_room()).model.nodes[4..], scene.nodes[4..]);
}
