//! What is drawn over the scene in colours: the selected faces, faults, ghosts, and where objects clash.

use std::sync::Arc;

use egui::{Color32, Painter, Pos2, Rect};
use pluck_core::camera::View;
use pluck_core::checks::{Checked, FaultReport, KINDS, KindInfo};
use pluck_core::component::{FindingKind, Findings};
use pluck_core::face_set::FaceSet;
use pluck_core::faults::FaultKind;
use pluck_core::finding::Finding;
use pluck_core::findings::{List, is_current, nodes_of};
use pluck_core::geometry::Aabb;
use pluck_core::pick::ObjectFaces;
use pluck_core::scene::{IdSet, Revision};
use pluck_core::workspace::Session;
use pluck_render::{ACCENT, Highlight, Highlights};

use super::screen::Screen;
use crate::action::ActionContext;
use crate::finding_pictures::{ghost_and_marks, ghosts};

const SELECTED: [u8; 4] = [ACCENT[0], ACCENT[1], ACCENT[2], 150];
const HOVERED: [u8; 4] = [255, 226, 178, 110];
/// In points on the screen.
const TINY: f32 = 5.0;
const CLASH: [u8; 4] = [255, 56, 56, 255];
/// Objects are left out once this many edges and faces are marked. Selecting some shows theirs.
const MOST_MARKS: usize = 500_000;

#[derive(Default)]
pub struct Highlighter {
    lasting: Highlights,
    source: HighlightSource,
    hover: Highlights,
    hovered: Option<ObjectFaces>,
    hover_dot: Option<Pos2>,
}

/// All that the lasting ones depend on. What is shared counts by its address.
#[derive(Default, PartialEq)]
struct HighlightSource {
    faces: u64,
    faults: Option<FaultSource>,
    focus: Option<FocusSource>,
    changes: Option<*const Findings>,
}

#[derive(PartialEq)]
struct FaultSource {
    report: *const FaultReport,
    selection: u64,
    outline: Revision,
}

#[derive(PartialEq)]
struct FocusSource {
    finding: *const Finding,
    line_count: usize,
    scene: Revision,
}

impl Highlighter {
    pub fn lasting(&mut self, state: &ActionContext) -> Highlights {
        let (session, scene) = (state.session, state.session.scene());
        let selection = session.document().selection().revision();
        let focus = session.focused_finding();
        let changes = session.colouring().and_then(|colouring| colouring.changes.as_ref());
        let line_count = session.meeting_lines().map_or(0, |lines| lines.len());
        let source = HighlightSource {
            faces: session.faces().revision,
            faults: session.faults().map(|report| FaultSource {
                report: Arc::as_ptr(report),
                selection,
                outline: scene.outline_revision(),
            }),
            focus: focus.map(|(_, finding)| FocusSource {
                finding: Arc::as_ptr(finding),
                line_count,
                scene: scene.revision(),
            }),
            changes: changes.map(|list| Arc::as_ptr(&list.findings)),
        };
        if source != self.source {
            let faces = session.faces().list.iter().map(|faces| of_faces(faces, SELECTED));
            let marked = focus.map(|(list, finding)| of_focus(session, list, finding));
            // Other ghosts would be taken for that of the finding that is being looked at.
            let ghosts = match (focus, changes) {
                (Some((list, finding)), _) => ghost_and_marks(list, finding),
                (None, list) => Vec::from_iter(list.map(ghosts)),
            };
            self.lasting = of_faults(session).into_iter().chain(faces).chain(ghosts).chain(marked).collect();
            self.source = source;
        }
        self.lasting.clone()
    }

    /// One face that is too small to see is painted as a dot, which also spares the picture a pass.
    pub fn of_hover(&mut self, session: &Session, screen: &Screen, view: &View) -> Highlights {
        self.hover_dot =
            session.hovered_faces().and_then(|faces| place_if_tiny(faces, session, screen, view));
        let now = session.hovered_faces().filter(|_| self.hover_dot.is_none());
        let address = |faces: &ObjectFaces| Arc::as_ptr(&faces.set);
        if now.map(address) != self.hovered.as_ref().map(address) {
            self.hover = now.map(|faces| of_faces(faces, HOVERED)).into_iter().collect();
            self.hovered = now.cloned();
        }
        self.hover.clone()
    }

