//! Adding a measurement.

use crate::camera::Cut;
use crate::component::{Anchor, Measurement, MeasurementKind};
use crate::measure::closest_points;
use crate::measurement::placed_meshes;
use crate::query::Query;
use crate::scene::Scene;
use crate::step::prelude::*;
use crate::step::{cut_text, parse_cut};

pub struct Measure {
    pub kind: MeasurementKind,
    /// A gap has none: it is between the two selected nodes.
    pub points: Vec<MeasuredPoint>,
    /// The plane of the section that it lies in and belongs to.
    pub section: Option<Cut>,
    pub along: Option<DVec3>,
}

pub struct MeasuredPoint {
    pub point: DVec3,
    /// The node that it follows.
    pub on: Option<Query>,
}

pub(super) const FORMS: &[Form] = &[Form::new(
    "measure distance|chain|angle|area X,Y,Z [on PATH] to ... [section PLANE] [along X,Y,Z]|gap",
    parse,
)
.summary(
    "Add a measurement, whose points follow the nodes that they are on; a gap is between two selected nodes",
)
.example("measure distance 0,0,0 on path:Wall to 4,0,0")];

const KINDS: [(&str, MeasurementKind); 5] = [
    ("distance", MeasurementKind::Distance),
    ("chain", MeasurementKind::Chain),
    ("angle", MeasurementKind::Angle),
    ("area", MeasurementKind::Area),
    ("gap", MeasurementKind::Gap),
];

/// With a capital.
pub fn kind_name(kind: MeasurementKind) -> String {
    let name = name_in(&KINDS, kind);
    name[..1].to_uppercase() + &name[1..]
}

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let (kind, mut points) = (words.choice(&KINDS)?, Vec::new());
    let (least, most) = match kind {
        MeasurementKind::Distance => (2, 2),
        MeasurementKind::Chain => (2, usize::MAX),
        MeasurementKind::Angle => (3, 3),
        MeasurementKind::Area => (3, usize::MAX),
        _ => (0, 0),
    };
    while points.len() < most && (points.is_empty() || words.keyword("to")) {
        let point = words.vector()?;
        let on = words.after("on", |words| words.until(&["to", "section", "along"]).node())?;
        points.push(MeasuredPoint { point, on });
    }
    if points.len() < least {
        return Err(words.expected("the word \"to\" and another point"));
    }
    if kind == MeasurementKind::Gap {
        return Ok(Measure::gap().into());
    }
    let section = words.after("section", |words| {
        words.next("a plane such as 'z<1.2' or plane:X,Y,Z,NX,NY,NZ", |word| {
            parse_cut(&word.text()).ok().filter(|cut| cut.planes().len() == 1)
        })
    })?;
    Ok(Measure { kind, points, section, along: words.after("along", Arguments::vector)? }.into())
}

impl Measure {
    pub fn gap() -> Self {
        Self { kind: MeasurementKind::Gap, points: Vec::new(), section: None, along: None }
    }
}

impl Operation for Measure {
    fn line(&self) -> String {
        let words = |MeasuredPoint { point, on }: &MeasuredPoint| {
            format!(" {}{}", vector(*point), optional("on ", on.as_ref()))
        };
        format!(
            "measure {}{}{}{}",
            name_in(&KINDS, self.kind),
            self.points.iter().map(words).collect::<Vec<_>>().join(" to"),
            optional("section ", self.section.map(cut_text)),
            optional("along ", self.along.map(vector))
        )
    }

    fn rules(&self) -> Rules {
        match self.kind {
            MeasurementKind::Gap => {
                Rules::new(Needs::Selection, Locks::Allowed).pace(Pace::Slow("Measuring"))
            }
            _ => Rules::new(Needs::Nothing, Locks::Allowed),
        }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let scene = target.scene();
        let mut anchors =
            if self.kind == MeasurementKind::Gap { ends_of_gap(scene, target.nodes)? } else { Vec::new() };
        for measured in &self.points {
            let node = measured.on.as_ref().map(|query| query.find_one(target.document)).transpose()?;
            anchors.push(scene.anchor(measured.point, node));
        }
        let measurement =
            Measurement { section: self.section, along: self.along, ..Measurement::new(self.kind, anchors) };
        let plan = target.document.plan_measurement(&kind_name(self.kind), measurement)?;
        Ok(Effect::edit(plan).revealing_annotation(scene.revision()))
    }
}

fn ends_of_gap(scene: &Scene, nodes: &[NodeId]) -> Result<Vec<Anchor>> {
    let &[one, other] = nodes else { bail!("Select just two objects or groups to measure between.") };
    let holds = |outer, inner| scene.ancestors(inner).any(|above| above == outer);
    ensure!(!holds(one, other) && !holds(other, one), "One of the two is part of the other.");
    let points = closest_points(&placed_meshes(scene, one), &placed_meshes(scene, other));
    let [on_one, on_other] = points.ok_or_else(|| anyhow!("One of the two has no geometry."))?;
    Ok(vec![scene.anchor(on_one, Some(one)), scene.anchor(on_other, Some(other))])
}
