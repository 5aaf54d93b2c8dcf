//! Gaussian splats, which are points whose fields give each a size, a turn and a
//! colour that depends on the direction. Those must follow when the points are turned or scaled.

use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec3};

use super::{Array, Attribute};

/// The constant term of the spherical harmonics in which splats state their colour.
pub const BASE_HARMONIC: f64 = 0.282_094_791_773_878_14;
/// The number of spherical harmonics of the degrees 1 to 3.
const HARMONICS: usize = 15;

pub fn are_in(attributes: &[Attribute]) -> bool {
    ["_rot_0", "_rot_1", "_rot_2", "_rot_3", "_scale_0"]
        .iter()
        .all(|name| Attribute::find(attributes, name).is_some())
}

/// Whether `linear` keeps shapes. Under any other, splats get only its mean scale and nearest turn.
pub fn can_follow(linear: &DMat3) -> bool {
    let unscaled = *linear / linear.determinant().abs().cbrt();
    (unscaled.transpose() * unscaled).abs_diff_eq(DMat3::IDENTITY, 1e-5)
}

/// Does nothing to attributes that are not those of splats.
pub fn transform(attributes: &mut [Attribute], linear: &DMat3) {
    let scale = linear.determinant().abs().cbrt();
    if !are_in(attributes) || !scale.is_normal() {
        return;
    }
    // Sizes are stored as logarithms.
    change(attributes, &names("scale", 0..3), |sizes| sizes.iter_mut().for_each(|size| *size += scale.ln()));
    // An ellipsoid is its own mirror image through its centre.
    let handedness = linear.determinant().signum();
    let turn = DQuat::from_mat3(&(*linear * (handedness / scale))).normalize();
    if turn == DQuat::IDENTITY && handedness > 0.0 {
        return;
    }
    change(attributes, &names("rot", 0..4), |parts| {
        let turned = turn * DQuat::from_xyzw(parts[1], parts[2], parts[3], parts[0]);
        parts.copy_from_slice(&[turned.w, turned.x, turned.y, turned.z]);
    });

    let mixture = turned_harmonics(&(DMat3::from_quat(turn) * handedness));
    let per_channel = attributes.iter().filter(|field| field.name.starts_with("_f_rest_")).count() / 3;
    for channel in (0..3).filter(|_| [3, 8, HARMONICS].contains(&per_channel)) {
        change(attributes, &names("f_rest", channel * per_channel..(channel + 1) * per_channel), |weights| {
            let mixed =
                mixture.map(|row| row.iter().zip(&*weights).map(|(share, weight)| share * weight).sum());
            weights.copy_from_slice(&mixed[..per_channel]);
        });
    }
}

fn names(stem: &str, numbers: std::ops::Range<usize>) -> Vec<String> {
    numbers.map(|number| format!("_{stem}_{number}")).collect()
}

/// Lets `edit` change each point's numbers in those of the named fields that exist.
fn change(attributes: &mut [Attribute], names: &[String], edit: impl Fn(&mut [f64])) {
    let places: Vec<_> =
        names.iter().filter_map(|name| attributes.iter().position(|field| field.name == *name)).collect();
    let Some(count) = places.first().map(|&place| attributes[place].array.len()) else { return };
    let mut changed = vec![Array::of_floats(1, Vec::with_capacity(count)); places.len()];
    let mut numbers = vec![0.0; places.len()];
    for position in 0..count {
        for (number, &place) in numbers.iter_mut().zip(&places) {
            *number = attributes[place].array.number(position, 0).unwrap_or(f64::NAN);
        }
        edit(&mut numbers);
        changed.iter_mut().zip(&numbers).for_each(|(array, &number)| array.push_number(number));
    }
    for (place, array) in places.into_iter().zip(changed) {
        attributes[place].array = array;
    }
}

