//! What one block of lines holds, before the rest of the file is known.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};
use pluck_model::asset::{CornerIndices, MeshData, Primitive, Smoothing};

use super::fault::Fault;
use crate::read::limits::MAX_VERTICES;
use crate::read::number;

/// Faces, lines and points are all "elements": runs of corners in one list.
#[derive(Default)]
pub(super) struct Chunk {
    pub(super) bytes: usize,
    pub(super) lines: u32,
    /// NaN where the file's numbers are unusable, as in `uvs` and `normals`.
    pub(super) positions: Vec<DVec3>,
    /// As stated, with NaN for no alpha. It stops at the last position that has a colour.
    pub(super) colors: Vec<[f32; 4]>,
    pub(super) uvs: Vec<Vec2>,
    pub(super) normals: Vec<Vec3>,
    /// The [`index`] of each corner's position, texture coordinate and normal. The last two lists
    /// stop at the last corner that has one.
    pub(super) corners: [Vec<u32>; 3],
    pub(super) has_relative_indices: bool,
    pub(super) element_ends: Vec<u32>,
    pub(super) element_lines: Vec<u32>,
    /// The kind of the last element.
    pub(super) primitive: Option<Primitive>,
    pub(super) statements: Vec<Placed>,
    /// The bytes that statements refer to.
    pub(super) text: Vec<u8>,
    pub(super) fault_counts: [u64; Fault::COUNT],
}

/// A statement, with how much of the chunk comes before it.
pub(super) struct Placed {
    pub(super) statement: Statement,
    pub(super) text: Range<usize>,
    pub(super) lines: u32,
    pub(super) elements: u32,
    pub(super) positions: u32,
}

/// Anything whose meaning depends on earlier lines, or gives meaning to later ones.
#[derive(Clone, Copy)]
pub(super) enum Statement {
    Object,
    Group,
    /// `# pluck:node`, with its depth.
    Nested(u32),
    UseMaterial,
    Library,
    Smoothing(Smoothing),
    /// The elements that follow are of this kind.
    Elements(Primitive),
    /// ZBrush's `#MRGB`.
    Polypaint,
    /// `# pluck:alpha`.
    Alpha,
    /// A comment before the chunk's first vertex.
    Comment,
    /// The chunk's first fault of its kind.
    Fault(Fault),
}

impl Chunk {
    pub(super) fn clear(&mut self) {
        self.lines = 0;
        self.positions.clear();
        self.colors.clear();
        self.uvs.clear();
        self.normals.clear();
        self.corners.iter_mut().for_each(Vec::clear);
        self.has_relative_indices = false;
        self.element_ends.clear();
        self.element_lines.clear();
        self.primitive = None;
        self.statements.clear();
        self.text.clear();
        self.fault_counts = Default::default();
    }

    pub(super) fn state(&mut self, statement: Statement, text: &[u8]) {
        self.statements.push(Placed {
            statement,
            text: self.text.len()..self.text.len() + text.len(),
            lines: self.lines,
            elements: self.element_ends.len() as u32,
            positions: self.positions.len() as u32,
        });
        self.text.extend_from_slice(text);
    }

    pub(super) fn fault(&mut self, fault: Fault, line: &[u8]) {
        self.fault_counts[fault as usize] += 1;
        if self.fault_counts[fault as usize] == 1 {
            self.state(Statement::Fault(fault), &line[..line.len().min(256)]);
        }
    }

    /// Takes the numbers of a `v` line. Returns whether they are usable.
    #[inline]
    pub(super) fn push_position(&mut self, numbers: &[f64]) -> bool {
        let &[x, y, z, ref more @ ..] = numbers else { return false };
        if !number::is_usable(DVec3::new(x, y, z)) {
            return false;
        }
        if let &[red, green, blue, ref alpha @ ..] = more
            && (red + green + blue).is_finite()
        {
            self.colors.resize(self.positions.len(), MeshData::NO_COLOR);
            self.colors.push([red, green, blue, *alpha.first().unwrap_or(&f64::NAN)].map(|part| part as f32));
        }
        self.positions.push(DVec3::new(x, y, z));
        true
    }

