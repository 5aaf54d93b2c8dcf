//! What slicers keep beside the model: the names of objects and parts, and which parts are no plastic.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::in_part;
use crate::read::SourceFile;
use crate::read::xml::Element;
use crate::read::zip_archive::ZipArchive;

/// That of Bambu Studio and OrcaSlicer, and that of PrusaSlicer and its forks.
const OBJECT_LISTS: [&str; 2] = ["Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"];
/// The keys that say what or where something is. Any other is a setting for the print.
const PLAIN_KEYS: [&str; 3] = ["name", "volume_type", "matrix"];

#[derive(Default)]
pub(super) struct SlicerProject {
    /// By the ids in the root part.
    pub objects: FxHashMap<u32, SlicerObject>,
    pub has_settings: bool,
}

#[derive(Default)]
pub(super) struct SlicerObject {
    pub name: Option<String>,
    pub parts: Vec<SlicerPart>,
}

pub(super) struct SlicerPart {
    pub name: Option<String>,
    /// If it is not printed, why it is left out.
    pub why_left_out: Option<&'static str>,
    /// Bambu Studio's parts are components, and this is the id of their object.
    pub id: Option<u32>,
    /// PrusaSlicer's parts share one mesh.
    pub triangles: Option<Range<usize>>,
}

impl SlicerProject {
    pub(super) fn read(zip: &ZipArchive, source: &SourceFile) -> Self {
        let mut project = Self::default();
        for list in OBJECT_LISTS {
            in_part(list, source, |root| {
                project.objects.extend(root.children_named("object").filter_map(read_object));
                let mut keys = root.descendants().filter_map(|entry| entry.attribute("key"));
                project.has_settings |=
                    keys.any(|key| !PLAIN_KEYS.contains(&&*key) && !key.starts_with("source_"));
                Some(())
            });
        }
        let is_settings = |name: &str| {
            let is_slicers = name.starts_with("Metadata/") || name.starts_with("Cura/");
            is_slicers
                && !name.ends_with(".png")
                && !name.ends_with("/pluck.txt")
                && !OBJECT_LISTS.contains(&name)
        };
        let mut names = zip.files().into_iter().map(|entry| entry.to_string_lossy().replace('\\', "/"));
        project.has_settings |= names.any(|name| is_settings(&name));
        project
    }
}

impl SlicerObject {
    /// Parts are listed in the order of the components, and two may have the same object.
    pub(super) fn part_for_component(&self, index: usize, object: u32) -> Option<&SlicerPart> {
        let is_it = |part: &&SlicerPart| part.id == Some(object);
        self.parts.get(index).filter(is_it).or_else(|| self.parts.iter().find(is_it))
    }
}

fn read_object(object: Element) -> Option<(u32, SlicerObject)> {
    let parts = object.children().filter(|child| matches!(child.name(), "part" | "volume")).map(read_part);
    Some((object.integer("id")?, SlicerObject { name: setting(object, "name"), parts: parts.collect() }))
}

fn read_part(part: Element) -> SlicerPart {
    let kind = part.attribute("subtype").map(String::from).or_else(|| setting(part, "volume_type"));
    let kind =
        kind.or_else(|| setting(part, "modifier").filter(|flag| flag == "1").map(|_| "modifier".into()));
    let (first, last) = (part.integer("firstid"), part.integer("lastid"));
    SlicerPart {
        name: setting(part, "name"),
        why_left_out: kind.and_then(|kind| why_left_out(&kind)),
        id: part.integer("id"),
        triangles: first.zip(last).map(|(first, last)| first as usize..last as usize + 1),
    }
}

/// `kind` is such as `NegativeVolume` or `negative_part`.
fn why_left_out(kind: &str) -> Option<&'static str> {
    let reasons = [
        ("negative", "a slicer's negative parts are left out, and the holes that they make are not cut"),
        ("modifier", "a slicer's modifiers are left out"),
        ("blocker", "a slicer's support blockers are left out"),
        ("enforcer", "a slicer's support enforcers are left out"),
    ];
    let kind = kind.to_lowercase();
    reasons.into_iter().find(|(word, _)| kind.contains(word)).map(|(_, reason)| reason)
}

fn setting(owner: Element, key: &str) -> Option<String> {
    let entry = owner.children().find(|entry| entry.says("key", key))?;
    entry.attribute("value").map(String::from).filter(|value| !value.is_empty())
}
