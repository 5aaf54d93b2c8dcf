//! The tools that take clicked points: measuring, matching points, and those that need just one.

use egui::{Painter, Pos2};
use glam::DVec3;
use pluck_core::camera::{Cut, CutShape, View};
use pluck_core::component::MeasurementKind;
use pluck_core::measurement::Reading;
use pluck_core::pick::SnapKind;
use pluck_core::query::describe;
use pluck_core::scene::{NodeId, Revision};
use pluck_core::steps::{
    AddLevelObject, Array, ArrayLayout, LayFlat, LevelObject, MatchPoints, Measure, MeasuredPoint, SetPivot,
};
use pluck_core::walk::Walker;
use pluck_core::workspace::Session;

use super::Screen;
use super::dimension::{Direction, faced_section};
use super::snapping::{Snapper, Target, TargetKind, rounded_to};
use crate::action::{Action, ActionContext, Tool};
use crate::dimensions::{Canvas, Ink};
use crate::theme;

const FIRST_COUNT: u32 = 4;

pub struct Points {
    clicked: Vec<Target>,
    /// Where a click would land, and what that was worked out from.
    next: Option<(Question, Option<Target>)>,
    /// The point under the cursor when it was last in the viewport.
    pub last_point: Option<DVec3>,
    pub direction: Direction,
    /// The options of matching points.
    pub pair_count: usize,
    pub scales: bool,
    pub stays_upright: bool,
    pub stays_in_place: bool,
    /// `None` until the user has chosen.
    pub wants_refining: Option<bool>,
}

#[derive(Clone, Copy, PartialEq)]
struct Question {
    view: View,
    at: Pos2,
    revision: Revision,
    selection: u64,
    snaps: bool,
    clicks: usize,
}

impl Default for Points {
    fn default() -> Self {
        Self {
            clicked: Vec::new(),
            wants_refining: None,
            next: None,
            last_point: None,
            direction: Direction::default(),
            pair_count: 2,
            scales: false,
            stays_upright: true,
            stays_in_place: false,
        }
    }
}

impl Points {
    /// Says whether there were any.
    pub fn clear(&mut self) -> bool {
        self.next = None;
        !std::mem::take(&mut self.clicked).is_empty()
    }

    /// Says whether there was one.
    pub fn take_back(&mut self) -> bool {
        self.clicked.pop().is_some()
    }

    pub fn next(&self) -> Option<Target> {
        self.next?.1
    }

    /// With the move tool, it finds the point of the selection that a drag would grab.
    pub fn hover(&mut self, snapper: &Snapper, at: Option<Pos2>) {
        let session = snapper.state.session;
        let question = at.map(|at| Question {
            view: *snapper.view,
            at,
            revision: session.scene().revision(),
            selection: session.document().selection().revision(),
            snaps: snapper.is_on,
            clicks: self.clicked.len(),
        });
        if question != self.next.map(|(asked, _)| asked) {
            self.next = question.map(|question| (question, self.target(snapper, question.at)));
            self.last_point =
                self.next.map_or(self.last_point, |(_, target)| target.map(|target| target.point));
        }
    }

    fn target(&self, snapper: &Snapper, at: Pos2) -> Option<Target> {
        let (session, plain) = (snapper.state.session, Snapper { is_on: false, ..*snapper });
        let (pivot, sky) = (session.selected().pivot, session.viewpoint.up.unit());
        let ground = pivot + sky * (session.ground - pivot.dot(sky));
        let on_any = |snapper: &Snapper| snapper.on_object(at, true, |_| true);
        let or_plane = |found: Option<Target>, through| found.or_else(|| snapper.on_plane(at, through));
        match snapper.state.tool {
            Tool::Move => snapper.on_selection(at),
            Tool::LayFlat => plain.on_selection(at),
            Tool::SectionAtFace | Tool::Walk => on_any(&plain),
            Tool::Measure if snapper.state.settings.measurement == MeasurementKind::Gap => on_any(&plain),
            Tool::Measure => on_any(snapper),
            Tool::Add(_) => or_plane(on_any(snapper), sky * session.ground),
            Tool::MatchPoints if self.clicked.len().is_multiple_of(2) => {
                snapper.on_object(at, true, |id| snapper.is_selected(id))
            }
            Tool::MatchPoints => or_plane(snapper.on_object(at, true, |id| !snapper.is_selected(id)), ground),
            _ => or_plane(on_any(snapper), self.clicked.first().map_or(ground, |first| first.point)),
        }
    }

