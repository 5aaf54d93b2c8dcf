//! What `render` and `pick` share: a file, a camera, and the parsing of their numbers.

use std::str::FromStr;

use anyhow::{anyhow, ensure};
use glam::{DVec3, IVec2, UVec2};
use pluck_core::building;
use pluck_core::camera::{Camera, Cut, Projection, UpAxis, View};
use pluck_core::format::Originals;
use pluck_core::geometry::Aabb;
use pluck_core::views;
use pluck_core::workspace::{Reader, Session, Workspace, ground_height};
use pluck_render::{Gpu, GpuError, Lighting, Photograph, Renderer, ViewMode};

use super::batch::Kept;
use super::scene::{LoadedScene, SceneArguments};
use super::values::between;
use crate::failure::WrongUsage;

const MAX_SIDE: u32 = Photograph::MAX_SIDE;
/// A picture with no longer side than this is a thumbnail.
const THUMBNAIL_SIDE: u32 = 512;

#[derive(Clone, clap::Args)]
pub struct ShotArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    /// The size of the picture in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size, help_heading = "Camera")]
    size: UVec2,
    /// Fill the picture with the scene and its shadow [default: up to 512 pixels, and into a folder]
    #[arg(long, conflicts_with_all = ["view", "storey", "eye", "target", "ortho"], help_heading = "Camera")]
    pub fit: bool,
    /// Leave room round the scene, as the editor does
    #[arg(long, overrides_with = "fit", help_heading = "Camera")]
    no_fit: bool,
    /// The light whose shadows a fitted picture holds.
    #[arg(skip)]
    pub shadows_of: Option<Lighting>,
    /// Where the camera is, in the file's coordinates [default: so that the whole scene shows]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, conflicts_with = "view", help_heading = "Camera")]
    eye: Option<DVec3>,
    /// What it looks at [default: the centre of the scene]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, conflicts_with = "view", help_heading = "Camera")]
    target: Option<DVec3>,
    /// The direction to the top of the picture [default: 0,1,0 with --eye, else guessed from the file]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, conflicts_with = "view", help_heading = "Camera")]
    up: Option<DVec3>,
    /// The vertical field of view
    #[arg(long, value_name = "DEGREES", default_value_t = Camera::DEFAULT_FOV, value_parser = field_of_view, conflicts_with = "view", help_heading = "Camera")]
    fov: f64,
    /// An orthographic view of this height, in scene units
    #[arg(long, value_name = "HEIGHT", value_parser = positive, conflicts_with_all = ["fov", "view"], help_heading = "Camera")]
    ortho: Option<f64>,
    /// The least width of a cloud's points in pixels [default: enough to close the gaps between them]
    #[arg(long, value_name = "1-12", value_parser = clap::value_parser!(u8).range(1..=12), help_heading = "What is shown")]
    point_size: Option<u8>,
    /// Pull the parts apart. At 1, each is twice as far from the middle of its assembly
    #[arg(long, value_name = "AMOUNT", value_parser = between::<f64>(0.0, 10.0), help_heading = "What is shown")]
    explode: Option<f64>,
}

pub struct Shot {
    pub workspace: Kept<Workspace>,
    pub view: View,
    pub up: UpAxis,
    /// The height of the grid. It stays put while a clip plays.
    pub ground: f64,
    /// That of a saved view.
    pub mode: Option<ViewMode>,
    /// That of the view or the camera that `--view` names.
    pub chosen_camera: Option<Camera>,
    pub originals: Originals,
}

impl ShotArguments {
    pub fn load(&self, reader: &Reader) -> anyhow::Result<Shot> {
        let LoadedScene { mut workspace, up: guessed_up, view: chosen, storey, originals } =
            self.scene.load(reader)?;
        workspace.explode(self.explode);
        let scene = workspace.session.scene();
        let up = match (self.up, self.eye) {
            (Some(up), _) if up.z.abs() > up.y.abs() => UpAxis::Z,
            (None, None) => guessed_up,
            _ => UpAxis::Y,
        };
        let camera = match &chosen {
            Some(chosen) => chosen.camera.clear_of(scene.bounds()),
            None if let (Some(storey), None, None, None) = (&storey, self.eye, self.target, self.ortho) => {
                building::camera_facing(scene, &storey.cut, -up.unit(), up, self.aspect())
            }
            None => {
                let mut camera = self.camera(scene.framed_bounds(), up)?;
                if self.fits() && scene.totals().objects > 0 {
                    let sun = self.shadows_of.as_ref().and_then(|lighting| lighting.sun(up));
                    views::fill_frame(&mut camera, scene, self.aspect(), up, sun.map(|sun| sun.as_dvec3()));
                }
                camera
            }
        };
        // In a plan, --up says only how the picture is turned. The sky is still behind the camera.
        let up = if camera.axes()[2].dot(guessed_up.unit()) < -0.99 { guessed_up } else { up };
        let view = self.view(&workspace.session, camera, self.scene.cut(storey.as_ref(), chosen.as_ref()));
        Ok(Shot {
            ground: ground_height(scene, up),
            view,
            workspace,
            up,
            originals,
            chosen_camera: chosen.as_ref().map(|chosen| chosen.camera),
            mode: chosen.and_then(|chosen| chosen.mode),
        })
    }

