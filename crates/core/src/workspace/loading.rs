//! Reading several files into one model.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::files::clips;
use super::{has_ending, trial};
use crate::component::Skin;
use crate::document::Document;
use crate::format::{self, Progress};
use crate::model::Model;
use crate::units::Unit;

pub fn is_project(path: &Path) -> bool {
    has_ending(path, &["pluck"])
}

pub struct MergedFiles {
    pub model: Model,
    /// For each file that had to be given a unit, so that it fits those that state theirs.
    pub warnings: Vec<String>,
}

/// The view, the unit and the up axis come from the first file. A file of only clips is for the others' characters.
pub fn merge(mut models: Vec<Model>) -> MergedFiles {
    let is_a_character = |model: &Model| !model.is_only_clips() && model.has::<Skin>();
    let has_a_character = models.len() > 1 && models.iter().any(is_a_character);
    let motions: Vec<_> = models.extract_if(.., |model| has_a_character && model.is_only_clips()).collect();
    let mut merged = merge_scenes(models);
    let mut document = None;
    for motion in motions {
        let held = document.get_or_insert_with(|| Document::new(merged.model.clone()));
        if !clips::add_to_model(&mut merged.model, held, &motion) {
            merged.model = Model::merged(vec![merged.model, motion]);
            document = None;
        }
    }
    merged
}

fn merge_scenes(mut models: Vec<Model>) -> MergedFiles {
    models.sort_by_key(Model::is_only_findings);
    let has_unit = |model: &Model| model.metres_per_unit.is_some();
    let converts = models.iter().any(has_unit);
    let mut warnings = Vec::new();
    let needs_unit = |model: &Model| converts && !has_unit(model) && !model.is_only_findings();
    for (index, model) in models.iter_mut().enumerate().filter(|(_, model)| needs_unit(model)) {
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

/// How files are read.
#[derive(Clone, Default)]
pub struct Reader {
    pub options: format::ReadOptions,
    /// Makes the command that runs [`trial::run_as_child`]. Without it there are no trials.
    pub trial_command: Option<fn() -> std::io::Result<Command>>,
}

impl Reader {
    pub fn read(&self, path: &Path, progress: &Progress) -> anyhow::Result<Model> {
        trial::run(self, path, progress)?;
        Ok(format::read_with(path, &self.options, progress)?)
    }

    /// `remember` lets the imports be reloaded later.
    pub fn read_each(
        &self,
        paths: &[PathBuf],
        remember: bool,
        progress: &Progress,
    ) -> anyhow::Result<Vec<Model>> {
        let read_one = |path: &PathBuf| {
            if remember && !is_project(path) && !has_ending(path, &["bcf", "bcfzip"]) {
                self.read_source(path, progress)
            } else {
                self.read(path, progress)
            }
        };
        paths.iter().map(read_one).collect()
    }

    pub(super) fn read_source(&self, path: &Path, progress: &Progress) -> anyhow::Result<Model> {
        let mut model = self.read(path, progress)?;
        model.remember_source();
        Ok(model)
    }
}
