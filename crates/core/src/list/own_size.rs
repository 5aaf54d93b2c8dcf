//! The length, width and height of objects along their own axes.

use glam::{DAffine3, DMat3, DVec3};

use super::subjects::Object;
use crate::geometry::Aabb;

/// Length, width and height. Height is along the axis that is nearest to upright, and length is the
/// greater of the other two.
pub(super) fn of(objects: &[Object], up: DVec3) -> DVec3 {
    let Some(largest) = objects.iter().max_by(|a, b| reach(a).total_cmp(&reach(b))) else {
        return DVec3::ZERO;
    };
    let size_along = |axes: &DMat3| {
        let bounds = |object: &Object| {
            object.shape.mesh.bounds_after(&(DAffine3::from_mat3(axes.transpose()) * object.world))
        };
        objects.iter().map(bounds).collect::<Aabb>().size()
    };
    let own = square(largest.world.matrix3.z_axis, largest.world.matrix3.x_axis).unwrap_or(DMat3::IDENTITY);
    let (mut axes, mut size) = (own, size_along(&own));
    // Many files give a turned body in unturned axes. Its largest face then tells its true ones.
    for candidate in axes_of_largest_face(largest) {
        let fitted = size_along(&candidate);
        let is_upright = (candidate.transpose() * up).abs().max_element() > 1.0 - 1e-9;
        // A sloping slab fills its sloping box. A stair doesn't, and its height is its rise.
        let fills = |volume: f64| volume > 0.8 * fitted.element_product();
        let fills_it = || objects.len() == 1 && largest.shape.mesh.volume(&largest.world).is_none_or(fills);
        if bulk(fitted) < 0.97 * bulk(size) && (is_upright || fills_it()) {
            axes = candidate;
            size = fitted;
        }
    }
    let upright = (axes.transpose() * up).abs().max_position();
    let [one, other] = [1, 2].map(|step| size[(upright + step) % 3]);
    DVec3::new(one.max(other), one.min(other), size[upright])
}

fn reach(object: &Object) -> f64 {
    object.shape.mesh.bounds().transformed(&object.world).diagonal()
}

/// A box's volume, in which a flat one still counts.
fn bulk(size: DVec3) -> f64 {
    (size + size.max_element() * 1e-6).element_product()
}

/// Unit axes with this Z, and with X in its plane with `x`.
fn square(z: DVec3, x: DVec3) -> Option<DMat3> {
    let z = z.try_normalize()?;
    let x = x.reject_from_normalized(z).try_normalize()?;
    Some(DMat3::from_cols(x, z.cross(x), z))
}

fn axes_of_largest_face(Object { shape, world, .. }: &Object) -> impl Iterator<Item = DMat3> + use<> {
    let largest = shape.mesh.largest_triangle().map(|triangle| shape.mesh.primitive_positions(triangle));
    let [a, b, c] = largest.unwrap_or_default().map(|corner| world.transform_vector3(corner));
    [b - a, c - b, a - c].into_iter().filter_map(move |side| square((b - a).cross(c - a), side))
}
