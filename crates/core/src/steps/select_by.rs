//! Selecting by a rule that starts from the selection.

use crate::document::Select;
use crate::step::prelude::*;

pub struct SelectBy(pub Select);

pub(super) const FORMS: &[Form] = &[
    Form::new("select-others", |_| Ok(SelectBy(Select::Invert).into()))
        .summary("Select the visible, unlocked objects that are not selected")
        .menu(&[MenuItem::new(Menu::Select, "Invert", "select-others").keys(&["I"])]),
    Form::new("select-parent", |_| Ok(SelectBy(Select::Parent).into()))
        .summary("Select the parents of the selection")
        .menu(&[MenuItem::new(Menu::Select, "Parent group", "select-parent").keys(&["["])]),
    Form::new("select-children", |_| Ok(SelectBy(Select::Children).into()))
        .summary("Select the children of the selection")
        .menu(&[MenuItem::new(Menu::Select, "Children", "select-children").keys(&["]"])]),
    Form::new("select-same-material", |_| Ok(SelectBy(Select::SameMaterial).into()))
        .summary("Select the objects that share a material with the selection")
        .menu(&[MenuItem::new(Menu::Select, "Same material", "select-same-material").keys(&["Shift+M"])]),
];

impl Operation for SelectBy {
    fn line(&self) -> String {
        let line = match self.0 {
            Select::Parent => "select-parent",
            Select::Children => "select-children",
            Select::Invert => "select-others",
            Select::SameMaterial => "select-same-material",
            Select::All => "select -is:hidden -is:locked",
            Select::None => "# select nothing",
        };
        line.into()
    }

    fn rules(&self) -> Rules {
        let needs = match self.0 {
            Select::All | Select::None => Needs::Nothing,
            Select::Invert => Needs::AnySelection,
            Select::Parent | Select::Children | Select::SameMaterial => Needs::Selection,
        };
        Rules::new(needs, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let effect = Effect::select(target.document.found_by(self.0));
        Ok(if matches!(self.0, Select::Parent | Select::Children) {
            effect.report(Outcome::Selected)
        } else {
            effect
        })
    }

    fn obstacle(&self, target: &Target) -> Option<&'static str> {
        match self.0 {
            Select::Parent | Select::Children => None,
            Select::None => Some("no step selects nothing"),
            Select::Invert if target.nodes.is_empty() => Some("no step selects nothing"),
            _ => target.scene().is_isolating().then_some(ISOLATION),
        }
    }
}
