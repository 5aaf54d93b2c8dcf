// What a material is like at one point: its factors times its maps, and its normals.

override HEIGHT_MAP = false;

// What the varyings say of a fragment.
struct Point {
    clip: vec4f,
    world: vec3f,
    object_number: f32,
    // Zero for a flat face.
    normal: vec3f,
    // With the alpha of the vertices.
    color: vec4f,
    uvs: vec4f,
    // With the handedness, which is 0 where there is no tangent.
    tangent: vec4f,
    // Below 0 if the object is mirrored.
    scale: f32,
}

struct Surface {
    world: vec3f,
    to_eye: vec3f,
    // Before any map tilts it.
    smooth_normal: vec3f,
    normal: vec3f,
    color: vec3f,
    emission: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    specular: f32,
    specular_color: vec3f,
    transmission: f32,
    // In the world's units.
    thickness: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal: vec3f,
    sheen_color: vec3f,
    sheen_roughness: f32,
    iridescence: f32,
    // In nanometres.
    film_thickness: f32,
}

// The number is from 0 to 1, and tells an object from its neighbours. It follows from the precedence, since
// faces in one plane fight over their pixels only where that is nearly equal, and then get no contour.
fn with_object_number(placed: Placed) -> vec4f {
    const PRECEDENCE_OF_A_HALVING = 2.5e-6;
    const TAGS_FOR_A_HALVING = 16.0;
    let halvings = placed.precedence / PRECEDENCE_OF_A_HALVING - log2(max(placed.object_scale, 1e-30));
    let number = select(halvings * TAGS_FOR_A_HALVING / TAG_PERIOD, number_of_slot(placed.slot), OBJECT_COLOR);
    return vec4f(placed.world, fract(number));
}

fn vertex_color(vertex: Vertex) -> vec4f {
    let own = linear_from_srgb(vertex.color.rgb);
    // The plain material's grey stands in for a colour, and must not dim a real one.
    let replaces = (OBJECT_COLOR || material.is_plain > 0.0) && vertex.color.a > 0.0;
    return vec4f(select(own * material.color, own, replaces), vertex_alpha(vertex));
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-30));
}

// The shading normal, turned to the side that is seen. A flat face takes it from its own slope.
fn facing_normal(point: Point) -> vec3f {
    let scale = 1.0 / pixel_size_at(point.world);
    var face = cross(dpdx(point.world) * scale, dpdy(point.world) * scale);
    face = select(face, -face, dot(face, to_eye(point.world)) < 0.0);
    let given = select(point.normal, -point.normal, dot(point.normal, face) < 0.0);
    return unit(select(face, given, dot(given, given) > 1e-20));
}

// The directions on the surface in which an image runs to the right and up.
fn image_axes(point: Point, normal: vec3f, placement: MapPlacement) -> mat2x3f {
    // Without tangents, they come from how the texture coordinates change across the screen.
    let uv = map_uv(point.uvs, placement);
    let scale = 1.0 / pixel_size_at(point.world);
    let across = cross(dpdy(point.world) * scale, normal);
    let down = cross(normal, dpdx(point.world) * scale);
    let handedness = sign(dot(dpdx(point.world) * scale, across));
    var right = (across * dpdx(uv).x + down * dpdy(uv).x) * handedness;
    var up = (across * dpdx(uv).y + down * dpdy(uv).y) * -handedness;

    // Seen from behind, the whole frame is turned over.
    let side = sign(dot(normal, point.normal));
    if point.tangent.w * side != 0.0 {
        let along_u = unit(point.tangent.xyz - normal * dot(normal, point.tangent.xyz)) * side;
        let along_v = cross(normal, along_u) * sign(point.tangent.w) * side;
        right = along_u * placement.across.x + along_v * placement.across.y;
        up = -along_u * placement.down.x - along_v * placement.down.y;
    }
    return mat2x3f(unit(right), unit(up));
}

fn tilted(normal: vec3f, axes: mat2x3f, tilt: vec3f, strength: f32) -> vec3f {
    return normalize(axes * tilt.xy * strength + normal * max(tilt.z, 0.05));
}

fn normal_map_tilt(point: Point) -> vec3f {
    let uv = map_uv(point.uvs, material.placements[NORMAL_SLOT]);
    let texel = normal_texel(uv).rgb;
    if !HEIGHT_MAP {
        return texel * 2.0 - 1.0;
    }
    let step = max(1.0 / normal_size(), fwidth(uv));
    let beside = vec2f(normal_texel(uv + vec2f(step.x, 0.0)).r, normal_texel(uv - vec2f(0.0, step.y)).r);
    // White stands a two-hundredth of the image's width above black.
    return vec3f((texel.r - beside) / step / 200.0, 1.0);
}

fn surface_at(point: Point) -> Surface {
    let uvs = point.uvs;
    var surface: Surface;
    surface.world = point.world;
    surface.to_eye = normalize(to_eye(point.world));
    surface.smooth_normal = facing_normal(point);
    surface.normal = surface.smooth_normal;
    if HAS_NORMAL_MAP {
        let axes = image_axes(point, surface.smooth_normal, material.placements[NORMAL_SLOT]);
        surface.normal = tilted(surface.smooth_normal, axes, normal_map_tilt(point), material.normal_strength);
    }
    surface.clearcoat_normal = surface.smooth_normal;
    if HAS_CLEARCOAT_NORMAL_MAP {
        let axes = image_axes(point, surface.smooth_normal, material.placements[CLEARCOAT_NORMAL_SLOT]);
        let tilt = clearcoat_normal_map(uvs).rgb * 2.0 - 1.0;
        surface.clearcoat_normal = tilted(surface.smooth_normal, axes, tilt, material.clearcoat_normal_strength);
    }

    surface.color = point.color.rgb * colour_map(uvs).rgb;
    surface.emission = material.emission * emission_map(uvs).rgb;
    surface.metallic = material.metallic * metallic_map(uvs).x;
    surface.roughness = mix(material.roughness_low, material.roughness_high, roughness_map(uvs).x);
    surface.occlusion = mix(1.0, occlusion_map(uvs).x, material.occlusion_strength);
    surface.specular = material.specular * specular_map(uvs).x;
    surface.specular_color = material.specular_color * specular_colour_map(uvs).rgb;
    surface.transmission = material.transmission * transmission_map(uvs).x;
    surface.thickness = material.thickness * thickness_map(uvs).x * abs(point.scale);
    surface.clearcoat = material.clearcoat * clearcoat_map(uvs).x;
    surface.clearcoat_roughness = material.clearcoat_roughness * clearcoat_roughness_map(uvs).x;
    surface.sheen_color = material.sheen_color * sheen_colour_map(uvs).rgb;
    surface.sheen_roughness = material.sheen_roughness * sheen_roughness_map(uvs).x;
    surface.iridescence = material.iridescence * iridescence_map(uvs).x;
    surface.film_thickness = mix(material.iridescence_thinnest, material.iridescence_thickest, iridescence_thickness_map(uvs).x);
    return surface;
}
