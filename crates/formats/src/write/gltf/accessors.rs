//! Accessors. Identical data is written once.

use std::borrow::Cow;

use bytemuck::cast_slice;
use pluck_model::asset::{Array, ComponentType, Storage};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use super::buffers::{Filter, Place, Usage, ViewKind, Views};
use super::document::List;
use super::rounding::{self, Rounding};

/// Readers limit how much geometry a file may make of its bytes, and so does Pluck. Data is shared
/// only as far as this many elements, and this many more for each byte.
const SHARED_ELEMENTS: usize = 1 << 21;
const SHARED_ELEMENTS_PER_BYTE: usize = 8;

#[derive(Default)]
pub(super) struct Accessors {
    pub list: List,
    pub views: Views,
    pub is_compressed: bool,
    known: FxHashMap<Key, usize>,
    shared_elements: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    digest: u128,
    view: ViewKind,
    storage: Storage,
    width: usize,
    has_bounds: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Accessor {
    #[serde(skip_serializing_if = "Option::is_none")]
    buffer_view: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    byte_offset: Option<usize>,
    component_type: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    normalized: bool,
    count: usize,
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    min: Vec<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    max: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sparse: Option<Value>,
}

impl Accessor {
    fn new(storage: Storage, width: usize, count: usize) -> Self {
        Self {
            component_type: storage.component_type as u32,
            normalized: storage.normalized,
            count,
            kind: ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4"),
            ..Self::default()
        }
    }

    fn at(self, place: Place) -> Self {
        Self { buffer_view: Some(place.view), byte_offset: Some(place.offset), ..self }
    }

    fn with_bounds_of(self, array: &Array) -> Self {
        let parts = |column: usize| array.values.iter().skip(column).step_by(array.width).copied();
        let bounds = |pick: fn(f32, f32) -> f32| {
            (0..array.width).map(|column| parts(column).reduce(pick).map_or(0.0, f64::from)).collect()
        };
        Self { min: bounds(f32::min), max: bounds(f32::max), ..self }
    }
}

impl Accessors {
    /// `array` must have been [rounded](Rounding::apply). Positions get their bounds.
    pub(super) fn add(&mut self, array: &Array, usage: Usage, rounding: Rounding) -> usize {
        self.add_array(array, usage, rounding, usage == Usage::Positions)
    }

    pub(super) fn add_times(&mut self, times: &Array) -> usize {
        self.add_array(times, Usage::Other, Rounding::None, true)
    }

    fn add_array(&mut self, array: &Array, usage: Usage, rounding: Rounding, has_bounds: bool) -> usize {
        let mut view = ViewKind {
            usage,
            stride: array.width * array.storage.component_type.size(),
            filter: rounding.filter(),
        };
        if view.is_for_vertices() {
            view.stride = view.stride.next_multiple_of(4);
        }
        let accessor = || Accessor::new(array.storage, array.width, array.len());
        let bytes = bytes_of(array, view.stride, rounding);
        let key =
            Key { digest: xxh3_128(&bytes), view, storage: array.storage, width: array.width, has_bounds };
        self.share(key, array.len(), |views| {
            let accessor = accessor().at(views.append(view, &bytes));
            if has_bounds { accessor.with_bounds_of(array) } else { accessor }
        })
    }

    pub(super) fn add_indices(&mut self, indices: &[u32], vertex_count: usize, usage: Usage) -> usize {
        // The largest value of each type is reserved for restarting strips.
        let short: Option<Vec<_>> = (vertex_count <= usize::from(u16::MAX))
            .then(|| indices.iter().map(|&index| index as u16).collect());
        let (component_type, bytes) = match &short {
            Some(short) => (ComponentType::U16, cast_slice(short)),
            None => (ComponentType::U32, cast_slice(indices)),
        };
        let (storage, view) = (
            Storage::plain(component_type),
            ViewKind { usage, stride: component_type.size(), filter: Filter::None },
        );
        let key = Key { digest: xxh3_128(bytes), view, storage, width: 1, has_bounds: false };
        self.share(key, indices.len(), |views| {
            Accessor::new(storage, 1, indices.len()).at(views.append(view, bytes))
        })
    }

    /// The offsets of a morph target, of which most are often zero.
    pub(super) fn add_offsets(&mut self, offsets: &Array, usage: Usage, rounding: Rounding) -> usize {
        let moves =
            |&index: &usize| offsets.get(index).is_some_and(|offset| offset.iter().any(|&part| part != 0.0));
        let moved: Vec<_> = (0..offsets.len()).filter(moves).map(|index| index as u32).collect();
        let is_dense = moved.len() * 2 > offsets.len() || (self.is_compressed && !moved.is_empty());
        if is_dense {
            return self.add(offsets, usage, rounding);
        }
        let view = |stride| ViewKind { usage: Usage::SparseMorph, stride, filter: Filter::None };
        let (has_bounds, width) = (usage == Usage::Positions, offsets.width);
        let key = Key {
            digest: xxh3_128(cast_slice(&offsets.values)),
            view: view(4),
            storage: Storage::FLOAT,
            width,
            has_bounds,
        };
        self.share(key, 0, |views| {
            let mut accessor = Accessor::new(Storage::FLOAT, width, offsets.len());
            if !moved.is_empty() {
                let indices = views.append(view(4), cast_slice(&moved));
                let values = offsets.select(moved.iter().map(|&index| index as usize)).values;
                let values = views.append(view(4 * width), cast_slice(&values));
                accessor.sparse = Some(json!({
                    "count": moved.len(),
                    "indices": { "bufferView": indices.view, "byteOffset": indices.offset, "componentType": ComponentType::U32 as u32 },
                    "values": { "bufferView": values.view, "byteOffset": values.offset },
                }));
            }
            if has_bounds { accessor.with_bounds_of(offsets) } else { accessor }
        })
    }

    fn share(&mut self, key: Key, elements: usize, make: impl FnOnce(&mut Views) -> Accessor) -> usize {
        let allowed = SHARED_ELEMENTS + SHARED_ELEMENTS_PER_BYTE * self.views.length();
        if let Some(&known) = self.known.get(&key).filter(|_| self.shared_elements + elements <= allowed) {
            self.shared_elements += elements;
            return known;
        }
        let index = self.list.push_plain(&make(&mut self.views));
        self.known.insert(key, index);
        index
    }
}

pub(super) fn bytes_of(array: &Array, stride: usize, rounding: Rounding) -> Cow<'_, [u8]> {
    let vectors = array.values.chunks_exact(array.width);
    match rounding {
        Rounding::Step(exponent) => {
            array.values.iter().flat_map(|&value| rounding::exponential(value, exponent)).collect()
        }
        Rounding::Direction => vectors.flat_map(rounding::octahedral).collect(),
        Rounding::None if array.storage == Storage::FLOAT => cast_slice(&array.values).into(),
        Rounding::None => {
            let mut bytes = Vec::with_capacity(array.len() * stride);
            for vector in vectors {
                let end = bytes.len() + stride;
                vector.iter().for_each(|&value| push_integer(&mut bytes, value, array.storage));
                bytes.resize(end, 0);
            }
            bytes.into()
        }
    }
}

fn push_integer(bytes: &mut Vec<u8>, value: f32, Storage { component_type, normalized }: Storage) {
    let scaled = if normalized { value * component_type.full_scale() } else { value };
    component_type.put(if component_type.size() < 4 { scaled.round() } else { value }.into(), bytes);
}
