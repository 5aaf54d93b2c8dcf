//! Figures that follow the scene, and may take too long for a frame: the selection's size, area and
//! volume, the list, the colouring, and gaps. One job runs at a time, and the next starts from the scene as it is then.

use std::sync::Arc;

use glam::{DMat3, DVec3};
use rayon::prelude::*;

use super::{Lane, Outcome, Session, Workspace};
use crate::colouring::Colouring;
use crate::document::State;
use crate::geometry::Aabb;
use crate::list::{Hidden, Layout, Subjects, Sum, Table};
use crate::measure::PlacedMesh;
use crate::objects::Objects;
use crate::scene::{NodeId, Revision};
use crate::step::placing::{along_axes, size_axes};
use crate::units::System;

/// A selection of up to this many vertices is measured on the spot.
const QUICK: usize = 5_000;

#[derive(Default)]
pub(super) struct Analysis {
    figures: Option<Figures>,
    /// The revisions of the selection and the scene for which figures were last asked for.
    figures_of: (u64, Revision),
    wanted_list: Option<ListRequest>,
    /// An error says what is wrong with the request.
    list: Option<Result<Arc<Table>, String>>,
    list_of: Option<(ListRequest, Revision, State)>,
    colouring: Option<Arc<Colouring>>,
    colouring_of: Option<(String, State, System)>,
}

#[derive(Clone, Copy)]
pub struct Figures {
    /// Along one node's own axes, or for several along the world's.
    pub size: DVec3,
    pub size_in_world: DVec3,
    pub sum: Sum,
    selection: u64,
}

#[derive(Clone, PartialEq)]
pub struct ListRequest {
    pub nodes: Arc<Vec<NodeId>>,
    pub layout: Layout,
    pub hidden: Hidden,
}

impl Session {
    /// `None` while those of a new selection are being worked out.
    pub fn figures(&self) -> Option<Figures> {
        self.analysis.figures.filter(|figures| figures.selection == self.document().selection().revision())
    }

    /// The list that was last worked out.
    pub fn list(&self) -> Option<&Result<Arc<Table>, String>> {
        self.analysis.list.as_ref()
    }

    /// The colouring that was last worked out, while the view has one.
    pub fn colouring(&self) -> Option<&Arc<Colouring>> {
        self.analysis.colouring.as_ref().filter(|_| self.colour_by.is_some())
    }

    pub fn wanted_list(&self) -> Option<&ListRequest> {
        self.analysis.wanted_list.as_ref()
    }

    /// Has this list kept up to date, or with `None` no list.
    pub fn want_list(&mut self, request: Option<ListRequest>) {
        if request.is_none() {
            self.analysis.list = None;
            self.analysis.list_of = None;
        }
        self.analysis.wanted_list = request;
    }
}

impl Workspace {
    pub(super) fn analyse(&mut self) {
        self.spread_hover();
        self.measure_selection();
        self.check_meshes();
        self.follow_focus();
        if self.is_free_to_analyse() {
            self.search();
        }
        if self.is_free_to_analyse()
            && let Some(search) = self.session.readings.next_search()
        {
            self.analyse_later(search, |session, found| session.readings.accept(found));
        }
        if self.is_free_to_analyse() {
            self.make_list();
        }
        if self.is_free_to_analyse() {
            self.make_colouring();
        }
    }

    pub(super) fn is_free_to_analyse(&self) -> bool {
        !self.jobs.is_busy(Lane::Analysis) && !self.session.is_previewing()
    }

    pub(super) fn analyse_later<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
        finish: impl FnOnce(&mut Session, T) + Send + 'static,
    ) {
        // On the shared pool, a frame's own parallel work would wait for all of this. One core stays free for frames.
        let threads = (rayon::current_num_threads() - 1).max(1);
        let work = move || Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(work));
        let finish = |workspace: &mut Self, result| match result {
            Ok(value) => finish(&mut workspace.session, value),
            Err(error) => workspace.report(Outcome::Warning(format!("Measuring failed: {error:#}"))),
        };
        self.jobs.add(Lane::Analysis, "", |_| work(), finish);
    }

    fn measure_selection(&mut self) {
        let (session, selected) = (&self.session, self.session.selected());
        let key @ (selection, _) =
            (session.document().selection().revision(), session.scene().settled_revision());
        let is_quick = selected.counts.vertices <= QUICK;
        if session.analysis.figures_of == key || !(is_quick || self.is_free_to_analyse()) {
            return;
        }
        let axes = size_axes(session.document());
        let meshes = Objects::of(session.scene(), selected.counted.iter().copied()).meshes;
        self.session.analysis.figures_of = key;
        if is_quick {
            // Not on the pool, which may be busy with a long job.
            let parts = meshes.iter().map(|placed| measure(placed, &axes));
            self.session.analysis.figures = Some(Figures::of(parts, selection));
            return;
        }
        let work = move || {
            let parts: Vec<_> = meshes.par_iter().map(|placed| measure(placed, &axes)).collect();
            Figures::of(parts.into_iter(), selection)
        };
        self.analyse_later(work, move |session, figures| {
            if session.analysis.figures_of == key {
                session.analysis.figures = Some(figures);
            }
        });
    }

    fn make_list(&mut self) {
        let Some(request) = self.session.analysis.wanted_list.clone() else { return };
        let key =
            Some((request.clone(), self.session.scene().settled_revision(), self.session.document().state()));
        if std::mem::replace(&mut self.session.analysis.list_of, key.clone()) == key {
            return;
        }
        let subjects = Subjects::of(&self.session.document.assembled(), &request.nodes, request.hidden);
        self.analyse_later(
            move || Table::of(&[subjects], &request.layout).map(Arc::new).map_err(|error| error.to_string()),
            |session, table| {
                session.analysis.list = session.analysis.wanted_list.is_some().then_some(table);
            },
        );
    }

    fn make_colouring(&mut self) {
        let session = &mut self.session;
        let key =
            session.colour_by.clone().map(|name| (name, session.document.state(), session.length_system));
        if std::mem::replace(&mut session.analysis.colouring_of, key.clone()) == key {
            return;
        }
        let Some((name, ..)) = key else { return session.analysis.colouring = None };
        let (document, up, lengths) = (session.document.assembled(), session.viewpoint.up, session.lengths());
        let (lists, before) = (session.findings().to_vec(), session.analysis.colouring.clone());
        let work = move || Colouring::of_view(&name, &document, &lists, up, lengths, before.as_deref());
        self.analyse_later(work, |session, colouring| session.analysis.colouring = Some(Arc::new(colouring)));
    }
}

/// What one object adds to the figures.
struct Measured {
    along_axes: Aabb,
    in_world: Aabb,
    sum: Sum,
}

fn measure(PlacedMesh { mesh, world }: &PlacedMesh, axes: &DMat3) -> Measured {
    let own = mesh.bounds_after(&along_axes(axes, world));
    let in_world = if *axes == DMat3::IDENTITY { own } else { mesh.bounds_after(world) };
    Measured { along_axes: own, in_world, sum: Sum::of(mesh, world) }
}

impl Figures {
    fn of(parts: impl Iterator<Item = Measured>, selection: u64) -> Self {
        let (mut along_axes, mut in_world, mut sum) = (Aabb::EMPTY, Aabb::EMPTY, Sum::default());
        for part in parts {
            along_axes = along_axes.union(part.along_axes);
            in_world = in_world.union(part.in_world);
            sum = sum + part.sum;
        }
        Self { size: along_axes.size(), size_in_world: in_world.size(), sum, selection }
    }
}
