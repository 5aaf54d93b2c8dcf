//! What stays on the GPU from call to call, and bringing it up to date.

use std::sync::atomic::AtomicBool;

use pluck_model::camera::{PixelRect, UpAxis, View};
use pluck_scene::pick::Picker;
use pluck_scene::scene::Scene;

use crate::globals::Globals;
use crate::layouts::Layouts;
use crate::mirror::{CutBuffers, Lod, Mirror, Upload};
use crate::stage::Stage;
use crate::{Antialiasing, Frame, Gpu};

pub(crate) struct Resident {
    pub layouts: Layouts,
    pub mirror: Mirror,
    pub lod: Lod,
    cut: Option<CutBuffers>,
    gpu: Gpu,
    /// The same device, for pictures without multisampling.
    filtering_gpu: Gpu,
    lacks_pipeline: AtomicBool,
    globals: wgpu::Buffer,
    written: Option<Globals>,
    /// With the table that it binds.
    view_bindings: Option<(wgpu::TextureView, wgpu::BindGroup)>,
}

/// What a call is about.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub scene: &'a Scene,
    pub view: &'a View,
    pub area: PixelRect,
    pub up: UpAxis,
    /// Whether it may draw levels of detail.
    pub needs_lod: bool,
    pub upload: Upload,
    /// The frame that it draws, if it draws one.
    pub frame: Option<&'a Frame>,
    pub may_multisample: bool,
    pub waits_for_pipelines: bool,
}

impl<'a> Subject<'a> {
    /// The whole view, and all of the scene's own geometry.
    pub fn new(scene: &'a Scene, view: &'a View, up: UpAxis) -> Self {
        Self {
            scene,
            view,
            area: view.rect(),
            up,
            needs_lod: false,
            upload: Upload::AtOnce,
            frame: None,
            may_multisample: true,
            waits_for_pipelines: true,
        }
    }
}

/// What a call does about textures that are still being decoded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TextureWait {
    Skip,
    TakeWhatIsReady,
    UntilLoaded,
}

impl Resident {
    pub fn new(gpu: &Gpu, texture_budget: usize) -> Self {
        Self {
            layouts: Layouts::new(gpu),
            mirror: Mirror::new(gpu, texture_budget),
            lod: Lod::default(),
            cut: None,
            gpu: gpu.clone(),
            filtering_gpu: gpu.clone().with_antialiasing(Antialiasing::Filter),
            lacks_pipeline: AtomicBool::new(false),
            globals: gpu.buffer("globals", size_of::<Globals>(), wgpu::BufferUsages::UNIFORM),
            written: None,
            view_bindings: None,
        }
    }

    pub fn update(
        &mut self,
        Subject { scene, view, area, up, needs_lod, upload, frame, .. }: Subject,
        wait: TextureWait,
    ) {
        *self.lacks_pipeline.get_mut() = false;
        let (gpu, mirror) = (&self.gpu, &mut self.mirror);
        if let Some(frame) = frame {
            mirror.set_painted(gpu, scene, frame.colors.as_ref());
        }
        mirror.sync(gpu, &self.layouts, scene, view, upload);
        if let Some(frame) = frame {
            mirror.set_colors(gpu, frame.colors.as_ref());
        }
        while wait != TextureWait::Skip && mirror.materials.textures.is_loading() {
            mirror.materials.receive_textures(gpu, &self.layouts, &mut mirror.problems);
            if wait == TextureWait::TakeWhatIsReady {
                break;
            }
            // Staging memory is freed only once its submission is done.
            gpu.queue.submit([]);
            if gpu.poll(wgpu::PollType::wait_indefinitely()).is_err() {
                break;
            }
        }

        if needs_lod {
            self.lod.sync(gpu, mirror);
        }
        let old = self.cut.take();
        self.cut = view.cut().map(|cut| CutBuffers::updated(old, gpu, mirror, scene, cut));
        let projected =
            if gpu.has_coarse_depth { Picker::new(scene, view).with_near_plane_moved_out() } else { *view };
        let globals = Globals::new(&projected, area, mirror.origin, up);
        if self.written.replace(globals) != Some(globals) {
            gpu.queue.write_buffer(&self.globals, 0, bytemuck::bytes_of(&globals));
        }
        let table = mirror.table();
        if self.view_bindings.as_ref().is_none_or(|(bound, _)| bound != table) {
            self.view_bindings = Some((table.clone(), self.layouts.bind_view(gpu, &self.globals, table)));
        }
    }

    pub fn stage<'a>(
        &'a self,
        Subject { scene, view, area, may_multisample, waits_for_pipelines, .. }: Subject<'a>,
    ) -> Stage<'a> {
        let (_, view_bindings) = self.view_bindings.as_ref().expect("the update comes first");
        Stage {
            gpu: if may_multisample { &self.gpu } else { &self.filtering_gpu },
            lacks_pipeline: (!waits_for_pipelines).then_some(&self.lacks_pipeline),
            layouts: &self.layouts,
            scene,
            view,
            area,
            mirror: &self.mirror,
            lod: &self.lod,
            cut: self.cut.as_ref(),
            view_bindings,
        }
    }
}
