//! Editing the selected faces.

use std::sync::Arc;

use crate::asset::Material;
use crate::document::FaceEdit;
use crate::step::MaterialName;
use crate::step::prelude::*;

pub enum EditFaces {
    Delete,
    Separate,
    Flip,
    Material(MaterialName),
    NewMaterial(String),
}

pub(super) const FORMS: &[Form] = &[
    Form::new("delete-faces", |_| Ok(EditFaces::Delete.into()))
        .summary("Remove the selected faces and points"),
    Form::new("separate-faces", |_| Ok(EditFaces::Separate.into()))
        .summary("Make an object of the selected faces, and select that")
        .menu(&[MenuItem::new(Menu::Pieces, "Separate faces", "separate-faces")
            .keys(&["Y"])
            .hint("Make an object of the selected faces")]),
    Form::new("flip-faces", |_| Ok(EditFaces::Flip.into())).summary("Turn the selected faces over"),
    Form::new("face-material NAME [id:ID]", |words| Ok(EditFaces::Material(words.material()?).into()))
        .summary("Give the selected faces a material that the scene has")
        .example("face-material oak"),
    Form::new("new-face-material NAME", |words| Ok(EditFaces::NewMaterial(words.text("a name")?).into()))
        .summary("Give the selected faces a new, grey material")
        .example("new-face-material Door"),
];

impl Operation for EditFaces {
    fn line(&self) -> String {
        match self {
            Self::Delete => "delete-faces".into(),
            Self::Separate => "separate-faces".into(),
            Self::Flip => "flip-faces".into(),
            Self::Material(name) => format!("face-material {name}"),
            Self::NewMaterial(name) => format!("new-face-material {}", quote(name)),
        }
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Faces, Locks::RefusedByPlan).pace(Pace::Slow("Working on the faces"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let edit = match self {
            Self::Delete => FaceEdit::Delete,
            Self::Separate => FaceEdit::Separate,
            Self::Flip => FaceEdit::Flip,
            Self::Material(name) => FaceEdit::AssignMaterial(name.only_one_in(target.scene())?),
            Self::NewMaterial(name) => FaceEdit::AssignMaterial(Arc::new(Material::named(name))),
        };
        let effect = Effect::edit(target.document.plan_faces(&target.faces.list, &edit)?);
        if matches!(self, Self::Delete | Self::Separate) {
            return Ok(effect);
        }
        // The faces keep their numbers on the new meshes, so they stay selected.
        Ok(effect.select_faces(target.faces.list.to_vec()))
    }
}
