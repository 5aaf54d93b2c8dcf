//! Steps as text. Numbers keep all their digits, so that a script repeats an edit exactly.

use std::fmt::{self, Display, Formatter};

use glam::DVec3;
use serde_json::Value;

use super::Step;
use super::arguments::{AXES, UP_AXES};
use super::parsers::FIELDS;
use crate::document::{Change, Field, MeshOperation, Select};
use crate::syntax::quote;
use crate::units::Convention;

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let up_name = |up: &Option<_>| up.map(|up| name_in(&UP_AXES, up));
        match self {
            Self::Select(query) => write!(f, "select {query}"),
            Self::SelectBy(Select::Parent) => write!(f, "select-parent"),
            Self::SelectBy(Select::Children) => write!(f, "select-children"),
            Self::SelectBy(Select::Invert) => write!(f, "select-others"),
            Self::SelectBy(Select::SameMaterial) => write!(f, "select-same-material"),
            Self::SelectBy(Select::All) => write!(f, "select -is:hidden -is:locked"),
            Self::SelectBy(other) => write!(f, "# {other:?} has no step"),
            Self::SelectUsers(name) => write!(f, "select-users {name}"),
            Self::Delete => write!(f, "delete"),
            Self::Duplicate => write!(f, "duplicate"),
            Self::Copy => write!(f, "copy"),
            Self::Paste => write!(f, "paste"),
            Self::Rename(pattern) => write!(f, "rename {}", quote(&pattern.0)),
            Self::Group(name) => write!(f, "group{}", optional("", name.as_deref().map(quote))),
            Self::Ungroup => write!(f, "ungroup"),
            Self::Reparent { parent, before } => {
                let parent = parent.as_ref().map_or("top".into(), ToString::to_string);
                write!(f, "reparent {parent}{}", optional("before ", before.as_ref()))
            }
            Self::Move(offset) => write!(f, "move {}", vector(*offset)),
            Self::Rotate { axis, degrees, about } => {
                let named = AXES.iter().find(|(_, named)| named.unit() == *axis);
                let axis = named.map_or_else(|| vector(*axis), |(name, _)| (*name).into());
                write!(f, "rotate {axis} {degrees}{about}")
            }
            Self::Scale { factors, local, about } => {
                let is_even = *factors == DVec3::splat(factors.x);
                let factors = if is_even { factors.x.to_string() } else { vector(*factors) };
                let local = optional("", local.then_some("local"));
                write!(f, "scale {factors}{local}{about}")
            }
            Self::Adjust { field, axis, change } => {
                let (verb, amount) = match change {
                    Change::To(value) => ("set", value),
                    Change::By(amount) => ("adjust", amount),
                };
                let evenly = (*field == Field::EvenScale).then_some("evenly");
                let field = name_in(&FIELDS, if evenly.is_some() { Field::Scale } else { *field });
                write!(f, "{verb} {field} {} {amount}{}", name_in(&AXES, *axis), optional("", evenly))
            }
            Self::Place(placing) => write!(f, "{placing}"),
            Self::Annotate(annotation) => write!(f, "{annotation}"),
            Self::Drop(up) => write!(f, "drop{}", optional("", up_name(up))),
            Self::Unit(unit) => write!(f, "unit {}", unit.map_or("none", |unit| unit.symbol)),
            Self::Convert { from, to } => write!(f, "convert {} to {}", convention(*from), convention(*to)),
            Self::Add { solid, at, size, up } => {
                let solid = solid.name().to_lowercase();
                write!(f, "add {solid} at {} size {size}{}", vector(*at), optional("", up_name(up)))
            }
            Self::Mesh(step) => write!(f, "{step}"),
            Self::Join => write!(f, "join"),
            Self::Remesh(MeshOperation::SplitLoose) => write!(f, "split loose"),
            Self::Remesh(MeshOperation::SplitByMaterial) => write!(f, "split material"),
            Self::Remesh(MeshOperation::FlipFaces) => write!(f, "flip"),
            Self::Remesh(MeshOperation::RecomputeNormals) => write!(f, "recompute-normals"),
            Self::EditMaterial(edit, scope) => write!(f, "{edit}{scope}"),
            Self::MergeMaterials => write!(f, "merge-materials"),
            Self::Variant(name) => write!(f, "variant{}", optional("", name.as_deref().map(quote))),
            Self::Material(name) => write!(f, "material {name}"),
            Self::NewMaterial(name) => write!(f, "new-material {}", quote(name)),
            Self::Property { name, value: None } => write!(f, "remove-property {}", quote(name)),
            Self::Property { name, value: Some(value) } => {
                write!(f, "property {} {}", quote(name), property_value(value))
            }
            Self::Hide => write!(f, "hide"),
            Self::Show => write!(f, "show"),
            Self::ShowAll => write!(f, "show all"),
            Self::Lock => write!(f, "lock"),
            Self::Unlock => write!(f, "unlock"),
            Self::UnlockAll => write!(f, "unlock all"),
            Self::Import(paths) => {
                write!(f, "import")?;
                paths.iter().try_for_each(|path| write!(f, " {}", quote(&path.to_string_lossy())))
            }
            Self::Reload(name) => write!(f, "reload{}", optional("", name.as_deref().map(quote))),
            Self::LocateTextures(folder) => write!(f, "locate-textures {}", quote(&folder.to_string_lossy())),
        }
    }
}

/// Even where it has no spaces, so that it can't be taken for a keyword or a number.
pub(super) fn in_quotes(text: &str) -> String {
    match quote(text) {
        quoted if quoted.starts_with('"') => quoted.to_string(),
        plain => format!("\"{plain}\""),
    }
}

fn property_value(value: &Value) -> String {
    match value {
        Value::String(text) => in_quotes(text),
        Value::Array(_) | Value::Object(_) => format!("json {}", in_quotes(&value.to_string())),
        _ => value.to_string(),
    }
}

/// A space, `prefix` and the value; or nothing.
pub(super) fn optional(prefix: &str, value: Option<impl Display>) -> String {
    value.map(|value| format!(" {prefix}{value}")).unwrap_or_default()
}

pub(super) fn vector(vector: DVec3) -> String {
    // Adding zero turns -0 into 0.
    let DVec3 { x, y, z } = vector + 0.0;
    format!("{x},{y},{z}")
}

fn convention(Convention { unit, up }: Convention) -> String {
    format!("{} {}", unit.symbol, name_in(&UP_AXES, up))
}

pub(super) fn name_in<T: PartialEq>(names: &[(&'static str, T)], value: T) -> &'static str {
    names.iter().find(|(_, named)| *named == value).map_or("?", |(name, _)| name)
}
