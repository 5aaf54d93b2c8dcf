//! A viewpoint: a camera, clipping planes, lines, and the elements that are selected, hidden or coloured.

use glam::DVec3;
use pluck_model::camera::{Camera, Projection};
use pluck_model::finding::{FindingView, Subject, Tint};
use pluck_model::model::ProblemKind;

use super::text_of;
use crate::read::number::{is_usable, positive_or};
use crate::read::problems::Problems;
use crate::read::xml::Element;

/// BCF states only a direction. An orbit then goes round a point this many metres ahead.
const FOCUS: f64 = 5.0;

pub(super) fn read(root: Element, problems: &mut Problems) -> FindingView {
    let mut view = FindingView::default();
    if let Some(stated) = root.child("PerspectiveCamera").or(root.child("OrthogonalCamera")) {
        view.camera = camera(stated);
        if view.camera.is_none() {
            problems.add(stated.problem(ProblemKind::Malformed, "a camera has no usable place or direction"));
        }
    }
    for element in root.descendants() {
        match element.name() {
            // Its direction is to the side that is cut away.
            "ClippingPlane" => {
                let plane = vector(element, "Location").zip(direction(element, "Direction"));
                view.planes.extend(plane.map(|(point, away)| [point, -away]));
            }
            "Line" => view
                .lines
                .extend(vector(element, "StartPoint").zip(vector(element, "EndPoint")).map(<[_; 2]>::from)),
            "Bitmap" | "Bitmaps" if element.child("Reference").is_some() => {
                problems.add(
                    element.problem(ProblemKind::Unsupported, "the bitmaps in its viewpoints are not kept"),
                );
            }
            _ => {}
        }
    }
    if let Some(components) = root.child("Components") {
        add_components(components, &mut view);
    }
    view
}

fn vector(parent: Element, name: &str) -> Option<DVec3> {
    let [x, y, z] = ["X", "Y", "Z"].map(|axis| parent.child(name)?.child(axis)?.number());
    Some(DVec3::new(x?, y?, z?)).filter(|&vector| is_usable(vector))
}

fn direction(parent: Element, name: &str) -> Option<DVec3> {
    vector(parent, name)?.try_normalize()
}

fn camera(stated: Element) -> Option<Camera> {
    let number = |name: &str| stated.child(name)?.number();
    let projection = if stated.name() == "OrthogonalCamera" {
        Projection::Orthographic { height: positive_or(number("ViewToWorldScale").unwrap_or(0.0), 10.0) }
    } else {
        let degrees = number("FieldOfView").filter(|degrees| (1.0..179.0).contains(degrees));
        Projection::Perspective { fov_degrees: degrees.unwrap_or(60.0) }
    };
    let eye = vector(stated, "CameraViewPoint")?;
    let up = direction(stated, "CameraUpVector").unwrap_or(DVec3::Z);
    Some(Camera { eye, target: eye + direction(stated, "CameraDirection")? * FOCUS, up, projection })
}

fn add_components(components: Element, view: &mut FindingView) {
    let subject = |component: Element| Subject {
        ifc_id: component.attribute("IfcGuid").unwrap_or_default().trim().into(),
        tool_id: text_of(component, "AuthoringToolId"),
        ..Subject::default()
    };
    let all_in = |parent: Option<Element>| {
        let within = parent.into_iter().flat_map(Element::descendants);
        within.filter(|one| one.name() == "Component").map(subject).collect::<Vec<_>>()
    };
    let flag = |element: Element, name: &str| {
        element.attribute(name).map(|value| matches!(&*value.trim().to_lowercase(), "true" | "1"))
    };
    view.selected = all_in(components.child("Selection"));
    view.exceptions = all_in(components.child("Visibility"));
    // A view in which nothing shows is never what was meant.
    view.isolates = !view.exceptions.is_empty()
        && components.child("Visibility").is_some_and(|one| flag(one, "DefaultVisibility") != Some(true));
    for colour in components.child("Coloring").into_iter().flat_map(Element::children) {
        view.tints.push(Tint {
            colour: colour.attribute("Color").unwrap_or_default().into(),
            subjects: all_in(Some(colour)),
        });
    }
    // Up to version 2.0 there is one list, and attributes say what each is there for.
    for component in components.children_named("Component") {
        let colour = component.attribute("Color");
        if flag(component, "Visible") == Some(false) {
            view.exceptions.push(subject(component));
        } else if flag(component, "Selected").unwrap_or(colour.is_none()) {
            view.selected.push(subject(component));
        }
        view.tints
            .extend(colour.map(|colour| Tint { colour: colour.into(), subjects: vec![subject(component)] }));
    }
}
