//! Draws the scene's geometry. Pipelines are built when first needed, one for each combination of
//! purpose and features, so a plain scene compiles one small shader.

pub(crate) mod cut;
mod maps;
mod pipelines;
mod variant;

pub(crate) use pipelines::color_targets;
pub(crate) use variant::{Look, Purpose, Shading};

use pluck_model::asset::Primitive;
use variant::{Request, Variant};

use crate::mirror::{Draw, ExtraAttributes, Page};
use crate::stage::Stage;

/// Records draws into one render pass, and sets only the state that changes between them.
pub(crate) struct Recorder<'a> {
    stage: &'a Stage<'a>,
    request: Request,
    variant: Option<Variant>,
    page: Option<&'a Page>,
    material: Option<u32>,
}

impl<'a> Recorder<'a> {
    /// The pass must have the view's bind group as group 0 and, to shade, the light's as group 3.
    pub fn new(stage: &'a Stage, purpose: Purpose) -> Self {
        let section = stage.view.cut().is_some();
        let request = Request { purpose, shading: Shading::default(), only_solid_parts: false, section };
        Self { stage, request, variant: None, page: None, material: None }
    }

    pub fn shaded(mut self, shading: Shading) -> Self {
        self.request.shading = shading;
        self
    }

    /// Of materials that blend, draws just the parts that cover what is behind them.
    pub fn only_solid_parts(mut self) -> Self {
        self.request.only_solid_parts = true;
        self
    }

    pub fn draw<'d>(&mut self, pass: &mut wgpu::RenderPass, draws: impl IntoIterator<Item = &'d Draw>) {
        let mirror = self.stage.mirror;
        for Draw { style, elements, instances } in draws {
            let material = mirror.materials.get(style.material);
            let Some(page) = self.stage.page(style) else { continue };
            let further_set = material.maps.further_uv_set.checked_sub(1);
            let further_uvs = further_set.and_then(|index| page.further_uvs.get(index as usize));
            let available =
                ExtraAttributes { further_uvs: further_uvs.is_some(), tangents: page.tangents.is_some() };
            let Some(variant) = Variant::of(self.request, style, material, available) else { continue };

            let is_new_pipeline = self.variant != Some(variant);
            if is_new_pipeline {
                let spec = || pipelines::spec(self.stage, &variant);
                let Some(pipeline) = self.stage.pipeline(("mesh", variant), spec) else { continue };
                pass.set_pipeline(&pipeline);
                self.variant = Some(variant);
            }
            if is_new_pipeline || (variant.reads_material() && self.material != Some(style.material)) {
                self.material = Some(style.material);
                mirror.materials.bind(pass, style.material);
                if variant.maps.texture_count > 0 {
                    pass.set_bind_group(2, &material.maps.bind_group, &[]);
                }
            }
            if self.page.replace(page).is_none_or(|bound| !std::ptr::eq(bound, page)) {
                pass.set_vertex_buffer(0, page.vertices.slice(..));
                pass.set_index_buffer(page.indices.slice(..), wgpu::IndexFormat::Uint32);
            }
            let further_uvs = further_uvs.filter(|_| variant.extra.further_uvs);
            let tangents = page.tangents.as_ref().filter(|_| variant.extra.tangents);
            for (buffer, slot) in further_uvs.into_iter().chain(tangents).zip(1..) {
                pass.set_vertex_buffer(slot, buffer.slice(..));
            }
            match style.primitive {
                Primitive::Point if style.as_dots => pass.draw(0..4, elements.clone()),
                Primitive::Point => pass.draw(elements.clone(), 0..1),
                _ => pass.draw_indexed(elements.clone(), 0, instances.clone()),
            }
        }
    }
}
