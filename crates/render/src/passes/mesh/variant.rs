//! Which pipeline a draw needs. What can't affect a purpose is left out, so that draws share pipelines.

use pluck_model::asset::{MapSlot, Primitive};

use crate::mirror::{Deformation, ExtraAttributes, Features, GpuMaterial, MapLayout, Style};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Solid,
    /// The nearest glass behind the layer before.
    GlassLayer,
    /// The sum of all glass behind the layer before.
    DeeperGlass,
    Refraction,
    /// Covers lines behind faces, and leaves the background.
    DepthOnly,
    Shadow,
    GlassShadow,
    /// Tints the back faces of a picture that is already drawn.
    BackFaces,
    /// With stencil reference 1: leaves 1 where the objects are covered, and more where they are seen.
    Silhouette,
    /// Leaves the stencil reference wherever it is nearest.
    StencilPick,
    Ids,
}

impl Purpose {
    pub fn is_glass(self) -> bool {
        matches!(self, Self::GlassLayer | Self::DeeperGlass | Self::Refraction)
    }

    pub fn has_samples(self) -> bool {
        matches!(self, Self::Solid | Self::DepthOnly | Self::BackFaces | Self::Silhouette)
    }

    pub fn is_shaded(self) -> bool {
        self == Self::Solid || self.is_glass()
    }
}

/// What surfaces look like.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Look {
    #[default]
    Material,
    Unlit,
    Clay,
    ObjectColor,
    FlatObjectColor,
    XRay,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shading {
    pub look: Look,
    pub shadows: bool,
    pub file_lights: bool,
    /// For X-ray on a light background.
    pub is_dark: bool,
}

/// What all draws of one recorder have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub purpose: Purpose,
    pub shading: Shading,
    pub only_solid_parts: bool,
    pub section: bool,
}

/// What passes from the vertex shader to the fragment shader. Each has a WGSL file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Varyings {
    Label,
    Plain,
    Painted,
    Full,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub request: Request,
    pub varyings: Varyings,
    pub features: Features,
    pub maps: MapLayout,
    pub extra: ExtraAttributes,
    pub primitive: Primitive,
    pub deformation: Deformation,
    pub as_dots: bool,
    pub is_dense: bool,
    pub culled: Option<wgpu::Face>,
    pub cutout: bool,
    /// For glass whose solid parts have been drawn already.
    pub is_partly_solid: bool,
}

impl Variant {
    /// `None` if the draw has no part in the request.
    pub fn of(
        request: Request,
        style: &Style,
        material: &GpuMaterial,
        available: ExtraAttributes,
    ) -> Option<Self> {
        let (purpose, look) = (request.purpose, request.shading.look);
        let is_face = style.primitive == Primitive::Triangle;
        let is_partly_solid = material.is_partly_solid && is_face;
        let takes_part = match purpose {
            Purpose::Refraction => is_face && material.refracts,
            Purpose::Shadow | Purpose::GlassShadow | Purpose::DepthOnly => is_face,
            _ => true,
        };
        if !takes_part || (request.only_solid_parts && !is_partly_solid) {
            return None;
        }

        let shows_material = purpose.is_shaded() && matches!(look, Look::Material | Look::Unlit);
        let cutout =
            is_face && (material.has_holes || (material.uses_vertex_alpha && style.has_vertex_alpha));
        let (features, maps) = match look {
            _ if !is_face => Default::default(),
            Look::Material if shows_material => (material.features, material.maps.layout),
            Look::Unlit if shows_material => {
                (Features::default(), material.maps.layout.only(&[MapSlot::Color, MapSlot::Opacity]))
            }
            _ => (Features::default(), material.maps.layout.only(&[MapSlot::Opacity])),
        };
        let has_normal_map = maps.has(MapSlot::Normal) || maps.has(MapSlot::ClearcoatNormal);
        let varyings = if !purpose.is_shaded() {
            Varyings::Label
        } else if has_normal_map || features.volume {
            Varyings::Full
        } else if cutout
            || maps.texture_count > 0
            || (style.has_colors
                && (shows_material || matches!(look, Look::ObjectColor | Look::FlatObjectColor)))
        {
            Varyings::Painted
        } else {
            Varyings::Plain
        };
        Some(Self {
            request,
            varyings,
            features,
            maps,
            extra: ExtraAttributes {
                further_uvs: available.further_uvs && maps.texture_count > 0,
                tangents: available.tangents && has_normal_map && !features.height_map,
            },
            primitive: style.primitive,
            deformation: style.deformation,
            as_dots: style.as_dots,
            is_dense: style.is_dense && purpose.is_shaded(),
            culled: style.culled.filter(|_| {
                !matches!(purpose, Purpose::BackFaces | Purpose::Shadow | Purpose::GlassShadow)
                    && look != Look::XRay
            }),
            cutout,
            is_partly_solid: is_partly_solid && purpose.is_glass() && shows_material,
        })
    }

    pub fn reads_material(&self) -> bool {
        self.request.purpose.is_shaded() || self.request.purpose == Purpose::GlassShadow || self.cutout
    }
}
