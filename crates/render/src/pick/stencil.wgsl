@fragment
fn number_fragment(in: Numbered) -> @location(0) u32 {
    return in.number;
}
