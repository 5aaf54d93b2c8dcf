use super::*;

const MODEL: &[u8] = b"mtllib Tile.MTL\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n";

fn library(texture: &str) -> Vec<u8> {
    format!("newmtl a\nmap_Kd {texture}\n").into_bytes()
}

#[test]
fn the_model_opens_with_its_side_files_and_nothing_is_written() {
    let entries = [
        ("__MACOSX/._chair.obj", &b"\0\x05\x16\x07"[..]),
        ("pack/source/._chair.obj", b"\0\x05\x16\x07"),
        ("pack\\source\\chair.obj", MODEL),
        ("pack/source/tile.mtl", &library("D:/work/tile.png")),
        ("../../pack/odd/place/tile.png", &tile()),
    ];
    let folder = Folder::new().with("in/a.zip", zipped(&entries));
    let model = folder.open("in/a.zip");
    assert!(has_image(first_shape(&model)) && &*model.nodes[0].name == "chair.obj");
    assert_problems(&model, &[]);
    assert_eq!([folder.path(""), folder.path("in")].map(|path| file_names(&path).len()), [1, 1]);
}

#[test]
fn a_model_in_an_archive_reaches_nothing_on_the_disk() {
    let folder = Folder::new().with("tile.png", tile());
    for stated in ["../tile.png".into(), folder.path("tile.png").display().to_string()] {
        fs::write(folder.path("a.zip"), zipped(&[("a.obj", MODEL), ("tile.mtl", &library(&stated))]))
            .unwrap();
        assert_problems(&folder.open("a.zip"), &[(Some(2), "looked in the archive")]);
    }
}

#[test]
fn of_several_models_the_likeliest_opens_and_a_path_names_any_other() {
    let folder = Folder::new().with(
        "a.zip",
        zipped(&[("b/c.obj", QUAD.as_bytes()), ("b/c.dae", &sample("stall.dae")), ("tile.png", &tile())]),
    );
    assert_eq!(
        format::models_in_archive(&folder.path("a.zip")),
        ["a.zip/b/c.dae", "a.zip/b/c.obj"].map(|name| folder.path(name))
    );
    assert_problems(&folder.open("a.zip"), &[(None, "also holds")]);
    let model = import(&folder.path("a.zip/b/c.obj"));
    assert_problems(&model, &[]);
    assert_refused(folder.read("a.zip/b/d.obj"), "no such file");

    let source = model.nodes[0].origin.as_ref().unwrap().source();
    assert!(source.change().is_none());
    let _kept = folder.with("a.zip", zipped(&[("b/c.obj", MODEL)]));
    assert!(source.change().is_some());
}

#[test]
fn an_archive_in_an_archive_finds_the_textures_beside_it() {
    let inner = zipped(&[("a.obj", MODEL), ("tile.mtl", &library("tile.png"))]);
    let mut outer = zipped(&[("source/a.zip", &inner), ("textures/tile.png", &tile())]);
    assert!(has_image(first_shape(&read_as("a.zip", &outer).unwrap())));
    (0..2).for_each(|_| outer = zipped(&[("a.zip", &outer)]));
    assert_eq!(assert_refused(read_as("a.zip", outer), "archives in each other").kind, ErrorKind::TooLarge);
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut changed = bytes.to_vec();
    memchr::memmem::find_iter(bytes, old).for_each(|at| changed[at..at + new.len()].copy_from_slice(new));
    changed
}

#[test]
fn names_in_old_code_pages_are_found() {
    let names: [(&str, &[u8]); 3] = [
        ("Türgröße", b"T\x81rgr\x94\xe1e"),
        ("Türgröße", b"T\xfcrgr\xf6\xdfe"),
        ("テクスチャの画像", b"\x83e\x83N\x83X\x83`\x83\x83\x82\xcc\x89\xe6\x91\x9c"),
    ];
    for (name, stored) in names {
        let stand_in = "#".repeat(stored.len());
        let entries = [
            ("a.obj", MODEL),
            ("tile.mtl", &library(&format!("{name}.png"))),
            (&format!("{stand_in}.png"), &tile()),
        ];
        let model = read_as("a.zip", replaced(&zipped(&entries), stand_in.as_bytes(), stored)).unwrap();
        assert!(has_image(first_shape(&model)), "{name}: {:?}", model.problems);
    }
}

#[test]
fn an_entry_is_held_to_its_stated_size_and_that_to_the_limit() {
    let archive = zipped(&[("a.obj", &b"v 0 0 0\n".repeat(10_000))]);
    let stating =
        |size: u32| read_as("a.zip", replaced(&archive, &80_000_u32.to_le_bytes(), &size.to_le_bytes()));
    assert_eq!(assert_refused(stating(2_000_000_000), "unpacks to more than").kind, ErrorKind::TooLarge);
    assert_eq!(assert_refused(stating(100), "its entry in the archive").kind, ErrorKind::Invalid);
    assert_refused(read_as("a.zip", zipped(&[("readme.txt", b"hello")])), "holds no model");
}

#[test]
fn deflate64_as_windows_packs_large_folders_is_read() {
    assert_eq!(triangles(&read_as("a.zip", sample("deflate64.zip")).unwrap()), 200);
}
