//! Icons for the nodes that have no geometry: cameras, lights and empty nodes, and selected colliders.
//!
//! They are drawn over the picture, and take the clicks that land on them. Joints show only with
//! the skeleton or while they are selected, so that they don't get in the way of their figure.

use egui::{Color32, Painter, Pos2, Stroke};
use glam::{DAffine3, DVec3};
use pluck_core::camera::View;
use pluck_core::component::{Collider, Lens, LightKind};
use pluck_core::node_kind::NodeKind;
use pluck_core::pick::Region;
use pluck_core::scene::{NodeId, Revision, Scene};
use pluck_core::workspace::Session;
use pluck_render::Overlay;

use super::screen::Screen;
use crate::settings::Settings;
use crate::theme;

/// In points.
const RADIUS: f32 = 10.0;
/// Of a joint that is not selected.
const JOINT_RADIUS: f32 = 3.0;
/// How long the lines are that show where a camera or a light points, in points.
const REACH: f64 = 46.0;
/// More than this would cover the scene, so only selected ones are added beyond it.
const MOST_SHOWN: usize = 500;

#[derive(Default)]
pub struct Markers {
    nodes: Vec<(NodeId, NodeKind)>,
    listed_at: Option<Revision>,
    shown: Vec<Shown>,
}

#[derive(Clone, Copy)]
struct Shown {
    id: NodeId,
    kind: NodeKind,
    at: Pos2,
    is_locked: bool,
}

impl Markers {
    /// Works out where they show now. While switched off, only selected ones do.
    pub fn place(&mut self, session: &Session, screen: &Screen, view: &View, settings: &Settings) {
        let (scene, selection) = (session.scene(), session.document().selection());
        if self.listed_at.replace(scene.outline_revision()) != Some(scene.outline_revision()) {
            self.list(session);
        }
        self.shown.clear();
        let shows_joints = settings.overlays.contains(Overlay::Skeleton) || scene.totals().objects == 0;
        for &(id, kind) in &self.nodes {
            let is_on = match kind {
                NodeKind::Joint => shows_joints,
                NodeKind::Collider => false,
                _ => settings.markers,
            };
            let is_wanted = is_on && !scene.is_isolating() && self.shown.len() < MOST_SHOWN;
            if !(is_wanted || (selection.contains(id) && self.shown.len() < 2 * MOST_SHOWN)) {
                continue;
            }
            let placement = scene.placement(id);
            let point = placement.world.translation;
            let shows = placement.visible && !view.cutting_planes().any(|plane| plane.side(point) < 0.0);
            if let Some(at) = screen.place(view, point).filter(|&at| shows && screen.rect.contains(at)) {
                self.shown.push(Shown { id, kind, at, is_locked: placement.flags.locked });
            }
        }
    }

    fn list(&mut self, session: &Session) {
        let mut without_geometry = Vec::new();
        session.scene().walk_nodes(|node| {
            if node.shape.is_none() {
                without_geometry.push(node.id);
            }
            true
        });
        self.nodes = without_geometry.into_iter().map(|id| (id, session.kind_of(id))).collect();
        self.nodes.retain(|(_, kind)| {
            matches!(
                kind,
                NodeKind::Camera | NodeKind::Light | NodeKind::Empty | NodeKind::Joint | NodeKind::Collider
            )
        });
    }

    /// What a click takes. Of several at one place, it is the one after that which is selected.
    pub fn at(&self, pointer: Pos2, session: &Session) -> Option<NodeId> {
        let reach = |shown: &Shown| if shown.kind == NodeKind::Joint { 2.0 * JOINT_RADIUS } else { RADIUS };
        let is_under = |shown: &&Shown| !shown.is_locked && shown.at.distance(pointer) <= reach(shown);
        let mut under: Vec<_> = self.shown.iter().filter(is_under).collect();
        under.sort_by(|a, b| a.at.distance(pointer).total_cmp(&b.at.distance(pointer)));
        let selected = under.iter().position(|shown| session.document().selection().ids() == [shown.id]);
        under.get(selected.map_or(0, |selected| (selected + 1) % under.len())).map(|shown| shown.id)
    }

    pub fn within(&self, region: &Region, screen: &Screen) -> Vec<NodeId> {
        let inside =
            self.shown.iter().filter(|shown| !shown.is_locked && region.contains(screen.pixel(shown.at)));
        inside.map(|shown| shown.id).collect()
    }

