// For a surface with a normal map, or a body behind it.

// Without this, the attribute holds something else.
override TANGENTS = false;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) world: vec4f,
    // With the object's scale.
    @location(1) @interpolate(perspective, centroid) normal: vec4f,
    @location(2) @interpolate(perspective, centroid) color: vec4f,
    @location(3) uvs: vec4f,
    @location(4) @interpolate(perspective, centroid) tangent: vec4f,
    @location(5) @interpolate(flat, either) slot: u32,
}

@vertex
fn mesh_vertex(vertex: Vertex, @location(7) tangent: vec4f) -> Varyings {
    let placed = place(vertex);
    let handedness = select(1.0, -1.0, is_mirrored(placed.rows));
    let scale = length(vec3f(length(placed.rows[0].xyz), length(placed.rows[1].xyz), length(placed.rows[2].xyz))) / sqrt(3.0);
    let along = vec4f(tangent.xyz, 0.0) * placed.rows / max(scale, 1e-30);
    return Varyings(
        placed.clip,
        with_object_number(placed),
        vec4f(placed.normal, scale) * handedness,
        vertex_color(vertex),
        vec4f(vertex.uv, vertex.further_uv),
        select(vec4f(), vec4f(along, tangent.w * handedness), TANGENTS),
        placed.slot,
    );
}

fn point_of(in: Varyings) -> Point {
    return Point(in.clip, in.world.xyz, in.world.w, in.normal.xyz, saturate(in.color), in.uvs, in.tangent, in.normal.w);
}
