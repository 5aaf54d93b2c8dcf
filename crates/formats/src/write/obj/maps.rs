//! The texture statements of a material, in the forms that other programs look for.

use std::collections::hash_map::Entry;
use std::io;
use std::sync::Arc;

use glam::Vec2;
use pluck_model::asset::{Image, Material, TextureMap};
use pluck_model::json;
use rustc_hash::FxHashMap;

use super::text::argument;
use crate::image_kind::ImageKind;
use crate::output::Job;
use crate::write::images;

const BUMP_KEYWORDS: [&str; 2] = ["bump", "map_bump"];
const NORMAL_KEYWORDS: [&str; 4] = ["norm", "map_norm", "map_normal", "map_kn"];

pub(super) struct MapStatement {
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
    pub(super) fn of(&mut self, material: &Material, job: &mut Job) -> io::Result<Vec<MapStatement>> {
        let mut list = Vec::new();
        let mut add = |keyword: &str, map: &TextureMap, is_alias| {
            list.push(MapStatement {
                map: TextureMap { keyword: keyword.to_owned(), ..map.clone() },
                is_alias,
            });
        };
        for map in material.other_maps.iter().filter(|map| is_word(&map.keyword) && names_image(&map.keyword))
        {
            match map.gltf.as_ref().filter(|_| map.keyword == "map_Pr").and(map.summary()) {
                Some(_) => self
                    .split_metal_and_roughness(material, map)?
                    .iter()
                    .for_each(|map| add(&map.keyword, map, false)),
                None => add(&map.keyword, map, false),
            }
        }
        if let Some(map) = &material.color_map {
            add("map_Kd", map, false);
        }
        match (&material.opacity_map, material.coverage_channel()) {
            (Some(map), _) => add("map_d", map, false),
            // Other programs don't look at the alpha of the colour map.
            (None, Some(found)) => add("map_d", found.map, true),
            (None, None) => {}
        }
        if let Some(map) = &material.normal_map {
            let is_one_of =
                |keywords: &[&str]| keywords.iter().any(|known| known.eq_ignore_ascii_case(&map.keyword));
            let is_bump = is_one_of(&BUMP_KEYWORDS);
            add(if is_bump || is_one_of(&NORMAL_KEYWORDS) { &map.keyword } else { "norm" }, map, false);
            // Blender knows only `map_Bump`, and assimp takes that for heights.
            if map.summary().is_some_and(|image| !image.is_grey()) {
                if map.keyword != "norm" && is_bump {
                    add("norm", map, true);
                }
                if !is_bump {
                    add("map_Bump", map, true);
                }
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

    /// glTF holds both in one image. In MTL a map takes the place of its factor.
    fn split_metal_and_roughness(
        &mut self,
        material: &Material,
        map: &TextureMap,
    ) -> io::Result<Vec<TextureMap>> {
        let (Some(image), Some(pixels)) = (&map.image, &map.decoded()) else { return Ok(Vec::new()) };
        let mut maps = Vec::new();
        for (keyword, name, channel) in [("map_Pr", "roughness", 1), ("map_Pm", "metallic", 2)] {
            let factor =
                json::number(material.stated(&format!("/pbrMetallicRoughness/{name}Factor"))).unwrap_or(1.0);
            let conversion =
                Conversion { digest: image.digest(), channel: Some((channel, factor.to_bits())) };
            let stem = format!("{}-{name}", images::stem(image));
            let grey = self.convert(conversion, || images::channel_png(&stem, pixels, channel, factor))?;
            maps.push(TextureMap {
                keyword: keyword.into(),
                image: Some(grey),
                other_options: String::new(),
                ..map.clone()
            });
        }
        Ok(maps)
    }

    /// Takes out of a glTF map what readers of OBJ would not know.
    fn make_plain(&mut self, map: &mut TextureMap) -> io::Result<()> {
        if map.transform_from_top().rotation != 0.0 {
            // The transform is in the coordinates.
            (map.scale, map.offset) = (Vec2::ONE, Vec2::ZERO);
        }
        let is_for_gpus =
            |image: &&Arc<Image>| map.gltf.is_some() && ImageKind::of(image.bytes()) == Some(ImageKind::Ktx2);
        if let Some((image, pixels)) =
            map.image.as_ref().filter(is_for_gpus).and_then(|image| Some((image, image.decoded()?)))
        {
            let conversion = Conversion { digest: image.digest(), channel: None };
            map.image = Some(
                self.convert(conversion, || images::png(images::stem(image), images::copy_of(&pixels)))?,
            );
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

pub(super) fn names_image(keyword: &str) -> bool {
    TextureMap::is_keyword(&keyword.to_ascii_lowercase())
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
