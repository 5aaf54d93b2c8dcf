//! A three-way merge of a file as it was imported, the file as it is now, and the user's scene.
//!
//! `matching` pairs the two versions of the file. Each property of a node then follows the file
//! unless the user has changed it. `baked` spots a file that has the user's edits in it already,
//! and `upgrade` allows for an import that an older Pluck made.

mod baked;
mod candidate;
mod components;
mod matching;
mod materials;
mod nearby;
mod placing;
mod tree;
mod upgrade;
mod version;

pub use candidate::{Candidate, Matcher, Pair};

use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::FxHashMap;

use self::baked::Baked;
use self::matching::Matching;
use self::materials::MaterialMerger;
use self::tree::Draft;
use self::version::Version;
use super::fingerprint::mesh_digests;
use super::{ComponentPrint, Geometry, Item, Model, Node, Source};
use crate::asset::{Image, Material, Mesh, TextureMap};
use crate::component::{Component, Properties};
use crate::geometry::inverse_of;

/// Brings the nodes of `current` that came from `source` up to date with `fresh`, and keeps the
/// user's edits. `fresh` is a new reading of the file, in the same unit and after [`Model::remember_source`].
///
/// Every node of the source gets a new origin. A node that the file didn't change is otherwise as
/// it was, with the same mesh and materials.
pub fn reload(current: &Model, source: &Arc<Source>, mut fresh: Model, matcher: &Matcher) -> Reloaded {
    let fresh_source = fresh.nodes.first().and_then(|node| node.origin.as_ref()).map(|origin| &origin.source);
    if fresh_source.is_none_or(|remembered| remembered.items.len() != fresh.nodes.len()) {
        if fresh.files.0.is_empty() {
            fresh.files.0.push(source.file.clone());
        }
        fresh.remember_source();
    }
    let fresh_source = fresh.nodes.first().and_then(|node| Some(node.origin.as_ref()?.source.clone()));
    let upgraded = (source.readers < Source::READERS).then(|| upgrade::Upgraded::of(current, source, &fresh));
    let (current, old_items) = match &upgraded {
        Some(upgraded) => (&upgraded.current, &upgraded.items),
        None => (current, &source.items),
    };
    let versions = Versions {
        old: Version::of(old_items),
        new: Version::of(fresh_source.as_ref().map_or(&[], |source| &source.items)),
        current,
        fresh: &fresh,
        items: current.nodes.iter().map(|node| item_in(source, node)).collect(),
    };
    let mut matching = Matching::of_unchanged(&versions.old, &versions.new);
    let baked = Baked::find(&versions, source, &mut matching);
    let old_meshes = versions.old_meshes();
    matching.pair_changed(matcher, |side, item| match side {
        0 => old_meshes[item].cloned(),
        _ => fresh.nodes[item].shape.as_ref().map(|shape| shape.mesh.at_rest().clone()),
    });

    let fresh_prints = fresh_source.as_ref().map_or(&[][..], |source| &source.materials);
    let mut merge = Merge {
        materials: MaterialMerger::new(current, &source.materials, fresh_prints),
        digests: versions.digests_at_stake(&matching),
        carried_worlds: versions.carried_worlds(&matching),
        drafts: current.nodes.iter().enumerate().map(|(index, node)| Draft::kept(index, node)).collect(),
        holders: vec![Vec::new(); fresh.nodes.len()],
        report: Reloaded::default(),
        versions: &versions,
        matching: &matching,
        baked: &baked,
    };
    (0..current.nodes.len()).for_each(|node| merge.update(node));
    merge.follow_hierarchy();
    merge.follow_materials_of_pieces();
    merge.merge_components();
    merge.note_outdated_fits();
    merge.note_changes_to_deleted();
    merge.finish()
}

/// The outcome of [`reload()`].
#[derive(Clone, Debug, Default)]
pub struct Reloaded {
    /// The whole new scene, with the problems of the new reading.
    pub model: Model,
    /// For each node of `model`, its index in the scene before, or `None` if it is new.
    pub kept: Vec<Option<usize>>,
    /// What the user should look at, each as `name: reason`.
    pub doubtful: Vec<String>,
}

impl Reloaded {
    /// A scene to which nothing has happened yet.
    pub fn unchanged(model: Model) -> Self {
        Self { kept: (0..model.nodes.len()).map(Some).collect(), model, ..Self::default() }
    }

