// Software rasterisers pay for every varying, so a surface with no maps or colours has a short list.

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) world: vec4f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(flat, either) slot: u32,
}

@vertex
fn mesh_vertex(vertex: Vertex) -> Varyings {
    let placed = place(vertex);
    return Varyings(placed.clip, with_object_number(placed), placed.normal, placed.slot);
}

fn point_of(in: Varyings) -> Point {
    return Point(in.clip, in.world.xyz, in.world.w, in.normal, vec4f(material.color, 1.0), vec4f(), vec4f(), 1.0);
}
