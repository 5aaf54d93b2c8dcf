//! The lists and data of a glTF file while they are being filled.

use std::collections::BTreeSet;
use std::sync::Arc;

use pluck_model::asset::Image;
use pluck_model::json::{self, JsonMap};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;

use super::accessors::Accessors;
use super::animations::Animations;
use crate::xmp::Packets;

#[derive(Default)]
pub(super) struct GltfDocument {
    pub nodes: List,
    pub meshes: List,
    pub materials: DistinctList,
    pub animations: List,
    /// The channels that are still to become animations.
    pub clips: Animations,
    pub scenes: Vec<Value>,
    pub textures: DistinctList,
    pub samplers: DistinctList,
    pub cameras: DistinctList,
    pub lights: DistinctList,
    pub skins: DistinctList,
    /// The shapes of colliders.
    pub shapes: DistinctList,
    /// By their accessors of positions and indices.
    pub collider_meshes: FxHashMap<[usize; 2], usize>,
    pub images: Vec<WrittenImage>,
    pub packets: Packets,
    pub accessors: Accessors,
    /// The asset's members, but for those that every export has.
    pub asset: JsonMap,
    /// The extras and extensions at the top.
    pub root: JsonMap,
    /// The extensions without which the file can't be read.
    pub required: BTreeSet<String>,
    /// The extensions that are required if they are used.
    pub required_if_used: BTreeSet<String>,
}

pub(super) struct WrittenImage {
    pub image: Arc<Image>,
    /// All but where its bytes are.
    pub json: Value,
}

impl GltfDocument {
    /// The lists that refer to no buffer, with their keys.
    pub(super) fn lists(&self) -> [(&'static str, &List); 9] {
        [
            ("nodes", &self.nodes),
            ("meshes", &self.meshes),
            ("materials", &self.materials.list),
            ("textures", &self.textures.list),
            ("samplers", &self.samplers.list),
            ("cameras", &self.cameras.list),
            ("skins", &self.skins.list),
            ("animations", &self.animations),
            ("accessors", &self.accessors.list),
        ]
    }

    pub(super) fn extensions_in_lists(&self) -> BTreeSet<String> {
        self.lists().iter().flat_map(|(_, list)| &list.extensions).cloned().collect()
    }

    /// A member of an extension at the top.
    pub(super) fn root_extension(&mut self, name: &str, member: &str) -> &mut Value {
        json::member_mut(self.root.entry("extensions").or_insert(Value::Null), &format!("/{name}/{member}"))
    }
}

/// A JSON array, held as text since a large scene has millions of entries.
#[derive(Default)]
pub(super) struct List {
    pub text: String,
    pub count: usize,
    /// The names of those in its entries.
    pub extensions: BTreeSet<String>,
}

impl List {
    /// Returns the entry's index.
    pub(super) fn push(&mut self, entry: &Value) -> usize {
        find_extensions(entry, &mut self.extensions);
        self.push_plain(entry)
    }

    /// Adds an entry that has no extensions, and returns its index.
    pub(super) fn push_plain(&mut self, entry: &impl Serialize) -> usize {
        self.text += if self.count == 0 { "" } else { "," };
        self.text += &serde_json::to_string(entry).expect("entries have only text for keys");
        self.count += 1;
        self.count - 1
    }
}

/// A list in which equal entries are one.
#[derive(Default)]
pub(super) struct DistinctList {
    pub list: List,
    known: FxHashMap<(Value, u64), usize>,
}

impl DistinctList {
    pub(super) fn index_of(&mut self, entry: Value) -> usize {
        self.index_of_animated(entry, 0)
    }

    /// `None` if it is empty.
    pub(super) fn to_json(&self) -> Option<Value> {
        serde_json::from_str(&format!("[{}]", self.list.text)).ok().filter(|_| self.list.count > 0)
    }

    /// Entries with other keyframes stay apart.
    pub(super) fn index_of_animated(&mut self, entry: Value, keyframes_digest: u64) -> usize {
        *self.known.entry((entry, keyframes_digest)).or_insert_with_key(|(entry, _)| self.list.push(entry))
    }
}

/// Extras are the user's own data, and are not looked into.
pub(super) fn find_extensions(value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Array(elements) => elements.iter().for_each(|element| find_extensions(element, found)),
        Value::Object(members) => {
            for (key, member) in members.iter().filter(|(key, _)| *key != "extras") {
                if key == "extensions" {
                    found.extend(member.as_object().into_iter().flat_map(JsonMap::keys).cloned());
                }
                find_extensions(member, found);
            }
        }
        _ => {}
    }
}
