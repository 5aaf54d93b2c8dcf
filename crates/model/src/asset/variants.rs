//! Switching among the choices of `KHR_materials_variants`.
//!
//! What faces use is the variant that shows, and it carries the list of all. After a switch, the
//! material that the file had as its default is in that list too, under an empty name.

use std::sync::Arc;

use super::{GltfMaterial, Material, Variant};

impl Material {
    /// The variants in which its faces use a material of their own.
    pub fn variant_names(&self) -> impl Iterator<Item = &str> {
        self.named_variants().map(|variant| variant.name.as_str())
    }

    /// Whether it is what its faces use in that variant or, with `None`, by the file's default.
    pub fn shows_variant(&self, name: Option<&str>) -> bool {
        self.variant(name).is_none_or(|variant| *variant.material == self.without_variants())
    }

    /// What its faces use in that variant; `None` if that is this material.
    pub fn switched_to(&self, name: Option<&str>) -> Option<Self> {
        let chosen = self.variant(name).filter(|_| !self.shows_variant(name))?;
        let mut variants = self.variants().to_vec();
        if self.variant(None).is_none() {
            variants.push(Variant { name: String::new(), material: Arc::new(self.without_variants()) });
        }
        let mut switched = Self::clone(&chosen.material);
        switched.set_variants(variants);
        Some(switched)
    }

    pub fn named_variants(&self) -> impl Iterator<Item = &Variant> {
        self.variants().iter().filter(|variant| !variant.name.is_empty())
    }

    /// Whether the file's default is neither what shows nor one of the variants.
    pub fn hides_its_default(&self) -> bool {
        let is_named =
            |default: &Variant| self.named_variants().any(|named| named.material == default.material);
        !self.shows_variant(None) && !self.variant(None).is_some_and(is_named)
    }

    pub fn set_variants(&mut self, variants: Vec<Variant>) {
        let unstated =
            || GltfMaterial { json: serde_json::Value::Null, channels: Vec::new(), variants: Vec::new() };
        self.gltf.get_or_insert_with(|| Box::new(unstated())).variants = variants;
    }

    /// Changes the material, and the entries of its list that are the same as it.
    pub(super) fn change_with_variants(&mut self, change: impl FnOnce(&mut Self)) {
        if self.variants().is_empty() {
            return change(self);
        }
        let before = self.without_variants();
        change(self);
        let after = Arc::new(self.without_variants());
        for variant in self.gltf.iter_mut().flat_map(|gltf| &mut gltf.variants) {
            if *variant.material == before {
                variant.material = after.clone();
            }
        }
    }

    /// A variant that says nothing of these faces leaves them their default.
    fn variant(&self, name: Option<&str>) -> Option<&Variant> {
        let named = |name: &str| self.variants().iter().find(|variant| variant.name == name);
        name.and_then(named).or_else(|| named(""))
    }

    fn without_variants(&self) -> Self {
        let mut copy = self.clone();
        copy.gltf.take_if(|gltf| gltf.json.is_null());
        copy.gltf.iter_mut().for_each(|gltf| gltf.variants.clear());
        copy
    }
}
