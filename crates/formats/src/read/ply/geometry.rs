//! Gathers the rows into a mesh.

use glam::{DVec3, Vec2};
use pluck_model::asset::{CornerIndices, Element, MeshData, Smoothing};
use smallvec::SmallVec;

use super::SIGNATURE;
use super::fields::Fields;
use super::header::Header;
use super::layout::Layout;
use super::row::Row;
use super::splats::Chunks;
use crate::Error;
use crate::read::limits::{MAX_POLYGON_CORNERS, MAX_VERTICES};
use crate::read::polygons::strip_triangles;
use crate::read::renumber::Renumbering;
use crate::read::{SourceFile, colors, number};

const BAD_INDEX: &str = "a face or edge names a vertex that the file doesn't have; it is left out";
const BAD_POSITION: &str = "a vertex is not a usable position; what uses it is left out";

#[derive(Default)]
pub(super) struct Geometry {
    /// One for each of the header's elements.
    layouts: Vec<Layout>,
    stated_vertices: usize,
    texture_count: usize,
    /// The vertices, whose colours are not yet scaled.
    data: MeshData,
    /// The faces wait here, since they may come before the vertices.
    corners: Vec<u32>,
    faces: Vec<Face>,
    /// One for each of `corners`, if the faces have texture coordinates of their own.
    corner_uvs: Vec<Vec2>,
    /// One for each of `faces` up to the last that has a colour, not yet scaled.
    face_colors: Vec<[f32; 4]>,
    edges: Vec<[u32; 2]>,
    chunks: Chunks,
    fields: Fields,
    /// Pluck writes points beside triangles as vertices that nothing uses.
    keeps_loose_vertices: bool,
}

struct Face {
    corners: u32,
    texture: u16,
}

impl Geometry {
    pub(super) fn new(header: &Header, source: &SourceFile) -> Result<Self, Error> {
        let layouts: Vec<_> = header.elements.iter().map(Layout::of).collect();
        let mut vertex_tables = layouts
            .iter()
            .zip(&header.elements)
            .filter(|(layout, _)| matches!(layout, Layout::Vertex { .. } | Layout::PackedVertex { .. }));
        let (Some((layout, vertices)), None) = (vertex_tables.next(), vertex_tables.next()) else {
            return Err(
                source.invalid("there is nothing to show: it needs one \"vertex\" element with x, y and z")
            );
        };
        let (stated_vertices, mut data) = (vertices.definition.count.min(MAX_VERTICES), MeshData::default());
        // A list that grows holds a large cloud twice for a while. The size keeps a false count from costing much.
        let expected = stated_vertices.min(source.size as usize / 12);
        data.positions.reserve_exact(expected);
        if let Layout::Vertex { normal, color, .. } = layout {
            data.normals.reserve_exact(normal.map_or(0, |_| expected));
            data.colors.reserve_exact(color.map_or(0, |_| expected));
        }
        Ok(Self {
            stated_vertices,
            layouts,
            texture_count: header.textures.len(),
            data,
            fields: Fields::of(header),
            keeps_loose_vertices: header.comments.iter().any(|line| line.starts_with(SIGNATURE)),
            ..Self::default()
        })
    }

    pub(super) fn check_limits(&self, source: &SourceFile) -> Result<(), Error> {
        source.check_mesh_size(self.data.positions.len(), self.corners.len())
    }

