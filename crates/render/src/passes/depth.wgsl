@group(1) @binding(0) var depth_samples: SceneTexture;

@fragment
fn copy_depth_fragment(@builtin(position) position: vec4f) -> @location(0) u32 {
    return bitcast<u32>(textureLoad(depth_samples, vec2i(position.xy), 0).x);
}

// No sample lies at the pixel's centre, but that is half way between any two opposite ones.
@fragment
fn central_depth_fragment(@builtin(position) position: vec4f) -> @location(0) u32 {
    let pixel = vec2i(position.xy);
    let one = textureLoad(depth_samples, pixel, 0).x + textureLoad(depth_samples, pixel, 3).x;
    let other = textureLoad(depth_samples, pixel, 1).x + textureLoad(depth_samples, pixel, 2).x;
    return bitcast<u32>(min(one, other) / 2.0);
}
