//! Decides what becomes of each extension.
//!
//! Some are read, and written afresh. The others travel with their owner as JSON. That is safe
//! unless they refer to the file's lists by number, since an export numbers everything anew. Such an
//! extension is taken out everywhere, and is listed as a loss.
//!
//! An extension seems to refer to a list if it has integers under a key such as `node` or `accessor`, names a
//! file, or refers to a list in another extension that is left out. A material's references to textures are
//! understood in any extension.

use std::collections::BTreeSet;

use pluck_model::json::{self, JsonMap};
use pluck_model::model::ProblemKind;
use serde_json::Value;

use super::schema::GltfJson;
use crate::image_kind::ImageKind;
use crate::read::SourceFile;
use crate::read::limits::gltf_allowance;
use crate::read::problems::Problems;
use crate::{Error, ErrorKind, xmp};

/// Beside those of [`ImageKind`].
const READ: [&str; 11] = [
    "CESIUM_RTC",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_variants",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
];

/// A key that ends in one of these, or in its plural, and holds integers is taken for a reference.
const REFERENCE_WORDS: [&str; 21] = [
    "accessor",
    "animation",
    "attribute",
    "buffer",
    "bufferview",
    "camera",
    "children",
    "ids",
    "image",
    "index",
    "indices",
    "joint",
    "material",
    "mesh",
    "meshes",
    "node",
    "sampler",
    "scene",
    "skin",
    "source",
    "texture",
];

/// Where an extension stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// Here the references to textures are understood, whatever the extension.
    Material,
    /// An extension here may say how to read the geometry.
    Mesh,
    /// An accessor or a buffer, which an export doesn't keep.
    Data,
    Other,
}

#[derive(Default)]
pub(super) struct Extensions {
    found: BTreeSet<String>,
    on_geometry: BTreeSet<String>,
    lost: BTreeSet<String>,
}

impl Extensions {
    /// Takes those that can't travel out of `document`. Refuses a file whose geometry needs one.
    pub(super) fn sort_out(
        document: &mut GltfJson,
        source: &SourceFile,
        problems: &mut Problems,
    ) -> Result<Self, Error> {
        let mut this = Self::default();
        for_all(document, |extensions, place| {
            for (name, value) in extensions.iter().filter(|(name, _)| !is_read(name)) {
                this.note(name, value, place);
            }
        });
        if !this.lost.is_empty() {
            this.lose_dependents(document);
            for_all(document, |extensions, _| extensions.retain(|name, _| !this.lost.contains(name)));
        }
        if this.found.contains(xmp::EXTENSION) {
            let packets = json::elements(&document.extensions[xmp::EXTENSION]["packets"]).to_vec();
            let mut bytes_left = gltf_allowance(source.size as usize);
            let largest = packets.iter().map(|packet| packet.to_string().len()).max().unwrap_or(0);
            for_all(document, |extensions, _| {
                if extensions.contains_key(xmp::EXTENSION) {
                    bytes_left = bytes_left.saturating_sub(largest);
                }
                xmp::resolve(extensions, if bytes_left > 0 { &packets } else { &[] });
            });
            if bytes_left == 0 {
                this.lost.insert(xmp::EXTENSION.to_owned());
            }
        }
        let required = json::elements(&document.extensions_required).iter().filter_map(Value::as_str);
        let unknown: Vec<_> =
            required.filter(|name| !is_read(name) && !name.starts_with("KHR_materials_")).collect();
        let lacking: Vec<_> =
            unknown.iter().copied().filter(|name| this.may_concern_geometry(name)).take(8).collect();
        if !lacking.is_empty() {
            let message =
                format!("it requires {}, which Pluck lacks; export it without", lacking.join(" and "));
            return Err(source.error(ErrorKind::Unsupported, message));
        }
        for name in unknown {
            let message = format!("it requires {name}, which Pluck doesn't show, so it may look different");
            problems.note(ProblemKind::Unsupported, source.path, None, message);
        }
        Ok(this)
    }

    fn note(&mut self, name: &str, value: &Value, place: Place) {
        if !self.found.contains(name) {
            self.found.insert(name.to_owned());
        }
        if matches!(place, Place::Mesh | Place::Data) {
            self.on_geometry.insert(name.to_owned());
        }
        if name != xmp::EXTENSION && (place == Place::Data || refers_by(value, place, &is_reference_key)) {
            self.lost.insert(name.to_owned());
        }
    }

    /// Adds those that refer to a list which a lost one has at the top, as `shape` does to `shapes`.
    fn lose_dependents(&mut self, document: &mut GltfJson) {
        let of_lost = self.lost.iter().filter_map(|name| document.extensions[name].as_object()).flatten();
        let lists: Vec<_> =
            of_lost.filter(|(_, member)| member.is_array()).map(|(key, _)| key.to_lowercase()).collect();
        let names_a_list = |key: &str| {
            let key = key.to_lowercase();
            lists
                .iter()
                .any(|list| key.ends_with(list) || key.ends_with(list.strip_suffix('s').unwrap_or(list)))
        };
        for_all(document, |extensions, place| {
            let dependents = extensions
                .iter()
                .filter(|(name, value)| !is_read(name) && refers_by(value, place, &names_a_list));
            self.lost.extend(dependents.map(|(name, _)| name.clone()));
        });
    }

