//! A file's parts, and which of them is placed where in which.
//!
//! A product's definition has representations, which relationships join to further ones. Their items are the bodies.
//! A part is placed in another by a relationship with a transformation, or by a mapped item.

use glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bodies::{Kind, Wanted};
use super::curves::frame;
use super::entity::{Entity, Fault, Result};
use super::file::File;
use super::properties::Description;
use super::styles::{Look, Styles};
use super::units::Units;
use crate::lists::KeyedList;

#[derive(Default)]
pub(super) struct Part {
    pub name: Option<String>,
    pub description: Description,
    pub bodies: Vec<usize>,
    pub children: Vec<Occurrence>,
    /// The file that has its shape, as it is stated.
    pub other_file: Option<String>,
    /// Whether its only child is the same part, from that file.
    pub is_a_stand_in: bool,
}

pub(super) struct Occurrence {
    pub part: usize,
    /// Its translation is in metres.
    pub placement: DAffine3,
    pub name: Option<String>,
    pub look: Option<Look>,
}

impl Occurrence {
    pub fn unmoved(&part: &usize) -> Self {
        Self { part, placement: DAffine3::IDENTITY, name: None, look: None }
    }
}

#[derive(Default)]
pub(super) struct Assembly {
    pub parts: Vec<Part>,
    /// The parts that are placed in no other.
    pub roots: Vec<usize>,
    pub bodies: Vec<Wanted>,
    /// The unit of the first root, if the file states any.
    pub metres: Option<f64>,
    /// How many sets of curves and points are left out beside the faces.
    pub curve_sets: usize,
    pub faults: Vec<Fault>,
}

struct Links<'a> {
    file: &'a File,
    styles: &'a Styles,
    assembly: Assembly,
    /// By the record of a product's definition, and of each representation.
    parts: FxHashMap<u64, usize>,
    /// The records of each part's representations.
    representations: Vec<Vec<u64>>,
    /// The representations that are one shape with each.
    joined: FxHashMap<u64, Vec<u64>>,
    /// By the record of a context.
    units: FxHashMap<u64, Option<Units>>,
}

const RELATIONSHIPS: &[&str] = &["SHAPE_REPRESENTATION_RELATIONSHIP"];
const WITH_TRANSFORMATION: &str = "REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION";
const USAGES: &[&str] = &["NEXT_ASSEMBLY_USAGE_OCCURRENCE"];

impl Assembly {
    pub fn of(file: &File, styles: &Styles) -> Self {
        let mut links = Links {
            file,
            styles,
            assembly: Self::default(),
            parts: Default::default(),
            representations: Vec::new(),
            joined: Default::default(),
            units: Default::default(),
        };
        links.add_products();
        // The relationships that place each use of a part.
        let mut placings = FxHashMap::default();
        for placing in file.all(&["CONTEXT_DEPENDENT_SHAPE_REPRESENTATION"]) {
            if let (Some(relationship), Ok(shape)) = (placing.id_at(0), placing.get(1)) {
                placings.extend(shape.id_at(2).map(|usage| (usage, relationship)));
            }
        }
        let of_usages = links.add_representations(&placings.values().copied().collect());
        links.add_items(&placings, &of_usages);
        links.add_other_files();
        links.finish()
    }
}

impl<'a> Links<'a> {
    fn add_part(&mut self, id: u64, part: Part) -> usize {
        self.assembly.parts.push(part);
        self.representations.push(Vec::new());
        self.parts.insert(id, self.assembly.parts.len() - 1);
        self.assembly.parts.len() - 1
    }

    fn add_products(&mut self) {
        let mut descriptions = Description::of_definitions(self.file);
        for record in self.file.all(&["PRODUCT_DEFINITION", "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS"]) {
            let mut part =
                Part { description: descriptions.remove(&record.id).unwrap_or_default(), ..Part::default() };
            if let Ok(version) = record.part("PRODUCT_DEFINITION", 0).get(2)
                && let Ok(product) = version.get(2)
            {
                part.name = product.text(1).or(product.text(0));
                let further = |text: Option<String>| text.filter(|text| Some(text) != part.name.as_ref());
                part.description.state("Part number", further(product.text(0)));
                part.description.state("Description", further(product.text(2)));
                part.description
                    .state("Revision", version.text(0).filter(|text| !text.eq_ignore_ascii_case("any")));
            }
            self.add_part(record.id, part);
        }
    }

