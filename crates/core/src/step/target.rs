//! All that a step may read.

use anyhow::anyhow;
use glam::DVec3;

use crate::camera::{UpAxis, Viewpoint};
use crate::component::Component;
use crate::document::Document;
use crate::format::Progress;
use crate::model::{Convention, Model};
use crate::scene::{NodeId, Scene};
use crate::workspace::{FaceSelection, Selected};

pub struct Target<'a> {
    pub document: &'a Document,
    /// The selection, or what stands in for it in [`Workspace::run_on`](crate::workspace::Workspace::run_on).
    pub nodes: &'a [NodeId],
    pub selected: &'a Selected,
    pub faces: &'a FaceSelection,
    pub viewpoint: Viewpoint,
    /// The width of the view over its height.
    pub view_aspect: f64,
    /// The column by which the view is coloured.
    pub colour_by: Option<&'a str>,
    /// What `copy` has kept.
    pub copy: Option<&'a Model>,
    pub progress: &'a Progress,
}

impl Target<'_> {
    pub fn scene(&self) -> &Scene {
        self.document.scene()
    }

    /// The axis that a step states, or else the scene's.
    pub fn up(&self, stated: Option<UpAxis>) -> UpAxis {
        stated.unwrap_or(self.viewpoint.up)
    }

    /// The selected nodes that have a `C`, and those within them.
    pub fn with_component<C: Component>(&self) -> Vec<NodeId> {
        self.document.selected_subtrees().into_iter().filter(|&id| self.scene().has::<C>(id)).collect()
    }

    /// The centre of the tightest box round the selection.
    pub fn centre(&self) -> DVec3 {
        self.selected.centre(self.scene())
    }

    /// The copy, in this scene's unit.
    pub fn pastable(&self) -> anyhow::Result<Model> {
        let mut copy = self.copy.cloned().ok_or_else(|| anyhow!("Copy something first."))?;
        if let Some(metres) = self.document.metres_per_unit() {
            copy.convert_to(Convention::new(metres, self.viewpoint.up));
        }
        Ok(copy)
    }
}
