//! Line lists and tinted triangles: boxes, wireframes and other markers.
//!
//! A vertex names a slot of the object table, so an object's markers move with it at no cost.

use glam::{DVec3, Vec3};
use pluck_model::geometry::Aabb;
use rustc_hash::FxHashMap;
use wgpu::{CompareFunction, PrimitiveTopology};

use super::pipeline::{COMMON, IN_FRONT, PipelineSpec, buffer_of, depth_test};
use crate::Gpu;
use crate::mirror::{Mirror, Object};
use crate::stage::Stage;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Vertex {
    position: [f32; 3],
    slot: u32,
    color: [u8; 4],
    /// Moves the vertex this way, by a fixed length on the screen. If the last number is set, the
    /// first two are rather a shift on the screen, in eighths of a point.
    whisker: [i8; 4],
}

/// Where markers are, and their colour.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    /// An object's slot, or 0 for the world.
    pub slot: u32,
    /// What the slot's transform takes as zero: the centre of the mesh, or the mirror's origin.
    pub center: DVec3,
    pub color: [u8; 4],
}

impl Pen {
    pub fn on_object(slot: u32, object: &Object, color: [u8; 4]) -> Self {
        Self { slot, center: object.center, color }
    }

    pub fn in_world(mirror: &Mirror, color: [u8; 4]) -> Self {
        Self { slot: 0, center: mirror.origin, color }
    }
}

/// Markers of one topology, split over as many buffers as they need.
pub(crate) struct Sketch {
    gpu: Gpu,
    topology: PrimitiveTopology,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    uploaded: Vec<Batch>,
    limit: usize,
}

struct Batch {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
}

impl Sketch {
    pub fn new(gpu: &Gpu, topology: PrimitiveTopology) -> Self {
        let limit = (gpu.page_bytes() / 2).min(16 << 20) / size_of::<Vertex>();
        Self {
            gpu: gpu.clone(),
            topology,
            vertices: Vec::new(),
            indices: Vec::new(),
            uploaded: Vec::new(),
            limit,
        }
    }

    /// Adds a small shape, whose `indices` count from its first point.
    pub fn shape(&mut self, pen: Pen, points: &[DVec3], indices: &[u32]) {
        if self.vertices.len() > self.limit || self.indices.len() > 4 * self.limit {
            self.upload();
        }
        let first = self.vertices.len() as u32;
        self.indices.extend(indices.iter().map(|index| first + index));
        self.vertices.extend(points.iter().map(|&point| Vertex {
            position: (point - pen.center).as_vec3().to_array(),
            slot: pen.slot,
            color: pen.color,
            whisker: [0; 4],
        }));
    }

    pub fn line(&mut self, pen: Pen, from: DVec3, to: DVec3) {
        self.shape(pen, &[from, to], &[0, 1]);
    }

    /// Three lines side by side, since not every adapter draws wide ones.
    pub fn bold_line(&mut self, pen: Pen, [from, to]: [DVec3; 2]) {
        self.shape(pen, &[from, to, from, to, from, to], &[0, 1, 2, 3, 4, 5]);
        self.shift_newest(&[[-5, -3], [-5, -3], [5, -3], [5, -3], [0, 6], [0, 6]]);
    }

    /// A square of two triangles that is `size` points wide on the screen.
    pub fn dot(&mut self, pen: Pen, point: DVec3, size: f64) {
        let half = (size * 4.0) as i8;
        self.shape(pen, &[point; 4], &[0, 1, 2, 0, 2, 3]);
        self.shift_newest(&[[-half, -half], [half, -half], [half, half], [-half, half]]);
    }

    fn shift_newest(&mut self, shifts: &[[i8; 2]]) {
        let first = self.vertices.len() - shifts.len();
        for (vertex, &[right, up]) in self.vertices[first..].iter_mut().zip(shifts) {
            vertex.whisker = [right, up, 0, 127];
        }
    }

