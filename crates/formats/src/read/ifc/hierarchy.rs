//! The nodes: elements that have a body, and the sites, buildings, storeys and assemblies that hold them.
//!
//! Storeys are in order of height, and elements in order of class. A group's own body is its first child.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DAffine3;
use pluck_mesh::cad::Paint;
use pluck_model::asset::Material;
use pluck_model::component::{Properties, PropertyUnits};
use pluck_model::model::{Problem, ProblemKind};
use pluck_model::sync::lock;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::elements::{Element, Solid};
use super::file::{Entity, File};
use super::links::Links;
use super::properties::{Describer, Description};
use super::styles;
use crate::Error;
use crate::read::builder::{MeshId, ModelBuilder, PendingShape, ROOT};
use crate::read::limits::MAX_NESTING;

/// Stands for the project. No entity has this id.
const TOP: u32 = 0;

struct Entry {
    name: String,
    class: String,
    /// A site, a storey or a room, as against an assembly.
    is_place: bool,
    properties: Arc<Properties>,
    units: PropertyUnits,
}

struct Hierarchy<'a, 'b> {
    file: &'a File<'a>,
    builder: &'a mut ModelBuilder<'b>,
    solids: FxHashMap<u32, &'a Solid>,
    entries: FxHashMap<u32, Entry>,
    children: FxHashMap<u32, Vec<u32>>,
    hides_rooms: bool,
    objects: FxHashMap<u32, usize>,
    meshes: FxHashMap<u128, MeshId>,
    materials: FxHashMap<(Paint, String), Arc<Material>>,
    unit_tables: FxHashSet<Arc<PropertyUnits>>,
}

/// Adds every node under the root, which gets `project`, and reports what could not be built.
/// `level_of` gives the height of a storey.
pub(super) fn add_all(
    file: &File,
    links: &Links,
    describer: &Describer,
    elements: &[Element],
    level_of: impl Fn(&Entity) -> Option<f64> + Sync,
    project: Description,
    builder: &mut ModelBuilder,
) -> Result<(), Error> {
    let with_body = || elements.iter().filter_map(|element| Some((element.id, element.solid.as_ref()?)));
    let solids: FxHashMap<_, _> = with_body().collect();
    let mut children = children_of(with_body().map(|(id, _)| id), links, file);
    let entry = |&id: &u32| {
        let reader = file.reader();
        let element = reader.entity(id).ok()?;
        let mut description = describer.describe(&element);
        let layer = solids.get(&id).and_then(|solid| reader.entity(solid.layer?).ok()?.text("Name"));
        description.state("Layer", layer);
        if element.is_a("IfcBuildingStorey") {
            description.state_length(Properties::LEVEL, level_of(&element));
        }
        let entry = Entry {
            name: element.text("Name").unwrap_or(element.class().into()),
            class: element.class().into(),
            is_place: element.is_a("IfcSpatialElement") || element.is_a("IfcSpatialStructureElement"),
            properties: Arc::new(Properties(description.properties.into())),
            units: description.units,
        };
        Some((id, entry))
    };
    let entries: FxHashMap<_, _> = children.par_iter().flat_map(|(_, ids)| ids).filter_map(entry).collect();
    for ids in children.values_mut() {
        ids.retain(|id| entries.contains_key(id));
        // Storeys from the lowest up, and all else by its class and then in the file's order.
        let millimetres =
            |entry: &Entry| Some((entry.properties.get("Elevation")?.as_f64()? * 1000.0) as i64);
        ids.sort_by_cached_key(|id| (millimetres(&entries[id]), &entries[id].class, *id));
    }
    let hides_rooms =
        solids.keys().any(|id| entries.get(id).is_some_and(|entry| !entry.properties.is_room()));
    let mut hierarchy = Hierarchy {
        file,
        builder,
        solids,
        entries,
        children,
        hides_rooms,
        objects: FxHashMap::default(),
        meshes: FxHashMap::default(),
        materials: FxHashMap::default(),
        unit_tables: FxHashSet::default(),
    };
    hierarchy.builder.set_properties(ROOT, project.properties);
    hierarchy.set_units(ROOT, project.units);
    hierarchy.add_children(TOP, ROOT, 0)?;
    hierarchy.report_losses(elements);
    Ok(())
}

fn children_of(bodies: impl Iterator<Item = u32>, links: &Links, file: &File) -> FxHashMap<u32, Vec<u32>> {
    let projects = file.ids_of("IfcProject");
    let mut children = FxHashMap::<u32, Vec<u32>>::default();
    let mut listed = FxHashSet::from_iter([TOP]);
    let is_group = |id: &u32| !projects.contains(id) && file.reader().entity(*id).is_ok();
    for id in bodies {
        let mut lineage = FxHashSet::default();
        let mut next = id;
        while listed.insert(next) {
            lineage.insert(next);
            // A cycle is cut where it closes.
            let parent = links.parents.get(&next).copied().filter(|parent| !lineage.contains(parent));
            let parent = parent.filter(|parent| listed.contains(parent) || is_group(parent)).unwrap_or(TOP);
            children.entry(parent).or_default().push(next);
            next = parent;
        }
    }
    children
}

