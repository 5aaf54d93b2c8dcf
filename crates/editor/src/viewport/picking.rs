//! Hover, click and region picks. Nothing here waits for the GPU: questions are queued, answered in
//! order, and asked again if the scene has changed by the time that the answer comes.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use glam::{DVec3, IVec2};
use pluck_core::camera::View;
use pluck_core::document::Combine;
use pluck_core::format::Progress;
use pluck_core::pick::{Hit, Method, ObjectFaces, Picker, Region, Trace};
use pluck_core::scene::{NodeId, Revision, Scene};
use pluck_core::workspace::FacePick;
use pluck_render::{IdImage, Pending, Picked, Renderer};

use crate::action::{Action, ActionContext, Verb};
use crate::statistics::PickCost;

/// A click this near the last one, in points, is on the same spot.
const SAME_SPOT: f64 = 3.0;

/// A second click within this many seconds makes a double click.
const DOUBLE_CLICK: f64 = 0.35;

#[derive(Default)]
pub struct Picking {
    /// When and where the last click was.
    clicked: Option<(f64, IVec2)>,
    queue: VecDeque<Request>,
    hover_probe: Option<Probe>,
    /// The last hover that was answered.
    under_cursor: Option<Answer>,
    hovered: Option<Hover>,
    hovered_face: Option<ObjectFaces>,
    last_click: Option<(Question, NodeId)>,
    pub trace: Option<Arc<Trace>>,
    /// The surface point under the cursor now, and when it was last in the viewport.
    pub cursor_point: Option<DVec3>,
    pub last_point: Option<DVec3>,
    pub last_cost: Option<PickCost>,
}

/// A pointer that is at rest in the viewport.
pub struct Cursor {
    pub view: View,
    pub pixel: IVec2,
    /// Whether a click would add to the selection.
    pub adds: bool,
}

enum Request {
    Click {
        view: View,
        pixel: IVec2,
        adds: bool,
        probe: Option<Box<Probe>>,
    },
    Frame,
    Marker {
        node: NodeId,
        adds: bool,
    },
    Region {
        view: View,
        region: Option<Region>,
        markers: Vec<NodeId>,
        how: Combine,
        ids: Option<(Revision, Box<Pending<IdImage>>)>,
    },
}

/// All that the answer at one pixel depends on.
#[derive(Clone, Copy, PartialEq)]
struct Question {
    view: View,
    pixel: IVec2,
    method: Method,
    revision: Revision,
    picks_faces: bool,
}

#[derive(Clone, Copy)]
struct Answer {
    question: Question,
    /// What lies exactly under the pixel.
    exact: Option<Hit>,
}

/// What a click would take.
struct Hover {
    key: HoverKey,
    choice: Choice,
}

/// All that a hover is worked out from.
#[derive(PartialEq)]
struct HoverKey {
    question: Question,
    adds: bool,
    selection: u64,
}

struct Probe {
    question: Question,
    asked: Instant,
    stencil: Option<Pending<Picked>>,
}

#[derive(Clone, Copy)]
struct Choice {
    hit: Option<Hit>,
    /// Whether it is the next object behind the one that was clicked.
    steps: bool,
}

impl Picking {
    /// `time` is in seconds. A double click frames what its first click has selected.
    pub fn click(&mut self, view: View, pixel: IVec2, adds: bool, time: f64) {
        let is_near = |last: IVec2| (last - pixel).as_dvec2().length() <= SAME_SPOT * view.scale_factor();
        let before = self.clicked.replace((time, pixel));
        if before.is_some_and(|(then, last)| time - then < DOUBLE_CLICK && is_near(last)) && !adds {
            return self.queue.push_back(Request::Frame);
        }
        self.queue.push_back(Request::Click { view, pixel, adds, probe: None });
    }

    /// It needs no GPU, but must keep its place among the clicks that do.
    pub fn click_marker(&mut self, node: NodeId, adds: bool) {
        self.queue.push_back(Request::Marker { node, adds });
    }

    /// `markers` are those in the region.
    pub fn region(&mut self, view: View, region: Option<Region>, markers: Vec<NodeId>, how: Combine) {
        self.queue.push_back(Request::Region { view, region, markers, how, ids: None });
    }

    pub fn hovered(&self) -> Option<Hit> {
        self.hovered.as_ref()?.choice.hit
    }

    /// The face or the point that a click would start from.
    pub fn hovered_face(&self) -> Option<&ObjectFaces> {
        self.hovered.as_ref().and(self.hovered_face.as_ref())
    }

