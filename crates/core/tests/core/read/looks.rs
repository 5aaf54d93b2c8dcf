//! What each format means by a material, beyond its plain colour.

use pluck_core::asset::{Color, Factor, MapSlot, Material, MaterialChange, Wrap};

use super::*;
use crate::write::cubes_in;

fn png(texels: &[[u8; 4]]) -> Vec<u8> {
    crate::write::random::image("a.png", texels).bytes().to_vec()
}

fn first_texel(material: &Material, slot: MapSlot) -> Vec<u8> {
    material.map(slot).unwrap().map.decoded().unwrap().rgba()[..4].to_vec()
}

fn only_material(model: &Model) -> Material {
    Material::clone(&first_shape(model).materials[0])
}

fn exported(material: &Material, name: &str) -> Material {
    only_material(&round_trip(&cubes_in([material.clone()]), name))
}

fn of_library(statements: &str) -> Material {
    let folder = Folder::new()
        .with("a.obj", format!("mtllib a.mtl\nusemtl a\n{QUAD}f 1 2 3"))
        .with("t.png", png(&[[200; 4]]));
    only_material(&folder.with("a.mtl", format!("newmtl a\n{statements}")).read("a.obj").unwrap())
}

#[test]
fn black_beside_a_texture_is_a_habit_in_a_file_and_black_in_an_edit() {
    let mut material = of_library("Kd 0 0 0\nmap_Kd t.png");
    assert_eq!(material.color, Color::WHITE);
    assert_eq!(exported(&material, "a.obj").remainder, material.remainder);
    for grey in [0.0, 0.5] {
        material.change(&MaterialChange::Color(pluck_core::asset::ColorFactor::Base, [grey; 3]));
        for name in ["a.obj", "a.glb", "a.pluck"] {
            assert_eq!(exported(&material, name).color, Color::Srgb([grey; 3]), "{name}");
        }
    }
}

#[test]
fn strong_emission_keeps_its_hue_in_every_export() {
    let material = of_library("Ke 10 2 0.5");
    for name in ["a.obj", "a.glb"] {
        assert_eq!(exported(&material, name).glow(), [10.0, 2.0, 0.5], "{name}");
    }
}

#[test]
fn plain_meshes_get_the_tint_the_wrapping_and_the_product_of_colours() {
    let mut material = of_library("Kd 0 1 0\nmap_Kd t.png");
    material.maps[0].layout.wraps = [Wrap::Mirror, Wrap::Clamp];
    let text = format!("{QUAD}vt 0 0\nf 1/1 2/1 3/1").replace(" 0\nv", " 0 1 1 0.5\nv");
    let mut model = obj(text);
    model.nodes[1].shape.as_mut().unwrap().materials[0] = material.into();
    let back = only_material(&round_trip(&model, "a.3mf"));
    assert_eq!(
        (first_texel(&back, MapSlot::Color), back.maps[0].layout.wraps),
        (vec![0, 200, 0, 200], [Wrap::Mirror, Wrap::Clamp])
    );
    assert_eq!(first_mesh(&round_trip(&model, "a.ply")).colors[0], [0.0, 1.0, 0.0, 1.0]);
}

/// A triangle with red vertex colours and two sets of texture coordinates, of which the second is bound.
fn collada(shader: &str) -> Model {
    let source = |id: &str, stride: u8, numbers: &str| {
        format!(
            r#"<source id="{id}"><float_array>{numbers}</float_array><accessor stride="{stride}"/></source>"#
        )
    };
    let sources = [
        source("p", 3, "0 0 0 1 0 0 0 1 0"),
        source("c", 3, "1 0 0"),
        source("u0", 2, "0 0"),
        source("u1", 2, "1 1"),
    ];
    let text = format!(
        r##"<COLLADA><library_images><image id="t"><init_from>t.png</init_from></image></library_images>
        <library_effects><effect id="e"><newparam sid="green"><float4>0 1 0 1</float4></newparam><lambert>{shader}</lambert></effect></library_effects>
        <library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
        <library_geometries><geometry id="g"><mesh>{}<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles material="s"><input semantic="VERTEX" source="#v"/><input semantic="COLOR" source="#c" offset="1"/>
        <input semantic="TEXCOORD" source="#u0" offset="1" set="0"/><input semantic="TEXCOORD" source="#u1" offset="1" set="1"/>
        <p>0 0 1 0 2 0</p></triangles></mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene><node><instance_geometry url="#g"><bind_material>
        <instance_material symbol="s" target="#m"><bind_vertex_input semantic="UV" input_set="1"/></instance_material>
        </bind_material></instance_geometry></node></visual_scene></library_visual_scenes></COLLADA>"##,
        sources.concat()
    );
    Folder::new().with("a.dae", text).with("t.png", png(&[[55, 55, 55, 255]])).read("a.dae").unwrap()
}

