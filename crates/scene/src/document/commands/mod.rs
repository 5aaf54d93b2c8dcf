//! Turns a command into edits. Nothing here changes the document.

mod add;
mod annotations;
mod appearance;
mod copies;
mod drop;
mod hierarchy;
mod instance;
mod join;
mod losses;
mod materials;
mod meshes;
mod new_shapes;
mod reload;
mod skins;
mod transform;

pub(super) use add::import_as;
pub(super) use annotations::fix_anchors;
pub(super) use drop::DropInput;
pub(super) use instance::{InstanceInput, Instanced};
pub(super) use join::{JoinInput, Joined};
pub(super) use new_shapes::{NewShape, NewShapes};
pub(super) use skins::freeze_broken;

use std::sync::Arc;

use glam::DAffine3;
use pluck_model::asset::{ColorFactor, MaterialChange, MeshData};
use pluck_model::geometry::inverse_of;
use pluck_model::model::Convention;

use super::{Command, Computed, Document, Refusal, SceneProblem};
use crate::scene::{Edit, NodeId, Scene};

/// What a command will do.
#[derive(Default)]
pub(super) struct Plan {
    pub edits: Vec<Edit>,
    /// The selection afterwards, if it changes.
    pub selection: Option<Vec<NodeId>>,
    /// The problems afterwards, if they change.
    pub problems: Option<Arc<[SceneProblem]>>,
}

/// What slow work has come to.
#[derive(Clone, Debug)]
pub(super) enum ComputedValue {
    Joined(Joined),
    /// A move in the world for each node.
    Dropped(Vec<(NodeId, DAffine3)>),
    NewShapes(NewShapes),
    Instanced(Instanced),
}

impl Plan {
    fn of(edits: impl Into<Vec<Edit>>) -> Self {
        Self { edits: edits.into(), ..Self::default() }
    }

    fn selecting(self, ids: Vec<NodeId>) -> Self {
        Self { selection: Some(ids), ..self }
    }
}

/// The scene's unit once the command is carried out.
pub(super) fn unit_after(document: &Document, command: &Command) -> Result<Option<f64>, Refusal> {
    let unit = match command {
        Command::SetUnit(unit) => *unit,
        Command::ConvertScene(_, unit) => Some(*unit),
        Command::Import(model) if document.scene().is_empty() && model.metres_per_unit.is_some() => {
            model.metres_per_unit
        }
        Command::Import(model) => document.metres_per_unit().or(model.metres_per_unit),
        _ => return Ok(document.metres_per_unit()),
    };
    if unit.is_none_or(Convention::is_sound_unit) { Ok(unit) } else { Err(Refusal::Degenerate) }
}

