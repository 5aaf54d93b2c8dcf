//! Each kind of IFC body has the volume that geometry gives it.

use std::f64::consts::PI;

use super::ifc::hut_with;
use super::*;

/// Points, directions and placements for the bodies to use. `#5` is the origin, and `#7` is up.
const PARTS: &str = "#200=IFCDIRECTION((1.,0.,0.));#201=IFCDIRECTION((0.,1.,0.));
#202=IFCCARTESIANPOINT((0.,0.));#203=IFCAXIS2PLACEMENT2D(#202,$);
#204=IFCCARTESIANPOINT((2.,0.));#205=IFCAXIS2PLACEMENT2D(#204,$);
#206=IFCCARTESIANPOINT((0.,0.,1.));#207=IFCAXIS2PLACEMENT3D(#206,$,$);
#208=IFCCARTESIANPOINT((4.,0.,0.));#209=IFCCARTESIANPOINT((4.,3.,0.));
#210=IFCPOLYLINE((#4,#208,#209));#211=IFCPLANE(#5);#212=IFCPLANE(#207);
#213=IFCRECTANGLEPROFILEDEF(.AREA.,$,$,2.,2.);#214=IFCEXTRUDEDAREASOLID(#213,#5,#7,3.);
#215=IFCRECTANGLEPROFILEDEF(.AREA.,$,$,1.,1.);";

/// The hut in metres, with the item `#100` as the stool's body.
fn hut_of(entities: &str) -> String {
    hut_with(&format!("{PARTS}\n{entities}")).replace(".MILLI.", "$").replace("(#41))", "(#100))")
}

fn volume_of(text: &str, name: &str) -> Option<f64> {
    let model = read_as("a.ifc", text).unwrap();
    assert_problems(&model, &[]);
    let stool = node(&model, name);
    let shape = stool.shape.as_ref().unwrap();
    // The signed sum also tells that the faces look outward.
    shape.mesh.volume(&stool.local).map(|volume| volume.copysign(crate::write::volume(shape, &stool.local)))
}

#[track_caller]
fn assert_volumes(cases: &[(&str, f64)], tolerance: f64) {
    for &(entities, expected) in cases {
        let volume = volume_of(&hut_of(entities), "Stool");
        assert!(
            volume.is_some_and(|volume| (volume / expected - 1.0).abs() < tolerance),
            "{volume:?} is not {expected}: {entities}"
        );
    }
}

#[test]
fn profiles_have_their_true_areas_however_round() {
    let rounded = 1.0 - PI / 4.0;
    let arcs = "IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,#102);
        #102=IFCINDEXEDPOLYCURVE(#103,(IFCARCINDEX((1,2,3)),IFCLINEINDEX((3,1))),.F.);
        #103=IFCCARTESIANPOINTLIST2D(((1.,0.),(0.,1.),(-1.,0.)))";
    let voids = "IFCARBITRARYPROFILEDEFWITHVOIDS(.AREA.,$,#102,(#103));
        #102=IFCCIRCLE(#203,4.);#103=IFCELLIPSE(#205,1.,0.5)";
    for (profile, area) in [
        ("IFCCIRCLEPROFILEDEF(.AREA.,$,$,0.008)", PI * 0.008 * 0.008),
        ("IFCCIRCLEHOLLOWPROFILEDEF(.AREA.,$,$,1.,0.01)", PI * (1.0 - 0.99 * 0.99)),
        ("IFCELLIPSEPROFILEDEF(.AREA.,$,$,2.,1.)", PI * 2.0),
        ("IFCROUNDEDRECTANGLEPROFILEDEF(.AREA.,$,$,2.,1.,0.5)", 2.0 - rounded),
        ("IFCRECTANGLEHOLLOWPROFILEDEF(.AREA.,$,$,2.,1.,0.1,$,$)", 2.0 - 1.8 * 0.8),
        (
            "IFCISHAPEPROFILEDEF(.AREA.,$,$,0.2,0.2,0.009,0.015,0.018,$,$)",
            0.00753 + 4.0 * 0.018 * 0.018 * rounded,
        ),
        ("IFCLSHAPEPROFILEDEF(.AREA.,$,$,2.,1.,0.1,$,$,$)", 0.29),
        ("IFCUSHAPEPROFILEDEF(.AREA.,$,$,2.,1.,0.1,0.2,$,$,$)", 0.56),
        ("IFCTSHAPEPROFILEDEF(.AREA.,$,$,2.,1.,0.1,0.2,$,$,$,$,$)", 0.38),
        ("IFCCSHAPEPROFILEDEF(.AREA.,$,$,2.,1.,0.1,0.3,$)", 0.42),
        ("IFCTRAPEZIUMPROFILEDEF(.AREA.,$,$,3.,1.,2.,0.5)", 4.0),
        ("IFCMIRROREDPROFILEDEF(.AREA.,$,#213,*,$)", 4.0),
        (arcs, PI / 2.0),
        (voids, PI * 15.5),
    ] {
        assert_volumes(
            &[(&format!("#100=IFCEXTRUDEDAREASOLID(#101,#5,#7,2.);#101={profile};"), 2.0 * area)],
            1e-4,
        );
    }
}

