use pluck_core::asset::Primitive;
use pluck_core::component::{Lens, Light, SceneCamera};

use super::*;

/// A document whose one mesh has these primitives, on the corners of a square and of a hole in it.
fn with_primitives(primitives: &str) -> String {
    let primitives = primitives.replace("INPUT", r##"<input semantic="VERTEX" source="#v" offset="0"/>"##);
    format!(
        r##"<COLLADA><library_geometries><geometry id="g"><mesh>
<source id="p"><float_array>0 0 0 4 0 0 4 4 0 0 4 0 1 1 0 1 2 0 2 2 0 2 1 0</float_array></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>{primitives}</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene><node id="top"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
</COLLADA>"##
    )
}

fn square() -> String {
    with_primitives("<polygons>INPUT<p>0 1 2 3</p></polygons>")
}

#[test]
fn a_file_that_breaks_the_schema_opens_with_its_unit_axis_and_instances() {
    let model = textured("stall.dae");
    assert_problems(&model, &[]);
    assert_eq!(model.convention(), Some(Convention::new(0.0254, UpAxis::Z)));
    assert_eq!(outline(&model), ["Left", "Left/Shelf:2", "Right", "Right/Shelf:2", "Pane:2", "Eye", "Lamp"]);
    assert_box(&model, "Left", [10.0, 0.0, 3.0], [12.0, 1.0, 3.0]);
    assert_box(&model, "Right", [18.0, 0.0, 6.0], [20.0, 4.0, 6.0]);
    assert!(shapes(&model).all(|shape| Arc::ptr_eq(&shape.mesh, &first_shape(&model).mesh)));
}

#[test]
fn materials_cameras_and_lights_are_kept() {
    let model = textured("stall.dae");
    let [tiles, glass] = ["Shelf", "Pane"].map(|name| &shape(&model, name).materials[0]);
    assert!(
        has_image(shape(&model, "Shelf")) && first_mesh(&model).corner_uv(2).is_some_and(|uv| uv.y == 1.0)
    );
    assert_eq!((&*tiles.name, tiles.opacity), ("Tiles & grout", 1.0));
    assert!(glass.color.srgb() == [0.0, 0.5, 1.0] && (glass.opacity - 0.25).abs() < 1e-6);
    let lens = node(&model, "Eye").components.get::<SceneCamera>().unwrap().lens;
    assert!(matches!(lens, Lens::Perspective { angle, .. } if ((angle / 2.0).tan() - 0.5).abs() < 1e-9));
    assert_eq!(direction(&model, "Eye"), DVec3::Y);
    assert_eq!(node(&model, "Lamp").components.get::<Light>().unwrap().intensity, 4.0);
}

#[test]
fn every_kind_of_primitive_faces_the_same_way() {
    let kinds = [
        ("<triangles>INPUT<p>0 1 2 0 2 3</p></triangles>", 16.0),
        ("<polylist>INPUT<vcount>4 3</vcount><p>0 1 2 3 4 7 6</p></polylist>", 16.5),
        ("<polygons>INPUT<p>0 1 2 3</p></polygons>", 16.0),
        ("<polygons>INPUT<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons>", 15.0),
        ("<tristrips>INPUT<p>0 1 3 2 2</p></tristrips>", 16.0),
        ("<trifans>INPUT<p>0 1 2 3</p></trifans>", 16.0),
    ];
    for (primitives, expected) in kinds {
        let model = read_as("a.dae", with_primitives(primitives)).unwrap();
        let mesh = first_mesh(&model);
        assert!((0..mesh.face_count()).all(|face| mesh.face_normal(mesh.face(face)).z > 0.0), "{primitives}");
        assert_eq!(area(&model), expected, "{primitives}");
    }
    let lines =
        with_primitives("<lines>INPUT<p>0 1 2 3</p></lines><linestrips>INPUT<p>4 5 6 7</p></linestrips>");
    assert_eq!(first_shape(&read_as("a.dae", lines).unwrap()).mesh.count(Primitive::Line), 5);
}

#[test]
fn x_up_is_turned_and_other_encodings_are_read() {
    let text = square()
        .replace("<COLLADA>", "<COLLADA><asset><up_axis>X_UP</up_axis></asset>")
        .replace("top", "Tür");
    let latin: Vec<_> = text.chars().map(|letter| letter as u8).collect();
    let wide: Vec<_> =
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [latin, wide] {
        assert_box(&read_as("a.dae", bytes).unwrap(), "Tür", [-4.0, 0.0, 0.0], [0.0, 4.0, 0.0]);
    }
}

#[test]
fn faults_are_listed_with_their_lines_and_the_rest_opens() {
    let model =
        read_as("a.dae", with_primitives("<triangles>INPUT<p>0 1 2 0 2 99 1</p></triangles>")).unwrap();
    assert_problems(&model, &[(Some(1), "missing or unusable"), (Some(1), "middle of a face")]);
    assert_eq!(triangles(&model), 1);

    let text = sample_text("stall.dae");
    let model = read_as("a.dae", &text[..text.find("<library_cameras").unwrap() + 5]).unwrap();
    assert_problems(&model, &[(Some(28), "the XML is damaged")]);
    assert_eq!(triangles(&model), 2);

    let itself =
        square().replace("</node>", r##"<instance_node url="#top"/><instance_node url="b.dae#x"/></node>"##);
    assert_problems(
        &read_as("a.dae", itself).unwrap(),
        &[(Some(4), "another file"), (Some(4), "instances itself")],
    );
}

#[test]
fn a_gazebo_model_is_z_up_and_finds_the_textures_that_a_script_would_give_it() {
    let text = sample_text("stall.dae")
        .replace("Z_UP", "Y_UP")
        .replace("<image ", "<none ")
        .replace("</image>", "</none>");
    let folder = Folder::new()
        .with("meshes/a.dae", &text)
        .with("a.dae", &text)
        .with("materials/textures/glass_diffuse.png", tile());
    let (inside, outside) = (folder.open("meshes/a.dae"), folder.open("a.dae"));
    assert_eq!((inside.up, has_image(shape(&inside, "Pane"))), (Some(UpAxis::Z), true));
    assert_eq!((outside.up, has_image(shape(&outside, "Pane"))), (Some(UpAxis::Y), false));
    assert_problems(
        &inside,
        &[(None, "Z is used"), (None, "glass_diffuse.png is used"), (Some(8), "image tile doesn't exist")],
    );
}

#[test]
fn entities_stay_text() {
    let entities = r#"<!DOCTYPE COLLADA [<!ENTITY inner "x"><!ENTITY outer SYSTEM "secret.txt">]><COLLADA>"#;
    let text = square().replace("<COLLADA>", entities).replace("top", "&inner;&outer;");
    let model = Folder::new().with("secret.txt", "hidden").with("a.dae", text).read("a.dae").unwrap();
    assert_eq!(outline(&model), ["&inner;&outer;:2"]);
}

#[test]
fn deep_nesting_and_multiplying_instances_are_refused() {
    let deep = format!("<COLLADA>{}", "<node>".repeat(100_000));
    assert_eq!(assert_refused(read_as("a.dae", deep), "1000 levels of XML").kind, ErrorKind::TooLarge);

    let doubling = |level| {
        format!(
            r##"<node id="n{level}">{}</node>"##,
            format!(r##"<instance_node url="#n{}"/>"##, level + 1).repeat(2)
        )
    };
    let nodes: String = (0..60).map(doubling).collect();
    let text = square().replace("</visual_scene>", &format!(r#"{nodes}<node id="n60"/></visual_scene>"#));
    assert_eq!(assert_refused(read_as("a.dae", text), "with all instances").kind, ErrorKind::TooLarge);
}

#[test]
fn a_kmz_is_scaled_and_turned_by_its_kml() {
    let kml = "<kml><Placemark><Model><Location><longitude>8.5</longitude></Location>\
        <Orientation><heading>90</heading></Orientation><Scale><x>2</x></Scale></Model></Placemark></kml>";
    let entries =
        [("doc.kml", kml.as_bytes()), ("models/a.dae", &sample("stall.dae")), ("images/tile.png", &tile())];
    let model = read_as("stall.kmz", zipped(&entries)).unwrap();
    assert_box(&model, "Pane", [0.0, -4.0, 0.0], [1.0, 0.0, 0.0]);
    assert!(has_image(first_shape(&model)));
    assert_eq!(property(node(&model, "stall.kmz"), "longitude"), 8.5);
}
