//! The selected faces and points, and those under the pointer.
//!
//! They are always of selected objects, so the steps for whole objects can follow at once. They hold
//! for one mesh, and are let go when their object gets another.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::jobs::Task;
use super::{Lane, Outcome, Session, Workspace};
use crate::asset::{ExactFace, Mesh};
use crate::document::{Combine, Document};
use crate::face_set::{FaceSet, Spread};
use crate::geometry::Aabb;
use crate::pick::ObjectFaces;
use crate::scene::{IdSet, NodeId, Revision, Scene};
use crate::steps::{FaceNumbers, SelectFaces};

/// Cheap to clone.
#[derive(Clone, Default)]
pub struct FaceSelection {
    pub list: Arc<[ObjectFaces]>,
    /// One for each in `list`.
    meshes: Arc<[Weak<Mesh>]>,
    /// Two selections with the same revision have the same faces.
    pub revision: u64,
    pub face_count: usize,
    pub point_count: usize,
    pub area: f64,
    pub bounds: Aabb,
    /// The faces of CAD models among them, with their surfaces in the world.
    pub exact: Arc<[ExactFace]>,
    /// The revisions of the selection of objects and of the scene, when that was worked out.
    measured_at: (u64, Revision),
}

/// Faces that were pointed at, which may take a while to find.
pub struct FacePick {
    pub find: Task<Vec<ObjectFaces>>,
    pub spread: Option<Spread>,
    pub how: Combine,
}

/// A face under the pointer, and how a click would spread from it.
#[derive(Clone, PartialEq)]
pub struct FaceHoverRequest {
    pub faces: ObjectFaces,
    pub spread: Option<Spread>,
}

#[derive(Default)]
pub(super) struct FaceHover {
    request: Option<FaceHoverRequest>,
    is_due: bool,
    /// To the last request that was worked out.
    answer: Option<HoverAnswer>,
}

struct HoverAnswer {
    spread: Spread,
    scene: Revision,
    faces: ObjectFaces,
}

