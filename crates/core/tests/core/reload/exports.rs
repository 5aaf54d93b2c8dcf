//! Sources on disk, and exports over them.

use std::fs;

use super::*;
use Solid::*;

fn write_room(path: &Path, lamp: Solid) {
    save(&file(&[("Table", at(Cube, 0.0)), ("Lamp", at(lamp, 5.0)), ("Rug", at(Plane, 10.0))]), path);
}

/// As another program would save the file again: without Pluck's comments, and with an addition.
fn rework(path: &Path, addition: &str) {
    let text = fs::read_to_string(path).unwrap();
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with('#')).chain([addition]).collect();
    fs::write(path, lines.join("\n")).unwrap();
}

#[test]
fn only_a_change_by_someone_else_is_offered() {
    for name in ["room.obj", "room.glb"] {
        let folder = Folder::new();
        let (path, project) = (folder.path(name), folder.path("a.pluck"));
        write_room(&path, Sphere);
        let scene = import(&path);
        assert_eq!((source(&scene).path(), source(&scene).change()), (&*path, None));

        write_room(&path, Cylinder);
        let offer = source(&scene).change();
        assert!(offer.is_some() && offer == source(&scene).change());
        assert_eq!(source(&reload(&scene, import(&path)).model).change(), None);

        save(&scene, &project);
        assert_eq!(source(&open(&project)).change(), offer);
        save(&open(&project), &path);
        assert_eq!(source(&scene).change(), None, "{name}");

        fs::write(&path, [fs::read(&path).unwrap(), b"\n".to_vec()].concat()).unwrap();
        assert!(source(&scene).change().is_some(), "{name}");

        fs::remove_file(&path).unwrap();
        assert_eq!(source(&scene).change(), None);
    }
}

#[test]
fn a_source_is_found_after_it_moved_with_the_project_and_through_a_link() {
    let top = Folder::new();
    let at = |name| top.path(name);
    ["old/models", "old/scenes"].into_iter().for_each(|folder| fs::create_dir_all(at(folder)).unwrap());
    write_room(&at("old/models/room.obj"), Sphere);
    save(&import(&at("old/models/room.obj")), &at("old/scenes/a.pluck"));
    fs::rename(at("old"), at("new")).unwrap();
    assert_eq!(source(&open(&at("new/scenes/a.pluck"))).path(), at("new/models/room.obj"));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(at("new/scenes"), at("link")).unwrap();
        assert!(source(&open(&at("link/a.pluck"))).path().ends_with("new/models/room.obj"));
    }
}

#[test]
fn edits_are_not_applied_twice_after_an_export_over_the_source() {
    for reworked in [false, true] {
        let folder = Folder::new();
        let path = folder.path("room.obj");
        write_room(&path, Sphere);
        let mut scene = import(&path);
        let mut copy = scene.nodes[1].clone();
        copy.name = "Table copy".into();
        copy.local = shift(0.0, 9.0);
        scene.nodes.extend([copy, Node::new("Mine", None, Some(at(Cylinder, -7.0)))]);
        scene.nodes[0].local = DAffine3::from_scale(DVec3::splat(2.0));
        scene.nodes[2].local = shift(0.0, 3.0);
        scene.nodes[3].hidden = true;
        save(&scene, &path);
        if reworked {
            rework(&path, "");
        }
        assert_eq!(source(&scene).change().is_some(), reworked);
        let reloaded = reload(&scene, import(&path));
        assert_eq!((paths(&reloaded.model), centers(&reloaded.model)), (paths(&scene), centers(&scene)));

        rework(&path, "o Peg\nv 50 1 0\nv 52 1 0\nv 51 3 0\nf -3 -2 -1");
        for scene in [&scene, &reloaded.model] {
            let reloaded = reload(scene, import(&path));
            let mut centers = centers(&reloaded.model);
            centers.retain(|&center| center != [51.0, 2.0]);
            assert_eq!((reloaded.added, centers), (vec!["Peg".to_owned()], super::centers(scene)));
        }
    }
}

#[test]
fn a_turn_on_the_spot_is_not_applied_twice_either() {
    let folder = Folder::new();
    let path = folder.path("room.obj");
    fs::write(&path, "o Wedge\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nf 1 2 3\n").unwrap();
    let mut scene = import(&path);
    scene.nodes[1].local = DAffine3::from_rotation_z(std::f64::consts::PI);
    save(&scene, &path);
    rework(&path, "");
    let model = reload(&scene, import(&path)).model;
    let first_corner =
        model.world_transforms()[1].transform_point3(shape_of(&model, 1).mesh.data().positions[0]);
    assert!(first_corner.abs_diff_eq(DVec3::new(1.0, 1.0, 0.0), 1e-9));
}
