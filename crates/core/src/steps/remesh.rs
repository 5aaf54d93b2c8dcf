//! Splitting and flipping objects, and replacing their normals.

use crate::document::MeshOperation;
use crate::step::prelude::*;
use crate::text::counted;

pub struct Remesh(pub MeshOperation);

pub(super) const FORMS: &[Form] = &[
    Form {
        usage: "split [loose|material]",
        summary: "Make an object of each loose part, or of each material's faces",
        example: "split material",
        parse: |words| Ok(Remesh(words.optional_choice(&SPLITS).unwrap_or(MeshOperation::SplitLoose)).into()),
        menu: &[
            MenuItem::new(Menu::Pieces, "Split by loose parts", "split loose"),
            MenuItem::new(Menu::Pieces, "Split by material", "split material"),
        ],
    },
    Form {
        usage: "flip",
        summary: "Turn faces inside out",
        example: "flip",
        parse: |_| Ok(Remesh(MeshOperation::FlipFaces).into()),
        menu: &[MenuItem::new(Menu::Pieces, "Flip faces", "flip")
            .hint("The selected faces, or else all of the selected objects'")],
    },
    Form {
        usage: "recompute-normals",
        summary: "Replace the file's normals",
        example: "recompute-normals",
        parse: |_| Ok(Remesh(MeshOperation::RecomputeNormals).into()),
        menu: &[MenuItem::new(Menu::Pieces, "Recompute normals", "recompute-normals")
            .hint("For shading. It turns no face: Orient faces does")],
    },
];

const SPLITS: [(&str, MeshOperation); 2] =
    [("loose", MeshOperation::SplitLoose), ("material", MeshOperation::SplitByMaterial)];

impl Operation for Remesh {
    fn line(&self) -> String {
        match self.0 {
            MeshOperation::FlipFaces => "flip".into(),
            MeshOperation::RecomputeNormals => "recompute-normals".into(),
            split => format!("split {}", name_in(&SPLITS, split)),
        }
    }

    fn rules(&self) -> Rules {
        Rules {
            needs: Needs::Selection,
            locks: Locks::Objects,
            losses: (self.0 == MeshOperation::RecomputeNormals).then_some(Document::losses_of_new_normals),
            pace: Pace::Slow("Working on the meshes"),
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
