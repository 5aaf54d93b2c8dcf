//! glTF, GLB, STL and PLY. The content chooses the reader.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = if bytes.starts_with(b"{") { "scene.gltf" } else { "scene.stl" };
    pluck_fuzz::read_and_check(&[(name, bytes)]);
});