    pub fn view(&self, session: &Session, camera: Camera, cut: Option<Cut>) -> View {
        let scene = session.scene();
        // Once, and not by each of the threads that pick.
        cut.inspect(|cut| _ = scene.slices(cut));
        let view = View::new(camera, self.size, scene.bounds()).with_cut(cut);
        self.point_size
            .map_or_else(|| session.with_point_size(view), |size| view.with_point_size(size.into()))
    }

    fn aspect(&self) -> f64 {
        f64::from(self.size.x) / f64::from(self.size.y)
    }

    fn fits(&self) -> bool {
        let is_placed = self.eye.is_some() || self.target.is_some() || self.ortho.is_some();
        !self.no_fit && !is_placed && (self.fit || self.size.max_element() <= THUMBNAIL_SIDE)
    }

    /// Whether the flags leave it to the scene's size where the camera is.
    pub fn frames_the_scene(&self) -> bool {
        self.scene.view.is_none() && self.scene.storey.is_none()
    }

    /// Frames `bounds`, as far as the flags leave that open.
    pub fn camera(&self, bounds: Aabb, up: UpAxis) -> anyhow::Result<Camera> {
        let aspect = self.aspect();
        let mut camera = Camera::framing(bounds, up, aspect);
        camera.up = self.up.unwrap_or(camera.up);
        camera.projection = Projection::Perspective { fov_degrees: self.fov };
        camera.frame(bounds, aspect);
        camera.eye = self.eye.unwrap_or(camera.eye);
        camera.target = self.target.unwrap_or(camera.target);
        camera.projection =
            self.ortho.map_or(camera.projection, |height| Projection::Orthographic { height });
        ensure!(camera.eye != camera.target, WrongUsage("--eye and --target are the same point".into()));
        ensure!(camera.up != DVec3::ZERO, WrongUsage("--up has no direction".into()));
        Ok(camera)
    }

    /// Loads the file while another thread starts the GPU.
    pub fn load_with_renderer(
        &self,
        reader: &Reader,
        prepare: impl FnOnce(&mut Renderer) + Send + 'static,
    ) -> anyhow::Result<(Shot, &'static mut Renderer)> {
        let starting = std::thread::spawn(move || {
            let mut search = pluck_render::AdapterSearch::default();
            let mut renderer = Renderer::new(Gpu::headless_from(&mut search)?);
            if let Some(found) = search.report() {
                super::terminal::remark(found);
            }
            prepare(&mut renderer);
            Ok::<_, GpuError>(renderer)
        });
        let shot = self.load(reader);
        // Joined even after a failure, since a driver that is still starting may not survive an exit.
        let renderer =
            starting.join().map_err(|_| anyhow!("the graphics driver failed while it was starting"));
        Ok((shot?, Box::leak(Box::new(renderer??))))
    }

    /// For what is not drawn in tiles.
    pub fn check_fits(&self, gpu: &Gpu) -> anyhow::Result<()> {
        let limit = gpu.max_side();
        ensure!(
            self.size.max_element() <= limit,
            "this graphics adapter can't draw more than {limit} pixels a side"
        );
        Ok(())
    }

    pub fn check_inside(&self, pixel: IVec2) -> Result<(), WrongUsage> {
        let (IVec2 { x, y }, UVec2 { x: width, y: height }) = (pixel, self.size);
        let inside = pixel.min_element() >= 0 && pixel.as_uvec2().cmplt(self.size).all();
        inside.then_some(()).ok_or_else(|| {
            WrongUsage(format!("pixel {x},{y} is outside the {width}x{height} picture (see --size)"))
        })
    }
}

pub fn numbers<T: FromStr, const N: usize>(
    text: &str,
    separator: char,
    form: &str,
) -> Result<[T; N], String> {
    let values: Result<Vec<T>, _> = text.split(separator).map(|value| value.trim().parse()).collect();
    values.ok().and_then(|values| values.try_into().ok()).ok_or_else(|| format!("expected {form}"))
}

pub fn pixel(text: &str) -> Result<IVec2, String> {
    numbers(text, ',', "two whole numbers, such as 640,360").map(IVec2::from)
}

pub fn positive(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|value| (1e-15..=1e15).contains(value))
        .ok_or_else(|| "expected a number above 0".into())
}

fn size(text: &str) -> Result<UVec2, String> {
    let size = UVec2::from(numbers(&text.to_lowercase(), 'x', "a width and a height, such as 1280x720")?);
    (size.min_element() > 0 && size.max_element() <= MAX_SIDE)
        .then_some(size)
        .ok_or(format!("each side must be from 1 to {MAX_SIDE}"))
}

fn point(text: &str) -> Result<DVec3, String> {
    let point = DVec3::from(numbers(text, ',', "three numbers, such as -3,2,5")?);
    point.abs().cmple(DVec3::splat(1e15)).all().then_some(point).ok_or("a coordinate is out of range".into())
}

fn field_of_view(text: &str) -> Result<f64, String> {
    positive(text).ok().filter(|&degrees| degrees < 180.0).ok_or("expected degrees between 0 and 180".into())
}
