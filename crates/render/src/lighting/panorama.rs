//! Light from all directions as an equirectangular image. Y is up, and the middle column looks along -Z.

use std::f32::consts::{PI, TAU};

use glam::{UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::brdf_table::{ggx_halfway, hammersley};

/// Level 0 is for a mirror and the last for full roughness. `lighting.wgsl` has the number too.
pub(super) const LEVELS: u32 = 6;
const TAPS: u32 = 64;

#[derive(Clone)]
pub(super) struct Panorama {
    pub size: UVec2,
    pub texels: Vec<Vec3>,
}

/// A texel, as a piece of the sphere.
pub(super) struct Patch {
    pub direction: Vec3,
    pub solid_angle: f32,
}

/// One of the samples that make a blurred texel. It is the same all along a row.
struct Tap {
    /// `x` is measured from the texel's own column.
    place: Vec2,
    level: usize,
    weight: f32,
}

impl Panorama {
    /// `light` is given a place from (0, 0) at the top left to (1, 1).
    pub fn new(width: u32, light: impl Fn(Vec2) -> Vec3 + Sync) -> Self {
        let size = UVec2::new(width, width / 2);
        let texels =
            (0..size.element_product()).into_par_iter().map(|index| light(place_of(index, size))).collect();
        Self { size, texels }
    }

    /// In the order of the texels.
    pub fn patches(&self) -> impl Iterator<Item = Patch> + use<> {
        let size = self.size;
        (0..size.element_product()).map(move |index| {
            let place = place_of(index, size);
            let solid_angle = (place.y * PI).sin() * TAU * PI / size.element_product() as f32;
            Patch { direction: direction_at(place), solid_angle }
        })
    }

    pub fn sample(&self, place: Vec2) -> Vec3 {
        let at = place * self.size.as_vec2() - 0.5;
        let (corner, size) = (at.floor().as_ivec2(), self.size.as_ivec2());
        let texel =
            |x: i32, y: i32| self.texels[(y.clamp(0, size.y - 1) * size.x + x.rem_euclid(size.x)) as usize];
        let row = |y| texel(corner.x, y).lerp(texel(corner.x + 1, y), at.x - at.x.floor());
        row(corner.y).lerp(row(corner.y + 1), at.y - at.y.floor())
    }

    pub fn halved(&self) -> Self {
        Self::new(self.size.x / 2, |place| self.sample(place))
    }

    /// The light as ever rougher surfaces reflect it, each level half as wide as the one before.
    pub fn blurred_levels(&self) -> Vec<Self> {
        let mut smaller = vec![self.clone()];
        while let Some(last) = smaller.last().filter(|last| last.size.x > 16) {
            smaller.push(last.halved());
        }
        let blurred = (1..LEVELS).map(|level| {
            let (size, roughness) = (self.size >> level, level as f32 / (LEVELS - 1) as f32);
            let rows = (0..size.y).into_par_iter().flat_map_iter(|row| {
                let taps = taps((row as f32 + 0.5) / size.y as f32, roughness, &smaller);
                let smaller = &smaller;
                (0..size.x).map(move |column| {
                    let shift = Vec2::X * ((column as f32 + 0.5) / size.x as f32);
                    taps.iter()
                        .map(|tap| smaller[tap.level].sample(tap.place + shift) * tap.weight)
                        .sum::<Vec3>()
                })
            });
            Self { size, texels: rows.collect() }
        });
        std::iter::once(self.clone()).chain(blurred).collect()
    }
}

/// Each tap reads the copy whose texels are as large as its share of the lobe.
fn taps(height: f32, roughness: f32, copies: &[Panorama]) -> Vec<Tap> {
    let normal = direction_at(Vec2::new(0.5, height));
    let (across, along) = normal.any_orthonormal_pair();
    let texel_solid_angle = 2.0 * TAU / copies[0].size.element_product() as f32;
    let square = roughness.powi(4);
    let mut taps = Vec::new();
    for index in 0..TAPS {
        let halfway = ggx_halfway(hammersley(index, TAPS), roughness);
        let light = 2.0 * halfway.z * halfway - Vec3::Z;
        let density = square / (PI * (halfway.z * halfway.z * (square - 1.0) + 1.0).powi(2)) / 4.0;
        let level = (0.5 * (1.0 / (density * TAPS as f32 * texel_solid_angle)).log2() + 1.0) as usize;
        let direction = across * light.x + along * light.y + normal * light.z;
        let place =
            Vec2::new(direction.x.atan2(-direction.z) / TAU, direction.y.clamp(-1.0, 1.0).acos() / PI);
        if light.z > 0.0 {
            taps.push(Tap { place, level: level.min(copies.len() - 1), weight: light.z });
        }
    }
    let total: f32 = taps.iter().map(|tap| tap.weight).sum();
    taps.iter_mut().for_each(|tap| tap.weight /= total);
    taps
}

fn place_of(index: u32, size: UVec2) -> Vec2 {
    (UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5) / size.as_vec2()
}

pub(super) fn direction_at(place: Vec2) -> Vec3 {
    let ((right, ahead), (radius, height)) = (((place.x - 0.5) * TAU).sin_cos(), (place.y * PI).sin_cos());
    Vec3::new(right * radius, height, -ahead * radius)
}
