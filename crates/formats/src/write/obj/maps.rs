//! The texture statements of a material, in the forms that other programs look for.
//!
//! A cut-out's colour map is also its `map_d`. A normal map is both `norm`, for assimp, and `map_Bump`, for
//! Blender. Clamping is stated in a comment, because several readers take `-clamp on` for a part of the
//! file's name. glTF's one image for metal and roughness becomes two grey ones, and KTX2 becomes PNG.

use std::collections::hash_map::Entry;
use std::io;
use std::sync::Arc;

use pluck_model::asset::{Image, Layout, MapSlot, Material, TextureMap, Workflow};
use rustc_hash::FxHashMap;

use super::text::argument;
use crate::image_kind::ImageKind;
use crate::images;
use crate::material::phong;
use crate::output::Job;

pub(super) struct MapStatement {
    pub keyword: String,
    pub map: TextureMap,
    /// Whether it repeats another under a keyword that some program needs. Pluck skips it.
    pub is_alias: bool,
}

/// Makes each converted image once.
#[derive(Default)]
pub(super) struct MapStatements {
    converted: FxHashMap<Conversion, Arc<Image>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Conversion {
    digest: u128,
    /// The one channel that is kept, and the bits of its factor.
    channel: Option<(usize, u32)>,
}

impl MapStatements {
    /// Where a keyword is repeated the last counts, so the maps that are drawn come last.
    pub(super) fn of(
        &mut self,
        material: &Material,
        is_exact: bool,
        job: &mut Job,
    ) -> io::Result<Vec<MapStatement>> {
        let mut list = Vec::new();
        let mut add = |keyword: &str, map: &TextureMap, is_alias| {
            list.push(MapStatement { keyword: keyword.into(), map: map.clone(), is_alias });
        };
        let is_glossy = material.workflow == Workflow::SpecularGlossiness;
        for map in material.maps.iter().filter(|map| map.slot.is_none()).chain(material.drawn_maps()) {
            let keyword = phong::keyword_of(map);
            match map.slot {
                Some(MapSlot::Color | MapSlot::Opacity | MapSlot::Normal) => {}
                Some(MapSlot::Emission) if !is_exact && phong::is_borrowed(map, material) => {}
                Some(MapSlot::Roughness) if is_glossy => {}
                Some(MapSlot::SpecularColor) if is_glossy => add("map_Ks", map, false),
                Some(MapSlot::Metallic | MapSlot::Roughness | MapSlot::Occlusion) => {
                    add(keyword, &self.as_grey(map, material)?, false)
                }
                _ if is_word(keyword) && phong::names_image(keyword) => add(keyword, map, false),
                _ => {}
            }
        }
        if let Some(map) = material.color_map() {
            add("map_Kd", map, false);
        }
        match (material.own_map(MapSlot::Opacity), material.coverage_channel()) {
            (Some(map), _) => add("map_d", &self.as_grey(map, material)?, false),
            // Other programs don't look at the alpha of the colour map.
            (None, Some(found)) => add("map_d", found.map, true),
            (None, None) => {}
        }
        if let Some(map) = material.own_map(MapSlot::Normal) {
            add(phong::keyword_of(map), map, false);
            // Blender knows only `map_Bump`, and assimp takes that for heights.
            if map.summary().is_some_and(|image| !image.is_grey()) {
                add(if phong::is_bump(map) { "norm" } else { "map_Bump" }, map, true);
            }
        }
        for MapStatement { map, .. } in &mut list {
            self.make_plain(map)?;
            if map.image.is_none() {
                job.remark(format!("texture {} is missing, so it is named but not copied", map.path));
            }
        }
        Ok(list)
    }

    /// Few programs read one channel of an image, and in MTL a map takes the place of its factor.
    fn as_grey(&mut self, map: &TextureMap, material: &Material) -> io::Result<TextureMap> {
        let factor = map.slot.and_then(phong::replaced_factor).map_or(1.0, |factor| material.factor(factor));
        let is_as_stated = map.channel.is_none() || map.remainder.options.contains("-imfchan");
        let mut grey = map.clone();
        if is_as_stated && factor == 1.0 {
            return Ok(grey);
        }
        let channel = map.channel.unwrap_or(0);
        let (Some(image), Some(pixels), Some(slot)) = (&map.image, map.decoded(), map.slot) else {
            grey.remainder.options = format!("-imfchan {}", phong::CHANNELS[channel]);
            return Ok(grey);
        };
        let conversion = Conversion { digest: image.digest(), channel: Some((channel, factor.to_bits())) };
        let stem = format!("{}-{}", images::stem(image), slot.name());
        grey.image = Some(self.convert(conversion, || images::channel_png(&stem, &pixels, channel, factor))?);
        grey.remainder.options.clear();
        Ok(grey)
    }

    /// Takes out of a glTF map what readers of OBJ would not know.
    fn make_plain(&mut self, map: &mut TextureMap) -> io::Result<()> {
        if map.layout.rotation != 0.0 {
            // The transform is in the coordinates.
            map.layout = Layout { wraps: map.layout.wraps, ..Layout::default() };
        }
        let is_for_gpus = |image: &&Arc<Image>| {
            map.remainder.gltf.is_some() && ImageKind::of(image.bytes()) == Some(ImageKind::Ktx2)
        };
        if let Some(image) = map.image.as_ref().filter(is_for_gpus).filter(|image| image.summary().is_ok()) {
            let conversion = Conversion { digest: image.digest(), channel: None };
            map.image = Some(self.convert(conversion, || images::as_png(image))?);
        }
        Ok(())
    }

    fn convert(
        &mut self,
        conversion: Conversion,
        make: impl FnOnce() -> io::Result<Arc<Image>>,
    ) -> io::Result<Arc<Image>> {
        Ok(match self.converted.entry(conversion) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => place.insert(make()?).clone(),
        })
    }
}

pub(super) fn is_word(keyword: &str) -> bool {
    !keyword.is_empty() && keyword.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The path that a missing texture was named by, if it stays within the model's folder, and
/// otherwise its last part.
pub(super) fn missing_path(map: &TextureMap) -> String {
    let path = argument(&map.path.replace('\\', "/")).replace(" /", "_/");
    let escapes =
        path.starts_with(['/', '~']) || path.contains(':') || path.split('/').any(|name| name == "..");
    let path = if escapes { path.rsplit(['/', ':']).next().unwrap_or_default() } else { &path };
    match path {
        "" | "." | ".." => "missing".to_owned(),
        _ if path.starts_with(['-', '~', '"']) => format!("./{path}"),
        _ => path.to_owned(),
    }
}
