//! The passes that shade the scene: shadows, solid surfaces, occlusion, glass, and the resolve.

use pluck_model::asset::Primitive;
use wgpu::{LoadOp, TextureView};

use super::Painter;
use crate::lighting::{self, Light};
use crate::mirror::{Draw, GpuMaterial, Splats};
use crate::passes::glass::{self, GlassPass};
use crate::passes::mesh::{Look, Purpose, Recorder, Shading, cut};
use crate::passes::splats::{self, SplatLook};
use crate::passes::{composite, occlusion, resolve};
use crate::recording::Recording;
use crate::stage::Stage;
use crate::targets::{CLEAR, Target, Targets, begin_pass_with, color_attachment};
use crate::{Frame, Overlay, ViewMode};

/// The layers of glass that are kept apart. On a software adapter each pass over much glass takes as
/// long as the scene, so there it gets fewer.
const GLASS_LAYERS: u8 = 6;
const FEWER_GLASS_LAYERS: u8 = 2;
const MUCH_GLASS: usize = 100_000;

/// What a tile needs to know of the rest of the picture.
#[derive(Clone, Default)]
pub(crate) struct Overview {
    depths: Option<TextureView>,
    backdrop: Option<TextureView>,
}

pub(super) struct ScenePasses<'a> {
    stage: &'a Stage<'a>,
    frame: &'a Frame,
    targets: &'a Targets,
    look: Look,
    solid: &'a [Draw],
    glass: &'a [Draw],
    splats: Option<&'a Splats>,
    are_splats_occluded: bool,
}

impl<'a> ScenePasses<'a> {
    pub fn new(stage: &'a Stage, frame: &'a Frame, targets: &'a Targets, draws: &'a [Draw]) -> Self {
        let look = match frame.mode {
            _ if frame.overlays.contains(Overlay::Ids) => Look::FlatObjectColor,
            ViewMode::Materials | ViewMode::Clay | ViewMode::Objects if frame.colors.is_some() => {
                Look::ObjectColor
            }
            ViewMode::Unlit if frame.colors.is_some() => Look::FlatObjectColor,
            ViewMode::Materials => Look::Material,
            ViewMode::Clay => Look::Clay,
            ViewMode::Unlit | ViewMode::Wireframe => Look::Unlit,
            ViewMode::XRay => Look::XRay,
            ViewMode::Objects => Look::ObjectColor,
        };
        let (solid, glass) = match look {
            Look::Material | Look::Unlit if frame.mode != ViewMode::Wireframe => {
                stage.mirror.split_at_glass(draws)
            }
            Look::XRay => draws.split_at(0),
            _ => draws.split_at(draws.len()),
        };
        Self { stage, frame, targets, look, solid, glass, splats: None, are_splats_occluded: false }
    }

    pub fn with_splats(self, splats: Option<&'a Splats>, are_splats_occluded: bool) -> Self {
        Self { splats, are_splats_occluded, ..self }
    }

    /// Returns the target that holds the finished scene.
    pub fn draw(
        &self,
        recording: &mut Recording,
        painter: &mut Painter,
        overview: Option<&Overview>,
    ) -> Target {
        let (stage, targets) = (self.stage, self.targets);
        let light = self.draw_solid(recording, painter);
        recording.pause();
        let is_occluded = self.has_occlusion() || light.has_shadows;
        let depths = (is_occluded || !self.glass.is_empty())
            .then(|| occlusion::copy_depths(&mut recording.encoder, stage, targets));
        let occlusion = depths.as_ref().filter(|_| is_occluded).map(|own| {
            let whole = overview.and_then(|overview| overview.depths.as_ref()).unwrap_or(own);
            occlusion::draw(recording, stage, targets, self.frame, &light, whole)
        });
        let encoder = &mut recording.encoder;
        let backdrop = match overview {
            Some(overview) => overview.backdrop.clone(),
            None => self.refracts().then(|| glass::backdrop(encoder, stage, targets)),
        };
        let is_multisampled = stage.gpu.samples() > 1;
        if is_multisampled && !self.glass.is_empty() {
            occlusion::centre_depths(encoder, stage, targets);
        }

        let resolved = if is_multisampled { Target::Unfiltered } else { Target::Shaded };
        let glass_pass = self.glass_pass(&light);
        let bands = if glass_pass.is_some() { targets.bands_of_glass() } else { vec![targets.whole()] };
        let mut glass = None;
        for &band in &bands {
            recording.pause();
            glass = glass_pass.as_ref().and_then(|pass| pass.in_band(band)).map(|pass| pass.draw(recording));
            let layers = resolve::Layers {
                scene: &targets.get(Target::Scene),
                occlusion: occlusion.as_ref(),
                glass: glass.as_ref(),
                backdrop: backdrop.as_ref(),
                panorama: light.panorama.as_ref(),
                band: (bands.len() > 1).then_some(band),
            };
            resolve::draw(&mut recording.encoder, stage, self.frame, layers, &targets.get(resolved));
        }
        // Glass has one sample a pixel. A picture with samples is small enough to be one band.
        let Some(glass) = glass.filter(|_| is_multisampled) else { return resolved };
        let views = [&targets.get(resolved), &targets.get(Target::Mask)];
        composite::smooth(&mut recording.encoder, stage, views, Some(&glass.optical_depth));
        Target::Mask
    }

