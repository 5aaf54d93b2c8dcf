use pluck_core::component::{Measurement, MeasurementKind, Pivot};
use pluck_core::copies::{doubles, same_shape};
use pluck_core::document::Combine;

use super::*;
use crate::files::{open, save};

#[test]
fn copies_are_found_however_they_are_turned_and_near_misses_are_not() {
    let mut rng = Rng::with_seed(5);
    let lump = torus(12, 7, 0.2);
    // The lump alone is not its own mirror image.
    let shapes = [
        lump.clone(),
        torus(24, 12, 0.0),
        box_faces(DVec3::ZERO, DVec3::ONE),
        box_faces(DVec3::ZERO, DVec3::new(8.0, 0.1, 0.1)),
    ];
    for (index, faces) in shapes.iter().enumerate() {
        let dent = faces[0][0];
        let variants = [
            (faces.clone(), true),
            (triangulated(faces), true),
            (mapped(faces, |at| at * 1.02), false),
            (mapped(faces, |at| if at == dent { at * 0.98 } else { at }), false),
            (faces[1..].to_vec(), false),
            (inside_out(mapped(faces, |at| at * DVec3::new(-1.0, 1.0, 1.0))), index > 0),
        ];
        for round in 0..10 {
            let mut bake = |faces: &Faces| {
                placed(&baked(faces, &random_motion(&mut rng, MAP * f64::from(round % 2)), &mut rng))
            };
            let (model, candidates) = (bake(faces), variants.each_ref().map(|(faces, _)| bake(faces)));
            assert_eq!(
                same_shape(&[model], &candidates, &Progress::default()),
                variants.each_ref().map(|variant| variant.1),
                "shape {index}"
            );
        }
    }
}

#[test]
fn copies_that_were_meshed_anew_are_found_by_their_salient_vertices() {
    let mut rng = Rng::with_seed(8);
    let cells = |size: IVec3| {
        Vec::from_iter(
            (0..size.element_product())
                .map(|at| IVec3::new(at % size.x, at / size.x % size.y, at / size.x / size.y)),
        )
    };
    let (coarse, fine) = (
        box_faces(DVec3::new(2.0, 1.0, 1.5), DVec3::new(4.0, 2.0, 3.0)),
        voxel_faces(&cells(IVec3::new(4, 2, 3))),
    );
    let dented = mapped(&fine, |at| if at == DVec3::new(2.0, 2.0, 1.0) { at - DVec3::Y * 0.02 } else { at });
    let only_top = |faces: &Faces| {
        Faces::from_iter(faces.iter().filter(|face| face.iter().all(|at| at.y > 1.9)).cloned())
    };
    for shapes in [[&coarse, &fine, &dented].map(Faces::clone), [&coarse, &fine, &dented].map(only_top)] {
        let [model, candidates @ ..] =
            shapes.each_ref().map(|faces| placed(&baked(faces, &random_motion(&mut rng, MAP), &mut rng)));
        assert_eq!(same_shape(&[model], &candidates, &Progress::default()), [true, false]);
        assert_eq!(doubles(&shapes.each_ref().map(|faces| placed(faces))), [false, true, false]);
    }
}

#[test]
fn a_shape_is_judged_in_the_world() {
    let model = placed(&torus(12, 7, 0.2));
    let turn = random_motion(&mut Rng::with_seed(1), DVec3::ZERO);
    let with = |scale: DVec3| PlacedMesh { world: turn * DAffine3::from_scale(scale), ..model.clone() };
    let halved = PlacedMesh {
        world: DAffine3::from_scale(DVec3::splat(2.0)),
        ..placed(&mapped(&torus(12, 7, 0.2), |at| at / 2.0))
    };
    let candidates = [with(DVec3::ONE), with(DVec3::splat(1.02)), with(DVec3::new(-1.0, 1.0, 1.0)), halved];
    assert_eq!(
        same_shape(std::slice::from_ref(&model), &candidates, &Progress::default()),
        [true, false, false, true]
    );
}

#[test]
fn doubles_are_the_later_ones_in_the_same_place() {
    let (mut rng, lump) = (Rng::with_seed(2), torus(12, 7, 0.2));
    let motion = random_motion(&mut rng, MAP);
    let beside = DAffine3::from_translation(DVec3::X * 0.01) * motion;
    let turned = motion * DAffine3::from_rotation_y(TAU / 2.0);
    let mut meshes: Vec<_> = [motion, beside, motion, turned]
        .iter()
        .map(|motion| placed(&baked(&lump, motion, &mut rng)))
        .collect();
    meshes.push(PlacedMesh { world: motion, ..placed(&lump) });
    assert_eq!(doubles(&meshes), [false, false, true, false, true]);
}

