mod drafts;

use std::borrow::Cow;
use std::sync::Arc;

use glam::{IVec2, UVec2};
use pluck_mesh::ops::Solid;
use pluck_model::asset::Shape;
use pluck_model::camera::{Camera, PixelRect, UpAxis, View};
use pluck_model::model::{Model, Node};
use pluck_scene::document::Document;
use pluck_scene::scene::Scene;

use crate::color::unpremultiply;
use crate::detail::scaled;
use crate::mirror::{DEFAULT_TEXTURE_BUDGET, Upload};
use crate::pick::{StencilPass, render_ids};
use crate::picture::{Effort, Painter, Picture};
use crate::resident::{Resident, Subject, TextureWait};
use crate::stage::Stage;
use crate::targets::{COLOR, MOST_MULTISAMPLED, pixels_in, texture_descriptor};
use crate::{DrawingProblem, Frame, Gpu, GpuError, IdImage, Overlays, Pending, Picked, Work};

/// After this many failures in a row, the renderer does without effects. It has given up multisampling
/// by then, and with each further failure a window's picture gets half the pixels.
const FAILURES_BEFORE_SAVING: u32 = 3;
/// After this many, it stops asking for another try. It still tries whenever it is called.
const MAX_RETRIES: u32 = 8;

/// Draws and picks one scene at a time.
///
/// Every call first brings the GPU's copy of the scene up to date, at a cost in line with what has
/// changed. No call waits for the GPU, but to upload textures. A GPU error costs the call that met it:
/// what it may have spoilt is made again by the next.
pub struct Renderer {
    gpu: Gpu,
    resident: Option<Resident>,
    drawing: Option<Drawing>,
    /// The last that [`Self::draw`] has given.
    output: Option<wgpu::TextureView>,
    up: UpAxis,
    texture_budget: usize,
    streams_textures: bool,
    failures_in_a_row: u32,
    saves_memory: bool,
    may_multisample: bool,
    /// The width of a window's picture, as a share of its view's.
    resolution: f64,
    serves_a_window: bool,
    is_refining: bool,
    problems: Vec<DrawingProblem>,
    work: Work,
}

/// All that is made from the resident scene.
pub(crate) struct Drawing {
    pub painter: Painter,
    picture: Picture,
    draft: Picture,
    stencil: Option<StencilPass>,
}

