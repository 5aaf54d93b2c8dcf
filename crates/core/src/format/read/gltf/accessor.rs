//! Reads any element of an accessor, whatever its type, stride or sparse changes.

use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked;

use super::Gltf;

/// An accessor whose bounds were checked.
pub(super) struct Accessor<'a> {
    pub(super) count: usize,
    /// `None` stands for zeros.
    base: Option<Elements<'a>>,
    /// The rising indices of the elements that are replaced, their number and their values.
    sparse: Option<(Elements<'a>, usize, Elements<'a>)>,
}

#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: ComponentType,
    width: usize,
    normalized: bool,
}

impl<'a> Accessor<'a> {
    /// The error completes "a mesh is left out: ".
    pub(super) fn new(file: Gltf<'a>, index: usize, least_width: usize) -> Result<Self, &'static str> {
        const UNFIT: &str = "an accessor has a type that doesn't fit its use";
        let accessor = file.document.accessors.get(index).ok_or("it names an accessor that doesn't exist")?;
        let (Checked::Valid(component), Checked::Valid(shape)) = (&accessor.component_type, &accessor.type_)
        else {
            return Err(UNFIT);
        };
        let (component, width, count) = (component.0, shape.multiplicity(), accessor.count.0 as usize);
        if !(least_width..=4).contains(&width) {
            return Err(UNFIT);
        }
        let elements =
            |view: usize, offset: u64, count: usize, component: ComponentType, width: usize, normalized| {
                let (bytes, stride) = file.buffers.view(view)?;
                let size = component.size() * width;
                let stride = stride.unwrap_or(size);
                let needed =
                    count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
                let bytes = bytes.get(offset as usize..).and_then(|rest| rest.get(..needed));
                let bytes = bytes.ok_or("an accessor reaches past the end of its data")?;
                Ok::<_, &str>(Elements { bytes, stride, component, width, normalized })
            };
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let base = accessor
            .buffer_view
            .map(|view| elements(view.value(), offset, count, component, width, accessor.normalized));
        let sparse = accessor.sparse.as_ref().map(|sparse| {
            let (indices, values, count) = (&sparse.indices, &sparse.values, sparse.count.0 as usize);
            let Checked::Valid(index_type) = &indices.component_type else { return Err(UNFIT) };
            Ok((
                elements(indices.buffer_view.value(), indices.byte_offset.0, count, index_type.0, 1, false)?,
                count,
                elements(
                    values.buffer_view.value(),
                    values.byte_offset.0,
                    count,
                    component,
                    width,
                    accessor.normalized,
                )?,
            ))
        });
        Ok(Self { count, base: base.transpose()?, sparse: sparse.transpose()? })
    }

    /// The element at `index`, which is below `count`. A missing fourth component is 1.
    #[inline]
    pub(super) fn get(&self, index: usize) -> [f64; 4] {
        if let Some((indices, count, values)) = &self.sparse {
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
        self.base.map_or([0.0, 0.0, 0.0, 1.0], |base| base.get(index))
    }
}

impl Elements<'_> {
    #[inline]
    fn get(&self, index: usize) -> [f64; 4] {
        let bytes = &self.bytes[index * self.stride..];
        match self.component {
            ComponentType::F32 => self.decode(bytes, f32::from_le_bytes, 1.0),
            ComponentType::U32 => self.decode(bytes, u32::from_le_bytes, u32::MAX),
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
            *slot = if self.normalized && N < 4 { (value / one.into()).max(-1.0) } else { value };
        }
        element
    }
}
