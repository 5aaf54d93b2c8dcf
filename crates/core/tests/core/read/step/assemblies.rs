//! Trees, units, colours, properties, other files, and files that must be refused.

use pluck_core::glam::DQuat;
use pluck_core::model::ProblemKind;

use super::*;

fn at(x: f64, y: f64, z: f64) -> (DQuat, DVec3) {
    (DQuat::IDENTITY, DVec3::new(x, y, z))
}

fn pin(file: &mut Writer) -> writer::Part {
    let faces = file.tube(0.0, 1.0, 4.0);
    let body = file.solid(&faces);
    file.part("pin", &[body])
}

/// Two knuckles on a pin that fills their holes.
fn hinge() -> String {
    let mut file = Writer::new();
    let (tube, rod) = (file.tube(4.125, 10.0, 12.0), file.tube(0.0, 4.125, 30.0));
    let (tube_body, rod_body) = (file.solid(&tube), file.solid(&rod));
    let (blue, red) =
        (file.colour("COLOUR_RGB('Paint',0.2,0.4,0.8)"), file.colour("DRAUGHTING_PRE_DEFINED_COLOUR('red')"));
    file.add(format!("OVER_RIDING_STYLED_ITEM('',({red}),{},$)", tube[3]));
    file.add(format!("STYLED_ITEM('',({blue}),{tube_body})"));
    let (hinge, knuckle, pin) =
        (file.part("hinge", &[]), file.part("knuckle", &[tube_body]), file.part("pin", &[rod_body]));
    file.place(&knuckle, &hinge, at(0.0, 0.0, 0.0), false);
    file.place(&knuckle, &hinge, (DQuat::from_rotation_z(0.1), DVec3::Z * 18.0), false);
    file.place(&pin, &hinge, at(0.0, 0.0, 0.0), false);
    file.text()
}

#[test]
fn the_sample_has_its_tree_its_colours_and_shared_meshes() {
    let model = sound(&sample_text("hinge.step"));
    let names: Vec<_> = (1..model.nodes.len()).map(|node| model.path(node)[1..].join("/")).collect();
    assert_eq!(names, ["hinge", "hinge/knuckle", "hinge/knuckle", "hinge/pin"]);
    assert_eq!(model.metres_per_unit, Some(0.001));
    let [one, other] = [2, 3].map(|node| shape_of(&model, node));
    assert!(Arc::ptr_eq(&one.mesh, &other.mesh));
    let looks: Vec<_> =
        one.materials.iter().map(|material| (&*material.name, material.color.srgb())).collect();
    assert_eq!(looks, [("Paint", [0.2, 0.4, 0.8]), ("red", [1.0, 0.0, 0.0])]);
    assert_box(&model, "pin", [-4.125, -4.125, 0.0], [4.125, 4.125, 30.0]);
}

#[test]
fn a_part_in_inches_is_placed_in_millimetres_whichever_side_comes_first() {
    for is_reversed in [false, true] {
        let mut file = Writer::new();
        let top = file.part("top", &[]);
        file.use_unit(25.4);
        let pin = pin(&mut file);
        file.place(
            &pin,
            &top,
            (DQuat::from_rotation_y(std::f64::consts::FRAC_PI_2), DVec3::Y * 100.0),
            is_reversed,
        );
        assert_box(&sound(&file.text()), "pin", [0.0, 74.6, -25.4], [101.6, 125.4, 25.4]);
    }
}

#[test]
fn a_mapped_item_places_a_part_once() {
    let mut file = Writer::new();
    let (pin, origin, target) = (pin(&mut file), file.level(1.0), file.level(11.0));
    let map = file.add(format!("REPRESENTATION_MAP({origin},{})", pin.shape));
    let item = file.add(format!("MAPPED_ITEM('',{map},{target})"));
    let top = file.part("top", &[item]);
    file.add(format!("NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',{},{},$)", top.definition, pin.definition));
    assert_box(&sound(&file.text()), "top", [-1.0, -1.0, 10.0], [1.0, 1.0, 14.0]);
}

