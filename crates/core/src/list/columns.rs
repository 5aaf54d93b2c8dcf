//! The columns that a list can have, which of them suit its objects, and finding one by its name.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::properties::{flattened, heading};
use super::{Hidden, Subjects};
use crate::component::{Properties, PropertyUnits};
use crate::document::Document;
use crate::format::printable;
use crate::query::without_gaps;
use crate::syntax::likeliest;

/// Unless all are asked for, a list has no more columns of properties than this.
const MAX_PROPERTIES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Choice {
    /// Those that suit what is listed.
    #[default]
    Usual,
    All,
    Named(Vec<String>),
}

#[derive(Clone)]
pub struct Column {
    /// In a CSV file.
    pub heading: String,
    pub quantity: Quantity,
    /// The unit of a property that is no length, area or volume.
    pub symbol: Option<String>,
    pub(super) content: Content,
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

#[derive(Clone, PartialEq)]
pub(super) enum Content {
    Own(Own),
    /// The first of these that a node has, each as its set and its name.
    Properties(Vec<(String, String)>),
}

/// What the list works out itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Own {
    Name,
    Path,
    Material,
    Paint,
    Count,
    Triangles,
    /// Along this axis of the world.
    Size(usize),
    /// Length, width or height.
    Extent(usize),
    Area,
    Volume,
    WithoutVolume,
    Closed,
    Unit,
    Hidden,
    Storey,
}

const OWN: [(&str, Own, Quantity); 19] = [
    ("name", Own::Name, Quantity::Text),
    ("path", Own::Path, Quantity::Text),
    ("material", Own::Material, Quantity::Text),
    ("count", Own::Count, Quantity::Count),
    ("triangles", Own::Triangles, Quantity::Count),
    ("size_x", Own::Size(0), Quantity::Length),
    ("size_y", Own::Size(1), Quantity::Length),
    ("size_z", Own::Size(2), Quantity::Length),
    ("area", Own::Area, Quantity::Area),
    ("volume", Own::Volume, Quantity::Volume),
    ("closed", Own::Closed, Quantity::Other),
    ("unit", Own::Unit, Quantity::Other),
    ("hidden", Own::Hidden, Quantity::Other),
    ("storey", Own::Storey, Quantity::Text),
    ("length", Own::Extent(0), Quantity::Length),
    ("width", Own::Extent(1), Quantity::Length),
    ("height", Own::Extent(2), Quantity::Length),
    ("paint", Own::Paint, Quantity::Text),
    ("without_volume", Own::WithoutVolume, Quantity::Count),
];
/// How many of those every list of objects starts with.
const ALWAYS: usize = 12;

impl Column {
    pub fn is_property(&self) -> bool {
        matches!(self.content, Content::Properties(_))
    }

    /// Its heading, without the set of a property.
    pub fn short_name(&self) -> &str {
        place_of(self).1
    }

    /// Whether a sum of it means something. One of widths doesn't.
    pub(super) fn adds_up(&self) -> bool {
        let ends_with = |end: &&str| self.heading.to_lowercase().ends_with(end);
        match self.quantity {
            Quantity::Count | Quantity::Area | Quantity::Volume => true,
            Quantity::Length => ["length", "perimeter"].iter().any(ends_with),
            _ => self.symbol.as_deref() == Some("kg"),
        }
    }

    pub(super) fn own(name: &str) -> Option<Self> {
        let &(name, own, quantity) = OWN.iter().find(|(known, ..)| *known == name)?;
        Some(Self { heading: name.into(), quantity, symbol: None, content: Content::Own(own) })
    }
}

/// What the listed nodes have.
pub(super) struct Catalogue {
    /// In the order of their sets and names, each with how many of the nodes have it.
    properties: Vec<(Column, usize)>,
    nodes: usize,
    has_hidden: bool,
    pub is_of_a_building: bool,
}

