//! Shadow maps, side by side in one texture.
//!
//! The sun has one that covers the whole scene, and a second for the place that a close camera looks at. The
//! brightest of the scene's own lights have one each, or a cube of six. All stand still in the world, so an orbit
//! draws none again.
//!
//! Glass casts a grey shadow, in four steps of strength. What a section has cut away casts none.

use glam::{DMat4, DVec3, UVec2, Vec3, Vec4};
use pluck_model::camera::{Camera, Cut, Projection, View};
use pluck_model::component::LightKind;
use pluck_scene::scene::Revision;
use wgpu::LoadOp;

use super::mesh::{Purpose, Recorder};
use crate::globals::Globals;
use crate::lighting::{Caster, FileLight, LightMap, MAX_CASTERS, Shadows};
use crate::recording::{Portion, Receipt, Recording};
use crate::stage::Stage;
use crate::targets::{DEPTH, attachment, begin_pass, size_of_texture};
use crate::{Frame, ViewMode, Work};

/// The texture is a grid of square cells, one for each light and each of the sun's maps.
const SIDE: u32 = 2048;
const SIDE_AMONG_MANY: u32 = 1536;
const COLUMNS: u32 = 3;
/// A little more than a quarter turn, so that a filter finds its neighbours.
const CUBE_DEGREES: f64 = 94.0;

/// The part of the world that a map covers.
#[derive(Clone, Copy, PartialEq)]
struct Sphere {
    center: DVec3,
    radius: f64,
}

/// All that the maps depend on.
#[derive(PartialEq)]
struct ShadowKey {
    revision: Revision,
    materials: u64,
    origin: DVec3,
    sun: Vec3,
    casters: Vec<Caster>,
    cut: Option<Cut>,
    close: Option<Sphere>,
    is_glass_solid: bool,
}

#[derive(Default)]
pub(crate) struct ShadowPass(Option<Drawn>);

struct Drawn {
    key: ShadowKey,
    shadows: Shadows,
    receipt: Receipt,
    /// Whether slices that have yet to be submitted may use the texture, so that it can't be drawn over.
    is_lent: bool,
}

impl ShadowPass {
    /// `None` if there is no light, or nothing for it to shine on.
    pub fn draw(
        &mut self,
        recording: &mut Recording,
        stage: &Stage,
        frame: &Frame,
        lights: &[FileLight],
        work: &mut Work,
    ) -> Option<Shadows> {
        let bounds = stage.scene.bounds();
        let has_light = frame.lighting.sun(frame.up).is_some() || !lights.is_empty();
        let sun = (has_light && bounds.diagonal() > 0.0).then(|| frame.lighting.sun_direction(frame.up))?;
        let whole = Sphere { center: bounds.center(), radius: bounds.diagonal() * 0.52 };
        let key = ShadowKey {
            revision: stage.scene.revision(),
            materials: stage.mirror.materials.revision,
            origin: stage.mirror.origin,
            sun,
            casters: lights.iter().take(MAX_CASTERS).map(|light| light.caster).collect(),
            cut: stage.view.cut(),
            close: Some(near_the_camera(stage.view)).filter(|close| close.radius < whole.radius * 0.6),
            is_glass_solid: frame.mode != ViewMode::Materials,
        };
        if self.0.as_ref().is_none_or(|drawn| drawn.key != key || !drawn.receipt.is_submitted()) {
            let shadows = self.draw_maps(recording, stage, frame, &key, whole);
            self.0 = Some(Drawn { key, shadows, receipt: recording.receipt(), is_lent: false });
            work.shadow_passes += 1;
        }
        let drawn = self.0.as_mut()?;
        drawn.is_lent |= recording.is_spread();
        Some(drawn.shadows.clone())
    }

    fn draw_maps(
        &mut self,
        recording: &mut Recording,
        stage: &Stage,
        frame: &Frame,
        key: &ShadowKey,
        whole: Sphere,
    ) -> Shadows {
        let spheres: Vec<_> = std::iter::once(whole).chain(key.close).collect();
        let cells = (spheres.len() + key.casters.len()) as u32;
        let side = if cells > COLUMNS { SIDE_AMONG_MANY } else { SIDE }
            .min(stage.gpu.max_side() / cells.min(COLUMNS));
        let size = UVec2::new(cells.min(COLUMNS), cells.div_ceil(COLUMNS)) * side;
        let corner_of = |cell: usize| UVec2::new(cell as u32 % COLUMNS, cell as u32 / COLUMNS) * side;
        let old = self.0.take().filter(|old| !old.is_lent).map(|old| old.shadows.map);
        let old = old.filter(|map| size_of_texture(map.texture()) == size);
        let map = old.unwrap_or_else(|| attachment(stage.gpu, "shadow map", size, DEPTH));
        begin_pass(&mut recording.encoder, "no shadows yet", [], Some((&map, LoadOp::Clear(0.0))));

        let mut atlas = Atlas { recording, stage, frame, key, map: &map, size };
        let (mut shadow_from_world, mut parts) = (<[_; 2]>::default(), <[_; 2]>::default());
        for (index, &sphere) in spheres.iter().enumerate() {
            let drawn =
                atlas.draw(atlas.view_from_afar(key.sun.as_dvec3(), sphere, whole, side), corner_of(index));
            let half = (UVec2::splat(side).as_vec2() / size.as_vec2()) / 2.0;
            shadow_from_world[index..].fill(drawn.map_from_world);
            let middle = (2 * index + 1) as f32 * half.x;
            parts[index..].fill(Vec4::new(middle, half.x, half.y, drawn.texel_size.x));
        }
        let mut lights: [[LightMap; 6]; MAX_CASTERS] = bytemuck::Zeroable::zeroed();
        for (index, &caster) in key.casters.iter().enumerate() {
            for (face, view) in (0..).zip(atlas.views_of(caster, whole, side)) {
                let corner = corner_of(spheres.len() + index) + UVec2::new(face % 3, face / 3) * view.size();
                lights[index][face as usize] = atlas.draw(view, corner);
            }
        }
        Shadows { map, shadow_from_world, parts, lights }
    }
}

