//! Draws a Pluck scene offscreen with wgpu, and picks objects with the stencil buffer.
//!
//! ```
//! use pluck_core::camera::{Camera, UpAxis, View};
//! use pluck_core::document::Document;
//! use pluck_core::format::{self, Progress};
//! use pluck_core::glam::{IVec2, UVec2};
//! use pluck_render::{Gpu, Renderer};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("room.obj");
//! # std::fs::write(&path, "o Floor\nv -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n")?;
//! let document = Document::new(format::read(&path, &Progress::default())?);
//! let scene = document.scene();
//! let camera = Camera::framing(scene.bounds(), UpAxis::Y, 4.0 / 3.0);
//! let view = View::new(camera, UVec2::new(640, 480), scene.bounds());
//!
//! let mut renderer = Renderer::new(Gpu::headless()?);
//! let picked = renderer.pick(scene, &view, IVec2::new(320, 240)).wait()?;
//! assert_eq!(picked.object.map(|id| scene.name(id)).as_deref(), Some("Floor"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adapters;
mod color;
mod detail;
mod errors;
mod frame;
mod globals;
mod gpu;
mod highlight;
mod layouts;
mod lighting;
mod mirror;
mod passes;
mod photograph;
mod pick;
mod picture;
mod readback;
mod recording;
mod renderer;
mod resident;
mod stage;
mod targets;
mod work;

pub use adapters::AdapterSearch;
pub use detail::Detail;
pub use errors::{DrawingProblem, GpuError};
pub use frame::{ACCENT, AXIS_COLORS, BACKGROUND, Background, Frame, Overlay, Overlays};
pub use gpu::{Antialiasing, Gpu};
pub use highlight::{Highlight, Highlights};
pub use lighting::{Environment, EnvironmentError, Lighting};
pub use photograph::Photograph;
pub use pick::{IdImage, Picked};
pub use pluck_model::camera::ViewMode;
pub use readback::Pending;
pub use renderer::Renderer;
pub use work::Work;
