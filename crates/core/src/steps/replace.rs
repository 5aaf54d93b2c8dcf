//! Putting a copy of something in place of each selected node.

use glam::DQuat;

use crate::geometry::Trs;
use crate::model::Model;
use crate::query::Query;
use crate::scene::Scene;
use crate::step::placing::{check_memory, denoised, subtree_bounds};
use crate::step::prelude::*;

pub struct Replace {
    /// Without a query, it is what was copied.
    pub by: Option<Query>,
    pub up: Option<UpAxis>,
}

pub(super) const FORMS: &[Form] = &[Form::new("replace [y-up|z-up] [PATH]", parse)
    .summary("Put a copy of that node, or of what was copied, in place of each selected one")
    .example("replace path:Kit/Lamp")
    .menu(&[MenuItem::new(Menu::Repeat, "Replace with the copy", "replace {up}")
        .hint("First copy the replacement; then select what it replaces")])];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let up = words.optional_choice(&UP_AXES);
    Ok(Replace { by: words.if_any(Arguments::node)?, up }.into())
}

impl Operation for Replace {
    fn line(&self) -> String {
        format!("replace{}{}", up_name(self.up), optional("", self.by.as_ref()))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Selected).pace(Pace::SlowIfMany("Replacing"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let (scene, tops) = (target.scene(), target.document.selected_tops());
        let model = match &self.by {
            Some(query) => scene.copy(&[query.find_one(target.document)?]),
            None => target.pastable()?,
        };
        check_memory(model.nodes.len().saturating_mul(tops.len()))?;
        let places = places(scene, &tops, &model, target.up(self.up));
        Ok(Effect::edit(target.document.plan_replace(model, places)?))
    }

    fn uses_the_copy(&self) -> bool {
        self.by.is_none()
    }
}

/// Each copy keeps its own size. It takes the turn of the node that it replaces, and that node's pivot
/// if both have one of their own, or else the middle of its foot.
fn places(scene: &Scene, targets: &[NodeId], model: &Model, up: UpAxis) -> Vec<(NodeId, DAffine3)> {
    let document = Document::new(model.clone());
    let source = Stance::of(document.scene(), &document.scene().children(None), up);
    let place = |&id: &NodeId| {
        let target = Stance::of(scene, &[id], up);
        let mut turn = target.turn * source.turn.inverse();
        if target.file != source.file {
            // One file may have been stood upright as it came in, and the other not.
            let about_up = up.unit() * turn.xyz().dot(up.unit());
            let heading = about_up.extend(turn.w).try_normalize();
            turn = heading.map_or(DQuat::IDENTITY, DQuat::from_vec4);
        }
        let (from, to) = source.pivot.zip(target.pivot).unwrap_or((source.foot, target.foot));
        let linear = denoised(DMat3::from_quat(turn));
        (id, DAffine3::from_mat3_translation(linear, to - linear * from))
    };
    targets.iter().map(place).collect()
}

/// How some nodes stand in the world.
struct Stance {
    turn: DQuat,
    foot: DVec3,
    pivot: Option<DVec3>,
    file: Option<std::path::PathBuf>,
}

impl Stance {
    fn of(scene: &Scene, nodes: &[NodeId], up: UpAxis) -> Self {
        let bounds = subtree_bounds(scene, nodes);
        let foot = bounds.center() - up.unit() * bounds.size() / 2.0;
        let &[id] = nodes else { return Self { turn: DQuat::IDENTITY, foot, pivot: None, file: None } };
        let parts = Trs::of(&scene.placement(id).world, scene.pivot(id));
        Self {
            turn: parts.rotation(),
            foot,
            pivot: scene.has_own_pivot(id).then_some(parts.position),
            file: scene.origin(id).map(|origin| origin.source().path().to_owned()),
        }
    }
}
