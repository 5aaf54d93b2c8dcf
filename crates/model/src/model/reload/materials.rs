//! Merges the materials of one object, slot by slot and value by value.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::asset::{Material, Shape};
use crate::model::material_print::{MaterialPrint, MaterialPrinter, MaterialValue};
use crate::model::source::Item;
use crate::model::{Model, Node};

pub(super) struct MaterialMerger<'a> {
    printer: MaterialPrinter<'a>,
    old_prints: &'a [MaterialPrint],
    new_prints: &'a [MaterialPrint],
    old_names: FxHashSet<u64>,
    /// One material for each look, so that what was shared stays shared.
    known: FxHashMap<MaterialPrint, Arc<Material>>,
}

impl<'a> MaterialMerger<'a> {
    pub(super) fn new(
        current: &'a Model,
        old_prints: &'a [MaterialPrint],
        new_prints: &'a [MaterialPrint],
    ) -> Self {
        let (mut printer, mut known) = (MaterialPrinter::default(), FxHashMap::default());
        for material in current.materials() {
            known.entry(printer.print(material)).or_insert_with(|| material.clone());
        }
        let old_names = old_prints.iter().map(MaterialPrint::name).collect();
        Self { printer, old_prints, new_prints, old_names, known }
    }

    /// The file's new shape for an object that the scene doesn't have yet.
    pub(super) fn added_shape(&mut self, stated: &Shape, now: &Item) -> Shape {
        let slots = stated.materials.iter().zip(prints(self.new_prints, now));
        Shape::new(stated.mesh.clone(), slots.map(|(material, print)| self.shared(material, &print)))
    }

    /// The file's new shape, with the user's edits to the materials that `before` used.
    pub(super) fn new_shape(
        &mut self,
        stated: &Shape,
        before: &'a Node,
        was: Option<&Item>,
        now: &Item,
    ) -> Shape {
        let (Some(current), Some(was)) = (&before.shape, was) else { return self.added_shape(stated, now) };
        let (old, new) = (prints(self.old_prints, was), prints(self.new_prints, now));
        let assigned = current.materials.first().filter(|&first| {
            let print = self.printer.print(first);
            current.materials.iter().all(|other| Arc::ptr_eq(first, other))
                && old.iter().all(|old| old.name() != print.name() && !self.stems_from(&print, old))
        });
        let old_slots = counterparts(&new, &old);
        let materials = stated.materials.iter().enumerate().map(|(slot, material)| {
            match (assigned, old_slots[slot].filter(|_| current.materials.len() == old.len())) {
                (Some(assigned), _) => assigned.clone(),
                (None, Some(old_slot)) => {
                    self.merge(&current.materials[old_slot], &old[old_slot], material, &new[slot])
                }
                (None, None) => self.shared(material, &new[slot]),
            }
        });
        Shape::new(stated.mesh.clone(), materials)
    }

    /// The scene's own mesh, with what the file changed in its materials.
    pub(super) fn kept_shape(&mut self, current: &'a Shape, stated: &Node, was: &Item, now: &Item) -> Shape {
        let (old, new) = (prints(self.old_prints, was), prints(self.new_prints, now));
        let Some(stated) = stated.shape.as_ref().filter(|_| old != new) else { return current.clone() };
        let current_prints: Prints =
            current.materials.iter().map(|material| self.printer.print(material)).collect();
        let (old_slots, new_slots) = (counterparts(&current_prints, &old), counterparts(&old, &new));
        let same_mesh = was.digest() == now.digest();
        let materials = current.materials.iter().zip(old_slots).map(|(material, old_slot)| {
            let new_slot = if same_mesh { old_slot } else { old_slot.and_then(|slot| new_slots[slot]) };
            match old_slot.zip(new_slot.filter(|&slot| slot < new.len())) {
                Some((was, now)) => self.merge(material, &old[was], &stated.materials[now], &new[now]),
                None => material.clone(),
            }
        });
        Shape::new(current.mesh.clone(), materials)
    }

