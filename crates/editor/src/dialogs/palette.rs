//! The command palette: find any action by name, or type a step.

use egui::{Align2, Color32, FontId, Id, Key, Margin, Modifiers, RichText, Sense, TextEdit, Ui, vec2};
use pluck_core::step::{Form, Step};

use crate::action::{Action, ActionContext, MENUS, Verb, entry, keys_text, with_local_keys};
use crate::theme::{self, Icon};

const WIDTH: f32 = 560.0;
const ROW_HEIGHT: f32 = 26.0;
const ROWS_IN_VIEW: f32 = 11.5;

#[derive(Default)]
pub struct Palette {
    text: String,
    /// The row that Enter takes.
    current: usize,
}

enum Choice {
    Action {
        verb: Verb,
        place: String,
    },
    /// What has been typed.
    Step(Step),
    /// A step to go on typing.
    Syntax(&'static Form),
}

impl Palette {
    /// Returns whether it was closed.
    pub fn show(
        &mut self,
        context: &egui::Context,
        state: &ActionContext,
        actions: &mut Vec<Action>,
    ) -> bool {
        let id = Id::unique("palette");
        let area = egui::Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 70.0)).fade_in(false);
        let modal = egui::Modal::new(id).area(area).backdrop_color(Color32::from_black_alpha(40));
        let shown = modal.frame(theme::card().inner_margin(8)).show(context, |ui| {
            ui.set_width(WIDTH);
            self.content(ui, state, actions);
        });
        shown.should_close()
    }

    fn content(&mut self, ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let [ups, downs, enters, tabs] = [Key::ArrowUp, Key::ArrowDown, Key::Enter, Key::Tab].map(presses);
        ui.memory_mut(|memory| memory.request_focus(field_id()));
        let field = TextEdit::singleline(&mut self.text)
            .id(field_id())
            .hint_text(theme::hint("Find a command, or type a step such as: rotate y 90"))
            .prefix(theme::icon(Icon::Search).size(14.0).color(theme::WEAK));
        let field = ui.add(field.desired_width(f32::INFINITY).margin(Margin::symmetric(8, 7)));
        let field = field.accessible_name("Command");

        let choices = choices(self.text.trim());
        if field.changed() {
            self.current = choices.iter().position(|choice| choice.is_enabled(state)).unwrap_or(0);
        }
        let count = choices.len().max(1);
        self.current = (self.current + downs + ups * (count - 1)) % count;
        let is_completed = tabs > 0 && matches!(choices.get(self.current), Some(Choice::Syntax(_)));
        let mut taken = (enters > 0 || is_completed).then_some(self.current);
        let height = (choices.len() as f32).min(ROWS_IN_VIEW) * ROW_HEIGHT;
        let list =
            egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).animated(false);
        list.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, choice) in choices.iter().enumerate() {
                let row = choice.show(ui, state, index == self.current);
                if index == self.current && (ups + downs > 0 || field.changed()) {
                    row.scroll_to_me(None);
                }
                taken = row.clicked().then_some(index).or(taken);
            }
        });
        self.footer(ui, choices.get(self.current));

        match taken.and_then(|index| choices.into_iter().nth(index)).filter(|choice| choice.is_enabled(state))
        {
            Some(Choice::Action { verb, .. }) => actions.push(verb.into()),
            Some(Choice::Step(step)) => actions.push(Action::Run(step)),
            Some(Choice::Syntax(syntax)) => return self.complete(ui, syntax),
            None => return,
        }
        ui.close();
    }

    /// Says what the current row does, or what is wrong with a step.
    fn footer(&self, ui: &mut Ui, current: Option<&Choice>) {
        let text = self.text.trim();
        let typed = text.split_whitespace().next().and_then(Form::named);
        let (words, color) = match (current, text.parse::<Step>()) {
            (Some(Choice::Action { verb, .. }), _) => {
                (with_local_keys(ui.ctx(), entry(*verb).hint), theme::WEAK)
            }
            (Some(Choice::Step(_)), _) => (typed.map_or("", |syntax| syntax.summary).to_owned(), theme::WEAK),
            (Some(Choice::Syntax(syntax)), Err(error)) if typed.is_some() && !error.span.is_empty() => {
                let wrong = pluck_core::format::printable(&text[error.span.clone()]);
                (format!("{wrong}: {error}. For example: {}", syntax.example), theme::ERROR)
            }
            (Some(Choice::Syntax(syntax)), _) => {
                (format!("{}. For example: {}", syntax.summary, syntax.example), theme::WEAK)
            }
            (None, Err(error)) => (format!("No command matches, and {error}"), theme::WEAK),
            (None, Ok(_)) => return,
        };
        theme::panel(Color32::TRANSPARENT, Margin::symmetric(8, 2)).show(ui, |ui| {
            ui.add(egui::Label::new(RichText::new(words).small().color(color)).wrap());
        });
    }

    fn complete(&mut self, ui: &Ui, syntax: &Form) {
        if !self.text.trim().contains(' ') {
            self.text = format!("{} ", syntax.name());
            self.current = choices(self.text.trim())
                .iter()
                .position(|choice| !matches!(choice, Choice::Action { .. }))
                .unwrap_or(0);
            // Without a stored cursor, it goes to the end.
            TextEdit::store_state(ui.ctx(), field_id(), Default::default());
            ui.ctx().request_repaint();
        }
    }
}

