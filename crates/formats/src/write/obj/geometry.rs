//! The statements of the OBJ itself.
//!
//! The text is cut into passages that each know their indices and state, so that they can be
//! formatted on all cores, a few megabytes at a time.
//!
//! Vertex colours are written on every vertex of the file or on none. A face keeps its texture coordinates or
//! normals only if all of its corners have them.

use std::io::{self, Write};
use std::ops::Range;

use glam::{DAffine3, DMat3};
use pluck_model::asset::{CornerIndices, Element, MeshData, Shape, Smoothing, with_leading_uvs};
use pluck_model::geometry::normal_matrix;
use rayon::prelude::*;

use super::library::Library;
use super::text::{push_numbers, quoted, statement_name};
use crate::lists::batches;
use crate::output::Job;
use crate::write::export::{Entry, Export};

/// In lines: the most in one passage, and roughly the most that are held as text at once.
const PASSAGE_LINES: usize = 1 << 13;
const BATCH_LINES: usize = 1 << 18;
const POINTS_PER_LINE: usize = 32;

/// Returns the number of bytes.
pub(super) fn write(export: &Export, library: &Library, out: &mut impl Write, job: &Job) -> io::Result<u64> {
    let objects = objects(export);
    let passages: Vec<_> = objects.iter().flat_map(Object::passages).collect();
    let (mut done, mut bytes) = (0, 0);
    let lines = |passage: &Passage| passage.range.len();
    for batch in batches(&passages, BATCH_LINES, lines) {
        job.report_progress(0.95 * done as f32 / passages.len() as f32)?;
        let texts = batches(batch, PASSAGE_LINES, lines).into_par_iter().map(|group| {
            let mut text = Vec::new();
            group.iter().for_each(|passage| passage.push(&mut text, library));
            text
        });
        for text in texts.collect::<Vec<_>>() {
            out.write_all(&text)?;
            bytes += text.len() as u64;
        }
        done += batch.len();
    }
    Ok(bytes)
}

/// A node, with what the statements before it have set up.
struct Object<'a> {
    entry: &'a Entry<'a>,
    depth: usize,
    /// In place of the mesh's own, if the materials use other texture coordinates than its first.
    remapped: Option<Box<MeshData>>,
    /// Readers want colours on all the vertices of a file or on none.
    with_colors: bool,
    /// The numbers of its first position, texture coordinate and normal.
    firsts: [u64; 3],
    smoothing_before: Smoothing,
}

fn objects<'a>(export: &'a Export) -> Vec<Object<'a>> {
    let skipped = usize::from(export.has_file_root());
    let with_colors = export.shapes().any(|shape| !shape.mesh.data().colors.is_empty());
    let (mut firsts, mut smoothing) = ([1; 3], Smoothing::Unstated);
    let objects = export.entries[skipped..].iter().map(|entry| {
        let remapped = entry.shape.and_then(|shape| with_leading_uvs(shape.mesh.data(), shape)).map(Box::new);
        let depth = entry.depth + 1 - skipped;
        let object = Object { entry, depth, remapped, with_colors, firsts, smoothing_before: smoothing };
        if let Some(data) = object.data() {
            let counts = [data.positions.len(), data.uvs.len(), data.normals.len()];
            firsts = std::array::from_fn(|kind| firsts[kind] + counts[kind] as u64);
            smoothing = data.face_runs.last().map_or(smoothing, |run| run.smoothing);
        }
        object
    });
    objects.collect()
}

impl Object<'_> {
    fn data(&self) -> Option<&MeshData> {
        self.remapped.as_deref().or(self.entry.shape.map(|shape| shape.mesh.data()))
    }

    fn passages(&self) -> impl Iterator<Item = Passage<'_>> {
        let kinds = self.data().into_iter().flat_map(|data| {
            [
                (LineKind::Positions, data.positions.len()),
                (LineKind::Uvs, data.uvs.len()),
                (LineKind::Normals, data.normals.len()),
                (LineKind::Faces, data.face_count()),
                (LineKind::Lines, data.lines.len()),
                (LineKind::Points, data.points.len()),
            ]
        });
        std::iter::once((LineKind::Name, 1)).chain(kinds).flat_map(move |(kind, count)| {
            let ranges =
                (0..count).step_by(PASSAGE_LINES).map(move |start| start..count.min(start + PASSAGE_LINES));
            ranges.map(move |range| Passage { object: self, kind, range })
        })
    }
}

