//! What the steps that move, turn, scale and repeat the selection come to.

mod fit;
mod replace;

use anyhow::{anyhow, ensure};
use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::Session;
use crate::document::{Command, Refusal};
use crate::geometry::{Aabb, Axis, Trs, about};
use crate::memory;
use crate::model::Model;
use crate::objects::bounds_of_subtrees;
use crate::scene::{NodeId, Scene};
use crate::step::{About, BoxSide, PivotPlace, Placing};
use crate::text::grouped;

/// More copies than this are refused before any is worked out.
const MAX_COUNT: u32 = 4_000_000;
/// What a new node takes at the least, from being made until it has been written.
const BYTES_FOR_A_NODE: u64 = 1000;

pub(super) fn plan(
    placing: &Placing,
    session: &Session,
    clipboard: Option<&Model>,
) -> anyhow::Result<Command> {
    let (scene, tops) = (session.scene(), session.document().selected_tops());
    let together =
        |label, delta: DAffine3| Command::Place(label, tops.iter().map(|&id| (id, delta)).collect());
    let or_scenes = |up: &Option<_>| up.unwrap_or(session.viewpoint.up);
    Ok(match placing {
        Placing::MoveTo(point) => {
            let way = |&id: &NodeId| (id, DAffine3::from_translation(point - world_pivot(scene, id)));
            Command::Place("Move", tops.iter().map(way).collect())
        }
        Placing::Centre => together("Centre", DAffine3::from_translation(-session.selection_centre())),
        Placing::Mirror { axis, about } => {
            linear(session, "Mirror", *about, |_| DMat3::from_diagonal(DVec3::ONE - 2.0 * axis.unit()))
        }
        Placing::Resize { axis, length, evenly } => resize(session, *axis, *length, *evenly)?,
        Placing::Align { axis, side } => align(scene, &tops, *axis, *side),
        Placing::Distribute { axis, by_gaps } => distribute(scene, &tops, *axis, *by_gaps)?,
        Placing::LayFlat { normal, point, ground, up } => {
            let up = or_scenes(up).unit();
            let turn = DMat3::from_quat(DQuat::from_rotation_arc(normal.normalize(), -up));
            let turn = about(session.selection_centre(), denoised(turn));
            let fall = up * (ground - turn.transform_point3(*point).dot(up));
            together("Lay flat", DAffine3::from_translation(fall) * turn)
        }
        Placing::MatchPoints { pairs, scales, in_place, upright } => {
            let fitted = fit::fit(pairs, *scales, *upright)?;
            together(
                "Match points",
                if *in_place { about(session.selection_centre(), fitted.matrix3) } else { fitted },
            )
        }
        Placing::Array { count, offset } => {
            array(*count, scene.subtrees(&tops).len(), |index| DAffine3::from_translation(offset * index))?
        }
        Placing::RadialArray { count, axis, about: centre, degrees } => {
            let gaps = if degrees.abs() == 360.0 { *count } else { count - 1 };
            array(*count, scene.subtrees(&tops).len(), |index| {
                about(*centre, rotation(axis.unit(), degrees * index / f64::from(gaps)))
            })?
        }
        Placing::Replace { by, up } => {
            let model = match by {
                Some(query) => scene.copy(&[query.find_one(scene)?]),
                None => session.pastable(clipboard)?,
            };
            check_memory(model.nodes.len().saturating_mul(tops.len()))?;
            replace::command(scene, &tops, model, or_scenes(up))
        }
        Placing::Pivot(place) => {
            let ids = session.document().selection().ids().iter();
            Command::SetPivots(ids.map(|&id| (id, pivot(session, id, *place))).collect())
        }
    })
}

/// A turn, a scale or a mirror. `matrix` is given the node whose axes it may follow.
pub(super) fn linear(
    session: &Session,
    label: &'static str,
    fixed: About,
    matrix: impl Fn(NodeId) -> DMat3,
) -> Command {
    let (scene, tops) = (session.scene(), session.document().selected_tops());
    let point = match fixed {
        About::Centre => session.selection_centre(),
        About::Point(point) => point,
        About::Pivots => {
            let own = |&id: &NodeId| (id, about(world_pivot(scene, id), matrix(id)));
            return Command::Place(label, tops.iter().map(own).collect());
        }
    };
    let delta = session.document().selection().active().map(|active| about(point, matrix(active)));
    Command::Place(label, tops.into_iter().map(|id| (id, delta.unwrap_or_default())).collect())
}

/// Quarter turns come out exact, so that a wall stays square.
pub(super) fn rotation(axis: DVec3, degrees: f64) -> DMat3 {
    denoised(DMat3::from_axis_angle(axis.normalize(), (degrees % 360.0).to_radians()))
}

/// Scales along a node's own axes.
pub(super) fn stretch(scene: &Scene, id: NodeId, factors: DVec3) -> DMat3 {
    let axes = axes_of(scene, id);
    axes * DMat3::from_diagonal(factors) * axes.transpose()
}

fn axes_of(scene: &Scene, id: NodeId) -> DMat3 {
    denoised(DMat3::from_quat(Trs::of(&scene.placement(id).world, DVec3::ZERO).rotation()))
}

fn denoised(turn: DMat3) -> DMat3 {
    let exact = |value: f64| if (value - value.round()).abs() < 1e-15 { value.round() } else { value };
    DMat3::from_cols_array(&turn.to_cols_array().map(exact))
}

