//! PLY, text and binary: polygons, strips, edges and point clouds, with colours and textures.
//!
//! Other elements, other lists, a face's further properties and vertices that no face uses are left out and
//! reported.

mod binary;
mod extended_type;
mod fields;
mod geometry;
mod header;
mod layout;
mod row;
mod rows;
mod splats;
mod text;

use std::io::{BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

use pluck_model::asset::{Color, MapSlot, Material, Shape, TextureMap};
use pluck_model::component::Comments;
use pluck_model::model::{Model, Node, Problem, ProblemKind};
use ply_rs_bw::ply::Encoding;

use self::geometry::Geometry;
use self::header::Header;
use self::row::Row;
use self::rows::Mismatch;
use self::text::{Ending, RowEnd};
use super::files::Input;
use super::last_line::LastLine;
use super::problems::Problems;
use super::textures::{Mention, Textures};
use super::{SourceFile, io_error, up, zeros};
use crate::Error;

/// The index of the one object, below the root.
const OBJECT: Option<usize> = Some(1);
/// How the comment starts that Pluck signs its own files with.
const SIGNATURE: &str = "comment Exported by Pluck";

pub(crate) fn read(mut file: Input, source: &SourceFile) -> Result<Model, Error> {
    let header = Header::read(&mut BufReader::new((&mut file).take(source.size)), source)?;
    let mut body = RowsRead::read(&mut file, &header, RowEnd::Line, source)?;
    if !body.is_sound() && header.encoding == Encoding::Ascii {
        // The format lets rows share and span lines. Only an exact fit shows that a file does so.
        let unlined = RowsRead::read(&mut file, &header, RowEnd::LastValue, source)?;
        if unlined.is_sound() || (unlined.mismatch.is_none() && body.mismatch.is_some()) {
            body = unlined;
        }
    }
    let RowsRead { geometry, mut problems, mismatch } = body;
    if let Some(Mismatch { line, message }) = mismatch {
        problems.add(malformed(source, line, &message));
    }
    let mut losses = Vec::new();
    let Some(data) = geometry.into_mesh(&mut losses) else {
        return Err(source.nothing_to_show(problems, "it has no vertices"));
    };
    for loss in losses {
        problems.note(ProblemKind::Unsupported, source.path, OBJECT, loss);
    }

    let mesh = source.mesh(data)?;
    let mut textures = Textures::beside(source);
    let materials = header.textures.iter().take(mesh.material_slots()).map(|(path, line)| {
        let mention = Mention { file: source.path, line: Some(*line), node: OBJECT };
        let mut map = TextureMap::new(MapSlot::Color, path, None);
        textures.attach(&mut map, mention, &mut problems);
        textures.will_draw(&map, mention);
        Arc::new(Material { color: Color::WHITE, maps: vec![map], ..Material::named(path) })
    });
    let shape = Shape::new(mesh.clone(), materials);
    let files = textures.finish(source, &mut problems)?;

    let mut model =
        Model::of(vec![Node::new(source.name(), None, None), Node::new(source.stem(), Some(0), Some(shape))]);
    model.files = files;
    model.problems = problems.into_list(source.path);
    model.up = up::guess(&model.nodes, up::of_exporter(&header.comments.concat()));
    let mut comments = header.comments;
    comments.retain(|line| !line.is_empty() && !line.starts_with(SIGNATURE));
    if !comments.is_empty() {
        model.nodes[0].components.insert(Comments(comments));
    }
    Ok(model)
}

/// What the rows hold.
struct RowsRead {
    geometry: Geometry,
    problems: Problems,
    mismatch: Option<Mismatch>,
}

impl RowsRead {
    fn is_sound(&self) -> bool {
        self.mismatch.is_none() && self.problems.is_empty()
    }

    /// `row_end` matters only in text.
    fn read(file: &mut Input, header: &Header, row_end: RowEnd, source: &SourceFile) -> Result<Self, Error> {
        let mut geometry = Geometry::new(header, source)?;
        let mut problems = Problems::default();
        let visit = |element, row: &Row, line| {
            if let Err(fault) = geometry.take(element, row) {
                problems.add(malformed(source, line, fault));
            }
            geometry.check_limits(source)
        };
        let length = zeros::length_without_tail(file, source)?;
        let ending =
            Ending { last_line: LastLine::read(file, length, source)?, in_zeros: length < source.size };
        file.seek(SeekFrom::Start(header.bytes)).map_err(|error| io_error(source.path, &error))?;
        let mismatch = if header.encoding == Encoding::Ascii {
            let input = file.take(length.saturating_sub(header.bytes));
            text::for_each_row(input, header, row_end, &ending, source, visit)?
        } else {
            binary::for_each_row(BufReader::with_capacity(1 << 16, file), header, length, source, visit)?
        };
        Ok(Self { geometry, problems, mismatch })
    }
}

fn malformed(source: &SourceFile, line: Option<u64>, message: &str) -> Problem {
    Problem { node: OBJECT, ..Problem::new(ProblemKind::Malformed, source.path, line, message) }
}
