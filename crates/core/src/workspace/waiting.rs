//! For a client without a window: calls that return once their work is done.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, bail};

use super::{
    ExportOptions, FileRequest, FileState, Host, Lane, Outcome, Purpose, Replacement, Session, Workspace,
    has_ending, is_project,
};
use crate::format::WRITE_ENDINGS;
use crate::model::Model;
use crate::step::Step;

impl Workspace {
    /// A workspace with these files merged into one scene.
    pub fn from_files(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> anyhow::Result<Self> {
        let mut workspace = Self::new(Host::default());
        workspace.request(FileRequest::Open(paths.into_iter().map(Into::into).collect()));
        workspace.wait()?;
        Ok(workspace)
    }

    pub fn from_model(model: Model) -> Self {
        let mut workspace = Self::new(Host::default());
        workspace.session = Session::new(model, None);
        workspace
    }

    /// Carries out the step that `line` spells, as `pluck edit --do` does.
    pub fn perform(&mut self, line: &str) -> anyhow::Result<Vec<Outcome>> {
        self.run(line.parse::<Step>()?);
        self.wait()
    }

    /// Saves a project or exports, as the path's ending says. It refuses to replace a file that the
    /// scene was read from, if that would lose anything.
    pub fn write_to(&mut self, path: &Path) -> anyhow::Result<Vec<Outcome>> {
        let ending = WRITE_ENDINGS.iter().find(|ending| has_ending(path, &[ending]));
        let &ending = ending.ok_or_else(|| anyhow!("{}: Pluck can't write that format", path.display()))?;
        let options = ExportOptions { ending, ..ExportOptions::default() };
        let purpose = if is_project(path) { Purpose::Save } else { Purpose::Export(options) };
        self.request(FileRequest::Use(purpose, vec![path.into()]));
        self.wait()
    }

    /// Waits until all steps, reading and writing are done, and returns their outcomes. A refusal, a
    /// failure or a question is an error.
    pub fn wait(&mut self) -> anyhow::Result<Vec<Outcome>> {
        while [Lane::Foreground, Lane::Write].into_iter().any(|lane| self.finish_job(lane, Duration::MAX)) {}
        let outcomes = self.take_outcomes();
        match std::mem::replace(&mut self.state, FileState::Idle) {
            FileState::AskingToOverwrite { path, .. } => {
                bail!("{}: another program has changed it", path.display())
            }
            FileState::AskingToReplaceSource(Replacement { path, losses, .. }) => {
                bail!("{}: replacing it would lose something ({})", path.display(), losses.join("; "))
            }
            state => self.state = state,
        }
        for outcome in &outcomes {
            if let Outcome::Refused(cause) | Outcome::Failed { cause, .. } = outcome {
                bail!("{cause}");
            }
        }
        Ok(outcomes)
    }
}
