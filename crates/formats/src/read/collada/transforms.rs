//! The steps of a node's transform.

use glam::{DAffine3, DMat3, DVec3};

use super::controllers::matrix;

pub(super) const KINDS: [&str; 6] = ["matrix", "translate", "rotate", "scale", "lookat", "skew"];

/// `None` if it lacks numbers.
pub(super) fn of(kind: &str, numbers: &[f64]) -> Option<DAffine3> {
    let vector = |start: usize| Some(DVec3::from_slice(numbers.get(start..start + 3)?));
    let step = match kind {
        "matrix" => matrix(numbers.first_chunk()?),
        "translate" => DAffine3::from_translation(vector(0)?),
        "scale" => DAffine3::from_scale(vector(0)?),
        "rotate" => {
            let (axis, angle) = (vector(0)?.try_normalize(), numbers.get(3)?.to_radians());
            axis.map_or(DAffine3::IDENTITY, |axis| DAffine3::from_axis_angle(axis, angle))
        }
        "lookat" => {
            let (eye, target, up) = (vector(0)?, vector(3)?, vector(6)?);
            let back = (eye - target).try_normalize()?;
            let right = up.cross(back).try_normalize()?;
            DAffine3::from_cols(right, back.cross(right), back, eye)
        }
        _ => skew(numbers.first()?.to_radians(), vector(1)?, vector(4)?)?,
    };
    step.is_finite().then_some(step)
}

/// Shifts points parallel to `along`, so that `turned` turns by `angle` towards it.
fn skew(angle: f64, turned: DVec3, along: DVec3) -> Option<DAffine3> {
    let along = along.try_normalize()?;
    let across = turned.reject_from_normalized(along).try_normalize()?;
    let before = turned.dot(along).atan2(turned.dot(across));
    let shift = along * ((before + angle).tan() - before.tan());
    Some(DAffine3::from_mat3(
        DMat3::IDENTITY + DMat3::from_cols(shift * across.x, shift * across.y, shift * across.z),
    ))
}
