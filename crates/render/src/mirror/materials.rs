//! The materials in use. Their numbers lie side by side in a few buffers.

use std::sync::Arc;

use pluck_model::asset::{Factor, MapSlot, Material, Moment};
use pluck_scene::scene::Scene;
use rustc_hash::{FxHashMap, FxHashSet};

use super::material_maps::{MaterialMaps, SharedBindings};
use super::material_uniform::{Features, MaterialUniform};
use super::textures::{Textures, Thumbnail};
use crate::layouts::Layouts;
use crate::{DrawingProblem, Gpu};

const STRIDE: usize = size_of::<MaterialUniform>();
const MAX_PER_BUFFER: usize = 1024;

pub(crate) struct GpuMaterial {
    pub features: Features,
    pub maps: MaterialMaps,
    pub has_holes: bool,
    pub uses_vertex_alpha: bool,
    /// Whether anything shows through it.
    pub is_glass: bool,
    /// Whether it is glass that may have solid parts.
    pub is_partly_solid: bool,
    /// Whether it shifts or blurs what is behind it.
    pub refracts: bool,
    /// Keeps the address, which is the key, from being reused.
    source: Arc<Material>,
    /// What a clip makes of it, and at which moment.
    shown: Option<(Moment, Box<Material>)>,
}

impl GpuMaterial {
    fn new(source: Arc<Material>, shown: Option<(Moment, Box<Material>)>, textures: &mut Textures) -> Self {
        let material = shown.as_ref().map_or(&*source, |(_, shown)| shown);
        let features = Features::of(material);
        Self {
            features,
            maps: MaterialMaps::of(material, features, textures),
            has_holes: material.cutoff().is_some(),
            uses_vertex_alpha: material.uses_vertex_alpha(),
            is_glass: material.blends() || features.transmission,
            is_partly_solid: material.blends() && material.opacity >= 1.0 && !features.transmission,
            refracts: features.volume || (features.transmission && material.factor(Factor::Roughness) > 0.0),
            source,
            shown,
        }
    }

    fn uniform(&self) -> MaterialUniform {
        MaterialUniform::of(self.shown.as_ref().map_or(&self.source, |(_, shown)| shown))
    }
}

struct UniformBuffer {
    buffer: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
}

#[derive(Default)]
pub(crate) struct Materials {
    pub textures: Textures,
    /// Changes whenever a material looks different without the scene having changed.
    pub revision: u64,
    entries: Vec<Option<GpuMaterial>>,
    free: Vec<u32>,
    by_address: FxHashMap<usize, u32>,
    /// Those that the GPU doesn't have yet.
    unsent: Vec<u32>,
    /// Those with keyframes.
    animated: Vec<u32>,
    buffers: Vec<UniformBuffer>,
    per_buffer: usize,
    shared: SharedBindings,
}

impl Materials {
    pub fn new(gpu: &Gpu, texture_budget: usize) -> Self {
        let per_buffer = (gpu.page_bytes() / STRIDE).min(MAX_PER_BUFFER);
        Self { textures: Textures::new(texture_budget), per_buffer, ..Self::default() }
    }

    pub fn get(&self, index: u32) -> &GpuMaterial {
        self.entries[index as usize].as_ref().expect("a material is kept while a piece uses it")
    }

    /// Of its colour map, once that has come.
    pub(super) fn color_thumbnail(&self, index: u32) -> Option<&Thumbnail> {
        self.textures.thumbnail(self.get(index).maps.texture_of(MapSlot::Color)?)
    }

    pub fn has_glass(&self) -> bool {
        self.entries.iter().flatten().any(|material| material.is_glass)
    }

    pub fn len(&self) -> usize {
        self.by_address.len()
    }

    pub fn buffer_count(&self) -> usize {
        self.buffers.len()
    }

    /// Binds a material's numbers as group 1.
    pub fn bind(&self, pass: &mut wgpu::RenderPass, index: u32) {
        let (buffer, offset) = self.place_of(index);
        pass.set_bind_group(1, &buffer.bind_group, &[offset as u32]);
    }

