//! What a matcher of two versions takes and gives. The matcher itself is `pluck_mesh::compare`.

use std::num::NonZeroU64;
use std::sync::Arc;

use glam::DAffine3;

use crate::asset::Mesh;
use crate::geometry::Aabb;

/// An object of one version.
#[derive(Clone)]
pub struct Candidate {
    pub name: Arc<str>,
    /// A digest of the names from below its file's root down to it.
    pub path: u64,
    /// A digest of an id that may stay from one export to the next.
    pub identity: Option<NonZeroU64>,
    /// `None` if it has none, or if only its box is still known.
    pub mesh: Option<Arc<Mesh>>,
    pub world: DAffine3,
    /// In the world.
    pub bounds: Aabb,
}

/// The indices of one object in the two versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub old: usize,
    pub new: usize,
    /// Whether the evidence is weak.
    pub is_guess: bool,
}

/// Is given the old and the new objects and the pairs that are known, and returns all pairs.
pub type Matcher = dyn Fn([&[Candidate]; 2], &[Pair]) -> Vec<Pair>;
