// These two take the place of the material. Without `LIT`, all is shown in its own colour.
override LIT = true;
override CLAY = false;
override OBJECT_COLOR = false;
override X_RAY = false;

override OCCLUSION = false;

// mirror/lod/colors.rs has the same numbers.
const KIND_LIT = 0u;
const KIND_STROKE = 2u;
const KIND_DENSE_POINT = 3u;

// The depth in the scene's units, the slot, the colour with its kind, and the normal.
@group(1) @binding(0) var splats: texture_2d<u32>;

struct Splatted {
    @builtin(frag_depth) depth: f32,
    @location(0) light: vec4f,
    @location(1) slot: vec4f,
}

fn first_bytes(word: u32) -> vec3f {
    return vec3f((vec3u(word) >> vec3u(0u, 8u, 16u)) & vec3u(255u));
}

// From the eye, in the world's axes.
fn place_at(position: vec2f, depth: f32) -> vec3f {
    let sideways = (position - globals.tile.zw * 0.5) * globals.pixels.w * mix(1.0, depth, globals.eye.w);
    return globals.axes * vec3f(sideways.x, -sideways.y, depth);
}

// Small things in a throng shade each other. Without this, a town would light up as soon as it moves.
fn openness(position: vec2f, here: vec3f, normal: vec3f, slot: u32) -> f32 {
    let last = vec2f(textureDimensions(splats)) - 0.5;
    var crowded = 0.0;
    var blocked = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let at = clamp(position + round(spiral(tap, 4, 0.0) * max(4.0 * globals.pixels.z, 3.0)), vec2f(0.5), last);
        let other = textureLoad(splats, vec2i(at), 0);
        let way = place_at(at, bitcast<f32>(other.x)) - here;
        let elevation = dot(way, normal) * inverseSqrt(max(dot(way, way), 1e-30));
        // Tiles in one plane shade nothing.
        let is_neighbour = other.y != 0u && other.y != slot && abs(elevation) > 0.08;
        crowded += f32(is_neighbour);
        blocked += f32(is_neighbour && elevation > 0.0);
    }
    return 1.0 - 0.24 * min(crowded, 2.0) - 0.045 * blocked;
}

@fragment
fn splat_fragment(@builtin(position) position: vec4f) -> Splatted {
    let texel = textureLoad(splats, vec2i(position.xy), 0);
    if texel.y == 0u {
        discard;
    }
    let place = place_at(position.xy, bitcast<f32>(texel.x));
    let world = globals.camera.xyz + place;
    let clip = globals.clip_from_world * vec4f(world, 1.0);

    let kind = texel.z >> 24u;
    let number = number_of_slot(texel.y);
    var color = linear_from_srgb(first_bytes(texel.z) / 255.0);
    if OBJECT_COLOR && chosen_color(texel.y).a != BY_VERTICES {
        color = object_color(texel.y);
    } else if CLAY {
        color = CLAY_COLOR;
    }
    if X_RAY {
        color = vec3f(0.12, 0.22, 0.38);
    }
    let is_lit = LIT && (kind == KIND_LIT || ((CLAY || OBJECT_COLOR) && kind < KIND_STROKE));
    if is_lit {
        let normal = globals.axes * ((first_bytes(texel.w) - 128.0) / vec3f(127.0, -127.0, 127.0));
        let sun = lighting.sun_strength.rgb * saturate(dot(normal, lighting.sun_direction.xyz)) / PI;
        color = mix(color, vec3f(1.0), MATTE_REFLECTANCE) * (irradiance(normal) + sun);
        if OCCLUSION {
            color *= openness(position.xy, place, normal, texel.y);
        }
    }

    var tag = surface_tag(number, pixels_away(world), is_lit);
    tag = select(tag, STROKE_TAG, kind == KIND_STROKE || X_RAY);
    tag = select(tag, dense_point_tag(world), kind == KIND_DENSE_POINT);
    return Splatted(saturate(clip.z / clip.w), vec4f(color, tag), color_of_slot(texel.y));
}