    /// The object under the cursor, if a lock keeps a click from taking it.
    pub fn blocked_by(&self) -> Option<NodeId> {
        let is_refused = self.hovered.is_some() && self.hovered().is_none();
        self.under_cursor?.exact.filter(|_| is_refused).map(|hit| hit.object)
    }

    pub fn is_stepping(&self) -> bool {
        self.hovered.as_ref().is_some_and(|hover| hover.choice.steps)
    }

    pub fn owes_a_selection(&self) -> bool {
        !self.queue.is_empty()
    }

    pub fn is_busy(&self) -> bool {
        self.owes_a_selection() || self.hover_probe.is_some()
    }

    pub fn advance(
        &mut self,
        renderer: &mut Renderer,
        state: &ActionContext,
        cursor: Option<Cursor>,
        actions: &mut Vec<Action>,
    ) {
        // One request a frame, since each must see the selection that the one before has made.
        if let Some(mut request) = self.queue.pop_front()
            && !self.serve(&mut request, renderer, state, actions)
        {
            self.queue.push_front(request);
        }
        if let Some(Cursor { view, pixel, adds }) = cursor {
            return self.hover(renderer, state, Question::new(view, pixel, state), adds);
        }
        self.hover_probe = None;
        self.under_cursor = None;
        self.hovered = None;
        self.cursor_point = None;
    }

    /// Returns whether the request is done with.
    fn serve(
        &mut self,
        request: &mut Request,
        renderer: &mut Renderer,
        state: &ActionContext,
        actions: &mut Vec<Action>,
    ) -> bool {
        let scene = state.session.scene();
        match request {
            Request::Click { view, pixel, adds, probe } => {
                let question = Question::new(*view, *pixel, state);
                probe.take_if(|probe| probe.question != question);
                let known =
                    self.under_cursor.filter(|answer| answer.question == question).map(|answer| answer.exact);
                let ask = || {
                    probe
                        .get_or_insert_with(|| Box::new(Probe::new(question, renderer, scene)))
                        .answer(scene, &mut self.last_cost)
                };
                let Some(exact) = known.or_else(ask) else { return false };
                let (hit, how) = (self.choose(state, question, exact, *adds).hit, click_combination(*adds));
                if state.picks_faces() {
                    let faces = hit.and_then(|hit| Picker::new(scene, view).face_or_point_at(*pixel, &hit));
                    actions.push(pick_faces(|_| faces.into_iter().collect(), how, state));
                    return true;
                }
                let object = hit.map(|hit| hit.object);
                self.trace = Some(Arc::new(Picker::new(scene, view).trace(*pixel, question.method)));
                self.last_click = object.map(|object| (question, object));
                actions.push(Action::Select(object.into_iter().collect(), how));
                actions.extend(object.map(Action::Reveal));
            }
            Request::Marker { node, adds } if scene.contains(*node) => {
                actions.push(Action::Select(vec![*node], click_combination(*adds)));
                actions.push(Action::Reveal(*node));
            }
            Request::Marker { .. } => {}
            Request::Frame if state.session.document().selection().is_empty() => {}
            Request::Frame => actions.push(Verb::FrameSelection.into()),
            Request::Region { view, region, markers, how, ids } => {
                let picker = Picker::new(scene, view);
                let mut objects = match region {
                    None => Vec::new(),
                    Some(region) if state.settings.through && state.picks_faces() => {
                        actions.push(pick_faces(picker.faces_through(region), *how, state));
                        return true;
                    }
                    Some(region) if state.settings.through => picker.through(region),
                    Some(region) => {
                        ids.take_if(|(revision, _)| *revision != scene.revision());
                        let (_, pending) = ids.get_or_insert_with(|| {
                            (scene.revision(), Box::new(renderer.id_image(scene, view, region.bounds())))
                        });
                        let Some(image) = pending.try_take() else { return false };
                        // The renderer tells of the error, and the selection stays as it was.
                        let Ok(image) = image else { return true };
                        if state.picks_faces() {
                            let seen = picker.faces_seen(region, move |pixel| image.at(pixel));
                            actions.push(pick_faces(seen, *how, state));
                            return true;
                        }
                        image.objects_in(region)
                    }
                };
                objects.splice(0..0, markers.drain(..));
                objects.retain(|&object| picker.is_selectable(object));
                actions.extend(
                    objects.last().filter(|_| *how != Combine::Subtract).copied().map(Action::Reveal),
                );
                actions.push(Action::Select(objects, *how));
            }
        }
        true
    }

