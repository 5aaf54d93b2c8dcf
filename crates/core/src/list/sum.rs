use glam::DAffine3;

use crate::asset::Mesh;

/// What some objects add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sum {
    pub objects: usize,
    pub triangles: usize,
    pub area: f64,
    /// Of those that have one.
    pub volume: f64,
    pub without_volume: usize,
}

impl Sum {
    pub fn of(mesh: &Mesh, world: &DAffine3) -> Self {
        let volume = mesh.volume(world);
        Self {
            objects: 1,
            triangles: mesh.triangle_count() as usize,
            area: mesh.area(world),
            volume: volume.unwrap_or(0.0),
            without_volume: usize::from(volume.is_none()),
        }
    }

    /// The volume of those that have one, if any has.
    pub fn known_volume(&self) -> Option<f64> {
        (self.without_volume < self.objects).then_some(self.volume)
    }
}

impl std::ops::Add for Sum {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            objects: self.objects + other.objects,
            triangles: self.triangles + other.triangles,
            area: self.area + other.area,
            volume: self.volume + other.volume,
            without_volume: self.without_volume + other.without_volume,
        }
    }
}
