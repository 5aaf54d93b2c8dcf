override CONTOURS = false;
override OCCLUSION = false;
override EYE_DOME = false;
override GRADIENT = false;
override PANORAMA = false;
override GLASS = false;
override REFRACTION = false;

const CONTOUR_STRENGTH = 0.3;

struct Settings {
    // Linear. Alpha is 0 for a transparent one.
    background: vec4f,
    background_bottom: vec4f,
    environment_from_world: mat3x3f,
    exposure: f32,
    is_tone_mapped: f32,
    // The row at which the textures of glass start.
    band_top: f32,
    panorama_strength: f32,
}

@group(1) @binding(0) var<uniform> settings: Settings;
@group(1) @binding(1) var scene: SceneTexture;
@group(1) @binding(2) var occlusion: texture_2d<f32>;
@group(1) @binding(3) var glass_light: texture_2d<f32>;
@group(1) @binding(4) var glass_depth: texture_2d<f32>;
@group(1) @binding(5) var refraction: texture_2d<f32>;
@group(1) @binding(6) var backdrop: texture_2d<f32>;
@group(1) @binding(7) var backdrop_sampler: sampler;
@group(1) @binding(8) var panorama: texture_2d<f32>;

// Khronos' PBR Neutral. Its first step takes away what a surface reflects uncoloured, so it applies
// only to the share of a pixel that a lit surface fills.
fn tone_mapped(light: vec3f, lit_share: f32) -> vec3f {
    const REFLECTED = 0.04;
    const KNEE = 0.8 - REFLECTED;
    const DESATURATION = 0.15;
    let least = min(min(light.r, light.g), min(light.b, 2.0 * REFLECTED));
    let color = light - (least - least * least / (4.0 * REFLECTED)) * lit_share;
    let peak = max(largest(color), KNEE);
    let new_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(new_peak), color * (new_peak / peak), 1.0 / (DESATURATION * (peak - new_peak) + 1.0));
}

fn srgb_from_linear(color: vec3f) -> vec3f {
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
}

fn tag_at(pixel: vec2i, sample: i32) -> f32 {
    return textureLoad(scene, clamp(pixel, vec2i(), vec2i(textureDimensions(scene)) - 1), sample).a;
}

// Tags wrap round, so their differences do too.
fn wrapped(difference: f32) -> f32 {
    return (fract(difference / TAG_PERIOD + 0.5) - 0.5) * TAG_PERIOD;
}

fn is_stroke(tag: f32) -> bool {
    return tag < 0.0 && tag >= STROKE_TAG;
}

fn is_dense_point(tag: f32) -> bool {
    return tag < 0.0 && tag > STROKE_TAG;
}

// How strong a contour lies between a pixel and the next.
fn step_after(pixel: vec2i, way: vec2i, sample: i32, here: f32) -> f32 {
    let next = tag_at(pixel + way, sample);
    let slope_before = here - tag_at(pixel - way, sample);
    let slope_after = tag_at(pixel + 2 * way, sample) - next;
    // A step bends the row of tags at both pixels. A mere crease bends it at one.
    let bends = vec2f(wrapped(next - here - slope_before), wrapped(next - here - slope_after));
    // A crease between the two pixels bends it one way and then back.
    let step = select(0.0, min(abs(bends.x), abs(bends.y)), bends.x * bends.y > 0.0);
    let is_speck = min(abs(wrapped(next - here + slope_before)), abs(wrapped(next - here + slope_after))) < step * 0.1;
    let is_silhouette = (here == 0.0) != (next == 0.0);
    let strength = max(select(saturate(step * 0.5 - 1.2), 0.0, is_speck), f32(is_silhouette));
    return select(strength, 0.0, is_stroke(here) || is_stroke(next));
}

// How much of a dense cloud's colour is left. A point is the darker, the further it is behind those round it.
fn eye_dome(pixel: vec2i, sample: i32, here: f32) -> f32 {
    let reach = max(round(1.5 * globals.pixels.z), 1.0);
    var sum = 0.0;
    for (var side = 0; side < 4; side++) {
        let way = select(vec2i(1, 0), vec2i(0, 1), side < 2) * (side % 2 * 2 - 1) * i32(reach);
        let other = tag_at(pixel + way, sample);
        let behind = wrapped((other - here) / POINT_TAGS * TAG_PERIOD) / reach;
        sum += select(0.0, clamp(behind, 0.0, 4.0), is_dense_point(other));
    }
    return exp(-0.22 * sum);
}

