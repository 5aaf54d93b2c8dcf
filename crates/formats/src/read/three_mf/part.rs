//! One model part, as plain data. It is streamed, since every vertex and triangle is an element.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use glam::{DAffine3, DVec3, Vec2};
use pluck_model::asset::Wrap;
use pluck_model::json::JsonMap;
use pluck_model::model::ProblemKind;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::lists::KeyedList;
use crate::read::polygons::ABSENT;
use crate::read::problems::Problems;
use crate::read::xml::{self, Event, Tag, XmlFile};
use crate::read::{SourceFile, number};

#[derive(Default)]
pub(super) struct Part {
    pub path: PathBuf,
    /// The root part's is 0.
    pub number: usize,
    pub metres_per_unit: f64,
    pub metadata: JsonMap,
    pub objects: BTreeMap<u32, Object>,
    pub groups: FxHashMap<u32, PropertyGroup>,
    pub textures: FxHashMap<u32, Texture>,
    pub build: Vec<ObjectUse>,
}

#[derive(Default)]
pub(super) struct Object {
    pub name: Option<String>,
    pub metadata: JsonMap,
    /// The property of triangles that name none: a group, and an entry of it.
    pub group: Option<u32>,
    pub entry: u32,
    pub is_of_other_type: bool,
    pub mesh: Option<Mesh>,
    pub components: Vec<ObjectUse>,
}

#[derive(Clone, Default)]
pub(super) struct Mesh {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<Triangle>,
}

impl Mesh {
    /// Some of its triangles, with the positions that they use.
    pub(super) fn piece(&self, range: Range<usize>) -> Cow<'_, Self> {
        if range.len() == self.triangles.len() {
            return Cow::Borrowed(self);
        }
        let mut triangles = self.triangles[range].to_vec();
        let mut positions = KeyedList::default();
        for corner in triangles.iter_mut().flat_map(|triangle| &mut triangle.positions) {
            let Some(&position) = self.positions.get(*corner as usize) else { continue };
            *corner = positions.index_with(*corner, |_| position) as u32;
        }
        Cow::Owned(Self { positions: positions.values, triangles })
    }
}

/// What it doesn't state is [`ABSENT`].
#[derive(Clone)]
pub(super) struct Triangle {
    pub positions: [u32; 3],
    pub group: u32,
    pub entries: [u32; 3],
}

/// A build item or a component.
pub(super) struct ObjectUse {
    pub object: u32,
    /// The name of the part that has the object, if that is another.
    pub part: Option<String>,
    pub transform: DAffine3,
    /// Slicers let an item be switched off.
    pub is_printed: bool,
}

pub(super) enum PropertyGroup {
    Materials(Vec<BaseMaterial>),
    Colors(Vec<[f32; 4]>),
    Uvs {
        texture: u32,
        uvs: Vec<Vec2>,
    },
    /// Each entry has an index into each of the groups.
    Layers {
        groups: Vec<u32>,
        entries: Vec<Vec<u32>>,
    },
}

pub(super) struct BaseMaterial {
    pub name: String,
    pub color: [f32; 4],
}

pub(super) struct Texture {
    pub part: String,
    pub wraps: [Wrap; 2],
}

struct PartReader<'a> {
    document: &'a XmlFile<'a>,
    problems: &'a mut Problems,
    part: Part,
    depth: usize,
    /// The object, the group or the metadata whose element is open.
    object: Option<OpenObject>,
    group: Option<u32>,
    metadata: Option<Metadata>,
}

struct OpenObject {
    id: u32,
    depth: usize,
    object: Object,
}

struct Metadata {
    name: String,
    text: String,
}

pub(super) fn read(
    document: &XmlFile,
    number: usize,
    source: &SourceFile,
    problems: &mut Problems,
) -> Result<Part, Error> {
    let part = Part { path: document.path.to_owned(), number, metres_per_unit: 0.001, ..Part::default() };
    let mut reader =
        PartReader { document, problems, part, depth: 0, object: None, group: None, metadata: None };
    let fault = document.for_each_event(source, |event| {
        match event {
            Event::Start(tag) => reader.start(&tag),
            Event::End => reader.end(),
            Event::Text(text) => reader.metadata.iter_mut().for_each(|open| open.text += &text),
        }
        Ok(())
    })?;
    reader.close_object();
    if let Some(fault) = fault {
        reader.problems.add(fault);
    }
    Ok(reader.part)
}

