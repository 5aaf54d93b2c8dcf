//! A material's reference to a texture, with its sampler and images.

use std::sync::Arc;

use pluck_model::asset::{GltfMap, Image, TextureMap};
use pluck_model::json;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::buffers::{decode_data, is_data};
use super::{Gltf, extensions};
use crate::image_kind::ImageKind;
use crate::read::problems::Problems;
use crate::read::textures::{Mention, Textures};

/// Makes each embedded image once, when a material first needs it.
pub(super) struct Maps<'a> {
    file: Gltf<'a>,
    /// The images that are files of their own.
    pub textures: Textures,
    embedded: Vec<Option<Arc<Image>>>,
    image_bytes_left: usize,
    pub used_images: FxHashSet<usize>,
}

impl<'a> Maps<'a> {
    pub(super) fn new(file: Gltf<'a>, textures: Textures) -> Self {
        let embedded = vec![None; json::elements(&file.document.images).len()];
        let image_bytes_left = file.buffers.allowance();
        Self { file, textures, embedded, image_bytes_left, used_images: FxHashSet::default() }
    }

    /// The error completes "a texture is left out: ".
    pub(super) fn read(
        &mut self,
        slot: &str,
        reference: &Value,
        mention: Mention,
        problems: &mut Problems,
    ) -> Result<(TextureMap, GltfMap), &'static str> {
        let document = self.file.document;
        let texture = json::index(&reference["index"]).and_then(|index| document.textures.get(index));
        let texture = texture.ok_or("it doesn't exist")?;
        let sampler =
            json::index(&texture["sampler"]).map_or(&Value::Null, |index| &document.samplers[index]);
        let mut stated = GltfMap {
            slot: slot.to_owned(),
            reference: json::without(reference, &["index"]),
            texture: extensions::carried_without(texture, &["source", "sampler"]),
            sampler: json::without(sampler, &[]),
            image: Default::default(),
        };

        let mut found = Vec::new();
        let in_extensions =
            ImageKind::ALL.iter().filter_map(|kind| Some(&texture["extensions"][kind.extension()?]));
        let sources =
            std::iter::once(texture).chain(in_extensions).filter_map(|owner| json::index(&owner["source"]));
        for source in sources {
            found.push(self.map_of_image(source, mention, problems)?);
            let image = &document.images[source];
            stated.image.extend(extensions::carried(&image["extensions"], &image["extras"]));
        }
        // The first is the one that every reader knows, unless its file is missing.
        found.sort_by_key(|map| map.image.is_none());
        let mut found = found.into_iter();
        let mut map = found.next().ok_or("it has no image")?;
        map.alternatives = found.filter_map(|other| other.image).collect();
        Ok((map, stated))
    }

    fn map_of_image(
        &mut self,
        index: usize,
        mention: Mention,
        problems: &mut Problems,
    ) -> Result<TextureMap, &'static str> {
        let stated = self.file.document.images.get(index).ok_or("its image doesn't exist")?;
        self.used_images.insert(index);
        if let Some(uri) = stated["uri"].as_str().filter(|uri| !is_data(uri)) {
            let mut map =
                TextureMap::new(None, percent_encoding::percent_decode_str(uri).decode_utf8_lossy(), None);
            self.textures.attach(&mut map, mention, problems);
            return Ok(map);
        }
        let image = self.embedded(index, stated)?;
        Ok(TextureMap::new(None, image.name().to_owned(), Some(image)))
    }

    fn embedded(&mut self, index: usize, stated: &Value) -> Result<Arc<Image>, &'static str> {
        if let Some(known) = &self.embedded[index] {
            return Ok(known.clone());
        }
        let bytes = match (stated["uri"].as_str(), json::index(&stated["bufferView"])) {
            (Some(uri), _) => decode_data(uri).ok_or("its data: URI is damaged")?,
            (None, Some(view)) => {
                let bytes = self.file.buffers.view(view)?.0;
                let left = self.image_bytes_left.checked_sub(bytes.len());
                self.image_bytes_left =
                    left.ok_or("the images repeat the file's data more often than the limit")?;
                bytes.to_vec()
            }
            (None, None) => return Err("its image has no data"),
        };
        let endings = match image::guess_format(&bytes) {
            Ok(format) => format.extensions_str(),
            Err(_) => &[ImageKind::of(&bytes).map_or("bin", ImageKind::ending)][..],
        };
        let stated_name = stated["name"].as_str().and_then(|name| name.rsplit(['/', '\\']).next());
        let made_up = || format!("{}-{}", self.file.source.stem(), index + 1);
        let mut name = stated_name.filter(|name| !name.is_empty()).map_or_else(made_up, str::to_owned);
        if !endings.iter().any(|ending| name.to_lowercase().ends_with(&format!(".{ending}"))) {
            name = format!("{name}.{}", endings.first().unwrap_or(&"bin"));
        }
        Ok(self.embedded[index].insert(Arc::new(Image::new(name, bytes))).clone())
    }
}
