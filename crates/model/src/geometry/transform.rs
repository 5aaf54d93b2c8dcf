use glam::{DAffine3, DMat3, DQuat, DVec3, EulerRot};

/// The inverse, unless `transform` flattens space.
pub fn inverse_of(transform: &DAffine3) -> Option<DAffine3> {
    let determinant = transform.matrix3.determinant();
    (determinant.is_normal() && transform.translation.is_finite()).then(|| transform.inverse())
}

/// The length of each axis.
pub fn scales_of(linear: &DMat3) -> DVec3 {
    DVec3::new(linear.x_axis.length(), linear.y_axis.length(), linear.z_axis.length())
}

/// The inverse transpose up to a positive factor. Unlike it, this exists for a flattened object too.
pub fn normal_matrix(linear: &DMat3) -> DMat3 {
    let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
    let handedness = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness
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
    /// Stretch along each axis. A mirrored object has a negative one.
    pub scale: DVec3,
    shear: DMat3,
    pivot: DVec3,
}

impl Trs {
    /// Takes `transform` apart, with turns and stretches about the local point `pivot`.
    /// A mirror goes to the axis that leaves the smallest turn.
    pub fn of(transform: &DAffine3, pivot: DVec3) -> Self {
        Self::with_signs(transform, pivot, None)
    }

    /// The parts of a transform, with these signs for the scale if they can give that transform.
    pub fn with_signs(transform: &DAffine3, pivot: DVec3, signs: Option<DVec3>) -> Self {
        let linear = transform.matrix3;
        let is_mirrored = linear.determinant() < 0.0;
        let signs =
            signs.filter(|signs| (signs.element_product() < 0.0) == is_mirrored).unwrap_or_else(|| {
                let alignment = |axis: usize| linear.col(axis).normalize_or_zero()[axis];
                let most_reversed = [1, 2].into_iter().fold(0, |least, axis| {
                    if alignment(axis) < alignment(least) - 1e-9 { axis } else { least }
                });
                DVec3::ONE - DVec3::AXES[most_reversed] * if is_mirrored { 2.0 } else { 0.0 }
            });
        let x = linear.x_axis.normalize_or(DVec3::X) * signs.x;
        let y = (linear.y_axis * signs.y).reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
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

    /// The local point about which it turns and stretches.
    pub fn pivot(&self) -> DVec3 {
        self.pivot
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
