//! Lists of vectors, such as a mesh's further attributes and an animation's keyframes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Vectors of `width` numbers each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Array {
    #[serde(deserialize_with = "checked_width")]
    pub width: usize,
    pub storage: Storage,
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub values: Vec<f32>,
}

/// How a file held the numbers. An `f32` holds every 16-bit integer exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Storage {
    pub component_type: ComponentType,
    /// Whether the type's largest value stands for 1.
    pub normalized: bool,
}

impl Storage {
    pub const FLOAT: Self = Self::plain(ComponentType::F32);

    pub const fn plain(component_type: ComponentType) -> Self {
        Self { component_type, normalized: false }
    }

    pub const fn normalized(component_type: ComponentType) -> Self {
        Self { component_type, normalized: true }
    }
}

/// With the numbers by which OpenGL and glTF name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ComponentType {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    I32 = 5124,
    U32 = 5125,
    F32 = 5126,
    F64 = 5130,
}

impl ComponentType {
    pub fn from_code(code: u32) -> Option<Self> {
        [Self::I8, Self::U8, Self::I16, Self::U16, Self::I32, Self::U32, Self::F32, Self::F64]
            .into_iter()
            .find(|kind| *kind as u32 == code)
    }

    pub fn from_gltf_code(code: u32) -> Option<Self> {
        Self::from_code(code).filter(|kind| !matches!(kind, Self::I32 | Self::F64))
    }

    /// Whether it has numbers that an `f32` can't hold. See [`Array::push_number`].
    pub fn is_wide(self) -> bool {
        matches!(self, Self::I32 | Self::U32 | Self::F64)
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// The value that stands for 1 in a normalised array.
    pub fn full_scale(self) -> f32 {
        match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::I32 | Self::U32 | Self::F32 | Self::F64 => 1.0,
        }
    }

    /// Appends `number` as this type, with its lowest byte first. NaN becomes 0 as an integer.
    #[inline]
    pub fn put(self, number: f64, bytes: &mut Vec<u8>) {
        match self {
            Self::I8 => bytes.extend((number as i8).to_le_bytes()),
            Self::U8 => bytes.push(number as u8),
            Self::I16 => bytes.extend((number as i16).to_le_bytes()),
            Self::U16 => bytes.extend((number as u16).to_le_bytes()),
            Self::I32 => bytes.extend((number as i32).to_le_bytes()),
            Self::U32 => bytes.extend((number as u32).to_le_bytes()),
            Self::F32 => bytes.extend((number as f32).to_le_bytes()),
            Self::F64 => bytes.extend(number.to_le_bytes()),
        }
    }
}

impl Array {
    /// Fills the vector of a vertex that lacks an attribute which others in its mesh have.
    pub const ABSENT: f32 = f32::MIN;

    pub fn of_floats(width: usize, values: Vec<f32>) -> Self {
        Self { width, storage: Storage::FLOAT, values }
    }

    pub fn of_vectors<const N: usize>(vectors: impl Iterator<Item = impl Into<[f32; N]>>) -> Self {
        Self::of_floats(N, vectors.map(Into::into).collect::<Vec<[f32; N]>>().into_flattened())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of vectors.
    pub fn len(&self) -> usize {
        self.values.len().checked_div(self.width).unwrap_or(0)
    }

    /// A vector, unless it is absent or past the end.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&[f32]> {
        let vector = self.values.get(index * self.width..(index + 1) * self.width)?;
        vector.first().is_some_and(|&first| first != Self::ABSENT).then_some(vector)
    }

