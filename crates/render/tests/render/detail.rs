//! Drafts with levels of detail, and the exact picture that follows them in slices.

use fastrand::Rng;
use glam::{DVec2, Vec2};
use pluck_core::asset::{CornerIndices, Element, Mesh, MeshData, Shape, Smoothing};
use pluck_core::camera::{Projection, Section, UpAxis};
use pluck_core::document::Combine;
use pluck_core::geometry::Axis;
use pluck_core::model::Node;
use pluck_core::ops::{self, Solid};
use pluck_render::{ACCENT, BACKGROUND, Detail, ViewMode};

use crate::figure::figure;
use crate::*;

const PICTURE: UVec2 = UVec2::new(160, 120);
const RED: [f32; 3] = [0.9, 0.1, 0.1];
const BLUE: [f32; 3] = [0.1, 0.1, 0.9];

fn detail(primitives: usize) -> Detail {
    Detail { primitives, slice: 4000, ..Detail::default() }
}

fn hill(x: u32, z: u32, side: u32) -> DVec3 {
    let place = DVec2::new(x.into(), z.into()) / f64::from(side) * 10.0 - 5.0;
    DVec3::new(place.x, 0.25 * (place.x * 2.1).sin() * (place.y * 1.7).cos(), place.y)
}

/// A sheet of hills, ten units wide, with a stripe of the second material. No two of its quads share a
/// vertex, as in an STL.
fn terrain(side: u32, materials: [Material; 2]) -> Shape {
    let mut data = MeshData::default();
    for (x, z) in (0..side).flat_map(|z| (0..side).map(move |x| (x, z))) {
        let first = data.positions.len() as u32;
        data.positions.extend([(0, 0), (0, 1), (1, 1), (1, 0)].map(|(dx, dz)| hill(x + dx, z + dz, side)));
        let stripe = u32::from(z * 3 / side == 1);
        data.push_face(&[first, first + 1, first + 2, first + 3], stripe, Smoothing::Off);
    }
    data.uvs = data.positions.iter().map(|at| Vec2::new(at.x as f32, at.z as f32) / 10.0 + 0.5).collect();
    data.corner_uvs = CornerIndices::SameAsPosition;
    Shape::new(Arc::new(Mesh::new(data).unwrap()), materials.map(Arc::new))
}

fn plain_terrain(side: u32) -> Node {
    object("terrain", terrain(side, [material(RED, &[]), material(BLUE, &[])]), DAffine3::IDENTITY)
}

/// Red towers, four units apart.
fn town(side: u32, offset: DVec3) -> Vec<Node> {
    let (mesh, red) = (solid(Solid::Cylinder).mesh, Arc::new(material(RED, &[])));
    let tower = |index: u32| {
        let place = DVec3::new((index % side).into(), 0.0, (index / side).into()) * 4.0 + offset;
        let local = DAffine3::from_translation(place) * DAffine3::from_scale(DVec3::new(1.0, 2.0, 1.0));
        object(&index.to_string(), Shape::new(mesh.clone(), [red.clone()]), local)
    };
    (0..side * side).map(tower).collect()
}

fn cloud(side: u32) -> Node {
    let mut data = MeshData {
        positions: (0..side).flat_map(|z| (0..side).map(move |x| hill(x, z, side))).collect(),
        ..MeshData::default()
    };
    let color = |at: &DVec3| if at.x < 0.0 { [0.9, 0.1, 0.1, 1.0] } else { [0.1, 0.1, 0.9, 1.0] };
    data.colors = data.positions.iter().map(color).collect();
    data.points.push(Element { material: 0, positions: (0..side * side).collect() });
    object("cloud", unpainted(Mesh::new(data).unwrap()), DAffine3::IDENTITY)
}

fn view_of(document: &Document, camera: Camera) -> View {
    View::new(camera, PICTURE, document.scene().bounds())
}

fn whole_view(document: &Document) -> View {
    view_of(document, Camera::framing(document.scene().bounds(), UpAxis::Y, 4.0 / 3.0))
}

