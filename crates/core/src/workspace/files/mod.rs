//! Opening, saving, closing and recovery, as one state machine.
//!
//! ```text
//!                 unsaved work                 Save, not yet a project
//! open, recover ──────────────→ AskingToSave ──────────────────────────→ ChoosingPath
//! or quit                        │ Don't save  │ Save                       │
//!    │                           ↓             ↓                            ↓
//!    └─────────────────────→ go ahead ←── WaitingForWrites ←─────────── the save job
//!                                              ↑ Overwrite      changed on disk │
//!                                              └──────────── AskingToOverwrite ←┘
//! ```
//!
//! Cancel, and any failure, lead back to `Idle` with the scene as it was.

mod archives;
pub(super) mod clips;
mod export;
mod import;
mod open;
mod paths;
mod pieces;
mod preview;
mod reload;
mod replacing;
mod save;

pub use archives::ArchiveChoice;
pub(super) use export::LastExport;
pub use export::{ExportOptions, ExportPreview, is_gltf, repeats_a_problem};
pub use paths::{IMAGE_ENDINGS, PANORAMA_ENDINGS, PathFacts, Purpose, has_ending};
pub use preview::FilePreview;
pub(super) use preview::PreviewSlot;
pub use replacing::Replacement;
pub use save::{encode_png, save_png};

use std::path::{Path, PathBuf};

use open::Loaded;

use super::{Lane, Outcome, RecoveryOffer, Workspace, is_project};
use crate::asset::MapSlot;
use crate::format::Replace;
use crate::steps::{CompareWith, LocateTextures, MaterialEdit, MaterialScope};
use crate::text::{counted, file_name};

pub enum FileRequest {
    /// Replaces the scene; with no files, by an empty one.
    Open(Vec<PathBuf>),
    /// Asks for a path, and goes on from there.
    Choose(Purpose),
    /// Asks for the path of an image that these materials are to get.
    ChooseTexture(MapSlot, MaterialScope),
    /// Asks for the path of a list or a drawing with this ending.
    ChooseFor(&'static str, Contents),
    /// Goes on with paths that are already chosen.
    Use(Purpose, Vec<PathBuf>),
    /// Writes at once, even over a file that the scene came from.
    Export(ExportOptions, PathBuf),
    Save,
    Quit,
    /// Sets how finely STEP models are divided, and reads those in the scene again.
    Fineness(crate::format::Fineness),
    /// Leaves the offered change of an imported file alone.
    IgnoreChange,
}

/// Makes the bytes of a file, on another thread.
pub type Contents = Box<dyn FnOnce() -> anyhow::Result<Vec<u8>> + Send>;

pub enum FileState {
    Idle,
    /// Another window ended with unsaved work.
    OfferingRecovery(RecoveryOffer),
    AskingToSave(Departure),
    ChoosingPath {
        purpose: Purpose,
        then: Option<Departure>,
    },
    /// The project has changed on disk since it was opened or saved here.
    AskingToOverwrite {
        path: PathBuf,
        then: Option<Departure>,
    },
    /// An output would replace a file that the scene came from, and lose some of it.
    AskingToReplaceSource(Replacement),
    /// Goes on once all that is being written has been.
    WaitingForWrites {
        save: Option<SaveTarget>,
        then: Option<Departure>,
    },
    /// The work was saved or given up, and the program should end.
    Closed,
}

/// Something that loses the open scene.
pub enum Departure {
    Open(Vec<PathBuf>),
    Recover(RecoveryOffer),
    /// The scene was edited while this one was being read.
    Replace(Box<Loaded>),
    Quit,
}

pub enum SaveTarget {
    /// The session's own project, or else a path to ask for.
    Usual,
    Chosen(PathBuf),
}

/// What the user says to the question of a [`FileState`].
pub enum Answer {
    /// Save, Overwrite, Replace or Recover.
    Yes,
    /// Don't save, Save a copy, Choose another name or Discard.
    No,
    Cancel,
    Paths(Vec<PathBuf>),
}

impl FileState {
    pub fn is_question(&self) -> bool {
        !matches!(self, Self::Idle | Self::WaitingForWrites { .. } | Self::Closed)
    }
}

impl Workspace {
    pub fn state(&self) -> &FileState {
        &self.state
    }

    /// A request takes the place of any question that is open.
    pub fn request(&mut self, request: FileRequest) {
        self.commit();
        match request {
            FileRequest::Open(paths) => self.read_chosen(Purpose::Open, paths),
            FileRequest::Choose(purpose) => self.state = FileState::ChoosingPath { purpose, then: None },
            FileRequest::ChooseTexture(slot, scope) => {
                self.texture_scope = scope;
                self.state = FileState::ChoosingPath { purpose: Purpose::Texture(slot), then: None };
            }
            FileRequest::ChooseFor(ending, contents) => {
                self.contents = Some((ending, contents));
                self.state = FileState::ChoosingPath { purpose: Purpose::Document(ending), then: None };
            }
            FileRequest::Use(purpose, paths) => self.use_paths(purpose, paths, None),
            FileRequest::Export(options, path) => self.export(options, path),
            FileRequest::Save => self.save(SaveTarget::Usual, None),
            FileRequest::Quit => self.leave(Departure::Quit),
            FileRequest::Fineness(fineness) => self.set_fineness(fineness),
            FileRequest::IgnoreChange => self.watch.dismiss(),
        }
    }