    /// The buffer that holds a material's numbers, and where they start in it.
    fn place_of(&self, index: u32) -> (&UniformBuffer, usize) {
        (&self.buffers[index as usize / self.per_buffer], index as usize % self.per_buffer * STRIDE)
    }

    /// The number of `material`. A new one can be drawn after [`Self::upload`].
    pub fn index_of(&mut self, material: &Arc<Material>) -> u32 {
        let address = Arc::as_ptr(material).addr();
        if let Some(&index) = self.by_address.get(&address) {
            return index;
        }
        let index = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() as u32 - 1
        });
        self.entries[index as usize] = Some(GpuMaterial::new(material.clone(), None, &mut self.textures));
        self.animated.extend((!material.channels.is_empty()).then_some(index));
        self.by_address.insert(address, index);
        self.unsent.push(index);
        index
    }

    /// Gives those with keyframes their values at the moment that is shown.
    pub fn follow_clip(&mut self, scene: &Scene) {
        for &index in &self.animated {
            let Some(entry) = &mut self.entries[index as usize] else { continue };
            if entry.shown.as_ref().map(|&(moment, _)| moment) != scene.moment() {
                let shown = scene.moment().zip(scene.shown_material(&entry.source).map(Box::new));
                *entry = GpuMaterial::new(entry.source.clone(), shown, &mut self.textures);
                self.unsent.push(index);
                self.revision += 1;
            }
        }
    }

    /// Drops the materials that are not `in_use`, and the textures that only they used.
    pub fn sweep(&mut self, in_use: impl Iterator<Item = u32>) {
        let in_use: FxHashSet<_> = in_use.collect();
        for (_, index) in self.by_address.extract_if(|_, index| !in_use.contains(index)) {
            self.entries[index as usize] = None;
            self.free.push(index);
        }
        self.animated.retain(|index| in_use.contains(index));
        self.unsent.retain(|index| in_use.contains(index));
        self.textures
            .keep_only(&self.entries.iter().flatten().flat_map(|entry| entry.maps.textures()).collect());
    }

    /// Sends the new materials, and starts on their textures.
    pub fn upload(&mut self, gpu: &Gpu, layouts: &Layouts, problems: &mut Vec<DrawingProblem>) {
        self.textures.plan(gpu, problems);
        while self.buffers.len() * self.per_buffer < self.entries.len() {
            let buffer = gpu.buffer("materials", self.per_buffer * STRIDE, wgpu::BufferUsages::UNIFORM);
            let size = wgpu::BufferSize::new(STRIDE as u64);
            let one = wgpu::BufferBinding { buffer: &buffer, offset: 0, size };
            let bind_group = gpu.bind("materials", &layouts.material, [wgpu::BindingResource::Buffer(one)]);
            self.buffers.push(UniformBuffer { buffer, bind_group });
        }
        let mut unsent = std::mem::take(&mut self.unsent);
        unsent.sort_unstable();
        unsent.dedup();
        // Each write takes a staging buffer, so neighbours go together.
        for run in unsent.chunk_by(|&a, &b| b == a + 1 && !(b as usize).is_multiple_of(self.per_buffer)) {
            let uniforms: Vec<_> = run.iter().map(|&index| self.get(index).uniform()).collect();
            let (UniformBuffer { buffer, .. }, offset) = self.place_of(run[0]);
            gpu.queue.write_buffer(buffer, offset as u64, bytemuck::cast_slice(&uniforms));
        }
        for index in unsent {
            if let Some(material) = &mut self.entries[index as usize] {
                material.maps.bind(gpu, layouts, &self.textures, &mut self.shared);
            }
        }
    }

    /// Uploads the slices of textures that come within a moment.
    pub fn receive_textures(&mut self, gpu: &Gpu, layouts: &Layouts, problems: &mut Vec<DrawingProblem>) {
        if self.textures.receive(gpu, problems) {
            self.revision += 1;
            for material in self.entries.iter_mut().flatten() {
                material.maps.bind(gpu, layouts, &self.textures, &mut self.shared);
            }
        }
    }
}
