//! What a scene has and an OBJ file can't hold.

use pluck_model::asset::{AlphaMode, MapSlot, Material, TextureMap, Workflow, Wrap, distinct, leading_map};
use pluck_model::component::{Animation, GltfFile, GltfNode, Light, Properties, SceneCamera, Skin};
use pluck_model::model::Model;
use serde_json::Value;

use crate::material::{gltf, phong};
use crate::output::Job;
use crate::write::export::Export;

pub(super) fn note(model: &Model, export: &Export, job: &mut Job) {
    let materials = export.materials();
    let meshes: Vec<_> = distinct(export.shapes().map(|shape| shape.mesh.at_rest())).collect();
    let files = export.gltf_files();

    let is_hidden_by_file =
        |node: &pluck_model::model::Node| node.hidden && node.components.is_hidden_by_file();
    let has_file_details = |file: &&GltfFile| !file.asset.is_empty() || !file.root.is_empty();
    let has_animated_material = materials.iter().any(|material| !material.channels.is_empty());
    let has_custom_data = export.components().any(GltfNode::has_custom_data);
    let mut attributes = meshes.iter().flat_map(|mesh| &mesh.data().attributes);
    let kinds = [
        ("animations", export.has::<Animation>() || has_animated_material),
        ("skins (meshes keep their pose)", export.has::<Skin>()),
        ("morph targets", meshes.iter().any(|mesh| !mesh.data().morph_targets.is_empty())),
        ("cameras", export.has::<SceneCamera>()),
        ("lights", export.has::<Light>()),
        ("custom properties", export.has::<Properties>() || has_custom_data),
        ("material variants", materials.iter().any(|material| !material.variants.is_empty())),
        ("other scenes or switched-off nodes", model.nodes.iter().any(is_hidden_by_file)),
        ("further vertex attributes", attributes.any(|attribute| !attribute.is_for_skin())),
        ("the file's copyright or extras", files.iter().any(has_file_details)),
    ];
    let lost: Vec<_> =
        kinds.into_iter().filter(|&(_, is_present)| is_present).map(|(kind, _)| kind).collect();
    if !lost.is_empty() {
        job.note(format!("OBJ can't hold {}", lost.join(", ")));
    }
    if meshes.iter().any(|mesh| mesh.has_vertex_alpha()) {
        job.remark("the alpha of vertex colours is in comments, which only Pluck reads");
    }
    materials.iter().for_each(|material| note_material(material, job));
}

fn note_material(material: &Material, job: &mut Job) {
    if material.alpha_mode != AlphaMode::Automatic {
        let as_read = Material { alpha_mode: AlphaMode::Automatic, ..material.clone() };
        if as_read.cutoff() != material.cutoff() {
            job.note("MTL files can't say whether a texture's alpha cuts out, blends or is ignored");
        }
    }
    if !material.is_double_sided {
        job.note("MTL files can't say that a material is one-sided");
    }
    let mut unstated = gltf::stated(material).clone();
    gltf::write_factors(&mut unstated, &phong::write(material).as_read, material);
    let is_held = |name: &&String| name.ends_with("_emissive_strength") || name.ends_with("_clearcoat");
    let extensions = unstated["extensions"].as_object().into_iter().flat_map(|all| all.keys());
    for name in extensions.filter(|name| !is_held(name)) {
        job.note(format!("MTL files can't hold {name}"));
    }
    if unstated["extras"] != Value::Null {
        job.note("MTL files can't hold a material's custom properties");
    }
    let is_highlights = |map: &TextureMap| {
        map.slot == Some(MapSlot::SpecularColor) && material.workflow == Workflow::SpecularGlossiness
    };
    if material.maps.iter().any(|map| phong::keyword_of(map).is_empty() && !is_highlights(map)) {
        job.note("MTL files can't hold the textures of glTF's material extensions");
    }
    let leading = leading_map(material);
    for map in &material.maps {
        let [across, up] = map.layout.wraps;
        if across != up || across == Wrap::Mirror || map.layout.is_nearest {
            job.note("MTL files can't say that a texture is mirrored, clamped on one axis or unfiltered");
        }
        if map.layout.is_clamped() {
            job.note("that a texture is clamped is in a comment, which only Pluck reads");
        }
        let placing = |map: &TextureMap| (map.uv_set(), map.layout.rotation);
        if placing(map) != leading.map_or((0, 0.0), placing) {
            job.note("OBJ has one set of texture coordinates, so maps that use another are misplaced");
        }
    }
}
