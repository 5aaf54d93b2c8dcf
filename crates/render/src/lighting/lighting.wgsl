// The light that arrives at a point: from the environment, its sun, and the file's own lights.

override SHADOWS = false;

const PI = 3.14159265;
const MAX_LIGHTS = 16;
const MAX_CASTERS = 4u;
const ROUGHEST_LEVEL = 5.0;
const SHADOW_TAPS = 16;
const LIGHT_SHADOW_TAPS = 6;

struct Light {
    // For a light from far away, w is 0 and this is the direction to it.
    position: vec4f,
    // With one over the square of its range.
    color: vec4f,
    axis: vec4f,
    // The cosine to the axis, times x plus y, is 1 inside a spot and 0 outside it.
    cone: vec4f,
}

// What one of the file's lights sees, in a part of the shadow texture.
struct LightMap {
    map_from_world: mat4x4f,
    corners: vec4f,
    // x: in the world, at w = 1.
    texel_size: vec4f,
}

// lighting/mod.rs has the matching struct.
struct Lighting {
    environment_from_world: mat3x3f,
    // Spherical harmonics, with all constants folded in.
    irradiance: array<vec4f, 9>,
    sun_direction: vec4f,
    // w: the share of the environment that shines.
    sun_strength: vec4f,
    // To a place in the shadow map, and a depth. The second map is a closer one, or the same.
    shadow_from_world: array<mat4x4f, 2>,
    // Each map's part of the texture: its centre across, half its size, and a texel's size in the world.
    shadow_parts: array<vec4f, 2>,
    // Six for each of the first lights. A point light has those along +X, -X, +Y and so on, and any other only the first.
    light_maps: array<LightMap, 24>,
    lights: array<Light, MAX_LIGHTS>,
    light_count: u32,
}

@group(3) @binding(0) var<uniform> lighting: Lighting;
@group(3) @binding(1) var environment: texture_2d<f32>;
@group(3) @binding(2) var environment_sampler: sampler;
@group(3) @binding(3) var brdf_table: texture_2d<f32>;
@group(3) @binding(4) var shadow_map: texture_depth_2d;
@group(3) @binding(5) var shadow_sampler: sampler_comparison;

struct Incoming {
    direction: vec3f,
    strength: vec3f,
}

// What a white matte surface with this normal gives back.
fn irradiance(normal: vec3f) -> vec3f {
    let n = lighting.environment_from_world * normal;
    let sum = lighting.irradiance[0]
        + lighting.irradiance[1] * n.x + lighting.irradiance[2] * n.y + lighting.irradiance[3] * n.z
        + lighting.irradiance[4] * (n.x * n.y) + lighting.irradiance[5] * (n.y * n.z) + lighting.irradiance[6] * (n.z * n.x)
        + lighting.irradiance[7] * (3.0 * n.y * n.y - 1.0) + lighting.irradiance[8] * (n.x * n.x - n.z * n.z);
    return max(sum.rgb, vec3f());
}

fn blurred_environment(direction: vec3f, roughness: f32) -> vec3f {
    let d = lighting.environment_from_world * direction;
    let uv = vec2f(atan2(d.x, 1e-9 - d.z) / (2.0 * PI) + 0.5, acos(clamp(d.y, -1.0, 1.0)) / PI);
    return textureSampleLevel(environment, environment_sampler, uv, roughness * ROUGHEST_LEVEL).rgb * lighting.sun_strength.w;
}

// xy: the weights of the head-on and the grazing reflectance. z: the albedo of white fibres.
fn brdf_integrals(cosine: f32, roughness: f32) -> vec4f {
    let size = vec2f(textureDimensions(brdf_table));
    return textureSampleLevel(brdf_table, environment_sampler, (vec2f(cosine, roughness) * (size - 1.0) + 0.5) / size, 0.0);
}

