//! The steps for a selected measurement: moving its line, and scaling by it.

use crate::component::Measurement;
use crate::geometry::about;
use crate::measurement::Readings;
use crate::step::prelude::*;

pub struct Offset(pub DVec3);

/// Without `objects_only`, it scales the whole imports that the measurement is on.
pub struct Calibrate {
    pub length: f64,
    pub objects_only: bool,
}

pub(super) const FORMS: &[Form] = &[
    Form::new("offset X,Y,Z", |words| Ok(Offset(words.vector()?).into()))
        .summary("Set how far the selected measurement's line stands off from its points")
        .example("offset 0,0,0.5"),
    Form::new("calibrate LENGTH [objects]", parse_calibration)
        .summary("Scale the imports that the selected measurement is on, or only its objects, until it has this length")
        .example("calibrate 2.1"),
];

fn parse_calibration(words: &mut Arguments) -> Parsed<Step> {
    Ok(Calibrate { length: words.length()?, objects_only: words.keyword("objects") }.into())
}

impl Operation for Offset {
    fn line(&self) -> String {
        format!("offset {}", vector(self.0))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let (id, mut measurement) = one_measurement(target)?;
        measurement.offset = target.scene().placement(id).world.matrix3.inverse() * self.0;
        ensure!(measurement.offset.is_finite(), Refusal::Degenerate);
        Ok(Effect::edit(target.document.plan_component(vec![id], Some(measurement))?))
    }
}

impl Operation for Calibrate {
    fn line(&self) -> String {
        format!("calibrate {}{}", self.length, flag(self.objects_only, "objects"))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Selection, Locks::RefusedByPlan)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let (&Self { length, objects_only }, scene) = (self, target.scene());
        ensure!(length > 0.0, "A length must be above 0.");
        let (id, measurement) = one_measurement(target)?;
        let readings = Readings::of(scene);
        let reading = readings.get(id).filter(|reading| reading.is_a_length() && reading.length() > 0.0);
        let reading = reading.ok_or_else(|| anyhow!("That measurement has no length to scale."))?;
        let measured: Option<Vec<_>> = measurement.anchors.iter().map(|anchor| anchor.node).collect();
        let measured =
            measured.ok_or_else(|| anyhow!("Every point of the measurement must be on an object."))?;
        let outermost = |&node: &NodeId| {
            let above = scene.ancestors(node).filter(|above| !objects_only || measured.contains(above));
            above.last().unwrap_or(node)
        };
        let scaled: Vec<_> = measured.iter().map(outermost).collect();
        ensure!(!scaled.iter().any(|&node| scene.placement(node).flags.locked), Refusal::Locked);
        let delta = about(reading.points[0], DMat3::IDENTITY * (length / reading.length()));
        let moves = scaled.into_iter().map(|node| (node, delta)).collect();
        Ok(Effect::edit(target.document.plan_places("Scale to length", moves)?))
    }
}

fn one_measurement(target: &Target) -> Result<(NodeId, Measurement)> {
    if let &[id] = target.nodes
        && let Some(measurement) = target.scene().component(id)
    {
        return Ok((id, Measurement::clone(&measurement)));
    }
    bail!("Select one measurement.")
}
