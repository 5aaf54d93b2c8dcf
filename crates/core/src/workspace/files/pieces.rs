//! Reading the pieces of a kit, and stamping them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DAffine3;

use super::{absolute, job_label};
use crate::format::Progress;
use crate::kit::KitPiece;
use crate::model::Convention;
use crate::step::Effect;
use crate::step::placing::check_memory;
use crate::steps::StampPiece;
use crate::workspace::running::StepJob;
use crate::workspace::{Outcome, Session, Workspace};

impl Session {
    /// The piece that the window's stamp holds.
    pub fn held_piece(&self) -> Option<&Arc<KitPiece>> {
        self.pieces.get(self.held_piece.as_ref()?)
    }

    /// Takes a piece into the scene's unit and up axis.
    pub fn conversion_of(&self, piece: &KitPiece) -> DAffine3 {
        piece.model.convention().map_or(DAffine3::IDENTITY, |own| own.transform_to(self.convention_with(own)))
    }

    /// The scene's, once it has a piece in `own`. An empty scene takes that unit.
    fn convention_with(&self, own: Convention) -> Convention {
        let guessed = || {
            if self.scene().is_empty() {
                own.metres_per_unit
            } else {
                self.nameable_convention().unit.metres()
            }
        };
        Convention::new(self.document.metres_per_unit().unwrap_or_else(guessed), self.viewpoint.up)
    }
}

impl Workspace {
    /// Reads a file afresh, for the stamp to hold.
    pub fn take_piece(&mut self, path: &Path) {
        self.read_piece(absolute(path), |workspace, piece| {
            workspace.session.held_piece = Some(piece.path.clone());
            workspace.report(Outcome::PieceTaken);
        });
    }

    pub(crate) fn stamp(&mut self, step: StampPiece) {
        let path = absolute(&step.path);
        match self.session.pieces.get(&path).cloned() {
            Some(piece) => self.place_piece(piece, step),
            None => self.read_piece(path, |workspace, piece| workspace.place_piece(piece, step)),
        }
    }

    /// Their files may have changed, so the held one is read again and the others when they are next used.
    pub(super) fn forget_pieces(&mut self) {
        self.session.pieces.clear();
        if let Some(path) = self.session.held_piece.clone() {
            self.read_piece(path, |_, _| {});
        }
    }

    fn read_piece(&mut self, path: PathBuf, then: impl FnOnce(&mut Self, Arc<KitPiece>) + Send + 'static) {
        let (label, reader) = (job_label("Reading", &[&path]), self.host.reader.clone());
        let document = self.session.document.assembled();
        let work = move |progress: &Progress| {
            let mut model = reader.read_each(std::slice::from_ref(&path), true, progress)?.remove(0);
            document.share_with(&mut model);
            Ok(Arc::new(KitPiece::new(path, model)))
        };
        self.in_foreground(label, "The piece could not be read", work, |workspace, piece| {
            workspace.session.originals.add_files(&piece.model);
            workspace.session.pieces.insert(piece.path.clone(), piece.clone());
            then(workspace, piece)
        });
    }

    fn place_piece(&mut self, piece: Arc<KitPiece>, step: StampPiece) {
        let session = &self.session;
        let (conversion, count) =
            (session.conversion_of(&piece), piece.model.nodes.len().saturating_mul(step.count as usize));
        let unit = piece.model.convention().map(|own| session.convention_with(own).metres_per_unit);
        let unit = unit.or(session.document.metres_per_unit());
        let job = self.are_many(count).then_some(StepJob { label: "Stamping", is_large: true });
        self.carry_out(step.clone().into(), None, job, move |target| {
            check_memory(count)?;
            let places: Vec<_> = step.places(target.up(None)).map(|place| place * conversion).collect();
            Ok(Effect::edit(target.document.plan_stamps(&piece.model, &places)?.with_unit(unit)?))
        });
    }
}
