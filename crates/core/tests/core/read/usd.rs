use pluck_core::asset::{Factor, Wrap};

use super::*;

fn stage(body: &str) -> Model {
    read_as("a.usda", format!("\u{feff}#usda 1.0 \r\n{body}")).unwrap()
}

#[test]
fn a_stage_shows_its_selected_variants_its_render_geometry_and_prototypes_only_at_their_instances() {
    let package = zipped(&[("yard.usdc", &sample("yard.usdc")), ("tile.png", &tile())]);
    for model in [textured("yard.usda"), textured("yard.usdc"), read_as("yard.usdz", package).unwrap()] {
        assert_problems(&model, &[(None, "variants that are not selected")]);
        assert_eq!(model.convention(), Some(Convention::new(0.1, UpAxis::Z)));
        let objects: Vec<_> = outline(&model).into_iter().filter(|path| path.contains(':')).collect();
        let faces = ["First", "Second", "Third"].map(|name| format!("Yard/{name}/Face:2"));
        assert_eq!(objects, [&faces[..], &[0, 1].map(|id| format!("Stones/Stone {id}/Stone:12"))].concat());
        assert_box(&model, "Second", [0.0, 5.0, 0.0], [2.0, 6.0, 0.0]);
        assert_box(&model, "Third", [0.0; 3], [1.0, 1.0, 0.0]);
        assert_box(&model, "Stones", [9.5, -1.5, -1.5], [21.5, 1.5, 1.5]);
        let all: Vec<_> = shapes(&model).collect();
        assert!(Arc::ptr_eq(&all[0].mesh, &all[1].mesh) && Arc::ptr_eq(&all[3].mesh, &all[4].mesh));

        let tiles = &all[1].materials[0];
        assert!(has_image(all[1]) && all[1].mesh.data().corner_uv(2).is_some_and(|uv| uv.x == 1.0));
        assert_eq!((tiles.factor(Factor::Metallic), tiles.factor(Factor::Roughness)), (1.0, 0.25));
        assert_eq!(all[4].materials[0].color.srgb(), [1.0, 0.0, 0.0]);
        assert_eq!(property(node(&model, "Yard"), "owner"), "School");
    }
}

#[test]
fn without_a_unit_it_is_centimetres_and_a_proxy_shows_only_if_nothing_else_would() {
    let model = stage("def Cube \"Box\" { uniform token purpose = \"proxy\" }");
    assert_eq!((model.convention(), triangles(&model)), (Some(Convention::new(0.01, UpAxis::Y)), 12));
}

#[test]
fn references_and_payloads_find_their_own_textures_and_are_watched() {
    let top = "#usda 1.0\n\
        def \"A\" (references = @parts/yard.usda@</Stones>) {}\n\
        def \"B\" (payload = @parts/packed.usdz@) {}\n\
        def \"C\" (references = @parts/lost.usda@) {}\n\
        def \"D\" (references = @https://example.invalid/a.usda@) {}\n";
    let whole = "#usda 1.0\n(defaultPrim = \"All\")\ndef \"All\" {\n";
    let inner = sample_text("yard.usda").replace("</", "</All/");
    let whole = format!("{whole}{}}}", &inner[inner.find("class").unwrap()..]);
    let package = zipped(&[("in/all.usda", whole.as_bytes()), ("in/tile.png", &tile())]);
    let folder = Folder::new()
        .with("top.usda", top)
        .with("parts/yard.usda", sample("yard.usda"))
        .with("parts/packed.usdz", package);
    let model = import(&folder.path("top.usda"));
    assert_eq!((shapes(&model).count(), shapes(&model).filter(|shape| has_image(shape)).count()), (7, 3));
    assert_problems(&model, &[(None, "variants"), (None, "example.invalid"), (None, "lost.usda")]);

    let source = model.nodes[0].origin.as_ref().unwrap().source();
    assert!(source.change().is_none());
    let _kept = folder.with("parts/yard.usda", "#usda 1.0\n");
    assert!(source.change().is_some());
}