#[test]
fn one_occurrence_has_a_colour_of_its_own_and_a_part_its_properties() {
    let mut file = Writer::new();
    let (pin, top, green) =
        (pin(&mut file), file.part("top", &[]), file.colour("DRAUGHTING_PRE_DEFINED_COLOUR('green')"));
    file.place(&pin, &top, at(0.0, 0.0, 0.0), false);
    let second = file.place(&pin, &top, at(5.0, 0.0, 0.0), false);
    file.add(format!("CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM('',({green}),{},$,({second}))", pin.shape));
    let gram = file.add("(MASS_UNIT()NAMED_UNIT(*)SI_UNIT($,.GRAM.))");
    for (name, item) in [
        ("material name", r"DESCRIPTIVE_REPRESENTATION_ITEM('Bob's \X2\94A2\X0\','')".into()),
        ("", format!("MEASURE_REPRESENTATION_ITEM('mass',MASS_MEASURE(250.),{gram})")),
    ] {
        let (item, owner) =
            (file.add(item), file.add(format!("PROPERTY_DEFINITION('','',{})", pin.definition)));
        let representation = file.add(format!("REPRESENTATION('{name}',({item}),$)"));
        file.add(format!("PROPERTY_DEFINITION_REPRESENTATION({owner},{representation})"));
    }
    let model = sound(&file.text());
    assert_eq!([2, 3].map(|node| &*shape_of(&model, node).materials[0].name), ["No colour", "green"]);
    assert_eq!(
        (property(&model.nodes[3], "Material"), property(&model.nodes[3], "mass")),
        ("Bob's 钢".into(), 0.25.into())
    );
}

/// An assembly whose one part, placed twice, is in the file of this name.
fn naming(other: &str) -> String {
    let mut file = Writer::new();
    let (top, part, document) = (
        file.part("top", &[]),
        file.part("outside", &[]),
        file.add(format!("DOCUMENT_FILE('{other}','',$,$,'',$)")),
    );
    file.add(format!("APPLIED_DOCUMENT_REFERENCE({document},'',({}))", part.definition));
    file.place(&part, &top, at(0.0, 0.0, 0.0), false);
    file.place(&part, &top, at(50.0, 0.0, 0.0), false);
    file.text()
}

#[test]
fn parts_come_from_other_files_also_in_a_zip() {
    let (top, hinge) = (naming("parts/hinge.stp"), hinge());
    let folder = Folder::new().with("top.stp", &top).with("parts/hinge.stp", &hinge);
    let packed = zipped(&[("parts/hinge.stp", hinge.as_bytes()), ("top.stp", top.as_bytes())]);
    for model in [folder.open("top.stp"), read_as("all.zip", packed).unwrap()] {
        assert_eq!(shapes(&model).count(), 6);
        assert_box(&model, "pin", [-4.125, -4.125, 0.0], [54.125, 4.125, 30.0]);
        assert_eq!(model.problems, []);
    }
    // The assembly is opened, though a part comes first by its name.
    let flat = zipped(&[("a.stp", hinge.as_bytes()), ("z.stp", naming("a.stp").as_bytes())]);
    assert_eq!(&*read_as("all.zip", flat).unwrap().nodes[1].name, "top");
}

