//! The arguments of those steps that have more than one.

use glam::DVec3;
use serde_json::Value;

use super::arguments::{AXES, Arguments, Parsed, UP_AXES};
use super::{About, Step};
use crate::camera::UpAxis;
use crate::document::{Change, Field, MeshOperation};
use crate::ops::Solid;
use crate::units::{Convention, Unit};

pub(super) fn reparent(words: &mut Arguments) -> Parsed<Step> {
    let mut target = words.until(|word| word.is("before"));
    let is_top = target.len() == 1 && target.keyword("top");
    let parent = if is_top { None } else { Some(target.node()?) };
    Ok(Step::Reparent { parent, before: words.after("before", Arguments::node)? })
}

pub(super) fn rotate(words: &mut Arguments) -> Parsed<Step> {
    let no_direction = words.expected("an axis that is not 0,0,0");
    let axis = if words.has_vector() { words.vector()? } else { words.choice(&AXES)?.unit() };
    axis.try_normalize().ok_or(no_direction)?;
    Ok(Step::Rotate { axis, degrees: words.number()?, about: About::parse(words)? })
}

pub(super) fn scale(words: &mut Arguments) -> Parsed<Step> {
    let factors = if words.has_vector() { words.vector()? } else { DVec3::splat(words.number()?) };
    Ok(Step::Scale { factors, local: words.keyword("local"), about: About::parse(words)? })
}

pub(super) const FIELDS: [(&str, Field); 3] =
    [("position", Field::Position), ("rotation", Field::Rotation), ("scale", Field::Scale)];

pub(super) fn adjust(words: &mut Arguments, change: fn(f64) -> Change) -> Parsed<Step> {
    let (field, axis, amount) = (words.choice(&FIELDS)?, words.choice(&AXES)?, words.number()?);
    let field = if field == Field::Scale && words.keyword("evenly") { Field::EvenScale } else { field };
    Ok(Step::Adjust { field, axis, change: change(amount) })
}

/// What one side states, the other must state too.
pub(super) fn convert(words: &mut Arguments) -> Parsed<Step> {
    let units = Unit::ALL.map(|unit| (unit.symbol, unit));
    let (unit, up) = (words.optional_choice(&units), words.optional_choice(&UP_AXES));
    if (unit.is_none() && up.is_none()) || !words.keyword("to") {
        return Err(words.expected("units or up axes, as in: convert mm to m, or convert z-up to y-up"));
    }
    let from = Convention { unit: unit.unwrap_or(Unit::METRES), up: up.unwrap_or(UpAxis::Y) };
    let unit = if unit.is_some() { words.choice(&units)? } else { from.unit };
    let up = if up.is_some() { words.choice(&UP_AXES)? } else { from.up };
    Ok(Step::Convert { from, to: Convention { unit, up } })
}

pub(super) fn unit(words: &mut Arguments) -> Parsed<Step> {
    let units = Unit::ALL.map(|unit| (unit.symbol, Some(unit)));
    Ok(Step::Unit(words.choice(&[&units[..], &[("none", None)]].concat())?))
}

pub(super) fn add(words: &mut Arguments) -> Parsed<Step> {
    Ok(Step::Add {
        solid: words.choice(&Solid::ALL.map(|solid| (solid.name(), solid)))?,
        at: words.after("at", Arguments::vector)?.unwrap_or_default(),
        size: words.after("size", Arguments::number)?.unwrap_or(1.0),
        up: words.optional_choice(&UP_AXES),
    })
}

pub(super) fn split(words: &mut Arguments) -> Parsed<Step> {
    let ways = [("loose", MeshOperation::SplitLoose), ("material", MeshOperation::SplitByMaterial)];
    Ok(Step::Remesh(words.optional_choice(&ways).unwrap_or(MeshOperation::SplitLoose)))
}

/// A number or a truth value is text only if it is in quotes.
pub(super) fn property(words: &mut Arguments) -> Parsed<Step> {
    let name =
        words.optional(|word| Some(word.text())).ok_or_else(|| words.expected("the name of a property"))?;
    let value = if words.len() > 1 && words.keyword("json") {
        let not_json = words.expected("JSON in quotes, at most 50 levels deep");
        parse_json(&words.text("JSON")?).ok_or(not_json)?
    } else {
        let is_one_word = words.len() == 1;
        let plain =
            words.optional(|word| parse_json(word.bare).filter(|_| is_one_word && word.quoted.is_none()));
        plain.map_or_else(|| words.text("a value").map(Value::from), Ok)?
    };
    Ok(Step::Property { name, value: Some(value) })
}

/// A project could not be read again with JSON of any depth in it.
pub fn parse_json(text: &str) -> Option<Value> {
    fn depth(value: &Value) -> usize {
        let members = value.as_object().into_iter().flat_map(|members| members.values());
        1 + value.as_array().into_iter().flatten().chain(members).map(depth).max().unwrap_or(0)
    }
    serde_json::from_str(text).ok().filter(|value| depth(value) <= 50)
}

pub(super) fn import(words: &mut Arguments) -> Parsed<Step> {
    let paths: Vec<_> = std::iter::from_fn(|| words.optional(|word| Some(word.text().into()))).collect();
    if paths.is_empty() { Err(words.expected("a file")) } else { Ok(Step::Import(paths)) }
}