/// The texture, while its maps are being drawn.
struct Atlas<'a> {
    recording: &'a mut Recording,
    stage: &'a Stage<'a>,
    frame: &'a Frame,
    key: &'a ShadowKey,
    map: &'a wgpu::TextureView,
    size: UVec2,
}

impl Atlas<'_> {
    fn view_from_afar(&self, to_light: DVec3, sphere: Sphere, whole: Sphere, side: u32) -> View {
        let distance = sphere.center.distance(whole.center) + whole.radius;
        let camera = Camera {
            projection: Projection::Orthographic { height: 2.0 * sphere.radius },
            up: self.frame.up.unit(),
            ..Camera::looking_at(sphere.center + to_light * distance, sphere.center)
        };
        View::new(camera, UVec2::splat(side), self.stage.scene.bounds())
    }

    fn views_of(&self, Caster { kind, position, axis }: Caster, whole: Sphere, side: u32) -> Vec<View> {
        // A light is often put within its bulb, which must not put it out.
        let near = (whole.radius * 0.02).min(0.05 / self.frame.lighting.metres_per_unit);
        let looking = |way: DVec3, fov_degrees: f64, side: u32| {
            let camera = Camera {
                projection: Projection::Perspective { fov_degrees },
                up: way.any_orthonormal_vector(),
                ..Camera::looking_at(position, position + way * whole.radius)
            };
            View::new(camera, UVec2::splat(side), self.stage.scene.bounds()).with_near(near)
        };
        match kind {
            LightKind::Directional => vec![self.view_from_afar(-axis, whole, whole, side)],
            LightKind::Spot { outer, .. } => {
                vec![looking(axis, (2.0 * outer.to_degrees() + 4.0).min(160.0), side)]
            }
            LightKind::Point => DVec3::AXES
                .into_iter()
                .flat_map(|axis| [axis, -axis])
                .map(|way| looking(way, CUBE_DEGREES, side / 3))
                .collect(),
        }
    }

    fn draw(&mut self, view: View, corner: UVec2) -> LightMap {
        let (stage @ &Stage { gpu, layouts, mirror, .. }, view) = (self.stage, view.with_cut(self.key.cut));
        let globals = gpu.uniform("light", &Globals::new(&view, view.rect(), mirror.origin, self.frame.up));
        let (bindings, side) = (layouts.bind_view(gpu, &globals, mirror.table()), view.size().x as f32);
        let in_view = mirror.draws(Some(&view.frustum(view.rect())));
        self.recording.draw(&in_view, |encoder, Portion { draws, .. }| {
            let mut pass = begin_pass(encoder, "shadows", [], Some((self.map, LoadOp::Load)));
            pass.set_viewport(corner.x as f32, corner.y as f32, side, side, 0.0, 1.0);
            pass.set_bind_group(0, &bindings, &[]);
            let (solid, glass) =
                if self.key.is_glass_solid { (draws, &[][..]) } else { mirror.split_at_glass(draws) };
            Recorder::new(stage, Purpose::Shadow).draw(&mut pass, solid);
            Recorder::new(stage, Purpose::GlassShadow).draw(&mut pass, glass);
        });

        let [min, max] = [corner, corner + view.size()].map(|texel| texel.as_dvec2() / self.size.as_dvec2());
        let half = (max - min) / 2.0;
        let map_from_clip = DMat4::from_translation((min + half).extend(0.0))
            * DMat4::from_scale(DVec3::new(half.x, -half.y, 1.0));
        let margin = self.size.as_dvec2().recip();
        LightMap {
            map_from_world: (map_from_clip * view.clip_from_world(mirror.origin)).as_mat4(),
            corners: ((min + margin).as_vec2(), (max - margin).as_vec2()).into(),
            texel_size: Vec4::splat(view.pixel_size_at(1.0) as f32),
        }
    }
}

/// In coarse steps, so that small moves of the camera give the same one.
fn near_the_camera(view: &View) -> Sphere {
    let camera = view.camera();
    let aspect = f64::from(view.size().x) / f64::from(view.size().y);
    let radius = (camera.height_at(camera.focus_distance()) * aspect.clamp(1.0, 2.0)).log2().ceil().exp2();
    let step = radius / 4.0;
    Sphere { center: (camera.target / step).round() * step, radius }
}
