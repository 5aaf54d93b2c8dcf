//! How a step names a material.

use std::fmt;
use std::sync::Arc;

use anyhow::{anyhow, bail, ensure};

use crate::asset::Material;
use crate::format::AssetId;
use crate::query::fold;
use crate::scene::Scene;
use crate::syntax::quote;

/// This many digits of an id are enough to tell the materials of one name apart.
const ID_DIGITS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct MaterialName {
    pub name: String,
    /// The start of its [`AssetId`], where materials that differ have the same name.
    pub id: Option<String>,
}

impl MaterialName {
    /// The shortest way to name `material` among `others`.
    pub fn of(material: &Material, others: &[Arc<Material>]) -> Self {
        let is_ambiguous = others.iter().any(|other| other.name == material.name && **other != *material);
        Self { name: material.name.clone(), id: is_ambiguous.then(|| short_id(material)) }
    }

    /// All of the scene's materials that it names, of which there is at least one.
    pub fn all_in(&self, scene: &Scene) -> anyhow::Result<Vec<Arc<Material>>> {
        let found = self.find_all(&scene.materials_of(&scene.nodes()));
        ensure!(!found.is_empty(), "The scene has no material {self}.");
        Ok(found)
    }

    pub fn only_one_in(&self, scene: &Scene) -> anyhow::Result<Arc<Material>> {
        let found =
            self.all_in(scene).map_err(|error| anyhow!("{error} The step new-material makes one."))?;
        if found.iter().any(|other| *other != found[0]) {
            let choices: Vec<_> = found.iter().take(8).map(|one| Self::of(one, &found).to_string()).collect();
            bail!("Several materials have that name. Say which: {}.", choices.join(", "));
        }
        Ok(found[0].clone())
    }

    /// Those of `materials` that it names. Letter case counts only where that finds something.
    pub fn find_all(&self, materials: &[Arc<Material>]) -> Vec<Arc<Material>> {
        let has_id = |material: &Material| {
            let ids = [AssetId::of_material, AssetId::of_version_2_material];
            self.id
                .as_ref()
                .is_none_or(|id| ids.iter().any(|id_of| id_of(material).to_string().starts_with(id)))
        };
        let matching = |is_named: &dyn Fn(&str) -> bool| -> Vec<_> {
            materials
                .iter()
                .filter(|material| is_named(&material.name) && has_id(material))
                .cloned()
                .collect()
        };
        let (exact, folded) = (matching(&|name| name == self.name), fold(&self.name));
        if exact.is_empty() { matching(&|name| fold(name) == folded) } else { exact }
    }
}

fn short_id(material: &Material) -> String {
    AssetId::of_material(material).to_string()[..ID_DIGITS].into()
}

impl fmt::Display for MaterialName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&quote(&self.name))?;
        self.id.iter().try_for_each(|id| write!(f, " id:{id}"))
    }
}
