//! Verbs as menu items and toolbar buttons.

use std::sync::Arc;

use egui::{Button, RichText, Ui};
use glam::DVec3;
use pluck_core::building;
use pluck_core::camera::{CutShape, UpAxis};
use pluck_core::model::ProblemKind;
use pluck_core::query::{Found, Query};
use pluck_core::step::{About, Needs, Step};
use pluck_core::steps::SaveView;
use pluck_core::units::Unit;
use pluck_core::workspace::{ExportPreview, Lane, Reader, Session, Workspace};

use super::{Action, Tool, Verb, entry};
use crate::settings::{Level, Settings};
use crate::theme::{self, Icon};
use crate::viewport::rounded_to;

/// What decides whether a verb can be used now, and whether it shows as on.
#[derive(Clone, Copy)]
pub struct ActionContext<'a> {
    pub session: &'a Session,
    pub settings: &'a Settings,
    pub tool: Tool,
    pub export_preview: Option<&'a ExportPreview>,
    /// How far the check of meshes is, while one runs.
    pub check_progress: Option<f32>,
    pub reader: &'a Reader,
    can_paste: bool,
}

impl<'a> ActionContext<'a> {
    pub fn new(workspace: &'a Workspace, settings: &'a Settings, tool: Tool) -> Self {
        Self {
            session: &workspace.session,
            settings,
            tool,
            export_preview: workspace.export_preview(),
            check_progress: workspace.jobs.first(Lane::Check).map(|job| job.progress.fraction()),
            reader: workspace.reader(),
            can_paste: workspace.can_paste(),
        }
    }

    pub fn allows(&self, verb: Verb) -> bool {
        use Verb::*;
        let (document, scene) = (self.session.document(), self.session.scene());
        let has_selection = !document.selection().is_empty();
        match verb {
            Undo => document.undo_label().is_some(),
            Redo => document.redo_label().is_some(),
            Paste => self.can_paste,
            // They would take whole objects, where faces seem to be meant.
            Cut | Copy | Step("duplicate") if !self.session.faces().is_empty() => false,
            Step(text) => {
                let step = self.step_for(text);
                let has_its_needs = match step.rules().needs {
                    Needs::Nothing | Needs::AnySelection => !scene.is_empty(),
                    Needs::Selection => has_selection,
                    Needs::Objects => !self.session.selected().objects.is_empty(),
                    Needs::Faces => !self.session.faces().is_empty(),
                };
                has_its_needs
                    && (self.can_paste || !step.uses_the_copy())
                    && (entry(verb).condition)(self.session)
            }
            CopyScript => self.session.history().done() > 0,
            Save | SaveAs => !scene.is_empty() || self.session.has_unsaved_work(),
            Export | ExportAgain | ExportSection | SavePicture | CopyPicture => !scene.is_empty(),
            Compare | Reload | ImportClips | Search | CopyPoint => !scene.is_empty(),
            FrameAll | Section | SectionBox | SaveView | ColourBy | Rooms => !scene.is_empty(),
            Tool(super::Tool::SectionAtFace | super::Tool::Walk) => !scene.is_empty(),
            Halve => self.session.viewpoint.cut.is_some_and(|cut| cut.planes().len() == 1),
            Crop | FillSection | LookAtSection => self.session.viewpoint.cut.is_some(),
            Tool(super::Tool::Add(_)) => true,
            Turn(_) if self.tool == super::Tool::Stamp => true,
            Tool(tool) if tool.is_one_shot() => has_selection,
            Nudge(_) | Turn(_) | LinearArray => has_selection,
            LocateTextures => {
                document.problems().iter().any(|found| found.problem.kind == ProblemKind::MissingTexture)
            }
            Play | Loop | StepFrames(_) => !self.session.playback().clips().is_empty(),
            EditClip | DeleteClip => self.session.playback().clip().is_some(),
            AssignMaterial => !self.session.selected().materials.is_empty(),
            Isolate => has_selection || scene.is_isolating(),
            ExportSelection | Cut | Copy | Rename | CopyNames | ConvertUnits => has_selection,
            _ => true,
        }
    }