/// For each harmonic, how much of each other it gets under `turn`. They are orthonormal, so that is the
/// integral of their product over the sphere, for which four rings of eight directions are exact.
fn turned_harmonics(turn: &DMat3) -> [[f64; HARMONICS]; HARMONICS] {
    /// The heights and weights of Gauss-Legendre quadrature, for one half of the sphere.
    const RINGS: [(f64, f64); 2] = [
        (0.339_981_043_584_856_3, 0.652_145_154_862_546_1),
        (0.861_136_311_594_052_6, 0.347_854_845_137_453_8),
    ];
    let mut mixture = [[0.0; HARMONICS]; HARMONICS];
    let rings = RINGS.into_iter().flat_map(|(height, weight)| [(height, weight), (-height, weight)]);
    for (height, weight) in rings {
        for step in 0..8 {
            let (sine, cosine) = (TAU * f64::from(step) / 8.0).sin_cos();
            let radius = (1.0 - height * height).sqrt();
            let direction = DVec3::new(radius * cosine, radius * sine, height);
            let before = harmonics(turn.transpose() * direction);
            for (row, after) in mixture.iter_mut().zip(harmonics(direction)) {
                row.iter_mut()
                    .zip(before)
                    .for_each(|(share, before)| *share += after * before * weight * TAU / 8.0);
            }
        }
    }
    mixture
}

/// The real spherical harmonics, in the order and with the signs that splat files use.
fn harmonics(DVec3 { x, y, z }: DVec3) -> [f64; HARMONICS] {
    let factor = |numerator: f64, denominator: f64| (numerator / (denominator * std::f64::consts::PI)).sqrt();
    let (xx, yy, zz) = (x * x, y * y, z * z);
    [
        -factor(3.0, 4.0) * y,
        factor(3.0, 4.0) * z,
        -factor(3.0, 4.0) * x,
        factor(15.0, 4.0) * x * y,
        -factor(15.0, 4.0) * y * z,
        factor(5.0, 16.0) * (2.0 * zz - xx - yy),
        -factor(15.0, 4.0) * x * z,
        factor(15.0, 16.0) * (xx - yy),
        -factor(35.0, 32.0) * y * (3.0 * xx - yy),
        factor(105.0, 4.0) * x * y * z,
        -factor(21.0, 32.0) * y * (4.0 * zz - xx - yy),
        factor(7.0, 16.0) * z * (2.0 * zz - 3.0 * xx - 3.0 * yy),
        -factor(21.0, 32.0) * x * (4.0 * zz - xx - yy),
        factor(105.0, 16.0) * z * (xx - yy),
        -factor(35.0, 32.0) * x * (xx - 3.0 * yy),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turned_scaled_or_mirrored_splat_keeps_its_shape_and_its_colour_from_every_side() {
        let mut random = fastrand::Rng::with_seed(2);
        let all_names = [names("scale", 0..3), names("rot", 0..4), names("f_rest", 0..45)].concat();
        let field = |name| Attribute { name, array: Array::of_floats(1, vec![random.f32() - 0.5]) };
        let before: Vec<_> = all_names.into_iter().map(field).collect();
        let numbers = |fields: &[Attribute]| -> Vec<f64> {
            fields.iter().map(|field| field.array.values[0].into()).collect()
        };
        let spread = |n: &[f64]| {
            let turn = DMat3::from_quat(DQuat::from_xyzw(n[4], n[5], n[6], n[3]).normalize());
            let axes = turn * DMat3::from_diagonal(DVec3::from_slice(n).exp());
            axes * axes.transpose()
        };
        let green = |n: &[f64], from: DVec3| -> f64 {
            harmonics(from.normalize()).iter().zip(&n[7 + HARMONICS..]).map(|(a, b)| a * b).sum()
        };
        let turn = DMat3::from_axis_angle(DVec3::new(0.6, 0.0, 0.8), 1.0);
        for linear in [turn * 3.0, turn * DMat3::from_diagonal(DVec3::new(-1.0, 1.0, 1.0))] {
            let mut after = before.clone();
            transform(&mut after, &linear);
            let (old, new, side) = (numbers(&before), numbers(&after), DVec3::new(1.0, 2.0, -3.0));
            assert!(spread(&new).abs_diff_eq(linear * spread(&old) * linear.transpose(), 1e-4));
            assert!((green(&new, linear * side) - green(&old, side)).abs() < 1e-5);
        }
    }
}
