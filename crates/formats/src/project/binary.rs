//! Arrays of plain numbers, to and from the binary entries.

use std::io::{self, BufRead, Read, Write};

use bytemuck::Pod;

use crate::ErrorKind;

const _: () =
    assert!(cfg!(target_endian = "little"), "project files are read and written as they lie in memory");

/// Why a project can't be opened. The file's name is added by the caller.
pub(super) struct Fault {
    pub kind: ErrorKind,
    pub message: String,
}

impl Fault {
    pub(super) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(super) fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, format!("the project is damaged: {cause}"))
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.raw_os_error() {
            Some(_) if error.kind() != io::ErrorKind::InvalidInput => {
                Self::new(ErrorKind::Io, format!("could not be read: {error}"))
            }
            _ => Self::damaged(error),
        }
    }
}

/// The entry of `list` that the file refers to.
pub(super) fn entry_of<'a, T>(list: &'a [T], index: u32, what: &str) -> Result<&'a T, Fault> {
    list.get(index as usize)
        .ok_or_else(|| Fault::damaged(format_args!("{what} {index} is named but is not there")))
}

pub(super) fn put<T: Pod>(out: &mut impl Write, values: &[T]) -> io::Result<()> {
    out.write_all(bytemuck::cast_slice(values))
}

/// An entry that is being read. No count in it can allocate more than the entry's size.
pub(super) struct Input<'a> {
    reader: io::BufReader<&'a mut dyn Read>,
    left: u64,
}

impl<'a> Input<'a> {
    pub(super) fn new(reader: &'a mut dyn Read, size: u64) -> Self {
        Self { reader: io::BufReader::with_capacity(1 << 16, reader), left: size }
    }

    pub(super) fn value<T: Pod>(&mut self) -> Result<T, Fault> {
        self.spend(size_of::<T>() as u64)?;
        let mut value = T::zeroed();
        self.reader.read_exact(bytemuck::bytes_of_mut(&mut value))?;
        Ok(value)
    }

    pub(super) fn list<T: Pod>(&mut self, count: impl Into<u64>) -> Result<Vec<T>, Fault> {
        let count = count.into();
        self.spend(count.saturating_mul(size_of::<T>() as u64))?;
        // Most lists are short and in the buffer already, and zeroed memory is slower to come by.
        if let Some(bytes) = self.reader.buffer().get(..(count as usize).saturating_mul(size_of::<T>())) {
            let list: Vec<T> = bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect();
            self.reader.consume(size_of_val(&list[..]));
            return Ok(list);
        }
        let list = usize::try_from(count).ok().and_then(|count| bytemuck::try_zeroed_vec(count).ok());
        let too_large = || Fault::new(ErrorKind::TooLarge, "there is not enough memory to open the project");
        let mut list = list.ok_or_else(too_large)?;
        self.reader.read_exact(bytemuck::cast_slice_mut(&mut list))?;
        Ok(list)
    }

    pub(super) fn is_used_up(&self) -> bool {
        self.left == 0
    }

    pub(super) fn rest(&mut self) -> Result<Vec<u8>, Fault> {
        self.list(self.left)
    }

    /// Reads past the end, which is when the archive compares the checksum.
    pub(super) fn finish(mut self) -> Result<(), Fault> {
        if self.left == 0 && self.reader.read(&mut [0])? == 0 {
            return Ok(());
        }
        Err(Fault::damaged("there is more data than the counts say"))
    }

    fn spend(&mut self, bytes: u64) -> Result<(), Fault> {
        self.left =
            self.left.checked_sub(bytes).ok_or_else(|| Fault::damaged("a count is larger than the data"))?;
        Ok(())
    }
}
