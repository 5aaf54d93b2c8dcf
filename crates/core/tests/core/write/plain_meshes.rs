//! STL, PLY and 3MF.

use pluck_core::asset::{Color, Image};
use pluck_core::glam::DVec3;

use super::*;

const ENDINGS: [&str; 3] = ["stl", "ply", "3mf"];

pub fn bounds(model: &Model) -> pluck_core::geometry::Aabb {
    placed_shapes(model).map(|(shape, world)| shape.mesh.bounds_after(&world)).collect()
}

/// A cube, a stretched copy, a mirrored copy and a hidden one.
fn cubes() -> Model {
    let cube = solid(Solid::Cube);
    let scales = [DVec3::ONE, DVec3::new(2.0, 1.0, 1.0), DVec3::new(-3.0, 1.0, 1.0), DVec3::ONE];
    let place = |(number, scale): (usize, DVec3)| {
        let mut node = Node::new(format!("<a> & \"{number}\"\0"), None, Some(cube.clone()));
        node.local = DAffine3::from_translation(DVec3::Y * 2.0 * number as f64) * DAffine3::from_scale(scale);
        node.hidden = number == 3;
        node
    };
    Model::of(scales.into_iter().enumerate().map(place).collect())
}

#[test]
fn visible_triangles_come_back_in_their_places_and_face_outward() {
    let folder = Folder::new();
    for ending in ENDINGS {
        let path = folder.path("a").with_extension(ending);
        let preview = format::preview(&cubes(), &path, &Default::default(), &Progress::default()).unwrap();
        assert_eq!(save(&cubes(), &path), preview);
        assert_eq!(preview.sizes.total(), path.metadata().unwrap().len());

        let back = open(&path);
        assert_eq!(back.problems, []);
        let triangles = triangles(&back);
        let enclosed: f64 = placed_shapes(&back).map(|(shape, world)| volume(shape, &world)).sum();
        assert!(triangles == 36 && (enclosed - 6.0).abs() < 1e-9, "{ending}: {triangles}, {enclosed}");
    }
    let back = round_trip(&cubes(), "a.3mf");
    assert_eq!(&*back.nodes[1].name, "<a> & \"0\" ");
    assert!(Arc::ptr_eq(&first_shape(&back).mesh, &shapes(&back).nth(1).unwrap().mesh));
}

#[test]
fn colours_and_textures_are_kept_where_they_can_be_and_noted_where_not() {
    let mut red = Material::named("Red");
    let mut tiled = with_color_map("Tiled", "tile.png", Arc::new(Image::new("tile.png", tile())));
    red.color = Color::Srgb([1.0, 0.0, 0.0]);
    tiled.color = Color::WHITE;
    let model = cubes_in([red, tiled]);

    let back = round_trip(&model, "a.3mf");
    let [plain, textured] = Vec::from_iter(shapes(&back))[..] else { panic!() };
    assert_eq!((&*plain.materials[0].name, plain.materials[0].color.srgb()), ("Red", [1.0, 0.0, 0.0]));
    assert_eq!(textured.materials[0].color_map().unwrap().image.as_ref().unwrap().bytes(), tile());
    assert_eq!(first_mesh(&round_trip(&model, "a.ply")).colors[0], [1.0, 0.0, 0.0, 1.0]);

    let folder = Folder::new();
    assert_eq!(
        folder.save(&model, "a.stl").notes,
        ["the STL file leaves out separate objects, colours, textures"]
    );
}

#[test]
fn map_coordinates_keep_their_digits_or_are_moved_to_the_origin() {
    let mut model = cubes();
    model.transform_roots(DAffine3::from_translation(DVec3::X * 5_400_000.123));
    let folder = Folder::new();
    for (name, moved) in [("a.ply", 0.0), ("a.stl", -5_399_998.0), ("a.3mf", -5_399_998.0)] {
        let losses = folder.save(&model, name).losses;
        let back = bounds(&folder.open(name));
        assert!((back.center().x - 5_400_000.123 - moved).abs() < 1e-6, "{name}: {back:?}");
        assert!((back.size().x - 3.0).abs() < 1e-6, "{name}: {back:?}");
        assert_eq!(
            losses.iter().any(|loss| loss.contains("moved by -5399998, 1, 1")),
            moved != 0.0,
            "{losses:?}"
        );
    }
}

#[test]
fn an_export_over_its_source_is_not_offered_for_reloading() {
    let folder = Folder::new();
    for ending in ENDINGS {
        let path = folder.path("a").with_extension(ending);
        save(&cubes_in([Material::named("")]), &path);
        let model = import(&path);
        let source = model.nodes[0].origin.as_ref().unwrap().source().clone();
        save(&Model::merged(vec![model, cubes()]), &path);
        assert!(source.change().is_none() && open(&path).problems.is_empty(), "{ending}");
        save(&cubes(), &path);
        assert!(source.change().is_some(), "{ending}");
    }
}
