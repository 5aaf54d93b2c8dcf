//! From linear light to the picture: occlusion, glass, tone mapping, the background and contours.
//!
//! Each sample is finished before they are averaged, so a bright highlight has a smooth edge too.
//!
//! Contours are faint lines where one object ends and the next begins, and where depth jumps. Without
//! them the parallel walls of a grey building, and the windows in them, merge into one tone. Solid
//! surfaces leave a tag in the alpha channel: a number that follows from the object's size, plus the depth in pixel widths.
//! Across one surface it changes evenly, so a step in it is a contour.
//!
//! A dense cloud has no normals to light. Its tags give it eye-dome shading, which darkens slopes and steps.

use glam::Vec4;
use pluck_model::asset::linear_from_srgb;
use pluck_model::camera::PixelRect;
use wgpu::TextureView;

use super::glass::Glass;
use super::screen::{Input, ScreenDraw};
use crate::color::rgba;
use crate::stage::Stage;
use crate::{Background, Frame};

/// A smaller cloud is drawn as dots.
const FEWEST_DENSE_POINTS: usize = 200_000;

pub(crate) struct Layers<'a> {
    pub scene: &'a TextureView,
    pub occlusion: Option<&'a TextureView>,
    pub glass: Option<&'a Glass>,
    /// Of the whole picture. Glass that refracts needs it.
    pub backdrop: Option<&'a TextureView>,
    pub panorama: Option<&'a TextureView>,
    /// The rows to finish, if they are not all.
    pub band: Option<PixelRect>,
}

pub(crate) fn draw(
    encoder: &mut wgpu::CommandEncoder,
    stage: &Stage,
    frame: &Frame,
    layers: Layers,
    target: &TextureView,
) {
    let linear = |color| rgba(color, 0.0).truncate().map(linear_from_srgb).extend(1.0);
    let [top, bottom] = match frame.background {
        Background::Color(color) => [linear(color); 2],
        Background::Gradient(colors) => colors.map(linear),
        Background::Panorama => [Vec4::W; 2],
        Background::Transparent => [Vec4::ZERO; 2],
    };
    let [x, y, z] = frame.lighting.environment_from_world(frame.up);
    let exposure = frame.lighting.exposure.clamp(-30.0, 30.0).exp2();
    let band_top = layers.band.map_or(0.0, |band| band.min.y as f32);
    let numbers = Vec4::new(exposure, frame.mode.is_lit().into(), band_top, frame.lighting.surroundings);
    let settings = stage.gpu.uniform("resolve", &[top, bottom, x, y, z, numbers]);
    let refraction =
        layers.glass.and_then(|glass| glass.refraction.as_ref()).filter(|_| layers.backdrop.is_some());
    let or_blank = |view: Option<_>| view.unwrap_or(&stage.layouts.blank);
    let draw = ScreenDraw {
        shaders: &[include_str!("resolve.wgsl")],
        entry_point: "resolve_fragment",
        switches: &[
            ("CONTOURS", frame.contours),
            ("EYE_DOME", frame.contours && stage.scene.totals().strokes > FEWEST_DENSE_POINTS),
            ("OCCLUSION", layers.occlusion.is_some()),
            ("GRADIENT", top != bottom),
            ("PANORAMA", layers.panorama.is_some()),
            ("GLASS", layers.glass.is_some()),
            ("REFRACTION", refraction.is_some()),
        ],
        inputs: &[
            Input::Uniform(&settings),
            Input::Texels(layers.scene),
            Input::Texels(or_blank(layers.occlusion)),
            Input::Texels(or_blank(layers.glass.map(|glass| &glass.light))),
            Input::Texels(or_blank(layers.glass.map(|glass| &glass.optical_depth))),
            Input::Texels(or_blank(refraction)),
            Input::Filtered(or_blank(layers.backdrop)),
            Input::Sampler,
            Input::Filtered(or_blank(layers.panorama)),
        ],
        area: layers.band,
        ..Default::default()
    };
    draw.draw(encoder, stage, target);
}
