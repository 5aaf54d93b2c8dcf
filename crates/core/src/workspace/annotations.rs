//! What the steps for measurements and views come to.

use anyhow::{anyhow, bail, ensure};
use glam::DMat3;

use super::Session;
use super::plan::Plan;
use crate::component::{Measurement, MeasurementKind, SavedView};
use crate::document::{Command, Refusal};
use crate::geometry::about;
use crate::measure::closest_points;
use crate::measurement::{Readings, placed_meshes};
use crate::scene::{NodeId, Scene};
use crate::step::{Annotation, ViewSettings, kind_name};
use crate::views::{self, NamedView};

pub(super) fn plan(annotation: &Annotation, session: &Session, nodes: &[NodeId]) -> anyhow::Result<Plan> {
    let scene = session.scene();
    let command = match annotation {
        Annotation::Measure(MeasurementKind::Gap, _) => return gap(scene, nodes),
        Annotation::Measure(kind, points) => {
            let mut anchors = Vec::new();
            for measured in points {
                let node = measured.on.as_ref().map(|query| query.find_one(scene)).transpose()?;
                anchors.push(scene.anchor(measured.point, node));
            }
            Command::AddMeasurement(kind_name(*kind), Measurement::new(*kind, anchors))
        }
        Annotation::Offset(offset) => {
            let (id, mut measurement) = one_measurement(scene, nodes)?;
            measurement.offset = scene.placement(id).world.matrix3.inverse() * *offset;
            ensure!(measurement.offset.is_finite(), Refusal::Degenerate);
            Command::set_component(vec![id], Some(measurement))
        }
        Annotation::Calibrate { length, objects_only } => calibrate(scene, nodes, *length, *objects_only)?,
        Annotation::SaveView(name, settings) => {
            Command::SaveView(name.clone(), saved_view(session, settings))
        }
        Annotation::View(name) => {
            let id = match (name, nodes) {
                (Some(name), _) => Some(views::named(scene, name)?),
                (None, &[only]) => Some(only),
                _ => None,
            };
            let view = id.and_then(|id| NamedView::at(scene, id));
            return Ok(Plan::GoToView(view.ok_or_else(|| anyhow!("Select one view or camera."))?));
        }
    };
    Ok(Plan::Execute(command))
}

fn one_measurement(scene: &Scene, nodes: &[NodeId]) -> anyhow::Result<(NodeId, Measurement)> {
    let found = nodes.first().filter(|_| nodes.len() == 1).and_then(|&id| Some((id, scene.component(id)?)));
    let (id, measurement) = found.ok_or_else(|| anyhow!("Select one measurement."))?;
    Ok((id, Measurement::clone(&measurement)))
}

fn gap(scene: &Scene, nodes: &[NodeId]) -> anyhow::Result<Plan> {
    let &[one, other] = nodes else { bail!("Select just two objects or groups to measure between.") };
    let holds = |outer, inner| scene.ancestors(inner).any(|above| above == outer);
    ensure!(!holds(one, other) && !holds(other, one), "One of the two is part of the other.");
    let sides = [one, other].map(|node| placed_meshes(scene, node));
    let places =
        [one, other].map(|node| (scene.anchor(glam::DVec3::ZERO, Some(node)), scene.placement(node).world));
    let work = move || {
        let points =
            closest_points(&sides[0], &sides[1]).ok_or_else(|| anyhow!("One of the two has no geometry."))?;
        let anchors = places.into_iter().zip(points).map(|((mut anchor, world), point)| {
            anchor.point = anchor.node.map_or(point, |_| world.inverse().transform_point3(point));
            anchor
        });
        let kind = MeasurementKind::Gap;
        Ok(Command::AddMeasurement(kind_name(kind), Measurement::new(kind, anchors.collect())))
    };
    Ok(Plan::Compute { label: "Measuring", work: Box::new(work) })
}

fn calibrate(scene: &Scene, nodes: &[NodeId], length: f64, objects_only: bool) -> anyhow::Result<Command> {
    ensure!(length > 0.0, "A length must be above 0.");
    let (id, measurement) = one_measurement(scene, nodes)?;
    let readings = Readings::of(scene);
    let reading = readings.get(id).filter(|reading| reading.is_a_length() && reading.length() > 0.0);
    let reading = reading.ok_or_else(|| anyhow!("That measurement has no length to scale."))?;
    let measured: Option<Vec<_>> = measurement.anchors.iter().map(|anchor| anchor.node).collect();
    let measured = measured.ok_or_else(|| anyhow!("Every point of the measurement must be on an object."))?;
    let outermost = |&node: &NodeId| {
        let above = scene.ancestors(node).filter(|above| !objects_only || measured.contains(above));
        above.last().unwrap_or(node)
    };
    let scaled: Vec<_> = measured.iter().map(outermost).collect();
    ensure!(!scaled.iter().any(|&node| scene.placement(node).flags.locked), Refusal::Locked);
    let delta = about(reading.points[0], DMat3::IDENTITY * (length / reading.length()));
    Ok(Command::Place("Scale to length", scaled.into_iter().map(|node| (node, delta)).collect()))
}

/// What isolation has set aside counts as hidden.
fn saved_view(session: &Session, ViewSettings { camera, cut, mode }: &ViewSettings) -> SavedView {
    let scene = session.scene();
    let mut view = SavedView::new(camera.unwrap_or(session.viewpoint.camera), mode.name());
    view.cut = *cut;
    scene.walk_nodes(|node| {
        let is_hidden =
            if node.placement.flags.hidden { scene.flags(node.id).hidden } else { !node.placement.visible };
        view.hidden.extend(is_hidden.then_some(node.id));
        true
    });
    view
}
