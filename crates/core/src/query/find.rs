//! Running a query on a scene.

use std::sync::Arc;

use anyhow::anyhow;
use rustc_hash::FxHashMap;

use super::pattern::push_folded;
use super::{Alternative, Comparison, Pattern, Query, Term, Test, fold, paths, shapes};
use crate::asset::{Material, Shape};
use crate::component::{Properties, PropertyUnits};
use crate::document::Document;
use crate::node_kind::NodeKind;
use crate::scene::{IdSet, NodeId, NodeView, Revision, Scene};
use crate::text::counted;

#[derive(Default)]
pub struct Found {
    /// What the query finds, alternative by alternative, and within each in hierarchy order.
    pub nodes: Vec<NodeId>,
    /// The groups that it would find by their names or properties if they were objects.
    pub groups: Vec<NodeId>,
    /// The alternatives that find nothing.
    pub misses: Vec<String>,
}

type NodesAtPaths<'a> = FxHashMap<&'a str, Vec<NodeId>>;

impl Query {
    /// Takes one walk for all lone paths together, and one for each other alternative.
    pub fn find(&self, document: &Document) -> Found {
        let scene = document.scene();
        let at_paths = paths::nodes_at(scene, self.terms().filter_map(Term::path));
        let (mut found, mut seen) = (Found::default(), IdSet::default());
        for alternative in &self.alternatives {
            let walked;
            let matches = match &alternative.terms[..] {
                [Term { test: Test::Path(path), is_negated: false }] => &at_paths[path.as_str()],
                _ => {
                    walked = alternative.walk(document, &at_paths, &mut found.groups);
                    &walked
                }
            };
            let kept = alternative.kept(matches);
            if kept.is_empty() {
                found.misses.push(alternative.text.clone());
            }
            found.nodes.extend(kept.into_iter().filter(|&id| seen.insert(id)));
        }
        found.groups.retain(|&id| seen.insert(id));
        found
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.alternatives.iter().flat_map(|alternative| &alternative.terms)
    }

    /// For a step that names one node.
    pub fn find_one(&self, document: &Document) -> anyhow::Result<NodeId> {
        match self.find(document).nodes[..] {
            [only] => Ok(only),
            [] => Err(anyhow!("{self} finds nothing.")),
            ref many => Err(anyhow!(
                "{self} finds {}. Give more of the path, or add nth:1.",
                counted(many.len(), "node")
            )),
        }
    }

    /// Whether it has the term `is:hidden`.
    pub fn asks_for_hidden(&self) -> bool {
        self.terms().any(|term| term.test == Test::Hidden && !term.is_negated)
    }

    /// Whether it names the class of a building's rooms, which are hidden at first.
    pub fn asks_for_rooms(&self) -> bool {
        self.terms()
            .any(|term| !term.is_negated && matches!(&term.test, Test::Property(test) if test.names_rooms()))
    }

    /// Whether it has `like:` or `is:double`, which can take seconds.
    pub fn compares_shapes(&self) -> bool {
        self.terms().any(|term| matches!(term.test, Test::Like(_) | Test::Double))
    }

    /// The scene's revision that changes whenever what the query finds may.
    pub fn revision_in(&self, scene: &Scene) -> Revision {
        let follows_placement = self.terms().any(|term| {
            matches!(term.test, Test::Size(_) | Test::Like(_) | Test::Double | Test::Hidden | Test::Locked)
        });
        if follows_placement { scene.settled_revision() } else { scene.names_revision() }
    }
}

impl Term {
    fn path(&self) -> Option<&str> {
        if let Test::Path(path) | Test::Like(path) = &self.test { Some(path) } else { None }
    }
}

impl Alternative {
    fn kept(&self, matches: &[NodeId]) -> Vec<NodeId> {
        let Some(ranges) = &self.nth else { return matches.to_vec() };
        let slices =
            ranges.iter().filter_map(|range| matches.get(range.start() - 1..matches.len().min(*range.end())));
        slices.flatten().copied().collect()
    }

