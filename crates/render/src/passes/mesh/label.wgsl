// The purposes that need no lighting: picks, silhouettes, shadow maps and back faces.

struct Labelled {
    @builtin(position) @invariant clip: vec4f,
    // With the alpha of the vertices.
    @location(0) world: vec4f,
    @location(1) uvs: vec4f,
    // The slot, doubled, plus one if the object is mirrored.
    @location(2) @interpolate(flat, either) label: u32,
}

@vertex
fn mesh_vertex(vertex: Vertex) -> Labelled {
    let placed = place(vertex);
    var out = Labelled(placed.clip, vec4f(placed.world, 1.0), vec4f(), placed.slot * 2u + u32(is_mirrored(placed.rows)));
    if CUTOUT {
        out.world.w = vertex_alpha(vertex);
        out.uvs = vec4f(vertex.uv, vertex.further_uv);
    }
    return out;
}

fn discard_if_absent(in: Labelled) {
    if is_absent(in.world.xyz, coverage(in.uvs) * in.world.w) {
        discard;
    }
}

@fragment
fn depth_fragment(in: Labelled) {
    discard_if_absent(in);
}

@fragment
fn slot_fragment(in: Labelled) -> SceneTexel {
    discard_if_absent(in);
    return SceneTexel(vec4f(), color_of_slot(in.label / 2u));
}

// Glass stops the sun at some texels of each two by two, and the shadow's filter evens that out.
@fragment
fn glass_shadow_fragment(in: Labelled) {
    let cell = vec2u(in.clip.xy) % 2u;
    let threshold = (f32((cell.x ^ cell.y) * 2u + cell.y) + 0.5) / 4.0;
    let stopped = material.opacity * coverage(in.uvs) * in.world.w * (1.0 - 0.75 * material.transmission);
    if stopped < threshold || is_absent(in.world.xyz, 1.0) {
        discard;
    }
}

@fragment
fn id_fragment(in: Labelled) -> @location(0) u32 {
    discard_if_absent(in);
    return in.label / 2u;
}

@fragment
fn back_face_fragment(in: Labelled, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    discard_if_absent(in);
    let is_back = front == (in.label % 2u == 1u);
    return vec4f(0.92, 0.16, 0.42, select(0.0, 0.6, is_back && !STROKE));
}
