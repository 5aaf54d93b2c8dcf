//! Highlighted faces, lines and dots, as sketches for the line pass.

use pluck_mesh::face_set::FaceSet;
use pluck_model::asset::{Mesh, unshared};
use wgpu::PrimitiveTopology::{LineList, PointList, TriangleList};

use super::lines::{DepthMode, Pen, Sketch};
use crate::mirror::Mirror;
use crate::{Gpu, Highlights};

/// With more faces than this, their edges would only be a mass of lines.
const MOST_EDGED_FACES: usize = 20_000;
const DOT_SIZE: f64 = 7.0;

pub(crate) struct HighlightSketches {
    faces: Sketch,
    triangles: Sketch,
    edges: Sketch,
    points: Sketch,
    bold_lines: Sketch,
    dots: Sketch,
}

impl HighlightSketches {
    pub fn new(gpu: &Gpu, mirror: &Mirror, highlights: &Highlights) -> Self {
        let [faces, triangles, edges, points, bold_lines, dots] =
            [TriangleList, TriangleList, LineList, PointList, LineList, TriangleList]
                .map(|topology| Sketch::new(gpu, topology));
        let mut sketches = Self { faces, triangles, edges, points, bold_lines, dots };
        let face_count: usize =
            highlights.as_slice().iter().map(|highlight| highlight.faces.faces().len()).sum();
        for highlight in highlights.as_slice() {
            let pen = match highlight.object.map(|node| mirror.slot_of(node)) {
                None => Pen::in_world(mirror, highlight.color),
                Some(None) => continue,
                Some(Some(slot)) => {
                    let object = mirror.object(slot);
                    let pen = Pen::on_object(slot, object, highlight.color);
                    if highlight.faces.fits(&object.mesh) {
                        sketches.add_set(pen, &object.mesh, &highlight.faces, face_count <= MOST_EDGED_FACES);
                    }
                    pen
                }
            };
            highlight.triangles.iter().for_each(|corners| sketches.triangles.shape(pen, corners, &[0, 1, 2]));
            highlight.lines.iter().for_each(|&ends| sketches.bold_lines.bold_line(solid(pen), ends));
            highlight.dots.iter().for_each(|&dot| sketches.dots.dot(solid(pen), dot, DOT_SIZE));
        }
        let Self { faces, triangles, edges, points, bold_lines, dots } = sketches;
        Self {
            faces: faces.finish(),
            triangles: triangles.finish(),
            edges: edges.finish(),
            points: points.finish(),
            bold_lines: bold_lines.finish(),
            dots: dots.finish(),
        }
    }

    /// In the order in which they are drawn.
    pub fn layers(&self) -> impl Iterator<Item = (&Sketch, DepthMode)> {
        let in_front =
            [&self.faces, &self.triangles, &self.edges, &self.points, &self.bold_lines, &self.dots];
        let behind =
            [&self.triangles, &self.bold_lines, &self.dots].map(|sketch| (sketch, DepthMode::Behind));
        behind.into_iter().chain(in_front.map(|sketch| (sketch, DepthMode::InFrontAndCut)))
    }

    fn add_set(&mut self, pen: Pen, mesh: &Mesh, set: &FaceSet, has_edges: bool) {
        let (data, faces) = (mesh.data(), || set.faces().iter().map(|&face| face as usize));
        let triangles = faces().flat_map(|face| mesh.face_triangles(face));
        let triangles: Vec<_> =
            triangles.map(|corners| corners.map(|corner| data.corners[corner as usize])).collect();
        self.faces.indexed(pen, &data.positions, &triangles);
        if has_edges {
            let mut edges: Vec<_> = data.sides_of(faces()).collect();
            // A CAD model's face is one, so only its outline shows.
            if data.exact.is_some() {
                edges = unshared(&mut edges).collect();
            }
            self.edges.indexed(solid(pen), &data.positions, &edges);
        }

        let points = set.points().iter().map(|&point| data.positions[point as usize]);
        if mesh.point_size() > 1.0 || set.points().len() == 1 {
            points.for_each(|point| self.faces.dot(solid(pen), point, mesh.point_size().max(3.0) + 1.0));
        } else {
            points.for_each(|point| self.points.shape(solid(pen), &[point], &[0]));
        }
    }
}

fn solid(pen: Pen) -> Pen {
    let [red, green, blue, _] = pen.color;
    Pen { color: [red, green, blue, 255], ..pen }
}
