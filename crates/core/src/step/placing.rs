//! The steps that place things exactly.

use std::fmt::{self, Display, Formatter};

use glam::DVec3;

use super::arguments::{AXES, Arguments, Parsed, UP_AXES};
use super::print::{name_in, optional, vector};
use crate::camera::UpAxis;
use crate::geometry::Axis;
use crate::query::Query;

/// An up axis that is `None` is the scene's.
#[derive(Clone, Debug, PartialEq)]
pub enum Placing {
    MoveTo(DVec3),
    Centre,
    Mirror {
        axis: Axis,
        about: About,
    },
    Resize {
        axis: Axis,
        length: f64,
        evenly: bool,
    },
    Align {
        axis: Axis,
        side: BoxSide,
    },
    Distribute {
        axis: Axis,
        by_gaps: bool,
    },
    /// `normal` and `point` are those of a face, and `ground` is a height.
    LayFlat {
        normal: DVec3,
        point: DVec3,
        ground: f64,
        up: Option<UpAxis>,
    },
    /// With `upright`, the selection turns only about that axis.
    MatchPoints {
        pairs: Vec<[DVec3; 2]>,
        scales: bool,
        /// Whether it is only turned and scaled, about its centre.
        in_place: bool,
        upright: Option<UpAxis>,
    },
    Array {
        count: u32,
        offset: DVec3,
    },
    /// `degrees` is from the first to the last, but for a full turn.
    RadialArray {
        count: u32,
        axis: Axis,
        about: DVec3,
        degrees: f64,
    },
    /// Without a query, by what was copied.
    Replace {
        by: Option<Query>,
        up: Option<UpAxis>,
    },
    Pivot(PivotPlace),
}

/// What stays where it is in a turn, a scale or a mirror.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum About {
    /// The centre of the selection's box.
    Centre,
    Point(DVec3),
    /// Each node's own pivot.
    Pivots,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoxSide {
    Min,
    Centre,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PivotPlace {
    Centre,
    Bottom(Option<UpAxis>),
    /// The node's own.
    Origin,
    /// As it was before any was set.
    Default,
    Point(DVec3),
}

const SIDES: [(&str, BoxSide); 4] =
    [("min", BoxSide::Min), ("centre", BoxSide::Centre), ("max", BoxSide::Max), ("center", BoxSide::Centre)];
const PIVOTS: [(&str, PivotPlace); 5] = [
    ("centre", PivotPlace::Centre),
    ("bottom", PivotPlace::Bottom(None)),
    ("origin", PivotPlace::Origin),
    ("default", PivotPlace::Default),
    ("center", PivotPlace::Centre),
];

impl About {
    pub(super) fn parse(words: &mut Arguments) -> Parsed<Self> {
        if words.keyword("each") {
            return Ok(Self::Pivots);
        }
        Ok(words.after("about", Arguments::vector)?.map_or(Self::Centre, Self::Point))
    }
}

impl Placing {
    pub(super) fn mirror(words: &mut Arguments) -> Parsed<Self> {
        Ok(Self::Mirror { axis: words.choice(&AXES)?, about: About::parse(words)? })
    }

    pub(super) fn resize(words: &mut Arguments) -> Parsed<Self> {
        Ok(Self::Resize {
            axis: words.choice(&AXES)?,
            length: words.length()?,
            evenly: words.keyword("evenly"),
        })
    }

    pub(super) fn align(words: &mut Arguments) -> Parsed<Self> {
        Ok(Self::Align { axis: words.choice(&AXES)?, side: words.choice(&SIDES)? })
    }

    pub(super) fn distribute(words: &mut Arguments) -> Parsed<Self> {
        Ok(Self::Distribute { axis: words.choice(&AXES)?, by_gaps: words.keyword("gaps") })
    }

    pub(super) fn lay_flat(words: &mut Arguments) -> Parsed<Self> {
        let no_direction = words.expected("a normal that is not 0,0,0");
        let normal = words.vector()?;
        normal.try_normalize().ok_or(no_direction)?;
        Ok(Self::LayFlat {
            normal,
            point: words.required("at", Arguments::vector)?,
            ground: words.after("on", Arguments::number)?.unwrap_or(0.0),
            up: words.optional_choice(&UP_AXES),
        })
    }

    pub(super) fn match_points(words: &mut Arguments) -> Parsed<Self> {
        let mut pairs = Vec::new();
        while pairs.is_empty() || (pairs.len() < 3 && words.keyword("and")) {
            pairs.push([words.vector()?, words.required("to", Arguments::vector)?]);
        }
        Ok(Self::MatchPoints {
            pairs,
            scales: words.keyword("scaled"),
            in_place: words.keyword("in-place"),
            upright: words.optional_choice(&UP_AXES),
        })
    }

    pub(super) fn array(words: &mut Arguments) -> Parsed<Self> {
        Ok(Self::Array { count: words.count()?, offset: words.vector()? })
    }

    pub(super) fn radial_array(words: &mut Arguments) -> Parsed<Self> {
        Ok(Self::RadialArray {
            count: words.count()?,
            axis: words.choice(&AXES)?,
            about: words.after("about", Arguments::vector)?.unwrap_or_default(),
            degrees: words.after("over", Arguments::number)?.unwrap_or(360.0),
        })
    }

    pub(super) fn replace(words: &mut Arguments) -> Parsed<Self> {
        let up = words.optional_choice(&UP_AXES);
        Ok(Self::Replace { by: (!words.is_empty()).then(|| words.node()).transpose()?, up })
    }

    pub(super) fn pivot(words: &mut Arguments) -> Parsed<Self> {
        if words.has_vector() {
            return Ok(Self::Pivot(PivotPlace::Point(words.vector()?)));
        }
        Ok(Self::Pivot(match words.choice(&PIVOTS)? {
            PivotPlace::Bottom(_) => PivotPlace::Bottom(words.optional_choice(&UP_AXES)),
            other => other,
        }))
    }
}

/// With a space in front, or nothing.
impl Display for About {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Centre => Ok(()),
            Self::Point(point) => write!(f, " about {}", vector(*point)),
            Self::Pivots => write!(f, " each"),
        }
    }
}

