//! STL and 3MF as a slicer needs them: in millimetres, upright, and in the right pieces.

use pluck_core::format::ExportOptions;
use pluck_core::glam::DVec3;

use super::plain_meshes::bounds;
use super::project::unpacked;
use super::*;

/// A part of 20 by 30 mm that is 100 mm high, as glTF would state it.
fn post() -> Model {
    let mut model = cubes_in([Material::named("")]);
    model.nodes[0].local = DAffine3::from_scale(DVec3::new(0.02, 0.1, 0.03));
    Model { metres_per_unit: Some(1.0), up: Some(UpAxis::Y), ..model }
}

#[track_caller]
fn assert_size(model: &Model, expected: [f64; 3]) {
    let size = bounds(model).size();
    assert!(size.abs_diff_eq(expected.into(), 1e-5), "{size}");
}

#[test]
fn stl_is_in_millimetres_with_z_up_and_comes_back_at_its_size() {
    let stl = round_trip(&post(), "a.stl");
    assert_size(&stl, [20.0, 30.0, 100.0]);
    assert_size(&round_trip(&stl, "a.glb"), [0.02, 0.1, 0.03]);
    assert_size(&round_trip(&stl, "a.3mf"), [20.0, 30.0, 100.0]);
    assert_size(&round_trip(&stl, "a.stl"), [20.0, 30.0, 100.0]);
}

#[test]
fn another_unit_and_up_axis_can_be_asked_for() {
    let folder = Folder::new();
    let options = ExportOptions { metres_per_unit: Some(0.01), up: Some(UpAxis::Y), ..Default::default() };
    for name in ["a.stl", "a.obj", "a.ply"] {
        format::write(&post(), &folder.path(name), &options, &Progress::default()).unwrap();
        assert_size(&folder.open(name), [2.0, 10.0, 3.0]);
    }
    assert_eq!(folder.open("a.stl").up, Some(UpAxis::Y));
}

#[test]
fn what_belongs_together_is_one_build_item_with_named_parts() {
    let scene = |is_grouped: bool, offset: [f64; 3]| {
        let cube = |name| Node::new(name, is_grouped.then_some(0), Some(solid(Solid::Cube)));
        let mut top = cube("Top");
        top.local = DAffine3::from_translation(offset.into());
        Model::of(
            is_grouped
                .then(|| Node::new("Table", None, None))
                .into_iter()
                .chain([cube("Base"), top])
                .collect(),
        )
    };
    let (beside, above, touching) = ([3.0, 0.0, 0.0], [3.0, 0.0, 2.0], [1.0, 0.0, 0.0]);
    let folder = Folder::new();
    let path = folder.path("a.3mf");
    for (is_grouped, offset, items) in
        [(false, beside, 2), (true, beside, 1), (false, above, 1), (false, touching, 1)]
    {
        let model = scene(is_grouped, offset);
        assert_eq!(save(&model, &path).losses, [""; 0]);
        let (_, part) = unpacked(&path).into_iter().find(|(name, _)| name.ends_with(".model")).unwrap();
        let text = String::from_utf8(part).unwrap();
        assert_eq!(text.matches("<item ").count(), items, "{is_grouped} {offset:?}");
        // PrusaSlicer would drop each component on its bed.
        assert!(items > 1 || !text.contains("<component "));

        let back = open(&path);
        assert_eq!((bounds(&back), &back.problems[..]), (bounds(&model), &[][..]));
        assert!(["Base", "Top"].iter().all(|name| back.nodes.iter().any(|node| *node.name == **name)));
    }
}

#[test]
fn objects_from_a_slicers_bed_become_one_item_once_they_are_stacked() {
    let mut model = cubes_in(["a", "b"].map(Material::named));
    model.nodes[1].local.translation.x = 3.0;
    let mut model = round_trip(&model, "a.3mf");
    let tops =
        |model: &Model| round_trip(model, "b.3mf").nodes.iter().filter(|node| node.parent == Some(0)).count();
    assert_eq!(tops(&model), 2);
    model.nodes[1].local.translation.z = 1.0;
    assert_eq!(tops(&model), 1);
}