    /// `None` for a verb that is no toggle.
    pub fn is_on(&self, verb: Verb) -> Option<bool> {
        let viewpoint = &self.session.viewpoint;
        Some(match verb {
            Verb::Tool(Tool::Walk) => matches!(self.tool, Tool::Walk | Tool::Walking),
            Verb::Tool(tool) => self.tool == tool,
            Verb::Rooms => building::shows_rooms(self.session.scene()),
            Verb::ColourBy => self.session.colour_by.is_some(),
            Verb::Job(job) => self.settings.job == job,
            Verb::Explode => self.session.explosion().is_some(),
            Verb::Fineness(fineness) => {
                let of_scene = self.session.scene().sources().iter().find_map(|source| source.file.fineness);
                of_scene.unwrap_or(self.reader.options.fineness) == fineness
            }
            Verb::Level(level) => self.settings.level == level,
            Verb::Panel(name) => self.settings.shows(name),
            Verb::Method(method) => self.settings.method == method,
            Verb::Switch(switch) => self.settings.is_on(switch),
            Verb::Overlay(overlay) => self.settings.overlays.contains(overlay),
            Verb::Mode(mode) => self.settings.mode == mode,
            Verb::StudioLight => self.settings.environment.is_none(),
            Verb::Play => self.session.playback().is_playing(),
            Verb::Loop => self.session.playback().loops,
            Verb::Isolate => self.session.scene().is_isolating(),
            Verb::Orthographic => viewpoint.camera.is_orthographic(),
            Verb::SceneUnit(None) => self.session.convention().is_none(),
            Verb::SceneUnit(unit) => {
                self.session.document().metres_per_unit().and_then(Unit::of_length) == unit
            }
            Verb::Lengths(system) => self.settings.lengths == system,
            Verb::Up(up) => viewpoint.up == up,
            Verb::Measure(kind) => self.tool == Tool::Measure && self.settings.measurement == kind,
            Verb::Section => viewpoint.cut.is_some(),
            Verb::SectionBox => viewpoint.cut.is_some_and(|cut| matches!(cut.shape, CutShape::Box { .. })),
            Verb::FillSection => viewpoint.cut.is_some_and(|cut| cut.is_filled),
            _ => return None,
        })
    }

    /// The step of a menu item, as the scene and the settings complete it.
    pub fn step_for(&self, text: &str) -> Step {
        let up = if self.session.viewpoint.up == UpAxis::Z { "z-up" } else { "y-up" };
        let each = if self.settings.each_pivot { "each" } else { "" };
        text.replace("{up}", up).replace("{each}", each).parse().expect("every menu item is a step")
    }

