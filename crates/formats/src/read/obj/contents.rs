//! Joins chunks in the file's order, and carries out their statements.

use std::ops::Range;

use pluck_model::asset::{CornerIndices, Primitive, Smoothing};

use super::chunk::{Chunk, Placed, Statement};
use super::colors::ColorComments;
use super::fault::Faults;
use super::outline::Outline;
use super::palette::Palette;
use super::pool::{Pool, Span};
use super::preview::{Sampler, VertexRun};
use crate::Error;
use crate::read::limits::{MAX_CORNERS, MAX_LIBRARIES, MAX_MATERIALS, MAX_NODES, MAX_VERTICES};
use crate::read::problems::excerpt;
use crate::read::{SourceFile, up};

const HEADER_BYTES: usize = 4096;

/// All that the file has said so far.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) pool: Pool,
    pub(super) outline: Outline,
    pub(super) palette: Palette,
    pub(super) color_comments: ColorComments,
    pub(super) faults: Faults,
    /// The comments before the first vertex, in lower case.
    pub(super) header: String,
    /// The lines of the elements that name an entry which the file had not reached. It may yet.
    pub(super) doubtful_lines: Vec<(u32, u64)>,
    pub(super) has_relative_indices: bool,
    pub(super) lines: u64,
    bytes: u64,
    material: u32,
    smoothing: Smoothing,
    primitive: Option<Primitive>,
    /// From which position on each part and material was current, until the first element.
    vertex_owners: Vec<VertexOwner>,
    sampler: Sampler,
}

#[derive(Clone, Copy)]
struct VertexOwner {
    first_position: u32,
    part: u32,
    material: u32,
}

impl VertexOwner {
    /// That of the vertices before any statement.
    const FIRST: Self = Self { first_position: 0, part: Outline::DEFAULT_PART, material: 0 };
}

impl Contents {
    pub(super) fn join(&mut self, chunk: &mut Chunk, source: &SourceFile) -> Result<(), Error> {
        let first_element = self.pool.data.face_count() as u32;
        let mut covered = first_element;
        let mut vertex_runs = Vec::new();
        for placed in &chunk.statements {
            let reached = first_element + placed.elements;
            if reached > covered {
                vertex_runs.push(VertexRun { end: placed.positions, material: self.material });
            }
            self.cover(std::mem::replace(&mut covered, reached)..reached);
            self.carry_out(placed, chunk);
        }
        self.cover(covered..first_element + chunk.element_ends.len() as u32);
        self.check_limits(chunk, source)?;
        vertex_runs.push(VertexRun { end: chunk.positions.len() as u32, material: self.material });
        source.progress.with_sample(|sample| {
            if self.bytes == 0 {
                sample.usual_up = up::of_exporter(&self.header);
            }
            self.sampler.offer(chunk, &vertex_runs, &self.palette, source, sample);
        });

        self.bytes += chunk.bytes as u64;
        self.pool.append(chunk, source.size.saturating_sub(self.bytes).div_ceil(chunk.bytes as u64) as usize);
        self.note_doubts(chunk, first_element);
        self.has_relative_indices |= chunk.has_relative_indices;
        self.lines += u64::from(chunk.lines);
        source.report_bytes_read(self.bytes)
    }

    /// Makes a cloud of each object's vertices, for a file that has no elements.
    pub(super) fn show_vertices_as_points(&mut self) {
        let data = &mut self.pool.data;
        data.corners = Vec::new();
        data.face_ends = Vec::new();
        data.corner_uvs = CornerIndices::None;
        data.corner_normals = CornerIndices::None;
        let mut owners = self.vertex_owners.iter().peekable();
        let (mut start, mut owner) = (0, VertexOwner::FIRST);
        while (start as usize) < self.pool.data.positions.len() {
            while let Some(&next) = owners.next_if(|next| next.first_position <= start) {
                owner = next;
            }
            let data = &mut self.pool.data;
            let end = owners.peek().map_or(data.positions.len() as u32, |next| next.first_position);
            let (before, element) = (data.corners.len(), data.face_ends.len() as u32);
            data.corners.extend((start..end).filter(|&index| !data.positions[index as usize].is_nan()));
            if data.corners.len() > before {
                data.face_ends.push(data.corners.len() as u32);
                self.pool.push_span(Span {
                    elements: element..element + 1,
                    part: owner.part,
                    material: owner.material,
                    smoothing: Smoothing::Unstated,
                    primitive: Primitive::Point,
                });
            }
            start = end;
        }
    }

