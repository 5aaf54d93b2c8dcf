// One triangle that covers the viewport.

fn screen_corner(index: u32) -> vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.5, 1.0);
}

@vertex
fn cover_screen(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return screen_corner(index);
}

struct Numbered {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) number: u32,
}

// The same, carrying its instance's number, which needs no buffer.
@vertex
fn cover_with_number(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> Numbered {
    return Numbered(screen_corner(index), number);
}
