//! Finding nodes by the ends of their paths, for any number of paths in one walk.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::push_folded;
use crate::scene::{NodeId, Scene};

/// The path of every top-level node, whatever its name. Exports often change their file's name.
pub(super) const TOP_LEVEL: &str = "/";

/// For each folded path, the nodes whose path ends so, in hierarchy order. A path is made of whole
/// names, and a slash in front ties it to the top.
pub(super) fn nodes_at<'a>(
    scene: &Scene,
    paths: impl Iterator<Item = &'a str>,
) -> FxHashMap<&'a str, Vec<NodeId>> {
    let mut found: FxHashMap<_, _> = paths.map(|path| (path, Vec::new())).collect();
    let Some(longest) = found.keys().map(|path| path.len()).max() else { return found };
    let last_names: FxHashSet<_> = found.keys().copied().map(last_name).collect();

    // The current node's path with a slash before each name, and where each of those slashes is.
    let (mut path, mut slashes) = (String::new(), Vec::new());
    scene.walk(|id, depth, name, _| {
        path.truncate(slashes.get(depth as usize).copied().unwrap_or(path.len()));
        slashes.truncate(depth as usize);
        slashes.push(path.len());
        path.push('/');
        push_folded(&mut path, name);
        if last_names.contains(last_name(&path)) {
            let starts = slashes.iter().rev().map(|slash| slash + 1).chain([0]);
            for ending in starts.map(|start| &path[start..]).take_while(|ending| ending.len() <= longest) {
                if let Some(nodes) = found.get_mut(ending) {
                    nodes.push(id);
                }
            }
        }
        true
    });
    if let Some(nodes) = found.get_mut(TOP_LEVEL) {
        *nodes = scene.children(None).to_vec();
    }
    found
}

fn last_name(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..]
}
