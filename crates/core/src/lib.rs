//! The Pluck editor without a window or a GPU.
//!
//! A [`Workspace`](workspace::Workspace) opens files, carries out [`steps`] and exports. Its parts can be
//! used alone too.
//! [`format::read`] turns a file into a plain [`Model`](model::Model). A
//! [`Document`](document::Document) holds it as a [`Scene`](scene::Scene) with its history, and a
//! [`Picker`](pick::Picker) says what lies under a pixel:
//!
//! ```
//! use pluck_core::camera::{Camera, UpAxis, View};
//! use pluck_core::document::Document;
//! use pluck_core::format::{self, Progress};
//! use pluck_core::glam::{IVec2, UVec2};
//! use pluck_core::pick::Picker;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("room.obj");
//! # std::fs::write(&path, "o Floor\nv -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n")?;
//! let document = Document::new(format::read(&path, &Progress::default())?);
//! let scene = document.scene();
//! let camera = Camera::framing(scene.bounds(), UpAxis::Y, 4.0 / 3.0);
//! let view = View::new(camera, UVec2::new(640, 480), scene.bounds());
//!
//! let hit = Picker::new(scene, &view).ray(IVec2::new(320, 240)).ok_or("nothing there")?;
//! assert_eq!(&*scene.name(hit.object), "Floor");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod building;
pub mod checks;
pub mod clips;
pub mod colouring;
pub mod drawing;
pub mod film;
pub mod findings;
pub mod kit;
pub mod list;
pub mod measurement;
pub mod memory;
pub mod node_kind;
pub mod objects;
pub mod quantity;
pub mod query;
pub mod step;
pub mod steps;
pub mod syntax;
pub mod text;
pub mod units;
pub mod views;
pub mod walk;
pub mod workspace;

pub use glam;
pub use pluck_formats as format;
pub use pluck_mesh::{clash, compare, copies, deviation, face_set, faults, fit, measure, ops, slice};
pub use pluck_model::{asset, camera, component, finding, geometry, model};
pub use pluck_scene::{document, pick, scene, spatial};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/reference/library.md")]
struct LibraryPage;

// The tests share helpers with those of the editor, which names this crate from outside.
#[cfg(test)]
extern crate self as pluck_core;
#[cfg(test)]
#[path = "../tests/support/blocks.rs"]
mod blocks;
