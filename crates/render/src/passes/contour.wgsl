// `sample_at` and `SAMPLES` come from contour.rs, which knows what kind of texture the scene is in.

override STRENGTH = 0.0;

// How far three tags in a row are from a straight line. Tags wrap round, so the difference does too.
fn bend(a: f32, b: f32, c: f32) -> f32 {
    return abs(fract(a - 2.0 * b + c + 0.5) - 0.5) * 255.0;
}

// A step between a pixel and the next bends the row at both. A mere crease bends it at one.
fn step_after(pixel: vec2i, way: vec2i, sample: i32, here: f32) -> f32 {
    let last = vec2i(textureDimensions(scene)) - 1;
    let before = sample_at(max(pixel - way, vec2i()), sample).a;
    let next = sample_at(min(pixel + way, last), sample).a;
    let beyond = sample_at(min(pixel + 2 * way, last), sample).a;
    return min(bend(before, here, next), bend(here, next, beyond));
}

@fragment
fn contour_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    var sum = vec3f();
    for (var sample = 0; sample < SAMPLES; sample++) {
        let here = sample_at(pixel, sample);
        let step = max(step_after(pixel, vec2i(1, 0), sample, here.a), step_after(pixel, vec2i(0, 1), sample, here.a));
        sum += here.rgb * (1.0 - STRENGTH * saturate(step * 0.5 - 1.2));
    }
    return vec4f(sum / f32(SAMPLES), 1.0);
}
