//! The hierarchy panel. Only the rows in view are drawn, so its cost doesn't grow with the scene.

mod rearrange;
mod row;
mod rows;

use egui::text::{CCursor, CCursorRange};
use egui::{Key, Margin, Modifiers, Rect, Sense, TextEdit, Ui, vec2};
use pluck_core::document::{Combine, Command, Document};
use pluck_core::scene::{NodeId, Scene};

use crate::action::{Action, Standing, Verb};
use crate::text::grouped;
use crate::theme::{self, Icon};
use rearrange::Landing;
use rows::Row;
pub use rows::Rows;

const ROW_VERBS: [&[Verb]; 3] = [
    &[Verb::Rename, Verb::Duplicate, Verb::Delete],
    &[Verb::Group, Verb::Ungroup],
    &[Verb::FrameSelection, Verb::Isolate, Verb::CopyNames, Verb::ExportSelection],
];

#[derive(Default)]
pub struct Hierarchy {
    rows: Rows,
    search: String,
    wants_search_focus: bool,
    /// An offset to go to. It is set again a frame later, since egui first limits it to the old length.
    scroll_to: Option<f32>,
    to_reveal: Option<NodeId>,
    /// Where a Shift range starts.
    anchor: Option<NodeId>,
    last_clicked: Option<NodeId>,
    renaming: Option<Renaming>,
    dragged: Option<Vec<NodeId>>,
    /// The part of the list that showed last, in points from its top.
    in_view: Option<egui::Rangef>,
}

struct Renaming {
    id: NodeId,
    text: String,
    is_new: bool,
}

impl Hierarchy {
    /// Opens the top, and any chain of lone groups, so that the first level with a choice in it shows.
    pub fn opened_to_branches(scene: &Scene) -> Self {
        let mut hierarchy = Self::default();
        if let roots @ ([] | [_] | [_, _]) = &scene.children(None)[..] {
            roots.iter().for_each(|&id| hierarchy.rows.set_open(id, true));
        }
        let only_child =
            |parent| <[NodeId; 1]>::try_from(&scene.children(parent)[..]).ok().map(|[only]| only);
        std::iter::successors(only_child(None), |&id| only_child(Some(id)))
            .take(8)
            .for_each(|id| hierarchy.rows.set_open(id, true));
        hierarchy
    }

    pub fn reveal(&mut self, id: NodeId) {
        (self.to_reveal, self.anchor) = (Some(id), Some(id));
    }

    pub fn focus_search(&mut self) {
        self.wants_search_focus = true;
    }

    pub fn begin_rename(&mut self, document: &Document) {
        if let Some(id) = document.selection().active() {
            self.renaming = Some(Renaming { id, text: document.scene().name(id).to_string(), is_new: true });
            self.reveal(id);
        }
    }

