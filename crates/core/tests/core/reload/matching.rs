use super::*;
use crate::write::random;
use Solid::*;

#[test]
fn an_unchanged_file_changes_nothing_but_the_origins() {
    for seed in 0..60 {
        let (mut scene, mut rng) = (imported(random::model(seed)), fastrand::Rng::with_seed(seed));
        scene.nodes.iter_mut().for_each(|node| node.local = random::transform(&mut rng) * node.local);
        let reloaded = reload(&scene, imported(random::model(seed)));
        assert_eq!(summary(&reloaded), "+ - ~ ?", "seed {seed}");
        assert_eq!(reloaded.kept, Vec::from_iter((0..scene.nodes.len()).map(Some)));
        for (before, mut after) in scene.nodes.iter().zip(reloaded.model.nodes) {
            assert_ne!(std::mem::replace(&mut after.origin, before.origin.clone()), before.origin);
            assert_eq!(*before, after);
            if let (Some(before), Some(after)) = (&before.shape, &after.shape) {
                assert!(Arc::ptr_eq(&before.mesh, &after.mesh));
                assert!(before.materials.iter().zip(&after.materials).all(|(a, b)| Arc::ptr_eq(a, b)));
            }
        }
    }
}

#[test]
fn an_unedited_scene_gets_all_the_geometry_of_any_new_file() {
    let placed = |model: &Model| {
        let mut centers = centers(model);
        centers.sort_by(|a, b| a.partial_cmp(b).unwrap());
        centers
    };
    for seed in 0..300 {
        let (scene, fresh) = (imported(random::model(seed)), imported(random::model(seed + 1)));
        let reloaded = reload(&scene, fresh.clone());
        assert_eq!(placed(&reloaded.model), placed(&fresh), "seed {seed}");
        assert_eq!(summary(&reload(&reloaded.model, imported(fresh))), "+ - ~ ?", "seed {seed}");
    }
}

#[test]
fn an_insertion_that_renumbers_the_rest_does_not_move_edits_to_other_objects() {
    let mut scene =
        file(&[("G1/Mesh1", at(Cube, 0.0)), ("G2/Mesh2", at(Cube, 5.0)), ("G3/Mesh3", at(Cube, 10.0))]);
    scene.nodes[3].local = shift(0.0, 7.0);
    scene.nodes[6].hidden = true;
    let fresh = file(&[
        ("G1/Mesh1", at(Cube, -5.0)),
        ("G2/Mesh2", at(Cube, 0.0)),
        ("G3/Mesh3", at(Cube, 5.0)),
        ("G4/Mesh4", at(Cube, 10.0)),
    ]);
    let reloaded = reload(&scene, fresh.clone());
    assert_eq!(summary(&reloaded), "+Mesh1 - ~ ?");
    assert_eq!(paths(&reloaded.model), paths(&fresh));
    assert_eq!(centers(&reloaded.model), [[-5.0, 0.0], [0.0, 0.0], [5.0, 7.0], [10.0, 0.0]]);
    assert!(reloaded.model.nodes[8].hidden);
}

#[test]
fn objects_that_are_renumbered_and_reshaped_are_matched_by_place_and_doubted() {
    let mut scene = file(&[("Mesh1", at(Cube, 0.0)), ("Mesh2", at(Cube, 5.0)), ("Mesh3", at(Cube, 10.0))]);
    scene.nodes[2].local = shift(0.0, 7.0);
    let fresh = file(&[
        ("Mesh1", at(Plane, -5.0)),
        ("Mesh2", sized(Sphere, 0.0, 1.1)),
        ("Mesh3", sized(Sphere, 5.0, 1.1)),
        ("Mesh4", sized(Sphere, 10.0, 1.1)),
    ]);
    let reloaded = reload(&scene, fresh);
    assert_eq!(summary(&reloaded), "+Mesh1 - ~Mesh1,Mesh2,Mesh3 ?Mesh1,Mesh2,Mesh3");
    assert_eq!(centers(&reloaded.model), [[-5.0, 0.0], [0.0, 0.0], [5.0, 7.0], [10.0, 0.0]]);
}

#[test]
fn a_chosen_name_follows_an_object_wherever_it_goes() {
    let scene = file(&[("Table", at(Cube, 0.0)), ("Lamp", at(Sphere, 5.0))]);
    let reloaded = reload(&scene, file(&[("Rug", sized(Cylinder, 0.0, 1.1)), ("Table", at(Cylinder, 20.0))]));
    assert_eq!(summary(&reloaded), "+Rug -Lamp ~Table ?");
    assert_eq!(reloaded.kept, [Some(0), None, Some(1)]);
}

#[test]
fn a_numbered_object_that_was_moved_is_known_by_its_form() {
    let scene = file(&[("Mesh1", at(Cube, 0.0)), ("Mesh2", at(Sphere, 5.0))]);
    let reloaded = reload(&scene, file(&[("Mesh1", at(Sphere, 40.0))]));
    assert_eq!(
        (summary(&reloaded), reloaded.kept),
        ("+ -Mesh1 ~Mesh2 ?Mesh2".into(), vec![Some(0), Some(2)])
    );
}

#[test]
fn problems_point_at_the_new_scene() {
    use pluck_core::model::{Problem, ProblemKind};
    let mut scene = file(&[("Table", at(Cube, 0.0))]);
    scene.nodes.insert(1, Node::new("Mine", Some(0), None));
    let mut fresh = file(&[("Table", at(Cube, 0.0))]);
    fresh.problems.push(Problem::new(ProblemKind::Malformed, "room.obj", None, "bad"));
    fresh.problems[0].node = Some(1);
    assert_eq!(reload(&scene, fresh).model.problems[0].node, Some(2));
}

#[test]
fn many_like_objects_survive_an_insertion_and_a_change_to_all() {
    let row = |first: i32, size| {
        let cube = |x: i32| {
            Node::new(format!("Mesh{}", x - first), Some(0), Some(sized(Cube, f64::from(x) * 3.0, size)))
        };
        imported(Model::of(
            [Node::new("room.obj", None, None)].into_iter().chain((first..3000).map(cube)).collect(),
        ))
    };
    let expected: Vec<_> = [Some(0), None].into_iter().chain((1..=3000).map(Some)).collect();
    assert!(reload(&row(0, 1.0), row(-1, 1.0)).kept == expected);
    assert!(reload(&row(0, 1.0), row(-1, 1.05)).kept == expected);
}