#[test]
fn subsets_holes_handedness_and_colours_are_followed() {
    let model = stage(
        r#"def Mesh "M" {
            uniform token orientation = "leftHanded"
            point3f[] points = [(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0), (9, 9, 9)]
            int[] faceVertexCounts = [3, 3, 3]
            int[] faceVertexIndices = [0, 1, 2, 2, 1, 3, 0, 1, 4]
            int[] holeIndices = [2]
            def GeomSubset "S" { int[] indices = [1]
                rel material:binding = </Blue> }
        }
        def Points "P" { point3f[] points = [(0, 0, 0), (1, 0, 0)]
            color3f[] primvars:displayColor = [(1, 0, 0), (0, 1, 0)] (interpolation = "vertex") }
        def Material "Blue" { token outputs:surface.connect = </Blue/S.outputs:surface>
            def Shader "S" { uniform token info:id = "UsdPreviewSurface"
                color3f inputs:diffuseColor = (0, 0, 1) } }"#,
    );
    let (mesh, data) = (first_shape(&model), first_mesh(&model));
    assert_box(&model, "M", [0.0; 3], [1.0, 1.0, 0.0]);
    assert!(data.face_normal(data.face(0)).z > 0.0 && data.face_count() == 2);
    assert_eq!(mesh.material(data.face_runs[1].material).color.srgb(), [0.0, 0.0, 1.0]);
    assert_eq!(shape(&model, "P").mesh.data().colors[1], [0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_textures_placing_and_wrapping_are_kept_also_through_glb_and_a_project() {
    let placing = r#"float2 inputs:st.connect = </Looks/Tiles/Place.outputs:result>
        token inputs:wrapS = "mirror" }
        def Shader "Place" { uniform token info:id = "UsdTransform2d"
        float2 inputs:scale = (2, 3)
        float inputs:rotation = 90
        float2 inputs:translation = (0.5, 0.25)
        float2 inputs:in.connect"#;
    let text = sample_text("yard.usda").replace("float2 inputs:st.connect", placing);
    let model = Folder::new().with("a.usda", text).with("tile.png", tile()).read("a.usda").unwrap();
    for model in [round_trip(&model, "a.glb"), round_trip(&model, "a.pluck"), model] {
        let map = first_shape(&model).materials[0].color_map().unwrap();
        assert!(
            map.layout
                .image_from_mesh()
                .transform_point2([1.0, 1.0].into())
                .abs_diff_eq([-2.5, 2.25].into(), 1e-5)
        );
        assert_eq!(map.layout.wraps, [Wrap::Mirror, Wrap::Repeat]);
    }
}

#[test]
fn an_object_of_blenders_is_one_node_with_its_properties() {
    let model = stage(
        r#"def Xform "Crate" { custom string userProperties:blender:object_name = "Crate"
            custom int userProperties:hp = 100
            def Cube "Cube_001" {} }"#,
    );
    assert_eq!(
        (outline(&model), property(node(&model, "Crate"), "hp")),
        (vec!["Crate:12".into()], 100.into())
    );
}

#[test]
fn solids_are_closed_and_have_their_sizes() {
    use std::f64::consts::PI;
    let solids = [
        ("Cube", 8.0),
        ("Sphere", PI * 4.0 / 3.0),
        ("Cylinder", 2.0 * PI),
        ("Cone", PI * 2.0 / 3.0),
        ("Capsule", PI * 5.0 / 12.0),
    ];
    for (kind, volume) in solids {
        for axis in ["X", "Y", "Z"] {
            let model = stage(&format!("def {kind} \"S\" {{ uniform token axis = \"{axis}\" }}"));
            let found = crate::write::volume(first_shape(&model), &Default::default());
            assert!((found / volume - 1.0).abs() < 0.02, "{kind} along {axis}: {found}");
        }
    }
    assert_box(
        &stage("def Capsule \"S\" { uniform token axis = \"Y\" }"),
        "S",
        [-0.5, -1.0, -0.5],
        [0.5, 1.0, 0.5],
    );
}

#[test]
fn cycles_are_cut_and_deep_text_is_refused() {
    let model = stage(
        r#"def Cube "A" (references = </B>) {}
        def "B" (references = </A>) {}
        def PointInstancer "I" { rel prototypes = [</I>]
            int[] protoIndices = [0]
            point3f[] positions = [(0, 0, 0)] }"#,
    );
    assert_a_problem(&model, "instances itself");
    assert!(
        model.problems.iter().any(|problem| problem.message.to_lowercase().contains("cycle")),
        "{:?}",
        model.problems
    );

    let deep = format!("#usda 1.0\n{}", "def \"a\" {".repeat(100_000));
    assert_eq!(assert_refused(read_as("a.usda", deep), "1000 levels").kind, ErrorKind::TooLarge);
    assert_eq!(
        assert_refused(read_as("a.usda", "#usda 1.0\n\ndef Cube {"), "can't be read as USD").line,
        Some(3)
    );
}

#[test]
fn usd_is_known_to_be_able_to_abort_also_in_an_archive() {
    let folder = Folder::new()
        .with("a.obj", sample("yard.usdc"))
        .with("b.zip", zipped(&[("b.usda", b"#usda 1.0\n(subLayers = [@a.usd@])")]))
        .with("plain.usda", "#usda 1.0")
        .with("c.zip", zipped(&[("c.obj", b"v 0 0 0")]));
    assert_eq!(
        ["a.obj", "b.zip", "c.zip", "plain.usda"].map(|name| format::may_abort(&folder.path(name))),
        [true, true, false, false]
    );
}

/// Each box is OpenUSD's.
#[test]
fn transforms_are_evaluated_as_openusd_does() {
    let moved = |kind: &str, operations: &str, order: &str| {
        stage(&format!(
            "def {kind} \"A\" {{\n{operations}\nuniform token[] xformOpOrder = [{order}]\ndef Cube \"Box\" {{}}\n}}"
        ))
    };
    let shift = "double3 xformOp:translate = (100, 0, 0)";
    for kind in ["Scope", ""] {
        assert_box(&moved(kind, shift, "\"xformOp:translate\""), "Box", [-1.0; 3], [1.0; 3]);
    }
    assert_box(
        &moved("Xform", "quatf xformOp:orient = (1, 0, 0, 1)", "\"xformOp:orient\""),
        "Box",
        [-1.0; 3],
        [1.0; 3],
    );
    let operations = "double3 xformOp:translate:pivot = (1, 0, 0)\nfloat3 xformOp:rotateZXY = (90, 0, 90)\n\
                      float3 xformOp:scale = (1, 2, 3)";
    let order = r#""xformOp:translate:pivot", "xformOp:rotateZXY", "xformOp:scale", "!invert!xformOp:translate:pivot""#;
    assert_box(&moved("Xform", operations, order), "Box", [-1.0, -3.0, -2.0], [3.0, 3.0, 0.0]);
}

#[test]
fn references_with_different_time_offsets_have_their_own_meshes() {
    for instanceable in [false, true] {
        let model = stage(&format!(
            "class \"P\" {{ def Cube \"C\" {{ double size.timeSamples = {{ 0: 2, 10: 20 }} }} }}\n\
             def \"A\" (references = </P>\ninstanceable = {instanceable}) {{}}\n\
             def \"B\" (references = </P> (offset = -10)\ninstanceable = {instanceable}) {{}}"
        ));
        assert_box(&model, "A", [-1.0; 3], [1.0; 3]);
        assert_box(&model, "B", [-10.0; 3], [10.0; 3]);
        assert_problems(&model, &[(None, "the animation of size is left out")]);
    }
}

#[test]
fn instances_differ_by_their_arcs_and_variants_wherever_they_are_stated() {
    let instance = |name: &str, x: u32, arcs: &str| {
        format!(
            "def Xform \"{name}\" (instanceable = true\n{arcs}) {{
                double3 xformOp:translate = ({x}, 0, 0)
                uniform token[] xformOpOrder = [\"xformOp:translate\"]
                over \"Body\" {{ double size = 50 }}
            }}\n"
        )
    };
    let parts = [
        instance("Small", 0, "references = </Part>"),
        instance("Large", 10, "references = </Part>\nvariants = { string size = \"large\" }"),
        instance("SmallToo", 20, "references = </Part>"),
        instance("Other", 30, "references = </Spare>"),
        instance("Heir", 40, "references = </Part>\ninherits = </Spare>"),
    ];
    let kinds = r#"class "Part" (variants = { string size = "small" }
            prepend variantSets = "size") {
            variantSet "size" = {
                "small" { def Cube "Body" { double size = 2 } }
                "large" { def Cube "Body" { double size = 4 } }
            }
        }
        class "Spare" { def Cube "Body" { double size = 6 } }"#;
    for top in ["def \"Row\" {ALL}", "class \"Kit\" {ALL}\ndef \"Row\" (references = </Kit>) {}"] {
        let model = stage(&format!("{kinds}\n{}", top.replace("ALL", &parts.concat())));
        for (name, x, half) in [
            ("Small", 0.0, 1.0),
            ("Large", 10.0, 2.0),
            ("SmallToo", 20.0, 1.0),
            ("Other", 30.0, 3.0),
            ("Heir", 40.0, 3.0),
        ] {
            assert_box(&model, name, [x - half, -half, -half], [x + half, half, half]);
        }
        let all: Vec<_> = shapes(&model).collect();
        assert!(Arc::ptr_eq(&all[0].mesh, &all[2].mesh));
    }
}

