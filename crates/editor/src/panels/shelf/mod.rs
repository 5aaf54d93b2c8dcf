//! The shelf: a folder's models as thumbnails, to take and stamp.

mod thumbnails;

use std::path::{Path, PathBuf};

use egui::{FontId, Rect, Sense, TextureHandle, Ui, vec2};
use pluck_core::format::printable;
use pluck_core::query::fold;
use pluck_core::text::{counted, file_name};
use pluck_core::workspace::{FileRequest, Purpose};
use rustc_hash::FxHashMap;
use thumbnails::{News, Thumbnailer};

use super::{Panel, PanelInfo, Place};
use crate::action::{Action, ActionContext, Tool};
use crate::theme::{self, Icon};
use crate::widgets::{Output, paint_texture, texture_of};

pub(super) const PANEL: PanelInfo = PanelInfo {
    name: "shelf",
    label: "Shelf of pieces",
    hint: "The models of a folder, to stamp into the scene",
    menu: "Place",
    keys: &["F10"],
    place: Place::Bottom { area: "shelf", height: 146.0 },
    is_remembered: true,
    new: |_| Box::new(ShelfPanel::default()),
};

const TILE: egui::Vec2 = vec2(100.0, 100.0);
/// Beyond this many, thumbnails that are out of view are let go.
const MOST_KEPT: usize = 1000;
/// The thread gets so few at a time that it follows a scroll at once.
const MOST_ASKED: usize = 3;

#[derive(Default)]
struct ShelfPanel {
    search: String,
    folder: Option<Folder>,
}

struct Folder {
    path: PathBuf,
    thumbnailer: Thumbnailer,
    /// `None` while it is being listed.
    models: Option<Result<Vec<PathBuf>, String>>,
    /// The search, with the indices of the models that it finds.
    found: Option<(String, Vec<usize>)>,
    tiles: FxHashMap<usize, Tile>,
    asked: Vec<usize>,
}

#[derive(Default)]
struct Tile {
    texture: Option<TextureHandle>,
    problem: Option<String>,
    is_broken: bool,
}

impl Panel for ShelfPanel {
    fn show(&mut self, ui: &mut Ui, state: &ActionContext, out: &mut Output) {
        let wanted = state.settings.shelf.as_ref();
        self.folder.take_if(|folder| Some(&folder.path) != wanted);
        if let Some(path) = wanted.filter(|_| self.folder.is_none()) {
            self.folder = Some(Folder::open(path, state, ui.ctx()));
        }
        egui::Frame::new().inner_margin(egui::Margin::symmetric(10, 4)).show(ui, |ui| {
            ui.horizontal(|ui| self.header(ui, out.actions));
            match &mut self.folder {
                Some(folder) => folder.show(ui, &self.search, state, out.actions),
                None => {
                    _ = ui.weak(
                        "Choose a folder of models. Then take one, and click in the viewport to place it.",
                    )
                }
            }
            ui.take_available_space();
        });
    }
}

impl ShelfPanel {
    fn header(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        ui.label(theme::caption("Shelf"));
        if ui.button("Choose a folder…").clicked() {
            actions.push(Action::File(FileRequest::Choose(Purpose::Shelf)));
        }
        let Some(folder) = &self.folder else { return };
        let search = egui::TextEdit::singleline(&mut self.search).hint_text(theme::hint("Search"));
        ui.add(search.desired_width(160.0)).accessible_name("Search the shelf");
        let count = folder.found.as_ref().map(|(_, found)| format!(": {}", counted(found.len(), "model")));
        ui.weak(format!("{}{}", printable(&file_name(&folder.path)), count.unwrap_or_default()));
        let hint = "Read the folder again";
        if theme::icon_button(ui, Icon::RefreshCw, hint, false).on_hover_text(hint).clicked() {
            self.folder = None;
        }
    }
}

impl Folder {
    fn open(path: &Path, state: &ActionContext, context: &egui::Context) -> Self {
        Self {
            path: path.into(),
            thumbnailer: Thumbnailer::start(path.into(), state.reader.clone(), context.clone()),
            models: None,
            found: None,
            tiles: FxHashMap::default(),
            asked: Vec::new(),
        }
    }

    fn take_news(&mut self, context: &egui::Context) {
        for news in self.thumbnailer.news() {
            let (index, drawn) = match news {
                News::Drawn(index, drawn) => (index, drawn),
                News::Listed(models) => {
                    self.models = Some(models.map_err(|error| format!("{error:#}")));
                    context.request_repaint();
                    continue;
                }
            };
            let tile = match drawn {
                Ok(drawn) => Tile {
                    texture: drawn.picture.map(|own| texture_of(context, &own)),
                    problem: drawn.problem,
                    is_broken: false,
                },
                Err(error) => Tile { texture: None, problem: Some(format!("{error:#}")), is_broken: true },
            };
            self.asked.retain(|&asked| asked != index);
            self.tiles.insert(index, tile);
        }
    }

