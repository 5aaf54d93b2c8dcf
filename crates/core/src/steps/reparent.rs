//! Moving nodes in the hierarchy.

use crate::query::Query;
use crate::step::prelude::*;

pub struct Reparent {
    /// `None` for the top of the hierarchy.
    pub parent: Option<Query>,
    /// `None` for the end of the children.
    pub before: Option<Query>,
}

pub(super) const FORMS: &[Form] = &[Form::new("reparent PATH|top [before PATH]", parse)
    .summary("Move the selection in the hierarchy, but not in the world")
    .example("reparent path:Cafe/Table")];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let mut target = words.until(&["before"]);
    let is_top = target.len() == 1 && target.keyword("top");
    let parent = if is_top { None } else { Some(target.node()?) };
    Ok(Reparent { parent, before: words.after("before", Arguments::node)? }.into())
}

impl Operation for Reparent {
    fn line(&self) -> String {
        let parent = self.parent.as_ref().map_or("top".into(), ToString::to_string);
        format!("reparent {parent}{}", optional("before ", self.before.as_ref()))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let find =
            |query: &Option<Query>| query.as_ref().map(|query| query.find_one(target.document)).transpose();
        let (parent, before) = (find(&self.parent)?, find(&self.before)?);
        ensure!(
            before.is_none_or(|id| target.scene().parent(id) == parent),
            "The node after \"before\" is not a child of the new parent."
        );
        Ok(Effect::edit(target.document.plan_reparent(target.nodes.to_vec(), parent, before)?))
    }
}
