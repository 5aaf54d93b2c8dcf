//! The faults that the window shows.

use std::sync::Arc;

use super::{Lane, Outcome, Session, Workspace};
use crate::checks::FaultReport;
use crate::objects::Objects;
use crate::scene::Revision;

#[derive(Default)]
pub(super) struct Checks {
    wants_faults: bool,
    least_wall: Option<f64>,
    faults: Option<Arc<FaultReport>>,
    /// The outline of the scene for which faults were last asked for.
    faults_of: Option<Revision>,
}

impl Session {
    /// The last that were worked out. Some of their objects may since have changed or gone.
    pub fn faults(&self) -> Option<&Arc<FaultReport>> {
        self.checks.faults.as_ref()
    }

    /// Thinner walls count as faults.
    pub fn least_wall(&self) -> Option<f64> {
        self.checks.least_wall
    }

    pub fn wants_faults(&self) -> bool {
        self.checks.wants_faults
    }
}

impl Workspace {
    /// Has the faults of all objects kept up to date, or no longer.
    pub fn want_faults(&mut self, is_wanted: bool) {
        self.session.checks.wants_faults = is_wanted;
        if !is_wanted {
            self.jobs.cancel(Lane::Check);
            self.session.checks.faults = None;
            self.session.checks.faults_of = None;
        }
    }

    pub fn set_least_wall(&mut self, thickness: Option<f64>) {
        self.jobs.cancel(Lane::Check);
        self.session.checks.least_wall = thickness;
        self.session.checks.faults_of = None;
    }

    pub(super) fn check_meshes(&mut self) {
        let (scene, checks) = (self.session.scene(), &self.session.checks);
        // Only a wall's thickness changes with an object's scale.
        let least_wall = checks.least_wall;
        let outline = Some(if least_wall.is_some() { scene.revision() } else { scene.outline_revision() });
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
        let work = move |progress: &_| Ok(FaultReport::of(objects, least_wall, &before, progress));
        self.jobs.add(Lane::Check, "Checking", work, move |workspace, report| match report {
            // Another scene may have been opened since.
            Ok(_) if workspace.session.checks.faults_of != outline => {}
            Ok(report) => workspace.session.checks.faults = report.map(Arc::new),
            Err(error) => workspace.outcomes.push(Outcome::Warning(format!("Checking failed: {error:#}"))),
        });
    }
}