// The solid scene as glass bends and blurs it.
fn refracted(position: vec2f, bending: vec3f) -> vec4f {
    let size = vec2f(textureDimensions(backdrop));
    let center = (position + globals.tile.xy) / globals.tile.zw + bending.xy;
    let level = log2(max(bending.z * size.y, 1.0));
    var sum = vec4f();
    for (var tap = 0; tap < 4; tap++) {
        sum += textureSampleLevel(backdrop, backdrop_sampler, center + spiral(tap, 4, 0.0) * bending.z * size.y / size, level);
    }
    return sum / 4.0;
}

// Parallel rays would all see one point of it, so an orthographic view gets a usual lens.
fn panorama_at(place: vec2f) -> vec3f {
    let spread = select(0.8 / globals.tile.w, globals.pixels.w, globals.eye.w > 0.0);
    let sideways = (place - globals.tile.zw * 0.5) * vec2f(1.0, -1.0) * spread;
    let d = settings.environment_from_world * normalize(globals.axes * vec3f(sideways, 1.0));
    let uv = vec2f(atan2(d.x, 1e-9 - d.z) / 6.2831853 + 0.5, acos(clamp(d.y, -1.0, 1.0)) / 3.14159265);
    return textureSampleLevel(panorama, backdrop_sampler, uv, 0.0).rgb * settings.panorama_strength;
}

// Returns sRGB, multiplied by alpha.
fn finish_sample(position: vec2f, sample: i32) -> vec4f {
    let pixel = vec2i(position);
    let in_band = pixel - vec2i(0, i32(settings.band_top));
    let texel = textureLoad(scene, pixel, sample);
    var light = select(vec3f(), texel.rgb, texel.a > 0.0);
    var unlit = select(vec3f(), texel.rgb, texel.a < 0.0);
    if EYE_DOME && is_dense_point(texel.a) {
        unlit *= eye_dome(pixel, sample, texel.a);
    }
    var background = vec3f(f32(texel.a == 0.0));
    var lit_share = f32(texel.a > 0.0);
    // How much of the solid scene is seen just as it was drawn.
    var clearness = 1.0;
    if REFRACTION {
        let bending = textureLoad(refraction, in_band, 0).xyz;
        if any(bending != vec3f()) {
            let behind = refracted(position, bending);
            light = behind.rgb;
            unlit = vec3f();
            background = vec3f(1.0 - behind.a);
            lit_share = behind.a;
            clearness = 0.0;
        }
    }
    if OCCLUSION {
        let open = textureLoad(occlusion, pixel, 0).x;
        light *= open;
        // Other programs lay a transparent picture on its paper in sRGB, and not in linear light.
        background *= select(sqrt(open), open, settings.background.a > 0.0);
    }
    if GLASS {
        let transmittance = exp(-textureLoad(glass_depth, in_band, 0).rgb);
        light = light * transmittance + textureLoad(glass_light, in_band, 0).rgb;
        unlit *= transmittance;
        background *= transmittance;
        lit_share = mix(1.0, lit_share, mean(transmittance));
        clearness *= mean(transmittance);
    }

    var behind = settings.background.rgb;
    if GRADIENT {
        // Mixed as square roots, which looks even.
        let root = mix(sqrt(behind), sqrt(settings.background_bottom.rgb), (position.y + globals.tile.y) / globals.tile.w);
        behind = root * root;
    }
    if PANORAMA {
        light += background * panorama_at(position + globals.tile.xy);
    }
    let shown = select(light, tone_mapped(light * settings.exposure, lit_share), settings.is_tone_mapped > 0.0);
    let color = saturate(shown + unlit + background * behind);
    let alpha = max(1.0 - mean(background) * (1.0 - settings.background.a), largest(color));
    var finished = vec4f(srgb_from_linear(color / max(alpha, 1e-4)), 1.0) * alpha;
    if CONTOURS {
        let contour = max(step_after(pixel, vec2i(1, 0), sample, texel.a), step_after(pixel, vec2i(0, 1), sample, texel.a));
        finished = mix(finished, vec4f(0.0, 0.0, 0.0, 1.0), CONTOUR_STRENGTH * contour * clearness);
    }
    return finished;
}

@fragment
fn resolve_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var sum = vec4f();
    for (var sample = 0; sample < SAMPLES; sample++) {
        sum += finish_sample(position.xy, sample);
    }
    return sum / f32(SAMPLES);
}
