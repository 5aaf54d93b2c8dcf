//! STEP: AP203, AP214 and AP242, with parts in other files.
//!
//! `file` and `entity` parse the records, `assembly` finds the parts, `bodies` meshes their shapes, and `nodes`
//! unfolds the tree. The scene is in the unit of the top assembly.
//!
//! Parsing and meshing are our own, with spade for the triangles. `stepmesh` has no colours, tree or surface
//! bodies, and fails a file for one face. Open CASCADE is a large system library, and ifc-lite's parser lacks
//! records of several classes.

mod assembly;
mod bodies;
mod curves;
mod entity;
mod file;
mod nodes;
mod precision;
mod properties;
mod shaper;
mod shells;
mod styles;
mod surfaces;
mod tessellated;
mod text;
mod units;

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};

use bodies::Body;
use pluck_model::camera::UpAxis;
use pluck_model::model::{Convention, Model, Problem, ProblemKind};
use rustc_hash::FxHashMap;

use self::assembly::{Assembly, Occurrence, Part};
use self::file::File;
use self::styles::Styles;
use self::units::Units;
use super::builder::ModelBuilder;
use super::files::Input;
use super::lookup::Lookup;
use super::problems::Problems;
use super::{SourceFile, archive, charset, io_error, limits, sniff};
use crate::{Error, ErrorKind};

pub(crate) const ENDINGS: &[&str] = &["step", "stp", "p21", "stpz"];

pub(crate) fn read(input: Input, source: &SourceFile) -> Result<Model, Error> {
    let (mut builder, mut library) = (ModelBuilder::new(source), Library::default());
    let roots = library.add_file(input, source, &mut builder)?;
    library.add_other_files(&roots, &mut builder)?;
    let metres = library.metres.unwrap_or(Units::USUAL.metres);
    nodes::add_all(&library.parts, &library.bodies, &roots, metres, &mut builder)?;
    builder.finish(Convention::new(metres, UpAxis::Z), "none of its parts has a shape")
}

/// The parts and bodies of all the files that have been read.
#[derive(Default)]
struct Library {
    parts: Vec<Part>,
    /// The file of each part.
    files: Vec<std::sync::Arc<Path>>,
    bodies: Vec<Body>,
    metres: Option<f64>,
}

impl Library {
    /// Returns the file's top parts.
    fn add_file(
        &mut self,
        input: Input,
        source: &SourceFile,
        builder: &mut ModelBuilder,
    ) -> Result<Vec<usize>, Error> {
        let file = File::scan(text_of(input, source)?, source)?;
        let styles = Styles::of(&file);
        let mut assembly = Assembly::of(&file, &styles);
        let metres = *self.metres.get_or_insert(assembly.metres.unwrap_or(Units::USUAL.metres));
        let bodies = bodies::build_all(&file, &styles, &assembly.bodies, metres, source)?;

        for &line in &file.stray_lines {
            let message = "a statement is no record, and is left out";
            builder.problems.add(Problem::new(ProblemKind::Malformed, source.path, Some(line), message));
        }
        for fault in assembly.faults.drain(..) {
            builder.problems.add(file.problem(fault, source.path));
        }
        note_remarks(&file, &assembly, source.path, &mut builder.problems);
        let (first_part, first_body) = (self.parts.len(), self.bodies.len());
        for (body, data) in bodies {
            let mesh = (!data.positions.is_empty()).then(|| builder.add_mesh(data));
            self.bodies.push(Body { mesh, ..body });
        }
        for mut part in assembly.parts {
            part.bodies.iter_mut().for_each(|body| *body += first_body);
            part.children.iter_mut().for_each(|child| child.part += first_part);
            self.parts.push(part);
        }
        self.files.resize(self.parts.len(), source.path.into());
        Ok(assembly.roots.iter().map(|root| root + first_part).collect())
    }