    /// One question is out at a time, so a fast pointer never builds a backlog.
    fn hover(&mut self, renderer: &mut Renderer, state: &ActionContext, question: Question, adds: bool) {
        let scene = state.session.scene();
        self.hover_probe.take_if(|probe| probe.question.revision != question.revision);
        self.take_hover_answer(scene);
        if self.hover_probe.is_none() && self.under_cursor.is_none_or(|answer| answer.question != question) {
            self.hover_probe = Some(Probe::new(question, renderer, scene));
        }
        // A pick on the CPU has its answer at once.
        self.take_hover_answer(scene);

        let current = self.under_cursor.filter(|answer| answer.question.revision == question.revision);
        let Some(Answer { question: asked, exact }) = current else {
            self.hovered = None;
            return;
        };
        let key =
            HoverKey { question: asked, adds, selection: state.session.document().selection().revision() };
        if self.hovered.as_ref().is_none_or(|hover| hover.key != key) {
            let choice = self.choose(state, asked, exact, adds);
            let on_face = choice.hit.filter(|_| asked.picks_faces);
            self.hovered_face =
                on_face.and_then(|hit| Picker::new(scene, &asked.view).face_or_point_at(asked.pixel, &hit));
            self.hovered = Some(Hover { key, choice });
            let is_on_surface = matches!(asked.method, Method::Stencil | Method::Ray);
            let surface =
                if is_on_surface { exact } else { Picker::new(scene, &asked.view).ray(asked.pixel) };
            self.cursor_point = surface.map(|hit| hit.point);
            self.last_point = self.cursor_point;
        }
    }

    fn take_hover_answer(&mut self, scene: &Scene) {
        if let Some(probe) = &mut self.hover_probe
            && let Some(exact) = probe.answer(scene, &mut self.last_cost)
        {
            self.under_cursor = Some(Answer { question: probe.question, exact });
            self.hover_probe = None;
        }
    }

    /// The one rule for what a click takes. The hover shows its result beforehand.
    fn choose(&self, state: &ActionContext, question: Question, exact: Option<Hit>, adds: bool) -> Choice {
        let Question { view, pixel, method, .. } = question;
        let picker = Picker::new(state.session.scene(), &view);
        let exact =
            picker.on_cut_line(pixel, 1.5 * view.scale_factor()).filter(|_| !state.picks_faces()).or(exact);
        let front = picker.settle(exact, pixel, state.settings.pick_radius * view.scale_factor());
        let repeated = self.last_click.filter(|(last, object)| {
            !(adds || state.picks_faces())
                && Question { pixel, ..*last } == question
                && (last.pixel - pixel).as_dvec2().length() <= SAME_SPOT * view.scale_factor()
                && state.session.document().selection().ids() == [*object]
        });
        let behind = front.zip(repeated).and_then(|(front, (_, current))| {
            picker.stack(front, pixel, method).into_iter().skip_while(|hit| hit.object != current).nth(1)
        });
        Choice { hit: behind.or(front), steps: behind.is_some() }
    }
}

fn click_combination(adds: bool) -> Combine {
    if adds { Combine::Toggle } else { Combine::Replace }
}

fn pick_faces(
    find: impl FnOnce(&Progress) -> Vec<ObjectFaces> + Send + 'static,
    how: Combine,
    state: &ActionContext,
) -> Action {
    Action::PickFaces(FacePick { find: Box::new(find), spread: state.settings.spread(), how })
}

impl Question {
    fn new(view: View, pixel: IVec2, state: &ActionContext) -> Self {
        Self {
            view,
            pixel,
            method: state.settings.method,
            revision: state.session.scene().revision(),
            picks_faces: state.picks_faces(),
        }
    }
}

impl Probe {
    fn new(question: Question, renderer: &mut Renderer, scene: &Scene) -> Self {
        let asked = Instant::now();
        let stencil = (question.method == Method::Stencil)
            .then(|| renderer.pick(scene, &question.view, question.pixel));
        Self { question, asked, stencil }
    }

    /// What lies exactly under the pixel, once that is known. If the GPU fails, a ray answers.
    fn answer(&mut self, scene: &Scene, cost: &mut Option<PickCost>) -> Option<Option<Hit>> {
        let Question { view, pixel, method, .. } = self.question;
        let picker = Picker::new(scene, &view);
        let picked = match &mut self.stencil {
            Some(pending) => pending.try_take()?.ok(),
            None => None,
        };
        let (hit, candidates) = match picked {
            Some(picked) => (picked.object.map(|object| picker.on_object(pixel, object)), picked.candidates),
            None => {
                let trace = picker.trace(pixel, if method == Method::Stencil { Method::Ray } else { method });
                (trace.hit, trace.candidates)
            }
        };
        *cost = Some(PickCost { time: self.asked.elapsed(), candidates });
        Some(hit)
    }
}
