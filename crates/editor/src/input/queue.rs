//! Feeds the system's events to egui in an order that doesn't depend on the frame rate.
//!
//! egui takes all of a frame's events at once. After a slow frame, a shortcut, a click on a field
//! and the typing that follows would arrive together, and each would miss what the one before did.
//! So each button and each command key gets a frame to itself.
//!
//! Every press also gets its release, even where the system has lost that.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput};

use crate::action::Keys;

/// While a button is held, the system goes on reporting a pointer that has left the window. If it
/// is silent for this many seconds, the release has gone elsewhere.
const SILENCE: f64 = 0.5;

#[derive(Default)]
pub(super) struct EventQueue {
    pub is_held: bool,
    /// Then no key is a shortcut.
    pub has_dialog: bool,
    backlog: VecDeque<Event>,
    /// Whether the last frame ended at a button or a key. A field that this opened needs a frame
    /// before it can take text.
    is_settling: bool,
    keys_down: HashSet<Key>,
    buttons_down: Vec<PointerButton>,
    pointer: Pos2,
    /// When the pointer left the window, if nothing has been heard of it since.
    gone_since: Option<f64>,
    lost_release: bool,
}

impl egui::Plugin for EventQueue {
    fn debug_name(&self) -> &'static str {
        "event queue"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        let now = input.time.unwrap_or_else(|| context.input(|input| input.time));
        self.backlog.extend(input.events.drain(..));
        self.feed(&mut input.events, now, context.text_edit_focused());

        if !self.buttons_down.is_empty() && self.gone_since.is_some_and(|since| now - since >= SILENCE) {
            self.release_all(&mut input.events);
        }
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        if self.is_settling || (!self.backlog.is_empty() && !self.is_held) {
            ui.ctx().request_repaint();
        } else if !self.buttons_down.is_empty() && self.gone_since.is_some() {
            ui.ctx().request_repaint_after(Duration::from_secs_f64(SILENCE));
        }
    }
}

impl EventQueue {
    #[cfg(test)]
    pub fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    /// Whether this frame's release was made up.
    pub fn take_lost_release(&mut self) -> bool {
        std::mem::take(&mut self.lost_release)
    }

    fn feed(&mut self, events: &mut Vec<Event>, now: f64, is_typing: bool) {
        let must_wait = std::mem::take(&mut self.is_settling) || self.is_held;
        while let Some(event) = self.backlog.front() {
            let needs_own_frame = self.needs_own_frame(event, is_typing);
            if (must_wait && is_command_or_text(event))
                || (needs_own_frame && events.iter().any(is_command_or_text))
            {
                return;
            }
            let shows_lost_release = match event {
                Event::PointerButton { button, pressed: true, .. } => self.buttons_down.contains(button),
                Event::WindowFocused(false) => !self.buttons_down.is_empty(),
                _ => false,
            };
            if shows_lost_release {
                return self.release_all(events);
            }
            self.note(&event.clone(), now);
            events.extend(self.backlog.pop_front());
            if needs_own_frame {
                self.is_settling = true;
                return;
            }
        }
    }

    fn needs_own_frame(&self, event: &Event, is_typing: bool) -> bool {
        match *event {
            Event::PointerButton { .. } => true,
            // A key that repeats must not pile up behind slow frames.
            Event::Key { key, pressed: true, modifiers, .. } if !self.keys_down.contains(&key) => {
                let leaves_field = matches!(key, Key::Tab | Key::Enter | Key::Escape);
                let keys = Keys { modifiers, key };
                let presses_a_button = key == Key::Space && !is_typing;
                let is_shortcut = if is_typing {
                    keys.works_while_typing()
                } else {
                    !self.has_dialog && keys.verb().is_some()
                };
                leaves_field || presses_a_button || is_shortcut || (!is_typing && is_arrow(key))
            }
            Event::Cut | Event::Copy | Event::Paste(_) => !is_typing,
            _ => false,
        }
    }

    fn note(&mut self, event: &Event, now: f64) {
        match *event {
            Event::PointerMoved(to) => {
                self.pointer = to;
                self.gone_since = None;
            }
            Event::PointerGone => self.gone_since = Some(now),
            Event::PointerButton { pos, button, pressed, .. } => {
                self.pointer = pos;
                self.gone_since = None;
                self.buttons_down.retain(|&down| down != button);
                if pressed {
                    self.buttons_down.push(button);
                }
            }
            Event::Key { key, pressed: true, .. } => _ = self.keys_down.insert(key),
            Event::Key { key, pressed: false, .. } => _ = self.keys_down.remove(&key),
            Event::WindowFocused(false) => self.keys_down.clear(),
            _ => {}
        }
    }

    fn release_all(&mut self, events: &mut Vec<Event>) {
        // Away and back first, so that egui doesn't take it for a click.
        let pos = self.pointer;
        events.extend([Event::PointerMoved(pos + egui::Vec2::splat(100.0)), Event::PointerMoved(pos)]);
        let release =
            |button| Event::PointerButton { pos, button, pressed: false, modifiers: Modifiers::NONE };
        events.extend(self.buttons_down.drain(..).map(release));
        events.extend(self.gone_since.take().map(|_| Event::PointerGone));
        self.lost_release = true;
        self.is_settling = true;
    }
}

fn is_arrow(key: Key) -> bool {
    matches!(key, Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight)
}

fn is_command_or_text(event: &Event) -> bool {
    matches!(
        event,
        Event::PointerButton { .. }
            | Event::Key { pressed: true, .. }
            | Event::Text(_)
            | Event::Cut
            | Event::Copy
            | Event::Paste(_)
    )
}
