//! The XML of a viewpoint.

use glam::DVec3;
use pluck_model::camera::{Camera, Projection};
use pluck_model::finding::{FindingView, Subject};

use super::{guid, is_ifc_id};
use crate::output::Job;
use crate::write::xml::element;

/// `view` is in BCF's coordinates.
pub(super) fn text(view: &FindingView, job: &mut Job) -> String {
    let visibility = within("Exceptions", components(&view.exceptions));
    let tints = view.tints.iter().filter(|tint| {
        [6, 8].contains(&tint.colour.len()) && tint.colour.bytes().all(|digit| digit.is_ascii_hexdigit())
    });
    let tints = tints
        .map(|tint| (tint.colour.to_uppercase(), components(&tint.subjects)))
        .filter(|(_, members)| !members.is_empty());
    let colors = tints.map(|(colour, members)| format!("<Color Color=\"{colour}\">\n{members}</Color>\n"));
    let line =
        |&[start, end]: &[DVec3; 2]| within("Line", vector("StartPoint", start) + &vector("EndPoint", end));
    let plane = |&[point, normal]: &[DVec3; 2]| {
        within("ClippingPlane", vector("Location", point) + &vector("Direction", -normal))
    };
    [
        format!("<VisualizationInfo Guid=\"{}\">\n<Components>\n", guid(&view.id)),
        within("Selection", components(&view.selected)),
        format!("<Visibility DefaultVisibility=\"{}\">\n{visibility}</Visibility>\n", !view.isolates),
        within("Coloring", colors.collect()),
        "</Components>\n".into(),
        view.camera.map(|own| camera(own, job)).unwrap_or_default(),
        within("Lines", view.lines.iter().map(line).collect()),
        within("ClippingPlanes", view.planes.iter().map(plane).collect()),
        "</VisualizationInfo>\n".into(),
    ]
    .concat()
}

/// The schema allows no empty lists.
pub(super) fn within(name: &str, content: String) -> String {
    if content.is_empty() { content } else { format!("<{name}>\n{content}</{name}>\n") }
}

fn vector(name: &str, DVec3 { x, y, z }: DVec3) -> String {
    format!("<{name}><X>{x}</X><Y>{y}</Y><Z>{z}</Z></{name}>\n")
}

/// An object that is no IFC element goes by its path.
fn components(subjects: &[Subject]) -> String {
    let component = |subject: &Subject| match (is_ifc_id(&subject.ifc_id), &*subject.tool_id, &*subject.path)
    {
        (true, "", _) => format!("<Component IfcGuid=\"{}\"/>\n", subject.ifc_id),
        (true, id, _) => format!(
            "<Component IfcGuid=\"{}\">\n{}</Component>\n",
            subject.ifc_id,
            element("AuthoringToolId", id)
        ),
        (false, "", "") => String::new(),
        (false, id, "") | (false, _, id) => within("Component", element("AuthoringToolId", id)),
    };
    let mut all: Vec<_> = subjects.iter().map(component).collect();
    // The two versions of an object mostly have one id.
    all.dedup();
    all.concat()
}

fn camera(camera: Camera, job: &mut Job) -> String {
    let [_, up, forward] = camera.axes();
    let place = vector("CameraViewPoint", camera.eye)
        + &vector("CameraDirection", forward)
        + &vector("CameraUpVector", up);
    match camera.projection {
        Projection::Orthographic { height } => {
            within("OrthogonalCamera", place + &element("ViewToWorldScale", &height.to_string()))
        }
        Projection::Perspective { fov_degrees } => {
            let allowed = fov_degrees.clamp(45.0, 60.0);
            if (allowed - fov_degrees).abs() > 1.0 {
                job.remark(
                    "BCF 2.1 allows fields of view from 45 to 60 degrees, so others are brought to those",
                );
            }
            within("PerspectiveCamera", place + &element("FieldOfView", &allowed.to_string()))
        }
    }
}
