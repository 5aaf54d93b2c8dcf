//! Rows of totals and subtotals.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::cells::Cells;
use super::columns::{Content, Own};
use super::table::Row;
use super::{Cell, Column, Layout};

pub(super) struct Totals<'a> {
    pub columns: &'a [Column],
    /// How many of the first columns the rows are grouped by.
    pub keys: usize,
    pub layout: &'a Layout,
}

impl Totals<'_> {
    /// Sorts the rows into groups, and gives each group its total, after its rows or in their place.
    pub(super) fn rows(&self, mut rows: Vec<Row>) -> Vec<Row> {
        // Storeys stay in the order of the building.
        let mut storeys = FxHashMap::default();
        let storey =
            self.columns[..self.keys].iter().position(|column| column.content == Content::Own(Own::Storey));
        for row in &rows {
            if let Some(Cell::Text(name)) = storey.and_then(|column| row.cell(column)) {
                let count = storeys.len();
                storeys.entry(name.clone()).or_insert(count);
            }
        }
        let compare = |a: &Row, b: &Row, column: usize| match (a.cell(column), b.cell(column)) {
            (Some(Cell::Text(a)), Some(Cell::Text(b))) if Some(column) == storey => {
                storeys[a].cmp(&storeys[b])
            }
            (Some(Cell::Text(a)), Some(Cell::Text(b))) => a.cmp(b),
            (Some(Cell::Number(a)), Some(Cell::Number(b))) => a.total_cmp(b),
            (a, b) => {
                a.map(|cell| matches!(cell, Cell::Text(_))).cmp(&b.map(|cell| matches!(cell, Cell::Text(_))))
            }
        };
        rows.sort_by(|a, b| {
            (0..self.keys)
                .map(|column| compare(a, b, column))
                .find(|order| order.is_ne())
                .unwrap_or(Ordering::Equal)
        });
        let mut all = Vec::new();
        self.add_group(&rows, 0, &mut all);
        all
    }

    /// `rows` agree in the first `depth` columns.
    fn add_group(&self, rows: &[Row], depth: usize, all: &mut Vec<Row>) {
        if depth < self.keys {
            rows.chunk_by(|a, b| a.cell(depth) == b.cell(depth))
                .for_each(|group| self.add_group(group, depth + 1, all));
        } else if self.layout.lists_objects {
            all.extend_from_slice(rows);
        }
        let has_subtotals = self.layout.lists_objects || self.keys > 1 || self.layout.is_brief;
        // Files in different units get rows of their own.
        let mut by_unit: Vec<_> = rows.iter().collect();
        by_unit.sort_by_key(|row| &row.unit);
        for rows in by_unit.chunk_by(|a, b| a.unit == b.unit).filter(|_| depth > 0 || has_subtotals) {
            all.push(self.total(rows, depth));
        }
    }

    fn total(&self, rows: &[&Row], depth: usize) -> Row {
        let is_total = depth < self.keys || self.layout.lists_objects;
        let mut cells = Cells::new();
        for (index, column) in self.columns.iter().enumerate() {
            let values = || rows.iter().map(|row| row.cell(index));
            let common =
                rows[0].cell(index).filter(|&first| values().all(|value| value == Some(first))).cloned();
            let numbers = values().filter_map(|value| {
                if let Some(&Cell::Number(number)) = value { Some(number) } else { None }
            });
            let is_summed = column.adds_up() || (!self.layout.is_brief && !self.layout.lists_objects);
            let cell = match &common {
                _ if is_total && index == depth.saturating_sub(1) => {
                    Some(label_of(common.filter(|_| depth > 0)))
                }
                _ if index < depth => common,
                _ if index < self.keys => None,
                _ if is_summed && let Some(sum) = numbers.reduce(|sum, number| sum + number) => {
                    Some(Cell::Number(sum))
                }
                _ => common.filter(|_| !is_total || column.content == Content::Own(Own::Unit)),
            };
            cells.extend(cell.map(|cell| (index, cell)));
        }
        let mut nodes: Vec<_> = rows.iter().flat_map(|row| &row.nodes).copied().collect();
        nodes.dedup();
        Row { nodes, cells, unit: rows[0].unit.clone(), is_total, is_summed: true }
    }
}

/// As spreadsheets label a subtotal.
fn label_of(group: Option<Cell>) -> Cell {
    Cell::Text(match group {
        Some(Cell::Text(name)) => format!("{name} total").into(),
        Some(Cell::Number(number)) => format!("{number} total").into(),
        None => "Total".into(),
    })
}
