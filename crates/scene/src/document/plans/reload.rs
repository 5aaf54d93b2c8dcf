//! Turns the scene that a reload should give into the difference from the scene as it is.

use std::path::{PathBuf, absolute};
use std::sync::Arc;

use pluck_model::model::{Model, Reloaded};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Plan, Planned, fresh_ids};
use crate::document::{Document, SceneProblem};
use crate::scene::{Edit, IdSet, NodeId, Record, Slot};

impl Document {
    /// Takes on what [`reload`](pluck_model::model::reload()) has made of this scene and `files`.
    pub fn plan_reload(&self, mut reloaded: Reloaded, files: &[PathBuf]) -> Planned {
        let scene = self.scene();
        let old_ids = scene.nodes();
        let mut fresh_id = fresh_ids(scene);
        let ids: Vec<_> = reloaded
            .kept
            .iter()
            .map(|kept| kept.map_or_else(&mut fresh_id, |index| old_ids[index]))
            .collect();
        let surviving: IdSet = ids.iter().copied().collect();
        reloaded.model.assign_ids(ids.iter().copied());
        let problems = problems_after(self, &reloaded.model, &ids, files);

        let mut families = FxHashMap::<Option<NodeId>, Vec<NodeId>>::default();
        let (mut locals, mut names, mut flags, mut shapes, mut origins) =
            (vec![], vec![], vec![], vec![], vec![]);
        let (mut spawned, mut components) = (Vec::new(), Vec::new());
        let kept: Vec<_> = ids.iter().copied().filter(|&id| scene.contains(id)).collect();
        let mut old_records = scene.records(&kept).into_iter();
        for (node, &id) in reloaded.model.nodes.into_iter().zip(&ids) {
            families.entry(node.parent.map(|parent| ids[parent])).or_default().push(id);
            let new = Record::of(node, id, None);
            if !scene.contains(id) {
                spawned.push(new);
                continue;
            }
            let old = old_records.next().expect("there is a record for each node that is kept");
            if new.local != old.local {
                locals.push((id, new.local));
            }
            if new.name != old.name {
                names.push((id, new.name));
            }
            if new.flags != old.flags {
                flags.push((id, new.flags));
            }
            if new.shape != old.shape {
                shapes.push((id, new.shape));
            }
            if new.components != old.components {
                components.push((id, new.components));
            }
            origins.push((id, new.origin));
        }

        // A family that differs at all is taken apart and put together again.
        let (mut detached, mut slots) = (Vec::new(), Vec::new());
        for parent in std::iter::once(None).chain(old_ids.iter().copied().map(Some)) {
            let children = scene.children(parent);
            if families.get(&parent).map_or(&[][..], Vec::as_slice) == &*children {
                families.remove(&parent);
            } else {
                detached.extend_from_slice(&children);
            }
        }
        for (parent, children) in families {
            let parent = parent.unwrap_or(NodeId::ROOT);
            slots.extend(children.into_iter().enumerate().map(|(index, id)| Slot { id, parent, index }));
        }
        let removed = detached.iter().copied().filter(|&id| !surviving.contains(id)).collect();

        let selection = self.selection.ids().iter().copied().filter(|&id| surviving.contains(id)).collect();
        let edits = [
            Edit::Spawn(spawned),
            Edit::Detach(detached),
            Edit::Despawn(removed),
            Edit::Attach(slots),
            Edit::Locals(locals),
            Edit::Names(names),
            Edit::Flags(flags),
            Edit::Shapes(shapes),
            Edit::Origins(origins),
            Edit::Components(components),
        ];
        Ok(Plan { problems: Some(problems), ..self.plan("Reload", edits).selecting(selection) })
    }
}

/// Those of the new reading, and of the others whatever it has not replaced or solved.
fn problems_after(
    document: &Document,
    model: &Model,
    ids: &[NodeId],
    files: &[PathBuf],
) -> Arc<[SceneProblem]> {
    let sources = document.scene().sources();
    let side_files = sources
        .iter()
        .filter(|source| files.contains(&source.file.path))
        .flat_map(|source| source.side_files());
    let in_new_problems = model.problems.iter().map(|problem| &*problem.file);
    let read_again: FxHashSet<_> = side_files
        .chain(in_new_problems)
        .chain(files.iter().map(PathBuf::as_path))
        .flat_map(absolute)
        .collect();
    let missing = model.missing_textures();
    let old = document.problems().iter().filter(|SceneProblem { problem, .. }| {
        !absolute(&problem.file).is_ok_and(|file| read_again.contains(&file))
            && !problem.is_about_a_texture_other_than(&missing)
    });
    let new = model.problems.iter().map(|problem| SceneProblem {
        node: problem.node.and_then(|node| ids.get(node).copied()),
        problem: problem.clone(),
    });
    old.cloned().chain(new).collect()
}
