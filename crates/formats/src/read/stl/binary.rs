//! Binary STL: a header, a count, and 50 bytes for each facet.
//!
//! Facet colours, in the VisCAM or the Magics way, become vertex colours. In a Magics file, a facet whose
//! colour bits are all zero is black. If that holds for every facet, the bits were never filled in, and the
//! header's colour is used.

use std::io::Read;

use glam::Vec3;
use memchr::memmem;
use pluck_model::model::ProblemKind;

use super::{Solid, UNUSABLE_FACET};
use crate::Error;
use crate::read::problems::Problems;
use crate::read::{SourceFile, io_error};

const HEADER: usize = 84;
const FACET: usize = 50;
/// Where in a facet its third vertex starts.
const LAST_VERTEX: u64 = 36;
const BATCH: u64 = 4096;

/// From `zeros_from` on, the file holds only zeros.
pub(super) fn read(
    mut input: impl Read,
    zeros_from: u64,
    source: &SourceFile,
    problems: &mut Problems,
) -> Result<Solid, Error> {
    let mut header = [0; HEADER];
    input.read_exact(&mut header).map_err(|_| source.invalid("it is too short to be a binary STL file"))?;
    let stated = u64::from(u32::from_le_bytes([80, 81, 82, 83].map(|at| header[at])));
    let present = (source.size - HEADER as u64) / FACET as u64;
    let first_facets = source.head.get(HEADER..).unwrap_or_default().as_chunks::<FACET>().0;
    if stated != present && !first_facets.iter().take(8).all(has_plausible_normal) {
        return Err(source
            .invalid("it seems to be binary data of another kind: its length and numbers don't fit STL"));
    }
    // Exporters that stream may leave the count at zero.
    let wanted = if stated == 0 { present } else { stated };
    let written = facets_before_zeros(zeros_from, wanted.min(present));
    let kept = written.unwrap_or(wanted);
    let mut attributes = Vec::new();
    let mut solid = Solid::default();
    let (mut batch, mut done) = (Vec::new(), 0);
    while done < kept {
        batch.clear();
        let mut next = input.by_ref().take((kept - done).min(BATCH) * FACET as u64);
        next.read_to_end(&mut batch).map_err(|error| io_error(source.path, &error))?;
        let count = batch.len() / FACET;
        if count == 0 {
            let message =
                format!("the file ends after {done} of its {wanted} facets; it seems to be cut off");
            problems.note(ProblemKind::Malformed, source.path, Some(1), message);
            break;
        }
        for facet @ &[.., low, high] in batch.as_chunks::<FACET>().0 {
            let vertices = [1, 2, 3].map(|index| vector(facet, index).as_dvec3());
            if solid.push(&vertices, source)? {
                attributes.push(u16::from_le_bytes([low, high]));
            } else {
                problems.note(ProblemKind::Malformed, source.path, Some(1), UNUSABLE_FACET);
            }
        }
        done += count as u64;
        source.report_bytes_read(done * FACET as u64)?;
    }
    if let Some(written) = written {
        let message = format!(
            "the file holds only zero bytes after {written} of its {wanted} facets; it seems to be cut off"
        );
        problems.note(ProblemKind::Malformed, source.path, Some(1), message);
    } else if present > wanted {
        let message = format!("the header counts {wanted} facets; the data after them is ignored");
        problems.note(ProblemKind::Malformed, source.path, Some(1), message);
    }
    let palette = Palette::of(&header, &attributes);
    solid.colors = attributes.into_iter().map(|bits| palette.color(bits)).collect();
    Ok(solid)
}

/// How many facets were written, if at least the last of `facets` is all zeros.
fn facets_before_zeros(zeros_from: u64, facets: u64) -> Option<u64> {
    let data = zeros_from.saturating_sub(HEADER as u64);
    // A sound facet often ends in zeros, but seldom in a whole vertex of them.
    let written = data / FACET as u64 + u64::from(data % FACET as u64 > LAST_VERTEX);
    (data.div_ceil(FACET as u64) < facets).then_some(written)
}

/// A facet starts with its normal, which its three vertices follow.
fn vector(facet: &[u8; FACET], index: usize) -> Vec3 {
    let parts = facet.as_chunks().0;
    Vec3::from(std::array::from_fn(|axis| f32::from_le_bytes(parts[3 * index + axis])))
}

fn has_plausible_normal(facet: &[u8; FACET]) -> bool {
    let normal = vector(facet, 0);
    normal == Vec3::ZERO || (1e-6..1e9).contains(&normal.length())
}

/// The ways in which the spare 16 bits of a facet hold a colour.
enum Palette {
    /// The header has the object's colour. A clear top bit marks a facet's own, red lowest.
    Magics([u8; 4]),
    /// The header has a colour, and no facet's bits were filled in. They don't mean black then.
    Uniform([u8; 4]),
    /// A set top bit marks a colour, blue lowest.
    VisCam,
}

impl Palette {
    fn of(header: &[u8], attributes: &[u16]) -> Self {
        match memmem::find(header, b"COLOR=").map(|at| &header[at + 6..]) {
            Some(&[red, green, blue, ..]) if attributes.iter().all(|&bits| bits == 0) => {
                Self::Uniform([red, green, blue, 255])
            }
            Some(&[red, green, blue, ..]) => Self::Magics([red, green, blue, 255]),
            _ => Self::VisCam,
        }
    }

    fn color(&self, bits: u16) -> Option<[u8; 4]> {
        let [low, middle, high] = [0, 5, 10].map(|shift| (((bits >> shift) & 31) * 255 / 31) as u8);
        match (self, bits) {
            (Self::Magics(_), ..0x8000) => Some([low, middle, high, 255]),
            (Self::Magics(object) | Self::Uniform(object), _) => Some(*object),
            (Self::VisCam, 0x8001..=0xfffe) => Some([high, middle, low, 255]),
            (Self::VisCam, _) => None,
        }
    }
}
