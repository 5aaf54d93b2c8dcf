// For a surface with vertex colours or maps. With multisampling, a pixel's centre can lie far outside
// a small triangle, so colours are taken at the centroid and not extrapolated.

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) world: vec4f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) color: vec4f,
    @location(3) uvs: vec4f,
    @location(4) @interpolate(flat, either) slot: u32,
}

@vertex
fn mesh_vertex(vertex: Vertex) -> Varyings {
    let placed = place(vertex);
    return Varyings(placed.clip, with_object_number(placed), placed.normal, vertex_color(vertex), vec4f(vertex.uv, vertex.further_uv), placed.slot);
}

fn point_of(in: Varyings) -> Point {
    return Point(in.clip, in.world.xyz, in.world.w, in.normal, saturate(in.color), in.uvs, vec4f(), 1.0);
}
