//! Splitting and flipping objects, and replacing their normals.

use crate::document::MeshOperation;
use crate::step::parse_cut;
use crate::step::prelude::*;
use crate::text::counted;

pub struct Remesh(pub MeshOperation);

pub(super) const FORMS: &[Form] = &[
    Form::new("split [loose|material|PLANE]", parse_split)
        .summary("Make an object of each loose part, of each material's faces, or of each side of a plane such as y>0.5")
        .example("split material")
        .menu(&[
            MenuItem::new(Menu::Pieces, "Split by loose parts", "split loose"),
            MenuItem::new(Menu::Pieces, "Split by material", "split material"),
        ]),
    Form::new("flip", |_| Ok(Remesh(MeshOperation::FlipFaces).into()))
        .summary("Turn faces inside out")
        .menu(&[MenuItem::new(Menu::Pieces, "Flip faces", "flip")
            .hint("The selected faces, or else all of the selected objects'")]),
    Form::new("recompute-normals", |_| Ok(Remesh(MeshOperation::RecomputeNormals).into()))
        .summary("Replace the file's normals")
        .menu(&[MenuItem::new(Menu::Pieces, "Recompute normals", "recompute-normals")
            .hint("For shading. It turns no face: Orient faces does")]),
];

const SPLITS: [(&str, MeshOperation); 2] =
    [("loose", MeshOperation::SplitLoose), ("material", MeshOperation::SplitByMaterial)];

fn parse_split(words: &mut Arguments) -> Parsed<Step> {
    if let Some(split) =
        words.optional_choice(&SPLITS).or(words.is_empty().then_some(MeshOperation::SplitLoose))
    {
        return Ok(Remesh(split).into());
    }
    let wrong = words.expected("loose, material, or a plane such as y>2.5 or plane:X,Y,Z,NX,NY,NZ");
    let cut =
        words.optional_text().and_then(|text| parse_cut(&text).ok()).filter(|cut| cut.planes().len() == 1);
    Ok(super::Halve(cut.ok_or(wrong)?).into())
}

impl Operation for Remesh {
    fn line(&self) -> String {
        match self.0 {
            MeshOperation::FlipFaces => "flip".into(),
            MeshOperation::RecomputeNormals => "recompute-normals".into(),
            split => format!("split {}", name_in(&SPLITS, split)),
        }
    }

    fn rules(&self) -> Rules {
        let rules = Rules::new(Needs::Selection, Locks::Objects).pace(Pace::Slow("Working on the meshes"));
        Rules {
            losses: (self.0 == MeshOperation::RecomputeNormals).then_some(Document::losses_of_new_normals),
            ..rules
        }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let effect = Effect::edit(target.document.plan_remesh(self.0)?);
        if matches!(self.0, MeshOperation::FlipFaces | MeshOperation::RecomputeNormals) {
            return Ok(effect);
        }
        Ok(effect.then(|workspace| {
            let parts = counted(workspace.session.document().selection().ids().len(), "part");
            workspace.report(Outcome::Notice(format!("Split into {parts}")));
        }))
    }
}
