//! Headless GPU tests. They fail where there is no adapter. `PLUCK_AS_HARDWARE` has them take a graphics card's path.

mod animation;
mod detail;
mod drawing;
mod failure;
#[path = "../../../core/tests/core/faults.rs"]
mod fault_folders;
mod faults;
#[path = "../../../core/tests/core/figure.rs"]
mod figure;
mod hardware;
mod highlights;
mod lighting;
mod photograph;
mod physics;
mod picking;
#[path = "../../../core/tests/core/scenes.rs"]
mod scenes;
mod sections;
mod textures;
mod work;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use glam::{DAffine3, DVec3, UVec2, Vec3};
use image::RgbaImage;
use pluck_core::asset::{Color, Factor, Material, MaterialChange};
use pluck_core::camera::{Camera, View};
use pluck_core::document::Document;
use pluck_render::{Antialiasing, Environment, Frame, Gpu, Overlay, Renderer};
use scenes::*;

fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().expect("the GPU tests need an adapter"));
    GPU.clone()
}

fn renderer() -> Renderer {
    Renderer::new(gpu())
}

fn renderer_with(antialiasing: Antialiasing) -> Renderer {
    Renderer::new(gpu().with_antialiasing(antialiasing))
}

/// A device that no other test uses, which asks for other limits or features.
fn limited_gpu(limit: impl FnOnce(&mut wgpu::DeviceDescriptor)) -> Gpu {
    let adapter = Gpu::headless_adapter().unwrap();
    let mut descriptor = Gpu::device_descriptor(&adapter);
    limit(&mut descriptor);
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Gpu::new(&adapter, device, queue)
}

/// A device that no other test uses.
fn own_gpu() -> Gpu {
    limited_gpu(|_| {})
}

fn open(path: &Path) -> Document {
    Document::new(pluck_core::format::read(path, &Default::default()).unwrap())
}

fn hide(document: &mut Document, name: &str) {
    document.execute(document.plan_hidden(vec![find(document.scene(), name)], true)).unwrap();
}

fn move_selection(document: &mut Document, offset: DVec3) {
    document.execute(document.plan_transform("Move", DAffine3::from_translation(offset))).unwrap();
}

/// Through a square picture of `side` pixels.
fn view_from(document: &Document, eye: DVec3, side: u32) -> View {
    View::new(Camera::looking_at(eye, DVec3::ZERO), UVec2::splat(side), document.scene().bounds())
}

fn without_contours() -> Frame {
    Frame { contours: false, ..Frame::default() }
}

fn with_overlay(overlay: Overlay) -> Frame {
    Frame { overlays: [overlay].into_iter().collect(), ..Frame::default() }
}

fn selecting(document: &Document, name: &str) -> Frame {
    Frame { selected: Arc::new(vec![find(document.scene(), name)]), ..Frame::default() }
}

fn lit_by(mut frame: Frame, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Frame {
    frame.lighting.environment = Some(Arc::new(Environment::from_fn(radiance)));
    frame
}

fn shot(renderer: &mut Renderer, document: &Document, view: &View, frame: &Frame) -> RgbaImage {
    renderer.capture(document.scene(), view, frame).wait().unwrap()
}

fn straight_with(renderer: &mut Renderer, document: &Document, frame: &Frame) -> RgbaImage {
    shot(renderer, document, &straight_view(document.scene()), frame)
}

fn straight(document: &Document, frame: &Frame) -> RgbaImage {
    straight_with(&mut renderer(), document, frame)
}

fn at(picture: &RgbaImage, x: u32, y: u32) -> [u8; 3] {
    let [r, g, b, _] = picture[(x, y)].0;
    [r, g, b]
}

fn is_near(a: [u8; 3], b: [u8; 3], tolerance: u8) -> bool {
    (0..3).all(|i| a[i].abs_diff(b[i]) <= tolerance)
}

fn material(color: [f32; 3], factors: &[(Factor, f32)]) -> Material {
    let mut material = Material::named("test");
    material.color = Color::Srgb(color);
    factors.iter().for_each(|&(factor, value)| material.change(&MaterialChange::Factor(factor, value)));
    material
}

/// Programs may hold a renderer on any thread.
const _: fn() = || {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<Renderer>();
};