#[derive(Clone, Copy)]
enum LineKind {
    Name,
    Positions,
    Uvs,
    Normals,
    Faces,
    Lines,
    Points,
}

struct Passage<'a> {
    object: &'a Object<'a>,
    kind: LineKind,
    range: Range<usize>,
}

impl Passage<'_> {
    fn push(&self, out: &mut Vec<u8>, library: &Library) {
        let Some((shape, data)) = self.object.entry.shape.zip(self.object.data()) else {
            return self.push_name(out);
        };
        match self.kind {
            LineKind::Name => self.push_name(out),
            LineKind::Positions => self.push_positions(out, data),
            LineKind::Uvs => {
                for uv in &data.uvs[self.range.clone()] {
                    push_numbers(out, "vt", &uv.to_array());
                    out.push(b'\n');
                }
            }
            LineKind::Normals => self.push_normals(out, data),
            LineKind::Faces => self.push_faces(out, data, shape, library),
            LineKind::Lines => self.push_elements(out, b'l', &data.lines, shape, library),
            LineKind::Points => self.push_elements(out, b'p', &data.points, shape, library),
        }
    }

    fn push_name(&self, out: &mut Vec<u8>) {
        let node = self.object.entry.node;
        out.extend(format!("# pluck:node {} {}\n", self.object.depth, quoted(&node.name)).bytes());
        if node.shape.is_some() {
            out.extend(format!("o {}\n", statement_name(&node.name, "Object")).bytes());
        }
    }

    fn push_positions(&self, out: &mut Vec<u8>, data: &MeshData) {
        let world = Some(self.object.entry.world).filter(|world| *world != DAffine3::IDENTITY);
        let mut run_start = self.range.start;
        for index in self.range.clone() {
            let position = data.positions[index];
            push_numbers(
                out,
                "v",
                &world.map_or(position, |world| world.transform_point3(position)).to_array(),
            );
            if self.object.with_colors {
                let [red, green, blue, _] = color_of(data, index).unwrap_or([1.0; 4]);
                push_numbers(out, "", &[red, green, blue]);
            }
            out.push(b'\n');
            if !self.object.with_colors {
                continue;
            }
            let alpha = |index| color_of(data, index).map(|[.., alpha]| alpha);
            if index + 1 == self.range.end || alpha(index + 1) != alpha(index) {
                push_alpha(out, index + 1 - run_start, alpha(index));
                run_start = index + 1;
            }
        }
    }

    fn push_normals(&self, out: &mut Vec<u8>, data: &MeshData) {
        let linear = self.object.entry.world.matrix3;
        let matrix = (linear != DMat3::IDENTITY).then(|| normal_matrix(&linear));
        for &normal in &data.normals[self.range.clone()] {
            let turned = matrix.map(|matrix| (matrix * normal.as_dvec3()).normalize_or_zero().as_vec3());
            push_numbers(out, "vn", &turned.unwrap_or(normal).to_array());
            out.push(b'\n');
        }
    }

    fn push_faces(&self, out: &mut Vec<u8>, data: &MeshData, shape: &Shape, library: &Library) {
        let mirrored = self.object.entry.world.matrix3.determinant() < 0.0;
        let mut run = data.face_runs.partition_point(|run| run.end as usize <= self.range.start);
        for face in self.range.clone() {
            run += usize::from(face == data.face_runs[run].end as usize);
            let before = run.checked_sub(1).map(|before| data.face_runs[before]);
            if face == before.map_or(0, |before| before.end as usize) {
                let run = data.face_runs[run];
                if before.is_none_or(|before| before.material != run.material) {
                    push_material(out, shape, run.material, library);
                }
                // Some readers forget the smoothing at each object and some don't.
                let unstated =
                    (self.object.smoothing_before == Smoothing::Unstated).then_some(Smoothing::Unstated);
                if before.map_or(unstated, |before| Some(before.smoothing)) != Some(run.smoothing) {
                    push_smoothing(out, run.smoothing);
                }
            }
            self.push_face(out, data, data.face(face), mirrored);
        }
    }

    fn push_face(&self, out: &mut Vec<u8>, data: &MeshData, corners: Range<usize>, mirrored: bool) {
        // OBJ wants the same form for every corner of a face.
        let whole =
            |indices: &CornerIndices| corners.clone().all(|c| indices.get(c, &data.corners).is_some());
        let (with_uvs, with_normals) = (whole(&data.corner_uvs), whole(&data.corner_normals));
        let [first_position, first_uv, first_normal] = self.object.firsts;
        out.push(b'f');
        for step in 0..corners.len() {
            let corner = if mirrored && step > 0 { corners.end - step } else { corners.start + step };
            push_index(out, b' ', first_position, Some(data.corners[corner]));
            if with_uvs || with_normals {
                push_index(
                    out,
                    b'/',
                    first_uv,
                    data.corner_uvs.get(corner, &data.corners).filter(|_| with_uvs),
                );
            }
            if with_normals {
                push_index(out, b'/', first_normal, data.corner_normals.get(corner, &data.corners));
            }
        }
        out.push(b'\n');
    }

    fn push_elements(
        &self,
        out: &mut Vec<u8>,
        keyword: u8,
        elements: &[Element],
        shape: &Shape,
        library: &Library,
    ) {
        let mut material = None;
        for element in &elements[self.range.clone()] {
            if material.replace(element.material) != Some(element.material) {
                push_material(out, shape, element.material, library);
            }
            let per_line = if keyword == b'p' { POINTS_PER_LINE } else { usize::MAX };
            for positions in element.positions.chunks(per_line) {
                out.push(keyword);
                for &position in positions {
                    push_index(out, b' ', self.object.firsts[0], Some(position));
                }
                out.push(b'\n');
            }
        }
    }
}

