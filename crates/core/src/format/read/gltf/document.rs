//! The JSON of a file, and the GLB container round it.

use gltf::json;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::error::Category;

use crate::format::read::Source;
use crate::format::read::charset::narrowed_bytes;
use crate::format::{Error, ErrorKind};

/// The extensions that a file may require. Lights and unlit shading change no geometry.
const KNOWN_EXTENSIONS: [&str; 7] = [
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// The parts of the schema that are shown. A fault in any other part can't stop the file.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub(super) accessors: Vec<json::Accessor>,
    pub(super) buffers: Vec<json::Buffer>,
    pub(super) buffer_views: Vec<json::buffer::View>,
    pub(super) images: Vec<json::Image>,
    pub(super) materials: Vec<json::Material>,
    pub(super) meshes: Vec<json::Mesh>,
    pub(super) samplers: Vec<json::texture::Sampler>,
    pub(super) textures: Vec<json::Texture>,
    pub(super) nodes: Vec<Node>,
    pub(super) scenes: Vec<Scene>,
    pub(super) scene: usize,
    animations: Vec<IgnoredAny>,
    skins: Vec<IgnoredAny>,
}

/// The crate's own node holds `f32`, which moves objects in map coordinates by centimetres.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub(super) name: Option<String>,
    pub(super) children: Vec<usize>,
    pub(super) mesh: Option<usize>,
    pub(super) matrix: Option<[f64; 16]>,
    pub(super) translation: Option<[f64; 3]>,
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) scale: Option<[f64; 3]>,
    pub(super) extensions: serde_json::Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub(super) nodes: Vec<usize>,
}

/// What decides whether the rest can be understood.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Preamble {
    asset: serde_json::Value,
    extensions_required: Vec<String>,
}

impl Document {
    /// The document, and the binary chunk if the file is a GLB that has one.
    pub(super) fn parse<'a>(bytes: &'a [u8], source: &Source) -> Result<(Self, Option<&'a [u8]>), Error> {
        let is_glb = bytes.starts_with(b"glTF");
        let (text, binary_chunk) = if is_glb { split_glb(bytes, source)? } else { (bytes, None) };
        let text = narrowed_bytes(text);
        let text = String::from_utf8_lossy(&text);
        let text = text.trim_end_matches('\0');
        let damaged = |error: serde_json::Error| {
            let message = match error.classify() {
                _ if !text.trim_start().starts_with('{') => {
                    "it seems not to be glTF: it is neither JSON nor GLB".into()
                }
                Category::Eof => "its JSON ends early; the file seems to be cut off".into(),
                _ => format!("its JSON is damaged: {error}"),
            };
            Error { line: (!is_glb).then_some(error.line() as u64), ..source.invalid(message) }
        };
        serde_json::from_str::<Preamble>(text).map_err(damaged)?.check(source)?;
        Ok((serde_json::from_str(text).map_err(damaged)?, binary_chunk))
    }

    /// The message of a problem for each thing that the file has and Pluck doesn't show.
    pub(super) fn ignored_features(&self) -> impl Iterator<Item = &'static str> {
        let mut primitives = self.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let morphs =
            primitives.any(|primitive| primitive.targets.as_ref().is_some_and(|list| !list.is_empty()));
        let features = [
            (!self.animations.is_empty(), "animation is ignored; the model is shown at rest"),
            (!self.skins.is_empty(), "skins are ignored; meshes are shown as they were modelled"),
            (morphs, "morph targets are ignored; meshes are shown in their base shape"),
            (self.scenes.len() > 1, "the file has several scenes, and only its default one is shown"),
        ];
        features.into_iter().filter_map(|(present, message)| present.then_some(message))
    }
}

impl Preamble {
    fn check(&self, source: &Source) -> Result<(), Error> {
        let unsupported = |message| Err(source.error(ErrorKind::Unsupported, message));
        let version = self.asset["version"].to_string().replace('"', "");
        let required = self.extensions_required.iter().map(String::as_str);
        let lacking: Vec<_> = required.filter(|name| !KNOWN_EXTENSIONS.contains(name)).take(8).collect();
        if self.asset.is_null() {
            Err(source.invalid("it seems to be JSON of another kind: it has no \"asset\", as glTF does"))
        } else if !(version.starts_with('2') || version == "null") {
            unsupported(format!("it is glTF {version}, and Pluck reads only version 2"))
        } else if !lacking.is_empty() {
            unsupported(format!(
                "it requires {}, which Pluck lacks; export it without",
                lacking.join(" and ")
            ))
        } else {
            Ok(())
        }
    }
}

/// The JSON and binary chunks. Unlike the crate's reader, it keeps what there is of a cut-off file.
fn split_glb<'a>(bytes: &'a [u8], source: &Source) -> Result<(&'a [u8], Option<&'a [u8]>), Error> {
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    if let Some(version) = word(bytes, 4).filter(|&version| version != 2) {
        let message = format!("it is GLB version {version}, and Pluck reads only version 2");
        return Err(source.error(ErrorKind::Unsupported, message));
    }
    let mut rest = bytes.get(12..).unwrap_or_default();
    let mut chunks = std::iter::from_fn(|| {
        let (length, kind, body) = (word(rest, 0)?, rest.get(4..8)?, rest.get(8..)?);
        let (chunk, after) = body.split_at(length.min(body.len()));
        rest = after;
        Some((kind, chunk))
    });
    match chunks.next() {
        Some((b"JSON", text)) => {
            Ok((text, chunks.find(|(kind, _)| *kind == b"BIN\0").map(|(_, chunk)| chunk)))
        }
        _ => Err(source.invalid("it has no JSON chunk; the file is damaged or cut off")),
    }
}
