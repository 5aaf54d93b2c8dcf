use std::sync::Arc;

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Image, ImageSummary, Pixels};
use crate::json::{JsonMap, is_default};

/// An image and how it is laid on a surface.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureMap {
    /// The MTL statement that names it, such as `map_Kd` or `bump`.
    pub keyword: String,
    /// The file name as the material states it.
    pub path: String,
    /// `None` if the file was not found.
    pub image: Option<Arc<Image>>,
    /// Multiplies texture coordinates.
    pub scale: Vec2,
    /// Is added after `scale`.
    pub offset: Vec2,
    /// Whether the edge texels stretch outwards, instead of the image repeating.
    pub clamp: bool,
    /// The strength of a normal or height map.
    pub strength: f32,
    /// MTL options that are kept for export and not drawn, such as `-mm 0 1`.
    pub other_options: String,
    pub gltf: Option<Box<GltfMap>>,
    /// The same picture in other formats, which a glTF file offers to the readers that know them.
    pub alternatives: Vec<Arc<Image>>,
}

/// What lies beyond the edge of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The edge's texels.
    Clamp,
    /// The image again, mirrored each time.
    Mirror,
}

impl Wrap {
    /// The number by which a glTF sampler names it.
    pub fn code(self) -> u64 {
        match self {
            Self::Repeat => 10497,
            Self::Clamp => 33071,
            Self::Mirror => 33648,
        }
    }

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

/// What a glTF file said of a map, beyond the fields of [`TextureMap`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GltfMap {
    /// Where its material refers to it, as a JSON pointer such as `/normalTexture`.
    pub slot: String,
    /// The reference's members but for its index: `texCoord`, `strength`, extras and extensions.
    #[serde(skip_serializing_if = "is_default")]
    pub reference: JsonMap,
    /// The texture's name, extras and extensions.
    #[serde(skip_serializing_if = "is_default")]
    pub texture: JsonMap,
    #[serde(skip_serializing_if = "is_default")]
    pub sampler: JsonMap,
    /// The image's extras and extensions.
    #[serde(skip_serializing_if = "is_default")]
    pub image: JsonMap,
}

impl GltfMap {
    fn transform_json(&self) -> &Value {
        self.reference
            .get("extensions")
            .map_or(&Value::Null, |extensions| &extensions["KHR_texture_transform"])
    }

    pub fn transform(&self) -> UvTransform {
        let json = self.transform_json();
        UvTransform {
            scale: crate::json::numbers(&json["scale"]).map_or(Vec2::ONE, Vec2::from),
            rotation: crate::json::number(&json["rotation"]).unwrap_or(0.0),
            offset: crate::json::numbers(&json["offset"]).map_or(Vec2::ZERO, Vec2::from),
        }
    }

    pub fn wraps(&self) -> [Wrap; 2] {
        ["wrapS", "wrapT"].map(|key| {
            let code = self.sampler.get(key).and_then(Value::as_u64);
            [Wrap::Clamp, Wrap::Mirror]
                .into_iter()
                .find(|wrap| Some(wrap.code()) == code)
                .unwrap_or(Wrap::Repeat)
        })
    }
}

/// `KHR_texture_transform`, for coordinates that start at the top left of the image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvTransform {
    pub scale: Vec2,
    pub rotation: f32,
    pub offset: Vec2,
}

impl UvTransform {
    pub const IDENTITY: Self = Self { scale: Vec2::ONE, rotation: 0.0, offset: Vec2::ZERO };

    /// The same offset with rows counted from the other edge.
    pub fn flipped_offset(&self) -> Vec2 {
        Vec2::new(self.offset.x, 1.0 - self.scale.y - self.offset.y)
    }

    pub fn affine(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, -self.rotation, self.offset)
    }
}

impl TextureMap {
    /// A map with the default options.
    pub fn new(keyword: impl Into<String>, path: impl Into<String>, image: Option<Arc<Image>>) -> Self {
        Self {
            keyword: keyword.into(),
            path: path.into(),
            image,
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            clamp: false,
            strength: 1.0,
            other_options: String::new(),
            gltf: None,
            alternatives: Vec::new(),
        }
    }

    /// Whether an MTL statement, given in lower case, names an image.
    pub fn is_keyword(keyword: &str) -> bool {
        (keyword.starts_with("map_") && keyword != "map_aat")
            || matches!(keyword, "bump" | "norm" | "disp" | "decal" | "refl")
    }

    /// What kind of image it has, if that was found and is sound.
    pub fn summary(&self) -> Option<&ImageSummary> {
        self.image.as_ref()?.summary().ok()
    }

    /// The whole image, for as long as the caller keeps it.
    pub fn decoded(&self) -> Option<Arc<Pixels>> {
        self.image.as_ref()?.decoded()
    }

