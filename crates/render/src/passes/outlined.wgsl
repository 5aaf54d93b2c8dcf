@group(1) @binding(0) var slots: SceneTexture;
// One bit for each slot.
@group(1) @binding(1) var bits: texture_2d<u32>;

@fragment
fn outlined_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let width = textureDimensions(bits).x;
    var share = 0.0;
    for (var sample = 0; sample < SAMPLES; sample++) {
        let slot = slot_of_color(textureLoad(slots, vec2i(position.xy), sample));
        let word = textureLoad(bits, vec2u(slot / 32u % width, slot / 32u / width), 0).x;
        share += f32((word >> (slot % 32u)) & 1u) / f32(SAMPLES);
    }
    return vec4f(1.0, 1.0, 0.0, share);
}