/// Once all objects are uploaded and all levels built.
fn draft(
    renderer: &mut Renderer,
    document: &Document,
    view: &View,
    frame: &Frame,
    detail: Detail,
) -> RgbaImage {
    renderer.upload(document.scene(), view);
    renderer.draw_draft(document.scene(), view, frame, detail);
    renderer.wait_for_levels_of_detail();
    renderer.draw_draft(document.scene(), view, frame, detail);
    let picture = renderer.read_back().wait().unwrap();
    renderer.gpu().finish().unwrap();
    picture
}

/// Refines until the picture is whole, and returns the number of calls.
fn refine(renderer: &mut Renderer, document: &Document, view: &View, frame: &Frame, detail: Detail) -> u32 {
    let mut calls = 0;
    while calls == 0 || renderer.wants_another_frame() {
        renderer.refine(document.scene(), view, frame, detail);
        calls += 1;
    }
    calls
}

fn mean_difference(one: &RgbaImage, other: &RgbaImage) -> f64 {
    let sum: f64 = one.iter().zip(other.iter()).map(|(&a, &b)| f64::from(a.abs_diff(b))).sum();
    sum / one.len() as f64
}

fn is_background(picture: &RgbaImage, x: u32, y: u32) -> bool {
    is_near(at(picture, x, y), BACKGROUND, 6)
}

fn round(x: u32, y: u32, reach: u32) -> impl Iterator<Item = (u32, u32)> {
    let span = move |middle: u32, size: u32| middle.saturating_sub(reach)..(middle + reach + 1).min(size);
    span(y, PICTURE.y).flat_map(move |y| span(x, PICTURE.x).map(move |x| (x, y)))
}

/// The pixels that show the background in `draft`, and are well within something in `exact`.
fn holes(draft: &RgbaImage, exact: &RgbaImage) -> usize {
    let is_hole =
        |x, y| is_background(draft, x, y) && !round(x, y, 3).any(|(x, y)| is_background(exact, x, y));
    draft.enumerate_pixels().filter(|&(x, y, _)| is_hole(x, y)).count()
}

#[test]
fn the_resting_picture_equals_the_one_without_levels_of_detail() {
    let mut model = random_model(3, 60);
    let mut glass = material(BLUE, &[]);
    glass.opacity = 0.5;
    model.nodes.push(object("terrain", terrain(50, [leaf(), glass]), DAffine3::IDENTITY));
    model.nodes.extend(town(8, DVec3::splat(-8.0)).into_iter().chain([cloud(70)]));
    let (mut document, mut rng) = (Document::new(model), Rng::with_seed(1));
    let (mut window, mut reference) = (renderer(), renderer());
    let mut frame = Frame { shadows: true, occlusion: true, ground: Some(-9.0), ..Frame::default() };
    frame.selected = Arc::new(document.scene().nodes().into_iter().step_by(7).collect());

    for &mode in ViewMode::ALL {
        frame.mode = mode;
        let mut camera = *whole_view(&document).camera();
        document.select([find(document.scene(), "terrain")], Combine::Replace);
        move_selection(&mut document, vector(&mut rng, 1.0));
        // A picture that is given up, with its shadows half drawn, must leave nothing behind.
        for _ in 0..2 {
            window.refine(document.scene(), &view_of(&document, camera), &frame, detail(2000));
        }
        camera.orbit(DVec2::new(rng.f64(), 0.1), UpAxis::Y);
        let view = view_of(&document, camera);
        draft(&mut window, &document, &view, &frame, detail(2000));
        assert!(window.work().is_reduced);

        let calls = refine(&mut window, &document, &view, &frame, detail(2000));
        assert!((4..100).contains(&calls), "{calls} calls for {mode:?}");
        let refined = window.read_back().wait().unwrap();
        assert!(refined == shot(&mut reference, &document, &view, &frame), "{mode:?}");
    }
    window.gpu().finish().unwrap();
}

