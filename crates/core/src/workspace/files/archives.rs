//! Asks which models to open of an archive that holds several.

use std::path::PathBuf;

use super::{Departure, Purpose, has_ending, job_label};
use crate::format::{self, Progress};
use crate::steps::Import;
use crate::workspace::{Lane, Outcome, Workspace};

pub struct ArchiveChoice {
    /// To open or to import.
    pub purpose: Purpose,
    pub archive: PathBuf,
    /// The likeliest first.
    pub models: Vec<PathBuf>,
    /// All that were asked for, the archive among them.
    paths: Vec<PathBuf>,
}

impl ArchiveChoice {
    /// The paths that were asked for, with these in the archive's place.
    pub fn paths_with(&self, chosen: &[PathBuf]) -> Vec<PathBuf> {
        let replaced =
            |path: &PathBuf| if *path == self.archive { chosen.to_vec() } else { vec![path.clone()] };
        self.paths.iter().flat_map(replaced).collect()
    }
}

impl Workspace {
    /// Opens or imports the files, once it is clear which models are meant.
    pub(super) fn read_chosen(&mut self, purpose: Purpose, paths: Vec<PathBuf>) {
        if !self.host.offers_choices || !paths.iter().any(|path| has_ending(path, &["zip"])) {
            return self.read_without_asking(purpose, paths);
        }
        let (label, searched) = (job_label("Looking into", &paths), paths.clone());
        let work = move |_: &Progress| {
            let mut listed = searched.into_iter().map(|path| (format::models_in_archive(&path), path));
            Ok(listed.find(|(models, _)| models.len() > 1))
        };
        self.jobs.add(Lane::Foreground, label, work, move |workspace, found| match found {
            Ok(Some((models, archive))) => {
                workspace.report(Outcome::ChooseModels(ArchiveChoice { purpose, archive, models, paths }))
            }
            _ => workspace.read_without_asking(purpose, paths),
        });
    }

    fn read_without_asking(&mut self, purpose: Purpose, paths: Vec<PathBuf>) {
        match purpose {
            Purpose::Import => self.run(Import(paths)),
            _ => self.leave(Departure::Open(paths)),
        }
    }
}