    /// The decoded image, if it was found and is sound. Mind the cost of [`Image::pixels`].
    pub fn pixels(&self) -> Option<&Pixels> {
        self.image.as_ref()?.pixels().ok()
    }

    /// Which of a mesh's sets of texture coordinates it uses, from 0.
    pub fn uv_set(&self) -> u32 {
        let Some(gltf) = &self.gltf else { return 0 };
        let stated = gltf.transform_json().get("texCoord").or(gltf.reference.get("texCoord"));
        stated.and_then(crate::json::index).map_or(0, |set| set.min(Self::MAX_UV_SET) as u32)
    }

    /// The channel that MTL's `-imfchan` names, or else red.
    pub(crate) fn stated_channel(&self) -> usize {
        let mut words = self.other_options.split(' ').skip_while(|&word| word != "-imfchan");
        words
            .nth(1)
            .and_then(|name| ["r", "g", "b", "m"].iter().position(|&known| known == name))
            .unwrap_or(0)
    }

    const MAX_UV_SET: usize = 31;

    /// Takes a mesh's texture coordinates to the image's: the scale and offset, and any rotation.
    pub fn uv_transform(&self) -> Affine2 {
        let from_top = self.transform_from_top();
        if from_top.rotation == 0.0 {
            return Affine2::from_scale_angle_translation(self.scale, 0.0, self.offset);
        }
        let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
        flip * from_top.affine() * flip
    }

    /// The transform in glTF's terms: as it was stated, unless it has been changed since.
    pub fn transform_from_top(&self) -> UvTransform {
        let stated = self.gltf.as_ref().map_or(UvTransform::IDENTITY, |gltf| gltf.transform());
        if stated.scale == self.scale && stated.flipped_offset() == self.offset {
            return stated;
        }
        let from_bottom = UvTransform { scale: self.scale, offset: self.offset, ..stated };
        UvTransform { offset: from_bottom.flipped_offset(), ..from_bottom }
    }

    /// Scales the coordinates, turns them anticlockwise, and then moves them. What the fields can't
    /// say is held in glTF's terms, by which the map is then read as glTF's map for `slot` is.
    pub fn place(&mut self, slot: super::MapSlot, scale: Vec2, radians: f32, offset: Vec2, wraps: [Wrap; 2]) {
        (self.scale, self.offset, self.clamp) = (scale, offset, wraps == [Wrap::Clamp; 2]);
        if radians == 0.0 && self.wraps() == wraps {
            return;
        }
        let top_left =
            Affine2::from_scale_angle_translation(scale, radians, offset).transform_point2(Vec2::Y);
        let transform = serde_json::json!({
            "scale": scale.to_array(), "rotation": radians, "offset": [top_left.x, 1.0 - top_left.y],
        });
        let mut gltf = GltfMap { slot: slot.facts().pointer.into(), ..GltfMap::default() };
        gltf.reference.insert("extensions".into(), serde_json::json!({ "KHR_texture_transform": transform }));
        gltf.sampler
            .extend([("wrapS".into(), wraps[0].code().into()), ("wrapT".into(), wraps[1].code().into())]);
        self.offset = gltf.transform().flipped_offset();
        self.gltf = Some(Box::new(gltf));
    }

    /// What lies beyond the image, across and then up.
    pub fn wraps(&self) -> [Wrap; 2] {
        let stated = self.gltf.as_ref().map(|gltf| gltf.wraps());
        let unchanged = stated.filter(|&stated| (stated == [Wrap::Clamp; 2]) == self.clamp);
        unchanged.unwrap_or([if self.clamp { Wrap::Clamp } else { Wrap::Repeat }; 2])
    }

    /// Whether texels show as sharp squares when magnified, as in pixel art.
    pub fn is_nearest(&self) -> bool {
        const NEAREST: u64 = 9728;
        self.gltf
            .as_ref()
            .is_some_and(|gltf| gltf.sampler.get("magFilter").is_some_and(|filter| filter == NEAREST))
    }

    /// One channel at a mesh's texture coordinate, from 0 to 1, filtered as a GPU would.
    pub fn sample(&self, uv: Vec2, channel: usize) -> f32 {
        self.sampler(self.image.as_ref().and_then(|image| image.for_picking()), channel)(uv)
    }

    /// The same for many coordinates. A map without pixels is white.
    pub fn sampler(&self, pixels: Option<Arc<Pixels>>, channel: usize) -> impl Fn(Vec2) -> f32 + Sync {
        let (transform, is_nearest) = (self.uv_transform(), self.is_nearest());
        let [wrap_u, wrap_v] = self.wraps();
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
