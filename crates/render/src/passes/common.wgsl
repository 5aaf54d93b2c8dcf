// The view and the object table. "World" positions are measured from the mirror's origin.

struct Globals {
    clip_from_world: mat4x4f,
    // The eye with w = 1, or in an orthographic view the direction to it with w = 0.
    eye: vec4f,
    // Positive on the side that stays in view.
    section: vec4f,
    // The corners of the box that stays in view.
    // w: the least size of points.
    section_min: vec4f,
    section_max: vec4f,
    // w: the change in depth for one view height nearer; in perspective, as a share of the depth.
    sky: vec4f,
    // xy: clip units to a pixel. z: pixels to a point. w: scene units to a pixel, at clip w = 1.
    pixels: vec4f,
    // The camera's axes: right, up and forward.
    axes: mat3x3f,
    // w: the depth of the near plane, or in an orthographic view that of the far one.
    camera: vec4f,
    // xy: where the target starts in the whole picture. zw: the size of that.
    tile: vec4f,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var objects: texture_2d<f32>;

const SLOTS_PER_ROW = 512u;

// The rows of an object's transform, so it multiplies from the right. All zero when hidden.
fn object_rows(slot: u32) -> mat3x4f {
    let texel = vec2u(slot % SLOTS_PER_ROW * 3u, slot / SLOTS_PER_ROW);
    return mat3x4f(
        textureLoad(objects, texel, 0),
        textureLoad(objects, texel + vec2u(1u, 0u), 0),
        textureLoad(objects, texel + vec2u(2u, 0u), 0),
    );
}

// A normal in the world, not normalised. Cofactors keep it upright under uneven scale.
fn world_normal(rows: mat3x4f, normal: vec3f) -> vec3f {
    let size = max(length(rows[0].xyz), 1e-30);
    let x = rows[0].xyz / size;
    let y = rows[1].xyz / size;
    let z = rows[2].xyz / size;
    return normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y));
}

fn is_mirrored(rows: mat3x4f) -> bool {
    return dot(rows[0].xyz, cross(rows[1].xyz, rows[2].xyz)) < 0.0;
}

fn to_eye(world: vec3f) -> vec3f {
    return globals.eye.xyz - world * globals.eye.w;
}

fn pixel_size_at(world: vec3f) -> f32 {
    return abs((globals.clip_from_world * vec4f(world, 1.0)).w) * globals.pixels.w;
}

// Projects a point that was moved towards the eye, so that a line shows on the face that it lies in.
fn project_lifted(world: vec3f, pixels: f32) -> vec4f {
    let lift = normalize(to_eye(world)) * pixel_size_at(world) * pixels;
    return globals.clip_from_world * vec4f(world + lift, 1.0);
}

fn is_cut_away(world: vec3f) -> bool {
    return dot(globals.section, vec4f(world, 1.0)) < 0.0
        || any(world < globals.section_min.xyz) || any(world > globals.section_max.xyz);
}

fn largest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn mean(color: vec3f) -> f32 {
    return dot(color, vec3f(1.0 / 3.0));
}

fn linear_from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

// The point with this number among `count` that cover the unit disc evenly.
fn spiral(index: i32, count: i32, turn: f32) -> vec2f {
    const GOLDEN_ANGLE = 2.39996;
    let angle = f32(index) * GOLDEN_ANGLE + turn;
    return vec2f(cos(angle), sin(angle)) * sqrt((f32(index) + 0.5) / f32(count));
}

const CLAY_COLOR = vec3f(0.72, 0.7, 0.67);
// The share of light that a surface without gloss reflects uncoloured.
const MATTE_REFLECTANCE = 0.03;

// From 0 to 1, and far from those of the slots beside it.
fn number_of_slot(slot: u32) -> f32 {
    return fract(f32(slot % 4096u) * 0.618034);
}

// The sRGB colour that the view gives an object. Alpha is 0 if it colours none, 0.5 if not this one, and
// `BY_VERTICES` if its vertices have the colours.
const BY_VERTICES = 0.25;
fn chosen_color(slot: u32) -> vec4f {
    return textureLoad(objects, vec2u(3u * SLOTS_PER_ROW + slot % SLOTS_PER_ROW, slot / SLOTS_PER_ROW), 0);
}

fn object_color(slot: u32) -> vec3f {
    let chosen = chosen_color(slot);
    if chosen.a > 0.0 {
        return select(CLAY_COLOR, linear_from_srgb(chosen.rgb), chosen.a == 1.0);
    }
    let number = number_of_slot(slot);
    let brightness = 0.85 + 0.15 * sin(number * 977.0);
    return linear_from_srgb((0.68 + 0.23 * cos(6.2831853 * (number + vec3f(0.0, 0.33, 0.67)))) * brightness);
}

// What the solid scene's pass leaves at a sample.
struct SceneTexel {
    // Linear light, and a tag in alpha.
    @location(0) light: vec4f,
    @location(1) slot: vec4f,
}

fn color_of_slot(slot: u32) -> vec4f {
    return vec4f((vec4u(slot) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

fn slot_of_color(color: vec4f) -> u32 {
    let bytes = vec4u(color * 255.0 + 0.5) << vec4u(0u, 8u, 16u, 24u);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

// A tag is 0 for the background, and below 0 for what is shown as it is, without tone mapping. Its size
// is 1 for lines and dots. For a surface it is 2 plus a number for the object and the depth, and for a
// point of a dense cloud it is between a half and 1, by the depth. Both wrap round. resolve.rs has why.
const STROKE_TAG = -1.0;
const TAG_PERIOD = 512.0;
const POINT_TAGS = 0.499;

// The depth in pixel widths, plus some constant.
fn pixels_away(world: vec3f) -> f32 {
    let size = pixel_size_at(world);
    return select(-dot(world, globals.eye.xyz) / size, log(size) / globals.pixels.w, globals.eye.w > 0.0);
}

fn surface_tag(object_number: f32, pixels: f32, is_lit: bool) -> f32 {
    return (2.0 + fract(object_number + pixels / TAG_PERIOD) * TAG_PERIOD) * select(-1.0, 1.0, is_lit);
}

fn dense_point_tag(world: vec3f) -> f32 {
    return -0.5 - fract(pixels_away(world) / TAG_PERIOD) * POINT_TAGS;
}
