//! Number types that scientific tools write, and that neither the format nor ply-rs-bw has.
//! Each is read as a standard type of the same size, whose bits are then given their true meaning.
//!
//! They are `int64`, `uint64`, `float16` or `half`, and `bool`. The length of a binary list must have a
//! standard type.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ExtendedType {
    Int64,
    Uint64,
    Float16,
    Bool,
}

impl ExtendedType {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "int64" => Some(Self::Int64),
            "uint64" => Some(Self::Uint64),
            "float16" | "half" => Some(Self::Float16),
            "bool" => Some(Self::Bool),
            _ => None,
        }
    }

    /// The name of the standard type that it is read as.
    pub(super) fn stand_in(self) -> &'static str {
        match self {
            Self::Int64 | Self::Uint64 => "double",
            Self::Float16 => "ushort",
            Self::Bool => "uchar",
        }
    }

    /// The true value of a number that was read from a binary row as [`Self::stand_in`].
    pub(super) fn value(self, stand_in: f64) -> f64 {
        match self {
            Self::Int64 => stand_in.to_bits().cast_signed() as f64,
            Self::Uint64 => stand_in.to_bits() as f64,
            Self::Float16 => half::f16::from_bits(stand_in as u16).to_f64(),
            Self::Bool => stand_in,
        }
    }
}
