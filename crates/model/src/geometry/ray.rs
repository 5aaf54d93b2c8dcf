use glam::{DAffine3, DVec3};

/// A half line. Distances along it count in lengths of `direction`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// Where it points.
    pub direction: DVec3,
}

impl Ray {
    /// The point at `distance`.
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The same ray in another space. The direction is not normalised, so distances carry over.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        Self {
            origin: transform.transform_point3(self.origin),
            direction: transform.transform_vector3(self.direction),
        }
    }

    /// Where the line meets a triangle from either side: the distance and the corners' weights.
    #[inline]
    pub fn meets_triangle(&self, [a, b, c]: [DVec3; 3]) -> Option<(f64, DVec3)> {
        // Neighbours overlap by this much, so that no ray slips through a shared edge.
        const SEAM: f64 = 1e-9;
        let (ab, ac) = (b - a, c - a);
        let across = self.direction.cross(ac);
        let scale = ab.dot(across).recip();
        let offset = self.origin - a;
        let u = offset.dot(across) * scale;
        if !(-SEAM..=1.0 + SEAM).contains(&u) {
            return None;
        }
        let along = offset.cross(ab);
        let v = self.direction.dot(along) * scale;
        (v >= -SEAM && u + v <= 1.0 + SEAM).then(|| (ac.dot(along) * scale, DVec3::new(1.0 - u - v, u, v)))
    }
}
