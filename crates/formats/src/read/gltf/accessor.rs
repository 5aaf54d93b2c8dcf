//! Reads any element of an accessor, whatever its type, stride or sparse changes.

use pluck_model::asset::{Array, ComponentType, Storage};

use super::Gltf;
use super::schema::{self, AccessorKind, DataPlace};
use crate::read::number::finite;

/// An accessor whose bounds were checked.
pub(super) struct Accessor<'a> {
    pub(super) count: usize,
    pub(super) width: usize,
    pub(super) storage: Storage,
    /// `None` stands for zeros.
    base: Option<Elements<'a>>,
    sparse: Option<Sparse<'a>>,
}

/// The elements that are replaced.
struct Sparse<'a> {
    count: usize,
    /// The indices of the replaced elements, in rising order.
    indices: Elements<'a>,
    values: Elements<'a>,
}

#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    storage: Storage,
    width: usize,
}

const UNFIT: &str = "an accessor has a type that doesn't fit its use";

impl<'a> Accessor<'a> {
    /// For vectors of up to four numbers. The error completes "a mesh is left out: ".
    pub(super) fn new(file: Gltf<'a>, index: usize, least_width: usize) -> Result<Self, &'static str> {
        let accessor = Self::of_any_width(file, index)?;
        if (least_width.max(1)..=4).contains(&accessor.width) { Ok(accessor) } else { Err(UNFIT) }
    }

    fn of_any_width(file: Gltf<'a>, index: usize) -> Result<Self, &'static str> {
        let stated = file.document.accessors.get(index).ok_or("it names an accessor that doesn't exist")?;
        let (storage, width, count) =
            (Self::storage_of(stated).ok_or(UNFIT)?, stated.kind as usize, stated.count);
        let base = |buffer_view| {
            let place = DataPlace { buffer_view, byte_offset: stated.byte_offset, component_type: 0 };
            Elements::at(file, &place, count, storage, width)
        };
        let sparse = |sparse: &schema::Sparse| {
            let index_type = ComponentType::from_gltf_code(sparse.indices.component_type).ok_or(UNFIT)?;
            Ok::<_, &str>(Sparse {
                count: sparse.count,
                indices: Elements::at(file, &sparse.indices, sparse.count, Storage::plain(index_type), 1)?,
                values: Elements::at(file, &sparse.values, sparse.count, storage, width)?,
            })
        };
        let base = stated.buffer_view.map(base).transpose()?;
        Ok(Self { count, width, storage, base, sparse: stated.sparse.as_deref().map(sparse).transpose()? })
    }

    /// An accessor for an array that was decompressed.
    pub(super) fn of_array(array: &'a Array) -> Self {
        let (bytes, width) = (bytemuck::cast_slice(&array.values), array.width);
        let base = Some(Elements { bytes, stride: 4 * width, storage: Storage::FLOAT, width });
        Self { count: array.len(), width, storage: array.storage, base, sparse: None }
    }

    pub(super) fn storage_of(stated: &schema::Accessor) -> Option<Storage> {
        let component_type = ComponentType::from_gltf_code(stated.component_type)?;
        Some(Storage { component_type, normalized: stated.normalized && component_type.size() < 4 })
    }

    /// The first `most` 4 by 4 matrices of an accessor.
    pub(super) fn matrices(file: Gltf, index: usize, most: usize) -> Result<Array, &'static str> {
        let accessor = Accessor::of_any_width(file, index)?;
        let is_plain = accessor.width == AccessorKind::Mat4 as usize && accessor.storage == Storage::FLOAT;
        let base = accessor.base.filter(|_| is_plain && accessor.sparse.is_none()).ok_or(UNFIT)?;
        let matrix = |index: usize| base.bytes[index * base.stride..][..64].as_chunks().0;
        let parts = (0..accessor.count.min(most)).flat_map(matrix);
        Ok(Array::of_floats(16, parts.map(|&bytes| finite(f32::from_le_bytes(bytes).into())).collect()))
    }

    /// The elements at `indices`, in which what is not a number is 0.
    pub(super) fn to_array(&self, indices: impl Iterator<Item = usize>) -> Array {
        self.converted(indices, finite)
    }

    pub(super) fn converted(
        &self,
        indices: impl Iterator<Item = usize>,
        convert: impl Fn(f64) -> f32,
    ) -> Array {
        let mut values = Vec::with_capacity(indices.size_hint().0 * self.width);
        for index in indices {
            values.extend_from_slice(&self.get(index).map(&convert)[..self.width]);
        }
        Array { width: self.width, storage: self.storage, values }
    }

    /// The element at `index`, which is below `count`. A missing fourth component is 1.
    #[inline]
    pub(super) fn get(&self, index: usize) -> [f64; 4] {
        if let Some(Sparse { count, indices, values }) = &self.sparse {
            let mut range = 0..*count;
            while !range.is_empty() {
                let middle = range.start.midpoint(range.end);
                match (indices.get(middle)[0] as usize).cmp(&index) {
                    std::cmp::Ordering::Less => range.start = middle + 1,
                    std::cmp::Ordering::Equal => return values.get(middle),
                    std::cmp::Ordering::Greater => range.end = middle,
                }
            }
        }
        self.base.map_or([0.0, 0.0, 0.0, f64::from(self.width < 4)], |base| base.get(index))
    }
}

impl<'a> Elements<'a> {
    fn at(
        file: Gltf<'a>,
        place: &DataPlace,
        count: usize,
        storage: Storage,
        width: usize,
    ) -> Result<Self, &'static str> {
        let (bytes, stride) = file.buffers.view(place.buffer_view)?;
        let size = storage.component_type.size() * width;
        let stride = stride.unwrap_or(size);
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes.get(place.byte_offset..).and_then(|rest| rest.get(..needed));
        Ok(Self {
            bytes: bytes.ok_or("an accessor reaches past the end of its data")?,
            stride,
            storage,
            width,
        })
    }

    #[inline]
    fn get(&self, index: usize) -> [f64; 4] {
        let bytes = &self.bytes[index * self.stride..];
        match self.storage.component_type {
            ComponentType::F32 => self.decode(bytes, f32::from_le_bytes, 1.0),
            ComponentType::U32 => self.decode(bytes, u32::from_le_bytes, u32::MAX),
            ComponentType::I32 => self.decode(bytes, i32::from_le_bytes, i32::MAX),
            ComponentType::F64 => self.decode(bytes, f64::from_le_bytes, 1.0),
            ComponentType::U16 => self.decode(bytes, u16::from_le_bytes, u16::MAX),
            ComponentType::I16 => self.decode(bytes, i16::from_le_bytes, i16::MAX),
            ComponentType::U8 => self.decode(bytes, u8::from_le_bytes, u8::MAX),
            ComponentType::I8 => self.decode(bytes, i8::from_le_bytes, i8::MAX),
        }
    }

    #[inline]
    fn decode<T: Into<f64> + Copy, const N: usize>(
        &self,
        bytes: &[u8],
        from_bytes: impl Fn([u8; N]) -> T,
        one: T,
    ) -> [f64; 4] {
        let mut element = [0.0, 0.0, 0.0, 1.0];
        for (slot, &bytes) in element[..self.width].iter_mut().zip(bytes.as_chunks().0) {
            let value = from_bytes(bytes).into();
            *slot = if self.storage.normalized { (value / one.into()).max(-1.0) } else { value };
        }
        element
    }
}
