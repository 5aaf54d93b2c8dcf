// For a window whose format encodes by itself.
override IS_LINEAR = false;

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var picture_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    // A fill's colour, and the radius of its corners in pixels.
    @location(1) @interpolate(flat, either) style: vec4f,
}

fn for_the_window(color: vec3f) -> vec3f {
    if IS_LINEAR {
        return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
    }
    return color;
}

// The style comes in the bytes of the instance's number, which needs no buffer.
@vertex
fn cover_viewport(@builtin(vertex_index) index: u32, @builtin(instance_index) style: u32) -> Corner {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    let bytes = vec4f((vec4u(style) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u));
    return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv, vec4f(for_the_window(bytes.rgb / 255.0), bytes.a));
}

@fragment
fn picture_fragment(in: Corner) -> @location(0) vec4f {
    return vec4f(for_the_window(textureSampleLevel(picture, picture_sampler, in.uv, 0.0).rgb), 1.0);
}

@fragment
fn fill_fragment(in: Corner) -> @location(0) vec4f {
    let to_the_sides = min(in.uv, 1.0 - in.uv) / abs(vec2f(dpdx(in.uv.x), dpdy(in.uv.y)));
    let outside = length(max(in.style.w - to_the_sides, vec2f())) - in.style.w;
    return vec4f(in.style.rgb, select(saturate(0.5 - outside), 1.0, in.style.w == 0.0));
}
