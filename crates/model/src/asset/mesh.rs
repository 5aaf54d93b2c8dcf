use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec3};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::mesh_search::Trees;
use super::pose::Posed;
use super::shells::Shells;
use super::topology::Topology;
use super::triangulate::Triangulator;
use super::{ExactEdge, MeshData, Reach};
use crate::geometry::{Aabb, Obb, area_vector, median};
use crate::lists::{greatest_by, one_in_each};

/// Checked geometry, cut into primitives that can be drawn and picked.
///
/// Primitives have one numbering: triangles, then line segments, then points, each sorted by
/// material slot.
#[derive(Debug)]
pub struct Mesh {
    /// Empty for a mesh in a pose. Read it through [`Self::form`].
    own_form: Form,
    triangle_count: u32,
    parts: SmallVec<[Part; 1]>,
    fitted_box: OnceLock<Box<Obb>>,
    /// See [`Self::has_backs`].
    slots_with_backs: OnceLock<Box<[u32]>>,
    shells: OnceLock<Box<Shells>>,
    has_vertex_alpha: bool,
    pub(super) topology: OnceLock<Arc<Topology>>,
    pub(super) trees: Trees,
    pub(super) exact_edges: OnceLock<Box<[ExactEdge]>>,
    pub(super) reach: OnceLock<Box<Reach>>,
    pub(super) posed: Option<Box<Posed>>,
}

/// What differs from one pose to another, with what is read along with it.
#[derive(Debug)]
pub(super) struct Form {
    data: MeshData,
    /// Corner indices. Empty when the faces are the triangles, already in order.
    triangles: Vec<[u32; 3]>,
    /// Position indices of the segments, then of the points (each given twice).
    strokes: Vec<[u32; 2]>,
    bounds: Aabb,
}

impl Form {
    fn of(data: MeshData) -> Self {
        let bounds = Aabb::of_points(data.positions.iter().copied());
        Self { data, triangles: Vec::new(), strokes: Vec::new(), bounds }
    }

    #[inline]
    fn triangle_corners(&self, triangle: u32) -> [u32; 3] {
        if self.triangles.is_empty() {
            [triangle * 3, triangle * 3 + 1, triangle * 3 + 2]
        } else {
            self.triangles[triangle as usize]
        }
    }

    #[inline]
    fn primitive_indices(&self, primitive: u32, triangle_count: u32) -> [u32; 3] {
        match primitive.checked_sub(triangle_count) {
            None => three_of(&self.data.corners, self.triangle_corners(primitive)),
            Some(stroke) => [0, 1, 1].map(|end| self.strokes[stroke as usize][end]),
        }
    }

    /// Polygons stay cut as they are, so a pose has the triangles that a GPU or an engine moves.
    pub(super) fn with_data(&self, data: MeshData) -> Self {
        Self { triangles: self.triangles.clone(), strokes: self.strokes.clone(), ..Self::of(data) }
    }
}

/// The items at three indices. It is written out, since `map` on an array is often not inlined.
#[inline]
pub fn three_of<T: Copy>(list: &[T], [a, b, c]: [u32; 3]) -> [T; 3] {
    [list[a as usize], list[b as usize], list[c as usize]]
}

/// Primitives of one kind and one material.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// What they are.
    pub primitive: Primitive,
    /// The material slot.
    pub material: u32,
    /// Their numbers.
    pub range: Range<u32>,
}

/// The kinds of thing that are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Primitive {
    /// Seen from both sides, unless it is [one-sided](super::Shape::is_one_sided).
    Triangle,
    /// A segment, one pixel wide.
    Line,
    /// A square, [`Mesh::point_size`] wide.
    Point,
}

