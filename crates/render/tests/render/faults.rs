//! The files in `core/tests/faults` look right, and picks follow the picture.

use fastrand::Rng;
use glam::IVec2;
use pluck_core::document::Combine;
use pluck_core::pick::Picker;
use pluck_core::scene::Scene;
use serde_json::json;

use crate::fault_folders::{self, Fault};
use crate::picking::assert_methods_agree;
use crate::*;

fn fault(name: &str) -> Document {
    let is_it = |fault: &Fault| fault.scene.parent().unwrap().ends_with(name);
    open(&fault_folders::all().into_iter().find(is_it).unwrap().scene)
}

/// 64 pixels that show the square from -1 to 1.
fn square_view(scene: &Scene, from_behind: bool) -> View {
    let mut camera = Camera::looking_at(DVec3::Z * if from_behind { -5.0 } else { 5.0 }, DVec3::ZERO);
    camera.projection = pluck_core::camera::Projection::Orthographic { height: 2.0 };
    View::new(camera, UVec2::splat(64), scene.bounds())
}

fn color_at(renderer: &mut Renderer, scene: &Scene, view: &View, x: u32) -> [u8; 4] {
    renderer.capture(scene, view, &Frame::default()).wait().unwrap()[(x, 32)].0
}

fn is_mostly([red, green, blue, _]: [u8; 4], name: &str) -> bool {
    let (main, others) = if name == "red" { (red, green.max(blue)) } else { (blue, red.max(green)) };
    main >= 70 && f32::from(main) >= 1.6 * f32::from(others)
}

#[test]
fn every_fault_shows_the_colours_that_it_expects_and_all_picks_agree() {
    let (mut renderer, mut rng, mut pixels) = (renderer(), Rng::with_seed(1), 0);
    for Fault { scene: path, expected } in fault_folders::all() {
        let Some(wanted) = expected["pixels"].as_array() else { continue };
        let document = open(&path);
        let scene = document.scene();
        for pixel in wanted {
            let view = square_view(scene, pixel["from_behind"] == true);
            let found = color_at(&mut renderer, scene, &view, 32);
            assert!(
                pixel["colour"].as_str().is_none_or(|name| is_mostly(found, name)),
                "{path:?} shows {found:?}"
            );
            let picked = renderer.pick(scene, &view, IVec2::splat(32)).wait().unwrap().object;
            let hit = Picker::new(scene, &view).ray(IVec2::splat(32));
            assert_eq!(picked, hit.map(|hit| hit.object), "{path:?}");
            assert!(pixel["picks"].as_str().is_none_or(|name| picked == Some(find(scene, name))), "{path:?}");
            pixels += 1;
        }
        assert_methods_agree(&mut renderer, scene, &random_view(&mut rng, scene), &mut rng);
    }
    assert!(pixels >= 19);
}

#[test]
fn a_one_sided_shell_shows_its_inside_also_when_it_is_mirrored() {
    let (mut renderer, mut document) = (renderer(), fault("gltf-single-sided-shell"));
    document.select(document.scene().nodes(), Combine::Replace);
    for _ in 0..3 {
        let (scene, view) = (document.scene(), square_view(document.scene(), false));
        assert!(is_mostly(color_at(&mut renderer, scene, &view, 32), "red"));
        let hit = Picker::new(scene, &view).ray(IVec2::splat(32)).unwrap();
        assert!(scene.shape(hit.object).unwrap().material(0).color.srgb()[0] > 0.5);
        document
            .execute(document.plan_transform("Move", DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0))))
            .unwrap();
    }
}

#[test]
fn white_vertices_are_as_bright_as_nearly_white_ones() {
    let (mut renderer, document) = (renderer(), fault("ply-white-vertices"));
    let view = square_view(document.scene(), false);
    let [left, right] = [6, 58].map(|x| color_at(&mut renderer, document.scene(), &view, x)[0]);
    assert!(left > 150 && left.abs_diff(right) <= 2, "{left} {right}");
}

#[test]
fn a_far_wall_hides_what_is_just_behind_it_even_with_24_bits_of_depth() {
    let coarse = limited_gpu(|device| device.required_features.remove(wgpu::Features::DEPTH32FLOAT_STENCIL8));
    let document = fault("obj-far-wall");
    let scene = document.scene();
    let view =
        View::new(Camera::looking_at(DVec3::ZERO, DVec3::Z * -2.0), UVec2::new(640, 360), scene.bounds());
    for mut renderer in [renderer(), Renderer::new(coarse)] {
        let ids = renderer.id_image(scene, &view, view.rect()).wait().unwrap();
        assert!((290..350).all(|x| ids.at(IVec2::new(x, 170)) == Some(find(scene, "Wall"))));
        assert_eq!(ids.at(IVec2::new(320, 359)), Some(find(scene, "Ground")));
    }
}

#[test]
fn a_map_uses_its_own_set_of_coordinates_and_its_rotation_and_unlit_is_unshaded() {
    let folder = tempfile::tempdir().unwrap();
    let texel = |x, _| image::Rgba(if x == 0 { [255, 0, 0, 255] } else { [0; 4] });
    RgbaImage::from_fn(2, 1, texel).save(folder.path().join("a.png")).unwrap();
    let floats = [
        [-9.0, -9.0, 0.0, 9.0, -9.0, 0.0, 0.0, 9.0, 0.0_f32].as_slice(),
        &[0.75; 6],
        &[0.75, 0.25].repeat(3),
    ]
    .concat();
    std::fs::write(folder.path().join("a.bin"), bytemuck::cast_slice(&floats)).unwrap();
    let accessor = |offset: usize, kind: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 3, "type": kind });
    // A quarter turn takes the second coordinate across the image.
    for (set, rotation, is_there) in
        [(0, std::f64::consts::FRAC_PI_2, false), (1, 0.0, false), (1, std::f64::consts::FRAC_PI_2, true)]
    {
        let map = json!({ "index": 0, "texCoord": set, "extensions": { "KHR_texture_transform": { "rotation": rotation } } });
        let file = json!({
            "asset": { "version": "2.0" },
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2 }, "material": 0 }] }],
            "materials": [{ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": map }, "extensions": { "KHR_materials_unlit": {} } }],
            "textures": [{ "source": 0 }],
            "images": [{ "uri": "a.png" }],
            "accessors": [accessor(0, "VEC3"), accessor(36, "VEC2"), accessor(60, "VEC2")],
            "bufferViews": [{ "buffer": 0, "byteLength": 84 }],
            "buffers": [{ "uri": "a.bin", "byteLength": 84 }],
        });
        std::fs::write(folder.path().join("a.gltf"), file.to_string()).unwrap();
        let (mut renderer, document) = (renderer(), open(&folder.path().join("a.gltf")));
        let (scene, view) = (document.scene(), square_view(document.scene(), false));
        assert_eq!(color_at(&mut renderer, scene, &view, 32)[..3] == [255, 0, 0], is_there);
        assert_eq!(renderer.pick(scene, &view, IVec2::splat(32)).wait().unwrap().object.is_some(), is_there);
        assert_eq!(Picker::new(scene, &view).ray(IVec2::splat(32)).is_some(), is_there);
    }
}
