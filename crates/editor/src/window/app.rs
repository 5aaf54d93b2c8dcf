//! The order of a frame, and nothing else: jobs, input, panels, actions, picture.

use egui::{CentralPanel, Margin, Panel, Ui};
use pluck_core::scene::NodeId;

use super::desktop::Desktop;
use super::editor::Editor;
use super::launch::Launch;
use super::size::Zoom;
use crate::action::{Action, ActionContext, Tool};
use crate::input::FrameFacts;
use crate::panels::{self, Place};
use crate::settings::Settings;
use crate::theme;
use crate::viewport::WALKING_KEYS;
use crate::widgets::{Output, bidi, large_shapes};

pub struct App {
    pub editor: Editor,
    title: String,
    zoom: Zoom,
}

impl App {
    pub fn new(
        context: &egui::Context,
        graphics: &egui_wgpu::RenderState,
        settings: Settings,
        desktop: Desktop,
        launch: Launch,
    ) -> Self {
        theme::install(context);
        context.add_plugin(bidi::ReadingOrder);
        large_shapes::install(graphics);
        let editor = Editor::new(context, graphics, settings, desktop, launch);
        Self { editor, title: String::new(), zoom: Zoom::default() }
    }

    /// Actions are performed within the pass that queued them, so a second pass can't repeat or lose one.
    pub fn frame(&mut self, ui: &mut Ui) {
        let (context, editor, mut actions) = (ui.ctx().clone(), &mut self.editor, Vec::new());
        editor.workspace.session.length_system = editor.settings.lengths;
        editor.workspace.session.point_size = editor.settings.point_size;
        editor.read_desktop_events();
        let taken: &[_] = if editor.viewport.tool() == Tool::Walking { &WALKING_KEYS } else { &[] };
        let shortcuts = editor.input.begin_frame(editor.has_dialog(), taken, &mut actions);
        editor.show_dialogs(&mut actions);
        let hovered_row = show_panels(ui, editor, &mut actions);

        CentralPanel::no_frame().show(ui, |ui| {
            editor.lay_out_viewport(ui);
            let has_dialog = editor.has_dialog();
            let state = ActionContext::new(&editor.workspace, &editor.settings, editor.viewport.tool());
            let out = &mut Output { input: &mut editor.input, actions: &mut actions };
            editor.viewport.interact(ui, &state, has_dialog, out);
            if !has_dialog && !editor.is_in_a_brief_job() {
                panels::welcome(ui, &state, editor.lacks_drops, &mut actions);
            }
            editor.notices.show(ui, &editor.workspace, &mut actions);
            // After the panels, so that a field has taken the text that came before a shortcut.
            actions.extend(shortcuts);
            editor.perform(actions);
            end_input(editor);
            editor.advance_playback();
            let state = ActionContext::new(&editor.workspace, &editor.settings, editor.viewport.tool());
            match editor.workspace.file_preview() {
                Some(preview) => editor.viewport.paint_preview(ui, &preview, &editor.settings),
                None => editor.viewport.paint(ui, &state, hovered_row),
            }
        });

        let title = editor.title();
        if title != self.title {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

/// Returns the hierarchy's row under the pointer.
fn show_panels(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) -> Option<NodeId> {
    let activity = editor.activity();
    let state = ActionContext::new(&editor.workspace, &editor.settings, editor.viewport.tool());
    show_bar(ui, Panel::top("menu bar").show_separator_line(false), 3, |ui| {
        panels::menu_bar(ui, &state, actions)
    });
    let hint = editor.viewport.hint(&state);
    let out = &mut Output { input: &mut editor.input, actions };
    show_bar(ui, Panel::top("toolbar"), 4, |ui| panels::toolbar(ui, &state, out));
    show_bar(ui, Panel::bottom("status bar"), 2, |ui| {
        panels::status_bar(ui, &state, &hint, activity.as_deref(), out.actions)
    });

    // The window is cleared to their colour, which spares a software adapter a third of its pixels.
    let side = egui::Frame::new();
    let (widest, optional) = ((ui.available_width() * 0.38).max(280.0), &mut editor.panels);
    optional.show(ui, |place| matches!(place, Place::Bottom { .. }), &state, out);
    Panel::right("inspector").frame(side).default_size(286.0).size_range(250.0..=widest).show(ui, |ui| {
        optional.show(ui, |place| matches!(place, Place::UnderInspector), &state, out);
        let title = panels::tabs(ui, &state, out.actions);
        if !optional.show(ui, |place| matches!(place, Place::InspectorTab(_)), &state, out) {
            editor.inspector.show(ui, &state, title, out);
        }
    });
    let usual = (ui.ctx().content_rect().width() * 0.225).clamp(240.0, 340.0);
    let hierarchy = Panel::left("hierarchy").frame(side).default_size(usual).size_range(170.0..=widest);
    let hovered_row =
        hierarchy.show(ui, |ui| editor.hierarchy.show(ui, &state, editor.viewport.hovered(), out));
    optional.show(ui, |place| matches!(place, Place::UnderViewport), &state, out);
    if state.session.explosion().is_some() {
        show_bar(ui, Panel::bottom("explode"), 6, |ui| panels::explode_bar(ui, &state, out.actions));
    }
    if !state.session.playback().clips().is_empty() {
        show_bar(ui, Panel::bottom("timeline"), 3, |ui| panels::timeline(ui, &state, out.actions));
    }
    hovered_row.inner
}

fn show_bar(ui: &mut Ui, bar: Panel, margin: i8, content: impl FnOnce(&mut Ui)) {
    let (painter, frame) =
        (ui.painter().clone(), egui::Frame::new().inner_margin(Margin::symmetric(8, margin)));
    let background = painter.add(egui::Shape::Noop);
    let rect = bar.frame(frame).show(ui, content).response.rect;
    painter.set(background, large_shapes::fill(rect, 0.0, theme::BAR));
}

fn end_input(editor: &mut Editor) {
    let facts = FrameFacts {
        has_dialog: editor.has_dialog(),
        has_menu: editor.viewport.has_open_menu(),
        is_previewing: editor.workspace.session.is_previewing(),
    };
    let mut actions = Vec::new();
    editor.input.end_frame(facts, &mut actions);
    editor.perform(actions);
    editor.input.hold_events(editor.viewport.owes_a_selection() || editor.is_in_a_brief_job());
}

impl eframe::App for App {
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        // This runs while the window is minimised too, when `ui` does not.
        self.editor.poll();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.zoom.update(ui.ctx(), &mut self.editor.settings.zoom);
        self.frame(ui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.editor.settings.save(storage);
    }
}
