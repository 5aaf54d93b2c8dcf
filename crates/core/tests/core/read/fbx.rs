use base64::Engine;
use pluck_core::component::{Lens, Light, LightKind, SceneCamera};

use super::*;

#[test]
fn the_unit_scale_factor_and_the_axes_are_the_scenes() {
    let model = textured("gate.fbx");
    assert!((model.metres_per_unit.unwrap() - 0.0254).abs() < 1e-12);
    assert_eq!((model.up, model.nodes[0].local), (Some(UpAxis::Z), Default::default()));
    assert_problems(&model, &[]);

    let x_up = sample_text("gate.fbx")
        .replace(r#""UpAxis", "int", "Integer", "",2"#, r#""UpAxis", "int", "Integer", "",0"#)
        .replace(r#""CoordAxis", "int", "Integer", "",0"#, r#""CoordAxis", "int", "Integer", "",2"#);
    let model = read_as("a.fbx", x_up).unwrap();
    assert_eq!((model.up, model.nodes[0].local.transform_vector3(DVec3::X)), (Some(UpAxis::Y), DVec3::Y));
}

#[test]
fn a_geometric_transform_moves_only_its_own_nodes_mesh() {
    let model = textured("gate.fbx");
    assert_eq!(outline(&model), ["Post:2", "Post/Sign:2", "Spare:2", "Leaf:2", "Eye", "Lamp"]);
    assert_box(&model, "Sign", [10.0, 0.0, 0.0], [12.0, 0.0, 1.0]);
    assert_box(&model, "Post", [10.0, 0.0, 0.0], [12.0, 0.0, 6.0]);
}

#[test]
fn instances_share_their_polygons_and_have_their_own_materials() {
    let model = textured("gate.fbx");
    let [post, sign, spare] = ["Post", "Sign", "Spare"].map(|name| shape(&model, name));
    assert!(Arc::ptr_eq(&sign.mesh, &spare.mesh) && sign.mesh.data().face_count() == 1);
    assert!(has_image(post) && post.materials[0].opacity == 1.0 && node(&model, "Spare").hidden);
    assert_eq!((&*sign.materials[0].name, sign.materials[0].opacity), ("Glass", 0.25));
}

#[test]
fn a_nodes_origin_is_its_pivot() {
    let model = textured("gate.fbx");
    assert_box(&model, "Leaf", [2.0, -2.0, 0.0], [2.0, 0.0, 1.0]);
    assert!(node(&model, "Leaf").local.translation.abs_diff_eq(DVec3::X * 2.0, 1e-9));
}

#[test]
fn properties_cameras_and_lights_are_kept() {
    let model = textured("gate.fbx");
    let post = node(&model, "Post");
    assert_eq!((property(post, "Load"), property(post, "Finish")), (2.5.into(), "oiled".into()));
    // FBX's cameras look along X, and its lights shine along -Y.
    assert!(direction(&model, "Eye").abs_diff_eq(DVec3::X, 1e-9));
    assert!(direction(&model, "Lamp").abs_diff_eq(DVec3::NEG_Y, 1e-9));
    let lens = node(&model, "Eye").components.get::<SceneCamera>().unwrap().lens;
    assert!(
        matches!(lens, Lens::Perspective { angle, .. } if (angle.to_degrees() - 40.0).abs() < 1e-6),
        "{lens:?}"
    );
    let light = node(&model, "Lamp").components.get::<Light>().unwrap();
    assert!(
        matches!(light.kind, LightKind::Spot { outer, .. } if outer == 30_f64.to_radians())
            && light.intensity == 2.0
    );
}

#[test]
fn an_embedded_texture_needs_no_file() {
    let content = base64::engine::general_purpose::STANDARD.encode(tile());
    let video = format!(
        "\tVideo: 60, \"Video::Tile\", \"Clip\" {{\n\t\tContent: , \"{content}\"\n\t}}\n\tTexture: 50"
    );
    let text = sample_text("gate.fbx")
        .replace("\tTexture: 50", &video)
        .replace("\tC: \"OP\"", "\tC: \"OO\",60,50\n\tC: \"OP\"");
    assert!(has_image(shape(&read_as("a.fbx", text).unwrap(), "Post")));
    assert_problems(&read_as("a.fbx", sample("gate.fbx")).unwrap(), &[(None, "tile.png not found")]);
}

/// The sample is a square of one metre, whose upper edge a bone has lifted by two more.
#[test]
fn a_skinned_mesh_in_a_binary_file_is_in_its_pose() {
    let mut model = read_as("flag.fbx", sample("flag.fbx")).unwrap();
    model.convert_to(Convention::GLTF);
    assert_box(&model, "Flag", [0.0; 3], [1.0, 3.0, 0.0]);
    assert_problems(&model, &[]);
}

/// Files before version 6000 give it only as a real number, which ufbx takes for 0, as it does 0.5.
#[test]
fn any_visibility_above_zero_shows() {
    let text = sample_text("gate.fbx").replace(r#""Visibility", "", "A",0"#, r#""Visibility", "", "A",0.5"#);
    assert!(!node(&read_as("a.fbx", text).unwrap(), "Spare").hidden);
}