    fn show(&mut self, ui: &mut Ui, search: &str, state: &ActionContext, actions: &mut Vec<Action>) {
        self.take_news(ui.ctx());
        let models = match &self.models {
            Some(Ok(models)) => models,
            Some(Err(cause)) => {
                ui.colored_label(theme::ERROR, printable(cause));
                return;
            }
            None => {
                ui.weak("Reading the folder…");
                return;
            }
        };
        self.found.take_if(|(searched, _)| searched != search);
        let (_, found) =
            self.found.get_or_insert_with(|| (search.into(), matching(models, &self.path, search)));
        let held = state.session.held_piece().filter(|_| state.tool == Tool::Stamp).map(|piece| &piece.path);

        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        let columns = (((ui.available_width() - 12.0) / (TILE.x + 4.0)) as usize).max(1);
        let mut in_view = Vec::new();
        let list = egui::ScrollArea::vertical().auto_shrink(false);
        list.show_rows(ui, TILE.y, found.len().div_ceil(columns), |ui, rows| {
            for row in found.chunks(columns).skip(rows.start).take(rows.len()) {
                in_view.extend_from_slice(row);
                ui.horizontal(|ui| {
                    for &index in row {
                        let model = &models[index];
                        if show_tile(ui, model, self.tiles.get(&index), held == Some(model)) {
                            actions.push(Action::TakePiece(model.clone()));
                        }
                    }
                });
            }
        });
        if self.tiles.len() > MOST_KEPT {
            self.tiles.retain(|index, _| in_view.contains(index));
        }
        for index in in_view {
            if self.asked.len() < MOST_ASKED
                && !self.tiles.contains_key(&index)
                && !self.asked.contains(&index)
            {
                self.asked.push(index);
                self.thumbnailer.ask(index, &models[index]);
            }
        }
    }
}

/// Those that have every word somewhere in their path within the folder.
fn matching(models: &[PathBuf], folder: &Path, search: &str) -> Vec<usize> {
    let search = fold(search);
    let is_found = |path: &Path| {
        let text = fold(&path.strip_prefix(folder).unwrap_or(path).to_string_lossy());
        search.split_whitespace().all(|word| text.contains(word))
    };
    (0..models.len()).filter(|&index| is_found(&models[index])).collect()
}

/// Returns whether it was clicked.
fn show_tile(ui: &mut Ui, path: &Path, tile: Option<&Tile>, is_held: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(TILE, Sense::click());
    let name = printable(&path.file_stem().unwrap_or_default().to_string_lossy()).into_owned();
    let is_broken = tile.is_some_and(|tile| tile.is_broken);
    let problem = tile.and_then(|tile| tile.problem.as_deref());
    let state = match tile {
        Some(_) if is_broken => "Broken piece",
        Some(_) => "Piece",
        None => "Undrawn piece",
    };
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::Role::Button, true, is_held, format!("{state} {name}"))
    });
    let painter = ui.painter_at(rect);
    if is_held || response.hovered() {
        painter.rect_filled(rect, 4, if is_held { theme::SELECTED } else { theme::CONTROL });
    }
    let picture = Rect::from_center_size(rect.center() - vec2(0.0, 9.0), egui::Vec2::splat(76.0));
    let icon = |icon, at, size, colour| theme::paint_icon(&painter, at, icon, size, colour);
    match tile.and_then(|tile| tile.texture.as_ref()) {
        Some(texture) => paint_texture(&painter, texture, picture),
        None if is_broken => icon(Icon::TriangleAlert, picture.center(), 28.0, theme::ERROR),
        None => icon(Icon::Box, picture.center(), 28.0, theme::FAINT),
    }
    if problem.is_some() && !is_broken {
        icon(Icon::TriangleAlert, rect.right_top() + vec2(-10.0, 10.0), 13.0, theme::WARNING);
    }
    let mut job = egui::text::LayoutJob::simple_singleline(name, FontId::proportional(12.0), theme::TEXT);
    job.wrap = egui::text::TextWrapping::truncate_at_width(TILE.x - 4.0);
    let galley = painter.layout_job(job);
    painter.galley(rect.center_bottom() - vec2(galley.size().x / 2.0, 17.0), galley, theme::TEXT);
    let hint = |ui: &mut Ui| {
        ui.label(printable(&file_name(path)));
        problem.inspect(|problem| {
            _ = ui.colored_label(if is_broken { theme::ERROR } else { theme::WARNING }, printable(problem))
        });
    };
    response.on_hover_ui(hint).clicked()
}
