//! Whose fault a GPU error is. Only a lost device is for good: any other error belongs to the frame or
//! the resource that was being made.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use pluck_model::sync::lock;

use crate::Gpu;

/// Why something could not be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GpuError {
    /// No adapter or no device could be had.
    #[error(
        "no usable graphics adapter was found ({0}).\nInstall or update a Vulkan, Metal, DirectX 12 or OpenGL \
         driver. Without a graphics card, install Mesa's software driver (on Debian and Ubuntu: \
         mesa-vulkan-drivers). If WGPU_BACKEND is set, try without it."
    )]
    NoAdapter(String),
    /// The driver gave up on the device.
    #[error("the graphics device was lost ({0})")]
    Lost(String),
    /// An allocation failed.
    #[error("the graphics device ran out of memory")]
    OutOfMemory,
    /// The device refused a request.
    #[error("the graphics device reported an error: {0}")]
    Refused(String),
}

impl GpuError {
    fn of(error: wgpu::Error) -> Self {
        match error {
            wgpu::Error::OutOfMemory { .. } => Self::OutOfMemory,
            other => Self::Refused(other.to_string()),
        }
    }
}

/// Something that a renderer has worked round, and that its user should hear of.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DrawingProblem {
    /// A frame or a pick was lost. The next starts afresh.
    #[error("a frame was skipped because {0}")]
    FrameLost(GpuError),
    /// Frames kept failing, so this renderer now does with less memory.
    #[error("shadows, occlusion and overlays are left out, since drawing kept failing")]
    EffectsDropped,
    /// Frames kept running out of memory, so the window's picture now has fewer pixels.
    #[error("the picture is drawn less sharply, since the graphics device is short of memory")]
    ResolutionLowered,
    /// A buffer of geometry could not be made.
    #[error("some objects are not drawn because {0}")]
    GeometryLost(GpuError),
    /// The texture of this name could not be made, even at a smaller size.
    #[error("the texture {0} is not drawn because {1}")]
    TextureLost(String, GpuError),
    /// This many textures exceed the budget or the device's limits.
    #[error("large textures are drawn smaller to fit in memory ({0}); exports keep them whole")]
    TexturesReduced(usize),
    /// The wireframe shows one face in this many.
    #[error("the wireframe shows only one face in {0}, to fit in memory")]
    WireframeThinned(usize),
}

#[derive(Default)]
pub(crate) struct Errors {
    loss: OnceLock<GpuError>,
    first: OnceLock<GpuError>,
    /// The earliest that [`Gpu::finish`] has not returned yet.
    unreported: Mutex<Option<GpuError>>,
    /// For [`Gpu::inject_failures`].
    failure_in: AtomicU32,
    failures_left: AtomicU32,
}

impl Errors {
    pub fn of(device: &wgpu::Device) -> Arc<Self> {
        let errors = Arc::new(Self::default());
        let (on_error, on_loss) = (errors.clone(), errors.clone());
        device.on_uncaptured_error(Arc::new(move |error| on_error.record(GpuError::of(error))));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.loss.get_or_init(|| {
                GpuError::Lost(if message.is_empty() { format!("{reason:?}") } else { message })
            });
        });
        errors
    }

    pub fn record(&self, error: GpuError) {
        self.first.get_or_init(|| error.clone());
        lock(&self.unreported).get_or_insert(error);
    }

    /// Call once for each allocation.
    pub fn is_failure_due(&self) -> bool {
        let count_down = |counter: &AtomicU32| {
            counter.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1)).is_ok()
        };
        !count_down(&self.failure_in) && count_down(&self.failures_left)
    }
}

impl Gpu {
    /// The loss of the device, or else the first error that has cost a frame.
    pub fn failure(&self) -> Option<&GpuError> {
        self.errors.loss.get().or(self.errors.first.get())
    }

    /// Whether the device is gone for good.
    pub fn is_lost(&self) -> bool {
        self.errors.loss.get().is_some()
    }

    /// Blocks until all that was submitted is done. Fails if a frame has since the last call.
    pub fn finish(&self) -> Result<(), GpuError> {
        self.poll(wgpu::PollType::wait_indefinitely())?;
        lock(&self.errors.unreported).take().map_or(Ok(()), Err)
    }

    /// For tests: after `sound` more buffers and textures, the device refuses the next `count`.
    /// Returns how many refusals of the call before were still to come.
    #[doc(hidden)]
    pub fn inject_failures(&self, sound: u32, count: u32) -> u32 {
        self.errors.failure_in.store(sound, Ordering::Relaxed);
        self.errors.failures_left.swap(count, Ordering::Relaxed)
    }

    pub(crate) fn poll(&self, how: wgpu::PollType) -> Result<(), GpuError> {
        if !self.is_lost()
            && let Err(error) = self.device.poll(how)
        {
            self.errors.loss.get_or_init(|| GpuError::Lost(error.to_string()));
        }
        self.errors.loss.get().cloned().map_or(Ok(()), Err)
    }

    /// Catches the errors that `work` causes on this thread.
    pub(crate) fn attempt<T>(&self, work: impl FnOnce() -> T) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let value = work();
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        let first = errors.into_iter().next().map(GpuError::of);
        self.errors.loss.get().cloned().or(first).map_or(Ok(value), Err)
    }
}
