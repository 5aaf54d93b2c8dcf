//! What all pipelines have in common, and the store that builds each of them once for a device.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::JoinHandle;

use pluck_model::sync::lock;
use rustc_hash::FxHashMap;
use wgpu::{BlendComponent, BlendFactor, BlendState, CompareFunction, VertexBufferLayout};

use crate::Gpu;
use crate::stage::Stage;

pub(crate) const OVER: BlendState = BlendState::ALPHA_BLENDING;
pub(crate) const ADD: BlendState = {
    let add = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
    BlendState { color: add, alpha: add }
};

pub(crate) const COMMON: &str = include_str!("common.wgsl");
pub(crate) const SCREEN: &str = include_str!("screen.wgsl");

/// A render pipeline, less the settings that all of ours share.
pub(crate) struct PipelineSpec {
    /// WGSL.
    pub source: String,
    pub entry_points: (&'static str, &'static str),
    pub constants: Vec<(&'static str, f64)>,
    pub layouts: Vec<Option<wgpu::BindGroupLayout>>,
    pub vertices: Vec<VertexBufferLayout<'static>>,
    pub topology: wgpu::PrimitiveTopology,
    pub cull_mode: Option<wgpu::Face>,
    pub targets: Vec<wgpu::ColorTargetState>,
    pub depth_stencil: Option<wgpu::DepthStencilState>,
    pub samples: u32,
}

/// All renderers of a device share one. It isn't kept between runs, since desktop drivers do that themselves.
#[derive(Default)]
pub(crate) struct PipelineStore {
    modules: Mutex<FxHashMap<String, Arc<OnceLock<wgpu::ShaderModule>>>>,
    pipelines: Mutex<FxHashMap<u64, Arc<OnceLock<wgpu::RenderPipeline>>>>,
    builders: Mutex<Vec<JoinHandle<()>>>,
}

impl PipelineStore {
    pub fn len(&self) -> usize {
        lock(&self.pipelines).len()
    }

    pub fn is_building(&self) -> bool {
        let mut builders = lock(&self.builders);
        builders.retain(|builder| !builder.is_finished());
        !builders.is_empty()
    }

    pub fn wait(&self) -> bool {
        let builders = std::mem::take(&mut *lock(&self.builders));
        let had_any = !builders.is_empty();
        for builder in builders {
            _ = builder.join();
        }
        had_any
    }

    /// After an error, any of them may be invalid.
    pub fn clear(&self) {
        lock(&self.modules).clear();
        lock(&self.pipelines).clear();
    }
}

impl Stage<'_> {
    /// The pipeline that `key` stands for. If the stage doesn't wait for one that is new, another thread
    /// builds it, and the stage is no longer [complete](Self::is_complete).
    pub fn pipeline(
        &self,
        key: impl Hash,
        spec: impl FnOnce() -> PipelineSpec,
    ) -> Option<wgpu::RenderPipeline> {
        let mut hasher = DefaultHasher::new();
        (key, self.gpu.samples()).hash(&mut hasher);
        let (key, store) = (hasher.finish(), &self.gpu.pipelines);
        let known = lock(&store.pipelines).get(&key).cloned();
        let is_new = known.is_none();
        let slot = known.unwrap_or_else(|| lock(&store.pipelines).entry(key).or_default().clone());
        let Some(lacks_pipeline) = self.lacks_pipeline.filter(|_| slot.get().is_none()) else {
            return Some(slot.get_or_init(|| spec().build(self.gpu)).clone());
        };
        lacks_pipeline.store(true, Relaxed);
        if is_new {
            let (gpu, spec) = (self.gpu.clone(), spec());
            lock(&store.builders).push(std::thread::spawn(move || _ = slot.get_or_init(|| spec.build(&gpu))));
        }
        None
    }

    /// Whether all that was recorded had its pipeline. If not, it must not be submitted.
    pub fn is_complete(&self) -> bool {
        self.lacks_pipeline.is_none_or(|lacks| !lacks.load(Relaxed))
    }
}

/// The values of a shader's overrides.
pub(crate) fn constants(switches: &[(&'static str, bool)]) -> Vec<(&'static str, f64)> {
    switches.iter().map(|&(name, is_on)| (name, f64::from(is_on))).collect()
}

impl PipelineSpec {
    /// Triangles without vertex buffers, blended over a picture whatever its depth. `sources` make one module.
    pub fn new(gpu: &Gpu, sources: &[&str], entry_points: (&'static str, &'static str)) -> Self {
        Self {
            source: sources.concat(),
            entry_points,
            constants: Vec::new(),
            layouts: Vec::new(),
            vertices: Vec::new(),
            cull_mode: None,
            topology: wgpu::PrimitiveTopology::TriangleList,
            targets: vec![wgpu::ColorTargetState { blend: Some(OVER), ..crate::targets::COLOR.into() }],
            depth_stencil: Some(depth_test(gpu, CompareFunction::Always, false)),
            samples: gpu.samples(),
        }
    }

    /// With these layouts for its bind groups, from group 0.
    pub fn binding(self, layouts: &[Option<&wgpu::BindGroupLayout>]) -> Self {
        Self { layouts: layouts.iter().map(|layout| layout.cloned()).collect(), ..self }
    }

    fn build(self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let label = Some(self.entry_points.1);
        let module = lock(&gpu.pipelines.modules).entry(self.source.clone()).or_default().clone();
        let source = wgpu::ShaderSource::Wgsl(self.source.into());
        let module = module
            .get_or_init(|| gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }));
        let layouts: Vec<_> = self.layouts.iter().map(Option::as_ref).collect();
        let layout =
            wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &layouts, immediate_size: 0 };
        let compilation_options =
            wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() };
        let buffers: Vec<_> = self.vertices.into_iter().map(Some).collect();
        let targets: Vec<_> = self.targets.into_iter().map(Some).collect();
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.entry_points.0),
                compilation_options: compilation_options.clone(),
                buffers: &buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(self.entry_points.1),
                compilation_options,
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState {
                topology: self.topology,
                cull_mode: self.cull_mode,
                ..Default::default()
            },
            depth_stencil: self.depth_stencil,
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A buffer with one `T` for each vertex or instance.
pub(crate) fn buffer_of<T>(
    step_mode: wgpu::VertexStepMode,
    attributes: &[wgpu::VertexAttribute],
) -> VertexBufferLayout<'_> {
    VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes }
}

/// Depth is reversed, so this passes what is at least as near as what was drawn before.
pub(crate) const IN_FRONT: CompareFunction = CompareFunction::GreaterEqual;

pub(crate) fn depth_test(gpu: &Gpu, compare: CompareFunction, write: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: gpu.depth_format,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// The same stencil rule for both sides of a triangle.
pub(crate) fn stencil_rule(face: wgpu::StencilFaceState) -> wgpu::StencilState {
    wgpu::StencilState { front: face, back: face, read_mask: 0xff, write_mask: 0xff }
}

/// Passes where the reference compares so with the stencil, at any depth, and changes neither.
pub(crate) fn stencil_test(gpu: &Gpu, compare: CompareFunction) -> wgpu::DepthStencilState {
    let stencil = stencil_rule(wgpu::StencilFaceState { compare, ..wgpu::StencilFaceState::IGNORE });
    wgpu::DepthStencilState { stencil, ..depth_test(gpu, CompareFunction::Always, false) }
}