    /// The targets may be smaller than the stage's area.
    pub fn overview(&self, recording: &mut Recording, painter: &mut Painter) -> Overview {
        if !self.has_occlusion() && !self.refracts() {
            return Overview::default();
        }
        self.draw_solid(recording, painter);
        let (stage, targets, encoder) = (self.stage, self.targets, &mut recording.encoder);
        Overview {
            depths: self.has_occlusion().then(|| occlusion::copy_depths(encoder, stage, targets)),
            backdrop: self.refracts().then(|| glass::backdrop(encoder, stage, targets)),
        }
    }

    fn has_occlusion(&self) -> bool {
        self.frame.occlusion && self.frame.mode.is_lit() && !self.stage.scene.bounds().is_empty()
    }

    fn refracts(&self) -> bool {
        self.shows_any(self.glass, |material| material.refracts)
    }

    fn shows_any(&self, draws: &[Draw], is_wanted: impl Fn(&GpuMaterial) -> bool) -> bool {
        self.look == Look::Material
            && draws.iter().any(|draw| is_wanted(self.stage.mirror.materials.get(draw.style.material)))
    }

    fn shading(&self, light: &Light) -> Shading {
        Shading {
            look: self.look,
            is_dark: self.look == Look::XRay && !self.frame.background.is_dark(),
            shadows: light.has_shadows,
            file_lights: light.has_file_lights,
        }
    }

    fn draw_solid(&self, recording: &mut Recording, painter: &mut Painter) -> Light {
        let (stage, frame) = (self.stage, self.frame);
        let wants_shadows = frame.shadows && frame.mode.is_lit();
        let shows_materials = self.look == Look::Material;
        let lights = if shows_materials { lighting::brightest(stage, &frame.lighting) } else { Vec::new() };
        let shadows = wants_shadows
            .then(|| painter.shadows.draw(recording, stage, frame, &lights, &mut painter.work))
            .flatten();
        let is_glossy = [self.solid, self.glass]
            .iter()
            .any(|draws| self.shows_any(draws, |material| material.features.glossy));
        let light = painter.light_textures.light(stage, frame, is_glossy, &lights, shadows);

        let (shading, lighting) = (self.shading(&light), light.bind(stage));
        let [color, slots, depth] =
            [Target::Scene, Target::Slots, Target::DepthAndStencil].map(|target| self.targets.get(target));
        let mut draws = self.solid.to_vec();
        if self.look != Look::XRay {
            let is_partly_solid =
                |draw: &&Draw| stage.mirror.materials.get(draw.style.material).is_partly_solid;
            draws.extend(self.glass.iter().filter(is_partly_solid).cloned());
        }
        recording.draw(&draws, |encoder, portion| {
            let colors = [&color, &slots].map(|view| color_attachment(view, portion.load(CLEAR)));
            let depth = Some((&depth, portion.load(LoadOp::Clear(0.0))));
            let mut pass = begin_pass_with(encoder, "scene", colors, depth, portion.load(LoadOp::Clear(0)));
            pass.set_bind_group(0, stage.view_bindings, &[]);
            pass.set_bind_group(3, &lighting, &[]);
            if portion.is_first {
                cut::paint_fills(&mut pass, stage, frame.background.is_dark());
            }
            self.record_solid(&mut pass, shading, portion.draws);
            if let Some(splats) = self.splats.filter(|_| portion.is_first) {
                let look = SplatLook { look: self.look, is_occluded: self.are_splats_occluded };
                splats::draw(&mut pass, stage, self.targets, splats, look);
            }
        });
        light
    }

    fn record_solid(&self, pass: &mut wgpu::RenderPass, shading: Shading, draws: &[Draw]) {
        let stage = self.stage;
        if self.frame.mode == ViewMode::Wireframe {
            Recorder::new(stage, Purpose::DepthOnly).draw(pass, draws);
            let strokes = draws.iter().filter(|draw| draw.style.primitive != Primitive::Triangle);
            return Recorder::new(stage, Purpose::Solid).shaded(shading).draw(pass, strokes);
        }
        let (solid, glass) =
            if self.glass.is_empty() { (draws, &[][..]) } else { stage.mirror.split_at_glass(draws) };
        Recorder::new(stage, Purpose::Solid).shaded(shading).draw(pass, solid);
        Recorder::new(stage, Purpose::Solid).shaded(shading).only_solid_parts().draw(pass, glass);
    }

    fn glass_pass(&self, light: &'a Light) -> Option<GlassPass<'a>> {
        let stage = self.stage;
        if self.glass.is_empty() {
            return None;
        }
        let (bounds, primitives) = stage.mirror.glass_extent();
        let peeled_layers = if self.frame.is_draft || self.look == Look::XRay {
            0
        } else if stage.gpu.is_software && primitives > MUCH_GLASS {
            FEWER_GLASS_LAYERS
        } else {
            GLASS_LAYERS
        };
        Some(GlassPass {
            band: self.targets.whole(),
            stage,
            targets: self.targets,
            light,
            shading: self.shading(light),
            draws: self.glass,
            area: stage.area_of(if self.look == Look::XRay { stage.scene.bounds() } else { bounds })?,
            peeled_layers,
            refracts: self.refracts(),
        })
    }
}
