//! A colour for each object by any column of the list, and the legend that explains them.

mod findings;

pub use findings::{BY_CHANGES, BY_DEVIATIONS};

use std::collections::BTreeMap;

use anyhow::Result;

use crate::building;
use crate::camera::{ObjectColors, UpAxis};
use crate::component::Properties;
use crate::document::Document;
use crate::findings::List;
use crate::list::{Cell, Column, Hidden, Quantity, Subjects, values_of, with_even_digits};
use crate::query::fold;
use crate::scene::{NodeId, Scene};
use crate::text::decimal;
use crate::units::Lengths;

/// Up to this many different numbers each get an entry. More are put into ranges.
const MAX_NUMBERS: usize = 8;
/// Light enough to write on, and far enough apart for the first ten.
const PALETTE: [[u8; 3]; 12] = [
    [96, 156, 214],
    [240, 164, 78],
    [112, 190, 118],
    [226, 106, 106],
    [166, 134, 208],
    [236, 214, 96],
    [92, 200, 200],
    [176, 128, 98],
    [236, 150, 200],
    [160, 176, 72],
    [170, 204, 240],
    [250, 204, 168],
];
/// From the least number to the greatest, and lighter all the way.
const RAMP: [[f64; 3]; 4] =
    [[132.0, 132.0, 220.0], [84.0, 180.0, 196.0], [140.0, 210.0, 116.0], [250.0, 230.0, 90.0]];

#[derive(Default)]
pub struct Colouring {
    /// The column's name, with its unit.
    pub title: String,
    pub entries: Vec<Entry>,
    pub colours: ObjectColors,
    /// The findings whose ghosts are drawn with it.
    pub changes: Option<List>,
    /// What the colours of a scan were worked out from.
    painted_from: Option<findings::PaintedFrom>,
}

pub struct Entry {
    pub label: String,
    /// sRGB. The objects without a value have none.
    pub colour: Option<[u8; 3]>,
    pub objects: Vec<NodeId>,
    /// How many it stands for, if they are no objects of the scene.
    pub count: Option<usize>,
}

impl Entry {
    fn of(label: impl Into<String>, colour: Option<[u8; 3]>, objects: Vec<NodeId>) -> Self {
        Self { label: label.into(), colour, objects, count: None }
    }

    pub fn is_shown(&self, scene: &Scene) -> bool {
        self.count.is_some()
            || self.objects.iter().any(|&id| scene.contains(id) && scene.placement(id).visible)
    }
}

impl Colouring {
    pub fn empty(title: String) -> Self {
        Self { title, ..Self::default() }
    }

    /// Hidden objects keep their colours, so that hiding some changes no others. Rooms have none while all are
    /// hidden, unless only they have the column.
    pub fn by(name: &str, document: &Document, up: UpAxis, lengths: Lengths) -> Result<Self> {
        let scene = document.scene();
        let mut nodes = scene.nodes();
        let takes_rooms = building::shows_rooms(scene) || is_only_of_rooms(name, document, up);
        let is_hidden_room = |id| !takes_rooms && building::node_is(scene, id, Properties::is_room);
        // Listing a group would list the rooms in it.
        nodes.retain(|&id| {
            !is_hidden_room(id)
                && (scene.shape(id).is_some() || building::node_is(scene, id, Properties::is_element))
        });
        let (column, values) = values_of(&Subjects::of(document, &nodes, Hidden::All), name, up)?;
        let (factor, unit) = lengths.of_column(&column);
        let (mut numbers, mut texts, mut without) = (Vec::new(), Vec::new(), Vec::new());
        for (id, value) in values {
            match value {
                Some(Cell::Number(number)) => numbers.push((id, number * factor)),
                Some(Cell::Text(text)) => texts.push((id, text)),
                None => without.push(id),
            }
        }
        let mut entries = by_number(numbers);
        let mut by_text = BTreeMap::<_, Vec<_>>::new();
        let mut storeys = Vec::new();
        for (id, text) in texts {
            // Storeys stay in the order of the building.
            if name.eq_ignore_ascii_case("storey") && !storeys.contains(&text) {
                storeys.push(text.clone());
            }
            let storey = storeys.iter().position(|storey| *storey == text);
            by_text.entry((storey, with_even_digits(&fold(&text)), text)).or_default().push(id);
        }
        for (index, ((.., text), objects)) in by_text.into_iter().enumerate() {
            entries.push(Entry::of(&*text, Some(distinct(index)), objects));
        }
        let colours = findings::colours_of(&entries);
        if !without.is_empty() {
            entries.push(Entry::of("No value", None, without));
        }
        let name = column.short_name();
        let title = unit.map_or(name.into(), |unit| format!("{name}, {unit}"));
        Ok(Self { entries, colours, ..Self::empty(title) })
    }
}