    /// What a query that compares shapes finds. Until a job has worked that out, it is `None`.
    pub fn found(&self, query: &Query, actions: &mut Vec<Action>) -> Option<&'a Arc<Found>> {
        let found = self.session.found(query);
        if found.is_none() && !self.session.wants_search(query) {
            actions.push(Action::WantSearch(query.clone()));
        }
        found
    }

    /// Whether clicks select faces, and not whole objects.
    pub fn picks_faces(&self) -> bool {
        self.settings.level != Level::Objects
    }

    /// What stays put when the selection is turned or scaled.
    pub fn about(&self) -> About {
        let is_one = self.session.document().selection().ids().len() == 1;
        if is_one || self.settings.each_pivot { About::Pivots } else { About::Centre }
    }

    /// What stays put in a turn. Pieces turn about a point of the grid, so that a quarter turn leaves them on it.
    pub fn turning_about(&self, snaps: bool) -> About {
        match self.about() {
            About::Centre if snaps && self.grid_origin().is_some() => {
                let centre = self.session.selected().pivot;
                About::Point(self.level_on_grid(centre, self.snap_step(centre)))
            }
            about => about,
        }
    }

    /// The origin that snapping keeps on the grid: that of a stamped piece, or with a set step, one that is on it.
    pub fn grid_origin(&self) -> Option<DVec3> {
        let (selected, snapping) = (self.session.selected(), self.settings.snapping);
        let origin = selected.origin.filter(|_| snapping.grid)?;
        let step = self.snap_step(origin);
        let is_on_it =
            snapping.length.is_some() && self.level_on_grid(origin, step).distance(origin) < step * 1e-6;
        (selected.is_piece || is_on_it).then_some(origin)
    }

    /// The nearest point of the grid, at the height of `point`.
    pub fn level_on_grid(&self, point: DVec3, step: f64) -> DVec3 {
        let (mut rounded, height) = (rounded_to(point, step), self.session.viewpoint.up.axis().index());
        rounded[height] = point[height];
        rounded
    }

    /// The step that the user has set, in scene units.
    pub fn chosen_step(&self) -> Option<f64> {
        self.settings.snapping.step_in(self.session)
    }

    /// The length that drags snap to and keys nudge by, in scene units, for things near `point`.
    /// Unless one is set, it is that of the finest grid that shows clearly.
    pub fn snap_step(&self, point: DVec3) -> f64 {
        let camera = self.session.viewpoint.camera;
        let height = camera.height_at((point - camera.eye).dot(camera.axes()[2]).abs().max(1e-9));
        self.chosen_step().unwrap_or_else(|| 10_f64.powf((height / 5.5).log10().floor()))
    }

    /// The step that saves the viewport's view.
    pub fn view_as(&self, name: &str) -> SaveView {
        let viewpoint = self.session.viewpoint;
        SaveView {
            name: name.into(),
            camera: Some(viewpoint.camera),
            cut: viewpoint.cut,
            mode: self.settings.mode,
            colour_by: self.session.colour_by.clone(),
        }
    }

    pub fn label(&self, verb: Verb) -> String {
        let step = match verb {
            Verb::Undo => self.session.document().undo_label(),
            Verb::Redo => self.session.document().redo_label(),
            _ => None,
        };
        let label = entry(verb).label;
        step.map_or(label.into(), |step| format!("{label} {}", step.to_lowercase()))
    }

    pub fn menu_item(&self, ui: &mut Ui, verb: Verb, actions: &mut Vec<Action>) {
        let (entry, label, on) = (entry(verb), self.label(verb), self.is_on(verb) == Some(true));
        let tick = match (verb, on) {
            (Verb::Overlay(_), true) => theme::icon(Icon::SquareCheck).color(theme::ACCENT),
            (Verb::Overlay(_), false) => theme::icon(Icon::Square).color(theme::WEAK),
            _ => theme::tick(on),
        };
        let keys = entry.keys.first().map(|keys| key_text(ui.ctx(), keys)).unwrap_or_default();
        let mut response = ui.add_enabled(self.allows(verb), Button::new((tick, &label)).shortcut_text(keys));
        response
            .widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, self.allows(verb), on, &label));
        if !entry.hint.is_empty() {
            response = response.on_hover_text(with_local_keys(ui.ctx(), entry.hint));
        }
        if response.clicked() {
            actions.push(verb.into());
        }
    }

    /// Groups of items, with a line between each group and the next.
    pub fn menu_sections(&self, ui: &mut Ui, sections: &[&[Verb]], actions: &mut Vec<Action>) {
        theme::space_as_menu(ui);
        for (index, verbs) in sections.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            verbs.iter().for_each(|&verb| self.menu_item(ui, verb, actions));
        }
    }

    /// A toggle that is clearer as a word than as an icon.
    pub fn word_button(&self, ui: &mut Ui, verb: Verb, actions: &mut Vec<Action>) {
        self.button_saying(ui, verb, entry(verb).label, actions);
    }

    /// A button with a shorter word than the verb's menu item has.
    pub fn button_saying(&self, ui: &mut Ui, verb: Verb, word: &str, actions: &mut Vec<Action>) {
        let (name, on) = (entry(verb).label.trim_end_matches('…'), self.is_on(verb) == Some(true));
        let button = if on {
            Button::new(RichText::new(word).color(theme::ACCENT)).fill(theme::SELECTED)
        } else {
            Button::new(word)
        };
        let response =
            ui.add_enabled(self.allows(verb), button.frame_when_inactive(on).min_size(egui::vec2(0.0, 26.0)));
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::Button, self.allows(verb), on, format!("{name} button"))
        });
        self.bind(response, verb, actions);
    }

    pub fn tool_button(&self, ui: &mut Ui, verb: Verb, icon: Icon, actions: &mut Vec<Action>) {
        let name = format!("{} button", entry(verb).label.trim_end_matches('…'));
        let button = |ui: &mut Ui| theme::icon_button(ui, icon, &name, self.is_on(verb) == Some(true));
        let response = ui.add_enabled_ui(self.allows(verb), button).inner;
        self.bind(response, verb, actions);
    }

    /// Adds any button for a verb. It is greyed out while that can't be used.
    pub fn button(&self, ui: &mut Ui, button: Button, verb: Verb, actions: &mut Vec<Action>) {
        self.bind(ui.add_enabled(self.allows(verb), button), verb, actions);
    }

    /// Gives a widget the verb's tooltip, and makes a click on it ask for the verb.
    pub fn bind(&self, response: egui::Response, verb: Verb, actions: &mut Vec<Action>) {
        if self.with_tooltip(response, verb).clicked() {
            actions.push(verb.into());
        }
    }

    pub fn with_tooltip(&self, response: egui::Response, verb: Verb) -> egui::Response {
        let tooltip = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.label(self.label(verb).trim_end_matches('…'));
                ui.label(RichText::new(keys_text(ui.ctx(), verb)).color(theme::ACCENT));
            });
            if !entry(verb).hint.is_empty() {
                ui.weak(with_local_keys(ui.ctx(), entry(verb).hint));
            }
        };
        response.on_hover_ui(tooltip).on_disabled_hover_ui(tooltip)
    }
}

/// Signs are shown as they are printed on the keys, where egui spells them out.
fn key_text(context: &egui::Context, keys: &egui::KeyboardShortcut) -> String {
    let key = keys.logical_key;
    let printed = match key {
        egui::Key::Escape => "Esc",
        // These would be mere specks.
        egui::Key::Comma | egui::Key::Period => key.name(),
        _ => key.symbol_or_name(),
    };
    context.format_shortcut(keys).replace(key.name(), printed)
}

pub fn keys_text(context: &egui::Context, verb: Verb) -> String {
    entry(verb).keys.iter().map(|keys| key_text(context, keys)).collect::<Vec<_>>().join(" or ")
}

/// A hint, with its keys named as on this system's keyboard.
pub fn with_local_keys(context: &egui::Context, hint: &str) -> String {
    if context.os().is_mac() { hint.replace("Ctrl", "Cmd").replace("Alt+", "Option+") } else { hint.into() }
}
