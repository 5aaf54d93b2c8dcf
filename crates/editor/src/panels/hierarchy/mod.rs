//! The hierarchy panel. Only the rows in view are drawn, so its cost doesn't grow with the scene.

mod rearrange;
mod row;
mod rows;
mod search;

use egui::{Id, Key, Margin, Modifiers, Rect, Sense, Ui, vec2};
use pluck_core::document::{Combine, Document};
use pluck_core::scene::{NodeId, Scene};
use pluck_core::steps::{Locking, Visibility};
use rearrange::DropTarget;
use rows::Row;
use search::Search;

use crate::action::{Action, ActionContext, Verb};
use crate::input::Owner;
use crate::theme;
use crate::widgets::{self, Output};

pub use rows::Rows;

const ROW_VERBS: [&[Verb]; 3] = [
    &[Verb::Rename, Verb::Step("duplicate"), Verb::Step("delete")],
    &[Verb::Step("group"), Verb::Step("ungroup")],
    &[Verb::FrameSelection, Verb::Isolate, Verb::CopyNames, Verb::ExportSelection],
];

#[derive(Default)]
pub struct Hierarchy {
    rows: Rows,
    search: Search,
    /// An offset to go to. It is set again a frame later, since egui first limits it to the old length.
    scroll_to: Option<f32>,
    to_reveal: Option<NodeId>,
    /// Where a Shift range starts.
    anchor: Option<NodeId>,
    last_clicked: Option<NodeId>,
    renaming: Option<Renaming>,
    /// The part of the list that showed last, in points from its top.
    in_view: Option<egui::Rangef>,
}

