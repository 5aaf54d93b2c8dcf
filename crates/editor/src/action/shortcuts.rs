use egui::{Event, Key, Modifiers};

use super::table::entries;
use super::{Action, Verb};

/// Queues the verbs whose keys were pressed. The caller knows when keys belong to something else.
pub fn read_shortcuts(context: &egui::Context, actions: &mut Vec<Action>) {
    context.input(|input| {
        let verbs = input.events.iter().filter_map(|event| match event {
            Event::Key { key, pressed: true, repeat, modifiers, .. } => {
                verb_for(*key, *modifiers).filter(|verb| !repeat || matches!(verb, Verb::Undo | Verb::Redo))
            }
            // The windowing layer turns the clipboard's keys into events of their own.
            Event::Cut => Some(Verb::Cut),
            Event::Copy => Some(Verb::Copy),
            Event::Paste(_) => Some(Verb::Paste),
            _ => None,
        });
        actions.extend(verbs.map(Action::Verb));
    });
}

fn verb_for(key: Key, held: Modifiers) -> Option<Verb> {
    // On many keyboards, digits and signs are themselves typed with Shift.
    let is_sign = matches!(key.symbol_or_name().as_bytes(), [sign] if !sign.is_ascii_alphabetic());
    let held = Modifiers { shift: held.shift && !is_sign, ..held };
    let matches = |shortcut: &egui::KeyboardShortcut| {
        shortcut.logical_key == key && held.matches_exact(shortcut.modifiers)
    };
    entries().find(|entry| entry.keys.iter().any(matches)).map(|entry| entry.verb)
}