impl PartReader<'_> {
    fn start(&mut self, tag: &Tag) {
        self.depth += 1;
        let text = |name| tag.attribute(name).map(String::from);
        let object = self.object.as_mut().map(|open| &mut open.object);
        match (tag.name(), object) {
            (b"vertex", Some(Object { mesh: Some(mesh), .. })) => mesh.positions.push(vertex(tag)),
            (b"triangle", Some(Object { mesh: Some(mesh), .. })) => {
                let (triangle, is_painted) = triangle(tag);
                mesh.triangles.push(triangle);
                if is_painted {
                    let message = "colours, supports and seams that were painted in a slicer are not kept";
                    self.unsupported(tag, message);
                }
            }
            (b"mesh", Some(object)) => object.mesh = Some(Mesh::default()),
            (b"component" | b"item", _) => self.add_placement(tag),
            (b"model", _) => self.read_model(tag),
            (b"metadata", _) => {
                self.metadata = text("name").map(|name| Metadata { name, text: String::new() })
            }
            (b"object", None) => {
                let name = text("name").filter(|name| !name.is_empty());
                let (group, entry) = (tag.integer("pid"), tag.integer("pindex").unwrap_or(0));
                let is_of_other_type = tag.attribute("type").as_deref() == Some("other");
                let mut object = Object { name, group, entry, is_of_other_type, ..Object::default() };
                object.metadata.extend(text("partnumber").map(|number| ("partnumber".into(), number.into())));
                self.object = tag.integer("id").map(|id| OpenObject { id, depth: self.depth, object });
            }
            (b"beamlattice", _) => self.unsupported(tag, "beam lattices are left out"),
            (b"slicestack", _) => self.unsupported(tag, "slices are left out"),
            (b"booleanshape" | b"displacementmesh" | b"levelset", _) => {
                self.unsupported(tag, "boolean, displaced and implicit shapes are left out")
            }
            (b"compositematerials", _) => self.unsupported(tag, "mixed materials are shown in plain grey"),
            (_, None) => self.read_property(tag),
            _ => {}
        }
    }

    fn end(&mut self) {
        if let Some(Metadata { name, text }) =
            self.metadata.take().filter(|open| !open.text.trim().is_empty())
        {
            let owner =
                self.object.as_mut().map_or(&mut self.part.metadata, |open| &mut open.object.metadata);
            owner.insert(name, text.trim().into());
        }
        if self.object.as_ref().is_some_and(|open| open.depth == self.depth) {
            self.close_object();
        }
        self.depth -= 1;
    }

    fn close_object(&mut self) {
        self.part.objects.extend(self.object.take().map(|open| (open.id, open.object)));
    }

    fn read_model(&mut self, tag: &Tag) {
        self.part.metres_per_unit = match tag.attribute("unit").as_deref().map(str::trim) {
            Some("micron") => 1e-6,
            Some("millimeter") | None => 0.001,
            Some("centimeter") => 0.01,
            Some("inch") => 0.0254,
            Some("foot") => 0.3048,
            Some("meter") => 1.0,
            Some(other) => {
                return self.malformed(tag, &format!("{other:.60} is no unit; millimetres are used"));
            }
        };
    }

    fn add_placement(&mut self, tag: &Tag) {
        let Some(object) = tag.integer("objectid") else {
            return self.malformed(tag, "an item or a component names no object");
        };
        let numbers = tag.attribute("transform").map(|text| xml::numbers(&text).collect::<Vec<_>>());
        let transform = match numbers.as_deref() {
            Some(numbers) if numbers.len() == 12 => DAffine3::from_cols_slice(numbers),
            None | Some([]) => DAffine3::IDENTITY,
            Some(_) => {
                self.malformed(tag, "a transform hasn't twelve numbers; it is ignored");
                DAffine3::IDENTITY
            }
        };
        let list = self.object.as_mut().map_or(&mut self.part.build, |open| &mut open.object.components);
        let is_printed = tag.attribute("printable").as_deref() != Some("0");
        list.push(ObjectUse { object, part: tag.attribute("path").map(String::from), transform, is_printed });
    }

    fn read_property(&mut self, tag: &Tag) {
        let indices =
            |name| xml::numbers(&tag.attribute(name).unwrap_or_default()).map(|index| index as u32).collect();
        let real =
            |name| tag.attribute(name).and_then(|text| number::parse_finite(text.trim())).unwrap_or(0.0);
        let new_group = match (tag.name(), self.group.and_then(|id| self.part.groups.get_mut(&id))) {
            (b"basematerials", _) => PropertyGroup::Materials(Vec::new()),
            (b"colorgroup", _) => PropertyGroup::Colors(Vec::new()),
            (b"texture2dgroup", _) => {
                PropertyGroup::Uvs { texture: tag.integer("texid").unwrap_or(0), uvs: Vec::new() }
            }
            (b"multiproperties", _) => PropertyGroup::Layers { groups: indices("pids"), entries: Vec::new() },
            (b"base", Some(PropertyGroup::Materials(materials))) => {
                let name = tag.attribute("name").unwrap_or_default().into_owned();
                return materials.push(BaseMaterial { name, color: color(tag, "displaycolor") });
            }
            (b"color", Some(PropertyGroup::Colors(colors))) => return colors.push(color(tag, "color")),
            (b"tex2coord", Some(PropertyGroup::Uvs { uvs, .. })) => {
                return uvs.push(Vec2::new(real("u"), real("v")));
            }
            (b"multi", Some(PropertyGroup::Layers { entries, .. })) => {
                return entries.push(indices("pindices"));
            }
            (b"texture2d", _) => {
                let part = tag.attribute("path").unwrap_or_default().into_owned();
                let wrap = |axis| match tag.attribute(axis).as_deref() {
                    Some("clamp" | "none") => Wrap::Clamp,
                    Some("mirror") => Wrap::Mirror,
                    _ => Wrap::Repeat,
                };
                let texture = Texture { part, wraps: ["tilestyleu", "tilestylev"].map(wrap) };
                return self.part.textures.extend(tag.integer("id").map(|id| (id, texture)));
            }
            _ => return,
        };
        self.group = tag.integer("id");
        self.part.groups.extend(self.group.map(|id| (id, new_group)));
    }

    fn unsupported(&mut self, tag: &Tag, message: &str) {
        self.problems.add(self.document.problem(ProblemKind::Unsupported, tag.offset, message));
    }

    fn malformed(&mut self, tag: &Tag, message: &str) {
        self.problems.add(self.document.problem(ProblemKind::Malformed, tag.offset, message));
    }
}