    pub fn paint(&self, painter: &Painter) {
        if let Some(at) = self.hover_dot {
            let [red, green, blue, _] = HOVERED;
            let rim = (1.0, Color32::from_black_alpha(160));
            painter.circle(at, TINY / 2.0 + 0.5, Color32::from_rgb(red, green, blue), rim);
        }
    }
}

fn place_if_tiny(faces: &ObjectFaces, session: &Session, screen: &Screen, view: &View) -> Option<Pos2> {
    let (&[face], scene) = (faces.set.faces(), session.scene()) else { return None };
    let shape = scene.contains(faces.object).then(|| scene.shape(faces.object))??;
    let (data, world) =
        (faces.set.fits(&shape.mesh).then(|| shape.mesh.data())?, scene.placement(faces.object).world);
    let mut rect = Rect::NOTHING;
    for corner in data.face(face as usize) {
        rect.extend_with(screen.place(view, world.transform_point3(data.corner_position(corner)))?);
    }
    (rect.size().max_elem() <= TINY).then(|| rect.center())
}

fn of_faces(faces: &ObjectFaces, colour: [u8; 4]) -> Highlight {
    Highlight { faces: faces.set.clone(), ..Highlight::new(Some(faces.object), colour) }
}

/// Those of the selected objects, or with none selected those of all.
fn of_faults(session: &Session) -> Vec<Highlight> {
    let Some(report) = session.faults() else { return Vec::new() };
    let (scene, selected) = (session.scene(), &session.selected().objects);
    let wanted: IdSet = selected.iter().copied().collect();
    let (mut highlights, mut marks) = (Vec::new(), 0);
    for checked in report.faulty_objects() {
        if marks < MOST_MARKS
            && (selected.is_empty() || wanted.contains(checked.id))
            && checked.is_current(scene)
        {
            marks +=
                checked.faults.list.iter().map(|fault| fault.edges.len() + fault.faces.len()).sum::<usize>();
            highlights.extend(KINDS.iter().filter_map(|info| of_kind(checked, info)));
        }
    }
    highlights
}

fn of_kind(checked: &Checked, info: &KindInfo) -> Option<Highlight> {
    let (faults, [red, green, blue]) = (checked.faults.of_kind(info.kind), info.colour);
    let mut highlight =
        (!faults.is_empty()).then(|| Highlight::new(Some(checked.id), [red, green, blue, 170]))?;
    let (positions, size) = (&checked.mesh.data().positions, checked.mesh.bounds().diagonal());
    let faces = faults.iter().flat_map(|fault| fault.faces.iter().copied());
    highlight.faces = Arc::new(FaceSet::new(faces.collect(), Vec::new()));
    let edges = faults.iter().flat_map(|fault| &fault.edges);
    highlight.lines = edges.map(|edge| edge.map(|end| positions[end as usize])).collect();
    // What is too small to see gets a dot.
    let tiny = faults
        .iter()
        .filter(|fault| info.kind == FaultKind::Degenerate || fault.bounds.diagonal() < size * 0.01);
    highlight.dots = tiny.map(|fault| fault.bounds.center()).collect();
    Some(highlight)
}

/// Where the objects of a clash meet, and what someone has drawn into a view.
fn of_focus(session: &Session, list: &List, finding: &Finding) -> Highlight {
    let mut highlight = Highlight::new(None, CLASH);
    highlight.lines = session.meeting_lines().map(|lines| lines.to_vec()).unwrap_or_default();
    if let Some(view) = finding.views.first() {
        highlight.lines.extend(view.transformed(&list.world).lines);
    }
    // A hidden object, such as a room, shows as its box.
    for id in nodes_of(session.scene(), &finding.subjects) {
        let placement = session.scene().placement(id);
        if placement.flags.hidden && !placement.bounds.is_empty() {
            let corners = placement.bounds.corners();
            highlight.lines.extend(Aabb::EDGES.map(|ends| ends.map(|end| corners[end])));
        }
    }
    let is_pointed_out = list.findings.kind == FindingKind::Clash
        || finding.is("reshaped")
        || (finding.is("removed") && finding.ghost.is_empty());
    if is_pointed_out && is_current(finding, session.scene()) {
        highlight.dots.extend(finding.place.map(|place| list.world.transform_point3(place.point)));
    }
    highlight
}
