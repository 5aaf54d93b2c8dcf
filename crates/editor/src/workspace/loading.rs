//! Reading several files into one model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use pluck_core::camera::UpAxis;
use pluck_core::format::Progress;
use pluck_core::model::{Convention, Model, Stamp};
use pluck_render::Environment;

use super::has_ending;
use super::trial::read_file;
use crate::units::Unit;

pub fn is_project(path: &Path) -> bool {
    has_ending(path, &["pluck"])
}

/// The view, the unit and the up axis come from the first file. `remember` lets the imports be
/// reloaded later.
pub fn read_all(paths: &[PathBuf], remember: bool, progress: &Progress) -> anyhow::Result<Model> {
    Ok(merge(read_each(paths, remember, progress)?).model)
}

pub struct MergedFiles {
    pub model: Model,
    /// The unit that the first file had to be given, so that others could be converted to it.
    pub assumed: Option<Unit>,
}

impl MergedFiles {
    pub fn warning(&self) -> Option<String> {
        let (unit, first) = (self.assumed?.name.to_lowercase(), &self.model.nodes.first()?.name);
        Some(format!("{first} states no unit, and is taken to be in {unit}"))
    }
}

pub fn merge(mut models: Vec<Model>) -> MergedFiles {
    let is_first_unstated = models.first().is_some_and(|first| first.metres_per_unit.is_none());
    let is_stl =
        |model: &Model| model.nodes.first().is_some_and(|root| has_ending(Path::new(&*root.name), &["stl"]));
    // With glTF alone, nothing is converted.
    let needs_converting = |model: &Model| model.convention().is_some_and(|own| own != Convention::GLTF);
    if is_first_unstated && models.iter().any(needs_converting) {
        models[0].metres_per_unit = Some(Unit::assumed(is_stl(&models[0])).metres());
    }
    let model = Model::merged(models);
    MergedFiles {
        assumed: model.metres_per_unit.filter(|_| is_first_unstated).and_then(Unit::of_length),
        model,
    }
}

pub fn read_each(paths: &[PathBuf], remember: bool, progress: &Progress) -> anyhow::Result<Vec<Model>> {
    let read_one = |path: &PathBuf| {
        let read = || read_file(path, progress);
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

pub fn up_axis(model: &Model) -> UpAxis {
    model.viewpoint.map(|viewpoint| viewpoint.up).or(model.up).unwrap_or_default()
}

pub fn read_environment(path: &Path) -> anyhow::Result<Arc<Environment>> {
    let read = || -> anyhow::Result<_> {
        // Reading a pipe or a device might never end.
        anyhow::ensure!(path.metadata()?.is_file(), "it is not a file");
        Ok(Arc::new(Environment::read(&std::fs::read(path)?)?))
    };
    read().with_context(|| path.display().to_string())
}
