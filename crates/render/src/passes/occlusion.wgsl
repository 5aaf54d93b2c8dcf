override OCCLUSION = false;

const TAPS = 16;
// As a share of the picture's height.
const RADIUS = 0.09;
const NOTHING = 1e30;

// The ground as a plane in the camera's space, positive above it.
@group(1) @binding(0) var<uniform> ground: vec4f;
@group(1) @binding(1) var depths: texture_2d<u32>;
// Of the whole picture. It is the same texture, unless the picture is drawn in tiles.
@group(1) @binding(2) var whole_depths: texture_2d<u32>;

// What shows at a place in the whole picture, in the camera's space. Its w is 1 on the ground.
fn point_at(place: vec2f, depth_bits: u32) -> vec4f {
    let depth = bitcast<f32>(depth_bits);
    let sideways = (place - globals.tile.zw * 0.5) * vec2f(1.0, -1.0) * globals.pixels.w;
    let start = vec3f(sideways * (1.0 - globals.eye.w), 0.0);
    let direction = vec3f(sideways * globals.eye.w, 1.0);
    if depth > 0.0 {
        let distance = select((1.0 - depth) * globals.camera.w, globals.camera.w / depth, globals.eye.w > 0.0);
        return vec4f(start + direction * distance, 0.0);
    }
    let height = dot(ground, vec4f(start, 1.0));
    let descent = -dot(ground.xyz, direction);
    if descent < 1e-3 || (height < 0.0 && globals.eye.w > 0.0) {
        return vec4f(0.0, 0.0, NOTHING, 0.0);
    }
    return vec4f(start + direction * height / descent, 1.0);
}

fn point_of_pixel(pixel: vec2i) -> vec4f {
    let inside = clamp(pixel, vec2i(), vec2i(textureDimensions(depths)) - 1);
    return point_at(vec2f(pixel) + 0.5 + globals.tile.xy, textureLoad(depths, inside, 0).x);
}

// To the neighbour that is more likely on the same surface.
fn slope(pixel: vec2i, here: vec3f, way: vec2i) -> vec3f {
    let ahead = point_of_pixel(pixel + way).xyz - here;
    let behind = here - point_of_pixel(pixel - way).xyz;
    let step = select(behind, ahead, abs(ahead.z) < abs(behind.z));
    return step / max(largest(abs(step)), 1e-30);
}

fn view_height_at(depth: f32) -> f32 {
    return globals.tile.w * globals.pixels.w * mix(1.0, depth, globals.eye.w);
}

fn openness(place: vec2f, here: vec3f, normal: vec3f, phase: f32) -> f32 {
    let size = vec2f(textureDimensions(whole_depths));
    let reach = RADIUS * view_height_at(here.z);
    var blocked = 0.0;
    for (var tap = 0; tap < TAPS; tap++) {
        // Near taps find creases, and far ones what stands close by.
        let share = (f32(tap) + phase) / f32(TAPS);
        let offset = normalize(spiral(tap, TAPS, phase * 16.0 * 2.39996)) * (0.02 + share * share) * RADIUS * globals.tile.w;
        let texel = floor(clamp((place + offset) / globals.tile.zw * size, vec2f(), size - 1.0));
        let other = point_at((texel + 0.5) / size * globals.tile.zw, textureLoad(whole_depths, vec2i(texel), 0).x);
        let way = clamp((other.xyz - here) / reach, vec3f(-9.0), vec3f(9.0));
        let squared = dot(way, way);
        let elevation = (dot(way, normal) - 0.004) * inverseSqrt(squared + 1e-5);
        blocked += saturate(elevation - 0.08) * saturate(1.0 - squared / 6.0);
    }
    return 1.0 - min(blocked / f32(TAPS) * 2.1, 0.75);
}

// The share of light that is left takes the last byte of the depth, which the blur needs only roughly.
fn packed(light: f32, depth: f32) -> vec4f {
    let bytes = (vec3u(bitcast<u32>(depth)) >> vec3u(8u, 16u, 24u)) & vec3u(0xffu);
    return vec4f(light, vec3f(bytes) / 255.0);
}

fn unpacked(texel: vec4f) -> vec2f {
    let bytes = vec3u(texel.yzw * 255.0 + 0.5) << vec3u(8u, 16u, 24u);
    return vec2f(texel.x, bitcast<f32>(bytes.x | bytes.y | bytes.z));
}

@fragment
fn occlusion_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let here = point_of_pixel(pixel);
    if here.z >= NOTHING {
        return packed(1.0, here.z);
    }
    // Each pixel of a four by four block looks in other directions, and the blur joins them.
    let place = position.xy + globals.tile.xy;
    let cell = vec2u(place) % 4u;
    let phase = (f32((cell.x * 7u + cell.y * 4u * 3u) % 16u) + 0.5) / 16.0;
    var light = 1.0;
    if OCCLUSION {
        let across = cross(slope(pixel, here.xyz, vec2i(1, 0)), slope(pixel, here.xyz, vec2i(0, 1)));
        light = openness(place, here.xyz, across * inverseSqrt(max(dot(across, across), 1e-30)), phase);
    }
    if SHADOWS && here.w > 0.0 {
        let world = globals.camera.xyz + globals.axes * here.xyz;
        let sun = mean(lighting.sun_strength.rgb) * saturate(dot(globals.sky.xyz, lighting.sun_direction.xyz)) / PI;
        let lost = sun / max(sun + mean(irradiance(globals.sky.xyz)), 1e-6);
        light *= mix(1.0 - lost, 1.0, sun_visibility(world, globals.sky.xyz, 20.0, phase * 2.0 * PI));
    }
    return packed(light, here.z);
}

@group(1) @binding(0) var noisy: texture_2d<f32>;

@fragment
fn blur_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let last = vec2i(textureDimensions(noisy)) - 1;
    let depth = unpacked(textureLoad(noisy, pixel, 0)).y;
    let tolerance = 0.03 * abs(view_height_at(min(depth, 1e20)));
    var sum = vec2f();
    for (var index = 0; index < 16; index++) {
        let other = unpacked(textureLoad(noisy, clamp(pixel + vec2i(index % 4, index / 4) - 2, vec2i(), last), 0));
        sum += vec2f(other.x, 1.0) * f32(abs(other.y - depth) <= tolerance);
    }
    return vec4f(sum.x / max(sum.y, 1.0), 0.0, 0.0, 0.0);
}
