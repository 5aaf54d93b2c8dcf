//! Wavefront OBJ.
//!
//! The text is never held whole. Each thread takes a block of whole lines and parses
//! it alone ([`parse`]). The results join one [`pool`] of geometry in the file's order, while
//! [`outline`] follows the names. After [`repair`], [`meshes`] cuts each object out of the pool.
//!
//! This is our own reader because tobj 4.0.5 read only 35 of 64 public files correctly, runs on one thread
//! and reports no line numbers. The tests compare the two on clean files.

mod chunk;
mod colors;
mod contents;
mod cut_off;
mod fault;
mod libraries;
mod meshes;
mod outline;
mod palette;
mod parse;
mod pipeline;
mod pool;
mod preview;
mod quick;
mod repair;
#[cfg(test)]
mod tests;

use std::io::{Read, Seek};

use pluck_model::model::{Model, ProblemKind};

use self::contents::Contents;
use super::charset::{self, Charset};
use super::last_line::LastLine;
use super::problems::Problems;
use super::textures::Textures;
use super::{SourceFile, sniff, up, zeros};
use crate::Error;

pub(crate) fn read(
    mut input: impl Read + Seek + Send,
    source: &SourceFile,
    block_size: usize,
) -> Result<Model, Error> {
    let length = zeros::length_without_tail(&mut input, source)?;
    let last_line = LastLine::read(&mut input, length, source)?;
    let mut input = input.take(length);
    let mut contents = pipeline::parse_all(charset::narrowed(&mut input, source.head), source, block_size)?;
    cut_off::check(&mut contents, last_line.as_ref(), length < source.size);
    colors::settle(&mut contents.pool.data, &contents.color_comments);
    repair::repair(&mut contents);
    if contents.pool.spans.is_empty() {
        contents.show_vertices_as_points();
    }
    let Contents { pool, outline, faults, mut palette, header, .. } = contents;
    palette.is_blenders = header.contains("www.blender.org\n");
    if pool.spans.is_empty() {
        return Err(faults
            .refusal(source)
            .unwrap_or_else(|| source.invalid(sniff::describe_text(source.head))));
    }

    let charset = Charset::guess(outline.names().chain(palette.names()));
    let (mut nodes, node_of_part) = outline.into_nodes(&pool.spans, source, charset);
    let mut problems = Problems::default();
    if input.limit() > 0 {
        let message = "the file became shorter while it was read, so its end is missing";
        problems.note(ProblemKind::Malformed, source.path, None, message);
    }
    faults.report(source, &node_of_part, &mut problems);
    let mut textures = Textures::beside(source);
    let users = pool.spans.iter().map(|span| (span.material, node_of_part[span.part as usize]));
    let materials = palette.resolve(users, source, charset, &mut textures, &mut problems)?;
    meshes::distribute(pool, &node_of_part, &materials, &mut nodes, source)?;
    let files = textures.finish(source, &mut problems)?;

    let mut model = Model::of(nodes);
    model.files = files;
    model.problems = problems.into_list(source.path);
    model.up = up::guess(&model.nodes, up::of_exporter(&header));
    Ok(model)
}
