use super::*;

const WALL: &str = "壁 1";

/// The sample, with more entities.
pub fn hut_with(entities: &str) -> String {
    sample_text("hut.ifc").replace("ENDSEC;\nEND", &format!("{entities}\nENDSEC;\nEND"))
}

#[test]
fn elements_stand_in_their_storey_with_their_names_decoded_and_their_openings_cut() {
    let model = textured("hut.ifc");
    assert_eq!(model.convention(), Some(Convention::new(1.0, UpAxis::Z)));
    let objects = (0..model.nodes.len()).filter(|&node| model.nodes[node].shape.is_some());
    let paths: Vec<_> = objects.map(|node| model.path(node).join("/")).collect();
    assert_eq!(
        paths,
        ["Stool", "Turned stool", "Room", WALL].map(|name| format!("hut.ifc/Plot/Hut/Erdgeschoß/{name}"))
    );
    assert_problems(&model, &[]);
    assert!(node(&model, "Room").hidden);

    assert_box(&model, WALL, [-2.0, -0.1, 0.0], [2.0, 0.1, 3.0]);
    let wall = shape(&model, WALL);
    let volume = crate::write::volume(wall, &node(&model, WALL).local);
    assert!((volume - (4.0 * 3.0 - 2.0) * 0.2).abs() < 1e-4, "{volume}");
    assert_eq!((wall.materials[0].color.srgb(), wall.materials[0].opacity), ([1.0, 0.5, 0.0], 0.75));
}

#[test]
fn every_schema_is_read() {
    for schema in ["IFC2X3", "IFC4X3_ADD2"] {
        let text = sample_text("hut.ifc")
            .replace("'IFC4'", &format!("'{schema}'"))
            .replace("IFCFURNITURE", "IFCFURNISHINGELEMENT");
        assert_eq!(shapes(&read_as("a.ifc", text).unwrap()).count(), 4, "{schema}");
    }
}

#[test]
fn mapped_items_are_instances() {
    let model = textured("hut.ifc");
    assert!(Arc::ptr_eq(&shape(&model, "Stool").mesh, &shape(&model, "Turned stool").mesh));
    assert_box(&model, "Turned stool", [0.9, 1.7995, 0.0], [1.1, 2.2005, 0.45]);
}

#[test]
fn an_element_has_its_class_its_id_and_the_sets_of_itself_and_its_type() {
    let model = textured("hut.ifc");
    let values =
        ["class", "GlobalId", "Type", "Pset_WallCommon"].map(|name| property(node(&model, WALL), name));
    let set = json!({ "FireRating": "EI60", "IsExternal": true });
    assert_eq!(json!(values), json!(["IfcWallStandardCase", "0000000000000000000024", "Log wall", set]));
}

#[test]
fn doors_keep_their_own_attributes_and_share_a_material() {
    let text = sample_text("hut.ifc")
        .replace("IFCFURNITURE", "IFCDOOR")
        .replace("#47,$,$)", r"#47,'T\X2\00FC\X0\r',2100.,900.,.GATE.,$,$)");
    let model = read_as("a.ifc", text).unwrap();
    let values = ["Tag", "OverallWidth", "PredefinedType"].map(|name| property(node(&model, "Stool"), name));
    assert_eq!(json!(values), json!(["Tür", 0.9, "GATE"]));
    assert!(Arc::ptr_eq(&shape(&model, "Stool").materials[0], &shape(&model, "Turned stool").materials[0]));
}

#[test]
fn a_map_conversion_places_the_model_to_the_millimetre_whatever_scale_it_states() {
    let metre = "#70=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);";
    for (unit, scale) in [("#70", "0.001"), ("#70", "1."), ("$", "0.001")] {
        let map = format!(
            "{metre}#71=IFCPROJECTEDCRS('EPSG:25832',$,$,$,$,$,{unit});\n\
             #72=IFCMAPCONVERSION(#6,#71,500000.001,5400000.002,300.,0.,1.,{scale});"
        );
        let model = read_as("a.ifc", hut_with(&map)).unwrap();
        assert_box(&model, WALL, [499_999.901, 5_399_998.002, 300.0], [500_000.101, 5_400_002.002, 303.0]);
        assert_eq!(property(&model.nodes[0], "CRS"), "EPSG:25832");
    }
}

#[test]
fn a_far_placement_keeps_its_millimetres_even_beside_a_near_one() {
    let text = sample_text("hut.ifc").replace("(1000.,2000.,0.)", "(600000001.,5400000002.,0.)");
    let model = read_as("a.ifc", text).unwrap();
    assert_box(
        &model,
        "Turned stool",
        [599_999.901, 5_399_999.801_5, 0.0],
        [600_000.101, 5_400_000.202_5, 0.45],
    );
    assert_box(&model, WALL, [-2.0, -0.1, 0.0], [2.0, 0.1, 3.0]);
}

#[test]
fn what_is_missing_is_listed_and_the_rest_opens() {
    let text = sample_text("hut.ifc");
    let model = read_as("a.ifc", text.replace("#41=", "#99=")).unwrap();
    let named = [
        r#"IfcFurniture "Stool" (0000000000000000000048) is left out"#,
        "names #41, which is not in the file",
    ];
    assert_problems(&model, &named.map(|words| (Some(42), words)));
    let model = read_as("a.ifc", &text[..text.find("#40=").unwrap() + 9]).unwrap();
    assert_problems(&model, &[(None, "cut off"), (Some(40), "can't be parsed")]);

    let cycle = hut_with("#70=IFCRELAGGREGATES('0000000000000000000070',$,$,$,#12,(#10));");
    assert_eq!(shapes(&read_as("a.ifc", cycle).unwrap()).count(), 4);
}

#[test]
fn multiplying_mapped_items_are_refused() {
    let level = |id: u32| {
        let below = if id == 100 { 43 } else { id - 7 };
        format!(
            "#{id}=IFCMAPPEDITEM(#{below},#44);#{}=IFCMAPPEDITEM(#{below},#44);\n\
             #{}=IFCSHAPEREPRESENTATION(#6,'Body','MappedRepresentation',(#{id},#{}));#{}=IFCREPRESENTATIONMAP(#5,#{});\n",
            id + 1,
            id + 2,
            id + 1,
            id + 3,
            id + 2
        )
    };
    let text = hut_with(&(100..400).step_by(10).map(level).collect::<String>())
        .replace("#45=IFCMAPPEDITEM(#43", "#45=IFCMAPPEDITEM(#393");
    assert_eq!(assert_refused(read_as("a.ifc", text), "mapped copies").kind, ErrorKind::TooLarge);
}
