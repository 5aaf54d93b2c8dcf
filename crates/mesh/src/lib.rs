//! Work on meshes: their faults and repairs, slices, distances, clashes and copies; and making them from CAD shapes.

pub mod cad;
pub mod clash;
pub mod copies;
pub mod face_set;
pub mod faults;
pub mod measure;
pub mod ops;
pub mod slice;
