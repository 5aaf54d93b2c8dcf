// One vertex path and one rule for what is there serve the picture, the outline, the shadows and the
// picks, so they can't disagree. maps.rs writes `MAP_SLOTS` and the functions that read maps.

override CUTOUT = false;
// Leaves out all that would blend.
override SOLID_PARTS = false;
override SECTION = false;
// Lines and points, which are not lit.
override STROKE = false;
override DOTS = false;

// Coverage from which a material that blends counts as solid.
const SOLID = 0.99;

// From a vertex's texture coordinates to a place in an image.
struct MapPlacement {
    // w: 1 for the further set of coordinates.
    across: vec4f,
    down: vec4f,
}

// mirror/material_uniform.rs has the matching struct. Colours are linear.
struct Material {
    color: vec3f,
    opacity: f32,
    emission: vec3f,
    cutoff: f32,
    specular_color: vec3f,
    specular: f32,
    sheen_color: vec3f,
    sheen_roughness: f32,
    // The share of light that is lost in the body, for each unit of length.
    absorption: vec3f,
    thickness: f32,
    metallic: f32,
    // Where the map is black, and where it is white.
    roughness_low: f32,
    roughness_high: f32,
    ior: f32,
    transmission: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal_strength: f32,
    iridescence: f32,
    iridescence_ior: f32,
    iridescence_thinnest: f32,
    iridescence_thickest: f32,
    normal_strength: f32,
    occlusion_strength: f32,
    is_plain: f32,
    uses_vertex_alpha: f32,
    placements: array<MapPlacement, MAP_SLOTS>,
}

@group(1) @binding(0) var<uniform> material: Material;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) slot: u32,
    @location(2) normal: vec4f,
    @location(3) color: vec4f,
    @location(4) precedence: f32,
    @location(5) uv: vec2f,
    @location(6) further_uv: vec2f,
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) instance: u32,
}

struct Placed {
    clip: vec4f,
    world: vec3f,
    // Zero for a flat face.
    normal: vec3f,
    slot: u32,
    rows: mat3x4f,
    // These two are the same for all vertices of an object, deformed or not.
    precedence: f32,
    object_scale: f32,
}

fn place(vertex: Vertex) -> Placed {
    var slot = select(vertex.instance, vertex.slot, DOTS || vertex.instance == 0u);
    var position = vertex.position;
    var own_normal = (vertex.normal.xyz * 2.0 - 1.0) * vertex.normal.w;
    var precedence = vertex.precedence;
    var joints: mat3x4f;
    if DEFORMED {
        // `slot` is the object's block so far. A level of detail is an instance, whose vertices name their positions.
        var record = u32(vertex.precedence);
        if !DOTS && vertex.instance != 0u {
            record = record_of(slot, vertex.slot);
        }
        let deformed = deform(slot, record, position, own_normal);
        slot = deformed.slot;
        position = deformed.position;
        own_normal = deformed.normal;
        precedence = deformed.precedence;
        joints = deformed.rows;
    }
    let object = object_rows(slot);
    var rows = object;
    if DEFORMED {
        rows = after(object, joints);
    }
    let world = vec4f(position, 1.0) * rows;
    var clip = globals.clip_from_world * vec4f(world, 1.0);
    if STROKE {
        clip = project_lifted(world, 1.0);
        if all(rows[0] == vec4f()) && all(rows[1] == vec4f()) && all(rows[2] == vec4f()) {
            clip = vec4f(0.0, 0.0, -1.0, 1.0);
        }
    }
    clip.z += precedence * globals.sky.w * mix(1.0, clip.z, globals.eye.w);
    if DOTS {
        let corner = vec2f(f32(vertex.index & 1u), f32(vertex.index >> 1u)) - 0.5;
        clip += vec4f(corner * max(vertex.uv.x, globals.section_min.w) * globals.pixels.z * globals.pixels.xy * clip.w, 0.0, 0.0);
    }
    return Placed(clip, world, world_normal(rows, own_normal), slot, rows, precedence, length(object[0].xyz));
}

fn map_uv(uvs: vec4f, placement: MapPlacement) -> vec2f {
    let uv = vec3f(select(uvs.xy, uvs.zw, placement.across.w > 0.0), 1.0);
    return vec2f(dot(uv, placement.across.xyz), dot(uv, placement.down.xyz));
}

// An alpha of 0 stands for a vertex without a colour.
fn vertex_alpha(vertex: Vertex) -> f32 {
    return select(1.0, vertex.color.a, material.uses_vertex_alpha > 0.0 && vertex.color.a > 0.0);
}

fn coverage(uvs: vec4f) -> f32 {
    if !CUTOUT {
        return 1.0;
    }
    return opacity_map(uvs).x;
}

fn is_absent(world: vec3f, covered: f32) -> bool {
    return (SECTION && is_cut_away(world)) || (CUTOUT && covered < select(material.cutoff, SOLID, SOLID_PARTS));
}
