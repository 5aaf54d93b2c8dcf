//! Switching among the variants of a scene's materials, such as a product's colourways.
//!
//! What faces use is the variant that shows, and it carries the list of all. After a switch, the
//! material that the file had as its default is in that list too, under an empty name.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Material;

/// What a material's faces use in one variant of their scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub name: String,
    pub material: Arc<Material>,
}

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
        let mut variants = self.variants.clone();
        if self.variant(None).is_none() {
            variants.push(Variant { name: String::new(), material: Arc::new(self.without_variants()) });
        }
        Some(Self { variants, ..Self::clone(&chosen.material) })
    }

    pub fn named_variants(&self) -> impl Iterator<Item = &Variant> {
        self.variants.iter().filter(|variant| !variant.name.is_empty())
    }

    /// Whether the file's default is neither what shows nor one of the variants.
    pub fn hides_its_default(&self) -> bool {
        let is_named =
            |default: &Variant| self.named_variants().any(|named| named.material == default.material);
        !self.shows_variant(None) && !self.variant(None).is_some_and(is_named)
    }

    /// Changes the material, and the entries of its list that are the same as it.
    pub(crate) fn change_with_variants(&mut self, change: impl FnOnce(&mut Self)) {
        if self.variants.is_empty() {
            return change(self);
        }
        let before = self.without_variants();
        change(self);
        let after = Arc::new(self.without_variants());
        for variant in &mut self.variants {
            if *variant.material == before {
                variant.material = after.clone();
            }
        }
    }

    /// A variant that says nothing of these faces leaves them their default.
    fn variant(&self, name: Option<&str>) -> Option<&Variant> {
        let named = |name: &str| self.variants.iter().find(|variant| variant.name == name);
        name.and_then(named).or_else(|| named(""))
    }

    pub fn without_variants(&self) -> Self {
        Self { variants: Vec::new(), ..self.clone() }
    }
}
