use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use glam::UVec2;
use wgpu::{BindGroupEntry, BufferUsages, TexelCopyTextureInfo, Texture, TextureFormat, TextureUsages};

use crate::adapters::{self, AdapterSearch};
use crate::errors::{Errors, GpuError};
use crate::passes::pipeline::PipelineStore;
use crate::targets::{extent, texture_descriptor};

/// A device, set up the same way for the window, the command line and the tests. Cheap to clone.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) depth_format: TextureFormat,
    pub(crate) antialiasing: Antialiasing,
    pub(crate) is_software: bool,
    /// A software adapter's anisotropic filter takes minutes.
    pub(crate) filters_anisotropically: bool,
    /// Whether depth has only 24 bits, evenly spread, so that the near plane must be far out.
    pub(crate) has_coarse_depth: bool,
    is_opengl: bool,
    name: String,
    pub(crate) errors: Arc<Errors>,
    pub(crate) pipelines: Arc<PipelineStore>,
    /// In primitives.
    pub(crate) largest_submission: Arc<AtomicUsize>,
}

/// How edges are smoothed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Antialiasing {
    /// Four samples a pixel: the default on graphics hardware, as far as the memory for a picture allows.
    Multisample,
    /// A filter over the finished picture: the default on software adapters, where samples are dear.
    Filter,
}

impl Gpu {
    /// Opens the best adapter that works, without a window. `WGPU_BACKEND` chooses the backend.
    pub fn headless() -> Result<Self, GpuError> {
        Self::headless_from(&mut AdapterSearch::default())
    }

    /// A device without a window. Afterwards `search` can tell what failed on the way.
    pub fn headless_from(search: &mut AdapterSearch) -> Result<Self, GpuError> {
        let (adapter, device, queue) = first_device(search)?;
        Ok(Self::new(&adapter, device, queue))
    }

    /// The adapter that [`Self::headless`] uses.
    pub fn headless_adapter() -> Result<wgpu::Adapter, GpuError> {
        first_device(&mut AdapterSearch::default()).map(|(adapter, ..)| adapter)
    }

