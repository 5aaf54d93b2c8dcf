//! The guess at the up axis.

use super::*;

/// A tetrahedron, moved by `offset`.
fn up_of(header: &str, [dx, dy, dz]: [f64; 3]) -> Option<UpAxis> {
    let corners = [[-3.0, -2.0, -1.0], [4.0, -1.0, -2.0], [0.0, 3.0, -1.0], [1.0, 0.0, 4.0]];
    let vertices = corners.map(|[x, y, z]| format!("v {} {} {}\n", x + dx, y + dy, z + dz)).concat();
    obj(format!("{header}\n{vertices}f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n")).up
}

#[test]
fn clues_outweigh_the_exporter_and_the_exporter_outweighs_nothing() {
    let blender = "# Blender 4.2\n# www.blender.org";
    assert_eq!(up_of("", [0.0; 3]), None);
    assert_eq!(up_of("# Rhino", [0.0; 3]), Some(UpAxis::Z));
    assert_eq!(up_of(blender, [0.0; 3]), Some(UpAxis::Y));
    assert_eq!(up_of(blender, [0.0, 0.0, 2.0]), Some(UpAxis::Z), "it stands on Z = 0");
    assert_eq!(up_of("", [0.0, 2.0, 0.0]), Some(UpAxis::Y), "it stands on Y = 0");
    assert_eq!(up_of(blender, [85e3, 447e3, 40.0]), Some(UpAxis::Z), "map coordinates");
    assert_eq!(up_of("", [85e3, 40.0, -447e3]), Some(UpAxis::Y), "turned map coordinates");
}