#[test]
fn sweeps_keep_their_section_round_corners() {
    let cases = [
        ("#100=IFCSWEPTDISKSOLID(#210,0.5,$,$,$);", 7.0 * PI / 4.0),
        ("#100=IFCSWEPTDISKSOLID(#210,0.5,0.3,$,$);", 7.0 * PI * 0.16),
        ("#100=IFCSURFACECURVESWEPTAREASOLID(#215,#5,#210,$,$,#211);", 7.0),
        ("#100=IFCFIXEDREFERENCESWEPTAREASOLID(#215,#5,#210,$,$,#7);", 7.0),
        ("#100=IFCEXTRUDEDAREASOLIDTAPERED(#213,#5,#7,3.,#215);", 7.0),
        ("#100=IFCEXTRUDEDAREASOLID(#213,#5,#101,5.);#101=IFCDIRECTION((0.,3.,-4.));", 16.0),
        (
            "#100=IFCREVOLVEDAREASOLID(#101,#5,#102,3.141592653589793);#102=IFCAXIS1PLACEMENT(#4,#201);
             #101=IFCRECTANGLEPROFILEDEF(.AREA.,$,#205,1.,1.);",
            2.0 * PI,
        ),
    ];
    assert_volumes(&cases, 1e-3);
}

#[test]
fn booleans_and_primitives_are_closed() {
    let cases = [
        ("#100=IFCCSGSOLID(#101);#101=IFCBLOCK(#5,1.,2.,3.);", 6.0),
        ("#100=IFCRECTANGULARPYRAMID(#5,1.,2.,3.);", 2.0),
        ("#100=IFCRIGHTCIRCULARCONE(#5,3.,1.);", PI),
        ("#100=IFCSPHERE(#5,1.);", PI * 4.0 / 3.0),
        ("#100=IFCBOOLEANCLIPPINGRESULT(.DIFFERENCE.,#214,#101);#101=IFCHALFSPACESOLID(#212,.F.);", 4.0),
        ("#100=IFCBOOLEANCLIPPINGRESULT(.DIFFERENCE.,#214,#101);#101=IFCHALFSPACESOLID(#212,.T.);", 8.0),
        (
            "#100=IFCBOOLEANCLIPPINGRESULT(.DIFFERENCE.,#214,#101);#102=IFCCIRCLE(#203,0.5);
             #101=IFCPOLYGONALBOUNDEDHALFSPACE(#212,.F.,#5,#102);",
            12.0 - PI / 2.0,
        ),
        // These share three faces with the body.
        ("#100=IFCBOOLEANRESULT(.DIFFERENCE.,#214,#101);#101=IFCBLOCK(#5,1.,1.,1.);", 11.0),
        ("#100=IFCBOOLEANRESULT(.INTERSECTION.,#214,#101);#101=IFCBLOCK(#5,1.,1.,5.);", 3.0),
        ("#100=IFCBOOLEANRESULT(.UNION.,#214,#101);#101=IFCBLOCK(#5,1.,1.,5.);", 14.0),
    ];
    assert_volumes(&cases, 3e-3);
}

/// A tetrahedron of faces, from a corner along each axis. Its shell is `id`.
fn shell(id: u32, corner: DVec3, side: f64) -> String {
    let mut text = format!("#{id}=IFCCLOSEDSHELL((#{},#{},#{},#{}));", id + 1, id + 2, id + 3, id + 4);
    let corners = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z].map(|way| corner + way * side);
    for (index, ends) in [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].into_iter().enumerate() {
        let ([face, bound, ring, point], at) =
            ([1, 5, 9, 13].map(|first| id + first + index as u32), corners[index]);
        let [a, b, c] = ends.map(|end| id + 13 + end);
        text += &format!(
            "#{face}=IFCFACE((#{bound}));#{bound}=IFCFACEOUTERBOUND(#{ring},.T.);
             #{ring}=IFCPOLYLOOP((#{a},#{b},#{c}));#{point}=IFCCARTESIANPOINT(({:?},{:?},{:?}));\n",
            at.x, at.y, at.z
        );
    }
    text
}

#[test]
fn faces_keep_their_voids_and_their_shape_on_a_map() {
    let (outer, void) = (shell(300, DVec3::ZERO, 6.0), shell(400, DVec3::splat(0.5), 3.0));
    let far = shell(300, DVec3::new(500_000.0, 5_400_000.0, 0.0), 0.06);
    let cases = [
        (&*format!("#100=IFCFACETEDBREPWITHVOIDS(#300,(#400));{outer}{void}"), 31.5),
        (&*format!("#100=IFCFACETEDBREP(#300);{far}"), 36e-6),
    ];
    assert_volumes(&cases, 1e-5);
}

#[test]
fn only_the_body_is_built_and_not_the_room_that_it_needs() {
    let clearance =
        "#100=IFCBLOCK(#5,1.,1.,1.);#101=IFCSHAPEREPRESENTATION(#6,'Clearance','SweptSolid',(#214));";
    let text = hut_of(clearance).replace("($,$,(#46))", "($,$,(#101,#46))");
    assert!((volume_of(&text, "Stool").unwrap() - 1.0).abs() < 1e-9);
}

#[test]
fn an_opening_that_misses_a_face_by_rounding_leaves_no_skin() {
    let text = sample_text("hut.ifc").replace("1000.,400.", "1000.,199.99999");
    let model = read_as("a.ifc", &text).unwrap();
    let wall = node(&model, "壁 1");
    let area = wall.shape.as_ref().unwrap().mesh.area(&wall.local);
    assert!((area - (2.0 * 10.0 + 0.2 * 18.0)).abs() < 1e-4, "{area}");
    assert!((volume_of(&text, "壁 1").unwrap() - 2.0).abs() < 1e-5);
}
