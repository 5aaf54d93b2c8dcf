//! The textures that passes draw into, and the limits that keep them within about 550 MB.
//!
//! With glass and a selection, a pixel takes 81 bytes, and 157 with multisampling. So a large picture
//! does without samples, and draws its glass in bands.

use std::sync::Mutex;

use glam::{IVec2, UVec2};
use pluck_model::camera::PixelRect;
use pluck_model::sync::lock;
use rustc_hash::FxHashMap;
use wgpu::{LoadOp, TextureFormat, TextureUsages, TextureView};

use crate::Gpu;

/// Gamma-encoded and multiplied by alpha, which egui takes as it is.
pub(crate) const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
/// Linear light.
pub(crate) const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const ID: TextureFormat = TextureFormat::R32Uint;
/// For shadows and glass, which need no stencil.
pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(crate) const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::TRANSPARENT);

/// In pixels. This takes in the viewport of a window of 2560 x 1440.
pub(crate) const MOST_MULTISAMPLED: u64 = 2_800_000;
/// A picture of more pixels has its glass drawn in bands of about `BAND` pixels.
const MOST_UNBANDED: u64 = 2048 * 2048;
const BAND: u64 = 1_000_000;

/// A picture's textures. Each is made when it is first asked for, so a scene pays for what it uses.
pub(crate) struct Targets {
    pub size: UVec2,
    gpu: Gpu,
    made: Mutex<FxHashMap<Target, TextureView>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    /// The solid surfaces in linear light, with their samples.
    Scene,
    /// The slot of the object at each of those samples, as a colour: integers can't always have samples.
    Slots,
    DepthAndStencil,
    /// That depth as plain numbers, one a pixel.
    SolidDepths,
    /// What the CPU has drawn of a draft.
    Splats,
    Occlusion,
    /// The depths of one layer of glass. Layers take turns with 0 and 1.
    PeelDepths(u8),
    LayerLight,
    LayerOpticalDepth,
    GlassLight,
    GlassOpticalDepth,
    Refraction,
    /// The solid surfaces with smaller copies, for glass to blur.
    Backdrop,
    /// What overlays draw into before it is resolved, when multisampling.
    Samples,
    /// The finished scene, kept so that overlays can change without it being drawn again.
    Shaded,
    /// The picture with the selection on it.
    Selected,
    /// The mask of an outline. Before that, it holds the occlusion that is yet to be blurred.
    Mask,
    Unfiltered,
    Output,
}

