//! Text fields whose text is applied when they are left, and dropped on Escape.

use egui::text::{CCursor, CCursorRange};
use egui::{Id, Response, TextEdit, Ui};
use pluck_core::scene::{NodeId, Scene};
use pluck_core::steps::Rename;

use super::Output;
use crate::action::Action;
use crate::input::{Draft, Owner};
use crate::theme;

/// What a field says when the nodes that it stands for differ.
pub const MIXED: &str = "mixed";

/// Shows `value`, or what has been typed over it. The typed text lives in the input's owner, so it
/// is applied even if this field is never shown again. It fills the width, unless `style` sets one.
pub fn text_field(
    ui: &mut Ui,
    id: Id,
    value: &str,
    style: impl FnOnce(TextEdit) -> TextEdit,
    apply: impl FnOnce(&str) -> Option<Action> + 'static,
    out: &mut Output,
) -> Response {
    let mut text = out.input.draft_in(id).map_or(value, |draft| &draft.text).to_owned();
    let response = ui.add(style(TextEdit::singleline(&mut text).id(id).desired_width(f32::INFINITY)));
    if let Some(draft) = out.input.draft_in(id) {
        draft.text = text;
    } else if text != value {
        let value = value.to_owned();
        let apply = Box::new(move |text: &str| if text == value { None } else { apply(text) });
        out.input.claim(Owner::Typing(Some(Draft { field: id, text, apply })), out.actions);
    }
    response
}

/// A field whose text belongs to its panel, and counts as it is typed. `name` is what a screen reader says.
pub fn plain_field(ui: &mut Ui, name: &str, text: &mut String, hint: &str, width: f32) -> Response {
    let field = TextEdit::singleline(text).hint_text(theme::hint(hint));
    ui.add(field.margin(egui::Margin::symmetric(6, 3)).desired_width(width)).accessible_name(name)
}

/// Whether this key has just taken the focus from a field.
pub fn left_by(field: &Response, key: egui::Key) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(key))
}

/// Makes the next letter that is typed replace all of `text`.
pub fn select_all(context: &egui::Context, field: Id, text: &str) {
    let mut state = TextEdit::load_state(context, field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(context, field);
}

/// The name that all of `nodes` have; `None` if they differ.
pub fn common_name(scene: &Scene, nodes: &[NodeId]) -> Option<std::sync::Arc<str>> {
    let name = scene.name(*nodes.first()?);
    nodes.iter().all(|&id| scene.name(id) == name).then_some(name)
}

/// Renames the selection, for the inspector and the hierarchy alike. `name` is its [`common_name`].
pub fn name_field(
    ui: &mut Ui,
    id: Id,
    name: Option<&str>,
    count: usize,
    margin: egui::Margin,
    out: &mut Output,
) -> Response {
    let hint = theme::hint(if name.is_some() { "Name" } else { MIXED });
    let apply = move |text: &str| Some(Action::run(Rename::typed(text.trim(), count)));
    let name = name.unwrap_or_default();
    text_field(ui, id, name, |field| field.hint_text(hint).margin(margin), apply, out)
}
