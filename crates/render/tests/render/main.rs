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

use std::sync::LazyLock;

use image::RgbaImage;
use pluck_core::asset::{Color, Factor, Material, MaterialChange};
use pluck_core::document::Document;
use pluck_render::{Frame, Gpu, Renderer};

fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().expect("the GPU tests need an adapter"));
    GPU.clone()
}

fn renderer() -> Renderer {
    Renderer::new(gpu())
}

/// A device of its own, with lower limits.
fn limited_gpu(limit: impl FnOnce(&mut wgpu::Limits)) -> Gpu {
    let adapter = Gpu::headless_adapter().unwrap();
    let mut descriptor = Gpu::device_descriptor(&adapter);
    limit(&mut descriptor.required_limits);
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Gpu::new(&adapter, device, queue)
}

fn straight(document: &Document, frame: &Frame) -> RgbaImage {
    renderer().capture(document.scene(), &scenes::straight_view(document.scene()), frame).wait().unwrap()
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
