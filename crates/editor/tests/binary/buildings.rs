//! Take-off, drawings and colouring of a building.

use glam::DVec2;

use crate::folder::Folder;

/// A wall of two layers with a doorway, a room, and a bench that is an assembly of two stools. Its lengths
/// are in millimetres.
fn hut(more: &str) -> Folder {
    let entities = "#70=IFCMATERIAL('Log',$,$);#71=IFCMATERIAL('Cork',$,$);
        #72=IFCMATERIALLAYER(#70,150.,$,$,$,$,$);#73=IFCMATERIALLAYER(#71,50.,$,$,$,$,$);
        #74=IFCMATERIALLAYERSET((#72,#73),'Warm',$);#75=IFCRELASSOCIATESMATERIAL('0000000000000000000075',$,$,$,(#24),#74);
        #76=IFCQUANTITYLENGTH('Length',$,$,4000.,$);#77=IFCELEMENTQUANTITY('0000000000000000000077',$,'Qto_Wall',$,$,(#76));
        #78=IFCRELDEFINESBYPROPERTIES('0000000000000000000078',$,$,$,(#24),#77);
        #79=IFCELEMENTASSEMBLY('0000000000000000000079',$,'Bench',$,$,#8,$,$,$,$);
        #80=IFCRELAGGREGATES('0000000000000000000080',$,$,$,#79,(#48,#53));
        #81=IFCRECTANGLEPROFILEDEF(.AREA.,$,$,4000.,5000.);#82=IFCEXTRUDEDAREASOLID(#81,#5,#7,3000.);
        #83=IFCSHAPEREPRESENTATION(#6,'Body','SweptSolid',(#82));#84=IFCPRODUCTDEFINITIONSHAPE($,$,(#83));";
    let text = include_str!("../../../core/tests/samples/hut.ifc")
        .replace("(#24,#48,#53)", "(#24,#79)")
        .replace("'Room',$,$,#8,#23", "'Room',$,$,#8,#84")
        .replace("ENDSEC;\nEND", &format!("{entities}{more}\nENDSEC;\nEND"));
    Folder::with(&[("a.ifc", &text)])
}

const ON_A_MAP: &str =
    "#90=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);#91=IFCPROJECTEDCRS('EPSG:25832',$,$,$,$,$,#90);
    #92=IFCMAPCONVERSION(#6,#91,500000.,5400000.,300.,0.8,0.6,0.0009996);";

#[track_caller]
fn rows(folder: &Folder, flags: &str) -> Vec<String> {
    folder.output(&format!("info a.ifc --csv {flags}")).lines().skip(1).map(str::to_owned).collect()
}

/// The lines on a layer of a DXF file.
fn lines_on(dxf: &str, layer: &str) -> Vec<[DVec2; 2]> {
    let lines =
        dxf.split("  0\r\nLINE\r\n").skip(1).map(|entity| entity.lines().map(str::trim).collect::<Vec<_>>());
    let ends = |words: Vec<&str>| {
        [5, 11].map(|at| DVec2::new(words[at].parse().unwrap(), words[at + 2].parse().unwrap()))
    };
    lines.filter(|words| words[1] == layer).map(ends).collect()
}

fn length_of(lines: &[[DVec2; 2]]) -> f64 {
    (lines.iter().map(|[from, to]| from.distance(*to)).sum::<f64>() * 1000.0).round() / 1000.0
}

#[test]
fn quantities_are_in_metres_along_the_elements_own_axes_on_a_map_too() {
    for folder in [hut(""), hut(ON_A_MAP)] {
        let rows = |flags| rows(&folder, flags);
        assert_eq!(rows("--where Length>3.9 --columns name,Qto_Wall.Length"), ["壁 1,4"]);
        assert!(rows("--where Length>5").is_empty());
        assert_eq!(
            rows("--where Turned --columns length,width,height,storey"),
            ["0.401,0.2,0.45,Erdgeschoß"]
        );
        assert_eq!(rows("--where class:IfcElementAssembly --columns name,volume"), ["Bench,0.07218"]);
        assert_eq!(rows("--where class:IfcSpace --columns name,volume"), ["Room,60"]);
    }
}

#[test]
fn totals_give_each_layer_its_share_and_have_subtotals() {
    let folder = hut("");
    let rows = |flags| rows(&folder, flags);
    assert_eq!(rows("--where class:IfcWall* --totals material --columns volume"), ["Cork,0.5", "Log,1.5"]);
    let expected =
        ["Erdgeschoß,IfcFurniture,2", "Erdgeschoß,IfcWallStandardCase,1", "Erdgeschoß total,,3", "Total,,3"];
    assert_eq!(rows("--totals storey,class --columns count"), expected);
    folder.run("info a.ifc --csv --columns FireRatnig").assert_says(2, "Did you mean FireRating");
}

#[test]
fn a_list_has_a_bounded_number_of_columns_unless_all_are_asked_for() {
    let ids = || 1000..1300;
    let properties: String =
        ids().map(|id| format!("#{id}=IFCPROPERTYSINGLEVALUE('P{id}',$,IFCINTEGER(1),$);")).collect();
    let members = ids().map(|id| format!("#{id}")).collect::<Vec<_>>().join(",");
    let folder = hut(&format!(
        "{properties}#95=IFCPROPERTYSET('0000000000000000000095',$,'Own',$,({members}));
         #96=IFCRELDEFINESBYPROPERTIES('0000000000000000000096',$,$,$,(#24),#95);"
    ));
    let headings =
        |flags: &str| folder.output(&format!("info a.ifc --csv {flags}")).lines().next().unwrap().to_owned();
    assert!(headings("").contains("Qto_Wall.Length") && headings("").split(',').count() < 120);
    assert!(headings("--columns all").split(',').count() > 300);
}

