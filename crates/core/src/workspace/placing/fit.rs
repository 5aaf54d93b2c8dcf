//! The transform that brings one, two or three points onto others.

use anyhow::{anyhow, ensure};
use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::camera::UpAxis;

/// With two pairs the first is met exactly, and the second gives the direction. With three, the sum of
/// the squares of what is left over is least.
pub(super) fn fit(pairs: &[[DVec3; 2]], scales: bool, upright: Option<UpAxis>) -> anyhow::Result<DAffine3> {
    let centres = match pairs {
        [[from, to]] => return Ok(DAffine3::from_translation(to - from)),
        [first, _] => *first,
        _ => [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<DVec3>() / pairs.len() as f64),
    };
    let arms: Vec<_> = pairs.iter().map(|[from, to]| [from - centres[0], to - centres[1]]).collect();
    let spread = [0, 1].map(|side| arms.iter().map(|arm| arm[side].length_squared()).sum::<f64>().sqrt());
    ensure!(spread[0] > 0.0 && spread[1] > 0.0, "The points of different pairs must lie apart.");

    let turn = match (upright, &arms[..]) {
        (Some(up), _) => {
            best_turn_about(up.unit(), &arms).ok_or_else(|| anyhow!("The points lie one above the other."))?
        }
        (None, [_, [from, to]]) => DQuat::from_rotation_arc(from.normalize(), to.normalize()),
        (None, _) => {
            let normals = [0, 1].map(|side| arms[0][side].cross(arms[1][side]) / spread[side].powi(2));
            ensure!(
                normals.iter().all(|normal| normal.length() > 1e-6),
                "Three points must not lie on one line."
            );
            let [from, to] = normals.map(DVec3::normalize);
            let tilt = DQuat::from_rotation_arc(from, to);
            let tilted: Vec<_> = arms.iter().map(|&[from, to]| [tilt * from, to]).collect();
            best_turn_about(to, &tilted).unwrap_or_default() * tilt
        }
    };
    let linear = super::denoised(DMat3::from_quat(turn)) * if scales { spread[1] / spread[0] } else { 1.0 };
    Ok(DAffine3::from_mat3_translation(linear, centres[1] - linear * centres[0]))
}

/// `None` if the arms lie along the axis.
fn best_turn_about(axis: DVec3, arms: &[[DVec3; 2]]) -> Option<DQuat> {
    let (mut sine, mut cosine, mut size) = (0.0, 0.0, 0.0);
    for arm in arms {
        let [from, to] = arm.map(|arm| arm.reject_from_normalized(axis));
        sine += from.cross(to).dot(axis);
        cosine += from.dot(to);
        size += arm[0].length() * arm[1].length();
    }
    (f64::hypot(sine, cosine) > size * 1e-6).then(|| DQuat::from_axis_angle(axis, sine.atan2(cosine)))
}
