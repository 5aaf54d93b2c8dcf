use super::*;

pub fn package(model: &str) -> Vec<u8> {
    zipped(&[("3D/3dmodel.model", model.as_bytes()), ("3D/Textures/tile.png", &tile())])
}

#[test]
fn the_unit_applies_to_the_translations_of_items_and_components_too() {
    let mut model = read_as("tray.3mf", package(&sample_text("tray.model"))).unwrap();
    assert_problems(&model, &[]);
    assert_eq!(outline(&model), ["Pair", "Pair/Wedge:4", "Pair/Wedge:4"]);
    assert!(shapes(&model).all(|shape| Arc::ptr_eq(&shape.mesh, &first_shape(&model).mesh)));
    assert_eq!(property(&model.nodes[0], "Designer"), "A & B");
    model.convert_to(Convention::new(1.0, UpAxis::Z));
    assert_box(&model, "Pair", [1.0, 0.0, 0.0], [1.05, 0.01, 0.01]);
}

#[test]
fn materials_colours_and_textures_are_kept() {
    let model = read_as("tray.3mf", package(&sample_text("tray.model"))).unwrap();
    let (shape, mesh) = (first_shape(&model), first_mesh(&model));
    assert_eq!(
        shape.materials.iter().map(|material| &*material.name).collect::<Vec<_>>(),
        ["Red", "Smoke", "", "tile.png"]
    );
    assert_eq!(
        (shape.materials[0].color.srgb(), shape.materials[1].opacity),
        ([1.0, 0.0, 0.0], 128.0 / 255.0)
    );
    assert_eq!(
        colors_at(&model, [0, 6, 7]),
        [MeshData::NO_COLOR, [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]]
    );
    assert!(
        has_image(shape) && mesh.corner_uv(10).is_some_and(|uv| uv.y == 0.5) && mesh.corner_uv(0).is_none()
    );
}

#[test]
fn a_slicers_objects_are_found_in_other_parts_whose_ids_are_their_own() {
    let root = r#"<model unit="centimeter"><resources><object id="5"><components>
        <component p:path="/3D/Objects/one.model" objectid="5" transform="1 0 0 0 1 0 0 0 1 0 0 7"/>
        <component p:path="/3D/Objects/lost.model" objectid="5"/>
        </components></object></resources><build><item objectid="5"/></build></model>"#;
    let links = r#"<Relationships><Relationship Target="/3D/Objects/z.model" Type="http://a/3dmodel"/></Relationships>"#;
    let names = r#"<config><object id="5"><metadata key="name" value="Clip"/></object></config>"#;
    let entries = [
        ("3D/Objects/one.model", &*sample("tray.model")),
        ("3D/Objects/z.model", root.as_bytes()),
        ("3D/Textures/tile.png", &tile()),
        ("_rels/.rels", links.as_bytes()),
        ("Metadata/model_settings.config", names.as_bytes()),
    ];
    let model = read_as("a.3mf", zipped(&entries)).unwrap();
    assert_eq!(outline(&model), ["Clip", "Clip/Wedge:4"]);
    assert_box(&model, "Clip", [0.0, 0.0, 7.0], [1.0, 1.0, 8.0]);
    assert_problems(&model, &[(None, "lost.model is left out")]);
}

#[test]
fn cycles_are_cut_and_multiplying_components_are_refused() {
    let text = sample_text("tray.model");
    let model = read_as(
        "a.3mf",
        package(&text.replace(r#"<component objectid="5"/>"#, r#"<component objectid="6"/>"#)),
    );
    assert_problems(&model.unwrap(), &[(None, "a component of itself")]);

    let doubling = |id| {
        format!(
            r#"<object id="{id}"><components>{}</components></object>"#,
            format!(r#"<component objectid="{}"/>"#, id - 1).repeat(2)
        )
    };
    let objects = (7..70).map(doubling).collect::<String>() + "</resources>";
    let text =
        text.replace("</resources>", &objects).replace(r#"<item objectid="6""#, r#"<item objectid="69""#);
    assert_eq!(
        assert_refused(read_as("a.3mf", package(&text)), "with all instances").kind,
        ErrorKind::TooLarge
    );
}

/// A triangle at each of these heights.
fn layers(id: u32, heights: &[u32]) -> String {
    let corners = |z| [(0, 0), (1, 0), (0, 1)].map(|(x, y)| format!(r#"<vertex x="{x}" y="{y}" z="{z}"/>"#));
    let triangle = |first| format!(r#"<triangle v1="{first}" v2="{}" v3="{}"/>"#, first + 1, first + 2);
    format!(
        r#"<object id="{id}"><mesh><vertices>{}</vertices><triangles>{}</triangles></mesh></object>"#,
        heights.iter().flat_map(corners).collect::<String>(),
        (0..heights.len()).map(|layer| triangle(3 * layer)).collect::<String>()
    )
}

fn project(objects: &str, items: &str, files: &[(&str, &str)]) -> Model {
    let model = format!("<model><resources>{objects}</resources><build>{items}</build></model>");
    let files = files.iter().map(|(name, text)| (*name, text.as_bytes()));
    read_as("a.3mf", zipped(&Vec::from_iter(files.chain([("3D/3dmodel.model", model.as_bytes())])))).unwrap()
}

#[test]
fn prusas_volumes_have_their_names_and_only_the_printed_ones_count() {
    let kinds = [
        "ModelPart",
        "NegativeVolume",
        "ModelPart",
        "ParameterModifier",
        "SupportBlocker",
        "SupportEnforcer",
    ];
    let volume = |(index, kind)| {
        format!(
            r#"<volume firstid="{index}" lastid="{index}"><metadata key="name" value="V{index}"/>
            <metadata key="volume_type" value="{kind}"/></volume>"#
        )
    };
    let volumes: String = kinds.into_iter().enumerate().map(volume).collect();
    let list =
        format!(r#"<config><object id="1"><metadata key="name" value="Clip"/>{volumes}</object></config>"#);
    let files =
        [("Metadata/Slic3r_PE_model.config", &*list), ("Metadata/Slic3r_PE.config", "; layer_height = 0.2")];
    let model = project(&layers(1, &[0, 90, 2, 91, 92, 93]), r#"<item objectid="1"/>"#, &files);
    assert_eq!(outline(&model), ["Clip", "Clip/V0:1", "Clip/V2:1"]);
    assert_box(&model, "Clip", [0.0; 3], [1.0, 1.0, 2.0]);
    assert_problems(
        &model,
        &["settings", "negative", "modifiers", "blockers", "enforcers"].map(|words| (None, words)),
    );
}

#[test]
fn so_do_bambus_parts_and_an_item_that_is_switched_off_is_hidden() {
    let parts = r#"<object id="3"><components><component objectid="1"/><component objectid="2"/></components></object>"#;
    let list = r#"<config><object id="3"><metadata key="name" value="Hinge"/>
        <part id="1" subtype="normal_part"><metadata key="name" value="Leaf"/></part>
        <part id="2" subtype="negative_part"><metadata key="name" value="Slot"/></part></object></config>"#;
    let objects = layers(1, &[0]) + &layers(2, &[90]) + parts;
    let items = r#"<item objectid="3"/><item objectid="1" printable="0"/>"#;
    let model = project(&objects, items, &[("Metadata/model_settings.config", list)]);
    assert_eq!(outline(&model), ["Hinge", "Hinge/Leaf:1", "Object 1:1"]);
    assert!(node(&model, "Object 1").hidden);
    assert_problems(&model, &[(None, "negative parts")]);
}
