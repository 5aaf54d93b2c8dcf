//! A prim's transform, from its list of operations, as OpenUSD computes it.

use glam::{DAffine3, DMat3, DVec3};
use pluck_model::geometry::inverse_of;

use super::prim_at::PrimAt;
use super::values;

/// Types on which USD ignores transforms. The first is that of a prim without a type.
const NOT_TRANSFORMABLE: [&str; 5] = ["", "Scope", "Material", "SkelAnimation", "BlendShape"];
const RESET: &str = "!resetXformStack!";

pub(super) struct Transform {
    pub matrix: DAffine3,
    /// Whether it counts from the world, and not from the prim's parent.
    pub ignores_parents: bool,
}

impl Transform {
    /// `None` if an operation is faulty.
    pub(super) fn of(prim: &PrimAt, kind: &str) -> Option<Self> {
        let mut transform = Self { matrix: DAffine3::IDENTITY, ignores_parents: false };
        if NOT_TRANSFORMABLE.contains(&kind) {
            return Some(transform);
        }
        for name in prim.texts("xformOpOrder") {
            if name == RESET {
                transform = Self { matrix: DAffine3::IDENTITY, ignores_parents: true };
            } else if let Some(inverted) = name.strip_prefix("!invert!") {
                transform.matrix *= inverse_of(&operation(prim, inverted)?)?;
            } else {
                transform.matrix *= operation(prim, &name)?;
            }
        }
        Some(transform)
    }
}

/// Where the prim is on the stage.
pub(super) fn world_of(prim: &PrimAt) -> DAffine3 {
    let mut world = DAffine3::IDENTITY;
    for own in prim.and_ancestors().filter_map(|prim| Transform::of(&prim, &prim.kind())) {
        world = own.matrix * world;
        if own.ignores_parents {
            break;
        }
    }
    world
}

/// `name` is such as `xformOp:rotateXYZ:pivot`.
fn operation(prim: &PrimAt, name: &str) -> Option<DAffine3> {
    let Some(value) = prim.value(name) else { return Some(DAffine3::IDENTITY) };
    let numbers = values::numbers(&value)?;
    let kind = name.split(':').nth(1)?;
    let action = kind.trim_end_matches(['X', 'Y', 'Z']);
    let axes = match &kind[action.len()..] {
        "" => "XYZ",
        stated => stated,
    };
    // Three numbers are always those of X, Y and Z, in whichever order the axes are applied.
    let amounts = axes.bytes().map(|letter| {
        let axis = usize::from(letter - b'X');
        Some((DVec3::AXES[axis], *numbers.get(if axes.len() == 1 { 0 } else { axis })?))
    });
    let step: fn(DVec3, f64) -> DAffine3 = match action {
        "transform" => return values::matrices(&numbers).next(),
        "orient" => return Some(orientation(numbers.try_into().ok()?)),
        "translate" => |axis, distance| DAffine3::from_translation(axis * distance),
        "scale" => |axis, factor| DAffine3::from_scale(DVec3::ONE - axis + axis * factor),
        "rotate" => |axis, degrees| DAffine3::from_axis_angle(axis, degrees.to_radians()),
        _ => return None,
    };
    amounts.into_iter().try_fold(DAffine3::IDENTITY, |before, amount| {
        amount.map(|(axis, amount)| step(axis, amount) * before)
    })
}

/// The angle comes from the real part alone, so a quaternion that is not of unit length never scales.
fn orientation([x, y, z, real]: [f64; 4]) -> DAffine3 {
    let Some(axis) = DVec3::new(x, y, z).try_normalize() else { return DAffine3::IDENTITY };
    DAffine3::from_mat3(DMat3::from_axis_angle(axis, 2.0 * real.clamp(-1.0, 1.0).acos()))
}
