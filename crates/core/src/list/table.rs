//! The rows and columns of a list, their order, and their CSV.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use super::properties::{as_text, flattened};
use super::subjects::{Object, Subject};
use super::{Subjects, Sum, csv_of, number_cell};
use crate::asset::Primitive;
use crate::geometry::Aabb;
use crate::query::fold;
use crate::scene::NodeId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grouping {
    /// A row for each object
    #[default]
    None,
    /// A row for each material
    Material,
    /// A row for each value of the property "class"
    Class,
}

pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub total: Sum,
    pub hidden_left_out: usize,
}

pub struct Column {
    /// In a CSV file.
    pub heading: String,
    pub quantity: Quantity,
    /// If not, the list makes it.
    pub is_property: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    Text,
    Count,
    Length,
    Area,
    Volume,
    /// Any value.
    Other,
}

pub struct Row {
    /// What a click on it selects.
    pub nodes: Vec<NodeId>,
    /// By column, in order. Those that are empty are left out.
    cells: Vec<(usize, Cell)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Number(f64),
    Text(Arc<str>),
}

const OBJECT_COLUMNS: [(&str, Quantity); 12] = [
    ("name", Quantity::Text),
    ("path", Quantity::Text),
    ("material", Quantity::Text),
    ("count", Quantity::Count),
    ("triangles", Quantity::Count),
    ("size_x", Quantity::Length),
    ("size_y", Quantity::Length),
    ("size_z", Quantity::Length),
    ("area", Quantity::Area),
    ("volume", Quantity::Volume),
    ("closed", Quantity::Other),
    ("unit", Quantity::Other),
];
/// After the material or the class.
const TOTAL_COLUMNS: [(&str, Quantity); 6] = [
    ("count", Quantity::Count),
    ("triangles", Quantity::Count),
    ("area", Quantity::Area),
    ("volume", Quantity::Volume),
    ("without_volume", Quantity::Count),
    ("unit", Quantity::Other),
];

impl Table {
    /// One of `scenes` for each file.
    pub fn of(scenes: &[Subjects], grouping: Grouping) -> Self {
        let sums_of = |scene: &Subjects| {
            scene.objects.par_iter().map(|object| Sum::of(&object.shape.mesh, &object.world)).collect()
        };
        let sums: Vec<Vec<_>> = scenes.iter().map(sums_of).collect();
        let total = sums.iter().flatten().fold(Sum::default(), |total, &sum| total + sum);
        let (columns, rows) = match grouping {
            Grouping::None => object_rows(scenes, &sums),
            Grouping::Material => total_rows("material", scenes, &sums, by_material),
            Grouping::Class => {
                total_rows("class", scenes, &sums, |object, sum| vec![(class_of(object), sum)])
            }
        };
        Self { columns, rows, total, hidden_left_out: scenes.iter().map(|scene| scene.hidden_left_out).sum() }
    }

    /// The rows' numbers. Digits within text count as numbers, and empty cells come last either way.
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
        order.par_sort_by(|&a, &b| match (&keys[a], &keys[b]) {
            (Some(a), Some(b)) => {
                if is_descending { b.partial_cmp(a) } else { a.partial_cmp(b) }.unwrap_or(Ordering::Equal)
            }
            (a, b) => a.is_none().cmp(&b.is_none()),
        });
        order
    }

    pub fn to_csv(&self, order: impl Iterator<Item = usize>) -> anyhow::Result<Vec<u8>> {
        let cells = |row: usize| {
            let text = |(index, column): (usize, &Column)| match self.rows[row].cell(index) {
                None => String::new(),
                Some(Cell::Text(text)) => text.to_string(),
                Some(Cell::Number(number)) if column.is_property => number.to_string(),
                Some(Cell::Number(number)) => number_cell(*number),
            };
            self.columns.iter().enumerate().map(text).collect()
        };
        csv_of(self.columns.iter().map(|column| column.heading.clone()).collect(), order.map(cells))
    }
}

impl Row {
    fn new(nodes: Vec<NodeId>, cells: impl IntoIterator<Item = Option<Cell>>) -> Self {
        Self {
            nodes,
            cells: cells.into_iter().enumerate().filter_map(|(column, cell)| Some((column, cell?))).collect(),
        }
    }

    pub fn cell(&self, column: usize) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |cell| cell.0).ok().map(|index| &self.cells[index].1)
    }
}

fn columns(names: &[(&str, Quantity)]) -> Vec<Column> {
    names
        .iter()
        .map(|&(name, quantity)| Column { heading: name.into(), quantity, is_property: false })
        .collect()
}

fn text(text: impl Into<Arc<str>>) -> Option<Cell> {
    Some(text.into()).filter(|text| !text.is_empty()).map(Cell::Text)
}

fn count(count: usize) -> Option<Cell> {
    Some(Cell::Number(count as f64))
}

