//! The values of one node, for any columns.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Add;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::columns::{Catalogue, Content, Own};
use super::properties::{as_text, flattened};
use super::subjects::{Object, Subject};
use super::{Column, Quantity, Subjects, Sum, own_size};
use crate::asset::Primitive;
use crate::camera::UpAxis;
use crate::component::Properties;
use crate::geometry::Aabb;
use crate::scene::NodeId;
use crate::units::scaled;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Number(f64),
    Text(Arc<str>),
}

/// By column, in order. Those that are empty are left out.
pub(super) type Cells = Vec<(usize, Cell)>;

/// One material's part of an object.
pub(super) struct Share {
    material: String,
    /// Of the volume.
    fraction: f64,
    /// What its faces add up to, if the material is the paint of only some.
    faces: Option<Sum>,
}

pub(super) struct CellMaker<'a> {
    columns: &'a [Column],
    /// The columns that each property is in, by its set and name.
    places: FxHashMap<(&'a str, &'a str), Vec<usize>>,
    up: UpAxis,
}

impl<'a> CellMaker<'a> {
    pub(super) fn new(columns: &'a [Column], up: UpAxis) -> Self {
        let mut places = FxHashMap::<_, Vec<_>>::default();
        for (index, column) in columns.iter().enumerate() {
            if let Content::Properties(named) = &column.content {
                named.iter().for_each(|(set, name)| {
                    places.entry((set.as_str(), name.as_str())).or_default().push(index)
                });
            }
        }
        Self { columns, places, up }
    }

    /// `is_summed` says that the row goes into totals, where a node counts as one, and the closed parts
    /// of a group have their volume even if others are open.
    pub(super) fn cells(
        &self,
        scene: &Subjects,
        node: &Subject,
        share: Option<&Share>,
        is_summed: bool,
    ) -> Cells {
        let objects = &scene.objects[node.objects.clone()];
        let sum = LazyCell::new(|| {
            let sums = objects.iter().map(|object| Sum::of(&object.shape.mesh, &object.world));
            share.and_then(|share| share.faces).unwrap_or_else(|| sums.fold(Sum::default(), Sum::add))
        });
        let bounds_of = |object: &Object| object.shape.mesh.bounds_after(&object.world);
        let size = LazyCell::new(|| objects.iter().map(bounds_of).collect::<Aabb>().size());
        let own_size = LazyCell::new(|| own_size::of(objects, self.up.unit()));
        let side = |size: glam::DVec3, axis: usize| {
            Some(Cell::Number(if size[axis] < size.length() * 1e-9 { 0.0 } else { size[axis] }))
        };
        let (fraction, is_closed) =
            (share.map_or(1.0, |share| share.fraction), || sum.objects > 0 && sum.without_volume == 0);
        let own = |own: Own| match own {
            Own::Name => text(node.name.clone()),
            Own::Path => text(format!("{}{}", node.above, node.name)),
            Own::Material => text(share.map_or_else(
                || joined(objects.iter().flat_map(materials_of)),
                |share| share.material.clone(),
            )),
            Own::Paint => text(joined(objects.iter().flat_map(paints_of))),
            Own::Count => count(if is_summed { 1 } else { objects.len() }),
            Own::Triangles => count(sum.triangles),
            Own::Size(axis) => side(*size, axis),
            Own::Extent(axis) => side(*own_size, axis),
            Own::Area => Some(Cell::Number(sum.area)),
            Own::Volume => sum
                .known_volume()
                .filter(|_| is_summed || is_closed())
                .map(|volume| Cell::Number(volume * fraction)),
            Own::WithoutVolume => count(sum.without_volume),
            Own::Closed => yes_or_no(is_closed()),
            Own::Unit => text(scene.unit.clone()),
            Own::Hidden => yes_or_no(node.is_hidden),
            Own::Storey => node.storey.clone().and_then(text),
        };
        let mut cells = Cells::new();
        for (index, column) in self.columns.iter().enumerate() {
            if let Content::Own(kind) = column.content {
                cells.extend(own(kind).map(|cell| (index, cell)));
            }
        }
        let properties = node.properties.iter().filter(|_| !self.places.is_empty());
        for (set, name, value) in flattened(properties.flat_map(|properties| properties.iter())) {
            for &index in self.places.get(&(set, name)).into_iter().flatten().filter(|_| !value.is_null()) {
                let column = &self.columns[index];
                let is_bulk = column.quantity == Quantity::Volume || column.symbol.as_deref() == Some("kg");
                let factor = node
                    .units
                    .as_ref()
                    .map_or(1.0, |units| units.factor_of(set, name, scene.metres_per_unit));
                cells.push((index, property_cell(value, if is_bulk { factor * fraction } else { factor })));
            }
        }
        cells.sort_by_key(|&(column, _)| column);
        cells.dedup_by_key(|&mut (column, _)| column);
        cells
    }
}

