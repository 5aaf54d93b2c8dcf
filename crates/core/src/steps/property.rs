//! Setting and removing custom properties.

use serde_json::Value;

use crate::component::PropertyUnits;
use crate::list::properties::rescale;
use crate::step::prelude::*;

pub struct SetProperty {
    pub name: String,
    /// `None` takes the property away.
    pub value: Option<Value>,
}

pub(super) const FORMS: &[Form] = &[
    Form::new("property NAME [json] VALUE", parse)
        .summary("Set a custom property to a number, true, false, text, or any JSON")
        .example("property FireRating \"EI60\""),
    Form::new("remove-property NAME", |words| {
        Ok(SetProperty { name: words.text("the name of a property")?, value: None }.into())
    })
    .summary("Take a custom property away")
    .example("remove-property FireRating"),
];

/// A number or a truth value is text only if it is in quotes.
fn parse(words: &mut Arguments) -> Parsed<Step> {
    let name = words.word("the name of a property")?;
    let value = if words.len() > 1 && words.keyword("json") {
        let not_json = words.expected("JSON in quotes, at most 50 levels deep");
        parse_json(&words.text("JSON")?).ok_or(not_json)?
    } else {
        let is_one_word = words.len() == 1;
        let plain =
            words.optional(|word| parse_json(word.bare).filter(|_| is_one_word && word.quoted.is_none()));
        plain.map_or_else(|| words.text("a value").map(Value::from), Ok)?
    };
    Ok(SetProperty { name, value: Some(value) }.into())
}

/// A project could not be read again with JSON of any depth in it.
pub fn parse_json(text: &str) -> Option<Value> {
    fn depth(value: &Value) -> usize {
        let members = value.as_object().into_iter().flat_map(|members| members.values());
        1 + value.as_array().into_iter().flatten().chain(members).map(depth).max().unwrap_or(0)
    }
    serde_json::from_str(text).ok().filter(|value| depth(value) <= 50)
}

impl Operation for SetProperty {
    fn line(&self) -> String {
        let value = match &self.value {
            None => return format!("remove-property {}", quote(&self.name)),
            Some(Value::String(text)) => in_quotes(text),
            Some(json @ (Value::Array(_) | Value::Object(_))) => {
                format!("json {}", in_quotes(&json.to_string()))
            }
            Some(plain) => plain.to_string(),
        };
        format!("property {} {value}", quote(&self.name))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        // A length is given in the scene's unit, and held in metres.
        let held = |id: NodeId| {
            let mut value = self.value.clone()?;
            if let Some(units) = target.scene().component::<PropertyUnits>(id) {
                let in_a_set =
                    |name: &str| units.0.keys().find_map(|key| key.strip_suffix(name)?.strip_suffix('.'));
                let factor = |set: &str, name: &str| {
                    let is_own = !set.is_empty() || units.0.contains_key(name);
                    let set = if is_own { set } else { in_a_set(name).unwrap_or_default() };
                    units.factor_of(set, name, target.document.metres_per_unit()).recip()
                };
                rescale(&mut value, &factor, &self.name);
            }
            Some(value)
        };
        Ok(Effect::edit(target.document.plan_property(target.nodes.to_vec(), &self.name, held)?))
    }
}