#[test]
fn a_large_window_gets_its_occlusion_in_bands_that_show_no_seam() {
    let document = document(town(20, DVec3::ZERO));
    let frame = Frame { shadows: true, occlusion: true, ..Frame::default() };
    let calls_for = |size: UVec2| {
        let view = View::new(*whole_view(&document).camera(), size, document.scene().bounds());
        let (mut window, mut calls) = (renderer(), 0);
        while calls == 0 || window.wants_another_frame() {
            window.refine(document.scene(), &view, &frame, detail(2000));
            calls += 1;
        }
        assert!(window.read_back().wait().unwrap() == shot(&mut renderer(), &document, &view, &frame));
        calls
    };
    let further_calls = calls_for(PICTURE * 6) - calls_for(PICTURE);
    assert_eq!(further_calls, if renderer().gpu().is_software() { 2 } else { 0 });
}

#[test]
fn a_scene_within_the_budget_loses_nothing_and_is_refined_at_once() {
    let (document, mut renderer) = (document([plain_terrain(30)]), renderer());
    let (view, frame) = (whole_view(&document), Frame::default());
    renderer.draw_draft(document.scene(), &view, &frame, detail(1800));
    assert_eq!((renderer.work().is_reduced, renderer.work().triangles), (false, 1800));
    renderer.refine(document.scene(), &view, &frame, detail(1800));
    assert!(!renderer.wants_another_frame());
}

#[test]
fn a_large_mesh_keeps_to_the_budget_and_shows_no_crack_from_anywhere() {
    let (mut renderer, mut rng, frame) = (renderer(), Rng::with_seed(2), without_contours());
    for side in [60, 190] {
        let document = document([plain_terrain(side)]);
        for turn in 0..6 {
            // From low down, near clusters are fine and far ones coarse.
            let eye = vector(&mut rng, 5.0).with_y(1.0 + f64::from(turn));
            let view = view_of(&document, Camera::looking_at(eye, vector(&mut rng, 2.0).with_y(0.0)));
            let budget = side as usize * side as usize / 3;
            let drafted = draft(&mut renderer, &document, &view, &frame, detail(budget));
            let work = renderer.work();
            assert!(work.is_reduced && (1..=budget).contains(&work.triangles), "{work:?}");
            let truth = shot(&mut renderer, &document, &view, &frame);
            assert_eq!(holes(&drafted, &truth), 0, "side {side}, turn {turn}");
            assert!(mean_difference(&drafted, &truth) < 5.0, "side {side}, turn {turn}");
        }
    }
}

#[test]
fn a_huge_mesh_has_a_rough_level_for_its_first_draft() {
    let (document, mut renderer) = (document([plain_terrain(450)]), renderer());
    let (view, frame) = (whole_view(&document), without_contours());
    renderer.prepare_drafts(document.scene(), &view, Detail::default());
    renderer.draw_draft(document.scene(), &view, &frame, Detail::default());
    assert!(renderer.work().triangles <= Detail::default().primitives);
    let drafted = renderer.read_back().wait().unwrap();
    assert!(mean_difference(&drafted, &shot(&mut renderer, &document, &view, &frame)) < 2.0);
}

#[test]
fn levels_keep_their_texture_and_are_shared_by_moved_and_mirrored_copies() {
    let halves = || textured(|x, _| if x < 32 { [230, 20, 20, 255] } else { [20, 230, 20, 255] });
    let shape = terrain(60, [halves(), halves()]);
    let mirrored =
        DAffine3::from_translation(DVec3::Z * 12.0) * DAffine3::from_scale(DVec3::new(-1.5, 1.0, 1.0));
    let document = document([object("a", shape.clone(), DAffine3::IDENTITY), object("b", shape, mirrored)]);
    let (mut renderer, view, frame) = (renderer(), whole_view(&document), without_contours());
    let drafted = draft(&mut renderer, &document, &view, &frame, detail(1500));
    assert!((1..=1500).contains(&renderer.work().triangles));
    assert!(mean_difference(&drafted, &shot(&mut renderer, &document, &view, &frame)) < 1.5);
}

/// Whether something of this colour shows within a pixel of where `point` is.
fn shows(picture: &RgbaImage, view: &View, point: DVec3, channel: usize) -> bool {
    let pixel = view.project(point).unwrap().as_uvec2();
    let leads = |color: [u8; 3]| {
        (0..3).all(|other| other == channel || color[channel] > color[other].saturating_add(12))
    };
    round(pixel.x, pixel.y, 1).any(|(x, y)| leads(at(picture, x, y)))
}

