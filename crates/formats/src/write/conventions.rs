//! The unit and the up axis that each format is written in.

use std::borrow::Cow;

use pluck_model::camera::UpAxis;
use pluck_model::component::{Lens, SceneCamera};
use pluck_model::model::{Convention, Model};

use crate::output::Job;

/// What slicers take a file to be in.
const FOR_PRINTING: Convention = Convention::new(0.001, UpAxis::Z);

/// The unit and the up axis that a format is written in, if it has its own. `ending` is in lower case.
pub fn fixed_convention(ending: &str) -> Option<Convention> {
    match ending {
        "glb" | "gltf" => Some(Convention::GLTF),
        "3mf" => Some(FOR_PRINTING),
        _ => None,
    }
}

/// The unit and up axis that the format fixes, or else those that other programs assume, if they agree on that.
pub fn usual_convention(ending: &str) -> Option<Convention> {
    fixed_convention(ending).or((ending == "stl").then_some(FOR_PRINTING))
}

/// The model as a file with this ending is to hold it.
pub(super) fn converted<'a>(model: &'a Model, ending: &str, job: &mut Job) -> Cow<'a, Model> {
    let (stated, usual) = (model.convention(), usual_convention(ending));
    let is_stl_to_gltf = stated.is_none() && usual == Some(Convention::GLTF) && model.is_from("stl");
    let assumed = is_stl_to_gltf.then(|| Convention::new(FOR_PRINTING.metres_per_unit, model.up_axis()));
    if let Some(Convention { up, .. }) = assumed {
        let turned = if up == UpAxis::Y { "" } else { ", with Z up" };
        job.remark(format!("STL states no unit; it is taken to be in millimetres{turned}"));
    }
    let (own, target) = match stated.or(assumed) {
        Some(own) => (own, usual.unwrap_or(own)),
        // A model of unknown size is never scaled, and is turned only on request.
        None => (Convention::new(1.0, model.up_axis()), Convention::new(1.0, model.up_axis())),
    };
    let unit = job.options.metres_per_unit.filter(|_| stated.is_some());
    let target = Convention::new(unit.unwrap_or(target.metres_per_unit), job.options.up.unwrap_or(target.up));

    let mut model = Cow::Borrowed(model);
    if own != target {
        let model = model.to_mut();
        model.transform_roots(own.transform_to(target));
        scale_orthographic_cameras(model);
        model.metres_per_unit = stated.or(assumed).map(|_| target.metres_per_unit);
        model.up = Some(target.up);
        model.viewpoint = None;
    }
    model
}

/// Pluck scales their pictures with their roots, and no file format does.
fn scale_orthographic_cameras(model: &mut Model) {
    let mut scale = 1.0;
    for node in &mut model.nodes {
        if node.parent.is_none() {
            scale = node.local.matrix3.y_axis.length();
        }
        if let Some(camera @ &SceneCamera { lens: Lens::Orthographic { half_width, half_height }, .. }) =
            node.components.get()
        {
            let lens =
                Lens::Orthographic { half_width: half_width * scale, half_height: half_height * scale };
            node.components.insert(SceneCamera { lens, ..camera.clone() });
        }
    }
}

/// For a format that states no unit. Without a known one, there is nothing to say.
pub(super) fn note_unit(format: &str, model: &Model, job: &mut Job) {
    let Some(Convention { metres_per_unit: metres, up }) = model.convention() else { return };
    let named = [
        (0.001, "millimetres"),
        (0.01, "centimetres"),
        (1.0, "metres"),
        (0.0254, "inches"),
        (0.3048, "feet"),
    ];
    let name = named.into_iter().find(|(length, _)| (metres / length - 1.0).abs() < 1e-9);
    let unit = name.map_or_else(|| format!("units of {metres} m"), |(_, name)| name.into());
    job.remark(format!("{format} states no unit; its numbers are in {unit}, with {up:?} up"));
}
