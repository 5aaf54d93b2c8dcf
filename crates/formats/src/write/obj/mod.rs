//! OBJ export: the model, its material library and its textures.

mod geometry;
mod handover;
mod library;
mod library_file;
mod losses;
mod maps;
mod text;

use std::io::{self, Seek, Write};

use pluck_model::model::Model;

use self::library::Library;
use self::library_file::LibraryFile;
use super::export::Export;
use super::side_files::SideFiles;
use super::{Sizes, conventions};
use crate::output::{Job, Staged, link_target};

/// All files are written and synced before the first is renamed. Renaming the OBJ is what switches
/// from the previous export to the new one.
pub(crate) fn write(model: &Model, job: &mut Job) -> io::Result<Sizes> {
    let export = Export::of_visible(model, job)?;
    losses::note(model, &export, job);
    conventions::note_unit("OBJ", model, job);
    let library = Library::of(&export.materials(), job)?;
    let mut sizes = Sizes { images: library.image_bytes(), ..Sizes::default() };
    if job.is_preview {
        sizes.other = library.statements(|image| Ok(image.name().to_owned()))?.len() as u64;
        sizes.meshes = geometry::write(&export, &library, &mut io::sink(), job)?;
        return Ok(sizes);
    }

    let mut staged = Staged::replacing(job.path)?;
    // Through a link it is the file at the other end that is replaced, and that needs its library.
    let model_path = link_target(job.path)?;
    let mut files = SideFiles::beside(&model_path);
    library.missing_files().for_each(|name| files.reserve(&name));
    let statements =
        library.statements(|image| job.report_progress(0.0).and_then(|()| files.add_image(image)))?;
    let library_file = (!statements.is_empty())
        .then(|| LibraryFile::stage(&statements, &model_path, &mut files))
        .transpose()?;

    let header = |length| {
        let mut header = format!("# Exported by {}\n", crate::GENERATOR);
        header.extend(library_file.iter().map(|file| format!("mtllib {}\n", file.name)));
        header.extend(export.marks(length).iter().map(|mark| format!("# {mark}\n")));
        header
    };
    staged.write_all(header(0).as_bytes())?;
    sizes.meshes = geometry::write(&export, &library, &mut staged, job)?;
    let length = staged.stream_position()?;
    sizes.other = length - sizes.meshes + statements.len() as u64;
    staged.rewind()?;
    staged.write_all(header(length).as_bytes())?;
    let synced = staged.sync()?;
    job.report_progress(1.0)?;
    files.commit_with(synced)?;
    // The export has succeeded; at worst its library keeps the stand-in's name.
    _ = library_file.and_then(|file| file.handover).map(|handover| handover.finish(&model_path));
    Ok(sizes)
}