    /// Reads each file that has the shape of a part, once. A part whose file fails stays empty.
    fn add_other_files(&mut self, roots: &[usize], builder: &mut ModelBuilder) -> Result<(), Error> {
        let source = builder.source;
        let mut known: FxHashMap<PathBuf, Vec<usize>> =
            [(source.storage.identity(source.path), roots.to_vec())].into_iter().collect();
        for part in 0.. {
            let Some(Part { other_file, .. }) = self.parts.get(part) else { break };
            let (Some(stated), named_in) = (other_file.clone(), self.files[part].clone()) else { continue };
            let lookup: &mut Lookup = &mut builder.textures.lookup;
            let Some(path) = lookup.find(&stated, Some(&named_in)) else {
                let cause = lookup.why_missing(&stated, Some(&named_in));
                let message = format!("part {stated:.200} {cause}");
                builder.problems.note(ProblemKind::MissingFile, &named_in, None, message);
                continue;
            };
            let identity = source.storage.identity(&path);
            if !known.contains_key(&identity) {
                let roots = match self.add_named_file(&path, builder) {
                    Err(error) if [ErrorKind::Cancelled, ErrorKind::TooLarge].contains(&error.kind) => {
                        return Err(error);
                    }
                    Err(Error { line, message, .. }) => {
                        builder.problems.add(Problem::new(ProblemKind::Malformed, &path, line, message));
                        Vec::new()
                    }
                    Ok(roots) => roots,
                };
                known.insert(identity.clone(), roots);
            }
            self.parts[part].is_a_stand_in = known[&identity].len() == 1;
            self.parts[part].children = known[&identity].iter().map(Occurrence::unmoved).collect();
        }
        Ok(())
    }

    fn add_named_file(&mut self, path: &Path, builder: &mut ModelBuilder) -> Result<Vec<usize>, Error> {
        let (mut input, size) = builder.source.storage.open(path).map_err(|error| io_error(path, &error))?;
        let head = &super::head_of(&mut input).map_err(|error| io_error(path, &error))?;
        builder.source.progress.count_bytes_opened(size);
        self.add_file(input, &SourceFile { path, size, head, ..*builder.source }, builder)
    }
}

/// A file's text, out of its gzip or its zip if it is packed.
fn text_of(input: Input, source: &SourceFile) -> Result<Vec<u8>, Error> {
    let failed = |error: std::io::Error| io_error(source.path, &error);
    if sniff::is_zip(source.head) {
        let zip = source.storage.mount_opened(source.path, input, source.size).map_err(failed)?;
        let first = archive::candidates(source.storage, &zip)
            .into_iter()
            .next()
            .ok_or_else(|| source.invalid("the ZIP archive holds no model"))?;
        return source
            .storage
            .read_whole(&source.path.join(first), limits::MAX_DOCUMENT_BYTES)
            .map_err(failed);
    }
    let mut bytes = source.bytes(input)?;
    if sniff::is_gzip(&bytes) {
        let (allowance, mut text) = (limits::unpacked_allowance(source.size), Vec::new());
        let unpacked =
            flate2::read::MultiGzDecoder::new(&bytes[..]).take(allowance + 1).read_to_end(&mut text);
        unpacked
            .map_err(|error| source.invalid(format!("it can't be unpacked, and may be cut off: {error}")))?;
        if text.len() as u64 > allowance {
            return Err(source.past_limit(allowance as usize, "bytes when it is unpacked"));
        }
        bytes = text;
    }
    let mark = match charset::narrowed_bytes(&bytes) {
        Cow::Owned(narrowed) => return Ok(narrowed),
        Cow::Borrowed(text) => bytes.len() - text.len(),
    };
    bytes.drain(..mark);
    Ok(bytes)
}

/// What the file has and the scene won't, and what had to be assumed.
fn note_remarks(file: &File, assembly: &Assembly, path: &Path, problems: &mut Problems) {
    const NOTES: [&[u8]; 5] = [
        b"DIMENSIONAL_SIZE",
        b"DIMENSIONAL_LOCATION",
        b"GEOMETRIC_TOLERANCE",
        b"DRAUGHTING_CALLOUT",
        b"ANNOTATION_OCCURRENCE",
    ];
    let mut note = |kind, remark: &str| problems.note(kind, path, None, remark);
    if assembly.metres.is_none() && !assembly.bodies.is_empty() {
        note(ProblemKind::Repaired, "it states no unit, and is taken to be in millimetres");
    }
    if assembly.curve_sets > 0 {
        note(ProblemKind::Unsupported, "its sketches and construction curves are not shown");
    }
    if file.classes().any(|(class, _)| NOTES.contains(&class)) {
        note(ProblemKind::Unsupported, "its dimensions, tolerances and notes are not shown");
    }
}
