use glam::{DVec2, IVec2};
use pluck_core::camera::PixelRect;
use pluck_core::document::{FaceEdit, Refusal};
use pluck_core::face_set::{FaceSet, Spread};
use pluck_core::pick::{ObjectFaces, Picker, Region};

use super::*;

fn set(faces: impl IntoIterator<Item = u32>) -> FaceSet {
    FaceSet::new(faces.into_iter().collect(), Vec::new())
}

fn seen(picker: &Picker, region: &Region) -> Vec<ObjectFaces> {
    let objects: HashMap<_, _> =
        region.bounds().pixels().map(|pixel| (pixel, picker.ray(pixel).map(|hit| hit.object))).collect();
    picker.faces_seen(region, move |pixel| objects[&pixel])(&Progress::default())
}

#[test]
fn a_region_takes_every_face_that_a_click_in_it_would_and_only_faces_that_reach_into_it() {
    let mut taken = 0;
    for seed in 0..12 {
        let (mut rng, document) = (Rng::with_seed(seed), Document::new(random_model(seed, 25)));
        let view = random_view(&mut rng, document.scene());
        let path: Vec<_> = (0..4).map(|_| random_pixel(&mut rng).as_dvec2()).collect();
        let region =
            if seed % 2 == 0 { Region::lasso(&view, &path) } else { Region::brush(&view, &path, 6.0) }
                .unwrap();
        let picker = Picker::new(document.scene(), &view);
        let (seen, through) = (seen(&picker, &region), picker.faces_through(&region)(&Progress::default()));
        let has = |list: &[ObjectFaces], faces: &ObjectFaces| {
            list.iter().any(|own| own.object == faces.object && own.set.contains(&faces.set))
        };
        for pixel in region.bounds().pixels().filter(|&pixel| region.contains(pixel)) {
            let clicked = picker.ray(pixel).map(|hit| picker.face_or_point_at(pixel, &hit).unwrap());
            taken += usize::from(clicked.is_some());
            assert!(clicked.is_none_or(|clicked| has(&seen, &clicked)), "seed {seed}, {pixel}");
        }
        assert!(seen.iter().all(|faces| has(&through, faces)), "seed {seed}");
        assert_eq!(through.iter().map(|faces| faces.object).collect::<Vec<_>>(), picker.through(&region));
    }
    assert!(taken > 2000, "{taken}");
}

#[test]
fn faces_smaller_than_a_pixel_are_seen_unless_they_are_covered() {
    let square = |cell: u32, z: f64| {
        let corner = DVec3::new(f64::from(cell % 40), f64::from(cell / 40), 0.0) * 0.03 + DVec3::Z * z;
        [DVec3::ZERO, DVec3::X, DVec3::new(1.0, 1.0, 0.0), DVec3::Y]
            .map(|offset| corner + offset * 0.03)
            .to_vec()
    };
    let document =
        plain(&[0.0, -0.02].into_iter().flat_map(|z| (0..1600).map(move |cell| square(cell, z))).collect());
    let view = straight_view(document.scene());
    let (picker, all) = (Picker::new(document.scene(), &view), Region::rect(&view, view.rect()).unwrap());
    assert_eq!(*seen(&picker, &all)[0].set, set(0..1600));
    assert_eq!(*picker.faces_through(&all)(&Progress::default())[0].set, set(0..3200));
}

#[test]
fn a_brush_covers_the_pixels_within_its_radius() {
    let view = straight_view(Document::default().scene());
    let (from, to) = (DVec2::new(20.2, 30.0), DVec2::new(70.0, 55.5));
    let region = Region::brush(&view, &[from, to], 8.0).unwrap();
    for pixel in view.rect().pixels() {
        let at = pixel.as_dvec2() + 0.5;
        let distance = at.distance(
            from.lerp(to, ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)),
        );
        assert!(region.contains(pixel) == (distance < 8.0) || (distance - 8.0).abs() < 0.05, "{pixel}");
    }
}

#[test]
fn a_hit_has_its_polygon_and_the_way_that_it_faces_in_the_world() {
    let mirrored = DAffine3::from_scale(DVec3::new(2.0, 2.0, -2.0));
    let document = document([object("it", shape_of(&box_faces(DVec3::ZERO, DVec3::ONE)), mirrored)]);
    let view = straight_view(document.scene());
    let picker = Picker::new(document.scene(), &view);
    for pixel in [MIDDLE + IVec2::new(5, 2), MIDDLE - IVec2::new(5, 2), MIDDLE + IVec2::X * 13] {
        let face = picker.face_at(pixel, &picker.settle(picker.ray(pixel), pixel, 5.0).unwrap()).unwrap();
        assert_eq!((face.face, face.normal), (1, DVec3::Z), "{pixel}");
    }
}