    /// An extension that stands nowhere may still change what the core schema means.
    fn may_concern_geometry(&self, name: &str) -> bool {
        let lower = name.to_lowercase();
        let concerns_looks =
            ["material", "texture", "light", "technique"].iter().any(|word| lower.contains(word));
        !concerns_looks && (self.on_geometry.contains(name) || !self.found.contains(name))
    }

    pub(super) fn into_losses(self) -> Vec<String> {
        let loss = |name: String| {
            format!("the extension {name} is left out, since Pluck can't keep its references right")
        };
        self.lost.into_iter().map(loss).collect()
    }
}

fn is_read(name: &str) -> bool {
    READ.contains(&name) || ImageKind::is_extension(name)
}

/// The members `extras` and `extensions` of an owner, without the extensions that are read.
pub(super) fn carried(extensions: &Value, extras: &Value) -> JsonMap {
    let mut members = JsonMap::new();
    let unread = unread(extensions);
    if !unread.is_empty() {
        members.insert("extensions".into(), unread.into());
    }
    if !extras.is_null() {
        members.insert("extras".into(), extras.clone());
    }
    members
}

/// The members of `owner` but for `keys`, and without the extensions that are read.
pub(super) fn carried_without(owner: &Value, keys: &[&str]) -> JsonMap {
    let mut members = json::without(owner, keys);
    members.remove("extensions");
    members.extend(carried(&owner["extensions"], &Value::Null));
    members
}

pub(super) fn unread(extensions: &Value) -> JsonMap {
    let members = extensions.as_object().into_iter().flatten().filter(|(name, _)| !is_read(name));
    members.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// Calls `visit` with every `extensions` object in the file.
fn for_all(document: &mut GltfJson, mut visit: impl FnMut(&mut JsonMap, Place)) {
    let mut at = |extensions: &mut Value, place: Place| {
        if let Some(members) = extensions.as_object_mut() {
            visit(members, place);
            json::for_extensions(extensions, &mut |inner| visit(inner, place));
        }
    };
    at(&mut document.extensions, Place::Other);
    document.nodes.iter_mut().for_each(|node| at(&mut node.extensions, Place::Other));
    for mesh in &mut document.meshes {
        at(&mut mesh.extensions, Place::Mesh);
        mesh.primitives.iter_mut().for_each(|primitive| at(&mut primitive.extensions, Place::Mesh));
    }
    for found in document.accessors.iter_mut().flat_map(|accessor| &mut accessor.extensions) {
        at(found, Place::Data);
    }
    document.buffer_views.iter_mut().for_each(|view| at(&mut view.extensions, Place::Data));
    document.buffers.iter_mut().for_each(|buffer| at(&mut buffer.extensions, Place::Data));

    let GltfJson { asset, scenes, animations, cameras, samplers, skins, textures, materials, images, .. } =
        document;
    for owners in [asset, scenes, animations, cameras, samplers, skins, textures, images] {
        json::for_extensions(owners, &mut |extensions| visit(extensions, Place::Other));
    }
    json::for_extensions(materials, &mut |extensions| visit(extensions, Place::Material));
}

/// Whether `member`, under `key`, is a material's reference to a texture.
pub(super) fn is_texture_reference(key: &str, member: &Value) -> bool {
    key.ends_with("Texture") && member.get("index").is_some()
}

/// Whether `value` names a file, or holds integers under a key that `is_reference`.
fn refers_by(value: &Value, place: Place, is_reference: &dyn Fn(&str) -> bool) -> bool {
    match value {
        Value::Array(elements) => elements.iter().any(|element| refers_by(element, place, is_reference)),
        Value::Object(members) => members.iter().any(|(key, member)| {
            let is_understood = place == Place::Material && is_texture_reference(key, member);
            if key == "extras" || key == "extensions" || is_understood {
                return false;
            }
            let names_a_file = key == "uri" && member.as_str().is_some_and(|uri| !uri.contains(':'));
            names_a_file
                || (is_reference(key) && holds_integers(member))
                || refers_by(member, place, is_reference)
        }),
        _ => false,
    }
}

fn is_reference_key(key: &str) -> bool {
    let key = key.to_lowercase();
    let singular = key.strip_suffix('s').unwrap_or(&key);
    REFERENCE_WORDS.iter().any(|word| key.ends_with(word) || singular.ends_with(word))
}

fn holds_integers(value: &Value) -> bool {
    let members = value.as_object().into_iter().flat_map(JsonMap::values);
    value.is_u64() || json::elements(value).iter().chain(members).any(Value::is_u64)
}