    /// `lit` is the object under the viewport's cursor. Returns the row under the pointer.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        standing: &Standing,
        lit: Option<NodeId>,
        has_keys: bool,
        actions: &mut Vec<Action>,
    ) -> Option<NodeId> {
        let (document, scene) = (&standing.session.document, standing.session.scene());
        theme::panel(theme::PANEL, Margin { left: 10, right: 10, top: 10, bottom: 2 })
            .show(ui, |ui| self.header(ui, standing, actions));
        if has_keys {
            self.read_arrows(ui, document, actions);
        }
        let revealed = self.to_reveal.take().filter(|&id| scene.contains(id));
        revealed.iter().flat_map(|&id| scene.ancestors(id)).for_each(|id| self.rows.set_open(id, true));
        self.rows.refresh(scene, &self.search);
        let revealed = revealed.and_then(|id| self.rows.position(id));
        self.renaming
            .take_if(|renaming| !scene.contains(renaming.id) || (renaming.is_new && revealed.is_none()));

        let mut list = egui::ScrollArea::vertical().auto_shrink(false).animated(false);
        if let Some(offset) = self.scroll_to.take() {
            list = list.vertical_scroll_offset(offset);
        }
        if let Some((index, view)) = revealed.zip(self.in_view) {
            let top = index as f32 * row::HEIGHT;
            // A row just out of view slides in, with one to spare; one further off goes to the middle.
            let highest = (top - row::HEIGHT).max(0.0);
            let near = view.min.clamp((top + 2.0 * row::HEIGHT - view.span()).min(highest), highest);
            let is_far = (near - view.min).abs() > 2.0 * row::HEIGHT;
            list = list.vertical_scroll_offset(*self.scroll_to.insert(if is_far {
                (top - view.span() / 2.0).max(0.0)
            } else {
                near
            }));
            ui.ctx().request_repaint();
        }
        list.show_viewport(ui, |ui, view| {
            self.list(ui, view, standing, lit.filter(|&id| scene.contains(id)), actions)
        })
        .inner
    }

    fn header(&mut self, ui: &mut Ui, standing: &Standing, actions: &mut Vec<Action>) {
        let matches =
            |rows: &Rows| rows.list().iter().filter(|row| row.matches).map(|row| row.id).collect::<Vec<_>>();
        let hint = egui::RichText::new("Search").color(theme::FAINT);
        let field = TextEdit::singleline(&mut self.search)
            .hint_text(hint)
            .prefix(theme::icon(Icon::Search).size(13.0).color(theme::WEAK));
        let title = ui.label(theme::caption("Hierarchy"));
        let field =
            ui.add(field.desired_width(f32::INFINITY).margin(Margin::symmetric(6, 4))).labelled_by(title.id);
        self.scroll_to = field.changed().then_some(0.0).or(self.scroll_to);
        if std::mem::take(&mut self.wants_search_focus) {
            field.request_focus();
        }
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.search.clear();
            self.to_reveal = standing.session.document.selection().active();
        }
        if self.search.trim().is_empty() {
            return;
        }
        self.rows.refresh(standing.session.scene(), &self.search);
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            actions.push(Action::Select(matches(&self.rows), Combine::Replace));
        }
        let count = self.rows.match_count();
        let words =
            if count == 0 { "No match".into() } else { format!("{} found. Enter selects.", grouped(count)) };
        let summary =
            |ui: &mut Ui| ui.add(egui::Label::new(egui::RichText::new(words).small().weak()).truncate());
        if egui::Sides::new().shrink_left().show(ui, summary, |ui| ui.small_button("Clear").clicked()).1 {
            self.search.clear();
            self.to_reveal = standing.session.document.selection().active();
        }
    }

    fn list(
        &mut self,
        ui: &mut Ui,
        view: Rect,
        standing: &Standing,
        lit: Option<NodeId>,
        actions: &mut Vec<Action>,
    ) -> Option<NodeId> {
        let (document, scene) = (&standing.session.document, standing.session.scene());
        self.in_view = Some(view.y_range());
        let count = self.rows.list().len();
        // One row of space at the end takes clicks on nothing, and rows dropped at the top level.
        let (area, space) = ui.allocate_exact_size(
            vec2(ui.available_width(), ((count + 1) as f32 * row::HEIGHT).max(view.height())),
            Sense::CLICK,
        );
        space.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Pane, true, "Rows"));
        let adds = standing.settings.multi_select
            || ui.input(|input| input.modifiers.command || input.modifiers.shift);
        if space.clicked() && !adds {
            actions.push(Action::Select(Vec::new(), Combine::Replace));
        }
        let lit_lineage: Vec<_> = lit.iter().flat_map(|&id| scene.ancestors(id)).collect();
        let pointer = ui
            .ctx()
            .pointer_interact_pos()
            .filter(|&at| self.dragged.is_some() && ui.clip_rect().contains(at));
        let (mut hovered, mut landing) = (None, pointer.map(|_| (None, None)));
        for index in
            (view.top() / row::HEIGHT) as usize..count.min((view.bottom() / row::HEIGHT) as usize + 1)
        {
            let row = self.rows.list()[index];
            let rect = Rect::from_min_size(
                area.min + vec2(0.0, index as f32 * row::HEIGHT),
                vec2(area.width(), row::HEIGHT),
            );
            let is_lit = lit == Some(row.id) || (row.is_open == Some(false) && lit_lineage.contains(&row.id));
            let shown = row::show(ui, rect, row, document, is_lit);
            hovered = shown.body.contains_pointer().then_some(row.id).or(hovered);
            if let Some(at) = pointer.filter(|&at| rect.contains(at)) {
                landing = Some(rearrange::landing(ui, scene, row, rect, at.y));
            }
            self.rename_field(ui, row.id, shown.name_rect, actions);
            self.respond(ui, row, &shown, standing, actions);
        }
        self.end_drag(ui, landing, actions);
        hovered.filter(|_| self.dragged.is_none())
    }

    fn respond(
        &mut self,
        ui: &Ui,
        row: Row,
        shown: &row::Shown,
        standing: &Standing,
        actions: &mut Vec<Action>,
    ) {
        let (scene, selection, body) =
            (standing.session.scene(), standing.session.document.selection(), &shown.body);
        // What is done to a selected row is done to all of them.
        let subjects = || if selection.contains(row.id) { selection.ids().to_vec() } else { vec![row.id] };
        if shown.fold_clicked {
            self.rows.set_open(row.id, row.is_open == Some(false));
            ui.ctx().request_repaint();
        } else if shown.eye_clicked {
            actions.push(Action::Execute(Command::SetHidden(subjects(), !scene.flags(row.id).hidden)));
        } else if shown.lock_clicked {
            actions.push(Action::Execute(Command::SetLocked(subjects(), !scene.flags(row.id).locked)));
        } else if body.clicked() {
            let modifiers = ui.input(|input| input.modifiers);
            if self.last_clicked.replace(row.id) == Some(row.id) && body.double_clicked() {
                actions.push(Action::Frame(vec![row.id]));
            }
            actions.push(self.select(row.id, modifiers, standing.settings.multi_select));
        } else if body.drag_started_by(egui::PointerButton::Primary) {
            self.dragged = Some(subjects());
        } else if body.secondary_clicked() && !selection.contains(row.id) {
            actions.push(self.select(row.id, Modifiers::NONE, false));
        }
        if body.secondary_clicked() || body.context_menu_opened() {
            body.context_menu(|ui| standing.menu_sections(ui, &ROW_VERBS, actions));
        }
    }

    fn select(&mut self, id: NodeId, modifiers: Modifiers, multi_select: bool) -> Action {
        let adds = modifiers.command || multi_select;
        let ends = self
            .anchor
            .filter(|_| modifiers.shift)
            .and_then(|anchor| self.rows.position(anchor).zip(self.rows.position(id)));
        let Some((from, to)) = ends else {
            self.anchor = Some(id);
            return Action::Select(vec![id], if adds { Combine::Toggle } else { Combine::Replace });
        };
        let mut range: Vec<_> = self.rows.list()[from.min(to)..=from.max(to)]
            .iter()
            .filter(|row| row.matches || row.id == id)
            .map(|row| row.id)
            .collect();
        if to < from {
            range.reverse();
        }
        Action::Select(range, if adds { Combine::Add } else { Combine::Replace })
    }

    fn read_arrows(&mut self, ui: &Ui, document: &Document, actions: &mut Vec<Action>) {
        // A slider or a button that has the focus has the arrows too.
        if ui.memory(|memory| memory.focused().is_some()) {
            return;
        }
        let (scene, mut active) = (document.scene(), document.selection().active());
        for event in ui.input(|input| input.events.clone()) {
            let egui::Event::Key {
                key: key @ (Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight),
                pressed: true,
                modifiers,
                ..
            } = event
            else {
                continue;
            };
            self.rows.refresh(scene, &self.search);
            let index = active.and_then(|id| self.rows.position(id));
            let (list, row) = (self.rows.list(), index.map(|index| self.rows.list()[index]));
            let next = match (key, row) {
                (_, None) => list.first().map(|row| row.id),
                (Key::ArrowLeft, Some(Row { id, is_open: Some(true), .. }))
                | (Key::ArrowRight, Some(Row { id, is_open: Some(false), .. })) => {
                    self.rows.set_open(id, key == Key::ArrowRight);
                    None
                }
                (Key::ArrowLeft, Some(row)) => scene.parent(row.id),
                (Key::ArrowRight, Some(Row { is_open: None, .. })) => None,
                (Key::ArrowUp, _) => {
                    index.and_then(|index| list.get(index.checked_sub(1)?)).map(|row| row.id)
                }
                _ => index.and_then(|index| list.get(index + 1)).map(|row| row.id),
            };
            if let Some(id) = next {
                actions.push(self.select(id, Modifiers { shift: modifiers.shift, ..Modifiers::NONE }, false));
                (self.to_reveal, active) = (next, next);
            }
        }
    }

    fn rename_field(&mut self, ui: &mut Ui, id: NodeId, rect: Rect, actions: &mut Vec<Action>) {
        let Some(renaming) = self.renaming.as_mut().filter(|renaming| renaming.id == id) else { return };
        let field = TextEdit::singleline(&mut renaming.text)
            .id_salt("rename")
            .hint_text("New name")
            .desired_width(f32::INFINITY);
        let mut shown =
            field.show(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect.expand2(vec2(4.0, 0.0)))));
        if std::mem::take(&mut renaming.is_new) {
            shown.response.request_focus();
            shown.state.cursor.set_char_range(Some(CCursorRange::two(
                CCursor::new(0),
                CCursor::new(renaming.text.chars().count()),
            )));
            shown.state.store(ui.ctx(), shown.response.id);
        } else if !shown.response.has_focus() {
            let renamed = self.renaming.take().filter(|_| !ui.input(|input| input.key_pressed(Key::Escape)));
            actions.extend(renamed.map(|renamed| Action::Execute(Command::Rename(vec![id], renamed.text))));
        }
    }

    fn end_drag(&mut self, ui: &Ui, landing: Option<Landing>, actions: &mut Vec<Action>) {
        let (is_down, escapes, pointer) = ui.input(|input| {
            (input.pointer.primary_down(), input.key_pressed(Key::Escape), input.pointer.interact_pos())
        });
        if let Some(nodes) = self.dragged.take_if(|_| !is_down || escapes) {
            self.to_reveal = nodes.first().copied();
            actions.extend(
                landing
                    .filter(|_| !escapes)
                    .and_then(|landing| rearrange::command(nodes, landing))
                    .map(Action::Execute),
            );
        } else if let Some(at) = pointer.filter(|_| self.dragged.is_some()) {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
            rearrange::scroll_at_edges(ui, at.y);
        }
    }
}
