//! The light in a picture: an environment with its sun, and the file's own lights.
//!
//! The environment is blurred on the CPU, once, and only if something glossy is drawn. Matte surfaces
//! need just nine numbers for each colour.

mod brdf_table;
mod environment;
mod file_lights;
mod panorama;
mod studio;

pub use environment::{Environment, EnvironmentError};

use std::sync::Arc;

pub(crate) use file_lights::{Caster, FileLight, brightest};
use file_lights::{LightUniform, MAX_LIGHTS};
use glam::{Mat3, Mat4, UVec2, Vec3, Vec4};
use pluck_model::camera::{Side, UpAxis};
use wgpu::BindingResource::{Sampler, TextureView};

use crate::layouts::Layouts;
use crate::stage::Stage;
use crate::targets::HDR;
use crate::{Background, Frame, Gpu};

/// So many of the scene's own lights cast shadows. `lighting.wgsl` has the same number.
pub(crate) const MAX_CASTERS: usize = 4;
pub(crate) const SHADER: &str = include_str!("lighting.wgsl");

/// How a scene is lit.
#[derive(Clone, Debug, PartialEq)]
pub struct Lighting {
    /// `None` for [the studio](Environment::studio).
    pub environment: Option<Arc<Environment>>,
    /// Turns the environment about the up axis, anticlockwise from above.
    pub turn_degrees: f32,
    /// How many degrees the sun stands above the horizon, if not where the environment has it.
    pub sun_height: Option<f32>,
    /// The share of the environment's light that shines. Less lets the scene's own lights stand out.
    pub surroundings: f32,
    /// For the scene's own lights, which are stated in metres.
    pub metres_per_unit: f64,
    /// Each step doubles the light.
    pub exposure: f32,
    /// Whether the lights that the scene holds shine too.
    pub file_lights: bool,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            environment: None,
            turn_degrees: 0.0,
            sun_height: None,
            surroundings: 1.0,
            metres_per_unit: 1.0,
            exposure: 0.0,
            file_lights: true,
        }
    }
}

impl Lighting {
    fn environment(&self) -> Arc<Environment> {
        self.environment.clone().unwrap_or_else(Environment::studio)
    }

    /// The columns of a matrix, as shaders take them.
    pub(crate) fn environment_from_world(&self, up: UpAxis) -> [Vec4; 3] {
        [0, 1, 2].map(|column| self.world_from_environment(up).row(column).extend(0.0))
    }

    fn world_from_environment(&self, up: UpAxis) -> Mat3 {
        Mat3::from_cols(Vec3::X, up.unit().as_vec3(), Side::Front.direction(up).as_vec3())
            * Mat3::from_rotation_y(self.turn_degrees.to_radians())
    }

    /// The direction to the sun, if there is one.
    pub fn sun(&self, up: UpAxis) -> Option<Vec3> {
        (self.environment().sun_strength * self.surroundings != Vec3::ZERO).then(|| self.sun_direction(up))
    }

    /// In degrees above the horizon.
    pub fn height_of_sun(&self) -> f32 {
        self.sun_height.unwrap_or_else(|| self.environment().sun_direction.y.asin().to_degrees())
    }

    pub(crate) fn sun_direction(&self, up: UpAxis) -> Vec3 {
        let own = self.environment().sun_direction;
        let raised = self.sun_height.map(|degrees| {
            let (height, across) = degrees.to_radians().sin_cos();
            own.with_y(0.0).normalize_or(Vec3::Z) * across + Vec3::Y * height
        });
        self.world_from_environment(up) * raised.unwrap_or(own)
    }
}