#[test]
fn vertex_colours_show_only_under_a_material_without_a_look_of_its_own() {
    let green = collada(r#"<diffuse><param ref="green"/></diffuse>"#);
    assert_eq!((only_material(&green).color.srgb(), first_mesh(&green).colors.len()), ([0.0, 1.0, 0.0], 0));
    assert_eq!(first_mesh(&green).attributes[0].array.values[..4], [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(first_mesh(&collada("")).colors[0], [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn collada_binds_a_set_of_coordinates_and_may_say_where_a_surface_is_clear() {
    let textured = collada(r#"<diffuse><texture texture="t" texcoord="UV"/></diffuse>"#);
    assert_eq!(first_mesh(&textured).corner_uv(0), Some([1.0, 1.0].into()));
    let masked = collada(r#"<transparent opaque="RGB_ZERO"><texture texture="t"/></transparent>"#);
    assert_eq!(first_texel(&only_material(&masked), MapSlot::Opacity)[0], 200);
}

#[cfg(feature = "usd")]
mod usd {
    use super::*;

    const TRIANGLES: &str = "int[] faceVertexCounts = [3, 3]\nint[] faceVertexIndices = [0, 1, 2, 0, 1, 3]
        point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
        texCoord2f[] primvars:st = [(0.2, 0.2), (0.8, 0.2), (0.2, 0.8), (4, 0.2)] (interpolation = \"vertex\")";

    /// `/M` has the surface's `inputs`, and a shader `/M/T` with the statements of `shader`.
    fn stage(inputs: &str, shader: &str, prims: &str) -> Model {
        let text = format!(
            "#usda 1.0\ndef Material \"M\" {{\ntoken outputs:surface.connect = </M/S.outputs:surface>
            def Shader \"S\" {{\nuniform token info:id = \"UsdPreviewSurface\"\n{inputs}\n}}
            def Shader \"T\" {{\n{shader}\n}}\n}}\n{prims}"
        );
        let folder = Folder::new().with("a.usda", text).with("t.1001.png", png(&[[255, 51, 0, 255]]));
        folder
            .with("t.1002.png", png(&[[0, 0, 255, 255]]))
            .with("a.mtlx", "<materialx/>")
            .read("a.usda")
            .unwrap()
    }

    fn bound(inputs: &str, shader: &str, primvars: &str) -> Model {
        stage(
            inputs,
            shader,
            &format!("def Mesh \"A\" {{\n{TRIANGLES}\n{primvars}\nrel material:binding = </M>\n}}"),
        )
    }

    #[test]
    fn a_textures_channel_scale_and_bias_count() {
        let read = |input: &str, range: &str| {
            let inputs = format!("float inputs:{input}.connect = </M/T.outputs:g>");
            only_material(&bound(&inputs, &format!("asset inputs:file = @t.1001.png@\n{range}"), ""))
        };
        assert_eq!(read("opacity", "").coverage([0.5, 0.5].into()), 0.2);
        assert_eq!(read("metallic", "float4 inputs:scale = (1, 0.5, 1, 1)").factor(Factor::Metallic), 0.5);
        let gloss =
            read("roughness", "float4 inputs:scale = (-1, -1, -1, 1)\nfloat4 inputs:bias = (1, 1, 1, 0)");
        assert_eq!(first_texel(&gloss, MapSlot::Roughness)[0], 204);
        assert_eq!(first_texel(&exported(&read("occlusion", ""), "a.glb"), MapSlot::Occlusion)[0], 51);
    }

    #[test]
    fn each_udim_tile_gets_its_image() {
        let model = bound(
            "color3f inputs:diffuseColor.connect = </M/T.outputs:rgb>",
            "asset inputs:file = @t.<UDIM>.png@",
            "",
        );
        let shape = first_shape(&model);
        let blues = [0, 1]
            .map(|face| first_texel(shape.material(shape.mesh.part_of(face).material), MapSlot::Color)[2]);
        assert_eq!((blues, model.problems.len()), ([0, 255], 0));
    }

    #[test]
    fn a_material_reads_the_colours_that_it_names() {
        let model = bound(
            "color3f inputs:diffuseColor.connect = </M/T.outputs:result>",
            "uniform token info:id = \"UsdPrimvarReader_float3\"\nstring inputs:varname = \"Col\"",
            "color4f[] primvars:Col = [(1, 0, 0, 1), (0, 1, 0, 1)] (interpolation = \"uniform\")",
        );
        assert_eq!(colors_at(&model, [0, 3]).map(|color| color[1]), [0.0, 1.0]);
    }

    #[test]
    fn collections_and_instancers_colour_their_members() {
        let prims = "def Xform \"W\" (prepend apiSchemas = [\"CollectionAPI:some\"]) {\nrel collection:some:includes = [</W/A>]
            rel material:binding:collection:some = [</W.collection:some>, </M>]\ndef Cube \"A\" {}\ndef Cube \"B\" {}\n}
            def PointInstancer \"I\" {\npoint3f[] positions = [(0, 0, 0), (5, 0, 0)]\nint[] protoIndices = [0, 0]
            color3f[] primvars:displayColor = [(1, 0, 0), (0, 0, 1)]\nrel prototypes = [</I/C>]\ndef Cube \"C\" {}\n}";
        let model = stage("color3f inputs:diffuseColor = (0, 1, 0)", "", prims);
        let colors: Vec<_> = shapes(&model).map(|shape| shape.material(0).color.srgb()).collect();
        assert_eq!(colors, [[0.0, 1.0, 0.0], [0.8; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    }

    #[test]
    fn a_material_x_file_is_called_what_it_is() {
        let model = stage("", "", "def Cube \"A\" {}\ndef \"Looks\" (references = @a.mtlx@</MaterialX>) {}");
        assert_problems(&model, &[(None, "a.mtlx is a MaterialX file")]);
    }
}