#[test]
fn a_part_that_is_missing_or_out_of_reach_is_named() {
    let folder = Folder::new()
        .with("work/a/top.stp", naming("../../secret/hinge.stp"))
        .with("secret/hinge.stp", hinge());
    assert!(folder.read("work/a/top.stp").unwrap_err().message.contains("outside the model's folder"));

    let mut file = Writer::new();
    let (top, here, gone) = (file.part("top", &[]), pin(&mut file), file.part("gone", &[]));
    let document = file.add("DOCUMENT_FILE('gone.stp','',$,$,'',$)");
    file.add(format!("APPLIED_DOCUMENT_REFERENCE({document},'',({}))", gone.definition));
    [here, gone].iter().for_each(|part| _ = file.place(part, &top, at(0.0, 0.0, 0.0), false));
    let problems = read_as("a.stp", file.text()).unwrap().problems;
    assert!(
        matches!(&problems[..], [only] if only.kind == ProblemKind::MissingFile && only.message.contains("gone.stp"))
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = hinge();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(text.as_bytes()).unwrap();
    let gzip = gzip.finish().unwrap();
    let (header, data) = text.split_once("DATA;").unwrap();
    let wrapped: String = data
        .replace('\n', "")
        .as_bytes()
        .chunks(72)
        .map(|line| format!("{}\r\n", str::from_utf8(line).unwrap()))
        .collect();
    let files = [
        ("a.stpz", gzip.clone()),
        ("a.stp.gz", gzip),
        ("a.stpz", zipped(&[("a.stp", text.as_bytes())])),
        ("a.txt", text.clone().into()),
        (
            "a.STEP",
            format!("\u{feff}{}", text.replace('=', " = /* it's; #1 */ ").replace(",#", ",\t#")).into(),
        ),
        ("a.stp", format!("{header}DATA;{wrapped}").into()),
        ("a.stp", format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ];
    let plain = sound(&text);
    for (name, bytes) in files {
        let model = read_as(name, bytes).unwrap();
        assert!(model.problems.is_empty() && area(&model) == area(&plain), "{name}: {:?}", model.problems);
    }
}

#[test]
fn cut_off_files_circles_and_absurd_counts_are_refused() {
    let text = hinge();
    let error = read_as("a.stp", &text[..text.find("#101=").unwrap() + 9]).unwrap_err();
    assert!(error.message.contains("cut off") && error.line == Some(106), "{error}");

    let mut file = Writer::new();
    let (one, other) = (pin(&mut file), file.part("other", &[]));
    file.place(&one, &other, at(0.0, 0.0, 0.0), false);
    file.place(&other, &one, at(0.0, 0.0, 0.0), false);
    assert!(read_as("a.stp", file.text()).unwrap_err().message.contains("placed within itself"));
    assert!(read_as("a.stp", naming("a.stp")).unwrap_err().message.contains("placed within itself"));

    let mut file = Writer::new();
    let mut part = pin(&mut file);
    for _ in 0..80 {
        let above = file.part("twice", &[]);
        (0..2).for_each(|_| _ = file.place(&part, &above, at(0.0, 0.0, 0.0), false));
        part = above;
    }
    assert_eq!(read_as("a.stp", file.text()).unwrap_err().kind, ErrorKind::TooLarge);

    // A curve that is made of itself, and a spline with a trillion knots, cost only their edges.
    for curve in [
        "TRIMMED_CURVE('',@,(0.),(1.),.T.,$)",
        "B_SPLINE_CURVE_WITH_KNOTS('',1,(#3,#3),$,$,$,(1000000000000,2),(0.,1.),$)",
    ] {
        let line = text.lines().find(|line| line.contains("=CIRCLE")).unwrap();
        let id = line.split_once('=').unwrap().0;
        let model =
            read_as("a.stp", text.replace(line, &format!("{id}={};", curve.replace('@', id)))).unwrap();
        assert_a_problem(&model, id);
    }
}

#[test]
fn a_project_keeps_the_exact_faces() {
    let model = sound(&hinge());
    let mesh = shape(&round_trip(&model, "a.pluck"), "knuckle").mesh.clone();
    assert!(mesh.data().exact.is_some() && mesh.data() == shape(&model, "knuckle").mesh.data());
}

#[test]
fn a_body_with_only_coloured_edges_has_that_colour() {
    let text = hinge().replace("FILL_AREA_STYLE_COLOUR('',", "CURVE_STYLE('',$,$,");
    let line = text.lines().find(|line| line.contains("=CURVE_STYLE")).unwrap();
    let fill = text.lines().find(|line| line.contains("=SURFACE_STYLE_FILL_AREA")).unwrap();
    let [curve, id] = [line, fill].map(|line| line.split_once('=').unwrap().0);
    let model = sound(&text.replace(fill, &format!("{id}=SURFACE_STYLE_BOUNDARY({curve});")));
    assert_eq!(shape(&model, "knuckle").materials[0].name, "Paint");
}