    /// Takes one row. The error is the message of a problem.
    pub(super) fn take(&mut self, element: usize, row: &Row) -> Result<(), &'static str> {
        match self.layouts[element] {
            Layout::Vertex { position, normal, uv, color } => {
                let data = &mut self.data;
                let position = row.vector(position);
                data.positions.push(position);
                data.normals.extend(normal.map(|columns| number::finite_vector(row.vector(columns))));
                data.uvs.extend(uv.map(|columns| finite_uv(columns.map(|column| row.scalar(column)))));
                data.colors.extend(color.map(|color| color.in_row(row)));
                self.fields.take(row);
                if !number::is_usable(position) {
                    return Err(BAD_POSITION);
                }
            }
            Layout::PackedVertex { position, color } => return self.take_splat(row, position, color),
            Layout::Chunk { position, color } => self.chunks.push(row, position, color),
            Layout::Face { indices, uvs, texture, color } => {
                let indices =
                    row.list(indices).ok_or("a face has fewer indices than it counts; it is left out")?;
                if indices.len() < 3 {
                    return Err("a face has fewer than three vertices; it is left out");
                } else if indices.len() > MAX_POLYGON_CORNERS {
                    return Err("a polygon has more corners than the limit of a million; it is left out");
                }
                let texture =
                    texture.map_or(0, |column| row.scalar(column) as u16).min(self.texture_count as u16);
                self.push_face(indices, texture)?;
                if let Some(color) = color {
                    self.face_colors.resize(self.faces.len() - 1, MeshData::NO_COLOR);
                    self.face_colors.push(color.in_row(row));
                }
                if let Some(pairs) =
                    uvs.and_then(|column| row.list(column)).filter(|list| list.len() == 2 * indices.len())
                {
                    self.corner_uvs.resize(self.corners.len() - indices.len(), Vec2::ZERO);
                    self.corner_uvs.extend(pairs.as_chunks().0.iter().copied().map(finite_uv));
                }
            }
            Layout::Strips { indices } => {
                let mut outcome = Ok(());
                for strip in row.list(indices).unwrap_or_default().split(|&index| index < 0.0) {
                    for triangle in strip_triangles(strip).filter(|[a, b, c]| a != b && b != c && a != c) {
                        outcome = outcome.and(self.push_face(&triangle, 0));
                    }
                }
                return outcome;
            }
            Layout::Edge { ends } => {
                let [start, end] = ends.map(|column| self.index(row.scalar(column)));
                self.edges.push([start.ok_or(BAD_INDEX)?, end.ok_or(BAD_INDEX)?]);
            }
            Layout::Ignored => {}
        }
        Ok(())
    }

    fn take_splat(&mut self, row: &Row, position: usize, color: Option<usize>) -> Result<(), &'static str> {
        // Going through i64 keeps the bits of a word that is declared signed.
        let word = |column| {
            Some(row.scalar(column)).filter(|value| !value.is_nan()).map(|value| value as i64 as u32)
        };
        let vertex = self.data.positions.len();
        let splat =
            word(position).and_then(|position| self.chunks.unpack(vertex, position, color.and_then(word)));
        let position = splat.as_ref().map_or(DVec3::NAN, |splat| splat.position);
        self.data.positions.push(position);
        if color.is_some() {
            self.data.colors.push(splat.as_ref().and_then(|splat| splat.color).unwrap_or(MeshData::NO_COLOR));
        }
        match splat {
            None => Err("a compressed splat has no position, or no \"chunk\" row before it; it is left out"),
            Some(_) if !number::is_usable(position) => Err(BAD_POSITION),
            Some(_) => Ok(()),
        }
    }

    fn index(&self, value: f64) -> Option<u32> {
        Some(value as u32)
            .filter(|&index| f64::from(index) == value && (index as usize) < self.stated_vertices)
    }

    fn push_face(&mut self, indices: &[f64], texture: u16) -> Result<(), &'static str> {
        if indices.iter().any(|&value| self.index(value).is_none()) {
            return Err(BAD_INDEX);
        }
        self.corners.extend(indices.iter().map(|&value| value as u32));
        self.faces.push(Face { corners: indices.len() as u32, texture });
        Ok(())
    }

    fn settle_colors(&mut self) {
        for layout in &self.layouts {
            match layout {
                Layout::Vertex { color: Some(color), .. } => color.settle(&mut self.data.colors),
                Layout::Face { color: Some(color), .. } => color.settle(&mut self.face_colors),
                _ => {}
            }
        }
    }

    /// `None` if no vertex is usable. `losses` gets what the mesh doesn't keep.
    pub(super) fn into_mesh(mut self, losses: &mut Vec<String>) -> Option<MeshData> {
        losses.extend(self.fields.losses());
        self.settle_colors();
        let mut data = MeshData::default();
        let positions = &self.data.positions;
        let usable =
            |index: &u32| positions.get(*index as usize).is_some_and(|&position| number::is_usable(position));
        let (mut face_colors, mut start) = (Vec::new(), 0);
        if !self.corner_uvs.is_empty() {
            self.corner_uvs.resize(self.corners.len(), Vec2::ZERO);
        }
        for (index, face) in self.faces.iter().enumerate() {
            let corners = start..start + face.corners as usize;
            start = corners.end;
            if self.corners[corners.clone()].iter().all(usable) {
                data.push_face(&self.corners[corners.clone()], face.texture.into(), Smoothing::Unstated);
                data.uvs.extend(self.corner_uvs.get(corners).unwrap_or_default());
                let color = self.face_colors.get(index).filter(|&&color| color != MeshData::NO_COLOR);
                face_colors.push(color.map(|color| color.map(|part| (part * 255.0).round() as u8)));
            }
        }
        // Edges and points wait behind the faces, so that all are renumbered together.
        let face_corners = data.corners.len();
        data.corners.extend(self.edges.iter().filter(|ends| ends.iter().all(usable)).flatten());
        let edge_corners = data.corners.len() - face_corners;
        let mut is_used = vec![false; positions.len()];
        data.corners.iter().for_each(|&index| is_used[index as usize] = true);
        let loose = (0..positions.len() as u32).filter(|index| !is_used[*index as usize] && usable(index));
        if data.corners.is_empty() || self.keeps_loose_vertices {
            data.corners.reserve_exact(is_used.iter().filter(|&&is_used| !is_used).count());
            data.corners.extend(loose);
        } else if let count @ 1.. = loose.count() {
            losses.push(format!("vertices that no face or edge uses are left out ({count})"));
        }
        let mut renumbering = Renumbering::default();
        renumbering.apply(&mut data.corners);
        let mut points = std::mem::take(&mut data.corners);
        data.corners = points.drain(..face_corners).collect();
        let edges: Vec<_> = points.drain(..edge_corners).collect();
        points.shrink_to_fit();
        data.lines.extend(
            edges.chunks(2).map(|ends| Element { material: 0, positions: SmallVec::from_slice(ends) }),
        );
        if !points.is_empty() {
            data.points.push(Element { material: 0, positions: points.into() });
        }

        let MeshData { positions, colors, normals, mut uvs, .. } = self.data;
        let mut data = MeshData { positions, colors, normals, ..data };
        renumbering.retain(&mut data.positions);
        renumbering.retain(&mut data.colors);
        renumbering.retain(&mut data.normals);
        renumbering.retain(&mut uvs);
        data.attributes = self.fields.into_attributes();
        for field in data.attributes.iter_mut().filter(|field| field.array.len() != data.positions.len()) {
            field.array = field.array.select(renumbering.in_use());
        }
        if !data.uvs.is_empty() {
            data.corner_uvs = CornerIndices::Own((0..data.uvs.len() as u32).collect());
        } else if !uvs.is_empty() {
            data.uvs = uvs;
            data.corner_uvs = CornerIndices::SameAsPosition;
        }
        if data.normals.iter().any(|normal| normal.length_squared() > 0.0) {
            data.corner_normals = CornerIndices::SameAsPosition;
        } else {
            data.normals = Vec::new();
        }
        if data.colors.is_empty() {
            colors::paint_faces(&mut data, &face_colors);
        } else if face_colors.iter().any(Option::is_some) {
            losses.push("the colours of its faces are left out, since its vertices have their own".into());
        }
        (!data.positions.is_empty()).then_some(data)
    }
}

fn finite_uv(uv: [f64; 2]) -> Vec2 {
    Some(Vec2::from(uv.map(|part| part as f32))).filter(|uv| uv.is_finite()).unwrap_or_default()
}
