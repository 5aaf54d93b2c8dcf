//! The steps for measurements and saved views.

use std::fmt::{self, Display, Formatter};

use glam::DVec3;

use super::arguments::{AXES, Arguments, Parsed};
use super::print::{in_quotes, name_in, optional, vector};
use crate::camera::{Camera, Cut, CutShape, Projection, Section, ViewMode};
use crate::component::MeasurementKind;
use crate::query::Query;
use crate::syntax::{self, quote};

#[derive(Clone, Debug, PartialEq)]
pub enum Annotation {
    /// A gap has no points: it is between the two selected nodes.
    Measure(MeasurementKind, Vec<MeasuredPoint>),
    Offset(DVec3),
    /// Without `objects_only`, it scales the whole imports that the measurement is on.
    Calibrate {
        length: f64,
        objects_only: bool,
    },
    SaveView(String, ViewSettings),
    /// Without a name, the selected view or camera.
    View(Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct MeasuredPoint {
    pub point: DVec3,
    /// The node that it follows.
    pub on: Option<Query>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewSettings {
    /// Without one, the scene's.
    pub camera: Option<Camera>,
    pub cut: Option<Cut>,
    pub mode: ViewMode,
}

const KINDS: [(&str, MeasurementKind); 5] = [
    ("distance", MeasurementKind::Distance),
    ("chain", MeasurementKind::Chain),
    ("angle", MeasurementKind::Angle),
    ("area", MeasurementKind::Area),
    ("gap", MeasurementKind::Gap),
];
const CUT_FORMS: &str = "a plane such as 'y<2.5', or plane:X,Y,Z,NX,NY,NZ, or box:X0,Y0,Z0,X1,Y1,Z1";

/// With a capital.
pub fn kind_name(kind: MeasurementKind) -> String {
    let name = name_in(&KINDS, kind);
    name[..1].to_uppercase() + &name[1..]
}

impl Annotation {
    pub(super) fn acts_on_selection(&self) -> bool {
        match self {
            Self::Measure(kind, _) => *kind == MeasurementKind::Gap,
            Self::Offset(_) | Self::Calibrate { .. } => true,
            Self::SaveView(..) => false,
            Self::View(name) => name.is_none(),
        }
    }

    pub(super) fn measure(words: &mut Arguments) -> Parsed<Self> {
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
            let on = words.after("on", |words| words.until(|word| word.is("to")).node())?;
            points.push(MeasuredPoint { point, on });
        }
        if points.len() < least {
            return Err(words.expected("the word \"to\" and another point"));
        }
        Ok(Self::Measure(kind, points))
    }

    pub(super) fn calibrate(words: &mut Arguments) -> Parsed<Self> {
        Ok(Self::Calibrate { length: words.length()?, objects_only: words.keyword("objects") })
    }

    pub(super) fn save_view(words: &mut Arguments) -> Parsed<Self> {
        let name =
            words.until(|word| ["eye", "section", "mode"].iter().any(|key| word.is(key))).text("a name")?;
        let modes: Vec<_> = ViewMode::ALL.iter().map(|&mode| (mode.name(), mode)).collect();
        let camera = words.after("eye", camera)?;
        let cut = words.after("section", |words| {
            let wrong = words.expected(CUT_FORMS);
            let mut cut = words.optional(|word| parse_cut(&word.text()).ok()).ok_or(wrong)?;
            cut.is_filled = !words.keyword("unfilled");
            Ok(cut)
        })?;
        let mode = words.after("mode", |words| words.choice(&modes))?.unwrap_or_default();
        Ok(Self::SaveView(name, ViewSettings { camera, cut, mode }))
    }
}

fn camera(words: &mut Arguments) -> Parsed<Camera> {
    let (eye, same_point) = (words.vector()?, words.expected("a target that is not the eye"));
    let mut camera = Camera::looking_at(eye, words.required("target", Arguments::vector)?);
    if camera.eye == camera.target {
        return Err(same_point);
    }
    camera.up = words.after("up", Arguments::vector)?.unwrap_or(camera.up);
    if let Some(height) = words.after("ortho", Arguments::length)? {
        camera.projection = Projection::Orthographic { height };
    } else if words.keyword("fov") {
        let wrong = words.expected("degrees between 0 and 180");
        let fov_degrees = words.length().ok().filter(|&degrees| degrees < 180.0).ok_or(wrong)?;
        camera.projection = Projection::Perspective { fov_degrees };
    }
    Ok(camera)
}

pub fn parse_cut(text: &str) -> Result<Cut, String> {
    let text = text.trim().to_lowercase();
    let two_points = |prefix: &str| {
        let numbers: Vec<_> =
            text.strip_prefix(prefix)?.split(',').map(syntax::number).collect::<Option<_>>()?;
        (numbers.len() == 6).then(|| [DVec3::from_slice(&numbers), DVec3::from_slice(&numbers[3..])])
    };
    let across_an_axis = || {
        let (name, position) = text.split_once(['<', '>'])?;
        let &(_, axis) = AXES.iter().find(|(known, _)| *known == name.trim())?;
        Some(CutShape::Axis(Section {
            axis,
            position: syntax::number(position)?,
            keep_above: text.contains('>'),
        }))
    };
    let plane = two_points("plane:").filter(|[_, normal]| normal.try_normalize().is_some());
    let plane = plane.map(|[point, normal]| CutShape::Plane { point, normal });
    let within = two_points("box:").map(|[a, b]| CutShape::Box { min: a.min(b), max: a.max(b) });
    plane.or(within).or_else(across_an_axis).map(Cut::filled).ok_or_else(|| format!("expected {CUT_FORMS}"))
}

pub(super) fn cut_text(cut: Cut) -> String {
    let shape = match cut.shape {
        CutShape::Axis(Section { axis, position, keep_above }) => {
            format!("{}{}{position}", name_in(&AXES, axis), if keep_above { '>' } else { '<' })
        }
        CutShape::Plane { point, normal } => format!("plane:{},{}", vector(point), vector(normal)),
        CutShape::Box { min, max } => format!("box:{},{}", vector(min), vector(max)),
    };
    if cut.is_filled { shape } else { shape + " unfilled" }
}

impl Display for Annotation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Measure(kind, points) => {
                write!(f, "measure {}", name_in(&KINDS, *kind))?;
                for (index, MeasuredPoint { point, on }) in points.iter().enumerate() {
                    write!(
                        f,
                        "{} {}{}",
                        if index > 0 { " to" } else { "" },
                        vector(*point),
                        optional("on ", on.as_ref())
                    )?;
                }
                Ok(())
            }
            Self::Offset(offset) => write!(f, "offset {}", vector(*offset)),
            Self::Calibrate { length, objects_only } => {
                write!(f, "calibrate {length}{}", optional("", objects_only.then_some("objects")))
            }
            Self::SaveView(name, ViewSettings { camera, cut, mode }) => {
                write!(f, "save-view {}", in_quotes(name))?;
                if let Some(Camera { eye, target, up, projection }) = *camera {
                    write!(f, " eye {} target {} up {}", vector(eye), vector(target), vector(up))?;
                    match projection {
                        Projection::Perspective { fov_degrees } => write!(f, " fov {fov_degrees}"),
                        Projection::Orthographic { height } => write!(f, " ortho {height}"),
                    }?;
                }
                let mode = (*mode != ViewMode::default()).then(|| mode.name());
                write!(f, "{}{}", optional("section ", cut.map(cut_text)), optional("mode ", mode))
            }
            Self::View(name) => write!(f, "view{}", optional("", name.as_deref().map(quote))),
        }
    }
}
