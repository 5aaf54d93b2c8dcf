struct Numbered {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) number: u32,
}

@vertex
fn number_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> Numbered {
    return Numbered(screen_corner(index), number);
}

@fragment
fn number_fragment(in: Numbered) -> @location(0) u32 {
    return in.number;
}