    pub fn answer(&mut self, answer: Answer) {
        use FileState::*;
        match (std::mem::replace(&mut self.state, Idle), answer) {
            (OfferingRecovery(offer), Answer::Yes) => {
                // A window holds one scene, so any other offers are left for other windows.
                self.autosave.postpone_offers();
                self.leave(Departure::Recover(offer));
            }
            (OfferingRecovery(offer), Answer::No) => self.jobs.add_chore(Lane::Autosave, || offer.discard()),
            (OfferingRecovery(_), Answer::Cancel) => self.autosave.postpone_offers(),
            (AskingToSave(departure), Answer::Yes) => self.save(SaveTarget::Usual, Some(departure)),
            (AskingToSave(departure), Answer::No) => self.depart(departure),
            (ChoosingPath { purpose, then }, Answer::Paths(paths)) => self.use_paths(purpose, paths, then),
            (AskingToOverwrite { path, then }, Answer::Yes) => {
                self.write_project(path, Replace::Anything, then)
            }
            (AskingToOverwrite { then, .. }, Answer::No) => {
                self.state = ChoosingPath { purpose: Purpose::SaveCopy, then };
            }
            (AskingToReplaceSource(Replacement { purpose, path, .. }), Answer::Yes) => {
                self.write(purpose, path)
            }
            (AskingToReplaceSource(Replacement { purpose, .. }), Answer::No) => {
                self.state = ChoosingPath { purpose, then: None };
            }
            (Closed, _) => self.state = Closed,
            (_, Answer::Cancel) => {}
            (unanswered, _) => self.state = unanswered,
        }
    }

    /// Takes the transitions that no answer causes.
    pub(super) fn advance_state(&mut self) {
        if self.jobs.is_busy(Lane::Write) || self.session.is_previewing() {
            return;
        }
        match std::mem::replace(&mut self.state, FileState::Idle) {
            FileState::WaitingForWrites { save: Some(target), then } => self.save(target, then),
            FileState::WaitingForWrites { save: None, then } => {
                if let Some(then) = then {
                    self.leave(then);
                }
            }
            FileState::Idle if !self.jobs.is_busy(Lane::Foreground) => {
                self.state = self.autosave.next_offer().map_or(FileState::Idle, FileState::OfferingRecovery);
            }
            other => self.state = other,
        }
    }

    /// Departs once that loses nothing that the user hasn't given up.
    fn leave(&mut self, departure: Departure) {
        self.jobs.cancel(Lane::Foreground);
        // A save that is still running may be about to make the question needless.
        if self.jobs.is_busy(Lane::Write) {
            self.state = FileState::WaitingForWrites { save: None, then: Some(departure) };
        } else if self.session.has_unsaved_work() {
            self.state = FileState::AskingToSave(departure);
        } else {
            self.depart(departure);
        }
    }

    fn depart(&mut self, departure: Departure) {
        self.state = FileState::Idle;
        match departure {
            Departure::Open(paths) => self.open(paths),
            Departure::Recover(offer) => self.recover(offer),
            Departure::Replace(loaded) => self.replace_session(*loaded),
            Departure::Quit => self.state = FileState::Closed,
        }
    }

    /// One save at a time, since each must know the file that the one before has written.
    fn save(&mut self, target: SaveTarget, then: Option<Departure>) {
        if self.jobs.is_busy(Lane::Write) {
            self.state = FileState::WaitingForWrites { save: Some(target), then };
            return;
        }
        let own = self.session.file.clone().filter(|file| is_project(&file.path));
        match (target, own) {
            (SaveTarget::Chosen(path), Some(own)) if path == own.path => {
                self.write_project(path, Replace::Only(own.stamp), then)
            }
            (SaveTarget::Chosen(path), _) => self.write_project(path, Replace::Anything, then),
            (SaveTarget::Usual, Some(own)) => self.write_project(own.path, Replace::Only(own.stamp), then),
            (SaveTarget::Usual, None) => {
                self.state = FileState::ChoosingPath { purpose: Purpose::Save, then }
            }
        }
    }

    fn use_paths(&mut self, purpose: Purpose, paths: Vec<PathBuf>, then: Option<Departure>) {
        let Some(first) = paths.first().cloned() else { return };
        match purpose {
            Purpose::Open | Purpose::Import => self.read_chosen(purpose, paths),
            Purpose::Compare => {
                // A file that the scene was read from can only have changed since.
                let is_newer = self.session.source_paths().contains(&absolute(&first));
                self.run(CompareWith { path: first, is_newer, tolerance: None })
            }
            Purpose::Clips => self.import_clips(paths),
            Purpose::Textures => self.run(LocateTextures(first)),
            Purpose::Shelf => self.outcomes.push(Outcome::WantsShelf(absolute(&first))),
            Purpose::Trust => self.trust(absolute(&first)),
            Purpose::Texture(slot) => {
                self.run(MaterialEdit::Texture(slot, Some(first)).within(&self.texture_scope))
            }
            Purpose::Environment => self.outcomes.push(Outcome::WantsEnvironment(absolute(&first))),
            Purpose::Save | Purpose::SaveCopy => self.save(SaveTarget::Chosen(absolute(&first)), then),
            Purpose::Export(options) => self.write_or_ask(Purpose::Export(options.for_path(&first)), first),
            Purpose::Document(_) | Purpose::Picture(_) => self.write_or_ask(purpose, first),
        }
    }

    /// Ends the wait for a write that has failed, and returns what was to follow it.
    fn stop_waiting(&mut self) -> Option<Departure> {
        match std::mem::replace(&mut self.state, FileState::Idle) {
            FileState::WaitingForWrites { then, .. } => then,
            other => {
                self.state = other;
                None
            }
        }
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

fn job_label(doing: &str, paths: &[impl AsRef<Path>]) -> String {
    match paths {
        [] => "Starting a new scene".into(),
        [only] => format!("{doing} {}", file_name(only.as_ref())),
        many => format!("{doing} {}", counted(many.len(), "file")),
    }
}