impl Mesh {
    /// Checks and triangulates `data`. The error completes the sentence "the mesh is damaged: ".
    pub fn new(data: MeshData) -> Result<Self, &'static str> {
        data.check()?;
        let has_vertex_alpha = data.colors.iter().any(|color| (0.0..1.0).contains(&color[3]));
        let mut mesh = Self { has_vertex_alpha, ..Self::without_parts(data) };
        mesh.triangulate_faces();
        mesh.list_lines_and_points();
        if mesh.parts.is_empty() { Err("it has no faces, lines or points") } else { Ok(mesh) }
    }

    fn without_parts(data: MeshData) -> Self {
        Self {
            own_form: Form::of(data),
            has_vertex_alpha: false,
            slots_with_backs: OnceLock::new(),
            shells: OnceLock::new(),
            topology: OnceLock::new(),
            reach: OnceLock::new(),
            exact_edges: OnceLock::new(),
            posed: None,
            triangle_count: 0,
            parts: SmallVec::new(),
            fitted_box: OnceLock::new(),
            trees: Trees::default(),
        }
    }

    pub(super) fn in_posed_form(&self, posed: Posed) -> Self {
        Self {
            posed: Some(Box::new(posed)),
            triangle_count: self.triangle_count,
            parts: self.parts.clone(),
            has_vertex_alpha: self.has_vertex_alpha,
            ..Self::without_parts(MeshData::default())
        }
    }

    #[inline]
    pub(super) fn form(&self) -> &Form {
        self.posed.as_ref().map_or(&self.own_form, |posed| posed.form())
    }

    fn triangulate_faces(&mut self) {
        let Form { data, triangles, .. } = &mut self.own_form;
        let in_order = data.face_runs.is_sorted_by_key(|run| run.material);
        let listed = !in_order || !data.face_ends.is_empty();
        let mut runs: SmallVec<[_; 4]> = data.runs().collect();
        runs.sort_by_key(|(run, _)| run.material);
        self.triangle_count = (data.corners.len() - 2 * data.face_count()) as u32;
        triangles.reserve_exact(if listed { self.triangle_count as usize } else { 0 });
        let mut triangulator = Triangulator::default();
        for (run, faces) in runs {
            let mut end = faces.end;
            if listed {
                faces.for_each(|face| triangulator.push(data, data.face(face), triangles));
                end = triangles.len();
            }
            extend_parts(&mut self.parts, Primitive::Triangle, run.material, end as u32);
        }
    }

    fn list_lines_and_points(&mut self) {
        let Form { data, strokes, .. } = &mut self.own_form;
        for (primitive, elements) in [(Primitive::Line, &data.lines), (Primitive::Point, &data.points)] {
            let mut elements: Vec<_> = elements.iter().collect();
            elements.sort_by_key(|element| element.material);
            for element in elements {
                let width = if primitive == Primitive::Line { 2 } else { 1 };
                strokes.extend(element.positions.windows(width).map(|ends| [ends[0], ends[width - 1]]));
                let end = self.triangle_count + strokes.len() as u32;
                extend_parts(&mut self.parts, primitive, element.material, end);
            }
        }
    }

    /// A copy with other vertex colours, one for each position, and none of its further attributes.
    pub fn with_colors(&self, colors: Vec<[f32; 4]>) -> Self {
        let data = self.data();
        let copy = MeshData {
            colors,
            positions: data.positions.clone(),
            normals: data.normals.clone(),
            corners: data.corners.clone(),
            corner_normals: data.corner_normals.clone(),
            face_ends: data.face_ends.clone(),
            face_runs: data.face_runs.clone(),
            lines: data.lines.clone(),
            points: data.points.clone(),
            ..MeshData::default()
        };
        Self::new(copy).expect("there is a colour for each position")
    }

    /// Whether any vertex colour is less than solid.
    pub fn has_vertex_alpha(&self) -> bool {
        self.has_vertex_alpha
    }

    /// Whether each face in a material slot has another that lies on it and faces the other way.
    /// With several slots, the first call takes time in line with the number of faces.
    #[inline]
    pub fn has_backs(&self, slot: u32) -> bool {
        let find = || super::backs::slots_with_backs(self.rest());
        self.parts.len() > 1 && self.rest().slots_with_backs.get_or_init(find).binary_search(&slot).is_ok()
    }

    /// The geometry as the file stated it, in the pose that any joints and morph targets give it.
    #[inline]
    pub fn data(&self) -> &MeshData {
        &self.form().data
    }

    /// The box round all positions.
    pub fn bounds(&self) -> Aabb {
        self.form().bounds
    }

    /// The smallest box round all positions after `transform`. Only a turn makes it visit them.
    pub fn bounds_after(&self, transform: &DAffine3) -> Aabb {
        let stays_upright =
            (0..3).all(|axis| transform.matrix3.col(axis).cmpne(DVec3::ZERO).bitmask().count_ones() <= 1);
        if stays_upright {
            return self.bounds().transformed(transform);
        }
        Aabb::of_points(self.data().positions.iter().map(|&position| transform.transform_point3(position)))
    }

    /// The primitives, grouped by kind and material.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The part that holds `primitive`.
    pub fn part_of(&self, primitive: u32) -> &Part {
        &self.parts[self.parts.partition_point(|part| part.range.end <= primitive)]
    }

    /// How many materials a shape needs for this mesh.
    pub fn material_slots(&self) -> usize {
        self.parts.iter().map(|part| part.material as usize + 1).max().unwrap_or(0)
    }

    /// The number of triangles, flat ones included.
    pub fn triangle_count(&self) -> u32 {
        self.triangle_count
    }

    /// The number of triangles, segments and points together.
    pub fn primitive_count(&self) -> u32 {
        self.triangle_count + self.rest().own_form.strokes.len() as u32
    }

    /// The number of primitives of one kind.
    pub fn count(&self, primitive: Primitive) -> usize {
        self.parts.iter().filter(|part| part.primitive == primitive).map(|part| part.range.len()).sum()
    }

    /// The corners of a triangle, as indices into [`MeshData::corners`].
    #[inline]
    pub fn triangle_corners(&self, triangle: u32) -> [u32; 3] {
        self.form().triangle_corners(triangle)
    }

    /// The polygon that a triangle is part of.
    #[inline]
    pub fn face_of(&self, triangle: u32) -> usize {
        let (corner, ends) = (self.triangle_corners(triangle)[0], &self.data().face_ends);
        if ends.is_empty() { corner as usize / 3 } else { ends.partition_point(|&end| end <= corner) }
    }

    /// The triangles that draw a polygon, as indices into [`MeshData::corners`].
    pub fn face_triangles(&self, face: usize) -> impl Iterator<Item = [u32; 3]> + use<> {
        let (corners, mut triangles) = (self.data().face(face), Vec::new());
        let only = (corners.len() == 3).then(|| [0, 1, 2].map(|step| corners.start as u32 + step));
        if only.is_none() {
            Triangulator::default().push(self.rest().data(), corners, &mut triangles);
        }
        only.into_iter().chain(triangles)
    }

    /// The position indices of any primitive. A segment repeats its end, and a point itself.
    #[inline]
    pub fn primitive_indices(&self, primitive: u32) -> [u32; 3] {
        self.form().primitive_indices(primitive, self.triangle_count)
    }

    /// The positions of any primitive. A segment repeats its end, and a point itself.
    #[inline]
    pub fn primitive_positions(&self, primitive: u32) -> [DVec3; 3] {
        let form = self.form();
        three_of(&form.data.positions, form.primitive_indices(primitive, self.triangle_count))
    }

    /// Whether it has so many points that they stand for a surface.
    pub fn is_cloud(&self) -> bool {
        self.point_size() < Self::MAX_POINT_SIZE
    }

    /// The typical distance between neighbouring points of a cloud. A sample of a surface's points is
    /// sparser than they are by the root of its share.
    pub fn point_spacing(&self) -> f64 {
        const SAMPLES: usize = 3000;
        let positions = &self.data().positions;
        let step = positions.len().div_ceil(SAMPLES);
        let sample: Vec<_> = one_in_each(positions, step).collect();
        let gap = |&point: &DVec3| {
            let gaps = sample.iter().map(|other| other.distance_squared(point));
            gaps.filter(|&gap| gap > 0.0).fold(f64::MAX, f64::min)
        };
        let gap = median(sample.iter().step_by(sample.len() / 64 + 1).map(gap)).unwrap_or(0.0);
        // Among random points, the nearest is half as far as in a grid of as many.
        (2.0 * (gap / step as f64).sqrt()).min(self.bounds().diagonal())
    }

    /// The least side, in screen points, of the square that shows each point. Dense clouds get small dots.
    #[inline]
    pub fn point_size(&self) -> f64 {
        match self.count(Primitive::Point) {
            0..=2_000 => Self::MAX_POINT_SIZE,
            2_001..=200_000 => 3.0,
            _ => 1.0,
        }
    }

    /// Settles which of two surfaces in one plane shows and is picked: the smaller mesh's, so that a
    /// window wins over its wall. The mesh counts as nearer by this share of the view's height,
    /// which is about two thousandths of a pixel for each halving in size.
    #[inline]
    pub fn precedence(&self) -> f64 {
        let rest = self.rest();
        let halvings = -rest.bounds().size().element_sum().log2();
        // Meshes of one size are told apart too, arbitrarily but always the same way.
        let first = rest.data().positions[0].to_array().map(f64::to_bits);
        let tie_break = FxBuildHasher.hash_one((first, self.primitive_count())) % 1024;
        (halvings + tie_break as f64 / 1024.0).clamp(-16.0, 16.0) * Self::MAX_PRECEDENCE / 16.0
    }

    /// The largest [`Self::precedence`], either way.
    pub const MAX_PRECEDENCE: f64 = 4e-5;

    /// The largest [`Self::point_size`].
    pub const MAX_POINT_SIZE: f64 = 5.0;

    /// The surface area after `transform`.
    pub fn area(&self, transform: &DAffine3) -> f64 {
        self.area_of(0..self.triangle_count, transform)
    }

    /// The area of those of `primitives` that are triangles, after `transform`.
    pub fn area_of(&self, primitives: Range<u32>, transform: &DAffine3) -> f64 {
        use rayon::prelude::*;
        const BLOCK: u32 = 1 << 16;
        let (linear, end) = (transform.matrix3, primitives.end.min(self.triangle_count));
        let plain = linear == glam::DMat3::IDENTITY;
        let block_area = |block: u32| -> f64 {
            let start = primitives.start + block * BLOCK;
            let doubled = (start..start.saturating_add(BLOCK).min(end)).map(|triangle| {
                let [a, b, c] = self.primitive_positions(triangle);
                if plain { (b - a).cross(c - a) } else { (linear * (b - a)).cross(linear * (c - a)) }.length()
            });
            doubled.sum::<f64>() / 2.0
        };
        match end.saturating_sub(primitives.start).div_ceil(BLOCK) {
            0 | 1 => block_area(0),
            // Summed in order, so that the last digits don't depend on the threads.
            blocks => (0..blocks).into_par_iter().map(block_area).collect::<Vec<_>>().iter().sum(),
        }
    }

    /// The volume within after `transform`, or `None` if any of the surface is open. Seams and flipped
    /// faces make no difference, and pieces that overlap each count in full.
    /// The first call takes time in line with the number of faces.
    pub fn volume(&self, transform: &DAffine3) -> Option<f64> {
        Some(self.shells().volume? * transform.matrix3.determinant().abs())
    }

    /// 1 if a triangle looks out of a closed piece, -1 if it looks into one, and 0 if it repeats another.
    pub fn winding_of(&self, triangle: u32) -> Option<i8> {
        self.shells().windings[self.face_of(triangle)]
    }

    fn shells(&self) -> &Shells {
        self.shells.get_or_init(|| Box::new(Shells::of(self)))
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        (0..self.triangle_count).map(|triangle| self.primitive_positions(triangle))
    }

    /// The triangle with the most area, or the last of several such.
    pub fn largest_triangle(&self) -> Option<u32> {
        let size = |triangle| area_vector(self.primitive_positions(triangle)).length_squared();
        greatest_by(0..self.triangle_count, size)
    }

    /// A box turned to fit the geometry, since OBJ files bake rotations into their coordinates.
    /// The first call takes time in line with the number of positions.
    pub fn fitted_box(&self) -> Obb {
        **self.fitted_box.get_or_init(|| {
            let samples =
                [0, self.triangle_count.saturating_sub(1)].into_iter().filter(|_| self.triangle_count > 12);
            let frames = self.largest_triangle().into_iter().chain(samples);
            let frames = frames.map(|triangle| self.primitive_positions(triangle));
            Box::new(Obb::fit(&self.data().positions, self.bounds(), frames))
        })
    }

    /// Roughly how much memory the mesh holds, in bytes.
    pub fn byte_size(&self) -> usize {
        if !self.has_vertices() {
            return size_of::<Self>() + self.rest().byte_size();
        }
        let Form { data, triangles, strokes, .. } = self.form();
        let indices = |indices: &super::CornerIndices| match indices {
            super::CornerIndices::Own(list) => list.len(),
            _ => 0,
        };
        let words = data.corners.len()
            + indices(&data.corner_uvs)
            + indices(&data.corner_normals)
            + data.face_ends.len();
        size_of::<Self>()
            + words * 4
            + size_of_val(&data.positions[..])
            + size_of_val(&data.colors[..])
            + size_of_val(&data.uvs[..])
            + size_of_val(&data.normals[..])
            + data.all_attributes().map(|attribute| size_of_val(&attribute.array.values[..])).sum::<usize>()
            + self.posed.as_ref().map_or(0, |posed| posed.rest.byte_size())
            + size_of_val(&triangles[..])
            + size_of_val(&strokes[..]) * 2
    }
}

/// A pose follows from a node's components, so it makes no difference here.
impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.rest(), other.rest());
        std::ptr::eq(ours, theirs) || ours.data() == theirs.data()
    }
}

fn extend_parts(parts: &mut SmallVec<[Part; 1]>, primitive: Primitive, material: u32, end: u32) {
    match parts.last_mut() {
        Some(last) if last.primitive == primitive && last.material == material => last.range.end = end,
        last => {
            let start = last.map_or(0, |last| last.range.end);
            parts.push(Part { primitive, material, range: start..end });
        }
    }
}
