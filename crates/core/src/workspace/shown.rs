//! The figures of all that is drawn, for the status bar and the inspector's overview.

use std::cell::OnceCell;

use glam::DVec3;

use super::Session;
use crate::objects::{self, Counts};
use crate::scene::{Revision, Scene};

/// Each is worked out when it is first asked for after a change.
#[derive(Default)]
pub(super) struct Shown {
    revision: Revision,
    triangles: OnceCell<usize>,
    size: OnceCell<DVec3>,
    has_storeys: OnceCell<bool>,
}

impl Shown {
    pub(super) fn refresh(&mut self, scene: &Scene) {
        if self.revision != scene.revision() {
            *self = Self { revision: scene.revision(), ..Self::default() };
        }
    }
}

impl Session {
    pub fn shown_objects(&self) -> usize {
        self.scene().octree().len()
    }

    pub fn shown_triangles(&self) -> usize {
        let scene = self.scene();
        if self.shown_objects() == scene.totals().objects {
            return scene.totals().triangles;
        }
        *self.shown.triangles.get_or_init(|| Counts::of(scene, objects::visible(scene)).triangles)
    }

    pub fn has_storeys(&self) -> bool {
        *self
            .shown
            .has_storeys
            .get_or_init(|| !crate::building::storeys(self.document(), self.viewpoint.up).is_empty())
    }

    pub fn shown_size(&self) -> DVec3 {
        *self
            .shown
            .size
            .get_or_init(|| objects::tight_bounds(self.scene(), objects::visible(self.scene())).size())
    }
}