fn world_pivot(scene: &Scene, id: NodeId) -> DVec3 {
    scene.placement(id).world.transform_point3(scene.pivot(id))
}

/// Round nodes and all that they contain; without geometry, round their places.
fn subtree_bounds(scene: &Scene, nodes: &[NodeId]) -> Aabb {
    let bounds = bounds_of_subtrees(scene, nodes);
    if bounds.is_empty() {
        Aabb::of_points(nodes.iter().map(|&id| scene.placement(id).world.translation))
    } else {
        bounds
    }
}

impl Session {
    /// The axes along which the selection's size is given: one node's own, or else the world's.
    pub(super) fn size_axes(&self) -> DMat3 {
        match *self.document().selection().ids() {
            [only] => axes_of(self.scene(), only),
            _ => DMat3::IDENTITY,
        }
    }
}

/// Takes a mesh into the space of `axes`. Rounding would hide that it is upright there.
pub(super) fn along_axes(axes: &DMat3, world: &DAffine3) -> DAffine3 {
    let seen = DAffine3::from_mat3(axes.transpose()) * *world;
    let exact =
        |column: DVec3| column.map(|part| if part.abs() < column.length() * 1e-13 { 0.0 } else { part });
    DAffine3::from_cols(exact(seen.x_axis), exact(seen.y_axis), exact(seen.z_axis), seen.translation)
}

fn resize(session: &Session, axis: Axis, length: f64, evenly: bool) -> anyhow::Result<Command> {
    ensure!(length > 0.0, "A size must be above 0.");
    let (axes, mut bounds) = (session.size_axes(), Aabb::EMPTY);
    session.scene().for_objects(session.selected().counted.iter().copied(), |_, shape, placement| {
        bounds = bounds.union(shape.mesh.bounds_after(&along_axes(&axes, &placement.world)));
    });
    let side = bounds.size()[axis.index()];
    ensure!(side > bounds.diagonal() * 1e-9, "The selection has no size along {axis:?}.");
    let factors =
        if evenly { DVec3::splat(length / side) } else { DVec3::ONE + axis.unit() * (length / side - 1.0) };
    let fixed = if session.document().selection().ids().len() == 1 { About::Pivots } else { About::Centre };
    Ok(linear(session, "Resize", fixed, |_| axes * DMat3::from_diagonal(factors) * axes.transpose()))
}

fn align(scene: &Scene, tops: &[NodeId], axis: Axis, side: BoxSide) -> Command {
    let place = |bounds: Aabb| match side {
        BoxSide::Min => bounds.min,
        BoxSide::Centre => bounds.center(),
        BoxSide::Max => bounds.max,
    };
    let boxes: Vec<_> = tops.iter().map(|&id| subtree_bounds(scene, &[id])).collect();
    let goal = place(boxes.iter().copied().collect());
    let moves =
        boxes.into_iter().map(|bounds| DAffine3::from_translation((goal - place(bounds)) * axis.unit()));
    Command::Place("Align", tops.iter().copied().zip(moves).collect())
}

fn distribute(scene: &Scene, tops: &[NodeId], axis: Axis, by_gaps: bool) -> anyhow::Result<Command> {
    struct Span {
        id: NodeId,
        centre: f64,
        /// Zero, when only centres count.
        half: f64,
    }
    let span = |&id: &NodeId| {
        let bounds = subtree_bounds(scene, &[id]);
        let half = if by_gaps { bounds.size()[axis.index()] / 2.0 } else { 0.0 };
        Span { id, centre: bounds.center()[axis.index()], half }
    };
    let mut spans: Vec<_> = tops.iter().map(span).collect();
    spans.sort_by(|a, b| a.centre.total_cmp(&b.centre));
    let [first, inner @ .., last] = &spans[..] else { return Err(too_few()) };
    ensure!(!inner.is_empty(), too_few());
    let mut edge = first.centre + first.half;
    let filled: f64 = inner.iter().map(|span| 2.0 * span.half).sum();
    let gap = (last.centre - last.half - edge - filled) / (inner.len() + 1) as f64;
    let moves = inner.iter().map(|span| {
        edge += gap + 2.0 * span.half;
        (span.id, DAffine3::from_translation(axis.unit() * (edge - span.half - span.centre)))
    });
    Ok(Command::Place("Distribute", moves.collect()))
}

fn too_few() -> anyhow::Error {
    anyhow!("Select at least three things to distribute.")
}

fn array(count: u32, nodes_in_each: usize, delta: impl Fn(f64) -> DAffine3) -> anyhow::Result<Command> {
    check_memory(nodes_in_each.max(1).saturating_mul(count as usize))?;
    Ok(Command::Array((1..count).map(|index| delta(index.into())).collect()))
}

/// Running out later would end the program, with any work that is not saved.
fn check_memory(new_nodes: usize) -> anyhow::Result<()> {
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

/// In the node's own space.
fn pivot(session: &Session, id: NodeId, place: PivotPlace) -> Option<DVec3> {
    let bounds = || subtree_bounds(session.scene(), &[id]);
    let point = match place {
        PivotPlace::Default => return None,
        PivotPlace::Origin => return Some(DVec3::ZERO),
        PivotPlace::Point(point) => point,
        PivotPlace::Centre => bounds().center(),
        PivotPlace::Bottom(up) => {
            bounds().center() - up.unwrap_or(session.viewpoint.up).unit() * bounds().size() / 2.0
        }
    };
    Some(session.scene().placement(id).world.inverse().transform_point3(point))
}
