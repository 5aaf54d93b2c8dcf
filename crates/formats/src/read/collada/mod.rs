//! COLLADA 1.4 and 1.5. Many exporters break the schema, so nothing is validated against it.
//!
//! It is read with quick-xml, because dae-parser refused 9 of 39 real files. These breaches are understood:
//! wrong counts; ids that repeat, hold spaces or lack their `#`; a texture that names an image directly;
//! missing bindings; decimal commas; a wrong encoding; and a transparency of 0 for a solid.
//!
//! Blender's colours are linear, and those of other exporters are sRGB.

mod animations;
mod controllers;
mod gazebo;
mod geometry;
mod kml;
mod lights_and_cameras;
mod materials;
mod nodes;
mod sampler;
mod sources;
mod transforms;

pub(super) use kml::place_by_kml;

use std::borrow::Cow;

use glam::{DAffine3, DMat3, DVec3};
use pluck_model::camera::UpAxis;
use pluck_model::model::{Convention, Model, ProblemKind};
use rustc_hash::FxHashMap;

use super::builder::{ModelBuilder, ROOT};
use super::files::Input;
use super::xml::{Element, Tree, XmlFile};
use super::{SourceFile, number};
use crate::Error;

pub(crate) fn read(input: Input, source: &SourceFile) -> Result<Model, Error> {
    let bytes = source.bytes(input)?;
    let document = XmlFile::new(&bytes, source.path);
    let tree = Tree::parse(&document, source)?;
    let mut builder = ModelBuilder::new(source);
    if let Some(fault) = &tree.fault {
        builder.problems.add(fault.clone());
    }
    let Some(root) = tree.root().filter(|root| root.name().eq_ignore_ascii_case("COLLADA")) else {
        return Err(source.nothing_to_show(builder.problems, "it is not a COLLADA document"));
    };

    let mut convention = read_convention(root, &mut builder);
    let is_gazebos = gazebo::is_model(source);
    if is_gazebos && convention.up == UpAxis::Y {
        convention.up = UpAxis::Z;
        let message = "it states Y up, but lies in a Gazebo model, where Z is up; Z is used";
        builder.problems.note(ProblemKind::Repaired, source.path, None, message);
    }
    let guesses_textures = is_gazebos && root.find("image").is_none();
    let file = File { guesses_textures, ..File::of(root, convention.metres_per_unit) };
    let placed = nodes::add_scene(&file, &mut builder)?;
    builder.set_unused_colors_aside();
    if let Some(first) = root.child("library_physics_models").and_then(|library| library.children().next()) {
        builder.problems.add(first.problem(ProblemKind::Unsupported, "physics models are not kept"));
    }
    builder.finish_with_clips(convention, "its scene has no geometry", |model, problems| {
        animations::add_clips(&file, &placed, source, model, problems)
    })
}

fn read_convention(root: Element, builder: &mut ModelBuilder) -> Convention {
    let stated = |name| root.child("asset")?.child(name);
    let mut metres = 1.0;
    if let Some((unit, text)) = stated("unit").and_then(|unit| Some((unit, unit.attribute("meter")?))) {
        match number::parse(text.trim().as_bytes()).filter(|read| Convention::is_sound_unit(read.value)) {
            Some(read) => metres = read.value,
            None => builder
                .problems
                .add(unit.problem(ProblemKind::Malformed, "its unit is no length; metres are used")),
        }
    }
    let up = match stated("up_axis").map(|axis| axis.text().to_ascii_uppercase()).as_deref() {
        Some("Z_UP") => UpAxis::Z,
        Some("X_UP") => {
            builder.nodes[ROOT].local =
                DAffine3::from_mat3(DMat3::from_cols(DVec3::Y, DVec3::NEG_X, DVec3::Z));
            UpAxis::Y
        }
        _ => UpAxis::Y,
    };
    Convention::new(metres, up)
}

/// A document, with its elements by their ids.
struct File<'a> {
    root: Element<'a>,
    metres_per_unit: f64,
    /// Blender writes linear colours, and the others sRGB.
    has_linear_colors: bool,
    guesses_textures: bool,
    /// By the element's name too, since exporters give a node and its mesh the same id.
    by_id: FxHashMap<(&'a str, Cow<'a, str>), Element<'a>>,
    by_name: FxHashMap<(&'a str, Cow<'a, str>), Element<'a>>,
}

impl<'a> File<'a> {
    const REFERRED_TO: [&'static str; 9] =
        ["geometry", "controller", "node", "visual_scene", "material", "effect", "image", "camera", "light"];

    fn of(root: Element<'a>, metres_per_unit: f64) -> Self {
        let (mut by_id, mut by_name) = (FxHashMap::default(), FxHashMap::default());
        for element in root.descendants().filter(|element| Self::REFERRED_TO.contains(&element.name())) {
            for (index, key) in [(&mut by_id, "id"), (&mut by_name, "name")] {
                if let Some(value) = element.attribute(key) {
                    // Of two with one id the first counts, unless it is empty.
                    let known: &mut Element = index.entry((element.name(), value)).or_insert(element);
                    *known = if known.children().next().is_none() { element } else { *known };
                }
            }
        }
        let tool = root.child("asset").and_then(|asset| asset.find("authoring_tool"));
        let has_linear_colors = tool.is_some_and(|tool| tool.text().starts_with("Blender"));
        Self { root, metres_per_unit, has_linear_colors, guesses_textures: false, by_id, by_name }
    }

    /// The element of this kind that `url` names. Some exporters leave out the `#`, or give a name.
    fn find(&self, kind: &'static str, url: &str) -> Option<Element<'a>> {
        let id = url.trim().trim_start_matches('#');
        let unescaped = percent_encoding::percent_decode_str(id).decode_utf8_lossy();
        let in_index =
            |index: &FxHashMap<_, Element<'a>>, id: &str| index.get(&(kind, Cow::Owned(id.into()))).copied();
        in_index(&self.by_id, id)
            .or_else(|| in_index(&self.by_id, &unescaped))
            .or_else(|| in_index(&self.by_name, id))
    }

    /// What an `instance_…` element names. If there is no such thing, that is reported.
    fn instanced(
        &self,
        kind: &'static str,
        instance: Element,
        builder: &mut ModelBuilder,
    ) -> Option<Element<'a>> {
        let url = instance.attribute("url").unwrap_or_default();
        let found = self.find(kind, &url);
        if found.is_none() {
            builder.problems.add(if url.find('#').is_some_and(|start| start > 0) {
                let message = format!("{kind} {url:.200} is in another file, which is not opened");
                instance.problem(ProblemKind::MissingFile, message)
            } else {
                instance.problem(ProblemKind::Malformed, format!("{kind} {url:.200} doesn't exist"))
            });
        }
        found
    }
}

/// An element's name, or else its id.
fn label(element: Element<'_>) -> Option<Cow<'_, str>> {
    ["name", "id"].into_iter().filter_map(|key| element.attribute(key)).find(|label| !label.is_empty())
}
