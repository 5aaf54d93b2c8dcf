use std::fs;

use pluck_core::asset::{
    AlphaMode, Color, Image, MapRemainder, MapSlot, Mesh, MeshData, Phong, Primitive, Remainder, Smoothing,
    TextureMap,
};
use pluck_core::glam::DVec3;
use pluck_core::ops;

use super::random::AWKWARD_NAMES;
use super::*;

/// A material without what an export may respell.
fn look(material: &Material) -> Material {
    let mut look = material.clone();
    look.alpha_mode = AlphaMode::Automatic;
    let is_kept =
        matches!(&look.remainder, Remainder::Phong(stated) if stated.statements.contains(&"illum 2".into()));
    look.name = is_kept.to_string();
    look.remainder = Remainder::None;
    for map in &mut look.maps {
        if let Some(image) = &mut map.image {
            *image = Arc::new(Image::new("", image.bytes().to_vec()));
            map.path.clear();
        }
    }
    look
}

/// Everything about each face, line and point, whatever the numbering.
fn contents(shape: &Shape) -> Vec<String> {
    let data = shape.mesh.data();
    let material_of = |slot| format!("{:?}", look(shape.material(slot)));
    let vertex = |index: u32| {
        let color = data.colors.get(index as usize).filter(|&&color| color != MeshData::NO_COLOR);
        (data.positions[index as usize], color)
    };
    let mut contents = vec![format!("{:?}", data.positions)];
    for (run, faces) in data.runs() {
        let corner =
            |corner| (vertex(data.corners[corner]), data.corner_uv(corner), data.corner_normal(corner));
        let corners = faces.map(|face| Vec::from_iter(data.face(face).map(corner)));
        contents.extend(
            corners.map(|corners| format!("{corners:?} {:?} {}", run.smoothing, material_of(run.material))),
        );
    }
    for element in data.lines.iter().chain(&data.points) {
        let material = material_of(element.material);
        contents.extend(element.positions.iter().map(|&index| format!("{:?} {material}", vertex(index))));
    }
    contents.push(format!("{} segments", shape.mesh.count(Primitive::Line)));
    contents
}

fn textured(name: &str, texel: [u8; 4]) -> Material {
    with_color_map("Wood", name, random::image(name, &[texel]))
}

fn texels(model: &Model) -> Vec<Vec<u8>> {
    let maps = shapes(model).flat_map(|shape| shape.material(0).color_map());
    maps.map(|map| map.decoded().unwrap().rgba().to_vec()).collect()
}

#[test]
fn any_model_keeps_its_nesting_geometry_and_materials() {
    for seed in 0..100 {
        let model = random::model(seed);
        let (back, worlds) = (round_trip(&model, "a.obj"), model.world_transforms());
        for (node, copy) in counterparts(&model, &back) {
            assert_eq!(back.path(copy)[1..], model.path(node), "seed {seed}");
            let baked = ops::join(&[(model.nodes[node].shape.clone().unwrap(), worlds[node])]).unwrap();
            assert_eq!(contents(shape_of(&back, copy)), contents(&baked), "seed {seed}");
        }
    }
}

#[test]
fn an_unmoved_object_keeps_its_numbers_and_its_file_gains_no_level() {
    let folder = Folder::new();
    let body = "v 84912.123456789 4470001.001 -0\nv 0.1 1e-7 3\nv 1 2 0.30000000000000004\nv 5 5 5\ns 2\nf 1 2 3 4\n";
    fs::write(folder.path("in.obj"), format!("o Plot\n{body}")).unwrap();
    folder.save(&folder.open("in.obj"), "out.obj");
    let text = fs::read_to_string(folder.path("out.obj")).unwrap();
    assert_eq!(text.split_once('\n').unwrap().1, format!("# pluck:node 1 \"Plot\"\no Plot\n{body}"));
    assert_eq!(file_names(folder.top()), ["in.obj", "out.obj"]);
}

#[test]
fn a_mesh_of_many_passages_keeps_its_runs() {
    let mut data = MeshData {
        positions: (0..20_002).map(|i| DVec3::new(f64::from(i / 2), f64::from(i % 2), 0.0)).collect(),
        ..MeshData::default()
    };
    for face in 0..20_000 {
        let smoothing = [Smoothing::Off, Smoothing::Unstated, Smoothing::Group(4)][face as usize / 4096 % 3];
        data.push_face(&[face, face + 1, face + 2], face / 7000, smoothing);
    }
    let materials = ["a", "b", "c"].map(Material::named).map(Arc::new);
    let shape = Some(Shape::new(Arc::new(Mesh::new(data).unwrap()), materials));
    let back = round_trip(&Model::of(vec![Node::new("Strip", None, shape.clone())]), "a.obj");
    assert!(back.nodes[1].shape == shape);
}

