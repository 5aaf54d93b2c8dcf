//! Lists of findings.
//!
//! A whole list is a component of one node, so 100,000 clashes are one row and one edit.

use std::sync::Arc;

use glam::DAffine3;
use serde::{Deserialize, Serialize};

use super::Properties;
use crate::camera::UpAxis;
use crate::finding::Finding;
use crate::json::is_default;
use crate::model::{Convention, Model};
use crate::node_id::NodeId;

/// What one search has found, or the remarks from one file. Places are in the node's space, unless
/// [`Self::is_in_project_space`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Findings {
    pub kind: FindingKind,
    pub summary: String,
    pub list: Vec<Arc<Finding>>,
    /// The step that made it.
    #[serde(skip_serializing_if = "is_default")]
    pub search: String,
    #[serde(skip_serializing_if = "is_default")]
    pub tolerance: f64,
    /// The objects that were taken as the scan.
    #[serde(skip_serializing_if = "is_default")]
    pub scan: Vec<NodeId>,
    /// The objects that agree with the scan.
    #[serde(skip_serializing_if = "is_default")]
    pub as_built: Vec<NodeId>,
    /// How many of the scan's points are at each distance from the model.
    #[serde(skip_serializing_if = "is_default")]
    pub histogram: Vec<usize>,
    /// The words and the sRGB colour of each band of the histogram's distances.
    #[serde(skip_serializing_if = "is_default")]
    pub legend: Vec<(String, [u8; 3])>,
    /// Whether places are as BCF has them. They then hold whichever is opened first, the model or its issues.
    #[serde(skip_serializing_if = "is_default")]
    pub is_in_project_space: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingKind {
    Change,
    Deviation,
    Clash,
    Fault,
    #[default]
    Remark,
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Change => "Change",
            Self::Deviation => "Deviation",
            Self::Clash => "Clash",
            Self::Fault => "Fault",
            Self::Remark => "Remark",
        }
    }

    /// The name of a list of them.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Change => "Changes",
            Self::Deviation => "Deviations",
            Self::Clash => "Clashes",
            Self::Fault => "Faults",
            Self::Remark => "Remarks",
        }
    }
}

impl Findings {
    /// Takes BCF's coordinates to the world. They are an IFC project's own, before any map conversion,
    /// and in any other scene metres with Z up. `project` is the place of the first IFC project's node.
    pub fn world_from_project(
        project: Option<DAffine3>,
        metres_per_unit: Option<f64>,
        up: UpAxis,
    ) -> DAffine3 {
        project.unwrap_or_else(|| {
            Convention::new(1.0, UpAxis::Z).transform_to(Convention::new(metres_per_unit.unwrap_or(1.0), up))
        })
    }
}

impl Model {
    /// Each list of findings, with the transform from its places to the world.
    pub fn findings(&self) -> Vec<(&Findings, DAffine3)> {
        let lists = self.nodes.iter().enumerate();
        let lists: Vec<_> =
            lists.filter_map(|(index, node)| Some((index, node.components.get::<Findings>()?))).collect();
        if lists.is_empty() {
            return Vec::new();
        }
        let (worlds, project) = (self.world_transforms(), self.world_from_project());
        let world_of =
            |index: usize, list: &Findings| if list.is_in_project_space { project } else { worlds[index] };
        lists.into_iter().map(|(index, list)| (list, world_of(index, list))).collect()
    }

    /// See [`Findings::world_from_project`].
    pub fn world_from_project(&self) -> DAffine3 {
        let is_project = |properties: &Properties| properties.ifc_class() == Some("IfcProject");
        let project = self.nodes.iter().position(|node| node.components.get().is_some_and(is_project));
        let world = project.map(|index| self.world_transforms()[index]);
        Findings::world_from_project(world, self.metres_per_unit, self.up_axis())
    }

    /// Whether it is only a file of issues, which has no say in a scene's unit or up axis.
    pub fn is_only_findings(&self) -> bool {
        matches!(&self.nodes[..], [only] if only.components.has::<Findings>())
    }
}

impl super::Component for Findings {
    const KEY: &'static str = "findings";
    const LABEL: &'static str = "Findings";

    fn remap_nodes(mut self: Arc<Self>, new_id: &dyn Fn(NodeId) -> Option<NodeId>) -> Option<Arc<Self>> {
        let findings = Arc::make_mut(&mut self);
        for nodes in [&mut findings.scan, &mut findings.as_built] {
            *nodes = nodes.iter().filter_map(|&node| new_id(node)).collect();
        }
        for finding in &mut findings.list {
            let stays = |node: Option<NodeId>| node.and_then(new_id) == node;
            if finding.views.is_empty() && finding.subjects.iter().all(|subject| stays(subject.node)) {
                continue;
            }
            let Finding { subjects, views, .. } = Arc::make_mut(finding);
            let in_views =
                views.iter_mut().flat_map(|view| view.selected.iter_mut().chain(&mut view.exceptions));
            for subject in subjects.iter_mut().chain(in_views) {
                subject.node = subject.node.and_then(new_id);
            }
        }
        Some(self)
    }
}
