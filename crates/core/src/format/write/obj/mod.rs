//! OBJ export: the model, its material library and its textures.

mod companions;
mod geometry;
mod library;
mod text;

use std::io::{self, Write};

use self::companions::Companions;
use self::library::Library;
use super::export::Export;
use super::{Job, Staged};
use crate::model::Model;

/// All files are written and synced before the first is renamed, and the OBJ is renamed last.
pub(super) fn write(model: &Model, job: &mut Job) -> io::Result<()> {
    let export = Export::of(model, job)?;
    let mut staged = Staged::replacing(job.path)?;
    let mut companions = Companions::beside(job.path);
    let library = Library::of(&export.materials(), &mut companions, job)?;

    let mut header = format!("# Exported by Pluck {}\n", env!("CARGO_PKG_VERSION"));
    header.extend(export.marks.iter().map(|mark| format!("# {mark}\n")));
    header.extend(library.file_name.iter().map(|name| format!("mtllib {name}\n")));
    staged.write_all(header.as_bytes())?;
    geometry::write(&export, &library, &mut staged, job)?;
    let synced = staged.sync()?;
    job.reach(1.0)?;
    companions.commit_with(synced)
}
