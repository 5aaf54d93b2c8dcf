use glam::Vec2;
use pluck_core::asset::{MapSlot, Mesh};
use pluck_core::document::Combine;
use pluck_render::DrawingProblem;

use crate::*;

fn with_map(mut material: Material, slot: MapSlot, texel: [u8; 4]) -> Material {
    material.change(&MaterialChange::Map(slot, textured(|_, _| texel).maps.remove(0).image));
    material
}

fn ten_panels() -> Document {
    let one = |index: u8| {
        panel("panel", 1.0, DVec3::X * (f64::from(index) - 4.5), textured(|_, _| [index * 25, 0, 200, 255]))
    };
    document((0..10).map(one).collect::<Vec<_>>())
}

#[test]
fn past_the_budget_textures_are_drawn_smaller_with_a_notice() {
    let (mut renderer, document) = (renderer(), ten_panels());
    let draw = |renderer: &mut Renderer| {
        let picture = straight_with(renderer, &document, &Frame::default());
        (picture, renderer.work().texture_bytes, renderer.take_problems())
    };
    let (whole, bytes, problems) = draw(&mut renderer);
    assert!(bytes > 10 * 64 * 64 * 4 && problems.is_empty());
    renderer.set_texture_budget(bytes / 5);
    assert!(
        draw(&mut renderer) == (whole, 10 * (16 * 16 * 16 / 3), vec![DrawingProblem::TexturesReduced(10)])
    );
}

#[test]
fn a_window_draws_before_the_textures_have_come_and_ends_on_the_same_picture() {
    let (mut renderer, document, frame) = (renderer(), ten_panels(), Frame::default());
    let (scene, view) = (document.scene(), straight_view(document.scene()));
    renderer.stream_textures();
    assert!(renderer.pick(scene, &view, MIDDLE + 3).wait().unwrap().object.is_some());
    assert!(renderer.wants_another_frame());
    while renderer.wants_another_frame() {
        renderer.draw(scene, &view, &frame);
    }
    assert!(renderer.capture(scene, &view, &frame).wait().unwrap() == straight(&document, &frame));
}

#[test]
fn a_map_does_what_its_factor_does() {
    let glossy = || material([0.8, 0.3, 0.2], &[(Factor::Roughness, 0.3)]);
    let picture =
        |material| straight(&document([panel("panel", 8.0, DVec3::ZERO, material)]), &Frame::default());
    for (slot, factor) in [
        (MapSlot::Metallic, Factor::Metallic),
        (MapSlot::Roughness, Factor::Roughness),
        (MapSlot::Specular, Factor::Specular),
        (MapSlot::Transmission, Factor::Transmission),
        (MapSlot::Clearcoat, Factor::Clearcoat),
        (MapSlot::Iridescence, Factor::Iridescence),
    ] {
        let mut by_factor = glossy();
        by_factor.change(&MaterialChange::Factor(factor, 0.6));
        let (mapped, wanted) = (picture(with_map(glossy(), slot, [153; 4])), picture(by_factor));
        assert!(
            is_near(at(&mapped, 50, 50), at(&wanted, 50, 50), 1) && mapped != picture(glossy()),
            "{slot:?}"
        );
    }
}

#[test]
fn a_normal_map_tilts_as_the_surface_would_whatever_the_uvs_or_the_handedness() {
    let brightness = |texel, change_uv: fn(Vec2) -> Vec2, local: DAffine3| {
        let mut panel = panel("panel", 8.0, DVec3::ZERO, material([0.8; 3], &[]));
        let shape = panel.shape.as_mut().unwrap();
        let mut data = shape.mesh.data().clone();
        data.uvs.iter_mut().for_each(|uv| *uv = change_uv(*uv));
        data.normals = vec![Vec3::Z; data.positions.len()];
        data.corner_normals = pluck_core::asset::CornerIndices::SameAsPosition;
        shape.mesh = Arc::new(Mesh::new(data).unwrap());
        panel.local = local * panel.local;

        // The map comes after the mesh has been uploaded without tangents.
        let (mut renderer, mut document) = (renderer(), document([panel]));
        let view = straight_view(document.scene());
        renderer.upload(document.scene(), &view);
        document.select(document.scene().nodes(), Combine::Replace);
        let mapped = with_map(material([0.8; 3], &[]), MapSlot::Normal, texel);
        document.execute(document.plan_material(mapped.into())).unwrap();
        at(&shot(&mut renderer, &document, &view, &Frame::default()), 50, 50)
    };
    let (flat, right, up, same) = ([128, 128, 255, 255], [204, 128, 230, 255], [128, 204, 230, 255], |uv| uv);
    let (angle, still) = (0.6_f64.asin(), DAffine3::IDENTITY);
    let [leans_right, leans_left] =
        [angle, -angle].map(|angle| brightness(flat, same, DAffine3::from_rotation_y(angle)));
    let leans_up = brightness(flat, same, DAffine3::from_rotation_x(-angle));
    assert!(!is_near(leans_right, leans_left, 20) && !is_near(leans_right, leans_up, 20));
    for (seen, wanted) in [
        (brightness(right, same, still), leans_right),
        (brightness(up, same, still), leans_up),
        (brightness(right, |uv| Vec2::new(1.0 - uv.x, uv.y), still), leans_left),
        (brightness(right, |uv| Vec2::new(uv.y, 1.0 - uv.x), still), leans_up),
        (brightness(right, same, DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0))), leans_left),
        (brightness(up, same, DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0))), leans_up),
    ] {
        assert!(is_near(seen, wanted, 2), "{seen:?} for {wanted:?}");
    }
}