impl Display for Placing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let axis_name = |axis: &Axis| name_in(&AXES, *axis);
        let up_name = |up: &Option<UpAxis>| optional("", up.map(|up| name_in(&UP_AXES, up)));
        let flag = |is_on: &bool, word| optional("", is_on.then_some(word));
        match self {
            Self::MoveTo(point) => write!(f, "move-to {}", vector(*point)),
            Self::Centre => write!(f, "centre"),
            Self::Mirror { axis, about } => write!(f, "mirror {}{about}", axis_name(axis)),
            Self::Resize { axis, length, evenly } => {
                write!(f, "resize {} {length}{}", axis_name(axis), flag(evenly, "evenly"))
            }
            Self::Align { axis, side } => write!(f, "align {} {}", axis_name(axis), name_in(&SIDES, *side)),
            Self::Distribute { axis, by_gaps } => {
                write!(f, "distribute {}{}", axis_name(axis), flag(by_gaps, "gaps"))
            }
            Self::LayFlat { normal, point, ground, up } => {
                write!(f, "lay-flat {} at {} on {ground}{}", vector(*normal), vector(*point), up_name(up))
            }
            Self::MatchPoints { pairs, scales, in_place, upright } => {
                let pairs: Vec<_> = pairs.iter().map(|pair| pair.map(vector).join(" to ")).collect();
                let flags = flag(scales, "scaled") + &flag(in_place, "in-place") + &up_name(upright);
                write!(f, "match-points {}{flags}", pairs.join(" and "))
            }
            Self::Array { count, offset } => write!(f, "array {count} {}", vector(*offset)),
            Self::RadialArray { count, axis, about, degrees } => {
                let over = optional("over ", (*degrees != 360.0).then_some(degrees));
                write!(f, "radial-array {count} {} about {}{over}", axis_name(axis), vector(*about))
            }
            Self::Replace { by, up } => write!(f, "replace{}{}", up_name(up), optional("", by.as_ref())),
            Self::Pivot(PivotPlace::Point(point)) => write!(f, "pivot {}", vector(*point)),
            Self::Pivot(PivotPlace::Bottom(up)) => write!(f, "pivot bottom{}", up_name(up)),
            Self::Pivot(place) => write!(f, "pivot {}", name_in(&PIVOTS, *place)),
        }
    }
}
