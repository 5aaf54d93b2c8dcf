//! The rows of the material editor, in their groups.

use pluck_core::asset::{AlphaMode, ColorFactor, Factor, MapSlot, Material};

#[derive(Clone, Copy, Debug, Hash)]
pub(super) enum Row {
    Colour(ColorFactor),
    Number(Factor),
    Texture(MapSlot),
    AlphaMode,
    /// The opacity or the cut-off, whichever the alpha mode uses.
    Alpha,
    DoubleSided,
    Unlit,
}

pub(super) struct RowGroup {
    pub title: &'static str,
    /// Such a group starts open.
    pub is_used: fn(&Material) -> bool,
    pub rows: &'static [(&'static str, Row)],
}

pub(super) const GROUPS: &[RowGroup] = &[
    RowGroup {
        title: "Surface",
        is_used: |_| true,
        rows: &[
            ("Colour", Row::Colour(ColorFactor::Base)),
            ("Colour map", Row::Texture(MapSlot::Color)),
            ("Metallic", Row::Number(Factor::Metallic)),
            ("Metal map", Row::Texture(MapSlot::Metallic)),
            ("Roughness", Row::Number(Factor::Roughness)),
            ("Roughness map", Row::Texture(MapSlot::Roughness)),
            ("Normal map", Row::Texture(MapSlot::Normal)),
            ("Normal strength", Row::Number(Factor::NormalStrength)),
            ("Occlusion map", Row::Texture(MapSlot::Occlusion)),
            ("Occlusion", Row::Number(Factor::OcclusionStrength)),
            ("Double-sided", Row::DoubleSided),
            ("Unlit", Row::Unlit),
        ],
    },
    RowGroup {
        title: "Opacity",
        is_used: |material| {
            material.blends()
                || material.own_map(MapSlot::Opacity).is_some()
                || matches!(material.alpha_mode, AlphaMode::Cutout(_))
        },
        rows: &[
            ("Alpha", Row::AlphaMode),
            ("Opacity", Row::Alpha),
            ("Opacity map", Row::Texture(MapSlot::Opacity)),
        ],
    },
    RowGroup {
        title: "Glow",
        is_used: |material| {
            material.emission.linear() != [0.0; 3] || material.own_map(MapSlot::Emission).is_some()
        },
        rows: &[
            ("Emission", Row::Colour(ColorFactor::Emission)),
            ("Strength", Row::Number(Factor::EmissionStrength)),
            ("Emission map", Row::Texture(MapSlot::Emission)),
        ],
    },
    RowGroup {
        title: "Glass",
        is_used: |material| material.factor(Factor::Transmission) > 0.0,
        rows: &[
            ("Transmission", Row::Number(Factor::Transmission)),
            ("Transmission map", Row::Texture(MapSlot::Transmission)),
            ("Refractive index", Row::Number(Factor::Ior)),
            ("Thickness", Row::Number(Factor::Thickness)),
            ("Thickness map", Row::Texture(MapSlot::Thickness)),
            ("Inner colour", Row::Colour(ColorFactor::Attenuation)),
            ("Colour depth", Row::Number(Factor::AttenuationDistance)),
        ],
    },
    RowGroup {
        title: "Clearcoat",
        is_used: |material| material.factor(Factor::Clearcoat) > 0.0,
        rows: &[
            ("Coat", Row::Number(Factor::Clearcoat)),
            ("Coat map", Row::Texture(MapSlot::Clearcoat)),
            ("Coat roughness", Row::Number(Factor::ClearcoatRoughness)),
            ("Roughness map", Row::Texture(MapSlot::ClearcoatRoughness)),
            ("Coat normals", Row::Texture(MapSlot::ClearcoatNormal)),
        ],
    },
    RowGroup {
        title: "Sheen",
        is_used: |material| material.color_of(ColorFactor::Sheen).linear() != [0.0; 3],
        rows: &[
            ("Sheen colour", Row::Colour(ColorFactor::Sheen)),
            ("Sheen map", Row::Texture(MapSlot::SheenColor)),
            ("Sheen roughness", Row::Number(Factor::SheenRoughness)),
            ("Roughness map", Row::Texture(MapSlot::SheenRoughness)),
        ],
    },
    RowGroup {
        title: "Specular",
        is_used: |material| {
            material.factor(Factor::Specular) != 1.0
                || material.color_of(ColorFactor::Specular).linear() != [1.0; 3]
        },
        rows: &[
            ("Reflection", Row::Number(Factor::Specular)),
            ("Reflection map", Row::Texture(MapSlot::Specular)),
            ("Tint", Row::Colour(ColorFactor::Specular)),
            ("Tint map", Row::Texture(MapSlot::SpecularColor)),
        ],
    },
    RowGroup {
        title: "Iridescence",
        is_used: |material| material.factor(Factor::Iridescence) > 0.0,
        rows: &[
            ("Film", Row::Number(Factor::Iridescence)),
            ("Film map", Row::Texture(MapSlot::Iridescence)),
            ("Film's index", Row::Number(Factor::IridescenceIor)),
            ("Thinnest", Row::Number(Factor::IridescenceThinnest)),
            ("Thickest", Row::Number(Factor::IridescenceThickest)),
            ("Thickness map", Row::Texture(MapSlot::IridescenceThickness)),
        ],
    },
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_factor_and_every_map_has_a_row() {
        let rows = || GROUPS.iter().flat_map(|group| group.rows).map(|&(_, row)| row);
        for &factor in Factor::ALL {
            assert!(rows().any(|row| matches!(row, Row::Number(own) if own == factor)), "{factor:?}");
        }
        for &slot in MapSlot::ALL {
            assert!(rows().any(|row| matches!(row, Row::Texture(own) if own == slot)), "{slot:?}");
        }
    }
}
