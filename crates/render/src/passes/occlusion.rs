//! Ambient occlusion from the depths of the picture, and the ground's share of it and of the shadows.
//!
//! The ground is a plane under the scene that is never drawn: where the background shows, it is
//! darkened as that plane would be. The radius is a share of the picture, so it suits any zoom.
//!
//! Only the picture's depths are known, so glass and what is out of view darken nothing.

use glam::DVec3;
use wgpu::TextureView;

use super::screen::{Input, ScreenDraw};
use crate::Frame;
use crate::lighting::{self, Light};
use crate::recording::Recording;
use crate::stage::Stage;
use crate::targets::{Target, Targets};

const SHADERS: &[&str] = &[lighting::SHADER, include_str!("occlusion.wgsl")];

/// The scene's depth as a texture that any shader can read, with or without multisampling.
pub(crate) fn copy_depths(
    encoder: &mut wgpu::CommandEncoder,
    stage: &Stage,
    targets: &Targets,
) -> TextureView {
    write_depths(encoder, stage, targets, "copy_depth_fragment")
}

/// The depths at the centres of pixels that have samples, which is where glass is drawn.
pub(crate) fn centre_depths(encoder: &mut wgpu::CommandEncoder, stage: &Stage, targets: &Targets) {
    write_depths(encoder, stage, targets, "central_depth_fragment");
}

fn write_depths(
    encoder: &mut wgpu::CommandEncoder,
    stage: &Stage,
    targets: &Targets,
    entry_point: &'static str,
) -> TextureView {
    let depth_only =
        wgpu::TextureViewDescriptor { aspect: wgpu::TextureAspect::DepthOnly, ..Default::default() };
    let samples = targets.get(Target::DepthAndStencil).texture().create_view(&depth_only);
    let (inputs, depths) = ([Input::Texels(&samples)], targets.get(Target::SolidDepths));
    ScreenDraw::new(&[include_str!("depth.wgsl")], entry_point, &inputs).draw(encoder, stage, &depths);
    depths
}

/// Returns the share of light that is left at each pixel. `whole_depths` are those of the whole picture.
pub(crate) fn draw(
    recording: &mut Recording,
    stage: &Stage,
    targets: &Targets,
    frame: &Frame,
    light: &Light,
    whole_depths: &TextureView,
) -> TextureView {
    let up = frame.up.unit();
    let height = (stage.view.camera().eye - stage.scene.standing_bounds().min).dot(up);
    let ground = DVec3::from(stage.view.axes().map(|axis| axis.dot(up))).extend(height).as_vec4();
    let (noisy, blurred) = (targets.get(Target::Mask), targets.get(Target::Occlusion));
    let (ground, depths) = (stage.gpu.uniform("ground", &ground), targets.get(Target::SolidDepths));
    let find = ScreenDraw {
        shaders: SHADERS,
        entry_point: "occlusion_fragment",
        switches: &[("OCCLUSION", frame.occlusion), ("SHADOWS", light.has_shadows)],
        inputs: &[Input::Uniform(&ground), Input::Texels(&depths), Input::Texels(whole_depths)],
        lighting: Some(&light.bind(stage)),
        ..Default::default()
    };
    let bands = recording.bands_of(targets);
    for (index, &band) in bands.iter().enumerate() {
        if index > 0 {
            recording.pause();
        }
        let area = (bands.len() > 1).then_some(band);
        ScreenDraw { area, ..find }.draw(&mut recording.encoder, stage, &noisy);
    }
    let inputs = [Input::Texels(&noisy)];
    ScreenDraw::new(SHADERS, "blur_fragment", &inputs).draw(&mut recording.encoder, stage, &blurred);
    blurred
}
