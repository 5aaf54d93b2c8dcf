//! USD, composed by the openusd crate: references, payloads and the selected variants.

mod bindings;
mod instancer;
mod lights_and_cameras;
mod materials;
mod meshes;
mod motion;
mod prim_at;
mod prims;
mod prototype;
mod resolver;
mod skinning;
mod solids;
mod text;
mod transform;
mod values;

use std::cell::RefCell;
use std::rc::Rc;

use openusd::pcp;
use openusd::usd::{Stage, TimeCode};
use pluck_model::camera::UpAxis;
use pluck_model::model::{Convention, Model, Problem, ProblemKind};

use self::prims::{Purpose, StageReader};
use self::resolver::{Layers, Resolver};
use super::SourceFile;
use super::builder::ModelBuilder;
use super::files::{self, Input};
use super::lookup::Lookup;
use crate::Error;

/// What the specification gives a stage that states none.
const DEFAULT_METRES_PER_UNIT: f64 = 0.01;

pub(crate) fn read(input: Input, source: &SourceFile) -> Result<Model, Error> {
    let root = files::normalized(source.path);
    let layers =
        Rc::new(RefCell::new(Layers::new(Lookup::beside(source), root.clone(), source.bytes(input)?)));
    let opened = Stage::builder().resolver(Resolver(layers.clone())).open(&root.to_string_lossy());
    let stage = opened.map_err(|error| match layers.borrow_mut().take_faults().into_iter().next() {
        Some(fault) if fault.file == root => Error { file: source.path.into(), ..fault },
        Some(fault) => fault,
        None => source.invalid(format!("it can't be read as USD: {:.300}", format!("{error:#}"))),
    })?;

    let stated = |key: &str| stage.stage_metadata(key).ok().flatten();
    let unit = stated("metersPerUnit").as_ref().and_then(values::number);
    let is_z_up = stated("upAxis").as_ref().and_then(values::text).is_some_and(|axis| axis == "Z");
    let convention = Convention::new(
        unit.filter(|&unit| Convention::is_sound_unit(unit)).unwrap_or(DEFAULT_METRES_PER_UNIT),
        if is_z_up { UpAxis::Z } else { UpAxis::Y },
    );

    let time = TimeCode::new(stage.start_time_code());
    let traverse = |purpose| {
        let mut reader =
            StageReader::new(&stage, ModelBuilder::new(source), &layers, time, convention, purpose);
        reader.add_stage().map(|()| reader)
    };
    let mut reader = traverse(Purpose::Render)?;
    if reader.has_only_proxies() {
        reader = traverse(Purpose::Proxy)?;
    }
    let (mut builder, movers) = (reader.builder, reader.movers);
    movers.add_deformers(&mut builder);
    layers.borrow_mut().hand_over(&mut builder);
    let mut errors: Vec<_> = stage.composition_errors().iter().map(described).collect();
    errors.retain(|error| !layers.borrow().material_x_files.iter().any(|file| error.contains(file)));
    errors.sort();
    for error in &errors {
        let message = format!("a part of the scene is left out: {error:.300}");
        builder.problems.note(ProblemKind::MissingFile, source.path, None, message);
    }
    if !errors.is_empty() {
        for Error { file, line, message, .. } in layers.borrow_mut().take_faults() {
            builder.problems.add(Problem::new(ProblemKind::Malformed, file, line, message));
        }
    }
    builder.finish_with_clips(convention, "its stage has no geometry", |model, problems| {
        movers.add_clip(&stage, convention, source, model, problems)
    })
}

/// The library follows a chain of references only so far, and calls a longer one a cycle.
fn described(error: &pcp::Error) -> String {
    const LONGEST_CHAIN: usize = 100;
    match error {
        pcp::Error::ArcCycle(chain) if chain.hops.len() + 1 >= LONGEST_CHAIN => {
            format!(
                "{} has a chain of more than {LONGEST_CHAIN} references, which is the limit",
                chain.composing
            )
        }
        _ => error.to_string(),
    }
}
