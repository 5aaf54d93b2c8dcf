//! How much a file may hold. `docs/formats.md` states the same figures.

/// Positions, texture coordinates or normals in one file, each.
pub(super) const MAX_VERTICES: usize = 1 << 30;
/// Corners of faces, lines and points in one file.
pub(super) const MAX_CORNERS: usize = 4_000_000_000;
/// Corners of one polygon.
pub(super) const MAX_POLYGON_CORNERS: usize = 1_000_000;
/// Objects and groups in one file.
pub(super) const MAX_NODES: usize = 16_000_000;
/// Materials that one file uses.
pub(super) const MAX_MATERIALS: usize = 4_000_000;
/// Bytes in one line of text, with its continuations.
pub(super) const MAX_LINE_BYTES: usize = 64 << 20;
/// Material libraries that one file names.
pub(super) const MAX_LIBRARIES: usize = 100_000;
/// Bytes in a material library.
pub(super) const MAX_LIBRARY_BYTES: u64 = 256 << 20;
/// Bytes in an image file.
pub(super) const MAX_IMAGE_BYTES: u64 = 2 << 30;
/// Bytes in the path of a library, texture or buffer.
pub(super) const MAX_PATH_BYTES: usize = 4096;
/// Problems that are listed one by one.
pub(super) const MAX_LISTED_PROBLEMS: usize = 1000;
