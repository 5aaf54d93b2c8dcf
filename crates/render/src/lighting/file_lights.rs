//! The lights that a file holds.

use glam::{DVec3, Vec3, Vec4};
use pluck_model::component::{Light, LightKind};

use super::Lighting;
use crate::stage::Stage;

/// `lighting.wgsl` has the same number.
pub(super) const MAX_LIGHTS: usize = 16;
/// Files state anything from 1 to daylight's 100,000 lux. Together, the lights are dimmed until they
/// give the scene no more than this, which is about what the studio gives.
const MAX_ILLUMINANCE: f64 = 3.0;

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct LightUniform {
    position: Vec4,
    color: Vec4,
    axis: Vec4,
    cone: Vec4,
}

/// One that shines in a picture.
pub(crate) struct FileLight {
    pub(super) uniform: LightUniform,
    pub caster: Caster,
}

/// All of a light that its shadows depend on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Caster {
    pub kind: LightKind,
    pub position: DVec3,
    pub axis: DVec3,
}

struct Found {
    light: FileLight,
    /// What it gives to the scene as a whole, and to where the camera looks.
    overall: f64,
    at_target: f64,
}

/// Those that give the most light to where the camera looks, the brightest first.
pub(crate) fn brightest(stage: &Stage, lighting: &Lighting) -> Vec<FileLight> {
    let (bounds, target) = (stage.scene.bounds(), stage.view.camera().target);
    let mut found = Vec::new();
    stage.scene.for_components(|id, still: &Light, placement| {
        let shown = stage.scene.moment().and_then(|_| stage.scene.shown_light(id));
        let light = in_scene_units(shown.unwrap_or_else(|| still.clone()), lighting.metres_per_unit);
        let (position, intensity) = (placement.world.translation, light.intensity);
        if !(lighting.file_lights && placement.visible && intensity > 0.0 && bounds.diagonal() > 0.0) {
            return;
        }
        let illuminance_at = |point: DVec3, nearest: f64| match light.kind {
            LightKind::Directional => intensity,
            _ => intensity / position.distance(point).max(nearest * bounds.diagonal()).powi(2),
        };
        let axis = (-placement.world.matrix3.z_axis).normalize_or(DVec3::NEG_Z);
        let uniform = LightUniform::of(&light, position - stage.mirror.origin, axis);
        found.push(Found {
            light: FileLight { uniform, caster: Caster { kind: light.kind, position, axis } },
            overall: illuminance_at(bounds.center(), 0.25),
            at_target: illuminance_at(target, 0.01),
        });
    });
    let mut overall: Vec<_> = found.iter().map(|light| light.overall).collect();
    overall.sort_by(|a, b| b.total_cmp(a));
    let dimming = (MAX_ILLUMINANCE / overall.iter().take(MAX_LIGHTS).sum::<f64>()).min(1.0) as f32;

    found.sort_by(|a, b| b.at_target.total_cmp(&a.at_target));
    let mut lights: Vec<_> = found.into_iter().take(MAX_LIGHTS).map(|found| found.light).collect();
    lights.iter_mut().for_each(|light| light.uniform.color *= Vec3::splat(dimming).extend(1.0));
    lights
}

/// Candela and ranges go by metres.
fn in_scene_units(light: Light, metres_per_unit: f64) -> Light {
    let falls_off = light.kind != LightKind::Directional;
    let intensity = if falls_off { light.intensity / metres_per_unit.powi(2) } else { light.intensity };
    Light { intensity, range: light.range.map(|metres| metres / metres_per_unit), ..light }
}

impl LightUniform {
    fn of(light: &Light, position: DVec3, axis: DVec3) -> Self {
        let is_far_away = light.kind == LightKind::Directional;
        let color = Vec3::from(light.color).clamp(Vec3::ZERO, Vec3::ONE) * light.intensity.min(1e30) as f32;
        let range = light.range.filter(|_| !is_far_away);
        let cone = match light.kind {
            LightKind::Spot { inner, outer } => {
                let scale = 1.0 / (inner.cos() - outer.cos()).max(1e-3);
                Vec4::new(scale as f32, (-outer.cos() * scale) as f32, 0.0, 0.0)
            }
            _ => Vec4::Y,
        };
        Self {
            position: if is_far_away { (-axis).extend(0.0) } else { position.extend(1.0) }.as_vec4(),
            color: color.extend(range.map_or(0.0, |range| range.powi(-2) as f32)),
            axis: axis.extend(0.0).as_vec4(),
            cone,
        }
    }
}