    /// Takes the numbers of a `vt` line. Returns whether they are usable.
    #[inline]
    pub(super) fn push_uv(&mut self, numbers: &[f64]) -> bool {
        let &[u, ref more @ ..] = numbers else { return false };
        let uv = Vec2::new(u as f32, *more.first().unwrap_or(&0.0) as f32);
        if uv.is_finite() {
            self.uvs.push(uv);
        }
        uv.is_finite()
    }

    /// Takes the numbers of a `vn` line. Returns whether they are usable.
    #[inline]
    pub(super) fn push_normal(&mut self, numbers: &[f64]) -> bool {
        let &[x, y, z, ..] = numbers else { return false };
        let normal = DVec3::new(x, y, z).as_vec3();
        if normal.is_finite() {
            self.normals.push(normal);
        }
        normal.is_finite()
    }

    /// Starts a corner (`list` 0), or gives it a texture coordinate (1) or a normal (2).
    #[inline(always)]
    pub(super) fn push_index(&mut self, list: usize, stated: i64) {
        let index = if (1..=MAX_VERTICES as i64).contains(&stated) {
            stated as u32 - 1
        } else {
            self.has_relative_indices |= stated < 0;
            index::unusual(stated, [self.positions.len(), self.uvs.len(), self.normals.len()][list])
        };
        if list > 0 && self.corners[list].len() + 1 < self.corners[0].len() {
            self.corners[list].resize(self.corners[0].len() - 1, CornerIndices::ABSENT);
        }
        self.corners[list].push(index);
    }

    /// How many corners were pushed since the last element.
    #[inline]
    pub(super) fn open_corners(&self) -> usize {
        self.corners[0].len() - self.element_ends.last().map_or(0, |&end| end as usize)
    }

    /// Makes an element of the open corners.
    #[inline]
    pub(super) fn close_element(&mut self, primitive: Primitive) {
        if self.primitive != Some(primitive) {
            self.primitive = Some(primitive);
            self.state(Statement::Elements(primitive), &[]);
        }
        self.element_ends.push(self.corners[0].len() as u32);
        self.element_lines.push(self.lines);
    }

    /// Forgets the open corners.
    pub(super) fn abandon_element(&mut self) {
        let kept = self.corners[0].len() - self.open_corners();
        self.corners.iter_mut().for_each(|list| list.truncate(kept));
    }
}

/// Indices count from 0. The values that no list reaches have other meanings.
pub(super) mod index {
    use super::{CornerIndices, MAX_VERTICES};

    /// Past either end of any list.
    pub const OUTSIDE: u32 = MAX_VERTICES as u32;
    /// The file says 0, although OBJ counts from 1.
    pub const ZERO: u32 = CornerIndices::ABSENT - 1;
    /// Stands for the chunk's first entry. The values round it count from there.
    const CHUNK_START: u32 = 0xe000_0000;

    /// Encodes an index that is not simply positive. The chunk has `entries` so far.
    #[inline]
    pub fn unusual(stated: i64, entries: usize) -> u32 {
        match stated {
            0 => ZERO,
            _ if stated.unsigned_abs() > MAX_VERTICES as u64 => OUTSIDE,
            _ => (i64::from(CHUNK_START) + entries as i64 + stated) as u32,
        }
    }

    /// Makes a relative index absolute, given the number of entries before its chunk.
    #[inline]
    pub fn absolute(index: u32, before: usize) -> u32 {
        if (OUTSIDE + 1..ZERO).contains(&index) {
            u32::try_from(i64::from(index) - i64::from(CHUNK_START) + before as i64).unwrap_or(OUTSIDE)
        } else {
            index
        }
    }
}