    fn cover(&mut self, elements: Range<u32>) {
        if let Some(primitive) = self.primitive.filter(|_| !elements.is_empty()) {
            let (part, material, smoothing) = (self.outline.current(), self.material, self.smoothing);
            self.outline.note_geometry();
            self.pool.push_span(Span { elements, part, material, smoothing, primitive });
        }
    }

    fn carry_out(&mut self, placed: &Placed, chunk: &Chunk) {
        let text = &chunk.text[placed.text.clone()];
        let line = self.lines + u64::from(placed.lines) + 1;
        let positions = self.pool.data.positions.len() as u32 + placed.positions;
        match placed.statement {
            Statement::Object => self.outline.start_object(text, positions),
            Statement::Group => self.outline.start_group(text),
            Statement::Nested(depth) => self.outline.start_nested(depth, text, positions),
            Statement::UseMaterial => self.material = self.palette.number_of(text, line),
            Statement::Library => self.palette.add_library(text, line),
            Statement::Smoothing(smoothing) => self.smoothing = smoothing,
            Statement::Elements(primitive) => self.primitive = Some(primitive),
            Statement::Polypaint => self.color_comments.add_polypaint(text, positions as usize),
            Statement::Alpha => self.color_comments.add_alpha(text, positions as usize),
            Statement::Comment if positions == 0 && self.header.len() < HEADER_BYTES => {
                let comment = String::from_utf8_lossy(&text[..text.len().min(HEADER_BYTES)]).to_lowercase();
                // Blender's header quotes the name of its file, which may be anything.
                if comment.contains("sketchup") && !comment.contains(".blend") {
                    self.outline.read_groups_as_paths();
                }
                self.header += &comment;
                self.header.push('\n');
            }
            Statement::Comment => {}
            Statement::Fault(fault) => {
                let count = chunk.fault_counts[fault as usize];
                self.faults.add(fault, count, line, self.outline.current(), || excerpt(text));
            }
        }
        let (part, material) = (self.outline.current(), self.material);
        let last = self.vertex_owners.last().unwrap_or(&VertexOwner::FIRST);
        if self.pool.spans.is_empty() && (last.part, last.material) != (part, material) {
            self.vertex_owners.push(VertexOwner { first_position: positions, part, material });
        }
    }

    fn check_limits(&self, chunk: &Chunk, source: &SourceFile) -> Result<(), Error> {
        let data = &self.pool.data;
        let amounts = [
            (data.positions.len() + chunk.positions.len(), MAX_VERTICES, "vertices"),
            (data.uvs.len() + chunk.uvs.len(), MAX_VERTICES, "texture coordinates"),
            (data.normals.len() + chunk.normals.len(), MAX_VERTICES, "normals"),
            (data.corners.len() + chunk.corners[0].len(), MAX_CORNERS, "corners"),
            (self.outline.part_count(), MAX_NODES, "objects and groups"),
            (self.palette.material_count(), MAX_MATERIALS, "materials"),
            (self.palette.libraries().len(), MAX_LIBRARIES, "material libraries"),
        ];
        let exceeded = amounts.into_iter().find(|(amount, limit, _)| amount > limit);
        exceeded.map_or(Ok(()), |(_, limit, things)| Err(source.past_limit(limit, things)))
    }

    fn note_doubts(&mut self, chunk: &Chunk, first_element: u32) {
        let lists = || chunk.corners.iter().zip(self.pool.entries());
        let strays = |indices: &[u32], entries: usize| {
            let entries = entries as u32;
            indices
                .iter()
                .fold(false, |any, &index| any | ((index >= entries) & (index != CornerIndices::ABSENT)))
        };
        if !lists().any(|(list, entries)| strays(list, entries)) {
            return;
        }
        let mut start = 0;
        let ends_and_lines = chunk.element_ends.iter().zip(&chunk.element_lines);
        for (element, (&end, &line)) in (first_element..).zip(ends_and_lines) {
            let within = |list: &Vec<u32>| start.min(list.len())..list.len().min(end as usize);
            if lists().any(|(list, entries)| strays(&list[within(list)], entries)) {
                self.doubtful_lines.push((element, self.lines + u64::from(line) + 1));
            }
            start = end as usize;
        }
    }
}
