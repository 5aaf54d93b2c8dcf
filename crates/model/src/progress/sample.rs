//! An even sample of vertices whose number is not known beforehand.

use glam::DVec3;

use crate::camera::UpAxis;

/// The sample holds between half of this and all of it, once there are so many.
const MOST_VERTICES: usize = 200_000;

#[derive(Clone, Debug)]
pub struct VertexSample {
    pub vertices: Vec<SampledVertex>,
    /// What the file's exporter usually takes for up.
    pub usual_up: Option<UpAxis>,
    /// How many were offered.
    pub offered: u64,
    /// One vertex in about this many is taken.
    stride: usize,
    to_skip: usize,
    random: fastrand::Rng,
}

#[derive(Clone, Copy, Debug)]
pub struct SampledVertex {
    pub position: DVec3,
    /// On the scale that the file uses, which may be that of bytes.
    pub color: [f32; 3],
}

impl Default for VertexSample {
    fn default() -> Self {
        let random = fastrand::Rng::with_seed(0);
        Self { vertices: Vec::new(), usual_up: None, offered: 0, stride: 1, to_skip: 0, random }
    }
}

impl VertexSample {
    /// Offers `count` further vertices. `vertex` is asked only for those that are taken.
    pub fn offer(&mut self, count: usize, mut vertex: impl FnMut(usize) -> SampledVertex) {
        while self.to_skip < count {
            let taken = vertex(self.to_skip);
            if taken.position.is_finite() {
                self.vertices.push(taken);
            }
            if self.vertices.len() == MOST_VERTICES {
                self.vertices.retain(|_| self.random.bool());
                self.stride *= 2;
            }
            // Vertices come in rows, so a fixed step would leave stripes.
            self.to_skip += self.random.usize(1..2 * self.stride);
        }
        self.to_skip -= count;
        self.offered += count as u64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn early_and_late_vertices_are_as_likely_to_stay() {
        let (mut sample, batch, batches) = (VertexSample::default(), 1000, 3000);
        for number in 0..batches {
            let position = DVec3::splat(f64::from(number));
            sample.offer(batch, |_| SampledVertex { position, color: [1.0; 3] });
        }
        let count = sample.vertices.len();
        assert!((MOST_VERTICES * 2 / 5..MOST_VERTICES).contains(&count), "{count}");
        let early = sample.vertices.iter().filter(|vertex| vertex.position.x < f64::from(batches / 10));
        let share = early.count() as f64 / count as f64;
        assert!((share - 0.1).abs() < 0.005, "{share}");
    }
}
