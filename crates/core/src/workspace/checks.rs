//! The faults and the clashes that the window shows.

use std::sync::Arc;

use glam::DVec3;

use super::{Lane, Outcome, Session, Workspace};
use crate::checks::{ClashReport, ClashRequest, FaultReport};
use crate::clash::{self, Clash};
use crate::objects::Objects;
use crate::scene::Revision;

#[derive(Default)]
pub(super) struct Checks {
    wants_faults: bool,
    faults: Option<Arc<FaultReport>>,
    /// The outline of the scene for which faults were last asked for.
    faults_of: Option<Revision>,
    clashes: Option<Arc<ClashReport>>,
    /// The index of the clash that is being looked at.
    focus: Option<usize>,
    /// Where the objects of a clash meet, by its index.
    meeting: Option<(usize, Arc<[[DVec3; 2]]>)>,
}

impl Session {
    /// The last that were worked out. Some of their objects may since have changed or gone.
    pub fn faults(&self) -> Option<&Arc<FaultReport>> {
        self.checks.faults.as_ref()
    }

    pub fn wants_faults(&self) -> bool {
        self.checks.wants_faults
    }

    pub fn clashes(&self) -> Option<&Arc<ClashReport>> {
        self.checks.clashes.as_ref()
    }

    pub fn focused_clash(&self) -> Option<(usize, &Clash)> {
        Some((self.checks.focus?, self.clashes()?.clashes.list.get(self.checks.focus?)?))
    }

    pub fn focus_on_clash(&mut self, index: usize) {
        self.checks.focus = Some(index);
    }

    /// Where the objects of that clash meet, once that is known.
    pub fn meeting_lines(&self) -> Option<&Arc<[[DVec3; 2]]>> {
        self.checks
            .meeting
            .as_ref()
            .filter(|(index, _)| Some(*index) == self.checks.focus)
            .map(|(_, lines)| lines)
    }
}

impl Workspace {
    /// Has the faults of all objects kept up to date, or no longer.
    pub fn want_faults(&mut self, is_wanted: bool) {
        self.session.checks.wants_faults = is_wanted;
        if !is_wanted {
            self.jobs.cancel(Lane::Check);
            (self.session.checks.faults, self.session.checks.faults_of) = (None, None);
        }
    }

    pub fn find_clashes(&mut self, request: &ClashRequest) {
        let work = match request.work(self.session.document()) {
            Ok(work) => work,
            Err(error) => return self.refuse(error),
        };
        let finish = |workspace: &mut Self, report: anyhow::Result<ClashReport>| match report {
            Ok(report) => {
                let checks = &mut workspace.session.checks;
                (checks.clashes, checks.focus, checks.meeting) = (Some(Arc::new(report)), None, None);
            }
            Err(error) => workspace.refuse(error),
        };
        self.jobs.add(Lane::Foreground, "Looking for clashes", |progress| Ok(work(progress)), finish);
    }

    pub(super) fn follow_checks(&mut self) {
        self.check_meshes();
        let Some((index, clash)) = self.session.focused_clash() else { return };
        let Some(report) = self.session.clashes().cloned() else { return };
        if self.session.meeting_lines().is_none() && self.is_free_to_analyse() {
            let (meshes, clearance) =
                (clash.meshes.map(|index| report.objects.meshes[index].clone()), report.clearance);
            self.session.checks.meeting = Some((index, Arc::default()));
            self.analyse_later(
                move || clash::meeting_lines(&meshes, clearance),
                move |session, lines| {
                    if session.clashes().is_some_and(|now| Arc::ptr_eq(now, &report)) {
                        session.checks.meeting = Some((index, lines.into()));
                    }
                },
            );
        }
    }

    fn check_meshes(&mut self) {
        let (scene, checks) = (self.session.scene(), &self.session.checks);
        let outline = Some(scene.outline_revision());
        if !checks.wants_faults
            || checks.faults_of == outline
            || self.jobs.is_busy(Lane::Check)
            || self.session.is_previewing()
        {
            return;
        }
        let (objects, before) =
            (Objects::of(scene, scene.nodes()), checks.faults.clone().unwrap_or_default());
        self.session.checks.faults_of = outline;
        let finish = move |workspace: &mut Self, report: anyhow::Result<Option<FaultReport>>| match report {
            // Another scene may have been opened since.
            Ok(_) if workspace.session.checks.faults_of != outline => {}
            Ok(report) => workspace.session.checks.faults = report.map(Arc::new),
            Err(error) => workspace.outcomes.push(Outcome::Warning(format!("Checking failed: {error:#}"))),
        };
        self.jobs.add(
            Lane::Check,
            "Checking",
            move |progress| Ok(FaultReport::of(objects, &before, progress)),
            finish,
        );
    }
}