pub(crate) fn pixels_in(size: UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

impl Target {
    fn is_of_glass(self) -> bool {
        use Target::*;
        matches!(
            self,
            PeelDepths(_) | LayerLight | LayerOpticalDepth | GlassLight | GlassOpticalDepth | Refraction
        )
    }

    pub fn format(self, gpu: &Gpu) -> TextureFormat {
        use Target::*;
        match self {
            DepthAndStencil => gpu.depth_format,
            PeelDepths(_) => DEPTH,
            // This holds the bits of floats, since not every OpenGL driver can draw 32-bit ones.
            SolidDepths => TextureFormat::R32Uint,
            Splats => TextureFormat::Rgba32Uint,
            Occlusion => TextureFormat::R8Unorm,
            Scene | LayerLight | LayerOpticalDepth | GlassLight | GlassOpticalDepth | Refraction
            | Backdrop => HDR,
            Slots | Samples | Shaded | Selected | Mask | Unfiltered | Output => COLOR,
        }
    }
}

impl Targets {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        Self { size, gpu: gpu.clone(), made: Mutex::default() }
    }

    pub fn suits(&self, gpu: &Gpu, size: UVec2) -> bool {
        self.size == size && self.gpu.samples() == gpu.samples()
    }

    pub fn whole(&self) -> PixelRect {
        PixelRect { min: IVec2::ZERO, max: self.size.as_ivec2() - 1 }
    }

    /// The parts of the picture whose glass is drawn at one time.
    pub fn bands_of_glass(&self) -> Vec<PixelRect> {
        self.bands_of(if pixels_in(self.size) > MOST_UNBANDED { BAND } else { u64::MAX })
    }

    /// Runs of rows that have about that many pixels, or fewer. None is higher than the first.
    pub fn bands_of(&self, pixels: u64) -> Vec<PixelRect> {
        let (last, count) = (self.whole().max, pixels_in(self.size).div_ceil(pixels));
        let height = self.size.y.div_ceil(count as u32).next_multiple_of(16) as i32;
        let band =
            |top| PixelRect { min: IVec2::new(0, top), max: last.with_y(last.y.min(top + height - 1)) };
        (0..=last.y).step_by(height as usize).map(band).collect()
    }

    /// The memory that those take which have been made. Depth with a stencil counts as 8 bytes, as on most cards.
    pub fn bytes(&self) -> usize {
        let bytes = |view: &TextureView| {
            let texture = view.texture();
            let texels = pixels_in(size_of_texture(texture)) as usize * texture.sample_count() as usize;
            texels * texture.format().block_copy_size(None).unwrap_or(8) as usize
        };
        lock(&self.made).values().map(bytes).sum()
    }

    pub fn get(&self, target: Target) -> TextureView {
        let mut made = lock(&self.made);
        made.entry(target).or_insert_with(|| self.make(target)).clone()
    }

    fn make(&self, target: Target) -> TextureView {
        let (gpu, label) = (&self.gpu, format!("{target:?}"));
        let mut descriptor = attachment_descriptor(&label, self.size, target.format(gpu));
        if matches!(target, Target::Scene | Target::Slots | Target::DepthAndStencil | Target::Samples) {
            descriptor.sample_count = gpu.samples();
        }
        if target.is_of_glass() {
            descriptor.size.height = self.bands_of_glass()[0].size().y;
        }
        if target == Target::Backdrop {
            descriptor.mip_level_count = self.size.max_element().ilog2() + 1;
        }
        if target == Target::Splats {
            descriptor.usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        }
        if matches!(target, Target::Shaded | Target::Selected | Target::Output) {
            descriptor.usage |= TextureUsages::COPY_SRC;
        }
        gpu.texture(descriptor).create_view(&Default::default())
    }

    /// A pass over a finished picture, with the scene's depth. It clears the target and the stencil, or goes on
    /// with them. With multisampling, only what the pass before has drawn is there to go on with.
    pub fn overlay_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        label: &str,
        target: Target,
        clears: bool,
    ) -> wgpu::RenderPass<'a> {
        let (load, stencil) = if clears { (CLEAR, LoadOp::Clear(0)) } else { (LoadOp::Load, LoadOp::Load) };
        let (color, depth) = (self.get(target), self.get(Target::DepthAndStencil));
        let samples = (self.gpu.samples() > 1).then(|| self.get(Target::Samples));
        let mut attachment = color_attachment(samples.as_ref().unwrap_or(&color), load);
        attachment.resolve_target = samples.is_some().then_some(&color);
        begin_pass_with(encoder, label, [attachment], Some((&depth, LoadOp::Load)), stencil)
    }
}

pub(crate) fn attachment(gpu: &Gpu, label: &str, size: UVec2, format: TextureFormat) -> TextureView {
    let mut descriptor = attachment_descriptor(label, size, format);
    if !format.is_depth_stencil_format() {
        descriptor.usage |= TextureUsages::COPY_SRC;
    }
    gpu.texture(descriptor).create_view(&Default::default())
}

fn attachment_descriptor(label: &str, size: UVec2, format: TextureFormat) -> wgpu::TextureDescriptor<'_> {
    texture_descriptor(label, size, format, TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING)
}

pub(crate) fn texture_descriptor(
    label: &str,
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

pub(crate) fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

pub(crate) fn size_of_texture(texture: &wgpu::Texture) -> UVec2 {
    UVec2::new(texture.width(), texture.height())
}

pub(crate) fn color_attachment(
    view: &TextureView,
    load: LoadOp<wgpu::Color>,
) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

/// Begins a pass. The stencil, if there is one, starts at zero.
pub(crate) fn begin_pass<'a, const N: usize>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    colors: [wgpu::RenderPassColorAttachment; N],
    depth: Option<(&TextureView, LoadOp<f32>)>,
) -> wgpu::RenderPass<'a> {
    begin_pass_with(encoder, label, colors, depth, LoadOp::Clear(0))
}

/// For one of many passes in a row: on a software adapter, each clearing of the stencil takes milliseconds.
pub(crate) fn begin_pass_with<'a, const N: usize>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    colors: [wgpu::RenderPassColorAttachment; N],
    depth: Option<(&TextureView, LoadOp<f32>)>,
    stencil: LoadOp<u32>,
) -> wgpu::RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &colors.map(Some),
        depth_stencil_attachment: depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store }),
            stencil_ops: (view.texture().format().has_stencil_aspect())
                .then_some(wgpu::Operations { load: stencil, store }),
        }),
        ..Default::default()
    })
}

pub(crate) fn scissor(pass: &mut wgpu::RenderPass, area: PixelRect) {
    pass.set_scissor_rect(area.min.x as u32, area.min.y as u32, area.size().x, area.size().y);
}
