//! Pivots, and scales that read back as they were given.

use glam::{DAffine3, DVec3};
use pluck_core::document::{Change, Combine, Document, Field};
use pluck_core::geometry::{Axis, Trs};
use pluck_core::model::Model;
use pluck_core::ops::Solid;

use crate::measuring::{box_faces, shape_of};
use crate::scenes::*;

#[test]
fn a_negative_scale_reads_back_on_the_axis_that_it_was_given() {
    for axis in Axis::ALL {
        let scale = DVec3::ONE - 3.0 * axis.unit();
        let parts = Trs::of(&(DAffine3::from_rotation_y(0.3) * DAffine3::from_scale(scale)), DVec3::ZERO);
        assert!(
            parts.scale.abs_diff_eq(scale, 1e-9)
                && parts.degrees.abs_diff_eq(DVec3::Y * 0.3_f64.to_degrees(), 1e-9)
        );
    }
    let mut document = document([object("Cube", solid(Solid::Cube), DAffine3::IDENTITY)]);
    let id = find(document.scene(), "Cube");
    document.select([id], Combine::Replace);
    let (mut scale, mut degrees) = (DVec3::ONE, DVec3::ZERO);
    for (field, axis, value) in [
        (Field::Scale, Axis::Z, -1.0),
        (Field::Rotation, Axis::X, 150.0),
        (Field::Scale, Axis::X, -2.0),
        (Field::Scale, Axis::Y, -3.0),
        (Field::Scale, Axis::Z, 4.0),
    ] {
        document.execute(document.plan_adjust(field, axis, Change::To(value))).unwrap();
        (if field == Field::Scale { &mut scale } else { &mut degrees })[axis.index()] = value;
        let parts = document.scene().trs(id);
        assert!(
            parts.scale.abs_diff_eq(scale, 1e-9) && parts.degrees.abs_diff_eq(degrees, 1e-9),
            "{parts:?}"
        );
    }
}

#[test]
fn a_pivot_is_the_users_or_the_files_or_else_the_centre() {
    let pivot_of = |file: &str, center: DVec3| {
        let shape = shape_of(&box_faces(center, DVec3::new(1.0, 2.0, 0.1)));
        let mut model = Model::of(vec![object("Door", shape, DAffine3::from_translation(DVec3::X * 7.0))]);
        model.files.0.push(pluck_core::model::FileRead { path: file.into(), ..Default::default() });
        model.remember_source();
        let mut document = Document::new(model);
        let id = find(document.scene(), "Door");
        let usual = document.scene().pivot(id);
        document.execute(document.plan_pivots(vec![(id, Some(DVec3::ONE))])).unwrap();
        assert_eq!(document.scene().pivot(id), DVec3::ONE);
        usual
    };
    let (hinged, baked) = (DVec3::new(0.5, 1.0, 0.0), DVec3::new(40.0, 1.0, 0.0));
    assert_eq!(pivot_of("door.FBX", hinged), DVec3::ZERO);
    assert_eq!(pivot_of("door.glb", baked), baked);
    assert_eq!(pivot_of("door.obj", hinged), hinged);
}
