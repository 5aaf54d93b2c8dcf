//! The arrays of one primitive, and how they are compressed and written.

use pluck_model::asset::{Array, Primitive};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::accessors::bytes_of;
use super::buffers::Usage;
use super::document::GltfDocument;
use super::rounding::{Rounding, round_weights};

pub(super) const UNUSED: u32 = u32::MAX;

/// One attribute.
pub(super) struct Column {
    pub name: String,
    pub array: Array,
    rounding: Rounding,
}

impl Column {
    pub(super) fn new(name: impl Into<String>, array: Array) -> Self {
        Self { name: name.into(), array, rounding: Rounding::None }
    }

    fn usage(&self) -> Usage {
        match &*self.name {
            "POSITION" => Usage::Positions,
            "NORMAL" => Usage::Normals,
            _ => Usage::OtherAttributes,
        }
    }
}

/// The data of one primitive.
pub(super) struct Vertices {
    pub kind: Primitive,
    pub attributes: Vec<Column>,
    pub targets: Vec<Vec<Column>>,
    pub indices: Vec<u32>,
}

impl Vertices {
    pub(super) fn has(&self, name: &str) -> bool {
        self.attributes.iter().any(|column| column.name == name)
    }

    pub(super) fn compress(&mut self, of_positions: Rounding) {
        self.round(of_positions);
        self.weld_and_reorder();
    }

    fn round(&mut self, of_positions: Rounding) {
        let has_one_set_of_weights = !self.has("WEIGHTS_1");
        for column in &mut self.attributes {
            column.rounding = Rounding::of_attribute(&column.name, &mut column.array, of_positions);
            if column.name == "WEIGHTS_0" && column.array.width == 4 && has_one_set_of_weights {
                round_weights(&mut column.array);
            }
        }
        for column in self.targets.iter_mut().flatten() {
            column.rounding = Rounding::of_offsets(&column.name, &mut column.array, of_positions);
        }
    }

    /// Vertices that are now equal become one, and all follow the order that compresses best.
    fn weld_and_reorder(&mut self) {
        let count = self.attributes[0].array.len();
        let mut digests = vec![0_u128; count];
        for Column { array, rounding, .. } in self.attributes.iter().chain(self.targets.iter().flatten()) {
            let stride = (array.width * array.storage.component_type.size()).next_multiple_of(4);
            let stored = bytes_of(array, stride, *rounding);
            for (digest, bytes) in digests.iter_mut().zip(stored.chunks_exact(stride)) {
                *digest = xxhash_rust::xxh3::xxh3_128_with_seed(bytes, *digest as u64) ^ (*digest >> 64);
            }
        }
        let mut firsts = FxHashMap::default();
        self.indices
            .iter_mut()
            .for_each(|index| *index = *firsts.entry(digests[*index as usize]).or_insert(*index));
        #[cfg(feature = "meshopt")]
        if self.kind == Primitive::Triangle {
            super::meshopt::reorder_triangles(&mut self.indices, count);
        }
        let (mut order, mut places) = (Vec::new(), vec![UNUSED; count]);
        for index in &mut self.indices {
            if places[*index as usize] == UNUSED {
                places[*index as usize] = order.len() as u32;
                order.push(*index as usize);
            }
            *index = places[*index as usize];
        }
        for column in self.attributes.iter_mut().chain(self.targets.iter_mut().flatten()) {
            column.array = column.array.select(order.iter().copied());
        }
    }

    pub(super) fn add_to(self, document: &mut GltfDocument) -> WrittenPrimitive {
        if self.attributes.iter().any(|column| column.rounding == Rounding::Direction) {
            document.required.insert("KHR_mesh_quantization".into());
        }
        let accessors = &mut document.accessors;
        let (has_colors, count) = (self.has("COLOR_0"), self.attributes[0].array.len());
        let attributes = self.attributes.into_iter().map(|column| {
            let accessor = accessors.add(&column.array, column.usage(), column.rounding);
            (column.name, accessor)
        });
        let attributes = attributes.collect();
        let targets = self.targets.iter().map(|target| {
            let accessor = |column: &Column| {
                (column.name.clone(), accessors.add_offsets(&column.array, column.usage(), column.rounding))
            };
            target.iter().map(accessor).collect()
        });
        let targets = targets.collect();
        let usage = if self.kind == Primitive::Triangle { Usage::Triangles } else { Usage::Strokes };
        WrittenPrimitive {
            kind: self.kind,
            has_colors,
            attributes,
            targets,
            indices: accessors.add_indices(&self.indices, count, usage),
        }
    }
}

/// Where a part's data is. Meshes that differ only in their materials share it.
pub(super) struct WrittenPrimitive {
    kind: Primitive,
    pub has_colors: bool,
    attributes: Vec<(String, usize)>,
    targets: Vec<Value>,
    indices: usize,
}

impl WrittenPrimitive {
    /// `details` are its extras and extensions, or null.
    pub(super) fn json(&self, details: &Value) -> Value {
        let mut json = if details.is_object() { details.clone() } else { json!({}) };
        json["attributes"] = self.attributes.iter().cloned().collect();
        json["indices"] = self.indices.into();
        json["mode"] = match self.kind {
            Primitive::Point => 0,
            Primitive::Line => 1,
            Primitive::Triangle => 4,
        }
        .into();
        if !self.targets.is_empty() {
            json["targets"] = self.targets.clone().into();
        }
        json
    }
}