    /// Gives each part its representations. Returns those that belong to one use of a part, by that use.
    fn add_representations(&mut self, placing: &FxHashSet<u64>) -> FxHashMap<u64, u64> {
        for relationship in self.file.all(RELATIONSHIPS).filter(|record| !placing.contains(&record.id)) {
            let own = relationship.part("REPRESENTATION_RELATIONSHIP", 0);
            if let (Some(one), Some(other), false) =
                (own.id_at(2), own.id_at(3), relationship.is_a(WITH_TRANSFORMATION))
            {
                self.joined.entry(one).or_default().push(other);
                self.joined.entry(other).or_default().push(one);
            }
        }
        let (mut of_usages, mut own, mut of_aspects) = (FxHashMap::default(), Vec::new(), Vec::new());
        for link in self.file.all(&["SHAPE_DEFINITION_REPRESENTATION"]) {
            let (Ok(owner), Some(representation)) =
                (link.get(0).and_then(|shape| shape.get(2)), link.id_at(1))
            else {
                continue;
            };
            let whole = || owner.get(2).ok()?.id_at(2).and_then(|definition| self.parts.get(&definition));
            if let Some(&part) = self.parts.get(&owner.id) {
                own.push((part, representation));
            } else if owner.is_a(USAGES[0]) {
                of_usages.insert(owner.id, representation);
            } else if let Some(&part) = whole().filter(|_| owner.class() == "SHAPE_ASPECT") {
                of_aspects.push((part, representation));
            }
        }
        // Each part gets its own before any follows a relationship, which may lead to another part's.
        for &(part, representation) in &own {
            self.parts.entry(representation).or_insert(part);
            self.representations[part].push(representation);
        }
        own.iter().for_each(|&(part, representation)| self.spread(part, representation));
        // Some programs put further bodies on an aspect of the shape. Most aspects only name faces again.
        for (part, representation) in of_aspects {
            let has_bodies = self
                .items_of(representation)
                .iter()
                .any(|item| item.class().ends_with("_MODEL") || Kind::of(item) == Some(Kind::Solid));
            if has_bodies && !self.parts.contains_key(&representation) {
                self.parts.insert(representation, part);
                self.representations[part].push(representation);
            }
        }
        of_usages
    }

    /// Gives a part the representations that are joined to one of its own, and are no other part's.
    fn spread(&mut self, part: usize, representation: u64) {
        let mut pending = vec![representation];
        while let Some(next) = pending.pop() {
            for &other in self.joined.get(&next).into_iter().flatten() {
                if let std::collections::hash_map::Entry::Vacant(entry) = self.parts.entry(other) {
                    entry.insert(part);
                    self.representations[part].push(other);
                    pending.push(other);
                }
            }
        }
    }

    /// The part that has a representation. One that no product has becomes a part of its own.
    fn part_with(&mut self, representation: &Entity) -> usize {
        self.parts.get(&representation.id).copied().unwrap_or_else(|| {
            let name = representation.part("REPRESENTATION", 0).text(0);
            let part = self.add_part(representation.id, Part { name, ..Part::default() });
            self.representations[part].push(representation.id);
            self.spread(part, representation.id);
            part
        })
    }

