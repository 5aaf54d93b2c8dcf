override OPACITY = 1.0;
override SECTION = false;

const WHISKER_POINTS = 14.0;

struct Colored {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    @location(1) world: vec3f,
}

@vertex
fn line_vertex(
    @location(0) position: vec3f,
    @location(1) slot: u32,
    @location(2) color: vec4f,
    @location(3) whisker: vec4f,
) -> Colored {
    let rows = object_rows(slot);
    var world = vec4f(position, 1.0) * rows;
    let direction = world_normal(rows, whisker.xyz * (1.0 - whisker.w)) * select(1.0, -1.0, is_mirrored(rows));
    world += direction * inverseSqrt(max(dot(direction, direction), 1e-30))
        * pixel_size_at(world) * globals.pixels.z * WHISKER_POINTS;
    var clip = project_lifted(world, 2.0 + 2.0 * whisker.w);
    clip += vec4f(whisker.xy * whisker.w * (127.0 / 8.0) * globals.pixels.z * globals.pixels.xy * clip.w, 0.0, 0.0);
    return Colored(clip, vec4f(color.rgb, color.a * OPACITY), world);
}

@fragment
fn line_fragment(in: Colored) -> @location(0) vec4f {
    if SECTION && is_cut_away(in.world) {
        discard;
    }
    return in.color;
}