#[test]
fn no_building_blinks_out_and_boxes_follow_edits() {
    const FAR_AWAY: DVec3 = DVec3::new(5e6, 0.0, 4e5);
    let (mut document, mut renderer) = (document(town(20, FAR_AWAY)), renderer());
    let (frame, towers) = (without_contours(), document.scene().nodes());
    let place = |document: &Document, id| document.scene().placement(id).bounds.center();
    let mut camera = *whole_view(&document).camera();
    for turn in 0..4 {
        camera.orbit(DVec2::new(0.4, 0.1), UpAxis::Y);
        if turn == 3 {
            camera.projection = Projection::Orthographic { height: 130.0 };
        }
        let view = view_of(&document, camera);
        let drafted = draft(&mut renderer, &document, &view, &frame, detail(100));
        assert_eq!(renderer.work().triangles, 0);
        let mut places: Vec<_> = towers.iter().map(|&id| place(&document, id)).collect();
        places.retain(|&place| view.rect().contains(view.project(place).unwrap().floor().as_ivec2()));
        assert!(places.len() > 350, "turn {turn}");
        assert!(places.iter().all(|&place| shows(&drafted, &view, place, 0)), "turn {turn}");
        assert!(mean_difference(&drafted, &shot(&mut renderer, &document, &view, &frame)) < 4.0);
    }

    let sky = FAR_AWAY + DVec3::new(38.0, 60.0, 38.0);
    let (lifted, view) = (towers[0], view_of(&document, Camera::looking_at(sky + DVec3::Z * 150.0, sky)));
    let mut colors_in_the_sky = |document: &Document, view: View| {
        let drafted = draft(&mut renderer, document, &view, &frame, detail(10));
        [0, 1].map(|channel| shows(&drafted, &view, sky, channel))
    };
    assert_eq!(colors_in_the_sky(&document, view), [false, false]);
    document.select([lifted], Combine::Replace);
    let offset = sky - place(&document, lifted);
    move_selection(&mut document, offset);
    assert_eq!(colors_in_the_sky(&document, view), [true, false]);
    document.execute(plan_color(&document, [0.1, 0.9, 0.1])).unwrap();
    assert_eq!(colors_in_the_sky(&document, view), [false, true]);
    let below = Section { axis: Axis::Y, position: 30.0, keep_above: false };
    assert_eq!(colors_in_the_sky(&document, view.with_cut(Some(open_cut(below)))), [false, false]);
    for hides in [true, false] {
        document.select([lifted], Combine::Replace);
        document
            .execute(if hides { document.plan_hidden(vec![lifted], true) } else { document.plan_delete() })
            .unwrap();
        assert_eq!(colors_in_the_sky(&document, view), [false, false]);
        document.undo();
        assert_eq!(colors_in_the_sky(&document, view), [false, true]);
    }
}

#[test]
fn nor_does_one_of_a_town_that_is_a_single_mesh() {
    let towers: Vec<_> =
        town(20, DVec3::ZERO).into_iter().flat_map(|node| Some((node.shape?, node.local))).collect();
    let joined = object("town", ops::join(&towers).unwrap(), DAffine3::IDENTITY);
    let (document, mut renderer) = (document([joined]), renderer());
    let (view, frame) = (whole_view(&document), without_contours());
    for budget in [200, 2000, 8000] {
        let drafted = draft(&mut renderer, &document, &view, &frame, detail(budget));
        assert!(renderer.work().triangles <= budget);
        let is_missing = |(_, local): &&(Shape, DAffine3)| !shows(&drafted, &view, local.translation, 0);
        // A tower that is drawn by its triangles can fall between pixels, as in the exact picture.
        assert!(towers.iter().filter(is_missing).count() <= budget / 2000, "with {budget}");
    }
}