    /// Returns the matches, and adds the groups that match by name to `named_groups`.
    fn walk(
        &self,
        document: &Document,
        at_paths: &NodesAtPaths,
        named_groups: &mut Vec<NodeId>,
    ) -> Vec<NodeId> {
        let scene = document.scene();
        let asks =
            |wanted: fn(&Test) -> bool| self.terms.iter().any(|term| !term.is_negated && wanted(&term.test));
        let finds_groups = asks(|test| matches!(test, Test::Path(_) | Test::Kind(_)));
        let names_groups = self.nth.is_none()
            && asks(|test| matches!(test, Test::NameOrMaterial(_) | Test::Name(_) | Test::Property(_)));
        let mut testers: Vec<_> =
            self.terms.iter().map(|term| Tester::new(term, document, at_paths)).collect();
        // The dearest test comes last, so that the others can spare it.
        testers.sort_by_key(|tester| matches!(tester.term.test, Test::Size(_)));

        let finds_assemblies = asks(|test| matches!(test, Test::Property(_)));
        let is_assembly = |id| crate::building::node_is(scene, id, Properties::is_element);

        let (mut matches, mut name) = (Vec::new(), String::new());
        scene.walk_nodes(|node| {
            name.clear();
            push_folded(&mut name, node.name);
            let holds = testers.iter_mut().all(|tester| tester.passes(node, &name) != tester.term.is_negated);
            if holds && (node.shape.is_some() || finds_groups) {
                matches.push(node.id);
            } else if holds && finds_assemblies && is_assembly(node.id) {
                // It stands for its parts, which must not count again.
                matches.push(node.id);
                return false;
            } else if holds && names_groups {
                named_groups.push(node.id);
            }
            if node.has_children {
                testers.iter_mut().for_each(|tester| tester.enter(node, &name));
            }
            true
        });
        matches
    }
}

/// A term, with what it remembers during a walk.
struct Tester<'a> {
    term: &'a Term,
    /// For terms whose matches are worked out before the walk.
    found: IdSet,
    /// For `under:`, whether the nodes at each depth are now inside such a group.
    is_under: Vec<bool>,
    material_fits: FxHashMap<*const Material, bool>,
}

impl<'a> Tester<'a> {
    fn new(term: &'a Term, document: &Document, at_paths: &NodesAtPaths) -> Self {
        let (scene, mut found) = (document.scene(), IdSet::default());
        match &term.test {
            Test::Path(path) => found = at_paths[path.as_str()].iter().copied().collect(),
            Test::Like(path) => found = shapes::like(scene, &at_paths[path.as_str()]),
            Test::Double => found = shapes::doubles(scene),
            Test::Kind(kind) => {
                let joints = scene.joints();
                let is_of_kind = |&id: &NodeId| NodeKind::of(scene, id, &joints) == *kind;
                found = scene.nodes().into_iter().filter(is_of_kind).collect();
            }
            Test::Property(test) => scene.for_components(|id, properties, _| {
                if test.holds(properties, &|set, name| scale_of(document, id, set, name)) {
                    found.insert(id);
                }
            }),
            _ => {}
        }
        Self { term, found, is_under: vec![false], material_fits: FxHashMap::default() }
    }

    /// Call before the node's children are tested.
    fn enter(&mut self, node: NodeView, name: &str) {
        if let Test::Under(group) = &self.term.test {
            let depth = node.depth as usize;
            self.is_under.truncate(depth + 1);
            self.is_under.push(self.is_under[depth] || group == name);
        }
    }

    fn passes(&mut self, node: NodeView, name: &str) -> bool {
        match &self.term.test {
            Test::Any => true,
            Test::NameOrMaterial(pattern) => pattern.fits(name) || self.has_material(node.shape, pattern),
            Test::Name(pattern) => pattern.fits(name),
            Test::Material(pattern) => self.has_material(node.shape, pattern),
            Test::Under(_) => self.is_under[node.depth as usize],
            Test::Path(_) | Test::Kind(_) | Test::Property(_) | Test::Like(_) | Test::Double => {
                self.found.contains(node.id)
            }
            Test::Triangles(wanted) => {
                node.shape.is_some_and(|shape| wanted.holds(shape.mesh.triangle_count().into()))
            }
            Test::Size(wanted) => node.shape.is_some_and(|shape| has_size(node, shape, *wanted)),
            Test::Hidden => node.placement.flags.hidden,
            Test::Locked => node.placement.flags.locked,
        }
    }

    fn has_material(&mut self, shape: Option<&Shape>, pattern: &Pattern) -> bool {
        let Some(shape) = shape else { return false };
        shape.materials.iter().zip(0..).any(|(material, slot)| {
            let known = self.material_fits.entry(Arc::as_ptr(material));
            *known.or_insert_with(|| pattern.fits(&fold(&material.name)))
                && (shape.materials.len() == 1 || shape.mesh.parts().iter().any(|part| part.material == slot))
        })
    }
}

/// What a node's property is multiplied by to be in the scene's unit.
fn scale_of(document: &Document, id: NodeId, set: &str, name: &str) -> f64 {
    let units = document.scene().component::<PropertyUnits>(id);
    units.map_or(1.0, |units| units.factor_of(set, name, document.metres_per_unit()))
}

/// The box that the scene keeps is loose round a turned object, so it can only rule out a size.
fn has_size(node: NodeView, shape: &Shape, wanted: Comparison) -> bool {
    let loose = node.placement.bounds.size().max_element();
    if loose < wanted.limit || node.placement.world.matrix3 == glam::DMat3::IDENTITY {
        return wanted.holds(loose);
    }
    wanted.holds(shape.mesh.bounds_after(&node.placement.world).size().max_element())
}
