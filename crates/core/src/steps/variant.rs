//! Switching the scene to a glTF material variant.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::asset::Material;
use crate::format::printable;
use crate::query::position_of_name;
use crate::scene::Scene;
use crate::step::prelude::*;

/// Without a name, it is the file's default.
pub struct Variant(pub Option<String>);

pub(super) const FORMS: &[Form] =
    &[Form::new("variant [NAME]", |words| Ok(Variant(words.optional_text()).into()))
        .summary("Switch the scene to a glTF material variant, or to its default")
        .example("variant Champagne")];

impl Operation for Variant {
    fn line(&self) -> String {
        format!("variant{}", optional("", self.0.as_deref().map(quote)))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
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
    let Some(index) = position_of_name(&names, wish) else {
        bail!("There is no variant {}. The scene has: {}.", printable(wish), printable(&names.join(", ")));
    };
    Ok(names[index].clone())
}