impl Hierarchy<'_, '_> {
    fn add_children(&mut self, id: u32, parent: usize, depth: usize) -> Result<(), Error> {
        if depth >= MAX_NESTING {
            return Err(self.builder.source.past_limit(MAX_NESTING, "levels of elements"));
        }
        for child in self.children.remove(&id).unwrap_or_default() {
            if !self.children.contains_key(&child) {
                self.add_body(child, parent)?;
                continue;
            }
            let group = self.builder.add_node(&*self.entries[&child].name, parent, DAffine3::IDENTITY)?;
            // A room's own body is the room, and a site's is its terrain. What stands there is no part of it.
            if !(self.entries[&child].is_place && self.solids.contains_key(&child))
                || self.entries[&child].class == "IfcBuildingStorey"
            {
                self.describe(group, child);
            }
            self.add_body(child, group)?;
            self.add_children(child, group, depth + 1)?;
        }
        Ok(())
    }

    fn describe(&mut self, node: usize, id: u32) {
        self.builder.nodes[node].components.insert_shared(self.entries[&id].properties.clone());
        self.set_units(node, self.entries[&id].units.clone());
    }

    /// Elements of one kind have the same units, and share the table.
    fn set_units(&mut self, node: usize, units: PropertyUnits) {
        if !units.0.is_empty() {
            let shared = self.unit_tables.get(&units).cloned().unwrap_or_else(|| Arc::new(units));
            self.unit_tables.insert(shared.clone());
            self.builder.nodes[node].components.insert_shared(shared);
        }
    }

    fn add_body(&mut self, id: u32, parent: usize) -> Result<(), Error> {
        let (Some(&solid), entry) = (self.solids.get(&id), &self.entries[&id]) else { return Ok(()) };
        let node = self.builder.add_node(&*entry.name, parent, solid.placement)?;
        // Bonsai saves the camera of a drawing as a solid box.
        let is_a_camera = entry.properties.get("EPset_Drawing").is_some();
        self.builder.nodes[node].hidden = self.hides_rooms && (entry.properties.is_room() || is_a_camera);
        let data = || std::mem::take(&mut *lock(&solid.mesh.data));
        let mesh = *self.meshes.entry(solid.mesh.digest).or_insert_with(|| self.builder.add_mesh(data()));
        let material = |&paint: &Paint| {
            let paint = if paint == Paint::default() { solid.paint } else { paint };
            let make = || styles::material(paint, &entry.class, self.file, self.builder);
            self.materials.entry((paint, entry.class.clone())).or_insert_with(make).clone()
        };
        let materials = solid.mesh.paints.iter().map(material).collect();
        self.describe(node, id);
        self.objects.insert(id, node);
        self.builder.set_shape(node, PendingShape { mesh, materials })
    }

    fn report_losses(&mut self, elements: &[Element]) {
        let mut problems = BTreeMap::<usize, Vec<Problem>>::new();
        let path = self.builder.source.path;
        for &start in &self.file.unreadable {
            let problem =
                Problem::new(ProblemKind::Malformed, path, None, "a record can't be parsed; it is left out");
            problems.entry(start).or_default().push(problem);
        }
        for element in elements.iter().filter(|element| element.solid.is_none() || !element.faults.is_empty())
        {
            let reader = self.file.reader();
            let product = reader.entity(element.id).ok();
            let class = product.as_ref().map_or("element", |product| product.class());
            let Some(fault) = element.faults.first() else {
                // An assembly's own shape is often just an axis.
                if !self.entries.contains_key(&element.id) {
                    let message = format!("an {class} has only lines, text or a box; it is left out");
                    self.builder.unsupported(None, message);
                }
                continue;
            };
            let text = |name: &str| product.as_ref().and_then(|product| product.text(name));
            let name = text("Name").map(|name| format!(" \"{name:.80}\"")).unwrap_or_default();
            let id = text("GlobalId").unwrap_or(format!("#{}", element.id));
            let outcome = if element.solid.is_some() { "is not built in full" } else { "is left out" };
            let message = format!("the {class}{name} ({id:.30}) {outcome}: {}", fault.cause);
            let problem = Problem::new(ProblemKind::Unsupported, path, None, message);
            let start = self.file.start_of(fault.entity).or(self.file.start_of(element.id)).unwrap_or(0);
            let node = self.objects.get(&element.id).copied();
            problems.entry(start).or_default().push(Problem { node, ..problem });
        }
        let (mut line, mut counted_to) = (1, 0);
        for (start, problems) in problems {
            line += self.file.line_breaks_in(counted_to..start);
            counted_to = start;
            for problem in problems {
                self.builder.problems.add(Problem { line: Some(line), ..problem });
            }
        }
    }
}