// The share of the sun that reaches a disc on the surface. Its radius is in texels of the shadow map.
// The taps lie in the surface's own plane, so a slope doesn't shadow itself.
fn sun_visibility(world: vec3f, normal: vec3f, radius: f32, turn: f32) -> f32 {
    let close = lighting.shadow_parts[1];
    let offset = abs((lighting.shadow_from_world[1] * vec4f(world, 1.0)).xy - close.xz) / close.yz;
    let index = u32(max(offset.x, offset.y) < 0.94);
    let part = lighting.shadow_parts[index];
    let shadow_from_world = lighting.shadow_from_world[index];

    let across = normalize(cross(normal, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(normal.x) > 0.7)));
    let center = (shadow_from_world * vec4f(world + (normal * 1.5 + lighting.sun_direction.xyz * 1.5) * part.w, 1.0)).xyz;
    let disc = mat2x3f(
        (shadow_from_world * vec4f(across * radius * part.w, 0.0)).xyz,
        (shadow_from_world * vec4f(cross(normal, across) * radius * part.w, 0.0)).xyz,
    );
    var sum = 0.0;
    for (var tap = 0; tap < SHADOW_TAPS; tap++) {
        let at = center + disc * spiral(tap, SHADOW_TAPS, turn);
        let is_outside = any(abs(at.xy - part.xz) > part.yz * 0.998);
        sum += max(textureSampleCompareLevel(shadow_map, shadow_sampler, at.xy, max(at.z, 1e-6)), f32(is_outside));
    }
    return sum / f32(SHADOW_TAPS);
}

fn sunlight(world: vec3f, normal: vec3f) -> Incoming {
    var light = Incoming(lighting.sun_direction.xyz, lighting.sun_strength.rgb);
    if SHADOWS {
        light.strength *= sun_visibility(world, normal, 4.0, 0.0);
    }
    return light;
}

// The share of one of the first lights that reaches a point. The taps lie in the surface, as the sun's do.
fn light_visibility(index: u32, world: vec3f, normal: vec3f, to_light: vec3f) -> f32 {
    var face = 0u;
    if lighting.lights[index].position.w > 0.0 && lighting.lights[index].cone.x == 0.0 {
        let size = abs(to_light);
        let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
        face = 2u * axis + u32(dot(to_light, vec3f(vec3u(axis) == vec3u(0u, 1u, 2u))) > 0.0);
    }
    let map = lighting.light_maps[6u * index + face];
    let texel = map.texel_size.x * (map.map_from_world * vec4f(world, 1.0)).w;
    let across = normalize(cross(normal, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(normal.x) > 0.7)));
    let center = world + (normal + to_light) * 1.5 * texel;
    var sum = 0.0;
    for (var tap = 0; tap < LIGHT_SHADOW_TAPS; tap++) {
        let offset = spiral(tap, LIGHT_SHADOW_TAPS, 0.0) * 2.0 * texel;
        let clip = map.map_from_world * vec4f(center + across * offset.x + cross(normal, across) * offset.y, 1.0);
        let at = clip.xyz / max(clip.w, 1e-20);
        let is_outside = any(at.xy < map.corners.xy) || any(at.xy > map.corners.zw);
        sum += max(textureSampleCompareLevel(shadow_map, shadow_sampler, at.xy, clamp(at.z, 1e-9, 1.0)), f32(is_outside));
    }
    return sum / f32(LIGHT_SHADOW_TAPS);
}

// As `KHR_lights_punctual` defines it.
fn file_light(index: u32, world: vec3f, normal: vec3f) -> Incoming {
    let light = lighting.lights[index];
    let to_light = light.position.xyz - world * light.position.w;
    let squared = max(dot(to_light, to_light), 1e-12);
    let direction = to_light * inverseSqrt(squared);
    let reach = squared * light.color.w;
    let cone = saturate(dot(light.axis.xyz, -direction) * light.cone.x + light.cone.y);
    var share = saturate(1.0 - reach * reach) * cone * cone / squared;
    if SHADOWS && index < MAX_CASTERS && share > 0.0 {
        share *= light_visibility(index, world, normal, direction);
    }
    return Incoming(direction, light.color.rgb * share);
}
