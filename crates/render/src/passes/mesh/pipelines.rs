//! Builds the shader and the pipeline for a variant.

use pluck_model::asset::Primitive;
use wgpu::StencilOperation::{Invert, Keep, Replace};
use wgpu::{ColorTargetState, ColorWrites, CompareFunction, PrimitiveTopology};

use super::maps;
use super::variant::{Look, Purpose, Variant, Varyings};
use crate::mirror::{Deformation, Vertex};
use crate::passes::pipeline::{
    ADD, COMMON, IN_FRONT, OVER, PipelineSpec, constants, depth_test, stencil_rule,
};
use crate::stage::Stage;
use crate::targets::{COLOR, DEPTH, HDR, ID};
use crate::{Gpu, lighting};

fn source(variant: &Variant) -> String {
    let maps = maps::wgsl(&variant.maps);
    let mut sources = vec![COMMON, &maps, include_str!("deform.wgsl"), include_str!("geometry.wgsl")];
    sources.push(match variant.varyings {
        Varyings::Label => include_str!("label.wgsl"),
        Varyings::Plain => include_str!("varyings_plain.wgsl"),
        Varyings::Painted => include_str!("varyings_painted.wgsl"),
        Varyings::Full => include_str!("varyings_full.wgsl"),
    });
    if variant.varyings != Varyings::Label {
        sources.extend([
            lighting::SHADER,
            include_str!("surface.wgsl"),
            include_str!("brdf.wgsl"),
            include_str!("shade.wgsl"),
        ]);
    }
    sources.concat()
}

pub(super) fn spec(&Stage { gpu, layouts, .. }: &Stage, variant: &Variant) -> PipelineSpec {
    let purpose = variant.request.purpose;
    let fragment = match purpose {
        Purpose::Solid if variant.cutout && gpu.samples() > 1 => "cutout_samples_fragment",
        Purpose::Solid => "solid_fragment",
        Purpose::GlassLayer | Purpose::DeeperGlass => "glass_fragment",
        Purpose::Refraction => "refraction_fragment",
        Purpose::DepthOnly => "slot_fragment",
        Purpose::Shadow | Purpose::Silhouette => "depth_fragment",
        Purpose::GlassShadow => "glass_shadow_fragment",
        Purpose::BackFaces => "back_face_fragment",
        Purpose::StencilPick | Purpose::Ids => "id_fragment",
    };
    let maps =
        (variant.maps.texture_count > 0).then(|| &layouts.maps[usize::from(variant.maps.texture_count)]);
    let lighting = if purpose.is_glass() { &layouts.glass_lighting } else { &layouts.lighting };
    let groups =
        [Some(&layouts.view), Some(&layouts.material), maps, purpose.is_shaded().then_some(lighting)];
    PipelineSpec {
        constants: constants(&switches(variant)),
        vertices: Vertex::layouts(
            if variant.as_dots { wgpu::VertexStepMode::Instance } else { wgpu::VertexStepMode::Vertex },
            variant.extra,
        ),
        cull_mode: variant.culled,
        topology: match variant.primitive {
            Primitive::Triangle => PrimitiveTopology::TriangleList,
            Primitive::Line => PrimitiveTopology::LineList,
            Primitive::Point if variant.as_dots => PrimitiveTopology::TriangleStrip,
            Primitive::Point => PrimitiveTopology::PointList,
        },
        targets: color_targets(purpose),
        depth_stencil: depth_stencil(gpu, purpose),
        samples: if purpose.has_samples() { gpu.samples() } else { 1 },
        ..PipelineSpec::new(gpu, &[&source(variant)], ("mesh_vertex", fragment)).binding(&groups)
    }
}

/// The values of the shader's overrides.
fn switches(variant: &Variant) -> Vec<(&'static str, bool)> {
    let (features, shading) = (variant.features, variant.request.shading);
    let mut switches = vec![
        ("CUTOUT", variant.cutout),
        ("SOLID_PARTS", variant.request.only_solid_parts),
        ("SECTION", variant.request.section),
        ("STROKE", variant.primitive != Primitive::Triangle),
        ("DOTS", variant.as_dots),
        ("DEFORMED", variant.deformation != Deformation::None),
        ("DUAL_QUATERNIONS", variant.deformation == Deformation::DualQuaternions),
    ];
    if variant.varyings != Varyings::Label {
        switches.extend([
            ("UNLIT", features.unlit || matches!(shading.look, Look::Unlit | Look::FlatObjectColor)),
            ("DENSE_POINTS", variant.is_dense),
            ("CLAY", shading.look == Look::Clay),
            ("OBJECT_COLOR", matches!(shading.look, Look::ObjectColor | Look::FlatObjectColor)),
            ("X_RAY", shading.look == Look::XRay),
            ("DARK_X_RAY", shading.is_dark),
            ("SHADOWS", shading.shadows),
            ("FILE_LIGHTS", shading.file_lights),
            ("PARTLY_SOLID", variant.is_partly_solid),
            ("GLOSSY", features.glossy),
            ("HEIGHT_MAP", features.height_map),
            ("CLEARCOAT", features.clearcoat),
            ("SHEEN", features.sheen),
            ("IRIDESCENCE", features.iridescence),
            ("TRANSMISSION", features.transmission),
            ("VOLUME", features.volume),
        ]);
    }
    if variant.varyings == Varyings::Full {
        switches.push(("TANGENTS", variant.extra.tangents));
    }
    switches
}

pub(crate) fn color_targets(purpose: Purpose) -> Vec<ColorTargetState> {
    let blended =
        |format: wgpu::TextureFormat, blend| ColorTargetState { blend: Some(blend), ..format.into() };
    let untouched =
        |format: wgpu::TextureFormat| ColorTargetState { write_mask: ColorWrites::empty(), ..format.into() };
    match purpose {
        Purpose::Solid => vec![HDR.into(), COLOR.into()],
        Purpose::GlassLayer => vec![HDR.into(); 2],
        Purpose::DeeperGlass => vec![blended(HDR, ADD); 2],
        Purpose::Refraction => vec![blended(HDR, ADD)],
        Purpose::DepthOnly => vec![untouched(HDR), COLOR.into()],
        Purpose::Shadow | Purpose::GlassShadow => Vec::new(),
        Purpose::BackFaces => vec![blended(COLOR, OVER)],
        Purpose::Silhouette => vec![untouched(COLOR)],
        Purpose::StencilPick => vec![untouched(ID)],
        Purpose::Ids => vec![ID.into()],
    }
}

pub(super) fn depth_stencil(gpu: &Gpu, purpose: Purpose) -> Option<wgpu::DepthStencilState> {
    let mut state = depth_test(gpu, IN_FRONT, !matches!(purpose, Purpose::BackFaces | Purpose::Silhouette));
    let rule = |compare, depth_fail_op, pass_op| {
        stencil_rule(wgpu::StencilFaceState { compare, fail_op: Keep, depth_fail_op, pass_op })
    };
    match purpose {
        Purpose::DeeperGlass | Purpose::Refraction => return None,
        Purpose::GlassLayer | Purpose::Shadow | Purpose::GlassShadow => state.format = DEPTH,
        // Inverting lifts the value out of the test's reach, so "seen" is never overwritten.
        Purpose::Silhouette => state.stencil = rule(CompareFunction::GreaterEqual, Replace, Invert),
        Purpose::StencilPick => state.stencil = rule(CompareFunction::Always, Keep, Replace),
        Purpose::Solid | Purpose::DepthOnly | Purpose::BackFaces | Purpose::Ids => {}
    }
    Some(state)
}
