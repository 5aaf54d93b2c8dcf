//! Switching the scene to a glTF material variant.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::asset::Material;
use crate::format::printable;
use crate::query::fold;
use crate::scene::Scene;
use crate::step::prelude::*;

/// Without a name, it is the file's default.
pub struct Variant(pub Option<String>);

pub(super) const FORMS: &[Form] = &[Form {
    usage: "variant [NAME]",
    summary: "Switch the scene to a glTF material variant, or to its default",
    example: "variant Champagne",
    parse: |words| Ok(Variant(words.optional_text()).into()),
    menu: &[],
}];

impl Operation for Variant {
    fn line(&self) -> String {
        format!("variant{}", optional("", self.0.as_deref().map(quote)))
    }

    fn rules(&self) -> Rules {
        Rules { needs: Needs::Nothing, locks: Locks::Allowed, losses: None, pace: Pace::Quick }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let name = self.0.as_deref().map(|wish| variant_named(target.scene(), wish)).transpose()?;
        Ok(Effect::edit(target.document.plan_variant(name.as_deref())?))
    }
}

/// In the order in which they first come.
pub fn variant_names(materials: &[Arc<Material>]) -> Vec<String> {
    let mut seen = FxHashSet::default();
    let names = materials.iter().flat_map(|material| material.variant_names());
    names.filter(|name| seen.insert(*name)).map(str::to_owned).collect()
}

/// The variant's name as the scene spells it.
fn variant_named(scene: &Scene, wish: &str) -> Result<String> {
    let names = variant_names(&scene.materials_of(&scene.nodes()));
    ensure!(!names.is_empty(), "The scene has no material variants.");
    let found = names
        .iter()
        .find(|name| *name == wish)
        .or_else(|| names.iter().find(|name| fold(name) == fold(wish)));
    let listed = || printable(&names.join(", ")).into_owned();
    found
        .cloned()
        .ok_or_else(|| anyhow!("There is no variant {}. The scene has: {}.", printable(wish), listed()))
}
