//! Turns `o`, `g` and nesting comments into a hierarchy. `docs/reference/formats.md` has the table.
//!
//! An `o` with a single `g` name is one object, and an unnamed `g` returns to the default group. Groups are
//! paths only under a header comment that names SketchUp. An `o` right after a nesting comment is that node.

use std::ops::Range;
use std::sync::Arc;

use pluck_model::model::Node;
use rustc_hash::FxHashMap;

use super::pool::Span;
use crate::read::SourceFile;
use crate::read::charset::Charset;

const ROOT: u32 = 0;
/// Far deeper than anyone nests groups, and it bounds what one line can cost.
const MAX_PATH_STEPS: usize = 256;

/// Every name that the file mentions is a "part". Those that get geometry become nodes.
pub(super) struct Outline {
    /// A part comes after its parent.
    parts: Vec<Part>,
    name_bytes: Vec<u8>,
    /// By parent and name.
    groups: FxHashMap<(u32, Vec<u8>), u32>,
    /// The latest `o`, or the root.
    object: u32,
    current: u32,
    /// The latest nesting comment of each depth.
    lineage: Vec<u32>,
    /// The number of positions at a nesting comment whose `o` line may still come.
    awaited_object: Option<u32>,
    groups_are_paths: bool,
    saw_a_name: bool,
    geometry_came_first: bool,
}

struct Part {
    parent: u32,
    name: Range<usize>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Root,
    Object,
    Nested,
    Group,
}

impl Default for Outline {
    fn default() -> Self {
        Self {
            parts: [Kind::Root, Kind::Group].map(|kind| Part { parent: ROOT, name: 0..0, kind }).into(),
            name_bytes: Vec::new(),
            groups: FxHashMap::default(),
            object: ROOT,
            current: Self::DEFAULT_PART,
            lineage: Vec::new(),
            awaited_object: None,
            groups_are_paths: false,
            saw_a_name: false,
            geometry_came_first: false,
        }
    }
}

impl Outline {
    /// Holds the geometry that comes before any name.
    pub(super) const DEFAULT_PART: u32 = 1;

    /// The part that new geometry goes to.
    pub(super) fn current(&self) -> u32 {
        self.current
    }

    pub(super) fn part_count(&self) -> usize {
        self.parts.len()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &[u8]> {
        let telling = if self.name_bytes.is_ascii() { &[] } else { &self.parts[..] };
        telling.iter().map(|part| &self.name_bytes[part.name.clone()])
    }

    /// SketchUp lists an object and then its ancestors on each `g` line.
    pub(super) fn read_groups_as_paths(&mut self) {
        self.groups_are_paths = true;
    }

    pub(super) fn note_geometry(&mut self) {
        self.geometry_came_first |= !self.saw_a_name;
        self.awaited_object = None;
    }

    pub(super) fn start_object(&mut self, name: &[u8], positions: u32) {
        if self.awaited_object.take() != Some(positions) {
            self.object = self.add(ROOT, name, Kind::Object);
        }
        self.current = self.object;
    }

    pub(super) fn start_nested(&mut self, depth: u32, name: &[u8], positions: u32) {
        self.lineage.truncate(depth as usize - 1);
        self.object = self.add(self.lineage.last().copied().unwrap_or(ROOT), name, Kind::Nested);
        self.lineage.push(self.object);
        self.current = self.object;
        self.awaited_object = Some(positions);
    }

    pub(super) fn start_group(&mut self, name: &[u8]) {
        self.saw_a_name = true;
        self.current = if name.is_empty() && self.object != ROOT {
            self.object
        } else if name.is_empty() && self.geometry_came_first {
            Self::DEFAULT_PART
        } else if self.groups_are_paths && !name.is_empty() {
            let steps = name.rsplit(u8::is_ascii_whitespace).filter(|step| !step.is_empty());
            steps.take(MAX_PATH_STEPS).fold(self.object, |parent, step| self.group(parent, step))
        } else {
            self.group(self.object, name)
        };
    }

    fn group(&mut self, parent: u32, name: &[u8]) -> u32 {
        let fresh = self.parts.len() as u32;
        let part = *self.groups.entry((parent, name.to_vec())).or_insert(fresh);
        if part == fresh { self.add(parent, name, Kind::Group) } else { part }
    }

    fn add(&mut self, parent: u32, name: &[u8], kind: Kind) -> u32 {
        self.saw_a_name = true;
        self.parts.push(Part {
            parent,
            name: self.name_bytes.len()..self.name_bytes.len() + name.len(),
            kind,
        });
        self.name_bytes.extend_from_slice(name);
        self.parts.len() as u32 - 1
    }

    /// The nodes in hierarchy order, without shapes, and the node that each part went to.
    pub(super) fn into_nodes(
        self,
        spans: &[Span],
        source: &SourceFile,
        charset: Charset,
    ) -> (Vec<Node>, Vec<Option<u32>>) {
        let sizes = self.subtree_sizes(spans);
        // A child's place is the next free one within its parent's stretch of the list.
        let mut node_of_part = vec![None; self.parts.len()];
        let mut next_free = vec![0; self.parts.len()];
        let mut part_of_node = vec![ROOT; sizes[ROOT as usize].unwrap_or(1) as usize];
        node_of_part[0] = Some(0);
        next_free[0] = 1;
        for (index, part) in self.parts.iter().enumerate().skip(1) {
            let parent = part.parent as usize;
            match sizes[index] {
                None => {}
                Some(0) => node_of_part[index] = node_of_part[parent],
                Some(size) => {
                    let node = next_free[parent];
                    node_of_part[index] = Some(node);
                    part_of_node[node as usize] = index as u32;
                    next_free[parent] = node + size;
                    next_free[index] = node + 1;
                }
            }
        }
        let nodes = part_of_node.iter().enumerate().map(|(node, &index)| {
            let part = &self.parts[index as usize];
            let name: Arc<str> = match &self.name_bytes[part.name.clone()] {
                _ if index == ROOT => return Node::new(source.name(), None, None),
                _ if index == Self::DEFAULT_PART => source.stem().into(),
                [] if part.kind != Kind::Nested => format!("Object {node}").into(),
                name => charset.decode(name).into(),
            };
            Node::new(name, node_of_part[part.parent as usize].map(|parent| parent as usize), None)
        });
        (nodes.collect(), node_of_part)
    }

    /// How many nodes each part makes with its descendants: `None` if it has no geometry, and 0
    /// for the only group of an object, which merges into the object.
    fn subtree_sizes(&self, spans: &[Span]) -> Vec<Option<u32>> {
        let mut sizes = vec![None; self.parts.len()];
        spans.iter().for_each(|span| sizes[span.part as usize] = Some(1));
        // For each part: how many nodes its groups make, and one of those groups.
        let mut groups = vec![(0, 0); self.parts.len()];
        for (index, part) in self.parts.iter().enumerate().skip(1).rev() {
            let Some(mut size) = sizes[index] else { continue };
            if let (Kind::Object | Kind::Nested, (1, only)) = (part.kind, groups[index]) {
                size -= 1;
                sizes[index] = Some(size);
                sizes[only as usize] = Some(0);
            }
            let parent = part.parent as usize;
            *sizes[parent].get_or_insert(1) += size;
            if part.kind == Kind::Group {
                groups[parent] = (groups[parent].0 + size, index as u32);
            }
        }
        sizes
    }
}
