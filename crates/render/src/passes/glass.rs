//! Everything that can be seen through, by depth peeling, so that no order of drawing matters.
//!
//! Each pass draws the nearest layer that lies behind the one before, and its light is added as far as
//! the layers in front let it through. One last pass sums all deeper layers as if they were mixed. What
//! reaches the solid scene is exact in each colour however many layers there are, since optical depths
//! add up in any order. So do the shifts and blurs of refraction.

use pluck_model::camera::PixelRect;
use wgpu::{LoadOp, TextureView};

use super::mesh::{Purpose, Recorder, Shading};
use super::screen::{Input, ScreenDraw};
use crate::lighting::Light;
use crate::mirror::Draw;
use crate::recording::Recording;
use crate::stage::Stage;
use crate::targets::{CLEAR, Target, Targets, begin_pass, color_attachment, scissor};

pub(crate) struct Glass {
    pub light: TextureView,
    pub optical_depth: TextureView,
    pub refraction: Option<TextureView>,
}

/// The solid scene's depths must have been copied.
pub(crate) struct GlassPass<'a> {
    pub stage: &'a Stage<'a>,
    pub targets: &'a Targets,
    pub light: &'a Light,
    pub shading: Shading,
    pub draws: &'a [Draw],
    /// The rows of the picture that the targets of glass hold.
    pub band: PixelRect,
    /// All of the glass in the band lies within this, which counts from the band's corner.
    pub area: PixelRect,
    pub peeled_layers: u8,
    pub refracts: bool,
}

impl GlassPass<'_> {
    /// The part of a pass over the whole picture that lies in one band, if any does.
    pub fn in_band(&self, band: PixelRect) -> Option<Self> {
        let PixelRect { min, max } = self.area.intersection(&band)?;
        Some(Self { band, area: PixelRect { min: min - band.min, max: max - band.min }, ..*self })
    }

    pub fn draw(&self, recording: &mut Recording) -> Glass {
        let target = |target| self.targets.get(target);
        let (light, optical_depth) = (target(Target::GlassLight), target(Target::GlassOpticalDepth));
        let mut previous = target(Target::PeelDepths(1));
        let sums = [&light, &optical_depth].map(|view| color_attachment(view, CLEAR));
        begin_pass(&mut recording.encoder, "no glass yet", sums, Some((&previous, LoadOp::Clear(1.0))));

        let refraction = self.refracts.then(|| target(Target::Refraction));
        if let Some(refraction) = &refraction {
            self.sweep(recording, Purpose::Refraction, [refraction], None, &previous);
        }
        let (layer_light, layer_depth) = (target(Target::LayerLight), target(Target::LayerOpticalDepth));
        for layer in 0..=self.peeled_layers {
            let depths = (layer < self.peeled_layers).then(|| target(Target::PeelDepths(layer % 2)));
            let purpose = if depths.is_some() { Purpose::GlassLayer } else { Purpose::DeeperGlass };
            self.sweep(recording, purpose, [&layer_light, &layer_depth], depths.as_ref(), &previous);
            previous = depths.unwrap_or(previous);

            let inputs = [&layer_depth, &layer_light, &optical_depth].map(Input::Texels);
            let add = |entry_point, inputs| ScreenDraw {
                area: Some(self.area),
                adds: true,
                ..ScreenDraw::new(&[include_str!("glass.wgsl")], entry_point, inputs)
            };
            let encoder = &mut recording.encoder;
            add("add_light_fragment", &inputs).draw(encoder, self.stage, &light);
            add("add_depth_fragment", &inputs[..1]).draw(encoder, self.stage, &optical_depth);
        }
        Glass { light, optical_depth, refraction }
    }

    /// One pass over the glass that lies behind the depths of `previous`.
    fn sweep<const N: usize>(
        &self,
        recording: &mut Recording,
        purpose: Purpose,
        colors: [&TextureView; N],
        depths: Option<&TextureView>,
        previous: &TextureView,
    ) {
        let (size, corner) = (self.targets.size.as_vec2(), self.band.min);
        let band = self.stage.gpu.uniform("band", &corner.extend(0).extend(0));
        let solid = self.targets.get(Target::SolidDepths);
        let lighting = self.light.bind_for_glass(self.stage, &solid, previous, &band);
        recording.draw(self.draws, |encoder, portion| {
            let colors = colors.map(|view| color_attachment(view, portion.load(CLEAR)));
            let depths = depths.map(|view| (view, portion.load(LoadOp::Clear(0.0))));
            let mut pass = begin_pass(encoder, "glass", colors, depths);
            pass.set_bind_group(0, self.stage.view_bindings, &[]);
            pass.set_bind_group(3, &lighting, &[]);
            pass.set_viewport(0.0, -corner.y as f32, size.x, size.y, 0.0, 1.0);
            scissor(&mut pass, self.area);
            Recorder::new(self.stage, purpose).shaded(self.shading).draw(&mut pass, portion.draws);
        });
    }
}

/// The solid scene with ever smaller copies, from which refraction takes what it shifts and blurs.
pub(crate) fn backdrop(encoder: &mut wgpu::CommandEncoder, stage: &Stage, targets: &Targets) -> TextureView {
    let whole = targets.get(Target::Backdrop);
    let mut source = targets.get(Target::Scene);
    for base_mip_level in 0..whole.texture().mip_level_count() {
        let one_level =
            wgpu::TextureViewDescriptor { base_mip_level, mip_level_count: Some(1), ..Default::default() };
        let level = whole.texture().create_view(&one_level);
        let (entry_point, inputs) = match base_mip_level {
            0 => ("backdrop_fragment", vec![Input::Texels(&source)]),
            _ => ("halve_fragment", vec![Input::Filtered(&source), Input::Sampler]),
        };
        ScreenDraw::new(&[include_str!("backdrop.wgsl")], entry_point, &inputs).draw(encoder, stage, &level);
        source = level;
    }
    whole
}