    /// What to ask of an adapter for a device that [`Self::new`] will get.
    pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        let mut features = wgpu::Features::DEPTH32FLOAT_STENCIL8;
        // Its memory is the CPU's, so a staging copy would only double it.
        features.set(wgpu::Features::MAPPABLE_PRIMARY_BUFFERS, counts_as_software(&adapter.get_info()));
        wgpu::DeviceDescriptor {
            label: Some("pluck"),
            required_features: adapter.features() & features,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }
    }

    /// Adopts a device. From now on its errors don't panic, but show in [`Self::failure`].
    pub fn new(adapter: &wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let errors = Errors::of(&device);
        let depth_format = if device.features().contains(wgpu::Features::DEPTH32FLOAT_STENCIL8) {
            TextureFormat::Depth32FloatStencil8
        } else {
            TextureFormat::Depth24PlusStencil8
        };
        let info = adapter.get_info();
        let is_software = counts_as_software(&info);
        // wgpu's OpenGL backend can't read a texture's samples one by one, which resolving needs.
        let is_opengl = info.backend == wgpu::Backend::Gl;
        let antialiasing =
            if is_software || is_opengl { Antialiasing::Filter } else { Antialiasing::Multisample };
        // OpenGL takes depth from -1 to 1, which throws away the digits that reversing it would gain.
        let has_coarse_depth = is_opengl || depth_format != TextureFormat::Depth32FloatStencil8;
        Self {
            device,
            queue,
            depth_format,
            has_coarse_depth,
            antialiasing,
            is_software,
            filters_anisotropically: info.device_type != wgpu::DeviceType::Cpu,
            pipelines: Arc::default(),
            largest_submission: Arc::default(),
            is_opengl,
            name: adapters::name_of(&info),
            errors,
        }
    }

    /// The same device with another way of smoothing edges. OpenGL always uses the filter.
    pub fn with_antialiasing(self, antialiasing: Antialiasing) -> Self {
        if self.is_opengl { self } else { Self { antialiasing, ..self } }
    }

    /// The adapter and backend, for people to read.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// The longest side of a picture or a texture, in pixels.
    pub fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Whether it draws on the CPU, and so slowly.
    pub fn is_software(&self) -> bool {
        self.is_software
    }

    /// Whether a second thread may use it. wgpu's OpenGL backend panics when one waits long for another.
    pub fn allows_threads(&self) -> bool {
        !self.is_opengl
    }

    /// Blocks until no other thread is building a pipeline, and returns whether one was. A driver may not
    /// survive an exit before that.
    pub fn wait_for_pipelines(&self) -> bool {
        self.pipelines.wait()
    }

    pub(crate) fn samples(&self) -> u32 {
        if self.antialiasing == Antialiasing::Multisample { 4 } else { 1 }
    }

    /// The size at which data is split over several buffers.
    pub(crate) fn page_bytes(&self) -> usize {
        self.device.limits().max_buffer_size.min(128 << 20) as usize
    }

    pub(crate) fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub(crate) fn buffer(&self, label: &str, bytes: usize, usage: BufferUsages) -> wgpu::Buffer {
        self.create_buffer(label, bytes, usage | BufferUsages::COPY_DST, false)
    }

    /// One that is written through its mapping, and then unmapped. Only some adapters can do without staging.
    pub(crate) fn mapped_buffer(&self, label: &str, bytes: usize, mut usage: BufferUsages) -> wgpu::Buffer {
        let is_direct = self.device.features().contains(wgpu::Features::MAPPABLE_PRIMARY_BUFFERS);
        usage.set(BufferUsages::MAP_WRITE, is_direct);
        self.create_buffer(label, bytes, usage, true)
    }

    fn create_buffer(&self, label: &str, bytes: usize, usage: BufferUsages, is_mapped: bool) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: if self.errors.is_failure_due() { 1 << 62 } else { bytes.max(4) as u64 },
            usage,
            mapped_at_creation: is_mapped,
        })
    }

    pub(crate) fn buffer_with(&self, label: &str, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(label, contents.len(), usage);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    pub(crate) fn uniform(&self, label: &str, value: &impl bytemuck::NoUninit) -> wgpu::Buffer {
        self.buffer_with(label, bytemuck::bytes_of(value), BufferUsages::UNIFORM)
    }

    pub(crate) fn texture(&self, mut descriptor: wgpu::TextureDescriptor) -> Texture {
        if self.errors.is_failure_due() {
            descriptor.usage = TextureUsages::empty();
        }
        self.device.create_texture(&descriptor)
    }

    /// A texture that the CPU writes and shaders read.
    pub(crate) fn data_texture(
        &self,
        label: &str,
        size: UVec2,
        format: TextureFormat,
        levels: u32,
    ) -> Texture {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let descriptor = texture_descriptor(label, size, format, usage);
        self.texture(wgpu::TextureDescriptor { mip_level_count: levels, ..descriptor })
    }

    /// Writes whole rows of one level, from row `top` down.
    pub(crate) fn write_rows<T: bytemuck::Pod>(&self, texture: &Texture, level: u32, top: u32, texels: &[T]) {
        let width = (texture.width() >> level).max(1) as usize;
        let band_rows = (self.page_bytes() / (width * size_of::<T>()).next_multiple_of(256)).max(1);
        for (band, y) in texels.chunks(band_rows * width).zip((top..).step_by(band_rows)) {
            self.write_texels(texels_from(texture, level, UVec2::new(0, y)), width, band);
        }
    }

    /// Writes a rectangle of this width.
    pub(crate) fn write_texels<T: bytemuck::Pod>(
        &self,
        to: TexelCopyTextureInfo,
        width: usize,
        texels: &[T],
    ) {
        let size = extent(UVec2::new(width as u32, (texels.len() / width) as u32));
        self.queue.write_texture(to, bytemuck::cast_slice(texels), rows_of(width * size_of::<T>()), size);
    }

    /// Binds `resources` in order, from binding 0.
    pub(crate) fn bind<'a>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries =
            resources.into_iter().zip(0..).map(|(resource, binding)| BindGroupEntry { binding, resource });
        let entries = &entries.collect::<Vec<_>>();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries })
    }
}

/// Where a copy to or from one level of a texture starts.
pub(crate) fn texels_from(texture: &Texture, mip_level: u32, corner: UVec2) -> TexelCopyTextureInfo<'_> {
    let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
    TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() }
}

/// Texels in a buffer, in rows of this many bytes.
pub(crate) fn rows_of(bytes: usize) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(bytes as u32), ..Default::default() }
}

/// `PLUCK_AS_HARDWARE` has a software adapter take a graphics card's path, so that tests can.
fn counts_as_software(info: &wgpu::AdapterInfo) -> bool {
    info.device_type == wgpu::DeviceType::Cpu && std::env::var_os("PLUCK_AS_HARDWARE").is_none()
}

fn first_device(search: &mut AdapterSearch) -> Result<(wgpu::Adapter, wgpu::Device, wgpu::Queue), GpuError> {
    loop {
        let backends = search.backends()?;
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends = backends;
        let adapters = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
        let Some(adapter) = search.choose(adapters) else {
            search.note_failure("there is no adapter");
            continue;
        };
        match pollster::block_on(adapter.request_device(&Gpu::device_descriptor(&adapter))) {
            Ok((device, queue)) => return Ok((adapter, device, queue)),
            Err(error) => search.note_failure(error),
        }
    }
}