#[test]
fn sets_spread_to_parts_flat_regions_and_neighbours() {
    let slab = voxel_faces(&Vec::from_iter((0..25).map(|cell| IVec3::new(cell % 5, 0, cell / 5))));
    let top = |faces: &[u32]| faces.iter().all(|&face| slab[face as usize].iter().all(|at| at.y == 1.0));
    let middle =
        slab.iter().position(|face| face.iter().sum::<DVec3>() == DVec3::new(10.0, 4.0, 10.0)).unwrap()
            as u32;
    let mesh = mesh_of(&[slab.clone(), box_faces(DVec3::Y * 5.0, DVec3::ONE)].concat());
    let from_middle = |how| set([middle]).spread(&mesh, how);
    assert_eq!(from_middle(Spread::Parts), set(0..70));
    let (flat, grown) = (from_middle(Spread::FlatRegions(5.0)), from_middle(Spread::Grow));
    assert!(flat.faces().len() == 25 && top(flat.faces()) && grown.faces().len() == 9);
    assert_eq!(
        [flat.spread(&mesh, Spread::Shrink), grown.spread(&mesh, Spread::Shrink)],
        [grown, set([middle])]
    );
    assert_eq!(set(0..70).spread(&mesh, Spread::Invert), set(70..76));
    assert_eq!(flat.area(&mesh, &DAffine3::from_scale(DVec3::splat(2.0))), 100.0);
}

fn edit(document: &mut Document, name: &str, set: FaceSet, edit: FaceEdit) -> Result<(), Refusal> {
    let chosen = [ObjectFaces { object: find(document.scene(), name), set: Arc::new(set) }];
    document.execute(document.plan_faces(&chosen, &edit))
}

#[test]
fn faces_are_deleted_separated_flipped_and_given_a_material() {
    let mut document = holding(with_attributes(&box_faces(DVec3::ZERO, DVec3::ONE)));
    let (whole, gold) = (shape_in(&document), Arc::new(Material::named("gold")));
    let material_of = |shape: &Shape| {
        shape.materials.iter().map(|material| material.name.clone()).collect::<Vec<_>>().join(" ")
    };
    edit(&mut document, "it", set([1]), FaceEdit::Flip).unwrap();
    assert_eq!(super::faults::counts(&shape_in(&document).mesh).0[1], 1);
    edit(&mut document, "it", set(0..3), FaceEdit::AssignMaterial(gold)).unwrap();
    assert_eq!(material_of(&shape_in(&document)), "b gold");
    edit(&mut document, "it", set([0, 2]), FaceEdit::Separate).unwrap();
    let piece = document.scene().shape(document.selection().ids()[0]).unwrap().clone();
    assert_eq!(
        (material_of(&piece), piece.mesh.data().face_count(), piece.mesh.data().uvs.len()),
        ("gold".into(), 2, 6)
    );
    assert_eq!(edit(&mut document, "it", set([4]), FaceEdit::Delete), Err(Refusal::Outdated));
    assert_eq!(edit(&mut document, "it", set(0..4), FaceEdit::Separate), Err(Refusal::WholeObjects));
    edit(&mut document, "it", set(0..4), FaceEdit::Delete).unwrap();
    assert_eq!(names(document.scene(), document.scene().nodes()), ["it 2"]);
    while document.undo() {}
    assert_eq!(shape_in(&document), whole);
}

#[test]
fn points_are_taken_by_region_and_deleted() {
    let points = [DVec3::ZERO, DVec3::NEG_Z * 5.0, DVec3::X, DVec3::X * 4.0];
    let mut document = document([strokes("it", &points, false)]);
    let view = straight_view(document.scene());
    let (picker, region) =
        (Picker::new(document.scene(), &view), Region::rect(&view, PixelRect::around(MIDDLE, 20)).unwrap());
    let through = picker.faces_through(&region)(&Progress::default());
    assert_eq!([seen(&picker, &region)[0].set.points(), through[0].set.points()], [&[0, 2][..], &[0, 1, 2]]);
    let pixel = MIDDLE + IVec2::new(11, 1);
    assert_eq!(picker.face_or_point_at(pixel, &picker.ray(pixel).unwrap()).unwrap().set.points(), [2]);
    edit(&mut document, "it", FaceSet::clone(&through[0].set), FaceEdit::Delete).unwrap();
    assert_eq!(shape_in(&document).mesh.data().positions, [points[3]]);
}