    fn items_of(&self, representation: u64) -> Vec<Entity<'a>> {
        self.file
            .entity(representation)
            .map_or(Vec::new(), |record| record.part("REPRESENTATION", 0).each(1).collect())
    }

    fn units_of(&mut self, representation: u64) -> Option<Units> {
        let context = self.file.entity(representation).ok()?.part("REPRESENTATION", 0).id_at(2)?;
        *self.units.entry(context).or_insert_with(|| Units::of_context(&self.file.entity(context).ok()?))
    }

    /// A frame of a representation, with its origin in metres.
    fn frame_in(&mut self, representation: u64, placement: &Entity) -> Result<DAffine3> {
        let frame = frame(placement)?;
        let metres = self.units_of(representation).unwrap_or(Units::USUAL).metres;
        Ok(DAffine3 { translation: frame.translation * metres, ..frame })
    }

    fn add_items(&mut self, placings: &FxHashMap<u64, u64>, of_usages: &FxHashMap<u64, u64>) {
        let file = self.file;
        let placing: FxHashSet<_> = placings.values().collect();
        for relationship in file
            .all(&[WITH_TRANSFORMATION])
            .filter(|record| !placing.contains(&record.id) && record.is_a(RELATIONSHIPS[0]))
        {
            let own = relationship.part("REPRESENTATION_RELATIONSHIP", 0);
            if let (Ok(child), Ok(parent)) = (own.get(2), own.get(3)) {
                let (part, parent) = (self.part_with(&child), self.part_with(&parent));
                let placement = self.placement_by(&relationship, part);
                self.place(parent, part, placement, None, [relationship.id]);
            }
        }
        if self.representations.iter().all(Vec::is_empty) {
            let mut shapes: Vec<_> = file
                .classes()
                .filter(|(class, _)| class.ends_with(b"SHAPE_REPRESENTATION"))
                .flat_map(|(_, ids)| ids)
                .collect();
            shapes.sort_unstable();
            for shape in shapes.into_iter().filter_map(|&id| file.entity(id).ok()) {
                self.part_with(&shape);
            }
        }

        // The mapped items that have placed a part, and the pairs of parts that they are between.
        let (mut mapped, mut pairs, mut bodies) =
            (FxHashSet::default(), FxHashSet::default(), KeyedList::default());
        let mut part = 0;
        while part < self.assembly.parts.len() {
            let (mut items, mut seen) = (Vec::new(), FxHashSet::default());
            for representation in self.representations[part].clone() {
                for item in self.items_of(representation).into_iter().filter(|item| seen.insert(item.id)) {
                    if item.is_a("MAPPED_ITEM") {
                        mapped.insert(item.id);
                        pairs.extend(
                            self.add_mapped(part, representation, &item, None).map(|child| [part, child]),
                        );
                    } else if let Some(kind) = Kind::of(&item) {
                        let units = self.units_of(representation).unwrap_or(Units::USUAL);
                        items.push(Wanted { item: item.id, kind, representation, units });
                    }
                }
            }
            // Triangles beside exact faces are the same shape again.
            if items.iter().any(|item| item.kind == Kind::Solid) {
                items.retain(|item| item.kind != Kind::Triangles);
            }
            for item in items {
                self.assembly.parts[part].bodies.push(bodies.index_with(item.item, |_| item));
            }
            part += 1;
        }
        self.assembly.bodies = bodies.values;

        for record in file.all(USAGES) {
            let usage = record.part("PRODUCT_DEFINITION_RELATIONSHIP", 0);
            let part_at = |place: usize| usage.id_at(place).and_then(|id| self.parts.get(&id).copied());
            let (Some(parent), Some(part)) = (part_at(3), part_at(4)) else {
                self.assembly.faults.push(record.fault("names a part that is not in the file"));
                continue;
            };
            let (name, own_shape) = (usage.text(1).or(usage.text(2)), of_usages.get(&record.id).copied());
            let own_item = own_shape
                .and_then(|shape| self.items_of(shape).into_iter().find(|item| item.is_a("MAPPED_ITEM")));
            match (placings.get(&record.id), own_shape.zip(own_item)) {
                (Some(&relationship), _) => {
                    let placement = record
                        .follow(relationship)
                        .and_then(|relationship| self.placement_by(&relationship, part));
                    let ids = [relationship, record.id].into_iter().chain(own_shape);
                    self.place(parent, part, placement, name, ids);
                }
                (None, Some((shape, item))) if !mapped.contains(&item.id) => {
                    _ = self.add_mapped(parent, shape, &item, name)
                }
                (None, _) if pairs.contains(&[parent, part]) => {}
                (None, _) => self.place(parent, part, Ok(DAffine3::IDENTITY), name, [record.id]),
            }
        }
    }

    /// Returns the part that it places.
    fn add_mapped(
        &mut self,
        parent: usize,
        representation: u64,
        item: &Entity,
        name: Option<String>,
    ) -> Option<usize> {
        let own = item.part("MAPPED_ITEM", 1);
        let found = own.get(0).and_then(|map| Ok((map.get(0)?, map.get(1)?, own.get(1)?)));
        let (origin, mapped, target) = found.map_err(|fault| self.assembly.faults.push(fault)).ok()?;
        let part = self.part_with(&mapped);
        let placement = self
            .frame_in(representation, &target)
            .and_then(|target| Ok(target * self.frame_in(mapped.id, &origin)?.inverse()));
        self.place(parent, part, placement, name, [item.id]);
        Some(part)
    }

    /// Where a relationship puts `part`. Programs differ in which of its two sides that is.
    fn placement_by(&mut self, relationship: &Entity, part: usize) -> Result<DAffine3> {
        let own = relationship.part("REPRESENTATION_RELATIONSHIP", 0);
        let Some(transformation) = relationship.part(WITH_TRANSFORMATION, 4).optional(0)? else {
            return Ok(DAffine3::IDENTITY);
        };
        let mut sides =
            [own.id_at(2).ok_or_else(|| own.lacks(2))?, own.id_at(3).ok_or_else(|| own.lacks(3))?];
        let is_reversed =
            self.parts.get(&sides[1]) == Some(&part) && self.parts.get(&sides[0]) != Some(&part);
        if is_reversed {
            sides.reverse();
        }
        let [child, parent] = sides;
        if transformation.class() != "ITEM_DEFINED_TRANSFORMATION" {
            let placement = self.frame_in(parent, &transformation)?;
            return Ok(if is_reversed { placement.inverse() } else { placement });
        }
        let mut frames = [transformation.get(2)?, transformation.get(3)?];
        let of_child = relationship.follow(child)?.part("REPRESENTATION", 0);
        let is_childs = frames.each_ref().map(|frame| of_child.ids(1).any(|id| id == frame.id));
        if if is_childs[0] == is_childs[1] { is_reversed } else { is_childs[1] } {
            frames.reverse();
        }
        Ok(self.frame_in(parent, &frames[1])? * self.frame_in(child, &frames[0])?.inverse())
    }

    /// `ids` are the records by which a style can mean just this occurrence.
    fn place(
        &mut self,
        parent: usize,
        part: usize,
        placement: Result<DAffine3>,
        name: Option<String>,
        ids: impl IntoIterator<Item = u64>,
    ) {
        let placement = placement.unwrap_or_else(|fault| {
            let cause = format!("a part stays at its origin, since {}", fault.cause);
            self.assembly.faults.push(Fault { cause, ..fault });
            DAffine3::IDENTITY
        });
        let look = self.styles.look_of_occurrence(ids).cloned();
        self.assembly.parts[parent].children.push(Occurrence { part, placement, name, look });
    }

    fn add_other_files(&mut self) {
        let mut locations = FxHashMap::default();
        for assignment in self.file.all(&["APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT"]) {
            let (name, source) =
                (assignment.text(0), assignment.get(2).ok().and_then(|source| source.text(0)));
            locations.extend(assignment.ids(3).map(|document| (document, name.clone().or(source.clone()))));
        }
        let mut documents = Vec::new();
        for reference in self.file.all(&["APPLIED_DOCUMENT_REFERENCE", "CC_DESIGN_SPECIFICATION_REFERENCE"]) {
            documents
                .extend(reference.ids(2).filter_map(|definition| Some((definition, reference.get(0).ok()?))));
        }
        for definition in self.file.all(&["PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS"]) {
            documents.extend(definition.each(4).map(|document| (definition.id, document)));
        }
        for (definition, document) in documents {
            let names = [locations.get(&document.id).cloned().flatten(), document.text(0), document.text(1)];
            let is_step = |name: &String| {
                super::ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(&format!(".{ending}")))
            };
            if let Some(&part) = self.parts.get(&definition)
                && let Some(name) = names.into_iter().flatten().find(is_step)
            {
                let part = &mut self.assembly.parts[part];
                part.other_file = Some(name).filter(|_| part.bodies.is_empty() && part.children.is_empty());
            }
        }
    }

    fn finish(mut self) -> Assembly {
        let placed: FxHashSet<_> =
            self.assembly.parts.iter().flat_map(|part| &part.children).map(|child| child.part).collect();
        let has_content =
            |part: &Part| !part.bodies.is_empty() || !part.children.is_empty() || part.other_file.is_some();
        let parts = &self.assembly.parts;
        let mut roots: Vec<_> =
            (0..parts.len()).filter(|part| !placed.contains(part) && has_content(&parts[*part])).collect();
        // Parts that all hold each other have no root. Starting anywhere finds the circle.
        if roots.is_empty() {
            roots.extend(parts.iter().position(|part| !part.children.is_empty()));
        }
        let of_roots = roots.iter().flat_map(|&root| &self.representations[root]);
        let shapes: Vec<_> = of_roots.chain(self.representations.iter().flatten()).copied().collect();
        self.assembly.metres =
            shapes.into_iter().find_map(|shape| self.units_of(shape)).map(|units| units.metres);

        // Beside faces, curves are the sketches and the axes that they were made with.
        let Assembly { parts, bodies, curve_sets, .. } = &mut self.assembly;
        if bodies.iter().any(|body| body.kind != Kind::Curves) {
            let mut kept = 0..;
            let renumber = |body: &Wanted| if body.kind == Kind::Curves { None } else { kept.next() };
            let numbers: Vec<_> = bodies.iter().map(renumber).collect();
            for part in parts {
                part.bodies = part.bodies.iter().filter_map(|&body| numbers[body]).collect();
            }
            bodies.retain(|body| body.kind != Kind::Curves);
            *curve_sets = numbers.len() - bodies.len();
        }
        Assembly { roots, ..self.assembly }
    }
}
