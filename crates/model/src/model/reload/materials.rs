//! Merges the materials of one object, slot by slot.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::asset::{Material, Shape};
use crate::model::fingerprint::{MaterialPrint, MaterialPrinter};
use crate::model::source::Item;
use crate::model::{Model, Node};

pub(super) struct MaterialMerger<'a> {
    printer: MaterialPrinter<'a>,
    old_prints: &'a [MaterialPrint],
    new_prints: &'a [MaterialPrint],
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
        for material in current.nodes.iter().flat_map(|node| &node.shape).flat_map(|shape| &shape.materials) {
            known.entry(printer.print(material)).or_insert_with(|| material.clone());
        }
        Self { printer, old_prints, new_prints, known }
    }

    /// The file's new shape for an object that the scene doesn't have yet.
    pub(super) fn added_shape(&mut self, stated: &Shape, now: &Item) -> Shape {
        let slots = stated.materials.iter().zip(prints(self.new_prints, now));
        Shape::new(stated.mesh.clone(), slots.map(|(material, print)| self.shared(material, print)))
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
            let name = self.printer.print(first).name;
            current.materials.iter().all(|other| Arc::ptr_eq(first, other))
                && old.iter().all(|old| old.name != name)
        });
        let old_slots = counterparts(&new, &old);
        let materials = stated.materials.iter().enumerate().map(|(slot, material)| {
            match (assigned, old_slots[slot].filter(|_| current.materials.len() == old.len())) {
                (Some(assigned), _) => assigned.clone(),
                (None, Some(old_slot)) => {
                    self.merge(&current.materials[old_slot], old[old_slot], material, new[slot])
                }
                (None, None) => self.shared(material, new[slot]),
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
                Some((was, now)) => self.merge(material, old[was], &stated.materials[now], new[now]),
                None => material.clone(),
            }
        });
        Shape::new(current.mesh.clone(), materials)
    }

    /// The file's materials that have changed, by their old name and all but colour and opacity.
    pub(super) fn changes(&self, fresh: &Model, items: &[Item]) -> Changes {
        let mut by_name = FxHashMap::<u64, Vec<(MaterialPrint, &Arc<Material>)>>::default();
        let mut seen = vec![false; self.new_prints.len()];
        for (shape, item) in
            fresh.nodes.iter().zip(items).filter_map(|(node, item)| Some((node.shape.as_ref()?, item)))
        {
            for (material, &index) in shape.materials.iter().zip(&item.materials) {
                if !std::mem::replace(&mut seen[index as usize], true) {
                    let print = self.new_prints[index as usize];
                    by_name.entry(print.name).or_default().push((print, material));
                }
            }
        }
        let mut changes = Changes::default();
        for &was in self.old_prints {
            // Of several with one name, nothing says which is which.
            if let Some(&[(now, stated)]) = by_name.get(&was.name).map(Vec::as_slice)
                && now != was
            {
                changes.insert([was.name, was.rest], Change { was, now, stated: stated.clone() });
            }
        }
        changes
    }

    /// Applies `changes` to those materials of `shape` that are still as in `current`. Says if any was.
    pub(super) fn follow_untouched(
        &mut self,
        current: &'a Shape,
        shape: &mut Shape,
        changes: &Changes,
    ) -> bool {
        let mut any = false;
        for (old, material) in
            current.materials.iter().zip(&mut shape.materials).filter(|(old, now)| Arc::ptr_eq(old, now))
        {
            let print = self.printer.print(old);
            if let Some(Change { was, now, stated }) = changes.get(&[print.name, print.rest]) {
                *material = self.merge(old, *was, stated, *now);
                any |= !Arc::ptr_eq(old, material);
            }
        }
        any
    }

    fn merge(
        &mut self,
        current: &'a Arc<Material>,
        was: MaterialPrint,
        stated: &Arc<Material>,
        now: MaterialPrint,
    ) -> Arc<Material> {
        let edited = self.printer.print(current);
        if was == now || (edited.name, edited.rest) != (was.name, was.rest) {
            return current.clone();
        }
        let (recoloured, faded) = (edited.color != was.color, edited.opacity != was.opacity);
        if !recoloured && !faded {
            return self.shared(stated, now);
        }
        let (mut merged, mut print) = (Material::clone(stated), now);
        if recoloured {
            (merged.color, print.color) = (current.color, edited.color);
        }
        if faded {
            (merged.opacity, print.opacity) = (current.opacity, edited.opacity);
        }
        if print == edited { current.clone() } else { self.shared(&Arc::new(merged), print) }
    }

    fn shared(&mut self, material: &Arc<Material>, print: MaterialPrint) -> Arc<Material> {
        self.known.entry(print).or_insert_with(|| material.clone()).clone()
    }
}

pub(super) type Changes = FxHashMap<[u64; 2], Change>;

pub(super) struct Change {
    was: MaterialPrint,
    now: MaterialPrint,
    stated: Arc<Material>,
}

type Prints = smallvec::SmallVec<[MaterialPrint; 2]>;

fn prints(table: &[MaterialPrint], item: &Item) -> Prints {
    item.materials.iter().map(|&index| table[index as usize]).collect()
}

/// For each slot of `from`, the slot of `to` with the same name, or else the one at the same place.
fn counterparts(from: &[MaterialPrint], to: &[MaterialPrint]) -> Vec<Option<usize>> {
    let named: FxHashMap<_, _> = to.iter().enumerate().map(|(slot, print)| (print.name, slot)).collect();
    let slots = from.iter().enumerate().map(|(slot, print)| match to.get(slot) {
        Some(opposite) if opposite.name == print.name => Some(slot),
        _ => named.get(&print.name).copied().or((from.len() == to.len()).then_some(slot)),
    });
    slots.collect()
}
