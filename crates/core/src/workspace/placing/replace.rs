//! Where a replacement goes so that it stands as the old node did.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::{denoised, subtree_bounds};
use crate::camera::UpAxis;
use crate::document::{Command, Document};
use crate::geometry::Trs;
use crate::model::Model;
use crate::scene::{NodeId, Scene};

/// Each copy keeps its own size. It takes the turn of the node that it replaces, and that node's pivot
/// if both have one of their own, or else the middle of its foot.
pub(super) fn command(scene: &Scene, targets: &[NodeId], model: Model, up: UpAxis) -> Command {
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
    Command::Replace(model, targets.iter().map(place).collect())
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
