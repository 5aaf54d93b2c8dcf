//! Renaming, with a counter such as that of `Seat ##`.

use crate::objects::in_hierarchy_order;
use crate::step::prelude::*;

/// A run of `#` stands for a number with at least that many digits. It is ordinary text where a
/// digit follows, as in `Component#12`, and so is `\#`.
pub struct Rename(pub String);

pub(super) const FORMS: &[Form] =
    &[Form::new("rename NAME", |words| Ok(Rename(words.text("a name")?).into()))
        .summary("Rename; ## counts 01, 02 and so on, in hierarchy order")
        .example("rename \"Seat ##\"")];

impl Operation for Rename {
    fn line(&self) -> String {
        format!("rename {}", quote(&self.0))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let numbered = in_hierarchy_order(target.scene(), target.nodes).into_iter().zip(1..);
        Ok(Effect::edit(target.document.plan_rename(numbered.map(|(id, number)| (id, self.name(number))))?))
    }
}

impl Rename {
    /// For what was typed into a name field. One node needs no number, so there a lone `#` is text.
    pub fn typed(text: &str, node_count: usize) -> Self {
        let is_literal = node_count == 1 && !text.contains("##");
        let has_counter = Self(text.into()).name(1) != text;
        Self(if is_literal && has_counter { text.replace('#', "\\#") } else { text.into() })
    }

    pub fn name(&self, number: usize) -> String {
        let (mut name, mut rest) = (String::new(), self.0.as_str());
        while let Some(at) = rest.find('#') {
            let (before, from_run) = rest.split_at(at);
            let after_run = from_run.trim_start_matches('#');
            let digits = from_run.len() - after_run.len();
            if let Some(before) = before.strip_suffix('\\') {
                name.extend([before, "#"]);
                rest = &from_run[1..];
            } else if after_run.starts_with(|letter: char| letter.is_ascii_digit()) {
                name.push_str(&rest[..at + digits]);
                rest = after_run;
            } else {
                let number = number.to_string();
                name.extend([before, &"0".repeat(digits.saturating_sub(number.len())), &number]);
                rest = after_run;
            }
        }
        name + rest
    }
}
