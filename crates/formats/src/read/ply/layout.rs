//! Gives the columns their meaning, under the names that exporters use.
//!
//! A vertex has `x y z`, `nx ny nz`, `s t` or `u v`, and `red green blue alpha` or a splat's base colour. A
//! face has `vertex_indices`, a colour, and MeshLab's `texcoord` and `texnumber`. `tristrips` have -1 between
//! strips, and an `edge` has `vertex1 vertex2`. Integer colours wider than a byte run to 65,535, unless none
//! is above 255.

use pluck_model::asset::MeshData;
use pluck_model::asset::splats::BASE_HARMONIC;
use ply_rs_bw::ply::{PropertyType, ScalarType};

use super::extended_type::ExtendedType;
use super::header::Table;
use super::row::Row;
use super::splats::BoundsColumns;
use crate::read::colors;

/// The columns of an element that mean something.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    Vertex { position: [usize; 3], normal: Option<[usize; 3]>, uv: Option<[usize; 2]>, color: Option<Color> },
    PackedVertex { position: usize, color: Option<usize> },
    Chunk { position: BoundsColumns, color: Option<BoundsColumns> },
    Face { indices: usize, uvs: Option<usize>, texture: Option<usize>, color: Option<Color> },
    Strips { indices: usize },
    Edge { ends: [usize; 2] },
    Ignored,
}

