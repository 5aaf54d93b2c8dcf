use glam::{DAffine3, DMat3, DQuat, DVec3, EulerRot};

/// The inverse, unless `transform` flattens space.
pub(crate) fn inverse_of(transform: &DAffine3) -> Option<DAffine3> {
    let determinant = transform.matrix3.determinant();
    (determinant.is_normal() && transform.translation.is_finite()).then(|| transform.inverse())
}

/// Applies `linear` while `pivot` stays where it is.
pub fn about(pivot: DVec3, linear: DMat3) -> DAffine3 {
    DAffine3::from_mat3_translation(linear, pivot - linear * pivot)
}

/// An affine transform as people edit it. Shear is carried along unchanged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trs {
    /// Where the pivot is.
    pub position: DVec3,
    /// Turns about X, then Y, then Z, in degrees.
    pub degrees: DVec3,
    /// Stretch along each axis. X is negative for a mirrored object.
    pub scale: DVec3,
    shear: DMat3,
    pivot: DVec3,
}

impl Trs {
    /// Takes `transform` apart, with turns and stretches about the local point `pivot`.
    pub fn of(transform: &DAffine3, pivot: DVec3) -> Self {
        let linear = transform.matrix3;
        let handedness = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
        let x = linear.x_axis.normalize_or(DVec3::X) * handedness;
        let y = linear.y_axis.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
        let turn = DMat3::from_cols(x, y, x.cross(y));
        let rest = turn.transpose() * linear;
        let scale = DVec3::new(rest.x_axis.x, rest.y_axis.y, rest.z_axis.z);
        let shear = rest * DMat3::from_diagonal(scale.recip());
        let (z, y, x) = DQuat::from_mat3(&turn).to_euler(EulerRot::ZYX);
        // Two sets of angles give every turn. The smaller is the one that a person would have typed.
        let usual = DVec3::new(x, y, z).map(f64::to_degrees);
        let other = (DVec3::new(usual.x, -usual.y, usual.z) + 180.0)
            .map(|angle| if angle > 180.0 { angle - 360.0 } else { angle });
        let is_simpler = other.abs().element_sum() < usual.abs().element_sum() - 1e-6;
        Self {
            position: transform.transform_point3(pivot),
            degrees: if is_simpler { other } else { usual },
            scale,
            shear: if shear.is_finite() { shear } else { DMat3::IDENTITY },
            pivot,
        }
    }

    /// The turn alone.
    pub fn rotation(&self) -> DQuat {
        let radians = self.degrees.map(f64::to_radians);
        DQuat::from_euler(EulerRot::ZYX, radians.z, radians.y, radians.x)
    }

    /// Puts the parts together again.
    pub fn to_affine(&self) -> DAffine3 {
        let linear = DMat3::from_quat(self.rotation()) * self.shear * DMat3::from_diagonal(self.scale);
        DAffine3::from_mat3_translation(linear, self.position - linear * self.pivot)
    }
}