fn field_id() -> Id {
    Id::unique("palette field")
}

/// Whether a valid step is meant as typed: `unit m` is not the start of "Scene unit: Millimetres".
/// One that takes any word, as `select inv` does, may well be the start of an action's name.
fn is_meant_as_step(text: &str) -> bool {
    let takes_any_word = format!("{text}x").parse::<Step>().is_ok();
    text.contains(' ') && !takes_any_word
}

/// The actions that `text` names, the best first; then steps; then the actions whose hints match.
/// A step that is clearly meant comes before them all.
fn choices(text: &str) -> Vec<Choice> {
    let typed = text.to_lowercase();
    let fits = |words: &str| {
        let words = words.to_lowercase();
        let starts_a_word = |start: &str| words.split([' ', '-']).any(|word| word.starts_with(start));
        typed.split([' ', '-']).all(starts_a_word)
    };
    let (mut named, mut hinted) = (Vec::new(), Vec::new());
    for menu in MENUS.iter() {
        for section in &menu.sections {
            let place = section
                .submenu
                .map_or(menu.title.to_owned(), |submenu| format!("{} › {submenu}", menu.title));
            for entry in section.entries.iter().filter(|entry| entry.verb != Verb::Palette) {
                let choice = Choice::Action { verb: entry.verb, place: place.clone() };
                if fits(&format!("{place} {}", entry.label)) {
                    let label = entry.label.trim_end_matches('…').to_lowercase();
                    named.push(([label != typed, !label.starts_with(&typed), !fits(&label)], choice));
                } else if fits(entry.hint) {
                    hinted.push(choice);
                }
            }
        }
    }
    named.sort_by_key(|&(shortcomings, _)| shortcomings);

    let mut choices: Vec<_> = named.into_iter().map(|(_, choice)| choice).collect();
    let first_word = typed.split_whitespace().next().unwrap_or_default();
    let whole = Form::named(first_word);
    match text.parse::<Step>() {
        Ok(step) if is_meant_as_step(text) => choices.insert(0, Choice::Step(step)),
        Ok(step) => choices.push(Choice::Step(step)),
        Err(_) => choices.extend(whole.map(Choice::Syntax)),
    }
    let is_begun = |syntax: &&Form| syntax.name().starts_with(&typed) && syntax.name() != first_word;
    choices.extend(Form::all().filter(is_begun).map(Choice::Syntax));
    choices.extend(hinted);
    choices
}

impl Choice {
    fn is_enabled(&self, state: &ActionContext) -> bool {
        !matches!(self, Self::Action { verb, .. } if !state.allows(*verb))
    }

    fn show(&self, ui: &mut Ui, state: &ActionContext, is_current: bool) -> egui::Response {
        let (label, place, keys) = match self {
            Self::Action { verb, place } => (state.label(*verb), place.as_str(), keys_text(ui.ctx(), *verb)),
            Self::Step(step) => (format!("{:.200}", step.to_string()), "Run this step", String::new()),
            Self::Syntax(syntax) => (syntax.usage.to_owned(), "Step", String::new()),
        };
        let is_enabled = self.is_enabled(state);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
        response.widget_info(|| {
            let spoken = format!("{place}: {label} {keys}");
            egui::WidgetInfo::selected(egui::Role::ListItem, is_enabled, is_current, spoken.trim_end())
        });
        if !ui.is_rect_visible(rect) {
            return response;
        }
        if is_current || response.hovered() {
            ui.painter().rect_filled(rect, 4, if is_current { theme::SELECTED } else { theme::CONTROL });
        }
        let (painter, inner) = (ui.painter_at(rect), rect.shrink2(vec2(8.0, 0.0)));
        let (icon, font) = match self {
            Self::Action { verb, .. } => {
                ((state.is_on(*verb) == Some(true)).then_some(Icon::Check), FontId::proportional(13.5))
            }
            Self::Step(_) | Self::Syntax(_) => (Some(Icon::ChevronRight), FontId::monospace(12.5)),
        };
        let text_from =
            |at, text: String, font, color| painter.text(at, Align2::LEFT_CENTER, text, font, color);
        if let Some(icon) = icon {
            text_from(inner.left_center(), icon.unicode().into(), theme::icon_font(13.0), theme::ACCENT);
        }
        let (color, weak) =
            if is_enabled { (theme::TEXT, theme::WEAK) } else { (theme::FAINT, theme::FAINT) };
        let name = text_from(inner.left_center() + vec2(20.0, 0.0), label, font, color);
        let (small, accent) = (FontId::proportional(12.0), if is_enabled { theme::ACCENT } else { weak });
        text_from(name.right_center() + vec2(10.0, 0.0), place.into(), small.clone(), weak);
        painter.text(inner.right_center(), Align2::RIGHT_CENTER, keys, small, accent);
        response
    }
}
