//! Gives the columns their meaning, under the names that exporters use.

use ply_rs_bw::ply::{PropertyType, ScalarType};

use super::header::Table;
use super::rows::Row;

/// The constant term of the spherical harmonics in which Gaussian splats state their colour.
const SPLAT_SCALE: f64 = 0.282_094_791_773_878_14;

/// The columns of an element that mean something.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    Vertex { position: [usize; 3], normal: Option<[usize; 3]>, uv: Option<[usize; 2]>, color: Option<Color> },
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
        let layout = match &*table.name {
            "vertex" | "vertices" | "point" => {
                columns(table, &[["x", "y", "z"]]).map(|position| Self::Vertex {
                    position,
                    normal: columns(table, &[["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]]),
                    uv: columns(
                        table,
                        &[["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]],
                    ),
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
}

/// The columns of the first spelling that the table has in full.
fn columns<const N: usize>(table: &Table, spellings: &[[&str; N]]) -> Option<[usize; N]> {
    spellings.iter().find_map(|names| {
        let found = names.map(|name| table.columns.iter().position(|column| column == name));
        found.iter().all(Option::is_some).then(|| found.map(Option::unwrap_or_default))
    })
}

#[derive(Clone, Copy)]
pub(super) struct Color {
    channels: [usize; 3],
    alpha: Option<(usize, f64)>,
    scale: f64,
    offset: f64,
}

impl Color {
    fn of(table: &Table) -> Option<Self> {
        let scale = |column| match table
            .definition
            .properties
            .values()
            .nth(column)
            .map(|property| &property.data_type)
        {
            Some(PropertyType::Scalar(ScalarType::Float | ScalarType::Double)) => 1.0,
            Some(PropertyType::Scalar(ScalarType::UShort)) => 1.0 / 65_535.0,
            _ => 1.0 / 255.0,
        };
        let spellings =
            [["red", "green", "blue"], ["r", "g", "b"], ["diffuse_red", "diffuse_green", "diffuse_blue"]];
        let alpha =
            columns(table, &[["alpha"], ["a"], ["diffuse_alpha"]]).map(|[column]| (column, scale(column)));
        let plain = columns(table, &spellings).map(|channels| Self {
            channels,
            alpha,
            scale: scale(channels[0]),
            offset: 0.0,
        });
        let splat = columns(table, &[["f_dc_0", "f_dc_1", "f_dc_2"]]);
        plain.or(splat.map(|channels| Self { channels, alpha: None, scale: SPLAT_SCALE, offset: 0.5 }))
    }

    pub(super) fn in_row(&self, row: &Row) -> Option<[f32; 4]> {
        let [red, green, blue] = self.channels.map(|column| row.scalar(column) * self.scale + self.offset);
        let alpha = self.alpha.map_or(1.0, |(column, scale)| row.scalar(column) * scale);
        // Splats overshoot, and that must not pass for a scale of 0 to 255.
        let most = if self.offset == 0.0 { 255.0 } else { 1.0 };
        (!(red + green + blue + alpha).is_nan())
            .then(|| [red, green, blue, alpha].map(|part| part.clamp(0.0, most) as f32))
    }
}
