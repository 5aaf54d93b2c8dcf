//! A ball in each material, drawn by a renderer of its own, one at a time and only when it is in view.

use std::sync::Arc;

use egui::{Rect, TextureHandle, Ui};
use glam::{DVec3, UVec2};
use pluck_core::asset::{MapSlot, Material, MaterialChange, Shape};
use pluck_core::camera::{Camera, Projection, UpAxis, View};
use pluck_core::document::Document;
use pluck_core::model::{Model, Node};
use pluck_core::ops::Solid;
use pluck_core::text::bytes_of_colour;
use pluck_render::{Background, Frame, Gpu, Pending, Renderer};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::widgets::{paint_texture, texture_of};

const SIDE: u32 = 128;
const TEXTURE_BUDGET: usize = 4 << 20;
const MAX_KEPT: usize = 256;

pub(super) struct Previews {
    renderer: Renderer,
    /// By the material's address.
    made: FxHashMap<usize, Made>,
    /// The first that was missed in this frame.
    wanted: Option<Arc<Material>>,
    making: Option<Making>,
}

struct Made {
    /// Keeps the address from being reused.
    _material: Arc<Material>,
    /// `None` if it could not be drawn.
    texture: Option<TextureHandle>,
}

struct Making {
    material: Arc<Material>,
    ball: Document,
    picture: Option<Pending<image::RgbaImage>>,
}

impl Previews {
    pub fn new(gpu: &Gpu) -> Self {
        let mut renderer = Renderer::new(gpu.clone());
        renderer.set_texture_budget(TEXTURE_BUDGET);
        renderer.stream_textures();
        Self { renderer, made: FxHashMap::default(), wanted: None, making: None }
    }

    pub fn keep_only(&mut self, materials: &[Arc<Material>]) {
        let kept: FxHashSet<_> = materials.iter().map(|material| Arc::as_ptr(material).addr()).collect();
        self.made.retain(|address, _| kept.contains(address));
    }

    /// A disc in the material's colour stands in until the ball is drawn.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, material: &Arc<Material>) {
        let made = self.made.get(&Arc::as_ptr(material).addr());
        if made.is_none() {
            self.wanted.get_or_insert_with(|| material.clone());
        }
        if let Some(texture) = made.and_then(|made| made.texture.as_ref()) {
            paint_texture(ui.painter(), texture, rect);
        } else {
            let colour = crate::theme::rgb(bytes_of_colour(material.color.srgb()));
            ui.painter().circle_filled(rect.center(), rect.width() * 0.47, colour);
        }
    }

    /// Call once a frame, after the painting.
    pub fn advance(&mut self, context: &egui::Context, may_start: bool) {
        let wanted = self.wanted.take().filter(|_| may_start);
        let Some(mut making) = self.making.take().or_else(|| wanted.map(Making::new)) else { return };
        context.request_repaint();
        let Some(picture) = making.advance(&mut self.renderer) else {
            self.making = Some(making);
            return;
        };
        let texture = picture.ok().map(|picture| texture_of(context, &picture));
        if self.made.len() >= MAX_KEPT {
            self.made.clear();
        }
        self.made.insert(Arc::as_ptr(&making.material).addr(), Made { _material: making.material, texture });
    }
}

impl Making {
    fn new(material: Arc<Material>) -> Self {
        let mut shown = Material::clone(&material);
        // It holds the shadows of another shape.
        shown.change(&MaterialChange::Map(MapSlot::Occlusion, None));
        let ball = Shape::new(Arc::new(Solid::Sphere.mesh(UpAxis::Y)), [Arc::new(shown)]);
        let ball = Document::new(Model::of(vec![Node::new("", None, Some(ball))]));
        Self { material, ball, picture: None }
    }

    fn advance(
        &mut self,
        renderer: &mut Renderer,
    ) -> Option<Result<image::RgbaImage, pluck_render::GpuError>> {
        if let Some(picture) = &mut self.picture {
            return picture.try_take();
        }
        let (scene, mut frame) = (self.ball.scene(), Frame::default());
        let projection = Projection::Orthographic { height: scene.bounds().size().y * 1.06 };
        let camera = Camera { projection, ..Camera::looking_at(DVec3::new(0.0, 1.0, 3.0), DVec3::ZERO) };
        let view = View::new(camera, UVec2::splat(SIDE), scene.bounds());
        frame.background = Background::Transparent;
        frame.contours = false;
        renderer.upload(scene, &view);
        if !renderer.is_loading() {
            self.picture = Some(renderer.capture(scene, &view, &frame));
        }
        None
    }
}
