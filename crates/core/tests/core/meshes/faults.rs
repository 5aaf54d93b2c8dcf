use pluck_core::faults::FaultKind::*;
use pluck_core::faults::Faults;

use super::*;

/// Holes, flipped, duplicate, degenerate, non-manifold and specks; and whether it is watertight.
pub fn counts(mesh: &Mesh) -> ([usize; 6], bool) {
    let faults = Faults::of(mesh, None, &|| true);
    (
        [Hole, Flipped, Duplicate, Degenerate, NonManifold, Speck].map(|kind| faults.count(kind)),
        faults.is_watertight,
    )
}

fn cube(x: f64, y: f64, side: f64) -> Faces {
    box_faces(DVec3::new(x, y, 0.0), DVec3::splat(side))
}

#[test]
fn each_kind_of_fault_is_counted() {
    let one = cube(0.0, 0.0, 1.0);
    let sliver = vec![vec![one[0][0], one[0][0], one[0][1]]];
    let sheet: Faces = voxel_faces(&[0, 1, 2].map(|x| IVec3::X * x))
        .into_iter()
        .filter(|face| face.iter().all(|at| at.y == 0.0))
        .collect();
    let cases: [(&str, Faces, [usize; 6], bool); 16] = [
        ("sound", one.clone(), [0; 6], true),
        ("inside out", inside_out(one.clone()), [0, 6, 0, 0, 0, 0], true),
        ("inside out and open", inside_out(one[1..].to_vec()), [1, 5, 0, 0, 0, 0], false),
        (
            "mostly flipped",
            [inside_out(one[..4].to_vec()), one[4..].to_vec()].concat(),
            [0, 4, 0, 0, 0, 0],
            true,
        ),
        ("two ends open", one[2..].to_vec(), [2, 0, 0, 0, 0, 0], false),
        (
            "a reversed copy first",
            [inside_out(one[..1].to_vec()), one.clone()].concat(),
            [0, 0, 1, 0, 0, 0],
            true,
        ),
        (
            "three copies",
            [one.clone(), one[..1].to_vec(), one[..1].to_vec()].concat(),
            [0, 0, 2, 0, 0, 0],
            true,
        ),
        ("collapsed", [one.clone(), sliver].concat(), [0, 0, 0, 1, 0, 0], true),
        ("sharing an edge", [one.clone(), cube(1.0, 1.0, 1.0)].concat(), [0, 0, 0, 0, 1, 0], false),
        ("a cavity", [one.clone(), inside_out(cube(0.0, 0.0, 0.5))].concat(), [0; 6], true),
        (
            "a cavity, all inside out",
            [inside_out(one.clone()), cube(0.0, 0.0, 0.5)].concat(),
            [0, 12, 0, 0, 0, 0],
            true,
        ),
        (
            "a cavity, cut open",
            [one[1..].to_vec(), inside_out(cube(0.0, 0.0, 0.9)[1..].to_vec())].concat(),
            [2, 0, 0, 0, 0, 0],
            false,
        ),
        ("a speck", [one.clone(), cube(2.0, 0.0, 0.01)].concat(), [0, 0, 0, 0, 0, 1], true),
        ("a knob, which touches", [one.clone(), cube(0.5, 0.0, 0.01)].concat(), [0; 6], true),
        ("a sheet, which has no outside", inside_out(sheet.clone()), [1, 0, 0, 0, 0, 0], false),
        (
            "a sheet with an odd face",
            [inside_out(sheet[..1].to_vec()), sheet[1..].to_vec()].concat(),
            [1, 1, 0, 0, 0, 0],
            false,
        ),
    ];
    for (name, faces, expected, is_watertight) in cases {
        assert_eq!(counts(&mesh_of(&faces)), (expected, is_watertight), "{name}");
        let moved = baked(&faces, &random_motion(&mut Rng::with_seed(1), MAP), &mut Rng::with_seed(2));
        assert_eq!(counts(&mesh_of(&moved)), (expected, is_watertight), "{name}, in map coordinates");
    }
}

#[test]
fn vertices_that_differ_by_rounding_are_one_but_a_real_gap_is_a_hole() {
    let mut rng = Rng::with_seed(3);
    let mut shaken = |reach: f64| -> Faces {
        let shake = |face: &Vec<DVec3>| {
            face.iter().map(|&at| ((at + vector(&mut rng, reach)) * 1e5).round() / 1e5).collect()
        };
        cube(0.3, 0.1, 1.0).iter().map(shake).collect()
    };
    assert_eq!(counts(&mesh_of(&shaken(6e-6))), ([0; 6], true));
    assert_eq!(counts(&mesh_of(&shaken(1e-2))).0[0], 6);
    let stray = [cube(0.3, 0.1, 1.0), shaken(9e-6)[..1].to_vec()].concat();
    assert_eq!(counts(&mesh_of(&stray)), ([0, 0, 1, 0, 0, 0], true));
}

#[test]
fn holes_that_touch_at_a_vertex_are_two_and_each_knows_its_place() {
    let mut faces = torus(12, 8, 0.0);
    let gone = [faces.remove(9 + 9), faces.remove(9)];
    let faults = Faults::of(&mesh_of(&faces), None, &|| true);
    assert_eq!(faults.list.iter().map(|fault| fault.edges.len()).collect::<Vec<_>>(), [4, 4]);
    for face in gone {
        let outward = (face[1] - face[0]).cross(face[2] - face[0]).normalize();
        let is_its = |fault: &&pluck_core::faults::Fault| face.iter().all(|&at| fault.bounds.contains(at));
        assert!(faults.list.iter().find(is_its).unwrap().normal.dot(outward) > 0.99);
    }
}
