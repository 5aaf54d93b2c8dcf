//! Scratch folders, the tests' own files, and reading and writing with the usual options.

use std::fs;
use std::path::{Path, PathBuf};

use pluck_core::format::{self, Error, Progress, Written};
use pluck_core::model::Model;

pub fn try_open(path: &Path) -> Result<Model, Error> {
    format::read(path, &Progress::default())
}

pub fn open(path: &Path) -> Model {
    try_open(path).unwrap()
}

/// Opens a file as a source that can be reloaded.
pub fn import(path: &Path) -> Model {
    imported(open(path))
}

pub fn imported(mut model: Model) -> Model {
    model.remember_source();
    model
}

pub fn try_save(model: &Model, path: &Path) -> Result<Written, Error> {
    format::write(model, path, &Default::default(), &Progress::default())
}

pub fn save(model: &Model, path: &Path) -> Written {
    try_save(model, path).unwrap()
}

pub fn round_trip(model: &Model, name: &str) -> Model {
    let folder = Folder::new();
    folder.save(model, name);
    folder.open(name)
}

pub fn read_as(name: &str, contents: impl AsRef<[u8]>) -> Result<Model, Error> {
    Folder::new().with(name, contents).read(name)
}

pub fn data_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

pub fn fixture(name: &str) -> PathBuf {
    data_file("fixtures").join(name)
}

pub fn tile() -> Vec<u8> {
    fs::read(data_file("cases/crlf/tile.png")).unwrap()
}

pub fn file_names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A scratch folder.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn top(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.top().join(name)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Result<Model, Error> {
        try_open(&self.path(name))
    }

    pub fn open(&self, name: &str) -> Model {
        open(&self.path(name))
    }

    pub fn save(&self, model: &Model, name: &str) -> Written {
        save(model, &self.path(name))
    }
}