/// Whether a building's rooms have this column, and nothing else has.
pub(crate) fn is_only_of_rooms(name: &str, document: &Document, up: UpAxis) -> bool {
    let (scene, rooms) = (document.scene(), building::rooms(document.scene()));
    let has_it = |nodes: &[NodeId]| values_of(&Subjects::of(document, nodes, Hidden::All), name, up).is_ok();
    let others = || Vec::from_iter(scene.objects().into_iter().filter(|id| rooms.binary_search(id).is_err()));
    !rooms.is_empty() && has_it(&rooms) && !has_it(&others())
}

impl Lengths {
    /// What a column's numbers are multiplied by to be shown, and the unit that they then have.
    pub fn of_column(self, column: &Column) -> (f64, Option<String>) {
        let (power, sign) = match column.quantity {
            Quantity::Length => (1, ""),
            Quantity::Area => (2, "²"),
            Quantity::Volume => (3, "³"),
            _ => return (1.0, column.symbol.clone()),
        };
        (self.factor.powi(power), self.unit.map(|unit| format!("{}{sign}", unit.symbol)))
    }
}

fn by_number(mut numbers: Vec<(NodeId, f64)>) -> Vec<Entry> {
    numbers.sort_by(|a, b| a.1.total_cmp(&b.1));
    let entry = |label: String, members: &[(NodeId, f64)]| {
        Entry::of(label, None, members.iter().map(|&(id, _)| id).collect())
    };
    let alike = numbers.chunk_by(|a, b| a.1 == b.1 || decimal(a.1) == decimal(b.1));
    let mut entries: Vec<_> =
        alike.take(MAX_NUMBERS + 1).map(|members| entry(decimal(members[0].1), members)).collect();
    if entries.len() > MAX_NUMBERS {
        let limits = limits_of(numbers[0].1, numbers[numbers.len() - 1].1, numbers[numbers.len() / 2].1);
        let range_of = |number: f64| limits[1..limits.len() - 1].partition_point(|&limit| limit <= number);
        let ranges = numbers.chunk_by(|a, b| range_of(a.1) == range_of(b.1));
        let label = |range: usize| format!("{} to {}", decimal(limits[range]), decimal(limits[range + 1]));
        entries = ranges.map(|members| entry(label(range_of(members[0].1)), members)).collect();
    }
    let last = entries.len().max(2) as f64 - 1.0;
    for (index, entry) in entries.iter_mut().enumerate() {
        let place = index as f64 / last * (RAMP.len() - 1) as f64;
        let below = (place as usize).min(RAMP.len() - 2);
        entry.colour = Some([0, 1, 2].map(|part| {
            (RAMP[below][part] + (RAMP[below + 1][part] - RAMP[below][part]) * (place - below as f64)) as u8
        }));
    }
    entries
}

/// Round limits of ranges that hold all from `least` to `greatest`. They grow by even steps, or by
/// factors if most numbers are small beside the greatest.
fn limits_of(least: f64, greatest: f64, median: f64) -> Vec<f64> {
    let round_numbers = |from: f64| {
        (from.log10().floor() as i32..)
            .flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)))
    };
    if least >= 0.0 && median * 8.0 < greatest {
        let lowest = (median / 4.0).max(greatest / 2000.0);
        let mut limits: Vec<_> = round_numbers(lowest)
            .skip_while(|&limit| limit < lowest)
            .take_while(|&limit| limit < greatest)
            .collect();
        limits.insert(0, 0.0);
        limits.extend(round_numbers(greatest).find(|&limit| limit >= greatest));
        return limits;
    }
    let wanted = (greatest - least) / MAX_NUMBERS as f64;
    let step = round_numbers(wanted).find(|&step| step >= wanted).unwrap_or(wanted);
    let first = (least / step).floor();
    (0..=((greatest / step).ceil() - first).max(1.0) as usize)
        .map(|index| (first + index as f64) * step)
        .collect()
}

/// The palette, and then the same again ever darker or lighter.
fn distinct(index: usize) -> [u8; 3] {
    let round = (index / PALETTE.len()) as f64;
    let shift = if round == 0.0 { 0.0 } else { (round * 0.618 + 0.5).fract() * 1.1 - 0.5 };
    let towards = if shift < 0.0 { 0.0 } else { 255.0 };
    PALETTE[index % PALETTE.len()]
        .map(|part| (f64::from(part) + (towards - f64::from(part)) * shift.abs()) as u8)
}