#[test]
fn a_box_takes_its_colour_from_its_own_part_of_an_atlas() {
    let atlas = Arc::new(textured(|_, y| if y < 32 { [230, 20, 20, 255] } else { [20, 230, 20, 255] }));
    let piece = |x: f64, v: f32| {
        let mut data = solid(Solid::Cube).mesh.data().clone();
        data.uvs = vec![Vec2::new(0.5, v); data.positions.len()];
        data.corner_uvs = CornerIndices::SameAsPosition;
        let shape = Shape::new(Arc::new(Mesh::new(data).unwrap()), [atlas.clone()]);
        object("piece", shape, DAffine3::from_translation(DVec3::X * x))
    };
    let (document, mut renderer) = (document([piece(-8.0, 0.8), piece(8.0, 0.2)]), renderer());
    let view = view_of(&document, Camera::looking_at(DVec3::Z * 40.0, DVec3::ZERO));
    let drafted = draft(&mut renderer, &document, &view, &without_contours(), detail(1));
    assert_eq!(renderer.work().triangles, 0);
    assert!(shows(&drafted, &view, DVec3::X * -8.0, 0) && shows(&drafted, &view, DVec3::X * 8.0, 1));
}

#[test]
fn a_dense_cloud_is_thinned_without_holes_and_shows_its_relief() {
    let (document, mut renderer) = (document([cloud(500)]), renderer());
    let (view, frame) =
        (view_of(&document, Camera::looking_at(DVec3::new(0.0, 14.0, 5.0), DVec3::ZERO)), without_contours());
    let drafted = draft(&mut renderer, &document, &view, &frame, detail(1000));
    assert_eq!(renderer.work().draws, 0);
    let flat = shot(&mut renderer, &document, &view, &frame);
    let (holes, difference) = (holes(&drafted, &flat), mean_difference(&drafted, &flat));
    assert!(holes < 30 && difference < 4.0, "{holes} holes, and {difference} off");

    let reds = |picture: &RgbaImage| {
        let mut reds: Vec<_> = (40..80).flat_map(|y| (50..70).map(move |x| at(picture, x, y)[0])).collect();
        reds.sort_unstable();
        reds[reds.len() * 9 / 10] - reds[reds.len() / 10]
    };
    assert!(reds(&flat) <= 1 && reds(&shot(&mut renderer, &document, &view, &Frame::default())) >= 8);
}

#[test]
fn a_heavy_selection_gets_the_same_outline_without_being_drawn_again() {
    let outline_of = |side: u32, is_draft: bool| {
        let document = document([plain_terrain(side), plain_panel("other", 1.0, 9.0)]);
        let view = view_of(&document, Camera::looking_at(DVec3::new(0.0, 22.0, 6.0), DVec3::ZERO));
        let frame = Frame { contours: false, boxes: false, ..selecting(&document, "terrain") };
        let picture = match is_draft {
            true => draft(&mut renderer(), &document, &view, &frame, detail(1000)),
            false => shot(&mut renderer(), &document, &view, &frame),
        };
        let pixels = picture.enumerate_pixels().map(|(x, y, _)| (x, y));
        pixels.filter(|&(x, y)| is_near(at(&picture, x, y), ACCENT, 40)).collect::<Vec<_>>()
    };
    let redrawn = outline_of(60, false);
    for other in [outline_of(320, false), outline_of(110, true)] {
        let is_known = |&(x, y): &(u32, u32)| round(x, y, 1).any(|pixel| redrawn.contains(&pixel));
        assert!(other.len() > redrawn.len() * 3 / 4 && other.len() > 100 && other.iter().all(is_known));
    }
}

#[test]
fn many_new_objects_are_uploaded_over_several_drafts_unless_a_pick_needs_them() {
    let (mut document, frame) = (document(town(64, DVec3::ZERO)), Frame::default());
    let (mut patient, mut picking, view) = (renderer(), renderer(), whole_view(&document));
    [&mut patient, &mut picking].into_iter().for_each(|renderer| renderer.upload(document.scene(), &view));
    document.select(document.scene().nodes(), Combine::Replace);
    document.execute(document.plan_duplicate()).unwrap();
    move_selection(&mut document, DVec3::Y * 30.0);

    picking.draw_draft(document.scene(), &view, &frame, detail(1000));
    assert!(picking.is_uploading() && picking.wants_another_frame());
    let last = *document.selection().ids().last().unwrap();
    let top = document.scene().placement(last).bounds.center();
    let close = view_of(&document, Camera::looking_at(top + DVec3::new(0.1, 6.0, 0.0), top));
    let picked = picking.pick(document.scene(), &close, PICTURE.as_ivec2() / 2).wait().unwrap();
    assert_eq!(picked.object, Some(last));

    refine(&mut patient, &document, &close, &frame, Detail { slice: 500_000, ..detail(1000) });
    assert!(patient.read_back().wait().unwrap() == shot(&mut renderer(), &document, &close, &frame));
}

