use egui::{Event, Key, Modifiers};

use super::{Action, Verb, entries};

/// A key, with the modifiers that are held.
#[derive(Clone, Copy)]
pub struct Keys {
    pub modifiers: Modifiers,
    pub key: Key,
}

impl Keys {
    /// Whether it is a shortcut for which a text field has no use, such as Ctrl+S.
    pub fn works_while_typing(self) -> bool {
        let edits_text = matches!(self.key, Key::A | Key::C | Key::V | Key::X | Key::Y | Key::Z);
        let is_function_key =
            self.key.name().strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok());
        (is_function_key || (self.modifiers.command && !edits_text)) && self.verb().is_some()
    }

    pub fn verb(self) -> Option<Verb> {
        // On many keyboards, digits and signs are themselves typed with Shift.
        let is_sign = matches!(self.key.symbol_or_name().as_bytes(), [sign] if !sign.is_ascii_alphabetic());
        let held = Modifiers { shift: self.modifiers.shift && !is_sign, ..self.modifiers };
        let matches = |shortcut: &egui::KeyboardShortcut| {
            shortcut.logical_key == self.key && held.matches_exact(shortcut.modifiers)
        };
        entries().find(|entry| entry.keys.iter().any(matches)).map(|entry| entry.verb)
    }
}

/// Takes the shortcuts that `allows` lets through out of this frame's events, and returns their actions.
pub fn take_shortcuts(context: &egui::Context, allows: impl Fn(Keys) -> bool) -> Vec<Action> {
    let mut actions = Vec::new();
    let command = |key| Keys { modifiers: Modifiers::COMMAND, key };
    context.input_mut(|input| {
        input.events.retain(|event| {
            let (keys, is_repeat) = match *event {
                Event::Key { key, pressed: true, repeat, modifiers, .. } => (Keys { modifiers, key }, repeat),
                // The windowing layer turns the clipboard's keys into events of their own.
                Event::Cut => (command(Key::X), false),
                Event::Copy => (command(Key::C), false),
                Event::Paste(_) => (command(Key::V), false),
                _ => return true,
            };
            let Some(verb) = keys.verb().filter(|_| allows(keys)) else { return true };
            match verb {
                Verb::Nudge(way) if is_repeat => actions.push(Action::NudgeOn(way)),
                _ if is_repeat && !matches!(verb, Verb::Undo | Verb::Redo) => {}
                _ => actions.push(verb.into()),
            }
            false
        })
    });
    actions
}