    /// Returns the action that this completes, if it does.
    pub fn click(&mut self, snapper: &Snapper, at: Pos2) -> Option<Action> {
        let (state, scene) = (snapper.state, snapper.state.session.scene());
        self.clicked.retain(|target| target.object.is_none_or(|id| scene.contains(id)));
        let is_here = |target: Option<&Target>| {
            target
                .and_then(|target| snapper.screen.place(snapper.view, target.point))
                .is_some_and(|place| place.distance(at) < 6.0)
        };
        let closes = state.settings.measurement == MeasurementKind::Area && is_here(self.clicked.first());
        if self.can_finish(state) && state.tool == Tool::Measure && (closes || is_here(self.clicked.last())) {
            return self.finish(state);
        }
        let target = self.target(snapper, at)?;
        if state.tool != Tool::MatchPoints
            && self.clicked.last().is_some_and(|last| last.point == target.point)
        {
            return None;
        }
        self.clicked.push(target);
        if self.clicked.len() >= self.needed(state).1 { self.finish(state) } else { None }
    }

    /// The least and the most points that the tool takes.
    fn needed(&self, state: &ActionContext) -> (usize, usize) {
        match (state.tool, state.settings.measurement) {
            (Tool::Measure, MeasurementKind::Chain) => (2, usize::MAX),
            (Tool::Measure, MeasurementKind::Area) => (3, usize::MAX),
            (Tool::Measure, MeasurementKind::Angle) => (3, 3),
            (Tool::Measure | Tool::ArraySpacing, _) => (2, 2),
            (Tool::MatchPoints, _) => (2, 2 * self.pair_count),
            _ => (1, 1),
        }
    }

    pub fn can_finish(&self, state: &ActionContext) -> bool {
        let is_half_a_pair = state.tool == Tool::MatchPoints && !self.clicked.len().is_multiple_of(2);
        self.clicked.len() >= self.needed(state).0 && !is_half_a_pair
    }

    /// Ends with the points so far, if they are enough.
    pub fn finish(&mut self, state: &ActionContext) -> Option<Action> {
        let (session, up) = (state.session, state.session.viewpoint.up);
        let clicked = self.can_finish(state).then(|| std::mem::take(&mut self.clicked))?;
        let (first, last) = (clicked[0], clicked[clicked.len() - 1]);
        let array = |layout| Action::run(Array { count: FIRST_COUNT, layout });
        Some(match state.tool {
            Tool::Measure => measurement(session, state.settings.measurement, &clicked, self.direction),
            Tool::Walk => Action::StartWalking(
                Walker::new(session.document(), up).standing_at(first.point, &session.viewpoint.camera),
            ),
            Tool::SectionAtFace => Action::SetCut(cut_behind(session, first.point, first.normal?)),
            Tool::LayFlat => Action::run(LayFlat {
                normal: first.normal?,
                point: first.point,
                ground: session.ground,
                up: Some(up),
            }),
            Tool::Add(kind) => Action::run(level_object(kind, first, state)),
            Tool::SetPivot => Action::run(SetPivot::Point(first.point)),
            Tool::ArrayCentre => {
                array(ArrayLayout::Ring { axis: up.axis(), centre: first.point, degrees: 360.0 })
            }
            Tool::ArraySpacing => array(ArrayLayout::Row(last.point - first.point)),
            _ => {
                let pairs: Vec<_> =
                    clicked.as_chunks::<2>().0.iter().map(|pair| pair.map(|target| target.point)).collect();
                let upright = (self.stays_upright && pairs.len() == 2).then_some(up);
                let [scales, in_place] =
                    [self.scales, self.stays_in_place].map(|is_on| is_on && pairs.len() > 1);
                let refines = self.refines(state) && !in_place;
                Action::run(MatchPoints { pairs, scales, in_place, upright, refines })
            }
        })
    }

