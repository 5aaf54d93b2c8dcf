//! Writing a query that finds given nodes, for what was picked by mouse.

use rustc_hash::FxHashMap;

use super::fold;
use super::paths::{TOP_LEVEL, nodes_at};
use crate::scene::{NodeId, Scene};
use crate::syntax::quote;

/// A path has at most this many names, so that a very deep hierarchy doesn't give very long ones.
const MAX_NAMES: usize = 8;

/// A path, and the nodes that have it.
struct Group {
    path: String,
    members: Vec<NodeId>,
}

/// A query that finds exactly `ids`, with the last of them last. `ids` is not empty.
///
/// Paths leave out the imported file's name where they can, so that they hold for its next export.
/// Nodes that share a whole path are told apart by `nth:`.
pub fn describe(scene: &Scene, ids: &[NodeId]) -> String {
    let mut paths: Vec<_> = ids.iter().map(|&id| short_path(scene, id)).collect();
    if scene.children(None).len() > 1 {
        lengthen_where_that_helps(scene, ids, &mut paths);
    }
    let folded: Vec<_> = paths.iter().map(|path| fold(path)).collect();
    let at_paths = nodes_at(scene, folded.iter().map(String::as_str));

    let (mut groups, mut places) = (Vec::<(Group, &str)>::new(), FxHashMap::default());
    for (index, (path, &id)) in paths.into_iter().zip(ids).enumerate() {
        let is_last = index + 1 == ids.len();
        let place =
            if is_last { groups.len() } else { *places.entry(&folded[index]).or_insert(groups.len()) };
        if place == groups.len() {
            groups.push((Group { path, members: Vec::new() }, &folded[index]));
        }
        groups[place].0.members.push(id);
    }
    let alternatives: Vec<_> =
        groups.into_iter().map(|(group, folded)| group.text(&at_paths[folded])).collect();
    alternatives.join(" or ")
}

/// The names from the node upwards, in the order of a path, and whether they reach the top.
fn last_names(scene: &Scene, id: NodeId) -> (Vec<std::sync::Arc<str>>, bool) {
    let mut lineage = scene.self_and_ancestors(id);
    let mut names: Vec<_> = lineage.by_ref().take(MAX_NAMES).map(|id| scene.name(id)).collect();
    names.reverse();
    (names, lineage.next().is_none())
}

fn short_path(scene: &Scene, id: NodeId) -> String {
    let (names, reach_the_top) = last_names(scene, id);
    let below_the_top = names[usize::from(reach_the_top)..].join("/");
    if names.len() == 1 && scene.children(None).len() == 1 {
        TOP_LEVEL.into()
    } else if names.len() == 1 || below_the_top == TOP_LEVEL {
        format!("/{}", names.join("/"))
    } else {
        below_the_top
    }
}

/// Gives a node its path from the top if the short one also finds nodes of other imports.
fn lengthen_where_that_helps(scene: &Scene, ids: &[NodeId], paths: &mut [String]) {
    let folded: Vec<_> = paths.iter().map(|path| fold(path)).collect();
    let at_paths = nodes_at(scene, folded.iter().map(String::as_str));
    for ((path, folded), &id) in paths.iter_mut().zip(&folded).zip(ids) {
        if at_paths[folded.as_str()].len() > 1
            && let (names, true) = last_names(scene, id)
        {
            *path = format!("/{}", names.join("/"));
        }
    }
}

impl Group {
    /// `matches` is all that the path finds.
    fn text(mut self, matches: &[NodeId]) -> String {
        let term = format!("path:{}", quote(&self.path));
        if self.members.len() == matches.len() {
            return term;
        }
        self.members.sort_unstable();
        let is_member = |id| self.members.binary_search(id).is_ok();
        let places: Vec<usize> =
            matches.iter().zip(1..).filter(|(id, _)| is_member(id)).map(|(_, place)| place).collect();
        let runs = places.chunk_by(|place, next| place + 1 == *next).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
        format!("{term} nth:{}", runs.collect::<Vec<_>>().join(","))
    }
}
