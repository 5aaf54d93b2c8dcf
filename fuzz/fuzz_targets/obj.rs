//! An OBJ file and its library. The library is the input from the first `newmtl` on.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let library = bytes.windows(6).position(|word| word == b"newmtl");
    let (obj, mtl) = bytes.split_at(library.unwrap_or(bytes.len()));
    pluck_fuzz::read_and_check(&[("scene.obj", obj), ("scene.mtl", mtl)]);
});