/// The whole selection is renamed, through a field on the active node's row.
struct Renaming {
    id: NodeId,
    /// `None` if the selected nodes' names differ.
    name: Option<std::sync::Arc<str>>,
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
        self.to_reveal = Some(id);
        self.anchor = Some(id);
    }

    pub fn focus_search(&mut self) {
        self.search.wants_focus = true;
    }

    pub fn begin_rename(&mut self, document: &Document) {
        if let Some(id) = document.selection().active() {
            let name = widgets::common_name(document.scene(), document.selection().ids());
            self.renaming = Some(Renaming { id, name, is_new: true });
            self.reveal(id);
        }
    }

    /// `lit` is the object under the viewport's cursor. Returns the row under the pointer.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &ActionContext,
        lit: Option<NodeId>,
        out: &mut Output,
    ) -> Option<NodeId> {
        let (document, scene) = (state.session.document(), state.session.scene());
        let query = self.rows.query().cloned();
        theme::panel(theme::PANEL, Margin { left: 10, right: 10, top: 10, bottom: 2 })
            .show(ui, |ui| self.search.show(ui, state, &mut self.rows, out.actions));
        match self.rows.query() {
            now if now == query.as_ref() => {}
            Some(_) => self.scroll_to = Some(0.0),
            None => self.to_reveal = document.selection().active(),
        }
        if matches!(out.input.owner(), Owner::Nobody) {
            self.read_arrows(ui, document, out.actions);
        }
        let revealed = self.to_reveal.take().filter(|&id| scene.contains(id));
        revealed.iter().flat_map(|&id| scene.ancestors(id)).for_each(|id| self.rows.set_open(id, true));
        self.rows.refresh(document);
        let revealed = revealed.and_then(|id| self.rows.position(id));
        if revealed.is_none() && self.renaming.take_if(|renaming| renaming.is_new).is_some() {
            out.actions.push(Action::Notify("The search hides that row. Rename it in the inspector.".into()));
        }
        self.renaming
            .take_if(|renaming| !renaming.is_new && !ui.memory(|memory| memory.has_focus(rename_id())));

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
            let offset = if is_far { (top - view.span() / 2.0).max(0.0) } else { near };
            list = list.vertical_scroll_offset(*self.scroll_to.insert(offset));
            ui.ctx().request_repaint();
        }
        let lit = lit.filter(|&id| scene.contains(id));
        list.show_viewport(ui, |ui, view| self.list(ui, view, state, lit, out)).inner
    }

    fn list(
        &mut self,
        ui: &mut Ui,
        view: Rect,
        state: &ActionContext,
        lit: Option<NodeId>,
        out: &mut Output,
    ) -> Option<NodeId> {
        let (document, scene) = (state.session.document(), state.session.scene());
        self.in_view = Some(view.y_range());
        let count = self.rows.list().len();
        // One row of space at the end takes clicks on nothing, and rows dropped at the top level.
        let height = ((count + 1) as f32 * row::HEIGHT).max(view.height());
        let (area, space) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
        space.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Pane, true, "Rows"));
        let adds =
            state.settings.multi_select || ui.input(|input| input.modifiers.command || input.modifiers.shift);
        if space.clicked() && !adds {
            out.actions.push(Action::Select(Vec::new(), Combine::Replace));
        }
        let lit_lineage: Vec<_> = lit.iter().flat_map(|&id| scene.ancestors(id)).collect();
        let is_dragging = matches!(out.input.owner(), Owner::Rows(_));
        let pointer =
            ui.ctx().pointer_interact_pos().filter(|&at| is_dragging && ui.clip_rect().contains(at));
        let (mut hovered, mut drop_target) = (None, pointer.map(|_| DropTarget::default()));
        for index in
            (view.top() / row::HEIGHT) as usize..count.min((view.bottom() / row::HEIGHT) as usize + 1)
        {
            let row = self.rows.list()[index];
            let rect = Rect::from_min_size(
                area.min + vec2(0.0, index as f32 * row::HEIGHT),
                vec2(area.width(), row::HEIGHT),
            );
            let is_lit = lit == Some(row.id) || (row.is_open == Some(false) && lit_lineage.contains(&row.id));
            let shown = row::show(ui, rect, row, state.session, self.rows.object_count(row.id), is_lit);
            hovered = shown.body.contains_pointer().then_some(row.id).or(hovered);
            if let Some(at) = pointer.filter(|&at| rect.contains(at)) {
                drop_target = Some(rearrange::drop_target(ui, scene, row, rect, at.y));
            }
            self.rename_field(ui, row.id, shown.name_rect, document.selection().ids().len(), out);
            self.respond(ui, row, &shown, state, out);
        }
        self.follow_drag(ui, scene, drop_target, out);
        hovered.filter(|_| !is_dragging)
    }

    fn respond(
        &mut self,
        ui: &Ui,
        row: Row,
        shown: &row::Shown,
        state: &ActionContext,
        Output { input, actions }: &mut Output,
    ) {
        let (scene, selection, body) =
            (state.session.scene(), state.session.document().selection(), &shown.body);
        // What is done to a selected row is done to all of them.
        let subjects = || if selection.contains(row.id) { selection.ids().to_vec() } else { vec![row.id] };
        if shown.fold_clicked {
            self.rows.set_open(row.id, row.is_open == Some(false));
            ui.ctx().request_repaint();
        } else if shown.eye_clicked {
            let step = if scene.flags(row.id).hidden { Visibility::Show } else { Visibility::Hide };
            actions.push(Action::RunOn(subjects(), step.into()));
        } else if shown.lock_clicked {
            let step = if scene.flags(row.id).locked { Locking::Unlock } else { Locking::Lock };
            actions.push(Action::RunOn(subjects(), step.into()));
        } else if body.clicked() {
            let modifiers = ui.input(|input| input.modifiers);
            if self.last_clicked.replace(row.id) == Some(row.id) && body.double_clicked() {
                actions.push(Action::Frame(vec![row.id]));
            }
            actions.push(self.select(row.id, modifiers, state.settings.multi_select));
        } else if body.drag_started_by(egui::PointerButton::Primary) {
            input.claim(Owner::Rows(subjects()), actions);
        } else if body.secondary_clicked() && !selection.contains(row.id) {
            actions.push(self.select(row.id, Modifiers::NONE, false));
        }
        if body.secondary_clicked() || body.context_menu_opened() {
            body.context_menu(|ui| state.menu_sections(ui, &ROW_VERBS, actions));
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
            let egui::Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
            if !matches!(key, Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight) {
                continue;
            }
            self.rows.refresh(document);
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
                self.to_reveal = next;
                active = next;
            }
        }
    }

    fn rename_field(&mut self, ui: &mut Ui, id: NodeId, rect: Rect, count: usize, out: &mut Output) {
        let Some(renaming) = self.renaming.as_mut().filter(|renaming| renaming.id == id) else { return };
        let name = renaming.name.as_deref();
        if std::mem::take(&mut renaming.is_new) {
            ui.memory_mut(|memory| memory.request_focus(rename_id()));
            widgets::select_all(ui.ctx(), rename_id(), name.unwrap_or_default());
        }
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect.expand2(vec2(4.0, 0.0))));
        widgets::name_field(ui, rename_id(), name, count, Margin::symmetric(4, 2), out)
            .accessible_name("New name");
    }

    fn follow_drag(&mut self, ui: &Ui, scene: &Scene, target: Option<DropTarget>, out: &mut Output) {
        let Owner::Rows(nodes) = out.input.owner() else { return };
        if ui.input(|input| input.pointer.primary_released()) {
            self.to_reveal = nodes.first().copied();
            out.actions.extend(target.and_then(|target| target.action(scene, nodes.clone())));
        } else if let Some(at) = ui.ctx().pointer_interact_pos() {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
            rearrange::scroll_at_edges(ui, at.y);
        }
    }
}

fn rename_id() -> Id {
    Id::unique("rename")
}