/// A shadow map that has been drawn. `lighting.wgsl` explains the fields.
#[derive(Clone)]
pub(crate) struct Shadows {
    pub map: wgpu::TextureView,
    pub shadow_from_world: [Mat4; 2],
    pub parts: [Vec4; 2],
    /// For each of the brightest lights, a map or the six of a cube.
    pub lights: [[LightMap; 6]; MAX_CASTERS],
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct LightMap {
    pub map_from_world: Mat4,
    pub corners: Vec4,
    pub texel_size: Vec4,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Uniform {
    environment_from_world: [Vec4; 3],
    irradiance: [Vec4; 9],
    sun_direction: Vec4,
    sun_strength: Vec4,
    shadow_from_world: [Mat4; 2],
    shadow_parts: [Vec4; 2],
    light_maps: [[LightMap; 6]; MAX_CASTERS],
    lights: [LightUniform; MAX_LIGHTS],
    light_count: [u32; 4],
}

/// What stays on the GPU from picture to picture.
#[derive(Default)]
pub(crate) struct LightTextures {
    environment: Option<(Arc<Environment>, wgpu::TextureView)>,
    backdrop: Option<(Arc<Environment>, wgpu::TextureView)>,
    brdf_table: Option<wgpu::TextureView>,
}

/// The light of one picture, ready to be bound as group 3.
pub(crate) struct Light {
    pub has_shadows: bool,
    pub has_file_lights: bool,
    /// The environment as the background, if it is that.
    pub panorama: Option<wgpu::TextureView>,
    uniform: wgpu::Buffer,
    environment: wgpu::TextureView,
    brdf_table: wgpu::TextureView,
    shadow_map: wgpu::TextureView,
}

impl LightTextures {
    pub fn light(
        &mut self,
        stage: &Stage,
        frame: &Frame,
        is_glossy: bool,
        file_lights: &[FileLight],
        shadows: Option<Shadows>,
    ) -> Light {
        let (gpu, environment) = (stage.gpu, frame.lighting.environment());
        self.environment.take_if(|(uploaded, _)| *uploaded != environment);
        if is_glossy && self.environment.is_none() {
            let levels = environment.levels();
            let texels: Vec<_> = levels.iter().map(|level| &level.texels[..]).collect();
            self.environment =
                Some((environment.clone(), upload(gpu, "environment", levels[0].size, &texels)));
            let size = UVec2::splat(brdf_table::SIDE);
            self.brdf_table.get_or_insert_with(|| upload(gpu, "BRDF table", size, &[&brdf_table::TABLE]));
        }

        let shows_panorama = frame.background == Background::Panorama;
        self.backdrop.take_if(|(uploaded, _)| *uploaded != environment);
        if shows_panorama && self.backdrop.is_none() {
            let backdrop = environment.backdrop(gpu.max_side());
            let texture = upload(gpu, "panorama", backdrop.size, &[&backdrop.texels]);
            self.backdrop = Some((environment.clone(), texture));
        }

        let share = frame.lighting.surroundings;
        let uniform = Uniform {
            environment_from_world: frame.lighting.environment_from_world(frame.up),
            irradiance: environment.irradiance.map(|weight| (weight * share).extend(0.0)),
            sun_direction: frame.lighting.sun_direction(frame.up).extend(0.0),
            sun_strength: (environment.sun_strength * share).extend(share),
            shadow_from_world: shadows.as_ref().map_or([Mat4::ZERO; 2], |shadows| shadows.shadow_from_world),
            shadow_parts: shadows.as_ref().map_or([Vec4::ZERO; 2], |shadows| shadows.parts),
            light_maps: shadows.as_ref().map_or_else(bytemuck::Zeroable::zeroed, |shadows| shadows.lights),
            lights: std::array::from_fn(|index| {
                file_lights.get(index).map(|light| light.uniform).unwrap_or_default()
            }),
            light_count: [file_lights.len() as u32; 4],
        };
        let blank = &stage.layouts.blank;
        Light {
            has_shadows: shadows.is_some(),
            has_file_lights: !file_lights.is_empty(),
            panorama: self.backdrop.as_ref().filter(|_| shows_panorama).map(|(_, texture)| texture.clone()),
            uniform: gpu.uniform("lighting", &uniform),
            environment: self.environment.as_ref().map_or(blank, |(_, texture)| texture).clone(),
            brdf_table: self.brdf_table.as_ref().unwrap_or(blank).clone(),
            shadow_map: shadows.map_or_else(|| stage.layouts.no_shadows.clone(), |shadows| shadows.map),
        }
    }
}

impl Light {
    pub fn bind(&self, stage: &Stage) -> wgpu::BindGroup {
        stage.gpu.bind("lighting", &stage.layouts.lighting, self.resources(stage.layouts))
    }

    /// With the depths between which a layer of glass lies, and the corner of its band.
    pub fn bind_for_glass(
        &self,
        stage: &Stage,
        solid: &wgpu::TextureView,
        previous: &wgpu::TextureView,
        band: &wgpu::Buffer,
    ) -> wgpu::BindGroup {
        let of_glass = [TextureView(solid), TextureView(previous), band.as_entire_binding()];
        let resources = self.resources(stage.layouts).into_iter().chain(of_glass);
        stage.gpu.bind("glass lighting", &stage.layouts.glass_lighting, resources)
    }

    fn resources<'a>(&'a self, layouts: &'a Layouts) -> [wgpu::BindingResource<'a>; 6] {
        [
            self.uniform.as_entire_binding(),
            TextureView(&self.environment),
            Sampler(&layouts.environment_sampler),
            TextureView(&self.brdf_table),
            TextureView(&self.shadow_map),
            Sampler(&layouts.shadow_sampler),
        ]
    }
}

fn upload(gpu: &Gpu, label: &str, size: UVec2, levels: &[&[Vec3]]) -> wgpu::TextureView {
    let texture = gpu.data_texture(label, size, HDR, levels.len() as u32);
    for (texels, level) in levels.iter().zip(0..) {
        let to_half = |part: f32| half::f16::from_f32(part.min(half::f16::MAX.to_f32())).to_bits();
        let halves: Vec<_> = texels.iter().map(|texel| texel.extend(1.0).to_array().map(to_half)).collect();
        gpu.write_rows(&texture, level, 0, &halves);
    }
    texture.create_view(&Default::default())
}