impl Layout {
    pub(super) fn of(table: &Table) -> Self {
        let one =
            |names: &[&str]| names.iter().find_map(|&name| columns(table, &[[name]])).map(|[column]| column);
        let indices = one(&["vertex_indices", "vertex_index", "vertex_indexes", "vertices", "indices"]);
        let bounds =
            |min, max| Some(BoundsColumns { min: columns(table, &[min])?, max: columns(table, &[max])? });
        let layout = match &*table.name {
            "vertex" if one(&["x"]).is_none() => one(&["packed_position"])
                .map(|position| Self::PackedVertex { position, color: one(&["packed_color"]) }),
            "chunk" => {
                let position = bounds(["min_x", "min_y", "min_z"], ["max_x", "max_y", "max_z"]);
                let color = bounds(["min_r", "min_g", "min_b"], ["max_r", "max_g", "max_b"]);
                position.map(|position| Self::Chunk { position, color })
            }
            "vertex" | "vertices" | "point" => {
                let uv_names =
                    [["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]];
                columns(table, &[["x", "y", "z"]]).map(|position| Self::Vertex {
                    position,
                    normal: columns(table, &[["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]]),
                    uv: columns(table, &uv_names),
                    color: Color::of(table),
                })
            }
            "face" | "faces" | "polygon" => Some(Self::Face {
                indices: indices.unwrap_or(0),
                uvs: one(&["texcoord"]),
                texture: one(&["texnumber"]),
                color: Color::of(table),
            }),
            "tristrips" => indices.map(|indices| Self::Strips { indices }),
            "edge" => columns(table, &[["vertex1", "vertex2"]]).map(|ends| Self::Edge { ends }),
            _ => None,
        };
        layout.unwrap_or(Self::Ignored)
    }

    /// The columns that the mesh itself takes in full.
    pub(super) fn columns_in_use(self) -> Vec<usize> {
        // A splat's colour is clipped to be shown, so its columns are kept as fields too.
        let of_color = |color: Option<Color>| {
            let color = color.filter(|color| color.scale != Scale::Splat);
            color.into_iter().flat_map(|color| color.channels.into_iter().chain(color.alpha))
        };
        match self {
            Self::Vertex { position, normal, uv, color } => {
                let rest = normal.into_iter().flatten().chain(uv.into_iter().flatten());
                position.into_iter().chain(rest).chain(of_color(color)).collect()
            }
            Self::PackedVertex { position, color } => [position].into_iter().chain(color).collect(),
            Self::Face { indices, uvs, texture, color } => {
                [indices].into_iter().chain(uvs).chain(texture).chain(of_color(color)).collect()
            }
            Self::Strips { indices } => vec![indices],
            Self::Edge { ends } => ends.to_vec(),
            Self::Chunk { .. } | Self::Ignored => Vec::new(),
        }
    }
}

/// The columns of the first spelling that the table has in full.
fn columns<const N: usize>(table: &Table, spellings: &[[&str; N]]) -> Option<[usize; N]> {
    spellings.iter().find_map(|names| {
        let found = names.map(|name| table.columns.iter().position(|column| column == name));
        found.iter().all(Option::is_some).then(|| found.map(Option::unwrap_or_default))
    })
}

/// The columns of a colour.
#[derive(Clone, Copy)]
pub(super) struct Color {
    channels: [usize; 3],
    scale: Scale,
    alpha: Option<usize>,
    alpha_scale: Scale,
}

impl Color {
    fn of(table: &Table) -> Option<Self> {
        let spellings =
            [["red", "green", "blue"], ["r", "g", "b"], ["diffuse_red", "diffuse_green", "diffuse_blue"]];
        let Some(channels) = columns(table, &spellings) else {
            let channels = columns(table, &[["f_dc_0", "f_dc_1", "f_dc_2"]])?;
            return Some(Self { channels, scale: Scale::Splat, alpha: None, alpha_scale: Scale::Float });
        };
        let alpha = columns(table, &[["alpha"], ["a"], ["diffuse_alpha"]]).map(|[column]| column);
        let alpha_scale = alpha.map_or(Scale::Float, |column| Scale::of(table, column));
        Some(Self { channels, scale: Scale::of(table, channels[0]), alpha, alpha_scale })
    }

    /// The colour as far as one row tells. [`Self::settle`] finishes it.
    pub(super) fn in_row(&self, row: &Row) -> [f32; 4] {
        let [red, green, blue] = self.channels.map(|column| self.scale.apply(row.scalar(column)));
        let alpha = self.alpha.map_or(1.0, |column| self.alpha_scale.apply(row.scalar(column)));
        if (red + green + blue + alpha).is_nan() { MeshData::NO_COLOR } else { [red, green, blue, alpha] }
    }

    /// Brings all the colours of an element to the range from 0 to 1.
    pub(super) fn settle(&self, values: &mut [[f32; 4]]) {
        for (scale, parts) in [(self.scale, 0..3), (self.alpha_scale, 3..4)] {
            let is_past_a_byte = |color: &[f32; 4]| color[parts.clone()].iter().any(|&part| part > 1.0);
            if scale == Scale::WideInteger && values.iter().any(is_past_a_byte) {
                for color in values.iter_mut().filter(|color| **color != MeshData::NO_COLOR) {
                    color[parts.clone()].iter_mut().for_each(|part| *part /= BYTES_IN_16_BITS);
                }
            }
        }
        colors::settle(values);
    }
}

/// 65,535 over 255.
const BYTES_IN_16_BITS: f32 = 257.0;

/// What the type of a colour's column says about its range.
#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Byte,
    /// Integers that run to 65,535, or only to 255, as when converted from 8-bit LAS.
    WideInteger,
    /// Floats that run to 1 or to 255.
    Float,
    Splat,
}

impl Scale {
    fn of(table: &Table, column: usize) -> Self {
        let declared = table.definition.properties.values().nth(column).map(|property| &property.data_type);
        match (table.extended.get(&column), declared) {
            (Some(ExtendedType::Float16), _) => Self::Float,
            (None, Some(PropertyType::Scalar(ScalarType::Float | ScalarType::Double))) => Self::Float,
            (_, Some(PropertyType::Scalar(ScalarType::Char | ScalarType::UChar))) => Self::Byte,
            _ => Self::WideInteger,
        }
    }

    fn apply(self, value: f64) -> f32 {
        let scaled = match self {
            Self::Byte | Self::WideInteger => (value / 255.0).clamp(0.0, BYTES_IN_16_BITS.into()),
            Self::Float => value.clamp(0.0, 255.0),
            // Splats overshoot, and that must not pass for a scale of 0 to 255.
            Self::Splat => (value * BASE_HARMONIC + 0.5).clamp(0.0, 1.0),
        };
        scaled as f32
    }
}
