//! The workspace without a window or a GPU. Jobs run by hand, so events can come between their halves.

mod annotations;
#[cfg(feature = "fbx")]
mod clips;
mod examples;
mod files;
mod findings;
mod jobs;
mod level;
mod placing;
mod release_0_2;
mod release_0_3;
mod reloading;
mod scripts;
mod steps;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use tempfile::TempDir;

use super::{Answer, FileRequest, Host, Lane, Outcome, Purpose, Workspace};
use crate::blocks::{ROW, obj, outline_of, outline_on_disk, without_origins};
use crate::geometry::Aabb;

use crate::scene::{NodeId, Scene};

pub struct Bench {
    pub workspace: Workspace,
    pub folder: Arc<TempDir>,
    pub now: Instant,
}

impl Bench {
    /// Workspaces that share a folder share their autosaves too.
    pub fn open(folder: Arc<TempDir>, files: &[&str]) -> Self {
        let host =
            Host { data_folder: Some(folder.path().join("data")), watches_sources: true, ..Host::default() };
        let mut bench = Self { workspace: Workspace::new(host), folder, now: Instant::now() };
        bench.workspace.finish_job(Lane::Autosave, std::time::Duration::MAX);
        bench.workspace.jobs.set_by_hand(true);
        if !files.is_empty() {
            bench.workspace.request(FileRequest::Open(files.iter().map(|name| bench.path(name)).collect()));
        }
        bench.settle();
        bench
    }

    /// Opens a file with this text.
    pub fn of_file(name: &str, text: &str) -> Self {
        let folder = Arc::new(TempDir::new().unwrap());
        fs::write(folder.path().join(name), text).unwrap();
        Self::open(folder, &[name])
    }

    /// A second window, with files of the same folder.
    pub fn another(&self, files: &[&str]) -> Self {
        Self::open(self.folder.clone(), files)
    }

    /// The blocks of [`ROW`] as scene.obj. Left and Right are oak, and the others steel.
    pub fn row() -> Self {
        let folder = Arc::new(TempDir::new().unwrap());
        let by_material =
            [("oak", &ROW[..1]), ("steel", &ROW[1..3]), ("oak", &ROW[3..4]), ("steel", &ROW[4..])];
        let objects: String =
            by_material.iter().map(|(name, blocks)| format!("usemtl {name}\n{}", obj(blocks))).collect();
        fs::write(folder.path().join("scene.obj"), format!("mtllib scene.mtl\n{objects}")).unwrap();
        let library = "newmtl oak\nKd 0.6 0.4 0.2\nnewmtl steel\nKd 0.5 0.5 0.5\n";
        fs::write(folder.path().join("scene.mtl"), library).unwrap();
        Self::open(folder, &["scene.obj"])
    }

    /// [`Self::row`], saved as scene.pluck.
    pub fn project() -> Self {
        let mut bench = Self::row();
        bench.save_as("scene.pluck");
        bench
    }

    /// Opens copies of what a release stored, or without `files` finds its autosave. The copies have new
    /// stamps, so each source counts as changed.
    pub fn of_release(version: &str, files: &[&str]) -> Self {
        let folder = Arc::new(TempDir::new().unwrap());
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/release-{version}"));
        copy_folder(&stored, folder.path());
        if files.is_empty() {
            copy_folder(&folder.path().join("recovery"), &folder.path().join("data/recovery"));
        }
        Self::open(folder, files)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The path as one word of a step.
    pub fn quoted(&self, name: &str) -> String {
        crate::syntax::quote(&self.path(name).to_string_lossy()).into_owned()
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn request(&mut self, request: FileRequest) {
        self.workspace.request(request);
        self.settle();
    }

    pub fn answer(&mut self, answer: Answer) {
        self.workspace.answer(answer);
        self.settle();
    }

    pub fn save_as(&mut self, name: &str) {
        self.request(FileRequest::Use(Purpose::Save, vec![self.path(name)]));
    }

    /// Runs all jobs, and those that follow from them.
    pub fn settle(&mut self) {
        self.workspace.poll(self.now);
        while Lane::ALL.into_iter().any(|lane| self.workspace.jobs.run_by_hand(lane)) {
            self.workspace.poll(self.now);
        }
    }

    /// Starts steps, with `;` between them, and leaves their jobs waiting.
    pub fn start(&mut self, steps: &str) {
        steps.split(';').for_each(|step| self.workspace.run(step.parse::<crate::step::Step>().unwrap()));
    }

    /// Carries out steps, and returns the refusals, failures and warnings.
    pub fn attempt(&mut self, steps: &str) -> String {
        for step in steps.split(';') {
            self.start(step);
            self.settle();
        }
        self.complaints()
    }

    #[track_caller]
    pub fn run(&mut self, steps: &str) {
        assert_eq!(self.attempt(steps), "", "{steps}");
    }

    /// Reloads, and returns what is worth a look.
    pub fn doubts_of_reload(&mut self) -> String {
        self.start("reload");
        self.settle();
        let lines = |outcome| match outcome {
            Outcome::Report(report) => report.lists[0].lines.clone(),
            _ => Vec::new(),
        };
        self.workspace.take_outcomes().into_iter().flat_map(lines).collect()
    }

    pub fn complaints(&mut self) -> String {
        let complaint = |outcome| match outcome {
            Outcome::Refused(cause) | Outcome::Warning(cause) | Outcome::Failed { cause, .. } => Some(cause),
            _ => None,
        };
        self.workspace.take_outcomes().into_iter().filter_map(complaint).collect()
    }

    pub fn scene(&self) -> &Scene {
        self.workspace.session.scene()
    }

    pub fn outline(&self) -> String {
        outline_of(&self.scene().to_model())
    }

    pub fn id(&self, name: &str) -> NodeId {
        self.scene().nodes().into_iter().find(|&id| &*self.scene().name(id) == name).unwrap()
    }

    pub fn material(&self, object: &str) -> Arc<crate::asset::Material> {
        self.scene().shape(self.id(object)).unwrap().material(0).clone()
    }

    /// Replaces a part of a file's text, and so its stamp.
    pub fn rewrite(&self, file: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.path(file)).unwrap();
        assert!(text.contains(from), "{text}");
        self.write(file, text.replace(from, to) + "\n");
    }

    pub fn bounds(&self, name: &str) -> Aabb {
        self.scene().bounds_of(&self.scene().subtrees(&[self.id(name)]))
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::write(to.join(entry.file_name()), fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        self.workspace.jobs.set_by_hand(false);
    }
}