fn vertex(tag: &Tag) -> DVec3 {
    let mut position = DVec3::NAN;
    for (name, value) in tag.raw_attributes() {
        if let &[axis @ b'x'..=b'z'] = name {
            position[usize::from(axis - b'x')] = number::parse_or_nan(value.trim_ascii());
        }
    }
    position
}

/// Reads a triangle, and whether a slicer has painted it.
fn triangle(tag: &Tag) -> (Triangle, bool) {
    let mut triangle = Triangle { positions: [ABSENT; 3], group: ABSENT, entries: [ABSENT; 3] };
    let mut is_painted = false;
    for (name, value) in tag.raw_attributes() {
        let index =
            || str::from_utf8(value.trim_ascii()).ok().and_then(|text| text.parse().ok()).unwrap_or(ABSENT);
        match name {
            &[b'v', corner @ b'1'..=b'3'] => triangle.positions[usize::from(corner - b'1')] = index(),
            &[b'p', corner @ b'1'..=b'3'] => triangle.entries[usize::from(corner - b'1')] = index(),
            b"pid" => triangle.group = index(),
            b"mmu_segmentation" | b"custom_supports" | b"custom_seam" | b"fuzzy_skin" => is_painted = true,
            _ if name.starts_with(b"paint_") => is_painted = true,
            _ => {}
        }
    }
    (triangle, is_painted)
}

/// `#RRGGBB` or `#RRGGBBAA`.
fn color(tag: &Tag, name: &str) -> [f32; 4] {
    let text = tag.attribute(name).unwrap_or_default();
    let digits = text.trim().trim_start_matches('#');
    let byte = |part: usize| u8::from_str_radix(digits.get(part * 2..part * 2 + 2)?, 16).ok();
    std::array::from_fn(|part| {
        byte(part).map_or(if part == 3 { 1.0 } else { 0.8 }, |byte| f32::from(byte) / 255.0)
    })
}
