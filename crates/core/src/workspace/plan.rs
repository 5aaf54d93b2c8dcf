//! What each step does to a session. Nothing here changes anything.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{anyhow, ensure};
use glam::{DAffine3, DMat3, DVec3};

use super::materials::{self, variant_named};
use super::meshes::{self, MeshWork};
use super::session::Session;
use super::{annotations, placing};
use crate::asset::Material;
use crate::camera::UpAxis;
use crate::document::{Command, Document, Refusal, Select};
use crate::model::Model;
use crate::objects::in_hierarchy_order;
use crate::query::{Found, Query};
use crate::scene::{NodeId, Scene};
use crate::step::{MeshStep, Placing, Step};
use crate::units::{Convention, Unit};
use crate::views::NamedView;

pub(super) enum Plan {
    Execute(Command),
    /// The command is worked out on another thread.
    Compute {
        label: &'static str,
        work: Box<dyn FnOnce() -> anyhow::Result<Command> + Send>,
    },
    OnMeshes(MeshWork),
    Select(Found),
    SelectBy(Select),
    Copy,
    GoToView(NamedView),
    Import(Vec<PathBuf>),
    Reload(Option<String>),
    LocateTextures(PathBuf),
}

/// `nodes` is the selection, or what stands in for it in the steps that name their nodes.
pub(super) fn plan(
    step: &Step,
    session: &Session,
    nodes: &[NodeId],
    clipboard: Option<&Model>,
) -> anyhow::Result<Plan> {
    let (document, scene) = (session.document(), session.scene());
    let selects_from_nothing = matches!(step, Step::SelectBy(Select::All | Select::None | Select::Invert));
    ensure!(!nodes.is_empty() || !step.acts_on_selection() || selects_from_nothing, Refusal::NothingSelected);
    check_locks(step, session)?;
    let or_scenes = |up: &Option<_>| up.unwrap_or(session.viewpoint.up);

    let command = match step {
        Step::Select(query) => {
            let found = query.find(scene);
            ensure!(!found.nodes.is_empty(), "The query finds nothing.");
            return Ok(Plan::Select(found));
        }
        Step::SelectBy(rule) => return Ok(Plan::SelectBy(*rule)),
        Step::SelectUsers(name) => return Ok(Plan::Select(materials::users(scene, name)?)),

        Step::Delete => Command::Delete,
        Step::Duplicate => Command::Duplicate,
        Step::Copy => return Ok(Plan::Copy),
        Step::Paste => Command::Paste(session.pastable(clipboard)?),
        Step::Rename(pattern) => {
            let numbered = in_hierarchy_order(scene, nodes).into_iter().zip(1..);
            Command::RenameEach(numbered.map(|(id, number)| (id, pattern.name(number))).collect())
        }
        Step::Group(name) => name.clone().map_or(Command::Group, Command::GroupAs),
        Step::Ungroup => Command::Ungroup,
        Step::Reparent { parent, before } => reparent(scene, nodes, parent.as_ref(), before.as_ref())?,

        Step::Move(offset) => Command::Transform(DAffine3::from_translation(*offset)),
        Step::Rotate { axis, degrees, about } => {
            placing::linear(session, "Rotate", *about, |_| placing::rotation(*axis, *degrees))
        }
        Step::Scale { factors, local: false, about } => {
            placing::linear(session, "Scale", *about, |_| DMat3::from_diagonal(*factors))
        }
        Step::Scale { factors, local: true, about } => {
            placing::linear(session, "Scale", *about, |id| placing::stretch(scene, id, *factors))
        }
        Step::Place(step) => placing::plan(step, session, clipboard)?,
        Step::Annotate(step) => return annotations::plan(step, session, nodes),
        Step::Adjust { field, axis, change } => Command::Adjust(*field, *axis, *change),
        Step::Drop(up) => {
            let work = document.drop_to_surface(or_scenes(up))?;
            return Ok(Plan::Compute { label: "Dropping", work: Box::new(|| Ok(work()?)) });
        }
        Step::Unit(unit) => Command::SetUnit(unit.map(Unit::metres)),
        Step::Convert { from, to } if converts_whole_scene(session) && has_unit(document, *from, *to) => {
            Command::ConvertScene(from.transform_to(*to), to.unit.metres())
        }
        Step::Convert { from, to } => {
            Command::ConvertNodes(selected_imports(document), from.transform_to(*to))
        }

        Step::Add { solid, at, size, up } => {
            let transform = DAffine3::from_translation(*at) * DAffine3::from_scale(DVec3::splat(*size));
            Command::Add(*solid, or_scenes(up), transform)
        }
        Step::Join => {
            let work = document.join()?;
            return Ok(Plan::Compute { label: "Joining", work: Box::new(|| Ok(work()?)) });
        }
        Step::Remesh(operation) => {
            let work = document.remesh(*operation);
            return Ok(Plan::Compute { label: "Working on the meshes", work: Box::new(|| Ok(work())) });
        }

        Step::Mesh(step) => return meshes::plan(step, session).map(Plan::OnMeshes),
        Step::EditMaterial(edit, scope) => return materials::plan_edit(session, edit, scope),
        Step::MergeMaterials => Command::MergeMaterials,
        Step::Variant(name) => {
            Command::SwitchVariant(name.as_deref().map(|name| variant_named(scene, name)).transpose()?)
        }
        Step::Material(name) => Command::AssignMaterial(materials::only_one(scene, name)?),
        Step::NewMaterial(name) => Command::AssignMaterial(Arc::new(Material::named(name))),

        Step::Property { name, value } => Command::SetProperty(nodes.to_vec(), name.clone(), value.clone()),

        Step::Hide | Step::Show => Command::SetHidden(nodes.to_vec(), *step == Step::Hide),
        Step::ShowAll => Command::ShowAll,
        Step::Lock | Step::Unlock => Command::SetLocked(nodes.to_vec(), *step == Step::Lock),
        Step::UnlockAll => Command::SetLocked(scene.nodes(), false),

        Step::Import(paths) => return Ok(Plan::Import(paths.clone())),
        Step::Reload(name) => return Ok(Plan::Reload(name.clone())),
        Step::LocateTextures(folder) => return Ok(Plan::LocateTextures(folder.clone())),
    };
    Ok(Plan::Execute(command))
}

