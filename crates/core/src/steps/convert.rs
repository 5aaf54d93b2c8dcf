//! Converting whole imports to another unit or up axis, and stating the unit.

use crate::step::prelude::*;
use crate::units::{NamedConvention, Unit};

pub struct Convert {
    pub from: NamedConvention,
    pub to: NamedConvention,
}

/// `None` says that the scene's unit is not known.
pub struct SetUnit(pub Option<Unit>);

pub(super) const FORMS: &[Form] = &[
    Form::new("convert [UNIT] [UP] to [UNIT] [UP]", parse)
        .summary("Scale and turn the imports that hold the selection; mm, cm, m, km, in, ft; y-up, z-up")
        .example("convert mm z-up to m y-up"),
    Form::new("unit UNIT|none", parse_unit)
        .summary("State the scene's unit, which imports, glTF and 3MF then go by; no coordinate changes")
        .example("unit mm"),
];

/// What one side states, the other must state too.
fn parse(words: &mut Arguments) -> Parsed<Step> {
    let units = Unit::ALL.map(|unit| (unit.symbol, unit));
    let (unit, up) = (words.optional_choice(&units), words.optional_choice(&UP_AXES));
    if (unit.is_none() && up.is_none()) || !words.keyword("to") {
        return Err(words.expected("units or up axes, as in: convert mm to m, or convert z-up to y-up"));
    }
    let from = NamedConvention { unit: unit.unwrap_or(Unit::METRES), up: up.unwrap_or(UpAxis::Y) };
    let unit = if unit.is_some() { words.choice(&units)? } else { from.unit };
    let up = if up.is_some() { words.choice(&UP_AXES)? } else { from.up };
    Ok(Convert { from, to: NamedConvention { unit, up } }.into())
}

fn parse_unit(words: &mut Arguments) -> Parsed<Step> {
    let units = Unit::ALL.map(|unit| (unit.symbol, Some(unit)));
    Ok(SetUnit(words.choice(&[&units[..], &[("none", None)]].concat())?).into())
}

impl Operation for Convert {
    fn line(&self) -> String {
        let words = |side: NamedConvention| format!("{}{}", side.unit.symbol, up_name(Some(side.up)));
        format!("convert {} to {}", words(self.from), words(self.to))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::RefusedByPlan)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let (&Self { from, to }, scene) = (self, target.scene());
        let mut roots = selected_imports(target.document);
        ensure!(!roots.iter().any(|&id| scene.flags(id).locked), Refusal::Locked);
        let count = |roots: &[NodeId]| roots.iter().filter(|&&id| !scene.is_annotation(id)).count();
        let is_whole_scene = count(&roots) == count(&scene.children(None));
        let mut unit = target.document.metres_per_unit();
        if is_whole_scene && has_unit(target.document, from, to) {
            roots = scene.children(None).to_vec();
            unit = Some(to.unit.metres());
        }
        let moves = roots.into_iter().map(|id| (id, from.transform_to(to))).collect();
        let mut effect = Effect::edit(target.document.plan_places("Convert", moves)?.with_unit(unit)?);
        // A scene that is turned as a whole has its sky turned too. An export would otherwise turn it again.
        if is_whole_scene && target.viewpoint.up == from.up {
            effect = effect.then(move |workspace| workspace.session.set_up_axis(to.up));
        }
        Ok(effect.report(Outcome::Converted))
    }
}

impl Operation for SetUnit {
    fn line(&self) -> String {
        format!("unit {}", self.0.map_or("none", |unit| unit.symbol))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        Ok(Effect::edit(target.document.plan_unit(self.0.map(Unit::metres))?))
    }
}

/// Whether the scene is in the unit that a conversion starts from. Of a scene that states none, a
/// conversion between two units says so.
fn has_unit(document: &Document, from: NamedConvention, to: NamedConvention) -> bool {
    match document.metres_per_unit() {
        Some(metres) => Unit::of_length(metres) == Some(from.unit),
        None => from.unit != to.unit,
    }
}

/// The top-level nodes that hold the selection.
pub fn selected_imports(document: &Document) -> Vec<NodeId> {
    let root_of = |id| document.scene().ancestors(id).last().unwrap_or(id);
    let mut roots: Vec<_> = document.selected_tops().into_iter().map(root_of).collect();
    roots.dedup();
    roots
}
