//! The relations between elements, turned round so that each element can look up its own.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::file::{Entity, File};
use crate::read::limits::MAX_NESTING;

type One = FxHashMap<u32, u32>;
type Many = FxHashMap<u32, Vec<u32>>;

/// Each map is by an entity's id.
pub(super) struct Links {
    /// The assembly, storey or other whole that each is a part of, or else what it stands in.
    pub parents: One,
    /// The assembly that each element is a part of.
    pub wholes: One,
    pub types: One,
    pub materials: One,
    pub openings: Many,
    /// Property and quantity sets.
    pub sets: Many,
    pub classifications: Many,
    /// The placement of the grid that each axis is in.
    pub grids: One,
}

impl Links {
    pub(super) fn of(file: &File) -> Self {
        let related = |class: &str, owner: &str| pairs(file, class, "RelatedObjects", owner);
        let mut parents = One::from_iter(related("IfcRelNests", "RelatingObject"));
        let contained =
            pairs(file, "IfcRelContainedInSpatialStructure", "RelatedElements", "RelatingStructure");
        parents.extend(contained);
        // A part of an assembly stays with it, even if a storey lists it too.
        let parts = related("IfcRelAggregates", "RelatingObject");
        parents.extend(parts.iter().copied());
        let elements = file.ids_of("IfcElement");
        let axes = ["UAxes", "VAxes", "WAxes"].map(|axes| pairs(file, "IfcGrid", axes, "ObjectPlacement"));
        let voids = pairs(file, "IfcRelVoidsElement", "RelatingBuildingElement", "RelatedOpeningElement");
        Self {
            parents,
            wholes: parts.into_iter().filter(|(_, whole)| elements.binary_search(whole).is_ok()).collect(),
            types: related("IfcRelDefinesByType", "RelatingType").into_iter().collect(),
            materials: related("IfcRelAssociatesMaterial", "RelatingMaterial").into_iter().collect(),
            openings: gathered(voids),
            sets: gathered(related("IfcRelDefinesByProperties", "RelatingPropertyDefinition")),
            classifications: gathered(related("IfcRelAssociatesClassification", "RelatingClassification")),
            grids: axes.into_iter().flatten().collect(),
        }
    }

    /// An entity, and those above it by `links`.
    pub(super) fn lineage<'a>(&self, id: u32, links: &'a One) -> impl Iterator<Item = u32> + use<'a> {
        let above = std::iter::successors(links.get(&id), |above| links.get(above)).copied();
        std::iter::once(id).chain(above.take_while(move |&above| above != id).take(MAX_NESTING))
    }

    /// What an element is made of: as it says itself, as its type says, or as its assembly does.
    pub(super) fn material_of(&self, id: u32) -> Option<u32> {
        let stated = |id: u32| self.materials.get(&id).or_else(|| self.materials.get(self.types.get(&id)?));
        self.lineage(id, &self.wholes).find_map(stated).copied()
    }
}

/// What `read` gives for each entity of a class, in the order of their ids.
pub(super) fn from_each<T: Send, I: IntoIterator<Item = T>>(
    file: &File,
    class: &str,
    read: impl Fn(&Entity) -> I + Sync,
) -> Vec<T> {
    let of_one = |id: u32| file.reader().entity(id).map(|entity| read(&entity)).into_iter().flatten();
    file.ids_of(class).into_par_iter().flat_map_iter(of_one).collect()
}

/// Each entity in one attribute of a relation with each in another.
pub(super) fn pairs(file: &File, class: &str, from: &str, to: &str) -> Vec<(u32, u32)> {
    /// Only property sets come several at a time, and few.
    const MAX_TARGETS: usize = 64;
    from_each(file, class, |relation| {
        let targets = relation.ids(to);
        let with_targets = |id: u32| targets.iter().take(MAX_TARGETS).map(move |&target| (id, target));
        relation.ids(from).into_iter().flat_map(with_targets).collect::<Vec<_>>()
    })
}

fn gathered(pairs: Vec<(u32, u32)>) -> Many {
    let mut lists = Many::default();
    pairs.into_iter().for_each(|(id, target)| lists.entry(id).or_default().push(target));
    lists
}