    pub fn paint(
        &self,
        painter: &Painter,
        session: &Session,
        screen: &Screen,
        view: &View,
        hovered: Option<NodeId>,
    ) {
        for &Shown { id, kind, at, .. } in &self.shown {
            let is_selected = session.document().selection().contains(id);
            let color = match (is_selected, hovered == Some(id)) {
                (true, _) => theme::ACCENT,
                (_, true) => Color32::WHITE,
                _ => theme::TEXT.gamma_multiply(0.8),
            };
            if kind == NodeKind::Joint && !is_selected {
                painter.circle(at, JOINT_RADIUS, color, Stroke::new(1.0, theme::BAR));
                continue;
            }
            let world = session.scene().placement(id).world;
            let size = view.pixel_size_at(view.depth_of(world.translation)) * view.scale_factor() * REACH;
            let outline = outline(session.scene(), id)
                .into_iter()
                .map(|ends| ends.map(|end| unscaled(&world, end * size)));
            let reach = if is_selected { true_reach(session, id) } else { Vec::new() };
            for ends in outline.chain(reach) {
                if let [Some(from), Some(to)] = ends.map(|end| screen.place(view, end)) {
                    painter.line_segment([from, to], Stroke::new(1.0, color.gamma_multiply(0.7)));
                }
            }
            let rim = if is_selected || hovered == Some(id) { color } else { theme::LINE };
            painter.circle(at, RADIUS, theme::BAR.gamma_multiply(0.85), Stroke::new(1.0, rim));
            theme::paint_icon(painter, at, theme::icon_of(kind), 12.0, color);
        }
    }
}

/// A point in a node's space, if its axes had unit length.
fn unscaled(world: &DAffine3, point: DVec3) -> DVec3 {
    world.translation
        + (0..3).map(|axis| world.matrix3.col(axis).normalize_or_zero() * point[axis]).sum::<DVec3>()
}

/// Line segments in the world: a collider's edges, or how far a light shines.
fn true_reach(session: &Session, id: NodeId) -> Vec<[DVec3; 2]> {
    let (scene, world) = (session.scene(), session.scene().placement(id).world);
    if let Some(collider) = scene.component::<Collider>(id) {
        let in_world = |ends: [DVec3; 2]| ends.map(|end| world.transform_point3(end));
        return collider.edges().into_iter().map(in_world).collect();
    }
    let Some(light) = scene.shown_light(id) else { return Vec::new() };
    let range = light.range.map(|metres| metres / session.document().metres_per_unit().unwrap_or(1.0));
    let (lines, length) = match (light.kind, range) {
        (LightKind::Point, Some(range)) => (Collider::Sphere { radius: 1.0 }.edges(), range),
        (LightKind::Spot { .. }, Some(range)) => (outline(scene, id), range),
        // Without a range, the cone is drawn down to the ground.
        (LightKind::Spot { outer, .. }, None) => {
            let height = world.translation.dot(session.viewpoint.up.unit()) - session.ground;
            (outline(scene, id), height.abs() / outer.cos().max(0.3))
        }
        _ => return Vec::new(),
    };
    lines.into_iter().map(|ends| ends.map(|end| unscaled(&world, end * length))).collect()
}

/// Line segments, about one unit long, that show what a camera sees or where a light shines.
fn outline(scene: &Scene, id: NodeId) -> Vec<[DVec3; 2]> {
    let rim_and_spokes = |rim: Vec<DVec3>, start: fn(DVec3) -> DVec3, step: usize| {
        let edges = (0..rim.len()).map(|index| [rim[index], rim[(index + 1) % rim.len()]]);
        edges.chain(rim.iter().step_by(step).map(|&end| [start(end), end])).collect()
    };
    if let Some(camera) = scene.shown_camera(id) {
        let corners = |half: f64| {
            let across = half * camera.lens.aspect_ratio().unwrap_or(1.5).clamp(0.2, 5.0);
            [(-across, -half), (across, -half), (across, half), (-across, half)]
                .map(|(x, y)| DVec3::new(x, y, -1.0))
        };
        return match camera.lens {
            Lens::Perspective { angle, .. } => {
                rim_and_spokes(corners((angle / 2.0).tan()).map(DVec3::normalize).into(), |_| DVec3::ZERO, 1)
            }
            _ => rim_and_spokes(corners(0.3).into(), |end| end.with_z(0.0), 1),
        };
    }
    match scene.shown_light(id).map(|light| light.kind) {
        Some(LightKind::Directional) => vec![[DVec3::ZERO, DVec3::NEG_Z]],
        Some(LightKind::Spot { outer: angle, .. }) => {
            let on_rim = |step| {
                (glam::DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 16.0) * angle.sin())
                    .extend(-angle.cos())
            };
            rim_and_spokes((0..16).map(on_rim).collect(), |_| DVec3::ZERO, 4)
        }
        _ => Vec::new(),
    }
}