    /// This reload, and then a reload of its scene, as one.
    pub fn then(mut self, mut next: Self) -> Self {
        let places: FxHashMap<_, _> =
            next.kept.iter().zip(0..).filter_map(|(old, new)| Some(((*old)?, new))).collect();
        for problem in &mut self.model.problems {
            problem.node = problem.node.and_then(|node| places.get(&node).copied());
        }
        self.model.problems.append(&mut next.model.problems);
        self.doubtful.append(&mut next.doubtful);
        let kept = next.kept.iter().map(|kept| self.kept[(*kept)?]).collect();
        Self { model: Model { problems: self.model.problems, ..next.model }, kept, ..self }
    }

    /// Puts `new` in the place of each image that follows the same file.
    pub fn replace_image(&mut self, new: &Arc<Image>) {
        let path_of = |image: &Image| image.file().map(|file| file.path.clone());
        let is_old =
            |map: &TextureMap| map.image.as_ref().is_some_and(|image| path_of(image) == path_of(new));
        let mut replacements = FxHashMap::default();
        for node in &mut self.model.nodes {
            let materials = node.shape.iter_mut().flat_map(|shape| &mut shape.materials);
            for material in materials.filter(|material| material.maps.iter().any(is_old)) {
                // The old one is held, so that its address is not used again.
                let (_, replaced) = replacements.entry(Arc::as_ptr(material)).or_insert_with(|| {
                    let mut replaced = Material::clone(material);
                    replaced.change_with_variants(|replaced| {
                        for map in replaced.maps.iter_mut().filter(|map| is_old(map)) {
                            map.image = Some(new.clone());
                        }
                    });
                    (material.clone(), Arc::new(replaced))
                });
                *material = replaced.clone();
            }
        }
    }
}

fn item_in(source: &Source, node: &Node) -> Option<usize> {
    node.origin.as_ref().filter(|origin| *origin.source == *source).map(|origin| origin.item as usize)
}

/// The three things that are merged.
struct Versions<'a> {
    old: Version<'a>,
    new: Version<'a>,
    current: &'a Model,
    fresh: &'a Model,
    /// For each current node, the old item that it stands for.
    items: Vec<Option<usize>>,
}

impl Versions<'_> {
    /// For each old item, its mesh, if the scene still has that as it was read.
    fn old_meshes(&self) -> Vec<Option<&Arc<Mesh>>> {
        let mut meshes = vec![None; self.old.items.len()];
        for (node, item) in self.current.nodes.iter().zip(&self.items) {
            let (Some(shape), &Some(item)) = (&node.shape, item) else { continue };
            let mesh = shape.mesh.at_rest();
            let is_as_read = |geometry: Geometry| {
                geometry.primitives == mesh.primitive_count() && geometry.bounds == mesh.bounds()
            };
            if self.old.items[item].geometry.is_some_and(is_as_read) {
                meshes[item] = Some(mesh);
            }
        }
        meshes
    }

    /// Where each old item is in the new file. One that is gone is carried along by its parent.
    fn carried_worlds(&self, matching: &Matching) -> Vec<DAffine3> {
        let mut worlds: Vec<DAffine3> = Vec::with_capacity(self.old.items.len());
        for (item, heir) in self.old.items.iter().zip(&matching.new_of) {
            let carried = item.parent().map_or(item.local(), |parent| worlds[parent] * item.local());
            worlds.push(heir.map_or(carried, |heir| self.new.worlds[heir]));
        }
        worlds
    }

    /// The digests of the meshes that the reload could replace or remove, by address.
    fn digests_at_stake(&self, matching: &Matching) -> FxHashMap<usize, u64> {
        let is_replaced = |old: usize| {
            matching.new_of[old]
                .is_none_or(|new| self.new.items[new].digest() != self.old.items[old].digest())
        };
        let at_stake =
            self.current.nodes.iter().zip(&self.items).filter(|(_, item)| item.is_some_and(is_replaced));
        mesh_digests(at_stake.flat_map(|(node, _)| &node.shape).map(|shape| &shape.mesh))
    }
}

