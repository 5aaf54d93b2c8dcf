//! Fitting colliders to the selection.

use pluck_mesh::collider::ColliderKind;

use crate::step::prelude::*;

/// Without a kind, it removes them.
pub struct FitCollider(pub Option<ColliderKind>);

const USUAL_TRIANGLES: u32 = 500;
const KINDS: [(&str, Option<ColliderKind>); 6] = [
    ("box", Some(ColliderKind::Box)),
    ("sphere", Some(ColliderKind::Sphere)),
    ("capsule", Some(ColliderKind::Capsule)),
    ("hull", Some(ColliderKind::Hull)),
    ("mesh", Some(ColliderKind::Mesh(USUAL_TRIANGLES))),
    ("none", None),
];

pub(super) const FORMS: &[Form] =
    &[Form::new("collider box|sphere|capsule|hull|mesh [TRIANGLES]|none", parse)
        .summary("Fit a collider round each selected node, in place of any that it has")
        .example("collider box")
        .menu(&[
            MenuItem::new(Menu::Collider, "Box collider", "collider box").keys(&["Shift+K"]),
            MenuItem::new(Menu::Collider, "Sphere collider", "collider sphere"),
            MenuItem::new(Menu::Collider, "Capsule collider", "collider capsule"),
            MenuItem::new(Menu::Collider, "Convex hull collider", "collider hull"),
            MenuItem::new(Menu::Collider, "Mesh collider", "collider mesh")
                .hint("A simplified copy, for what has hollows"),
            MenuItem::new(Menu::Collider, "Remove colliders", "collider none"),
        ])];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    Ok(match words.choice(&KINDS)? {
        Some(ColliderKind::Mesh(_)) if !words.is_empty() => {
            FitCollider(Some(ColliderKind::Mesh(words.count()?))).into()
        }
        kind => FitCollider(kind).into(),
    })
}

impl Operation for FitCollider {
    fn line(&self) -> String {
        match self.0 {
            Some(ColliderKind::Mesh(most)) if most != USUAL_TRIANGLES => format!("collider mesh {most}"),
            kind => format!("collider {}", name_in(&KINDS, kind)),
        }
    }

    fn rules(&self) -> Rules {
        let pace = if self.0.is_some() { Pace::Slow("Fitting colliders") } else { Pace::Quick };
        Rules::new(Needs::Selection, Locks::RefusedByPlan).pace(pace)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(match self.0 {
            Some(kind) => target.document.plan_colliders(kind, target.up(None), target.progress)?,
            None => target.document.plan_no_colliders()?,
        }))
    }
}