pub(super) fn plan(document: &Document, command: Command) -> Result<Plan, Refusal> {
    let scene = document.scene();
    let tops = || selected_tops(document);
    let subtrees = || tops().map(|tops| scene.subtrees(&tops));
    match command {
        Command::Import(model) => Ok(add::import(document, model)),
        Command::Paste(model) => Ok(add::paste(document, model)),
        Command::Reload(_, _, revision) if revision != scene.revision() => Err(Refusal::Outdated),
        Command::Reload(reloaded, files, _) => Ok(reload::reload(document, *reloaded, &files)),
        Command::Add(solid, up, transform) => add::solid(document, solid, up, transform),
        Command::Duplicate => copies::duplicate(scene, &scene.with_joints(&tops()?)),
        Command::Transform(delta) | Command::Convert(delta) => {
            transform::in_world(scene, tops()?.into_iter().map(|id| (id, delta)))
        }
        Command::ConvertNodes(ids, delta) => {
            transform::in_world(scene, existing(scene, ids)?.into_iter().map(|id| (id, delta)))
        }
        Command::ConvertScene(delta, _) => {
            transform::in_world(scene, scene.children(None).iter().map(|&id| (id, delta)))
        }
        Command::Place(_, moves) => transform::in_world(scene, each_existing(scene, moves)?.into_iter()),
        Command::Array(deltas) => copies::array(scene, &scene.with_joints(&tops()?), &deltas),
        Command::Replace(model, places) => copies::replace(scene, model, &each_existing(scene, places)?),
        Command::SetPivots(pivots) => transform::set_pivots(scene, each_existing(scene, pivots)?),
        Command::AddMeasurement(name, measurement) => annotations::add_measurement(scene, &name, measurement),
        Command::SaveView(name, view) => annotations::save_view(scene, &name, &view),
        Command::HideOnly(ids) => Ok(appearance::hide_only(scene, &ids)),
        Command::SetUnit(_) => Ok(Plan::default()),
        Command::Adjust(field, axis, change) => transform::adjust(scene, &tops()?, field, axis, change),
        Command::Drop(up) => plan(document, document.drop_to_surface(up)?()?),
        Command::Rename(ids, name) => {
            hierarchy::rename(scene, existing(scene, ids)?.into_iter().map(|id| (id, name.as_str())))
        }
        Command::RenameEach(names) => hierarchy::rename(scene, names.iter().map(|(id, name)| (*id, &**name))),
        Command::Delete => hierarchy::delete(scene, tops()?),
        Command::Group => hierarchy::group(scene, tops()?, None),
        Command::GroupAs(name) => hierarchy::group(scene, tops()?, Some(&name)),
        Command::Ungroup => hierarchy::ungroup(scene, tops()?),
        Command::Reparent { nodes, parent, before } => {
            existing(scene, parent.into_iter().collect())?;
            hierarchy::reparent(scene, &existing(scene, nodes)?, parent, before)
        }
        Command::Remesh(remeshed) => meshes::replace(scene, remeshed),
        Command::Join => plan(document, document.join()?()?),
        Command::Computed(Computed { revision, .. }) if revision != scene.revision() => {
            Err(Refusal::Outdated)
        }
        Command::Computed(Computed { value, .. }) => match value {
            ComputedValue::Joined(joined) => Ok(joined.plan(scene)),
            ComputedValue::NewShapes(shapes) => Ok(shapes.plan(document)),
            ComputedValue::Instanced(instanced) => Ok(instanced.plan(scene)),
            ComputedValue::Dropped(moves) => transform::in_world(scene, moves.into_iter()),
        },
        Command::AssignMaterial(material) => {
            Ok(materials::swap(scene, subtrees()?, |_| Some(material.clone())))
        }
        Command::SetColor(only, color) => {
            let change = MaterialChange::Color(ColorFactor::Base, color);
            materials::alter(document, subtrees()?, only.as_ref().map(std::slice::from_ref), &change)
        }
        Command::SetOpacity(only, opacity) => {
            let change = MaterialChange::Opacity(opacity);
            materials::alter(document, subtrees()?, only.as_ref().map(std::slice::from_ref), &change)
        }
        Command::EditMaterials(only, change) => materials::alter(document, subtrees()?, Some(&only), &change),
        Command::EditSharedMaterials(only, change) => {
            materials::alter(document, scene.nodes(), Some(&only), &change)
        }
        Command::MergeMaterials => materials::merge(scene),
        Command::SwitchVariant(name) => {
            Ok(materials::swap(scene, scene.nodes(), |old| old.switched_to(name.as_deref()).map(Into::into)))
        }
        Command::SetComponent(ids, change) => {
            Ok(appearance::set_component(scene, existing(scene, ids)?, &change))
        }
        Command::SetProperty(_, name, _) if name.trim().is_empty() => Err(Refusal::EmptyName),
        Command::SetProperty(ids, name, value) => {
            Ok(appearance::set_property(scene, existing(scene, ids)?, &name, value))
        }
        Command::RepairMaterials(pairs) => Ok(materials::repair(document, &pairs)),
        Command::SetHidden(ids, hidden) => {
            Ok(appearance::flag(scene, existing(scene, ids)?, |flags| flags.hidden = hidden))
        }
        Command::ShowAll => {
            let mut hidden = scene.nodes();
            hidden.retain(|&id| scene.flags(id).hidden && !scene.components(id).is_hidden_by_file());
            Ok(appearance::flag(scene, hidden, |flags| flags.hidden = false))
        }
        Command::SetLocked(ids, locked) => {
            Ok(appearance::flag(scene, existing(scene, ids)?, |flags| flags.locked = locked))
        }
    }
}

fn selected_tops(document: &Document) -> Result<Vec<NodeId>, Refusal> {
    Some(document.selected_tops()).filter(|tops| !tops.is_empty()).ok_or(Refusal::NothingSelected)
}

/// `ids` without repeats, if all are in the scene.
fn existing(scene: &Scene, mut ids: Vec<NodeId>) -> Result<Vec<NodeId>, Refusal> {
    let mut seen = crate::scene::IdSet::default();
    ids.retain(|&id| seen.insert(id));
    if ids.iter().all(|&id| scene.contains(id)) { Ok(ids) } else { Err(Refusal::Gone) }
}

/// The same for nodes that each have a value.
fn each_existing<T>(scene: &Scene, mut values: Vec<(NodeId, T)>) -> Result<Vec<(NodeId, T)>, Refusal> {
    let mut seen = crate::scene::IdSet::default();
    values.retain(|&(id, _)| seen.insert(id));
    if values.iter().all(|&(id, _)| scene.contains(id)) { Ok(values) } else { Err(Refusal::Gone) }
}

/// Ids that no node has had.
fn fresh_ids(scene: &Scene) -> impl FnMut() -> NodeId + use<> {
    let mut next = scene.next_id().0;
    move || {
        next += 1;
        NodeId(next - 1)
    }
}

/// Lets through only transforms that can be inverted, drawn and saved.
fn sound(transform: DAffine3) -> Result<DAffine3, Refusal> {
    if transform.matrix3.determinant().is_normal() { in_range(transform) } else { Err(Refusal::Degenerate) }
}

fn in_range(transform: DAffine3) -> Result<DAffine3, Refusal> {
    let fits = transform.to_cols_array().iter().all(|value| value.abs() <= MeshData::MAX_COORDINATE);
    if fits { Ok(transform) } else { Err(Refusal::Degenerate) }
}

/// The local transform that keeps a node where it is under a parent with this world transform.
fn local_under(scene: &Scene, id: NodeId, parent_world: &DAffine3) -> Result<DAffine3, Refusal> {
    if scene.world_of(scene.parent(id)) == *parent_world {
        return Ok(scene.local(id));
    }
    in_range(inverse_of(parent_world).ok_or(Refusal::Degenerate)? * scene.placement(id).world)
}
