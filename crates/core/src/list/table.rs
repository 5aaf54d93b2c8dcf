//! The rows and columns of a list, their order, and their CSV.

use std::cmp::Ordering;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::cells::{CellMaker, Cells, Share, shares_of};
use super::columns::{Catalogue, Content, Own};
use super::subjects::Subject;
use super::totals::Totals;
use super::{Cell, Choice, Column, Subjects, Sum, csv_of, number_cell};
use crate::camera::UpAxis;
use crate::query::fold;
use crate::scene::NodeId;
use crate::units::without_noise;

/// What a list shows of its subjects.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub columns: Choice,
    /// The columns that it is totalled by. With several, all but the last give subtotals.
    pub totals: Vec<String>,
    /// Whether objects keep their own rows between the totals.
    pub lists_objects: bool,
    /// For the window: few columns, a last row that totals a building, and no sums of widths and heights.
    pub is_brief: bool,
    /// The axis along which height is measured.
    pub up: UpAxis,
}

pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// The heading of every column that it could have.
    pub available: Vec<String>,
    /// How many properties the usual columns leave out.
    pub properties_left_out: usize,
    pub total: Sum,
    pub hidden_left_out: usize,
}

#[derive(Clone)]
pub struct Row {
    /// What a click on it selects.
    pub nodes: Vec<NodeId>,
    /// Whether it totals rows above it.
    pub is_total: bool,
    pub(super) is_summed: bool,
    pub(super) unit: Arc<str>,
    pub(super) cells: Cells,
}

impl Table {
    /// One of `scenes` for each file. It fails on a name that is no column's.
    pub fn of(scenes: &[Subjects], layout: &Layout) -> Result<Self> {
        let catalogue = Catalogue::of(scenes);
        let named =
            |names: &[String]| names.iter().map(|name| catalogue.named(name)).collect::<Result<Vec<_>>>();
        let (mut columns, keys) = (named(&layout.totals)?, layout.totals.len());
        let is_by_material = columns.iter().any(|column| {
            column.content == Content::Own(Own::Material)
                || (catalogue.is_of_a_building && column.heading.eq_ignore_ascii_case("material"))
        });
        let is_of_objects = keys == 0 || layout.lists_objects;
        let mut further = match &layout.columns {
            Choice::Named(names) => named(names)?,
            choice if is_of_objects || *choice == Choice::All => {
                catalogue.for_objects(layout.is_brief, *choice == Choice::All)
            }
            _ => catalogue.for_totals(layout.is_brief),
        };
        let properties_left_out = if is_of_objects && layout.columns == Choice::Usual {
            catalogue.left_out_of(&further)
        } else {
            0
        };
        for key in
            columns.iter_mut().filter(|key| is_by_material && key.heading.eq_ignore_ascii_case("material"))
        {
            key.content = Content::Own(Own::Material);
        }
        further.retain(|column| !columns.iter().any(|key| key.content == column.content));
        columns.extend(further);

        let maker = CellMaker::new(&columns, layout.up);
        let mut rows = Vec::new();
        for scene in scenes {
            let row = |node: &Subject, share: Option<&Share>| Row {
                nodes: vec![node.id],
                is_total: false,
                is_summed: false,
                unit: scene.unit.clone(),
                cells: maker.cells(scene, node, share, keys > 0),
            };
            rows.par_extend(scene.nodes.par_iter().flat_map_iter(|node| match keys {
                0 => Vec::from_iter(node.is_listed.then(|| row(node, None))),
                _ if is_by_material && node.is_object => {
                    let shares = shares_of(&scene.objects[node.objects.start]);
                    shares.iter().map(|share| row(node, Some(share))).collect()
                }
                // An assembly counts as one, in place of its parts.
                _ if !is_by_material && node.whole.is_none() && (node.is_object || node.is_assembly()) => {
                    vec![row(node, None)]
                }
                _ => Vec::new(),
            }));
        }
        if keys > 0 || (layout.is_brief && catalogue.is_of_a_building) {
            let layout = &Layout { lists_objects: is_of_objects, ..layout.clone() };
            rows = Totals { columns: &columns, keys, layout }.rows(rows);
        }
        let objects = scenes.par_iter().flat_map(|scene| &scene.objects);
        let sums: Vec<_> = objects.map(|object| Sum::of(&object.shape.mesh, &object.world)).collect();
        Ok(Self {
            columns,
            rows,
            available: catalogue.headings(),
            properties_left_out,
            total: sums.into_iter().fold(Sum::default(), |total, sum| total + sum),
            hidden_left_out: scenes.iter().map(|scene| scene.hidden_left_out).sum(),
        })
    }

    /// The rows' numbers. Totals stay where they are, and the rows between them are sorted. Digits within
    /// text count as numbers, and empty cells come last either way.
    pub fn order_by(&self, column: usize, is_descending: bool) -> Vec<usize> {
        #[derive(PartialEq, PartialOrd)]
        enum Key {
            Number(f64),
            Text(String),
        }
        let key = |cell: &Cell| match cell {
            Cell::Number(number) => Key::Number(*number),
            Cell::Text(text) => Key::Text(with_even_digits(&fold(text))),
        };
        let keys: Vec<_> = self.rows.par_iter().map(|row| row.cell(column).map(key)).collect();
        let mut order: Vec<_> = (0..keys.len()).collect();
        for run in order.split_mut(|&row| self.rows[row].is_total) {
            run.par_sort_by(|&a, &b| match (&keys[a], &keys[b]) {
                (Some(a), Some(b)) => {
                    if is_descending { b.partial_cmp(a) } else { a.partial_cmp(b) }.unwrap_or(Ordering::Equal)
                }
                (a, b) => a.is_none().cmp(&b.is_none()),
            });
        }
        order
    }

    pub fn to_csv(&self, order: impl Iterator<Item = usize>) -> Result<Vec<u8>> {
        let cells = |row: usize| {
            let row = &self.rows[row];
            let text = |(index, column): (usize, &Column)| match row.cell(index) {
                None => String::new(),
                Some(Cell::Text(text)) => text.to_string(),
                Some(Cell::Number(number)) if !column.is_property() => number_cell(*number),
                // A sum has noise in its last digits, which a stated value has not.
                Some(Cell::Number(number)) if row.is_summed => without_noise(*number).to_string(),
                Some(Cell::Number(number)) => number.to_string(),
            };
            self.columns.iter().enumerate().map(text).collect()
        };
        csv_of(self.columns.iter().map(|column| column.heading.clone()).collect(), order.map(cells))
    }
}

impl Row {
    pub fn cell(&self, column: usize) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |cell| cell.0).ok().map(|index| &self.cells[index].1)
    }
}

/// So that `Seat 2` sorts before `Seat 10`.
pub(crate) fn with_even_digits(text: &str) -> String {
    let (mut even, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(|letter: char| letter.is_ascii_digit()) {
        let end =
            rest[start..].find(|letter: char| !letter.is_ascii_digit()).map_or(rest.len(), |end| start + end);
        even += &rest[..start];
        even.extend(std::iter::repeat_n('0', 12_usize.saturating_sub(end - start)));
        even += &rest[start..end];
        rest = &rest[end..];
    }
    even + rest
}
