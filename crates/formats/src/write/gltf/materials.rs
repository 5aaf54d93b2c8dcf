//! The file's materials and variants.

use std::io;
use std::sync::Arc;

use pluck_model::asset::{MapSlot, Material, Owner, Remainder, Variant, distinct};
use pluck_model::json;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::animations::keyframes_digest;
use super::document::GltfDocument;
use super::recipe::{Recipe, is_usable};
use super::textures::Textures;
use crate::lists::KeyedList;
use crate::material::gltf::Target;
use crate::material::{gltf, phong};
use crate::output::Job;
use crate::write::export::Export;

/// What a material depends on in the primitive that uses it.
#[derive(Clone, Copy)]
pub(super) struct User {
    pub has_colors: bool,
    pub is_from_gltf: bool,
}

#[derive(Default)]
pub(super) struct Materials {
    descriptions: FxHashMap<*const Material, Value>,
    /// By address, and by whether it is whitened.
    indices: FxHashMap<(*const Material, bool), usize>,
    /// The list for `KHR_materials_variants`. Variants of several files that have one name are one.
    pub variants: KeyedList<Value>,
}

impl Materials {
    /// Adds the textures to `document`. Each material follows when it is first asked for.
    pub(super) fn of(export: &Export, document: &mut GltfDocument, job: &mut Job) -> io::Result<Self> {
        let used = export.materials();
        let of_variants =
            used.iter().flat_map(|material| material.named_variants()).map(|variant| &variant.material);
        let all: Vec<_> = distinct(used.iter().copied().chain(of_variants)).collect();
        let finite: Vec<_> = all.iter().map(|material| material.with_finite_numbers()).collect();
        let recipes: Vec<_> = finite.par_iter().map(Recipe::all).collect();
        let mut textures = Textures::prepare(recipes.iter().flatten(), job)?;

        let mut descriptions = FxHashMap::default();
        for ((original, material), recipes) in all.iter().zip(&finite).zip(&recipes) {
            note_losses(material, recipes, job);
            let mut json = gltf::write(material);
            if !material.name.is_empty() {
                json["name"] = json!(material.name);
            }
            document.packets.number(&mut json);
            for recipe in recipes {
                *json::member_mut(&mut json, &recipe.slot) = textures.reference(recipe, document);
            }
            descriptions.insert(Arc::as_ptr(original), json);
        }
        let mut this = Self { descriptions, ..Self::default() };
        for variant in export.gltf_files().into_iter().flat_map(|file| &file.variants) {
            this.variant_index(variant.clone());
        }
        Ok(this)
    }

    fn variant_index(&mut self, variant: Value) -> usize {
        self.variants.index_with(variant["name"].clone(), |_| variant)
    }

    /// Gives a primitive its material, and those of its variants.
    pub(super) fn assign(
        &mut self,
        primitive: &mut Value,
        material: &Arc<Material>,
        user: User,
        document: &mut GltfDocument,
    ) {
        let is_plain = material.name.is_empty() && material.without_variants() == *Material::plain();
        if !(is_plain && user.is_from_gltf) {
            // glTF multiplies vertex colours by the material's, and the plain grey would dim them.
            primitive["material"] = self.index(material, is_plain && user.has_colors, document).into();
        }
        let mut mappings: Vec<(usize, Vec<usize>)> = Vec::new();
        let mut mapped = FxHashSet::default();
        let unmapped = material.named_variants().filter(|variant| mapped.insert(&variant.name));
        for Variant { name, material } in unmapped {
            let (material, variant) =
                (self.index(material, false, document), self.variant_index(json!({ "name": name })));
            match mappings.iter_mut().find(|(known, _)| *known == material) {
                Some((_, variants)) => variants.push(variant),
                None => mappings.push((material, vec![variant])),
            }
        }
        if !mappings.is_empty() {
            let list = mappings
                .iter()
                .map(|(material, variants)| json!({ "material": material, "variants": variants }));
            *json::member_mut(primitive, "/extensions/KHR_materials_variants/mappings") = list.collect();
        }
    }

    fn index(&mut self, material: &Arc<Material>, whiten: bool, document: &mut GltfDocument) -> usize {
        *self.indices.entry((Arc::as_ptr(material), whiten)).or_insert_with(|| {
            let mut json = self.descriptions[&Arc::as_ptr(material)].clone();
            if whiten {
                json["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 1, 1, 1]);
            }
            let mut channels = material.channels.clone();
            // A texture that is left out takes the keyframes of its transform with it.
            channels.retain(|channel| {
                let in_texture = channel.property.rsplit_once("Texture/");
                in_texture.is_none_or(|(slot, _)| json.pointer(&format!("/{slot}Texture")).is_some())
            });
            let index =
                document.materials.index_of_animated(json, keyframes_digest(&channels, Owner::Material));
            document.clips.add(&channels, Target { owner: Owner::Material, index });
            index
        })
    }
}

fn note_losses(material: &Material, recipes: &[Recipe], job: &mut Job) {
    for map in material.maps.iter().filter(|map| !recipes.iter().any(|recipe| recipe.uses(map))) {
        match (&map.image, map.slot) {
            (None, _) => job.note(format!("texture {} is missing, and is left out", map.path)),
            (_, Some(MapSlot::Normal)) if is_usable(map) => {
                job.note("glTF has no height maps, so they are left out")
            }
            (_, Some(MapSlot::Opacity)) if is_usable(map) => {}
            (_, None) if map.remainder.gltf.is_none() => {
                let keyword = &map.remainder.keyword;
                job.note(format!("glTF has nothing like {keyword}, so such maps are left out"));
            }
            (Some(image), _) => {
                let cause = image.summary().err().unwrap_or("it has no use");
                job.note(format!("texture {} is left out: {cause}", map.path));
            }
        }
    }
    if matches!(&material.remainder, Remainder::Phong(stated) if stated.specular != [0.0; 3])
        && phong::statement(&phong::write(material).phong, "Pr").is_none()
    {
        job.note("glTF has roughness in place of highlight colours, so highlights will differ");
    }
    if material.hides_its_default() {
        job.note("the variant that shows becomes the default, in place of a material that no variant has");
    }
    if recipes.iter().any(Recipe::mixes_layouts) {
        job.note(format!("maps of {} that share an image in glTF now repeat alike", material.name));
    }
}