#[test]
fn whichever_allocation_of_a_draft_fails_the_exact_picture_comes() {
    let document =
        document([plain_terrain(30)].into_iter().chain(town(3, DVec3::Z * -40.0)).collect::<Vec<_>>());
    let (view, gpu, mut frame) = (whole_view(&document), own_gpu(), Frame::default());
    frame.selected = Arc::new(document.scene().nodes());
    let wanted = shot(&mut Renderer::new(gpu.clone()), &document, &view, &frame);
    let (mut renderer, mut sound) = (Renderer::new(gpu.clone()), 0);
    loop {
        // Another scene, so that all of it is uploaded again.
        let copy = Document::new(document.scene().to_model());
        frame.selected = Arc::new(copy.scene().nodes());
        gpu.inject_failures(sound, 1);
        renderer.draw_draft(copy.scene(), &view, &frame, detail(300));
        renderer.wait_for_levels_of_detail();
        renderer.draw_draft(copy.scene(), &view, &frame, detail(300));
        if gpu.inject_failures(0, 0) > 0 {
            return assert!(sound > 5);
        }
        let is_geometry_lost = |problem: &_| matches!(problem, pluck_render::DrawingProblem::GeometryLost(_));
        assert!(!renderer.take_problems().iter().any(is_geometry_lost));
        refine(&mut renderer, &copy, &view, &frame, detail(300));
        assert!(renderer.read_back().wait().unwrap() == wanted, "after {sound}");
        sound += 1;
    }
}

#[test]
fn the_draft_of_a_playing_figure_is_simplified_and_in_its_pose() {
    // The figure's strip again, with 4,800 triangles.
    let corner = |index: u32| {
        let (cell, [across, up]) =
            (index / 6, [[0, 0], [1, 0], [0, 1], [0, 1], [1, 0], [1, 1]][index as usize % 6]);
        [(cell % 20 + across) as f32 / 40.0, (cell / 20 + up) as f32 / 60.0, 0.0]
    };
    let (mut file, corners): (_, Vec<_>) = (figure(), (0..20 * 120 * 6).map(corner).collect());
    let weights: Vec<_> = corners.iter().map(|&[_, y, _]| [1.0 - y / 2.0, y / 2.0, 0.0, 0.0]).collect();
    let joints = file.floats(&vec![[0.0, 1.0, 0.0, 0.0]; corners.len()]);
    let attributes = serde_json::json!({ "POSITION": file.floats(&corners), "WEIGHTS_0": file.floats(&weights), "JOINTS_0": joints });
    file.json["meshes"][0]["primitives"][0] = serde_json::json!({ "attributes": attributes, "material": 1 });
    let folder = tempfile::tempdir().unwrap();
    let (mut renderer, mut document) = (renderer(), open(&file.write(folder.path())));
    let view = view_of(&document, Camera::looking_at(DVec3::new(5.0, 2.5, 4.0), DVec3::new(1.0, 1.8, 1.5)));
    let at_rest = shot(&mut renderer, &document, &view, &without_contours());

    document.show(Some(pluck_core::clips::showing(document.scene().clips()[0].at(0.9), true)));
    let rough = draft(&mut renderer, &document, &view, &without_contours(), detail(1500));
    assert!(renderer.work().is_reduced && (100..1500).contains(&renderer.work().triangles));
    let posed = shot(&mut renderer, &document, &view, &without_contours());
    assert!(mean_difference(&rough, &posed) * 5.0 < mean_difference(&at_rest, &posed));
}
