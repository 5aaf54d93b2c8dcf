//! IFC 2x3, 4 and 4.3, through ifc-lite. Lengths come out in metres.

mod elements;
mod geometry;
mod mapped_items;

use std::sync::Arc;

use glam::{DAffine3, DMat3, DMat4, DVec3};
use ifc_lite_core::{EntityDecoder, EntityIndex, nth_attribute_is_present};
use ifc_lite_processing::data_model::extract_data_model;
use ifc_lite_processing::{Georeferencing, build_entity_index_parallel};
use pluck_model::camera::UpAxis;
use pluck_model::model::{Convention, Model};
use rustc_hash::{FxHashMap, FxHashSet};

use self::elements::Elements;
use self::geometry::Geometry;
use super::Source;
use super::builder::{ModelBuilder, ROOT};
use super::files::Input;
use super::limits::MAX_NESTING;
use crate::Error;

/// The place of a product's shape among its attributes.
const REPRESENTATION: usize = 6;

pub(crate) fn read(input: Input, source: &Source) -> Result<Model, Error> {
    let bytes = source.bytes(input)?;
    let mut builder = ModelBuilder::new(source);
    if memchr::memmem::rfind(&bytes, b"END-ISO-10303-21").is_none() {
        builder.malformed(None, "it has no end mark; the file may be cut off");
    }
    // The library would print what it skips.
    ifc_lite_core::set_report_sink(|_| {});
    let index = Arc::new(build_entity_index_parallel(&bytes));
    mapped_items::check_count(&bytes, &index, source)?;
    let (geometry, data) =
        rayon::join(|| Geometry::read(&bytes, index.clone(), &mut builder), || extract_data_model(&bytes));
    let geometry = geometry?;
    let decoder = EntityDecoder::with_arc_index(&bytes, index.clone());
    let elements = Elements::of(&data, &geometry.metadata.schema_version, decoder, &index);
    if geometry.metadata.length_unit_refused.is_some() {
        return Err(source.invalid("its unit of length is not a usable number"));
    }

    let mut properties = elements.project_properties();
    if let Some(map) = &geometry.metadata.georeferencing {
        let unit = geometry.metadata.length_unit_scale.unwrap_or(1.0);
        builder.nodes[ROOT].local = map_conversion(map, unit).unwrap_or(DAffine3::IDENTITY);
        properties.extend(map.crs_name.clone().map(|name| ("CRS".to_owned(), name.into())));
    }
    builder.set_properties(ROOT, properties);
    let mut hierarchy = Hierarchy::of(&geometry, &elements, builder);
    hierarchy.add_children(Hierarchy::TOP, ROOT, 0)?;
    hierarchy.report_losses(&bytes, &index);
    hierarchy.builder.finish(Convention::new(1.0, UpAxis::Z), "none of its elements has a body")
}

/// From the model's metres to the map's. A site's latitude and longitude place nothing.
fn map_conversion(map: &Georeferencing, project_unit: f64) -> Option<DAffine3> {
    map.source.as_ref().filter(|&source| source != "siteLocation")?;
    let stated = DAffine3::from_mat4(DMat4::from_cols_array(&map.transform_matrix));
    // The scale also turns the project's unit into the map's, and so tells a map unit that is not stated.
    let scale_is_unit = (map.scale / project_unit - 1.0).abs() < 0.01;
    let map_unit = map.map_unit_scale.unwrap_or(if scale_is_unit { 1.0 } else { project_unit });
    // Many exporters state 1 whatever the units are. A real scale is within a hundredth of true size.
    let axis = |axis: DVec3| {
        let in_metres = axis * map_unit / project_unit;
        if (in_metres.length() - 1.0).abs() < 0.01 { in_metres } else { axis.normalize() }
    };
    let axes = DMat3::from_cols(axis(stated.x_axis), axis(stated.y_axis), axis(stated.z_axis));
    let conversion = DAffine3::from_mat3_translation(axes, stated.translation * map_unit);
    Some(conversion).filter(|conversion| conversion.is_finite() && conversion.translation.length() < 1e12)
}

/// The elements that have a body, and the sites, buildings, storeys and assemblies that hold them.
struct Hierarchy<'a> {
    geometry: &'a Geometry,
    elements: &'a Elements<'a>,
    builder: ModelBuilder<'a>,
    children: FxHashMap<u32, Vec<u32>>,
    objects: FxHashMap<u32, usize>,
}

impl<'a> Hierarchy<'a> {
    /// No entity has this id.
    const TOP: u32 = 0;

    fn of(geometry: &'a Geometry, elements: &'a Elements<'a>, builder: ModelBuilder<'a>) -> Self {
        let mut children = FxHashMap::<u32, Vec<u32>>::default();
        let mut listed = FxHashSet::from_iter([Self::TOP]);
        for &id in geometry.bodies.keys() {
            let mut lineage = FxHashSet::default();
            let mut next = id;
            while listed.insert(next) {
                lineage.insert(next);
                // A cycle is cut where it closes.
                let parent = elements.parent(next).filter(|parent| !lineage.contains(parent));
                children.entry(parent.unwrap_or(Self::TOP)).or_default().push(next);
                next = parent.unwrap_or(Self::TOP);
            }
        }
        children.values_mut().for_each(|ids| elements.sort(ids));
        Self { geometry, elements, builder, children, objects: FxHashMap::default() }
    }

    fn add_children(&mut self, id: u32, parent: usize, depth: usize) -> Result<(), Error> {
        if depth >= MAX_NESTING {
            return Err(self.builder.source.past_limit(MAX_NESTING, "levels of elements"));
        }
        for child in self.children.remove(&id).unwrap_or_default() {
            if !self.children.contains_key(&child) {
                self.add_body(child, parent)?;
                continue;
            }
            // A site's terrain is an object in its group, so that it can be hidden alone.
            let group = self.builder.add_node(self.elements.name(child), parent, DAffine3::IDENTITY)?;
            self.builder.set_properties(group, self.elements.properties(child));
            self.add_body(child, group)?;
            self.add_children(child, group, depth + 1)?;
        }
        Ok(())
    }

    fn add_body(&mut self, id: u32, parent: usize) -> Result<(), Error> {
        let Some(body) = self.geometry.bodies.get(&id) else { return Ok(()) };
        let node = self.builder.add_node(self.elements.name(id), parent, body.placement)?;
        let mut properties = self.elements.properties(id);
        properties.extend(body.layer.clone().map(|layer| ("Layer".to_owned(), layer.into())));
        self.builder.set_properties(node, properties);
        self.objects.insert(id, node);
        self.builder.set_shape(node, body.shape.clone())
    }

    fn report_losses(&mut self, bytes: &[u8], index: &EntityIndex) {
        for product in self.elements.products() {
            let (id, class) = (product.entity_id, self.elements.class(product.entity_id));
            let record = index.get(&id).and_then(|&(start, end)| bytes.get(start..end));
            if elements::is_opening(class)
                || !record.is_some_and(|record| nth_attribute_is_present(record, REPRESENTATION))
            {
                continue;
            }
            match self.objects.get(&id) {
                None if elements::is_space(class) => self.builder.unsupported(None, "spaces are left out"),
                None => {
                    let message = format!("an {class} has a shape that gives no surface; it is left out");
                    self.builder.unsupported(None, message);
                }
                Some(&node) => {
                    if let Some(fault) = self.geometry.fault_of(id) {
                        self.builder.unsupported(Some(node), format!("an {class} {fault}"));
                    }
                }
            }
        }
    }
}