    /// Lines or triangles between `positions`, which share their vertices.
    pub fn indexed<const CORNERS: usize>(
        &mut self,
        pen: Pen,
        positions: &[DVec3],
        primitives: &[[u32; CORNERS]],
    ) {
        for some in primitives.chunks(self.limit / 4) {
            let (mut points, mut numbers) = (Vec::new(), FxHashMap::default());
            let mut number = |&position: &u32| {
                *numbers.entry(position).or_insert_with(|| {
                    points.push(positions[position as usize]);
                    points.len() as u32 - 1
                })
            };
            let indices: Vec<_> = some.as_flattened().iter().map(&mut number).collect();
            self.shape(pen, &points, &indices);
        }
    }

    pub fn box_edges(&mut self, pen: Pen, corners: [DVec3; 8]) {
        self.shape(pen, &corners, Aabb::EDGES.map(|ends| ends.map(|end| end as u32)).as_flattened());
    }

    /// A short line from `point` along a unit `direction`, as long on the screen at any distance.
    pub fn whisker(&mut self, pen: Pen, point: DVec3, direction: Vec3) {
        self.line(pen, point, point);
        if let Some(tip) = self.vertices.last_mut() {
            tip.whisker = direction.extend(0.0).to_array().map(|value| (value * 127.0) as i8);
        }
    }

    pub fn finish(mut self) -> Self {
        self.upload();
        Self { vertices: Vec::new(), indices: Vec::new(), ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.uploaded.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.uploaded.iter().map(|batch| (batch.vertices.size() + batch.indices.size()) as usize).sum()
    }

    fn upload(&mut self) {
        if !self.indices.is_empty() {
            let (vertices, indices) =
                (bytemuck::cast_slice(&self.vertices), bytemuck::cast_slice(&self.indices));
            self.uploaded.push(Batch {
                vertices: self.gpu.buffer_with("marker vertices", vertices, wgpu::BufferUsages::VERTEX),
                indices: self.gpu.buffer_with("marker indices", indices, wgpu::BufferUsages::INDEX),
                index_count: self.indices.len() as u32,
            });
        }
        self.vertices.clear();
        self.indices.clear();
    }
}

/// Which parts of a sketch show.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum DepthMode {
    /// What is in front of the scene.
    InFront,
    /// The part in front of the scene, less what the section plane cuts away.
    InFrontAndCut,
    /// What is behind the scene, faintly.
    Behind,
    /// The part behind the scene, faintly, less what the section plane cuts away.
    BehindAndCut,
    /// All of it.
    Everywhere,
}

pub(crate) fn draw(pass: &mut wgpu::RenderPass, stage: &Stage, sketch: &Sketch, depth_mode: DepthMode) {
    for Batch { vertices, indices, index_count } in &sketch.uploaded {
        let key = ("lines", sketch.topology, depth_mode);
        let Some(pipeline) = stage.pipeline(key, || spec(stage, sketch.topology, depth_mode)) else { return };
        pass.set_pipeline(&pipeline);
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..*index_count, 0, 0..1);
    }
}

fn spec(
    &Stage { gpu, layouts, .. }: &Stage,
    topology: PrimitiveTopology,
    depth_mode: DepthMode,
) -> PipelineSpec {
    const ATTRIBUTES: [wgpu::VertexAttribute; 4] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Unorm8x4, 3 => Snorm8x4];
    let (compare, opacity) = match depth_mode {
        DepthMode::InFront | DepthMode::InFrontAndCut => (IN_FRONT, 1.0),
        DepthMode::Behind => (CompareFunction::Less, 0.3),
        DepthMode::BehindAndCut => (CompareFunction::Less, 0.06),
        DepthMode::Everywhere => (CompareFunction::Always, 1.0),
    };
    let is_cut = matches!(depth_mode, DepthMode::InFrontAndCut | DepthMode::BehindAndCut);
    PipelineSpec {
        constants: vec![("OPACITY", opacity), ("SECTION", f64::from(is_cut))],
        vertices: vec![buffer_of::<Vertex>(wgpu::VertexStepMode::Vertex, &ATTRIBUTES)],
        topology,
        depth_stencil: Some(depth_test(gpu, compare, false)),
        ..PipelineSpec::new(gpu, &[COMMON, include_str!("lines.wgsl")], ("line_vertex", "line_fragment"))
            .binding(&[Some(&layouts.view)])
    }
}