/// The new scene while it is being made.
struct Merge<'a> {
    versions: &'a Versions<'a>,
    matching: &'a Matching<'a>,
    baked: &'a Baked,
    materials: MaterialMerger<'a>,
    digests: FxHashMap<usize, u64>,
    carried_worlds: Vec<DAffine3>,
    /// The current nodes, in their order, and then the added ones.
    drafts: Vec<Draft>,
    /// For each new item, the drafts that stand for it: none if the user deleted it.
    holders: Vec<Vec<usize>>,
    report: Reloaded,
}

impl Merge<'_> {
    fn update(&mut self, node: usize) {
        let old = self.versions.items[node];
        match (self.baked.adopted.get(&node), old) {
            (Some(&new), _) => self.take_as_stated(node, old, new),
            (None, None) => {}
            (None, Some(old)) => match self.matching.new_of[old] {
                None => self.remove(node, old),
                Some(new) if !self.baked.holds_edits(self.versions, node, old, new) => {
                    self.follow(node, old, new)
                }
                Some(new) if self.baked.has_adopted(new) || !self.holders[new].is_empty() => {
                    self.keep_apart(node, "the file holds another copy of it, so this one is left as it was");
                }
                Some(new) => {
                    let reason = "the file seems to hold your edits already, so it is where the file puts it";
                    self.doubt(node, reason);
                    self.take_as_stated(node, Some(old), new);
                }
            },
        }
    }

    /// The usual case: what the file changed is applied, under the user's edits.
    fn follow(&mut self, node: usize, old: usize, new: usize) {
        let versions = self.versions;
        let (before, was, now) =
            (&versions.current.nodes[node], &versions.old.items[old], &versions.new.items[new]);
        let replaced = was.digest() != now.digest();
        let conflict = replaced && self.is_reshaped(node, old);
        let stated = &versions.fresh.nodes[new];
        let shape = if replaced && !conflict {
            stated.shape.as_ref().map(|shape| self.materials.new_shape(shape, before, Some(was), now))
        } else {
            before.shape.as_ref().map(|shape| self.materials.kept_shape(shape, stated, was, now))
        };
        let local = with_edits(before.local, was.local(), self.stated_under_old_parent(old, new));
        let is_edited = before.local != was.local() || before.name != was.name || before.hidden;
        if conflict {
            self.doubt(node, "its mesh was edited here and has changed in the file; yours is kept");
        } else if is_edited && may_be_another_copy(was, now) {
            let reason = "it has another place and other properties in the file, and may be another copy";
            self.doubt(node, reason);
        } else if self.matching.doubtful[new] {
            self.doubt(node, &format!("it is taken to be {} in the file", now.name));
        }
        let draft = &mut self.drafts[node];
        draft.node.shape = shape;
        draft.node.local = local;
        if self.baked.is_found && now.geometry.is_none() && self.holders[new].is_empty() {
            // The group's edits are in the file's coordinates now, and must not reach later additions.
            draft.world = Some(versions.new.worlds[new]);
        }
        self.link(node, Some(old), new);
    }

    /// The file's geometry at the file's place, since both include the user's edits.
    fn take_as_stated(&mut self, node: usize, old: Option<usize>, new: usize) {
        let versions = self.versions;
        let (before, was) = (&versions.current.nodes[node], old.map(|old| &versions.old.items[old]));
        let stated = versions.fresh.nodes[new].shape.as_ref();
        let now = &versions.new.items[new];
        self.drafts[node].node.shape = stated.map(|shape| self.materials.new_shape(shape, before, was, now));
        self.drafts[node].world = Some(versions.new.worlds[new]);
        self.link(node, old, new);
    }

    fn link(&mut self, node: usize, old: Option<usize>, new: usize) {
        let (draft, stated) = (&mut self.drafts[node].node, &self.versions.fresh.nodes[new]);
        if old.is_some_and(|old| self.versions.old.items[old].name == draft.name) {
            draft.name = stated.name.clone();
        }
        draft.origin = stated.origin.clone();
        self.holders[new].push(node);
    }

    fn remove(&mut self, node: usize, old: usize) {
        if self.baked.is_found && self.baked.hidden[node] {
            // An export leaves hidden objects out, which is no reason to lose them.
            self.drafts[node].node.origin = None;
        } else if self.is_reshaped(node, old) {
            self.keep_apart(node, "it is gone from the file, but its mesh was edited here, so it is kept");
        } else {
            let draft = &mut self.drafts[node];
            draft.node.shape = None;
            draft.node.origin = None;
            draft.is_removed = true;
        }
    }

    fn keep_apart(&mut self, node: usize, reason: &str) {
        self.drafts[node].node.origin = None;
        self.doubt(node, reason);
    }

    fn doubt(&mut self, node: usize, reason: &str) {
        self.report.doubtful.push(format!("{}: {reason}", self.versions.current.nodes[node].name));
    }

    /// Whether the user split, joined or otherwise replaced a mesh that is at stake.
    fn is_reshaped(&self, node: usize, old: usize) -> bool {
        let shape = self.versions.current.nodes[node].shape.as_ref();
        shape.map(|shape| self.digests[&Arc::as_ptr(&shape.mesh).addr()])
            != self.versions.old.items[old].digest()
    }

    /// The new item's transform, relative to the parent that it used to have.
    fn stated_under_old_parent(&self, old: usize, new: usize) -> DAffine3 {
        let (old_parent, now) = (self.versions.old.items[old].parent(), &self.versions.new.items[new]);
        if old_parent.map(|parent| self.matching.new_of[parent]) == now.parent().map(Some) {
            return now.local();
        }
        let parent_world = old_parent.map_or(DAffine3::IDENTITY, |parent| self.carried_worlds[parent]);
        inverse_of(&parent_world).map_or(now.local(), |inverse| inverse * self.versions.new.worlds[new])
    }

    /// Split and joined objects use materials of other items than their own, or have no item.
    fn follow_materials_of_pieces(&mut self) {
        let versions = self.versions;
        let changes = self.materials.changes(versions.fresh, versions.new.items);
        if changes.by_name.is_empty() {
            return;
        }
        let nodes = versions.current.nodes.iter().zip(&versions.items);
        for ((before, item), draft) in nodes.zip(&mut self.drafts) {
            let is_of_another_file = before.origin.is_some() && item.is_none();
            if !is_of_another_file
                && let (Some(current), Some(shape)) = (&before.shape, &mut draft.node.shape)
            {
                self.materials.follow_untouched(current, shape, &changes);
            }
        }
    }

    /// A join deletes all its parts but one, so a change to a deleted item may matter.
    fn note_changes_to_deleted(&mut self) {
        for (new, now) in self.versions.new.items.iter().enumerate() {
            let was = self.matching.old_of[new].map(|old| &self.versions.old.items[old]);
            let is_another =
                |was: &Item| was.digest() != now.digest() || !was.local().abs_diff_eq(now.local(), 1e-9);
            if self.holders[new].is_empty() && was.is_some_and(is_another) {
                let reason =
                    "it has changed or moved in the file, but was deleted or joined here, so it is left out";
                self.report.doubtful.push(format!("{}: {reason}", now.name));
            }
        }
    }

    fn finish(self) -> Reloaded {
        let Versions { current, fresh, .. } = self.versions;
        let (nodes, drafts) = tree::assemble(self.drafts);
        let places: FxHashMap<_, _> = drafts.iter().zip(0..).collect();
        let mut problems = fresh.problems.clone();
        for problem in &mut problems {
            problem.node = problem.node.and_then(|new| places.get(self.holders.get(new)?.first()?).copied());
        }
        let Model { up, viewpoint, metres_per_unit, .. } = **current;
        let mut model = Model { up, viewpoint, metres_per_unit, ..Model::of(nodes) };
        let missing = model.missing_textures();
        problems.retain(|problem| !problem.is_about_a_texture_other_than(&missing));
        model.problems = problems;
        model.pose_meshes();
        Reloaded {
            model,
            kept: drafts.iter().map(|&draft| (draft < current.nodes.len()).then_some(draft)).collect(),
            ..self.report
        }
    }
}

/// Copies of a part have one name and one shape, and often only a property tells them apart.
fn may_be_another_copy(was: &Item, now: &Item) -> bool {
    let properties = |item: &Item| ComponentPrint::find(&item.components, Properties::KEY);
    was.identity.is_none() && was.local() != now.local() && properties(was) != properties(now)
}

/// The transform `now`, with whatever the user did to turn `was` into `edited`.
fn with_edits(edited: DAffine3, was: DAffine3, now: DAffine3) -> DAffine3 {
    if was == now {
        edited
    } else if edited == was {
        now
    } else {
        inverse_of(&was).map_or(edited, |inverse| edited * inverse * now)
    }
}