fn property_cell(value: &Value, factor: f64) -> Cell {
    // A long id would lose digits as a number.
    let number = value.as_f64().filter(|number| number.abs() < 1e15);
    number.map_or_else(|| Cell::Text(as_text(value).into()), |number| Cell::Number(scaled(number, factor)))
}

fn text(text: impl Into<Arc<str>>) -> Option<Cell> {
    Some(text.into()).filter(|text| !text.is_empty()).map(Cell::Text)
}

fn count(count: usize) -> Option<Cell> {
    Some(Cell::Number(count as f64))
}

fn yes_or_no(is_so: bool) -> Option<Cell> {
    text(if is_so { "yes" } else { "no" })
}

fn joined<'a>(names: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(names.filter(|name| !name.is_empty()).collect::<BTreeSet<_>>()).join(" | ")
}

fn paints_of(Object { shape, .. }: &Object) -> impl Iterator<Item = &str> {
    shape.mesh.parts().iter().map(|part| &*shape.material(part.material).name)
}

/// What an element of a building is made of, whatever it is painted with. `None` for any other object.
fn stated_material(object: &Object) -> Option<&str> {
    let properties = object.properties.as_deref().filter(|properties| properties.ifc_class().is_some())?;
    Some(properties.text("Material").unwrap_or_default())
}

fn materials_of(object: &Object) -> Vec<&str> {
    stated_material(object).map_or_else(|| paints_of(object).collect(), |material| vec![material])
}

/// An element's layers share its volume. Of other objects each material gets the area that it covers, and
/// nothing says how several share a volume.
pub(super) fn shares_of(object @ Object { shape, world, properties }: &Object) -> Vec<Share> {
    let whole = |material: &str| vec![Share { material: material.into(), fraction: 1.0, faces: None }];
    if let Some(stated) = stated_material(object) {
        let layers = properties
            .as_ref()
            .and_then(|properties| properties.get(Properties::MATERIAL_SHARES)?.as_object());
        // A material that was edited no longer has those layers.
        let layer = |(material, share): (&String, &Value)| {
            Some(Share { material: material.clone(), fraction: share.as_f64()?, faces: None })
                .filter(|_| stated.contains(material))
        };
        return layers.and_then(|layers| layers.iter().map(layer).collect()).unwrap_or_else(|| whole(stated));
    }
    let mut faces = BTreeMap::new();
    for part in shape.mesh.parts() {
        let empty = Sum { objects: 1, without_volume: 1, ..Sum::default() };
        let sum = faces.entry(&*shape.material(part.material).name).or_insert(empty);
        sum.triangles += if part.primitive == Primitive::Triangle { part.range.len() } else { 0 };
        sum.area += shape.mesh.area_of(part.range.clone(), world);
    }
    match faces.first_key_value() {
        Some((only, _)) if faces.len() == 1 => whole(only),
        _ => faces
            .into_iter()
            .map(|(name, sum)| Share { material: name.into(), fraction: 1.0, faces: Some(sum) })
            .collect(),
    }
}

type Values = Vec<(NodeId, Option<Cell>)>;

/// The column of this name, and each object's value in it. A part without one has that of its assembly.
pub(crate) fn values_of(scene: &Subjects, name: &str, up: UpAxis) -> Result<(Column, Values)> {
    let columns = [Catalogue::of(std::slice::from_ref(scene)).named(name)?];
    let maker = CellMaker::new(&columns, up);
    let value = |node: &Subject| {
        Some(maker.cells(scene, node, None, false).pop()?.1).filter(|cell| *cell != Cell::Text("".into()))
    };
    let objects = scene.nodes.par_iter().filter(|node| node.is_object);
    let values =
        objects.map(|node| (node.id, value(node).or_else(|| value(&scene.nodes[node.whole?])))).collect();
    Ok((columns[0].clone(), values))
}
