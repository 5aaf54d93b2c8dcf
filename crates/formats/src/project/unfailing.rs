use std::io::{self, Seek, Write};

/// Holds back the first failure until the end. A `ZipWriter` that is dropped after one tries to
/// finish all the same, and prints to standard error when it can't.
pub(super) struct Unfailing<W> {
    out: W,
    position: u64,
    failure: Option<io::Error>,
}

impl<W> Unfailing<W> {
    pub(super) fn new(out: W) -> Self {
        Self { out, position: 0, failure: None }
    }

    fn attempt(&mut self, action: impl FnOnce(&mut W) -> io::Result<()>) {
        if self.failure.is_none() {
            self.failure = action(&mut self.out).err();
        }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub(super) fn into_result(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }
}

impl<W: Write> Write for Unfailing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|out| out.write_all(bytes));
        self.position += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Write::flush);
        Ok(())
    }
}

impl<W: Seek> Seek for Unfailing<W> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        let mut position = if let io::SeekFrom::Start(position) = to { position } else { self.position };
        self.attempt(|out| out.seek(to).map(|reached| position = reached));
        self.position = position;
        Ok(position)
    }
}