    /// The file's materials that have changed.
    pub(super) fn changes(&self, fresh: &Model, items: &[Item]) -> Changes {
        let mut by_name = FxHashMap::<u64, Vec<(&MaterialPrint, &Arc<Material>)>>::default();
        let mut seen = vec![false; self.new_prints.len()];
        for (node, item) in fresh.nodes.iter().zip(items) {
            let Some(shape) = &node.shape else { continue };
            for (material, &index) in shape.materials.iter().zip(&item.materials) {
                if !std::mem::replace(&mut seen[index as usize], true) {
                    let print = &self.new_prints[index as usize];
                    by_name.entry(print.name()).or_default().push((print, material));
                }
            }
        }
        let mut changes = Changes::default();
        for was in self.old_prints {
            // Of several with one name, nothing says which is which.
            if let Some(&[(now, stated)]) = by_name.get(&was.name()).map(Vec::as_slice)
                && now != was
            {
                let change = Change { was: was.clone(), now: now.clone(), stated: stated.clone() };
                changes.by_name.insert(was.name(), change);
                changes.names_by_lineage.insert(was.lineage(), was.name());
            }
        }
        changes
    }

    /// Applies `changes` to those materials of `shape` that are still as in `current`.
    pub(super) fn follow_untouched(&mut self, current: &'a Shape, shape: &mut Shape, changes: &Changes) {
        let slots = current.materials.iter().zip(&mut shape.materials);
        for (old, material) in slots.filter(|(old, now)| Arc::ptr_eq(old, now)) {
            let print = self.printer.print(old);
            let renamed = || changes.by_name.get(changes.names_by_lineage.get(&print.lineage())?);
            if let Some(Change { was, now, stated }) = changes.by_name.get(&print.name()).or_else(renamed) {
                *material = self.merge(old, was, stated, now);
            }
        }
    }

    /// Whether a material of the scene is the file's, perhaps edited, and not one that was assigned in its place.
    fn stems_from(&self, edited: &MaterialPrint, was: &MaterialPrint) -> bool {
        if edited.name() == was.name() {
            edited.get(MaterialValue::Rest) == was.get(MaterialValue::Rest)
        } else {
            !self.old_names.contains(&edited.name()) && edited.lineage() == was.lineage()
        }
    }

    /// Each value that the file has changed and the user hasn't follows the file.
    fn merge(
        &mut self,
        current: &'a Arc<Material>,
        was: &MaterialPrint,
        stated: &Arc<Material>,
        now: &MaterialPrint,
    ) -> Arc<Material> {
        let edited = self.printer.print(current);
        if was == now || !self.stems_from(&edited, was) {
            return current.clone();
        }
        if edited == *was {
            return self.shared(stated, now);
        }
        let follows = |value: &MaterialValue| {
            was.get(*value) != now.get(*value) && edited.get(*value) == was.get(*value)
        };
        let mut merged = Material::clone(current);
        merged.change_with_variants(|merged| {
            MaterialValue::all().filter(follows).for_each(|value| value.copy(stated, merged))
        });
        let print = MaterialPrint::of(&merged);
        if print == edited { current.clone() } else { self.shared(&Arc::new(merged), &print) }
    }

    fn shared(&mut self, material: &Arc<Material>, print: &MaterialPrint) -> Arc<Material> {
        self.known.entry(print.clone()).or_insert_with(|| material.clone()).clone()
    }
}

#[derive(Default)]
pub(super) struct Changes {
    /// By the digest of the name that each material had.
    pub by_name: FxHashMap<u64, Change>,
    names_by_lineage: FxHashMap<u64, u64>,
}

pub(super) struct Change {
    was: MaterialPrint,
    now: MaterialPrint,
    stated: Arc<Material>,
}

type Prints = smallvec::SmallVec<[MaterialPrint; 2]>;

fn prints(table: &[MaterialPrint], item: &Item) -> Prints {
    item.materials.iter().map(|&index| table[index as usize].clone()).collect()
}

/// For each slot of `from`, the slot of `to` with the same name, or else the one at the same place.
fn counterparts(from: &[MaterialPrint], to: &[MaterialPrint]) -> Vec<Option<usize>> {
    let named: FxHashMap<_, _> = to.iter().enumerate().map(|(slot, print)| (print.name(), slot)).collect();
    let slots = from.iter().enumerate().map(|(slot, print)| match to.get(slot) {
        Some(opposite) if opposite.name() == print.name() => Some(slot),
        _ => named.get(&print.name()).copied().or((from.len() == to.len()).then_some(slot)),
    });
    slots.collect()
}
