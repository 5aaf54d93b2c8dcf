//! A temporary folder, and runs of `pluck` in it.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::{SQUARES, pluck};

pub struct Folder(tempfile::TempDir);

/// What a run has left.
pub struct Ended {
    pub status: i32,
    pub output: String,
    /// What it printed on standard error.
    pub messages: String,
}

impl Ended {
    pub fn of(command: &mut Command) -> Self {
        let ended = command.output().unwrap();
        let [output, messages] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: ended.status.code().expect(&messages), output, messages }
    }

    #[track_caller]
    pub fn assert_success(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.output, self.messages);
        self
    }

    #[track_caller]
    pub fn assert_says(self, status: i32, words: &str) -> Self {
        assert!(self.status == status && self.messages.contains(words), "{}: {}", self.status, self.messages);
        self
    }
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn with_squares() -> Self {
        Self::with(&[("a.obj", SQUARES)])
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> image::DynamicImage {
        image::open(self.path(name)).unwrap()
    }

    pub fn run(&self, line: &str) -> Ended {
        self.run_steps(line, &[])
    }

    /// Each of `steps` follows a `--do`.
    pub fn run_steps(&self, line: &str, steps: &[&str]) -> Ended {
        Ended::of(pluck(self.root(), line).args(steps.iter().flat_map(|step| ["--do", step])))
    }

    /// The output of a run that must succeed.
    #[track_caller]
    pub fn output(&self, line: &str) -> String {
        let ended = self.run(line);
        assert_eq!(ended.status, 0, "{line}: {}{}", ended.output, ended.messages);
        ended.output
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{line} --json"))).unwrap()
    }
}
