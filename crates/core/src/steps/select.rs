//! Selecting what a query finds, or the users of a material.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::query::{Found, Query};
use crate::step::MaterialName;
use crate::step::prelude::*;

pub struct SelectFound(pub Query);

pub struct SelectUsers(pub MaterialName);

pub(super) const FORMS: &[Form] = &[
    Form::new("select QUERY", |words| Ok(SelectFound(words.query()?).into()))
        .summary("Replace the selection")
        .example("select material:glass size<2")
        .menu(&[MenuItem::new(Menu::Select, "Doubles", "select is:double")
            .hint("Objects that lie exactly on another. The first of each is left out")]),
    Form::new("select-users MATERIAL [id:ID]", |words| Ok(SelectUsers(words.material()?).into()))
        .summary("Select the objects that use exactly this material")
        .example("select-users oak"),
];

impl Operation for SelectFound {
    fn line(&self) -> String {
        format!("select {}", self.0)
    }

    fn rules(&self) -> Rules {
        let pace = if self.0.compares_shapes() { Pace::Slow("Comparing shapes") } else { Pace::Quick };
        Rules::new(Needs::Nothing, Locks::Allowed).pace(pace)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        const LISTED: usize = 5;
        let Found { nodes, misses, .. } = self.0.find(target.document);
        ensure!(!nodes.is_empty(), "The query finds nothing.");
        let effect = Effect::select(nodes).report(Outcome::Selected);
        let missed = match misses.split_at_checked(LISTED) {
            _ if misses.is_empty() => return Ok(effect),
            Some((listed, others @ [_, ..])) => format!("{} and {} more", listed.join(", "), others.len()),
            _ => misses.join(", "),
        };
        Ok(effect.report(Outcome::Warning(format!("Nothing was found for {missed}."))))
    }
}

impl Operation for SelectUsers {
    fn line(&self) -> String {
        format!("select-users {}", self.0)
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let wanted: FxHashSet<_> = self.0.all_in(target.scene())?.iter().map(Arc::as_ptr).collect();
        let users = target.scene().objects_where(target.scene().nodes(), |shape, _| {
            shape.mesh.parts().iter().any(|part| wanted.contains(&Arc::as_ptr(shape.material(part.material))))
        });
        Ok(Effect::select(users).report(Outcome::Selected))
    }
}
