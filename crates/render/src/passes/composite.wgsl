@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var source_sampler: sampler;

@fragment
fn copy_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return vec4f(textureLoad(source, vec2i(position.xy), 0).rgb, 1.0);
}

fn color_at(position: vec2f) -> vec3f {
    return textureSampleLevel(source, source_sampler, position / vec2f(textureDimensions(source)), 0.0).rgb;
}

// Finds the direction of the edge through a pixel, and blurs along it and never across it.
@fragment
fn smooth_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    const LUMA = vec3f(0.3, 0.59, 0.11);
    let at = position.xy;
    // Each of these lies on a corner of the pixel, and so averages four.
    let corners = vec4f(
        dot(color_at(at + vec2f(-0.5, -0.5)), LUMA),
        dot(color_at(at + vec2f(0.5, -0.5)), LUMA),
        dot(color_at(at + vec2f(-0.5, 0.5)), LUMA),
        dot(color_at(at + vec2f(0.5, 0.5)), LUMA),
    );
    let slope = vec2f(dot(corners, vec4f(-1.0, 1.0, -1.0, 1.0)), dot(corners, vec4f(-1.0, -1.0, 1.0, 1.0)));
    let steepness = length(slope);
    let along = vec2f(-slope.y, slope.x) / max(steepness, 1e-6);
    // An edge that is nearly level has long steps, and needs a longer reach.
    let reach = clamp(0.35 / max(min(abs(along.x), abs(along.y)), 0.01), 0.6, 1.5);
    let center = textureLoad(source, vec2i(at), 0).rgb;
    let blurred = (color_at(at + along * reach) + color_at(at - along * reach)) * 0.5;
    return vec4f(mix(center, blurred, saturate(steepness * 12.0 - 0.2) * 0.75), 1.0);
}
