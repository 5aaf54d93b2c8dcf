//! The ways to type a step, and its places in the menus.

use std::str::FromStr;

use super::Step;
use super::arguments::{Arguments, Parsed};
use crate::format::printable;
use crate::syntax::{self, SyntaxError};
use crate::workspace::Session;

/// One name that a line can start with. `pluck edit --help` and the palette list them.
pub struct Form {
    /// The step's name, and then its arguments. What is in square brackets may be left out.
    pub usage: &'static str,
    pub summary: &'static str,
    /// Exactly as the step prints.
    pub example: &'static str,
    parse: fn(&mut Arguments) -> Parsed<Step>,
    pub menu: &'static [MenuItem],
}

pub struct MenuItem {
    pub menu: Menu,
    pub label: &'static str,
    /// The window puts the scene's up axis for `{up}`, and its setting for several pivots for `{each}`.
    pub step: &'static str,
    /// Such as `Ctrl+Shift+G`, with the keys named as egui does. Menus show the first.
    pub keys: &'static [&'static str],
    pub hint: &'static str,
    /// What must hold beside the step's [`Needs`](super::Needs), or the item is greyed out.
    pub condition: fn(&Session) -> bool,
}

/// A group of items in the window's menus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    Edit,
    Select,
    Faces,
    Place,
    Pivot,
    Align,
    Distribute,
    Mirror,
    Repeat,
    Groups,
    Materials,
    Visibility,
    Building,
    Repair,
    Solids,
    Reduce,
    Pieces,
    Animation,
    Collider,
}

impl MenuItem {
    pub const fn new(menu: Menu, label: &'static str, step: &'static str) -> Self {
        Self { menu, label, step, keys: &[], hint: "", condition: |_| true }
    }

    pub const fn keys(self, keys: &'static [&'static str]) -> Self {
        Self { keys, ..self }
    }

    pub const fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    pub const fn only_if(self, condition: fn(&Session) -> bool) -> Self {
        Self { condition, ..self }
    }
}

impl Form {
    /// A step without arguments is its own example.
    pub(crate) const fn new(usage: &'static str, parse: fn(&mut Arguments) -> Parsed<Step>) -> Self {
        Self { usage, summary: "", example: usage, parse, menu: &[] }
    }

    pub(crate) const fn summary(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    pub(crate) const fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    pub(crate) const fn menu(self, menu: &'static [MenuItem]) -> Self {
        Self { menu, ..self }
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        crate::steps::FORMS.iter().copied().flatten()
    }

    pub fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        let name = match &*name.to_ascii_lowercase() {
            "color" => "colour",
            "center" => "centre",
            _ => name,
        };
        Self::all().find(|form| form.name().eq_ignore_ascii_case(name))
    }
}

impl FromStr for Step {
    type Err = SyntaxError;

    fn from_str(line: &str) -> Parsed<Self> {
        let words = syntax::split_words(line)?;
        let [name, rest @ ..] = &words[..] else { return Err(SyntaxError::new(0..0, "expected a step")) };
        let Some(form) = Form::named(&name.text()) else {
            let guess = syntax::likeliest(&name.text(), Form::all().map(Form::name));
            let advice = guess.map(|guess| format!(" (did you mean {guess}?)")).unwrap_or_default();
            return Err(name.error(format!("there is no step {:.40}{advice}", printable(&name.text()))));
        };
        let mut arguments = Arguments::new(rest, line.len());
        let step = (form.parse)(&mut arguments)?;
        if !arguments.is_empty() {
            return Err(arguments.expected(&format!("nothing more; the form is: {}", form.usage)));
        }
        Ok(step)
    }
}
