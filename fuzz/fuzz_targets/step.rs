//! STEP. Its reader is Pluck's own, so a panic that is caught there is a failure here.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = [b"ISO-10303-21;", bytes, b";END-ISO-10303-21;"].concat();
    pluck_fuzz::read_and_check(&[("scene.step", &whole)]);
});