/// Each face in the world, as its middle, its normal, its material and its first texture coordinates.
fn looks(document: &Document) -> Vec<Vec<(DVec3, DVec3, String, Vec2)>> {
    let mut all = Vec::new();
    document.scene().for_objects(document.scene().nodes(), |_, shape, placement| {
        let (data, mut faces) = (shape.mesh.data(), Vec::new());
        for (run, corners) in
            data.runs().flat_map(|(run, faces)| faces.map(move |face| (run, data.face(face))))
        {
            let middle = corners.clone().map(|corner| data.corner_position(corner)).sum::<DVec3>()
                / corners.len() as f64;
            let uvs = corners.clone().filter_map(|corner| data.corner_uv(corner)).sum();
            let normal = (placement.world.matrix3 * data.face_normal(corners)).normalize();
            let material = shape.material(run.material).name.clone();
            faces.push((placement.world.transform_point3(middle), normal, material, uvs));
        }
        all.push(faces);
    });
    all
}

#[test]
fn instances_share_a_mesh_and_nothing_that_shows_changes() {
    let (mut rng, cube) = (Rng::with_seed(3), with_attributes(&box_faces(DVec3::ZERO, DVec3::ONE)));
    let mut copy = |name: &str, change: fn(&mut MeshData)| {
        let (mut data, motion) = (cube.mesh.data().clone(), random_motion(&mut rng, MAP));
        data.positions.iter_mut().for_each(|at| *at = (motion.transform_point3(*at) * 1e5).round() / 1e5);
        change(&mut data);
        let materials = [name, "b"].map(|name| Arc::new(Material::named(name)));
        object(name, Shape::new(Arc::new(Mesh::new(data).unwrap()), materials), DAffine3::IDENTITY)
    };
    let reversed: fn(&mut MeshData) = |data| {
        data.positions.reverse();
        data.uvs.reverse();
        data.colors.reverse();
        data.corners.iter_mut().for_each(|corner| *corner = 7 - *corner);
    };
    let mut nodes = vec![copy("it", |_| {}), copy("child", reversed), copy("third", reversed)];
    nodes.extend([
        copy("shifted", |data| data.uvs[0].x += 0.5),
        copy("other faces", |data| data.face_runs[0].end = 2),
    ]);
    nodes[1].parent = Some(0);
    nodes[2].components.insert(Pivot(DVec3::ONE));
    let mut document = document(nodes);
    let third = find(document.scene(), "third");
    let anchors = [MAP, DVec3::ZERO].map(|point| document.scene().anchor(point, Some(third)));
    let measurement = Measurement::new(MeasurementKind::Distance, anchors.into());
    document.execute(document.plan_measurement("span", measurement)).unwrap();
    document.select(document.found_by(Select::All), Combine::Replace);

    let before = looks(&document);
    let done = document.plan_instances(&Progress::default()).unwrap();
    document.execute(Ok(done.plan)).unwrap();
    assert!(done.tally.meshes == [5, 3] && done.tally.bytes[1] < done.tally.bytes[0], "{:?}", done.tally);
    for (before, after) in before.iter().zip(looks(&document)) {
        for (middle, normal, material, uvs) in before {
            let found = after.iter().find(|face| face.0.distance(*middle) < 1e-4).unwrap();
            assert!(found.1.dot(*normal) > 0.9999 && found.2 == *material && found.3.abs_diff_eq(*uvs, 1e-5));
        }
    }
    let (scene, span) = (document.scene(), find(document.scene(), "span"));
    assert!(Arc::ptr_eq(&scene.shape(third).unwrap().mesh, &shape_in(&document).mesh));
    assert!(shape_in(&document).mesh.bounds().center().length() < 1e-9);
    assert!(scene.placement(third).world.transform_point3(scene.pivot(third)).distance(DVec3::ONE) < 1e-6);
    assert!(
        scene.anchor_points(span, &scene.component::<Measurement>(span).unwrap())[0].distance(MAP) < 1e-6
    );
    document.undo();
    assert_eq!(looks(&document), before);
}

#[test]
fn sharing_adds_no_pivot_where_a_files_origin_stays() {
    // Turned about the origin, so that the file can't store the two as one.
    let copy = |x: f64| {
        let faces = mapped(&box_faces(DVec3::ONE, DVec3::new(1.0, 2.0, 3.0)), |corner| corner.rotate_y(x));
        object("cube", shape_of(&faces), DAffine3::from_translation(DVec3::X * x))
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cubes.glb");
    save(&document([copy(0.0), copy(5.0)]).scene().to_model(), &path);
    let mut document = Document::new(open(&path));
    document.select(document.found_by(Select::All), Combine::Replace);
    let done = document.plan_instances(&Progress::default()).unwrap();
    assert_eq!(done.tally.meshes, [2, 1]);
    document.execute(Ok(done.plan)).unwrap();
    assert_eq!(save(&document.scene().to_model(), &path).notes, [""; 0]);
}