impl Catalogue {
    pub(super) fn of(scenes: &[Subjects]) -> Self {
        let nodes = || scenes.iter().flat_map(|scene| &scene.nodes);
        let mut found = BTreeMap::new();
        for node in nodes() {
            for (set, name, _) in flattened(node.properties.iter().flat_map(|properties| properties.iter())) {
                found.entry((set, name)).or_insert((node.units.as_deref(), 0)).1 +=
                    usize::from(node.is_listed);
            }
        }
        let column = |((set, name), (units, count)): ((&str, &str), (Option<&PropertyUnits>, usize))| {
            let power = units.map_or(0, |units| units.power_of(set, name));
            let heading = heading(set, name);
            let column = Column {
                heading: if Column::own(&heading).is_some() {
                    format!("property.{heading}")
                } else {
                    heading
                },
                quantity: [Quantity::Other, Quantity::Length, Quantity::Area, Quantity::Volume]
                    [power as usize],
                symbol: units
                    .and_then(|units| units.symbol_of(set, name))
                    .filter(|_| power == 0)
                    .map(str::to_owned),
                content: Content::Properties(vec![(set.to_owned(), name.to_owned())]),
            };
            (column, count)
        };
        Self {
            properties: found.into_iter().map(column).collect(),
            nodes: nodes().filter(|node| node.is_listed).count(),
            has_hidden: nodes().any(|node| node.is_hidden && node.is_listed),
            is_of_a_building: nodes()
                .any(|node| node.properties.as_deref().and_then(Properties::ifc_class).is_some()),
        }
    }

    pub(super) fn headings(&self) -> Vec<String> {
        let properties = self.properties.iter().map(|(column, _)| column.heading.clone());
        OWN.iter().map(|(name, ..)| name.to_string()).chain(properties).collect()
    }

    /// Letter case and gaps count only where they tell two apart. A property's name without its set
    /// stands for it in any set.
    pub(super) fn named(&self, name: &str) -> Result<Column> {
        let wanted = without_gaps(name);
        let properties = || self.properties.iter().map(|(column, _)| column);
        let exact = Column::own(name).or_else(|| properties().find(|column| column.heading == name).cloned());
        let loose = || properties().find(|column| without_gaps(&column.heading) == wanted).cloned();
        let in_any_set = || {
            let mut members =
                properties().filter(|column| without_gaps(place_of(column).1) == wanted).peekable();
            let first = Column::clone(members.peek()?);
            let places = members.filter(|column| column.quantity == first.quantity).map(place_of);
            Some(Column {
                content: Content::Properties(places.map(|(set, name)| (set.into(), name.into())).collect()),
                ..first
            })
        };
        let own = || Column::own(OWN.iter().find(|(known, ..)| without_gaps(known) == wanted)?.0);
        // Of an empty list nothing is known, and any scene can be totalled by class.
        let empty = Column {
            heading: String::new(),
            quantity: Quantity::Text,
            symbol: None,
            content: Content::Properties(Vec::new()),
        };
        let empty = (self.nodes == 0 || wanted == "class").then_some(empty);
        let Some(column) = exact.or_else(loose).or_else(in_any_set).or_else(own).or(empty) else {
            let headings = self.headings();
            let names =
                headings.iter().map(String::as_str).chain(properties().map(|column| place_of(column).1));
            let advice = likeliest(name, names).map(|other| format!(" Did you mean {}?", printable(other)));
            bail!("No column or property is called {}.{}", printable(name), advice.unwrap_or_default());
        };
        Ok(Column { heading: name.to_owned(), ..column })
    }