#[test]
fn inactive_instances_are_left_out_and_stronger_layers_edit_that_list() {
    let model = stage(
        r#"class PointInstancer "Base" (inactiveIds = [5, 6]) {
            point3f[] positions = [(0, 0, 0), (3, 0, 0), (6, 0, 0), (9, 0, 0)]
            int[] protoIndices = [0, 0, 0, 0]
            int64[] ids = [5, 6, 7, 8]
            rel prototypes = [</Base/Rock>]
            def Cube "Rock" {}
        }
        def "Rocks" (references = </Base>
            delete inactiveIds = [6]
            prepend inactiveIds = [8]) {}"#,
    );
    assert_eq!(
        outline(&model),
        ["Rocks", "Rocks/Rock 6", "Rocks/Rock 6/Rock:12", "Rocks/Rock 7", "Rocks/Rock 7/Rock:12"]
    );
}

#[test]
fn a_skinned_mesh_is_where_its_bind_transform_and_its_joints_put_it() {
    let at = |scale: f64, y: f64| format!("(({scale},0,0,0),(0,{scale},0,0),(0,0,{scale},0),(0,{y},0,1))");
    let (still, up, bind) = (at(1.0, 0.0), at(1.0, 10.0), at(2.0, 3.0));
    let model = stage(&format!(
        r#"def SkelRoot "Rig" {{
            rel skel:skeleton = </Rig/Bones>
            def Skeleton "Bones" {{
                uniform token[] joints = ["hip", "hip/arm"]
                uniform matrix4d[] bindTransforms = [{still}, {still}]
                uniform matrix4d[] restTransforms = [{still}, {up}]
            }}
            def Mesh "Body" {{
                double3 xformOp:translate = (50, 0, 0)
                uniform token[] xformOpOrder = ["xformOp:translate"]
                int[] faceVertexCounts = [3]
                int[] faceVertexIndices = [0, 1, 2]
                point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
                int[] primvars:skel:jointIndices = [0, 0, 0, 0, 0, 1] (elementSize = 2)
                float[] primvars:skel:jointWeights = [1, 0, 1, 0, 0.5, 0.5] (elementSize = 2)
                matrix4d primvars:skel:geomBindTransform = {bind}
            }}
        }}"#
    ));
    assert_box(&model, "Body", [0.0, 3.0, 0.0], [2.0, 10.0, 0.0]);
}

#[test]
fn a_long_chain_of_references_is_past_a_limit_and_no_cycle() {
    let links = (1..=120).map(|link| format!("class \"L{link}\" (references = </L{}>) {{}}\n", link - 1));
    let text = format!(
        "#usda 1.0\nclass Cube \"L0\" {{}}\n{}def \"A\" (references = </L120>) {{}}",
        links.collect::<String>()
    );
    assert_refused(read_as("a.usda", text), "more than 100 references, which is the limit");
}
