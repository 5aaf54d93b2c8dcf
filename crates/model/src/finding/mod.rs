//! A finding: a change, a deviation, a clash, a fault or a remark. The
//! [`Findings`](crate::component::Findings) component holds a list of them.

mod triangles;
mod view;

pub use triangles::Triangles;
pub use view::{FindingView, Picture, Tint};

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::geometry::Aabb;
use crate::json::is_default;
use crate::node_id::NodeId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    /// A UUID, by which other programs know it again.
    pub id: String,
    pub title: String,
    /// What was found, in the words of the command line, such as `moved` or `overlaps`.
    pub kinds: Vec<String>,
    pub description: String,
    pub subjects: Vec<Subject>,
    /// How far, how deep or how much off.
    #[serde(skip_serializing_if = "is_default")]
    pub amount: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub place: Option<Place>,
    /// Any text, since each team has its own. See [`Self::STATUSES`].
    pub status: String,
    /// `None` after the first search.
    #[serde(skip_serializing_if = "is_default")]
    pub age: Option<Age>,
    #[serde(skip_serializing_if = "is_default")]
    pub comments: Vec<Comment>,
    /// Without any, it is seen from where [`Place::from`] says.
    #[serde(skip_serializing_if = "is_default")]
    pub views: Vec<FindingView>,
    /// The surface that the other version has here.
    #[serde(skip_serializing_if = "is_default")]
    pub ghost: Triangles,
    /// The part of the object's surface that the other version lacks.
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Triangles,
    /// What else a BCF topic states, by the names of its elements, such as `Priority`.
    #[serde(skip_serializing_if = "is_default")]
    pub details: Vec<Detail>,
}

/// An object that a finding is about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subject {
    /// `None` if it is of another file. The node may have been deleted since.
    #[serde(skip_serializing_if = "is_default")]
    pub node: Option<NodeId>,
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The names from the root down, between slashes.
    #[serde(skip_serializing_if = "is_default")]
    pub path: String,
    #[serde(skip_serializing_if = "is_default")]
    pub ifc_id: String,
    /// Its id in the program that made it.
    #[serde(skip_serializing_if = "is_default")]
    pub tool_id: String,
    /// A digest of where it was then, or 0.
    #[serde(skip_serializing_if = "is_default")]
    pub stamp: u32,
    /// Whether it is of the older of two versions.
    #[serde(skip_serializing_if = "is_default")]
    pub is_old: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub point: DVec3,
    /// The corners of the box that a view of it should hold.
    pub min: DVec3,
    pub max: DVec3,
    /// Towards the best side to see it from, or zero if any will do.
    pub from: DVec3,
}

/// How a finding stands to the search before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Age {
    New,
    Lasting,
    /// It is no longer found.
    Resolved,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Comment {
    pub id: String,
    pub author: String,
    /// As RFC 3339 spells it.
    pub date: String,
    pub text: String,
    /// The id of the view that it is about.
    #[serde(skip_serializing_if = "is_default")]
    pub view: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub name: String,
    pub value: String,
}

impl Finding {
    /// The statuses that Pluck offers. A new finding has the first.
    pub const STATUSES: [&str; 4] = ["Open", "In progress", "Resolved", "Closed"];

    /// The sRGB colour of each kind of finding. Of an object's kinds, the first here counts.
    pub const COLOURS: [(&str, [u8; 3]); 11] = [
        ("added", [96, 200, 110]),
        ("removed", [236, 84, 84]),
        ("reshaped", [246, 200, 64]),
        ("moved", [84, 150, 250]),
        ("repainted", [206, 120, 230]),
        ("regrouped", [70, 200, 200]),
        ("renamed", [240, 160, 190]),
        ("properties", [176, 140, 104]),
        ("off", [196, 120, 228]),
        ("unseen", [130, 136, 148]),
        ("as-built", [224, 222, 216]),
    ];

    /// The sRGB colours of [`Self::ghost`] and [`Self::marks`].
    pub const GHOST: [u8; 3] = [236, 84, 84];
    pub const MARKS: [u8; 3] = [255, 140, 30];

    /// The entry of [`Self::COLOURS`] that its objects get.
    pub fn colour(&self) -> Option<(&'static str, [u8; 3])> {
        Self::COLOURS.into_iter().find(|(kind, _)| self.is(kind))
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }

    pub fn detail(&self, name: &str) -> Option<&str> {
        self.details.iter().find(|detail| detail.name == name).map(|detail| &*detail.value)
    }

    /// Whether nothing is left to do about it.
    pub fn is_settled(&self) -> bool {
        ["resolved", "closed", "done"].iter().any(|word| self.status.eq_ignore_ascii_case(word))
    }
}

impl Place {
    pub fn new(point: DVec3, Aabb { min, max }: Aabb, from: DVec3) -> Self {
        Self { point, min, max, from }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb { min: self.min, max: self.max }
    }
}

impl Age {
    pub fn word(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Lasting => "lasting",
            Self::Resolved => "resolved",
        }
    }
}

/// A UUID that depends on nothing but `seed`.
pub fn id_from(seed: &str) -> String {
    let digest = xxhash_rust::xxh3::xxh3_128(seed.as_bytes());
    uuid::Builder::from_random_bytes(digest.to_le_bytes()).into_uuid().to_string()
}

/// The time in UTC, as RFC 3339 spells it.
pub fn now() -> String {
    chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true)
}
