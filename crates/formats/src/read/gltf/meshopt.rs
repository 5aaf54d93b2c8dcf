//! Buffer views that meshopt compressed: `EXT_meshopt_compression`, and its successor.

use serde::Deserialize;

use super::schema::{Buffer, BufferView};

const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(not(feature = "meshopt"), allow(dead_code))]
pub(super) struct Compressed {
    pub buffer: usize,
    pub byte_offset: usize,
    pub byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl Compressed {
    pub(super) fn of(view: &BufferView) -> Option<Self> {
        let json = EXTENSIONS.iter().find_map(|name| view.extensions.get(name))?;
        Some(Self::deserialize(json).unwrap_or_default())
    }

    pub(super) fn is_fallback(buffer: &Buffer) -> bool {
        EXTENSIONS.iter().any(|&name| buffer.extensions[name]["fallback"] == true)
    }

    pub(super) fn unpacked_length(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    #[cfg(not(feature = "meshopt"))]
    pub(super) fn unpack(&self, _: &[u8]) -> Result<Vec<u8>, &'static str> {
        Err("it is compressed with meshopt, which this build of Pluck leaves out")
    }

    /// The library asserts on sizes that don't fit a mode, so they are checked here.
    #[cfg(feature = "meshopt")]
    pub(super) fn unpack(&self, bytes: &[u8]) -> Result<Vec<u8>, &'static str> {
        use bytemuck::cast_slice;

        const DAMAGED: &str = "its meshopt data is damaged";
        let (count, stride) = (self.count, self.byte_stride);
        let indices: Vec<u32> = match &*self.mode {
            "ATTRIBUTES" => {
                let mut words = decode_vertices(bytes, count, stride).ok_or(DAMAGED)?;
                self.unfilter(&mut words).ok_or(DAMAGED)?;
                return Ok(cast_slice(&words).to_vec());
            }
            "TRIANGLES" if count.is_multiple_of(3) => {
                meshopt::decode_index_buffer(bytes, count).or(Err(DAMAGED))?
            }
            "INDICES" => meshopt::decode_index_sequence(bytes, count).or(Err(DAMAGED))?,
            _ => return Err(DAMAGED),
        };
        match stride {
            2 => Ok(indices.iter().flat_map(|&index| (index as u16).to_le_bytes()).collect()),
            4 => Ok(cast_slice(&indices).to_vec()),
            _ => Err(DAMAGED),
        }
    }

    #[cfg(feature = "meshopt")]
    fn unfilter(&self, words: &mut [u32]) -> Option<()> {
        use bytemuck::cast_slice_mut;

        match (self.filter.as_deref().unwrap_or("NONE"), self.byte_stride) {
            ("NONE", _) => {}
            ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
            ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
            ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
            ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
            ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
            ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
            _ => return None,
        }
        Some(())
    }
}

/// The crate takes a vertex's size from its type, so there is a type for each size that glTF allows.
#[cfg(feature = "meshopt")]
fn decode_vertices(bytes: &[u8], count: usize, stride: usize) -> Option<Vec<u32>> {
    #[derive(Clone)]
    struct Vertex<const WORDS: usize>([u32; WORDS]);

    impl<const WORDS: usize> Default for Vertex<WORDS> {
        fn default() -> Self {
            Self([0; WORDS])
        }
    }

    fn decode<const WORDS: usize>(bytes: &[u8], count: usize) -> Option<Vec<u32>> {
        let vertices = meshopt::decode_vertex_buffer::<Vertex<WORDS>>(bytes, count).ok()?;
        Some(vertices.into_iter().flat_map(|vertex| vertex.0).collect())
    }

    macro_rules! by_size {
        ($($words:literal)*) => {
            match stride / 4 {
                $($words if stride.is_multiple_of(4) => decode::<$words>(bytes, count),)*
                _ => None,
            }
        };
    }
    by_size!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    )
}
