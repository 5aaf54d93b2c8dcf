//! Images, samplers and textures, and a material's references to them.

use std::io;
use std::sync::Arc;

use pluck_model::asset::{GltfMap, Image};
use pluck_model::json;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::document::{GltfDocument, WrittenImage};
use super::recipe::{Recipe, RecipeKey};
use crate::image_kind::ImageKind;
use crate::images;
use crate::material::gltf;
use crate::output::Job;
use crate::write::ExportOptions;

/// Images are encoded this many at a time, between looks at the cancel flag.
const BATCH: usize = 8;

#[derive(Default)]
pub(super) struct Textures {
    made: FxHashMap<RecipeKey, Arc<Image>>,
    /// The index of each image in the file, by its digest.
    indices: FxHashMap<u128, usize>,
    /// An engine gets only the one image that it reads.
    has_alternatives: bool,
}

impl Textures {
    /// Makes the images of `recipes`, on all cores.
    pub(super) fn prepare<'a>(
        recipes: impl Iterator<Item = &'a Recipe<'a>>,
        job: &mut Job,
    ) -> io::Result<Self> {
        let (options, mut seen) = (job.options, FxHashSet::default());
        let distinct: Vec<_> = recipes.filter(|recipe| seen.insert(recipe.key())).collect();
        let (mut this, mut shrunk_count) =
            (Self { has_alternatives: options.engine.is_none(), ..Self::default() }, 0);
        for batch in distinct.chunks(BATCH) {
            job.report_progress(0.2 * this.made.len() as f32 / distinct.len() as f32)?;
            let make = |recipe: &&Recipe| {
                let whole = recipe.make()?;
                let shrunk = images::shrunk(&whole, &options)?;
                Ok((!Arc::ptr_eq(&whole, &shrunk), readable(shrunk, &options)?))
            };
            let of_batch = batch.par_iter().map(make).collect::<io::Result<Vec<_>>>()?;
            for (recipe, (is_shrunk, image)) in batch.iter().zip(of_batch) {
                shrunk_count += usize::from(is_shrunk);
                this.made.insert(recipe.key(), image);
            }
        }
        if shrunk_count > 0 {
            job.note(format!("images that are scaled down or encoded again lose detail ({shrunk_count})"));
        }
        Ok(this)
    }

    /// What stands in the recipe's slot of the material.
    pub(super) fn reference(&mut self, recipe: &Recipe, document: &mut GltfDocument) -> Value {
        let GltfMap { reference, texture, sampler, image, .. } = gltf::write_map(recipe.map);
        let (mut reference, mut texture) = (Value::from(reference), Value::from(texture));
        if !sampler.is_empty() {
            texture["sampler"] = document.samplers.index_of(sampler.into()).into();
        }
        self.add_sources(&mut texture, &image.into(), recipe, document);
        document.packets.number(&mut texture);
        reference["index"] = document.textures.index_of(texture).into();
        reference
    }

    /// `stated` has the further members of each image.
    fn add_sources(
        &mut self,
        texture: &mut Value,
        stated: &Value,
        recipe: &Recipe,
        document: &mut GltfDocument,
    ) {
        let (map, main) = (recipe.map, self.made[&recipe.key()].clone());
        let is_as_it_was = main.digest() == recipe.image.digest();
        let alternatives = map.alternatives.iter().filter(|_| is_as_it_was && self.has_alternatives);
        let mut last_extension = None;
        let known =
            alternatives.chain([&main]).filter_map(|image| Some((image, ImageKind::of(image.bytes())?)));
        for (image, kind) in known {
            let index = *self.indices.entry(image.digest()).or_insert_with(|| {
                let mut json = stated.clone();
                json["name"] = image.name().into();
                json["mimeType"] = kind.mime_type().into();
                document.packets.number(&mut json);
                document.images.push(WrittenImage { image: image.clone(), json });
                document.images.len() - 1
            });
            let owner = kind.extension().map_or(String::new(), |name| format!("/extensions/{name}"));
            *json::member_mut(texture, &format!("{owner}/source")) = index.into();
            last_extension = kind.extension();
        }
        if texture.get("source").is_none() {
            document.required.extend(last_extension.map(str::to_owned));
        }
    }
}

/// A PNG in place of an image that the export's engine can't read.
fn readable(image: Arc<Image>, options: &ExportOptions) -> io::Result<Arc<Image>> {
    let extension = ImageKind::of(image.bytes()).and_then(ImageKind::extension);
    if extension.is_none_or(|name| options.allows(name)) { Ok(image) } else { images::as_png(&image) }
}
