//! What the steps that move, turn, scale and repeat have in common.

use std::fmt::{self, Display, Formatter};

use anyhow::{Context, ensure};
use glam::{DAffine3, DMat3, DVec3};

use super::arguments::{Arguments, Parsed};
use super::print::vector;
use super::{Effect, Target};
use crate::camera::UpAxis;
use crate::document::{Document, Refusal};
use crate::geometry::{Aabb, Trs, about};
use crate::memory;
use crate::objects::bounds_of_subtrees;
use crate::scene::{NodeId, Scene};
use crate::text::grouped;

/// More copies than this are refused before any is worked out.
const MAX_COUNT: u32 = 4_000_000;
/// What a new node takes at the least, from being made until it has been written.
const BYTES_FOR_A_NODE: u64 = 1000;

/// What stays where it is in a turn, a scale or a mirror.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum About {
    /// The centre of the selection's box.
    Centre,
    Point(DVec3),
    /// Each node's own pivot.
    Pivots,
}

impl About {
    pub(crate) fn parse(words: &mut Arguments) -> Parsed<Self> {
        if words.keyword("each") {
            return Ok(Self::Pivots);
        }
        Ok(words.after("about", Arguments::vector)?.map_or(Self::Centre, Self::Point))
    }

    /// Turns, scales or mirrors the selection. `matrix` is given the node whose axes it may follow.
    pub(crate) fn apply(
        self,
        target: &Target,
        label: &'static str,
        matrix: impl Fn(NodeId) -> DMat3,
    ) -> anyhow::Result<Effect> {
        let point = match self {
            Self::Centre => target.centre(),
            Self::Point(point) => point,
            Self::Pivots => {
                let own = |id| (id, about(world_pivot(target.scene(), id), matrix(id)));
                let moves = target.document.selected_tops().into_iter().map(own).collect();
                return Ok(Effect::edit(target.document.plan_places(label, moves)?));
            }
        };
        let active = target.document.selection().active().ok_or(Refusal::NothingSelected)?;
        Ok(Effect::edit(target.document.plan_transform(label, about(point, matrix(active)))?))
    }
}

/// With a space in front, or nothing.
impl Display for About {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Centre => Ok(()),
            Self::Point(point) => write!(f, " about {}", vector(*point)),
            Self::Pivots => write!(f, " each"),
        }
    }
}

/// Quarter turns come out exact, so that a wall stays square.
pub(crate) fn rotation(axis: DVec3, degrees: f64) -> DMat3 {
    denoised(DMat3::from_axis_angle(axis.normalize(), (degrees % 360.0).to_radians()))
}

/// The axes of a camera or a light that looks along `way`, with its top towards the sky.
pub(crate) fn looking_along(way: DVec3, up: UpAxis) -> anyhow::Result<DMat3> {
    let back = (-way).try_normalize().context("It can't point at the place where it is.")?;
    // Seen from straight above, the front of the scene is at the bottom.
    let right = up.unit().cross(back).try_normalize().unwrap_or(DVec3::X);
    Ok(denoised(DMat3::from_cols(right, back.cross(right), back)))
}

pub(crate) fn axes_of(scene: &Scene, id: NodeId) -> DMat3 {
    denoised(DMat3::from_quat(Trs::of(&scene.placement(id).world, DVec3::ZERO).rotation()))
}

pub(crate) fn denoised(turn: DMat3) -> DMat3 {
    let exact = |value: f64| if (value - value.round()).abs() < 1e-15 { value.round() } else { value };
    DMat3::from_cols_array(&turn.to_cols_array().map(exact))
}

pub(crate) fn world_pivot(scene: &Scene, id: NodeId) -> DVec3 {
    scene.placement(id).world.transform_point3(scene.pivot(id))
}

/// Round nodes and all that they contain; without geometry, round their places.
pub(crate) fn subtree_bounds(scene: &Scene, nodes: &[NodeId]) -> Aabb {
    let bounds = bounds_of_subtrees(scene, nodes);
    if bounds.is_empty() {
        Aabb::of_points(nodes.iter().map(|&id| scene.placement(id).world.translation))
    } else {
        bounds
    }
}

/// Takes a mesh into the space of `axes`. Rounding would hide that it is upright there.
pub(crate) fn along_axes(axes: &DMat3, world: &DAffine3) -> DAffine3 {
    let seen = DAffine3::from_mat3(axes.transpose()) * *world;
    let exact =
        |column: DVec3| column.map(|part| if part.abs() < column.length() * 1e-13 { 0.0 } else { part });
    DAffine3::from_cols(exact(seen.x_axis), exact(seen.y_axis), exact(seen.z_axis), seen.translation)
}

/// Running out later would end the program, with any work that is not saved.
pub(crate) fn check_memory(new_nodes: usize) -> anyhow::Result<()> {
    ensure!(new_nodes <= MAX_COUNT as usize, Refusal::TooMany);
    let (needed, limit) = ((new_nodes as u64).saturating_mul(BYTES_FOR_A_NODE), memory::limit());
    ensure!(
        needed <= limit.bytes,
        "{} copies would need about {:.1} GB of memory, which is more than {limit}.",
        grouped(new_nodes),
        needed as f64 / 1e9
    );
    Ok(())
}

/// The axes along which the selection's size is given: one node's own, or else the world's.
pub(crate) fn size_axes(document: &Document) -> DMat3 {
    match *document.selection().ids() {
        [only] => axes_of(document.scene(), only),
        _ => DMat3::IDENTITY,
    }
}