    /// A click on a scan is never just where it was meant, so with one the match is refined unless the user says no.
    pub fn refines(&self, state: &ActionContext) -> bool {
        self.wants_refining.unwrap_or_else(|| state.session.shows_a_cloud())
    }

    /// What the next click will do.
    pub fn hint(&self, state: &ActionContext) -> &'static str {
        use MeasurementKind::*;
        match (state.tool, state.settings.measurement, self.clicked.len()) {
            (Tool::Measure, Gap, 0) => "Click the first object (a selected group counts as one)",
            (Tool::Measure, Gap, _) => "Click the other object",
            (Tool::Measure, Angle, 0) => "Click a point on one side of the angle",
            (Tool::Measure, Angle, 1) => "Click the corner",
            (Tool::Measure, Angle, _) => "Click a point on the other side",
            (Tool::Measure, _, 0) => "Click the first point, or drag a label   ·   Ctrl: don't snap",
            (Tool::Measure, Distance, _) => "Click the second point",
            (Tool::Measure, ..) if self.can_finish(state) => "Click the next point, or the last again to end",
            (Tool::Measure, ..) => "Click the next point",
            (Tool::MatchPoints, _, 0) => "Click a point of the selection",
            (Tool::MatchPoints, _, 2 | 4) => "Click another point of the selection   ·   Enter: that is all",
            (Tool::MatchPoints, ..) => "Click where that point goes",
            (Tool::LayFlat, ..) => "Click the face of the selection that is to lie on the ground",
            (Tool::Add(LevelObject::SpotLight), ..) => "Click what it is to shine on",
            (Tool::Add(_), ..) => "Click where it goes",
            (Tool::SetPivot, ..) => "Click where the pivot goes",
            (Tool::SectionAtFace, ..) => "Click a face to cut along it",
            (Tool::Walk, ..) => "Click the floor on which to start",
            (Tool::ArrayCentre, ..) => "Click the centre of the array",
            (_, _, 0) => "Click a point to count from",
            _ => "Click where that point is in the first copy",
        }
    }

    /// The object that a gap would start or end at.
    pub fn hovered_gap_side(&self, state: &ActionContext) -> Option<NodeId> {
        let is_gap = state.tool == Tool::Measure && state.settings.measurement == MeasurementKind::Gap;
        Some(side_of_gap(state.session, self.next().filter(|_| is_gap)?.object?))
    }

    pub fn paint(&self, painter: &Painter, screen: &Screen, view: &View, state: &ActionContext) {
        let targets: Vec<_> = self.clicked.iter().copied().chain(self.next()).collect();
        let mut points: Vec<_> = targets.iter().map(|target| target.point).collect();
        let (kind, lengths) = (state.settings.measurement, state.session.lengths());
        let canvas = Canvas { painter, view, rect: screen.rect };
        if state.tool == Tool::MatchPoints {
            for (pair, number) in points.chunks(2).zip(1..) {
                let places: Vec<_> = pair.iter().filter_map(|&point| screen.place(view, point)).collect();
                painter.extend(egui::Shape::dashed_line(&places, (1.5, theme::ACCENT), 6.0, 4.0));
                for at in places.into_iter().take(self.clicked.len() + 2 - 2 * number) {
                    let corner = at + egui::vec2(-8.0, -8.0);
                    theme::paint_tag(painter, corner, egui::Align2::RIGHT_BOTTOM, number.to_string());
                }
            }
        } else if state.tool == Tool::ArraySpacing
            || (state.tool == Tool::Measure && kind != MeasurementKind::Gap)
        {
            let kind = if points.len() == 2 { MeasurementKind::Distance } else { kind };
            points.dedup();
            let plane = faced_section(state.session)
                .filter(|_| state.tool == Tool::Measure)
                .map(|cut| cut.planes()[0]);
            let way = plane.and_then(|_| self.direction.way(kind, &targets, state.session));
            let reading = Reading::new(kind, points).constrained(plane, way);
            canvas.paint(&super::measurements::detailed(&reading, lengths), Ink::ON_DARK);
        }
        self.clicked.iter().for_each(|target| target.paint(painter, screen, view, false));
        let is_plain = |target: &Target| target.kind == TargetKind::On(SnapKind::Surface);
        let is_snap = |target: &Target| state.tool != Tool::Move || !is_plain(target);
        self.next().filter(is_snap).inspect(|target| target.paint(painter, screen, view, !is_plain(target)));
    }
}

