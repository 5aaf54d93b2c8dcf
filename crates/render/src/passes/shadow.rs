//! The sun's shadow map. One covers the whole scene, and a second the place that a close camera looks
//! at. The sun stands still in the world, so an orbit draws neither again.

use glam::{DMat4, DVec3, UVec2, Vec3, Vec4};
use pluck_model::camera::{Camera, Cut, Projection, View};
use pluck_scene::scene::Revision;
use wgpu::LoadOp;

use super::mesh::{Purpose, Recorder};
use crate::globals::Globals;
use crate::lighting::Shadows;
use crate::recording::{Portion, Receipt, Recording};
use crate::stage::Stage;
use crate::targets::{DEPTH, attachment, begin_pass};
use crate::{Frame, ViewMode, Work};

const SIDE: u32 = 2048;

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
    /// `None` if there is no sun, or nothing for it to shine on.
    pub fn draw(
        &mut self,
        recording: &mut Recording,
        stage: &Stage,
        frame: &Frame,
        work: &mut Work,
    ) -> Option<Shadows> {
        let bounds = stage.scene.bounds();
        let sun = frame.lighting.sun(frame.up).filter(|_| bounds.diagonal() > 0.0)?;
        let whole = Sphere { center: bounds.center(), radius: bounds.diagonal() * 0.52 };
        let key = ShadowKey {
            revision: stage.scene.revision(),
            materials: stage.mirror.materials.revision,
            origin: stage.mirror.origin,
            sun,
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
        let &Stage { gpu, layouts, scene, mirror, .. } = stage;
        let spheres: Vec<_> = std::iter::once(whole).chain(key.close).collect();
        let count = spheres.len() as u32;
        let side = SIDE.min(gpu.max_side() / count);
        let size = UVec2::new(side * count, side);
        let old = self.0.take().filter(|old| !old.is_lent).map(|old| old.shadows.map);
        let old = old.filter(|map| map.texture().width() == size.x);
        let map = old.unwrap_or_else(|| attachment(gpu, "shadow map", size, DEPTH));
        let mut shadows = Shadows { map, shadow_from_world: Default::default(), parts: Default::default() };

        begin_pass(&mut recording.encoder, "no shadows yet", [], Some((&shadows.map, LoadOp::Clear(0.0))));
        for (index, sphere) in spheres.into_iter().enumerate() {
            let distance = sphere.center.distance(whole.center) + whole.radius;
            let camera = Camera {
                projection: Projection::Orthographic { height: 2.0 * sphere.radius },
                up: frame.up.unit(),
                ..Camera::looking_at(sphere.center + key.sun.as_dvec3() * distance, sphere.center)
            };
            let view = View::new(camera, UVec2::splat(side), scene.bounds()).with_cut(key.cut);
            let globals = gpu.uniform("sun", &Globals::new(&view, view.rect(), mirror.origin, frame.up));
            let bindings = layouts.bind_view(gpu, &globals, mirror.table());
            recording.draw(
                &mirror.draws(Some(&view.frustum(view.rect()))),
                |encoder, Portion { draws, .. }| {
                    let mut pass = begin_pass(encoder, "shadows", [], Some((&shadows.map, LoadOp::Load)));
                    pass.set_viewport((index as u32 * side) as f32, 0.0, side as f32, side as f32, 0.0, 1.0);
                    pass.set_bind_group(0, &bindings, &[]);
                    let (solid, glass) =
                        if key.is_glass_solid { (draws, &[][..]) } else { mirror.split_at_glass(draws) };
                    Recorder::new(stage, Purpose::Shadow).draw(&mut pass, solid);
                    Recorder::new(stage, Purpose::GlassShadow).draw(&mut pass, glass);
                },
            );

            let half_width = 0.5 / f64::from(count);
            let middle = (2 * index + 1) as f64 * half_width;
            let map_from_clip = DMat4::from_translation(DVec3::new(middle, 0.5, 0.0))
                * DMat4::from_scale(DVec3::new(half_width, -0.5, 1.0));
            shadows.shadow_from_world[index..]
                .fill((map_from_clip * view.clip_from_world(mirror.origin)).as_mat4());
            shadows.parts[index..].fill(Vec4::new(
                middle as f32,
                half_width as f32,
                0.5,
                view.pixel_size_at(1.0) as f32,
            ));
        }
        shadows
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
