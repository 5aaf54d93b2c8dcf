//! Which material a prim gets, of those that it and its ancestors bind.

use std::rc::Rc;

use openusd::sdf::Path;
use openusd::usd::{Collection, MembershipQuery, is_collection_api_path};

use super::prim_at::PrimAt;

/// The endings of bindings, by how well their purposes suit a preview.
const PURPOSES: [&str; 3] = [":preview", "", ":full"];

#[derive(Clone)]
pub(super) struct Binding {
    pub material: Path,
    /// Whether it wins over those of descendants.
    pub is_strong: bool,
    /// If it is only for the members of a collection.
    members: Option<Rc<MembershipQuery>>,
}

/// From the top of the stage down. Of one prim's, the weakest comes first.
#[derive(Clone, Default)]
pub(super) struct Bindings(Vec<Binding>);

impl Bindings {
    /// Adds the prim's own.
    pub(super) fn add(&mut self, prim: &PrimAt) {
        let binding = |name: &str, material, members| {
            let is_strong =
                prim.metadata(name, "bindMaterialAs").is_some_and(|rule| rule.starts_with("stronger"));
            Binding { material, is_strong, members }
        };
        if let Some((name, material)) = bound_material(prim) {
            self.0.push(binding(&name, material, None));
        }
        let is_by_collection = |name: &&String| name.starts_with("material:binding:collection:");
        for name in prim.property_names().iter().rev().filter(is_by_collection) {
            let targets = prim.targets(name);
            let collection = targets.iter().find_map(is_collection_api_path);
            let members = collection.and_then(|(owner, name)| {
                Collection::new(owner, name).compute_membership_query(prim.prim.stage()).ok()
            });
            if let Some((members, material)) =
                members.zip(targets.into_iter().find(|path| path.split_property().is_none()))
            {
                self.0.push(binding(name, material, Some(Rc::new(members))));
            }
        }
    }

    pub(super) fn material_of(&self, prim: &Path) -> Option<&Binding> {
        let mut applying = self
            .0
            .iter()
            .filter(|binding| binding.members.as_ref().is_none_or(|members| members.is_path_included(prim)));
        applying.clone().find(|binding| binding.is_strong).or_else(|| applying.next_back())
    }

    /// Whether prims that are alike may get different materials, by their paths.
    pub(super) fn has_collections(&self) -> bool {
        self.0.iter().any(|binding| binding.members.is_some())
    }
}

/// The relationship that binds the prim's own material, and that material.
pub(super) fn bound_material(prim: &PrimAt) -> Option<(String, Path)> {
    let mut stated = PURPOSES.iter().filter_map(|purpose| {
        prim.property_names().iter().find(|name| name.strip_prefix("material:binding") == Some(purpose))
    });
    stated.find_map(|name| Some((name.clone(), prim.targets(name).into_iter().next()?)))
}
