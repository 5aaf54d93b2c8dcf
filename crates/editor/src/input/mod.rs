//! Who has the pointer and the keys.
//!
//! One [`Owner`] at a time has them, and holds whatever its drag or its typing needs. So when it
//! loses them, for whatever reason, nothing is left running: its preview is committed or taken
//! back, and its text is applied or dropped, here and nowhere else.

mod queue;

use egui::{Context, Id, Key};
use pluck_core::scene::NodeId;

use crate::action::{Action, take_shortcuts};
use queue::EventQueue;

#[derive(Default)]
pub enum Owner {
    /// Keys are shortcuts, and a press goes to whatever is under it.
    #[default]
    Nobody,
    Dialog,
    Menu,
    /// A text field, with its text once that has been changed.
    Typing(Option<Draft>),
    Viewport,
    /// Rows of the hierarchy that are being dragged.
    Rows(Vec<NodeId>),
    /// A number field that is being dragged.
    Number(NumberDrag),
    /// Any other widget on which a button is down.
    Widget,
}

/// Text that has been typed, and not yet applied.
pub struct Draft {
    pub field: Id,
    pub text: String,
    pub apply: Apply,
}

/// Makes an action of a field's final text.
type Apply = Box<dyn FnOnce(&str) -> Option<Action>>;

#[derive(Clone, Copy)]
pub struct NumberDrag {
    pub field: Id,
    pub start: f64,
    /// Before rounding. The field keeps it, since angles read back from a matrix may jump.
    pub value: f64,
}

/// What the rest of the window did in a frame.
#[derive(Clone, Copy)]
pub struct FrameFacts {
    pub has_dialog: bool,
    pub has_menu: bool,
    pub is_previewing: bool,
}

pub struct Input {
    owner: Owner,
    context: Context,
}

impl Owner {
    pub fn is_drag(&self) -> bool {
        matches!(self, Self::Viewport | Self::Rows(_) | Self::Number(_) | Self::Widget)
    }
}

impl Input {
    pub fn new(context: &Context) -> Self {
        context.add_plugin(EventQueue::default());
        // So that text is applied before a click elsewhere takes effect.
        context.options_mut(|options| {
            options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
            // A press and its release get a frame each. Slow frames must not make a drag of a click,
            // or the field stays shut and what is typed next runs as shortcuts.
            options.input_options.max_click_duration = f64::INFINITY;
        });
        Self { owner: Owner::Nobody, context: context.clone() }
    }

    pub fn owner(&self) -> &Owner {
        &self.owner
    }

    /// Whether any event is still waiting for its frame.
    #[cfg(test)]
    pub fn has_backlog(&self) -> bool {
        self.context.plugin::<EventQueue>().lock().has_backlog()
    }

    /// While this is on, clicks and keys wait, since they must act on a result that is yet to come.
    pub fn hold_events(&self, is_held: bool) {
        if std::mem::replace(&mut self.context.plugin::<EventQueue>().lock().is_held, is_held) && !is_held {
            self.context.request_repaint();
        }
    }

    /// Cancels what Escape or a lost release ends, and returns the shortcuts that were pressed.
    /// The keys in `taken` belong to a tool, and are shortcuts only with Ctrl.
    pub fn begin_frame(&mut self, has_dialog: bool, taken: &[Key], actions: &mut Vec<Action>) -> Vec<Action> {
        self.context.plugin::<EventQueue>().lock().has_dialog = has_dialog;
        let lost_release = self.context.plugin::<EventQueue>().lock().take_lost_release();
        let escapes = self.context.input(|input| input.key_pressed(Key::Escape));
        if self.owner.is_drag() && (lost_release || escapes || has_dialog) {
            self.context.stop_dragging();
            // The button may still be down, and its release must do nothing.
            self.owner = Owner::Widget;
            actions.push(Action::Abort);
        } else if let (Owner::Typing(draft), true) = (&mut self.owner, escapes) {
            *draft = None;
            actions.push(Action::Abort);
        }
        match self.owner {
            _ if has_dialog => Vec::new(),
            Owner::Nobody => {
                take_shortcuts(&self.context, |keys| keys.modifiers.command || !taken.contains(&keys.key))
            }
            Owner::Typing(_) | Owner::Menu => take_shortcuts(&self.context, |keys| keys.works_while_typing()),
            _ => Vec::new(),
        }
    }

    /// Hands the input over, and applies what the owner before had typed.
    pub fn claim(&mut self, owner: Owner, actions: &mut Vec<Action>) {
        if let Owner::Typing(Some(Draft { text, apply, .. })) = std::mem::replace(&mut self.owner, owner) {
            actions.extend(apply(&text));
        }
    }

    /// What has been typed into `field`, if anything has.
    pub fn draft_in(&mut self, field: Id) -> Option<&mut Draft> {
        match &mut self.owner {
            Owner::Typing(Some(draft)) if draft.field == field => Some(draft),
            _ => None,
        }
    }

    /// Leaves any text field or menu at once, and returns what was typed as an action.
    pub fn finish_typing(&mut self) -> Option<Action> {
        let mut actions = Vec::new();
        if matches!(self.owner, Owner::Typing(_)) {
            self.claim(Owner::Nobody, &mut actions);
            self.context.memory_mut(|memory| memory.stop_text_input());
        }
        actions.pop()
    }

    /// Takes the input from an owner that has let go of it.
    pub fn end_frame(&mut self, facts: FrameFacts, actions: &mut Vec<Action>) {
        let context = self.context.clone();
        let is_down = context.input(|input| input.pointer.any_down());
        let goes_on = match &self.owner {
            Owner::Typing(Some(draft)) => {
                !facts.has_dialog && context.memory(|memory| memory.has_focus(draft.field))
            }
            owner => owner.is_drag() && is_down,
        };
        if goes_on {
            return;
        }
        let next = if facts.has_dialog {
            Owner::Dialog
        } else if context.text_edit_focused() {
            Owner::Typing(None)
        } else if is_down {
            Owner::Widget
        } else if facts.has_menu || egui::Popup::is_any_open(&context) {
            Owner::Menu
        } else {
            Owner::Nobody
        };
        if facts.is_previewing && !matches!(next, Owner::Typing(_) | Owner::Widget) {
            actions.push(Action::Commit);
        }
        self.claim(next, actions);
    }
}