#[test]
fn a_plan_is_square_to_its_building_and_has_what_lies_beyond() {
    let on_a_far_site = hut("#90=IFCCARTESIANPOINT((5.E8,6.E9,0.));#91=IFCDIRECTION((0.8,0.6,0.));
        #92=IFCAXIS2PLACEMENT3D(#90,#7,#91);");
    let text = on_a_far_site.text("a.ifc");
    on_a_far_site.write("a.ifc", text.replace("#8=IFCLOCALPLACEMENT($,#5)", "#8=IFCLOCALPLACEMENT($,#92)"));
    for folder in [hut(""), hut(ON_A_MAP), on_a_far_site] {
        assert_eq!(folder.output("section a.ifc --storeys --class-layers -o p.dxf"), "p-Erdgeschoß.dxf\n");
        let dxf = folder.text("p-Erdgeschoß.dxf");
        let stools = lines_on(&dxf, "BEYOND-IFCFURNITURE");
        assert_eq!(length_of(&stools), 2.404);
        assert!(
            stools.iter().all(|[from, to]| (to - from).abs().min_element() < 1e-6 && from.length() < 3.0)
        );
        for part in
            ["CUT-IFCWALL\r\n", "\r\nRoom\r\n", "\r\n20.00 m\\U+00B2\r\n", "\r\nN\r\n", "\r\n1:20\r\n"]
        {
            assert!(dxf.contains(part), "{part}");
        }
    }
}

#[test]
fn a_column_whose_body_lacks_its_top_is_still_drawn_solid() {
    let folder = hut("#95=IFCCARTESIANPOINTLIST3D(((0.,0.,0.),(900.,0.,0.),(0.,900.,0.),(0.,0.,2000.),(900.,0.,2000.),(0.,900.,2000.)));
        #96=IFCPOLYGONALFACESET(#95,$,(#97,#98,#99),$);#97=IFCINDEXEDPOLYGONALFACE((1,2,5,4));
        #98=IFCINDEXEDPOLYGONALFACE((2,3,6,5));#99=IFCINDEXEDPOLYGONALFACE((3,1,4,6));
        #100=IFCSHAPEREPRESENTATION(#6,'Body','Tessellation',(#96));#101=IFCPRODUCTDEFINITIONSHAPE($,$,(#100));
        #102=IFCCOLUMN('0000000000000000000102',$,'Pier',$,$,#52,#101,$,$);");
    folder.output("section a.ifc --section z<1 -o a.svg");
    assert!(folder.text("a.svg").contains("FILL-IfcColumn"));
}

#[test]
fn an_elevation_leaves_out_what_is_covered() {
    let folder = hut("");
    let stools_from = |side: &str| {
        folder.output(&format!("section a.ifc --elevation {side} --class-layers --force -o e.dxf"));
        length_of(&lines_on(&folder.text("e.dxf"), "BEYOND-IFCFURNITURE"))
    };
    // One stool stands in the doorway, and the other behind the wall.
    assert_eq!([stools_from("front"), stools_from("back")], [1.702, 1.702 + 1.3]);
}

#[test]
fn a_dimension_lies_in_its_section_and_shows_in_no_other() {
    let folder = hut("");
    let step = "measure distance -2,0.1,1.2 to 0.5,-0.1,0 section z<1.2 along 1,0,0";
    folder.run_steps("edit a.ifc -o a.pluck", &[step]).assert_success();
    for (flags, has_it) in
        [("--storey Erdgeschoß", true), ("--section z<2.5", false), ("--elevation front", false)]
    {
        folder.output(&format!("section a.pluck --force -o a.svg {flags}"));
        assert_eq!(folder.text("a.svg").contains(">2.5 m<"), has_it, "{flags}");
    }
}

#[test]
fn a_pdf_has_the_true_size_of_its_paper() {
    let folder = hut("");
    folder.output("section a.ifc --storeys --paper A4 --scale 1:50 -o a.pdf");
    let pdf = String::from_utf8_lossy(&folder.bytes("a.pdf")).into_owned();
    let size = pdf.split("/MediaBox [0 0 ").nth(1).unwrap().split([' ', ']']).take(2);
    assert_eq!(
        size.map(|points| (points.parse::<f64>().unwrap() * 25.4 / 72.0).round()).collect::<Vec<_>>(),
        [297.0, 210.0]
    );
    folder.run("section a.ifc --storeys --paper A4 --scale 1:5 -o b.pdf").assert_says(2, "doesn't fit A4");
}

#[test]
fn a_colouring_colours_the_cut_and_is_kept_in_views_pictures_and_drawings() {
    let folder = hut("");
    let step = "save-view Plan eye 0,0,9 target 0,0,0 up 0,1,0 ortho 10 section z<1.2 colour-by class";
    folder.run_steps("edit a.ifc -o a.pluck", &[step]).assert_success();
    folder.output("section a.pluck --view Plan -o a.svg");
    let svg = folder.text("a.svg");
    assert!(svg.matches("#f0a44e").count() == 2 && svg.contains(">IfcFurniture<"), "{svg}");

    folder.output("render a.pluck --view Plan --size 1000x1000 -o a.png");
    let picture = folder.picture("a.png").into_rgb8();
    let [wall, stool] = [picture[(350, 500)].0, picture[(600, 300)].0];
    assert!(wall.iter().zip([240, 164, 78]).all(|(found, wanted)| found.abs_diff(wanted) <= 2), "{wall:?}");
    assert!(stool[2] > stool[1] && stool[1] > stool[0], "{stool:?}");
    let paints = |file: &str| folder.output(&format!("info {file} --csv --columns paint"));
    assert_eq!(paints("a.pluck"), paints("a.ifc"));
}
