//! Replaces an OBJ and its library together, although two files can't be renamed at once.
//!
//! The new OBJ arrives naming a stand-in for its library, such as `room.mt1`. Then `room.mtl` is
//! replaced, one byte of the OBJ is changed to name it, and the stand-in goes. After a crash at any
//! point, the OBJ on disk names the library that was written with it.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::output::{Synced, sync_file};

/// The `mtllib` statement is within this many bytes of the start.
const HEAD: u64 = 512;

pub(super) struct Handover {
    /// The new text, for the library's usual name.
    pub library: Synced,
    pub stand_in: String,
    /// The last letter of the usual name.
    pub last_letter: u8,
    /// The stand-in, and those that crashes have left.
    pub obsolete: Vec<PathBuf>,
}

impl Handover {
    /// The names that a stand-in for `library` may have.
    pub(super) fn stand_ins(library: &str) -> impl Iterator<Item = String> {
        ('1'..='9').map(|digit| format!("{}{digit}", &library[..library.len() - 1]))
    }

    /// Call this once the OBJ at `model_path` names the stand-in. The export is whole if it fails.
    pub(super) fn finish(self, model_path: &Path) -> io::Result<()> {
        self.library.commit()?;
        let (mut model, mut head) = (File::options().read(true).write(true).open(model_path)?, Vec::new());
        (&model).take(HEAD).read_to_end(&mut head)?;
        let statement = format!("\nmtllib {}", self.stand_in);
        let start = memchr::memmem::find(&head, statement.as_bytes()).ok_or(io::ErrorKind::NotFound)?;
        model.seek(SeekFrom::Start((start + statement.len() - 1) as u64))?;
        model.write_all(&[self.last_letter])?;
        sync_file(&model)?;
        self.obsolete.iter().try_for_each(fs::remove_file)
    }
}