fn color_of(data: &MeshData, position: usize) -> Option<[f32; 4]> {
    let color = data.colors.get(position).filter(|&&color| color != MeshData::NO_COLOR)?;
    Some(color.map(|part| part.clamp(0.0, 1.0)))
}

/// Other programs misread a seventh number, so the alpha of the last `count` vertices is a comment.
fn push_alpha(out: &mut Vec<u8>, count: usize, alpha: Option<f32>) {
    match alpha {
        Some(1.0) => return,
        Some(alpha) => push_numbers(out, &format!("# pluck:alpha {count}"), &[alpha]),
        None => out.extend(format!("# pluck:alpha {count} none").bytes()),
    }
    out.push(b'\n');
}

fn push_index(out: &mut Vec<u8>, separator: u8, first: u64, index: Option<u32>) {
    out.push(separator);
    if let Some(index) = index {
        out.extend_from_slice(itoa::Buffer::new().format(first + u64::from(index)).as_bytes());
    }
}

fn push_material(out: &mut Vec<u8>, shape: &Shape, slot: u32, library: &Library) {
    if let Some(name) = library.name(shape.material(slot)) {
        ["usemtl ", name, "\n"].iter().for_each(|text| out.extend_from_slice(text.as_bytes()));
    }
}

fn push_smoothing(out: &mut Vec<u8>, smoothing: Smoothing) {
    match smoothing {
        Smoothing::Unstated => out.extend(b"s off\n# pluck:s unstated\n"),
        Smoothing::Off => out.extend(b"s off\n"),
        // `s 0` means off.
        Smoothing::Group(0) => out.extend(format!("s {}\n", i32::MAX).bytes()),
        Smoothing::Group(number) => out.extend(format!("s {number}\n").bytes()),
    }
}
