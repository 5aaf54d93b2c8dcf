//! Optional components: data that only some nodes have.
//!
//! A component is a type in this folder that implements [`Component`], and a line in the list
//! below. Undo, duplicate, copy, paste, autosave and the project file need nothing more.

mod set;
mod unknown;

pub use camera::Lens;
pub use collider::ColliderMesh;
pub use findings::FindingKind;
pub use light::LightKind;
pub use measurement::{Anchor, MeasurementKind};
pub use set::Components;

pub use animation::{Motion, NodeTrs};
pub use gltf_node::{CustomAttribute, Instancing};

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::node_id::NodeId;
use set::Kind;
use unknown::Unknown;

macro_rules! components {
    ($($file:ident::$name:ident,)*) => {
        $(
            mod $file;
            pub use $file::$name;
            impl sealed::Listed for $name {}
        )*
        const KINDS: &[Kind] = &[Kind::of::<Unknown>(), $(Kind::of::<$name>()),*];
    };
}

// Every optional component, as `file::Type`.
components! {
    animation::Animation,
    camera::SceneCamera,
    collider::Collider,
    comments::Comments,
    findings::Findings,
    gltf_file::GltfFile,
    gltf_node::GltfNode,
    light::Light,
    measurement::Measurement,
    morph_weights::MorphWeights,
    other_scene::OtherScene,
    piece::Piece,
    pivot::Pivot,
    properties::Properties,
    property_units::PropertyUnits,
    saved_view::SavedView,
    scale_signs::ScaleSigns,
    skin::Skin,
}

/// Data that a node may have. Values never change once made, and are shared by `Arc`.
pub trait Component:
    sealed::Listed + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + RefUnwindSafe + 'static
{
    /// Its key in a project file. Once released, it must never change.
    const KEY: &'static str;
    /// The name of the undo step that sets or removes it.
    const LABEL: &'static str;

    /// Only a component that holds [`NodeId`]s needs this. It is called when nodes get new ids, as
    /// copies do. `new_id` gives `None` for a node that did not come along, and returning `None`
    /// drops the component.
    fn remap_nodes(self: Arc<Self>, _new_id: &dyn Fn(NodeId) -> Option<NodeId>) -> Option<Arc<Self>> {
        Some(self)
    }
}

mod sealed {
    /// Makes it a compile error to forget the list, without which a component would not be saved.
    #[diagnostic::on_unimplemented(note = "add `{Self}` to `components!` in component/mod.rs")]
    pub trait Listed {}
}
