//! Selecting the copies of the selected objects.

use crate::copies;
use crate::objects::Objects;
use crate::step::prelude::*;
use crate::text::counted;

pub struct SelectSameShape;

pub(super) const FORMS: &[Form] = &[Form::new("select-same-shape", |_| Ok(SelectSameShape.into()))
    .summary("Select the visible, unlocked copies of the selected objects, however they are moved and turned")
    .menu(&[MenuItem::new(Menu::Select, "Same shape", "select-same-shape")
        .keys(&["Shift+S"])
        .hint("Every copy, however it is moved and turned")])];

impl Operation for SelectSameShape {
    fn line(&self) -> String {
        "select-same-shape".into()
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Objects, Locks::Allowed).pace(Pace::Slow("Looking for copies"))
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let scene = target.scene();
        let models = Objects::of(scene, target.selected.objects.iter().copied());
        let all =
            Objects::filtered(scene, scene.nodes(), |placement| placement.visible && !placement.flags.locked);
        let answers = copies::same_shape(&models.meshes, &all.meshes, target.progress);
        let model_count = models.ids.len();
        let effect =
            Effect::select(all.those(&answers).chain(models.ids).collect()).report(Outcome::Selected);
        Ok(effect.then(move |workspace| {
            let notice = match workspace.session.document().selection().ids().len() {
                count if count <= model_count => "No other object has that shape.".into(),
                count => format!("Selected {} of the same shape", counted(count, "object")),
            };
            workspace.report(Outcome::Notice(notice));
        }))
    }

    fn obstacle(&self, target: &Target) -> Option<&'static str> {
        target.scene().is_isolating().then_some(ISOLATION)
    }
}