/// A light stands off from what was clicked by a length that suits the zoom, and is bright enough to show there.
fn level_object(kind: LevelObject, clicked: Target, state: &ActionContext) -> AddLevelObject {
    let (session, viewpoint) = (state.session, state.session.viewpoint);
    let height = viewpoint.camera.height_at(viewpoint.camera.eye.distance(clicked.point));
    let rounded = |value: f64| rounded_to(DVec3::splat(value), 10_f64.powf(value.log10().floor())).x;
    let distance = rounded(height / if kind == LevelObject::PointLight { 12.0 } else { 5.0 });
    let away = clicked.normal.filter(|_| kind != LevelObject::Sun).unwrap_or(viewpoint.up.unit());
    let metres = distance * session.document().metres_per_unit().unwrap_or(1.0);
    AddLevelObject {
        kind,
        at: if kind == LevelObject::Empty { clicked.point } else { clicked.point + away * distance },
        towards: (kind == LevelObject::SpotLight).then_some(clicked.point),
        projection: None,
        intensity: matches!(kind, LevelObject::PointLight | LevelObject::SpotLight)
            .then(|| rounded(4.0 * metres * metres)),
        up: Some(viewpoint.up),
    }
}

fn measurement(session: &Session, kind: MeasurementKind, clicked: &[Target], direction: Direction) -> Action {
    let objects = clicked.iter().map(|target| target.object.filter(|&id| session.scene().contains(id)));
    if kind == MeasurementKind::Gap {
        let sides: Vec<_> = objects.clone().flatten().map(|id| side_of_gap(session, id)).collect();
        let nodes = if sides.first() == sides.last() { objects.flatten().collect() } else { sides };
        if nodes.first() == nodes.last() {
            return Action::Notify("Click two different objects.".into());
        }
        return Action::RunOn(nodes, Measure::gap().into());
    }
    let point = |(target, object): (&Target, Option<NodeId>)| MeasuredPoint {
        point: target.point,
        on: object.and_then(|id| describe(session.scene(), &[id]).parse().ok()),
    };
    let points = clicked.iter().zip(objects).map(point).collect();
    let along = direction.way(kind, clicked, session);
    Action::run(Measure { kind, points, section: faced_section(session), along })
}

/// The selected group that an object is in, or else the object.
fn side_of_gap(session: &Session, object: NodeId) -> NodeId {
    let is_selected = |&id: &NodeId| session.document().selection().contains(id);
    Some(object)
        .filter(|&id| session.scene().contains(id))
        .and_then(|id| session.scene().ancestors(id).find(is_selected))
        .unwrap_or(object)
}

/// Just behind a face, since the face itself would be half cut away by rounding.
fn cut_behind(session: &Session, point: DVec3, normal: DVec3) -> Cut {
    let behind = point
        - normal * session.viewpoint.camera.height_at(session.viewpoint.camera.eye.distance(point)) * 2e-4;
    let shape = CutShape::plane(behind, -normal);
    session.viewpoint.cut.map_or(Cut::filled(shape), |cut| cut.with_shape(shape))
}