#[test]
fn a_mirrored_object_faces_outward() {
    let mut node = Node::new("Ball", None, Some(ops::recompute_normals(&solid(Solid::Sphere))));
    node.local = DAffine3::from_scale(DVec3::new(-2.0, 1.0, 1.0));
    let shape = round_trip(&Model::of(vec![node]), "a.obj").nodes[1].shape.clone().unwrap();
    assert!(volume(&shape, &DAffine3::IDENTITY) > 1.0);
    let data = shape.mesh.data();
    let looks_out = |c| data.corner_normal(c).unwrap().as_dvec3().dot(data.corner_position(c)) > 0.4;
    assert!((0..data.corners.len()).all(looks_out));
}

#[test]
fn no_name_injects_a_statement_or_a_path() {
    for name in
        AWKWARD_NAMES.into_iter().chain(["/etc/passwd", "run.sh", ".profile", "..", "newmtl x", "csh rm"])
    {
        let top = Folder::new();
        let folder = top.path("a/b");
        fs::create_dir_all(&folder).unwrap();
        let mut material = Material::named(name);
        let mut map = TextureMap::new(None, name, Some(Arc::new(Image::new(name, b"text".to_vec()))));
        map.remainder = MapRemainder { keyword: name.into(), options: name.into(), gltf: None };
        let (color, normal) = (Some(MapSlot::Color), Some(MapSlot::Normal));
        material.maps = vec![
            TextureMap { slot: color, ..map.clone() },
            TextureMap { slot: normal, image: None, ..map.clone() },
            map,
        ];
        let statements = vec![format!("illum 2\n{name}"), format!("map_Ks {name}"), "newmtl y".into()];
        material.remainder = Remainder::Phong(Phong { statements, ..Phong::default() }.into());
        let mut model = cubes_in([material]);
        model.nodes[0].name = name.into();
        save(&model, &folder.join("x.obj"));

        assert_eq!((file_names(top.top()).len(), file_names(&top.path("a")).len()), (1, 1));
        let mut files = file_names(&folder);
        files.retain(|file| !["x.obj", "x.mtl"].contains(&&**file));
        assert!(
            files.len() == 1 && files[0].ends_with(".image") && !files[0].starts_with(['.', '-']),
            "{files:?}"
        );
        let keywords = |file: &str| {
            let text = fs::read_to_string(folder.join(file)).unwrap();
            assert!(
                !text.contains("\\\n")
                    && !text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{2028}')
            );
            let escapes = |line: &str| [" /", "../", ":"].iter().any(|part| line.contains(part));
            let is_a_map = |line: &str| line.starts_with("norm") || line.starts_with("map_");
            assert!(!text.lines().any(|line| is_a_map(line) && escapes(line)));
            let mut keywords: Vec<_> =
                text.lines().filter_map(|line| line.split_whitespace().next()).collect();
            keywords.dedup();
            keywords.join(" ")
        };
        assert_eq!(keywords("x.obj"), "# mtllib # o v vt usemtl s f", "{name:?}");
        assert_eq!(keywords("x.mtl"), "# newmtl # Kd Ks Ns Ke d illum map_Kd norm", "{name:?}");
        assert_eq!(&*open(&folder.join("x.obj")).nodes[1].name, name);
    }
}

#[test]
fn materials_and_textures_that_share_a_name_stay_apart() {
    let folder = Folder::new();
    let model =
        cubes_in([textured("oak.png", [1; 4]), textured("OAK.PNG", [2; 4]), textured("con.png", [3; 4])]);
    folder.save(&model, "my room.obj");
    assert_eq!(file_names(folder.top()), ["OAK-2.PNG", "_con.png", "my room.obj", "my_room.mtl", "oak.png"]);
    let back = folder.open("my room.obj");
    assert_eq!(texels(&back), texels(&model));
    let names = shapes(&back).map(|shape| &*shape.material(0).name);
    assert_eq!(Vec::from_iter(names), ["Wood", "Wood-2", "Wood-3"]);
}

#[test]
fn other_peoples_files_are_left_alone_and_our_own_are_reused() {
    let folder = Folder::new().with("a.mtl", "newmtl theirs").with("Oak.png", "theirs");
    let at = |name| folder.path(name);
    let mut material = textured("oak.png", [9; 4]);
    for red in [0.25, 0.5] {
        material.color = Color::Srgb([red, 0.8, 0.8]);
        save(&cubes_in([material.clone()]), &at("a.obj"));
        assert_eq!(file_names(folder.top()), ["Oak.png", "a-2.mtl", "a.mtl", "a.obj", "oak-2.png"]);
        assert_eq!(look(shape_of(&open(&at("a.obj")), 1).material(0)), look(&material));
    }
    assert_eq!(
        [fs::read(at("a.mtl")).unwrap(), fs::read(at("Oak.png")).unwrap()],
        [&b"newmtl theirs"[..], b"theirs"]
    );
}

#[test]
fn a_missing_texture_stays_missing_and_is_noted() {
    let (folder, lost) = (Folder::new(), with_color_map("Lost", "C:\\maps\\oak.png", None));
    let notes = folder.save(&cubes_in([lost, textured("oak.png", [1; 4])]), "a.obj").notes;
    assert!(notes.len() == 1 && notes[0].contains("oak.png is missing"), "{notes:?}");
    assert_eq!(folder.open("a.obj").problems.len(), 1);
}
