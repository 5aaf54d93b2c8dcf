struct Style {
    color: vec4f,
    // x: the width in pixels. y: 1 if what covers the objects makes no difference.
    // z: 1 if the line also runs round what covers them.
    sizes: vec4f,
}

@group(1) @binding(0) var mask: texture_2d<f32>;
@group(2) @binding(0) var<uniform> style: Style;

// Red is the whole silhouette, and green the part of it that nothing covers.
@fragment
fn mark_fragment(in: Numbered) -> @location(0) vec4f {
    return vec4f(1.0, f32(in.number), 0.0, 1.0);
}

@fragment
fn outline_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let last = vec2i(textureDimensions(mask)) - 1;
    let reach = i32(ceil(style.sizes.x - 0.05));
    var near = vec2f();
    for (var y = -reach; y <= reach; y++) {
        for (var x = -reach; x <= reach; x++) {
            let weight = saturate(style.sizes.x + 1.0 - length(vec2f(f32(x), f32(y))));
            near = max(near, textureLoad(mask, clamp(pixel + vec2i(x, y), vec2i(), last), 0).rg * weight);
        }
    }
    let here = textureLoad(mask, pixel, 0).rg;
    let edge = near * (1.0 - vec2f(here.r, mix(here.r, here.g, style.sizes.z)));
    return vec4f(style.color.rgb, mix(max(edge.g, edge.r * 0.35), edge.r, style.sizes.y) * style.color.a);
}
