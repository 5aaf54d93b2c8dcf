//! The name of an OBJ's library. The only one that is ever replaced is that of its last export.

use std::io;
use std::path::Path;

use super::handover::Handover;
use super::text::quoted;
use crate::write::side_files::{SideFiles, file_stem, head_of, numbered_name, staged};

pub(super) struct LibraryFile {
    /// The name for `mtllib`.
    pub name: String,
    /// To be finished once the OBJ is in place.
    pub handover: Option<Handover>,
}

impl LibraryFile {
    /// Another model may use a library that this one's export didn't write, so that is left alone.
    pub(super) fn stage(statements: &[u8], model_path: &Path, files: &mut SideFiles) -> io::Result<Self> {
        let owner = model_path.file_name().unwrap_or_default().to_string_lossy();
        let header = format!("# pluck:library-of {}", quoted(&owner));
        let text = [header.as_bytes(), b"\n", statements].concat();
        let stem = file_stem(&model_path.file_stem().unwrap_or_default().to_string_lossy(), "materials");
        let mut number = 0;
        loop {
            number += 1;
            let name = numbered_name(&stem, number, "mtl");
            let Some(name) = files.existing(&name) else {
                files.stage_new(&name, &[&text])?;
                return Ok(Self { name, handover: None });
            };
            let present = head_of(&files.path_of(&name), text.len() + 1);
            if present == text {
                return Ok(Self { name, handover: None });
            }
            let is_used_by_a_copy =
                || files.is_named_by_another(model_path, "mtl", &format!("mtllib {name}"));
            if present.starts_with(header.as_bytes()) && !is_used_by_a_copy() {
                return Self::replacing(&name, &header, &text, files);
            }
        }
    }

    /// Prepares to replace `library`, and has the name of its stand-in.
    fn replacing(library: &str, header: &str, text: &[u8], files: &mut SideFiles) -> io::Result<Self> {
        let Some(stand_in) = Handover::stand_ins(library).find(|name| files.existing(name).is_none()) else {
            return Err(io::Error::other(format!("the names that stand in for {library} are all taken")));
        };
        files.stage_new(&stand_in, &[text])?;
        let others = Handover::stand_ins(library).map(|name| files.path_of(&name));
        let left_over = others.filter(|path| head_of(path, header.len()) == header.as_bytes());
        let handover = Handover {
            library: staged(&files.path_of(library), &[text])?,
            obsolete: left_over.chain([files.path_of(&stand_in)]).collect(),
            last_letter: library.as_bytes()[library.len() - 1],
            stand_in: stand_in.clone(),
        };
        Ok(Self { name: stand_in, handover: Some(handover) })
    }
}
