//! Work on meshes: their faults and repairs, slices, distances, clashes, copies and versions; and making them from CAD shapes.

pub mod cad;
pub mod clash;
pub mod collider;
pub mod compare;
pub mod copies;
mod crossing;
pub mod deviation;
pub mod face_set;
pub mod faults;
pub mod fit;
pub mod measure;
mod near_map;
pub mod ops;
pub mod slice;
mod surface;