    /// For a row for each object. The window's are fewer, to be taken in at a glance.
    pub(super) fn for_objects(&self, is_brief: bool, takes_all: bool) -> Vec<Column> {
        if is_brief && self.is_of_a_building && !takes_all {
            return self.for_a_schedule();
        }
        let mut names: Vec<_> = OWN[..ALWAYS].iter().map(|&(name, ..)| name).collect();
        if self.has_hidden {
            names.push("hidden");
        }
        if self.is_of_a_building || takes_all {
            names.extend(["storey", "length", "width", "height"]);
        }
        let mut properties: Vec<_> =
            self.properties.iter().filter(|(_, count)| *count > 0).enumerate().collect();
        if properties.len() > MAX_PROPERTIES && !takes_all {
            let rank = |column: &Column| match place_of(column).0 {
                "" => 0,
                set if is_of_quantities(set) => 1,
                set => 2 + usize::from(!set.starts_with("Pset_")),
            };
            properties.retain(|(_, (column, _))| !self.is_of_a_building || rank(column) < 3);
            properties.sort_by_key(|&(index, (column, count))| (rank(column), usize::MAX - count, index));
            properties.truncate(MAX_PROPERTIES);
            properties.sort_by_key(|&(index, _)| index);
        }
        let properties = properties.into_iter().map(|(_, (column, _))| column.clone());
        names.into_iter().filter_map(Column::own).chain(properties).collect()
    }

    /// How many of the properties are in none of these columns.
    pub(super) fn left_out_of(&self, columns: &[Column]) -> usize {
        let listed = self.properties.iter().filter(|(_, count)| *count > 0).count();
        listed.saturating_sub(columns.iter().filter(|column| column.is_property()).count())
    }

    fn for_a_schedule(&self) -> Vec<Column> {
        let stated = |name: &str| self.common().find(|column| column.heading == name).cloned();
        let has_material =
            self.properties.iter().any(|(column, count)| column.heading == "Material" && *count > 0);
        let described =
            [Column::own("name"), stated("LongName"), stated("class"), stated("Type"), Column::own("storey")];
        let measured = ["length", "width", "height"].map(Column::own);
        let own =
            described.into_iter().chain([Column::own("material").filter(|_| has_material)]).chain(measured);
        own.chain([stated("OverallWidth"), stated("OverallHeight")])
            .flatten()
            .chain(self.quantities())
            .chain(["volume", "area", "unit"].into_iter().filter_map(Column::own))
            .collect()
    }

    /// For rows of totals, after what they are totalled by.
    pub(super) fn for_totals(&self, is_brief: bool) -> Vec<Column> {
        let own = ["count", "triangles", "area", "volume", "without_volume", "unit"].into_iter();
        let own = own.filter(|&name| name != "triangles" || !(is_brief && self.is_of_a_building));
        own.filter_map(Column::own).chain(self.quantities().filter(Column::adds_up)).collect()
    }

    /// The properties that most of the nodes have.
    fn common(&self) -> impl Iterator<Item = &Column> {
        self.properties.iter().filter(|(_, count)| count * 2 > self.nodes).map(|(column, _)| column)
    }

    /// The file's own quantities, as far as most of the nodes have them.
    fn quantities(&self) -> impl Iterator<Item = Column> {
        let is_quantity = |column: &&Column| {
            let (set, name) = place_of(column);
            (column.quantity != Quantity::Other || column.adds_up())
                && is_of_quantities(set)
                && !name.contains(": ")
        };
        self.common().filter(is_quantity).cloned()
    }
}

/// The heading of every column that a list of the scene's objects could have.
pub fn headings(document: &Document) -> Vec<String> {
    let objects = document.scene().objects();
    Catalogue::of(&[Subjects::of(document, &objects, Hidden::All)]).headings()
}

/// The set and the name of a column of one property.
fn place_of(column: &Column) -> (&str, &str) {
    match &column.content {
        Content::Properties(places) if let Some((set, name)) = places.first() => (set, name),
        _ => ("", &column.heading),
    }
}

/// IFC's own sets of quantities, and the one that Revit writes in their place.
pub fn is_of_quantities(set: &str) -> bool {
    set == "BaseQuantities" || set.starts_with("Qto_") || set.ends_with("Dimensions")
}
