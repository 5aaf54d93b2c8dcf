//! Passes that run one fragment shader over a target, and read other targets.

use pluck_model::camera::PixelRect;
use wgpu::{BindingResource, LoadOp, TextureView};

use super::pipeline::{ADD, COMMON, PipelineSpec, SCREEN, constants};
use crate::stage::Stage;
use crate::targets::{CLEAR, begin_pass, color_attachment, scissor};
use crate::{Gpu, layouts};

/// `SceneTexture` is the type of the targets that have samples. Without, the last argument of a load
/// is the level, which is 0 all the same.
pub(crate) fn scene_texture(gpu: &Gpu) -> &'static str {
    if gpu.samples() > 1 {
        "const SAMPLES = 4; alias SceneTexture = texture_multisampled_2d<f32>;"
    } else {
        "const SAMPLES = 1; alias SceneTexture = texture_2d<f32>;"
    }
}

/// What a shader binds in group 1, in order.
#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    Texels(&'a TextureView),
    Filtered(&'a TextureView),
    /// Linear and clamped.
    Sampler,
    Uniform(&'a wgpu::Buffer),
}

#[derive(Default)]
pub(crate) struct ScreenDraw<'a> {
    pub shaders: &'a [&'a str],
    /// No two shaders may have an entry point of one name.
    pub entry_point: &'static str,
    pub switches: &'a [(&'static str, bool)],
    pub inputs: &'a [Input<'a>],
    pub lighting: Option<&'a wgpu::BindGroup>,
    /// The part of the target that it draws, if it leaves the rest as it is.
    pub area: Option<PixelRect>,
    /// Whether it adds to what is there.
    pub adds: bool,
}

impl<'a> ScreenDraw<'a> {
    pub fn new(shaders: &'a [&'a str], entry_point: &'static str, inputs: &'a [Input<'a>]) -> Self {
        Self { shaders, entry_point, inputs, ..Self::default() }
    }

    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, stage: &Stage, target: &TextureView) {
        let spec = || self.spec(stage, target.texture().format());
        let Some(pipeline) = stage.pipeline((self.entry_point, self.switches), spec) else { return };
        let resources = self.inputs.iter().map(|input| match *input {
            Input::Texels(view) | Input::Filtered(view) => BindingResource::TextureView(view),
            Input::Sampler => BindingResource::Sampler(&stage.layouts.sampler),
            Input::Uniform(buffer) => buffer.as_entire_binding(),
        });
        let inputs = stage.gpu.bind(self.entry_point, &pipeline.get_bind_group_layout(1), resources);

        let load = if self.area.is_some() { LoadOp::Load } else { CLEAR };
        let mut pass = begin_pass(encoder, self.entry_point, [color_attachment(target, load)], None);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, stage.view_bindings, &[]);
        pass.set_bind_group(1, &inputs, &[]);
        if let Some(lighting) = self.lighting {
            pass.set_bind_group(3, lighting, &[]);
        }
        if let Some(area) = self.area {
            scissor(&mut pass, area);
        }
        pass.draw(0..3, 0..1);
    }

    fn spec(&self, &Stage { gpu, layouts, .. }: &Stage, format: wgpu::TextureFormat) -> PipelineSpec {
        let sources = [&[COMMON, SCREEN, scene_texture(gpu)], self.shaders].concat();
        let types = self.inputs.iter().map(|input| match input {
            Input::Texels(view) if holds_integers(view) => layouts::INTEGERS,
            Input::Texels(view) => layouts::texture(false, view.texture().sample_count() > 1),
            Input::Filtered(_) => layouts::texture(true, false),
            Input::Sampler => layouts::SAMPLER,
            Input::Uniform(_) => layouts::UNIFORM,
        });
        let inputs = layouts::layout(gpu, self.entry_point, &types.collect::<Vec<_>>());
        let groups = [Some(&layouts.view), Some(&inputs), None, self.lighting.map(|_| &layouts.lighting)];
        PipelineSpec {
            constants: constants(self.switches),
            targets: vec![wgpu::ColorTargetState { blend: self.adds.then_some(ADD), ..format.into() }],
            depth_stencil: None,
            samples: 1,
            ..PipelineSpec::new(gpu, &sources, ("cover_screen", self.entry_point)).binding(&groups)
        }
    }
}

fn holds_integers(view: &TextureView) -> bool {
    view.texture().format().sample_type(None, None) == Some(wgpu::TextureSampleType::Uint)
}
