//! The timeline: a bar under the viewport that is there only while the scene has clips.

use egui::{ComboBox, RichText, Slider, Ui};
use pluck_core::format::printable;
use pluck_core::model::ListedClip;
use pluck_core::workspace::{Playback, Transport};
use pluck_render::Overlay;

use crate::action::{Action, ActionContext, Verb};
use crate::theme::{self, Icon};
use crate::widgets::at_right_end;

const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0];
const AT_REST: &str = "No clip";
/// In a narrower bar, the slider gets a row of its own.
const WIDE: f32 = 620.0;

pub fn timeline(ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
    let (playback, is_wide) = (state.session.playback(), ui.available_width() >= WIDE);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        choose_clip(ui, playback, actions);
        state.tool_button(ui, Verb::StepFrames(-1), Icon::StepBack, actions);
        let play = if playback.is_playing() { Icon::Pause } else { Icon::Play };
        state.tool_button(ui, Verb::Play, play, actions);
        state.tool_button(ui, Verb::StepFrames(1), Icon::StepForward, actions);
        at_right_end(ui, |ui| {
            menu(ui, state, actions);
            state.tool_button(ui, Verb::Overlay(Overlay::Skeleton), Icon::Bone, actions);
            state.tool_button(ui, Verb::Loop, Icon::Repeat, actions);
            choose_speed(ui, playback, actions);
            if is_wide {
                scrub(ui, playback, actions);
            }
        });
    });
    if !is_wide {
        ui.horizontal(|ui| at_right_end(ui, |ui| scrub(ui, playback, actions)));
    }
}

fn choose_clip(ui: &mut Ui, playback: &Playback, actions: &mut Vec<Action>) {
    let (shown, mut chosen) = (playback.clip(), playback.clip().map(ListedClip::id));
    let name = shown.map_or(AT_REST.into(), |clip| printable(&clip.name));
    // A long name must not push the buttons away.
    let list = ui.allocate_ui(egui::vec2(130.0, 24.0), |ui| {
        let list = ComboBox::from_id_salt("clip").width(130.0).height(360.0).truncate().selected_text(name);
        list.show_ui(ui, |ui| {
            ui.selectable_value(&mut chosen, None, AT_REST).on_hover_text("The scene as it is saved");
            for clip in playback.clips() {
                ui.selectable_value(&mut chosen, Some(clip.id()), printable(&clip.name));
            }
        })
    });
    list.inner.response.accessible_name("Clip");
    if chosen != shown.map(ListedClip::id) {
        actions.push(Action::Transport(Transport::Choose(chosen)));
    }
}

fn choose_speed(ui: &mut Ui, playback: &Playback, actions: &mut Vec<Action>) {
    let mut speed = playback.speed;
    let list = ComboBox::from_id_salt("speed").width(60.0).selected_text(format!("{speed}×"));
    let list = list.show_ui(ui, |ui| {
        for choice in SPEEDS {
            ui.selectable_value(&mut speed, choice, format!("{choice}×"));
        }
    });
    list.response.accessible_name("Speed").on_hover_text("Speed");
    if speed != playback.speed {
        actions.push(Action::Transport(Transport::Speed(speed)));
    }
}

/// From right to left: the time, and a slider in all the room that is left.
fn scrub(ui: &mut Ui, playback: &Playback, actions: &mut Vec<Action>) {
    let length = playback.clip().or(playback.clips().first()).map_or(0.0, |clip| clip.seconds);
    let (mut seconds, whole) = (playback.seconds(), format!("{length:.2}"));
    let time = format!("{seconds:>width$.2} / {whole} s", width = whole.len());
    ui.label(RichText::new(time).monospace().color(theme::WEAK));
    ui.spacing_mut().slider_width = (ui.available_width() - 8.0).max(40.0);
    let slider =
        Slider::new(&mut seconds, 0.0..=length).show_value(false).smart_aim(false).trailing_fill(true);
    let slider = ui.add(slider.clamping(egui::SliderClamping::Edits)).accessible_name("Time");
    let is_dragged = slider.is_pointer_button_down_on();
    if slider.changed() || is_dragged != playback.is_dragged() {
        actions.push(Action::Transport(Transport::Seek { seconds, is_dragged }));
    }
}

fn menu(ui: &mut Ui, state: &ActionContext, actions: &mut Vec<Action>) {
    let button = theme::icon_button(ui, Icon::Ellipsis, "Clips menu", false)
        .on_hover_text("Add, edit or delete clips");
    egui::Popup::menu(&button).show(|ui| {
        let sections: [&[Verb]; 2] =
            [&[Verb::ImportClips, Verb::EditClip, Verb::DeleteClip], &[Verb::Step("freeze-pose")]];
        state.menu_sections(ui, &sections, actions);
    });
}
