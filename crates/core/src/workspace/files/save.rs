//! The jobs that write. Each takes what it needs from the session at once, so that the file is of
//! the scene as it was when the user asked.

use std::path::{Path, PathBuf};

use anyhow::Context;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use super::{Contents, Departure, FileState, job_label};
use crate::film::FilmWriter;
use crate::format::{self, ErrorKind, Progress, Replace};
use crate::text::file_name;
use crate::workspace::session::KnownFile;
use crate::workspace::{Lane, Outcome, Workspace};

impl Workspace {
    pub(super) fn write_project(&mut self, path: PathBuf, replace: Replace, then: Option<Departure>) {
        self.state = match then {
            Some(_) => FileState::WaitingForWrites { save: None, then },
            None => FileState::Idle,
        };
        let (model, state, target) = (self.session.snapshot(), self.session.document.state(), path.clone());
        let work = move |progress: &Progress| Ok(format::save_project(&model, &target, replace, progress)?);
        let is_conflict = |error: &format::Error| error.kind == ErrorKind::Changed;
        let label = job_label("Saving", &[&path]);
        self.jobs.add(Lane::Write, label, work, move |workspace, result| match result {
            Ok(stamp) => {
                workspace.session.saved = Some(state);
                workspace.session.file = Some(KnownFile { path: path.clone(), stamp });
                workspace.autosave.note_new_original();
                workspace.report(Outcome::Notice(format!("Saved {}", file_name(&path))));
                workspace.report(Outcome::Saved(path));
            }
            Err(error) if error.downcast_ref().is_some_and(is_conflict) => {
                workspace.state = FileState::AskingToOverwrite { path, then: workspace.stop_waiting() };
            }
            Err(error) => workspace.finish_write(Err(error)),
        });
    }

    pub fn save_picture(&mut self, picture: image::RgbaImage, path: PathBuf) {
        self.save_contents(Box::new(move || encode_png(&picture)), path);
    }

    /// Waits in the background for the last frames of a film. `paths` are its files.
    pub fn finish_film(&mut self, writer: FilmWriter, paths: &[PathBuf]) {
        let last = paths[1..].last().map(|last| format!(" to {}", file_name(last))).unwrap_or_default();
        let notice = Outcome::Notice(format!("Saved {}{last}", file_name(&paths[0])));
        let work = |_: &_| writer.finish().map(|()| notice);
        self.jobs.add(Lane::Write, job_label("Saving", paths), work, Self::finish_write);
    }

    pub(super) fn save_contents(&mut self, contents: Contents, path: PathBuf) {
        let label = job_label("Saving", &[&path]);
        let work = move |_: &Progress| {
            format::write_bytes(&contents().with_context(|| path.display().to_string())?, &path)?;
            Ok(Outcome::Notice(format!("Saved {}", file_name(&path))))
        };
        self.jobs.add(Lane::Write, label, work, Self::finish_write);
    }

    pub(super) fn finish_write(&mut self, result: anyhow::Result<Outcome>) {
        match result {
            Ok(outcome) => self.outcomes.push(outcome),
            Err(error) => {
                self.stop_waiting();
                self.fail("The file could not be written", &error);
            }
        }
    }
}

pub fn save_png(picture: &image::RgbaImage, path: &Path) -> anyhow::Result<()> {
    Ok(format::write_bytes(&encode_png(picture).with_context(|| path.display().to_string())?, path)?)
}

pub fn encode_png(picture: &image::RgbaImage) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Adaptive);
    picture.write_with_encoder(encoder).context("the picture could not be encoded")?;
    Ok(bytes)
}
