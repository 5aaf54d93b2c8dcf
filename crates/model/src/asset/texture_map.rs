use std::sync::Arc;

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Image, ImageSummary, MapRemainder, MapSlot, Pixels};
use crate::json::is_default;

/// An image and how it is laid on a surface.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextureMap {
    /// `None` for a kind of map that is not drawn.
    pub slot: Option<MapSlot>,
    /// The file name as the material states it.
    pub path: String,
    /// `None` if the file was not found.
    #[serde(skip)]
    pub image: Option<Arc<Image>>,
    /// The same picture in other formats, which a glTF file offers to the readers that know them.
    #[serde(skip)]
    pub alternatives: Vec<Arc<Image>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub layout: Layout,
    /// From 0 for red to 3 for alpha, if it is not the [usual one](MapSlot::usual_channel).
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "checked_channel")]
    pub channel: Option<usize>,
    /// The strength of a normal, height or occlusion map.
    pub strength: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub remainder: MapRemainder,
}

fn checked_channel<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Option<usize>, D::Error> {
    Ok(Option::deserialize(input)?.filter(|&channel| channel < 4))
}

/// Where an image lies on a mesh. Its coordinates start at the bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// Which of the mesh's sets of texture coordinates it uses, from 0.
    pub uv_set: u8,
    /// Multiplies the coordinates.
    pub scale: Vec2,
    /// Turns the scaled coordinates anticlockwise, in radians.
    pub rotation: f32,
    /// Is added to the coordinates after the scale and the turn.
    pub offset: Vec2,
    /// Across, and then up.
    pub wraps: [Wrap; 2],
    /// Whether texels show as sharp squares when magnified, as in pixel art.
    pub is_nearest: bool,
}

impl Default for Layout {
    fn default() -> Self {
        let wraps = [Wrap::Repeat; 2];
        Self { uv_set: 0, scale: Vec2::ONE, rotation: 0.0, offset: Vec2::ZERO, wraps, is_nearest: false }
    }
}

impl Layout {
    pub fn image_from_mesh(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, self.rotation, self.offset)
    }

    pub fn is_clamped(&self) -> bool {
        self.wraps == [Wrap::Clamp; 2]
    }
}

/// What lies beyond the edge of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The edge's texels.
    Clamp,
    /// The image again, mirrored each time.
    Mirror,
}

impl Wrap {
    /// The texel that stands at `index` in a row of `size`.
    fn texel(self, index: i64, size: u32) -> usize {
        let size = i64::from(size);
        let wrapped = match self {
            Self::Repeat => index.rem_euclid(size),
            Self::Clamp => index.clamp(0, size - 1),
            Self::Mirror => index.rem_euclid(2 * size).min(2 * size - 1 - index.rem_euclid(2 * size)),
        };
        wrapped as usize
    }
}

impl TextureMap {
    /// A map with the default options.
    pub fn new(slot: impl Into<Option<MapSlot>>, path: impl Into<String>, image: Option<Arc<Image>>) -> Self {
        Self {
            slot: slot.into(),
            path: path.into(),
            image,
            alternatives: Vec::new(),
            layout: Layout::default(),
            channel: None,
            strength: 1.0,
            remainder: MapRemainder::default(),
        }
    }

    /// What kind of image it has, if that was found and is sound.
    pub fn summary(&self) -> Option<&ImageSummary> {
        self.image.as_ref()?.summary().ok()
    }

    /// The whole image, for as long as the caller keeps it.
    pub fn decoded(&self) -> Option<Arc<Pixels>> {
        self.image.as_ref()?.decoded()
    }

    pub fn uv_set(&self) -> u32 {
        const LAST: u8 = 31;
        self.layout.uv_set.min(LAST).into()
    }

    /// One channel at a mesh's texture coordinate, from 0 to 1, filtered as a GPU would.
    pub fn sample(&self, uv: Vec2, channel: usize) -> f32 {
        self.sampler(self.image.as_ref().and_then(|image| image.for_picking()), channel)(uv)
    }

    /// [`Self::sample`] for many coordinates. A map without pixels is white.
    pub fn sampler(&self, pixels: Option<Arc<Pixels>>, channel: usize) -> impl Fn(Vec2) -> f32 + Sync {
        let transform = self.layout.image_from_mesh();
        let Layout { wraps: [wrap_u, wrap_v], is_nearest, .. } = self.layout;
        move |uv| {
            let Some(pixels) = &pixels else { return 1.0 };
            let (width, height) = pixels.size();
            let texel = |x: f32, y: f32| {
                let index = wrap_v.texel(y as i64, height) * width as usize + wrap_u.texel(x as i64, width);
                f32::from(pixels.rgba()[index * 4 + channel]) / 255.0
            };
            let uv = transform.transform_point2(uv);
            let at = Vec2::new(uv.x * width as f32, (1.0 - uv.y) * height as f32);
            if is_nearest {
                return texel(at.x.floor(), at.y.floor());
            }
            let corner = (at - 0.5).floor();
            let mix = at - 0.5 - corner;
            let row = |y: f32| texel(corner.x, y) * (1.0 - mix.x) + texel(corner.x + 1.0, y) * mix.x;
            row(corner.y) * (1.0 - mix.y) + row(corner.y + 1.0) * mix.y
        }
    }
}
