//! STEP.

mod assemblies;
mod shapes;
mod writer;

use pluck_core::faults::{FaultKind, Faults};

use self::writer::{Style, Writer};
use super::*;

/// A file that reads without a problem.
#[track_caller]
fn sound(text: &str) -> Model {
    let model = read_as("a.stp", text).unwrap();
    assert_eq!(model.problems, []);
    model
}

#[track_caller]
fn solid(mut file: Writer, faces: &[String]) -> Model {
    let body = file.solid(faces);
    file.part("part", &[body]);
    sound(&file.text())
}

/// That of its first object, which must be closed, look outward and cross itself nowhere.
#[track_caller]
fn volume(model: &Model) -> f64 {
    let faults = Faults::of(&first_shape(model).mesh, None, &|| true);
    for kind in [
        FaultKind::Hole,
        FaultKind::Flipped,
        FaultKind::Duplicate,
        FaultKind::NonManifold,
        FaultKind::Crossing,
    ] {
        assert_eq!(faults.count(kind), 0, "{kind:?}");
    }
    crate::write::volume(first_shape(model), &Default::default())
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64, what: &str) {
    assert!((found / expected - 1.0).abs() <= share, "{what}: {found} is not {expected}");
}
