//! Generated files: the spelling changes nothing, tobj agrees, and no mutation panics.

use std::fmt::Write;

use fastrand::Rng;
use pluck_core::asset::ShadedMesh;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;

#[derive(Clone, Debug)]
struct Style {
    line_end: &'static str,
    gap: &'static str,
    indent: &'static str,
    relative: bool,
    exponents: bool,
}

const PLAIN: Style = Style { line_end: "\n", gap: " ", indent: "", relative: false, exponents: false };

fn style() -> impl Strategy<Value = Style> {
    let of = |choices: &'static [&'static str]| prop::sample::select(choices);
    let line_ends = of(&["\n", "\r\n", "\r", " \n", "\n\n", "\r\r\n", "\n# note\n"]);
    (line_ends, of(&[" ", "\t", "   ", " \\\n "]), of(&["", "  ", "\t"]), any::<[bool; 2]>()).prop_map(
        |(line_end, gap, indent, [relative, exponents])| Style { line_end, gap, indent, relative, exponents },
    )
}

/// The same objects for the same seed, whatever the style.
fn scene(seed: u64, objects: usize, style: &Style) -> String {
    let (mut rng, mut text, mut total) = (Rng::with_seed(seed), String::new(), 0);
    let mut line = |words: Vec<String>| {
        write!(text, "{}{}{}", style.indent, words.join(style.gap), style.line_end).unwrap()
    };
    for object in 0..objects {
        line(vec!["o".into(), format!("object{object}")]);
        let count = rng.i64(3..12);
        total += count;
        for (keyword, width) in [("v", 3), ("vt", 2), ("vn", 3)] {
            for _ in 0..count {
                let numbers = (0..width).map(|_| f64::from(rng.i32(-99_999..99_999)) / 1024.0);
                let numbers = numbers
                    .map(|value| if style.exponents { format!("{value:+E}") } else { value.to_string() });
                line([keyword.to_owned()].into_iter().chain(numbers).collect());
            }
        }
        let form = rng.usize(0..4);
        for _ in 0..rng.usize(1..8) {
            let corners = (0..rng.usize(3..7)).map(|_| {
                let [v, t, n] =
                    [(); 3].map(|()| rng.i64(-count..0) + if style.relative { 0 } else { total + 1 });
                [format!("{v}"), format!("{v}/{t}"), format!("{v}//{n}"), format!("{v}/{t}/{n}")][form]
                    .clone()
            });
            line(["f".to_owned()].into_iter().chain(corners).collect());
        }
    }
    text
}

#[track_caller]
fn assert_tobj_agrees(text: &str) {
    let no_library = |_: &Path| Err(tobj::LoadError::OpenFileFailed);
    let (theirs, _) =
        tobj::load_obj_buf(&mut text.as_bytes(), &tobj::LoadOptions::default(), no_library).unwrap();
    let model = obj(text);
    assert_eq!(model.nodes.len() - 1, theirs.len());
    for (node, tobj::Model { name, mesh: their }) in model.nodes[1..].iter().zip(theirs) {
        let ours = node.shape.as_ref().unwrap().mesh.data();
        let gather = |values: &[f32], indices: &[u32], width: usize| -> Vec<f32> {
            indices.iter().flat_map(|&index| &values[index as usize * width..][..width]).copied().collect()
        };
        let corners = || 0..ours.corners.len();
        let positions: Vec<_> =
            corners().flat_map(|at| ours.corner_position(at).as_vec3().to_array()).collect();
        let uvs: Vec<_> =
            corners().filter_map(|at| ours.corner_uv(at)).flat_map(|uv| uv.to_array()).collect();
        let normals: Vec<_> =
            corners().filter_map(|at| ours.corner_normal(at)).flat_map(|normal| normal.to_array()).collect();
        assert_eq!((&*node.name, positions), (&*name, gather(&their.positions, &their.indices, 3)));
        // tobj makes up attributes for faces that state none.
        assert!(uvs.is_empty() || uvs == gather(&their.texcoords, &their.texcoord_indices, 2));
        assert!(normals.is_empty() || normals == gather(&their.normals, &their.normal_indices, 3));
        let sizes: Vec<_> = (0..ours.face_count()).map(|face| ours.face(face).len() as u32).collect();
        assert_eq!(
            sizes,
            if their.face_arities.is_empty() { vec![3; their.indices.len() / 3] } else { their.face_arities }
        );
    }
}

#[test]
fn tobj_agrees_on_a_file_of_many_blocks() {
    assert_tobj_agrees(&scene(1, 1200, &Style { relative: true, ..PLAIN }));
}

/// Overwrites, removes or inserts a few bytes at each place.
fn mutated(mut bytes: Vec<u8>, edits: &[(Index, usize, &[u8])]) -> Vec<u8> {
    for (place, removed, inserted) in edits {
        let at = place.index(bytes.len() + 1);
        bytes.splice(at..(at + removed).min(bytes.len()), inserted.iter().copied());
    }
    bytes
}

fn edits() -> impl Strategy<Value = Vec<(Index, usize, &'static [u8])>> {
    const PIECES: &[&[u8]] = &[
        b"",
        b"0",
        b"9",
        b"3",
        b"-",
        b" ",
        b"\n",
        b"/",
        b"\\",
        b"#",
        b"\0",
        b"\xff",
        b"\x7f\xff",
        b"e99",
        b"4000000000",
        b"nan",
    ];
    prop::collection::vec((any::<Index>(), 0..3_usize, prop::sample::select(PIECES)), 1..4)
}

/// Either outcome is right, so long as a model is whole and a refusal blames the file.
fn assert_sound(outcome: Result<Model, Error>) {
    let model = match outcome {
        Ok(model) => model,
        Err(error) => return assert!(!error.message.contains("a mesh is damaged"), "{error}"),
    };
    assert!(area(&model).is_finite());
    assert!(model.problems.iter().filter_map(|problem| problem.node).all(|node| node < model.nodes.len()));
    for shape in shapes(&model) {
        assert_eq!(shape.materials.len(), shape.mesh.material_slots());
        assert!(ShadedMesh::new(&shape.mesh, true).vertices.iter().all(|vertex| vertex.uv.is_finite()));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn respelling_changes_nothing(seed: u64, style in style(), final_line_end: bool) {
        let text = scene(seed, 3, &style);
        let text = if final_line_end { &text } else { text.trim_end() };
        prop_assert_eq!(obj(text), obj(scene(seed, 3, &PLAIN)));
    }

    #[test]
    fn tobj_agrees_on_clean_files(seed: u64, relative: bool) {
        assert_tobj_agrees(&scene(seed, 3, &Style { relative, ..PLAIN }));
    }

    #[test]
    fn a_mutated_obj_or_library_never_panics(seed: u64, edits in edits()) {
        let text = format!("mtllib a.mtl\nusemtl m\n{}l 1 2\np 3\n", scene(seed, 2, &PLAIN));
        let library = b"newmtl m\nKd 1 0.5 0\nd 0.5\nTr 0\nmap_Kd -s 1 2 -clamp on a.png\nbump b.png -bm 2\n";
        let folder = Folder::new().with("a.obj", mutated(text.into(), &edits)).with("a.png", mutated(tile(), &edits));
        assert_sound(folder.with("a.mtl", mutated(library.into(), &edits)).read("a.obj"));
    }

    #[test]
    fn a_mutated_file_of_another_format_never_panics(edits in edits()) {
        for name in ["scene.gltf", "scene.glb", "text.stl", "binary.stl", "text.ply", "little-endian.ply"] {
            assert_sound(read_as(name, mutated(sample(name), &edits)));
        }
    }
}