fn object_rows(scenes: &[Subjects], sums: &[Vec<Sum>]) -> (Vec<Column>, Vec<Row>) {
    fn properties_of(node: &Subject) -> BTreeMap<super::properties::Column, &Value> {
        flattened(node.properties.iter().flat_map(|properties| properties.iter()))
    }
    let mut names = BTreeSet::new();
    for node in scenes.iter().flat_map(|scene| &scene.nodes) {
        names.extend(properties_of(node).into_keys());
    }
    let names = Vec::from_iter(names);
    let has_hidden = scenes.iter().flat_map(|scene| &scene.nodes).any(|node| node.is_hidden);
    let mut columns = columns(&OBJECT_COLUMNS);
    if has_hidden {
        columns.push(Column { heading: "hidden".into(), quantity: Quantity::Other, is_property: false });
    }
    let own_count = columns.len();
    let mut rows = Vec::new();
    for (scene, sums) in scenes.iter().zip(sums) {
        rows.par_extend(scene.nodes.par_iter().map(|node| {
            let mut row = object_row(scene, node, &sums[node.objects.clone()]);
            if has_hidden {
                row.cells.push((own_count - 1, Cell::Text(if node.is_hidden { "yes" } else { "no" }.into())));
            }
            for (name, value) in properties_of(node).into_iter().filter(|(_, value)| !value.is_null()) {
                // A long id would lose digits as a number.
                let number = value.as_f64().filter(|number| number.abs() < 1e15);
                let cell = number.map_or_else(|| Cell::Text(as_text(value).into()), Cell::Number);
                row.cells.push((own_count + names.partition_point(|other| *other < name), cell));
            }
            row
        }));
    }
    for heading in names.iter().map(|name| name.heading()) {
        let is_taken = columns[..own_count].iter().any(|own| own.heading == heading);
        let heading = if is_taken { format!("property.{heading}") } else { heading };
        columns.push(Column { heading, quantity: Quantity::Other, is_property: true });
    }
    (columns, rows)
}

fn object_row(scene: &Subjects, node: &Subject, sums: &[Sum]) -> Row {
    let (objects, sum) =
        (&scene.objects[node.objects.clone()], sums.iter().fold(Sum::default(), |all, &sum| all + sum));
    let bounds: Aabb = objects.iter().map(|object| object.shape.mesh.bounds_after(&object.world)).collect();
    let size = bounds
        .size()
        .to_array()
        .map(|side| Some(Cell::Number(if side < bounds.diagonal() * 1e-9 { 0.0 } else { side })));
    let used = objects.iter().flat_map(|Object { shape, .. }| {
        shape.mesh.parts().iter().map(|part| &*shape.material(part.material).name)
    });
    let materials = Vec::from_iter(used.filter(|name| !name.is_empty()).collect::<BTreeSet<_>>()).join(" | ");
    let is_closed = sum.objects > 0 && sum.without_volume == 0;
    let names = [text(node.name.clone()), text(format!("{}{}", node.above, node.name)), text(materials)];
    let rest = [
        Some(Cell::Number(sum.area)),
        is_closed.then_some(Cell::Number(sum.volume)),
        text(if is_closed { "yes" } else { "no" }),
        text(scene.unit.clone()),
    ];
    Row::new(
        vec![node.id],
        names.into_iter().chain([count(sum.objects), count(sum.triangles)]).chain(size).chain(rest),
    )
}

/// `shares` divides an object among the rows. Files in different units get rows of their own.
fn total_rows(
    heading: &str,
    scenes: &[Subjects],
    sums: &[Vec<Sum>],
    shares: fn(&Object, Sum) -> Vec<(String, Sum)>,
) -> (Vec<Column>, Vec<Row>) {
    let mut totals = BTreeMap::<(String, Arc<str>), (Sum, Vec<NodeId>)>::new();
    for (scene, sums) in scenes.iter().zip(sums) {
        for (object, &sum) in scene.objects.iter().zip(sums) {
            for (name, share) in shares(object, sum) {
                let (total, nodes) = totals.entry((name, scene.unit.clone())).or_default();
                *total = *total + share;
                nodes.push(object.id);
            }
        }
    }
    let rows = totals.into_iter().map(|((name, unit), (sum, nodes))| {
        let (area, volume) = (Some(Cell::Number(sum.area)), sum.known_volume().map(Cell::Number));
        Row::new(
            nodes,
            [
                text(name),
                count(sum.objects),
                count(sum.triangles),
                area,
                volume,
                count(sum.without_volume),
                text(unit),
            ],
        )
    });
    (columns(&[&[(heading, Quantity::Text)], &TOTAL_COLUMNS[..]].concat()), rows.collect())
}

/// Each material gets the area that it covers. Nothing says how several share a volume.
fn by_material(Object { shape, world, .. }: &Object, whole: Sum) -> Vec<(String, Sum)> {
    let mut shares = BTreeMap::new();
    for part in shape.mesh.parts() {
        let share = Sum { objects: 1, without_volume: 1, ..Sum::default() };
        let share = shares.entry(shape.material(part.material).name.to_string()).or_insert(share);
        share.triangles += if part.primitive == Primitive::Triangle { part.range.len() } else { 0 };
        share.area += shape.mesh.area_of(part.range.clone(), world);
    }
    let is_all_one = shares.len() == 1;
    shares.into_iter().map(|(name, share)| (name, if is_all_one { whole } else { share })).collect()
}

fn class_of(object: &Object) -> String {
    let mut properties = object.properties.iter().flat_map(|properties| properties.iter());
    properties
        .find(|(name, _)| name.eq_ignore_ascii_case("class"))
        .map(|(_, class)| as_text(class))
        .unwrap_or_default()
}

/// So that `Seat 2` sorts before `Seat 10`.
fn with_even_digits(text: &str) -> String {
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
