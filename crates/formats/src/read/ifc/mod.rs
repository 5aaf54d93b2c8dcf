//! IFC 2x3, 4 and 4.3. ifc-lite parses the entities and knows the schemas and units. The bodies are
//! built here, in double precision, and come out in metres.
//!
//! ifc-lite's geometry crates are not used, because they left cut frames open, worked in single precision,
//! and lost whole kinds of shape. Manifold does the booleans.
//!
//! Only an element's body is built, and no clearance or box. A circle's polygon has the circle's area and
//! width. The normals that a tessellation states are ignored.

mod alignment;
mod bodies;
mod curves;
mod elements;
mod faces;
mod file;
mod hierarchy;
mod items;
mod links;
mod map;
mod placement;
mod profiles;
mod properties;
mod styles;
mod surfaces;
mod sweeps;
mod units;

use pluck_model::camera::UpAxis;
use pluck_model::model::{Convention, Model};

use self::bodies::Shaper;
use self::file::{Entity, File};
use self::links::Links;
use self::map::MapConversion;
use self::properties::Describer;
use self::units::Units;
use super::builder::{ModelBuilder, ROOT};
use super::files::Input;
use super::{SourceFile, charset};
use crate::Error;

pub(crate) fn read(input: Input, source: &SourceFile) -> Result<Model, Error> {
    let bytes = source.bytes(input)?;
    let bytes = charset::narrowed_bytes(&bytes);
    let mut builder = ModelBuilder::new(source);
    if memchr::memmem::rfind(&bytes, b"END-ISO-10303-21").is_none() {
        builder.malformed(None, "it has no end mark; the file may be cut off");
    }
    // The library would print what it skips.
    ifc_lite_core::set_report_sink(|_| {});
    let file = File::of(&bytes);
    let units =
        Units::of(&file).ok_or_else(|| source.invalid("its unit of length is not a usable number"))?;
    let links = Links::of(&file);
    let (elements, describer) = rayon::join(
        || elements::build(&file, &links, &units, source),
        || Describer::new(&file, &links, &units),
    );
    let elements = elements?;

    let reader = file.reader();
    let project = file.ids_of("IfcProject").first().and_then(|&id| reader.entity(id).ok());
    let mut description = project.as_ref().map(|project| describer.describe(project)).unwrap_or_default();
    description.state("Project", project.and_then(|project| project.text("Name")));
    if let Some(conversion) = MapConversion::of(&file, &units) {
        let solids = elements.iter().flat_map(|element| &element.solid);
        let bounds = solids.map(|solid| solid.mesh.bounds.transformed(&solid.placement)).collect();
        builder.nodes[ROOT].local = conversion.transform(units.metres, bounds, &mut description);
    } else {
        description.state("TrueNorth", map::true_north(&file));
    }
    // An elevation counts from the building's own zero, which may stand anywhere.
    let level_of = |storey: &Entity| {
        let placed = placement::of_local_chain(storey).map(|placement| placement.translation.z);
        let level =
            placed.filter(|&level| level != 0.0).or(storey.optional_number("Elevation")).or(placed)?;
        Some(level * units.metres)
    };
    hierarchy::add_all(&file, &links, &describer, &elements, level_of, description, &mut builder)?;
    builder.finish(Convention::new(1.0, UpAxis::Z), "none of its elements has a body")
}
