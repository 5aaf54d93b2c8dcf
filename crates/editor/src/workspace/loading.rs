//! Reading several files into one model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use pluck_core::format::Progress;
use pluck_core::model::{Convention, Model, Stamp};
use pluck_render::Environment;

use super::has_ending;
use super::trial::read_file;
use crate::units::Unit;

pub fn is_project(path: &Path) -> bool {
    has_ending(path, &["pluck"])
}

pub struct MergedFiles {
    pub model: Model,
    /// For each file that had to be given a unit, so that it fits those that state theirs.
    pub warnings: Vec<String>,
}

/// The view, the unit and the up axis come from the first file.
pub fn merge(mut models: Vec<Model>) -> MergedFiles {
    // An OBJ or a PLY counts as metres, so beside glTF alone nothing is converted.
    let is_converted = |model: &Model| model.convention().is_some_and(|own| own != Convention::GLTF);
    let has_unit = |model: &Model| model.metres_per_unit.is_some();
    let states_any = models.iter().any(has_unit);
    let converts =
        models.iter().any(is_converted) || (states_any && models.iter().any(|model| model.is_from("stl")));
    let mut warnings = Vec::new();
    for (index, model) in models.iter_mut().enumerate().filter(|(_, model)| converts && !has_unit(model)) {
        let name = model.nodes.first().map(|root| root.name.clone()).unwrap_or_default();
        if index == 0 || model.is_from("stl") {
            let unit = Unit::assumed(model.is_from("stl"));
            model.metres_per_unit = Some(unit.metres());
            warnings
                .push(format!("{name} states no unit, and is taken to be in {}", unit.name.to_lowercase()));
        } else {
            warnings.push(format!("{name} states no unit, and is taken to be in the first file's"));
        }
    }
    MergedFiles { model: Model::merged(models), warnings }
}

/// `remember` lets the imports be reloaded later.
pub fn read_each(
    paths: &[PathBuf],
    trusted: &[PathBuf],
    remember: bool,
    progress: &Progress,
) -> anyhow::Result<Vec<Model>> {
    let read_one = |path: &PathBuf| {
        let read = || read_file(path, trusted, progress);
        if remember && !is_project(path) { read_source(path, read) } else { read() }
    };
    paths.iter().map(read_one).collect()
}

/// The stamp is taken first, so that a change during the read shows as a change afterwards.
pub(super) fn read_source<E>(path: &Path, read: impl FnOnce() -> Result<Model, E>) -> Result<Model, E> {
    let stamp = Stamp::of(path);
    let mut model = read()?;
    model.remember_source_as_of(path, stamp);
    Ok(model)
}

pub fn read_environment(path: &Path) -> anyhow::Result<Arc<Environment>> {
    let read = || -> anyhow::Result<_> {
        // Reading a pipe or a device might never end.
        anyhow::ensure!(path.metadata()?.is_file(), "it is not a file");
        Ok(Arc::new(Environment::read(&std::fs::read(path)?)?))
    };
    read().with_context(|| path.display().to_string())
}
