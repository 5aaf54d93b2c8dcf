//! Which files on the disk a model may reach.

use super::*;

fn with_maps(folder: Folder, maps: &str) -> Folder {
    let folder = folder.with("work/chair/scene.obj", format!("mtllib scene.mtl\n{QUAD}usemtl m\nf 1 2 3\n"));
    folder.with("work/chair/scene.mtl", format!("newmtl m\n{maps}\n"))
}

fn images(model: &Model) -> usize {
    first_shape(model).materials[0].maps.iter().filter(|map| map.image.is_some()).count()
}

#[test]
fn ordinary_layouts_are_reached_and_all_else_only_if_it_is_trusted() {
    let places = [
        ("work/chair/deep/er/oak.png", "deep/er/oak.png", true),
        ("work/textures/oak.png", "../textures/oak.png", true),
        ("Textures 4K/wood/oak.png", "../../Textures 4K/wood/oak.png", true),
        ("work/oak.png", "../oak.png", false),
        ("work/private/oak.png", "../private/oak.png", false),
        ("work/private/oak.png", "../textures/../private/oak.png", false),
        ("work/chair/.secret/oak.png", ".secret/oak.png", false),
    ];
    // The second map is one that is not drawn.
    for (keyword, (place, stated, is_reached)) in
        ["map_Kd", "map_Ka"].into_iter().flat_map(|it| places.map(|place| (it, place)))
    {
        let folder = with_maps(
            Folder::new().with(place, tile()).with("work/textures/a", ""),
            &format!("{keyword} {stated}"),
        );
        let model = folder.open("work/chair/scene.obj");
        assert_eq!(images(&model), usize::from(is_reached), "{keyword} {stated}");
        if !is_reached {
            assert_problems(&model, &[(Some(2), "--trust")]);
        }
        let trusted = vec![folder.path(place).parent().unwrap().to_owned()];
        let options = format::ReadOptions { trusted, ..Default::default() };
        let model = format::read_with(&folder.path("work/chair/scene.obj"), &options, &Progress::default());
        assert_eq!(images(&model.unwrap()), 1, "{keyword} {stated}");
    }
}

#[test]
fn an_absolute_path_is_held_to_the_same_rule() {
    let folder = Folder::new().with("photos/me.png", tile());
    let maps = format!("map_Kd {}", folder.path("photos/me.png").display());
    assert_eq!(images(&with_maps(folder, &maps).read("work/chair/scene.obj").unwrap()), 0);
}

#[cfg(unix)]
#[test]
fn a_link_counts_as_the_file_that_it_leads_to() {
    let folder = with_maps(Folder::new().with("photos/me.png", tile()), "map_Kd oak.png\nmap_d maps/me.png");
    std::os::unix::fs::symlink(folder.path("photos/me.png"), folder.path("work/chair/oak.png")).unwrap();
    std::os::unix::fs::symlink(folder.path("photos"), folder.path("work/chair/maps")).unwrap();
    assert_eq!(images(&folder.open("work/chair/scene.obj")), 0);
}

#[test]
fn no_document_is_taken_for_a_buffer() {
    let gltf = |uri: &str| {
        format!(
            r#"{{"asset":{{"version":"2.0"}},"buffers":[{{"uri":"{uri}","byteLength":36}}],
            "bufferViews":[{{"buffer":0,"byteLength":36}}],"nodes":[{{"mesh":0}}],"scenes":[{{"nodes":[0]}}],
            "accessors":[{{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}}],
            "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}}]}}]}}"#
        )
    };
    let secret = "0123456789".repeat(4);
    let files = ["private/notes.bin", "model/notes.txt", "model/a.bin"];
    let folder = files.into_iter().fold(Folder::new(), |folder, name| folder.with(name, &secret));
    let folder = folder.with("model/far.gltf", gltf("../private/notes.bin"));
    let folder = folder.with("model/near.gltf", gltf("notes.txt")).with("model/own.gltf", gltf("a.bin"));
    assert_refused(folder.read("model/far.gltf"), "outside the model's folder");
    assert_refused(folder.read("model/near.gltf"), "doesn't end in .bin");
    assert_eq!(triangles(&folder.open("model/own.gltf")), 1);
}

#[test]
fn a_namesake_from_elsewhere_is_reported() {
    let folder = with_maps(Folder::new().with("work/chair/diffuse.png", tile()), "map_Kd seat/diffuse.png");
    assert_problems(&folder.open("work/chair/scene.obj"), &[(None, "is used in its place")]);
}

#[cfg(feature = "usd")]
#[test]
fn a_layer_is_never_replaced_by_a_namesake_nor_read_from_afar() {
    let terrain = "#usda 1.0\n(defaultPrim = \"Terrain\")\ndef Cube \"Terrain\" {}\n";
    let stage = |path: &str| format!("#usda 1.0\ndef \"Chair\" (references = @{path}@) {{}}\n");
    let folder = Folder::new().with("set/geo.usda", terrain).with("private/geo.usda", terrain);
    let folder =
        folder.with("set/a.usda", stage("./chair/geo.usda")).with("set/b.usda", stage("../private/geo.usda"));
    assert_refused(folder.read("set/a.usda"), "chair/geo.usda");
    assert_refused(folder.read("set/b.usda"), "--trust");
}
