//! What game engines read of glTF, by their own documentation.

/// A program that an export is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Godot 4.3 and later.
    Godot,
    Bevy,
    /// The loader of three.js, with no decoder added.
    Web,
}

/// `GLTFDocument.get_supported_gltf_extensions`, in Godot 4.6.
const GODOT: &[&str] = &[
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "OMI_physics_body",
    "OMI_physics_shape",
];

/// The table in the documentation of `bevy_gltf` 0.20.
const BEVY: &[&str] = &[
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_texture_transform",
];

/// What `GLTFLoader` of release 188 reads without a decoder or a plugin.
const WEB: &[&str] = &[
    "EXT_materials_bump",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

impl Engine {
    pub const ALL: [Self; 3] = [Self::Godot, Self::Bevy, Self::Web];

    /// The program's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Godot => "Godot",
            Self::Bevy => "Bevy",
            Self::Web => "three.js",
        }
    }

    /// Whether it reads this glTF extension.
    pub fn reads(self, extension: &str) -> bool {
        let known = match self {
            Self::Godot => GODOT,
            Self::Bevy => BEVY,
            Self::Web => WEB,
        };
        known.contains(&extension)
    }
}