impl Renderer {
    /// A renderer that holds no scene yet.
    pub fn new(gpu: Gpu) -> Self {
        Self {
            gpu,
            resident: None,
            drawing: None,
            output: None,
            up: UpAxis::Y,
            texture_budget: DEFAULT_TEXTURE_BUDGET,
            streams_textures: false,
            failures_in_a_row: 0,
            saves_memory: false,
            may_multisample: true,
            resolution: 1.0,
            serves_a_window: false,
            is_refining: false,
            problems: Vec::new(),
            work: Work::default(),
        }
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// What has been done so far.
    pub fn work(&self) -> Work {
        let Some(Resident { mirror, .. }) = &self.resident else { return self.work };
        let target_bytes = |drawing: &Drawing| drawing.picture.bytes() + drawing.draft.bytes();
        Work {
            uploaded_bytes: self.work.uploaded_bytes + mirror.uploaded_bytes,
            texture_bytes: mirror.materials.textures.bytes(),
            material_buffers: mirror.materials.buffer_count(),
            target_bytes: self.drawing.as_ref().map_or(0, target_bytes),
            pipelines: self.gpu.pipelines.len(),
            largest_submission: self.gpu.largest_submission.load(std::sync::atomic::Ordering::Relaxed),
            ..self.work
        }
    }

    /// The memory that all textures together may take on the GPU; 1 GiB at first. Past it, the
    /// largest are drawn smaller.
    pub fn set_texture_budget(&mut self, bytes: usize) {
        self.texture_budget = bytes;
        if let Some(resident) = &mut self.resident {
            resident.mirror.materials.textures.set_budget(bytes);
        }
    }

    /// Makes calls go on without the textures that are not ready, as a window needs. Draw again while
    /// [`Self::wants_another_frame`].
    pub fn stream_textures(&mut self) {
        self.streams_textures = true;
    }

    /// As [`Self::stream_textures`]. On a graphics card, other threads then build the pipelines too, and until they
    /// have, a call gives the picture before. If memory is short, pictures may be smaller than their view.
    pub fn serve_a_window(&mut self) {
        self.streams_textures = true;
        self.serves_a_window = true;
    }

    /// Whether the same call would draw more now: textures, objects or pipelines are on their way, slices are
    /// left, or the last one failed.
    pub fn wants_another_frame(&self) -> bool {
        !self.gpu.is_lost()
            && (self.is_loading()
                || self.is_uploading()
                || self.is_refining
                || (1..MAX_RETRIES).contains(&self.failures_in_a_row))
    }

    /// Whether textures are on their way.
    pub fn is_loading(&self) -> bool {
        self.resident.as_ref().is_some_and(|resident| resident.mirror.materials.textures.is_loading())
    }

    /// Whether new objects are on their way. Drafts and [`Self::refine`] upload some with each call, and any
    /// other call all that are left.
    pub fn is_uploading(&self) -> bool {
        self.resident.as_ref().is_some_and(|resident| resident.mirror.is_uploading())
    }

    /// What has had to be worked round since the last call.
    pub fn take_problems(&mut self) -> Vec<DrawingProblem> {
        self.problems.dedup();
        std::mem::take(&mut self.problems)
    }

    /// Has the driver compile the shaders of `frame`, by drawing a stand-in. On a software adapter that
    /// takes longer than reading most files, so it pays to call this while one is being read.
    pub fn warm_up(&mut self, frame: &Frame) {
        let cube = Shape::new(Arc::new(Solid::Cube.mesh(UpAxis::Y)), []);
        let document = Document::new(Model::of(vec![Node::new("", None, Some(cube))]));
        let view = View::new(Camera::default(), UVec2::splat(32), document.scene().bounds());
        self.draw(document.scene(), &view, frame);
    }

    /// Packs the scene for the GPU and submits nothing; the data goes with the next submission.
    ///
    /// This is what a loading thread may call while a window draws with the same device, if that
    /// [allows it](Gpu::allows_threads). wgpu fails to resize a window's surface if another thread
    /// submits at that moment.
    pub fn prepare(&mut self, scene: &Scene, view: &View) {
        _ = self.update(self.subject(scene, view), TextureWait::Skip);
    }

    /// Uploads the scene without drawing it.
    pub fn upload(&mut self, scene: &Scene, view: &View) {
        _ = self.update(self.subject(scene, view), self.texture_wait(TextureWait::TakeWhatIsReady));
        self.gpu.queue.submit([]);
    }

    /// Draws into a gamma-encoded `Rgba8Unorm` texture, which stays the same while the size does and
    /// nothing fails. Colours are multiplied by alpha. After a failure it is the picture before.
    ///
    /// If only the selection or the hover has changed, the scene is not shaded again. If nothing
    /// has, nothing is drawn.
    pub fn draw(&mut self, scene: &Scene, view: &View, frame: &Frame) -> &wgpu::TextureView {
        _ = self.try_to_draw(scene, view, frame, Effort::Whole);
        self.output()
    }

    fn output(&mut self) -> &wgpu::TextureView {
        self.output.get_or_insert_with(|| {
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
            let texel =
                self.gpu.device.create_texture(&texture_descriptor("no picture", UVec2::ONE, COLOR, usage));
            texel.create_view(&Default::default())
        })
    }

    /// Draws, and reads the picture back.
    pub fn capture(&mut self, scene: &Scene, view: &View, frame: &Frame) -> Pending<image::RgbaImage> {
        let serves_a_window = std::mem::take(&mut self.serves_a_window);
        let drawn = self.try_to_draw(scene, view, frame, Effort::Whole);
        self.serves_a_window = serves_a_window;
        match drawn {
            Ok(()) => self.read_back(),
            Err(error) => Pending::failed(&self.gpu, error),
        }
    }

    /// Reads back the picture that was given last.
    pub fn read_back(&mut self) -> Pending<image::RgbaImage> {
        let picture = self.output().clone();
        let (gpu, texture) = (&self.gpu, picture.texture());
        let (width, height) = (texture.width(), texture.height());
        let decode = move |bytes| {
            let mut image =
                image::RgbaImage::from_raw(width, height, bytes).expect("the whole texture was read");
            unpremultiply(&mut image);
            image
        };
        let read = gpu.attempt(|| Pending::of_texture(gpu, gpu.encoder("capture"), texture, decode));
        read.unwrap_or_else(|error| Pending::failed(gpu, error))
    }

    /// Names the object at one pixel, by the stencil buffer.
    pub fn pick(&mut self, scene: &Scene, view: &View, pixel: IVec2) -> Pending<Picked> {
        let picked = self.run(self.subject(scene, view), TextureWait::Skip, |stage, drawing| {
            let stencil = drawing.stencil.get_or_insert_with(|| StencilPass::new(stage.gpu));
            stencil.pick(stage, pixel)
        });
        picked.unwrap_or_else(|error| Pending::failed(&self.gpu, error))
    }

    /// Names the object at every pixel of `rect`.
    pub fn id_image(&mut self, scene: &Scene, view: &View, rect: PixelRect) -> Pending<IdImage> {
        let ids = self.run(self.subject(scene, view), TextureWait::Skip, |stage, _| render_ids(stage, rect));
        ids.unwrap_or_else(|error| Pending::failed(&self.gpu, error))
    }

    fn try_to_draw(
        &mut self,
        scene: &Scene,
        view: &View,
        frame: &Frame,
        effort: Effort,
    ) -> Result<(), GpuError> {
        self.up = frame.up;
        self.is_refining = false;
        let frame = self.affordable(frame);
        let is_shrunk = self.serves_a_window && self.resolution < 1.0;
        let view = &if is_shrunk { scaled(scene, view, self.resolution) } else { *view };
        let builds_elsewhere = self.serves_a_window && !self.gpu.is_software && self.gpu.allows_threads();
        let subject = Subject {
            may_multisample: !matches!(effort, Effort::Draft(_)) && self.multisamples(view.size()),
            waits_for_pipelines: !builds_elsewhere,
            needs_lod: matches!(effort, Effort::Draft(Some(_))),
            upload: if matches!(effort, Effort::Whole) { Upload::AtOnce } else { Upload::Gradually },
            frame: Some(&frame),
            ..self.subject(scene, view)
        };
        let finished = self.run(subject, TextureWait::TakeWhatIsReady, |stage, drawing| {
            let lacks_objects = matches!(effort, Effort::InSlices(_)) && stage.mirror.is_uploading();
            if lacks_objects || (builds_elsewhere && stage.gpu.pipelines.is_building()) {
                return None;
            }
            let picture =
                if matches!(effort, Effort::Draft(_)) { &mut drawing.draft } else { &mut drawing.picture };
            picture.update(stage, &frame, effort, &mut drawing.painter)
        })?;
        if finished.is_some() {
            self.output = finished;
            self.failures_in_a_row = 0;
        } else {
            self.is_refining = true;
        }
        Ok(())
    }

    /// Whether a picture of this size gets samples.
    pub(crate) fn multisamples(&self, size: UVec2) -> bool {
        self.may_multisample && self.gpu.samples() > 1 && pixels_in(size) <= MOST_MULTISAMPLED
    }

    fn affordable<'a>(&self, frame: &'a Frame) -> Cow<'a, Frame> {
        if !self.saves_memory {
            return Cow::Borrowed(frame);
        }
        Cow::Owned(Frame { occlusion: false, shadows: false, overlays: Overlays::default(), ..frame.clone() })
    }

    fn subject<'a>(&self, scene: &'a Scene, view: &'a View) -> Subject<'a> {
        Subject::new(scene, view, self.up)
    }

    fn texture_wait(&self, if_streaming: TextureWait) -> TextureWait {
        if self.streams_textures { if_streaming } else { TextureWait::UntilLoaded }
    }

    /// Brings the scene up to date, and then does `task`.
    pub(crate) fn run<T>(
        &mut self,
        subject: Subject,
        if_streaming: TextureWait,
        task: impl FnOnce(&Stage, &mut Drawing) -> T,
    ) -> Result<T, GpuError> {
        self.update(subject, self.texture_wait(if_streaming))?;
        let (gpu, resident) = (&self.gpu, self.resident.as_ref().expect("the update has succeeded"));
        let result = gpu.attempt(|| {
            let drawing = self.drawing.get_or_insert_with(|| Drawing {
                painter: Painter::new(self.work),
                picture: Picture::new(gpu),
                draft: Picture::new(gpu),
                stencil: None,
            });
            let value = task(&resident.stage(subject), drawing);
            self.work = drawing.painter.work;
            self.problems.append(&mut drawing.painter.problems);
            value
        });
        result.inspect_err(|error| self.recover_from(error))
    }

    fn update(&mut self, subject: Subject, wait: TextureWait) -> Result<(), GpuError> {
        let result = self.gpu.attempt(|| {
            let resident = self.resident.get_or_insert_with(|| Resident::new(&self.gpu, self.texture_budget));
            resident.update(subject, wait);
            self.problems.append(&mut resident.mirror.problems);
        });
        result.inspect_err(|error| self.lose_resident(error))
    }

    fn lose_resident(&mut self, error: &GpuError) {
        self.work = self.work();
        self.resident = None;
        self.recover_from(error);
    }

    fn recover_from(&mut self, error: &GpuError) {
        self.gpu.errors.record(error.clone());
        self.drawing = None;
        self.gpu.pipelines.clear();
        self.failures_in_a_row += 1;
        if self.failures_in_a_row > 1 || *error == GpuError::OutOfMemory {
            self.may_multisample = false;
        }
        if self.failures_in_a_row > FAILURES_BEFORE_SAVING
            && self.serves_a_window
            && *error == GpuError::OutOfMemory
        {
            self.resolution = (self.resolution * 0.7).max(0.2);
            self.problems.push(DrawingProblem::ResolutionLowered);
        }
        if self.failures_in_a_row == 1 {
            self.problems.push(DrawingProblem::FrameLost(error.clone()));
        }
        if self.failures_in_a_row == FAILURES_BEFORE_SAVING {
            self.set_texture_budget(self.work().texture_bytes.max(64 << 20).min(self.texture_budget) / 2);
            self.problems.push(DrawingProblem::EffectsDropped);
            self.saves_memory = true;
        }
    }
}
