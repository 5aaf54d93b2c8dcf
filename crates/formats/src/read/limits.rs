//! How much a file may hold. `docs/reference/formats.md` repeats the figures that users may meet.
//!
//! Several limits grow with the file's size, because a file can name the same data any number of times.
//! Pluck's own parsers allocate nothing for a count or an index before its data is seen. There is no limit on
//! the sum of all images.
//!
//! These limits are set where they are used:
//!
//! - With Draco, a glTF file may have 64 times as many corners. It may have 262,144 instances, and one more
//!   for each byte of its buffers.
//! - An IFC element may have 1 million items with all mapped copies, and one more for each 4 bytes of the
//!   file. The file may have 20 million triangles without instances, and 4 more for each byte. A body may
//!   have 200 levels of references.
//! - Reading USD may take 1.5 GB plus 250 times the size of its layers. A chain of references may be 100
//!   long.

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
/// Bytes in the header of a PLY file.
pub(super) const MAX_HEADER_BYTES: u64 = 1 << 20;
/// Levels of JSON in a glTF file. A project holds its extras some levels deeper, and can have 128.
pub(super) const MAX_JSON_DEPTH: usize = 100;

/// How many corners, instances or image bytes a glTF file may make of `bytes` of data. It can
/// name the same data any number of times, so a tiny file could otherwise fill the memory.
pub(super) fn gltf_allowance(bytes: usize) -> usize {
    bytes.saturating_mul(16).saturating_add(1 << 22)
}

/// Bytes in a file that is parsed in memory: glTF or one of its buffers, FBX, IFC, COLLADA, a 3MF part or a
/// USD layer.
pub(super) const MAX_DOCUMENT_BYTES: u64 = 16 << 30;
/// Levels of XML elements, of brackets in USD text, and of nodes that hold or name each other.
pub(super) const MAX_NESTING: usize = 1000;
/// Triangles, lines and points in a scene, counted again for each instance.
pub(super) const MAX_PLACED_PRIMITIVES: usize = 4_000_000_000;
/// Entries in an archive.
pub(super) const MAX_ARCHIVE_ENTRIES: u64 = 500_000;
/// Folders in each other, in an archive. Deeper entries are ignored.
pub(super) const MAX_ARCHIVE_FOLDER_DEPTH: usize = 64;
/// Archives in each other.
pub(super) const MAX_ARCHIVE_DEPTH: usize = 3;

/// How many bytes may be unpacked from archives of `bytes`. Models shrink by up to thirty times.
pub(super) fn unpacked_allowance(bytes: u64) -> u64 {
    bytes.saturating_mul(50).saturating_add(96 << 20)
}

/// How much memory ufbx may take for a file of `bytes`, once while reading and once for its result.
#[cfg(feature = "fbx")]
pub(super) fn fbx_allowance(bytes: u64) -> usize {
    bytes.saturating_mul(200).saturating_add(512 << 20) as usize
}

/// How many points a cloud of `bytes` may have. A regular grid compresses to almost nothing.
pub(super) fn point_allowance(bytes: u64) -> u64 {
    bytes.saturating_mul(4).saturating_add(25_000_000).min(MAX_VERTICES as u64)
}

/// How many elements are kept of an XML file of `bytes`.
pub(super) fn element_allowance(bytes: usize) -> usize {
    5_000_000 + bytes / 64
}

/// How many nodes instances may make of a file of `bytes`.
pub(super) fn node_allowance(bytes: u64) -> usize {
    (2_000_000 + (bytes / 64) as usize).min(MAX_NODES)
}

/// Joints of one vertex, in the formats that list them vertex by vertex.
pub(super) const MAX_INFLUENCES: usize = 32;
/// Blend shapes times positions, for one mesh of those formats.
pub(super) const MAX_MORPH_OFFSETS: usize = 100_000_000;

/// How often the curves of a file of `bytes` may be looked at while they are baked.
pub(super) fn sample_allowance(bytes: u64) -> u64 {
    bytes.saturating_mul(20).saturating_add(20_000_000)
}
