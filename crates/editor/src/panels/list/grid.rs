//! The cells of the list. Only those in view are drawn, so its cost doesn't grow with the table.

use std::ops::RangeInclusive;
use std::sync::Arc;

use egui::{Color32, Modifiers, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use pluck_core::format::printable;
use pluck_core::list::{Cell, Column, Quantity, Table, is_of_quantities};
use pluck_core::scene::NodeId;
use pluck_core::text::{decimal, grouped};
use pluck_core::units::Lengths;
use pluck_core::workspace::{Contents, Session};

use crate::panels::cells::{PADDING, ROW_HEIGHT, paint_row, paint_text};
use crate::theme::{self, Icon};

/// About the width of a letter.
const LETTER: f32 = 6.6;
/// Columns that the CSV needs, but that say nothing here: the unit is in the headings.
const UNSHOWN: [&str; 2] = ["unit", "closed"];

pub struct Grid {
    table: Arc<Table>,
    /// The rows, in the order in which they show.
    order: Vec<usize>,
    sorting: Option<Sorting>,
    columns: Vec<Span>,
}

#[derive(Clone)]
struct Sorting {
    heading: String,
    is_descending: bool,
}

/// Where a column is, from the table's left edge.
struct Span {
    column: usize,
    left: f32,
    width: f32,
}

pub struct Click {
    /// The row's place on the screen.
    pub place: usize,
    pub modifiers: Modifiers,
    pub is_double: bool,
}

impl Grid {
    /// It is sorted as the one before was.
    pub fn new(table: Arc<Table>, before: Option<Self>) -> Self {
        let (mut columns, mut left) = (Vec::new(), 0.0);
        for (index, column) in table.columns.iter().enumerate() {
            if column.is_property() || !UNSHOWN.contains(&&*column.heading) {
                let width = width_of(&table, index);
                columns.push(Span { column: index, left, width });
                left += width;
            }
        }
        let mut grid =
            Self { table, order: Vec::new(), sorting: before.and_then(|before| before.sorting), columns };
        grid.sort();
        grid
    }

    pub fn shows(&self, table: &Arc<Table>) -> bool {
        Arc::ptr_eq(&self.table, table)
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// In the order that shows.
    pub fn csv(&self) -> Contents {
        let (table, order) = (self.table.clone(), self.order.clone());
        Box::new(move || table.to_csv(order.into_iter()))
    }

    pub fn nodes_at(&self, places: RangeInclusive<usize>) -> Vec<NodeId> {
        let rows = places.filter_map(|place| self.order.get(place));
        rows.flat_map(|&row| &self.table.rows[row].nodes).copied().collect()
    }

    fn sort(&mut self) {
        let sorted = self.sorting.as_ref().and_then(|Sorting { heading, is_descending }| {
            let column = self.table.columns.iter().position(|column| column.heading == *heading)?;
            Some(self.table.order_by(column, *is_descending))
        });
        self.order = sorted.unwrap_or_else(|| (0..self.table.rows.len()).collect());
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session) -> Option<Click> {
        let scroll = egui::ScrollArea::both().auto_shrink(false).animated(false);
        let shown = scroll.show_viewport(ui, |ui, view| {
            let width = self.columns.last().map_or(0.0, |last| last.left + last.width).max(view.width());
            let (_, area) = ui.allocate_space(vec2(width, (self.order.len() + 1) as f32 * ROW_HEIGHT));
            let row_at = |top: f32| Rect::from_min_size(area.min + vec2(0.0, top), vec2(width, ROW_HEIGHT));
            let is_in_view = |span: &&Span| span.left < view.right() && span.left + span.width > view.left();
            let in_view: Vec<_> = self.columns.iter().filter(is_in_view).collect();
            let [first, end] = [view.top(), view.bottom()].map(|y| (y / ROW_HEIGHT) as usize);
            let mut click = None;
            for place in first..end.min(self.order.len()) {
                let rect = row_at((place + 1) as f32 * ROW_HEIGHT);
                click = click.or(self.row(ui, rect, place, &in_view, session));
            }
            // The headings stay put, over the rows.
            (click, self.headings(ui, row_at(view.top()), &in_view, session.lengths()))
        });
        let (click, sorting) = shown.inner;
        if sorting.is_some() {
            self.sorting = sorting;
            self.sort();
            ui.ctx().request_repaint();
        }
        click
    }

    fn row(&self, ui: &Ui, rect: Rect, place: usize, spans: &[&Span], session: &Session) -> Option<Click> {
        let (row, lengths) = (&self.table.rows[self.order[place]], session.lengths());
        let text =
            |column: usize| row.cell(column).map(|cell| text_of(cell, &self.table.columns[column], lengths));
        let response = ui.interact(rect, ui.scope_id().with(place), Sense::CLICK);
        let is_selected = [row.nodes.first(), row.nodes.last()]
            .into_iter()
            .flatten()
            .all(|&id| session.document().selection().contains(id));
        response.widget_info(|| {
            WidgetInfo::selected(Role::Row, true, is_selected, format!("Row {}", text(0).unwrap_or_default()))
        });
        paint_row(ui, rect, place, is_selected && !row.is_total, response.hovered());
        if row.is_total {
            ui.painter().rect_filled(rect, 0, theme::BAR);
        }
        for span in spans {
            let quantity = self.table.columns[span.column].quantity;
            let (text, colour) = match (text(span.column), quantity) {
                (Some(text), _) => (text, if row.is_total { Color32::WHITE } else { theme::TEXT }),
                (None, Quantity::Volume) if !self.table.columns[span.column].is_property() => {
                    ("open".into(), theme::FAINT)
                }
                (None, _) if span.column == 0 => ("none".into(), theme::FAINT),
                _ => continue,
            };
            paint_text(ui, span.within(rect), &text, colour, is_number(quantity));
        }
        let modifiers = ui.input(|input| input.modifiers);
        response.clicked().then(|| Click { place, modifiers, is_double: response.double_clicked() })
    }

    /// Returns the sorting that a click asks for.
    fn headings(&self, ui: &Ui, rect: Rect, spans: &[&Span], lengths: Lengths) -> Option<Sorting> {
        ui.painter().rect_filled(rect, 0, theme::BAR);
        let mut chosen = None;
        for span in spans {
            let (column, cell) = (&self.table.columns[span.column], span.within(rect));
            let response = ui.interact(cell, ui.scope_id().with(("heading", span.column)), Sense::CLICK);
            response.widget_info(|| {
                WidgetInfo::labeled(Role::ColumnHeader, true, format!("Sort by {}", column.heading))
            });
            let sorting = self.sorting.as_ref().filter(|sorting| sorting.heading == column.heading);
            let colour = if sorting.is_some() || response.hovered() { Color32::WHITE } else { theme::WEAK };
            let is_cut = paint_text(ui, cell, &title_of(column, lengths), colour, is_number(column.quantity));
            if let Some(sorting) = sorting {
                let icon = if sorting.is_descending { Icon::ArrowDown } else { Icon::ArrowUp };
                let at = if is_number(column.quantity) {
                    cell.left_center() + vec2(7.0, 0.0)
                } else {
                    cell.right_center() - vec2(7.0, 0.0)
                };
                theme::paint_icon(ui.painter(), at, icon, 12.0, theme::ACCENT);
            }
            if response.clicked() {
                let is_descending = sorting.is_some_and(|sorting| !sorting.is_descending);
                chosen = Some(Sorting { heading: column.heading.clone(), is_descending });
            }
            if is_cut || column.is_property() {
                response.on_hover_text(printable(&column.heading));
            }
        }
        chosen
    }
}

impl Span {
    fn within(&self, row: Rect) -> Rect {
        Rect::from_min_size(row.min + vec2(self.left, 0.0), vec2(self.width, ROW_HEIGHT))
    }
}

/// By the heading and the first rows.
fn width_of(table: &Table, index: usize) -> f32 {
    let column = &table.columns[index];
    let plain = Lengths::BARE;
    let cells = table.rows.iter().take(200).filter_map(|row| row.cell(index));
    let longest = cells.map(|cell| text_of(cell, column, plain).chars().count()).max().unwrap_or(0);
    // With room for a unit and for the arrow.
    let has_unit = matches!(column.quantity, Quantity::Length | Quantity::Area | Quantity::Volume);
    let heading = title_of(column, plain).chars().count() + if has_unit { 5 } else { 1 };
    (longest.max(heading) as f32 * LETTER).min(if index == 0 { 300.0 } else { 220.0 }) + 2.0 * PADDING
}

fn is_number(quantity: Quantity) -> bool {
    !matches!(quantity, Quantity::Text | Quantity::Other)
}

fn title_of(column: &Column, lengths: Lengths) -> String {
    let heading = printable(&column.heading);
    let name = match heading.strip_prefix("size_") {
        // A quantity's set is in its tooltip.
        _ if column.is_property() => match heading.split_once('.') {
            Some((set, name)) if is_of_quantities(set) => format!("{name} (file)"),
            _ => heading.to_string(),
        },
        Some(axis) => format!("Size {}", axis.to_uppercase()),
        None if heading == "area" => "Whole surface".into(),
        None => pluck_core::text::sentence(&heading.replace('_', " ")).trim_end_matches('.').into(),
    };
    lengths.of_column(column).1.map_or(name.clone(), |unit| format!("{name}, {unit}"))
}

fn text_of(cell: &Cell, column: &Column, lengths: Lengths) -> String {
    match (cell, column.quantity) {
        (Cell::Text(text), _) if column.heading == "path" && !column.is_property() => {
            // The name has a column of its own, and the nearest groups say most.
            let above = text.rsplit('/').skip(1).take(2).collect::<Vec<_>>();
            printable(&above.into_iter().rev().collect::<Vec<_>>().join(" / ")).chars().take(200).collect()
        }
        (Cell::Text(text), _) => printable(text).chars().take(200).collect(),
        (Cell::Number(number), Quantity::Count) => grouped(*number as usize),
        (Cell::Number(number), _) => decimal(number * lengths.of_column(column).0),
    }
}
