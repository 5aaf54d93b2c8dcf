//! How the images of a material are made. Most go in as they are. glTF has no maps of their own for
//! opacity, metal and roughness, so those are packed into channels.
//!
//! Height maps, and maps that glTF has nothing like, are lost. The images of MTL materials become PNG unless
//! they are PNG or JPEG, as does a lone DDS in a glTF file.

use std::io;
use std::sync::Arc;

use glam::Vec2;
use image::RgbaImage;
use image::imageops::{FilterType, resize};
use pluck_model::asset::{
    AlphaMode, Image, ImageSummary, MapChannel, MapSlot, Material, TextureMap, Workflow, Wrap,
};
use rayon::prelude::*;

use crate::image_kind::ImageKind;
use crate::images;
use crate::material::gltf;

pub(super) struct Recipe<'a> {
    /// Where the material refers to it, as a JSON pointer.
    pub slot: String,
    /// Says how the image lies on the surface.
    pub map: &'a TextureMap,
    pub image: &'a Arc<Image>,
    /// A second map that the image serves.
    partner: Option<&'a TextureMap>,
    /// Whether it starts from white, in place of the image's colours.
    is_white: bool,
    /// What takes the place of red, green, blue and alpha.
    channels: [Option<Channel<'a>>; 4],
}

#[derive(Clone, Copy)]
enum Channel<'a> {
    Full,
    Of(&'a TextureMap, usize),
}

/// Equal for recipes that give the same image.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct RecipeKey {
    digest: u128,
    is_white: bool,
    is_from_gltf: bool,
    channels: Vec<ChannelKey>,
}

#[derive(PartialEq, Eq, Hash)]
struct ChannelKey {
    place: usize,
    /// The image's digest and its channel, unless it is full.
    source: Option<(u128, usize)>,
    /// The layouts of the recipe's map and of the source's.
    layouts: [Layout; 2],
}

/// How a map lies on a surface, with floats as their bits.
#[derive(PartialEq, Eq, Hash)]
struct Layout {
    transform: [u32; 6],
    wraps: [Wrap; 2],
}

impl Layout {
    fn of(map: &TextureMap) -> Self {
        Self {
            transform: map.layout.image_from_mesh().to_cols_array().map(f32::to_bits),
            wraps: map.layout.wraps,
        }
    }
}

impl<'a> Recipe<'a> {
    /// All that a material needs.
    pub(super) fn all(material: &'a Material) -> Vec<Self> {
        let workflow = gltf::workflow_of(material);
        let combined = [Self::base_color(material), Self::packed(material, workflow)].into_iter().flatten();
        let single = material.maps.iter().filter_map(|map| Self::single(map, material, workflow));
        combined.chain(single).collect()
    }

    /// The recipe for a map that has a texture to itself. `None` if it is combined with others, or left out.
    fn single(map: &'a TextureMap, material: &Material, workflow: Workflow) -> Option<Self> {
        let stated = map.remainder.gltf.as_ref();
        let Some(slot) = map.slot else { return Self::unchanged(&stated?.slot, map) };
        let is_combined = matches!(slot, MapSlot::Color | MapSlot::Opacity | MapSlot::Metallic)
            || workflow.packed_slots().iter().any(|&(packed, _)| packed == slot);
        if is_combined || (slot == MapSlot::Normal && stated.is_none() && material.has_height_map()) {
            return None;
        }
        let mut recipe = Self::unchanged(gltf::map_pointer(slot, workflow), map)?;
        if let Some(channel) = map.channel.filter(|&own| own != slot.usual_channel() && !slot.holds_colors())
        {
            recipe.channels[slot.usual_channel()] = Some(Channel::Of(map, channel));
        }
        Some(recipe)
    }

    /// The one image of the two slots that the workflow packs.
    fn packed(material: &'a Material, workflow: Workflow) -> Option<Self> {
        let with_map = |&(slot, place): &(MapSlot, usize)| {
            Some((material.own_map(slot).filter(|map| is_usable(map))?, place))
        };
        let mut maps: Vec<_> = workflow.packed_slots().iter().filter_map(with_map).collect();
        // One from glTF knows its sampler and its extras, so it leads.
        maps.sort_by_key(|(map, _)| map.remainder.gltf.is_none());
        let mut recipe = Self::unchanged(gltf::map_pointer(MapSlot::Roughness, workflow), maps.first()?.0)?;
        recipe.partner = maps.get(1).map(|&(map, _)| map);
        let is_in_place = |&(map, place): &(&TextureMap, usize)| {
            map.channel == Some(place) && map.image == recipe.map.image && map.layout == recipe.map.layout
        };
        if maps.len() == 2 && maps.iter().all(is_in_place) {
            return Some(recipe);
        }
        recipe.is_white = true;
        for (map, place) in maps {
            if map.slot.is_some_and(MapSlot::holds_colors) {
                (0..3).for_each(|part| recipe.channels[part] = Some(Channel::Of(map, part)));
            } else {
                recipe.channels[place] = Some(Channel::Of(map, map.channel.unwrap_or(0)));
            }
        }
        Some(recipe)
    }