    /// The vectors that are not absent.
    pub fn present_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.values.chunks_exact_mut(self.width).filter(|vector| vector[0] != Self::ABSENT)
    }

    /// Whether `storage` holds all its numbers. An edit may have given it some that it doesn't.
    pub fn fits(&self, Storage { component_type, normalized }: Storage) -> bool {
        let range = match (component_type, normalized) {
            (ComponentType::F32, _) => return true,
            (ComponentType::I8 | ComponentType::I16, true) => -1.0..=1.0,
            (_, true) => 0.0..=1.0,
            (ComponentType::I8, _) => -128.0..=127.0,
            (ComponentType::U8, _) => 0.0..=255.0,
            (ComponentType::I16, _) => -32_768.0..=32_767.0,
            (ComponentType::U16, _) => 0.0..=65_535.0,
            // glTF has no attributes of these types.
            (ComponentType::I32 | ComponentType::U32 | ComponentType::F64, _) => return false,
        };
        self.values.iter().all(|value| range.contains(value) && (normalized || value.fract() == 0.0))
    }

    /// Adds absent vectors until there are `count`.
    pub fn pad_to(&mut self, count: usize) {
        self.values.resize(count * self.width, Self::ABSENT);
    }

    /// The vectors at `indices`.
    pub fn select(&self, indices: impl Iterator<Item = usize>) -> Self {
        let mut values = Vec::with_capacity(indices.size_hint().0 * self.width);
        for index in indices {
            values.extend_from_slice(&self.values[index * self.width..][..self.width]);
        }
        Self { values, ..*self }
    }
}

/// A vector for each position of a mesh, under its glTF name, such as `TANGENT` or `_TEMPERATURE`.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: String,
    pub array: Array,
}

impl Attribute {
    pub fn find<'a>(list: &'a [Self], name: &str) -> Option<&'a Array> {
        list.iter().find(|attribute| attribute.name == name).map(|attribute| &attribute.array)
    }

    pub fn find_mut<'a>(list: &'a mut [Self], name: &str) -> Option<&'a mut Array> {
        list.iter_mut().find(|attribute| attribute.name == name).map(|attribute| &mut attribute.array)
    }

    /// Whether it ties vertices to the joints of a skin.
    pub fn is_for_skin(&self) -> bool {
        self.name.starts_with("JOINTS_")
            || self.name.starts_with("WEIGHTS_")
            || self.name == super::Deformers::DUAL_SHARE
    }

    /// Gives the positions from `first` on these vectors. Earlier ones that have none stay without.
    pub fn append(list: &mut Vec<Self>, name: &str, first: usize, added: &Array) {
        if Self::find(list, name).is_none() {
            list.push(Self { name: name.to_owned(), array: Array { values: Vec::new(), ..*added } });
        }
        let Some(array) = Self::find_mut(list, name) else { return };
        if array.storage != added.storage {
            array.storage = if name.starts_with("JOINTS_") {
                Storage::plain(ComponentType::U16)
            } else if array.storage.component_type.is_wide() || added.storage.component_type.is_wide() {
                Storage::plain(ComponentType::F64)
            } else {
                Storage::FLOAT
            };
        }
        if array.width < added.width {
            array.values = widened(array, added.width);
            array.width = added.width;
        }
        array.pad_to(first);
        array.values.extend(widened(added, array.width));
    }
}

/// A further fourth number is 1, as the alpha of a colour is. Others are 0.
pub(super) fn widened(array: &Array, width: usize) -> Vec<f32> {
    if array.width == width {
        return array.values.clone();
    }
    let padding = (array.width..width).map(|place| f32::from(place == 3));
    let vectors = array.values.chunks_exact(array.width);
    vectors.flat_map(|vector| vector.iter().copied().chain(padding.clone())).collect()
}

fn checked_width<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    match usize::deserialize(deserializer)? {
        width @ (1..=4 | 16) => Ok(width),
        width => Err(de::Error::custom(format_args!("an array has vectors of {width} numbers"))),
    }
}

fn to_base64<S: Serializer>(values: &[f32], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&STANDARD.encode(bytemuck::cast_slice::<f32, u8>(values)))
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f32>, D::Error> {
    let bytes = STANDARD.decode(String::deserialize(deserializer)?).map_err(de::Error::custom)?;
    Ok(bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}
