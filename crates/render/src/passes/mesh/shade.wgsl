// The fragments of the picture: solid surfaces, and those that glass.rs puts together.

override UNLIT = false;
// These three take the place of the material.
override CLAY = false;
override OBJECT_COLOR = false;
override X_RAY = false;
override DARK_X_RAY = false;
// Whether the solid parts were drawn with the solid surfaces.
override PARTLY_SOLID = false;
override VOLUME = false;
// Points of one pixel.
override DENSE_POINTS = false;

@group(3) @binding(6) var solid_depths: texture_2d<u32>;
// The nearest layer is the first, and each pass draws only what lies behind the one before.
@group(3) @binding(7) var previous_depths: texture_2d<f32>;
// xy: where the targets of glass start in the picture.
@group(3) @binding(8) var<uniform> band: vec4i;

// The most that the target can hold.
const BRIGHTEST = 60000.0;

fn look_at(point: Point, slot: u32) -> Shaded {
    var surface = surface_at(point);
    if CLAY || OBJECT_COLOR {
        surface.emission = vec3f();
    }
    if CLAY {
        surface.color = CLAY_COLOR;
    }
    if OBJECT_COLOR && chosen_color(slot).a != BY_VERTICES {
        surface.color = object_color(slot);
    }
    if UNLIT || STROKE {
        return Shaded(surface.color + surface.emission * f32(!UNLIT), vec3f());
    }
    return shade(surface);
}

fn tag(point: Point) -> f32 {
    if STROKE {
        return select(STROKE_TAG, dense_point_tag(point.world), DENSE_POINTS);
    }
    // Depth would draw a contour round every leaf of a tree.
    return surface_tag(point.object_number, select(pixels_away(point.world), 0.0, CUTOUT), !UNLIT);
}

@fragment
fn solid_fragment(in: Varyings) -> SceneTexel {
    let point = point_of(in);
    let light = look_at(point, in.slot).light;
    if is_absent(point.world, coverage(point.uvs) * point.color.a) {
        discard;
    }
    return SceneTexel(vec4f(clamp(light, vec3f(), vec3f(BRIGHTEST)), tag(point)), color_of_slot(in.slot));
}

struct SceneSamples {
    @location(0) light: vec4f,
    @location(1) slot: vec4f,
    @builtin(sample_mask) samples: u32,
}

// With multisampling a cut-out is tested at each sample, so that its edges are as smooth as any other.
@fragment
fn cutout_samples_fragment(in: Varyings) -> SceneSamples {
    let point = point_of(in);
    let light = look_at(point, in.slot).light;
    // The standard pattern of four samples, from the pixel's centre.
    let across = vec4f(-0.125, 0.375, -0.375, 0.125);
    let down = vec4f(-0.375, -0.125, 0.125, 0.375);
    let uvs_across = dpdx(point.uvs);
    let uvs_down = dpdy(point.uvs);
    var samples = 0u;
    for (var index = 0u; index < 4u; index++) {
        let uvs = point.uvs + uvs_across * across[index] + uvs_down * down[index];
        samples |= u32(!is_absent(point.world, coverage(uvs) * point.color.a)) << index;
    }
    return SceneSamples(vec4f(clamp(light, vec3f(), vec3f(BRIGHTEST)), tag(point)), color_of_slot(in.slot), samples);
}

fn is_left_out_of_glass(point: Point, covered: f32, is_front: bool) -> bool {
    let pixel = vec2i(point.clip.xy);
    let is_behind_solid = point.clip.z < bitcast<f32>(textureLoad(solid_depths, pixel + band.xy, 0).x);
    let is_drawn = point.clip.z >= textureLoad(previous_depths, pixel, 0).x * (1.0 - 2e-7);
    // A body is accounted for where the view enters it.
    let is_exit = VOLUME && is_front == (point.scale < 0.0);
    return is_behind_solid || is_drawn || is_exit || is_absent(point.world, covered) || (PARTLY_SOLID && covered >= SOLID);
}

struct GlassLayer {
    // With the share of the light behind that it stops.
    @location(0) light: vec4f,
    // Minus the logarithm of the transmittance, so that layers add up.
    @location(1) optical_depth: vec4f,
}

@fragment
fn glass_fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> GlassLayer {
    let point = point_of(in);
    let covered = coverage(point.uvs) * point.color.a;
    var opacity = material.opacity * covered;
    var shaded: Shaded;
    if X_RAY {
        let slant = 1.0 - abs(dot(facing_normal(point), normalize(to_eye(point.world))));
        // The eye needs far more of a change from white than from black.
        opacity = select((0.04 + 0.3 * slant * slant) * select(1.0, 2.5, DARK_X_RAY), 0.8, STROKE);
        shaded.light = select(vec3f(0.3, 0.55, 0.9), vec3f(0.01, 0.04, 0.16), DARK_X_RAY);
    } else {
        shaded = look_at(point, in.slot);
    }
    if is_left_out_of_glass(point, covered, is_front) {
        discard;
    }
    let transmittance = clamp(mix(vec3f(1.0), shaded.transmittance, opacity), vec3f(1e-4), vec3f(1.0));
    let light = clamp(shaded.light * opacity, vec3f(), vec3f(BRIGHTEST / 64.0));
    return GlassLayer(vec4f(light, 1.0 - mean(transmittance)), vec4f(-log(transmittance), 0.0));
}

// xy: how far what lies behind is shifted. z: how much it is blurred. Both as shares of the picture.
@fragment
fn refraction_fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let point = point_of(in);
    let surface = surface_at(point);
    let covered = coverage(point.uvs) * point.color.a;
    if is_left_out_of_glass(point, covered, is_front) {
        discard;
    }
    let ior = max(material.ior, 1.0);
    let entry = globals.clip_from_world * vec4f(point.world, 1.0);
    let exit = globals.clip_from_world * vec4f(point.world + refract(-surface.to_eye, surface.normal, 1.0 / ior) * surface.thickness, 1.0);
    let pixels = (exit.xy / exit.w - entry.xy / entry.w) / globals.pixels.xy * vec2f(1.0, -1.0);
    let blur = 0.15 * surface.roughness * surface.roughness * saturate(ior * 2.0 - 2.0);
    return vec4f(clamp(pixels / globals.tile.zw, vec2f(-1.0), vec2f(1.0)), blur, 0.0) * material.opacity * covered;
}