/// Whether the scene is in the unit that a conversion starts from. Of a scene that states none, a
/// conversion between two units says so.
fn has_unit(document: &Document, from: Convention, to: Convention) -> bool {
    match document.metres_per_unit() {
        Some(metres) => Unit::of_length(metres) == Some(from.unit),
        None => from.unit != to.unit,
    }
}

fn converts_whole_scene(session: &Session) -> bool {
    let (scene, selected) = (session.scene(), selected_imports(session.document()));
    let count = |roots: &[NodeId]| roots.iter().filter(|&&id| !scene.is_annotation(id)).count();
    count(&selected) == count(&scene.children(None))
}

/// A scene that is turned as a whole has its sky turned too. An export would otherwise turn it again.
pub(super) fn up_axis_after(step: &Step, session: &Session) -> Option<UpAxis> {
    let Step::Convert { from, to } = step else { return None };
    (session.viewpoint.up == from.up && converts_whole_scene(session)).then_some(to.up)
}

/// A locked node moves only along with a parent, and nothing reshapes or removes it. The document
/// itself refuses to delete or join one.
fn check_locks(step: &Step, session: &Session) -> Result<(), Refusal> {
    let (scene, selected) = (session.scene(), session.selected());
    let is_locked = match step {
        Step::Place(Placing::Array { .. } | Placing::RadialArray { .. } | Placing::Pivot(_)) => false,
        Step::Move(_)
        | Step::Place(_)
        | Step::Rotate { .. }
        | Step::Scale { .. }
        | Step::Adjust { .. }
        | Step::Drop(_)
        | Step::Ungroup => selected.is_locked,
        Step::Convert { .. } => {
            selected_imports(session.document()).into_iter().any(|id| scene.flags(id).locked)
        }
        Step::Remesh(_) | Step::Mesh(MeshStep::Fix(_) | MeshStep::Instance) => {
            selected.objects.iter().any(|&id| scene.placement(id).flags.locked)
        }
        _ => false,
    };
    if is_locked { Err(Refusal::Locked) } else { Ok(()) }
}

impl Session {
    /// The copy, in this scene's unit.
    pub(super) fn pastable(&self, clipboard: Option<&Model>) -> anyhow::Result<Model> {
        let mut copy = clipboard.cloned().ok_or_else(|| anyhow!("Copy something first."))?;
        self.convention().into_iter().for_each(|convention| copy.convert_to(convention));
        Ok(copy)
    }

    /// The centre of the tightest box round the selection. It visits the vertices of turned objects.
    pub fn selection_centre(&self) -> DVec3 {
        let bounds = crate::objects::tight_bounds(self.scene(), self.selected().counted.iter().copied());
        if bounds.is_empty() { self.selected().origins } else { bounds }.center()
    }
}

/// The top-level nodes that hold the selection.
pub fn selected_imports(document: &Document) -> Vec<NodeId> {
    let root_of = |id| document.scene().ancestors(id).last().unwrap_or(id);
    let mut roots: Vec<_> = document.selected_tops().into_iter().map(root_of).collect();
    roots.dedup();
    roots
}

fn reparent(
    scene: &Scene,
    nodes: &[NodeId],
    parent: Option<&Query>,
    before: Option<&Query>,
) -> anyhow::Result<Command> {
    let one_node = |query: &Query| query.find_one(scene);
    let (parent, before) = (parent.map(one_node).transpose()?, before.map(one_node).transpose()?);
    ensure!(
        before.is_none_or(|id| scene.parent(id) == parent),
        "The node after \"before\" is not a child of the new parent."
    );
    Ok(Command::Reparent { nodes: nodes.to_vec(), parent, before })
}
