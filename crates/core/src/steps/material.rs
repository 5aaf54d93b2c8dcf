//! Giving the selection another material.

use std::sync::Arc;

use crate::asset::Material;
use crate::step::MaterialName;
use crate::step::prelude::*;

pub enum AssignMaterial {
    Existing(MaterialName),
    New(String),
}

pub(super) const FORMS: &[Form] = &[
    Form::new("material NAME [id:ID]", |words| Ok(AssignMaterial::Existing(words.material()?).into()))
        .summary("Give the selection a material that the scene has")
        .example("material oak"),
    Form::new("new-material NAME", |words| Ok(AssignMaterial::New(words.text("a name")?).into()))
        .summary("Give the selection a new, grey material")
        .example("new-material Plaster"),
];

impl Operation for AssignMaterial {
    fn line(&self) -> String {
        match self {
            Self::Existing(name) => format!("material {name}"),
            Self::New(name) => format!("new-material {}", quote(name)),
        }
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let material = match self {
            Self::Existing(name) => name.only_one_in(target.scene())?,
            Self::New(name) => Arc::new(Material::named(name)),
        };
        Ok(Effect::edit(target.document.plan_material(material)?))
    }
}
