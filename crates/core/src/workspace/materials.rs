//! Finding the materials that a step names, and planning their edits.

use std::sync::Arc;

use anyhow::{anyhow, bail, ensure};
use rustc_hash::FxHashSet;

use super::plan::Plan;
use super::session::Session;
use crate::asset::{Material, MaterialChange};
use crate::document::Command;
use crate::format::{self, printable};
use crate::query::{Found, fold};
use crate::scene::{NodeId, Scene};
use crate::step::{MaterialEdit, MaterialName, MaterialScope};
use crate::text::counted;

pub(super) fn plan_edit(
    session: &Session,
    edit: &MaterialEdit,
    scope: &MaterialScope,
) -> anyhow::Result<Plan> {
    let materials = match &scope.of {
        Some(name) if scope.everywhere => all_named(session.scene(), name)?,
        Some(name) => name.find_all(&session.selected().materials),
        None => session.selected().materials.clone(),
    };
    if let Some(name) = &scope.of {
        ensure!(!materials.is_empty(), "The selection has no material {name}.");
    }
    if let MaterialEdit::Factor(factor, _) = edit {
        let applies = materials.iter().any(|material| material.has_factor(*factor));
        ensure!(applies, "That material has no {}.", factor.name());
    }
    let command = if scope.everywhere { Command::EditSharedMaterials } else { Command::EditMaterials };
    let change = match edit.clone() {
        MaterialEdit::Colour(which, srgb) => {
            MaterialChange::Color(which, srgb.map(|part| f32::from(part) / 255.0))
        }
        MaterialEdit::Opacity(value) => MaterialChange::Opacity(value),
        MaterialEdit::Factor(factor, value) => MaterialChange::Factor(factor, value),
        MaterialEdit::Alpha(mode) => MaterialChange::AlphaMode(mode),
        MaterialEdit::DoubleSided(on) => MaterialChange::DoubleSided(on),
        MaterialEdit::Unlit(on) => MaterialChange::Unlit(on),
        MaterialEdit::Name(name) => MaterialChange::Name(name),
        MaterialEdit::Texture(slot, None) => MaterialChange::Map(slot, None),
        MaterialEdit::Texture(slot, Some(file)) => {
            let work =
                move || Ok(command(materials, MaterialChange::Map(slot, Some(format::read_texture(&file)?))));
            return Ok(Plan::Compute { label: "Reading the texture", work: Box::new(work) });
        }
    };
    Ok(Plan::Execute(command(materials, change)))
}

pub(super) fn only_one(scene: &Scene, name: &MaterialName) -> anyhow::Result<Arc<Material>> {
    let found =
        all_named(scene, name).map_err(|error| anyhow!("{error} The step new-material makes one."))?;
    if found.iter().any(|other| *other != found[0]) {
        let choices: Vec<_> =
            found.iter().take(8).map(|one| MaterialName::of(one, &found).to_string()).collect();
        bail!("Several materials have that name. Say which: {}.", choices.join(", "));
    }
    Ok(found[0].clone())
}

pub(super) fn users(scene: &Scene, name: &MaterialName) -> anyhow::Result<Found> {
    let wanted: FxHashSet<_> = all_named(scene, name)?.iter().map(Arc::as_ptr).collect();
    let mut found = Found::default();
    scene.for_objects(scene.nodes(), |id, shape, _| {
        if shape.mesh.parts().iter().any(|part| wanted.contains(&Arc::as_ptr(shape.material(part.material))))
        {
            found.nodes.push(id);
        }
    });
    Ok(found)
}

/// A warning if some of the objects that have just been given a texture can't show it.
pub(super) fn lack_of_uvs(scene: &Scene, objects: &[NodeId]) -> Option<String> {
    let mut lacking = FxHashSet::default();
    scene.for_objects(objects.iter().copied(), |id, shape, _| {
        lacking.extend(shape.mesh.data().uvs.is_empty().then_some(id))
    });
    let count = counted(lacking.len(), "object");
    (!lacking.is_empty())
        .then(|| format!("The image shows as one colour on {count} without texture coordinates."))
}

/// At least one.
fn all_named(scene: &Scene, name: &MaterialName) -> anyhow::Result<Vec<Arc<Material>>> {
    let found = name.find_all(&scene.materials_of(&scene.nodes()));
    ensure!(!found.is_empty(), "The scene has no material {name}.");
    Ok(found)
}

/// In the order in which they first come.
pub fn variant_names(materials: &[Arc<Material>]) -> Vec<String> {
    let mut seen = FxHashSet::default();
    let names = materials.iter().flat_map(|material| material.variant_names());
    names.filter(|name| seen.insert(*name)).map(str::to_owned).collect()
}

/// The variant's name as the scene spells it.
pub fn variant_named(scene: &Scene, wish: &str) -> anyhow::Result<String> {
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