    fn base_color(material: &'a Material) -> Option<Self> {
        let stated = material.color_map().and_then(|map| map.remainder.gltf.as_ref());
        let slot = stated.map_or(gltf::map_pointer(MapSlot::Color, material.workflow), |stated| &stated.slot);
        let color = material.color_map().and_then(|map| Self::unchanged(slot, map));
        let with_alpha = |recipe: Self, alpha| Self { channels: [None, None, None, Some(alpha)], ..recipe };
        let Some(MapChannel { map: coverage, channel, .. }) = material.coverage_channel() else {
            // The image's alpha means nothing, and must not count when the material blends.
            let blends = material.opacity < 1.0 || material.alpha_mode == AlphaMode::Blend;
            let color = color?;
            let hides_alpha = blends && color.map.summary().is_some_and(|image| !image.is_opaque());
            return Some(if hides_alpha { with_alpha(color, Channel::Full) } else { color });
        };
        let is_same_picture =
            |map: &TextureMap| map.image == coverage.image && Layout::of(map) == Layout::of(coverage);
        let without_alpha = match color {
            Some(color) if channel == 3 && is_same_picture(color.map) => return Some(color),
            Some(color) if color.map.summary().is_some() => color,
            _ => Self { is_white: true, ..Self::unchanged(slot, coverage)? },
        };
        Some(with_alpha(without_alpha, Channel::Of(coverage, channel)))
    }

    fn unchanged(slot: &str, map: &'a TextureMap) -> Option<Self> {
        let image = map.image.as_ref().filter(|_| is_usable(map))?;
        Some(Self { slot: slot.to_owned(), map, image, partner: None, is_white: false, channels: [None; 4] })
    }

    pub(super) fn is_unchanged(&self) -> bool {
        self.channels.iter().all(Option::is_none)
    }

    fn sources(&self) -> impl Iterator<Item = &'a TextureMap> {
        self.channels
            .into_iter()
            .filter_map(|channel| if let Some(Channel::Of(map, _)) = channel { Some(map) } else { None })
    }

    pub(super) fn uses(&self, map: &TextureMap) -> bool {
        self.sources().chain([self.map]).chain(self.partner).any(|used| std::ptr::eq(used, map))
    }

    /// Whether it packs maps that lie differently, which is only exact within one repeat.
    pub(super) fn mixes_layouts(&self) -> bool {
        self.sources().any(|source| Layout::of(source) != Layout::of(self.map))
    }

    pub(super) fn key(&self) -> RecipeKey {
        let key = |(place, channel): (usize, &Option<Channel>)| {
            let (map, source) = match (*channel)? {
                Channel::Full => (self.map, None),
                Channel::Of(map, channel) => (map, map.image.as_ref().map(|image| (image.digest(), channel))),
            };
            Some(ChannelKey { place, source, layouts: [Layout::of(self.map), Layout::of(map)] })
        };
        let channels = self.channels.iter().enumerate().filter_map(key).collect();
        RecipeKey {
            digest: self.image.digest(),
            is_white: self.is_white,
            is_from_gltf: self.map.remainder.gltf.is_some(),
            channels,
        }
    }

    pub(super) fn make(&self) -> io::Result<Arc<Image>> {
        let is_kept = self.is_unchanged() && keeps_its_bytes(self.map);
        let Some(pixels) = &(!is_kept).then(|| self.map.decoded()).flatten() else {
            return Ok(self.image.clone());
        };
        let sizes = self.sources().chain([self.map]).filter_map(TextureMap::summary).map(ImageSummary::size);
        let (width, height) =
            sizes.max_by_key(|&(width, height)| u64::from(width) * u64::from(height)).unwrap_or_default();
        let mut texels = match pixels.size() == (width, height) {
            _ if self.is_white => RgbaImage::from_pixel(width, height, [255; 4].into()),
            true => pixels.texels().clone(),
            false => resize(pixels.texels(), width, height, FilterType::Triangle),
        };
        for (place, channel) in self.channels.iter().enumerate() {
            match *channel {
                None => {}
                Some(Channel::Full) => texels.pixels_mut().for_each(|texel| texel[place] = 255),
                Some(Channel::Of(map, channel)) => {
                    self.fill(&mut texels, place, map.sampler(map.decoded(), channel))
                }
            }
        }
        images::png(images::stem(self.image), texels)
    }

    /// Sets one channel to what `sample` gives for the mesh's coordinate that shows each texel.
    fn fill(&self, texels: &mut RgbaImage, place: usize, sample: impl Fn(Vec2) -> f32 + Sync) {
        let ((width, height), mesh_from_image) =
            (texels.dimensions(), self.map.layout.image_from_mesh().inverse());
        texels.par_chunks_mut(width as usize * 4).enumerate().for_each(|(y, row)| {
            for (x, texel) in row.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let at = Vec2::new((x as f32 + 0.5) / width as f32, 1.0 - (y as f32 + 0.5) / height as f32);
                let uv = Some(mesh_from_image.transform_point2(at)).filter(|uv| uv.is_finite());
                texel[place] = (sample(uv.unwrap_or(at)) * 255.0).round() as u8;
            }
        });
    }
}

/// What a glTF file held needs no decoding, so it is kept even if Pluck can't draw it.
pub(super) fn is_usable(map: &TextureMap) -> bool {
    (map.remainder.gltf.is_some() && keeps_its_bytes(map)) || map.summary().is_some()
}

fn keeps_its_bytes(map: &TextureMap) -> bool {
    match map.image.as_ref().and_then(|image| ImageKind::of(image.bytes())) {
        Some(ImageKind::Png | ImageKind::Jpeg) => true,
        // Hardly any reader knows it, so it is only ever offered beside another.
        Some(ImageKind::Dds) | None => false,
        Some(_) => map.remainder.gltf.is_some(),
    }
}
