//! The `<source>` elements of controllers and animations.

use crate::read::xml::{self, Element};

#[derive(Clone, Copy)]
pub(super) struct Values<'a>(pub Element<'a>);

impl<'a> Values<'a> {
    fn text(self) -> &'a str {
        self.0.children().find(|child| child.name().ends_with("_array")).map_or("", Element::text)
    }

    pub(super) fn numbers(self) -> Vec<f64> {
        xml::numbers(self.text()).collect()
    }

    pub(super) fn names(self) -> impl Iterator<Item = &'a str> {
        self.text().split_ascii_whitespace()
    }
}

pub(super) fn input_element<'a>(parent: Element<'a>, semantic: &str) -> Option<Element<'a>> {
    parent.children_named("input").find(|input| input.says("semantic", semantic))
}

/// The id that an attribute of `element` refers to.
pub(super) fn referred_id(element: Element, attribute: &str) -> Option<String> {
    Some(element.attribute(attribute)?.trim().trim_start_matches('#').to_owned())
}

/// The source that one of `parent`'s inputs names, among the children of `holder`.
pub(super) fn input<'a>(parent: Element<'a>, semantic: &str, holder: Element<'a>) -> Option<Values<'a>> {
    let id = referred_id(input_element(parent, semantic)?, "source")?;
    holder.children_named("source").find(|source| source.says("id", &id)).map(Values)
}