impl FaceSelection {
    /// Sets that are empty, or that don't fit an object of the scene, are left out.
    pub(super) fn new(scene: &Scene, mut list: Vec<ObjectFaces>) -> Self {
        static REVISIONS: AtomicU64 = AtomicU64::new(1);
        let mut meshes = Vec::new();
        list.retain(|faces| {
            let mesh = fitting_mesh(scene, faces).filter(|_| !faces.set.is_empty());
            meshes.extend(mesh.as_ref().map(Arc::downgrade));
            mesh.is_some()
        });
        Self {
            face_count: list.iter().map(|faces| faces.set.faces().len()).sum(),
            point_count: list.iter().map(|faces| faces.set.points().len()).sum(),
            list: list.into(),
            meshes: meshes.into(),
            revision: REVISIONS.fetch_add(1, Ordering::Relaxed),
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// How many faces a user would count: a face of a CAD model is one, however many polygons it has.
    pub fn whole_face_count(&self) -> usize {
        self.exact.len()
            + self.face_count.saturating_sub(self.exact.iter().map(|face| face.polygons.len()).sum())
    }

    /// For each of `objects`, which are in hierarchy order.
    pub(crate) fn sets_of(&self, objects: &[NodeId]) -> Vec<Arc<FaceSet>> {
        let sets: FxHashMap<_, _> = self.list.iter().map(|faces| (faces.object, &faces.set)).collect();
        let none = Arc::<FaceSet>::default();
        objects.iter().map(|id| sets.get(id).copied().unwrap_or(&none).clone()).collect()
    }

    /// The step that selects them, once those objects are selected.
    pub(super) fn step(&self, objects: &[NodeId]) -> SelectFaces {
        SelectFaces(self.sets_of(objects).iter().map(|set| FaceNumbers::of(set)).collect())
    }

    pub(super) fn refresh(&mut self, document: &Document, selected_objects: &[NodeId]) {
        let (scene, now) = (document.scene(), (document.selection().revision(), document.scene().revision()));
        if self.is_empty() || self.measured_at == now {
            return;
        }
        let selected: IdSet = selected_objects.iter().copied().collect();
        let holds = |(faces, mesh): &(&ObjectFaces, &Weak<Mesh>)| {
            selected.contains(faces.object)
                && scene.placement(faces.object).visible
                && mesh_of(scene, faces.object).is_some_and(|now| Arc::as_ptr(&now) == mesh.as_ptr())
        };
        let kept: Vec<_> =
            self.list.iter().zip(&*self.meshes).filter(holds).map(|(faces, _)| faces.clone()).collect();
        if kept.len() < self.list.len() {
            *self = Self::new(scene, kept);
        }

        self.area = 0.0;
        self.bounds = Aabb::EMPTY;
        self.measured_at = now;
        let mut exact = Vec::new();
        for (ObjectFaces { object, set }, mesh) in
            self.list.iter().zip(self.meshes.iter().filter_map(Weak::upgrade))
        {
            let world = scene.placement(*object).world;
            self.area += set.area(&mesh, &world);
            self.bounds = self.bounds.union(set.bounds(&mesh, &world));
            let in_world = |face: ExactFace| ExactFace { surface: face.surface.transformed(&world), ..face };
            exact.extend(set.exact_faces(&mesh).into_iter().map(in_world));
        }
        self.exact = exact.into();
    }

    fn combined(&self, picked: Vec<ObjectFaces>, how: Combine) -> Vec<ObjectFaces> {
        if how == Combine::Replace {
            return picked;
        }
        let mut list = self.list.to_vec();
        let places: FxHashMap<_, _> =
            list.iter().enumerate().map(|(place, faces)| (faces.object, place)).collect();
        for faces in picked {
            match places.get(&faces.object).map(|&place| &mut list[place].set) {
                Some(old)
                    if how == Combine::Subtract || (how == Combine::Toggle && old.contains(&faces.set)) =>
                {
                    *old = Arc::new(old.without(&faces.set))
                }
                Some(old) => *old = Arc::new(old.union(&faces.set)),
                None if how == Combine::Subtract => {}
                None => list.push(faces),
            }
        }
        list
    }
}

fn mesh_of(scene: &Scene, object: NodeId) -> Option<Arc<Mesh>> {
    scene.contains(object).then(|| scene.shape(object))?.map(|shape| shape.mesh.clone())
}

/// The object's mesh, if it has these faces.
fn fitting_mesh(scene: &Scene, faces: &ObjectFaces) -> Option<Arc<Mesh>> {
    mesh_of(scene, faces.object).filter(|mesh| faces.set.fits(mesh))
}

fn spread_on(mesh: &Mesh, faces: ObjectFaces, spread: Spread) -> ObjectFaces {
    ObjectFaces { set: Arc::new(faces.set.spread(mesh, spread)), ..faces }
}

impl Session {
    pub fn faces(&self) -> &FaceSelection {
        &self.faces
    }

    /// What a click would take. While a large part is being worked out, it is the one face.
    pub fn hovered_faces(&self) -> Option<&ObjectFaces> {
        let request = self.face_hover.request.as_ref()?;
        let is_its_answer = |answer: &&HoverAnswer| {
            answer.scene == self.scene().revision()
                && Some(answer.spread) == request.spread
                && answer.faces.object == request.faces.object
                && answer.faces.set.contains(&request.faces.set)
        };
        let answer = self.face_hover.answer.as_ref().filter(is_its_answer);
        Some(answer.map_or(&request.faces, |answer| &answer.faces))
    }

    pub fn face_hover_request(&self) -> Option<&FaceHoverRequest> {
        self.face_hover.request.as_ref()
    }

    pub fn clear_faces(&mut self) {
        self.faces = FaceSelection::default();
    }

    /// `list` is of selected objects.
    pub(crate) fn set_faces(&mut self, list: Vec<ObjectFaces>) {
        self.faces = FaceSelection::new(self.scene(), list);
        self.refresh();
    }
}

impl Workspace {
    /// Changes the selected faces, and selects the objects that then have some.
    pub fn pick_faces(&mut self, FacePick { find, spread, how }: FacePick) {
        let revision = self.session.scene().revision();
        let work = |progress: &_| Ok(find(progress));
        self.jobs.add(Lane::Foreground, "Selecting faces", work, move |workspace, found| {
            match (found, spread) {
                (Err(error), _) => workspace.refuse(error),
                _ if workspace.session.scene().revision() != revision => {
                    workspace.refuse("The scene has changed in the meantime, so no faces were selected.")
                }
                (Ok(found), Some(spread)) => {
                    let work = spreading(workspace.session.scene(), found, spread);
                    workspace.pick_faces(FacePick { find: Box::new(|_| work()), spread: None, how });
                }
                (Ok(mut found), None) => {
                    for ObjectFaces { object, set } in &mut found {
                        let mesh = mesh_of(workspace.session.scene(), *object);
                        if let Some(mesh) = mesh.filter(|mesh| mesh.is_exact()) {
                            *set = Arc::new(set.with_whole_faces(&mesh));
                        }
                    }
                    let mut list = workspace.session.faces.combined(found, how);
                    list.retain(|faces| !faces.set.is_empty());
                    workspace.select(list.iter().map(|faces| faces.object).collect(), Combine::Replace);
                    workspace.session.set_faces(list);
                    workspace.outcomes.push(Outcome::Selected);
                }
            }
        });
    }

    pub fn hover_faces(&mut self, request: Option<FaceHoverRequest>) {
        self.session.face_hover.request = request;
        let session = &self.session;
        // Any face of a part gives that same part.
        let is_known = |request: &FaceHoverRequest| {
            request.spread == Some(Spread::Parts) && session.hovered_faces() != Some(&request.faces)
        };
        self.session.face_hover.is_due = session
            .face_hover_request()
            .is_some_and(|request| request.spread.is_some() && !is_known(request));
        self.spread_hover();
    }

    pub(super) fn spread_hover(&mut self) {
        /// A mesh of up to this many triangles takes less than a frame.
        const QUICK: u32 = 20_000;
        let (scene, hover) = (self.session.scene(), &self.session.face_hover);
        let Some(request @ FaceHoverRequest { spread: Some(spread), .. }) =
            hover.request.clone().filter(|_| hover.is_due)
        else {
            return;
        };
        let Some(mesh) = fitting_mesh(scene, &request.faces) else { return };
        let (is_quick, revision) = (mesh.triangle_count() <= QUICK, scene.revision());
        let work = move || {
            Some(HoverAnswer { spread, scene: revision, faces: spread_on(&mesh, request.faces, spread) })
        };
        if is_quick {
            self.session.face_hover.answer = work();
            self.session.face_hover.is_due = false;
        } else if self.is_free_to_analyse() {
            self.session.face_hover.is_due = false;
            self.analyse_later(work, |session, answer| session.face_hover.answer = answer);
        }
    }
}

/// Returns the work of spreading each set on its object's mesh.
pub(crate) fn spreading(
    scene: &Scene,
    list: Vec<ObjectFaces>,
    spread: Spread,
) -> impl FnOnce() -> Vec<ObjectFaces> + Send + use<> {
    let with_mesh = |faces: ObjectFaces| Some((fitting_mesh(scene, &faces)?, faces));
    let list: Vec<_> = list.into_iter().filter_map(with_mesh).collect();
    move || list.into_par_iter().map(|(mesh, faces)| spread_on(&mesh, faces, spread)).collect()
}
