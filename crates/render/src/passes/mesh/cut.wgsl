// On paper a cut is dark, as in a drawing. On a dark background it is brick red. A view may choose others.
override ON_DARK = false;

struct Fill {
    @builtin(position) @invariant clip: vec4f,
    @location(0) @interpolate(flat, either) slot: u32,
}

@vertex
fn fill_vertex(@location(0) world: vec3f, @location(1) slot: u32, @location(2) precedence: f32) -> Fill {
    var clip = globals.clip_from_world * vec4f(world, 1.0);
    // Ahead of any face that lies in the plane, whatever that face's precedence.
    clip.z += (precedence + 1e-4) * globals.sky.w * mix(1.0, clip.z, globals.eye.w);
    return Fill(clip, slot);
}

@fragment
fn fill_fragment(in: Fill) -> SceneTexel {
    let chosen = chosen_color(in.slot);
    // Among chosen colours, red would seem to be one of them.
    let plain = select(vec3f(0.33, 0.34, 0.37), vec3f(0.72, 0.33, 0.27), ON_DARK && chosen.a == 0.0);
    let color = select(plain, chosen.rgb, chosen.a == 1.0);
    return SceneTexel(vec4f(linear_from_srgb(color), STROKE_TAG), color_of_slot(in.slot));
}

@fragment
fn silhouette_fragment() {}

@fragment
fn id_fragment(in: Fill) -> @location(0) u32 {
    return in.slot;
}

struct Line {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
    // In pixels: from the middle of the line, and to where it has faded out. Both are times z.
    @location(1) across: vec3f,
}

// A quad of even width on the screen, with square ends. One without a fill beside it is bolder.
@vertex
fn line_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) is_alone: f32,
) -> Line {
    let half_width = mix(0.55, 1.0, is_alone) * globals.pixels.z + 0.5;
    let first = project_lifted(start, 2.0 + 2.0 * half_width);
    let last = project_lifted(end, 2.0 + 2.0 * half_width);
    // The direction on the screen, in a form that holds when one end is behind the eye.
    let way = (last.xy * first.w - first.xy * last.w) / globals.pixels.xy;
    let along = way * inverseSqrt(max(dot(way, way), 1e-30));
    let corner = vec2f(f32(index >> 1u), f32(index & 1u)) * 2.0 - 1.0;
    let clip = select(first, last, corner.x > 0.0);
    let offset = (along * corner.x * (half_width - 0.5) + vec2f(-along.y, along.x) * corner.y * half_width) * globals.pixels.xy;
    let on_dark = mix(vec3f(0.3, 0.11, 0.09), vec3f(0.86, 0.36, 0.28), is_alone);
    let color = select(vec3f(0.05), on_dark, ON_DARK);
    return Line(clip + vec4f(offset * clip.w, 0.0, 0.0), color, vec3f(corner.y * half_width, half_width, 1.0) * clip.w);
}

@fragment
fn line_fragment(in: Line) -> @location(0) vec4f {
    return vec4f(in.color, saturate((in.across.y - abs(in.across.x)) / in.across.z));
}
