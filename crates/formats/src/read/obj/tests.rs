//! What only the inside can reach: the size of blocks, and a file that shrinks.

use std::path::Path;

use pluck_model::progress::Progress;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read_in_blocks(text: &[u8], stated_size: usize, block_size: usize) -> Result<Model, Error> {
    let (path, progress) = (Path::new("no such folder/scene.obj"), &Progress::default());
    read(
        std::io::Cursor::new(text),
        &SourceFile {
            fineness: Default::default(),
            path,
            size: stated_size as u64,
            head: text,
            progress,
            storage: &Default::default(),
        },
        block_size,
    )
}

fn line() -> impl Strategy<Value = String> {
    prop_oneof![
        8 => "v( -?[0-9]([.,][0-9])?){3}( 0\\.[0-9] 0\\.[0-9] 1)?",
        3 => "v[tn]( [0-9]){2,3}",
        5 => "f( -?[1-6]){3,5}",
        3 => "f( -?[1-4]/-?[1-3]?/-?[0-3]){3,4}",
        1 => "f( 1/1/1)( 2/2/2)( 3/3/3)",
        1 => "[flp]( \\\\\r?\n)?( [0-9]{1,2}){1,3}",
        4 => "(o|g|s|usemtl)( [a-c1]){0,2}\\\\?",
        1 => "# (SketchUp|pluck:node [1-3] \"n\"|pluck:s unstated|MRGB ff102030|C:\\\\)",
        1 => "(v nan 0 0|vn 1.#QNAN 0 0|vt x|curv 0 1|what|\\\\| |)",
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_end_of_a_block_changes_nothing(
        lines in prop::collection::vec((line(), "\n|\r\n|\r"), 1..60),
        cut in 0..3_usize,
        block_size in 1..80_usize,
    ) {
        let text: String = lines.into_iter().map(|(line, end)| line + &end).collect();
        let text = &text.as_bytes()[..text.len().saturating_sub(cut)];
        prop_assert_eq!(read_in_blocks(text, text.len(), block_size), read_in_blocks(text, text.len(), 1 << 16));
    }
}

#[test]
fn a_file_that_shrinks_keeps_what_was_read() {
    let model = read_in_blocks(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", 5000, 16).unwrap();
    assert_eq!(model.nodes[1].shape.as_ref().unwrap().mesh.triangle_count(), 1);
    assert!(model.problems[0].message.contains("became shorter"));
}

#[test]
fn a_sample_has_each_vertex_in_its_own_colour_or_that_of_its_faces() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.mtl"), "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n").unwrap();
    let text = "# Rhino\nmtllib a.mtl\n\
                o before\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\n\
                o after\nusemtl blue\nv 5 0 0\nv 6 0 0 0 1 0\nv nan 0 0\nv 5 1 0\nf 4 5 7\n";
    let path = folder.path().join("a.obj");
    std::fs::write(&path, text).unwrap();
    let progress = Progress::default();
    crate::read(&path, &progress).unwrap();
    assert!(crate::sample_so_far(&progress).is_none());

    progress.start_sampling();
    crate::read(&path, &progress).unwrap();
    let sample = crate::sample_so_far(&progress).unwrap();
    let (red, green, blue) = ([1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]);
    assert_eq!(
        sample.nodes[0].shape.as_ref().unwrap().mesh.data().colors,
        [red, red, red, blue, green, blue]
    );
    assert_eq!(sample.up, Some(pluck_model::camera::UpAxis::Z));
}
