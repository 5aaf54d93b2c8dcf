//! Making one of the materials that differ only in their names.

use crate::scene::Scene;
use crate::step::prelude::*;
use crate::text::{counted, grouped};

pub struct MergeMaterials;

pub(super) const FORMS: &[Form] = &[Form::new("merge-materials", |_| Ok(MergeMaterials.into()))
    .summary("Make one of the materials that differ only in their names")
    .menu(&[MenuItem::new(Menu::Materials, "Merge identical materials", "merge-materials")
        .hint("Those that differ only in their names")])];

impl Operation for MergeMaterials {
    fn line(&self) -> String {
        "merge-materials".into()
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let count = |scene: &Scene| scene.materials_of(&scene.nodes()).len();
        let before = count(target.scene());
        Ok(Effect::edit(target.document.plan_merge_materials()).then(move |workspace| {
            workspace.report(Outcome::Summary(match count(workspace.session.scene()) {
                now if now == before => "No two materials are identical.".into(),
                now => format!("Merged {} into {}", grouped(before), counted(now, "material")),
            }));
        }))
    }
}
