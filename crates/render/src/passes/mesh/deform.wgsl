// Skinning and morphing. mirror/deform.rs has the layout of what is read here.

override DEFORMED = false;
override DUAL_QUATERNIONS = false;

// A vertex after its morph targets, and the transform that its joints then give it.
struct Deformed {
    position: vec3f,
    normal: vec3f,
    rows: mat3x4f,
    slot: u32,
    precedence: f32,
}

fn heap(index: u32) -> vec4f {
    const WIDTH = 4u * SLOTS_PER_ROW;
    return textureLoad(objects, vec2u(index % WIDTH, textureDimensions(objects).y - 1u - index / WIDTH), 0);
}

fn three_texels(first: u32, joint: f32) -> mat3x4f {
    let start = first + 3u * u32(joint);
    return mat3x4f(heap(start), heap(start + 1u), heap(start + 2u));
}

fn record_of(block: u32, position: u32) -> u32 {
    return u32(heap(u32(heap(block + 1u).x) + position / 4u)[position % 4u]);
}

// `normal` is zero for a flat face, and stays so.
fn deform(block: u32, record: u32, position: vec3f, normal: vec3f) -> Deformed {
    let object = heap(block);
    let counts = heap(record);
    var out = Deformed(position, normal, mat3x4f(), u32(object.x), object.y);
    let pairs = u32(counts.x);
    for (var pair = 1u; pair <= pairs; pair++) {
        let joints = heap(record + pair);
        out.rows += three_texels(block + 2u, joints.x) * joints.y + three_texels(block + 2u, joints.z) * joints.w;
    }
    for (var offset = 0u; offset < u32(counts.y); offset++) {
        let start = record + 1u + pairs + 2u * offset;
        let moved = heap(start);
        let weight = heap(u32(object.z) + u32(moved.w) / 4u)[u32(moved.w) % 4u];
        out.position += moved.xyz * weight;
        out.normal += heap(start + 1u).xyz * weight * f32(any(normal != vec3f()));
    }
    if DUAL_QUATERNIONS {
        out.rows = out.rows * (1.0 - counts.z) + dual_rows(u32(object.w), record, pairs) * counts.z;
    }
    return out;
}

fn dual_rows(start: u32, record: u32, pairs: u32) -> mat3x4f {
    let first = three_texels(start + 4u, heap(record + 1u).x)[0];
    var sum = mat3x4f();
    for (var pair = 1u; pair <= pairs; pair++) {
        let joints = heap(record + pair);
        sum += on_side_of(first, three_texels(start + 4u, joints.x)) * joints.y;
        sum += on_side_of(first, three_texels(start + 4u, joints.z)) * joints.w;
    }
    let real = sum[0] / length(sum[0]);
    let dual = sum[1] / length(sum[0]);
    let linear = mat3x3f(
        turned(real, vec3f(sum[2].x, 0.0, 0.0)),
        turned(real, vec3f(0.0, sum[2].y, 0.0)),
        turned(real, vec3f(0.0, 0.0, sum[2].z)),
    );
    let moved = 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    let in_world = transpose(mat4x3f(linear[0], linear[1], linear[2], moved + linear * heap(start).xyz));
    return after(three_texels(start + 1u, 0.0), in_world);
}

// A quaternion and its negative are one turn.
fn on_side_of(first: vec4f, joint: mat3x4f) -> mat3x4f {
    let side = select(1.0, -1.0, dot(first, joint[0]) < 0.0);
    return mat3x4f(joint[0] * side, joint[1] * side, joint[2]);
}

fn turned(turn: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(turn.xyz, cross(turn.xyz, vector) + turn.w * vector);
}

// The rows of the transform that applies `inner`, and then `outer`.
fn after(outer: mat3x4f, inner: mat3x4f) -> mat3x4f {
    return mat4x4f(inner[0], inner[1], inner[2], vec4f(0.0, 0.0, 0.0, 1.0)) * outer;
}
